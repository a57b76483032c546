"""The opening page's map of the course, and the student's progress through it."""

import json
import re
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import quote

from margin_lib import course, record
from margin_lib.record import Kind
from margin_lib.scene.lab import view_of
from margin_lib.syllabus import LESSONS, Lesson

CANNOT_SAVE = (
    "**New progress cannot be saved here.** The lessons still work. To keep your progress, work in "
    f"a copy of them in which the folder `{record.NAME}` can be made and written to."
)


@dataclass(frozen=True)
class Task:
    """A lab's goal or an exercise, under the name by which the record knows it."""

    kind: Kind
    name: str
    lesson: Lesson
    section: str

    @property
    def optional(self) -> bool:
        return self.section.endswith("(optional)")


def course_map() -> str:
    """The table of lessons, in Markdown."""
    rows = ["| Lesson, and its question | Builds on | Minutes |", "| :-- | :-- | :-- |"]
    for part, lessons in groupby(LESSONS, lambda lesson: lesson.part):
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
    found: dict[tuple[Kind, str], str] = {}
    section = ""
    for cell in json.loads(path.read_bytes())["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            if headings := re.findall(r"(?m)^## (.+)", source):
                section = headings[-1]
            continue
        for output in cell.get("outputs", []):
            still = output.get("metadata", {}).get("margins", {})
            if still.get("goal") and still["lab"]:
                found.setdefault((Kind.GOAL, still["lab"]), section)
        for name in re.findall(r"\bcheck\.(\w+)\(", source):
            found.setdefault((Kind.EXERCISE, f"{lesson.topic}.{name}"), section)
    return [Task(kind, name, lesson, section) for (kind, name), section in found.items()]


def summary() -> str:
    """In Markdown: where to go on, and what has been done in each lesson that has been begun."""
    everything = [task for lesson in LESSONS for task in tasks(lesson)]
    dates = {kind: record.read(kind) for kind in Kind}
    done = {t: dates[t.kind][t.name] for t in everything if t.name in dates[t.kind]}
    parts = [_where_to_go_on(everything, done)]
    if done:
        parts.append(_table(everything, done))
    if not record.can_add():
        parts.append(CANNOT_SAVE)
    return "\n\n".join(parts)


def show_progress() -> None:
    """Show the summary in a widget, so that a saved notebook never holds an outdated one."""
    from IPython.display import display
    from ipywidgets import Output

    from margin_lib.scene.still import still_note

    shown = {"output_type": "display_data", "data": {"text/markdown": summary()}, "metadata": {}}
    display(view_of(Output(outputs=[shown])), raw=True)
    note = "Run this cell to see your progress as it is now."
    display({"text/html": still_note(note), "text/plain": note}, raw=True)


def _where_to_go_on(everything: list[Task], done: dict[Task, float]) -> str:
    """The first required task after the newest one done, or else the first that was skipped."""
    if not done:
        return f"You have met no goal and passed no exercise yet. Begin with {_link(LESSONS[0])}."
    newest = max(reversed(done), key=lambda task: done[task])
    place = everything.index(newest)
    left = [t for t in everything[place:] + everything[:place] if t not in done and not t.optional]
    if not left:
        return "**You have met every required goal and passed every required exercise.**"
    task = left[0]
    if all(other.lesson != task.lesson for other in done) or not task.section:
        return f"**Go on with {_link(task.lesson)}.**"
    anchor = quote(task.section.replace(" ", "-"))
    return (
        f"**Go on with {_link(task.lesson)}.** Your next {task.kind.value} is under "
        f"[{task.section}]({task.lesson.file}#{anchor})."
    )


def _table(everything: list[Task], done: dict[Task, float]) -> str:
    def count(among: list[Task]) -> str:
        return f"{sum(task in done for task in among)} of {len(among)}" if among else ""

    rows = ["| Lesson | Goals | Exercises | Optional |", "| :-- | :-- | :-- | :-- |"]
    for lesson in LESSONS:
        own = [task for task in everything if task.lesson == lesson]
        if any(task in done for task in own):
            required = [task for task in own if not task.optional]
            columns = [[task for task in required if task.kind is kind] for kind in Kind]
            columns.append([task for task in own if task.optional])
            tick = " ✓" if all(task in done for task in required) else ""
            rows.append(f"| {_link(lesson)}{tick} | {' | '.join(map(count, columns))} |")
    whole = count([task for task in everything if not task.optional])
    return "\n".join([*rows, "", f"In all, {whole} required goals and exercises are done."])


def _link(lesson: Lesson) -> str:
    return f"[{lesson.number}. {lesson.title}]({lesson.file})"
