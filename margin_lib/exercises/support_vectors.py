"""Checks for lesson 6."""

from typing import Any

import numpy as np

import margin_lib as ml
from margin_lib import datasets
from margin_lib.exercises.checking import Wrong, compare, expect, labelled_points, numbers
from margin_lib.exercises.claims import expect_false_claims
from margin_lib.exercises.rounding import equal
from margin_lib.exercises.samples import hard_margin_or_hint
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

NEGLIGIBLE = 1e-6  # A multiplier this small beside the largest is 0, up to the solver's accuracy.

# Hints that more than one check gives.
SIGN_OF_W = "w points towards the positive class."
SIGN_OF_B = "w is right. Check the sign of b: the score is w·x + b."
SIGN_OF_ALPHA = "A multiplier is never negative. The sign belongs to the label."


def _about_direction(w: Any, right: Array) -> str:
    """The hint for a w that is none of the likely mistakes."""
    w = numbers(w, "Your w", right.shape)
    if equal(w * np.linalg.norm(right), right * np.linalg.norm(w)).all() and w.any():
        return "Your w has the right direction, but not the right length. It needs ‖w‖ = 1/margin."
    return "Sketch the hulls. w is parallel to the shortest segment between them."


@exercise
def from_the_hulls(w: Any, b: Any) -> str:
    X = np.array([[0, 0], [-1, 1], [1, 3], [3, 1], [4, 4]])
    y = np.array([-1, -1, 1, 1, 1])
    fit = ml.hard_margin(X, y, intercept=True)
    expect(
        w,
        fit.w,
        {
            "The direction is right, but the margin is half the distance between the hulls.": (
                fit.w / 2
            ),
            "The direction is right, but your w has length 1. It needs ‖w‖ = 1/margin.": (
                fit.w * fit.margin
            ),
            "That is the segment between the hulls. Scale it so that ‖w‖ = 1/margin.": (2, 2),
            SIGN_OF_W: -fit.w,
        },
        _about_direction(w, fit.w),
        "Your w",
    )
    expect(
        b,
        fit.b,
        {SIGN_OF_B: -fit.b},
        "w is right. Choose b so that the midpoint of the shortest segment has score 0.",
        "Your b",
    )
    return "The hulls are 2√2 apart, so the margin is √2."


@exercise
def dual_by_hand(alpha: Any, w: Any) -> str:
    X = np.array([[1, 0], [1, -1]])
    y = np.array([1, -1])
    fit = ml.hard_margin(X, y, intercept=False)
    expect(
        alpha,
        fit.alpha,
        {
            "The product of α₁ and α₂ in g is multiplied by the labels y₁ y₂.": (1, 0),
            "The double sum in g has a factor 1/2 in front of it.": fit.alpha / 2,
            "Your g has no term in α₁ α₂. The double sum includes the pairs with i ≠ j.": (1, 0.5),
            "Check the order: α₁ belongs to the positive point.": fit.alpha[::-1],
            "There is no intercept here, so Σ α y = 0 is not a constraint.": (2, 2),
            SIGN_OF_ALPHA: fit.alpha * y,
        },
        "Write g as a quadratic in α₁ and α₂, and set both partial derivatives to 0.",
        "The list of multipliers",
    )
    expect(
        w,
        fit.w,
        {"α is right. Each term of w also has the label y as a factor.": fit.alpha @ X},
        "α is right. Use stationarity to find w.",
        "Your w",
    )
    return "Both objectives equal 5/2, so the duality gap is 0."


@exercise
def by_hand(w: Any, b: Any, alpha: Any) -> str:
    X = np.array([[1, 1], [5, 0], [5, 4], [7, 1]])
    y = np.array([-1, 1, 1, 1])
    fit = ml.hard_margin(X, y, intercept=True)
    scale = "The direction is right. Scale w so that ‖w‖ is 1 over the margin"
    expect(
        w,
        fit.w,
        {
            f"{scale}, which is half the distance between the hulls.": fit.w / 2,
            f"{scale}: yours has length 1.": fit.w * fit.margin,
            SIGN_OF_W: -fit.w,
            "The nearest point of the positive hull need not be a data point.": (
                2 * (X[1] - X[0]) / np.sum((X[1] - X[0]) ** 2)
            ),
        },
        _about_direction(w, fit.w),
        "Your w",
    )
    expect(
        b,
        fit.b,
        {SIGN_OF_B: -fit.b},
        "w is right. Choose b so that the negative point scores exactly −1.",
        "Your b",
    )
    expect(
        alpha,
        fit.alpha,
        {
            "Those weights give the right points of the hulls. Scale them to add up to ‖w‖².": (
                2 * fit.alpha / fit.alpha.sum()
            ),
            SIGN_OF_ALPHA: fit.alpha * y,
            "The proportions are right, but each class has only half of Σ α = ‖w‖².": 2 * fit.alpha,
            "The nearest point is not the middle of the triangle's side, so its two ends have "
            "different weights.": [1 / 8, 1 / 16, 1 / 16, 0],
            "Swap two of them: the nearer end of the side has more weight.": (
                fit.alpha[[0, 2, 1, 3]]
            ),
        },
        "w and b are right. Which α must be 0? Find the others from Σ α y = 0 and Σ α y x = w.",
        "The list of multipliers",
    )
    return "The multipliers are proportional to the weights of the closest pair of the hulls."


