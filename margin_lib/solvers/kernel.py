"""The hard and the soft margin in a kernel's feature space, from the Gram matrix alone."""

import math
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from margin_lib.inputs import FORGIVEN, IN_FLOAT64, Array, as_gram, as_penalties
from margin_lib.solvers import certify
from margin_lib.solvers.arithmetic import EPS, ROUNDED, norm
from margin_lib.solvers.certify import DOUBT, NOISE, STRICT, TIE, TOLERANCE
from margin_lib.solvers.condition import C_RANGE, cholesky, rescaled
from margin_lib.solvers.finish import finish
from margin_lib.solvers.guess import guess, guess_from_gram
from margin_lib.solvers.linear import hard_multipliers
from margin_lib.solvers.newton import factored
from margin_lib.solvers.results import KernelMargin, Uncertified, not_separable

ROUNDING = 1e-13  # An error in K, or a pivot, that is this small is nothing but rounding.
STRETCHES = 1 + DOUBT * np.arange(4)  # for when rounding leaves points just short of the margin
CLEAR_DROP, DEEP_DROP = 1e-10, 1e-6  # the last real pivot: see `_witness`


@np.errstate(all="ignore")  # An overflow or a NaN on the way fails the certificate.
def kernel_margin(
    K: ArrayLike, y: ArrayLike, *, intercept: bool, C: ArrayLike | None = None
) -> KernelMargin:
    """Maximise sum alpha - sum_ij alpha_i alpha_j y_i y_j K_ij / 2 over 0 <= alpha <= C.

    K_ij = k(x_i, x_j), and the classifier is f(x) = sum_i alpha_i y_i k(x_i, x) + b. With an
    intercept, also sum alpha y = 0. C = None is the hard margin: it raises NotSeparable if K
    plainly has too low a rank to separate the classes, and Uncertified if K is too nearly
    singular to tell, as the Gram matrix of a wide Gaussian kernel is.

    >>> X, y = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]]), [-1, -1, 1, 1]
    >>> fit = kernel_margin((1 + X @ X.T) ** 2, y, intercept=True)
    >>> fit.alpha, round(fit.margin**2, 6)
    (array([0.125, 0.125, 0.125, 0.125]), 2.0)
    """
    given, (K, y, size, scale), intercept = K, as_gram(K, y, intercept), bool(intercept)
    bound = np.full(len(y), math.inf)
    if C is not None:
        bound = rescaled(as_penalties(C, len(y), "C=None"), scale, C_RANGE)
    semidefinite = False
    with suppress(np.linalg.LinAlgError):  # With a hair added, K must have a Cholesky factor.
        semidefinite = bool(factored(K, np.arange(len(K)), FORGIVEN * size**2))
        alpha, exact = guess_from_gram(K, y, bound, intercept)
        if exact and (fit := _certify(K, y, None, alpha, bound, intercept, scale)):
            return fit

    # The slower way, which keeps more digits: find points that have these inner products.
    L, pivots = _feature_map(K, size)
    w, alpha = finish(L, y, bound, intercept, *guess(L, y, bound, intercept))
    for stretch in STRETCHES if C is None else [1.0]:
        if w is not None and (fit := _certify(K, y, w, alpha * stretch, bound, intercept, scale)):
            return fit
    if C is None and (witness := _witness(K, y, L, pivots, size, intercept)) is not None:
        raise not_separable(witness, y, intercept, f"kernel_margin(K, y, C=1, {intercept=})")

    goal = "a margin, or prove that there is none" if C is None else "the soft margin"
    if not semidefinite or np.asarray(given).dtype == np.float32:
        raise Uncertified(f"K has too few correct digits to certify {goal}. {IN_FLOAT64}")
    first = "Use a narrower kernel" if _could_be_gaussian(K) else "Scale the features to about 1"
    second = "pass C for a soft margin" if C is None else "use a smaller C"
    cause = f"K is so nearly singular that double precision cannot certify {goal}."
    raise Uncertified(f"{cause} {first}, or {second}.")


def _could_be_gaussian(K: Array) -> bool:
    return bool(K.min() >= 0 and np.ptp(K.diagonal()) <= TOLERANCE)


