"""Moodle: NAME_ID_assignsubmission_file for each student or group, and the files that go back."""

import re

from margin_lib.words import count
from margins_instructor.platforms import moodle_worksheet, spreadsheet
from margins_instructor.platforms.base import Listing, Origin, Platform, RosterTable, Sender
from margins_instructor.platforms.returning import (
    FEEDBACK,
    MARKS,
    CannotImport,
    Final,
    GroupFeedback,
    Import,
    by_hand,
    change,
    scaled,
)
from margins_instructor.platforms.spreadsheet import number

# The default group has no number. Before Moodle 4.1 a folder's name ended in _.
PATH = re.compile(
    r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?"
    r"_+assignsubmission_(?P<kind>file|onlinetext)_?/?(?P<file>.*)"
)
# COURSE-TITLE-NUMBER, and whatever a browser adds to the name of a second download.
DOWNLOAD = re.compile(r"(?P<course>.+?)-.+?(?P<numbers>(?:-\d+)+)(?: ?\(\d+\))?(?:\.\w+)?")


def names_disagree(worksheet: str, download: str) -> bool:
    """Moodle ends both names with the assignment's number, and puts a word before a worksheet's.

    >>> names_disagree("Grades-ML301-Margins-52.csv", "ML301-Kernels-57.zip")
    True
    >>> names_disagree("Grades-ML301-Margins-52-2.csv", "ML301-Margins-52 (1).zip")
    False
    >>> names_disagree("class-list-week-3.csv", "ps-one-2027.zip")
    False
    """
    one = DOWNLOAD.fullmatch(worksheet.partition("-")[2])
    other = DOWNLOAD.fullmatch(download)
    if not (one and other and one["course"] == other["course"]):
        return False
    return set(re.findall(r"\d+", one["numbers"])).isdisjoint(re.findall(r"\d+", other["numbers"]))


def read_export(listing: Listing, assignment: str) -> dict[str, Origin]:
    origins = {}
    for path in listing:
        if match := PATH.fullmatch(path):
            sender = Sender(Platform.MOODLE, match["name"], match["id"] or "")
            is_upload = match["kind"] == "file"  # online text has the date of the download
            origins[path] = Origin((sender,), match["file"], dated_by_upload=is_upload)
    return origins


def mark(total: float, possible: float, out_of: float | None) -> float:
    """Moodle takes at most full marks."""
    return scaled(min(total, possible), possible, out_of)


def maximum(table: RosterTable) -> float | None:
    columns = moodle_worksheet.find_columns(table)
    if columns is None or columns.maximum is None:
        return None
    return number(table.rows[0][columns.maximum])


def write_marks(found: Import, table: RosterTable, finals: list[Final]) -> None:
    """Only our rows, and no comments: a worksheet has lost their links, and rounds its grades."""
    columns = moodle_worksheet.find_columns(table)
    out_of = maximum(table)
    if columns is None or columns.grade is None or columns.maximum is None or not out_of:
        raise CannotImport(
            "The worksheet has no grade with a maximum. Set the assignment's grade type to Point, "
            "and give its worksheet again as --roster."
        )
    if columns.graded is None:
        raise CannotImport(
            "Moodle needs the column Last modified (grade), which this worksheet lacks. Give it "
            "unedited as --roster."
        )
    kept = [0, *filter(None, [columns.name]), columns.grade, columns.maximum, columns.graded]
    by_id = {final.id: final for final in finals}
    rows = []
    unreadable = []
    for row in map(list, table.rows):
        final = by_id.get(moodle_worksheet.participant(row[0]))
        if final is None:
            continue
        if final.total is None:
            found.remarks.append(
                f"{final.student} is excused, which a worksheet cannot say: do it in Moodle."
            )
            continue
        if final.total > final.possible:
            found.remarks.append(
                f"{final.student} has {final.total:g}, but Moodle takes at most full marks."
            )
        grade = mark(final.total, final.possible, out_of)
        old = row[columns.grade]
        decimals = len(old.replace(",", ".").partition(".")[2].strip())
        found.remarks += change(final.student, number(old), grade, decimals)
        row[columns.grade] = f"{grade:.2f}".replace(
            ".", "," if "," in row[columns.maximum] else "."
        )
        # Moodle compares this date with its own, but cannot read the translated dates it writes.
        if graded := moodle_worksheet.moment(row[columns.graded]):
            row[columns.graded] = graded.replace("T", " ")
        elif moodle_worksheet.DATE.search(row[columns.graded]):
            row[columns.graded] = moodle_worksheet.NEVER
            unreadable.append(final.student)
        rows.append([row[column] for column in kept])

    if unreadable:
        found.remarks.append(
            "The worksheet's dates of grading cannot be read, so Moodle will skip the marks of: "
            f"{'; '.join(unreadable)}. Give a fresh worksheet that no spreadsheet has saved."
        )
    header = [table.header[column] for column in kept]
    found.marks = spreadsheet.for_platform(RosterTable(header, rows))
    found.steps += [
        f"1. In Moodle, upload {MARKS} as the grading worksheet. It has "
        f"{count(len(rows), 'mark')}, out of {out_of:g}, and nothing else.",
        f"2. Only then upload {FEEDBACK} as feedback files, or Moodle will skip marks.",
        "Moodle also skips a mark that was changed there after you downloaded the worksheet. So "
        "before a second upload, give a fresh worksheet as --roster.",
    ]


def write_feedback(
    found: Import, assignment: str, finals: list[Final], groups: list[GroupFeedback]
) -> None:
    """In group work Moodle takes a folder's number for a group's, so no member's may be used."""
    name = f"{assignment}-feedback.html"
    reached: set[str] = set()
    for one in groups:
        if one.group.id:  # no folder reaches the default group
            found.feedback[_path(one.group.name, one.group.id, name)] = one.feedback.page()
            reached.update(one.members)
    left_out = []
    for final in finals:
        if final.feedback and not final.in_group:
            found.feedback[_path(final.student, final.id, name)] = final.feedback.page()
        elif final.feedback and final.id not in reached:
            left_out.append(final.student)
    found.remarks += by_hand(
        left_out, "In group work Moodle delivers only feedback that a numbered group shares"
    )


def _path(owner: str, id: str, name: str) -> str:
    """Moodle splits the folder's name at _, and goes by the number alone."""
    safe = " ".join(re.findall(r"[^\W_]+", owner)) or "Participant"
    return f"{safe}_{id}_assignsubmission_file/{name}"
