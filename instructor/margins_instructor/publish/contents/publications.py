"""A publication is the part of the course that goes out, with no link to the rest."""

import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode, v4

from margin_lib import course, syllabus
from margin_lib.syllabus import LESSONS, Lesson
from margin_lib.updates import offers, origin
from margins_instructor.lecturer_notes import DECKS
from margins_instructor.publish import recording
from margins_instructor.publish.addresses import jupyter_anchor
from margins_instructor.publish.cache import Cache
from margins_instructor.publish.contents import data, results
from margins_instructor.publish.edition import problem_sets, weeks
from margins_instructor.publish.edition.plan import Plan
from margins_instructor.publish.edition.weeks import ShownWeek
from margins_instructor.publish.folder import Files
from margins_instructor.publish.templates import as_text

TITLE = "Margins"
OPENING = "00_start_here.ipynb"
GLOSSARY = "glossary.ipynb"
PRACTICE = "practice.ipynb"
# Where a notebook's metadata keeps what was typed in its widgets, predictions and written answers.
TYPED_IN = ("widgets", "margins_answers")
# The text may hold one level of brackets, and the heading one of parentheses: #Duality-(optional).
LINK = re.compile(
    r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(([^():\s#]+\.ipynb)(?:#((?:[^()]|\([^()]*\))*))?\)"
)
HEADING = re.compile(r"(?m)^#+ (.+)")
ENTRY = re.compile(r"(- |\| )")  # an item of a list, or a row of a table
LESSON_COLUMN = re.compile(r"\| (\d+(?:, \d+)*) \|$")
EMPTY_PART = re.compile(r"^\| \*\*[^|]*\*\*[ |]*(?:\n(?=\| \*\*)|\n?\Z)", re.MULTILINE)


@dataclass(frozen=True)
class Publication:
    """`notebooks`, `data` and `problem_sets` are by their paths inside `folder`.

    `syllabus` has every lesson, released or not. Only a lecturer's own edition has `weeks`.
    """

    folder: Path
    syllabus: list[Lesson]
    lessons: list[Lesson]
    solved: list[Lesson]
    notebooks: dict[str, NotebookNode]
    data: Files
    left_out: Sequence[str] = ()  # a line on each data file of the lecturer's that was not listed
    title: str = TITLE
    lecturer: str = ""
    decks: Path = DECKS
    weeks: Sequence[ShownWeek] = ()
    problem_sets: Files = field(default_factory=dict)
    run_here: Collection[str] = ()  # the notebooks whose outputs were made on this computer
    cache: Cache = Cache()

    @property
    def is_an_edition(self) -> bool:
        return bool(self.weeks)


def solutions_file(lesson: Lesson) -> str:
    return f"solutions/{lesson.file}"


def choose(
    numbers: Collection[int] | None,
    solutions: Collection[int] | None,
    listed: Collection[str] = (),
) -> Publication:
    """These lessons, with the solutions of these (None stands for all), and the `listed` data."""
    folder = course.notebooks_folder()
    asked = {lesson.file for lesson in LESSONS if numbers is None or lesson.number in numbers}
    chosen = {
        path.name: syllabus.read(path.name, recording.read(path))
        for path in course.lessons()
        if path.name in asked
    }
    if not chosen:
        raise ValueError(f"{folder} has none of these lessons.")
    everything = [chosen.get(lesson.file, lesson) for lesson in LESSONS]
    lessons = [lesson for lesson in everything if lesson.file in chosen]
    solved = [lesson for lesson in lessons if solutions is None or lesson.number in solutions]
    return _release(folder, everything, lessons, solved, data.Listed(listed, is_option=True))


def on_day(plan: Plan, day: date) -> Publication:
    """The weeks of a lecturer's edition that have started by that day."""
    folder = plan.folder / "notebooks"
    planned = plan.lessons()
    others = [lesson for lesson in LESSONS if lesson.file not in {each.file for each in planned}]
    listed = data.Listed(plan.data, is_option=False)
    released = _release(folder, planned + others, plan.lessons(day), plan.solved(day), listed)
    for lesson in released.lessons:
        _give_heading(released.notebooks[lesson.file], lesson)
    _forget_dropped_sections(released.notebooks)

    handed_out: Files = {}
    names_by_week = {}
    for week in plan.started(day):
        files = problem_sets.files(week)
        names_by_week[week.number] = list(files)
        for name, content in files.items():
            if handed_out.setdefault(name, content) != content:
                stem = Path(name).stem
                raise ValueError(f"Two weeks have a different problem set called {stem}.")
    shown = weeks.shown(plan, day, released.notebooks, names_by_week)
    weeks.put_into(released.notebooks[OPENING], plan, shown)
    return replace(
        released,
        title=plan.title,
        lecturer=plan.lecturer,
        decks=plan.folder / "decks",
        weeks=shown,
        problem_sets=handed_out,
    )


def _release(
    folder: Path,
    everything: list[Lesson],
    lessons: list[Lesson],
    solved: list[Lesson],
    listed: data.Listed,
) -> Publication:
    solved = [lesson for lesson in solved if (folder / solutions_file(lesson)).is_file()]
    names = [OPENING, *(lesson.file for lesson in lessons)]
    names += [name for name in course.COMPANIONS if (folder / name).is_file()]
    names += map(solutions_file, solved)
    notebooks = {name: _without_private_parts(folder / name) for name in names}
    notebooks[results.FILE] = results.notebook(notebooks, lessons)
    for name, notebook in notebooks.items():
        _leave_out_other_lessons(name, notebook, lessons, names)
    sources = "\n".join(cell.source for notebook in notebooks.values() for cell in notebook.cells)
    files, left_out = data.choose(folder, listed, sources)
    problem_sets.refuse_masters(folder, notebooks, files)
    return Publication(folder, everything, lessons, solved, notebooks, files, left_out)


def _leave_out_other_lessons(
    name: str, notebook: NotebookNode, lessons: list[Lesson], released: list[str]
) -> None:
    """Their entries in the map, the glossary and practice, and every link to them."""
    for cell in _text_cells(notebook):
        if name in (OPENING, GLOSSARY):
            cell.source = _released_entries(cell.source, lessons, name == GLOSSARY)
        cell.source = _unlink(cell.source, name, released)
    if name == GLOSSARY:
        notebook.cells = [cell for cell in notebook.cells if not _is_bare_heading(cell)]
    if name == PRACTICE:
        others = [lesson.number for lesson in LESSONS if lesson.file not in released]
        withheld = {f"lesson-{number}{end}" for number in others for end in ("", "-code")}
        notebook.cells = [cell for cell in notebook.cells if cell.id not in withheld]


def _text_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]


def _without_private_parts(path: Path) -> NotebookNode:
    """Without what is only its owner's: typed answers, and the notes and record of updates."""
    notebook = recording.read(path)
    for key in *TYPED_IN, origin.KEY:
        notebook.metadata.pop(key, None)
    notebook.cells = [cell for cell in notebook.cells if not offers.is_offer(cell)]
    return notebook


def _forget_dropped_sections(notebooks: dict[str, NotebookNode]) -> None:
    """A link to a section that the lecturer dropped or renamed leads to the top of its notebook."""
    anchors = {}
    for name, notebook in notebooks.items():
        text = "\n".join(cell.source for cell in _text_cells(notebook))
        anchors[name] = {jupyter_anchor(title.strip()) for title in HEADING.findall(text)}

    def mended(name: str, link: re.Match[str]) -> str:
        anchor = unquote(link[3] or "")
        if not anchor or anchor in anchors.get(_target(name, link), {anchor}):
            return link[0]
        return f"[{link[1]}]({link[2]})"

    for name, notebook in notebooks.items():
        for cell in _text_cells(notebook):
            cell.source = LINK.sub(partial(mended, name), cell.source)


def _target(name: str, link: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link[2])))


