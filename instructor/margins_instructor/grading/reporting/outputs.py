"""Write what a run of `grade` leaves for people, and say what needs their attention."""

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.master import Master
from margins_instructor.grading.intake import names
from margins_instructor.grading.intake.attribution import Attribution
from margins_instructor.grading.intake.copies import Reader
from margins_instructor.grading.intake.decisions import Decision
from margins_instructor.grading.intake.roster_file import Roster
from margins_instructor.grading.intake.store import FileUse
from margins_instructor.grading.marks import table
from margins_instructor.grading.marks.table import Row
from margins_instructor.grading.reporting import (
    attention,
    changes,
    class_report,
    copying,
    feedback,
    returns,
)
from margins_instructor.grading.reporting.attention import Commands
from margins_instructor.platforms import spreadsheet


def write_outputs(
    commands: Commands,
    reader: Reader,
    rows: list[Row],
    attribution: Attribution,
    roster: Roster,
    decisions: list[Decision],
) -> None:
    assignment = commands.assignment
    name = assignment.name
    course = assignment.course
    master = reader.master
    matches = _flag_copies(master, rows)
    header, *body = table.cells(master, rows)
    print(f"{name}: {table.tally(rows) or 'no students'}")
    # Said before anything is written, so that no interruption can leave a change unsaid.
    maximum = returns.maximum(assignment, roster, decisions)
    changed, record = changes.compare(assignment, master, rows, maximum)
    for line in changed:
        _say(line)
    changes.keep(assignment, record)
    storage.write(assignment.table, spreadsheet.for_people(header, body))

    storage.write(assignment.files, _list_of_files(rows, attribution))

    in_gradebook = returns.in_gradebook(assignment, master, rows, roster, decisions)
    pages = feedback.write_pages(assignment, master, reader.store, rows, in_gradebook)
    returned = returns.write(commands, master, rows, pages, roster, decisions)
    report = course / "reports" / f"{name}.html"
    storage.write(report, class_report.render(master, rows, matches))

    doubts = attention.doubts(commands, rows, attribution, decisions)
    for line in doubts + returned.remarks:
        _say(line)
    if flagged := {key for match in matches for key in match.texts}:
        print(f"Submissions that may hold copied work: {len(flagged)}. The report shows them.")
    print(f"Marks:    {assignment.table}")
    print(f"Feedback: {course / 'feedback' / name}")
    print(f"Files:    {assignment.files}")
    print(f"Report:   {report}")
    print(f"Return:   {assignment.returns}")
    for line in [f"  {step}" for step in returned.steps] + attention.marking(commands, rows):
        _say(line)


def _list_of_files(rows: list[Row], attribution: Attribution) -> bytes:
    uses = [(file, row.label, use) for row in rows for file, use in row.uses.items()]
    uses += [(file, "", use) for file, use in attribution.unused]
    lines = {
        (file.path, student, use.value, file.id)
        for file, student, use in uses
        if use is not FileUse.EMPTY_FOLDER
    }
    return spreadsheet.for_people(["file", "student", "use", "ref"], sorted(map(list, lines)))


def _say(line: str) -> None:
    print(names.printable(line))


def _flag_copies(master: Master, rows: list[Row]) -> list[copying.Match]:
    sheets = {row.sheet.key: row.sheet for row in rows if row.sheet}
    notebooks = {key: sheet.choice.copy.notebook for key, sheet in sheets.items()}
    matches = copying.find_matches(master, notebooks)
    notes = copying.notes(matches, {key: sheet.label for key, sheet in sheets.items()})
    for row in rows:
        if row.sheet:
            row.private_notes += notes.get(row.sheet.key, [])
    return matches
