"""What only a lecturer may see of a lesson: its goal, likely misconceptions and exam question.

They are TOML, in a comment at the top of the lesson's first deck. No comment is published, and
the deck of an edition is a copy without this one.
"""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from margin_lib.syllabus import Lesson

DECKS = Path(__file__).resolve().with_name("decks")
OPENING = "<!-- For the lecturer"
COMMENT = re.compile(rf"\A{OPENING}\n(.*?)-->\s*", re.DOTALL)


@dataclass(frozen=True)
class Proof:
    """An exam question that only a person can mark. Each line of `scheme` earns one point."""

    text: str
    scheme: list[str]
    minutes: int


@dataclass(frozen=True)
class LecturerNotes:
    """`goal` completes "Afterwards a student can", and `answer_with` names parts of the lesson."""

    goal: str
    misconceptions: list[str]
    answer_with: str
    exam: Proof | None


def read(lesson: Lesson) -> LecturerNotes:
    deck = (DECKS / lesson.file).with_suffix(".md")
    comment = COMMENT.match(deck.read_text(encoding="utf-8-sig"))
    if not comment:
        raise ValueError(f'{deck} must start with a comment whose first line is "{OPENING}".')
    try:
        fields = tomllib.loads(f"\n{comment[1]}")  # so that an error gives the deck's own line
        exam = Proof(**fields.pop("exam")) if "exam" in fields else None
        return LecturerNotes(**fields, exam=exam)
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise ValueError(f"The notes at the top of {deck} have a mistake: {error}") from error


def removed_from(deck: str) -> str:
    return COMMENT.sub("", deck)
