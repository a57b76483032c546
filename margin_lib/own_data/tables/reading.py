"""From a table with a label column to a sample X, y."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pandas import DataFrame

from margin_lib.inputs import Array, Indices
from margin_lib.own_data.tables.candidates import Candidate
from margin_lib.own_data.tables.columns import Layout, find_layout, place
from margin_lib.own_data.tables.features import Features
from margin_lib.own_data.tables.grouping import Grouping, GroupSearch
from margin_lib.own_data.tables.labels import choose_classes, label_key, spellings
from margin_lib.own_data.tables.numbers import MARKS, MISSING, is_number
from margin_lib.own_data.tables.sheet import Formula, NumberedRow, filled, first_rows
from margin_lib.own_data.tables.sources import TableSource, open_sheet
from margin_lib.result import Result
from margin_lib.words import as_list, count, name_rows, quote, some, written

MOST_ROWS_TO_TYPE = 8  # A message suggests a list of rows only if it can give all of them.


@dataclass(frozen=True, eq=False, repr=False)
class Table(Result):
    """A sample read from a table. Its names and labels are the user's text: escape them to draw."""

    X: Array
    y: Array
    feature_names: tuple[str, ...]
    classes: tuple[str, str]  # the label that is -1, then the label that is +1
    label: str  # the name of the label column
    rows: NDArray[Any]  # each point's row as a spreadsheet numbers it, or its DataFrame index
    notes: tuple[str, ...]  # a sentence for each thing that was left out or deserves a look
    numbering: str = "Rows are numbered as in a spreadsheet."
    name: str = ""  # of the file, if there is one
    arguments: str = "X, y"  # the source and the options, as they would be written in a call
    grouped_by: str = ""
    groups: NDArray[Any] | None = None  # equal for the rows that agree in that column
    possible_groups: Indices | None = None  # likewise for features that alone fix the label

    def __repr__(self) -> str:
        (n, d) = self.X.shape
        positives = int((self.y > 0).sum())
        summary = (
            f"Table({n} rows, {count(d, 'feature')}; +1 is {quote(self.classes[1])} "
            f"({positives}), -1 is {quote(self.classes[0])} ({n - positives}))"
        )
        return "\n  ".join([summary, *self.notes])


@dataclass(frozen=True)
class ColumnRoles:
    """What the options ask for each column, which goes by its position."""

    target: int  # the label column
    features: dict[str, int]  # by name
    dropped: set[int]
    kept: set[int]
    groups: list[int]


@dataclass(frozen=True)
class LabelledRows:
    """The rows of data, with the label of each."""

    layout: Layout
    is_data: list[bool]  # for every row of the layout
    numbers: list[Any]
    y: Array  # 0 where the label is missing, and nan in a class that was not chosen
    classes: tuple[str, str]

    @cached_property
    def wanted(self) -> NDArray[np.bool_]:
        """Which rows are in one of the two classes."""
        return np.abs(self.y) == 1

    def cells_in(self, columns: list[int]) -> Iterator[NumberedRow]:
        """These columns of the wanted rows."""
        width = max(columns) + 1
        for number, row in compress(compress(self.layout.rows(), self.is_data), self.wanted):
            row = row + [""] * (width - len(row))
            yield number, [row[column] for column in columns]


def table_columns(
    source: TableSource,
    *,
    name: str | None = None,
    sheet: str | None = None,
    header: int | bool | None = None,
    separator: str | None = None,
) -> list[str]:
    """The names that `read_table` would accept as `label`, with the same options."""
    return list(find_layout(open_sheet(source, name, sheet, separator), header).names.values())


