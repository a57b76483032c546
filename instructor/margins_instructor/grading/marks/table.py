"""The table of marks: one row for each student, and one for each piece of work that is held."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from margins_instructor.grading.assignment.cells import is_solution
from margins_instructor.grading.assignment.master import (
    GradedPart,
    Master,
    grade_id,
    possible,
    rounded,
)
from margins_instructor.grading.intake.attribution import Submitter
from margins_instructor.grading.intake.copies import NoCopy, Reader
from margins_instructor.grading.intake.decisions import Action, Decision, last
from margins_instructor.grading.intake.hand_ins import HandIn, is_last
from margins_instructor.grading.intake.store import IGNORED, File, FileKind, FileUse
from margins_instructor.grading.marks import lateness, policy
from margins_instructor.grading.marks.ledger import Ledger
from margins_instructor.grading.marks.sheets import Mark, MarkSheet
from margins_instructor.grading.running.outcomes import Outcome

COLUMNS = "student,status,auto_points,auto_possible,manual_points,manual_possible,total,note,id"
MAX_FILES_NOTED = 5
NUMBERED = re.compile(r"^#+ +((?:Problem +)?\d+[.:) ].*)", re.MULTILINE)


class RowStatus(StrEnum):
    GRADED = "graded"
    NEEDS_MARKING = "needs marking"
    TIMED_OUT = "timed out"
    HELD = "held"
    UNREADABLE = "unreadable"
    MISSING = "missing"
    EXCUSED = "excused"


@dataclass(eq=False)
class Row:
    submitter: Submitter
    status: RowStatus
    sheet: MarkSheet | None = None
    marks: list[Mark] = field(default_factory=list)
    total: float | None = None
    uses: dict[File, FileUse] = field(default_factory=dict)
    policy_notes: list[str] = field(default_factory=list)  # for the student as well
    file_notes: list[str] = field(default_factory=list)  # for the student as well
    private_notes: list[str] = field(default_factory=list)
    penalty: float | None = 0  # None until the instructor says how late the work was
    objection: str = ""  # why, by the platform's account, the work is not ready for a mark
    marked_without_notebook: bool = False  # a whole mark was given, and a notebook came since

    @property
    def holds(self) -> list[str]:
        """What the instructor has to settle about the work, before there can be a total."""
        holds = [self.objection] if self.objection else []
        if self.sheet and self.sheet.choice.rivals:
            holds.append("nothing shows which copy is the last")
        if self.marked_without_notebook:
            holds.append("a notebook came after the whole mark was given: adjust again")
        return holds

    @property
    def is_final(self) -> bool:
        """Whether it goes back. A mark could still change while held work may be the student's."""
        if self.submitter.unlisted:
            return False
        return self.status is RowStatus.EXCUSED or (
            self.status is RowStatus.GRADED and not self.submitter.awaited
        )

    @property
    def has_doubtful_file(self) -> bool:
        """Whether the student may have meant another notebook to count."""
        if not self.sheet:
            return False
        counted = self.sheet.choice.copy.hand_in
        for hand_in in self.submitter.hand_ins:
            uses = {self.uses[file] for file in hand_in.files if file.kind is FileKind.NOTEBOOK}
            is_useless = bool(uses) and uses <= {FileUse.OTHER_NOTEBOOK, FileUse.NOT_A_NOTEBOOK}
            if is_useless and not (counted and counted.is_later_than(hand_in)):
                return True
        return self.sheet.choice.to_check

    @property
    def label(self) -> str:
        return self.submitter.label

    @property
    def id(self) -> str:
        return self.submitter.person.id if self.submitter.person else ""

    @property
    def note(self) -> str:
        notes = self.policy_notes + self.holds + self.file_notes + self.private_notes
        return "; ".join(dict.fromkeys(notes))

    def points(self, parts: list[GradedPart]) -> float | None:
        """None unless each of the parts has its mark."""
        found = [mark.points for mark in self.marks if mark.part in parts]
        if not self.sheet or None in found:
            return None
        return rounded(sum(points or 0 for points in found))


def problems(master: Master) -> dict[str, list[GradedPart]]:
    """The parts under each numbered heading, or failing that under any heading, by its title."""
    by_id = {part.id: part for part in master.parts}
    numbered = ""
    several_headings = len({part.heading for part in master.parts}) > 1
    found: dict[str, list[GradedPart]] = {}
    for cell in master.blank.cells:
        if cell.cell_type == "markdown" and not is_solution(cell):
            numbered = [numbered, *NUMBERED.findall(cell.source)][-1]
        if part := by_id.get(grade_id(cell)):
            title = numbered or (part.heading if several_headings else "") or part.id
            title = re.sub(r" *\([\d.]+ (points?|marks?)\)$", "", title.strip())
            found.setdefault(f"{title}." if title in COLUMNS.split(",") else title, []).append(part)
    return found


def cells(master: Master, rows: list[Row]) -> list[list]:
    """The header and the rows of grades/NAME.csv."""
    automatic = master.automatic
    by_hand = master.by_hand
    columns = problems(master)
    return [[*COLUMNS.split(","), *columns]] + [
        [row.label, row.status.value, row.points(automatic), possible(automatic)]
        + [row.points(by_hand), possible(by_hand), row.total, row.note, row.id]
        + [row.points(parts) for parts in columns.values()]
        for row in rows
    ]


