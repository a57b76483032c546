"""A quiz as a QTI package for Canvas, which text2qti writes from Markdown.

A Canvas question takes one number or one choice, and each group picks its version by itself. So
each part is a group, and a student gets other numbers in each part.
"""

import hashlib
import math
import random
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import NamedTuple

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from margin_lib.questions.bank import Template
from margin_lib.questions.question import Form, Kind, Part, Question
from margin_lib.questions.values import floats
from margins_instructor.platforms import online_quiz
from margins_instructor.platforms.online_quiz import OnlineQuiz
from margins_instructor.question_pictures import picture_svg, with_minus_signs

PLACES = 4  # Canvas rounds a typed number to so many decimal places
SMALLEST = 10**-PLACES
EXACT_PLACES = 12  # a sum of floats is a whole number only to so many
STEP_PLACES = 6  # likewise, for a number of steps of SMALLEST
# Some versions cannot be marked from one rounded number, so more are drawn than are wanted.
DRAWS_FOR_A_VERSION = 5
SPARE_DRAWS = 50
MINUTES_FOR_NEW_NUMBERS = 1  # for each part after the first


class AskedNumber(NamedTuple):
    """One number that stands for a part's answer, and what each misconception gives for it."""

    name: str
    right: float
    wrong: list[float]


NumbersToAsk = Callable[[Part], list[AskedNumber]]


def minutes(template: Template) -> int:
    return template.minutes + MINUTES_FOR_NEW_NUMBERS * (len(_asked_parts(template)) - 1)


def steps(quiz: OnlineQuiz, file: str) -> list[str]:
    return [
        f"In your course, open Settings > Import Course Content. Choose QTI .zip file and {file}. "
        "Do not convert it to New Quizzes.",
        f'Under Quizzes, edit "{quiz.name}". It allows one attempt of {quiz.minutes} minutes. '
        "Set its Due and Until dates, then choose Save & Publish.",
        "After it closes, edit it and tick Let Students See Their Quiz Responses, with the "
        "correct answers. Students then see the working.",
    ]


def write(quiz: OnlineQuiz) -> bytes:
    lines = [
        f"Quiz title: {quiz.name}",
        f"Quiz description: Each question has numbers of its own. {online_quiz.HOW_TO_TYPE}",
        "Show correct answers: false",  # this also hides the working, until the lecturer shows it
    ]
    parts = [(template, index) for template in quiz.templates for index in _asked_parts(template)]
    with TemporaryDirectory() as pictures:
        for template, index in parts:
            lines += _group(quiz, template, index, Path(pictures))
        parsed = Quiz("\n".join(lines), config=Config())
    parsed.points_possible = len(parts)  # text2qti would count the versions too
    package = QTI(parsed)
    # text2qti has no setting for the time limit.
    attempts = "<allowed_attempts>"
    limit = f"<time_limit>{quiz.minutes}</time_limit>"
    package.assessment_meta = package.assessment_meta.replace(attempts, limit + attempts)
    return package.zip_bytes()


def _asked_parts(template: Template) -> range:
    """To correct a wrong step is also to find it, so that is not asked twice."""
    parts = len(template.draw(random.Random(0)).parts)
    first = parts - 1 if template.kind is Kind.FLAW else 0
    return range(first, parts)


def _group(quiz: OnlineQuiz, template: Template, index: int, pictures: Path) -> list[str]:
    title = f"{online_quiz.title(template)} ({ascii_lowercase[index]})"
    items: list[list[str]] = []
    for numbers in (_each_entry, _sum_of_entries):  # all students are asked in the same way
        if len(items) < quiz.versions:
            found = islice(_items(quiz, template, index, pictures, numbers), quiz.versions)
            items = max(items, list(found), key=len)
    if not items:
        raise ValueError(f"Canvas cannot mark any version of {template.name} from one number.")
    questions = [line for item in items for line in (f"Title: {title}", *item)]
    # text2qti refuses a group that leaves nothing to pick from.
    return ["GROUP", *questions, "END_GROUP"] if len(items) > 1 else questions


