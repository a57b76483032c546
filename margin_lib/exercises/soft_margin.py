"""Checks for lesson 7."""

from typing import Any

import numpy as np

import margin_lib as ml
from margin_lib.exercises.checking import Wrong, compare, expect, labelled_points, numbers
from margin_lib.exercises.claims import expect_false_claims
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

ON_THE_BOUNDARY = 1e-9  # A functional margin this close to 0 is 0, and so is an error.


@exercise
def by_hand(slack: Any, objective: Any) -> str:
    X = np.array([[2, 1], [1, 0.5], [0, 0.5], [1, 1]])
    y = np.array([1, 1, -1, -1])
    w = np.array([1, 2])
    b = -1.5
    C = 2
    margins = ml.functional_margins(X, y, w, b)
    right = np.maximum(0, 1 - margins)
    expect(
        slack,
        right,
        {
            "Slack is never negative. A point outside the band has slack 0.": 1 - margins,
            "Slack starts at the edge of the band, not at the boundary.": np.maximum(0, -margins),
            "Those are distances. Slack is in units of score.": right / np.linalg.norm(w),
            "Multiply each score by its label. Two of the points are negative.": (
                np.maximum(0, 1 - y * margins)
            ),
            "Those are the functional margins. How far below 1 is each?": margins,
            "The score includes b.": np.maximum(0, 1 - y * (X @ w)),
        },
        "Work out y (w·x + b) for each point. How far below 1 is it?",
        "The list of slacks",
    )
    penalty = C * right.sum()
    expect(
        objective,
        w @ w / 2 + penalty,
        {
            "The first term is half of ‖w‖².": w @ w + penalty,
            "The first term uses the square of ‖w‖.": np.linalg.norm(w) / 2 + penalty,
            "The intercept is not penalised.": (w @ w + b**2) / 2 + penalty,
            "The total slack is multiplied by C.": w @ w / 2 + right.sum(),
            "C multiplies the total slack, not its mean.": w @ w / 2 + penalty / len(y),
        },
        "The slacks are right. Add ‖w‖²/2 to C times their total.",
        "The objective",
    )
    return "Three of the four points have slack, and only one of them is an error."


@exercise
def pegasos_by_hand(after_first: Any, after_second: Any) -> str:
    lam = 0.5
    w = np.array([1.0, -1.0])
    z = np.array([1.0, 0.5])  # the first point's y x
    first = (1 - 1 / 4) * w + z / (4 * lam)
    expect(
        after_first,
        first,
        {
            "The point is classified correctly, but is its functional margin below 1?": w * 3 / 4,
            "The subgradient also has the term λw, which shrinks w.": w + z / (4 * lam),
            "Check the sign: the step adds η y x, and y = −1.": w * 3 / 4 - z / (4 * lam),
            "Three steps are done, so this step has t = 4, and not 3.": w * 2 / 3 + z / (3 * lam),
            "The learning rate is 1/(λt), not 1/t.": w * (1 - lam / 4) + z / 4,
        },
        "Find the learning rate at t = 4, and compare the point's functional margin with 1.",
        "Your w after step 4",
    )
    expect(
        after_second,
        (1 - 1 / 5) * first,
        {
            "The first step is right. Even when the hinge loss is 0, the term λw remains.": first,
            "The first step is right. The learning rate changes at t = 5.": first * 3 / 4,
            "The first step is right. Is the second point's functional margin below 1?": (
                first * 4 / 5 + np.array([2, 1]) / (5 * lam)
            ),
        },
        "The first step is right. Repeat it from the new w, with t = 5.",
        "Your w after step 5",
    )
    return "Every step shrinks w. Only a point with functional margin below 1 is added to it."