def make_row(
    submitter: Submitter,
    sheet: MarkSheet | None,
    ledger: Ledger,
    decisions: list[Decision],
    reader: Reader,
) -> Row:
    row = Row(submitter, RowStatus.MISSING, sheet, private_notes=list(submitter.notes))
    row.uses = {file: _use(file, submitter, sheet, reader) for file in submitter.files}
    if sheet:
        _add_marks(row, sheet, ledger, decisions)
    elif any(use not in IGNORED for use in row.uses.values()):
        row.status = RowStatus.UNREADABLE
    row.file_notes += _file_notes(row.uses)

    adjusted = policy.adjustment(submitter)
    row.policy_notes += adjusted.notes
    if not sheet:
        row.policy_notes += policy.late_penalty(submitter, [], None, 0).notes
        if last(submitter.decisions, Action.ADJUST):  # a mark for work that came some other way
            row.status = RowStatus.GRADED
            row.total = 0
    if row.total is not None:
        row.total = rounded(max(0, row.total + (adjusted.points or 0)))
    if sheet:
        row.marked_without_notebook = any(one.whole_mark for one in policy.adjustments(submitter))
    if row.holds or not submitter.person or (submitter.awaited and not sheet):
        row.status = RowStatus.HELD
        row.total = None
    if excuse := last(submitter.decisions, Action.EXCUSE):
        row.status = RowStatus.EXCUSED
        row.total = None
        row.policy_notes.insert(0, policy.with_reason("excused", excuse))
    return row


def _add_marks(row: Row, sheet: MarkSheet, ledger: Ledger, decisions: list[Decision]) -> None:
    choice = sheet.choice
    parts = sheet.master.parts
    row.marks = sheet.marks(ledger)
    row.total = row.points(parts)
    outcomes = {mark.outcome for mark in row.marks}
    if Outcome.TIMED_OUT in outcomes or (Outcome.NOT_RUN in outcomes and not choice.result.holds):
        row.status = RowStatus.TIMED_OUT
    else:
        row.status = RowStatus.NEEDS_MARKING if row.total is None else RowStatus.GRADED

    arrivals = _arrivals(row.submitter, sheet)
    if not _is_accepted(row.submitter, sheet, decisions):
        row.objection = lateness.objection(row.submitter, arrivals)
    penalty = last(decisions, Action.PENALTY)
    late = policy.late_penalty(row.submitter, arrivals, penalty, possible(parts))
    row.policy_notes += late.notes
    row.penalty = late.points
    if late.points is None:
        row.status = RowStatus.HELD
        row.total = None
    elif row.total is not None:
        row.total = max(0, row.total + late.points)

    if sheet.untouched:
        row.file_notes.append("the notebook is untouched, and may not have been saved")
    row.file_notes += choice.copy.notebook.notes + choice.notes
    row.private_notes += choice.result.notes + choice.result.holds
    row.private_notes += [mark.note for mark in row.marks if mark.note]


def _arrivals(submitter: Submitter, sheet: MarkSheet) -> list[list[HandIn]]:
    """The hand-ins that held the notebook that counts, and those of each file that goes with it."""
    notebooks = {copy.file.content for copy in sheet.choice.same_work}
    others = [
        {file.content} for file in sheet.choice.copy.modules + sheet.documents if file.content
    ]
    return [
        [one for one in submitter.hand_ins if any(file.content in part for file in one.files)]
        for part in [notebooks, *others]
    ]


def _is_accepted(submitter: Submitter, sheet: MarkSheet, decisions: list[Decision]) -> bool:
    """An acceptance covers the work as it stood, and no later change."""
    return any(
        decision.action is Action.ACCEPT
        and any(twin.file.id in decision.files for twin in sheet.choice.copy.twins)
        and decision.text == lateness.last_change(submitter)
        for decision in decisions
    )


def _use(file: File, submitter: Submitter, sheet: MarkSheet | None, reader: Reader) -> FileUse:
    read = reader.read(file)
    if sheet and not file.skipped:
        if file.id == sheet.choice.copy.file.id:
            return FileUse.GRADED
        if any(file.content == document.content for document in sheet.documents):
            return FileUse.FOR_MARKER
        if any(file.content == extra.content for _, extra in sheet.choice.copy.extras):
            return FileUse.BESIDE
        if file.kind is not FileKind.NOTEBOOK and _was_replaced(file, submitter):
            return FileUse.REPLACED
    return read.use if isinstance(read, NoCopy) else FileUse.OTHER_COPY


def _was_replaced(file: File, submitter: Submitter) -> bool:
    own = [one for one in submitter.hand_ins if any(file in files for files in one.sightings)]
    return not any(is_last(one, submitter.hand_ins) for one in own)


def _file_notes(uses: dict[File, FileUse]) -> list[str]:
    quiet = (*IGNORED, FileUse.GRADED, FileUse.OPENED)
    graded = {file.content for file, use in uses.items() if use is FileUse.GRADED}
    noted = {
        f"{file.short_name} ({use.value})"
        for file, use in uses.items()
        if use not in quiet and file.content not in graded and not file.migrated
    }
    notes = sorted(noted)[:MAX_FILES_NOTED]
    if len(noted) > MAX_FILES_NOTED:
        notes.append(f"and {len(noted) - MAX_FILES_NOTED} more")
    return notes


def tally(rows: list[Row]) -> str:
    counts = Counter(row.status for row in rows)
    return ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
