"""The form that every source is brought to: numbered rows of text cells."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from margin_lib.words import quote

NumberedRow = tuple[
    Any, list[str]
]  # the number that a spreadsheet shows (or a DataFrame's index), cells


class StoredNumber(str):
    """A cell that its source holds as a number, so that its decimal mark is not in question."""

    __slots__ = ()


@dataclass(frozen=True)
class Sheet:
    """Each call of `rows` starts again from the top, so a large file is never held as cells."""

    rows: Callable[[], Iterator[NumberedRow]]
    separator: str | None = None  # for a text file
    quoted: bool = False  # whether most lines of a text file start with a quoted cell
    names: list[str] | None = None  # for a DataFrame, which has no header row to find
    notes: tuple[str, ...] = ()
    title: str | None = None  # for a workbook


class Formula(str):
    """A workbook's cell that holds a formula and no result."""

    __slots__ = ()

    def refusal(self, row: Any, column: str) -> str:
        return (
            f"Row {row}, column {quote(column)}: {quote(self)} is a formula with no saved result. "
            "Open the file in a spreadsheet and save it again."
        )


def as_cell(value: object) -> str:
    """A value from a workbook or a DataFrame as text that reads back exactly."""
    if isinstance(value, bool) or not isinstance(value, float | Real):
        return "" if value is None else str(value)
    return StoredNumber(int(value) if isinstance(value, Integral) else float(value))


def filled(cells: list[str]) -> list[str]:
    """The cells that are not blank."""
    return list(filter(str.strip, cells))


def first_rows(rows: Iterable[NumberedRow]) -> list[NumberedRow]:
    """Enough rows that are not blank to show the layout. A very wide table gives only a few."""
    sample: list[NumberedRow] = []
    size = 0
    for row in rows:
        if cells := filled(row[1]):
            sample.append(row)
            size += len(cells)
        if len(sample) >= 200 or (len(sample) >= 5 and size > 20_000):
            break
    return sample