def read_table(
    source: TableSource,
    label: str | int,
    *,
    name: str | None = None,
    positive: object = None,
    classes: Sequence[object] | None = None,
    drop: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    groups: str | int | Iterable[str] | Literal[False] | None = None,
    skip_rows: int | Iterable[Any] = (),
    missing: Literal["refuse", "drop"] = "refuse",
    missing_marks: str | Iterable[object] = (),
    decimal: str | None = None,
    sheet: str | None = None,
    header: int | bool | None = None,
    separator: str | None = None,
) -> Table:
    """Read a sample. `label` is a column's name or position, and the other columns are features.

    `source` is a DataFrame, the path of a .csv, .tsv, .txt, .data or .xlsx file, or such a file's
    bytes with its `name`. Categories are encoded. Identifiers, free text and dates are left out.
    Anything unclear raises a ValueError that names the cell, and the option that settles it:

    positive       the label that is +1; otherwise the larger number or the later word
    classes        the two labels to keep, (-1, +1); either may be a list of labels
    drop, keep     columns to leave out, and columns to use whatever they seem to hold
    groups         a column, such as a patient, whose rows margin_report must keep together;
                   by default an identifier that repeats, and with False none
    skip_rows      rows to leave out, numbered as in a spreadsheet
    missing        'drop' leaves out the rows that have a missing value
    missing_marks  what else stands for a missing value, such as -999
    header         the row of column names, or False if there is none
    sheet, decimal, separator   a workbook's sheet, '.' or ',', and the character between cells

    >>> data = read_table(b"wing;kind\\n4,9;Wren\\n7,4;robin\\n5;wren", "kind", name="birds.csv")
    >>> data
    Table(3 rows, 1 feature; +1 is 'Wren' (2), -1 is 'robin' (1))
    >>> data.X.ravel(), data.y, data.rows
    (array([4.9, 7.4, 5. ]), array([ 1., -1.,  1.]), array([2, 3, 4]))
    """
    if missing not in ("refuse", "drop"):
        raise ValueError(f"missing must be 'refuse' or 'drop', not {missing!r}.")
    if decimal is not None and decimal not in MARKS:
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    lists = {"drop": drop, "keep": keep, "skip_rows": skip_rows, "missing_marks": missing_marks}
    layout = find_layout(open_sheet(source, name, sheet, separator), header, str(label))
    layout.given.update({option: as_list(value) for option, value in lists.items()})
    roles = _assign_roles(layout, label, groups, header_is_guessed=header is None)
    marks = frozenset(str(mark).strip().casefold() for mark in layout.given["missing_marks"])
    notes = [note for note in layout.notes if not any(f"{place(c)}," in note for c in roles.kept)]

    # First the labels, which decide what rows matter.
    rows = _label_rows(layout, roles, classes, positive, marks, notes)
    if missing == "refuse":
        _require_every_label(rows, layout.title(roles.target))
    y = rows.y[rows.wanted]

    # Then the features in those rows.
    feature_cells = partial(rows.cells_in, list(roles.features.values()))
    reader = Features(layout, feature_cells, list(roles.features), marks, decimal)
    kept_names = {name for name, column in roles.features.items() if column in roles.kept}
    X, names, remarks = reader.read(y, kept_names)
    if left_out := sorted(roles.dropped - {roles.target} - layout.index):
        notes.append(f"Left out, as asked: {_quoted(layout, left_out)}.")

    # Then the groups. A column that turns out to identify cases is no longer a feature.
    grouping = None
    if roles.groups:
        grouping = _given_grouping(rows, roles.groups)
        notes.append(f"Left out of the features, to mark groups: {_quoted(layout, roles.groups)}.")
    elif groups is None:
        candidates = reader.may_group + _unread_candidates(source, rows, left_out)
        if grouping := GroupSearch(X, y, reader.sources).among(candidates):
            notes.append(_grouping_note(grouping))
            if set(grouping.identifiers) & set(reader.sources):
                X, names, remarks = reader.read(y, kept_names, grouping.identifiers)

    complete = _complete_rows(X, reader.sources, rows, missing)
    used = rows.wanted.copy()
    used[rows.wanted] = complete
    if gaps := list(compress(rows.numbers, ~used & ~np.isnan(rows.y))):
        notes.append(f"Left out {name_rows(gaps)}, for missing values.")

    path = os.fspath(source) if isinstance(source, str | os.PathLike) else name
    options = {
        "label": label,
        "sheet": layout.sheet.title,
        "header": header,
        **{option: layout.given[option] for option in lists},
        "separator": separator,
        "decimal": decimal,
        "classes": classes,
        "groups": groups,
        "positive": positive,
        "missing": None if missing == "refuse" else missing,
    }
    table = Table(
        X=X if complete.all() else X[complete],  # A copy would double the memory.
        y=y[complete],
        feature_names=tuple(names),
        classes=rows.classes,
        label=layout.title(roles.target),
        rows=_as_array(rows.numbers)[used],
        notes=(*remarks, *notes),
        numbering=Table.numbering if path else "Rows go by their index.",
        name=Path(name or path or "").name,
        arguments=_written_arguments(path, options),
    )
    return _with_groups(table, grouping, complete) if grouping else table


