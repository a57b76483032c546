"""How each part is put to people: its problem, a plain name, and the question that it answers."""

import re
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from margins_instructor.grading.assignment import written
from margins_instructor.grading.assignment.cells import is_solution
from margins_instructor.grading.assignment.master import GradedPart, Master, grade_id
from margins_instructor.grading.assignment.written import Passage
from margins_instructor.grading.marks import table
from margins_instructor.grading.marks.sheets import MarkSheet
from margins_instructor.grading.reporting import macros
from margins_instructor.grading.reporting.macros import Macros

WRITTEN = "Written answer"
HEADING = re.compile(r"^#+ +.*", re.MULTILINE)


@dataclass(frozen=True)
class AskedPart:
    part: GradedPart
    problem: str  # its title
    name: str  # within the problem, such as "Check 2"
    text: list[Passage]  # all that students read from the problem's heading down to the part

    @property
    def title(self) -> str:
        return self.problem if self.name == WRITTEN else f"{self.problem}: {self.name}"


def questions(master: Master) -> dict[str, AskedPart]:
    """By the id of the part."""
    found = {}
    for number, (title, parts) in enumerate(table.problems(master).items(), 1):
        if title == parts[0].id:  # it has no heading
            title = f"Part {number}"
        for part in parts:
            alike = [other for other in parts if other.by_hand == part.by_hand]
            name = WRITTEN if part.by_hand else "Check"
            if len(alike) > 1:
                name += f" {alike.index(part) + 1}"
            found[part.id] = AskedPart(part, title, name, _text(master.blank.cells, part))
    return found


def _text(cells: list[NotebookNode], part: GradedPart) -> list[Passage]:
    end = [grade_id(cell) for cell in cells].index(part.id) + 1  # a task is its own question
    markdown = [cell for cell in cells[:end] if cell.cell_type == "markdown"]
    prose = [cell for cell in markdown if not is_solution(cell)]
    numbered = any(table.NUMBERED.search(cell.source) for cell in prose)
    heading = table.NUMBERED if numbered else HEADING
    passages: list[Passage] = []
    for passage in map(written.passage, prose):
        *before, text = heading.split(passage.text)
        if before:
            passages.clear()
        if text.strip() or passage.pictures:
            passages.append(replace(passage, text=text.strip()))
    return passages


def defined_in(cells: list[NotebookNode]) -> Macros:
    """The LaTeX commands that the cells define."""
    found: Macros = {}
    for cell in cells:
        if cell["cell_type"] == "markdown":
            found |= macros.extract(cell["source"])[1]
    return found


def defined_by(sheet: MarkSheet) -> Macros:
    """The student's own commands, and those that they were given."""
    return defined_in([step.cell for step in sheet.choice.copy.notebook.steps])
