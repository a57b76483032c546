"""The arithmetic of labelled points that many templates need. All of it is exact."""

from collections.abc import Sequence
from fractions import Fraction

from margin_lib.questions.vector import Number, Vector


def sign_of(number: Number) -> int:
    """The label that a score predicts, for a score that is not 0."""
    return 1 if number > 0 else -1


def signed(X: Sequence[Vector], y: Sequence[int]) -> list[Vector]:
    """The signed points y x. Since y y = 1, this also turns signed points back into points."""
    return [label * x for x, label in zip(X, y, strict=True)]


def functional_margins(
    X: Sequence[Vector], y: Sequence[int], w: Vector, b: Number = 0
) -> list[Fraction]:
    """y (w·x + b) at each point."""
    return [label * (w @ x + b) for x, label in zip(X, y, strict=True)]


def on_positive_side(x: Vector, w: Vector) -> Vector:
    """Whichever of x and -x has the positive score under w."""
    return x if w @ x > 0 else -x


def are_independent(a: Vector, b: Vector) -> bool:
    """Whether two vectors in the plane do not lie on one line through the origin."""
    return a.turned @ b != 0
