"""`margins release`: from a master to the copy that students get."""

import secrets
import shlex

import nbformat

from margins_instructor import PROBLEM_SETS, colab
from margins_instructor.arguments import ranges
from margins_instructor.grading import storage
from margins_instructor.grading.assignment import graded_cells, issued, problems
from margins_instructor.grading.assignment.master import Master, grade_id, possible, read_master
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.assignment.rebuild import StepKind, rebuild
from margins_instructor.grading.folder import formats
from margins_instructor.grading.running.outcomes import Outcome
from margins_instructor.grading.running.process import Limits
from margins_instructor.grading.running.runner import Runner


def release(
    assignment: Assignment,
    limits: Limits,
    only: str | None = None,
    origin: str | None = None,
    site: str | None = None,
) -> None:
    """`only` lists the problems to issue. A new assignment's master is a copy of `origin`'s.

    With the address of the course's `site`, the students' copy can install the library on Colab.
    """
    name = assignment.name
    selection = assignment.master.with_name(problems.FILE)
    chosen = None if only is None else ranges(only, "problems")
    before = problems.released_with(assignment.master)
    if chosen and before and chosen != before:
        command = ["margins", "release", f"{name}b", "--from", name, "--problems", str(only)]
        command += ["--course", str(assignment.course)]
        raise ValueError(
            f"{name} has been released with problems {problems.listed(before)}, and is graded on "
            f"those. Give the others a name of their own: `{shlex.join(command)}`. If nobody has "
            f"it yet, delete {selection} and choose again."
        )
    files = {} if assignment.master.exists() else _new_master(assignment, origin or name)
    formats.create(assignment.course)
    for path, content in files.items():
        storage.write(assignment.master.parent / path, content)
    master = read_master(assignment.master, name, chosen)
    if not assignment.seed.exists():
        storage.write(assignment.seed, secrets.token_hex(16).encode())
    data = assignment.data()
    try:
        _try_out(master, data, assignment.seed.read_text().strip(), limits)
    except ValueError as error:
        if (chosen or before) and "NameError" in str(error):
            raise ValueError(f"{error}. Does it need a problem that is left out?") from error
        raise

    graded_cells.refuse_others(assignment, master)
    if chosen:
        storage.write(selection, f"{problems.listed(chosen)}\n".encode())
    issued.remember(assignment, master)
    blank = colab.with_cell(master.blank, site) if site else master.blank
    _hand_out(assignment, data | {assignment.release.name: nbformat.writes(blank).encode() + b"\n"})
    automatic = possible(master.automatic)
    by_hand = possible(master.by_hand)
    print(f"{name} has {automatic:g} automatic points and {by_hand:g} to mark by hand.")
    if numbers := chosen or before:
        print(f"Problems issued:       {problems.listed(numbers)}")
    print(f"Master, yours to edit: {assignment.master}")
    print(f"Give to students:      {assignment.release.parent if data else assignment.release}")


def _hand_out(assignment: Assignment, files: dict[str, bytes]) -> None:
    """Make the release hold these files and no others. Whatever else was there is put aside."""
    root = assignment.release.parent
    aside = assignment.private / "taken-out-of-release"
    for path in sorted(root.rglob("*"), reverse=True):  # a folder's files come before it
        name = path.relative_to(root).as_posix()
        if path.is_dir() and not path.is_symlink():
            if not any(path.iterdir()):
                path.rmdir()
        elif name not in files:
            (aside / name).parent.mkdir(parents=True, exist_ok=True)
            path.replace(aside / name)
            if not storage.is_clutter(name):
                print(f"{name} is not in the source, so it was moved from the release to {aside}.")
    for name, content in files.items():
        storage.write(root / name, content)


def _new_master(assignment: Assignment, origin: str) -> dict[str, bytes]:
    """The files of the master called `origin`: the instructor's own, or else the course's."""
    own = Assignment(assignment.course, origin)
    if own.master.exists():
        return {assignment.master.name: own.master.read_bytes()} | own.data()
    shipped = {path.stem: path for path in sorted(PROBLEM_SETS.glob("*.ipynb"))}
    if origin not in shipped:
        raise ValueError(
            f"There is no master called {origin}. Put your own at {own.master}, "
            f"or choose one of the course's: {', '.join(shipped) or 'none is installed'}."
        )
    return {assignment.master.name: shipped[origin].read_bytes()}


def _try_out(master: Master, data: dict[str, bytes], seed: str, limits: Limits) -> None:
    """The master must earn every automatic point, and a blank copy must run and earn none."""
    steps = rebuild(master, master.blank.cells).steps
    with Runner(master, data, seed, limits, visible_checks=True) as runner:
        run = runner.execute(steps, {})
    for index, step in enumerate(steps):
        where = f"cell {grade_id(step.cell) or index + 1}"
        if run.outcomes.get(index) == Outcome.PASSED:
            raise ValueError(f"A blank copy of {master.name} passes the hidden check in {where}.")
        if step.kind != StepKind.CHECK and (errors := run.replies.get(index, {}).get("errors")):
            raise ValueError(
                f"Run All on a blank copy of {master.name} stops in {where}: {errors[0]}"
            )