def _assign_roles(
    layout: Layout, label: str | int, groups: object, header_is_guessed: bool
) -> ColumnRoles:
    target = _find_label(layout, label, header_is_guessed)
    dropped = set(layout.find(layout.given["drop"], "drop"))
    kept = set(layout.find(layout.given["keep"], "keep"))
    group_columns = [] if groups is False else layout.find(as_list(groups), "groups")
    features = _choose_features(layout, kept, taken={*dropped, *group_columns, target})
    return ColumnRoles(target, features, dropped, kept, group_columns)


def _label_rows(
    layout: Layout,
    roles: ColumnRoles,
    classes: Sequence[object] | None,
    positive: object,
    marks: frozenset[str],
    notes: list[str],
) -> LabelledRows:
    mentioned = {*roles.dropped, *roles.kept, *roles.groups}
    numbers, cells, is_data = _read_labels(layout, roles.target, mentioned, notes)
    title = layout.title(roles.target)
    signs, class_names = choose_classes(title, cells, numbers, classes, positive, marks, layout)
    y = np.array([signs.get(label_key(cell), np.nan) for cell in cells], dtype=float)
    if others := int(np.isnan(y).sum()):
        notes.append(f"Left out {count(others, 'row')} of other classes.")
    return LabelledRows(layout, is_data, numbers, y, class_names)


def _require_every_label(rows: LabelledRows, title: str) -> None:
    unlabelled = list(compress(rows.numbers, rows.y == 0))
    if not unlabelled:
        return
    remedy = "missing='drop'"
    if len(unlabelled) <= MOST_ROWS_TO_TYPE:
        remedy += f" or {rows.layout.suggest('skip_rows', *unlabelled)}"
    raise ValueError(
        f"The label {quote(title)} is missing in {name_rows(unlabelled)}. Fill it in, or leave "
        f"out such rows with {remedy}."
    )


def _given_grouping(rows: LabelledRows, columns: list[int]) -> Grouping:
    """One group for each combination of values in these columns."""
    keys = [str(list(map(label_key, cells))) for _, cells in rows.cells_in(columns)]
    _, groups = np.unique(keys, return_inverse=True)
    names = [rows.layout.title(column) for column in columns]
    return Grouping(names, groups, identifiers=names)


def _unread_candidates(
    source: TableSource, rows: LabelledRows, left_out: list[int]
) -> list[Candidate]:
    """A column that the user dropped may still identify cases, and so may a DataFrame's index."""
    names = rows.layout.names
    candidates = []
    if columns := [column for column in left_out if column in names]:
        by_column = zip(*(cells for _, cells in rows.cells_in(columns)), strict=True)
        for column, cells in zip(columns, by_column, strict=True):
            candidates.append(Candidate.of_cells(names[column], None, cells))
    if isinstance(source, DataFrame):
        candidates += _named_index(source, np.flatnonzero(rows.is_data)[rows.wanted])
    return candidates


