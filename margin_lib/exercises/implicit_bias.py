"""Checks for lesson 9."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import margin_lib as ml
from margin_lib.exercises.checking import Wrong, compare, expect, labelled_points, on
from margin_lib.exercises.samples import are_parallel, signed_in_unit_box
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

TIE = 1e-12  # a relative difference this small may be only the rounding of typed decimals


@exercise
def by_hand(eta_limit: Any, first: Any, eventually: Any) -> str:
    X = np.array([[2, 0], [0, 1], [-1, 0]])
    y = np.array([1, 1, -1])
    sigma = np.linalg.norm(X, 2)
    total = y @ X
    fit = ml.hard_margin(X, y, intercept=False)
    expect(
        eta_limit,
        8 / sigma**2,
        {
            "The limit on η has the square of the singular value.": 8 / sigma,
            "That uses the longest point. The singular value depends on every row.": (
                8 / (X**2).sum(axis=1).max()
            ),
            "That uses the sum of the eigenvalues of XᵀX. Take the largest.": 8 / (X**2).sum(),
            "The eigenvalue of XᵀX is already the squared singular value.": 8 / sigma**4,
        },
        "For the limit on η, write down XᵀX. Its largest eigenvalue is the squared singular value.",
        "The limit on η",
    )
    expect(
        first,
        total / 2,
        {
            "What is each point's coefficient when its functional margin is 0?": total,
            "The loss is a sum, not a mean.": total / 2 / len(y),
            "That step raises the loss. Step against the gradient.": -total / 2,
            "The gradient is made of the signed points y x, so the labels matter.": (
                X.sum(axis=0) / 2
            ),
        },
        "The limit on η is right. The first step is η Σ aᵢ zᵢ, with the aᵢ taken at w = 0.",
        "The vector after one step",
    )
    expect(
        eventually,
        fit.w,
        {
            "The direction is right. But w* is not a unit vector.": fit.w * fit.margin,
            "That gives the third point a functional margin below 1.": [1 / 2, 1],
        },
        "The first two are right. Which is the shortest w with every functional margin at least 1?",
        "The limit of w / ln t",
    )
    return "The first step follows the sum of all the points. The limit does not depend on (2, 0)."


@exercise
def steady_direction(function: Any) -> str:
    Z = np.array([[2.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    ordinary = [{"Z": Z, "w": np.array(w)} for w in ([0.0, 0.0], [1.0, 0.5], [-1.0, 3.0])]
    large = [{"Z": Z, "w": np.array(w)} for w in ([500.0, 1001.0], [2000.0, 3000.0])]

    def unit(v: Array) -> Array:
        return v / np.linalg.norm(v)

    def right(Z: Array, w: Array) -> Array:
        margins = Z @ w
        return unit(np.exp(margins.min() - margins) @ Z)

    compare(
        function,
        ordinary,
        right,
        {
            "That is the direction. Give it length 1.": lambda Z, w: np.exp(-Z @ w) @ Z,
            "The direction is right. Now give it length 1.": (
                lambda Z, w: np.exp(min(Z @ w) - Z @ w) @ Z
            ),
            "That is along the gradient, so it raises the loss.": lambda Z, w: -right(Z, w),
            "The smallest margin should have the largest coefficient.": lambda Z, w: right(Z, -w),
            "That is for the logistic loss. Differentiate exp(−m).": (
                lambda Z, w: unit(1 / (1 + np.exp(Z @ w)) @ Z)
            ),
        },
        "Write −∇L as a sum of the zᵢ. What is the coefficient of each?",
    )
    _survives_rounding(
        function,
        large,
        right,
        "That is right for small margins, but not for large ones, where an exponential can be "
        "rounded to 0 or to infinity. How can you make the largest coefficient exactly 1, without "
        "changing the direction of the sum?",
    )
    return "Only differences of margins matter. When w is long, the nearest points decide the step."


@exercise
def certain_margin(function: Any) -> str:
    def right(loss: float, length: float) -> float:
        return float(-np.log(np.expm1(loss)) / length)

    records = [(0.5, 2.0), (0.01, 10.0), (3.0, 0.5)]
    compare(
        function,
        [{"loss": loss, "length": length} for loss, length in records],
        right,
        {
            "That bounds the functional margin. Make it a distance.": (
                lambda loss, length: right(loss, 1)
            ),
            "That inverts exp(−m), which is close to the logistic loss only for large m.": (
                lambda loss, length: -np.log(loss) / length
            ),
            "A margin can be negative, so 0 is not a lower bound.": (
                lambda loss, length: max(0, right(loss, length))
            ),
            "Check the sign: a small loss means a large margin.": (
                lambda loss, length: -right(loss, length)
            ),
        },
        "At worst, all the loss comes from one point. What is its functional margin then?",
    )
    _survives_rounding(
        function,
        [{"loss": 1e-30, "length": 100.0}],
        right,
        "That is right for ordinary losses, but not for a tiny one, where exp(loss) rounds to 1. "
        "Look up np.expm1.",
    )
    return "Two numbers give a lower bound on the margin, without any use of the data."


def _survives_rounding(
    function: Any, cases: list[dict[str, Any]], right: Callable[..., ArrayLike], hint: str
) -> None:
    """Try a right formula on extreme inputs. An exception or a wrong value gets the same hint."""
    for case in cases:
        try:
            compare(function, [case], right, {}, hint)
        except Wrong:
            raise Wrong(f"{hint}\n{on(case)}") from None


@exercise
def outvoted(X: Any, y: Any) -> str:
    X, y = labelled_points(X, y)
    if len(y) != 2:
        raise Wrong("Give exactly two points.")
    Z = signed_in_unit_box(X, y)
    lengths = np.linalg.norm(Z, axis=1)
    if are_parallel(Z[0], Z[1]) and Z[0] @ Z[1] <= 0:
        raise Wrong(
            "No line through the origin separates this sample. The signed points must be nonzero, "
            "and must not point in opposite directions."
        )
    margins = Z @ Z.sum(axis=0)
    if (margins >= -TIE * lengths * lengths.sum()).all():
        raise Wrong(
            "After the first step no functional margin is below 0, so no point's loss has risen. "
            "That step is along the sum of the signed points. When does the sum point away from "
            "one of them?"
        )
    return (
        f"The first step puts x{'₁₂'[margins.argmin()]} on the wrong side. The total loss can fall "
        "while one point's loss rises."
    )
