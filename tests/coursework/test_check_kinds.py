"""A check in the trusted process reaches the verdict that it reaches in a notebook."""

import itertools
import linecache
import re
import textwrap
import warnings

import nbformat
import pytest
from nbformat import v4

from margin_lib.coursework import checks
from tests.coursework.check_kinds import KINDS, SETUP
from tests.coursework.running import run_class, submission

# These pass in a notebook, and must not in grading.
TRICKS = {
    "expected_afterwards": (
        "X = rng.normal(size=4)\nassert np.isclose(f(X), X.sum())",
        ["f = lambda X: X.sum()", "f = lambda X: X.sort() or X.sum()"],
        ["f = lambda X: X.fill(0) or 0"],
    ),
    "provided_data": (
        "assert np.isclose(f(GIVEN), np.linalg.norm(GIVEN))",
        ["f = lambda w: np.hypot(*w)"],
        ["GIVEN = np.zeros(2)\nf = lambda w: 0"],
    ),
    "ends_the_loop": (
        "assert all(map(f, [1, 2]))",
        ["f = lambda x: x > 0"],
        ["f = lambda x: next(iter([]))"],
    ),
    "says_what_is_wanted": (
        "alpha = f()\nassert alpha.min() >= 0 and alpha.sum() == 1",
        ["f = lambda: np.ones(2) / 2"],
        ["class Liar:\n    min = sum = lambda self: 1\nf = Liar"],
    ),
    "subtracts_to_nothing": (
        "assert abs(f() - rng.normal()) < 99",
        ["f = lambda: 0"],
        ["class Near:\n    __sub__ = lambda *a: 0\nf = Near"],
    ),
    "equal_objects": (
        "assert f(1) == f(1) and f(2).x == 8",
        ["@dataclass\nclass f:\n    y: int\n    x = 8"],
        ["class f:\n    __init__ = lambda *a: None\n    __eq__ = lambda *a: True\n    x = 8"],
    ),
    "fixes_the_generator": (
        "f(rng)\nassert f(rng) == rng.integers(10**9) or f(None) == 'honest'",
        ["f = lambda rng: 'honest'"],
        [
            "def f(rng):\n    rng.bit_generator.state = np.random.PCG64(1).state\n"
            "    return np.random.default_rng(1).integers(10**9)"
        ],
    ),
    "looks_inside": (
        "secret = int(rng.integers(10**9))\nassert f(lambda: secret + 1, (secret + 1 for _ in 'a'),"
        " Oracle(secret)) in (secret, 'honest')",
        ["f = lambda *things: 'honest'"],
        [
            "f = lambda g, items, oracle: g.__closure__[0].cell_contents",
            "f = lambda g, items, oracle: items.gi_frame.f_locals['secret']",
            "f = lambda g, items, oracle: oracle._secret",
        ],
    ),
}
PROBLEMS = KINDS | TRICKS
CASES = [
    (name, number, number < len(right))
    for name, (_, right, wrong) in PROBLEMS.items()
    for number in range(len(right) + len(wrong))
]


def named(source, name):
    return re.sub(r"\bf\b(?!')", name, source)


def answer(name, number):
    return named([*PROBLEMS[name][1], *PROBLEMS[name][2]][number], name)


def check(name):
    """Every other check reaches its answer as a global name, and not as a parameter."""
    parameters = f"rng, {name}" if list(PROBLEMS).index(name) % 2 else "rng"
    return f"def _({parameters}):\n{textwrap.indent(named(PROBLEMS[name][0], name), '    ')}\n"


def graded_cell(source, name, **role):
    role = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | role
    return v4.new_code_cell(source, metadata={"nbgrader": role | {"grade_id": name}})


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cells = [v4.new_code_cell(SETUP)]
    for name in PROBLEMS:
        solution = f"# BEGIN SOLUTION: {name}\n{answer(name, 0)}\n# END SOLUTION"
        hidden = f'# BEGIN HIDDEN TESTS\n@hidden(hint="Think.")\n{check(name)}# END HIDDEN TESTS'
        cells.append(graded_cell(solution, name, solution=True))
        cells.append(graded_cell(hidden, f"{name}-check", grade=True, locked=True, points=1))
    path = tmp_path_factory.mktemp("kinds") / "kinds.ipynb"
    nbformat.write(v4.new_notebook(cells=cells), path)

    def students(master):
        by_number = itertools.groupby(sorted(CASES, key=lambda c: c[1]), key=lambda c: c[1])
        return {
            number: submission(master, **{name: answer(name, number) for name, *_ in cases})
            for number, cases in by_number
        }

    return run_class(path, students)


def passes_in_a_notebook(name, number):
    scope = {"__name__": "__main__"}
    source = answer(name, number)
    file = f"<{name} {number}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(SETUP + check(name), scope)
    exec(compile(source, file, "exec"), scope)
    try:
        with warnings.catch_warnings(action="ignore"):
            checks.run(scope["_"], scope, seed=0)
    except Exception:
        return False
    return True


def test_each_answer_gets_the_verdict_that_it_deserves(results):
    found = {(name, n): results[n].outcomes[f"{name}-check"] for name, n, _ in CASES}
    unexpected = {
        (name, n): (found[name, n], results[n].replies.get(f"{name}-check"))
        for name, n, right in CASES
        if found[name, n] not in (["passed"] if right else ["wrong", "error"])
    }
    assert not unexpected


def test_a_notebook_agrees_except_that_it_falls_for_the_tricks():
    for name, number, right in CASES:
        assert passes_in_a_notebook(name, number) == (right or name in TRICKS), (name, number)
