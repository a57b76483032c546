"""Keep Sphinx's folders between two runs, so that it builds only the pages that have changed.

Sphinx does not rebuild a page when another's heading changes, though the page may link to it or
list it. So the folders are used again only while nothing but the text under headings has changed.
"""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from margins_instructor.publish.cache import Cache, key
from margins_instructor.publish.folder import Files, digest, write_all

STATE = "state.json"  # there only after a build has ended
# A heading of either form, or a table of contents.
HEADING = re.compile(r"(?m)^ *#.*|^.+\n[=-]+ *$|^```{toctree}[^`]*")


@dataclass
class SphinxFolders:
    """`warnings` start with those about the pages that are not built again."""

    root: Path
    is_up_to_date: bool = False
    warnings: list[str] = field(default_factory=list)

    @property
    def source(self) -> Path:
        return self.root / "source"

    @property
    def html(self) -> Path:
        return self.root / "html"

    @property
    def doctrees(self) -> Path:
        return self.root / "doctrees"


@contextmanager
def reused(cache: Cache, pages: dict[str, NotebookNode], shared: Files) -> Iterator[SphinxFolders]:
    """Folders whose source has these pages, and the `shared` files that any page may use."""
    sources = {name: _without_random_ids(page) for name, page in pages.items()}
    digests = {name: digest(content) for name, content in (sources | shared).items()}
    headings = {name: _headings(page) for name, page in pages.items()}
    outline = key([headings, {name: digests[name] for name in shared}])
    with tempfile.TemporaryDirectory() as scratch:
        folders = SphinxFolders((cache.folder or Path(scratch)).resolve() / "book")
        state = _take_state(folders.root)
        if state.get("outline") != outline:
            shutil.rmtree(folders.root, ignore_errors=True)
            state = {"digests": {}, "warnings": []}
        changed = [name for name in digests if digests[name] != state["digests"].get(name)]
        folders.is_up_to_date = not changed
        write_all(folders.source, {name: (sources | shared)[name] for name in changed})
        for name in changed:
            # Sphinx reads such a page again, even on a disk whose clock is coarse.
            (folders.doctrees / name).with_suffix(".doctree").unlink(missing_ok=True)
        outdated = tuple(str(Path("notebooks", name)) for name in changed)
        folders.warnings = [line for line in state["warnings"] if not line.startswith(outdated)]
        yield folders
        warnings = list(dict.fromkeys(folders.warnings))
        state = {"outline": outline, "digests": digests, "warnings": warnings}
        (folders.root / STATE).write_text(json.dumps(state), encoding="utf-8")


def _take_state(root: Path) -> dict:
    try:
        state = json.loads((root / STATE).read_bytes())
        (root / STATE).unlink()
    except (OSError, ValueError):
        return {}
    return state


def _without_random_ids(page: NotebookNode) -> bytes:
    cells = [cell | {"id": f"cell-{place}"} for place, cell in enumerate(page.cells)]
    return json.dumps(page | {"cells": cells}).encode()


def _headings(page: NotebookNode) -> list[str]:
    prose = [cell.source for cell in page.cells if cell.cell_type == "markdown"]
    return [heading for text in prose for heading in HEADING.findall(text)]
