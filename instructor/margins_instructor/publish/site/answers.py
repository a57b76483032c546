"""What a page of the book needs so that a lesson can be answered there. See static/lesson.js."""

from collections.abc import Sequence
from dataclasses import asdict

from docutils.nodes import make_id
from nbformat import NotebookNode

from margin_lib.exercises.markup import Exercise
from margin_lib.labs import start_here
from margin_lib.record import TaskKind
from margin_lib.syllabus import Lesson
from margins_instructor.publish.programs import plain
from margins_instructor.publish.templates import fill

FORMS = ("margin-predict", "margin-words")


def exercise_start(
    exercise: Exercise, cell: NotebookNode, solutions: NotebookNode | None, page: str
) -> str:
    """The HTML before an exercise's hints. `solutions` is None if they are not released."""
    heading = f"## Exercise {exercise.number}"
    solved = solutions is not None and any(
        each.source.partition("\n")[0].strip() == heading for each in solutions.cells
    )
    title = f"Exercise {exercise.number}" if exercise.number else "this exercise"
    about = {
        "name": exercise.name,
        "title": title,
        "place": exercise.place,
        "cellId": cell.id,
        "starter": exercise.starter,
        "call": exercise.call,
        "fields": list(map(asdict, exercise.fields)),
        "solution": f"solutions/{page}#{make_id(heading)}" if solved else None,
    }
    # In Markdown, an empty line would end the HTML.
    return fill("exercise.html", about=about, code=cell.source).strip().replace("\n", "&#10;")


def scripts(cells: Sequence[NotebookNode], exercises: Sequence[Exercise], root: str) -> str:
    """The HTML that ends a page on which something can be answered."""
    if not exercises and not any(form in cell.source for cell in cells for form in FORMS):
        return ""
    last = max((exercise.place for exercise in exercises), default=0)
    program = {
        place: plain(cell.source)
        for place, cell in enumerate(cells[:last])
        if cell.cell_type == "code"
    }
    return fill("answers.html", program=program, root=root)


def anchor(task: start_here.Task) -> str:
    return f"{task.kind.value}-{task.name}"


def progress(lesson: Lesson, cells: Sequence[NotebookNode]) -> dict:
    """A lesson's sections and tasks, for static/progress.js."""
    titles = start_here.sections(cells)

    def place(title: str) -> int:
        return titles.index(title) if title else -1

    def describe(task: start_here.Task) -> dict:
        what = "The lab" if task.kind is TaskKind.GOAL else "The next exercise"
        return {
            "key": f"{task.kind.value}:{task.name}",
            "anchor": anchor(task),
            "title": f"{what} in “{_without_markup(task.section)}”" if task.section else what,
            "optional": task.optional,
            "section": place(task.section),
            "resume": place(task.resume),
        }

    return {
        "page": lesson.file.removesuffix(".ipynb"),
        "sections": [
            {"anchor": make_id(title), "title": _without_markup(title)} for title in titles
        ],
        "tasks": list(map(describe, start_here.tasks_in(cells, lesson))),
    }


def _without_markup(heading: str) -> str:
    return heading.replace("$", "").replace("`", "")
