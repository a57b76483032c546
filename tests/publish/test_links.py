"""Every link and path in a notebook leads somewhere, in each place where students get it."""

import json
import posixpath
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import margins_instructor
import nbformat
import pytest
from hatchling.builders.wheel import WheelBuilder
from margins_instructor.publish.contents import publications, students
from margins_instructor.publish.folder import read_all
from margins_instructor.publish.site import website
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from margin_lib import course
from margin_lib.updates.folder import RECORD, copy_course
from tests.publish.pages import Page

MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)
URL = re.compile(r"\w+://\S+")
# A file in a folder, as data/wine.csv, or one that can only be the project's, as README.md.
PATH = re.compile(
    r"(?:[\w.-]+/)+[\w-]+\.(?:csv|html|ipynb|md|py|txt)\b|\b[\w-]+\.(?:ipynb|md|py)\b"
)


def cells_of(content):
    """The type and the source of each."""
    return [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(content)["cells"]]


def headings(content):
    """The anchors that JupyterLab makes."""
    text = "\n".join(source for kind, source in cells_of(content) if kind == "markdown")
    return {heading.replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.*)$", text)}


@cache  # most cells are the same in every copy
def addresses_in_cell(kind, source):
    found = PATH.findall(URL.sub("", source))
    if kind == "markdown":
        page = Page(MARKDOWN.render(source).encode())
        found += page.links + page.loads
    return found


def addresses(content):
    return [address for cell in cells_of(content) for address in addresses_in_cell(*cell)]


def dead_ends(files):
    anchors = {name: headings(files[name]) for name in files if name.endswith(".ipynb")}
    assert anchors
    dead = set()
    for name in anchors:
        for address in addresses(files[name]):
            parts = urlsplit(address)
            target = posixpath.join(posixpath.dirname(name), unquote(parts.path))
            target = posixpath.normpath(target) if parts.path else name
            has_section = not parts.fragment or unquote(parts.fragment) in anchors.get(target, ())
            if not parts.scheme and not (target in files and has_section):
                dead.add((name, address))
    return dead


def test_each_kind_of_dead_end_is_found():
    text = "# A b\n[a](#A-b) [b](#B) ![c](c.png) `docs/d.md`, README.md, [e](https://e.org/e.md)"
    cells = [nbformat.v4.new_markdown_cell(text), nbformat.v4.new_code_cell("f('data/g.csv')")]
    files = {"a.ipynb": nbformat.writes(nbformat.v4.new_notebook(cells=cells)).encode()}
    found = {address for _, address in dead_ends(files)}
    assert found == {"#B", "c.png", "docs/d.md", "README.md", "data/g.csv"}


def test_in_a_copy_and_so_in_the_checkout_and_the_wheel(tmp_path):
    copy_course(tmp_path)
    files = read_all(tmp_path)
    del files[RECORD]
    assert not dead_ends(files)
    wheel = WheelBuilder(str(course.notebooks_folder().parent)).recurse_included_files()
    packed = {Path(file.distribution_path).as_posix() for file in wheel}
    assert packed >= {f"margin_lib/notebooks/{name}" for name in files}


@pytest.mark.parametrize(
    ("lessons", "solutions"), [(None, None), ([1, 2, 3, 4], []), ([6, 11], [11]), ([12], None)]
)
def test_in_the_students_repository_and_the_sites_downloads(lessons, solutions):
    """The site's own pages are read by test_command.py and tests/browser/test_site.py."""
    files = students.files(publications.choose(lessons, solutions), "https://example.edu/margins")
    assert not dead_ends(files)
    assert website.downloads(files).keys() >= {
        name for name in files if name.startswith("notebooks/")
    }


def test_only_the_last_sitting_leads_to_the_page_with_every_solution():
    for path in (course.notebooks_folder() / "solutions").glob(course.LESSON):
        lesson = (course.notebooks_folder() / path.name).read_text(encoding="utf-8")
        *earlier, last = lesson.split("**A place to stop.**")
        link = f"](solutions/{path.name}"
        assert link in last, path.name
        assert not any(link in sitting for sitting in earlier), path.name


def test_a_problem_set_needs_no_other_file():
    for master in Path(margins_instructor.__file__).with_name("problem_sets").glob("*.ipynb"):
        assert not dead_ends({master.name: master.read_bytes()})
