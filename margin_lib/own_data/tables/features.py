"""Turn the feature cells into a matrix, or say which of them are in the way."""

import math
import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

import numpy as np

from margin_lib.inputs import Array
from margin_lib.own_data.tables.candidates import Candidate
from margin_lib.own_data.tables.columns import Layout
from margin_lib.own_data.tables.kinds import ColumnKind, kind_of_numbers, kind_of_text
from margin_lib.own_data.tables.labels import label_key, rank, spellings
from margin_lib.own_data.tables.numbers import MARKS, MISSING, find_decimal, read_number, read_plain
from margin_lib.own_data.tables.sheet import Formula, NumberedRow, StoredNumber
from margin_lib.words import name_rows, quote

ID_COLUMNS = 25  # from either end of a table
MOST_INDICATORS = 50_000_000  # cells made from one column, at 8 bytes each
NOTES = {
    ColumnKind.IDENTIFIERS: "Left out, as identifiers: {}. If one is a measurement, give {}.",
    ColumnKind.TEXT: "Left out, as free text or codes: {}.",
    ColumnKind.DATES: "Left out, as dates or times: {}.",
    ColumnKind.EMPTY: "Left out, as empty: {}.",
    ColumnKind.CATEGORIES: (
        "Encoded as 0 or 1 for each category, counting an empty cell as one: {}."
    ),
}
Rows = Callable[[], Iterable[NumberedRow]]


