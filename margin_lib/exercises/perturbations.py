"""Checks for lesson 3."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from margin_lib import geometry
from margin_lib.exercises.checking import Wrong, call, compare, expect, numbers, on, shown
from margin_lib.exercises.rounding import ROUNDING, equal
from margin_lib.exercises.verdict import exercise

CHANGE = 0.01  # the most that exercise 3 may change a feature by


@exercise
def safe_radii(radii: Any) -> str:
    x = np.array([1, 3, -1])
    y = -1
    w = np.array([2, -1, 2])
    right = np.array([norm(geometry.worst_perturbation(x, y, w, p=p), p) for p in (1, 2, np.inf)])
    margin = y * (w @ x)
    expect(
        radii,
        right,
        {
            "You measured w in the same norm as δ. Use the dual norm.": right[::-1],
            "A radius is positive. The score is negative here, but so is the label.": -right,
            "A norm adds up absolute values: the weight −1 counts as 1.": (
                [*right[:2], margin / w.sum()]
            ),
            "That is r₂ three times. Each radius has its own norm of w.": np.full(3, right[1]),
            "The ℓ₂ norm has a square root.": [right[0], margin / (w @ w), right[2]],
            "Divide by a norm of w, and not of x.": [margin / norm(x, q) for q in (np.inf, 2, 1)],
            "Those are the dual norms of w. Now use the functional margin.": margin / right,
        },
        "Find the functional margin, then the three norms of w, then pair each p with its q.",
        "The list of radii",
    )
    return "The radius is smallest for ℓ∞, where every feature may change by the full radius."


@exercise
def worst_push(function: Any) -> str:
    rng = np.random.default_rng(3)
    cases = [{"y": y, "w": np.array([3.0, -4.0]), "r": 0.1} for y in (1, -1)]
    cases += [{"y": y, "w": rng.normal(size=d), "r": r} for y, d, r in [(1, 5, 2.0), (-1, 64, 0.5)]]
    compare(
        function,
        cases,
        lambda y, w, r: -y * r * np.sign(w),
        {
            "That is the worst δ of Euclidean length r. Here every feature can move by "
            "the full r.": (lambda y, w, r: -y * r * w / norm(w)),
            "That is allowed, but it moves only one feature by the full r.": (
                lambda y, w, r: -y * r * w / abs(w).max()
            ),
            "Lowering the score raises a negative point's margin. Use the label.": (
                lambda y, w, r: -r * np.sign(w)
            ),
            "That raises the functional margin as much as possible. Lower it.": (
                lambda y, w, r: y * r * np.sign(w)
            ),
            "The signs are right. But each feature may change by at most r.": (
                lambda y, w, r: -y * np.sign(w)
            ),
            "That changes a feature by more than r if its weight is large.": (
                lambda y, w, r: -y * r * w
            ),
            "Lowering a feature whose weight is negative raises the score.": (
                lambda y, w, r: -y * r * np.ones(len(w))
            ),
        },
        "The margin changes by the sum of the terms y wⱼ δⱼ. Make each as negative as you can.",
    )
    # Any allowed change is as good as any other for a feature whose weight is 0.
    case = {"y": 1, "w": np.array([2.0, 0.0, -1.0]), "r": 0.5}
    delta = np.asarray(call(function, **case), dtype=float)
    if not (equal(delta[[0, 2]], [-0.5, 0.5]).all() and abs(delta[1]) <= 0.5):
        raise Wrong(
            "A weight can be 0, as it is for a pixel that is always blank. Do not divide by it.\n"
            f"{on(case)} It returned {shown(delta)}."
        )
    return "It lowers the functional margin by r ‖w‖₁, whatever the point x is."


@exercise
def many_small_changes(x: Any, w: Any) -> str:
    x = numbers(x, "The point")
    if x.ndim != 1 or not x.size:
        raise Wrong("Give the point as a flat list or array, with one number for each feature.")
    w = numbers(w, "The weight vector", x.shape)
    if not w.any():
        raise Wrong("w = 0 has no boundary.")
    margin = geometry.sample_margin([x], [1], w)
    if margin < 1 - ROUNDING:
        raise Wrong(
            f"The geometric margin of your positive point is {margin:.10g}. It must be at least 1."
        )
    radius = abs(geometry.worst_perturbation(x, 1, w, p=np.inf)).max()
    if radius <= CHANGE * (1 + ROUNDING):
        return (
            f"With {len(x)} features, the margin is {margin:.3g} and the certified ℓ∞ radius "
            f"{radius:.3g}. Many tiny changes add up to a large change in the score."
        )
    found = f"Each feature would have to change by {radius:.10g}."
    if len(x) ** -0.5 > CHANGE * (1 + ROUNDING):
        raise Wrong(
            f"{found} With {len(x)} features no x and w can succeed. How large can ‖w‖₁ / ‖w‖₂ be?"
        )
    if radius / margin > CHANGE * (1 + ROUNDING):
        raise Wrong(f"{found} You have enough features. Make the weights more equal in size.")
    raise Wrong(f"{found} Your w is good. Move x nearer to the boundary, to a margin of 1.")