@exercise
def ceiling(function: Any) -> str:
    rng = np.random.default_rng(6)
    X, y = datasets.three_points()
    cases = [{"X": X, "y": y, "alpha": np.array(a)} for a in ([2.0, 0, 2], [1.0, 3, 4])]
    for n, d in (6, 3), (20, 5):
        y = np.resize([1.0, -1.0, 1.0], n)
        alpha = rng.random(n)
        alpha[y > 0] *= alpha[y < 0].sum() / alpha[y > 0].sum()
        cases += [{"X": rng.normal(size=(n, d)) + 2 * y[:, None], "y": y, "alpha": alpha}]

    def length(X: Array, y: Array, alpha: Array) -> float:
        return float(np.linalg.norm((alpha * y) @ X))

    def right(X: Array, y: Array, alpha: Array) -> float:
        return length(X, y, alpha) / alpha.sum()

    def unweighted(X: Array, y: Array, alpha: Array) -> float:
        return float(np.linalg.norm(X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0))) / 2

    compare(
        function,
        cases,
        right,
        {
            "That is the distance between the two points. The band must fit between them, and "
            "the margin is half its width.": (lambda *case: 2 * right(*case)),
            "Those are plain averages. Weight each point by its α.": unweighted,
            "Each class holds only half of the total weight.": lambda *case: right(*case) / 2,
            "1/‖w(α)‖ is the margin only at the optimum. Doubling α should not change your "
            "answer.": (lambda *case: 1 / length(*case)),
            "The weights of an average add up to 1 within each class, and these do not yet.": (
                lambda *case: length(*case) / 2
            ),
        },
        "Average each class with the weights α. How wide a band fits between the two averages?",
    )
    return (
        "The upper bound is ‖Σ α y x‖ / Σ α. A classifier whose margin reaches it is optimal. "
        "That is how ml.hard_margin checks each of its answers."
    )


@exercise
def idle_on_the_edge(X: Any, y: Any) -> str:
    X, y = labelled_points(X, y, intercept=True)
    if len(X) != 3 or len(np.unique(X, axis=0)) != 3:
        raise Wrong("Give exactly three points, all different.")
    no_band = "The hulls of your two classes touch, so there is no band."
    fit = hard_margin_or_hint(X, y, intercept=True, not_separable=no_band)
    if len(fit.on_margin) < 3:
        margin = ml.functional_margins(X, y, fit.w, fit.b).max()
        raise Wrong(f"One point is outside the band, with functional margin {margin:.7g}.")
    # Three different points on the two edges are not collinear, so their multipliers are unique.
    if fit.alpha.min() > NEGLIGIBLE * fit.alpha.max():
        raise Wrong(
            "All three are on the edges, but all three have α > 0. Where must the shortest "
            "segment between the hulls end, for one of them to have weight 0?"
        )
    return (
        "The shortest segment ends at a corner, so two points determine the band. The third "
        "has an active constraint, but its multiplier is 0 in every solution of the dual."
    )


@exercise
def find_the_flaws(false: Any, margin: Any) -> str:
    expect_false_claims(
        false,
        {
            1: (True, "What happens to the numerator and the denominator of y f(x) / ‖w‖?"),
            2: (False, "What is the sign of the best margin M when the hulls overlap?"),
            3: (True, "Multiply both sides of the constraint by ‖w‖."),
            4: (False, "Write ‖w‖²/2 in terms of M."),
            5: (True, "What happens to the distance between the hulls?"),
            6: (False, "Does the new classifier label any point differently?"),
        },
    )
    expect(
        margin,
        1 / np.sqrt(2 * 8),
        {
            "That is the value in claim 4, which is false.": 1 / 8,
            "The objective is half of ‖w‖².": 1 / np.sqrt(8),
            "That is ‖w‖. A long w means a narrow margin.": np.sqrt(2 * 8),
            "That is 1/‖w‖². Is a square root missing?": 1 / (2 * 8),
            "That is the width of the whole band.": 2 / np.sqrt(2 * 8),
        },
        "You have found the false claims. For the margin, first find ‖w‖ from ‖w‖²/2 = 8.",
        "The margin",
    )
    return (
        "Fixing ‖w‖ = 1/M needs M > 0, the objective is 1/(2M²), and a margin is wide only in "
        "comparison with the size of the data."
    )
