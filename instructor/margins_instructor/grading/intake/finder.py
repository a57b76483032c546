"""Find the students, rows and files that the instructor names in a decision."""

from dataclasses import replace

from margins_instructor.grading.intake import names
from margins_instructor.grading.intake.attribution import Attribution, Submitter
from margins_instructor.grading.intake.decisions import Action, Decision
from margins_instructor.grading.intake.identity import Directory, as_sender
from margins_instructor.grading.intake.store import File, FileKind
from margins_instructor.platforms.base import Platform, Sender


def as_typed(text: str) -> tuple[str, str]:
    """Text that was copied from one of our tables may start with the ' that kept it text."""
    return text, text.removeprefix("'")


class Finder:
    def __init__(self, table: Attribution, files: list[File], name: str, has_roster: bool) -> None:
        self.submitters = table.submitters
        self.files = files
        self.has_roster = has_roster
        self.people = Directory([row.person for row in table.submitters if row.person], name)

    def _rows(self, text: str) -> list[Submitter]:
        """By a label in the table, or else by an id or a name."""
        labelled = [row for row in self.submitters if names.printable(row.label) in as_typed(text)]
        people = self.people.with_id(text) or self.people.named(text)
        return labelled or [row for row in self.submitters if row.person in people]

    def _one_row(self, text: str) -> Submitter | None:
        rows = self._rows(text)
        if len(rows) > 1:
            raise ValueError(f"{text!r} could be {' or '.join(repr(row.label) for row in rows)}.")
        return rows[0] if rows else None

    def row_of(self, student: str) -> Submitter:
        row = self._one_row(student)
        if row and row.person:
            return row
        near = self.people.resembling(student)
        labels = [repr(one.label) for one in self.submitters if near and one.person in near.people]
        advice = f"Did you mean {' or '.join(labels)}?" if labels else "Give a name or an id."
        raise ValueError(f"There is no student {student!r} in the table. {advice}")

    def student(self, text: str, may_be_new: bool = False) -> Sender:
        if may_be_new and not self.has_roster and text.strip() and not self._rows(text):
            return Sender(Platform.PLAIN, text.strip())
        person = self.row_of(text).person
        assert person
        return as_sender(person)

    def work(self, decision: Decision, text: str) -> Decision:
        """Point the decision at a row, or at a file by its path or its ref in files/NAME.csv."""
        named = [file for file in self.files if file.id == text or file.path in as_typed(text)]
        if not named and (row := self._one_row(text)):
            return self._whole_row(decision, row)
        inside = f"{text.rstrip('/')}/"
        below = [file for file in self.files if file.path.startswith(inside)]
        if not named and len({file.sender.key for file in below}) == 1:
            return replace(decision, files=file_ids(below))
        refs = file_ids(named)
        if not refs:
            raise ValueError(f"{text!r} is no row of the table, and no listed file.")
        if len(refs) > 1:
            raise ValueError(f"{text!r} fits several files, so give its ref: {', '.join(refs)}.")

        # A notebook takes along what came with it, unless that may belong to another notebook.
        together = [f for f in self.files if any(f.hand_in == one.hand_in for one in named)]
        notebooks = file_ids([file for file in together if file.kind is FileKind.NOTEBOOK])
        if decision.action is Action.ASSIGN and notebooks == refs:
            named = together
        inner = [f for f in together if f.path.startswith(f"{named[0].path}/")]  # it is a zip
        return replace(decision, files=file_ids(named + inner))

    def _whole_row(self, decision: Decision, row: Submitter) -> Decision:
        if decision.action is Action.REMOVE and row.person:
            return replace(decision, students=(as_sender(row.person),))
        if not row.files:
            raise ValueError(f"The row {row.label!r} has no file to assign.")
        # An account is one sender for good, but the next folder of the same name may be another's.
        accounts = {f.sender for f in row.files if f.sender.id or f.sender.is_anonymous}
        return replace(decision, files=file_ids(row.files), accounts=tuple(sorted(accounts)))


def file_ids(files: list[File]) -> tuple[str, ...]:
    return tuple(sorted({file.id for file in files}))
