"""Find the header, and tell the columns of data from an index or a margin of blank cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from numbers import Integral

from margin_lib.own_data.tables.numbers import is_number
from margin_lib.own_data.tables.sheet import NumberedRow, Sheet, filled, first_rows
from margin_lib.words import name_rows, quote, some, written

# What pandas and R's readr call a column with no name, and the names that can only be an index.
UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)*(_[xy])?|\.\.\.\d+")
INDEX = re.compile(r"Unnamed: 0(\.\d+)*(_[xy])?|\.\.\.1")


@dataclass(frozen=True)
class Layout:
    """Where a table lies on its sheet. Columns are counted from 0."""

    sheet: Sheet
    header: int | None  # the row of names, if there is one
    start: int  # the first row that may hold data
    names: dict[int, str]  # the columns that have a name
    index: set[int]  # the columns of row names
    notes: list[str]
    given: dict[str, list] = field(default_factory=dict)  # the user's options that take a list

    def suggest(self, option: str, *values: object) -> str:
        """An option to paste, which keeps the values that it already has."""
        return f"{option}={written(dict.fromkeys([*self.given[option], *values]))}"

    def title(self, column: int) -> str:
        """A column's name, or its place if it has none."""
        return self.names.get(column, place(column))

    def rows(self) -> Iterator[NumberedRow]:
        """The rows below the header."""
        if self.sheet.names is not None:
            return self.sheet.rows()
        return dropwhile(lambda row: row[0] < self.start, self.sheet.rows())

    def find(self, wanted: list[object], option: str) -> list[int]:
        """The columns with these names, places such as 'column C', or positions from 0."""
        exact: dict[str, list[int]] = {}
        loose: dict[str, list[int]] = {}
        for column, name in self.names.items():
            exact.setdefault(name, []).append(column)
            loose.setdefault(name.casefold(), []).append(column)
        columns = []
        order = list(self.names)
        for item in wanted:
            name = tidy(str(item))
            found = exact.get(name) or loose.get(name.casefold()) or _column_at(name)
            if not found and isinstance(item, Integral) and -len(order) <= int(item) < len(order):
                found = [order[int(item)]]
            if not found and option == "drop" and UNNAMED.fullmatch(name):
                continue  # an index, which is left out anyway
            if not found:
                raise ValueError(f"Found no column {quote(name)} for {option}=. {self.listing()}")
            columns += found
        return columns

    def listing(self) -> str:
        """The names that were found, and what to do if they are not the real ones."""
        if not self.names:
            return "No column has a name."
        text = f"The columns are {some([quote(name) for name in self.names.values()], 20)}."
        if self.header is None:
            return text
        return (
            f"{text} If the names are not in row {self.header}, give their row as header=, "
            "or header=False if the table has none."
        )


def tidy(text: str) -> str:
    """Text without the differences that cannot be seen: spacing, and how accents are stored."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\ufeff\u200b]", "", text)).split())


def place(column: int) -> str:
    """A column as a spreadsheet heads it.

    >>> place(0), place(27)
    ('column A', 'column AB')
    """
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return f"column {letters}"


def _column_at(text: str) -> list[int]:
    if not (match := re.fullmatch("column ([A-Z]{1,5})", text)):
        return []
    return [sum(26**k * (ord(c) - ord("A") + 1) for k, c in enumerate(reversed(match[1]))) - 1]


def find_layout(sheet: Sheet, header: int | bool | None, label: str | None = None) -> Layout:
    """The layout under the given header row, under none (False), or under the one found (None)."""
    if sheet.names is not None:
        return _name_columns(sheet, None, 0, sheet.names, [])
    sample = first_rows(sheet.rows())
    if not any(cell.strip(",; \t") for _, cells in sample for cell in cells):
        raise ValueError("The table is empty.")
    if header is False:
        used = sorted({c for _, cells in sample for c, cell in enumerate(cells) if cell.strip()})
        return Layout(sheet, None, 0, {c: place(c) for c in used}, set(), [*sheet.notes])

    if header is None:
        number, names = _find_header(sample, label)
    else:
        number, names = next((row for row in sheet.rows() if row[0] == header), (header, []))
        if not filled(names):
            raise ValueError(f"header={header!r} must be the number of the row of column names.")
    notes = list(sheet.notes)
    if above := [row for row, _ in sample if row < number]:
        notes.append(f"Left out {name_rows(above)}, above the column names in row {number}.")
    below = (row for row in sheet.rows() if row[0] > number and len(filled(row[1])) > 1)
    if _has_row_names(sheet, names, below):
        names = ["", *names]
    return _name_columns(sheet, number, number + 1, names, notes)


def _find_header(sample: list[NumberedRow], label: str | None) -> NumberedRow:
    """The row of names. It may lie under a title, and an index column may lack a name."""
    wide = [row for row in sample if len(filled(row[1])) > 1]
    if not wide:
        raise ValueError(
            "The table has only one column, and it needs a label and at least one feature. "
            "If its cells are separated by an unusual character, give it as separator=."
        )
    counts = Counter(len(filled(cells)) for _, cells in wide)
    width = max(counts, key=lambda width: (counts[width], width))

    words = [not any(map(is_number, cells)) for _, cells in wide]

    # The row that holds the label's name, if only words come before it.
    naming = [i for i, (_, cells) in enumerate(wide) if label in [c.strip() for c in cells]]
    if len(naming) == 1 and all(words[: naming[0] + 1]):
        row = wide[naming[0]]
        if len(filled(row[1])) >= width:
            return row

    # Failing that, the widest row of words above the numbers. A title has a blank line below it.
    header = wide[0]
    widest = 0
    for i, (number, cells) in enumerate(wide):
        size = len(filled(cells))
        if words[i]:
            after_gap = i == 1 and number > header[0] + 1
            if size > widest or (size == widest and after_gap):
                header = wide[i]
                widest = size
        elif 2 * widest > width:
            break
        elif size >= width - 1 and not any(words[i + 1 : i + 2]):
            return wide[i]  # the names are numbers, such as years or wavelengths
    return header


def _has_row_names(sheet: Sheet, names: list[str], rows: Iterator[NumberedRow]) -> bool:
    """R's write.table starts each row with a name of its own, and gives that column no header."""
    body = [cells for _, cells in islice(rows, 200)]
    if sheet.separator is None or not body or not names[-1].strip():
        return False
    if any(len(cells) != len(names) + 1 for cells in body) or not any(c[-1].strip() for c in body):
        return False
    first = [cells[0].strip() for cells in body]
    if len(set(first)) < len(first):
        return False
    if sheet.quoted or not any(map(is_number, first)):
        return not any(re.fullmatch(r"-?\d*[.,]\d+", name) for name in first)
    # An unquoted decimal comma also makes each row one cell longer than the header.
    if sheet.separator == ",":
        return first == [str(count + 1) for count in range(len(first))]
    return all(name.isdigit() for name in first)


def _name_columns(
    sheet: Sheet, header: int | None, start: int, cells: list[str], notes: list[str]
) -> Layout:
    names = {c: name for c, name in enumerate(map(tidy, cells)) if not UNNAMED.fullmatch(name)}
    index = set(range(min(names, default=0)))
    index |= {column for column, cell in enumerate(cells) if INDEX.fullmatch(cell.strip())}
    layout = Layout(sheet, header, start, names, index, notes)
    for column in sorted(index):
        if any(filled(cells[column : column + 1]) for _, cells in first_rows(layout.rows())):
            notes.append(f"Left out {place(column)}, an index with no name.")
    return layout
