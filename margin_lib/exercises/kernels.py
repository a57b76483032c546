"""Checks for lesson 11."""

from typing import Any

import numpy as np

from margin_lib.exercises.checking import Wrong, call, compare, expect, numbers, shown
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

TIE = 1e-9  # a difference this small may be only the rounding of typed decimals, as in 2.2 - 1.2
FARTHEST = 1e12  # up to here, rounding moves a coordinate by less than 0.0001
THREE_FIGURES = 5e-3  # the relative error in a kernel when a feature has 1.41 or 1.42 for √2
TWO_FIGURES = 2e-2  # the same, when it has 1.4


def _quadratic_margin(positive: Array, negative: Array) -> float:
    """Half the distance between two points' features under (1 + x.x')^2, free of cancellation."""
    gap = positive - negative
    total = positive + negative
    # The squared distance, in the linear features and in the quadratic ones.
    linear = 2 * gap @ gap
    quadratic = ((gap @ gap) * (total @ total) + (gap @ total) ** 2) / 2
    return float(np.sqrt(linear + quadratic) / 2)


@exercise
def by_hand(margin: Any) -> str:
    right = _quadratic_margin(np.array([1.0, 0]), np.array([0, 2.0]))
    expect(
        margin,
        right,
        {
            "That is the width of the whole band. The margin is half of it.": 2 * right,
            "That is the margin in the plane. Measure between φ(x) and φ(x′).": 5**0.5 / 2,
            "The kernel gives a squared distance. Take its square root before halving.": (
                2 * right**2
            ),
            "k(x, x′) is not 0 here, although x·x′ is.": 29**0.5 / 2,
            "In the squared distance, k(x, x′) is subtracted twice.": 28**0.5 / 2,
            "That is the square of the margin.": right**2,
            "That is ‖w‖. The margin is its reciprocal.": 1 / right,
        },
        "Expand ‖φ(x) − φ(x′)‖² into three inner products. Each is a value of k.",
        "The margin",
    )
    return "Three values of the kernel gave a distance in six dimensions."


@exercise
def feature_margin(function: Any) -> str:
    rng = np.random.default_rng(11)
    cases = [
        {"K": np.array([[4.0, 1], [1, 2]]), "y": np.array([1.0, -1]), "c": np.array(c), "b": b}
        for c, b in [([1.0, -2], 0.0), ([1.0, -1], 2.0)]
    ]
    for n in 3, 6, 20:
        X = rng.normal(size=(n, 2))
        y = rng.choice([-1.0, 1.0], n)
        cases += [{"K": (1 + X @ X.T) ** 2, "y": y, "c": rng.normal(size=n), "b": rng.normal()}]

    def smallest(K: Array, y: Array, c: Array, b: float) -> float:
        return float(np.min(y * (K @ c + b)))

    def length(K: Array, c: Array) -> float:
        return float(np.sqrt(c @ K @ c))

    compare(
        function,
        cases,
        lambda K, y, c, b: smallest(K, y, c, b) / length(K, c),
        {
            "That is the functional margin. Divide by ‖w‖.": smallest,
            "‖w‖ is not ‖c‖, because the φ(xᵢ) are not orthonormal.": (
                lambda K, y, c, b: smallest(K, y, c, b) / np.linalg.norm(c)
            ),
            "You divided by ‖w‖². Take the square root.": (
                lambda K, y, c, b: smallest(K, y, c, b) / length(K, c) ** 2
            ),
            "A point on the wrong side has a negative margin. Use the labels.": (
                lambda K, y, c, b: abs(K @ c + b).min() / length(K, c)
            ),
            "The score includes the intercept.": (
                lambda K, y, c, b: smallest(K, y, c, 0) / length(K, c)
            ),
            "1 / ‖w‖ is the margin only when the smallest functional margin is 1.": (
                lambda K, y, c, b: 1 / length(K, c)
            ),
            "The signs are already in c. Do not multiply it by y.": (
                lambda K, y, c, b: smallest(K, y, c * y, b) / length(K, c * y)
            ),
        },
        "Put w = Σ cⱼ φ(xⱼ) into w·φ(xᵢ) and into w·w, and write each with K.",
    )
    return "Neither w nor φ was needed, so it works in infinitely many dimensions too."