def _complete_rows(
    X: Array, sources: list[str], rows: LabelledRows, missing: str
) -> NDArray[np.bool_]:
    """Which rows of X have no gap. Refuses gaps, unless it may drop them and two classes remain."""
    complete = np.asarray(~np.isnan(X).any(axis=1))
    if complete.all():
        return complete
    classes_left = set(rows.y[rows.wanted][complete])
    if missing == "refuse" or len(classes_left) < 2:
        numbers = list(compress(rows.numbers, rows.wanted))
        raise ValueError(_explain_gaps(rows.layout, X, sources, numbers, missing))
    return complete


def _as_array(numbers: list[Any]) -> NDArray[Any]:
    """A DataFrame's index may hold anything, even tuples, and each must stay one entry."""
    are_whole = set(map(type, numbers)) == {int}
    return np.fromiter(numbers, int if are_whole else object)


def _written_arguments(path: str | None, options: dict[str, Any]) -> str:
    """The source, and the options that were given, as they would be written in a call."""
    given = [f"{option}={written(value)}" for option, value in options.items() if as_list(value)]
    return ", ".join([repr(path) if path else "frame", *given])


def _with_groups(table: Table, grouping: Grouping, complete: NDArray[np.bool_]) -> Table:
    groups = grouping.groups[complete]
    if grouping.doubtful:
        return replace(table, possible_groups=groups)
    return replace(table, grouped_by=", ".join(grouping.names), groups=groups)


def _grouping_note(grouping: Grouping) -> str:
    columns = " and ".join(map(quote, grouping.names))
    if grouping.doubtful:
        option = written(grouping.names[0] if len(grouping.names) == 1 else grouping.names)
        return (
            f"Rows that agree in {columns} have the same label. That is used as a feature. If it "
            f"identifies a case, such as a patient, the error is too low: give groups={option}."
        )
    reason = "it repeats" if len(grouping.names) == 1 else "their values repeat"
    return (
        f"Grouped the rows by {columns}, since {reason}. If the rows are independent, give "
        "groups=False, or name another column as groups=."
    )


def _quoted(layout: Layout, columns: list[int]) -> str:
    return ", ".join(quote(layout.title(column)) for column in columns)


def _named_index(frame: DataFrame, positions: Indices) -> list[Candidate]:
    """As after set_index("patient"). An index with no name may repeat only because of a concat."""
    return [
        Candidate.of_cells(
            str(name), None, list(map(str, frame.index.get_level_values(k)[positions]))
        )
        for k, name in enumerate(frame.index.names)
        if name is not None
    ]


def _find_label(layout: Layout, label: str | int, guessed: bool) -> int:
    found = list(layout.names)[-1:]  # If there is no such column, a missing header may be why.
    with suppress(ValueError):
        found = layout.find([label], "label")
    if guessed and layout.header and found and _header_is_data(layout, found[-1]):
        raise ValueError(
            f"Row {layout.header} looks like data, not names. If the table has no header, give "
            f"header=False and label={place(found[-1])!r}. If it has, give header={layout.header}."
        )
    if len(layout.find([label], "label")) > 1:
        raise ValueError(
            f"{quote(str(label))} is the name of {some([place(c) for c in found])}. Rename one, or "
            f"choose with label={place(found[0])!r} and {layout.suggest('drop', place(found[1]))}."
        )
    return found[0]


def _header_is_data(layout: Layout, target: int) -> bool:
    """Names may be numbers, and 'spam' may head a column of spam and ham, but not both at once."""

    def recurs(column: int, rows: Iterable[NumberedRow]) -> bool:
        key = label_key(layout.names.get(column, "?"))
        return any(label_key(row[column]) == key for _, row in rows if column < len(row))

    header = list(layout.names.values())  # It may be repeated lower down.
    sample = [row for row in first_rows(layout.rows()) if filled(row[1]) != header]
    like_data = [
        is_number(name) or name.casefold() in MISSING or recurs(column, sample)
        for column, name in list(layout.names.items())[:100]
        if column != target
    ]
    return 2 * sum(like_data) > len(like_data) and recurs(target, layout.rows())


