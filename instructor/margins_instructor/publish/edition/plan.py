"""A lecturer's edition.toml: the title, the weeks, and what has been released by a given day."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from margin_lib import course, syllabus
from margin_lib.syllabus import Lesson
from margin_lib.words import count
from margins_instructor.publish import recording
from margins_instructor.publish.folder import EDITION_FILE

FILE = EDITION_FILE
NEVER = "never"
TOP_KEYS = ("title", "lecturer", "solutions", "data", "week")
WEEK_KEYS = ("starts", "title", "lessons", "note", "problem_set", "deadline", "solutions")
MOST_DAYS = 1000  # until solutions appear. More is a slip, such as a year
SITTING = re.compile(r"(\d+)(?:\.(\d+))?")
LESSON_FILE = re.compile(r"\d\d_[A-Za-z0-9_-]+\.ipynb")  # safe in an address, and on every disk
WEEK_HEADER = re.compile(r"\s*\[\[\s*week\s*\]\]")
A_DATE = "must be a date with no quotes, such as 2027-02-01"


@dataclass(frozen=True)
class Reading:
    """A whole lesson, or one of its sittings, counted from 1."""

    lesson: Lesson
    sitting: int | None
    prerequisites: tuple[int, ...]


@dataclass(frozen=True)
class Week:
    """`solutions` is the day on which those of its lessons appear, and date.max for never."""

    number: int
    starts: date
    title: str
    readings: list[Reading]
    note: str
    problem_set: Path | None
    deadline: date | None
    solutions: date


@dataclass(frozen=True)
class Plan:
    folder: Path
    title: str
    lecturer: str
    data: list[str]
    weeks: list[Week]

    def started(self, day: date) -> list[Week]:
        return [week for week in self.weeks if week.starts <= day]

    def lessons(self, day: date = date.max) -> list[Lesson]:
        """In the order in which they are first set."""
        readings = [reading for week in self.started(day) for reading in week.readings]
        return list(dict.fromkeys(reading.lesson for reading in readings))

    def finished(self, day: date) -> list[Lesson]:
        """Those of which no part is still to come."""
        coming = [week for week in self.weeks if week.starts > day]
        unfinished = {reading.lesson for week in coming for reading in week.readings}
        return [lesson for lesson in self.lessons(day) if lesson not in unfinished]

    def solved(self, day: date) -> list[Lesson]:
        """A lesson that is in several weeks waits for all of them."""
        waiting = [week for week in self.weeks if week.solutions > day]
        withheld = {reading.lesson for week in waiting for reading in week.readings}
        return [lesson for lesson in self.lessons(day) if lesson not in withheld]


@dataclass(frozen=True)
class _Table:
    """The top of the file, or its week with this `number`."""

    path: Path
    lines: list[str]
    values: Mapping[str, Any]
    number: int = 0

    def mistake(self, key: str, words: str) -> ValueError:
        line = self._line(key)
        place = f"{self.path}, line {line}" if line else str(self.path)
        week = f" in week {self.number}" if self.number else ""
        return ValueError(f"{place}: `{key}`{week} {words}.")

    def _line(self, key: str) -> int | None:
        """That of the key, or else of its week. tomllib keeps no positions."""
        week = 0
        header = None
        for number, line in enumerate(self.lines, start=1):
            if WEEK_HEADER.match(line):
                week += 1
                if week == self.number:
                    header = number
            elif week == self.number and re.match(rf"[\s\[]*{re.escape(key)}\s*[=\]]", line):
                return number
        return header

    def allow_only(self, keys: tuple[str, ...]) -> None:
        for key in self.values:
            if key in keys:
                continue
            if key in TOP_KEYS:
                raise self.mistake(key, "belongs above the first [[week]]")
            if key in WEEK_KEYS:
                raise self.mistake(key, "belongs under a [[week]]")
            close = get_close_matches(key.lower(), keys, n=1)
            advice = f"Write `{close[0]}`" if close else f"The keys are {', '.join(keys)}"
            raise self.mistake(key, f"is not a key. {advice}")

    def text(self, key: str) -> str:
        value = self.values.get(key, "")
        if not isinstance(value, str):
            raise self.mistake(key, "must be text in quotes")
        return " ".join(value.split())

    def items(self, key: str, example: str) -> list[Any]:
        value = self.values.get(key, [])
        if not isinstance(value, list):
            raise self.mistake(key, f"must be a list, such as {example}")
        return value

    def solutions(self, default: int | date) -> int | date:
        """A number of days, or a day."""
        value = self.values.get("solutions", default)
        if value == NEVER:
            return date.max
        if type(value) is date or (type(value) is int and 0 <= value <= MOST_DAYS):
            return value
        raise self.mistake(
            "solutions", f'must be a number of days after the week starts, a date, or "{NEVER}"'
        )


def read(folder: Path) -> Plan:
    top = _top(folder / FILE)
    top.allow_only(TOP_KEYS)
    if not top.text("title"):
        raise top.mistake("title", 'must give the name of your course, as in title = "ML301"')
    tables = top.values.get("week")
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise top.mistake("week", "is needed: start each week with a line that says [[week]]")
    solutions = top.solutions(date.max)
    weeks: list[Week] = []
    for number, values in enumerate(tables, start=1):
        table = _Table(top.path, top.lines, values, number)
        week = _week(table, solutions)
        if weeks and week.starts <= weeks[-1].starts:
            raise table.mistake("starts", f"must be after {weeks[-1].starts}, the week before")
        weeks.append(week)
    data = [str(name) for name in top.items("data", '["birds.csv"]')]
    return Plan(folder, top.text("title"), top.text("lecturer"), data, weeks)


def _top(path: Path) -> _Table:
    if not path.is_file():
        raise ValueError(f"{path.parent} has no {FILE}. Start an edition with `margins new DIR`.")
    try:
        text = path.read_text(encoding="utf-8-sig")
        return _Table(path, text.split("\n"), tomllib.loads(text))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not in UTF-8. Save it again with that encoding.") from error
    except tomllib.TOMLDecodeError as error:
        raise ValueError(
            f'{path}: {error}. Text needs "straight quotes", a path is written with /, and a '
            "date as 2027-02-01."
        ) from error


def _week(table: _Table, default_solutions: int | date) -> Week:
    table.allow_only(WEEK_KEYS)
    starts = table.values.get("starts")
    if type(starts) is not date:
        raise table.mistake("starts", A_DATE)
    solutions = table.solutions(default_solutions)
    if isinstance(solutions, int):
        solutions = starts + timedelta(days=solutions)
    if solutions < starts and "solutions" in table.values:
        raise table.mistake("solutions", "is before the week starts")
    problem_set = table.text("problem_set")
    return Week(
        number=table.number,
        starts=starts,
        title=table.text("title"),
        readings=[_reading(table, each) for each in table.items("lessons", '[1, 2, "3.1"]')],
        note=table.text("note"),
        problem_set=table.path.parent / Path(problem_set).expanduser() if problem_set else None,
        deadline=_deadline(table, starts),
        solutions=max(solutions, starts),
    )


def _deadline(table: _Table, starts: date) -> date | None:
    deadline = table.values.get("deadline")
    if deadline is None:
        return None
    if not isinstance(deadline, date):
        raise table.mistake("deadline", f"{A_DATE}, or 2027-02-01 17:00:00")
    day = deadline.date() if isinstance(deadline, datetime) else deadline
    if day < starts:
        raise table.mistake("deadline", "is before the week starts")
    if not table.text("problem_set"):
        raise table.mistake("deadline", "needs a `problem_set`. Put any other date in `note`")
    return deadline


def _reading(table: _Table, entry: object) -> Reading:
    """From 6, "6.2" or "20_ranking.ipynb"."""
    folder = table.path.parent / "notebooks"
    lessons = [path for path in course.lessons(folder) if not path.name.startswith("00")]
    numbered = SITTING.fullmatch(str(entry))
    if numbered:
        paths = [path for path in lessons if int(path.name[:2]) == int(numbered[1])]
    else:
        paths = [path for path in lessons if path.stem == str(entry).removesuffix(".ipynb")]
    if not paths:
        raise table.mistake(
            "lessons",
            f'has {entry!r}, which is no lesson in {folder}. Write 6 for a lesson, or "6.2" for a '
            "sitting. Name a notebook of your own like 20_ranking.ipynb, and write 20",
        )
    if len(paths) > 1:
        names = " and ".join(path.name for path in paths)
        raise table.mistake("lessons", f"has {entry}, which fits {names}. Renumber your own")
    [path] = paths
    if not LESSON_FILE.fullmatch(path.name):
        raise table.mistake("lessons", f"has {path.name}. Rename it with only a-z, 0-9, _ and -")
    notebook = recording.read(path)
    sitting = int(numbered[2]) if numbered and numbered[2] else None
    sittings = len(syllabus.sitting_starts(notebook))
    if sitting is not None and not 1 <= sitting <= sittings:
        raise table.mistake("lessons", f"has {entry}, but it has {count(sittings, 'sitting')}")
    lesson = syllabus.read(path.name, notebook)
    return Reading(lesson, sitting, syllabus.prerequisites(notebook, sitting))


def warnings(plan: Plan) -> Iterator[str]:
    """What a week needs, and neither it nor an earlier week has set."""
    seen = set()  # a lesson's prerequisite is named at the first sitting that needs it
    for week in plan.weeks:
        for reading in week.readings:
            lesson = reading.lesson
            earlier_sittings = range(1, reading.sitting or 1)
            needs: list[tuple[int, int | None]] = [(lesson.number, k) for k in earlier_sittings]
            for number in reading.prerequisites:
                if (lesson, number) not in seen:
                    seen.add((lesson, number))
                    needs += [(number, sitting) for sitting in _as_it_is_set(plan, number)]
            lacking = [_lack(plan, number, sitting, week) for number, sitting in needs]
            if any(lacking):
                name = _name(lesson.number, reading.sitting)
                listed = " and ".join(filter(None, lacking))
                yield f"Week {week.number} has {name}, which builds on {listed}."


def _as_it_is_set(plan: Plan, number: int) -> Sequence[int | None]:
    """The sittings of a lesson that the plan sets one by one, or [None] for the whole lesson."""
    readings = [reading for week in plan.weeks for reading in week.readings]
    sittings = {reading.sitting for reading in readings if reading.lesson.number == number}
    if not sittings or None in sittings:
        return [None]
    return sorted(filter(None, sittings))


def _lack(plan: Plan, number: int, sitting: int | None, by: Week) -> str:
    """The name of a lesson or sitting, if it has not been set by that week, or else nothing."""
    weeks = [
        week.number
        for week in plan.weeks
        for reading in week.readings
        if reading.lesson.number == number
        and (reading.sitting is None or sitting is None or reading.sitting == sitting)
    ]
    name = _name(number, sitting)
    if not weeks:
        return f"{name} (in no week)"
    if weeks[0] > by.number:
        return f"{name} (not until week {weeks[0]})"
    return ""


def _name(number: int, sitting: int | None) -> str:
    return f"sitting {number}.{sitting}" if sitting else f"lesson {number}"
