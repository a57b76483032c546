"""What recording notes in each code cell's metadata, so that a later change to the cell shows.

A stamp speaks of its own cell alone. So two people's changes to different cells still merge.
"""

import json
import re

from nbformat import NotebookNode

from margins_instructor.publish.folder import digest

KEY = "recorded"
CHECK = re.compile(r"\bcheck\.\w+\(")
DIGITS = 12  # of a digest


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """JupyterLab adds an empty cell when the last one is run. It is no part of the notebook."""
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def is_exercise(cell: NotebookNode) -> bool:
    return bool(CHECK.search(cell.source))


def stamp(notebook: NotebookNode) -> None:
    for cell in code_cells(notebook):
        cell.metadata[KEY] = {"code": _code(cell), "outputs": _outputs(cell)}


def is_stamped(notebook: NotebookNode) -> bool:
    return any(KEY in cell.metadata for cell in code_cells(notebook))


def changed_code(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells that were edited or added since the notebook was stamped, if it ever was."""
    cells = code_cells(notebook) if is_stamped(notebook) else []
    return [cell for cell in cells if cell.metadata.get(KEY, {}).get("code") != _code(cell)]


def has_recorded_outputs(notebook: NotebookNode) -> bool:
    """Whether no cell has been run, cleared, moved or deleted since the notebook was stamped."""
    return all(
        cell.execution_count == count
        and cell.metadata.get(KEY, {}).get("outputs") == _outputs(cell)
        for count, cell in enumerate(code_cells(notebook), start=1)
    )


def _code(cell: NotebookNode) -> str:
    return digest(cell.source.strip().encode())[:DIGITS]


def _outputs(cell: NotebookNode) -> str:
    text = json.dumps([cell.execution_count, cell.outputs], sort_keys=True)
    return digest(text.encode())[:DIGITS]
