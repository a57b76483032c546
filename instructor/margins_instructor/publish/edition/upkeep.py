"""A lecturer's edition as a folder: start it, update it, and say what in it needs attention."""

import os
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from margin_lib import course
from margin_lib.updates import folder as updates
from margins_instructor import lecturer_notes
from margins_instructor.lecturer_notes import DECKS
from margins_instructor.publish.edition import plan, problem_sets
from margins_instructor.publish.templates import fill

EXAMPLE_WEEKS = 4  # the dates that the new edition.toml is given
WORKFLOW = ".github/workflows/pages.yml"
TEMPLATES = Path(__file__).parents[1] / "pages" / "edition"


def sources() -> dict[str, Path]:
    """The course's files, by their paths in an edition."""
    notebooks = course.notebooks_folder()
    found = {f"notebooks/{name.as_posix()}": notebooks / name for name in course.student_files()}
    found |= {f"decks/{path.name}": path for path in sorted(DECKS.glob("*.md"))}
    return found | {WORKFLOW: TEMPLATES / "pages.yml", ".gitignore": TEMPLATES / "gitignore"}


def _content(source: Path) -> bytes:
    """An edition may be a public repository, so its decks are without the exam questions."""
    if source.parent == DECKS:
        return lecturer_notes.removed_from(source.read_text(encoding="utf-8-sig")).encode()
    return source.read_bytes()


def new(folder: Path) -> None:
    """The plan is written first, so that `update` can finish an interrupted start."""
    if (folder / plan.FILE).exists():
        raise ValueError(f'{folder} is already an edition. Update it: margins update "{folder}"')
    if any(os.path.lexists(folder / name) for name in ("notebooks", "decks")) or folder.is_file():
        raise ValueError(f"{folder} is a file, or has notebooks/ or decks/. Choose a new folder.")
    today = date.today()
    monday = today - timedelta(days=today.weekday())
    mondays = [monday + timedelta(weeks=week) for week in range(EXAMPLE_WEEKS)]
    course.write_whole(folder / plan.FILE, fill("edition/edition.toml", mondays=mondays).encode())
    update(folder)


def update(folder: Path) -> updates.Update:
    if not (folder / plan.FILE).is_file():
        raise ValueError(
            f"{folder} has no {plan.FILE}. Start an edition with `margins new DIR`, or update a "
            "student's folder with `margins copy DIR`."
        )
    return updates.update(folder, sources(), restores=False, read=_content)


def remarks(term: plan.Plan, day: date) -> Iterator[str]:
    """What to tell the lecturer after publishing on that day."""
    started = term.started(day)
    coming = term.weeks[len(started) :]
    then = f". Week {coming[0].number} starts on {coming[0].starts}" if coming else ""
    yield f"Weeks:              {len(started)} of {len(term.weeks)}, as on {day}{then}"
    for warning in plan.warnings(term):
        yield f"Warning: {warning}"
    for week in coming:
        try:
            problem_sets.files(week)
        except ValueError as error:
            yield f"Warning: publishing will stop on {week.starts}. {error}"
    planned = {lesson.file for lesson in term.lessons()}
    for path in sorted(term.folder.glob("notebooks/*.ipynb")):
        if path.name not in planned and not (course.notebooks_folder() / path.name).exists():
            yield f"Left out notebooks/{path.name}: it is in no week."
    if updates.is_behind(term.folder, sources(), _content):
        yield f'The installed course has changed. To take that in: margins update "{term.folder}"'
