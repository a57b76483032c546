"""Practice on the web site: its place in a page, and questions that are drawn in advance.

static/practice.js shows one of those while Python loads.
"""

import json
from collections.abc import Iterable

from nbformat import NotebookNode

from margin_lib.practice import machine, subjects
from margin_lib.practice.sitting import Mode
from margin_lib.practice.subjects import Subject
from margin_lib.scene.view_files import practice_styles
from margin_lib.syllabus import Lesson
from margins_instructor.publish.folder import Files, under
from margins_instructor.publish.rendering.figures import about
from margins_instructor.publish.templates import fill

SEED = 0  # so that publishing again changes no file


def html(cell: NotebookNode, released: Iterable[Lesson], root: str) -> str:
    """What takes the place of a cell that shows practice. For any other cell, nothing."""
    for output in cell.outputs:
        if mode := about(output).get("practice"):
            topics = {lesson.topic: lesson.number for lesson in _offered(released)}
            is_anchor = mode == Mode.LESSONS
            return fill("practice.html", mode=mode, topics=topics, root=root, is_anchor=is_anchor)
    return ""


def files(released: Iterable[Lesson], course: Files) -> Files:
    """The view, and one version of each template. `course` is the students' copy."""
    found = {
        "view.js": course["margin_lib/practice/view.js"],
        "view.css": practice_styles().encode(),
    }
    for subject in [*_offered(released), subjects.PREREQUISITES]:
        found[f"{subject.topic}.json"] = json.dumps(_drawn(subject)).encode()
    return under("_static/margins/practice", found)


def _offered(released: Iterable[Lesson]) -> list[Subject]:
    topics = {lesson.topic for lesson in released}
    return [subject for subject in subjects.lessons() if subject.topic in topics]


def _drawn(subject: Subject) -> list[dict[str, object]]:
    required = [template for template in subject.templates if not template.is_optional]
    versions = [machine.version(template.name, SEED) for template in required]
    return [{"identity": each.identity, "question": each.shown} for each in versions if each]
