"""Step 4. Check an answer from scratch, trusting nothing about how it was found.

Every test is written so that a NaN fails it.
"""

import math
from typing import NamedTuple

import numpy as np

from margin_lib.inputs import Array
from margin_lib.solvers.arithmetic import EPS, ROUNDED, accurate_sum, norm

TOLERANCE = 1e-6  # the relative error that a certificate allows
DOUBT, STRICT = 1e-7, 1e-8  # the part of it allowed to rounding, and to one error among several
BALANCE = 1e-11  # the largest |sum alpha y| / sum alpha that counts as 0
TIE = 1e-12  # Two intercepts this close are one, and so, relatively, are two multipliers.
STIFF, RIGID = 1.01e11, 1e18  # limits on C R^2, for any w and for one that the margin holds
NOISE = 16 * EPS  # the rounding error in a sum, beside the size of its terms
SHORT = 1 - 1e-14  # A multiplier under this fraction of C is clear of C's last digits.
FLAT = 1e-9  # Points this near to a common plane, beside their spread, are in it.
SPURIOUS = 1e-13  # A weight in a witness that is this small, beside the largest, may really be 0.
TOUCHING = 2e-11  # Hulls farther apart have a margin that might be certified, and so never meet.


class Band(NamedTuple):
    """Where the points lie, once w is known."""

    b: float
    b_range: tuple[float, float]
    excess: Array  # y (w.x + b) - 1


def place_band(
    scores: Array, y: Array, alpha: Array, C: Array | float, intercept: bool, noise: float
) -> Band:
    """The intercepts that agree with alpha, given the scores w.x, and their midpoint.

    Point i is on the margin when b = y_i - w.x_i. It may not be inside the band if alpha_i < C, nor
    outside it if alpha_i > 0, and each of these bounds b. A range under `noise` is one point.
    """
    if not intercept:
        return Band(0.0, (0.0, 0.0), y * scores - 1)
    kinks, positive, not_inside, not_outside = y - scores, y > 0, alpha < C, alpha > 0
    low = np.where(positive & not_inside | ~positive & not_outside, kinks, -np.inf).max()
    high = np.where(positive & not_outside | ~positive & not_inside, kinks, np.inf).min()
    b = float(low + high) / 2 + 0.0
    b_range = (float(low) + 0.0, float(high) + 0.0) if high - low > noise else (b, b)
    return Band(b, b_range, y * (b - kinks))


def is_feasible(alpha: Array, y: Array, C: Array | float, intercept: bool) -> bool:
    """0 <= alpha <= C, and sum alpha y = 0 with an intercept. No bound holds without them."""
    total = alpha.sum()
    balanced = not intercept or abs(alpha @ y) <= BALANCE * total
    return bool(alpha.min() >= 0 and (alpha <= C).all() and 0 < total < math.inf and balanced)


def hull_gap(X: Array, y: Array, alpha: Array, intercept: bool, accurate: bool = True) -> Array:
    """sum alpha y x / sum alpha. No classifier has a margin larger than this vector's length.

    With an intercept, the rounding error in sum alpha y = 0 is charged to the heaviest point.
    """
    used = alpha.nonzero()[0]
    X, beta = X[used], alpha[used] * y[used]
    total = accurate_sum(beta, X) if accurate else beta @ X
    if intercept:
        total -= math.fsum(beta.tolist()) * X[np.abs(beta).argmax()]
    return total / alpha.sum()


def hard(X: Array, y: Array, w: Array, alpha: Array, intercept: bool) -> Band | None:
    """The band, if the margin that w achieves is the most that alpha allows."""
    if not (is_feasible(alpha, y, math.inf, intercept) and w.any()):
        return None
    scores, length = X @ w, norm(w)
    band = place_band(scores, y, 0 * alpha, math.inf, intercept, math.inf)
    rounding = EPS * (2 * np.abs(w).sum() + 1) * len(w)
    if thin := rounding > STRICT:  # Plain sums no longer have enough digits to judge by.
        near = (band.excess <= 1 + rounding).nonzero()[0]
        terms = np.vstack([X[near].T, np.ones(len(near))])
        band.excess[near] = y[near] * accurate_sum(np.append(w, band.b), terms) - 1
    achieved = (1 + band.excess.min()) / length
    allowed = norm(hull_gap(X, y, alpha, intercept, accurate=thin))
    # The reported margin is 1 / |w|, and sum alpha = |w|^2 fixes the scale of alpha.
    ratios = achieved / allowed, achieved * length, allowed * length, alpha.sum() / length / length
    return band if all(abs(ratio - 1) <= TOLERANCE for ratio in ratios) else None


