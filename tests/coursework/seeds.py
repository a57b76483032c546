"""Try the problem sets' hidden checks on many seeds, in this process.

    python -m tests.coursework.seeds ps1 ps2 ps3 ps4 --seeds 200

Every right answer must earn full marks on every seed. With --wrong, it also lists the wrong
answers whose marks depend on the seed.
"""

import argparse
import importlib
import time
import warnings
from collections import Counter, defaultdict
from unittest import mock

import nbformat
from margins_instructor import PROBLEM_SETS

from margin_lib.coursework import checks


class ProblemSet:
    """A master's answers and hidden checks, by the id of the answer's cell."""

    def __init__(self, name):
        self.path = PROBLEM_SETS / f"{name}.ipynb"
        self.answers = importlib.import_module(f"tests.coursework.answers.{name}")
        self.model = {}
        self.checks = defaultdict(dict)
        self.scope = {}
        self.points = {}
        self.slowest = 0
        found = []
        answer = None
        for cell in nbformat.read(self.path, 4).cells:
            if cell.cell_type != "code":
                continue
            role = cell.metadata.get("nbgrader", {})
            with mock.patch.multiple(
                checks, check=lambda test: None, hidden=lambda hint: found.append, forbidden={}
            ):
                exec(cell.source, self.scope)
            if role.get("solution"):
                answer = role.grade_id
                self.model[answer] = cell.source
            elif role.get("grade"):
                self.checks[answer][role.grade_id] = found.pop()
                self.points[role.grade_id] = role.points

    def failures(self, cell, source, seeds):
        """For each seed, the checks that `source` fails. A construction needs only one seed."""
        scope = dict(self.scope)
        exec(source, scope)
        for seed in seeds if "def " in source else seeds[:1]:
            failed = []
            for name, test in self.checks[cell].items():
                began = time.process_time()
                try:
                    with warnings.catch_warnings(action="ignore"):
                        checks.run(test, scope, seed)
                except Exception:
                    failed.append(name)
                self.slowest = max(self.slowest, time.process_time() - began)
            yield failed

    def right(self):
        for cell, source in self.model.items():
            for number, answer in enumerate([source, *self.answers.RIGHT[cell]]):
                yield cell, number, answer


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="+")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--wrong", action="store_true")
    args = parser.parse_args()
    seeds = range(1, args.seeds + 1)
    unfair = False
    for name in args.names:
        problems = ProblemSet(name)
        for cell, number, source in problems.right():
            failed = Counter(c for found in problems.failures(cell, source, seeds) for c in found)
            print(f"{name} {cell}, right answer {number}: {dict(failed) or 'passed'}", flush=True)
            unfair |= bool(failed)
        print(f"{name}: the slowest check took {problems.slowest:.1f} s of processor time")
        for cell, answers in problems.answers.WRONG.items() if args.wrong else ():
            for number, (source, points) in enumerate(answers):
                earned = Counter(
                    sum(problems.points[c] for c in problems.checks[cell] if c not in failed)
                    for failed in problems.failures(cell, source, seeds)
                )
                if set(earned) != {points}:
                    print(f"{name} {cell}, wrong answer {number}, worth {points}: {dict(earned)}")
    return int(unfair)


if __name__ == "__main__":
    raise SystemExit(main())
