"""Checks for lesson 10."""

from math import comb
from statistics import NormalDist
from typing import Any

from numpy.linalg import norm

from margin_lib.counting import separable_labellings
from margin_lib.exercises.checking import Wrong, compare, expect, labelled_points
from margin_lib.exercises.samples import are_parallel, area, signed_in_unit_box
from margin_lib.exercises.verdict import exercise

TIE = 1e-9  # an answer this near its target, in proportion, has reached it but for rounding


@exercise
def by_hand(through_origin: Any, with_intercept: Any) -> str:
    def count(n: int, d: int) -> int:
        return separable_labellings(n, d, intercept=False)

    expect(
        through_origin,
        count(7, 3),
        {
            "If w gives a labelling, −w gives another. Keep the factor 2.": count(7, 3) / 2,
            "Through the origin, the sum has d terms: k runs from 0 to d − 1.": count(7, 4),
            "The top of each binomial coefficient is n − 1.": count(8, 3),
            "That is a probability. Give the number of labellings.": count(7, 3) / 2**7,
        },
        "Add the first d entries of row n − 1 of Pascal's triangle, and double.",
        "The count through the origin",
    )
    expect(
        with_intercept,
        count(7, 4),
        {
            "A boundary that may leave the origin separates more labellings.": count(7, 3),
            "Not every labelling is separable. The intercept adds one coordinate to every point, "
            "and it adds no point.": 2**7,
            "An intercept does not simply double the count.": 2 * count(7, 3),
        },
        "The first is right. Now write w·x + b as one dot product. In how many dimensions?",
        "The count with an intercept",
    )
    return "An intercept counts as exactly one more dimension."


@exercise
def dimensions_needed(function: Any) -> str:
    def first(n: int, chance: float, strict: bool = False) -> int:
        shares = (separable_labellings(n, d, intercept=False) / 2**n for d in range(n + 1))
        enough = (d for d, s in enumerate(shares) if s > chance or (s == chance and not strict))
        return next(enough, n)

    def wrong_row(n: int, chance: float) -> int:
        return next(
            d for d in range(n + 1) if 2 * sum(comb(n, k) for k in range(d)) >= chance * 2**n
        )

    cases = [(4, 0.7), (4, 0.5), (7, 0.1), (10, 0.5), (50, 0.99), (101, 0.01), (200, 0.9)]
    compare(
        function,
        [{"n": n, "chance": chance} for n, chance in cases],
        first,
        {
            "A probability equal to `chance` is enough.": lambda n, c: first(n, c, strict=True),
            "That is one dimension too few. Does your sum stop at k = d − 1?": (
                lambda n, c: first(n, c) - 1
            ),
            "That is one dimension too many. Does your sum reach k = d − 1?": (
                lambda n, c: first(n, c) + 1
            ),
            "The top of each binomial coefficient is n − 1.": wrong_row,
        },
        "Try d = 1, 2, ... in turn, and compare the count with chance × 2ⁿ.",
    )
    # This comes last, since a search that stops too early returns nothing here.
    compare(function, [{"n": 7, "chance": 1.0}], first, {}, "Does your search reach d = n?")
    return (
        f"For 1000 points, a chance of 1% takes {first(1000, 0.01)} dimensions and a chance of "
        f"99% takes {first(1000, 0.99)}. Nearly the whole change happens between the two."
    )


@exercise
def room_to_spare(X: Any, y: Any) -> str:
    X, y = labelled_points(X, y)
    if len(y) != 2:
        raise Wrong("Give exactly two points in the plane, so that d = n.")
    # The ratio of the margins does not depend on the units.
    near, far = sorted(signed_in_unit_box(X, y), key=lambda z: z @ z)
    if are_parallel(near, far):
        raise Wrong(
            "The points are linearly dependent, so K is singular. They must not lie on one line "
            "through the origin."
        )
    if near @ (far - near) < 0:
        raise Wrong(
            "Both points are support vectors, so the two classifiers are the same. Put one signed "
            "point y x well beyond the other, as seen from the origin."
        )
    # The margin of Xw = y is the distance from the origin to the line through the signed points.
    interpolator_margin = area(near, far) / norm(far - near)
    ratio = float(norm(near) / interpolator_margin)
    if ratio < 10 * (1 - TIE):
        raise Wrong(
            f"Only one point is a support vector, but the ratio of the margins is below 10: about "
            f"{min(ratio, 9.99):.3g}. How can you make w change more, when it lowers the far "
            "point's functional margin to 1?"
        )
    return (
        f"The ratio is {ratio:.3g}. Xw = y does not allow a functional margin above 1, and w must "
        "change direction to avoid one. So d ≥ n is not enough to make every point a support "
        "vector."
    )


@exercise
def two_risks(risk: Any, bayes_risk: Any) -> str:
    def noisy(shift: float, flip: float = 0.2) -> float:
        return flip + (1 - 2 * flip) * NormalDist().cdf(-shift)

    expect(
        risk,
        noisy(1.2),
        {
            "That is ε alone, as if Δ were very large. Divide w·μ by ‖w‖.": noisy(6),
            "That leaves out the label noise.": noisy(1.2, flip=0),
            "Here ε is 0.2, and not the lesson's 0.1.": noisy(1.2, flip=0.1),
            "A point on the wrong side with a wrong label is not an error.": 0.2 + noisy(1.2, 0),
            "In the risk, Φ is multiplied by 1 − 2ε.": 0.2 + 0.8 * noisy(1.2, 0),
            "Δ is ‖μ‖ times the cosine of the angle. Do not divide by ‖μ‖.": noisy(0.6),
            "The wrong side has probability Φ(−Δ), and not Φ(Δ).": noisy(-1.2),
        },
        "Find Δ, the mean distance from the boundary, and put it into the formula for the risk.",
        "The risk",
    )
    expect(
        bayes_risk,
        noisy(2),
        {
            "That is ε alone. The clusters overlap, so even the best classifier has a higher risk. "
            "Its Δ is ‖μ‖, and not ‖μ‖².": noisy(4),
            "The Bayes risk includes the label noise too.": noisy(2, flip=0),
        },
        "The risk is right. Which direction of w makes Δ largest, and what is Δ then?",
        "The Bayes risk",
    )
    return "Most of this risk comes from the label noise, which no classifier can remove."


@exercise
def most_features(d: Any) -> str:
    def solve(excess: float, kept: float = 0.8, signal: float = 20) -> float:
        return 50 * (kept * signal / NormalDist().inv_cdf(excess)) ** 2

    expect(
        d,
        solve(0.1 / 0.8),
        {
            "A risk of 0.1 comes from the wrong labels alone. Subtract it first.": solve(0.2 / 0.8),
            "0.1 of that risk is ε, and Φ is multiplied by 0.8.": solve(0.2),
            "In the risk, Φ is multiplied by 1 − 2ε.": solve(0.1),
            "The wrong labels cancel part of the signal in w·μ.": solve(0.1 / 0.8, kept=1),
            "The estimate has ‖μ‖², which is 20, and not ‖μ‖.": solve(0.1 / 0.8, signal=20**0.5),
            "The signal 20 is already ‖μ‖². Do not square it.": solve(0.1 / 0.8, signal=400),
        },
        "First find the value of Δ that gives a risk of 0.2. Then solve for d.",
        "The dimension",
        figures=2,
    )
    return "It is proportional to n ‖μ‖⁴, so twice as many points allow twice as many features."