def _choose_features(layout: Layout, keep: set[int], taken: set[int]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column in sorted((layout.names.keys() | keep) - taken):
        name = layout.title(column)
        if columns.setdefault(name, column) != column:
            raise ValueError(
                f"{quote(name)} is the name of both {place(columns[name])} and {place(column)}. "
                f"Rename one, or give {layout.suggest('drop', place(column))}. {layout.listing()}"
            )
    if not columns:
        raise ValueError(f"No column is left to be a feature. {layout.listing()}")
    return columns


def _read_labels(
    layout: Layout, target: int, named: set[int], notes: list[str]
) -> tuple[list[Any], list[str], list[bool]]:
    """The numbers and the label cells of the rows of data, and which of all rows those are."""
    known = {*layout.names, *layout.index, *named, target}
    first_unknown = min(set(range(len(known) + 1)) - known)
    skip = set(layout.given["skip_rows"])
    skipped = []
    rows = []
    labels = []
    is_data = []
    remarks: list[tuple[int, str]] = []  # the rows since the last full one that hold one text
    for number, cells in layout.rows():
        content = filled(cells)
        if number in skip:
            skipped.append(number)
        # A blank line is spacing in a file, but in a DataFrame it is a row of missing values.
        is_data.append(number not in skip and bool(content or layout.sheet.names))
        if not is_data[-1]:
            continue
        if len(content) == 1 and not layout.sheet.names and not is_number(content[0]):
            remarks.append((len(is_data) - 1, content[0]))
        else:
            remarks.clear()
            for column in range(first_unknown, len(cells)):
                if column not in known and cells[column].strip():
                    raise ValueError(_unnamed_cell(layout, number, column, cells[column]))
        rows.append(number)
        label = cells[target] if target < len(cells) else ""
        if isinstance(label, Formula):
            raise ValueError(label.refusal(number, layout.title(target)))
        labels.append(sys.intern(str(label)))

    if skipped:
        notes.append(f"Left out {name_rows(skipped)}, as asked.")
    if remarks:  # a footer, unless it is a label whose features are missing
        body = len(rows) - len(remarks)
        seen = spellings(labels[:body])
        if not any(label_key(text) in seen for _, text in remarks):
            footer = quote(remarks[0][1])
            notes.append(f"Left out {name_rows(rows[body:])}, a note below the table: {footer}.")
            del rows[body:], labels[body:], is_data[remarks[0][0] :]
    if not rows:
        raise ValueError(f"The table has no rows of data. {layout.listing()}")
    return rows, labels, is_data


def _unnamed_cell(layout: Layout, row: Any, column: int, cell: str) -> str:
    message = (
        f"Row {row} has {quote(cell.strip())} in {place(column)}, which has no name. Name it, or "
        f"give {layout.suggest('drop', place(column))} or {layout.suggest('skip_rows', row)}."
    )
    if layout.sheet.separator == ",":
        message += ' But first check for a comma inside a cell: "1,5" needs its quotation marks.'
    return message


def _explain_gaps(layout: Layout, X: Array, names: list[str], rows: list[Any], missing: str) -> str:
    gaps = np.isnan(X)
    row, column = np.unravel_index(gaps.argmax(), gaps.shape)
    counts = {name: int(k) for name, k in zip(names, gaps.sum(axis=0), strict=True) if k}
    where = some([f"{quote(name)} ({count(k, 'row')})" for name, k in counts.items()])
    remedy = f"To leave out {count(gaps.any(axis=1).sum(), 'such row')}, give missing='drop'."
    return (
        f"Row {rows[row]}, column {quote(names[column])}: the value is missing. Gaps are in "
        f"{where}. {remedy if missing == 'refuse' else 'Every row of one class has a gap.'} "
        f"To leave out the columns, give {layout.suggest('drop', *list(counts)[:30])}."
    )
