"""Time what a student waits for, each in a new process.

    python -m tests.benchmarks.students [WORD ...]

Processor time, the least of three runs. With words, only the rows whose names hold one of them.
"""

import os
import resource
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from margin_lib.practice import subjects
from margin_lib.practice.history import Attempt

RUNS = 3
MARGINS = str(Path(sys.executable).with_name("margins"))
TABLE_ROWS = 150, 20_000
PRACTICE = """
from pathlib import Path
from margin_lib.practice import jupyter, machine
event = {{"kind": "open", "day": "2027-06-01", "place": {{"mode": "review", "lessons": []}}}}
machine.answer(event, Path("{}").read_text().split(), [])
"""


def python(code):
    return [sys.executable, "-c", f"import margin_lib as ml\n{code}"]


def survey(n):
    """Measurements, counts and categories, with a label that depends on all three kinds."""
    rng = np.random.default_rng(n)
    frame = pd.DataFrame(rng.normal(size=(n, 8)).round(3)).add_prefix("m")
    frame = frame.join(pd.DataFrame(rng.poisson(3, size=(n, 14))).add_prefix("q"))
    frame["region"] = rng.choice(["north", "south", "east", "west"], n)
    score = frame.m0 + frame.q0 / 2 + (frame.region == "north") + rng.normal(size=n)
    return frame.assign(kind=np.where(score > score.median(), "yes", "no"))


def term_of_practice():
    """Ten attempts at every question."""
    templates = [template for lesson in subjects.lessons() for template in lesson.templates]
    for template in templates:
        for count in range(1, 11):
            day = date(2027, 2, 1) + timedelta(days=9 * count)
            yield Attempt(template.name, count, day, count, is_right=count % 3 > 0).entry


def commands(folder):
    yield "import numpy, for comparison", [sys.executable, "-c", "import numpy"]
    yield "import margin_lib", python("")
    for command in "lab", "copy", "update":
        yield f"margins {command} --help", [MARGINS, command, "--help"]
    yield "margins copy, to a new folder", ["sh", "-c", f'"{MARGINS}" copy new-$$']
    yield "margins copy, up to date", [MARGINS, "copy", "same"]
    subprocess.run([MARGINS, "new", "edition"], cwd=folder, check=True, capture_output=True)
    yield "margins update, up to date", [MARGINS, "update", "edition"]
    lab = "from margin_lib.labs import perceptron\nperceptron.step_through()"
    yield "a lab's first frame", python(lab)
    for name, entries in ("none", []), ("a term", term_of_practice()):
        (folder / name).write_text("\n".join(entries))
        yield f"practice, with a record of {name}", python(PRACTICE.format(name))
    for n in TABLE_ROWS:
        survey(n).to_csv(folder / f"{n}.csv", index=False)
        yield f"read_table, {n:,} rows", python(f"ml.read_table('{n}.csv', 'kind')")
        yield f"margin_report, {n:,} rows", python(f"ml.margin_report('{n}.csv', label='kind')")


def seconds(command, folder):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime


if __name__ == "__main__":
    print("| In a new process | Seconds |\n| --- | --: |")
    with tempfile.TemporaryDirectory() as name:
        for title, command in commands(Path(name)):
            if any(word in title for word in sys.argv[1:] or [""]):
                least = min(seconds(command, name) for _ in range(RUNS))
                print(f"| {title} | {least:.2f} |", flush=True)
