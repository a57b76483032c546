"""Canvas: a flat zip of NAME_[LATE_]USER_UPLOAD_FILE, and the gradebook as a table."""

import re
from dataclasses import replace

from margin_lib.words import count
from margins_instructor.archives import zipped
from margins_instructor.platforms import class_list, spreadsheet
from margins_instructor.platforms.base import (
    Listing,
    Origin,
    Person,
    Platform,
    RosterTable,
    Sender,
    bare_id,
)
from margins_instructor.platforms.plain import is_title, stem, without_title
from margins_instructor.platforms.returning import (
    FEEDBACK,
    MARKS,
    CannotImport,
    Final,
    Import,
    UnclearColumn,
    by_hand,
    change,
    scaled,
)

ANONYMOUS = "anon_"
MAX_CODE_DIGITS = 4  # a course's number has no more, and a student's has no fewer
POINTS_ROW = "Points Possible"
PLACEHOLDERS = (POINTS_ROW, "Student, Test", "Test Student")  # Student View makes the second
IMPORT_COLUMNS = ["Student", "ID", "Section"]  # and then the assignment's
EXCUSED = "EX"
NOT_ASSIGNED = "N/A"
ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")
ENDING = r"_(?:(?P<upload>[1-9]\d*)_(?P<file>[^/]+)|(?P<entry>(?:text|link)\.html))"
NAMED = re.compile(r"(?P<name>[^/]+?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)" + ENDING)
UNNAMED = re.compile(rf"(?P<late>LATE_|late_)?(?P<name>{ANONYMOUS}[A-Za-z0-9]+)" + ENDING)


def origin(path: str) -> Origin | None:
    if not (match := UNNAMED.fullmatch(path) or NAMED.fullmatch(path)):
        return None
    return Origin(
        (Sender(Platform.CANVAS, match["name"], match.groupdict().get("id", "")),),
        match["file"] or match["entry"],
        upload=int(match["upload"] or 0),
        late=bool(match["late"]),
    )


def is_renamed(name: str, first: str) -> bool:
    """Canvas numbers an upload whose name the student has used before.

    >>> is_renamed("helper-1.py", "helper.py"), is_renamed("data-2.csv", "data-1.csv")
    (True, False)
    """
    start, dot, ending = first.rpartition(".")
    return bool(re.fullmatch(rf"{re.escape(start)}-\d+{re.escape(dot + ending)}", name))


def read_export(listing: Listing, assignment: str) -> dict[str, Origin]:
    """Names such as ps_1_20270001_pia.ipynb fit the pattern too, so all the files must agree."""
    origins = {path: found for path in listing if (found := origin(path))}
    others = [p for p in listing if "/" not in p and p.endswith(".ipynb") and p not in origins]
    senders = {found.senders[0] for found in origins.values()}
    ids = {sender.id or sender.name for sender in senders}  # Canvas gives one name to each
    titles = [
        one
        for one in senders
        if is_title(one.name, assignment) or is_title(f"{one.name}{one.id}", assignment)
    ]
    if (
        len(others) > len(origins)
        or 2 * len(ids) <= len(senders)
        or 2 * len(titles) >= len(senders)
    ):
        return {}
    if len(senders) == 1 and _is_a_course_code(list(origins.values()), assignment):
        return {}
    return origins


def _is_a_course_code(origins: list[Origin], assignment: str) -> bool:
    """Whether one sender's files are rather several students', as in cs_101_20270001_pia.ipynb."""
    notebooks = [found for found in origins if found.name.endswith(".ipynb")]
    return len(notebooks) > 1 and all(
        len(found.senders[0].id) <= MAX_CODE_DIGITS <= len(str(found.upload))
        and not found.late
        and without_title(stem(found.name), assignment) == stem(found.name)
        for found in notebooks
    )


def is_gradebook(table: RosterTable) -> bool:
    header = table.header
    named = header[:2] == ["Student", "ID"] or header[:3] == ["LastName", "FirstName", "ID"]
    return named and ("Section" in header or any(map(_is_points_row, table.rows)))


