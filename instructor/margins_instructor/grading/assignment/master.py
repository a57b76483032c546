"""Read a master, and refuse one that would leak or misgrade."""

import ast
import hashlib
import math
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from margins_instructor.grading.assignment import problems
from margins_instructor.grading.assignment.blank import blank_copy
from margins_instructor.grading.assignment.cells import (
    carries_points,
    is_grade,
    is_solution,
    is_task,
    role,
)
from margins_instructor.grading.assignment.rubric import Rubric, read_rubric

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
MAX_REASON = 400  # characters: nbformat quotes the whole cell that it refuses
FLAGS = ("grade", "solution", "locked", "task")
ROLE_KEYS = {*FLAGS, "grade_id", "points", "schema_version", "checksum", "cell_type"}


@dataclass(frozen=True, eq=False)
class GradedPart:
    """A cell that carries points."""

    id: str
    points: float
    heading: str
    by_hand: bool
    hint: str = ""


@dataclass(frozen=True)
class Master:
    """A master and the student's copy of it, cell for cell, and the parts that carry points."""

    name: str
    notebook: NotebookNode
    blank: NotebookNode
    parts: list[GradedPart]
    rubrics: dict[str, Rubric]  # by the id of the part

    @property
    def automatic(self) -> list[GradedPart]:
        return [part for part in self.parts if not part.by_hand]

    @property
    def by_hand(self) -> list[GradedPart]:
        return [part for part in self.parts if part.by_hand]

    def as_released(self, answer: NotebookNode) -> NotebookNode:
        """The blank cell in which this answer was written."""
        return next(cell for cell in self.blank.cells if grade_id(cell) == grade_id(answer))


def rounded(points: float) -> float:
    """So that a table shows 7 and not 7.0, and no rounding error."""
    return int(points) if points == int(points) else round(points, 6)


def possible(parts: list[GradedPart]) -> float:
    return rounded(sum(part.points for part in parts))


def grade_id(cell: NotebookNode) -> str:
    return role(cell).get("grade_id", "")


def is_check(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)


def read_master(path: Path, name: str, chosen: list[int] | None = None) -> Master:
    """The master with the problems that are `chosen`, or else with those that were issued."""
    chosen = chosen or problems.released_with(path)
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        _check_roles(notebook.cells)
        _normalise(notebook, name)
        if chosen:
            notebook.cells = problems.select(notebook.cells, chosen)
        blank = blank_copy(notebook)
        with_points = filter(carries_points, notebook.cells)
        rubrics = {grade_id(cell): read_rubric(cell) for cell in with_points}
        return Master(name, notebook, blank, _parts(notebook), rubrics)
    except (ValueError, SyntaxError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a valid master: {str(error)[:MAX_REASON]}") from error


def _normalise(notebook: NotebookNode, name: str) -> None:
    """Drop the outputs and the author's own metadata, and give the cells their ids."""
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL, "margins": {"name": name}})
    notebook.nbformat_minor = 5
    for index, cell in enumerate(notebook.cells):
        # Ids that outlive edits to the master, and that no other notebook has.
        identity = f"{name}/{grade_id(cell) or cell.get('id', index)}"
        cell.id = hashlib.sha256(identity.encode()).hexdigest()[:16]
        kept = {key: cell.metadata[key] for key in ("nbgrader", "tags") if key in cell.metadata}
        cell.metadata = nbformat.from_dict(kept)
        if cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None


def _check_roles(cells: list[NotebookNode]) -> None:
    names = set()
    for place, cell in enumerate(cells, 1):
        if error := _metadata_error(cell):
            raise ValueError(f"cell {place} {error}.")
        if any(role(cell).get(flag) for flag in FLAGS):
            if grade_id(cell) in names:
                raise ValueError(f"two cells have the grade_id {grade_id(cell)}.")
            names.add(grade_id(cell))


def _metadata_error(cell: NotebookNode) -> str:
    """What is wrong with the cell's metadata, if anything is."""
    fields = role(cell)
    flags = [fields.get(flag, False) for flag in FLAGS]
    points = fields.get("points")
    if unknown := set(fields) - ROLE_KEYS:
        return f"has the unknown key {min(unknown)!r} in its nbgrader metadata"
    if not all(isinstance(flag, bool) for flag in flags):
        return f"needs true or false for each of {', '.join(FLAGS)}"
    if any(flags) and not re.fullmatch(r"[A-Za-z0-9_-]+", grade_id(cell)):
        return "needs a grade_id of letters, digits, - and _"
    has_points = type(points) in (int, float) and 0 <= fields["points"] < math.inf
    if carries_points(cell) and not has_points:
        return "needs its points, as a number that is not negative"
    if is_task(cell):
        return "" if cell.cell_type == "markdown" else "is a task, so it must be Markdown"
    if cell.cell_type == "markdown" and is_grade(cell) != is_solution(cell):
        return "is Markdown, so it must have both of grade and solution, or neither"
    return ""


def _parts(notebook: NotebookNode) -> list[GradedPart]:
    parts = []
    heading = ""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and not is_solution(cell):
            # Only what students see: a mark scheme may have headings too.
            public = cell.source.partition("BEGIN MARK SCHEME")[0]
            if headings := re.findall(r"^#+ +(.+)", public, re.MULTILINE):
                heading = headings[-1]
        if carries_points(cell):
            points = float(cell.metadata.nbgrader.points)
            automatic = is_check(cell)
            hint = _hint(cell) if automatic else ""
            parts.append(GradedPart(grade_id(cell), points, heading, not automatic, hint))
    if not parts:
        raise ValueError("no cell carries points.")
    return parts


def _hint(cell: NotebookNode) -> str:
    """The hint is read from the source, so nothing that a submission does can put text in it."""
    hints = [
        keyword.value
        for node in ast.walk(_parse(cell.source))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "hidden"
        for keyword in node.keywords
        if keyword.arg == "hint"
    ]
    match hints:
        case [ast.Constant(value=str(hint))] if hint.strip():
            return hint
    raise ValueError(f'cell {grade_id(cell)} needs exactly one @hidden(hint="plain text").')


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:  # it may have magics. IPython is slow to import, and rarely needed here.
        from IPython.core.inputtransformer2 import TransformerManager

        return ast.parse(TransformerManager().transform_cell(source))
