"""Moodle: NAME_ID_assignsubmission_file for each student or group, and the grading worksheet."""

import contextlib
import re
from dataclasses import dataclass

from dateutil import parser

from margins_instructor.platforms.base import (
    CannotImport,
    Final,
    Listing,
    Origin,
    Platform,
    Sender,
    Table,
    amount,
    note_if_lowered,
    scaled,
)

# The default group has no number. Before Moodle 4.1 a folder's name ended in _.
PATH = re.compile(
    r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?_+assignsubmission_(?:file|onlinetext)_?/?(?P<file>.*)"
)
IDENTIFIER = re.compile(r"(?P<word>\D{4,}?) ?(?P<number>\d+)")
PARTICIPANT = re.compile(r"parti[cz]ipant|partecipante|teilnehmer|deelnemer|deltag|uczestnik", re.I)
AMOUNT = re.compile(r"\d+[.,]\d+")
AMBIGUOUS_DATE = re.compile(r"\d\d?[/.-]\d")  # as a spreadsheet rewrites one: 02/01/2027
GRADE = ("grade", "bewertung", "note", "calificación", "nota", "valutazione", "cijfer", "ocena")
STATUS = ("status", "statut", "estado", "stato")
OWN_COMMENT = re.compile(r"[\w.-]+: [\d.]+ out of [\d.]+ points\. See the feedback file\.")
COMMENTS = re.compile(r"feedback|omment|omentari|omentári", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    """Where things are in a grading worksheet. The identifier is always first."""

    name: int | None  # None under blind marking
    ids: list[int]
    groups: list[int]
    status: int | None
    submitted: int | None
    grade: int | None
    maximum: int | None  # None for an assignment that is graded on a scale
    comments: int | None


@dataclass(frozen=True)
class Change:
    """A student's last change to their submission, as an English worksheet has it."""

    time: str  # in ISO format, on the platform's own clock
    late: bool
    export: str = ""  # the download that was graded together with that worksheet


def read_export(listing: Listing, assignment: str) -> dict[str, Origin]:
    return {
        path: Origin((Sender(Platform.MOODLE, match["name"], match["id"] or ""),), match["file"])
        for path in listing
        if (match := PATH.fullmatch(path))
    }


def is_blind(sender: Sender) -> bool:
    """Under blind marking, everyone's name is the word for "participant"."""
    return sender.platform is Platform.MOODLE and bool(PARTICIPANT.match(sender.name))


def participant(identifier: str) -> str:
    """
    >>> participant("Participant 7"), participant("Teilnehmer/in7")
    ('7', '7')
    """
    match = IDENTIFIER.fullmatch(identifier.strip())
    return match["number"] if match else ""


def find_columns(table: Table) -> Columns | None:
    """None unless it is a worksheet. Its headers are translated, but their order is fixed."""
    matches = [IDENTIFIER.fullmatch(row[0].strip()) for row in table.rows]
    prefix, *others = {match["word"] if match else "" for match in matches} or {""}
    if others or not prefix:
        return None
    header = [name.casefold() for name in table.header]

    def named(*names: str) -> int | None:
        return next((n for n, name in enumerate(header) if name in names), None)

    # The maximum follows the grade, and is the last column with the same number in every row.
    amounts = [
        n
        for n, cell in enumerate(table.rows[0])
        if AMOUNT.fullmatch(cell.strip()) and all(row[n] == cell for row in table.rows)
    ]
    grade = named(*GRADE)
    if grade is None and amounts and amounts[-1] > 2:
        grade = amounts[-1] - 1
    maximum = named("maximum grade")
    if maximum is None and grade and any(map(amount, table.rows[0][grade + 1 : grade + 2])):
        maximum = grade + 1
    if not PARTICIPANT.match(prefix) and (maximum is None or len(header) < maximum + 4):
        return None

    status = named(*STATUS)
    # Under blind marking the second column is the status, of which there are few.
    repeats = 2 * len({tuple(row[1:2]) for row in table.rows}) <= len(table.rows)
    blind = len(header) == 1 or 1 in (status, grade) or (not status and (grade == 2 or repeats))
    before_grade = range(2, grade or len(header))
    if header[0] == "identifier":
        groups = [n for n in before_grade if header[n] == "group"]
    else:
        groups = [n for n in before_grade if n > status] if status else list(before_grade[-2:])
    comments = [n for n, name in enumerate(header) if COMMENTS.search(name)]
    return Columns(
        name=named("full name") or (None if blind else 1),
        ids=[n for n in before_grade if n < (status or len(header)) and n not in groups],
        groups=groups,
        status=status,
        submitted=named("last modified (submission)"),
        grade=grade,
        maximum=maximum,
        comments=comments[-1] if comments else None,
    )


def last_change(row: list[str], columns: Columns) -> Change | None:
    time, late = "", _status(row, columns).endswith(" late")
    if columns.submitted is not None and not AMBIGUOUS_DATE.match(row[columns.submitted]):
        with contextlib.suppress(ValueError):  # "-" stands for never
            time = parser.parse(row[columns.submitted]).isoformat()
    return Change(time, late) if (time or late) and not has_no_submission(row, columns) else None


def has_no_submission(row: list[str], columns: Columns) -> bool:
    return _status(row, columns).startswith("No submission")


def _status(row: list[str], columns: Columns) -> str:
    return "" if columns.status is None else row[columns.status]


def fill(table: Table, assignment: str, marks: dict[str, Final], remarks: list[str]) -> Table:
    """The worksheet with its grades filled. A blank would erase a comment, so other cells stay."""
    columns = find_columns(table)
    if columns is None or columns.grade is None or columns.maximum is None:
        raise CannotImport(
            "The worksheet has no grade with a maximum. Set the assignment's grade type to Point, "
            "and give its worksheet again as --roster."
        )
    rows = [list(row) for row in table.rows]
    for row in rows:
        mark, student = marks.get(participant(row[0])), row[columns.name or 0]
        maximum = row[columns.maximum]
        if mark is None:
            continue
        if not amount(maximum):
            raise CannotImport(f"The worksheet gives {student} the maximum grade {maximum!r}.")
        if mark.total is None:
            remarks.append(f"{student} is excused, which a worksheet cannot say: do it in Moodle.")
            continue
        if mark.total > mark.possible:
            remarks.append(f"{student} has {mark.total:g}, but Moodle takes at most full marks.")
        new = scaled(min(mark.total, mark.possible), mark.possible, maximum)
        note_if_lowered(student, row[columns.grade], new, remarks)
        row[columns.grade] = new
        if columns.comments is not None:
            own = f"{assignment}: {mark.total:g} out of {mark.possible:g} points."
            own += " See the feedback file."
            old = row[columns.comments]
            row[columns.comments] = OWN_COMMENT.sub(own, old) if old.strip() else own
    return Table(table.header, rows)


def imported_columns(table: Table) -> list[int]:
    columns = find_columns(table)
    return [n for n in (columns.grade, columns.comments) if n is not None] if columns else []


def feedback_path(student: str, id: str, name: str) -> str:
    """Moodle splits the folder's name at _, and goes by the number alone."""
    safe = " ".join(re.findall(r"[^\W_]+", student)) or "Participant"
    return f"{safe}_{id}_assignsubmission_file/{name}"