def is_our_import(table: RosterTable) -> bool:
    """Whether it is a file of marks that we wrote, which lists only some of the class."""
    *start, last = table.header
    has_one_assignment = start == IMPORT_COLUMNS and bool(ASSIGNMENT.fullmatch(last))
    return has_one_assignment and not any(map(_is_points_row, table.rows))


def amount(cell: str) -> float | None:
    """Canvas writes its decimal mark, and its thousands, as the user's language does.

    >>> amount("7,50"), amount("1,000.00"), amount("EX")
    (7.5, 1000.0, None)
    """
    match = re.fullmatch(r"(-?\d[\d.,]*?)(?:[.,](\d\d?))?", cell.strip())
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


def people(table: RosterTable) -> list[Person]:
    found = []
    for row in class_list.records(table):
        parts = [
            class_list.first(row, class_list.LAST_NAMES),
            class_list.first(row, class_list.FIRST_NAMES),
        ]
        label = class_list.first(row, class_list.NAMES) or ", ".join(filter(None, parts))
        person = class_list.person(row)
        person = replace(person, label=label, id=bare_id(row["id"]), platform=Platform.CANVAS)
        if person.label and person.id and person.name not in PLACEHOLDERS:
            found.append(person)
    return found


def _is_points_row(row: list[str]) -> bool:
    return row[0].strip() == POINTS_ROW


def find_column(table: RosterTable, assignment: str, chosen: str, alone: bool = False) -> int:
    """The assignment's column: the one that was `chosen`, or else the one with its name.

    If the assignment is `alone` in its course, a gradebook's only column may have any name. In an
    old export, that column could be another assignment's and still be empty.
    """
    columns = {
        n: match for n, name in enumerate(table.header) if (match := ASSIGNMENT.fullmatch(name))
    }
    if chosen:
        id = match["id"] if (match := ASSIGNMENT.fullmatch(chosen)) else chosen  # titles can change
        found = [n for n, m in columns.items() if id == m["id"] or _same(chosen, m["title"])]
    else:
        found = [n for n, match in columns.items() if _same(assignment, match["title"])]
        found = found or [n for n, match in columns.items() if _names(match["title"], assignment)]
        if not found and alone and len(columns) == 1:
            found = [n for n, m in columns.items() if _is_free(table, n, m["title"], assignment)]
    if len(found) != 1:
        titles = [match[0] for match in columns.values()]
        raise UnclearColumn(
            f"No single column of the gradebook is {chosen or assignment}'s. Its assignments are: "
            f"{', '.join(map(repr, titles)) or 'none'}. Give a newer export as --roster, or choose "
            "one of them.",
            titles,
        )
    return found[0]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.casefold())


def _same(one: str, other: str) -> bool:
    return "".join(_words(one)) == "".join(_words(other))


def _names(title: str, assignment: str) -> bool:
    """Whether the title starts with the assignment's name, whole or as initials.

    >>> [_names(title, "ps1") for title in ("PS 1: Margins", "Problem Set 1", "PS 10", "ps1 resit")]
    [True, True, False, False]
    """
    start = re.split(r"[:(–]| - ", title)[0]
    initials = "".join(word if word.isdigit() else word[0] for word in _words(start))
    return _same(assignment, start) or _same(assignment, initials)


def _is_free(table: RosterTable, column: int, title: str, assignment: str) -> bool:
    """A column with no marks in it, whose title has no other assignment's number."""
    marks = [amount(row[column]) for row in table.rows if not _is_points_row(row)]
    numbers = [{word for word in _words(text) if word.isdigit()} for text in (title, assignment)]
    return all(mark is None for mark in marks) and (not all(numbers) or numbers[1] <= numbers[0])


def _points_possible(table: RosterTable, column: int) -> str:
    for row in table.rows:
        if _is_points_row(row):
            return row[column]
    raise CannotImport(
        f"The roster has no {POINTS_ROW} row, so the marks cannot be scaled. Give Canvas's own "
        "gradebook export, unedited, as --roster."
    )


def maximum(table: RosterTable, assignment: str, chosen: str, alone: bool) -> float | None:
    try:
        return amount(_points_possible(table, find_column(table, assignment, chosen, alone)))
    except CannotImport:
        return None


