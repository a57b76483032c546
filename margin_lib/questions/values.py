"""The values that an answer can have, and how each is written. All are exact."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from margin_lib.questions.vector import Number, Vector

# A misconception's value differs from the right one by more than this share of the larger.
SEPARATION = 0.02
FRACTION = re.compile(r"(?<![\^_\d.])(\d+)/(\d+)")
NUMBER = r"[-+]?\d+(?:[/.]\d+)?"
# Outside a formula: a vector, a signed number or a fraction.
BARE_VALUE = re.compile(rf"\({NUMBER}(?:, {NUMBER})+\)|(?<!\w)(?=[-+]|\d+/){NUMBER}")


@dataclass(frozen=True)
class Root:
    """The irrational number `factor` times the square root of `radicand`. `root` makes one."""

    factor: Fraction
    radicand: int

    def __float__(self) -> float:
        return self.factor * math.sqrt(self.radicand)

    def __str__(self) -> str:
        sign = "-" if self.factor < 0 else ""
        top = abs(self.factor.numerator)
        times = "" if top == 1 else f"{top}*"
        over = "" if self.factor.denominator == 1 else f"/{self.factor.denominator}"
        return f"{sign}{times}sqrt({self.radicand}){over}"


# A string is one of a part's options, and a set holds several.
Value = Number | Root | Vector | str | frozenset[str]


def root(square: Number, times: Number = 1) -> Fraction | Root:
    """`times` the square root of `square`, in its simplest form.

    >>> print(root(Fraction(1, 2)), root(20, times=-1), root(Fraction(9, 4)))
    sqrt(2)/2 -2*sqrt(5) 3/2
    """
    whole = square.numerator * square.denominator
    if whole == 0 or times == 0:
        return Fraction(0)
    outside = max(k for k in range(1, math.isqrt(whole) + 1) if whole % k**2 == 0)
    factor = times * Fraction(outside, square.denominator)
    radicand = whole // outside**2
    return factor if radicand == 1 else Root(factor, radicand)


def floats(value: Value) -> tuple[float, ...]:
    """One number for each field that the value is typed in. An option has none."""
    if isinstance(value, (str, frozenset)):
        return ()
    if isinstance(value, Vector):
        return tuple(map(float, value.entries))
    return (float(value),)


def are_apart(first: Value, second: Value) -> bool:
    """Whether a marker who allows for rounding can tell the two values apart."""
    if isinstance(first, str | frozenset):
        return first != second
    pairs = zip(floats(first), floats(second), strict=True)
    return any(not math.isclose(a, b, rel_tol=SEPARATION) for a, b in pairs)


def written(value: Value) -> str:
    r"""The value as text with formulas.

    >>> print(written(Fraction(-1, 2)), written(root(Fraction(4, 5))), written(frozenset("BA")))
    $-\frac{1}{2}$ $\frac{2\sqrt{5}}{5}$ A and B
    """
    if isinstance(value, str | frozenset):
        return typed(value)
    if not isinstance(value, Root):
        return typeset(f"${value}$")
    sign = "-" if value.factor < 0 else ""
    size = abs(value.factor)
    top = rf"{'' if size.numerator == 1 else size.numerator}\sqrt{{{value.radicand}}}"
    if size.denominator == 1:
        return f"${sign}{top}$"
    return rf"${sign}\frac{{{top}}}{{{size.denominator}}}$"


def typed(value: Value) -> str:
    """The value as a student would type it."""
    return joined(sorted(value)) if isinstance(value, frozenset) else str(value)


def typeset(text: str) -> str:
    r"""Set every value as a formula, so that a template can write one as Python prints it.

    >>> print(typeset("With $w = (1/2, 3)$, 2 points such as (1, -2) have label -1."))
    With $w = (\frac{1}{2}, 3)$, 2 points such as $(1, -2)$ have label $-1$.
    """
    pieces = re.split(r"(\$[^$]*\$|`[^`]*`)", text)  # formulas and code are at the odd places
    pieces[::2] = [BARE_VALUE.sub(r"$\g<0>$", words) for words in pieces[::2]]
    return FRACTION.sub(r"\\frac{\1}{\2}", "".join(pieces))


def joined(words: Iterable[str]) -> str:
    """
    >>> joined("A"), joined("AB"), joined("ABC")
    ('A', 'A and B', 'A, B and C')
    """
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def listed(values: Iterable[object]) -> str:
    """
    >>> listed([1, 2, -3])
    '$1$, $2$ and $-3$'
    """
    return joined([f"${value}$" for value in values])
