"""Refuse an export or a roster that is another assignment's, before anything is recorded."""

from pathlib import Path

from margin_lib.words import quote
from margins_instructor.grading.assignment.paths import Assignment, released
from margins_instructor.grading.intake import roster
from margins_instructor.grading.intake.copies import Notebook, Reader
from margins_instructor.grading.intake.hand_ins import find_hand_ins
from margins_instructor.grading.intake.identity import Directory
from margins_instructor.grading.intake.roster_file import Roster
from margins_instructor.grading.intake.store import File, FileUse
from margins_instructor.platforms import gradebooks
from margins_instructor.platforms.base import Person, Platform


def refuse_another_export(files: list[File], reader: Reader) -> None:
    """One student may hand in the wrong file. If most did, it is the wrong export."""
    ours = 0
    others = []  # for each other hand-in, the assignment that it names, if any
    for hand_in in find_hand_ins(files):
        for sighting in hand_in.sightings:
            reads = [reader.read(file) for file in sighting]
            notebooks = [read for read in reads if isinstance(read, Notebook)]
            uses = [read.use for read in reads if not isinstance(read, Notebook)]
            if any(not notebook.claims for notebook in notebooks):
                ours += 1
            elif notebooks or FileUse.OTHER_NOTEBOOK in uses:
                others.append(max(read.claims for read in reads))
    named = [name for name in others if name]
    # A lone notebook that names no assignment may be a student's scratch work.
    if len(named) > ours or len(others) > max(ours, 1):
        which = quote(max(named, key=named.count)) if named else "another assignment"
        raise ValueError(
            f"These are submissions of {which}, not of {reader.master.name}. Nothing was changed."
        )


def refuse_another_worksheet(assignment: Assignment, files: list[File], listed: Roster) -> None:
    """A platform that has a roster for each assignment numbers the students afresh in each."""
    agreements = _agreements(assignment, files, listed)
    if len(agreements) > 1 and not any(agreements):
        raise ValueError(
            f"The worksheet and the submissions are of different {listed.platform} assignments, "
            f"since no participant's number agrees. Give {assignment.name}'s worksheet as "
            "--roster. Nothing was changed."
        )


def doubt_about_worksheet(
    assignment: Assignment, files: list[File], listed: Roster, new: Path | None, export: str
) -> str:
    """Why the `new` worksheet, or the last, may be the wrong file. Empty if nothing shows it.

    Group work has no participant's number to compare, so these weaker signs have to do. `export`
    is the name of the download, if one is being given.
    """
    if new and not listed.platform.reports_in_roster and _would_be_forgotten(assignment):
        return "it is not in the form of the last one, and would erase its lateness and drafts"
    if not listed.platform.reports_in_roster or any(_agreements(assignment, files, listed)):
        return ""
    history = roster.history(assignment)
    worksheet = new.name if new else history.roster
    download = export or history.export
    is_unchecked = (new or export) and worksheet != history.confirmed
    if is_unchecked and gradebooks.names_disagree(listed.platform, worksheet, download):
        return f"{worksheet!r} ends in another number than {download!r}"
    if not new:
        return ""
    now = [person for person in listed.people if person.id not in listed.former]
    if before := _people(assignment, listed.platform):
        is_blind = not any(person.name for person in now)
        if roster.is_renumbered(before, now) or (is_blind and not _ids(before) & listed.listed_ids):
            return "it numbers the students differently from the last one"
        return ""
    for other in released(assignment.course):
        if listed.listed_ids & _ids(_people(other, listed.platform)):
            return f"it numbers the students as the worksheet of {other.name} does"
    return ""


def _would_be_forgotten(assignment: Assignment) -> bool:
    reports = [report for person in roster.load(assignment).people for report in person.reports]
    return any(report.draft or report.late != 0 for report in reports)


def _people(assignment: Assignment, platform: Platform) -> list[Person]:
    return [person for person in roster.earlier_people(assignment) if person.platform is platform]


def _ids(people: list[Person]) -> set[str]:
    return {person.id for person in people}


def _agreements(assignment: Assignment, files: list[File], listed: Roster) -> list[bool]:
    """For each student with a folder of their own, whether the worksheet has their number."""
    if not listed.platform.reports_in_roster:
        return []
    people = Directory(listed.people, assignment.name)
    senders = {file.sender for file in files if file.sender.platform is listed.platform}
    students = [sender for sender in senders if sender.is_anonymous or people.named(sender.name)]
    return [bool(people.with_id(student.id)) for student in students]
