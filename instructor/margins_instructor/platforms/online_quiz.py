"""What the platforms' quizzes share: the questions, the tolerance, and what a student is told."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from margin_lib.questions.bank import Template
from margin_lib.questions.question import Part, Question
from margin_lib.questions.values import Value, joined, written
from margins_instructor.question_pictures import LEGEND

# Rounding to three significant figures moves a value by at most 0.5%. The bank keeps every
# misconception more than 2% away.
TOLERANCE = 0.009
WHOLE_TOLERANCE = 0.4  # a count that is out by one is wrong, however large it is
HOW_TO_TYPE = (
    "Type a whole number in full. Type any other number as a decimal with a point, to at least "
    "three significant figures, such as -0.429. Use the keyboard's - for minus. "
    "Do not type a fraction, a root or a % sign."
)


@dataclass(frozen=True)
class OnlineQuiz:
    """`draws` gives the different versions of a template, of which `versions` are wanted."""

    name: str
    minutes: int
    versions: int
    templates: Sequence[Template]
    draws: Callable[[Template], Iterator[Question]]


def tolerance(value: float) -> float:
    """
    >>> tolerance(0), round(tolerance(-0.5), 6), tolerance(640)
    (0.0, 0.0045, 0.4)
    """
    relative = TOLERANCE * abs(value)
    return min(relative, WHOLE_TOLERANCE) if value == round(value) else relative


def title(template: Template) -> str:
    """A name for the lecturer's lists, such as "Both margins"."""
    return template.write.__name__.replace("_", " ").capitalize()


def statements(question: Question) -> list[str]:
    return [f"**{each.label}.** {each.text}" for each in question.statements]


def legend(question: Question) -> list[str]:
    return [LEGEND] if question.picture else []


def is_verdict(question: Question, part: Part) -> bool:
    """Whether the part chooses among the statements, whose own working explains it."""
    return bool(question.statements and part.options)


def working(question: Question, part: Part) -> str:
    answer = f"Answer: {part.answer.removesuffix('.')}."
    return answer if is_verdict(question, part) else f"{answer} {part.working}"


def known_mistakes(question: Question, part: Part) -> list[str]:
    if is_verdict(question, part):
        return []
    return [f"{_asking_about(each.value, part)} {each.explanation}" for each in part.mistakes]


def _asking_about(value: Value, part: Part) -> str:
    if not isinstance(value, frozenset):
        return f"Did you get {written(value)}?"
    if len(value) == len(part.options):
        return "Did you choose them all?"
    return f"Did you choose {joined(f'“{each}”' for each in part.options if each in value)}?"
