"""Stop a notebook from going out with an answer in it, or with outputs that its code does not give.

The course's recorded outputs are trusted while nothing that made them has changed: the notebook's
code, the library and the data. Otherwise the notebook is run, and goes out with the new outputs.
In a clone, those must also be the stored ones, so that the lecturer has seen them.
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
from margins_instructor.publish.contents import data, library, tested_library
from margins_instructor.publish.contents.publications import PRACTICE, Publication
from margins_instructor.publish.folder import digest, write_all
from margins_instructor.publish.recording import name_cell

ANSWERED = re.compile(rf"^({Status.CORRECT}|{Status.NOT_YET})\. ", re.MULTILINE)
TAKE_OUT = "  If that is your answer, put back each `...`, save, and publish again."


class NotReady(Exception):
    """What is wrong with a notebook, and what to do."""


def checked(publication: Publication) -> Publication:
    """The publication, with the right outputs. Otherwise each unfit notebook is named."""
    changed_files = tested_library.changed_files()
    if changed_files:
        changed_files -= set(library.strays(publication))
    run_here = set()
    refused = 0
    for name in publication.notebooks:
        try:
            if _make_ready(publication, name, changed_files):
                run_here.add(name)
        except NotReady as problem:
            print(f"{name}: {problem}\n", file=sys.stderr)
            refused += 1
    if refused:
        raise ValueError(f"Nothing was published, because of {count(refused, 'notebook')} above.")
    return replace(publication, run_here=run_here)


def _make_ready(publication: Publication, name: str, changed_files: set[str]) -> bool:
    """Give a notebook outputs that are never those of its owner's kernel. Says if it was run."""
    notebook = publication.notebooks[name]
    path = publication.folder / name
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    cells = stamps.code_cells(notebook)
    if not cells:
        return False
    if publication.is_an_edition:
        way_back = TAKE_OUT
        _refuse_changed_exercises(path, notebook, way_back)
    else:
        way_back = _way_back(path)
        _refuse_answers(path, cells, way_back)
        _refuse_changed_exercises(path, notebook, way_back)
        _refuse_unrecorded_code(path, notebook)

    trusted = _trusted_cells(publication, name, changed_files)
    right = trusted or _run(publication, name)
    _refuse_answers(path, right, way_back)
    if not publication.is_an_edition:
        _refuse_other_outputs(path, cells, right)
    for cell, source in zip(cells, right, strict=True):
        cell.outputs = source.outputs
        cell.execution_count = source.execution_count
    stamps.stamp(notebook)
    notebook.metadata.update(from_dict(recording.METADATA))
    return not trusted


def _trusted_cells(
    publication: Publication, name: str, changed_files: set[str]
) -> list[NotebookNode]:
    """Its code cells as the course recorded them, or none if a run might give something else."""
    cells = stamps.code_cells(publication.notebooks[name])
    code = "\n".join(_sources(cells))
    original = course.notebooks_folder() / name
    if not original.is_file():
        return []
    if tested_library.may_affect(changed_files, code) or data.may_read_own(code, publication.data):
        return []
    ours = recording.read(original)
    if stamps.changed_code(ours) or not stamps.has_recorded_outputs(ours):
        return []
    recorded = stamps.code_cells(ours)
    if name == PRACTICE:  # it has lost the cells of unreleased lessons, which affect no others
        recorded = [cell for cell in recorded if cell.source.strip() in _sources(cells)]
    return recorded if _sources(recorded) == _sources(cells) else []


def _sources(cells: list[NotebookNode]) -> list[str]:
    return [cell.source.strip() for cell in cells]


def _run(publication: Publication, name: str) -> list[NotebookNode]:
    """Its code cells, after a run in a folder that has only the data that students get."""
    notebook = publication.notebooks[name]
    code = [cell.source for cell in stamps.code_cells(notebook)]
    inputs = key([code, {file: digest(content) for file, content in publication.data.items()}])
    with publication.cache.table(f"run/{name}") as runs:
        if inputs not in runs:
            print(f"Running {name}, since its outputs may have changed.", flush=True)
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


def _refuse_unrecorded_code(path: Path, notebook: NotebookNode) -> None:
    if changed := stamps.changed_code(notebook):
        raise NotReady(
            f"code was edited or added since it was recorded, in {name_cell(changed[0])}.\n"
            f'  If students should get it, read the lesson again after: margins record "{path}"\n'
            f"  To discard all your changes to the notebook: {_restore(path)}"
        )


def _refuse_other_outputs(
    path: Path, stored: list[NotebookNode], right: list[NotebookNode]
) -> None:
    for cell, again in zip(stored, right, strict=True):
        if _text(cell) != _text(again):
            raise NotReady(
                f"the stored output is not what the code gives, in {name_cell(cell)}.\n"
                f'  Store the right outputs, and reread the lesson: margins record "{path}"'
            )


def _refuse_changed_exercises(path: Path, notebook: NotebookNode, way_back: str) -> None:
    if changed := recording.changed_exercises(path, notebook):
        raise NotReady(
            f"an exercise has changed, in {name_cell(changed[0])}.\n{way_back}\n"
            "  If you rewrote the exercise, and it holds no answer: "
            f'margins record "{path}" --exercises'
        )


def _refuse_answers(path: Path, cells: list[NotebookNode], way_back: str) -> None:
    if path.parent.name == "solutions":
        return
    for cell in cells:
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
