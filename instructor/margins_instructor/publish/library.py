"""The files of margin_lib that go with an edition."""

import re
from pathlib import Path

import margin_lib
from margin_lib.syllabus import LESSONS
from margins_instructor.publish.edition import Edition
from margins_instructor.publish.folder import Files

SUFFIXES = {".py", ".js", ".css"}
BY_LESSON = ("labs", "exercises")  # the packages that have one module a lesson
IMPORTED = re.compile(rf"margin_lib\.(?:{'|'.join(BY_LESSON)})\b(.*)")


def files(edition: Edition) -> Files:
    """All of it but the labs and checks of the lessons that no released notebook imports from."""
    code = "\n".join(cell.source for each in edition.notebooks.values() for cell in each.cells)
    used = re.findall(r"\w+", " ".join(IMPORTED.findall(code)))
    withheld = {
        f"margin_lib/{kind}/{lesson.topic}.py"
        for lesson in LESSONS
        for kind in BY_LESSON
        if lesson not in edition.lessons and lesson.topic not in used
    }
    package = Path(margin_lib.__file__).parent
    everything = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.suffix in SUFFIXES
        and not any(part.startswith((".", "notebooks")) for part in path.relative_to(package).parts)
    }
    return {name: content for name, content in everything.items() if name not in withheld}
