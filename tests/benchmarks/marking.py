"""Time each coursework command, and the marking page's next answer, on a class that has done ps1.

    uv run python -m tests.benchmarks.marking --count 200

Every student has three typed proofs of their own, and the master's answer to a task with
probability 0.8. `mark` is timed until it prints its address. The next answer is timed in Chromium,
from the key N to the frame that shows it, straight after a key that applies a rubric item.
"""

import argparse
import contextlib
import copy
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from margins_instructor import PROBLEM_SETS
from margins_instructor.grading.assignment.master import read_master
from playwright.sync_api import sync_playwright

from tests.benchmarks.grading import SCRIPTS, Seconds, timed

FIRST_ID = 1000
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


def notebook(master, coin):
    own = copy.deepcopy(master.blank)
    for cell, model in zip(own.cells, master.notebook.cells, strict=True):
        if cell.source == "YOUR ANSWER HERE":
            cell.source = proof(coin)
        elif "YOUR CODE HERE" in cell.source and coin.random() < 0.8:
            cell.source = re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", model.source)
    return json.dumps(own)


def write_class(folder, count):
    """A Canvas export, a later one with one more student, and their gradebook."""
    master = read_master(PROBLEM_SETS / "ps1.ipynb", "ps1")
    coin = random.Random(0)
    (folder / "later").mkdir()
    roster = ["Student,ID,SIS User ID,SIS Login ID,Section,ps1 (1)", "Points Possible,,,,,20"]
    for number in range(FIRST_ID, FIRST_ID + count + 1):
        if number == FIRST_ID + count:
            shutil.copytree(folder / "later", folder / "export")
        name = "".join(coin.choices("abcdefghijklmnopqrstuvwxyz", k=8))
        (folder / f"later/{name}al_{number}_{number}_ps1.ipynb").write_text(notebook(master, coin))
        roster.append(f'"{name.title()}, Al",{number},S{number},u{number},A,')
    (folder / "roster.csv").write_text("\n".join(roster))


@contextlib.contextmanager
def marking_page(course):
    """Its address, and the time until that was printed."""
    command = [SCRIPTS / "margins", "mark", "--course", course, "--no-browser", "--port", "0"]
    began = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stdout if "http" in line).split()[-1]
            times = server.cpu_times()
            yield url, Seconds(time.perf_counter() - began, times.user + times.system)
        finally:
            server.terminate()


def time_next_answers(url, count):
    """In milliseconds."""
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(url)
        page.wait_for_selector("#answer math")
        times = []
        for number in range(count):
            page.wait_for_timeout(150)  # far less than it takes to read a proof
            times.append(page.evaluate(TIME_NEXT, str(1 + number % 5)))
        return times


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=200, help="students (default: 200)")
    args = parser.parse_args()
    commands = {
        "release": "release ps1",
        "grade": "grade ps1 export --roster roster.csv",
        "grade again": "grade ps1 export",
        "grade one more": "grade ps1 later",
        "decide": f"decide ps1 adjust {FIRST_ID} -1",
    }
    print(f"{args.count} students, load {os.getloadavg()[0]:.1f}")
    print(f"{'':20}{'clock':>10}{'processor':>12}")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_class(scratch, args.count)
        for name, words in commands.items():
            seconds = timed((scratch, ["margins", *words.split(), "--course", "course"]))
            print(f"{name:20}{seconds}", flush=True)
        with marking_page(scratch / "course") as (url, seconds):
            print(f"{'mark':20}{seconds}", flush=True)
            times = time_next_answers(url, args.count)
    print(f"Next answer: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
