"""Read Moodle's grading worksheet. Its words are translated, but their order is fixed."""

import functools
import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, auto

from margin_lib.own_data.tables.columns import tidy
from margins_instructor.platforms.base import (
    PARTICIPANT,
    Days,
    Person,
    Platform,
    Report,
    RosterTable,
)
from margins_instructor.platforms.spreadsheet import number

IDENTIFIER = re.compile(r"(?P<word>\D{2,}?) ?(?P<number>\d+)")
NEVER = "-"
DATE = re.compile(r"\d{4}.*\d[:.h]\d\d|\d\d?[/.-]\d\d?[/.-]\d\d")  # a year and a time, or digits
AMBIGUOUS_DATE = re.compile(r"\d\d?[/.-]\d")  # as a spreadsheet rewrites one: 02/01/2027
ENGLISH_DATE = "%A, %d %B %Y, %I:%M %p"
PERIOD = re.compile(r"\d+ ?[^\W\d]+")  # 3 hours
DRAFT = re.compile(r"[(（]")  # each language adds its words for "not submitted" in brackets
# A new attempt has no files yet. Its time, and how late it is, are those of the reopening.
REOPENED = (
    *("reopened", "erneut geöffnet", "reabierto", "re-abierto", "reaberto", "reaberta"),
    *("heropend", "återöppnad", "возобновлено", "dibuka kembali", "vėl atidarytas"),
    *("đã mở lại", "已經重新開啟"),
)
GRADE = ("grade", "bewertung", "note", "calificación", "nota", "valutazione", "cijfer", "ocena")
STATUS = ("status", "statut", "estado", "stato")
DEADLINE_COLUMNS = 3  # opening, due and cut-off date, which appear if anyone has an override


class Stage(Enum):
    """How far a submission has got."""

    ABSENT = auto()
    DRAFT = auto()
    REOPENED = auto()
    SUBMITTED = auto()
    UNKNOWN = auto()  # in another language: submitted, or reopened


@dataclass(frozen=True)
class Columns:
    """Where things are. The identifier is always first."""

    name: int | None  # None under blind marking
    ids: list[int]
    status: int | None
    due: int | None
    group: int | None
    grade: int | None
    maximum: int | None  # None for an assignment that is graded on a scale
    submitted: int | None  # Last modified (submission)
    graded: int | None  # Last modified (grade)


def participant(identifier: str) -> str:
    """
    >>> participant("Participant 7"), participant("Teilnehmer/in7")
    ('7', '7')
    """
    match = IDENTIFIER.fullmatch(identifier.strip())
    return match["number"] if match else ""


def find_columns(table: RosterTable) -> Columns | None:
    """None unless the table is a worksheet."""
    matches = [IDENTIFIER.fullmatch(row[0].strip()) for row in table.rows]
    prefix, *others = {match["word"] if match else "" for match in matches} or {""}
    if others or not prefix:
        return None
    header = [name.casefold() for name in table.header]
    cells = [[cell.strip() for cell in column] for column in zip(*table.rows, strict=True)]

    def named(*names: str) -> int | None:
        return next((n for n, name in enumerate(header) if name in names), None)

    # The maximum follows the grade, and is the last column with the same number in every row.
    constant = [n for n, column in enumerate(cells) if number(column[0]) and len(set(column)) == 1]
    grade = named(*GRADE)
    if grade is None and constant and constant[-1] > 2:
        grade = constant[-1] - 1
    maximum = grade + 1 if grade and grade + 1 in constant else None
    after_grade = range((grade or len(header)) + 1, len(header))
    dates = [n for n in after_grade if all(_is_date(cell, NEVER) for cell in cells[n])]
    if not PARTICIPANT.match(prefix) and (maximum is None or not dates):
        return None

    before_grade = range(1, grade or len(header))
    # A status is in parts. Older versions do not show that, but have only a few different ones.
    in_parts = [n for n in before_grade if all(" -" in cell for cell in cells[n])]
    few = [n for n in before_grade if all(cells[n]) and 2 * len(set(cells[n])) <= len(table.rows)]
    status = named(*STATUS) or next(iter(in_parts + few), None)
    blind = len(header) == 1 or 1 in (status, grade) or (not status and grade == 2)

    after_status = [n for n in before_grade if status and n > status]
    deadlines = [n for n in after_status if all(_is_date(cell, "") for cell in cells[n])]
    due = deadlines[1] if len(deadlines) >= DEADLINE_COLUMNS else None
    if header[0] == "identifier":
        group = named("group")
    else:
        group = next((n for n in after_status if all(cells[n]) and n not in deadlines), None)
    return Columns(
        name=named("full name") or (None if blind else 1),
        ids=[n for n in before_grade if 1 < n < (status or len(header)) and n != group],
        status=status,
        due=named("due date") or due,
        group=group,
        grade=grade,
        maximum=maximum,
        submitted=named("last modified (submission)") or (dates[0] if len(dates) > 1 else None),
        graded=named("last modified (grade)") or (dates[-1] if dates else None),
    )


