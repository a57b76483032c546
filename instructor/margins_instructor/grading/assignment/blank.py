"""The students' copy of a master: no solution, hidden check or mark scheme."""

import copy
import re
from collections.abc import Callable

from nbformat import NotebookNode

from margin_lib.words import count
from margins_instructor.grading.assignment.cells import is_grade, is_solution, is_task, role

CODE_STUB = "# YOUR CODE HERE"
TEXT_STUB = "YOUR ANSWER HERE"
SOLUTION = re.compile(
    r"^(?P<indent>[ \t]*)#+ *BEGIN SOLUTION(?::(?P<names>[^\n]*))?.*?END SOLUTION[^\n]*",
    re.MULTILINE | re.DOTALL,
)
MISSPELT = re.compile(r"^\W*(begin|end) +(solution|hidden test|mark scheme)", re.I | re.M)
# Each kind of secret region, and the only cells that may have one.
REGIONS: dict[str, tuple[Callable[[NotebookNode], bool], str]] = {
    "SOLUTION": (is_solution, "an answer"),
    "HIDDEN TESTS": (is_grade, "a cell with points"),
    "MARK SCHEME": (is_task, "a task"),
}


def blank_copy(notebook: NotebookNode) -> NotebookNode:
    blank = copy.deepcopy(notebook)
    for place, cell in enumerate(blank.cells, 1):
        try:
            _check_regions(cell)
            _clear(cell)
        except ValueError as error:
            raise ValueError(f"in cell {place}, {error}") from error
        _lock(cell)
    return blank


def _check_regions(cell: NotebookNode) -> None:
    for marker, (may_have, kind) in REGIONS.items():
        ends = re.findall(f"(BEGIN|END) {marker}", cell.source)
        if ends != ["BEGIN", "END"] * (len(ends) // 2):
            raise ValueError(f"BEGIN {marker} and END {marker} do not pair.")
        if ends and not may_have(cell):
            raise ValueError(f"there is a BEGIN {marker}, but the cell is not marked as {kind}.")


def _clear(cell: NotebookNode) -> None:
    stub = CODE_STUB if cell.cell_type == "code" else TEXT_STUB
    if is_solution(cell) and "BEGIN SOLUTION" not in cell.source:
        cell.source = stub
    if cell.cell_type == "code":
        cell.source = SOLUTION.sub(_with_placeholder, cell.source)
    cell.source = _without(cell.source, "SOLUTION", stub)
    cell.source = _without(cell.source, "HIDDEN TESTS")
    cell.source = _without(cell.source, "MARK SCHEME")

    if re.search(r"^\s*@hidden\b", cell.source, re.MULTILINE):
        raise ValueError("there is a @hidden outside BEGIN and END HIDDEN TESTS.")
    if MISSPELT.search(cell.source):
        raise ValueError("there is a misspelt BEGIN or END marker.")
    if cell.cell_type == "code" and is_grade(cell) and not is_solution(cell):
        points = role(cell)["points"]
        points = int(points) if points == int(points) else points
        worth = f"# A hidden check here is worth {count(points, 'point')}."
        cell.source = f"{cell.source.strip()}\n\n\n{worth}".strip()
    if "attachments" in cell:  # a model answer's figures go with it
        shown = {name: file for name, file in cell.attachments.items() if name in cell.source}
        cell.attachments = shown


def _without(source: str, marker: str, stub: str = "") -> str:
    """Drop the lines from each BEGIN to its END, and leave the stub in their place."""
    kept = []
    inside = False
    for line in source.split("\n"):
        if f"BEGIN {marker}" in line:
            if f"END {marker}" in line:
                raise ValueError(f"BEGIN {marker} and END {marker} need a line each.")
            inside = True
            if stub:
                indent = line.removesuffix(line.lstrip())
                kept.append(indent + stub)
        elif f"END {marker}" in line:
            inside = False
        elif not inside:
            kept.append(line)
    return "\n".join(kept)


def _with_placeholder(region: re.Match) -> str:
    """Follow a solution with the `return ...` or `name = ...` that stays when it is cleared."""
    names = (region["names"] or "").replace(",", " ").split()
    is_unnamed = not names and not region["indent"]
    if is_unnamed or not all(name.isidentifier() for name in names):
        raise ValueError("a solution outside a function names its answers: # BEGIN SOLUTION: X, y")
    lines = [f"{name} = ..." for name in names] or ["return ..."]
    return "\n".join([region[0], *(region["indent"] + line for line in lines)])


def _lock(cell: NotebookNode) -> None:
    """JupyterLab obeys these two keys."""
    if is_solution(cell):
        cell.metadata.deletable = False
    elif is_grade(cell) or role(cell).get("locked"):
        cell.metadata.deletable = False
        cell.metadata.editable = False