class Features:
    """The feature cells of the rows in use. `marks` are the user's own for a missing value."""

    def __init__(
        self, layout: Layout, rows: Rows, names: list[str], marks: frozenset[str], given: str | None
    ) -> None:
        self.suggest = layout.suggest
        self.rows = rows
        self.names = names
        self.marks = marks
        self.inferred = given is None
        self.decimal = given or "."
        self.evidence = f"decimal={given!r} was given"
        if self.inferred:
            self.decimal, self.evidence = find_decimal(rows(), names, layout.sheet.separator)
        self.other = "," if self.decimal == "." else "."

    def read(
        self, y: Array, keep: set[str], identifiers: Collection[str] = ()
    ) -> tuple[Array, list[str], list[str]]:
        """X, with NaN for a missing value, the names of its columns, and notes on them.

        This also records the source of each column of X, and the columns that may mark groups.
        """
        self.sources: list[str] = []
        self.may_group: list[Candidate] = []
        X = self._parse()
        texts: dict[int, list[str]] = {column: [] for column in self.strays}
        for _, cells in self.rows() if texts else ():
            for column, text in texts.items():
                text.append(sys.intern(cells[column].strip()))

        found: dict[ColumnKind, list[str]] = defaultdict(list)
        columns: list[tuple[str, Array]] = []
        thousands: list[str] = []
        for column, name in enumerate(self.names):
            # Among thousands of columns, some would look like ids by chance.
            inner = ID_COLUMNS <= column < len(self.names) - ID_COLUMNS
            if name in identifiers:
                kind = ColumnKind.IDENTIFIERS
            elif name in keep:
                kind = ColumnKind.CATEGORIES if column in texts else ColumnKind.NUMBERS
            elif column in texts:
                cells = [cell for cell in texts[column] if cell.casefold() not in self.marks]
                kind = kind_of_text(name, cells)
            else:  # A lone column is meant.
                kind = kind_of_numbers(name, X[:, column], y, inner or len(self.names) == 1)
            found[kind].append(name)
            if kind is ColumnKind.NUMBERS:
                thousands = self._check(column, X[:, column]) or thousands
                columns.append((name, X[:, column]))
            elif kind is ColumnKind.CATEGORIES:
                columns += self._encode(name, texts[column])
            self.sources += [name] * (len(columns) - len(self.sources))
            if name in keep or kind in (ColumnKind.DATES, ColumnKind.EMPTY):
                continue
            if column in texts:
                self.may_group.append(Candidate.of_cells(name, kind, texts[column]))
            elif kind is ColumnKind.IDENTIFIERS or not (inner or (X[:, column] % 1 > 0).any()):
                self.may_group.append(Candidate.of_numbers(name, kind, X[:, column]))
        notes = []
        for kind in filter(found.get, NOTES):
            listed = ", ".join(map(quote, found[kind]))
            notes.append(NOTES[kind].format(listed, self.suggest("keep", found[kind][0])))
        if not columns:
            raise ValueError(" ".join(["No column is left to be a feature.", *notes]))
        names, values = zip(*columns, strict=True)
        unchanged = list(names) == self.names and not texts
        return X if unchanged else np.column_stack(values), list(names), notes + thousands

    def _parse(self) -> Array:
        """Each cell's number, or NaN. This also records the cells that need a second look."""
        values = array("d")
        missing = MISSING | self.marks
        self.strays: dict[int, dict[object, str]] = defaultdict(dict)  # by column and row
        self.units: dict[int, dict[str, list]] = defaultdict(dict)  # an example, then the rows
        self.doubtful: dict[int, tuple[object, str]] = {}  # a first 1,234, which reads both ways
        self.grouped: set[int] = set()  # the columns with a 1,234.5 or a 1,234,567, which do not
        for number, cells in self.rows():
            if (plain := read_plain(cells, self.decimal)) is not None:
                values.extend(plain)
                continue
            for column, cell in enumerate(cells):
                if cell.strip().casefold() in missing:
                    values.append(math.nan)
                elif plain := read_plain([cell], self.decimal):  # as most are, beside a category
                    values.extend(plain)
                elif found := read_number(cell, self.decimal):
                    values.append(found[0])
                    if self.other in cell and not isinstance(cell, StoredNumber):
                        if read_number(cell, self.other):
                            self.doubtful.setdefault(column, (number, cell.strip()))
                        else:
                            self.grouped.add(column)
                    if found[1]:
                        self.units[column].setdefault(found[1], [cell]).append(number)
                elif isinstance(cell, Formula):
                    raise ValueError(cell.refusal(number, self.names[column]))
                else:
                    values.append(math.nan)
                    self.strays[column][number] = sys.intern(cell.strip())
        X = np.frombuffer(values).reshape(-1, len(self.names))
        for mark in self.marks:  # -999 also stands for -999.0
            if found := read_number(mark, ".") or read_number(mark, ","):
                X[np.equal(X, found[0])] = math.nan
        return X

    def _check(self, column: int, values: Array) -> list[str]:
        """Refuse a column of numbers with a doubtful cell. A doubt that is settled gets a note."""
        name = self.names[column]
        drop = self.suggest("drop", self.names[column])
        if strays := self.strays.get(column):
            row, cell = next(iter(strays.items()))
            where = f"Row {row}, column {quote(name)}: {quote(cell)}"
            if read_number(cell, self.other):
                raise ValueError(
                    f"{where} is a number only with a decimal {MARKS[self.other]}, but "
                    f"{self.evidence}. Write all numbers one way, or give decimal={self.other!r} "
                    "if they are."
                )
            others = f" Text is in {name_rows(list(strays))}." if len(strays) > 1 else ""
            raise ValueError(
                f"{where} is not a finite number.{others} Correct it, or leave it out with "
                f"{self.suggest('skip_rows', row)} or {drop}. If it marks a missing value, give "
                f"{self.suggest('missing_marks', cell[:60])} and missing='drop'. If the column "
                f"holds categories, give {self.suggest('keep', name)}."
            )
        for unit, (cell, *rows) in self.units.get(column, {}).items():
            # 12% beside 12 may mean either 0.12 or 12, and $5 beside €5 is not one quantity.
            if len(rows) < np.isfinite(values).sum():
                raise ValueError(
                    f"Column {quote(name)} mixes units: {quote(cell)} is written with {unit} "
                    f"({name_rows(rows)}), and other rows are not. Write them all one way, or "
                    f"leave the column out with {drop}."
                )
        if not self.inferred or column not in self.doubtful or column in self.grouped:
            return []
        row, cell = self.doubtful[column]
        if (values % 1 > 0).any():  # among fractions, it may be one with the wrong mark
            raise ValueError(
                f"Row {row}, column {quote(name)}: {quote(cell)} is ambiguous, since "
                f"{self.evidence}. If {self.other!r} separates thousands, give "
                f"decimal={self.decimal!r}. If not, correct the cell."
            )
        return [f"Took {self.other!r} in {quote(cell)} for thousands, since {self.evidence}."]

    def _encode(self, name: str, cells: list[str]) -> list[tuple[str, Array]]:
        """A column of 0 and 1 for each category, or only one if there are two categories."""
        import pandas as pd

        shown = spellings(cells) | {"": "(empty)"}
        keys = {cell: label_key(cell) for cell in set(cells) if cell.casefold() not in self.marks}
        order = sorted(set(keys.values()), key=lambda key: rank(key, shown[key]))
        if len(order) * len(cells) > MOST_INDICATORS:
            raise ValueError(f"Column {quote(name)} has {len(order):,} values, too many to encode.")
        values = pd.Categorical([keys.get(cell) for cell in cells], pd.Index(order, object))
        indicators = pd.get_dummies(values, drop_first=len(order) == 2, dtype=float)
        indicators[values.isna()] = np.nan
        return [(f"{name} = {shown[key]}", column.to_numpy()) for key, column in indicators.items()]
