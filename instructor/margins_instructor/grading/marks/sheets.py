"""The work that counts for each row, and its marks. A group's members share one sheet."""

import functools
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.master import GradedPart, Master, rounded
from margins_instructor.grading.assignment.rubric import RubricItem
from margins_instructor.grading.intake.attribution import Submitter
from margins_instructor.grading.intake.store import File, FileKind
from margins_instructor.grading.marks.choice import ChosenCopy
from margins_instructor.grading.marks.ledger import UNSEEN, UNTYPED, Field, Ledger, Marking, Score
from margins_instructor.grading.running.outcomes import Outcome

NOTED = {
    Outcome.FORBIDDEN: "calls the library",
    Outcome.TIMED_OUT: "timed out",
    Outcome.OUT_OF_MEMORY: "out of memory",
    Outcome.CRASHED: "crashed",
}


@dataclass(frozen=True)
class Mark:
    part: GradedPart
    points: float | None  # None awaits a person
    outcome: Outcome | None = None  # None for a mark by hand, given or awaited
    comment: str = ""
    note: str = ""
    items: tuple[RubricItem, ...] = ()
    adjustment: float = 0  # what a typed mark adds to the mark that the items give
    extra: float = 0  # extra credit, which `points` includes


@dataclass(eq=False)
class MarkSheet:
    """One piece of work to be marked."""

    master: Master
    choice: ChosenCopy
    documents: list[File]
    key: str
    submitters: list[Submitter] = field(default_factory=list)

    @property
    def label(self) -> str:
        return " and ".join(submitter.label for submitter in self.submitters)

    @property
    def untouched(self) -> bool:
        copy = self.choice.copy
        return not copy.file.migrated and not any(step.by_student for step in copy.notebook.steps)

    @functools.cached_property
    def pool(self) -> list[str]:
        """The ids of all that these students handed in. A mark may be kept under any of them."""
        return sorted({file.id for submitter in self.submitters for file in submitter.files})

    @functools.cached_property
    def digests(self) -> dict[str, str]:
        """For each part, of the work that a mark for it rests on."""
        notebook = self.choice.copy.notebook
        documents = [file.content or file.id for file in self.documents]
        # A proof may have come as a scan beside the notebook.
        untyped = UNTYPED + (storage.digest(sorted(documents)) if documents else "")
        digests = {}
        for part in self.master.parts:
            if not part.by_hand:
                digests[part.id] = notebook.code
            elif part.id in self.choice.result.unseen and not documents:
                digests[part.id] = UNSEEN
            else:
                digests[part.id] = (notebook.digests[part.id] or untyped) + self._replaced(part)
        return digests

    def _replaced(self, part: GradedPart) -> str:
        """An answer that says "see proof.png" changes when another proof.png arrives."""
        text = "".join(passage.text for passage in self.choice.copy.notebook.written[part.id])
        files = [file for submitter in self.submitters for file in submitter.files]
        versions = {(file.content, file.name) for file in files if file.kind is FileKind.DOCUMENT}
        counts = Counter(PurePosixPath(name).name for content, name in versions if content)
        replaced = sorted(pair for pair in counts.items() if pair[1] > 1 and pair[0] in text)
        return storage.digest(replaced) if replaced else ""

    def automatic(self, part: GradedPart) -> float | None:
        """None asks for a mark by hand."""
        if part.by_hand:
            return 0 if self.digests[part.id] == UNTYPED else None
        outcome = self.outcome(part)
        if outcome is Outcome.PASSED:
            return part.points
        return None if outcome is Outcome.NOT_RUN else 0

    def outcome(self, part: GradedPart) -> Outcome:
        if part.by_hand:
            return Outcome.NOT_ATTEMPTED
        return self.choice.result.outcomes.get(part.id, Outcome.NOT_RUN)

    def marking(self, part: GradedPart, ledger: Ledger) -> Marking:
        return ledger.find(self.pool, part.id, self.digests[part.id])

    def marks(self, ledger: Ledger) -> list[Mark]:
        return [self.mark(part, ledger) for part in self.master.parts]

    def mark(self, part: GradedPart, ledger: Ledger) -> Mark:
        marking = self.marking(part, ledger)
        mark = None
        if marking.score:
            rubric = ledger.items(part.id, self.master.rubrics[part.id].items)
            mark = _by_hand(part, marking.score, marking.stale, rubric)
        mark = mark or self._by_itself(part)
        if marking.comment and not (mark.points is None and mark.note):
            mark = replace(mark, comment=marking.comment)
        if mark.points is None or not marking.extra:
            return mark
        notes = [mark.note, f"{part.id} has {marking.extra:g} of extra credit"]
        note = "; ".join(filter(None, notes))
        return replace(mark, points=mark.points + marking.extra, extra=marking.extra, note=note)

    def _by_itself(self, part: GradedPart) -> Mark:
        points = self.automatic(part)
        if points is None and part.by_hand:
            return Mark(part, None)
        outcome = self.outcome(part)
        note = f"{part.id}: {NOTED[outcome]}" if outcome in NOTED else ""
        return Mark(part, points, outcome, note=note)

    def adopt_marks(self, ledger: Ledger) -> None:
        """Enter under the copy that counts each score given for the same answer in another copy.

        So the score stays if the other copy is later removed, or proves to be someone else's.
        """
        file = self.choice.copy.file.id
        for part, digest in self.digests.items():
            marking = ledger.find(self.pool, part, digest)
            if marking.score and not marking.stale:
                own = ledger.standing([file], part, digest)
                for name, entry in ledger.standing(self.pool, part, digest).items():
                    entry = replace(entry, subject=file)
                    if name is Field.SCORE:
                        entry = replace(entry, digest=digest)
                    if entry != own.get(name):
                        ledger.insert(entry)


def _by_hand(
    part: GradedPart, score: Score, stale: bool, rubric: dict[str, RubricItem]
) -> Mark | None:
    """None if all that it had was items that have since been deleted."""
    items = tuple(item for id, item in rubric.items() if id in score.items)
    if score.typed is None and not items:
        return None
    adjustment = 0.0
    if score.typed is not None:
        adjustment = rounded(score.typed - max(0, score.out_of - score.deducted))
    by_items = max(0, score.out_of - sum(item.deduction for item in items))
    points = rounded(by_items + adjustment)

    if stale:
        return Mark(part, None, note=f"{part.id} changed after it was marked {points:g}")
    if score.out_of != part.points:
        was = f"was marked {points:g} out of {score.out_of:g}"
        return Mark(part, None, note=f"{part.id} {was}, and is now worth {part.points:g}")
    if not 0 <= points <= part.points:
        return Mark(part, None, note=f"{part.id} is marked {points:g} out of {part.points:g}")
    return Mark(part, points, items=items, adjustment=adjustment if items else 0)


def share(
    master: Master, chosen: list[tuple[Submitter, ChosenCopy, list[File]]]
) -> list[MarkSheet]:
    """One sheet for each distinct piece of work, under its sender's key."""
    sheets: dict[tuple, MarkSheet] = {}
    for submitter, choice, documents in chosen:
        file = choice.copy.file
        work = (file.id, *(document.id for document in documents))
        sheet = sheets.setdefault(work, MarkSheet(master, choice, documents, file.sender.key))
        sheet.submitters.append(submitter)
    counts = Counter(sheet.key for sheet in sheets.values())
    for work, sheet in sheets.items():
        if counts[sheet.key] > 1:
            sheet.key += f"-{storage.digest(work)[:6]}"
    return list(sheets.values())
