"""The perceptron, which learns from one error at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from margin_lib.inputs import Array, Indices, as_numbers, as_sample, as_whole_number
from margin_lib.result import Result

# 0.1 + 0.2 - 0.3 is not 0 in floating point, yet a point on the boundary must count as an error.
# So a functional margin counts as 0 if it is this small beside the terms that were summed in it.
TIE = 1e-14
ROWS_AT_ONCE = 256  # rows scored at once in the search for the next error


@dataclass(frozen=True, eq=False, repr=False)
class PerceptronRun(Result):
    """Where the perceptron ended, and how it got there."""

    w: Array
    b: float
    updates: int
    converged: bool  # False if errors were left when max_updates ran out
    rows: Indices  # the row of X that caused each update
    steps: Array  # what an update on each row of X adds to (w, b)

    @property
    def w_history(self) -> Array:
        """Row t is w after t updates, so row 0 is zero and the last row is w."""
        return _running_sums(self.steps[self.rows, :-1])

    @property
    def b_history(self) -> Array:
        """Entry t is b after t updates."""
        return _running_sums(self.steps[self.rows, -1:])[:, 0]

    def __repr__(self) -> str:
        start = super().__repr__().removesuffix(")")
        return f"{start}, updates={self.updates}, converged={self.converged})"


def perceptron(
    X: ArrayLike,
    y: ArrayLike,
    *,
    intercept: bool,
    order: ArrayLike | None = None,
    max_updates: int = 100_000,
) -> PerceptronRun:
    """From w = 0 and b = 0, add y_i x_i to w whenever y_i (w.x_i + b) <= 0, until no error is left.

    With an intercept each update also adds y_i to b. The rows are visited in `order`, over and
    over; it must name every row, and may repeat some. By default they go from first to last.
    A run that needs more than `max_updates` stops there with converged=False. That does not prove
    the sample inseparable: hard_margin decides that.

    >>> X, y = [[1, 0], [0, 1], [-1, -1]], [1, 1, -1]
    >>> run = perceptron(X, y, intercept=False)
    >>> run
    PerceptronRun(w=[1, 1], b=0, updates=2, converged=True)
    >>> run.rows.tolist(), run.w_history.tolist()
    ([0, 1], [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])
    >>> perceptron(X, y, intercept=True, order=[2, 1, 0])
    PerceptronRun(w=[1, 2], b=0, updates=2, converged=True)
    """
    X, y = as_sample(X, y, intercept=intercept)
    visits = _as_order(order, len(y))
    max_updates = as_whole_number(max_updates, "max_updates", 0)

    steps = y[:, None] * np.column_stack([X, np.full(len(y), float(intercept))]) + 0.0
    # A power of two changes no sign and no digit, and keeps the scores from overflowing.
    exponent = np.frexp(np.abs(steps).max())[1]
    Z = np.ldexp(steps[visits], -exponent)

    w, summed = np.zeros((2, Z.shape[1]))
    places: list[int] = []
    place = _next_error(Z, w, summed, start=0)
    while place is not None and len(places) < max_updates:
        w += Z[place]
        summed += np.abs(Z[place])
        places.append(place)
        place = _next_error(Z, w, summed, start=place + 1)

    with np.errstate(over="ignore"):
        w = np.ldexp(w, exponent)
    if not np.isfinite(w).all():
        raise ValueError("The weights are too large for double precision. Scale X down.")
    return PerceptronRun(w[:-1], float(w[-1]), len(places), place is None, visits[places], steps)


def _next_error(Z: Array, w: Array, summed: Array, start: int) -> int | None:
    """The first row of Z with z.w <= 0, looking from `start` to the end and then from the top."""
    for low, high in (start, len(Z)), (0, start):
        for first in range(low, high, ROWS_AT_ONCE):
            block = Z[first : min(first + ROWS_AT_ONCE, high)]
            wrong = block @ w <= TIE * (np.abs(block) @ summed)
            if wrong[found := int(wrong.argmax())]:
                return first + found
    return None


def _as_order(order: ArrayLike | None, n: int) -> Indices:
    if order is None:
        return np.arange(n)
    rows = as_numbers(order, "order")
    if rows.ndim != 1 or not np.isin(rows, np.arange(n)).all():
        raise ValueError(f"order must be a flat list of row numbers, each from 0 to {n - 1}.")
    if len(missing := np.setdiff1d(np.arange(n), rows)):
        raise ValueError(f"order never visits row {missing[0]}. Name every row at least once.")
    return rows.astype(np.intp)


def _running_sums(steps: Array) -> Array:
    sums = np.vstack([np.zeros(steps.shape[1]), steps]).cumsum(axis=0)
    sums.flags.writeable = False
    return sums
