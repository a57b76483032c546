"""Newton's step for the multipliers of some rows, from the points or from their Gram matrix.

Each row has a goal for its margin, and alpha_i moves by weight_i (goal_i - y_i f(x_i)). Here f
belongs to the new alpha: w = sum alpha y x and, with an intercept, sum alpha y = 0. These are the
linear equations of a weighted ridge regression. They are set up once, for several goals.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from margin_lib.inputs import Array, Indices

LIBRARY_ROWS = 50  # From here libraries save time. Most labs have fewer, so wait for no import.
# From goals to the change in alpha, w and b.
NewtonStep = Callable[[Array], tuple[Array, Array, float]]


def by_columns(
    X: Array, y: Array, intercept: bool, alpha: Array, rows: Indices, weight: Array
) -> NewtonStep:
    """The unknowns are w's entries. X's last column is 1, for b, or 0 if there is no intercept."""
    root = np.sqrt(weight)
    Z = (X if len(rows) == len(X) else X[rows]) * (root * y[rows])[:, None]
    ridge = np.append(np.ones(X.shape[1] - 1), not intercept)  # b is not penalised.
    system = Z.T @ Z + np.diag(ridge)
    weighted_sum = (alpha * y) @ X
    w = np.zeros(X.shape[1])
    fitted = np.zeros(len(rows))

    def step(goal: Array) -> tuple[Array, Array, float]:
        nonlocal w, fitted  # Starting from the last answer corrects its rounding error.
        residual = weighted_sum - ridge * w + (root * goal - fitted) @ Z
        w = w + np.linalg.solve(system, residual)
        fitted = Z @ w
        return root * (root * goal - fitted), w, 0.0

    return step


def by_rows(
    K: Array, y: Array, intercept: bool, alpha: Array, rows: Indices, weight: Array
) -> NewtonStep:
    """The unknowns are the rows' coefficients alpha y. These stand for w, as f = K @ w + b."""
    solve = factored(K, rows, 1 / weight)
    per_b = solve(np.ones(len(rows)))  # Raising b by 1 lowers w by this.
    w = alpha * y
    b = 0.0

    def step(goal: Array) -> tuple[Array, Array, float]:
        nonlocal b  # Starting from the last answer corrects its rounding error.
        moved = (w - alpha * y)[rows]
        w[rows] += solve(y[rows] * goal - (K @ w)[rows] - b - moved / weight)
        if intercept:  # Choose b so that sum alpha y = 0.
            rise = w.sum() / per_b.sum()
            w[rows] -= rise * per_b
            b += rise
        return (w * y - alpha)[rows], w, b

    return step


def factored(K: Array, rows: Indices, ridge: Array) -> Callable[[Array], Array]:
    """Solves M x = v, for M = K[rows, rows] + diag(ridge). Raises unless M is positive definite."""
    M = K.copy() if len(rows) == len(K) else K[rows].take(rows, axis=1)
    M.flat[:: len(M) + 1] += ridge
    if len(K) >= LIBRARY_ROWS:
        with suppress(ImportError):
            from scipy.linalg import cho_factor, cho_solve

            factor = cho_factor(M.T, lower=True, overwrite_a=True, check_finite=False)
            return partial(cho_solve, factor, check_finite=False)
    np.linalg.cholesky(M)
    return partial(np.linalg.solve, M)
