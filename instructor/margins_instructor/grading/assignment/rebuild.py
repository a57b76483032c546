"""Put a student's work into a clean copy of the master, however their notebook was treated."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from nbformat import NotebookNode

from margins_instructor.grading.assignment.cells import defined, fingerprint, is_solution
from margins_instructor.grading.assignment.master import Master, grade_id, is_check

ABOVE_ALL = -1  # in place of an index: the cells added at the very top are below this


class StepKind(StrEnum):
    PROVIDED = "provided"
    CHECK = "check"
    ANSWER = "answer"
    BLANK = "blank"  # an answer cell with no answer
    ADDED = "added"


@dataclass
class Step:
    """A cell of the rebuilt notebook. Nothing may change it, as the master's cells are shared."""

    kind: StepKind
    cell: NotebookNode

    @property
    def by_student(self) -> bool:
        return self.kind in (StepKind.ANSWER, StepKind.ADDED)


@dataclass
class Rebuilt:
    steps: list[Step]
    notes: list[str]
    recognised: bool  # as a copy of this assignment


@dataclass
class OwnCells:
    """The cells in which a student wrote something, by the index of a cell of the master."""

    answers: dict[int, NotebookNode] = field(default_factory=dict)
    edited: dict[int, list[NotebookNode]] = field(default_factory=lambda: defaultdict(list))
    added_below: dict[int, list[NotebookNode]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)


def model_steps(master: Master) -> list[Step]:
    """The master itself, with its model answers in the place of a student's."""
    return [
        Step(StepKind.ANSWER, cell) if is_solution(cell) else _given_step(cell)
        for cell in master.notebook.cells
    ]


def rebuild(master: Master, cells: list[NotebookNode], claims: object = None) -> Rebuilt:
    """The master's cells in order, with the student's answers, and their own cells in place.

    `claims` is the assignment that the notebook says it is.
    """
    blank = master.blank.cells
    origins = _origins(blank, cells)
    own = _own_cells(blank, cells, origins)

    steps = _added_steps(own.added_below[ABOVE_ALL])
    for index, cell in enumerate(master.notebook.cells):
        # An import added to a provided cell counts, but the master's version has the last word.
        steps += _added_steps(own.edited[index])
        if index in own.answers:
            answer = _new_cell(own.answers[index], cell.cell_type, cell.metadata)
            steps.append(Step(StepKind.ANSWER, answer))
        elif is_solution(cell):
            steps.append(Step(StepKind.BLANK, blank[index]))
        else:
            steps.append(_given_step(cell))
        steps += _added_steps(own.added_below[index])

    asked = {name for cell in blank if is_solution(cell) for name in defined(cell)}
    answered = asked & {name for cell in cells for name in defined(cell)}
    if claims in (None, master.name):
        has_answer_cell = any(is_solution(blank[n]) for n in origins if n is not None)
        recognised = has_answer_cell or bool(answered)
    else:
        recognised = len(answered) > len(asked) / 2
    return Rebuilt(steps, own.notes, recognised)


def _origins(blank: list[NotebookNode], cells: list[NotebookNode]) -> list[int | None]:
    """For each cell, the released cell that it came from: by label, text, names or position."""
    by_label = {grade_id(cell): index for index, cell in enumerate(blank) if grade_id(cell)}
    by_id = {cell.id: index for index, cell in enumerate(blank)}
    by_text = defaultdict(list)
    for index, cell in enumerate(blank):
        by_text[fingerprint(cell)].append(index)

    origins: list[int | None] = []
    last = ABOVE_ALL
    for cell in cells:
        origin = by_label.get(grade_id(cell), by_id.get(cell.id))
        if origin is None and (same := by_text.get(fingerprint(cell))):
            origin = next((index for index in same if index > last), same[-1])
        origins.append(origin)
        if origin is not None:
            last = origin

    for index, released in enumerate(blank):
        if is_solution(released) and index not in origins:
            place = _lost_answer(released, index, cells, origins)
            if place is not None:
                origins[place] = index
    return origins


def _lost_answer(
    released: NotebookNode, index: int, cells: list[NotebookNode], origins: list[int | None]
) -> int | None:
    """The place of a cell with no origin that may be the answer to the released cell `index`."""
    free = [n for n, origin in enumerate(origins) if origin is None and cells[n].source.strip()]
    if released.cell_type == "code":
        candidates = [n for n in free if defined(cells[n]) & defined(released)]
    else:
        candidates = [n for n in free if cells[n].cell_type != "code"]
    for place in candidates:
        if place > 0 and origins[place - 1] == index - 1:  # straight after the question
            return place
    if candidates and released.cell_type == "code":
        return candidates[0]
    return None


def _own_cells(
    blank: list[NotebookNode], cells: list[NotebookNode], origins: list[int | None]
) -> OwnCells:
    own = OwnCells()
    above = ABOVE_ALL
    for cell, origin in zip(cells, origins, strict=True):
        if origin is None:
            if cell.source.strip():
                own.added_below[above].append(cell)
        elif not cell.source.strip() or fingerprint(cell) == fingerprint(blank[origin]):
            above = origin
        elif not is_solution(blank[origin]):
            own.edited[origin].append(cell)
            above = origin
        elif origin not in own.answers:
            own.answers[origin] = cell
            above = origin
        elif cell.source != own.answers[origin].source:
            own.added_below[above].append(cell)
            own.notes.append(f"{grade_id(blank[origin])} has differing copies, taken in order")
    return own


def _given_step(cell: NotebookNode) -> Step:
    return Step(StepKind.CHECK if is_check(cell) else StepKind.PROVIDED, cell)


def _added_steps(cells: list[NotebookNode]) -> list[Step]:
    return [Step(StepKind.ADDED, _new_cell(cell, cell.cell_type, {})) for cell in cells]


def _new_cell(cell: NotebookNode, kind: str, metadata: dict) -> NotebookNode:
    """The student's text, with none of the student's metadata."""
    pictures = {} if kind == "code" else cell.get("attachments", {})
    return NotebookNode(cell_type=kind, source=cell.source, metadata=metadata, attachments=pictures)
