"""Checks for lesson 15."""

from math import exp, sqrt
from typing import Any

import numpy as np

from margin_lib.exercises.checking import Wrong, compare, expect, numbers, shown
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

TIE = 1e-12  # scores that differ by less than this share of their terms are equal but for rounding


@exercise
def by_hand(margin: Any, radius: Any, confidence: Any) -> str:
    expect(
        margin,
        4,
        {
            "Compare with the highest of the other scores, not the lowest.": 7,
            "That is the score of class 0. The margin is a difference of two scores.": 19,
            "That is the normalised margin. Part (a) asks for the functional one.": 4 / sqrt(58),
            "The temperature is only for part (c). Use the scores themselves.": 1,
        },
        "Find the three scores, and compare that of class 0 with the other two.",
        "The functional margin",
    )
    expect(
        radius,
        7 / 5,
        {
            "(a) is right. That is the distance to the runner-up. Try the other class too.": 2,
            "(a) is right. Divide each gap by the length that belongs to the same class.": 4 / 5,
            "(a) is right. Divide by the length of a difference of weight vectors.": 4 / sqrt(13),
            "(a) is right. That is the normalised margin, and not a distance.": 4 / sqrt(58),
        },
        "(a) is right. For (b), find the distance to a tie with each of the other classes.",
        "The certified radius",
    )
    expect(
        confidence,
        1 / (1 + exp(-4 / 4) + exp(-7 / 4)),
        {
            "(a) and (b) are right. Divide the scores by T before the softmax.": (
                1 / (1 + exp(-4) + exp(-7))
            ),
            "(a) and (b) are right. Divide the scores by T. Do not multiply them.": (
                1 / (1 + exp(-4 * 4) + exp(-7 * 4))
            ),
            "(a) and (b) are right. The denominator has a term for every class.": 1 / (1 + exp(-1)),
            "(a) and (b) are right. Take exponentials before you divide by the sum.": 19 / 46,
        },
        "(a) and (b) are right. For (c), apply the softmax to the three scores divided by T.",
        "The confidence",
    )
    return "The temperature changes the confidence. It does not change the certified radius."


def _differences(W: Array, y: int) -> Array:
    """The weight vector of class y, minus that of each other class."""
    return W[y] - np.delete(W, y, axis=0)


def _distances(W: Array, x: Array, y: int, q: float) -> Array:
    """Each gap, divided by the l_q norm of its difference of weight vectors."""
    differences = _differences(W, y)
    return differences @ x / np.linalg.norm(differences, q, axis=1)


def _radius_by_matrix_norm(W: Array, x: Array, y: int) -> float:
    differences = _differences(W, y)
    return float((differences @ x).min() / np.linalg.norm(differences, 1))


@exercise
def max_norm_radius(function: Any) -> str:
    rng = np.random.default_rng(0)
    examples = [(np.array([[2.0, 1], [2, 0], [-1, 5]]), np.array([2.0, 1]))]
    examples += [
        (rng.normal(size=(k, d)), rng.normal(size=d)) for k, d in [(2, 3), (4, 4), (10, 6)]
    ]
    compare(
        function,
        [{"W": W, "x": x, "y": int((W @ x).argmax())} for W, x in examples],
        lambda W, x, y: _distances(W, x, y, 1).min(),
        {
            "That is the Euclidean radius. Which norm does Theorem 3.2 divide by?": (
                lambda W, x, y: _distances(W, x, y, 2).min()
            ),
            "The ℓ∞ norm measures the perturbation. The weights need its dual norm.": (
                lambda W, x, y: _distances(W, x, y, np.inf).min()
            ),
            "That looks only at the runner-up. Another class may be nearer.": (
                lambda W, x, y: _distances(W, x, y, 1)[np.delete(W @ x, y).argmax()]
            ),
            "That is the farthest class. A tie with any one class is an error.": (
                lambda W, x, y: _distances(W, x, y, 1).max()
            ),
            "The norm of a matrix is one number. Take the norm of each row, with axis=1.": (
                _radius_by_matrix_norm
            ),
            "Leave out j = y, for which the ratio is 0 / 0.": lambda W, x, y: np.nan,
        },
        "For each class j other than y, apply Theorem 3.2 to the weight vector W[y] − W[j].",
    )
    return "In any norm, the radius is the smallest of k − 1 radii of two-class classifiers."


@exercise
def five_in_a_row(slopes: Any, intercepts: Any) -> str:
    w = numbers(slopes, "The list of slopes", (5,))
    b = numbers(intercepts, "The list of intercepts", (5,))
    if not b.any():
        raise Wrong("With no intercepts, all five scores are 0 at x = 0. A tie is an error.")
    if (np.diff(w) <= 0).any():
        raise Wrong(
            "As x increases, the score of each class must overtake the score of the class before "
            "it. What does that say about the order of the slopes?"
        )
    for x in range(5):
        scores = w * x + b
        rival = max((j for j in range(5) if j != x), key=scores.__getitem__)
        rounding = TIE * (abs(w * x) + abs(b))[[x, rival]].max()
        if scores[x] - scores[rival] <= rounding:
            outcome = "ties with" if scores[rival] - scores[x] <= rounding else "loses to"
            raise Wrong(
                f"At x = {x} the scores are {shown(scores)}, so class {x} {outcome} class {rival}. "
                "Choose where each score should cross the next one, and solve for the intercepts."
            )
    return "One feature is enough for any number of classes in a row, if the scores are compared."
