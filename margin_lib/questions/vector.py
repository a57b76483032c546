"""A short vector with exact entries, which prints as a student would write it."""

import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

Number = int | Fraction
# A question takes hundreds of draws, which meet the same few whole numbers again and again.
_fraction_of_whole = cache(Fraction)


@dataclass(frozen=True)
class Vector:
    """
    >>> print(vector(3, 4) / 5, vector(3, 4) @ vector(1, -1), vector(3, 4).square)
    (3/5, 4/5) -1 25
    """

    entries: tuple[Number, ...]  # whole numbers stay `int` here, which is many times quicker

    def __iter__(self) -> Iterator[Fraction]:
        return map(_exact, self.entries)

    def __getitem__(self, index: int) -> Fraction:
        return _exact(self.entries[index])

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(tuple(map(operator.add, self.entries, other.entries)))

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(tuple(map(operator.sub, self.entries, other.entries)))

    def __neg__(self) -> "Vector":
        return -1 * self

    def __rmul__(self, factor: Number) -> "Vector":
        return Vector(tuple([factor * a for a in self.entries]))

    def __truediv__(self, divisor: Number) -> "Vector":
        return Vector(tuple([Fraction(a, divisor) for a in self.entries]))

    def __matmul__(self, other: "Vector") -> Fraction:
        return _exact(sum(map(operator.mul, self.entries, other.entries)))

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.entries))})"

    @property
    def square(self) -> Fraction:
        """The squared Euclidean length."""
        return self @ self

    @property
    def l1(self) -> Fraction:
        return _exact(sum(max(a, -a) for a in self.entries))

    @property
    def l_infinity(self) -> Fraction:
        return _exact(max(max(self.entries), -min(self.entries)))

    @property
    def common_factor(self) -> int:
        """The greatest common divisor of entries that are whole numbers."""
        return math.gcd(*map(int, self.entries))

    @property
    def turned(self) -> "Vector":
        """A vector in the plane, turned through a right angle."""
        return vector(-self.entries[1], self.entries[0])

    @property
    def xy(self) -> tuple[float, float]:
        return float(self.entries[0]), float(self.entries[1])


def _exact(number: Number) -> Fraction:
    """As a Fraction, so that a template can divide it and stay exact."""
    return _fraction_of_whole(number) if isinstance(number, int) else number


def vector(*entries: Number) -> Vector:
    return Vector(entries)


ORIGIN = vector(0, 0)
