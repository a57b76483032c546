"""Checks for lesson 1."""

from typing import Any

import numpy as np

from margin_lib import datasets, geometry
from margin_lib.exercises.checking import Wrong, compare, expect, labelled_points, numbers
from margin_lib.exercises.rounding import ROUNDING
from margin_lib.exercises.verdict import exercise


@exercise
def by_hand(functional: Any, geometric: Any) -> str:
    X = np.array([[1, 1], [-2, 1], [-1, 3]])
    y = np.array([1, -1, -1])
    w = np.array([12, 5])
    margins = geometry.functional_margins(X, y, w)
    length = np.linalg.norm(w)
    if numbers(functional, "The functional margin").shape == (3,):
        raise Wrong("Those are the three points' margins. Which of them is the sample's margin?")
    mistakes = {
        "That is the smallest score. A margin also takes the label into account.": (X @ w).min(),
        "The size is right. But is that point on the correct side?": abs(margins).min(),
        "The margin of a sample is the smallest one, not the average.": margins.mean(),
    }
    expect(
        functional,
        margins.min(),
        mistakes,
        "Work out y (w·x) for each of the three points.",
        "The functional margin",
    )
    expect(
        geometric,
        margins.min() / length,
        {
            "The functional margin is right. The geometric one also depends on ‖w‖.": margins.min(),
            "You divided by ‖w‖², or forgot a square root.": margins.min() / length**2,
            "‖w‖ is the Euclidean length, not the sum of the entries.": margins.min() / w.sum(),
            "A geometric margin is a signed distance. Keep the sign.": abs(margins).min() / length,
        },
        "The functional margin is right. Now divide by the length of w.",
        "The geometric margin",
    )
    return "One point on the wrong side is enough to make the sample's margin negative."


@exercise
def training_error(function: Any) -> str:
    X, y = datasets.three_points()
    rng = np.random.default_rng(1)
    cases = [
        {"X": X, "y": y, "w": np.array(w)}
        for w in ([1.0, 2], [-1.0, 2], [1.0, 0], [1.0, -1], [0.0, 0])
    ]
    cases += [
        {"X": rng.normal(size=(n, d)), "y": rng.choice([-1.0, 1.0], n), "w": rng.normal(size=d)}
        for n, d in [(7, 3), (40, 5), (4, 4)]
    ]
    margins = geometry.functional_margins
    compare(
        function,
        cases,
        geometry.training_error,
        {
            "A point exactly on the boundary counts as an error.": (
                lambda X, y, w: np.mean(margins(X, y, w) < 0)
            ),
            "That is a count. Return the fraction.": lambda X, y, w: np.sum(margins(X, y, w) <= 0),
            "That is the fraction classified correctly.": (
                lambda X, y, w: np.mean(margins(X, y, w) > 0)
            ),
            "Your function does not use the labels.": lambda X, y, w: np.mean(X @ w <= 0),
            "Comparing predictions with labels accepts a point on the boundary if its label "
            "is +1. It is an error with either label.": (
                lambda X, y, w: np.mean((X @ w >= 0) != (y > 0))
            ),
            "Comparing predictions with labels accepts a point on the boundary if its label "
            "is −1. It is an error with either label.": (
                lambda X, y, w: np.mean((X @ w > 0) != (y > 0))
            ),
            "You cannot divide by ‖w‖ when w = 0. Use functional margins.": (
                lambda X, y, w: np.mean(margins(X, y, w) / np.linalg.norm(w) <= 0)
            ),
        },
        "Which functional margins mean an error? Return the fraction of such points.",
    )
    return "It agrees on every sample tried, with points on the boundary and with w = 0."


@exercise
def false_confidence(loud: Any, quiet: Any) -> str:
    X, y = datasets.three_points()
    answers = {"The vector v": loud, "The vector w": quiet}
    vectors = {name: numbers(answer, name, (2,)) for name, answer in answers.items()}
    for name, w in vectors.items():
        if geometry.training_error(X, y, w):
            raise Wrong(f"{name} does not separate the three points. Choose it inside the cone.")
    functional = [geometry.functional_margins(X, y, w).min() for w in vectors.values()]
    geometric = [geometry.sample_margin(X, y, w) for w in vectors.values()]
    found = (
        f"The functional margins are {functional[0]:.4g} and {functional[1]:.4g}, "
        f"and the geometric margins {geometric[0]:.4g} and {geometric[1]:.4g}."
    )
    if 100 * geometric[0] > geometric[1] * (1 + ROUNDING):
        raise Wrong(
            f"{found} Geometric margins depend only on direction. Turn v "
            "towards an edge of the cone."
        )
    if functional[0] < 100 * functional[1] * (1 - ROUNDING):
        raise Wrong(
            f"{found} The directions are good. What changes a functional margin, but not a "
            "geometric one?"
        )
    return (
        f"{found} The direction sets the geometric margin. The length can then give the "
        "functional margin any positive value."
    )


@exercise
def thin_cone(X: Any, y: Any) -> str:
    X, y = labelled_points(X, y)
    if len(y) != 2 or y[0] != y[1]:
        raise Wrong("Give exactly two points, with the same label.")
    if np.linalg.norm(X, axis=1).min() < 1 - ROUNDING:
        raise Wrong("Keep both points at least 1 from the origin. Only their directions matter.")
    width, _ = geometry.separating_cone(X, y)
    if width == 0:
        raise Wrong(
            "The cone is empty: the points are exactly opposite. Turn one of them a little."
        )
    if np.degrees(width) > 5 - ROUNDING:
        raise Wrong(
            f"Your cone is {np.degrees(width):.1f}° wide. Each point allows the w within 90° of "
            "y x. When do two such half-planes overlap only a little?"
        )
    return (
        f"Your cone is {np.degrees(width):.4g}° wide. The points are far from each other and from "
        "the origin, but only a few directions keep both on the positive side."
    )
