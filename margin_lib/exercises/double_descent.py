"""Checks for lesson 13."""

from typing import Any

import numpy as np
from numpy.linalg import pinv

from margin_lib.exercises.checking import Wrong, compare, expect, numbers, shown
from margin_lib.exercises.rounding import ROUNDING
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

# the magnifications that Exercise 3 asks for, with two and three features
LARGE = 100
SMALL = 1


@exercise
def by_hand(w: Any, moved: Any) -> str:
    w = numbers(w, "Your w", (3,))
    scores = np.array([[1, 1, 0], [0, 0, 0.1]]) @ w
    if np.allclose(scores, [4, 0.3]):
        fault = "That fits both points, but a shorter vector does too."
    else:
        fault = f"Your w predicts {shown(scores)}, but the targets are [4, 0.3]."
    expect(
        w,
        [2, 2, 3],
        {
            "That is Xᵀy. The Gram matrix is missing from your formula.": [4, 4, 0.03],
            "Divide by the squared length of each point, not by its length.": [8**0.5, 8**0.5, 0.3],
        },
        f"{fault} Find c from Kc = y, where K is the Gram matrix. Then w = Xᵀc.",
    )
    expect(
        moved,
        5,
        {
            "(a) is right. Noise is divided by a singular value, not multiplied.": 0.05,
            "(a) is right. That is the least distance. Which singular value gives the "
            "greatest?": 0.5 / 2**0.5,
            "(a) is right. The eigenvalues of K are the squares of the singular values.": 50,
            "(a) is right. That is for noise of length 1.": 10,
        },
        "(a) is right. For (b), the rows are orthogonal, so their lengths are the singular values.",
        "The distance",
    )
    return "The short second point gives a small singular value, which magnifies its noise tenfold."


def _limit(X: Array, y: Array, start: Array) -> Array:
    return start + pinv(X) @ (y - X @ start)


@exercise
def limit(function: Any) -> str:
    rng = np.random.default_rng(0)
    cases = [
        (np.array([[1.0, 2.0]]), np.array([5.0]), np.array([3.0, 0.0])),
        (np.array([[1.0, 1.0], [2.0, 2.0]]), np.array([1.0, 3.0]), np.array([1.0, 0.0])),
        *(
            (rng.normal(size=(n, p)), rng.normal(size=n), rng.normal(size=p))
            for n, p in [(3, 7), (6, 2)]
        ),
    ]
    compare(
        function,
        [{"X": X, "y": y, "start": start} for X, y, start in cases],
        _limit,
        {
            "That is the limit from 0. Which part of the starting vector does no step change?": (
                lambda X, y, start: pinv(X) @ y
            ),
            "You keep the whole starting vector, but the steps replace a part of it.": (
                lambda X, y, start: pinv(X) @ y + start
            ),
            "You keep the part of the starting vector along the vⱼ. That is the part that the "
            "steps replace.": (lambda X, y, start: pinv(X) @ (y + X @ start)),
            "That is the sum of all the steps. Where do they end?": (
                lambda X, y, start: pinv(X) @ (y - X @ start)
            ),
        },
        "Split the starting vector into its part along the vⱼ and the rest. Follow each part "
        "through the proof of Theorem 13.1.",
    )
    return "Of all the least-squares solutions, gradient descent finds the nearest to its start."


@exercise
def one_more_feature(X: Any) -> str:
    X = numbers(X, "The list of points", (2, 3))
    if np.abs(X).max() > 1:
        raise Wrong("Keep every entry between −1 and 1.")
    if np.linalg.matrix_rank(X[:, :2]) < 2:
        raise Wrong(
            "With two features your points are linearly dependent, so most targets cannot be "
            "fitted. Make them independent, but only just."
        )
    two, three = (1 / np.linalg.svd(X[:, :p], compute_uv=False)[-1] for p in (2, 3))
    if two < LARGE * (1 - ROUNDING):
        raise Wrong(
            f"With two features, noise of length 1 moves w by at most {two:.7g}. "
            "What made the smallest singular value small in the lab?"
        )
    if three > SMALL * (1 + ROUNDING):
        raise Wrong(
            f"The first condition holds. With three features, the noise can still move w by "
            f"{three:.7g}. Try to make the two rows long, and far from parallel."
        )
    return (
        f"The magnification falls from {two:,.0f} to {three:.2f}. With the new feature, the "
        "two points are far from linearly dependent."
    )


@exercise
def many_extra_features(weight: Any, on_the_sample: Any, on_a_new_point: Any) -> str:
    expect(
        weight,
        6 / 8,
        {
            "That is least squares on the signal feature. The extra features add a penalty.": 6 / 5,
            "The penalty λ is the total variance, and not its square.": 6 / 14,
            "Both terms of the ridge objective have a factor ½.": 6 / 11,
        },
        "Write the objective of ridge regression for one weight, and set its derivative to 0.",
        "The weight",
    )
    expect(
        on_the_sample,
        4,
        {
            "(a) is right. That is the signal feature's part. The extra features add theirs.": 0.75,
            "(a) is right. That is the extra features' part. Add the signal feature's.": 3.25,
        },
        "(a) is right. For (b), what does every interpolator do on its training set?",
        "The prediction at the training point",
    )
    expect(
        on_a_new_point,
        6 / 8,
        {
            "(a) and (b) are right. The new point has its own extra features, which are "
            "independent of those of the training point.": 4,
            "(a) and (b) are right. Only the extra features' part tends to 0.": 0,
        },
        "(a) and (b) are right. For (c), use both parts of Theorem 13.3.",
        "The prediction at the new point",
    )
    return "The fit recognises a training point by its extra features. Elsewhere it is ridge."


@exercise
def benign_range(lowest: Any, highest: Any, excess_risk: Any) -> str:
    expect(
        lowest,
        1,
        {
            "That makes the total variance large. The scatter depends on n / d.": 0.5,
            "It is not enough that d grows. The scatter depends on n / d.": 0,
        },
        "For which a does the scatter tend to 0?",
        "The lower end",
    )
    expect(
        highest,
        1.5,
        {
            "The lower end is right. The total variance may grow, if it stays far below n.": 0.5,
            "The lower end is right. Each feature has the variance 1/√n, and not 1/n.": 2,
        },
        "The lower end is right. Write the total variance λ as a power of n. When is the "
        "signal hardly shrunk?",
        "The upper end",
    )
    expect(
        excess_risk,
        1,
        {
            "(a) is right. At a = 2 the scatter vanishes, but what happens to the slope?": 0,
            "(a) is right. That is the risk. Subtract the variance of the noise.": 1.25,
            "(a) is right. That is the variance of the noise, which is not a part of the excess "
            "risk.": 0.25,
        },
        "(a) is right. For (b), compare λ with n. What does the fit predict on a new point?",
        "The excess risk",
    )
    return "There can be too many features, as well as too few."