def _feature_map(K: Array, size: Array) -> tuple[Array, Array]:
    """Points L with L L^T = K, and the pivots: squared sines between points and earlier spans."""
    L, chosen = cholesky(lambda i: K[i] / size[i] / size, K.diagonal() / size**2, len(K), ROUNDED)
    L, pivots = L * size[:, None] if chosen else np.zeros((len(K), 1)), L[chosen].diagonal() ** 2
    if all((np.abs(L @ L[i] - K[i]) <= ROUNDING * size * size[i]).all() for i in range(len(K))):
        return L, pivots
    # Cholesky magnifies any negative part of K. The eigenvalues show whether it is real.
    values, vectors = np.linalg.eigh(K / size / size[:, None])
    if values[0] < -FORGIVEN * max(values[-1], 1):
        raise ValueError(
            "K is not positive semidefinite, so it is not the Gram matrix of any kernel: "
            f"scaled to a unit diagonal, it has the eigenvalue {values[0]:.2g}. Check the "
            f"kernel's formula. {IN_FLOAT64}"
        )
    keep = values > min(-2 * values[0], values[-1] / 2)
    L = (vectors[:, keep] * np.sqrt(values[keep]) * size[:, None])[:, ::-1]
    return L, values[keep][::-1] / values[-1]


def _certify(
    K: Array, y: Array, w: Array | None, alpha: Array, C: Array, intercept: bool, scale: float
) -> KernelMargin | None:
    """The result, if alpha is optimal for K itself. With no w, it must also give |w|'s digits."""
    # Beyond this, the last digit of K decides how alpha is shared among points that nearly tie.
    resolved = EPS * alpha.sum() * K.diagonal().max() <= TOLERANCE
    if not (certify.is_feasible(alpha, y, C, intercept) and resolved):
        return None
    support, soft = alpha.nonzero()[0], (alpha == C).any()
    rows = K[support]
    scores, terms = K @ (alpha * y), alpha[support] @ np.abs(rows, out=rows)
    noise = NOISE * (terms + 1)
    tie = TIE + noise.max() if soft else math.inf
    b, b_range, excess = certify.place_band(scores, y, alpha, C, intercept, tie)
    w_squared = float((alpha * y) @ scores)
    flat = soft and w_squared <= EPS * alpha @ terms  # w is 0, as far as K can tell.
    if w is None:  # The margins must then be right to a small part of w.x, not just of 1.
        length = np.sqrt(w_squared)
        reach = 1.0 if flat else w_squared / alpha.sum() * STRICT / TOLERANCE
        known = noise.max() <= STRICT and (flat or EPS * alpha @ (terms + 1) < STRICT * w_squared)
    else:
        length, reach = norm(w), 1.0
        known = abs(w_squared - w @ w) <= TOLERANCE * w_squared + alpha @ noise / 4
    length, doubt = 0.0 if flat else length, np.minimum(noise, DOUBT)
    if not (known and certify.gap_is_closed(excess, alpha, C, w_squared, doubt, reach)):
        return None
    slack = np.where((alpha == C) & (excess < -noise), -excess, 0.0)
    on_margin = (np.abs(excess) <= 2 * TOLERANCE).nonzero()[0]
    objective = float(length**2 / 2 + alpha @ slack) / scale / scale
    alpha, margin = rescaled(alpha, 1 / scale), float(scale / length) if length else math.inf
    return KernelMargin(alpha, b, margin, support, on_margin, slack, objective, b_range)


def _witness(
    K: Array, y: Array, L: Array, pivots: Array, size: Array, intercept: bool
) -> Array | None:
    """Convex weights with K (weights y) = 0, if there is reason to think that the 0 is real.

    A wide Gaussian kernel has such weights too, to rounding error, although it separates any
    distinct points. But its pivots fade into rounding error, where those of a kernel with few
    features drop there in one step. A K that could be Gaussian needs a deeper drop, and a witness
    whose classes are far apart, since very close points also make a sudden drop.
    """
    # These need no arithmetic: a row of zeros, and equal rows with opposite labels.
    if not intercept and len(zero := np.flatnonzero(~K.any(axis=1))):
        return np.where(np.arange(len(y)) == zero[0], 1.0, 0.0)
    for pair in np.argwhere((K.diagonal() == K) & (y[:, None] > y)):
        if np.array_equal(*K[pair]):
            return np.where(np.isin(np.arange(len(y)), pair), 0.5, 0.0)
    could_be_gaussian, rank = _could_be_gaussian(K), np.count_nonzero(pivots > ROUNDING)
    if rank == 0 or pivots[rank - 1] < (DEEP_DROP if could_be_gaussian else CLEAR_DROP):
        return None
    weights = certify.convex_weights(hard_multipliers(L[:, :rank], y, intercept), y, intercept)
    between = K[np.ix_(weights * y > 0, weights * y < 0)]
    if could_be_gaussian and (between.size == 0 or between.max() > (1 - DEEP_DROP) * K.max()):
        return None
    vanishes = (np.abs(K @ (weights * y)) <= ROUNDING * size * (size @ weights)).all()
    return weights if vanishes and certify.is_feasible(weights, y, math.inf, intercept) else None
