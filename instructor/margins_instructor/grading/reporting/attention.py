"""What only the instructor can settle after a run, each with the command that does it."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from margin_lib.words import count, some
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.intake import names
from margins_instructor.grading.intake.attribution import Attribution, Submitter
from margins_instructor.grading.intake.decisions import Action, Decision, last
from margins_instructor.grading.intake.store import FileUse
from margins_instructor.grading.marks import lateness
from margins_instructor.grading.marks.table import Row, RowStatus
from margins_instructor.platforms.base import Platform

ANY_STUDENT = "STUDENT"
WITH_A_NAME = f"with a name or an id in place of {ANY_STUDENT}"


@dataclass(frozen=True)
class Commands:
    """Commands to paste into a shell. `options` are those that this machine needs to grade."""

    assignment: Assignment
    options: tuple[str, ...] = ()

    def decide(self, action: str, *words: str) -> str:
        start = ["margins", "decide", self.assignment.name, action]
        options = ["--course", str(self.assignment.course), *self.options]
        words = tuple(map(names.printable, words))
        if any(word.startswith("-") for word in words):
            return "  " + shlex.join([*start, *options, "--", *words])
        return "  " + shlex.join([*start, *words, *options])

    def replace_roster(self, roster: Path) -> str:
        start = ["margins", "grade", self.assignment.name, "--roster", str(roster), "--latest"]
        return "  " + shlex.join([*start, "--course", str(self.assignment.course), *self.options])

    def mark(self) -> str:
        return shlex.join(["margins", "mark", "--course", str(self.assignment.course)])


def doubts(
    commands: Commands, rows: list[Row], attribution: Attribution, decisions: list[Decision]
) -> list[str]:
    people = [row for row in rows if row.submitter.person and row.status is not RowStatus.EXCUSED]
    return [
        *_on_owners(commands, attribution),
        *_on_copies(commands, people),
        *_on_objections(commands, people),
        *_on_lateness(commands, people),
        *_on_idle_penalty(rows, last(decisions, Action.PENALTY)),
        *_on_mailed_work(people, last(decisions, Action.PENALTY)),
        *_on_wrong_files(people),
        *_on_whole_marks(commands, people),
        *_on_missing_downloads(people),
        *attribution.warnings,
    ]


def marking(commands: Commands, rows: list[Row]) -> list[str]:
    if any(row.status in (RowStatus.NEEDS_MARKING, RowStatus.TIMED_OUT) for row in rows):
        return [f"Mark by hand with `{commands.mark()}`, then grade again."]
    return []


def listing(labels: list[str]) -> str:
    """In quotes, since a name may hold a comma."""
    return some(list(map(repr, labels)))


def _on_owners(commands: Commands, attribution: Attribution) -> list[str]:
    lines = []
    strays = {file.id: file.path for file, use in attribution.unused if use is FileUse.NOBODYS}
    for ref, path in sorted(strays.items()):
        lines.append(f"{path!r} belongs to no student. To give it to one, {WITH_A_NAME}:")
        lines.append(commands.decide("assign", ref, ANY_STUDENT))
    for row in attribution.submitters:
        notes = "; ".join(row.notes)
        if not row.person:
            likely = [one for one in attribution.submitters if one.person in row.candidates]
            lines += _assignments(
                commands, f"{row.label!r} awaits its owner: {notes}.", row, likely
            )
        elif row.to_check:
            lines.append(f"Check {row.label}: {notes}.")
        elif row.unlisted and row.files:
            lines += _assignments(commands, f"{row.label!r} is not on the roster.", row, [])
            lines += ["Or leave it out:", commands.decide("remove", row.label)]
    return lines


def _assignments(
    commands: Commands, problem: str, row: Submitter, likely: list[Submitter]
) -> list[str]:
    if not likely:
        how = f"To give it to a student, {WITH_A_NAME}:"
        return [f"{problem} {how}", commands.decide("assign", row.label, ANY_STUDENT)]
    how = "To settle it:" if len(likely) == 1 else "To settle it, run one of:"
    return [
        f"{problem} {how}",
        *(commands.decide("assign", row.label, one.label) for one in likely),
    ]


def _on_copies(commands: Commands, rows: list[Row]) -> list[str]:
    lines = []
    sheets = {row.sheet: row for row in rows if row.sheet and row.sheet.choice.rivals}
    for sheet in sheets:
        lines.append(f"Nothing shows which copy of {sheet.label} is the last. Say which counts:")
        for copy, points in sheet.choice.rivals.items():
            written = count(sum(map(bool, copy.notebook.digests.values())), "written answer")
            lines.append(
                f" {copy.file.path!r}, with {count(points, 'automatic point')} and {written}:"
            )
            lines.append(commands.decide("count", copy.ref))
    if len(sheets) > 1:
        lines.append("Or grade the newest files again with --latest, and they count for everyone.")
    return lines


def _on_objections(commands: Commands, rows: list[Row]) -> list[str]:
    lines = []
    for row in {row.sheet: row for row in rows if row.objection}.values():
        whose = row.sheet.label if row.sheet else row.label
        lines.append(
            f"The work of {whose} is held: {row.objection}. Grade a fresh download together with a "
            "fresh worksheet. If both were fresh, you can accept the work as it is:"
        )
        lines.append(commands.decide("accept", row.label))
    return lines


def _on_lateness(commands: Commands, rows: list[Row]) -> list[str]:
    lines = []
    for row in rows:
        if row.penalty is None:
            lines.append(
                f"The penalty of {row.label} is not known. Say how many days late the work was, "
                "in place of this 1. On time is 0:"
            )
            lines.append(commands.decide("late", row.label, "1"))
    return lines


def _on_idle_penalty(rows: list[Row], rule: Decision | None) -> list[str]:
    """Not every export has times, and times mean nothing without a deadline."""
    if not (rule and rule.amount):
        return []
    untimed = [row.label for row in rows if lateness.lacks_a_roster(row.submitter)]
    if untimed:
        return [
            f"Only the platform's worksheet shows whether {listing(untimed)} were late. Give it as "
            "--roster, or record late work with the decision `late`."
        ]
    if any(row.penalty != 0 for row in rows):
        return []
    remedy = "" if rule.due else "give the penalty a --due, or "
    return [
        f"The late penalty applies to nobody so far. If work was late, {remedy}record it with the "
        "decision `late`."
    ]


def _on_mailed_work(rows: list[Row], rule: Decision | None) -> list[str]:
    """Where a platform judges the rest of the class, work sent by hand would escape the penalty."""
    by_hand = []
    on_platform = []
    for row in rows:
        if not row.sheet:
            continue
        actions = {decision.action for decision in row.submitter.decisions}
        if row.sheet.choice.copy.file.sender.platform is not Platform.PLAIN:
            on_platform.append(row.label)
        elif not actions & {Action.LATE, Action.EXTEND}:
            by_hand.append(row.label)
    if not (rule and rule.amount and by_hand and on_platform):
        return []
    return [
        f"The work of {listing(by_hand)} did not come through the platform, so it counts as on "
        "time. Record the days with the decision `late`. On time is 0."
    ]


def _on_wrong_files(rows: list[Row]) -> list[str]:
    """These students may have meant to hand in something else."""
    untouched = [row.label for row in rows if row.sheet and row.sheet.untouched]
    doubtful = [row.label for row in rows if row.has_doubtful_file]
    lines = []
    if untouched:
        lines.append(f"These handed in an untouched notebook, which earns 0: {listing(untouched)}.")
    if doubtful:
        lines.append(f"These may have sent a wrong file, as their notes say: {listing(doubtful)}.")
    return lines


def _on_whole_marks(commands: Commands, rows: list[Row]) -> list[str]:
    lines = []
    for row in rows:
        if row.status is RowStatus.UNREADABLE:
            lines.append(
                f"No file of {row.label} is a readable copy of {commands.assignment.name}. Grade "
                "one that they send you, or give the whole mark in place of this 0:"
            )
        elif row.marked_without_notebook:
            lines.append(
                f"A notebook of {row.label} came after you gave the whole mark. Adjust again. With "
                "0, the notebook's own mark counts:"
            )
        else:
            continue
        lines.append(commands.decide("adjust", row.label, "0"))
    return lines


def _on_missing_downloads(rows: list[Row]) -> list[str]:
    labels = [
        r.label for r in rows if r.status is RowStatus.MISSING and lateness.last_change(r.submitter)
    ]
    if not labels:
        return []
    return [f"The roster shows work by {listing(labels)}, and no export has it. Download again."]
