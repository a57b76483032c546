"""The HTML of the page's panels: the question with its model answer, and a student's work."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple

from nbformat import NotebookNode

from margins_instructor.grading.assignment import written
from margins_instructor.grading.assignment.cells import is_solution
from margins_instructor.grading.assignment.master import GradedPart, Master, grade_id
from margins_instructor.grading.assignment.rebuild import Step
from margins_instructor.grading.assignment.rubric import read_rubric
from margins_instructor.grading.assignment.written import Passage
from margins_instructor.grading.intake.store import File
from margins_instructor.grading.marks.sheets import MarkSheet
from margins_instructor.grading.reporting import questions, rendering
from margins_instructor.grading.reporting.macros import Macros
from margins_instructor.grading.reporting.questions import AskedPart
from margins_instructor.grading.reporting.scans import Scans
from margins_instructor.grading.running.results import output_key

MAX_MODULE = 50_000  # characters shown of a student's own .py file


class ShownPassage(NamedTuple):
    passage: Passage
    is_output: bool = False


def question(master: Master, asked: AskedPart, macros: Macros) -> str:
    part = asked.part
    cells = master.notebook.cells
    model = []
    for place in _places(cells, part):
        cell = cells[place]
        pictures = written.passage(cell).pictures
        model.append(Passage(read_rubric(cell).model, cell.cell_type == "code", pictures))
    return _panels().question(asked, model, master.rubrics[part.id].guidance, macros)


def answer(sheet: MarkSheet, part: GradedPart, scans: Scans) -> str:
    steps = sheet.choice.copy.notebook.steps
    if part.by_hand:
        places = written.written_steps(steps)[part.id]
    else:
        places = _places([step.cell for step in steps], part)
    others = [step for place, step in enumerate(steps) if step.by_student and place not in places]
    other_code = [step for step in others if step.cell.cell_type == "code"]
    other_text = [step for step in others if _is_loose_text(step)]
    return _panels().answer(
        work=_shown(sheet, [steps[place] for place in places], scans),
        outcome=None if part.by_hand else sheet.outcome(part),
        printed=_printed(sheet, part.id),
        holds=sheet.choice.result.holds,
        has_documents=bool(sheet.documents),
        prose=[scans.fitted(written.passage(step.cell)) for step in other_text],
        code=_shown(sheet, other_code, scans) + _modules(sheet, scans),
        macros=questions.defined_by(sheet),
    )


def documents(sheet: MarkSheet, part: GradedPart) -> list[str]:
    """The ids of the files that may hold this answer. Those that it names come first."""
    if not part.by_hand:
        return []
    text = "".join(passage.text for passage in sheet.choice.copy.notebook.written[part.id])
    files = sorted(sheet.documents, key=lambda file: PurePosixPath(file.name).name not in text)
    return [file.id for file in files]


def document(file: File, passage: Passage | None) -> dict:
    """Its name is left out, since it often has the student's."""
    ending = PurePosixPath(file.name).suffix[:10]
    html = _panels().document(ending, passage, file.skipped.value if file.skipped else "")
    return {"html": html, "ending": ending, "kept": bool(file.content)}


def _panels() -> Any:
    return rendering.template("panels.html").module


def _places(cells: list[NotebookNode], part: GradedPart) -> list[int]:
    """Where the part is answered: in its own cell, or for a check in the code answers above it."""
    place = [grade_id(cell) for cell in cells].index(part.id)
    if part.by_hand:
        return [place]
    found: list[int] = []
    for above in reversed(range(place)):
        cell = cells[above]
        if is_solution(cell) and cell.cell_type == "code":
            found.insert(0, above)
        elif found and cell.cell_type == "markdown":
            break
    return found


def _is_loose_text(step: Step) -> bool:
    return step.cell.cell_type != "code" and not is_solution(step.cell)


def _shown(sheet: MarkSheet, steps: list[Step], scans: Scans) -> list[ShownPassage]:
    """Each cell, and what it printed."""
    shown = []
    for step in steps:
        shown.append(ShownPassage(scans.fitted(written.passage(step.cell))))
        if step.cell.cell_type == "code":
            printed = _printed(sheet, output_key(step.cell))
            shown += [ShownPassage(passage, is_output=True) for passage in printed]
    return shown


def _modules(sheet: MarkSheet, scans: Scans) -> list[ShownPassage]:
    shown = []
    for name, file in sheet.choice.copy.extras:
        if name.endswith(".py"):
            source = scans.store.read(file).decode(errors="replace")[:MAX_MODULE]
            text = f"# The student's file {name!r}\n{source}"
            shown.append(ShownPassage(Passage(text, is_code=True)))
    return shown


def _printed(sheet: MarkSheet, key: str) -> list[Passage]:
    passages = []
    for output in sheet.choice.result.outputs.get(key, []):
        if "text" in output:
            passages.append(Passage("".join(output["text"]), is_code=True))
        elif picture := output.get("data", {}).get("image/png"):
            passages.append(Passage("", pictures=(("image/png", "".join(picture)),)))
    return passages
