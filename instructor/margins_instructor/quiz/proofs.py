"""The questions that ask for an explanation or a short proof. Only a person can mark them."""

import functools

from margin_lib.syllabus import LESSONS
from margins_instructor import lecturer_notes
from margins_instructor.lecturer_notes import Proof


def proof_of(topic: str) -> Proof | None:
    return all_proofs().get(topic)


@functools.cache
def all_proofs() -> dict[str, Proof]:
    """Each lesson's question, by the lesson's topic."""
    exams = {lesson.topic: lecturer_notes.read(lesson).exam for lesson in LESSONS}
    return {topic: exam for topic, exam in exams.items() if exam}
