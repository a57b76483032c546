"""What a student wrote for each part that is marked by hand."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from nbformat import NotebookNode

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.cells import is_grade, is_solution, is_task
from margins_instructor.grading.assignment.master import grade_id
from margins_instructor.grading.assignment.rebuild import Step, StepKind

ATTACHED = re.compile(r"!\[[^\]\n]{0,200}\]\(attachment:(?P<name>\w+|[^\n]{1,200}?\.\w+)\)")
PICTURE_SIZE = 500  # characters: a picture is worth a short proof

Pictures = tuple[tuple[str, str], ...]  # the type and the base 64 of each


@dataclass(frozen=True)
class Passage:
    """A cell of the student's, with its pictures taken out of the text."""

    text: str
    is_code: bool = False
    pictures: Pictures = ()


def passage(cell: NotebookNode) -> Passage:
    if cell.cell_type == "code":
        return Passage(cell.source, is_code=True)
    attached = cell.get("attachments", {})
    pictures = [
        (kind, "".join(data)) for bundle in attached.values() for kind, data in bundle.items()
    ]

    def drop(link: re.Match) -> str:
        return "" if unquote(link["name"]) in attached else link[0]

    return Passage(ATTACHED.sub(drop, cell.source), False, tuple(pictures))


def written_steps(steps: list[Step]) -> dict[str, list[int]]:
    """For each part marked by hand, the student's steps that may belong to it.

    A proof may stand in a new cell, so a new cell beside the answer's always counts, and if the
    answer's own cell is empty, so does new text anywhere.
    """
    added = [n for n, step in enumerate(steps) if step.kind == StepKind.ADDED]
    prose = [n for n in added if steps[n].cell.cell_type != "code"]
    work = {}
    for index, step in enumerate(steps):
        if is_task(step.cell):
            work[grade_id(step.cell)] = [n for n, other in enumerate(steps) if other.by_student]
        elif is_solution(step.cell) and is_grade(step.cell):
            own = [index] if step.by_student else prose
            work[grade_id(step.cell)] = sorted({*own, *_beside(index, added)})
    return work


def _beside(index: int, added: list[int]) -> list[int]:
    """The added step just above this one, and all those that follow it without a break."""
    beside = [index - 1] if index - 1 in added else []
    below = index + 1
    while below in added:
        beside.append(below)
        below += 1
    return beside


def size(passages: list[Passage]) -> int:
    """In characters."""
    pictures = sum(len(passage.pictures) for passage in passages)
    return len(_without_spaces(passages)) + PICTURE_SIZE * pictures


def digest(passages: list[Passage]) -> str:
    """The same for the same words and pictures, however they are spaced. Empty for no work."""
    if not passages:
        return ""
    pictures = sorted(data for passage in passages for _, data in passage.pictures)
    return storage.digest(_without_spaces(passages), pictures)


def _without_spaces(passages: list[Passage]) -> str:
    return "".join(word for passage in passages for word in passage.text.split())