@exercise
def wide_but_fragile(positive: Any, negative: Any) -> str:
    a = numbers(positive, "The positive point", (2,))
    b = numbers(negative, "The negative point", (2,))
    largest = abs(np.array([a, b])).max()
    if largest > FARTHEST:
        raise Wrong("Keep the coordinates under 10¹², so that rounding does not change the gap.")
    gap = np.linalg.norm(a - b)
    if gap == 0:
        raise Wrong("The points coincide, so nothing separates them.")
    if gap > 0.1 + TIE + 2 * np.spacing(largest):
        raise Wrong(f"The points are {gap:.9g} apart. Bring them within 0.1.")
    margin = _quadratic_margin(a, b)
    if margin < 10 - TIE:
        raise Wrong(
            f"The margin in feature space is below 10: about {min(margin, 9.999):.4g}. One feature "
            "is s², a parabola. Where does a small step in s make a large change in s²?"
        )
    return (
        f"The margin in feature space is {margin:.4g}, yet a perturbation of length {gap:.2g} "
        "moves one point onto the other."
    )


@exercise
def not_a_kernel(points: Any, c: Any) -> str:
    x = np.atleast_1d(numbers(points, "The list of points").squeeze())
    if x.ndim != 1 or not 0 < len(x) <= 100:
        raise Wrong("Each point is one number. Give a flat list of 1 to 100 of them.")
    c = np.atleast_1d(numbers(c, "The vector c").squeeze())
    if c.shape != x.shape:
        raise Wrong(f"The vector c needs one number for each point, so it needs {len(x)}.")
    K = abs(x[:, None] - x) <= 1 + TIE
    near_only_through_another = (K @ K) & ~K
    if not near_only_through_another.any():
        raise Wrong(
            "Your points fall into groups, with k = 1 within each group and k = 0 between groups. "
            "Then no c works. Can a point be near two others that are not near each other?"
        )
    scaled = c / (abs(c).max() or 1)  # The sign of cᵀKc does not depend on the length of c.
    if scaled @ K @ scaled >= -TIE:
        raise Wrong(
            "These points can work, but your cᵀKc is not negative. Each pair with k = 1 "
            "contributes 2 cᵢ cⱼ. Which signs make those terms negative?"
        )
    return (
        "cᵀKc is negative, and no vector has a negative squared length. So a reasonable measure "
        "of similarity need not be a kernel."
    )


@exercise
def feature_map(function: Any) -> str:
    # More points than the kernel has features, so a wrong map cannot agree by chance.
    points = np.array([(1, 0), (0, 1), (1, 1), (2, -1), (-3, 2), (0.5, 4), (-2, -5), (0, 0)])
    rows = [numbers(call(function, s=s, t=t), "The result") for s, t in points.tolist()]
    if any(row.ndim != 1 or not row.size or row.shape != rows[0].shape for row in rows):
        raise Wrong("Return a flat list of features, of the same length for every point.")
    found = np.array(rows) @ np.array(rows).T
    dots = points @ points.T
    products = np.outer(points.prod(axis=1), points.prod(axis=1))
    right = 4 * dots + dots**2

    def differs(K: Array, tolerance: float = THREE_FIGURES) -> Array:
        lengths = np.sqrt(1 + K.diagonal())
        return abs(found - K) > tolerance * np.outer(lengths, lengths)

    if not differs(right).any():
        return "The features of a sum of kernels are the features of both, side by side."
    if not differs(right, TWO_FIGURES).any():
        raise Wrong("That is close. If you rounded a factor, give three significant figures.")
    mistakes = {
        "A factor in a feature appears twice in φ(x)·φ(x′).": right + 12 * dots,
        "The factor 4 is missing.": right - 3 * dots,
        "How many times does s t s′ t′ appear in (x·x′)²?": right - products,
        "Your product s t has too large a factor.": right + 2 * products,
        "(x·x′)² also has a term that mixes s and t.": right - 2 * products,
        "This kernel has no constant term.": right + 1,
    }
    hints = (hint for hint, K in mistakes.items() if not differs(K).any())
    hint = next(hints, "Expand k, and split each term into a factor in x and a factor in x′.")
    i, j = np.argwhere(differs(right))[0]
    raise Wrong(
        f"{hint}\nAt x = {shown(points[i])} and x′ = {shown(points[j])}, the kernel is "
        f"{shown(right[i, j])}, but your features have the inner product {shown(found[i, j])}."
    )


@exercise
def unequal_classes(margin: Any) -> str:
    right = np.sqrt(1 / 10 + 1 / 90) / 2  # half the distance between the two class means
    expect(
        margin,
        right,
        {
            "That is 1/√n, which needs every multiplier to be 1. Here Σ αᵢ yᵢ must be 0.": 0.1,
            "That is the width of the whole band. The margin is half of it.": 2 * right,
            "That is ‖w‖. The margin is its reciprocal.": 1 / right,
            "Σ αᵢ is ‖w‖². Take the square root.": right**2,
        },
        "Use Σ αᵢ yᵢ = 0 to write the dual objective with one unknown, and maximise it.",
        "The margin",
    )
    return (
        "That is well above 1/√n = 0.1, although this kernel has learnt nothing about the points."
    )
