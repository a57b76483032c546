"""Which of a student's copies counts. The order in which they were graded plays no part."""

from dataclasses import dataclass, field

from margins_instructor.grading.assignment.master import Master, possible
from margins_instructor.grading.intake.copies import Copy
from margins_instructor.grading.intake.decisions import Action, Decision
from margins_instructor.grading.running.outcomes import Outcome
from margins_instructor.grading.running.results import RunResult
from margins_instructor.platforms.base import Platform


@dataclass(frozen=True)
class ChosenCopy:
    copy: Copy
    result: RunResult
    notes: list[str]
    same_work: list[Copy]  # all the copies that hold exactly this work, `copy` among them
    to_check: bool = False  # another copy may be the one that the student meant
    # If the instructor has to choose: each copy that may count, with its automatic points.
    rivals: dict[Copy, float] = field(default_factory=dict)


def choose(results: dict[Copy, RunResult], master: Master, decisions: list[Decision]) -> ChosenCopy:
    """Real work before a blank or a scratch notebook, and then the last that was handed in."""
    passed = {copy: _passed(result) for copy, result in results.items()}
    earned = {
        copy: possible([part for part in master.automatic if part.id in passed[copy]])
        for copy in results
    }

    def standing(copy: Copy) -> tuple[bool, ...]:
        worked = bool(copy.notebook.answered) or earned[copy] > 0
        whole = 2 * earned[copy] > possible(master.automatic)
        complete = copy.notebook.from_release or (whole and len(copy.notebook.answered) > 1)
        return worked, complete, not copy.notebook.claims

    def covers(copy: Copy, other: Copy) -> bool:
        """Whether no mark could be higher with the other."""
        return passed[copy] >= passed[other] and _proofs(copy) >= _proofs(other)

    def makes_needless(copy: Copy, other: Copy) -> bool:
        together = copy.hand_in is other.hand_in
        return covers(copy, other) and (together or covers(other, copy))

    # A notebook recovered from an old course folder gives way to the one that it was made from.
    originals = {_work(copy) for copy in results if not copy.file.migrated}
    copies = [copy for copy in results if not (copy.file.migrated and _work(copy) in originals)]
    allowed = _as_decided(copies, decisions)
    best = max(map(standing, allowed))
    serious = [copy for copy in allowed if standing(copy) == best]
    current = [copy for copy in serious if not any(other.is_later_than(copy) for other in serious)]

    def preference(copy: Copy) -> tuple:
        """It decides only between copies with the same marks, and which is shown meanwhile."""
        on_platform = copy.file.sender.platform is not Platform.PLAIN
        extras = [(name, file.id) for name, file in copy.extras]
        names = copy.file.upload, copy.file.name, copy.file.id, extras, copy.file.export
        return earned[copy], len(_proofs(copy)), on_platform, len(copy.notebook.answered), names

    rivals: list[Copy] = []
    for copy in sorted(current or serious, key=preference, reverse=True):
        if not any(makes_needless(rival, copy) for rival in rivals):
            rivals.append(copy)
    chosen = rivals[0]

    others = [copy for copy in allowed if _work(copy) != _work(chosen)]
    replaced = [copy for copy in others if copy in serious and copy not in current]
    passed_over = [copy for copy in others if copy not in serious and copy.is_later_than(chosen)]
    doubts = []
    if (before := max((earned[copy] for copy in replaced), default=0)) > earned[chosen]:
        doubts.append(
            f"a newer upload lowered the automatic points from {before:g} to {earned[chosen]:g}"
        )
    if any(len(_proofs(copy)) > len(_proofs(chosen)) for copy in replaced):
        doubts.append("a newer upload lacks written answers that an older one had")
    if any(copy.notebook.claims for copy in passed_over):
        doubts.append("a newer upload is of another assignment, and does not count")
    if any(not copy.notebook.claims for copy in passed_over):
        doubts.append("a newer upload is an untouched or a scratch notebook, and does not count")

    same_work = [copy for copy in results if _work(copy) == _work(chosen)]
    is_only = len(same_work) == len(results) and chosen.file.name == f"{master.name}.ipynb"
    obvious = chosen.file.migrated or is_only
    notes = doubts if obvious else [f"graded {chosen.file.short_name}", *doubts]
    undecided = {copy: earned[copy] for copy in rivals} if len(rivals) > 1 else {}
    return ChosenCopy(chosen, results[chosen], notes, same_work, bool(doubts), undecided)


def _as_decided(copies: list[Copy], decisions: list[Decision]) -> list[Copy]:
    """Without the copies that the instructor passed over. One that came since is still open."""
    for decision in reversed(decisions):
        if decision.action is not Action.COUNT:
            continue
        if chosen := [copy for copy in copies if copy.is_among(decision.files)]:
            copies = [c for c in copies if c in chosen or not c.is_among(decision.passed_over)]
    return copies


def _passed(result: RunResult) -> set[str]:
    return {check for check, outcome in result.outcomes.items() if outcome is Outcome.PASSED}


def _proofs(copy: Copy) -> set[tuple[str, str]]:
    """Each part that has a written answer, with that answer's digest."""
    return {(part, digest) for part, digest in copy.notebook.digests.items() if digest}


def _work(copy: Copy) -> tuple:
    return copy.notebook.code, tuple(copy.notebook.digests.values())
