"""Sums that survive cancellation.

A margin of 1e-9, or a C of 1e9, makes w = sum_i alpha_i y_i x_i a billion times smaller than its
terms. An ordinary sum then keeps 7 of its 16 digits.
"""

import math

import numpy as np

from margin_lib.inputs import Array

EPS = float(np.finfo(float).eps)
ROUNDED = 4 * EPS  # the relative error that a few operations leave in a number
BLOCK = 16_000  # So many numbers at a time stay in the processor's cache.


def norm(v: Array) -> float:
    """|v|, without the overflow or underflow of squaring."""
    return math.sqrt(square) if EPS < (square := v @ v) < math.inf else math.hypot(*v)


def accurate_sum(weights: Array, rows: Array) -> Array:
    """sum_i weights_i rows_i, as if computed with 32 digits and then rounded to 16.

    >>> accurate_sum(np.ones(3), np.array([[1e20], [1.0], [-1e20]]))
    array([1.])
    """
    used = weights.nonzero()[0]
    weights, rows = weights[used], rows[used]
    # Terms that are rounded to one coarse grid add exactly, and what they leave is tiny.
    grid = np.ldexp(2.0, np.frexp(np.abs(weights) @ np.abs(rows))[1])
    exact, left, step = 0 * grid, 0 * grid, 1 + BLOCK // (1 + len(grid))
    for top in range(0, len(rows), step):
        weight, row = weights[top : top + step, None], rows[top : top + step]
        terms = weight * row
        # Halves of 26 bits multiply exactly, which recovers what rounding took from each term.
        (a, a_low), (x, x_low) = _halves(weight), _halves(row)
        lost = (a * x - terms) + a * x_low + a_low * x + a_low * x_low
        coarse = (terms + grid) - grid
        exact, left = exact + coarse.sum(axis=0), left + ((terms - coarse) + lost).sum(axis=0)
    return exact + left


def _halves(values: Array) -> tuple[Array, Array]:
    stretched = values * (2.0**27 + 1)
    high = stretched - (stretched - values)
    return high, values - high
