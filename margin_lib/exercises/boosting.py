"""Checks for lesson 14."""

from math import ceil, log
from typing import Any

import numpy as np

from margin_lib.exercises.checking import Wrong, compare, expect, labelled_points, numbers
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

# Exercise 5: a row for each point, and a column for each weak learner.
FIVE_POINTS = np.array(
    [
        [-1, 1, -1, 1, 1],
        [1, 1, 1, -1, 1],
        [-1, 1, 1, 1, -1],
        [1, 1, -1, 1, -1],
        [1, -1, 1, 1, 1],
    ]
)
BEST_MARGIN = 3 / 7
NEAR_ENOUGH = 0.005  # allows shares that are rounded to three figures


@exercise
def by_hand(coefficient: Any, weight: Any, rounds: Any) -> str:
    expect(
        coefficient,
        log(4) / 2,
        {
            "The coefficient has a factor ½.": log(4),
            "Invert the ratio. A good weak learner has a positive coefficient.": -log(2),
            "Use the natural logarithm.": log(4, 10) / 2,
            "Use the natural logarithm, and not the one with base 2.": log(4, 2) / 2,
            "That is the edge. The coefficient is a logarithm.": 0.6,
        },
        "Find the weighted error first. Each point starts with the weight 1/10.",
        "The coefficient",
    )
    expect(
        weight,
        1 / 4,
        {
            "The coefficient is right. Rescale the new weights so that they add up to 1.": 0.2,
            "The coefficient is right. That is the weight of a correct point.": 1 / 16,
            "The coefficient is right. That is the weight of both errors together.": 1 / 2,
            "The coefficient is right. The correct points' weights also change.": 1 / 6,
        },
        "The coefficient is right. What share of the new weight do the errors have together?",
        "The new weight",
    )
    crossing = 2 * log(100) / -log(1 - 0.2**2)
    enough = ceil(crossing)
    expect(
        rounds,
        enough,
        {
            "(a) is right. After that many rounds, the bound is still above 1/n.": enough - 1,
            "(a) is right. The bound equals 1/n there. Give a whole number of rounds.": crossing,
            "(a) is right. Our edge is 1 − 2ε. You have used ½ − ε, as some books do.": (
                ceil(2 * log(100) / -log(1 - 0.4**2))
            ),
            "(a) is right. That is enough, but the product itself gives a smaller number than "
            "the exponential.": ceil(2 * log(100) / 0.2**2),
            "(a) is right. Each factor has a square root.": ceil(log(100) / -log(1 - 0.2**2)),
            "(a) is right. The number 0.2 is the edge, and not the weighted error.": (
                ceil(log(100) / -log(0.8))
            ),
        },
        "(a) is right. For (b), find the smallest whole T that makes the product less than 1/n.",
        "The number of rounds",
    )
    return "For a fixed edge, the number of rounds grows only like ln n."


def _errors_above(x: Array, y: Array, D: Array) -> Array:
    """The weighted error of "+1 above the threshold", from below every point to above them all."""
    thresholds = np.append(-np.inf, np.unique(x))
    return (np.where(x > thresholds[:, None], 1, -1) != y) @ D


def _least(errors: Array) -> float:
    """The least of these weighted errors, and of those of the opposite stumps."""
    return min(errors.min(), 1 - errors.max())


def _least_error(x: Array, y: Array, D: Array) -> float:
    return _least(_errors_above(x, y, D))


def _least_error_with_zeros(x: Array, y: Array, D: Array) -> float:
    """The result if each value is a threshold, and a point on the threshold is always an error."""
    predictions = np.sign(x - x[:, None])
    return float(((np.vstack([predictions, -predictions]) != y) @ D).min())


