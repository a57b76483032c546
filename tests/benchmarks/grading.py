"""Time `margins grade` against plain nbgrader, which the course does not need otherwise.

    uv run --with nbgrader python tests/benchmarks/grading.py ps1 --count 24

Each student has the master's answer to a task with probability 0.8, and leaves it blank
otherwise. Both programs get the same master, submissions and cores, and run one submission a core
at a time. They must agree on every automatic mark.
"""

import argparse
import contextlib
import copy
import csv
import os
import random
import shutil
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import nbformat
import psutil
from margins_instructor import PROBLEM_SETS
from margins_instructor.grading.assignment.cells import is_solution

SCRIPTS = Path(sysconfig.get_path("scripts"))
SAMPLE_SECONDS = 0.02


class Seconds(NamedTuple):
    clock: float
    processor: float

    def __str__(self):
        return f"{self.clock:8.1f} s{self.processor:10.1f} s"


def timed(*jobs):
    """The time that (folder, command) pairs take, when they run at once."""
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    environment |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        running = [
            subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
            for folder, command in jobs
        ]
        used = processor_seconds(running)
        if any(process.returncode for process in running):
            log.seek(0)
            raise SystemExit(f"{jobs[0][1]} failed:\n{log.read()[-3000:]}")
    return Seconds(time.perf_counter() - began, used)


def processor_seconds(running):
    """Sampled, because the kernel reports to nobody what a killed sandbox has used."""
    used = {}
    pids = []
    while None in [process.poll() for process in running]:
        if pids != psutil.pids():
            pids = psutil.pids()
            descendants = psutil.Process().children(recursive=True)
        for process in descendants:
            with contextlib.suppress(psutil.Error):
                times = process.cpu_times()
                used[process] = times.user + times.system
        time.sleep(SAMPLE_SECONDS)
    return sum(used.values())


def new_course(folder, master):
    (folder / "source" / master.stem).mkdir(parents=True)
    shutil.copy(master, folder / "source" / master.stem)
    return folder


def write_submissions(master, released, folder, count):
    answers = nbformat.read(master, 4).cells
    blank = nbformat.read(released, 4)
    coin = random.Random(0)
    for student in range(count):
        notebook = copy.deepcopy(blank)
        for cell, answer in zip(notebook.cells, answers, strict=True):
            if is_solution(cell) and coin.random() < 0.8:
                cell.source = answer.source
        path = folder / f"student{student:03}" / master.stem / master.name
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)


def run_margins(course, name, submitted, cores):
    command = ["margins", "grade", name, submitted, "--course", ".", "--jobs", str(cores)]
    seconds = timed((course, command))
    with (course / "grades" / f"{name}.csv").open(encoding="utf-8-sig") as file:
        return seconds, {row["student"]: float(row["auto_points"]) for row in csv.DictReader(file)}


def run_nbgrader(scratch, master, submitted, cores):
    """nbgrader runs one submission at a time, so each core gets a share of the class."""
    from nbgrader.api import Gradebook

    name = master.stem
    students = sorted(submitted.iterdir())
    shares = [new_course(scratch / f"nbgrader{core}", master) for core in range(cores)]
    for number, student in enumerate(students):
        shutil.copytree(student, shares[number % cores] / "submitted" / student.name)
    timed(*((share, ["nbgrader", "generate_assignment", name]) for share in shares))
    seconds = timed(*((share, ["nbgrader", "autograde", name]) for share in shares))
    marks = {}
    for share in shares:
        with Gradebook(f"sqlite:///{share}/gradebook.db") as book:
            marks |= {s.student_id: s.score for s in book.assignment_submissions(name)}
    return seconds, marks


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("assignment", help="ps1 to ps4, or the path of a master")
    parser.add_argument("--count", type=int, default=24, help="submissions (default: 24)")
    args = parser.parse_args()
    master = Path(args.assignment)
    if master.suffix != ".ipynb":
        master = PROBLEM_SETS / f"{args.assignment}.ipynb"
    name = master.stem
    cores = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, cores)
    print(f"{name}: {args.count} submissions, {len(cores)} cores, load {os.getloadavg()[0]:.1f}")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        submitted = scratch / "submitted"
        course = new_course(scratch / "margins", master)
        timed((course, ["margins", "release", name, "--course", "."]))
        write_submissions(master, course / "release" / name / master.name, submitted, args.count)
        ours, our_marks = run_margins(course, name, submitted, len(cores))
        theirs, their_marks = run_nbgrader(scratch, master, submitted, len(cores))

    if our_marks != their_marks:
        raise SystemExit(f"The marks differ: {sorted(our_marks.items() ^ their_marks.items())}")
    print(f"{'':20}{'clock':>10}{'processor':>12}")
    print(f"{'margins grade':20}{ours}")
    print(f"{'nbgrader autograde':20}{theirs}")
    print(f"{'ratio':20}{ours.clock / theirs.clock:8.2f}{ours.processor / theirs.processor:12.2f}")


if __name__ == "__main__":
    main()