def _give_heading(notebook: NotebookNode, lesson: Lesson) -> None:
    """A page of the site starts with its title."""
    first = notebook.cells[0] if notebook.cells else v4.new_raw_cell()
    if first.cell_type != "markdown" or not first.source.startswith("# "):
        heading = f"# {lesson.number}. {as_text(lesson.title)}"
        notebook.cells.insert(0, v4.new_markdown_cell(heading, id="lesson-title"))


def _released_entries(text: str, lessons: list[Lesson], has_lesson_column: bool) -> str:
    """A list or table without the entries that belong only to other lessons."""
    released = {lesson.number for lesson in lessons}

    def stays(line: str) -> bool:
        numbers = [link[2][:2] for link in LINK.finditer(line) if link[2][:2].isdigit()]
        if has_lesson_column and (column := LESSON_COLUMN.search(line)):
            numbers += column[1].split(", ")
        if not numbers or not ENTRY.match(line):
            return True
        return any(int(number) in released for number in numbers)

    return EMPTY_PART.sub("", "\n".join(filter(stays, text.splitlines())))


def _is_bare_heading(cell: NotebookNode) -> bool:
    return bool(re.fullmatch(r"## .*\s*", cell.source))


def _unlink(text: str, name: str, released: list[str]) -> str:
    """A link to a notebook that is not released becomes its text."""

    def unlinked(link: re.Match[str]) -> str:
        target = _target(name, link)
        if target in released:
            return link[0]
        return f"{link[1]} (not released yet)" if target.startswith("solutions/") else link[1]

    return LINK.sub(unlinked, text)
