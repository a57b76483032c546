"""The first cell of a notebook that may be opened on Google Colab."""

import re
from copy import deepcopy

from nbformat import NotebookNode, v4

INDEX = "colab/index.html"  # the page of the site that lists the library's wheel, for pip
# Without --no-deps pip would upgrade packages that Colab has already loaded.
SOURCE = """\
# On Google Colab this installs the course's library. Anywhere else it does nothing.
import sys

if "google.colab" in sys.modules:
    %pip install --quiet --no-deps --no-index --find-links {index} margins-course"""
INSTALL_FSRS = """
    %pip install --quiet --no-deps "fsrs>=6.3,<7\""""
COPY_DATA = """
    import os
    import shutil

    from margin_lib.course import notebooks_folder

    if not os.path.exists("data"):
        shutil.copytree(notebooks_folder() / "data", "data")"""
ANY_SITE = re.compile(r"\S+".join(map(re.escape, SOURCE.split("{index}"))))


def with_cell(notebook: NotebookNode, site_url: str, needs_data: bool = False) -> NotebookNode:
    """A copy with the cell. Colab opens a notebook alone, without the data folder beside it."""
    source = SOURCE.format(index=f"{site_url}/{INDEX}")
    if any("margin_lib.practice" in cell.source for cell in notebook.cells):
        source += INSTALL_FSRS
    if needs_data:
        source += COPY_DATA
    copy = deepcopy(notebook)
    copy.cells.insert(0, v4.new_code_cell(source, id="colab"))
    return copy


def is_untouched(source: str) -> bool:
    """Whether this is the cell, for any site, with nothing of a student's own in it."""
    return bool(ANY_SITE.fullmatch(source.strip()))
