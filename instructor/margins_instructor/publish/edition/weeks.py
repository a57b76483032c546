"""An edition's weeks as students see them, with this week first."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from nbformat import NotebookNode, v4

from margin_lib import syllabus
from margin_lib.labs.start_here import sections
from margin_lib.syllabus import Lesson
from margins_instructor.publish.addresses import fragment
from margins_instructor.publish.edition.plan import Plan, Reading, Week
from margins_instructor.publish.recording import MAP_CELL
from margins_instructor.publish.templates import as_text, fill

ROUTES_CELL = "routes"
BEGIN_WITH = re.compile(r"(?m)^Begin with \[?lesson 1\b.*")
LAST_WEEK_LASTS = timedelta(days=7)


@dataclass(frozen=True)
class ShownReading:
    """A lesson or a sitting. `anchor` is "", or the #section at which the sitting starts."""

    lesson: Lesson
    prerequisites: tuple[int, ...]
    title: str
    subject: str
    minutes: str
    sitting: str = ""
    anchor: str = ""


@dataclass(frozen=True)
class ShownWeek:
    """One that has not started has no note and no links. `files` are its problem set's."""

    number: int
    name: str
    starts: str
    is_current: bool
    has_started: bool
    readings: list[ShownReading]
    note: str
    problem_set: str
    deadline: str
    files: list[str]

    def has(self, lesson: Lesson) -> bool:
        return any(reading.lesson == lesson for reading in self.readings)


def shown(
    plan: Plan, day: date, notebooks: Mapping[str, NotebookNode], files: Mapping[int, list[str]]
) -> list[ShownWeek]:
    """This week, and then the others in order. `files` are by the number of their week."""
    started = plan.started(day)
    is_over = day >= plan.weeks[-1].starts + LAST_WEEK_LASTS
    current = started[-1] if started and not is_over else None

    def show(week: Week) -> ShownWeek:
        return ShownWeek(
            number=week.number,
            name=f"Week {week.number}: {week.title}" if week.title else f"Week {week.number}",
            starts=in_words(week.starts),
            is_current=week is current,
            has_started=week in started,
            readings=[_shown_reading(reading, notebooks) for reading in week.readings],
            note=week.note if week in started else "",
            problem_set=week.problem_set.stem if week.problem_set else "",
            deadline=in_words(week.deadline) if week.deadline else "",
            files=files.get(week.number, []),
        )

    return sorted(map(show, plan.weeks), key=lambda week: not week.is_current)


def in_words(when: date) -> str:
    """
    >>> in_words(date(2027, 2, 1)), in_words(datetime(2027, 2, 12, 17))
    ('Monday 1 February 2027', 'Friday 12 February 2027, 17:00')
    """
    day = f"{when:%A} {when.day} {when:%B %Y}"
    return f"{day}, {when:%H:%M %Z}".strip() if isinstance(when, datetime) else day


def _shown_reading(reading: Reading, notebooks: Mapping[str, NotebookNode]) -> ShownReading:
    lesson = reading.lesson
    sitting = reading.sitting
    title = f"{lesson.number}. {lesson.title}"
    if sitting is None:
        minutes = " + ".join(map(str, lesson.minutes))
        return ShownReading(lesson, reading.prerequisites, title, lesson.question, minutes)
    headings = []
    if sitting > 1 and (notebook := notebooks.get(lesson.file)):
        headings = sections(notebook.cells[syllabus.sitting_starts(notebook)[sitting - 1] :])
    return ShownReading(
        lesson,
        reading.prerequisites,
        title,
        sitting=f", sitting {sitting}",
        subject=f"Start at “{headings[0].replace('$', '')}”." if headings else lesson.question,
        minutes="".join(map(str, lesson.minutes[sitting - 1 : sitting])),
        anchor=fragment(headings[0]) if headings else "",
    )


def put_into(opening: NotebookNode, plan: Plan, weeks: list[ShownWeek]) -> None:
    """Give the opening notebook the edition's name, and its weeks in place of the routes."""
    cells = [cell for cell in opening.cells if cell.get("id") != ROUTES_CELL]
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = BEGIN_WITH.sub("", cell.source).rstrip()
    if cells and cells[0].cell_type == "markdown" and cells[0].source.startswith("# "):
        cells[0].source = cells[0].source.partition("\n")[2].lstrip()
    table = fill("weeks.md", weeks=weeks).strip()
    for cell in cells:
        if cell.get("id") == MAP_CELL:
            cell.source = table
            break
    else:
        cells.append(v4.new_markdown_cell(table, id=MAP_CELL))
    lines = [f"# {as_text(plan.title)}", as_text(plan.lecturer), _this_week(weeks[0])]
    opening.cells = [v4.new_markdown_cell("\n\n".join(filter(None, lines)), id="edition"), *cells]


def _this_week(week: ShownWeek) -> str:
    links = [
        f"[{as_text(each.title)}{each.sitting}]({each.lesson.file}{each.anchor})"
        for each in week.readings
    ]
    if not week.is_current or not links:
        return ""
    return f"**This week**, from {week.starts}: {'; '.join(links)}."
