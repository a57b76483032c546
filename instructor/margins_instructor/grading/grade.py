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
from margins_instructor.grading.intake.roster_file import Roster
from margins_instructor.grading.intake.store import File, FileUse, Store
from margins_instructor.grading.intake.submissions import collect
from margins_instructor.grading.marks.choice import choose
from margins_instructor.grading.marks.ledger import Ledger
from margins_instructor.grading.marks.sheets import MarkSheet, share
from margins_instructor.grading.marks.table import Row, make_row
from margins_instructor.grading.reporting import rendering
from margins_instructor.grading.reporting.attention import Commands
from margins_instructor.grading.reporting.outputs import write_outputs
from margins_instructor.grading.running.process import Limits
from margins_instructor.grading.running.results import RunResult, kept_results, run_all


@dataclass(frozen=True)
class Records:
    """An assignment's records, open to one command at a time."""

    assignment: Assignment
    reader: Reader

    @property
    def has_anything(self) -> bool:
        """Whether there is work or a roster to make a table from."""
        return bool(self.reader.store.files() or roster.last_given(self.assignment))


@dataclass(frozen=True)
class Given:
    """What the instructor gives to one run. With nothing, it only brings the marks up to date."""

    source: Path | None = None
    roster: Path | None = None
    # The source has each student's last copy. With no source: the roster is this assignment's.
    latest: bool = False

    @property
    def confirms_roster(self) -> bool:
        return self.latest and self.roster is not None and self.source is None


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


def grade(records: Records, given: Given, limits: Limits, jobs: int | None) -> None:
    assignment = records.assignment
    reader = records.reader
    master = reader.master
    store = reader.store
    if given.source and assignment.course.is_relative_to(given.source):
        raise ValueError(f"The course folder is inside {given.source}. Keep the submissions apart.")
    if not (given.source or given.roster or records.has_anything):
        raise ValueError(f"Nothing has been handed in for {master.name}. Give SUBMISSIONS.")
    commands = Commands(assignment, () if limits.sandbox else ("--no-sandbox",))
    decided = decisions.load(assignment)
    kept = store.files()

    # 1. Say whose each file is, and run the notebooks. Ctrl+C here leaves the folder as it was.
    new = collect(given.source, master.name, store) if given.source else []
    export = new[0].export if new else ""
    unseen = [] if any(file.export == export for file in kept) else new
    try:
        listed = roster.load(assignment, given.roster, export, given.confirms_roster)
        refusals.refuse_another_export(new, reader)
        _check_worksheet(commands, given, kept, new, listed)
        attribution = attribute(kept + unseen, listed.people, decided, master.name)
        if given.latest:
            decided = _with_latest(decided, new, attribution, reader)
        run = functools.partial(run_all, assignment, master, store, limits, jobs)
        sheets = _sheets(reader, attribution, decided, run)
    except BaseException:
        store.drop_unrecorded(new)
        raise

    # 2. Record what was given.
    if new:
        store.keep(new)
    if given.latest:
        decisions.save(assignment, decided)
    if given.roster:
        roster.keep(assignment, given.roster, listed)
        if given.confirms_roster:
            roster.note(assignment, confirmed=given.roster.name)
    if download := _download_name(given, new):
        roster.note(assignment, export=download)
    if sheets:
        graded_cells.remember(assignment, graded_cells.names(master))

    # 3. Add the marks by hand, and write the results.
    if any(use is FileUse.REMOVED and file in unseen for file, use in attribution.unused):
        attribution.warnings.append("Some of these files are left out, as you removed their row.")
    if given.roster and listed.supersedes_new:
        attribution.warnings.append(
            "This worksheet is older than the last one that you gave, so that one stands. If this "
            "one is the newer, run:"
        )
        attribution.warnings.append(commands.replace_roster(given.roster))
    rows = _rows(records, attribution, sheets, decided)
    with rendering.remembering(assignment.cache):
        write_outputs(commands, reader, rows, attribution, listed, decided)


def _download_name(given: Given, new: list[File]) -> str:
    """Empty unless the source is from a platform that has a roster for each assignment."""
    is_download = any(file.sender.platform.reports_in_roster for file in new)
    return given.source.name if given.source and is_download else ""


def _check_worksheet(
    commands: Commands, given: Given, kept: list[File], new: list[File], listed: Roster
) -> None:
    assignment = commands.assignment
    files = kept + new
    refusals.refuse_another_worksheet(assignment, files, listed)
    worksheet = given.roster or roster.last_given(assignment)
    if not worksheet or given.confirms_roster:
        return
    download = _download_name(given, new)
    if doubt := refusals.doubt_about_worksheet(assignment, files, listed, given.roster, download):
        raise ValueError(
            f"The worksheet may be the wrong file: {doubt}. Nothing was changed. Give that of "
            f"{assignment.name}, unedited, as --roster. If you do mean this one, run the following "
            f"and then repeat your command:\n{commands.replace_roster(worksheet)}"
        )


def _rows(
    records: Records, attribution: Attribution, sheets: list[MarkSheet], decided: list[Decision]
) -> list[Row]:
    ledger = Ledger(records.assignment.private)  # only now, as markers go on while notebooks run
    with ledger.editing():
        for sheet in sheets:
            sheet.adopt_marks(ledger)
    sheet_of = {id(submitter): sheet for sheet in sheets for submitter in sheet.submitters}
    return [
        make_row(submitter, sheet_of.get(id(submitter)), ledger, decided, records.reader)
        for submitter in attribution.submitters
    ]


def _with_latest(
    decided: list[Decision], new: list[File], attribution: Attribution, reader: Reader
) -> list[Decision]:
    choice = _latest(new, attribution, reader)
    if choice is None or choice in decided[-1:]:
        return decided
    attribution.warnings.append(f"Recorded: {choice.summary}.")
    for old in filter(choice.overrides, decided):
        attribution.warnings.append(f"It overrides: {old.summary}.")
    return [*decided, choice]


def _latest(new: list[File], attribution: Attribution, reader: Reader) -> Decision | None:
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
        return None
    summary = f"count the latest copy of {count(len(chosen), 'submission')}"
    files = tuple(sorted(chosen))
    return Decision(Action.COUNT, summary, files=files, passed_over=tuple(sorted(passed_over)))


def _sheets(
    reader: Reader,
    attribution: Attribution,
    decided: list[Decision],
    results_of: Callable[[list[Copy]], dict[Copy, RunResult]],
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
