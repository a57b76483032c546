"""What a template writes a question with.

A template is a function that draws its numbers from a `Draft` and writes on it. `Draft.claim` is
what keeps a reader of this source from recognising a wrong statement by the look of its value.
"""

import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from typing import Any, NamedTuple, TypeVar

from margin_lib.questions.question import Form, Kind, Mistake, Part, Question, Statement
from margin_lib.questions.values import (
    SEPARATION,
    Root,
    Value,
    are_apart,
    floats,
    joined,
    typeset,
    written,
)
from margin_lib.questions.vector import Number, Vector, vector
from margin_lib.scene.shapes import Panel

Option = TypeVar("Option")
# Each key completes "This ...", and says what a student did to arrive at its value.
Misconceptions = Mapping[str, Value]
LETTERS = "ABCDEFG"
ENTRIES = ("first entry", "second entry", "third entry", "fourth entry")
CLAIMS = 4  # statements to choose from, or steps to check
BLANK = "___"  # where a claim's text has its value, inside a formula
TRIES_FOR_TWINS = 300  # after these, the numbers that the claims share are drawn again


class Unsuitable(Exception):
    """The numbers drawn give a tie, a trivial case or hard arithmetic, so draw again."""


class Claim(NamedTuple):
    """A sentence with a blank, its right value, and the value that a misconception gives."""

    text: str
    right: Number | Vector
    working: str
    wrong: Number | Vector
    mistake: str  # completes "This ..."
    section: str = ""  # the heading that teaches it, if that is not the template's


