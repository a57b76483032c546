"""Checks for lesson 2."""

from typing import Any

import numpy as np

import margin_lib as ml
from margin_lib.exercises import rounding
from margin_lib.exercises.checking import Wrong, compare, expect, labelled_points, numbers, shown
from margin_lib.exercises.verdict import exercise

MOST_ILL_CONDITIONED = 1e6  # beyond this, two points are too nearly parallel to solve X w = y


@exercise
def by_hand(w: Any, margin: Any) -> str:
    X = np.array([[4, 0], [0, -3], [1, 2]])
    y = np.array([1, -1, 1])
    fit = ml.hard_margin(X, y, intercept=False)
    w = numbers(w, "Your w*", (2,))
    margins = ml.functional_margins(X, y, w)
    if margins.min() < 1 - rounding.NEARLY:
        worst = margins.argmin()
        otherwise = (
            f"Your w is not feasible: the point {shown(X[worst])} has functional margin "
            f"{margins[worst]:.3g}. Check its constraint in your sketch."
        )
    elif margins.min() > 1 + rounding.NEARLY:
        otherwise = "Your w is feasible, but no constraint is active, so it can be made shorter."
    else:
        otherwise = (
            "Your w is feasible, and a constraint is active. Can you move along that constraint's "
            "line to a shorter feasible w?"
        )
    not_unit = (
        "The direction is right. But w* is not a unit vector: its smallest functional margin is 1."
    )
    expect(w, fit.w, {not_unit: fit.w * fit.margin}, otherwise, "Your w*")
    expect(
        margin,
        fit.margin,
        {
            "w is right, and that is its length. A short w means a wide margin.": 1 / fit.margin,
            "w is right, and that is the width of the whole band. The margin is half.": (
                2 * fit.margin
            ),
            "w is right, and that is its functional margin. We want the geometric one.": 1,
            "w is right. Is a square root missing?": fit.margin**2,
        },
        "w is right. Theorem 2.1 turns its length into the margin.",
        "The margin",
    )
    return "Two constraints are active at w*, and the third is inactive."


@exercise
def shortest_multiple(function: Any) -> str:
    rng = np.random.default_rng(2)
    cases = [
        {"X": np.array([[2.0, 0], [0, -1]]), "y": np.array([1.0, -1]), "w": np.array([3.0, 4])}
    ]
    for n, d, length in (6, 3, 0.01), (30, 5, 100):
        X = rng.normal(size=(n, d))
        w = length * rng.normal(size=d)
        cases.append({"X": X, "y": np.sign(X @ w), "w": w})
    margins = ml.functional_margins
    compare(
        function,
        cases,
        lambda X, y, w: w / margins(X, y, w).min(),
        {
            "That has length 1. It is the smallest functional margin that should be 1.": (
                lambda X, y, w: w / np.linalg.norm(w)
            ),
            "Dividing by the geometric margin works only if w has length 1.": (
                lambda X, y, w: w / ml.sample_margin(X, y, w)
            ),
            "That gives the farthest point functional margin 1, and the others less than 1.": (
                lambda X, y, w: w / margins(X, y, w).max()
            ),
            "A negative point has a negative score. Use the labels.": (
                lambda X, y, w: w / (X @ w).min()
            ),
            "A feasible w may have a shorter feasible multiple.": (
                lambda X, y, w: w / min(1, margins(X, y, w).min())
            ),
            "The factor is upside down: a w with large margins must become shorter.": (
                lambda X, y, w: w * margins(X, y, w).min()
            ),
            "That is the factor. Return the vector.": lambda X, y, w: 1 / margins(X, y, w).min(),
        },
        "What does multiplying w by c do to its smallest functional margin?",
    )
    return "Each separating direction has one such vector, and its length is 1/γ(w)."


@exercise
def two_interpolators(X: Any, y: Any) -> str:
    X, y = labelled_points(X, y)
    if len(y) != 2:
        raise Wrong(f"Give exactly two points, not {len(y)}.")
    if np.linalg.cond(X) > MOST_ILL_CONDITIONED:
        raise Wrong(
            "Your points are on one line through the origin, or nearly, so X w = y has "
            "no unique solution."
        )
    exact = np.linalg.solve(X, y)
    fit = ml.hard_margin(X, y, intercept=False)
    if len(fit.on_margin) == 2:
        raise Wrong(
            f"Both are {shown(exact)}, because both constraints are active at w*. In the "
            "lab, what made a constraint inactive?"
        )
    return (
        f"X w = y gives {shown(exact)}, with margin {ml.sample_margin(X, y, exact):.3g}, and w* is "
        f"{shown(fit.w)}, with margin {fit.margin:.3g}. The equation forces both points to be "
        "equally far from the boundary, and this makes the margin smaller."
    )
