"""What a cell is: its role, from metadata in nbgrader's format, and the names that it defines."""

import functools
import re

from nbformat import NotebookNode

from margins_instructor.grading import storage

DEFINITION = re.compile(r"^(?:(?:def|class) +(\w+)|(\w[\w, ]*)=(?!=))", re.MULTILINE)


def role(cell: NotebookNode) -> dict:
    return cell["metadata"].get("nbgrader", {})


def is_solution(cell: NotebookNode) -> bool:
    """The student answers in it."""
    return role(cell).get("solution", False)


def is_grade(cell: NotebookNode) -> bool:
    """It carries points for the work in it, or for the check in it."""
    return role(cell).get("grade", False)


def is_task(cell: NotebookNode) -> bool:
    """It carries points for work that may be anywhere in the notebook."""
    return role(cell).get("task", False)


def carries_points(cell: NotebookNode) -> bool:
    return is_grade(cell) or is_task(cell)


def fingerprint(cell: NotebookNode) -> str:
    """The same for the same text, however it is spaced."""
    return _fingerprint(cell["source"])


@functools.lru_cache(maxsize=1000)  # most cells are the same in every student's copy
def _fingerprint(text: str) -> str:
    return storage.digest("".join(text.split()))


def defined(cell: NotebookNode) -> set[str]:
    """Read from the text, so that a syntax error is no obstacle."""
    return set(_defined(cell["source"])) if cell["cell_type"] == "code" else set()


@functools.lru_cache(maxsize=1000)
def _defined(source: str) -> tuple[str, ...]:
    found = DEFINITION.findall(source)
    return tuple(name for pair in found for name in re.findall(r"\w+", " ".join(pair)))
