"""Stop a notebook from going out with an answer in it, or with outputs that its code does not give.

The course's own code goes out only as it was recorded, and its outputs are taken on trust only
while their stamps hold. In a lecturer's edition, a notebook whose code differs from ours is run.
"""

import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode, from_dict

from margin_lib import course
from margin_lib.exercises.verdict import Status
from margin_lib.words import count
from margins_instructor.publish import recording, stamps
from margins_instructor.publish.cache import key
from margins_instructor.publish.contents import data
from margins_instructor.publish.contents.publications import PRACTICE, Publication
from margins_instructor.publish.folder import digest, write_all
from margins_instructor.publish.recording import name_cell

ANSWERED = re.compile(rf"^({Status.CORRECT}|{Status.NOT_YET})\. ", re.MULTILINE)
TAKE_OUT = "  If that is your answer, put back each `...`, save, and publish again."


class NotReady(Exception):
    """What is wrong with a notebook, and what to do."""


def checked(publication: Publication) -> Publication:
    """The edition, fit to publish. Otherwise every notebook that is not fit is named."""
    notebooks = {}
    run_here = set()
    refused = 0
    for name, notebook in publication.notebooks.items():
        ready = _ready_in_an_edition if publication.weeks else _ready
        try:
            notebooks[name], was_run = ready(publication, name, notebook)
        except NotReady as problem:
            print(f"{name}: {problem}\n", file=sys.stderr)
            refused += 1
        else:
            if was_run:
                run_here.add(name)
    if refused:
        raise ValueError(f"Nothing was published, because of {count(refused, 'notebook')} above.")
    return replace(publication, notebooks=notebooks, run_here=run_here)


def _ready_in_an_edition(
    publication: Publication, name: str, notebook: NotebookNode
) -> tuple[NotebookNode, bool]:
    """The lecturer's text and code, with outputs that are never those of their own kernel."""
    path = publication.folder / name
    _refuse_changed_exercises(path, notebook, TAKE_OUT)
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    cells = stamps.code_cells(notebook)
    if not cells:
        return notebook, False
    recorded = (
        None if _reads_own_data(publication, notebook) else _recorded_by_us(path, name, cells)
    )
    for cell, source in zip(cells, recorded or _run(publication, name, notebook), strict=True):
        cell.outputs = source.outputs
        cell.execution_count = source.execution_count
    stamps.stamp(notebook)
    notebook.metadata.update(from_dict(recording.METADATA))
    _refuse_answers(path, notebook, TAKE_OUT)
    return notebook, recorded is None


def _recorded_by_us(path: Path, name: str, cells: list[NotebookNode]) -> list[NotebookNode] | None:
    """These cells in the course's own notebook, if the lecturer's has the very same code."""
    original = course.notebooks_folder() / name
    if not original.is_file():
        return None
    ours = recording.read(original)
    if stamps.changed_code(ours) or not stamps.has_recorded_outputs(ours):
        return None
    code = [cell.source.strip() for cell in stamps.code_cells(ours)]
    # Practice has lost the cells of the lessons that are not released, which affect no others.
    theirs = stamps.code_cells(recording.read(path)) if name == PRACTICE else cells
    if code != [cell.source.strip() for cell in theirs]:
        return None
    remaining = iter(stamps.code_cells(ours))
    return [next(k for k in remaining if k.source.strip() == c.source.strip()) for c in cells]


def _run(publication: Publication, name: str, notebook: NotebookNode) -> list[NotebookNode]:
    """Its code cells, after a run in a folder that has only the data that students get."""
    code = [cell.source for cell in stamps.code_cells(notebook)]
    inputs = key([code, {file: digest(content) for file, content in publication.data.items()}])
    with publication.cache.table(f"run/{name}") as runs:
        if inputs not in runs:
            print(f"Running {name}, to record its outputs.", flush=True)
            with tempfile.TemporaryDirectory() as scratch:
                write_all(Path(scratch), publication.data | {name: b""})
                try:
                    fresh = recording.run(notebook, Path(scratch, name).parent)
                except recording.Failure as error:
                    raise NotReady(
                        "it fails when it is run from the top, with only the files that students "
                        f"get.\n{error}"
                    ) from error
            runs.clear()
            runs[inputs] = stamps.code_cells(fresh)
    return from_dict(runs[inputs])


def _reads_own_data(publication: Publication, notebook: NotebookNode) -> bool:
    own = [name for name, content in publication.data.items() if data.is_own(name, content)]
    cells = stamps.code_cells(notebook)
    return any(data.is_named(name, cell.source) for name in own for cell in cells)


def _ready(
    publication: Publication, name: str, notebook: NotebookNode
) -> tuple[NotebookNode, bool]:
    path = publication.folder / name
    record = f'margins record "{path}"'
    _refuse_answers(path, notebook, _way_back(path))
    _refuse_changed_exercises(path, notebook, _way_back(path))
    if changed := stamps.changed_code(notebook):
        raise NotReady(
            f"code was edited or added since it was recorded, in {name_cell(changed[0])}.\n"
            f"  If students should get it, read the lesson again after: {record}\n"
            f"  To discard all your changes to the notebook: {_restore(path)}"
        )
    cells = stamps.code_cells(notebook)
    whole = recording.read(path)  # with the cells for lessons that are not released
    if stamps.has_recorded_outputs(whole) and not _reads_own_data(publication, notebook):
        return notebook, False

    print(f"Running {path.parent.name}/{path.name}, to check its outputs.", flush=True)
    try:
        fresh = recording.run(notebook, path.parent)
    except recording.Failure as error:
        raise NotReady(f"it fails when it is run. To see where: {record}") from error
    _refuse_answers(path, fresh, _way_back(path))
    for stored, again in zip(cells, stamps.code_cells(fresh), strict=True):
        if _text(stored) != _text(again):
            raise NotReady(
                f"the stored output is not what the code gives, in {name_cell(stored)}.\n"
                f"  To store the right outputs: {record}"
            )
    return fresh, True


def _refuse_changed_exercises(path: Path, notebook: NotebookNode, way_back: str) -> None:
    if changed := recording.changed_exercises(path, notebook):
        raise NotReady(
            f"an exercise has changed, in {name_cell(changed[0])}.\n{way_back}\n"
            "  If you rewrote the exercise, and it holds no answer: "
            f'margins record "{path}" --exercises'
        )


def _refuse_answers(path: Path, notebook: NotebookNode, way_back: str) -> None:
    if path.parent.name == "solutions":
        return
    for cell in stamps.code_cells(notebook):
        if ANSWERED.search(_text(cell)):
            raise NotReady(f"an exercise was answered, in {name_cell(cell)}.\n{way_back}")


def _way_back(path: Path) -> str:
    return (
        f'  Take your answers out, save, and run: margins record "{path}"\n'
        f"  Or, to discard all your changes to the notebook: {_restore(path)}"
    )


def _restore(path: Path) -> str:
    return f'git -C "{path.parent}" restore {path.name}'


def _text(cell: NotebookNode) -> str:
    """What a cell prints and shows. Pictures differ between computers, and widgets between runs."""
    printed = "".join(output.get("text", "") for output in cell.outputs)
    shown = [output.get("data", {}) for output in cell.outputs]
    words = [each.get("text/plain") for each in shown if recording.WIDGET_VIEW not in each]
    errors = [output.get("ename") for output in cell.outputs]
    return "\n".join(filter(None, [printed, *words, *errors]))
