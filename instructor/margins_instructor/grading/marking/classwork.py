"""One assignment's answers across the class, in the form that the page asks for."""

from dataclasses import asdict

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.master import GradedPart, Master, possible
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.assignment.rubric import RubricItem
from margins_instructor.grading.intake.store import Store
from margins_instructor.grading.marking import panels
from margins_instructor.grading.marks.ledger import Ledger
from margins_instructor.grading.marks.sheets import Mark, MarkSheet
from margins_instructor.grading.reporting import questions, rendering
from margins_instructor.grading.reporting.scans import Scans
from margins_instructor.grading.running.outcomes import Outcome

SCAN_SIDE = 2400  # pixels, which leaves room to zoom


class Classwork:
    def __init__(
        self, assignment: Assignment, master: Master, store: Store, sheets: list[MarkSheet]
    ) -> None:
        self.master = master
        self.ledger = Ledger(assignment.private)
        self.scans = Scans(store, assignment.cache, SCAN_SIDE)
        self.parts = {part.id: part for part in [*master.by_hand, *master.automatic]}
        self.questions = questions.questions(master)
        self.macros = questions.defined_in(master.notebook.cells)
        # Neither the ids nor their order say anything of the students' names.
        by_id = {storage.digest(master.name, sheet.key)[:10]: sheet for sheet in sheets}
        self.sheets = dict(sorted(by_id.items()))

    def rubric(self, part: GradedPart) -> dict[str, RubricItem]:
        return self.ledger.items(part.id, self.master.rubrics[part.id].items)

    def names(self) -> dict[str, str]:
        return {id: sheet.label for id, sheet in self.sheets.items()}

    def contents(self) -> list[dict]:
        """The parts, the written ones first, each with the number of answers that await a mark."""
        return [
            {
                "id": part.id,
                "title": self.questions[part.id].title,
                "byHand": part.by_hand,
                "waiting": sum(map(_waits, self._marks(part).values())),
            }
            for part in self.parts.values()
        ]

    def overview(self, part: GradedPart) -> dict:
        """All that changes while a part is being marked."""
        return {
            "points": part.points,
            "mostExtra": possible(self.master.parts),
            "rubric": [
                {"item": asdict(item), "html": rendering.inline(item.text, self.macros)}
                for item in self.rubric(part).values()
            ],
            "answers": [
                {
                    "id": id,
                    "points": mark.points,
                    "waits": _waits(mark),
                    "items": [item.id for item in mark.items],
                }
                for id, mark in self._marks(part).items()
            ],
        }

    def standing(self, part: GradedPart, sheet: MarkSheet) -> dict:
        """What has been entered for one answer, and what a change to it must name."""
        mark = sheet.mark(part, self.ledger)
        return asdict(sheet.marking(part, self.ledger)) | {
            "file": sheet.choice.copy.file.id,
            "digest": sheet.digests[part.id],
            "automatic": sheet.automatic(part),
            "waits": _waits(mark),
            "held": mark.note.replace(part.id, "This", 1) if mark.points is None else "",
        }

    def question(self, part: GradedPart) -> str:
        return panels.question(self.master, self.questions[part.id], self.macros)

    def answer(self, part: GradedPart, sheet: MarkSheet) -> dict:
        return {
            "html": panels.answer(sheet, part, self.scans),
            "documents": panels.documents(sheet, part),
        }

    def _marks(self, part: GradedPart) -> dict[str, Mark]:
        return {id: sheet.mark(part, self.ledger) for id, sheet in self.sheets.items()}


def _waits(mark: Mark) -> bool:
    return mark.points is None or mark.outcome is Outcome.TIMED_OUT
