"""The ways through the guess and the finish, the cheapest first. The certificate judges each."""

import math
from collections.abc import Iterator

import numpy as np

from margin_lib.inputs import Array
from margin_lib.solvers.arithmetic import EPS, norm
from margin_lib.solvers.certify import STRICT, TIE, TOLERANCE
from margin_lib.solvers.finish import CANCELLATION, Solution, finish, is_hard
from margin_lib.solvers.guess import guess, guess_from_gram, warm_start

WIDE = 50  # With fewer columns, the points themselves are quicker than their Gram matrix.
LONG = 200  # rows from which it pays to look for equal ones
DISTINCT = 0.9  # Merging equal rows saves time if it leaves less than this share of them.
RETRIES = 6  # how many other starts to try before giving up
ROUNDINGS = 500  # Rounding w moves margins by EPS |w|, so a huge w needs a lucky one of these.
COLD_ROWS = 1000  # With no guess the number of steps grows with n, so stop trying that here.


def candidates(X: Array, y: Array, C: Array, intercept: bool) -> Iterator[Solution]:
    """Pairs (w, alpha). Nearly always the first one is certified."""
    n, d = X.shape
    if d > max(WIDE, 2 * n if is_hard(C) else n / 2):
        yield from _through_gram_matrix(X, y, C, intercept)
    else:
        if n >= LONG and not is_hard(C):
            yield from _with_equal_rows_merged(X, y, C, intercept)
        yield solve(X, y, C, intercept)
    yield from _with_no_guess(X, y, C, intercept)


def solve(X: Array, y: Array, C: Array, intercept: bool) -> Solution:
    """The usual way: guess, and then finish."""
    alpha, active = guess(X, y, C, intercept)
    return finish(X, y, C, intercept, alpha, active)


def _through_gram_matrix(X: Array, y: Array, C: Array, intercept: bool) -> Iterator[Solution]:
    """With many columns, n x n inner products are less work than the points."""
    K = X @ X.T
    alpha, seems_exact = guess_from_gram(K, y, C, intercept)
    w = (alpha * y) @ X
    scores_are_resolved = EPS * alpha.sum() < STRICT * (w @ w)  # w.x is not lost beside 1.
    kept_its_digits = alpha.sum() * math.sqrt(K.max()) <= CANCELLATION * norm(w)
    if seems_exact and scores_are_resolved and kept_its_digits:
        yield w, alpha
    alpha, active = warm_start(X, y, alpha, C, intercept)
    yield finish(X, y, C, intercept, alpha, active)


def _with_equal_rows_merged(X: Array, y: Array, C: Array, intercept: bool) -> Iterator[Solution]:
    """Equal rows act as one, whose C is their total."""
    n, d = X.shape
    key = X @ np.sin(np.arange(1, d + 1)) + y  # Unequal rows hardly ever share a key.
    _, rows, group = np.unique(key, return_index=True, return_inverse=True)
    if len(rows) < DISTINCT * n and np.array_equal(X[rows[group]], X):
        total = np.bincount(group, C).astype(float)
        w, alpha = solve(X[rows], y[rows], total, intercept)
        yield w, C * (alpha / total)[group]


def _with_no_guess(X: Array, y: Array, C: Array, intercept: bool) -> Iterator[Solution]:
    """At the edge of double precision, another order of the same steps may round more kindly."""
    n = len(y)
    for row in range(min(n, RETRIES, COLD_ROWS // n)):
        w, alpha = finish(X, y, C, intercept, np.zeros(n), [row] if row else [])
        yield w, alpha
        if w is not None and is_hard(C) and EPS * norm(w) < ROUNDINGS * TOLERANCE:
            for k in range(1, ROUNDINGS):
                yield w * (1 + k * TIE), alpha