@exercise
def least_error(function: Any) -> str:
    cases = [
        ([1, 2, 3, 4], [-1, 1, -1, 1], [0.3, 0.2, 0.1, 0.4]),
        ([1, 2, 3, 4], [1, -1, 1, -1], [0.4, 0.15, 0.2, 0.25]),
        ([1, 2, 3], [1, -1, 1], [0.5, 0.2, 0.3]),
        ([1, 2, 2, 3], [-1, -1, 1, 1], [0.1, 0.3, 0.4, 0.2]),
        ([0.3, -2, 0.1, 7, 0.2], [1, -1, -1, -1, 1], [0.25, 0.2, 0.3, 0.1, 0.15]),
        ([0, 1000.31, 1000.32, 5000], [-1, -1, 1, 1], [0.1, 0.2, 0.3, 0.4]),
    ]
    compare(
        function,
        [{"x": np.array(x), "y": np.array(y), "D": np.array(D)} for x, y, D in cases],
        _least_error,
        {
            "A stump may also predict −1 above its threshold.": (
                lambda x, y, D: _errors_above(x, y, D).min()
            ),
            "A stump may also predict +1 above its threshold.": (
                lambda x, y, D: 1 - _errors_above(x, y, D).max()
            ),
            "np.sign gives 0 to a point on the threshold, but a stump predicts +1 or −1.": (
                _least_error_with_zeros
            ),
            "You count the errors. Add up their weights.": (
                lambda x, y, D: _least_error(x, y, np.full(len(x), 1 / len(x)))
            ),
            "The threshold may also lie beyond all the points.": (
                lambda x, y, D: _least(_errors_above(x, y, D)[1:-1])
            ),
            "No threshold can separate two points with the same x.": (
                lambda x, y, D: _least_error(x.argsort(kind="stable").argsort(), y, D)
            ),
            "That is the edge. Return the weighted error.": (
                lambda x, y, D: 1 - 2 * _least_error(x, y, D)
            ),
        },
        "The values of x may be in any order, may be very close together, and may repeat. Do you "
        "try a threshold between every two neighbours, and with both signs?",
    )
    return (
        "Only n + 1 thresholds can matter, so the best of infinitely many stumps is easy to find."
    )


@exercise
def no_edge(X: Any, y: Any) -> str:
    X, y = labelled_points(X, y)
    if len(np.unique(X, axis=0)) < len(X):
        raise Wrong("Two of your points are in the same place. Make them all different.")
    if y.sum():
        raise Wrong("A stump that predicts the commoner label everywhere has a positive edge.")
    for name, x in zip(("first", "second"), X.T, strict=True):
        errors = _least_error(x, y, np.full(len(y), 1 / len(y))) * len(y)
        if 2 * round(errors) < len(y):
            raise Wrong(
                f"A stump on the {name} feature gets {len(y) - round(errors)} of your {len(y)} "
                "points right. What must be true of the labels on each side of every threshold?"
            )
    return "AdaBoost cannot start. By Theorem 14.2, no vote of stumps separates this sample."


@exercise
def margins_of_a_vote(margins: Any, fraction: Any) -> str:
    functional = np.log([6 / 5, 15 / 2, 10 / 3]) / 2
    total = log(30) / 2
    expect(
        margins,
        functional / total,
        {
            "Those are the functional margins. Divide by the sum of the coefficients.": functional,
            "Divide by the sum of the coefficients, and not by their Euclidean norm.": (
                functional / np.linalg.norm(np.log([2, 3, 5]) / 2)
            ),
            "Multiply each score by its point's label.": functional / total * [1, -1, 1],
            "That is the share of the vote for the correct label. Subtract the share against it.": (
                (1 + functional / total) / 2
            ),
            "You give each stump the same coefficient.": [1 / 3, 1 / 3, 1 / 3],
        },
        "At each point, add the coefficients of the stumps that are right, and subtract that of "
        "the stump that is wrong. Then normalise.",
        "The list of margins",
    )
    expect(
        fraction,
        2 / 3,
        {
            "(a) is right. Count the points whose margin is at most 0.4, not above it.": 1 / 3,
            "(a) is right. That is the number of points. Give their fraction.": 2,
            "(a) is right. That is the training error, which is the value at the level 0.": 0,
        },
        "(a) is right. For (b), compare each margin with 0.4.",
        "The fraction",
    )
    return "The vote makes no error, but at x = 1 it is almost a tie."


def _shares(answer: Any, name: str) -> Array:
    values = numbers(answer, name, (len(FIVE_POINTS),))
    if (values < 0).any() or not values.any():
        raise Wrong(f"{name} needs a positive entry, and no negative one.")
    return values / values.sum()


@exercise
def best_vote(vote: Any, weights: Any) -> str:
    margins = FIVE_POINTS @ _shares(vote, "The vote")
    edges = _shares(weights, "The list of weights") @ FIVE_POINTS
    if margins.min() < BEST_MARGIN - NEAR_ENOUGH:
        raise Wrong(
            f"Your vote's smallest margin is {margins.min():z.3f}, at point "
            f"{margins.argmin() + 1}. A vote can do better. Which weak learners are wrong there?"
        )
    if edges.max() > BEST_MARGIN + NEAR_ENOUGH:
        raise Wrong(
            f"Your vote has the margin {margins.min():.3f}. But under your weights, weak learner "
            f"{edges.argmax() + 1} has the edge {edges.max():.3f}. So they do not yet prove that "
            "your vote is the best. Give more weight to its errors."
        )
    return "The smallest margin and the best edge are both 3/7. So each proves the other optimal."
