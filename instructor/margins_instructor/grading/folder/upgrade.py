"""Bring an assignment of format 1 or 2 up to date. It can be interrupted, and deletes nothing."""

from pathlib import Path

from margins_instructor.grading.assignment import graded_cells
from margins_instructor.grading.assignment.paths import Assignment, released
from margins_instructor.grading.folder import format_1, format_2, formats
from margins_instructor.grading.intake.copies import Reader
from margins_instructor.grading.marks import ledger

BY_HAND = "by-hand.json"
GRADEBOOK = "gradebook.db"
ATTIC = "private/before format 3"  # no assignment can have this name


def is_due(assignment: Assignment) -> bool:
    return (assignment.private / BY_HAND).exists() or bool(format_1.records(assignment))


def upgrade(assignment: Assignment, reader: Reader) -> None:
    course = assignment.course
    if is_due(assignment):
        if not (assignment.private / ledger.FILE).exists():
            _convert(assignment, reader)
        _put_away(course, [assignment.private / BY_HAND, assignment.private / "results"])
    format_2.convert_roster_times(assignment)
    formats.stamp_format(course)

    # All the assignments shared one gradebook.
    shared = [course / GRADEBOOK, course / "nbgrader_config.py"]
    if any(path.exists() for path in shared) and not any(map(is_due, released(course))):
        _put_away(course, [*course.glob("autograded/[!.]*"), course / "submitted", *shared])


def _convert(assignment: Assignment, reader: Reader) -> None:
    gradebook = format_2.read_gradebook(assignment.course / GRADEBOOK, assignment.name)
    if gradebook.grades:
        graded_cells.remember(assignment, gradebook.cells)
        graded_cells.refuse_others(assignment, reader.master)
    by_hand = assignment.private / BY_HAND
    shown = format_2.read_shown(by_hand)
    if format_1.records(assignment):
        shown |= format_1.recover(assignment, reader, gradebook)
    formats.stamp_format(assignment.course)  # from here on, an older Margins would lose marks
    marks = ledger.Ledger(assignment.private)
    with marks.editing():
        format_2.convert(by_hand, gradebook, shown, reader.master, marks)


def _put_away(course: Path, paths: list[Path]) -> None:
    for path in paths:
        if path.exists():
            target = course / ATTIC / path.relative_to(course)
            while target.exists():  # a backup or a synchronised folder has brought it back
                target = target.with_name(f"{target.name}-again")
            target.parent.mkdir(parents=True, exist_ok=True)
            path.rename(target)
