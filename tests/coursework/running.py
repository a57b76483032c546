"""Run mock submissions of a master, with no course folder around them."""

import json
from concurrent.futures import ThreadPoolExecutor

import nbformat
from margins_instructor.grading.assignment.master import grade_id, read_master
from margins_instructor.grading.assignment.reading import read_notebook
from margins_instructor.grading.assignment.rebuild import rebuild
from margins_instructor.grading.running.process import Limits
from margins_instructor.grading.running.runner import Runner
from margins_instructor.grading.running.sandbox import sandbox

from tests.coursework.classroom import cell, insert, require_sandbox


class NamedRun:
    """A run, by the ids of the cells."""

    def __init__(self, master, steps, run):
        def named(found):
            return {grade_id(steps[index].cell): value for index, value in found.items()}

        self.run, self.steps = run, steps
        self.outcomes, self.advice, self.replies = map(
            named, (run.outcomes, run.advice, run.replies)
        )
        self.points = sum(p.points for p in master.parts if self.outcomes.get(p.id) == "passed")


def submission(master, top=None, files=None, **answers):
    """The student's copy with these answers, perhaps a cell above them, and files beside it."""
    notebook = json.loads(nbformat.writes(master.blank))
    for name, source in answers.items():
        cell(notebook, name)["source"] = source
    first = next(c for c in master.blank.cells if c.metadata.get("nbgrader", {}).get("solution"))
    return insert(notebook, grade_id(first), top) if top else notebook, files or {}


def run_class(path, students, seconds=30, seed="a seed"):
    """`students` makes {name: (notebook, files)} from the master."""
    require_sandbox()
    master = read_master(path, path.stem)

    def one(work):
        notebook, files = work
        steps = rebuild(master, *read_notebook(json.dumps(notebook).encode())).steps
        files = {name: text.encode() for name, text in files.items()}
        return NamedRun(master, steps, runner.execute(steps, files))

    work = students(master)
    limits = Limits(seconds, 2048, sandbox([path]))
    with Runner(master, {}, seed, limits) as runner, ThreadPoolExecutor(2) as pool:
        return dict(zip(work, pool.map(one, work.values()), strict=True))
