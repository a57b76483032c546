"""Bounds on the risk of a linear classifier through the origin.

Each needs n independent points from one population, and holds with probability at least 1 - delta.
The two margin bounds are in Mohri, Rostamizadeh and Talwalkar, Foundations of Machine Learning, 2nd
edition. They also need |x| <= R on the whole population. `loss` is the ramp loss of the sample's
geometric margins at the level rho.
"""

from math import comb, log, log2, sqrt

import numpy as np
from numpy.typing import ArrayLike

from margin_lib.inputs import as_number, as_numbers

ROUNDING = 1e-12  # A margin that equals R may be computed this much above it.


def compression_bound(k: int, n: int, delta: float = 0.05) -> float:
    """(ln C(n, k) + ln(n / delta)) / (n - k), which is infinite if k = n.

    It is for the maximum-margin classifier of k of the points, if that makes no error on the rest.

    >>> round(compression_bound(k=16, n=360), 3)
    0.209
    """
    _check_sample(n, delta)
    if _positive(k, "k") % 1 or k > n:
        raise ValueError(f"k must be a whole number of points from 1 to n = {n:g}, not {k:g}.")
    if k == n:
        return np.inf
    return (log(comb(int(n), int(k))) + log(n / delta)) / (n - k)


def ramp_loss(margins: ArrayLike, rho: float) -> float:
    """The mean of a loss that is 1 for a margin <= 0, 0 for one >= rho, and linear in between.

    >>> ramp_loss([-3, 0, 1, 5], rho=2)
    0.625
    """
    margins = as_numbers(margins, "margins")
    if margins.ndim != 1 or not margins.size:
        raise ValueError("margins must be a flat list, with one number for each point.")
    return float(np.clip(1 - margins / _positive(rho, "rho"), 0, 1).mean())


def fixed_level_bound(loss: float, n: int, R: float, rho: float, delta: float = 0.05) -> float:
    """loss + 2 R / (rho sqrt n) + sqrt(ln(1 / delta) / 2n), from the book's Corollary 5.11.

    rho must be chosen before the sample is seen, so it may not be the sample's margin.

    >>> round(fixed_level_bound(0, n=10_000, R=1, rho=0.3), 3)
    0.079
    """
    _check(loss, n, R, rho, delta)
    return loss + 2 * R / (rho * sqrt(n)) + sqrt(log(1 / delta) / (2 * n))


def any_level_bound(loss: float, n: int, R: float, rho: float, delta: float = 0.05) -> float:
    """loss + 4 R / (rho sqrt n) + sqrt(ln log2(2 R / rho) / n) + sqrt(ln(2 / delta) / 2n).

    It holds for all rho in (0, R] at once (the book's Theorems 5.9 and 5.10), so rho may depend on
    the sample.

    >>> round(any_level_bound(0, n=10_000, R=1, rho=0.3), 3)
    0.157
    """
    _check(loss, n, R, rho, delta)
    if rho > R * (1 + ROUNDING):
        raise ValueError(
            f"rho must be at most R, but rho = {rho:g} and R = {R:g}. No geometric margin exceeds "
            "R: check that the margins were divided by |w|, and that R bounds every |x|."
        )
    ratio = max(R / rho, 1.0)
    choice = sqrt(log(log2(2 * ratio)) / n)
    return loss + 4 * ratio / sqrt(n) + choice + sqrt(log(2 / delta) / (2 * n))


def _positive(value: float, name: str) -> float:
    value = as_number(value, name)
    if value <= 0:
        raise ValueError(f"{name} must be positive, not {value:g}.")
    return value


def _check(loss: float, n: int, R: float, rho: float, delta: float) -> None:
    _positive(R, "R")
    _positive(rho, "rho")
    if not 0 <= as_number(loss, "loss") <= 1:
        raise ValueError(f"loss is a mean ramp loss, so it must be from 0 to 1, not {loss:g}.")
    _check_sample(n, delta)


def _check_sample(n: int, delta: float) -> None:
    if _positive(n, "n") % 1:
        raise ValueError(f"n must be a whole number of points, not {n:g}.")
    if not 0 < as_number(delta, "delta") < 1:
        raise ValueError(
            f"delta is the probability that the bound fails, so 0 < delta < 1, not {delta:g}."
        )
