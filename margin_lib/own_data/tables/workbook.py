"""Read one sheet of an .xlsx workbook into cells."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from margin_lib.own_data.tables.numbers import is_number
from margin_lib.own_data.tables.sheet import Formula, NumberedRow, Sheet, as_cell, filled
from margin_lib.words import quote, some

# Blank cells take no room in the file, so its size alone does not bound the work.
MAX_CELLS = 20_000_000


def read_workbook(content: bytes, name: str, sheet: str | None, max_bytes: int) -> Sheet:
    """The sheet called `sheet`, or else the only visible one that holds a table."""
    with _opening(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        # Programs that write formulas but cannot compute them store 0 and set this flag.
        stale = size <= max_bytes and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    if size > max_bytes:
        raise ValueError(
            f"{name} is too large: it unpacks to {size:,} bytes, and the limit is "
            f"{max_bytes / 1e6:g} MB. Save the sheet as CSV, which takes far less room."
        )

    with _opening(name):
        pages = _pages(content, formulas=False)
        visible = [title for title, page in pages.items() if page.sheet_state == "visible"]
        used = [title for title in visible if _has_table(pages[title])] or visible
    if not used:
        raise ValueError(f"{name} has no sheet of cells.")
    if sheet is None and len(used) > 1:
        raise ValueError(
            f"{name} has several sheets: {some([quote(title) for title in used], 20)}. "
            f"Choose one, such as sheet={used[0]!r}."
        )
    title = used[0] if sheet is None else str(sheet)
    if title not in pages:
        titles = some([quote(title) for title in pages], 20)
        raise ValueError(f"{name} has no sheet {title!r}. Give sheet= one of {titles}.")

    rows: dict[int, list[str]] = {}
    doubtful: dict[int, list[int]] = {}  # cells that may hold a formula that was never computed
    count = 0
    with _opening(name):
        for number, cells in enumerate(pages[title].iter_rows(), start=1):
            if (count := count + len(cells) + 1) > MAX_CELLS:
                break
            if cells:
                rows[number] = [as_cell(cell.value) for cell in cells]
            if columns := [cell.column - 1 for cell in cells if _doubtful(cell, stale)]:
                doubtful[number] = columns
    if count > MAX_CELLS:
        raise ValueError(
            f"Sheet {title!r} of {name} is too large: it spans over {MAX_CELLS:,} cells, blank "
            "ones included. Copy the table alone to a new workbook."
        )
    if doubtful:
        with _opening(name):
            _show_formulas(rows, _pages(content, formulas=True)[title], doubtful)
    kept: list[NumberedRow] = [row for row in rows.items() if filled(row[1])]
    notes = (f"Read the sheet {title!r}.",) if sheet is None and len(pages) > 1 else ()
    return Sheet(lambda: iter(kept), notes=notes, title=title)


@contextmanager
def _opening(name: str) -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
        try:
            yield
        except Exception as error:  # a damaged file can fail anywhere in the zip or XML readers
            raise ValueError(
                f"{name} cannot be read as a workbook ({error}). It may be damaged, protected by a "
                "password, or another kind of file. Open it and save it as .xlsx or CSV."
            ) from error


def _pages(content: bytes, formulas: bool) -> dict[str, Any]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=not formulas)
    for page in book.worksheets:
        page.reset_dimensions()  # some programs state too small a range, which would cut rows off
    return {page.title: page for page in book.worksheets}


def _has_table(page: Any) -> bool:
    """Whether two rows near the top have a number beside another cell. A page of notes has not."""
    top = islice(page.iter_rows(values_only=True), 200)
    rows = ([as_cell(value) for value in row if value is not None] for row in top)
    numeric = (cells for cells in rows if len(cells) > 1 and any(map(is_number, cells)))
    return len(list(islice(numeric, 2))) == 2


def _doubtful(cell: Any, stale: bool) -> bool:
    # Padding has no column, and a formula whose result is "" has the type "str".
    if cell.value is None:
        return hasattr(cell, "column") and cell.data_type != "str"
    return stale and cell.value == 0


def _show_formulas(rows: dict[int, list[str]], page: Any, doubtful: dict[int, list[int]]) -> None:
    """Put each formula that has no result into its cell, where it cannot pass for a gap or a 0."""
    for number, cells in enumerate(page.iter_rows(max_row=max(doubtful)), start=1):
        for column in doubtful.get(number, ()):
            if (cell := cells[column]).data_type == "f":
                rows[number][column] = Formula(getattr(cell.value, "text", cell.value))
