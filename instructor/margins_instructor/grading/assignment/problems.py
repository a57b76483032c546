"""Issue some of a master's numbered problems, and leave the others out."""

import re
from pathlib import Path

from nbformat import NotebookNode, v4

from margins_instructor.arguments import ranges
from margins_instructor.grading.assignment.cells import (
    carries_points,
    defined,
    is_grade,
    is_solution,
)

FILE = "problems.txt"  # beside the master
HEADING = re.compile(r"^(#+) +(?:(?:Problem +)?(\d+)[.:) ])?", re.MULTILINE)


def released_with(master: Path) -> list[int]:
    """The problems that this master was released with, or none if it was released whole."""
    path = master.with_name(FILE)
    return ranges(path.read_text(encoding="utf-8-sig"), "problems") if path.exists() else []


def listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))


def select(cells: list[NotebookNode], wanted: list[int]) -> list[NotebookNode]:
    """Without the other problems, except for the helpers that they provide to later ones."""
    numbers = _numbers(cells)
    present = sorted({number for number in numbers if number is not None})
    if missing := [number for number in wanted if number not in present]:
        raise ValueError(
            f"it has no problem {missing[0]}. A problem starts at a heading like `## 1. Title`, "
            f"and it has {listed(present) or 'none'}."
        )
    kept: list[NotebookNode] = []
    for cell, number in reversed(list(zip(cells, numbers, strict=True))):
        if number is None or number in wanted or _is_needed(cell, kept):
            kept.insert(0, cell)
    if wanted != present:
        points = sum(cell.metadata.nbgrader.points for cell in kept if carries_points(cell))
        notice = (
            f"**Problems in this copy: {listed(wanted)}. It is worth {points:g} points in all.**"
        )
        has_title = not numbers[0]
        kept.insert(1 if has_title else 0, v4.new_markdown_cell(notice, id="chosen-problems"))
    return kept


def _numbers(cells: list[NotebookNode]) -> list[int | None]:
    """Each cell's problem, which runs from a numbered heading to the next of that level."""
    numbers = []
    number = None
    level = 0
    for cell in cells:
        if cell.cell_type == "markdown" and not is_solution(cell):
            for marks, digits in HEADING.findall(cell.source):
                if number is None or len(marks) <= level:
                    number = int(digits) if digits else None
                    level = len(marks)
        numbers.append(number)
    return numbers


def _is_needed(cell: NotebookNode, later: list[NotebookNode]) -> bool:
    """Whether this is provided code, which defines or imports a name that later code uses."""
    if cell.cell_type != "code" or is_solution(cell) or is_grade(cell):
        return False
    imported = " ".join(re.findall(r"^(?:from \S+ )?import (.+)", cell.source, re.MULTILINE))
    names = (defined(cell) | set(re.findall(r"\w+", imported))) - {"_", "as"}
    code = "\n".join(other.source for other in later if other.cell_type == "code")
    return bool(names & set(re.findall(r"\w+", code)))