def write_marks(
    found: Import,
    table: RosterTable,
    assignment: str,
    finals: list[Final],
    chosen: str,
    alone: bool,
) -> None:
    gradebook = _without_groups(table)
    column = find_column(gradebook, assignment, chosen, alone)
    whole, new = _fill(gradebook, column, {final.id: final for final in finals}, found.remarks)
    found.marks = spreadsheet.for_platform(new, _imported_columns(new))
    found.record = spreadsheet.for_platform(whole, _imported_columns(whole))
    contents = f"{count(len(new.rows), 'mark')} for {gradebook.header[column]!r}"
    if points := _points_possible(gradebook, column):
        contents += f", out of {points}"
    found.steps += [
        f"1. In Canvas, import {MARKS} in the gradebook. It has {contents}, and nothing else.",
        f"2. Give {FEEDBACK} to the assignment's Re-Upload Submissions.",
    ]


def _without_groups(table: RosterTable) -> RosterTable:
    """Canvas would refuse a column of groups, or take it for a new assignment."""
    groups = class_list.group_columns(table)
    header, *rows = (
        [cell for n, cell in enumerate(row) if n not in groups]
        for row in [table.header, *table.rows]
    )
    return RosterTable(header, rows, table.separator)


def _fill(
    table: RosterTable, column: int, marks: dict[str, Final], remarks: list[str]
) -> tuple[RosterTable, RosterTable]:
    """The whole gradebook with one column filled, and the new marks by themselves.

    Canvas imports every cell that differs from what it holds, a blank and the points possible
    too. So the first table undoes all that was entered since the export, and the second nothing.
    """
    header = table.header
    points = _points_possible(table, column)
    id_column = header.index("ID")
    rows = [list(row) for row in table.rows]
    new = []
    for row in rows:
        if _is_points_row(row):
            row[0] = f"    {POINTS_ROW}"  # as Canvas wrote it: the table reader drops such spaces
        student = ", ".join(row[:id_column])
        id = bare_id(row[id_column])
        mark = marks.get(id)
        old = row[column].strip()
        if mark is None:
            continue
        if old in (EXCUSED, NOT_ASSIGNED):
            if mark.total is not None:
                remarks.append(f"{student} has {old} in Canvas, and keeps it.")
            continue
        if mark.total is None:
            row[column] = EXCUSED
        else:
            score = scaled(mark.total, mark.possible, amount(points))
            remarks += change(student, amount(old), score)
            decimal_mark = "," if re.search(r",\d\d?$", points.strip()) else "."
            row[column] = f"{score:.2f}".replace(".", decimal_mark)
        section = row[header.index("Section")] if "Section" in header else ""
        new.append([student, id, section, row[column]])
    separator = ";" if table.separator == ";" else ","
    return (
        RosterTable(table.header, rows, separator),
        RosterTable([*IMPORT_COLUMNS, table.header[column]], new, separator),
    )


def _imported_columns(table: RosterTable) -> range:
    """The marks and the instructor's own notes, which follow the columns on the student."""
    header = table.header
    return range(header.index("Section") + 1 if "Section" in header else len(header), len(header))


def write_feedback(found: Import, finals: list[Final]) -> None:
    """Canvas gives feedback the name of the upload that it answers, so it must be of that type."""
    left_out = []
    for final in finals:
        pages = final.feedback
        upload = final.upload
        if pages is None:
            continue
        if upload is None:
            left_out.append(final.student)
        elif upload.is_zip:
            content = zipped({"feedback.ipynb": pages.notebook(), "feedback.html": pages.page()})
            found.feedback[_feedback_name(upload.sender, upload.number, "zip")] = content
        else:
            found.feedback[_feedback_name(upload.sender, upload.number, "ipynb")] = pages.notebook()
    found.remarks += by_hand(left_out, "Canvas has no notebook of theirs to attach feedback to")


def _feedback_name(sender: Sender, upload: int, ending: str) -> str:
    """Canvas takes the first two numbers between _ for the student's and the upload's."""
    name = "".join(filter(str.isalpha, sender.name)) or "student"
    return f"{name}_{sender.id}_{upload}_feedback.{ending}"
