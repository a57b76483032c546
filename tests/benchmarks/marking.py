"""Time the marking page's next answer, and `margins decide`, on a class that has done ps1.

    python tests/benchmarks/marking.py --against ../v0.2

The other checkout is one of version 0.2, with its own .venv. Every student has three typed proofs
of their own. Neither measure includes a run, so no notebook is run: every check counts as passed.
With --alike the proofs are all the same, which is the best case for 0.2.

The next answer is timed in Chromium, from the key N to the frame that shows it, straight after a
key that applies a rubric item. `decide` is timed with every proof marked, the checkouts in turn.
"""

import argparse
import contextlib
import copy
import json
import os
import random
import re
import shutil
import sqlite3
import statistics
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

from margins_instructor import PROBLEM_SETS
from margins_instructor.grading.assignment.master import read_master
from margins_instructor.grading.mark import ClassworkCache
from margins_instructor.grading.marks.ledger import Field, Score
from playwright.sync_api import sync_playwright

SCRIPTS = Path(sysconfig.get_path("scripts"))
WITHOUT_RUNNING = """
import contextlib, sys
import margins_instructor.grading.grade
from margin_lib import cli
from margins_instructor.grading.running.execution import Run
from margins_instructor.grading.running.outcomes import Outcome

class Passing(contextlib.nullcontext):
    def __init__(self, *arguments):
        super().__init__(self)

    def execute(self, steps, files):
        run = Run(finished=True)
        run.outcomes = {n: Outcome.PASSED for n, step in enumerate(steps) if step.kind == "check"}
        return run

sys.modules[margins_instructor.grading.grade.run_all.__module__].Runner = Passing
sys.exit(cli.main())
"""
SENTENCE = "so the margin of each point is at least this bound since we may divide by its norm"
WORDS = SENTENCE.split()
TERMS = [r"\|{a}\|", r"{a}_{n}", r"\sum_j \tau_j |{a}_j|", r"\frac{{{a}}}{{{n}}}", r"w \cdot {a}"]
TIME_NEXT = """async (key) => {
  const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
  const shown = new Promise((done) => {
    new MutationObserver(done).observe(document.getElementById("answer"), { childList: true });
  });
  press(key);
  const began = performance.now();
  press("n");
  await shown;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - began;
}"""


def proof(coin):
    """About 100 words and 16 formulas, as the model answers have."""

    def formula(terms):
        chosen = coin.choices(TERMS, k=terms)
        filled = [term.format(a=coin.choice("uvwxz"), n=coin.randint(1, 9)) for term in chosen]
        return r" \le ".join(filled)

    lines = [
        f"{' '.join(coin.sample(WORDS, 7))} ${formula(coin.randint(1, 3))}$." for _ in range(15)
    ]
    return " ".join(lines[:8]) + f"\n\n$${formula(4)}$$\n\n" + " ".join(lines[8:])


def write_class(folder, count, alike):
    """A Canvas export and its gradebook."""
    master, coin = read_master(PROBLEM_SETS / "ps1.ipynb", "ps1"), random.Random(0)
    (folder / "export").mkdir()
    roster = ["Student,ID,SIS User ID,SIS Login ID,Section,ps1 (1)", "Points Possible,,,,,20"]
    for number in range(1000, 1000 + count):
        name = "".join(coin.choices("abcdefghijklmnopqrstuvwxyz", k=8))
        notebook = copy.deepcopy(master.blank)
        for cell, model in zip(notebook.cells, master.notebook.cells, strict=True):
            if cell.source == "YOUR ANSWER HERE":
                cell.source = proof(random.Random(0) if alike else coin)
            elif "YOUR CODE HERE" in cell.source and coin.random() < 0.8:
                cell.source = re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", model.source)
        (folder / f"export/{name}al_{number}_{number}_ps1.ipynb").write_text(json.dumps(notebook))
        roster.append(f'"{name.title()}, Al",{number},S{number},u{number},A,')
    (folder / "roster.csv").write_text("\n".join(roster))


def run(*command):
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr[-3000:])
    return time.perf_counter() - began


def prepare(scripts, course, inputs):
    (course / "source/ps1").mkdir(parents=True)
    shutil.copy(PROBLEM_SETS / "ps1.ipynb", course / "source/ps1")
    run(scripts / "margins", "release", "ps1", "--course", course)
    grade = ["grade", "ps1", inputs / "export", "--roster", inputs / "roster.csv"]
    run(scripts / "python", "-P", "-c", WITHOUT_RUNNING, *grade, "--course", course)


def mark_the_rest(course):
    if (course / "gradebook.db").exists():
        with contextlib.closing(sqlite3.connect(course / "gradebook.db")) as book, book:
            book.execute(
                "UPDATE grade SET manual_score = 3, needs_manual_grade = 0 WHERE auto_score IS NULL"
            )
        return
    work = ClassworkCache(course).classwork("ps1")
    with work.ledger.editing():
        for sheet in work.sheets.values():
            for part in work.master.by_hand:
                if not sheet.marking(part, work.ledger).score:
                    file, digest = sheet.choice.copy.file.id, sheet.digests[part.id]
                    work.ledger.add(part.id, Field.SCORE, file, Score(part.points, typed=3), digest)


def time_next_answers(course, count):
    """In milliseconds."""
    command = [SCRIPTS / "margins", "mark", "--course", course, "--no-browser", "--port", "0"]
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout if "http" in line).split()[-1]
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=chromium).new_page()
                page.goto(url)
                page.wait_for_selector("#answer math")
                times = []
                for number in range(count - 1):
                    page.wait_for_timeout(150)  # far less than it takes to read a proof
                    times.append(page.evaluate(TIME_NEXT, str(1 + number % 5)))
                return times
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=200, help="students (default: 200)")
    parser.add_argument("--repeats", type=int, default=5, help="of decide (default: 5)")
    parser.add_argument("--against", type=Path, help="a checkout of 0.2, with its own .venv")
    parser.add_argument("--alike", action="store_true", help="give everyone the same proof")
    args = parser.parse_args()
    checkouts = {"this checkout": SCRIPTS}
    if args.against:
        checkouts["the other checkout"] = args.against.resolve() / ".venv/bin"
    print(f"{args.count} students, load {os.getloadavg()[0]:.1f} at the start")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_class(scratch, args.count, args.alike)
        for name, scripts in checkouts.items():
            prepare(scripts, scratch / name, scratch)
        times = sorted(time_next_answers(scratch / "this checkout", args.count))
        print(
            f"Next answer: median {statistics.median(times):.0f} ms, 95th percentile "
            f"{times[int(0.95 * len(times))]:.0f} ms, slowest {times[-1]:.0f} ms"
        )

        seconds = {name: [] for name in checkouts}
        for name, scripts in checkouts.items():
            mark_the_rest(scratch / name)
            run(scripts / "margins", "grade", "ps1", "--course", scratch / name)
        for repeat in range(args.repeats):
            decision = ["decide", "ps1", "adjust", str(1000 + repeat), "-1", "--course"]
            for name, scripts in checkouts.items():
                seconds[name].append(run(scripts / "margins", *decision, scratch / name))
    ours = statistics.median(seconds["this checkout"])
    for name, its in seconds.items():
        median = statistics.median(its)
        print(
            f"decide, {name}: median {median:.2f} s. This checkout takes {ours / median:.2f} of it."
        )


if __name__ == "__main__":
    main()