def gap_is_closed(
    excess: Array, alpha: Array, C: Array, w_squared: float, noise: Array, reach: float = 1.0
) -> bool:
    """The KKT conditions hold at each point, and the duality gap is small beside the objective.

    Given w = sum alpha y x, the gap is sum alpha max(excess, 0) + (C - alpha) max(-excess, 0).
    If no alpha is C, no point has slack, and the largest alpha takes the place of C.
    `noise` is the rounding error in each excess, which a huge C must not be allowed to magnify.
    `reach` bounds |w.x|: under a tiny C every excess is near 0 or -2, whatever w is.
    """
    error = np.maximum(np.abs(excess) - noise, 0)
    weight = np.where(excess > 0, alpha, C - alpha if (alpha == C).any() else alpha.max())
    each = error[weight > 0].max(initial=0) <= TOLERANCE * min(reach, 1)
    return bool(each and weight @ error <= TOLERANCE * (alpha.sum() - w_squared / 2))


def soft(X: Array, y: Array, w: Array, alpha: Array, C: Array, intercept: bool) -> Band | None:
    """The band, if w = sum alpha y x and the duality gap is closed."""
    if not is_feasible(alpha, y, C, intercept):
        return None
    if (alpha < C).all():  # No point needs slack, so this is the hard margin.
        return hard(X, y, w, alpha, intercept)
    # A huge C hides a wrong w from the gap, so w is checked by itself, to the last digits of alpha.
    size, length, total = np.abs(X), norm(w), alpha.sum()
    allowed = STRICT * length + ROUNDED * norm(alpha @ size) + min(TIE * total, STRICT)
    accurate = not EPS * math.sqrt(len(y)) * total < STRICT * length  # Plain sums lack the digits.
    if not norm(hull_gap(X, y, alpha, intercept, accurate) * total - w) <= allowed:
        return None
    noise = NOISE * (size @ np.abs(w) + 1)
    noise += noise[alpha > 0].min() * intercept
    band = place_band(X @ w, y, alpha, C, intercept, max(TIE, noise[alpha > 0].max()))
    on_margin = np.abs(band.excess) <= noise
    stiff = C.max() > STIFF / 4**2 and _too_stiff(X, alpha, C, on_margin, intercept)  # as R < 4
    if stiff or noise[on_margin].max(initial=0) > TOLERANCE:
        return None
    if not gap_is_closed(band.excess, alpha, C, length**2, noise, (size @ np.abs(w)).max()):
        return None
    band.excess[on_margin] = 0
    return band


def _too_stiff(X: Array, alpha: Array, C: Array, on_margin: np.ndarray, intercept: bool) -> bool:
    """Past C R^2 = STIFF the last digit of alpha outweighs w, so only the margin holds w in place.

    That takes points on the margin in general position, spanned by those whose alpha is short of C.
    """
    R = np.ptp(X, axis=0).max() if intercept else np.abs(X).max()
    points = X[on_margin], X[on_margin & (alpha < SHORT * C)]
    edges = [part[1:] - part[:1] if intercept else part for part in points]
    rank = np.linalg.matrix_rank(edges[1], rtol=FLAT) if len(edges[1]) else 0
    held = rank == min(edges[0].shape) and (len(points[1]) or not on_margin.any())
    return bool((RIGID if held else STIFF) < C[alpha == C].max() * R**2)


def convex_weights(alpha: Array, y: Array, intercept: bool, least: float = SPURIOUS) -> Array:
    """alpha rescaled to sum to 1, and with an intercept to 1/2 in each class."""
    alpha = np.where(alpha > least * alpha.max(), alpha, 0.0)
    if intercept:
        return alpha / np.where(y > 0, alpha[y > 0].sum(), alpha[y < 0].sum()) / 2
    return alpha / alpha.sum()


def witness(X: Array, y: Array, alpha: Array, intercept: bool, centre: Array) -> Array | None:
    """Convex weights with sum weight y x = 0, if alpha gives them.

    Each coordinate of the sum must vanish to the rounding error of its own terms, so a small
    column or a small row is never mistaken for zero. The data were rounded before `centre` was
    subtracted, so it adds to that error, but never enough to hide a margin that could be certified.
    """
    for least in (SPURIOUS, 0.0):
        weights = convex_weights(alpha, y, intercept, least)
        if is_feasible(weights, y, math.inf, intercept):
            used = weights.nonzero()[0]
            rounding = 2 * ROUNDED * (weights[used] @ np.abs(X[used]) + np.abs(centre))
            gap = hull_gap(X, y, weights, intercept)
            if (np.abs(gap) <= rounding).all() and norm(gap) <= TOUCHING:
                return weights
    return None
