"""Enter one change from the page in the ledger, unless it is out of range or would undo another."""

import re
from dataclasses import dataclass
from typing import Any

from margins_instructor.grading.assignment.master import GradedPart, possible
from margins_instructor.grading.assignment.rubric import RubricItem
from margins_instructor.grading.marking.classwork import Classwork
from margins_instructor.grading.marks.ledger import Field, Score, load_value

MAX_TEXT = 20_000  # characters


class Refused(Exception):
    """Trying again would not help."""


@dataclass
class Conflict(Exception):
    """Someone else changed the field after the page read it."""

    current: Any


@dataclass(frozen=True)
class Change:
    """It says what it replaces, so it can be sent twice, and replaces nothing unseen."""

    field: Field
    subject: str  # the id of the student's file, or of the rubric item
    was: Any
    now: Any
    answer: str = ""
    digest: str = ""  # of the answer that the marker saw


def read_change(fields: dict) -> Change:
    try:
        field = Field(fields["field"])
        was = load_value(field, fields["was"])
        now = load_value(field, fields["now"])
        answer = str(fields.get("answer", ""))
        digest = str(fields.get("digest", ""))
        return Change(field, str(fields["subject"]), was, now, answer, digest)
    except (ValueError, KeyError, TypeError) as error:
        raise Refused("The server cannot read this change. Reload the page.") from error


def enter(work: Classwork, part: GradedPart, change: Change) -> None:
    """When it returns, the change is on the disk."""
    with work.ledger.editing():
        if change.field is Field.ITEM:
            _enter_item(work, part, change)
        else:
            _enter_for_answer(work, part, change)


def _enter_item(work: Classwork, part: GradedPart, change: Change) -> None:
    item: RubricItem | None = change.now
    if item:
        _check_range("An item takes off", item.deduction, part.points)
        _check_text(item.text)
        if item.id != change.subject or not re.fullmatch(r"\w{1,40}", item.id):
            raise Refused("The item has no proper id.")
    current = work.rubric(part).get(change.subject)
    if current == item:
        return
    if current != change.was:
        raise Conflict(current)
    work.ledger.add(part.id, Field.ITEM, change.subject, item)


def _enter_for_answer(work: Classwork, part: GradedPart, change: Change) -> None:
    # A run of `grade` may have put other work in its place. The mark stays with what was seen.
    sheet = work.sheets.get(change.answer)
    pool = sheet.pool if sheet and change.subject in sheet.pool else [change.subject]
    marking = work.ledger.find(pool, part.id, change.digest)
    current = getattr(marking, change.field)
    is_score = change.field is Field.SCORE
    if current == change.now and not (is_score and marking.stale):
        return
    if current != change.was:
        raise Conflict(current)

    if change.now is not None and is_score:
        _take_up_items(work, part, change.now)
    elif change.now is not None and change.field is Field.EXTRA:
        _check_range("Extra credit is", change.now, possible(work.master.parts))
    elif change.now is not None:
        _check_text(change.now)
    digest = change.digest if is_score else ""
    work.ledger.add(part.id, change.field, change.subject, change.now, digest)


def _take_up_items(work: Classwork, part: GradedPart, score: Score) -> None:
    """Check the score. Its items go into the ledger, so that no edit of the master loses them."""
    rubric = work.rubric(part)
    if score.out_of != part.points:
        raise Refused(f"This part is now worth {part.points:g}. Mark the answer again.")
    if score.typed is not None:
        _check_range("A mark is", score.typed, part.points)
    _check_range("The items take off", score.deducted, len(score.items) * part.points)
    for id in score.items:
        if not isinstance(id, str) or id not in rubric:
            raise Refused("One of its rubric items has been deleted. Mark the answer again.")
        if not work.ledger.has_item(part.id, id):
            work.ledger.add(part.id, Field.ITEM, id, rubric[id])


def _check_range(what: str, value: Any, most: float) -> None:
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise Refused(f"{what} a number from 0 to {most:g}.")


def _check_text(text: object) -> None:
    if not isinstance(text, str) or not 0 < len(text) <= MAX_TEXT:
        raise Refused(f"A comment has from 1 to {MAX_TEXT:,} characters.")