@dataclass
class Draft:
    kind: Kind
    rng: random.Random
    chosen: int  # the step with the flaw, or the true statement
    text: str = ""
    picture: Panel | None = None
    description: str = ""
    parts: list[Part] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)

    def pick(self, *options: Option) -> Option:
        return options[self.whole(0, len(options) - 1)]

    def some(self, options: Iterable[Option], count: int) -> list[Option]:
        """`count` different options, in a random order."""
        left = list(options)
        return [left.pop(self.whole(0, len(left) - 1)) for _ in range(count)]

    def shuffled(self, options: Sequence[Option]) -> list[Option]:
        return self.some(options, len(options))

    def labels(self, count: int) -> list[int]:
        """As many of +1 as of -1, in a random order. An odd one out has either sign."""
        pairs, odd = divmod(count, 2)
        labels = [1] * pairs + [-1] * pairs
        if odd:
            labels.append(self.sign())
        return self.shuffled(labels)

    def sign(self) -> int:
        return self.pick(-1, 1)

    def whole(self, low: int, high: int) -> int:
        """Both ends can occur. This is much quicker than `randint`."""
        return low + int(self.rng.random() * (high - low + 1))

    def nonzero(self, largest: int) -> int:
        number = self.whole(-largest, largest - 1)
        return number if number < 0 else number + 1

    def point(self, largest: int = 3, dimension: int = 2) -> Vector:
        """A vector of nonzero whole numbers."""
        points = _grid(largest, dimension)
        return points[self.whole(0, len(points) - 1)]

    def points(self, count: int, largest: int = 3) -> list[Vector]:
        """Different points. In a picture none are neighbours, so that each has room for a name."""
        points: list[Vector] = []
        while len(points) < count:
            new = self.point(largest)
            is_crowded = self.kind is Kind.PICTURE and not has_room(new, points)
            if new not in points and not is_crowded:
                points.append(new)
        return points

    def arranged(self, *entries: int) -> Vector:
        """These entries, in a random order and with random signs."""
        return vector(*(self.sign() * entry for entry in self.shuffled(entries)))

    def with_whole_length(self) -> tuple[Vector, int]:
        """A vector and its length, so that no answer needs a square root."""
        factor = self.whole(1, 2)
        return factor * self.arranged(3, 4), 5 * factor

    def scale(self) -> Fraction:
        """A simple positive fraction other than 1, which is as likely as its reciprocal."""
        return Fraction(*self.some(range(1, 6), 2))

    def shares(self, total: int, count: int) -> list[int]:
        """`count` positive whole numbers that add up to `total`."""
        cuts = sorted(self.some(range(1, total), count - 1))
        return [end - start for start, end in pairwise([0, *cuts, total])]

    def require(self, condition: object) -> None:
        if not condition:
            raise Unsuitable

    def show(self, picture: Panel, description: str) -> None:
        """Add a picture, and the same facts in words."""
        self.picture = picture
        self.description = description.replace("$", "")

    def ask(
        self,
        text: str,
        right: Number | Root | Vector,
        working: str,
        mistakes: Misconceptions,
    ) -> None:
        """Ask for a number or a vector."""
        if isinstance(right, Vector):
            labels = ENTRIES[: len(right.entries)]
            self._add(text, Form.VECTOR, right, working, mistakes, labels=labels)
        else:
            self._add(text, Form.NUMBER, right, working, mistakes)

    def ask_each(
        self,
        text: str,
        labels: Iterable[str],
        right: Vector,
        working: str,
        mistakes: Misconceptions,
    ) -> None:
        """Ask for one number for each label."""
        self._add(text, Form.LIST, right, working, mistakes, labels=labels)

    def ask_which(
        self,
        text: str,
        options: Iterable[str],
        right: str | frozenset[str],
        working: str,
        mistakes: Misconceptions,
    ) -> None:
        """Ask for one of the options, or for a set of them."""
        self.require(right)  # an empty answer would look like no answer
        form = Form.ONE if isinstance(right, str) else Form.SEVERAL
        self._add(text, form, right, working, mistakes, options=options)

    def _add(
        self,
        text: str,
        form: Form,
        right: Value,
        working: str,
        mistakes: Misconceptions,
        labels: Iterable[str] = (),
        options: Iterable[str] = (),
    ) -> None:
        """Numbers with which a misconception would earn the mark are unsuitable."""
        self.require(all(are_apart(right, value) for value in mistakes.values()))
        known: list[Mistake] = []
        for mistake, value in mistakes.items():
            if value != frozenset() and all(are_apart(value, other.value) for other in known):
                known.append(Mistake(value, typeset(f"This {mistake}.")))
        text = typeset(text)
        working = typeset(working)
        self.parts.append(
            Part(text, form, right, working, tuple(known), tuple(labels), tuple(options))
        )

    def claim(self, draw_claim: Callable[[], Claim]) -> None:
        """Add a statement or a step, from a function that draws numbers for it alone.

        The value to print is settled before we look at whether it is to be true. So nothing about
        it, such as its sign, its form or its relation to the other values, can tell.
        """
        true, false = _twins(draw_claim)
        self.claims.append(true if self._holds(len(self.claims)) else false)

    def stated(self, step: int) -> Any:
        """The value in an earlier step, counted from 1. Later steps build on it, right or wrong."""
        claim = self.claims[step - 1]
        return claim.right if self._holds(step - 1) else claim.wrong

    def _holds(self, index: int) -> bool:
        return (index == self.chosen) == (self.kind is Kind.CHOOSE)

    def finished(self, name: str, section: str) -> Question:
        statements = tuple(map(self._statement, range(len(self.claims))))
        parts = list(self.parts)
        if statements:
            section = self.claims[self.chosen].section or section
            parts.append(self._verdict(statements))
        if self.kind is Kind.FLAW:
            parts.append(self._correction())
        text = typeset(self.text)
        return Question(
            name, self.kind, section, text, self.picture, self.description, statements, tuple(parts)
        )

    def _statement(self, index: int) -> Statement:
        claim = self.claims[index]
        stated = self.stated(index + 1)
        if self.kind is Kind.FLAW:
            label = f"Step {index + 1}"
            subject = label
        else:
            label = LETTERS[index]
            subject = f"Statement {LETTERS[index]}"
        if not self._holds(index):
            verdict = f"{subject} is wrong: it {claim.mistake}. {claim.working}"
            verdict += f" So ${stated}$ should be ${claim.right}$."
        elif self.kind is Kind.FLAW and index > self.chosen:
            verdict = f"{subject} is right, if we accept the earlier steps. {claim.working}"
        else:
            verdict = f"{subject} is right. {claim.working}"
        text = typeset(claim.text.replace(BLANK, str(stated)))
        return Statement(label, text, claim.text, stated, claim.right, typeset(verdict))

    def _verdict(self, statements: Sequence[Statement]) -> Part:
        """The part that asks which step or statement is the odd one."""
        if self.kind is Kind.FLAW:
            text = "Which is the first wrong step?"
        else:
            text = "Exactly one statement is true. Which?"
        odd = statements[self.chosen]
        others = tuple(Mistake(each.label, each.working) for each in statements if each is not odd)
        labels = tuple(each.label for each in statements)
        return Part(text, Form.ONE, odd.label, odd.working, others, options=labels)

    def _correction(self) -> Part:
        """Ask for one number whichever step is wrong, or the fields would give the step away."""
        text = "What should the value at the end of that step be?"
        if any(isinstance(claim.right, Vector) for claim in self.claims):
            text += " If it is a vector, give its last entry."
        if any(rf"{BLANK}\%" in claim.text for claim in self.claims):
            text += " Leave out any % sign."
        flawed = self.claims[self.chosen]
        explanation = typeset(f"This is the step's own value, which {flawed.mistake}.")
        unchanged = Mistake(_last(flawed.wrong), explanation)
        working = f"The step should end with {written(flawed.right)}."
        return Part(text, Form.NUMBER, _last(flawed.right), working, (unchanged,))


