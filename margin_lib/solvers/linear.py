"""The hard and the soft margin of the classifier f(x) = w.x + b."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from margin_lib.inputs import Array, as_penalties, as_sample
from margin_lib.solvers import certify
from margin_lib.solvers.arithmetic import EPS, ROUNDED, accurate_sum, norm
from margin_lib.solvers.certify import DOUBT, NOISE, STRICT, TIE, TOLERANCE
from margin_lib.solvers.condition import C_RANGE, condition, equal_columns, rescaled
from margin_lib.solvers.finish import CANCELLATION, Answer, finish
from margin_lib.solvers.guess import guess, guess_from_gram, warm_start
from margin_lib.solvers.newton import MANY
from margin_lib.solvers.results import HardMargin, SoftMargin, Uncertified, not_separable

DISTINCT = 0.9  # Merging equal rows saves time if it leaves less than this share of them.
THINNEST = 1e-10  # Hulls that are nearer than this may be kept apart by rounding alone.
WIDE = 50  # With fewer columns, the points themselves are quicker than their Gram matrix.
RETRIES = 6  # how many other starts, or other witnesses, to try before giving up
ROUNDINGS = 500  # Rounding w moves margins by EPS |w|, so a huge w needs a lucky one of these.
COLD_ROWS = 1000  # With no guess the number of steps grows with n, so stop trying that here.


@np.errstate(all="ignore")  # An overflow or a NaN on the way fails the certificate.
def hard_margin(X: ArrayLike, y: ArrayLike, *, intercept: bool) -> HardMargin:
    """Minimise |w|^2 / 2 subject to y_i (w.x_i + b) >= 1. Without an intercept, b = 0.

    The margin 1 / |w| is certified to a relative error of 1e-6. Raises NotSeparable, with a
    witness, if there is no solution, and Uncertified if double precision cannot tell.

    >>> X, y = [[1, 0], [0, 1], [-1, -1]], [1, 1, -1]
    >>> hard_margin(X, y, intercept=False)
    HardMargin(w=[1, 1], b=0, margin=0.707107, support=[0, 1])
    >>> hard_margin(X, y, intercept=True)
    HardMargin(w=[0.666667, 0.666667], b=0.333333, margin=1.06066, support=[0, 1, 2])
    """
    (X, y), intercept = as_sample(X, y, intercept=intercept), bool(intercept)
    X, centre, scale = condition(X, intercept)

    def raise_if_witness(alpha: Array) -> None:
        if (witness := certify.witness(X, y, alpha, intercept, centre / scale)) is not None:
            raise not_separable(witness, y, intercept, f"soft_margin(X, y, C=1, {intercept=})")

    for w, alpha in _candidates(X, y, np.full(len(y), math.inf), intercept):
        if w is None or not norm(w) < 1 / THINNEST:
            raise_if_witness(alpha)
        if w is not None and (band := certify.hard(X, y, w, alpha, intercept)):
            tied = band.excess <= TOLERANCE + ROUNDED * np.abs(w).sum()  # w itself is rounded.
            w, alpha = w / scale + 0.0, rescaled(alpha, 1 / scale)
            b = float(band.b - w @ centre) + 0.0
            on_margin = (tied | (alpha > 0)).nonzero()[0]
            return HardMargin(alpha, b, 1 / norm(w), alpha.nonzero()[0], on_margin, w)

    for alpha in _near_witnesses(X, y, intercept):
        raise_if_witness(alpha)
    raise Uncertified(
        "The classes come so close, compared with the range of the data, that double precision "
        "cannot certify their margin or prove that they meet. If the columns have very different "
        "sizes, standardise them. Otherwise use soft_margin."
    )


@np.errstate(all="ignore")
def soft_margin(X: ArrayLike, y: ArrayLike, *, C: ArrayLike, intercept: bool) -> SoftMargin:
    """Minimise |w|^2 / 2 + C sum_i max(0, 1 - y_i (w.x_i + b)). Without an intercept, b = 0.

    The objective is certified to a relative error of 1e-6, or Uncertified is raised.
    If several intercepts are optimal, `b_range` holds them all and `b` is its midpoint.
    C may also hold one penalty for each row, to give a rare class more weight.

    >>> fit = soft_margin([[-1], [2]], [-1, 1], C=0.1, intercept=True)
    >>> fit
    SoftMargin(w=[0.3], b=-0.15, margin=3.33333, objective=0.155, support=[0, 1])
    >>> np.round(fit.b_range, 6)
    array([-0.7,  0.4])
    """
    X, y = as_sample(X, y, intercept=intercept)
    C, intercept = as_penalties(C, len(y), "hard_margin"), bool(intercept)
    X, centre, scale = condition(X, intercept)
    bound = rescaled(C, scale, C_RANGE)
    for w, alpha in _candidates(X, y, bound, intercept):
        if w is not None and (band := certify.soft(X, y, w, alpha, bound, intercept)):
            slack = np.where(alpha == bound, np.maximum(-band.excess, 0), 0.0) + 0.0
            on_margin = (np.abs(band.excess) <= TOLERANCE).nonzero()[0]
            # A point that rounding leaves 1e-16 inside the band costs C times that. If that would
            # show in the objective, narrow the band by as little as puts the point outside.
            rounding = 2 * NOISE * ((np.abs(X[on_margin]) + np.abs(centre / scale)) @ np.abs(w) + 1)
            rounding += np.maximum(-band.excess - slack, 0)[on_margin]
            costly = bound[on_margin] @ rounding > STRICT * alpha.sum() and w.any()
            stretch = 1 + min(rounding.max(), DOUBT) if costly else 1.0
            w, alpha = w * stretch / scale + 0.0, rescaled(alpha, 1 / scale)
            b, low, high = (float(b * stretch - w @ centre) + 0.0 for b in (band.b, *band.b_range))
            margin, support = 1 / norm(w) if w.any() else math.inf, alpha.nonzero()[0]
            cost = float(w @ w / 2 + C @ slack)
            return SoftMargin(alpha, b, margin, support, on_margin, slack, cost, (low, high), w)
    raise Uncertified(
        f"With C = {C.max():g} and data that range over about {scale:.0e}, double precision cannot "
        "certify the soft margin. Use a smaller C, or standardise the columns."
    )


def _candidates(X: Array, y: Array, C: Array, intercept: bool) -> Iterator[Answer]:
    """Pairs (w, alpha) for the certificate to judge, the cheapest first."""
    n, d = X.shape
    if d > max(WIDE, n / 2 if C[0] < math.inf else 2 * n):
        K = X @ X.T
        alpha, exact = guess_from_gram(K, y, C, intercept)
        w = (alpha * y) @ X
        resolved = exact and EPS * alpha.sum() < STRICT * (w @ w)  # w.x is not lost beside 1.
        if resolved and alpha.sum() * math.sqrt(K.max()) <= CANCELLATION * norm(w):
            yield w, alpha  # Squaring cost few digits.
        yield finish(X, y, C, intercept, *warm_start(X, y, alpha, C, intercept))
    else:
        if n >= MANY and C[0] < math.inf:  # Equal rows act as one, whose C is their total.
            key = X @ np.sin(np.arange(1, d + 1)) + y  # Unequal rows hardly ever share a key.
            _, rows, group = np.unique(key, return_index=True, return_inverse=True)
            if len(rows) < DISTINCT * n and np.array_equal(X[rows[group]], X):
                total = np.bincount(group, C).astype(float)
                merged = X[rows], y[rows], total, intercept
                found, alpha = finish(*merged, *guess(*merged))
                yield found, C * (alpha / total)[group]
        yield finish(X, y, C, intercept, *guess(X, y, C, intercept))
    # At the edge of double precision, another order of the same steps may round more kindly.
    for row in range(min(n, RETRIES, COLD_ROWS // n)):
        found, alpha = finish(X, y, C, intercept, np.zeros(n), [row] if row else [])
        yield found, alpha
        if found is not None and C[0] == math.inf and EPS * norm(found) < ROUNDINGS * TOLERANCE:
            yield from ((found * (1 + k * TIE), alpha) for k in range(1, ROUNDINGS))


def hard_multipliers(X: Array, y: Array, intercept: bool) -> Array:
    """The hard margin's alpha, or the direction in which it grows for ever. Not certified."""
    C = np.full(len(y), math.inf)
    return finish(X, y, C, intercept, *guess(X, y, C, intercept))[1]


def _near_witnesses(X: Array, y: Array, intercept: bool) -> Iterator[Array]:
    """More weights that might prove the classes meet, for when the first ones fall just short."""
    # A witness survives any linear map. Equal columns bring out a small column, and then the
    # principal axes bring out a direction in which the sample is nearly flat.
    X = equal_columns(X)
    yield hard_multipliers(X, y, intercept)
    Z = y[:, None] * (np.column_stack([X, np.ones(len(X))]) if intercept else X)
    for rotate in (False, True):
        if rotate:
            axes = np.linalg.svd(Z, full_matrices=False)[2]
            Z = equal_columns(np.column_stack([accurate_sum(axis, Z.T) for axis in axes]))
        yield (first := hard_multipliers(Z, np.ones(len(Z)), False))
        # A near miss between two points can hide a true meeting elsewhere, so leave one out.
        for row in np.argsort(-first)[: min(RETRIES, np.count_nonzero(first), len(Z) - 1)]:
            others = np.delete(Z, row, axis=0)
            yield np.insert(hard_multipliers(others, np.ones(len(others)), False), row, 0)
