"""Late penalties, extensions and adjustments. With no decision recorded, none applies."""

import math
from dataclasses import dataclass, field
from datetime import datetime

from margin_lib.words import count
from margins_instructor.grading.assignment.master import rounded
from margins_instructor.grading.intake.attribution import Submitter
from margins_instructor.grading.intake.decisions import Action, Decision, last
from margins_instructor.grading.intake.hand_ins import HandIn
from margins_instructor.grading.marks.lateness import lateness, order
from margins_instructor.platforms.base import Days


@dataclass
class Effect:
    """What is added to a row's total. None means that only the instructor can say how much."""

    points: float | None = 0
    notes: list[str] = field(default_factory=list)


def days(amount: float) -> str:
    return count(rounded(amount), "day")


def late_penalty(
    submitter: Submitter, parts: list[list[HandIn]], penalty: Decision | None, possible: float
) -> Effect:
    """`lateness` explains the `parts`."""
    due = datetime.fromisoformat(penalty.due) if penalty and penalty.due else None
    if recorded := last(submitter.decisions, Action.LATE):
        since = [part for part in parts if all(_came_after(one, recorded) for one in part)]
        delays = {max(recorded.amount, late, key=order) for late in lateness(submitter, since, due)}
    else:
        delays = lateness(submitter, parts, due)
    least, *others = (
        _penalty(submitter, late, penalty, possible) for late in sorted(delays, key=order)
    )
    if any(other.points != least.points for other in others):
        return Effect(None, ["nothing shows when this copy was handed in"])
    return least


def _came_after(hand_in: HandIn, recorded: Decision) -> bool:
    """Days that were recorded before any work came hold for all of it."""
    contents = {file.content for file in hand_in.files if file.content}
    return bool(recorded.contents) and not contents <= set(recorded.contents)


def _penalty(submitter: Submitter, late: Days, penalty: Decision | None, possible: float) -> Effect:
    effect = Effect()
    if late != 0:
        effect.notes.append("late" if late is None else f"late by {days(late)}")
    if extension := last(submitter.decisions, Action.EXTEND):
        effect.notes.append(
            f"extension of {days(extension.amount)}" if extension.amount else "extension"
        )
        if extension.amount is None:
            late = 0
        elif late is not None:
            late = max(0, late - extension.amount)
    if late == 0 or not penalty or not penalty.amount:
        return effect
    if late is None and (penalty.per_day or extension):
        return Effect(None, [*effect.notes, "the penalty depends on how late"])
    percent = min(100, penalty.amount * (math.ceil(late) if penalty.per_day and late else 1))
    effect.points = -possible * percent / 100
    effect.notes.append(f"late penalty of {percent:g}% ({effect.points:g})")
    return effect


def adjustments(submitter: Submitter) -> list[Decision]:
    """The last for each reason."""
    by_reason = {one.reason: one for one in submitter.decisions if one.action is Action.ADJUST}
    return list(by_reason.values())


def adjustment(submitter: Submitter) -> Effect:
    given = [one for one in adjustments(submitter) if one.amount]
    notes = [with_reason(f"adjusted by {one.amount:+g}", one) for one in given]
    return Effect(sum(one.amount or 0 for one in given), notes)


def with_reason(text: str, decision: Decision) -> str:
    return f"{text} ({decision.text})" if decision.text else text