def _is_date(cell: str, absent: str) -> bool:
    return cell == absent or bool(DATE.search(cell))


def is_our_import(table: RosterTable, columns: Columns) -> bool:
    """Whether it is a file of marks that we wrote, which lists only some of the class."""
    ends_there = columns.graded == len(table.header) - 1
    return ends_there and columns.status is None and columns.submitted is None


def people(table: RosterTable, columns: Columns) -> list[Person]:
    found = []
    for row in table.rows:
        cells = [tidy(cell) for cell in row]
        id = participant(cells[0])
        name = "" if columns.name is None else cells[columns.name]
        ids = frozenset(cells[column].casefold() for column in columns.ids if cells[column]) | {id}
        group = "" if columns.group is None else cells[columns.group]
        groups = frozenset([group] if group else [])
        found.append(Person(name or cells[0], name, id, Platform.MOODLE, ids, groups))
    return found


def reports(table: RosterTable) -> dict[str, Report]:
    """What the worksheet says of each participant's submission, by their number."""
    columns = find_columns(table)
    if columns is None:
        return {}
    stages = _stages(table, columns)
    found = {
        participant(row[0]): _report(row, columns, stage)
        for row, stage in zip(table.rows, stages, strict=True)
    }
    if any(report.late != 0 for report in found.values()):  # so Moodle has a deadline
        found = {id: replace(report, judged=True) for id, report in found.items()}
    return {id: report for id, report in found.items() if report != Report()}


def _cell(row: list[str], column: int | None) -> str:
    return "" if column is None else tidy(row[column])


def _status(row: list[str], columns: Columns) -> list[str]:
    """A status is the submission's stage, perhaps how late it is, and perhaps an extension."""
    return f"{_cell(row, columns.status)} ".split(" - ")


def _stage(words: str, time: str) -> Stage:
    if words.startswith("Submitted"):
        return Stage.SUBMITTED
    if words.startswith("No submission") or time == NEVER:
        return Stage.ABSENT
    if words.casefold() in REOPENED:
        return Stage.REOPENED
    return Stage.DRAFT if DRAFT.search(words) else Stage.UNKNOWN


def _stages(table: RosterTable, columns: Columns) -> list[Stage]:
    """Of the words that we do not know, only the commonest is taken to mean submitted."""
    words = [_status(row, columns)[0].strip() for row in table.rows]
    times = [_cell(row, columns.submitted) for row in table.rows]
    stages = list(map(_stage, words, times))
    unknown = Counter(
        word for word, stage in zip(words, stages, strict=True) if stage is Stage.UNKNOWN
    )
    for place, word in enumerate(words):
        if stages[place] is Stage.UNKNOWN:
            is_commonest = all(unknown[word] > unknown[other] for other in unknown.keys() - {word})
            stages[place] = Stage.SUBMITTED if is_commonest else Stage.REOPENED
    return stages


def _report(row: list[str], columns: Columns, stage: Stage) -> Report:
    if stage in (Stage.ABSENT, Stage.REOPENED):
        return Report(absent=True, reopened=stage is Stage.REOPENED)
    remarks = _status(row, columns)[1:]
    extended = any(DATE.search(remark) for remark in remarks)
    periods = [remark for remark in remarks if PERIOD.search(remark) and not DATE.search(remark)]
    return Report(
        time=moment(_cell(row, columns.submitted)),
        late=_days(periods[0]) if periods else 0,
        judged=extended or bool(_cell(row, columns.due)),
        draft=stage is Stage.DRAFT,
    )


@functools.cache
def moment(text: str) -> str:
    """A date of any language in ISO format, or nothing if it cannot be read for certain.

    >>> moment("Montag, 28. Dezember 2026, 17:00"), moment("02/01/2027 16:11")
    ('2026-12-28T17:00:00', '')
    """
    if not DATE.search(text) or AMBIGUOUS_DATE.match(text):
        return ""
    try:
        return datetime.strptime(text, ENGLISH_DATE).isoformat()  # spares the slow import
    except ValueError:
        import dateparser

        found = dateparser.parse(text, settings={"STRICT_PARSING": True})
        return found.isoformat() if found else ""


def _days(remark: str) -> Days:
    """
    >>> _days("1 day 3 hours late"), _days("En retard de 5 min"), _days("2 Tage zu spät")
    (2, 1, 2)
    """
    import dateparser

    now = datetime(2001, 1, 1)
    total = timedelta()
    for period in PERIOD.findall(remark):
        then = dateparser.parse(
            period, settings={"RELATIVE_BASE": now, "PARSERS": ["relative-time"]}
        )
        if then is None:
            return None
        total += abs(now - then)
    return math.ceil(total / timedelta(days=1))
