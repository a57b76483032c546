"""The opening page's map of the course, and the student's progress through it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from urllib.parse import quote

from margin_lib import course, record
from margin_lib.record import TaskKind
from margin_lib.scene.outputs import show_with_note
from margin_lib.syllabus import LESSONS, Lesson

HEADING = re.compile(r"(?m)^## (.+)")
OPTIONAL = "(optional)"
CANNOT_SAVE = (
    "**New progress cannot be saved here.** The lessons still work. To keep your progress, work in "
    f"a copy of them in which the folder `{record.NAME}` can be made and written to."
)


@dataclass(frozen=True)
class Task:
    """A lab's goal or an exercise, under the name by which the record knows it.

    `place` is that of its cell, and `section` the heading above it. A student who has done the
    required task before it goes on reading at the heading `resume`, or at the top if that is "".
    """

    kind: TaskKind
    name: str
    lesson: Lesson
    place: int
    section: str
    resume: str

    @property
    def optional(self) -> bool:
        return self.section.endswith(OPTIONAL)


def course_map(everything: Sequence[Lesson] = LESSONS) -> str:
    """The table of lessons, in Markdown."""
    rows = ["| Lesson, and its question | Builds on | Minutes |", "| :-- | :-- | :-- |"]
    for part, lessons in groupby(everything, lambda lesson: lesson.part):
        rows.append(f"| **{part.value}** | | |")
        for lesson in lessons:
            before = ", ".join(map(str, lesson.prerequisites))
            minutes = " + ".join(map(str, lesson.minutes))
            if lesson.optional_minutes:
                minutes += f" ({lesson.optional_minutes})"
            rows.append(f"| {_link(lesson)}<br>{lesson.question} | {before} | {minutes} |")
    return "\n".join(rows)


def tasks(lesson: Lesson) -> list[Task]:
    """A lesson's goals and exercises in order, as the course's own copy of it has them."""
    path = course.notebooks_folder() / lesson.file
    if not path.is_file():  # a class may be given the lessons a few at a time
        return []
    return tasks_in(json.loads(path.read_bytes())["cells"], lesson)


def tasks_in(cells: Sequence[Mapping[str, Any]], lesson: Lesson) -> list[Task]:
    found: dict[tuple[TaskKind, str], Task] = {}
    section = ""
    unread = [""]  # the required sections that have begun since the last required task
    for place, cell in enumerate(cells):
        if headings := sections([cell]):
            section = headings[-1]
            unread += [heading for heading in headings if not heading.endswith(OPTIONAL)]
        for kind, name in _named_in(cell, lesson):
            task = Task(kind, name, lesson, place, section, unread[0] if unread else section)
            if found.setdefault((kind, name), task) is task and not task.optional:
                unread = []
    return list(found.values())


def sections(cells: Sequence[Mapping[str, Any]]) -> list[str]:
    texts = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return [heading for text in texts for heading in HEADING.findall(text)]


def _named_in(cell: Mapping[str, Any], lesson: Lesson) -> list[tuple[TaskKind, str]]:
    if cell["cell_type"] != "code":
        return []
    stills = [output.get("metadata", {}).get("margins", {}) for output in cell["outputs"]]
    goals = [
        (TaskKind.GOAL, still["lab"]) for still in stills if still.get("goal") and still["lab"]
    ]
    checks = re.findall(r"\bcheck\.(\w+)\(", "".join(cell["source"]))
    return goals + [(TaskKind.EXERCISE, f"{lesson.topic}.{name}") for name in checks]


def summary() -> str:
    """In Markdown: where to go on, and what has been done in each lesson that has been begun."""
    everything = [task for lesson in LESSONS for task in tasks(lesson)]
    dates = {kind: record.read(kind) for kind in TaskKind}
    done = {t: dates[t.kind][t.name] for t in everything if t.name in dates[t.kind]}
    parts = [_where_to_go_on(everything, done)]
    if done:
        parts.append(_table(everything, done))
    if not record.can_add():
        parts.append(CANNOT_SAVE)
    return "\n\n".join(parts)


def show_progress() -> None:
    """Show the summary in a widget, so that a saved notebook never holds an outdated one."""
    from ipywidgets import Output

    shown = {"output_type": "display_data", "data": {"text/markdown": summary()}, "metadata": {}}
    widget = Output(outputs=[shown]).add_class("margin-progress")
    show_with_note(widget, "Run this cell to see your progress as it is now.")


def _where_to_go_on(everything: list[Task], done: dict[Task, float]) -> str:
    """The first task left in the lesson last worked in, or else in the next unfinished lesson."""
    if not done:
        return f"You have met no goal and passed no exercise yet. Begin with {_link(LESSONS[0])}."
    newest = max(reversed(done), key=lambda task: done[task])
    place = [task.lesson for task in everything].index(newest.lesson)
    left = [t for t in everything[place:] + everything[:place] if t not in done and not t.optional]
    if not left:
        return "**You have met every required goal and passed every required exercise.**"
    task = left[0]
    later = everything[everything.index(task) :]
    skipped = any(other in done for other in later if other.lesson == task.lesson)
    section = task.section if skipped else task.resume
    if not section:
        return f"**Go on with {_link(task.lesson)}.**"
    link = f"[{section}]({task.lesson.file}#{quote(section.replace(' ', '-'))})"
    if section == task.section:
        return f"**Go on with {_link(task.lesson)}.** Your next {task.kind.value} is under {link}."
    return f"**Go on with {_link(task.lesson)}.** Start reading at {link}."


def _table(everything: list[Task], done: dict[Task, float]) -> str:
    def count(among: list[Task]) -> str:
        return f"{sum(task in done for task in among)} of {len(among)}" if among else ""

    rows = ["| Lesson | Goals | Exercises | Optional |", "| :-- | :-- | :-- | :-- |"]
    for lesson in LESSONS:
        own = [task for task in everything if task.lesson == lesson]
        if any(task in done for task in own):
            required = [task for task in own if not task.optional]
            columns = [[task for task in required if task.kind is kind] for kind in TaskKind]
            columns.append([task for task in own if task.optional])
            tick = " ✓" if all(task in done for task in required) else ""
            rows.append(f"| {_link(lesson)}{tick} | {' | '.join(map(count, columns))} |")
    whole = count([task for task in everything if not task.optional])
    return "\n".join([*rows, "", f"In all, {whole} required goals and exercises are done."])


def _link(lesson: Lesson) -> str:
    return f"[{lesson.number}. {lesson.title}]({lesson.file})"
