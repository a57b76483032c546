"""Draw the versions of a quiz. All have the same templates, with other numbers."""

import itertools
import random
from collections.abc import Iterator, Sequence

from margin_lib.questions.bank import Template
from margin_lib.questions.question import Question
from margin_lib.syllabus import Lesson
from margins_instructor.quiz.proofs import Proof
from margins_instructor.quiz.selection import Chosen, QuestionSource

REPEATS = 20  # after so many draws in a row that are not new, a template has run out of versions

Paper = list[tuple[Lesson, Question | Proof]]


def different_draws(template: Template, seed: int) -> Iterator[Question]:
    """The same seed gives the same questions in the same order, until they run out."""
    rng = random.Random(f"{seed} {template.name}")
    seen = set()
    repeats = 0
    while repeats < REPEATS:
        question = template.draw(rng)
        repeats += 1
        if question.wording not in seen:
            seen.add(question.wording)
            repeats = 0
            yield question


def versions(chosen: Sequence[Chosen], count: int, seed: int) -> list[Paper]:
    """A larger `count` only adds versions. A question repeats once its template has run out."""
    papers: list[Paper] = [[] for _ in range(count)]
    for lesson, source in chosen:
        for paper, question in zip(papers, _endless(source, seed), strict=False):
            paper.append((lesson, question))
    return papers


def _endless(source: QuestionSource, seed: int) -> Iterator[Question | Proof]:
    if isinstance(source, Proof):
        return itertools.repeat(source)
    return itertools.cycle(different_draws(source, seed))
