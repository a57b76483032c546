"""What a solver returns, and what it raises instead."""

from dataclasses import dataclass

import numpy as np

from margin_lib.inputs import Array, Indices
from margin_lib.result import Result
from margin_lib.words import name_rows


class NotSeparable(ValueError):
    """No classifier has a positive margin on this sample, and `witness` proves it.

    The witness has one weight for each row. The weights are nonnegative, they sum to 1, and
    sum_i witness_i y_i x_i = 0 up to the rounding error in the data. With an intercept each class
    carries weight 1/2, so `2 * witness[y > 0] @ X[y > 0]` lies in both classes' convex hulls.
    For a kernel, x_i is the point's image in feature space.
    """

    def __init__(self, message: str, witness: Array) -> None:
        super().__init__(message)
        self.witness = np.array(witness)
        self.witness.flags.writeable = False

    def __reduce__(self) -> tuple[type, tuple[str, Array]]:
        return type(self), (str(self), self.witness)


class Uncertified(ArithmeticError):
    """Double precision cannot settle the answer, so none is given."""


def not_separable(witness: Array, y: Array, intercept: bool, remedy: str) -> NotSeparable:
    """The error that tells a student which points are in the way."""

    def rows(chosen: Array) -> str:
        return name_rows(np.flatnonzero(chosen).tolist())

    if intercept:
        cause = (
            f"No hyperplane separates the classes: the convex hull of {rows(witness * (y > 0))} "
            f"(label +1) meets that of {rows(witness * (y < 0))} (label -1)."
        )
    else:
        cause = (
            "No hyperplane through the origin separates the classes: the origin is in the convex "
            f"hull of the points y x of {rows(witness)}."
        )
    return NotSeparable(f"{cause} To allow errors, use the soft margin: {remedy}.", witness)


@dataclass(frozen=True, eq=False, repr=False)
class Margin(Result):
    """What every solver finds."""

    alpha: Array  # one multiplier a row, from 0 to C, with w = sum_i alpha_i y_i x_i
    b: float
    margin: float  # 1 / |w|, the half-width of the band; inf when w = 0
    support: Indices  # the rows with alpha > 0
    on_margin: Indices  # the rows with y (w.x + b) = 1, to 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class HardMargin(Margin):
    """The classifier w.x + b of largest margin, scaled so that min_i y_i (w.x_i + b) = 1."""

    w: Array


@dataclass(frozen=True, eq=False, repr=False)
class KernelMargin(Margin):
    """The classifier f(x) = sum_i alpha_i y_i k(x_i, x) + b, whose w is in feature space."""

    slack: Array  # max(0, 1 - y f(x)), one value a row
    objective: float  # |w|^2 / 2 + C sum_i slack_i
    b_range: tuple[float, float]  # Every intercept in this interval is optimal. b is its midpoint.


@dataclass(frozen=True, eq=False, repr=False)
class SoftMargin(KernelMargin):
    """The classifier w.x + b of least objective. Its kernel is x.x', so w is known."""

    w: Array
