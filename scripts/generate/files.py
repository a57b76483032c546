"""Each file that is made from the lessons, and what it should hold."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat
from margins_instructor.publish import recording
from margins_instructor.publish.contents import results
from nbformat import NotebookNode, v4

from margin_lib import course, syllabus
from margin_lib.labs.start_here import course_map
from margin_lib.questions.bank import templates
from margin_lib.syllabus import Lesson
from scripts.generate import glossary, tables
from scripts.study_time import time_in_words

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = course.notebooks_folder()
LESSON_TABLE = ROOT / "margin_lib/lesson_table.py"
PRACTICE = "practice.ipynb"


def outdated() -> dict[Path, str]:
    return {path: text for path, text in texts() if text != path.read_text(encoding="utf-8")}


def texts() -> Iterator[tuple[Path, str]]:
    opening, *paths = course.lessons()
    notebooks = {path.name: with_time(recording.read(path)) for path in paths}
    lessons = syllabus.in_order_of_study(syllabus.read(*named) for named in notebooks.items())

    notebooks[opening.name] = with_map(recording.read(opening), lessons)
    notebooks[PRACTICE] = with_practice(recording.read(NOTEBOOKS / PRACTICE), lessons)
    stored_glossary = recording.read(NOTEBOOKS / results.GLOSSARY)
    notebooks[results.GLOSSARY] = glossary.with_entries(stored_glossary, lessons, notebooks)
    notebooks[results.FILE] = results.notebook(notebooks, lessons)
    notebooks[results.FILE].metadata = nbformat.from_dict(recording.METADATA)
    for name, notebook in notebooks.items():
        yield NOTEBOOKS / name, v4.writes(notebook) + "\n"

    yield LESSON_TABLE, formatted(syllabus.table_source(lessons))
    yield with_table(ROOT / "README.md", tables.README_HEADING, tables.readme_rows(lessons))
    yield with_table(
        ROOT / "docs/lesson-notes.md", tables.NOTES_HEADING, tables.notes_rows(lessons)
    )


def with_time(lesson: NotebookNode) -> NotebookNode:
    first = lesson.cells[0]
    first.source = re.sub(r"Estimated time:[^*\n]*", time_in_words(lesson), first.source)
    return lesson


def with_map(opening: NotebookNode, lessons: Sequence[Lesson]) -> NotebookNode:
    [cell] = [cell for cell in opening.cells if cell.id == recording.MAP_CELL]
    cell.source = course_map(lessons)
    return opening


def with_practice(practice: NotebookNode, lessons: Sequence[Lesson]) -> NotebookNode:
    """It ends with two cells for each lesson that has questions. Recorded outputs are kept."""
    stored = {cell.id: cell for cell in practice.cells}
    practice.cells = [cell for cell in practice.cells if not cell.id.startswith("lesson-")]
    for lesson in lessons:
        if not templates(lesson.topic):
            continue
        text = f"## Lesson {lesson.number}\n\n[{lesson.title}]({lesson.file})"
        heading = v4.new_markdown_cell(text, id=f"lesson-{lesson.number}")
        code = stored.get(f"{heading.id}-code") or v4.new_code_cell(id=f"{heading.id}-code")
        code.source = f"from margin_lib import practice\n\npractice.lessons({lesson.number})"
        practice.cells += [heading, code]
    return practice


def formatted(source: str) -> str:
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(LESSON_TABLE)]
    return subprocess.check_output(command, input=source, encoding="utf-8")


def with_table(page: Path, heading: str, rows: Iterator[list[str]]) -> tuple[Path, str]:
    return page, tables.with_rows(page.read_text(encoding="utf-8"), heading, rows)
