"""`margins grade`: keep an export, then work out every mark afresh from all that has been kept."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from margin_lib.words import count
from margins_instructor.grading import storage
from margins_instructor.grading.assignment import graded_cells, issued
from margins_instructor.grading.assignment.master import read_master
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.folder import formats, upgrade
from margins_instructor.grading.intake import decisions, refusals, roster
from margins_instructor.grading.intake.attribution import Attribution, attribute
from margins_instructor.grading.intake.copies import (
    Copy,
    Reader,
    find_copies,
    find_documents,
)
from margins_instructor.grading.intake.decisions import Action, Decision
from margins_instructor.grading.intake.store import File, FileUse, Store
from margins_instructor.grading.intake.submissions import collect
from margins_instructor.grading.marks.choice import choose
from margins_instructor.grading.marks.ledger import Ledger
from margins_instructor.grading.marks.sheets import MarkSheet, share
from margins_instructor.grading.marks.table import make_row
from margins_instructor.grading.reporting import rendering
from margins_instructor.grading.reporting.attention import Commands
from margins_instructor.grading.reporting.outputs import write_outputs
from margins_instructor.grading.running.process import Limits
from margins_instructor.grading.running.results import Result, kept_results, run_all


@dataclass(frozen=True)
class Records:
    """An assignment's records, open to one command at a time."""

    assignment: Assignment
    reader: Reader

    @property
    def has_anything(self) -> bool:
        """Whether there is work or a roster to make a table from."""
        return bool(self.reader.store.files() or roster.last_given(self.assignment))


@contextlib.contextmanager
def open_records(assignment: Assignment) -> Iterator[Records]:
    name = assignment.name
    formats.check_format(assignment.course)
    formats.check_name(assignment)
    if not assignment.seed.exists():
        raise ValueError(f"{name} has not been released in {assignment.course}. Release it first.")
    formats.keep_private(assignment.course)
    lock = assignment.private / "lock"
    with storage.locked(lock, f"Another `margins grade` is grading {name}."):
        reader = _reader(assignment)
        upgrade.upgrade(assignment, reader)
        yield Records(assignment, reader)
        lock.touch()  # so that an open marking page reads the records again


def _reader(assignment: Assignment) -> Reader:
    master = read_master(assignment.master, assignment.name)
    graded_cells.refuse_others(assignment, master)
    return Reader(Store(assignment.private / "store"), master, issued.remember(assignment, master))


def kept_sheets(assignment: Assignment) -> tuple[Reader, list[MarkSheet]]:
    """The work that counts, found as `grade` finds it. This runs nothing, and takes no lock."""
    reader = _reader(assignment)
    decided = decisions.load(assignment)
    people = roster.load(assignment).people
    attribution = attribute(reader.store.files(), people, decided, assignment.name)
    results = functools.partial(kept_results, assignment)
    return reader, _sheets(reader, attribution, decided, results)


