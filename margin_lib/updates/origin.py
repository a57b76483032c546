"""The version of a notebook that a copy last took from the course, as digests.

The record is in the copy's own metadata, so the two are always saved together. If JupyterLab later
saves an older state over an update, it saves the older record too, and the update is made again.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

KEY = "margins_origin"
DIGITS = 12


@dataclass(frozen=True)
class CopiedVersion:
    """Digests of each cell by its id, in order, and of each entry of the metadata."""

    texts: dict[str, str]
    outputs: dict[str, str]
    cell_metadata: dict[str, list[str]]
    metadata: list[str]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:DIGITS]


def text_digest(cell: NotebookNode) -> str:
    """All that counts as an edit. Running or saving a cell changes none of it."""
    source = cell.source.replace("\r\n", "\n").strip()
    return digest([cell.cell_type, source, cell.get("attachments") or {}])


def outputs_digest(cell: NotebookNode) -> str:
    return digest([output | {"execution_count": None} for output in cell.get("outputs", [])])


def record(name: str, course: NotebookNode) -> dict[str, Any]:
    """What a copy of the course's notebook `name` keeps under KEY."""
    rows = [
        [cell.id, text_digest(cell), outputs_digest(cell), *_entries(cell)] for cell in course.cells
    ]
    return {"file": name, "cells": [" ".join(row) for row in rows], "metadata": _entries(course)}


def read(name: str, copy: NotebookNode) -> CopiedVersion | None:
    """None if the record is missing or damaged, or is that of another notebook."""
    try:
        stored = copy.metadata[KEY]
        base = CopiedVersion({}, {}, {}, list(stored["metadata"]))
        for row in stored["cells"]:
            cell_id, text, outputs, *entries = row.split()
            base.texts[cell_id] = text
            base.outputs[cell_id] = outputs
            base.cell_metadata[cell_id] = entries
        return base if stored["file"] == name else None
    except (KeyError, TypeError, ValueError, AttributeError):
        return None


def _entries(node: NotebookNode) -> list[str]:
    return [digest(entry) for entry in sorted(node.metadata.items())]
