"""Checks for lesson 5."""

import sys
from types import FrameType
from typing import Any

import numpy as np

import margin_lib as ml
from margin_lib.exercises.checking import Wrong, call, compare, expect, labelled_points, numbers
from margin_lib.exercises.claims import expect_false_claims
from margin_lib.exercises.samples import hard_margin_or_hint
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

SOLVER_ERROR = 1e-5  # relative; a count this close to the computed bound is equal to it
LONG_RUN = 200  # updates; a formula takes far fewer lines than this, and a loop takes more

# For each claim of the exercise: whether it is true, and a question that settles it.
CLAIMS = {
    1: (False, "Carry out claim 1 by hand. What happens at the very first point?"),
    2: (True, "Write w as the sum of all the updates so far."),
    3: (False, "Update w = (1, 0) on the positive point (−0.1, 5), and find both distances."),
    4: (True, "Start from w = 0. Does halving every update change the sign of any score?"),
    5: (False, "Take a point with functional margin 0.5. What is each loss there?"),
    6: (False, "What else in Theorem 5.1 changes when every point is doubled?"),
}


@exercise
def by_hand(w: Any, b: Any, updates: Any) -> str:
    X = np.array([[1], [2]])
    y = np.array([-1, 1])
    run = ml.perceptron(X, y, intercept=True)
    found = [float(numbers(w, "Your w", ())), float(numbers(b, "Your b", ()))]
    mistakes = {
        "That is the end of the first epoch. Continue until a whole epoch has no update.": (
            run.w_history[2, 0],
            run.b_history[2],
        ),
        "Nothing has moved. Is a functional margin of 0 an error?": (0, 0),
        "That classifier gets both points wrong. An update adds y x to w, and y to b.": (
            -run.w[0],
            -run.b,
        ),
    }
    otherwise = (
        "Keep a table of (w, b). An error at x = 1 subtracts (1, 1), and one at x = 2 adds (2, 1)."
    )
    visited = np.column_stack([run.w_history, run.b_history]).tolist()
    least = ml.functional_margins(X, y, [found[0]], found[1]).min()
    if least > 0:
        otherwise = f"That separates the points, but the perceptron never reaches it. {otherwise}"
    elif found in visited and least == 0:
        otherwise = "One point is exactly on that boundary, which is an error. Keep going."
    elif found in visited:
        otherwise = "The run does reach that (w, b), but one point is still an error. Keep going."
    expect(found, (run.w[0], run.b), mistakes, otherwise)
    expect(
        updates,
        run.updates,
        {},
        "w and b are right. Count each visit that changed them, including the first.",
        "The number of updates",
    )
    return "The extended points (1, 1) and (2, 1) are only 18° apart, so their margin is small."


@exercise
def find_the_flaws(false: Any) -> str:
    expect_false_claims(false, CLAIMS)
    return (
        "An update needs a functional margin of 0 or less, and it can move the boundary far past "
        "the point. Rescaling the points or the updates changes nothing that matters."
    )


def _repeats(w: Array, x: Array, y: float) -> int:
    count = 0
    while y * (w + count * y * x) @ x <= 0:
        count += 1
    return count


def _lines_run(function: Any, **inputs: Any) -> int:
    """How many lines of the function's own file one call runs. A loop's lines count each time."""
    own_file = getattr(getattr(function, "__code__", None), "co_filename", None)
    count = 0

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal count
        count += event == "line"
        return trace if frame.f_code.co_filename == own_file else None

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        call(function, **inputs)
    finally:
        sys.settrace(previous)
    return count


@exercise
def repeats(function: Any) -> str:
    examples: list[tuple[list[float], list[float], float]] = [
        ([-5, 0], [1, 1], 1),
        ([7, 2], [2, 1], -1),
        ([-6, -8], [3, 4], 1),
        ([1, 0], [1, 1], 1),
        ([0, 0], [3, 4], -1),
        ([9, 1], [1, 1], 1),
        ([100, -3, 8], [0.5, 0.25, 0], -1),
    ]
    compare(
        function,
        [{"w": np.array(w, float), "x": np.array(x, float), "y": y} for w, x, y in examples],
        _repeats,
        {
            "One update need not be enough.": lambda w, x, y: float(y * w @ x <= 0),
            "A point that lands exactly on the boundary is still an error.": (
                lambda w, x, y: max(0, np.ceil(-y * w @ x / (x @ x)))
            ),
            "A point that is already correct needs no updates, never a negative number.": (
                lambda w, x, y: np.floor(-y * w @ x / (x @ x)) + 1
            ),
            "This point is already correct. int rounds towards zero, not down.": (
                lambda w, x, y: max(0, int(-y * w @ x / (x @ x)) + 1)
            ),
            "Each update adds the square of ‖x‖ to the margin.": (
                lambda w, x, y: max(0, np.floor(-y * w @ x / np.linalg.norm(x)) + 1)
            ),
            "That many updates do not take the point past the boundary. Count one more.": (
                lambda w, x, y: max(0, _repeats(w, x, y) - 1)
            ),
            "The number of updates is a whole number.": (
                lambda w, x, y: max(0, -y * w @ x / (x @ x))
            ),
            "Rounding up and then adding 1 is one too many, unless the ratio is a whole number.": (
                lambda w, x, y: max(0, np.ceil(-y * w @ x / (x @ x)) + 1)
            ),
            "Your function does not use the label.": lambda w, x, y: _repeats(w, x, 1),
        },
        "How far below zero is the functional margin, and how much does each update add?",
    )
    if _lines_run(function, w=np.array([-2.0 * LONG_RUN, 0]), x=np.ones(2), y=1) >= LONG_RUN:
        raise Wrong(
            "Your counts are right, but your function makes the updates one at a time. Find a "
            "formula: every update adds the same amount to the functional margin."
        )
    return "No fixed number of updates is enough: the longer w is, the less one point can turn it."


@exercise
def tight(X: Any, y: Any) -> str:
    X, y = labelled_points(X, y, d=None)
    fit = hard_margin_or_hint(
        X,
        y,
        intercept=False,
        not_separable="No w separates this sample, so the theorem does not apply to it.",
        too_narrow="This margin is too narrow to compute. Try a simpler sample.",
    )
    bound = np.linalg.norm(X / fit.margin, axis=1).max() ** 2
    run = ml.perceptron(X, y, intercept=False, max_updates=10_000)
    if not run.converged:
        raise Wrong("That takes more than 10,000 updates. Try a smaller sample.")
    if run.updates < bound * (1 - SOLVER_ERROR):
        raise Wrong(
            f"The bound is {bound:.7g}, and the number of updates is {run.updates}. The upper "
            "bound on ‖w‖ is exact only if every update is on a point of length R that scores "
            "exactly 0."
        )
    if run.updates < 5:
        raise Wrong(f"The bound is met exactly, but it is only {run.updates}. Try more dimensions.")
    return (
        f"{run.updates} updates, and (R/γ*)² = {bound:.4g}. So the theorem would be false if "
        "its bound were multiplied by any constant below 1."
    )