def grade(
    records: Records,
    source: Path | None,
    new_roster: Path | None,
    limits: Limits,
    jobs: int | None,
    latest: bool = False,
) -> None:
    """With `latest`, the instructor says that the source has each student's last copy.

    If there is no source, it says that the new roster is this assignment's.
    """
    assignment = records.assignment
    reader = records.reader
    master = reader.master
    store = reader.store
    if source and assignment.course.is_relative_to(source):
        raise ValueError(f"The course folder is inside {source}. Keep the submissions apart.")
    commands = Commands(assignment, () if limits.sandbox else ("--no-sandbox",))
    decided = decisions.load(assignment)
    kept = store.files()
    if not (source or new_roster or records.has_anything):
        raise ValueError(f"Nothing has been handed in for {master.name}. Give SUBMISSIONS.")

    # An export is recorded only once it has run, so that one stopped by Ctrl-C changes nothing.
    new = collect(source, master.name, store) if source else []
    try:
        listed = roster.load(assignment, new_roster, new[0].export if new else "")
        refusals.refuse_another_export(new, reader)
        refusals.refuse_another_worksheet(assignment, kept + new, listed)
        is_confirmed = latest and not source
        if new_roster and not is_confirmed:
            doubt = refusals.doubt_about_worksheet(
                assignment, kept + new, listed, new_roster, source
            )
            _refuse_a_doubtful_worksheet(doubt, commands, new_roster)
        unseen = new if new and all(file.export != new[0].export for file in kept) else []
        attribution = attribute(kept + unseen, listed.people, decided, master.name)
        choices = _latest(new, attribution, reader) if latest else []
        choices = [choice for choice in choices if choice not in decided[-1:]]
        for choice in choices:
            attribution.warnings.append(f"Recorded: {choice.summary}.")
            overridden = filter(choice.overrides, decided)
            attribution.warnings += [f"It overrides: {old.summary}." for old in overridden]
        decided += choices
        run = functools.partial(run_all, assignment, master, store, limits, jobs)
        sheets = _sheets(reader, attribution, decided, run)
    except BaseException:
        store.drop_unrecorded(new)
        raise
    if new:
        store.keep(new)
    if choices:
        decisions.save(assignment, decided)
    if any(use is FileUse.REMOVED and file in unseen for file, use in attribution.unused):
        attribution.warnings.append("Some of these files are left out, as you removed their row.")
    if new_roster:
        roster.keep(assignment, new_roster, listed)

    if sheets:
        graded_cells.remember(assignment, graded_cells.names(master))

    ledger = Ledger(assignment.private)  # only now, as markers go on while notebooks run
    with ledger.editing():
        for sheet in sheets:
            sheet.adopt_marks(ledger)
    sheet_of = {id(submitter): sheet for sheet in sheets for submitter in sheet.submitters}
    rows = [
        make_row(submitter, sheet_of.get(id(submitter)), ledger, decided, reader)
        for submitter in attribution.submitters
    ]
    with rendering.remembering(assignment.cache):
        write_outputs(commands, reader, rows, attribution, listed, decided)


def _latest(new: list[File], attribution: Attribution, reader: Reader) -> list[Decision]:
    """The decision that the new copies count in place of the others, if there are others."""
    chosen: set[str] = set()
    passed_over: set[str] = set()
    ids = {file.id for file in new}
    for submitter in attribution.submitters:
        copies = find_copies(submitter.hand_ins, reader)
        own = {copy.ref for copy in copies if copy.file.id in ids and copy.notebook.answered}
        others = {copy.ref for copy in copies if copy.file.id not in ids}
        if own and others:
            chosen |= own
            passed_over |= others
    if not chosen:
        return []
    summary = f"count the latest copy of {count(len(chosen), 'submission')}"
    return [
        Decision(
            Action.COUNT,
            summary,
            files=tuple(sorted(chosen)),
            passed_over=tuple(sorted(passed_over)),
        )
    ]


def _refuse_a_doubtful_worksheet(doubt: str, commands: Commands, worksheet: Path) -> None:
    if doubt:
        raise ValueError(
            f"This may be another assignment's worksheet: {doubt}. Nothing was changed. If it is "
            f"{commands.assignment.name}'s, run this, and then repeat your command:\n"
            + commands.replace_roster(worksheet)
        )


def _sheets(
    reader: Reader,
    attribution: Attribution,
    decided: list[Decision],
    results_of: Callable[[list[Copy]], dict[Copy, Result]],
) -> list[MarkSheet]:
    found = [
        (submitter, find_copies(submitter.hand_ins, reader)) for submitter in attribution.submitters
    ]
    results = results_of([copy for _, copies in found for copy in copies])
    chosen = []
    for submitter, copies in found:
        if copies:
            choice = choose({copy: results[copy] for copy in copies}, reader.master, decided)
            chosen.append(
                (submitter, choice, find_documents(submitter.hand_ins, choice.copy, reader))
            )
    return share(reader.master, chosen)
