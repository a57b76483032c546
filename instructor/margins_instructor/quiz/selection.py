"""Choose which questions a quiz asks, by their number or by the time that they take."""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from margin_lib.questions.bank import Template, templates
from margin_lib.questions.question import Kind
from margin_lib.syllabus import Lesson
from margins_instructor.quiz.proofs import Proof, proof_of

Item = TypeVar("Item")
QuestionSource = Template | Proof
BEFORE_THE_PROOF = 2  # a proof is the same in every version, so a lesson's first questions are not
SPARE_MINUTES = 5  # a quiz may be this much shorter than the time that was asked for


class Chosen(NamedTuple):
    lesson: Lesson
    source: QuestionSource


def candidates(
    lessons: Sequence[Lesson], seed: int, per_lesson: int | None, with_proofs: bool
) -> list[Chosen]:
    """The questions in order of preference: one from each lesson, then a second, and so on."""
    shuffled = random.Random(seed).sample(list(lessons), len(lessons))
    return _in_turn(_of_lesson(lesson, seed, with_proofs)[:per_lesson] for lesson in shuffled)


def _of_lesson(lesson: Lesson, seed: int, with_proofs: bool) -> list[Chosen]:
    """Every kind of question comes once before any comes twice."""
    rng = random.Random(f"{seed} {lesson.topic}")
    required = [template for template in templates(lesson.topic) if not template.is_optional]
    rng.shuffle(required)
    kinds = dict.fromkeys(template.kind for template in required)
    sources: list[QuestionSource] = _in_turn(
        [t for t in required if t.kind is kind] for kind in kinds
    )
    if with_proofs and (proof := proof_of(lesson.topic)):
        sources.insert(BEFORE_THE_PROOF, proof)
    return [Chosen(lesson, source) for source in sources]


def _in_turn(lists: Iterable[Sequence[Item]]) -> list[Item]:
    """
    >>> _in_turn(["abc", "D", "ef"])
    ['a', 'D', 'e', 'b', 'f', 'c']
    """
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]


def filling(
    minutes: int, preferred: Sequence[Chosen], length: Callable[[QuestionSource], int]
) -> list[Chosen]:
    """Take each question that still fits in the time."""
    chosen = []
    left = minutes
    for candidate in preferred:
        if length(candidate.source) <= left:
            chosen.append(candidate)
            left -= length(candidate.source)
    if not chosen:
        shortest = min(length(source) for _, source in preferred)
        raise ValueError(f"The shortest question takes {shortest} minutes. Raise --minutes.")
    if left > SPARE_MINUTES and len(chosen) == len(preferred):
        raise ValueError(
            f"These questions fill only {minutes - left} minutes. Add lessons, or lower --minutes."
        )
    return chosen


def in_printed_order(chosen: Sequence[Chosen], lessons: Sequence[Lesson]) -> list[Chosen]:
    """Lesson by lesson and kind by kind. The proofs come last, since they take longest to mark."""

    def place(each: Chosen) -> tuple[bool, int, int]:
        if isinstance(each.source, Proof):
            return True, lessons.index(each.lesson), 0
        return False, lessons.index(each.lesson), list(Kind).index(each.source.kind)

    return sorted(chosen, key=place)
