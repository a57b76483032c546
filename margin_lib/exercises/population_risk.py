"""Checks for lesson 4."""

from itertools import combinations
from math import ceil, log, sqrt
from typing import Any

import numpy as np

import margin_lib as ml
from margin_lib.exercises.checking import Wrong, compare, expect, labelled_points, shown
from margin_lib.exercises.rounding import ROUNDING
from margin_lib.exercises.samples import hard_margin_or_hint
from margin_lib.exercises.verdict import exercise

ON_BOUNDARY = 1e-9  # a cosine this small is a right angle that rounding has disturbed


@exercise
def chances(separable: Any, enough: Any) -> str:
    expect(
        separable,
        2 * 0.5**8,
        {
            "That is the probability of one kind of sample. Is there another kind that is "
            "separable?": 0.5**8,
            "That is a percentage. Give a probability, from 0 to 1.": 200 * 0.5**8,
            "That is the probability that the sample is not separable.": 1 - 2 * 0.5**8,
        },
        "Can any w be right about both x = +1 and x = −1?",
        "The probability",
    )
    exact = log(0.05) / log(0.98)
    expect(
        enough,
        ceil(exact),
        {
            "(a) is right. At your n the probability of a miss is still just above 5%.": (
                ceil(exact) - 1
            ),
            "(a) is right. Your n is enough, but is not the smallest. Use (1 − ε)ⁿ itself.": (
                ceil(log(20) / 0.02)
            ),
            "(a) is right. Your equation is right too, but n must be a whole number.": exact,
            "(a) is right. At your n it is drawn once on average, so it is often missed.": 50,
        },
        "(a) is right. For (b), find the smallest whole n with (1 − ε)ⁿ ≤ 0.05.",
        "Your n",
    )
    return "About 3/ε draws include a point of small mass ε with probability 95%."


@exercise
def expected_risk(function: Any) -> str:
    compare(
        function,
        [
            {"epsilon": epsilon, "n": n}
            for epsilon, n in [(0.25, 2), (0.5, 1), (0.05, 20), (0.9, 7)]
        ],
        lambda epsilon, n: epsilon * (1 - epsilon) ** n + (1 - epsilon) * epsilon**n,
        {
            "A sample can also miss the common point.": (
                lambda epsilon, n: epsilon * (1 - epsilon) ** n
            ),
            "That is the probability of missing the rare point. Weight each case by its risk.": (
                lambda epsilon, n: (1 - epsilon) ** n
            ),
            "That is the probability of a bad sample. Weight each case by its risk.": (
                lambda epsilon, n: (1 - epsilon) ** n + epsilon**n
            ),
            "A sample of only the rare point does not give risk 1. Its classifier is right "
            "about that point.": (lambda epsilon, n: epsilon * (1 - epsilon) ** n + epsilon**n),
            "The two risks are exchanged. A classifier is wrong on the point that its sample "
            "missed.": (lambda epsilon, n: (1 - epsilon) ** (n + 1) + epsilon ** (n + 1)),
            "A sample of only the rare point gets the common one wrong. What is its mass?": (
                lambda epsilon, n: epsilon * ((1 - epsilon) ** n + epsilon**n)
            ),
        },
        "There are three kinds of sample. Add up probability times risk.",
    )
    return "For any fixed ε it falls to zero as n grows. On this population, more data does help."


@exercise
def narrow_but_safe(X: Any, y: Any) -> str:
    X, y = labelled_points(X, y)
    if len(y) > 6:
        raise Wrong(f"Use at most 6 points, not {len(y)}. You need fewer than that.")
    if len(set(y)) < 2:
        raise Wrong("Give the population a point of each class.")
    fit = hard_margin_or_hint(
        X,
        y,
        intercept=False,
        not_separable="No boundary through the origin separates your population.",
        too_narrow="Your margin is too small to compute with. Try one near 0.001.",
    )
    ratio = np.linalg.norm(X, axis=1).max() / fit.margin
    if ratio < 100 * (1 - ROUNDING):
        raise Wrong(
            f"R/γ* is only {ratio:.10g}. Scaling all the points together does not change it. "
            "What does?"
        )
    every_row = range(len(y))
    samples = [list(rows) for size in range(1, len(y)) for rows in combinations(every_row, size)]
    for seen in samples:
        w = ml.hard_margin(X[seen], y[seen], intercept=False).w
        cosines = ml.geometric_margins(X, y, w) / np.linalg.norm(X, axis=1)
        if cosines.min() <= ON_BOUNDARY:  # a point on the boundary is an error
            raise Wrong(
                f"A sample that holds only {shown(X[seen])} gives w = {shown(w)}, which makes an "
                "error on another point. Even a sample of one point must give a perfect classifier."
            )
    return (
        f"R/γ* = {ratio:.4g}, yet one point is enough to learn from. A narrow margin does not "
        "imply a high risk."
    )


@exercise
def interval(half_width: Any, test_points: Any) -> str:
    m = 400
    error = 0.1
    wanted = 0.01
    deviation = sqrt(error * (1 - error) / m)
    right = 1.96 * deviation
    expect(
        half_width,
        right,
        {
            "That is one standard deviation. How many give 95%?": deviation,
            "That is the whole width. Give half of it.": 2 * right,
            "That uses the variance. Take its square root.": 1.96 * deviation**2,
            "Use 1.96 standard deviations and not 2, and give three significant figures.": (
                2 * deviation
            ),
            "That is Hoeffding's interval. Use the approximate one, which has the variance.": (
                sqrt(log(2 / 0.05) / (2 * m))
            ),
            "That is a percentage. Give it as a fraction.": 100 * right,
        },
        "Find the test error as a fraction, and put it in the formula for the interval.",
        "The half-width",
    )
    needed = m * (right / wanted) ** 2
    expect(
        test_points,
        needed,
        {
            "(a) is right. The width is proportional to 1/√m, not to 1/m.": m * right / wanted,
            "(a) is right. Use 1.96 and not 2, and round only at the end.": (
                m * (2 * deviation / wanted) ** 2
            ),
            "(a) is right. That is enough for a test error of 1/2. Use the test error from (a).": (
                (1.96 * 0.5 / wanted) ** 2
            ),
            "(a) is right. That is the number of extra points. Give the total.": needed - m,
        },
        "(a) is right. For (b), set the half-width to 0.01, and solve for m.",
        "The number of test points",
        figures=2,  # the question asks for a rough number
    )
    return "An interval one third as wide needs about nine times as many test points."
