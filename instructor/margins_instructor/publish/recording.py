"""Run a notebook from top to bottom, and store its outputs as they are to be published."""

import os
import re
import time
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from margin_lib import course
from margin_lib.record import SWITCH
from margin_lib.scene.outputs import WIDGET_VIEW
from margin_lib.updates import merge
from margin_lib.words import quote
from margins_instructor.publish import stamps

MAP_CELL = "course-map"  # the id of the opening page's cell that is written from the syllabus
COLOUR = re.compile(r"\x1b\[[\d;]*m")
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


class Failure(Exception):
    """A cell raised an error, or the kernel died."""


def read(path: Path) -> NotebookNode:
    try:
        return merge.parse(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} cannot be read as a notebook. {error}") from error


def name_cell(cell: NotebookNode) -> str:
    return f"the cell that starts {quote(cell.source.strip().splitlines()[0])}"


def run(stored: NotebookNode, folder: Path) -> NotebookNode:
    """A copy of a notebook, with the outputs of a new kernel that starts in `folder`."""
    # These are slow to import, and most commands run no notebook.
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError
    from traitlets.config import Config

    notebook = deepcopy(stored)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": folder}},
    )
    try:
        client.execute(env=os.environ | {SWITCH: "off"})
    except (CellExecutionError, DeadKernelError) as error:
        raise Failure(COLOUR.sub("", str(error)).strip()) from error

    # A stored widget has no kernel behind it, and would show as an error above its own still.
    kept = {key: value for key, value in stored.metadata.items() if key != "widgets"}
    notebook.metadata = nbformat.from_dict(kept | METADATA)
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    for cell in stamps.code_cells(notebook):
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET_VIEW, None)
        cell.outputs = [o for o in cell.outputs if "data" not in o or any(o.data.values())]
    stamps.stamp(notebook)
    return notebook


def record(path: Path) -> bool:
    """Re-run one notebook, and say whether its file changed."""
    notebook = read(path)
    fresh = nbformat.writes(run(notebook, path.parent)) + "\n"
    if fresh == path.read_text(encoding="utf-8"):
        return False
    course.write_whole(path, fresh.encode())
    return True


def changed_exercises(path: Path, notebook: NotebookNode) -> list[NotebookNode]:
    """Each may have been reworded, or partly answered. Only whoever changed it knows which."""
    if path.parent.name == "solutions":
        return []
    changed = stamps.changed_code(notebook)
    is_stamped = stamps.is_stamped(notebook)
    if is_stamped and not changed:
        return []
    original = course.notebooks_folder() / path.name
    ours = stamps.code_cells(read(original)) if original.is_file() else []
    if ours and not is_stamped:  # some editors and git filters drop the metadata
        sources = {cell.source.strip() for cell in ours}
        changed = [
            each for each in stamps.code_cells(notebook) if each.source.strip() not in sources
        ]
    # An answer is still one if its check has been deleted.
    our_exercises = {cell.id for cell in ours if stamps.is_exercise(cell)}
    return [cell for cell in changed if stamps.is_exercise(cell) or cell.id in our_exercises]


def record_all(paths: Sequence[Path], exercises: bool) -> int:
    """Record these notebooks, or the whole course. Returns the exit status."""
    folder = course.notebooks_folder()
    everything = [folder / name for name in course.student_files() if name.suffix == ".ipynb"]
    status = 0
    for path in paths or everything:
        start = time.monotonic()
        if not exercises and (changed := changed_exercises(path, read(path))):
            status = 1
            outcome = (
                f"left as it was. An exercise has changed, in {name_cell(changed[0])}. If that is "
                "an answer, take it out. If you rewrote the exercise, add --exercises."
            )
        else:
            try:
                outcome = "recorded" if record(path) else "unchanged"
            except Failure as error:
                status = 1
                outcome = f"failed, and left as it was\n{error}"
        print(f"{path.parent.name}/{path.name} ({time.monotonic() - start:.0f} s): {outcome}")
    return status
