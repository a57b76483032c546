"""Whichever platform a roster is from: read its people, and write what goes back to it."""

from margins_instructor.platforms import canvas, class_list, moodle, moodle_worksheet, spreadsheet
from margins_instructor.platforms.base import Person, Platform, Report, RosterTable, Sender
from margins_instructor.platforms.returning import MARKS, Final, GroupFeedback, Import, scaled

PLAIN_COLUMNS = ["student", "id", "total", "possible"]


def read_people(table: RosterTable) -> tuple[Platform, list[Person]]:
    """Raises ValueError, with words that follow the file's name."""
    if columns := moodle_worksheet.find_columns(table):
        if moodle_worksheet.is_our_import(table, columns):
            raise ValueError("is a file of marks for import. Give Moodle's own grading worksheet.")
        return Platform.MOODLE, moodle_worksheet.people(table, columns)
    if table.header == PLAIN_COLUMNS or canvas.is_our_import(table):
        raise ValueError("is a file of marks for import. Give the whole class's list or gradebook.")
    if canvas.is_gradebook(table):
        return Platform.CANVAS, canvas.people(table)
    people = class_list.people(table)
    return Platform.PLAIN, [person for person in people if person.name not in canvas.PLACEHOLDERS]


def read_reports(platform: Platform, table: RosterTable) -> dict[str, Report]:
    """What the roster says of each student's submission, by their id."""
    return moodle_worksheet.reports(table) if platform is Platform.MOODLE else {}


def names_disagree(platform: Platform, roster: str, export: str) -> bool:
    """Whether the names of these two files show that they are of different assignments."""
    return platform is Platform.MOODLE and moodle.names_disagree(roster, export)


def lacks_groups(platform: Platform, table: RosterTable) -> bool:
    """Whether this is an export to which the instructor adds groups by hand, and has not."""
    return platform is Platform.CANVAS and not class_list.group_columns(table)


def column_title(
    platform: Platform, table: RosterTable | None, assignment: str, chosen: str
) -> str:
    if not (table and platform is Platform.CANVAS):
        raise ValueError("Only a Canvas gradebook has a column to choose. Give it as --roster.")
    return table.header[canvas.find_column(table, assignment, chosen)]


def maximum(
    platform: Platform, table: RosterTable | None, assignment: str, chosen: str, alone: bool
) -> float | None:
    """What the gradebook's marks are out of. `canvas.find_column` explains the last two."""
    if table and platform is Platform.CANVAS:
        return canvas.maximum(table, assignment, chosen, alone)
    if table and platform is Platform.MOODLE:
        return moodle.maximum(table)
    return None


def mark(platform: Platform, total: float, possible: float, out_of: float) -> float:
    """A total as the gradebook holds it."""
    if platform is Platform.MOODLE:
        return moodle.mark(total, possible, out_of)
    return scaled(total, possible, out_of)


def write_feedback(
    found: Import,
    platform: Platform,
    assignment: str,
    finals: list[Final],
    groups: list[GroupFeedback],
) -> None:
    if platform is Platform.CANVAS:
        canvas.write_feedback(found, finals)
    elif platform is Platform.MOODLE:
        moodle.write_feedback(found, assignment, finals, groups)
    else:
        for final in finals:
            if final.feedback:
                name = Sender(Platform.PLAIN, final.student, final.id).key
                found.feedback[f"{name}.html"] = final.feedback.page()


def write_marks(
    found: Import,
    platform: Platform,
    table: RosterTable | None,
    assignment: str,
    finals: list[Final],
    chosen: str,
    alone: bool,
) -> None:
    """Raises CannotImport."""
    if table and platform is Platform.CANVAS:
        canvas.write_marks(found, table, assignment, finals, chosen, alone)
    elif table and platform is Platform.MOODLE:
        moodle.write_marks(found, table, finals)
    else:
        rows = [
            [one.student, one.id, "EX" if one.total is None else one.total, one.possible]
            for one in finals
        ]
        found.marks = spreadsheet.for_people(PLAIN_COLUMNS, rows)
        found.steps.append(
            f"{MARKS} is a plain table. For one that Canvas or Moodle imports, give its "
            "gradebook export or grading worksheet, unedited, as --roster."
        )
