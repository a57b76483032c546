"""Choose the marks and the feedback that go back, and write them for the roster's platform."""

from collections import defaultdict
from dataclasses import replace

from margins_instructor.archives import zipped
from margins_instructor.grading import storage
from margins_instructor.grading.assignment.master import Master, possible
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.intake import names
from margins_instructor.grading.intake.decisions import Action, Decision, last
from margins_instructor.grading.intake.roster_file import Roster
from margins_instructor.grading.intake.store import FileKind, FileUse
from margins_instructor.grading.marks import lateness
from margins_instructor.grading.marks.table import Row, RowStatus
from margins_instructor.grading.reporting.attention import Commands, listing
from margins_instructor.grading.reporting.feedback import Feedback
from margins_instructor.platforms import gradebooks
from margins_instructor.platforms.base import Sender
from margins_instructor.platforms.returning import (
    FEEDBACK,
    MARKS,
    CannotImport,
    Final,
    GroupFeedback,
    Import,
    UnclearColumn,
    Upload,
)

DIFFERING_TOTALS = "This is your group's work. Your own mark is in the gradebook."


def maximum(assignment: Assignment, roster: Roster, decisions: list[Decision]) -> float | None:
    """What the platform's gradebook marks this assignment out of, if the roster shows it."""
    column, alone = _column(assignment, decisions)
    return gradebooks.maximum(roster.platform, roster.table, assignment.name, column, alone)


def in_gradebook(
    assignment: Assignment,
    master: Master,
    rows: list[Row],
    roster: Roster,
    decisions: list[Decision],
) -> dict[Row, str]:
    """The totals that the gradebook holds as other numbers, such as "16.4 out of 20"."""
    out_of = maximum(assignment, roster, decisions)
    points = possible(master.parts)
    found = {}
    for row in rows:
        if out_of and row.total is not None:
            mark = gradebooks.mark(roster.platform, row.total, points, out_of)
            if (mark, out_of) != (row.total, points):
                found[row] = f"{mark:g} out of {out_of:g}"
    return found


def write(
    commands: Commands,
    master: Master,
    rows: list[Row],
    pages: dict[Row, Feedback],
    roster: Roster,
    decisions: list[Decision],
) -> Import:
    assignment = commands.assignment
    reopened = [row for row in rows if row.is_final and lateness.is_reopened(row.submitter)]
    unlisted = [row for row in rows if row.is_final and row.id in roster.former]
    withheld = {*reopened, *unlisted}
    ready = [row for row in rows if row.is_final and row not in withheld]
    pages = {row: pages[row] for row in ready if row in pages and row.status is RowStatus.GRADED}
    finals = [
        Final(
            row.label,
            row.id,
            row.total,
            possible(master.parts),
            pages.get(row),
            _upload_to_answer(row),
            _is_in_group(row),
        )
        for row in ready
    ]

    found = Import()
    groups = _group_feedback(rows, pages)
    gradebooks.write_feedback(found, roster.platform, assignment.name, finals, groups)
    try:
        column, alone = _column(assignment, decisions)
        gradebooks.write_marks(
            found, roster.platform, roster.table, assignment.name, finals, column, alone
        )
    except CannotImport as error:
        found.remarks.append(f"There is no file of marks to import. {error}")
        if isinstance(error, UnclearColumn):
            found.remarks += [commands.decide("column", title) for title in error.titles]
    waiting = [row.label for row in rows if row.submitter.files and not row.is_final]
    if ready and waiting:
        found.remarks.append(f"Not returned, as not final or on no roster: {listing(waiting)}.")
    if unlisted:
        labels = listing([row.label for row in unlisted])
        found.remarks.append(f"Not returned, as only an earlier roster lists them: {labels}.")
    if reopened:
        found.remarks.append(
            f"Not returned, as {roster.platform} would take the mark for the new attempt that it "
            f"has opened: {listing([row.label for row in reopened])}. If it lacks the mark of the "
            "earlier attempt, enter that there."
        )
    if not ready:
        found.steps.clear()

    contents = {
        assignment.returns / MARKS: found.marks,
        assignment.returns / FEEDBACK: zipped(found.feedback),
        assignment.filled_export: found.record,
    }
    for path, content in contents.items():
        if content is None:
            path.unlink(missing_ok=True)
        else:
            storage.write(path, content)
    return found


def _column(assignment: Assignment, decisions: list[Decision]) -> tuple[str, bool]:
    """The gradebook's column that was chosen, and whether no other assignment has been graded."""
    chosen = last(decisions, Action.COLUMN)
    graded = {path.parent.name for path in assignment.private.parent.glob("*/store")}
    return chosen.text if chosen else "", graded <= {assignment.name}


def _group_account(row: Row) -> Sender | None:
    """The platform's own account for the student's group, if it handed anything in."""
    groups = row.submitter.person.groups if row.submitter.person else ()
    for file in row.submitter.files:
        sender = file.sender
        if sender.platform.numbers_groups and names.words(sender.name) in map(names.words, groups):
            return sender
    return None


def _is_in_group(row: Row) -> bool:
    """Unless the platform took the work under the student's own number, as old versions do."""
    person = row.submitter.person
    if not (person and person.groups):
        return False
    # A group can have a student's number, so the name has to be the student's too.
    senders = {file.sender for file in row.submitter.files if file.sender.id == row.id}
    own = set(names.words(person.name))
    has_own_account = any(
        sender.is_anonymous or (own and own <= set(names.words(sender.name))) for sender in senders
    )
    return bool(_group_account(row)) or not has_own_account


def _group_feedback(rows: list[Row], pages: dict[Row, Feedback]) -> list[GroupFeedback]:
    """Every member gets a group's page, so it says only what is true of them all."""
    members = defaultdict(list)
    for row in rows:
        if group := _group_account(row):
            members[group].append(row)
    found = []
    for group, its_rows in members.items():
        returned = [pages[row] for row in its_rows if row in pages]
        if not returned or len({row.sheet for row in its_rows}) > 1:
            continue
        page = returned[0]
        shared = replace(
            page,
            title=f"{page.title.partition(':')[0]}: feedback for {group.name}",
            policy=[note for note in page.policy if all(note in one.policy for one in returned)],
            files=[note for note in page.files if all(note in one.files for one in returned)],
        )
        if len(returned) < len(its_rows):
            shared = replace(shared, headline=DIFFERING_TOTALS, policy=[])
        elif len({one.headline for one in returned}) > 1:
            shared = replace(shared, headline=DIFFERING_TOTALS)
        found.append(GroupFeedback(group, tuple(row.id for row in its_rows), shared))
    return found


def _upload_to_answer(row: Row) -> Upload | None:
    """A numbered file of the student's own last hand-in, and the graded one if possible."""
    own = [file for file in row.submitter.files if file.upload and file.sender.id == row.id]
    if not own:
        return None
    newest = max(file.upload for file in own)
    latest = {file.hand_in for file in own if file.upload == newest}
    opened = {file.upload for file in own if file.skipped is FileUse.OPENED}
    fitting = [
        file
        for file in own
        if file.hand_in in latest
        and (
            file.skipped is FileUse.OPENED
            if file.upload in opened
            else file.kind is FileKind.NOTEBOOK
        )
    ]
    if not fitting:
        return None
    file = max(fitting, key=lambda file: (row.uses[file] is FileUse.GRADED, file.upload))
    return Upload(file.sender, file.upload, file.skipped is FileUse.OPENED)