@exercise
def intercepts(function: Any) -> str:
    rng = np.random.default_rng(7)
    samples = [
        (np.array([[0.0], [1], [3]]), np.array([-1.0, 1, 1]), 0.5),
        (np.array([[-4.0], [0], [1], [2]]), np.array([-1.0, -1, 1, 1]), 0.5),
        (np.array([[-2.0], [0], [1], [5]]), np.array([-1.0, -1, 1, 1]), 0.5),
    ]
    for C in 0.01, 0.1, 1.0:
        y = np.resize([1.0, -1.0], 12)
        samples += [(rng.normal(size=(12, 3)) + y[:, None] / 2 + 1, y, C)]
    cases = [
        {"X": X, "y": y, "alpha": ml.soft_margin(X, y, C=C, intercept=True).alpha.copy(), "C": C}
        for X, y, C in samples
    ]

    def right(X: Array, y: Array, alpha: Array, C: float) -> tuple[float, float]:
        return ml.soft_margin(X, y, C=C, intercept=True).b_range

    def on_the_edge(X: Array, y: Array, alpha: Array) -> Array:
        """For each point, the intercept that puts it on its edge of the band."""
        return y - X @ ((alpha * y) @ X)

    def extremes(X: Array, y: Array, alpha: Array, C: float) -> tuple[float, float]:
        b = on_the_edge(X, y, alpha)[alpha > 0]
        return b.min(), b.max()

    def only_support(X: Array, y: Array, alpha: Array, C: float) -> tuple[float, float]:
        b = on_the_edge(X, y, alpha)
        free = (alpha > 0) & (alpha < C)
        return b[free | (alpha * y < 0)].max(), b[free | (alpha * y > 0)].min()

    def tightest(b: Array, y: Array, alpha: Array, C: float) -> tuple[float, float]:
        lower = np.where(y > 0, alpha < C, alpha > 0)
        upper = np.where(y > 0, alpha > 0, alpha < C)
        return b[lower].max(), b[upper].min()

    compare(
        function,
        cases,
        right,
        {
            "Return the lowest intercept first.": lambda *case: right(*case)[::-1],
            "That is the midpoint. Return both ends.": lambda *case: np.mean(right(*case)),
            "Check your w. Each of its terms has the label as a factor.": (
                lambda X, y, alpha, C: tightest(y - X @ (alpha @ X), y, alpha, C)
            ),
            "The edge of a negative point has score −1, and not +1.": (
                lambda X, y, alpha, C: tightest(1 - X @ ((alpha * y) @ X), y, alpha, C)
            ),
            "That is the midpoint twice. Return the two ends.": (
                lambda *case: [np.mean(right(*case))] * 2
            ),
            "A point with α = 0 bounds b too: it must stay out of the band.": only_support,
            "Every bound must hold at once, so take the tightest from each side.": extremes,
        },
        "For each label, does α < C put a lower or an upper bound on b? And α > 0?",
    )
    return "It finds the whole interval, which shrinks to a point when a multiplier is free."


@exercise
def dearer_and_worse(X: Any, y: Any, small_C: Any, large_C: Any) -> str:
    X, y = labelled_points(X, y, d=None, intercept=True)
    penalties = [float(numbers(C, "Each penalty", ())) for C in (small_C, large_C)]
    if not 0 < penalties[0] < penalties[1]:
        raise Wrong("Choose two different positive penalties, and give the smaller one first.")
    try:
        fits = [ml.soft_margin(X, y, C=C, intercept=True) for C in penalties]
    except ml.Uncertified as problem:
        raise Wrong(str(problem)) from None
    few, many = (int(np.sum(fit.slack >= 1 - ON_THE_BOUNDARY)) for fit in fits)
    found = (
        f"As C rises, the total slack goes from {fits[0].slack.sum():.4g} to "
        f"{fits[1].slack.sum():.4g}, and the number of errors from {few} to {many}."
    )
    if many == 0:
        raise Wrong(f"{found} The larger C separates your sample, so it has no errors.")
    if many <= few and X.shape[1] == 1 and all(fit.w.any() for fit in fits):
        small, large = (-fit.b / fit.w[0] for fit in fits)
        raise Wrong(
            f"{found} The boundary is at {small:z.2f} for the smaller C, and at {large:z.2f} for "
            "the larger. A point on the boundary is an error. Which boundary would give fewer "
            "errors, and where must the outermost points be for a very small C to choose it?"
        )
    if many <= few:
        raise Wrong(f"{found} Start from the five points on a line that the exercise gives.")
    return f"{found} The objective penalises slack, and does not count errors."


@exercise
def find_the_flaws(false: Any, distance: Any) -> str:
    expect_false_claims(
        false,
        {
            1: (False, "What is the functional margin of a point with slack 0.5?"),
            2: (False, "Is slack measured in units of score, or of length?"),
            3: (True, "Can a point with α < C have a functional margin below 1?"),
            4: (False, "What does that formula give for a correct point inside the band?"),
            5: (True, "What is the least slack that an error can have?"),
            6: (False, "What does the objective gain from a negative slack, if that is allowed?"),
        },
    )
    expect(
        distance,
        0.5 / 4,
        {
            "That is the slack, a difference of scores. Turn it into a length.": 0.5,
            "With a longer w, the same slack is a shorter distance.": 0.5 * 4,
            "Divide by ‖w‖, and not by its square.": 0.5 / 4**2,
            "That is the half-width of the band.": 1 / 4,
        },
        "You have found the false claims. The score changes by ‖w‖ for each unit of distance.",
        "The distance",
    )
    return (
        "The point is correct, and halfway between its edge and the boundary. The hinge loss is "
        "max(0, 1 − y f(x)), and ξ ≥ 0 stops points outside the band from lowering the objective."
    )
