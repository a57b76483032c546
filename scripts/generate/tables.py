"""The Markdown tables that have a row for each lesson."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from margins_instructor import lecturer_notes

from margin_lib.syllabus import Lesson

README_HEADING = "| Part | Lesson | Its question |"
NOTES_HEADING = "| Lesson | Afterwards a student can |"


def readme_rows(lessons: Sequence[Lesson]) -> Iterator[list[str]]:
    for part, members in groupby(lessons, attrgetter("part")):
        for place, lesson in enumerate(members):
            part_name = part.value.removeprefix("Part ") if place == 0 else ""
            link = f"[{lesson.number}. {lesson.title}](notebooks/{lesson.file})"
            yield [part_name, link, lesson.question]


def notes_rows(lessons: Sequence[Lesson]) -> Iterator[list[str]]:
    for lesson in sorted(lessons, key=attrgetter("number")):
        notes = lecturer_notes.read(lesson)
        quoted = " ".join(f'"{words}"' for words in notes.misconceptions)
        yield [str(lesson.number), notes.goal, quoted, notes.answer_with]


def with_rows(text: str, heading: str, rows: Iterable[list[str]]) -> str:
    """The text, with new rows in the table whose first line starts with `heading`."""
    table = re.compile(rf"(?m)^({re.escape(heading)}.*\n.*\n)(?:\|.*\n)*")
    if len(table.findall(text)) != 1:
        raise ValueError(f"There must be one table that starts {heading}")
    body = "".join(map(_line, rows))
    return table.sub(lambda old: old[1] + body, text)


def _line(row: list[str]) -> str:
    for cell in row:
        if "|" in cell:
            raise ValueError(rf"A table cannot hold | in {cell}. In TeX, use \lvert or \lVert.")
    return f"| {' | '.join(row)} |\n".replace("|  ", "| ")
