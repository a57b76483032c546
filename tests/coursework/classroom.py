"""What the coursework tests share: the quiz, ways to answer it, and the real commands."""

import copy
import csv
import functools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from margins_instructor.grading.assignment.master import grade_id
from margins_instructor.grading.mark import ClassworkCache
from margins_instructor.grading.marking import panels
from margins_instructor.grading.running.results import output_key

from margin_lib import cli

QUIZ = Path(__file__).with_name("quiz.ipynb")
MARGINS = [sys.executable, "-c", "import sys, margin_lib.cli; sys.exit(margin_lib.cli.main())"]
RIGHT = {
    "smallest": "def smallest_margin(X, y, w):\n    return min(y * (X @ w)) / (w @ w) ** 0.5",
    "narrow": "X_narrow = [[0.25, 0], [-3, 1]]\ny_narrow = [1, -1]",
}
PROOF = "The factor $c$ cancels, because $0<c$."


def require(available, what):
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is needed for this test")


@functools.cache
def _bubblewrap_works():
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]
    return shutil.which("bwrap") and subprocess.run(trial, capture_output=True).returncode == 0


def require_sandbox():
    require(_bubblewrap_works(), "A working bubblewrap")


one_parser = functools.cache(cli.build_parser)


def margins(*arguments):
    """Run the command in this process, which spares each call the imports and a new parser."""
    with mock.patch.object(cli, "build_parser", one_parser):
        return cli.main([str(argument) for argument in arguments])


class Course:
    def __init__(self, root):
        self.root = root
        self.folder = root / "course"
        self.inbox = root / "inbox"
        self.master = self.folder / "source/quiz/quiz.ipynb"
        self.released = self.folder / "release/quiz/quiz.ipynb"

    def release(self):
        if not self.master.exists():
            self.master.parent.mkdir(parents=True)
            shutil.copy(QUIZ, self.master)
        return margins("release", "quiz", "--course", self.folder)

    def copy_to(self, root):
        shutil.copytree(self.folder, root / "course")
        return Course(root)

    def notebook(self, **answers):
        """The student's copy, with these cells filled in."""
        notebook = json.loads(self.released.read_bytes())
        for name, source in answers.items():
            cell(notebook, name)["source"] = source
        return notebook

    def right(self, **answers):
        return self.notebook(**RIGHT | answers)

    def submit(self, path, content):
        path = self.inbox / (path if "." in path else f"{path}/quiz.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    def arguments(self, source=None):
        return ["grade", "quiz", str(source or self.inbox), "--course", str(self.folder)]

    def grade(self, *options, source=None):
        if "--no-sandbox" not in options:
            require_sandbox()
        assert margins(*self.arguments(source), *options) == 0
        return self.marks()

    def table(self, kind):
        with (self.folder / kind / "quiz.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def marks(self):
        return {row["student"]: row for row in self.table("grades")}

    def feedback(self, key):
        return (self.folder / f"feedback/quiz/{key}.html").read_text(encoding="utf-8")

    def classwork(self):
        return ClassworkCache(self.folder).classwork("quiz")

    def sheet(self, key):
        return next(sheet for sheet in self.classwork().sheets.values() if sheet.key == key)

    def for_marker(self, key, part="scale"):
        """The marking page's panel with the student's answer, and their files."""
        work = self.classwork()
        sheet = self.sheet(key)
        files = [panels.document(file, work.scans.passage(file)) for file in sheet.documents]
        return "".join(one["html"] for one in [work.answer(work.parts[part], sheet), *files])

    def outputs(self, key, text):
        """What came of running the cell that has this name, or else this text in it."""
        choice = self.sheet(key).choice
        cells = [step.cell for step in choice.copy.notebook.steps]
        [found] = [one for one in cells if text == grade_id(one) or text in one.source]
        return choice.result.outputs[output_key(found)]


def cell(notebook, name):
    return next(
        cell
        for cell in notebook["cells"]
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == name
    )


def insert(notebook, before, source, kind="code"):
    """Add a cell above the one called `before`, or at the end."""
    cells = notebook["cells"]
    place = cells.index(cell(notebook, before)) if before else len(cells)
    cells.insert(place, {"cell_type": kind, "source": source, "metadata": {}, "id": "new"})
    return notebook


def duplicate(notebook, name, source=None):
    original = cell(notebook, name)
    twin = copy.deepcopy(original) | {"source": source or original["source"]}
    notebook["cells"].insert(notebook["cells"].index(original) + 1, twin)
    return notebook


def stripped(notebook):
    """As a tool that keeps only the text leaves it."""
    cells = [{key: cell[key] for key in ("cell_type", "source")} for cell in notebook["cells"]]
    return {"cells": cells, "nbformat": 4, "nbformat_minor": 0, "metadata": {}}
