"""Once work has been graded, a master keeps its answers and checks.

Students' notebooks have no place for a new answer, and marks are kept by the names of the parts.
"""

from pathlib import Path

from margin_lib.words import some
from margins_instructor.grading import storage
from margins_instructor.grading.assignment.cells import carries_points, is_solution
from margins_instructor.grading.assignment.master import Master, grade_id
from margins_instructor.grading.assignment.paths import Assignment


def names(master: Master) -> set[str]:
    cells = master.notebook.cells
    return {grade_id(cell) for cell in cells if is_solution(cell) or carries_points(cell)}


def remember(assignment: Assignment, graded: set[str]) -> None:
    storage.write_json(_path(assignment), sorted(graded))


def refuse_others(assignment: Assignment, master: Master) -> None:
    now = names(master)
    when_graded = set(storage.read_json(_path(assignment), default=now))
    if changed := now ^ when_graded:
        raise ValueError(
            f"{assignment.name} has been graded, so its answers and checks can be edited but not "
            f"added, removed or renamed ({some(sorted(changed))}). Undo that change, or release "
            "the new version under another name."
        )


def _path(assignment: Assignment) -> Path:
    return assignment.private / "graded-cells.json"
