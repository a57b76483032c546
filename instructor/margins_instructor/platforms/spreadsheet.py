"""CSV files in which text stays text."""

import csv
import io
import re
from collections.abc import Container
from pathlib import Path

from margins_instructor.platforms.base import RosterTable

# A spreadsheet takes text that starts with = + - or @ for a formula, unless ' comes first.
FORMULA = re.compile(r"\s*[=+@-]")
HARMLESS = re.compile(r"[+-]?[\d.,]*")  # a number, or the dash that Moodle writes for no date
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")  # with no mark between thousands


def number(cell: str) -> float | None:
    """
    >>> number("7,25"), number("100.000"), number("")
    (7.25, 100.0, None)
    """
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell.strip()) else None


def inert(value: object) -> object:
    if isinstance(value, str) and FORMULA.match(value) and not HARMLESS.fullmatch(value):
        return f"'{value}"
    return value


def for_people(header: list[str], rows: list[list]) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark."""
    text = io.StringIO()
    csv.writer(text).writerow(map(inert, header))
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def read(path: Path) -> list[dict[str, str]]:
    """The rows that an earlier run wrote `for_people`, if there was one."""
    if not path.exists():
        return []
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return list(csv.DictReader(file))


def for_platform(table: RosterTable, imported: Container[int] = ()) -> bytes:
    """UTF-8 with no byte-order mark, which every version of both importers reads.

    The `imported` columns are the instructor's own, and a ' there would become part of a note.
    """

    def cells(row: list[str]) -> list:
        return [cell if n in imported else inert(cell) for n, cell in enumerate(row)]

    text = io.StringIO()
    csv.writer(text, delimiter=table.separator).writerows(map(cells, [table.header, *table.rows]))
    return text.getvalue().encode(errors="replace")
