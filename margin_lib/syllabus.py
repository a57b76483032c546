"""What each lesson is called, what it builds on, and how long it takes.

A lesson's notebook says all this, and `read` finds it there. `LESSONS` comes from a table that is
made from the notebooks, because a browser has none of them and a class may have only some.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from enum import Enum
from pathlib import PurePath
from pprint import pformat
from typing import Any

from margin_lib.lesson_table import ROWS

STOP = "**A place to stop.**"  # a cell that starts with this ends a sitting
HEADING = re.compile(r"(?m)^# +(?:\d+\. +)?(.+)")
PREREQUISITES = re.compile(r"Prerequisites:(.*?)(?:Estimated time:|$)", re.MULTILINE)
ORDINALS = ("first", "second", "third", "fourth", "fifth")
NAMED_LESSONS = re.compile(
    r"\b(lesson \d+|lessons (?:\d+(?:, and |, | and | to )?)+)"
    rf"(?: for the ({'|'.join(ORDINALS)}) sitting)?",
    re.IGNORECASE,
)
TIME = re.compile(r"Estimated time:(.*?)\bminutes(?:, and (\d+) more)?")
TABLE_HEADING = '"""Made from the notebooks by `python -m scripts.generate`. Do not edit it."""'


class CoursePart(Enum):
    GEOMETRY = "Part I. The geometry"
    ALGORITHMS = "Part II. The algorithms"
    GENERALISATION = "Part III. When margins generalise"
    MODERN = "Part IV. Margins in modern learning"
    FURTHER = "Further lessons"
    HOW_TO = "An optional how-to"


@dataclass(frozen=True)
class Lesson:
    """`topic` names the lesson's notebook, and its modules in `labs` and `exercises`.

    `minutes` has one estimate for each sitting, and `optional_minutes` one for all the optional
    sections together. A lecturer's own lesson may have no question and no minutes.
    """

    number: int
    topic: str
    part: CoursePart
    title: str
    question: str
    prerequisites: tuple[int, ...]
    minutes: tuple[int, ...]
    optional_minutes: int = 0

    @property
    def file(self) -> str:
        return f"{self.number:02}_{self.topic}.ipynb"


def read(file: str, notebook: Mapping[str, Any]) -> Lesson:
    """The lesson in a notebook whose file is named as in 20_ranking.ipynb.

    The heading is its title. If that is a question, the title is in the metadata or the name.

    >>> text = "# 20. Who wins?\\n*Prerequisites: lessons 1 to 3. Estimated time: 40 minutes.*"
    >>> cells = [{"cell_type": "markdown", "source": text}]
    >>> lesson = read("20_ranking.ipynb", {"cells": cells, "metadata": {}})
    >>> lesson.title, lesson.question, lesson.prerequisites, lesson.minutes
    ('Ranking', 'Who wins?', (1, 2, 3), (40,))
    """
    number, _, topic = PurePath(file).stem.partition("_")
    text = _prose(notebook)
    about = notebook["metadata"].get("margins", {})
    found = HEADING.search(text)
    heading = found[1].replace("$", "").strip() if found else ""
    question = heading if heading.endswith("?") else ""
    title = about.get("title") or topic.replace("_", " ").capitalize()
    time = TIME.search(text)
    return Lesson(
        number=int(number),
        topic=topic,
        part=_part(file, about.get("part", "further")),
        title=heading if heading and not question else title,
        question=question,
        prerequisites=prerequisites(notebook),
        minutes=_minutes(time[1]) if time else (),
        optional_minutes=int(time[2] or 0) if time else 0,
    )


def _part(file: str, name: str) -> CoursePart:
    parts = {part.name.lower(): part for part in CoursePart}
    if name not in parts:
        raise ValueError(f"The part in the metadata of {file} must be one of {', '.join(parts)}.")
    return parts[name]


def prerequisites(notebook: Mapping[str, Any], sitting: int | None = None) -> tuple[int, ...]:
    """The lessons that a notebook builds on, up to that sitting or else to its end.

    >>> text = "Prerequisites: lesson 7, and lesson 8 for the third sitting only."
    >>> notebook = {"cells": [{"cell_type": "markdown", "source": text}]}
    >>> prerequisites(notebook, 2), prerequisites(notebook, 3), prerequisites(notebook)
    ((7,), (7, 8), (7, 8))
    """
    line = PREREQUISITES.search(_prose(notebook))
    numbers: list[int] = []
    for named, ordinal in NAMED_LESSONS.findall(line[1] if line else ""):
        if sitting and ordinal and sitting <= ORDINALS.index(ordinal.lower()):
            continue
        for first, last in re.findall(r"(\d+)(?: to (\d+))?", named):
            numbers += range(int(first), int(last or first) + 1)
    return tuple(numbers)


def _prose(notebook: Mapping[str, Any]) -> str:
    cells = notebook["cells"]
    return "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")


def _minutes(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\b\d+\b(?! sitting)", text)))


def sitting_starts(notebook: Mapping[str, Any]) -> list[int]:
    """The place of the first cell of each sitting."""
    stops = [k for k, cell in enumerate(notebook["cells"]) if cell["source"].startswith(STOP)]
    return [0, *(place + 1 for place in stops)]


def in_order_of_study(lessons: Iterable[Lesson]) -> list[Lesson]:
    parts = list(CoursePart)
    return sorted(lessons, key=lambda lesson: (parts.index(lesson.part), lesson.number))


def table_source(lessons: Iterable[Lesson]) -> str:
    """The text of a lesson_table.py that lists these lessons."""
    rows = [asdict(lesson) | {"part": lesson.part.name} for lesson in lessons]
    table = pformat(rows, width=100, sort_dicts=False)
    return f"{TABLE_HEADING}\n\nfrom typing import Any\n\nROWS: list[dict[str, Any]] = {table}\n"


LESSONS = tuple(replace(Lesson(**row), part=CoursePart[row["part"]]) for row in ROWS)
