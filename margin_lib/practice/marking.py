"""Mark what a student gave for one part of a question. The exercises' rule of rounding applies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from margin_lib import typed
from margin_lib.exercises import rounding
from margin_lib.inputs import Array
from margin_lib.questions.question import Form, Part
from margin_lib.questions.values import floats

DECIMAL = re.compile(r"[.,]\d")
TOO_FEW_FIGURES = "That may be right, but it is rounded. Give three significant figures."
ROUNDED_ON_THE_WAY = "That is close. If you rounded on the way, keep more figures."


class PartOutcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    QUERIED = "queried"


@dataclass(frozen=True)
class PartResult:
    """`remark` is a query in plain text, or the misconception behind a wrong answer."""

    outcome: PartOutcome
    remark: str = ""


def mark(part: Part, given: Sequence[str]) -> PartResult:
    """`given` holds the text of each box, or the options that were chosen."""
    if part.form in (Form.ONE, Form.SEVERAL):
        return _mark_options(part, given)
    try:
        found = _numbers(part, given)
    except typed.UnclearEntry as query:
        return PartResult(PartOutcome.QUERIED, str(query))
    right = floats(part.right)
    if given[0].strip().endswith("%") and "%" in part.text and _agree(100 * found, right):
        return PartResult(PartOutcome.RIGHT)  # the question asked for a percentage
    if _agree(found, right):
        return PartResult(PartOutcome.RIGHT)
    for mistake in part.mistakes:
        if _agree(found, floats(mistake.value)):
            return PartResult(PartOutcome.WRONG, mistake.explanation)
    if DECIMAL.search(" ".join(given)):
        accepted = rounding.agree(found, right)
        if (accepted | rounding.too_few_figures(found, right)).all():
            return PartResult(PartOutcome.QUERIED, TOO_FEW_FIGURES)
        if (accepted | rounding.rounded_on_the_way(found, right)).all():
            return PartResult(PartOutcome.QUERIED, ROUNDED_ON_THE_WAY)
    return PartResult(PartOutcome.WRONG, _misconception_if_rounded(part, found))


def _mark_options(part: Part, given: Sequence[str]) -> PartResult:
    if not given:
        wanted = "one" if part.form is Form.ONE else "at least one"
        return PartResult(PartOutcome.QUERIED, f"Choose {wanted} of the options.")
    chosen = given[0] if part.form is Form.ONE else frozenset(given)
    if chosen == part.right:
        return PartResult(PartOutcome.RIGHT)
    explanations = (each.explanation for each in part.mistakes if each.value == chosen)
    return PartResult(PartOutcome.WRONG, next(explanations, ""))


def _numbers(part: Part, given: Sequence[str]) -> Array:
    boxes = len(part.labels) if part.form is Form.LIST else 1
    if len(given) != boxes or not all(text.strip() for text in given):
        raise typed.UnclearEntry("Fill in every box." if boxes > 1 else "Type your answer first.")
    if part.form is Form.VECTOR:
        return typed.vector(given[0], len(floats(part.right)))
    return np.array([typed.number(text) for text in given])


def _agree(found: Array, value: Sequence[float]) -> bool:
    return bool(rounding.agree(found, value).all())


def _misconception_if_rounded(part: Part, found: Array) -> str:
    """The misconception whose value, to two figures, is what the student gave."""
    for mistake in part.mistakes:
        if rounding.equal(found, rounding.rounded(floats(mistake.value), 2)).all():
            return mistake.explanation
    return ""
