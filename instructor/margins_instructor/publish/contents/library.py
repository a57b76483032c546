"""The files of margin_lib that go with an edition."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path, PurePosixPath

import margin_lib
import margins_instructor
from margin_lib.course import with_lf
from margin_lib.syllabus import LESSONS, Lesson, table_source
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.folder import Files

SUFFIXES = {".py", ".js", ".css"}
NO_PART_OF_IT = (".", "notebooks", "__pycache__")  # how such a file's or folder's name starts
BY_LESSON = ("labs", "exercises", "questions")  # the packages that have one module a lesson
IMPORTED = re.compile(rf"margin_lib\.(?:{'|'.join(BY_LESSON)})\b(.*)")
MODULE = re.compile(r"(margin_lib[\w.]*)(?: import (\([^)]*\)|.*))?")
TABLE = "margin_lib/lesson_table.py"
COMMAND = "margin_lib.cli"


def files(publication: Publication) -> Files:
    """What the course uses of it, less the modules of lessons that are not released."""
    unreleased = [lesson for lesson in LESSONS if lesson.file not in publication.notebooks]
    withheld = not_imported_by(_code(publication), unreleased)
    withheld.update(strays(publication))
    found = {name: content for name, content in every_file().items() if name not in withheld}
    if tuple(publication.syllabus) != LESSONS and TABLE in found:
        found[TABLE] = table_source(publication.syllabus).encode()
    _refuse_data_in_the_library(found)
    return found


def not_imported_by(code: str, lessons: Iterable[Lesson] = LESSONS) -> set[str]:
    """These lessons' questions, and their labs and checks unless this code imports them."""
    imported = re.findall(r"\w+", " ".join(IMPORTED.findall(code)))
    return {
        f"margin_lib/{kind}/{lesson.topic}.py"
        for lesson in lessons
        for kind in BY_LESSON
        if kind == "questions" or lesson.topic not in imported
    }


def strays(publication: Publication) -> list[str]:
    """The files that no part of the course leads to, such as a lecturer's own script."""
    everything = every_file()
    modules = [f"margin_lib.{kind}.{lesson.topic}" for lesson in LESSONS for kind in BY_LESSON]
    unread = [_code(publication), COMMAND, *modules, *_instructors_code()]
    used: set[str] = set()
    while unread:
        for name in _modules_named(unread.pop()) & everything.keys() - used:
            used.add(name)
            unread.append(everything[name].decode(errors="replace"))

    def is_loaded(asset: PurePosixPath) -> bool:
        """A script or style sheet has its module's name, or is named in a module."""
        if asset.suffix == ".py":
            return False
        named = any(asset.name.encode() in everything[module] for module in used)
        return named or str(asset.with_suffix(".py")) in used

    return [name for name in everything if name not in used and not is_loaded(PurePosixPath(name))]


@cache
def _modules_named(code: str) -> set[str]:
    """Every file that the dotted names and imports in some code could stand for."""
    files = set()
    for dotted, imported in MODULE.findall(code):
        for last in ["", *re.findall(r"\w+", imported)]:
            path = ""
            for part in filter(None, [*dotted.split("."), last]):
                path += part
                files |= {f"{path}.py", f"{path}/__init__.py"}
                path += "/"
    return files


def _code(publication: Publication) -> str:
    return "\n".join(cell.source for each in publication.notebooks.values() for cell in each.cells)


def _instructors_code() -> Iterator[str]:
    """The web site and the problem sets use parts of the library that no lesson does."""
    for path in Path(margins_instructor.__file__).parent.rglob("*"):
        if path.suffix in (".py", ".js", ".ipynb") and path.is_file():
            yield path.read_text(encoding="utf-8", errors="replace")


def _refuse_data_in_the_library(outgoing: Files) -> None:
    """It was never listed, so it cannot go out, and the module would fail without it."""
    for name, path in _paths().items():
        if path.suffix in SUFFIXES:
            continue
        if users := [module for module in outgoing if path.name.encode() in outgoing[module]]:
            raise ValueError(
                f"{users[0]} uses {name}, but only code goes out from margin_lib. Move it to "
                "notebooks/data, read it in the lesson, and list it as your data."
            )


def every_file() -> Files:
    paths = _paths().items()
    return {name: with_lf(path.read_bytes()) for name, path in paths if path.suffix in SUFFIXES}


def _paths() -> dict[str, Path]:
    package = Path(margin_lib.__file__).parent
    found = {}
    for path in sorted(package.rglob("*.*")):
        inside = path.relative_to(package)
        if not any(part.startswith(NO_PART_OF_IT) for part in inside.parts):
            found[f"margin_lib/{inside.as_posix()}"] = path
    return found
