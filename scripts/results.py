"""Write notebooks/results.ipynb from the lessons and the glossary.

uv run python -m scripts.results
"""

import nbformat
from margins_instructor.publish.contents import results
from margins_instructor.publish.recording import METADATA

from margin_lib.course import notebooks_folder

NOTEBOOKS = notebooks_folder()


def current() -> str:
    """What the file should hold."""
    page = results.notebook({p.name: nbformat.read(p, 4) for p in NOTEBOOKS.glob("*.ipynb")})
    page.metadata = nbformat.from_dict(METADATA)
    return nbformat.writes(page) + "\n"


if __name__ == "__main__":
    (NOTEBOOKS / results.FILE).write_text(current(), encoding="utf-8", newline="\n")