def _items(
    quiz: OnlineQuiz, template: Template, index: int, pictures: Path, numbers: NumbersToAsk
) -> Iterator[list[str]]:
    """Each version that Canvas can mark, and that reads differently from the earlier ones."""
    seen = set()
    for question in islice(quiz.draws(template), SPARE_DRAWS + DRAWS_FOR_A_VERSION * quiz.versions):
        part = question.parts[index]
        if part.options:
            instruction = "Choose all that apply." if part.form is Form.SEVERAL else ""
            answers = _options(part)
        elif number := next(filter(_refuses_mistakes, numbers(part)), None):
            only = f"**Give only this value: {number.name}.** " if part.labels else ""
            instruction = f"{only}*{online_quiz.HOW_TO_TYPE}*"
            answers = ["= [{}, {}]".format(*_accepted(number.right))]
        else:
            continue
        asking = _asking(question, index, pictures)
        if (wording := (*asking, *sorted(part.options))) not in seen:
            seen.add(wording)
            # Versions may differ only in their options, and text2qti refuses a text twice.
            marker = f'<span title="version {len(seen)}"></span>'
            text = _entry("1.", *asking, instruction) + marker
            yield [text, *_feedback(question, part), *answers]


def _asking(question: Question, index: int, pictures: Path) -> list[str]:
    paragraphs = [question.text, *online_quiz.legend(question)]
    if question.picture:
        svg = picture_svg(question.picture, question.description).encode()
        file = pictures / f"{hashlib.sha256(svg).hexdigest()[:16]}.svg"
        file.write_bytes(svg)
        words = re.sub(r"[\\`*_\[\]]", r"\\\g<0>", with_minus_signs(question.description))
        paragraphs.append(f"![{words}](<{file.as_posix()}>)")
    paragraphs += online_quiz.statements(question)
    # A part may refer to the ones before it.
    if earlier := " ".join(part.text for part in question.parts[:index]):
        paragraphs.append(f"**Earlier part, which you do not answer here:** {earlier}")
        return [*paragraphs, f"**Answer this part:** {question.parts[index].text}"]
    return [*paragraphs, question.parts[index].text]


def _feedback(question: Question, part: Part) -> list[str]:
    """Canvas gives full marks to every number that a question lists, so it can list no wrong one.

    A student who is wrong is shown each known wrong value with its explanation.
    """
    steps = [statement.working for statement in question.statements]
    feedback = [_entry("...", *steps, online_quiz.working(question, part))]
    mistakes = online_quiz.known_mistakes(question, part)
    if mistakes and part.form is not Form.ONE:
        feedback.append(_entry("-", *mistakes))
    return feedback


def _options(part: Part) -> list[str]:
    if isinstance(part.right, frozenset):
        return [_entry("[*]" if each in part.right else "[ ]", each) for each in part.options]
    feedback = {mistake.value: mistake.explanation for mistake in part.mistakes}
    lines = []
    for letter, option in zip(ascii_lowercase, part.options, strict=False):
        lines.append(_entry(f"*{letter})" if option == part.right else f"{letter})", option))
        if option in feedback:
            lines.append(_entry("...", feedback[option]))
    return lines


def _each_entry(part: Part) -> list[AskedNumber]:
    """The last comes first, since it often needs the others."""
    numbers = []
    for entry, label in enumerate(part.labels or [""]):
        wrong = [floats(mistake.value)[entry] for mistake in part.mistakes]
        numbers.append(AskedNumber(label, floats(part.right)[entry], wrong))
    return numbers[::-1]


def _sum_of_entries(part: Part) -> list[AskedNumber]:
    """For a part whose misconceptions have no wrong entry in common."""
    values = [part.right, *(mistake.value for mistake in part.mistakes)]
    right, *wrong = [round(sum(floats(value)), EXACT_PLACES) for value in values]
    return [AskedNumber(f"the sum of the {len(part.labels)} numbers", right, wrong)]


def _refuses_mistakes(number: AskedNumber) -> bool:
    """Whether Canvas can tell the right number from 0, and from each misconception's."""
    low, high = _accepted(number.right)
    typed = [round(float(f"{value:.3g}"), PLACES) for value in number.wrong]
    wrong = [*number.wrong, *typed]
    if number.right != 0:
        wrong.append(0)
    return not any(low <= value <= high for value in wrong)


def _accepted(value: float) -> tuple[float, float]:
    """The tolerance, widened to the places that Canvas keeps. text2qti refuses a bound of 0.

    >>> _accepted(0), _accepted(1 / 300), _accepted(-2)
    ((-0.0001, 0.0001), (0.0033, 0.0034), (-2.018, -1.982))
    """
    margin = online_quiz.tolerance(value) or SMALLEST
    low = math.floor(round((value - margin) / SMALLEST, STEP_PLACES))
    high = math.ceil(round((value + margin) / SMALLEST, STEP_PLACES))
    return round(low * SMALLEST, PLACES), round(high * SMALLEST, PLACES)


def _entry(marker: str, *paragraphs: str) -> str:
    """In text2qti's Markdown, later paragraphs are indented as far as the first."""
    indent = " " * (len(marker) + 1)
    return f"{marker} " + f"\n\n{indent}".join(filter(None, paragraphs))