@cache
def _grid(largest: int, dimension: int) -> list[Vector]:
    entries = [entry for entry in range(-largest, largest + 1) if entry]
    return [Vector(point) for point in product(entries, repeat=dimension)]


def has_room(point: Vector, others: Iterable[Vector]) -> bool:
    """Whether none of the others is a neighbour on the grid, where its name would be in the way."""
    return all((point - other).l_infinity > 1 for other in others)


def _last(value: Number | Vector) -> Number:
    return value.entries[-1] if isinstance(value, Vector) else value


def _twins(draw_claim: Callable[[], Claim]) -> tuple[Claim, Claim]:
    """Two draws of a claim, where the right value of the first is the wrong value of the second."""
    by_right: dict[tuple[float, ...], Claim] = {}
    by_wrong: dict[tuple[float, ...], Claim] = {}
    for _ in range(TRIES_FOR_TWINS):
        try:
            claim = draw_claim()
        except Unsuitable:
            continue
        right = floats(claim.right)  # Fractions are slow to hash.
        wrong = floats(claim.wrong)
        if math.isclose(right[-1], wrong[-1], rel_tol=SEPARATION):
            continue
        if right in by_wrong:
            return claim, by_wrong[right]
        if wrong in by_right:
            return by_right[wrong], claim
        by_right[right] = by_wrong[wrong] = claim
    raise Unsuitable


def letters(conditions: Iterable[object]) -> frozenset[str]:
    """The letters of the points whose condition holds."""
    return frozenset(letter for letter, holds in zip(LETTERS, conditions, strict=False) if holds)


def named(X: Sequence[Vector], names: Iterable[str] = LETTERS) -> str:
    """
    >>> named([vector(1, 2), vector(0, 3)])
    '$A = (1, 2)$ and $B = (0, 3)$'
    """
    return joined(f"${name} = {x}$" for name, x in zip(names, X, strict=False))


def labelled(X: Sequence[Vector], y: Sequence[int], names: Iterable[str] = LETTERS) -> str:
    """
    >>> labelled([vector(1, 2)], [1])
    '$A = (1, 2)$ with label $+1$'
    """
    points = zip(names, X, y, strict=False)
    return joined(f"${name} = {x}$ with label ${label:+}$" for name, x, label in points)
