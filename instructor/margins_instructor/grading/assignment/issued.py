"""Every wording that the master has given its blank copy, so that none is taken for work."""

import re

from nbformat import NotebookNode

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.cells import fingerprint, is_solution
from margins_instructor.grading.assignment.master import Master
from margins_instructor.grading.assignment.paths import Assignment

# For each text that is no longer issued, the cell that has taken its place, if any has.
Rewordings = dict[str, NotebookNode | None]
PLACEHOLDER = re.compile("YOUR (CODE|ANSWER) HERE")


def remember(assignment: Assignment, master: Master) -> dict[str, str]:
    """Add the blank copy's present wording. Returns the id of the cell that had each text."""
    path = assignment.private / "issued.json"
    texts = storage.read_json(path, {})
    texts |= {fingerprint(cell): cell.id for cell in master.blank.cells if cell.source.strip()}
    storage.write_json(path, texts)
    return texts


def rewordings(master: Master, texts: dict[str, str]) -> Rewordings:
    current = {fingerprint(cell) for cell in master.blank.cells}
    by_id = {cell.id: cell for cell in master.blank.cells}
    return {text: by_id.get(id) for text, id in texts.items() if text not in current}


def updated(cells: list[NotebookNode], reworded: Rewordings) -> list[NotebookNode]:
    """A student's cells, with those that they did not touch as they would be issued today."""
    if not reworded:
        return cells
    today = []
    for cell in cells:
        successor = reworded.get(fingerprint(cell), cell)
        if successor is not None:
            today.append(cell if _is_an_answer(cell, successor) else successor)
    return today


def _is_an_answer(cell: NotebookNode, successor: NotebookNode) -> bool:
    """Every blank answer has a placeholder, so a text without one was never issued as blank."""
    return is_solution(successor) and not PLACEHOLDER.search(cell.source)
