"""What several checks need to know about a sample that the student built."""

import numpy as np

import margin_lib as ml
from margin_lib.exercises.checking import Wrong
from margin_lib.inputs import Array
from margin_lib.solvers.results import HardMargin

PARALLEL = 1e-12  # an angle this small may be only the rounding of typed decimals


def hard_margin_or_hint(
    X: Array, y: Array, *, intercept: bool, not_separable: str, too_narrow: str = ""
) -> HardMargin:
    """The fit. A margin too narrow to compute counts as no margin, unless it has its own hint."""
    try:
        return ml.hard_margin(X, y, intercept=intercept)
    except ml.NotSeparable:
        raise Wrong(not_separable) from None
    except ml.Uncertified:
        raise Wrong(too_narrow or not_separable) from None


def signed_in_unit_box(X: Array, y: Array) -> Array:
    """The signed points y x, rescaled so that products of them neither overflow nor underflow."""
    return y[:, None] * X / (abs(X).max() or 1)


def area(u: Array, v: Array) -> float:
    """Of the parallelogram that two vectors in the plane span."""
    return abs(u[0] * v[1] - u[1] * v[0])


def are_parallel(u: Array, v: Array) -> bool:
    """Whether two vectors in the plane lie on one line through the origin."""
    return bool(area(u, v) <= PARALLEL * np.linalg.norm(u) * np.linalg.norm(v))
