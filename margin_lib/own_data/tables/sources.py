"""Open a path, an upload or a DataFrame as a sheet, within the size limit."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from margin_lib.own_data.tables.delimited import SEPARATORS, read_delimited
from margin_lib.own_data.tables.sheet import NumberedRow, Sheet, as_cell
from margin_lib.own_data.tables.workbook import read_workbook

TableSource = Any  # a path, the bytes of a file, or a DataFrame

MAX_BYTES = 100_000_000
ENDINGS = (".csv", ".tsv", ".txt", ".data", ".xlsx")


def open_sheet(
    source: TableSource,
    name: str | None,
    sheet: str | None,
    separator: str | None,
    among: str = SEPARATORS,
) -> Sheet:
    """The cells of `source`. The ending of a file's name says which format it has."""
    if isinstance(source, str | os.PathLike):
        source = Path(source).expanduser()
        name = name or source.name
        size = source.stat().st_size
    elif isinstance(source, bytes | bytearray | memoryview):
        if name is None:
            raise ValueError("Give the file's name with its bytes, such as name='birds.csv'.")
        size = len(source)
    elif hasattr(source, "itertuples"):
        return _read_frame(source)
    else:
        raise ValueError(f"Give a path, bytes or a DataFrame, not a {type(source).__name__}.")

    ending = Path(name).suffix.lower()
    if ending not in ENDINGS:
        raise ValueError(f"{name} is not of a kind that can be read: {', '.join(ENDINGS)}.")
    if size > MAX_BYTES:
        raise ValueError(
            f"{name} is too large: it has {size:,} bytes, and the limit is "
            f"{MAX_BYTES / 1e6:g} MB. Save fewer rows or columns."
        )
    if size == 0:
        raise ValueError(f"{name} is empty.")
    content = source.read_bytes() if isinstance(source, Path) else bytes(source)
    if ending == ".xlsx":
        return read_workbook(content, name, sheet, MAX_BYTES)
    if sheet is not None:
        raise ValueError(f"{name} is a text file, which has no sheets. Leave out sheet=.")
    return read_delimited(content, name, separator, among)


def _read_frame(frame: Any) -> Sheet:
    def rows() -> Iterator[NumberedRow]:
        records = frame.itertuples(index=False, name=None)
        for index, values, gaps in zip(frame.index, records, frame.isna().to_numpy(), strict=True):
            yield index, ["" if gap else as_cell(v) for v, gap in zip(values, gaps, strict=True)]

    return Sheet(rows, names=[str(name) for name in frame.columns])
