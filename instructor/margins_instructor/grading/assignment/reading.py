"""Read a student's notebook, however damaged its outputs and metadata are."""

import base64
import contextlib
import json
import re

from nbformat import NotebookNode

from margins_instructor import colab

MAX_CELLS = 2000
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# Colab puts a pasted picture into the text, as Markdown or, once resized, as HTML.
ADDRESS = rf"data:({'|'.join(PICTURES)});base64,([A-Za-z0-9+/=]++)"
PASTED = re.compile(
    rf"!\[[^\]\n]{{0,200}}\]\({ADDRESS}[^)]{{0,200}}\)|<img [^>]{{0,200}}?{ADDRESS}[^>]{{0,200}}>"
)


def read_notebook(content: bytes) -> tuple[list[NotebookNode], object]:
    """The cells, with only the fields that matter here, and the assignment that they claim.

    This asks less than nbformat does: damaged outputs or metadata lose no marks.
    """
    try:
        notebook = json.loads(content)
        cells = [_clean(cell) for cell in notebook["cells"][: MAX_CELLS + 1]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("not a notebook") from error
    if len(cells) > MAX_CELLS:
        raise ValueError(f"more than {MAX_CELLS} cells")
    cells = [cell for cell in cells if not colab.is_untouched(cell.source)]
    return cells, _field(notebook, "metadata", "margins", "name")


def _field(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _clean(cell: dict) -> NotebookNode:
    is_code = cell.get("cell_type") == "code"
    source = "".join(cell.get("source") or "").replace("\r\n", "\n")
    attachments = cell.get("attachments")
    attachments = attachments if isinstance(attachments, dict) else {}
    if not is_code:
        source, attachments = _attach_pasted(source, attachments)
    name = _field(cell, "metadata", "nbgrader", "grade_id")
    return NotebookNode(
        cell_type="code" if is_code else "markdown",
        source=source.encode(errors="replace").decode(),
        id=str(cell.get("id")),
        metadata={"nbgrader": {"grade_id": name if isinstance(name, str) else ""}},
        attachments=_pictures(attachments),
    )


def _attach_pasted(source: str, attachments: dict) -> tuple[str, dict]:
    """Move each picture that stands in the text to the attachments."""
    attachments = dict(attachments)

    def attach(pasted: re.Match) -> str:
        kind, content = filter(None, pasted.groups())
        name = f"pasted-{len(attachments) + 1}.{kind.removeprefix('image/')}"
        attachments[name] = {kind: content}
        return f"![](attachment:{name})"

    return PASTED.sub(attach, source), attachments


def _pictures(attachments: dict) -> dict[str, dict[str, str]]:
    pictures = {}
    for name, bundle in attachments.items():
        for kind in PICTURES:
            with contextlib.suppress(LookupError, TypeError, ValueError):  # absent or damaged
                picture = base64.b64decode("".join(bundle[kind]))
                pictures[name] = {kind: base64.b64encode(picture).decode()}
    return pictures
