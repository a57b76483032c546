"""Write what a run of `grade` leaves for people, and say what needs their attention."""

import shlex

from margins_instructor.grading import folder, table
from margins_instructor.grading.copies import Reader
from margins_instructor.grading.decisions import Decision
from margins_instructor.grading.folder import Assignment
from margins_instructor.grading.intake.attribution import Attribution
from margins_instructor.grading.intake.roster import Roster
from margins_instructor.grading.intake.store import Use
from margins_instructor.grading.master import Master
from margins_instructor.grading.reporting import (
    changes,
    class_report,
    copying,
    feedback,
    returns,
    spreadsheet,
)
from margins_instructor.grading.table import Row, Status
from margins_instructor.platforms.base import Platform


def write_outputs(
    assignment: Assignment,
    reader: Reader,
    rows: list[Row],
    attribution: Attribution,
    roster: Roster,
    decisions: list[Decision],
) -> None:
    name, course, master = assignment.name, assignment.course, reader.master
    matches = _flag_copies(master, rows)
    header, *body = cells = table.cells(master, rows)
    print(f"{name}: {table.tally(rows) or 'no students'}")
    # Said before the old table goes, so that no interruption can leave a loss unsaid.
    for line in changes.losses(changes.read_table(assignment.table), cells, rows):
        _say(line)
    folder.write(assignment.table, spreadsheet.for_people(header, body))

    uses = [(file, row.label, use) for row in rows for file, use in row.uses.items()]
    uses += [(file, "", use) for file, use in attribution.unused]
    files = {(f.path, who, use.value, f.id) for f, who, use in uses if use is not Use.EMPTY_FOLDER}
    listing = course / "files" / f"{name}.csv"
    columns = ["file", "student", "use", "ref"]
    folder.write(listing, spreadsheet.for_people(columns, sorted(map(list, files))))

    pages = feedback.write_pages(assignment, master, rows)
    returned = returns.write(assignment, master, rows, pages, roster, decisions)
    report = course / "reports" / f"{name}.html"
    folder.write(report, class_report.render(master, rows, matches))

    doubts = _on_owners(assignment, attribution) + _on_lateness(assignment, rows, roster)
    doubts += _on_unreadable(assignment, rows)
    for line in doubts + attribution.warnings + returned.remarks:
        _say(line)
    if flagged := {key for match in matches for key in match.texts}:
        print(f"Submissions that may hold copied work: {len(flagged)}. The report shows them.")
    print(f"Marks:    {assignment.table}")
    print(f"Feedback: {course / 'feedback' / name}")
    print(f"Files:    {listing}")
    print(f"Report:   {report}")
    print(f"Return:   {assignment.returns}")
    for step in returned.steps:
        _say(f"  {step}")
    if any(row.status in (Status.NEEDS_MARKING, Status.TIMED_OUT) for row in rows):
        print(f"Mark by hand with `{_command(assignment, 'mark')}`, then grade again.")


def _on_owners(assignment: Assignment, attribution: Attribution) -> list[str]:
    """The work whose owner is in doubt, each with the command that settles it."""
    lines = []
    for path in sorted({file.path for file, use in attribution.unused if use is Use.NOBODYS}):
        lines.append(f"{path!r} belongs to no student. To give it to one:")
        lines.append(_decide(assignment, "assign", path, "STUDENT"))
    for row in attribution.holders:
        notes = "; ".join(row.notes)
        if not row.person:
            likely = [one.label for one in attribution.holders if one.person in row.candidates]
            lines.append(f"{row.label!r} awaits its owner: {notes}. To settle it:")
            lines.append(_decide(assignment, "assign", row.label, _one(likely, "STUDENT")))
        elif row.to_check:
            lines.append(f"Check {row.label}: {notes}.")
    if unlisted := [row.label for row in attribution.holders if row.unlisted]:
        lines.append(f"Not on the roster: {returns.listing(unlisted)}. To give a row to a student:")
        lines.append(_decide(assignment, "assign", _one(unlisted, "ROW"), "STUDENT"))
    return lines


def _on_lateness(assignment: Assignment, rows: list[Row], roster: Roster) -> list[str]:
    unknown = [
        row.label
        for row in rows
        if row.awaits_days and row.holder.person and row.status is Status.HELD
    ]
    if not unknown:
        return []
    remedy = "Say"
    if roster.platform is Platform.MOODLE:
        remedy = "Grade a fresh download together with a fresh worksheet, or say"
    return [
        f"The penalty of {returns.listing(unknown)} is not known. {remedy} how late the work was:",
        _decide(assignment, "late", _one(unknown, "STUDENT"), "DAYS"),
    ]


def _on_unreadable(assignment: Assignment, rows: list[Row]) -> list[str]:
    labels = [row.label for row in rows if row.status is Status.UNREADABLE]
    if not labels:
        return []
    return [
        f"No file of {returns.listing(labels)} is a readable copy of {assignment.name}. Grade one "
        "that they send you, or give the whole mark:",
        _decide(assignment, "adjust", _one(labels, "STUDENT"), "POINTS"),
    ]


def _one(labels: list[str], placeholder: str) -> str:
    return labels[0] if len(labels) == 1 else placeholder


def _decide(assignment: Assignment, *words: str) -> str:
    return "  " + _command(assignment, "decide", assignment.name, *words)


def _command(assignment: Assignment, *words: str) -> str:
    return shlex.join(["margins", *words, "--course", str(assignment.course)])


def _say(line: str) -> None:
    """A file's name is the student's text, and could hold a terminal's control codes."""
    print("".join(c if c.isprintable() else " " for c in line))


def _flag_copies(master: Master, rows: list[Row]) -> list[copying.Match]:
    sheets = {row.sheet.key: row.sheet for row in rows if row.sheet}
    notebooks = {key: sheet.choice.copy.notebook for key, sheet in sheets.items()}
    matches = copying.find_matches(master, notebooks)
    notes = copying.notes(matches, {key: sheet.label for key, sheet in sheets.items()})
    for row in rows:
        row.private_notes += notes.get(row.sheet.key, []) if row.sheet else []
    return matches
