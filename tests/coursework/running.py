"""Run mock submissions of a master, with no course folder around them."""

import json
from concurrent.futures import ThreadPoolExecutor

from margins_instructor.grading.assignment.cells import is_solution
from margins_instructor.grading.assignment.master import grade_id, read_master
from margins_instructor.grading.assignment.reading import read_notebook
from margins_instructor.grading.assignment.rebuild import StepKind, rebuild
from margins_instructor.grading.running.process import Limits
from margins_instructor.grading.running.runner import Runner
from margins_instructor.grading.running.sandbox import sandbox

from tests.coursework.classroom import cell, insert, require_sandbox


class NamedRun:
    """A run, or the part of it in some of its steps, by the ids of the cells."""

    def __init__(self, master, steps, run, places=None):
        def named(found):
            own = [index for index in found if places is None or index in places]
            return {grade_id(steps[index].cell): found[index] for index in own}

        self.run = run
        self.outcomes = named(run.outcomes)
        self.advice = named(run.advice)
        self.replies = named(run.replies)
        self.points = sum(p.points for p in master.parts if self.outcomes.get(p.id) == "passed")


def submission(master, top=None, files=None, **answers):
    """The student's copy with these answers, perhaps a cell above them, and files beside it."""
    notebook = json.loads(json.dumps(master.blank))
    for one in notebook["cells"]:
        one["source"] = one["source"].splitlines(keepends=True)  # as Jupyter saves it
    for name, source in answers.items():
        cell(notebook, name)["source"] = source
    if top:
        insert(notebook, grade_id(next(filter(is_solution, master.blank.cells))), top)
    return notebook, files or {}


def steps_of(master, notebook):
    return rebuild(master, *read_notebook(json.dumps(notebook).encode())).steps


def sandboxed_runner(path, seconds=30, seed="a seed"):
    require_sandbox()
    return Runner(read_master(path, path.stem), {}, seed, Limits(seconds, 2048, sandbox([path])))


def run_class(path, students, seconds=30):
    """`students` makes {name: (notebook, files)} from the master."""

    def run(notebook, files):
        steps = steps_of(runner.master, notebook)
        files = {name: text.encode() for name, text in files.items()}
        return NamedRun(runner.master, steps, runner.execute(steps, files))

    with sandboxed_runner(path, seconds) as runner, ThreadPoolExecutor(2) as pool:
        futures = {name: pool.submit(run, *work) for name, work in students(runner.master).items()}
        return {name: future.result() for name, future in futures.items()}


def run_in_turn(runner, notebooks):
    """One after another in one sandbox, so that cvxpy and scipy are imported once for them all.

    The problems that a notebook leaves blank are left out, as an earlier answer would stand in.
    """
    steps = []
    places = {}
    for name, notebook in notebooks.items():
        first = len(steps)
        is_blank = False
        for step in steps_of(runner.master, notebook):
            if is_solution(step.cell) and step.cell.cell_type == "code":
                is_blank = step.kind == StepKind.BLANK
            if not (is_blank and step.kind in (StepKind.BLANK, StepKind.CHECK)):
                steps.append(step)
        places[name] = range(first, len(steps))
    run = runner.execute(steps, {})
    for index, step in enumerate(steps):
        if step.by_student and index in run.replies:
            assert not run.replies[index]["errors"], step.cell.source
    return {name: NamedRun(runner.master, steps, run, own) for name, own in places.items()}
