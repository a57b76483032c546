"""When a question is next due, by the Free Spaced Repetition Scheduler (FSRS) of the fsrs package.

Only the attempts are stored. The schedule is worked out from them each time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import lru_cache

from fsrs import Card, Rating, Scheduler

from margin_lib.practice.history import Attempt

LONGEST_GAP = 90  # days: about a term, so that nothing is left alone from one exam to the next
AT_ONCE = (timedelta(0),)  # a missed question stays due until it is answered rightly
SCHEDULER = Scheduler(
    learning_steps=AT_ONCE,
    relearning_steps=AT_ONCE,
    maximum_interval=LONGEST_GAP,
    enable_fuzzing=False,  # or the same attempts would give another date each time
)


class Level(StrEnum):
    SECURE = "secure"
    DUE = "due"
    UNTRIED = "untried"


@dataclass(frozen=True)
class TemplateStanding:
    """How a student stands with one template on one day."""

    level: Level
    due: date
    recall: float  # the chance of a right answer today, as FSRS estimates it
    is_missed: bool  # at the last attempt
    tried_before_today: bool
    attempts_today: int
    misses_today: int


def standing(attempts: Sequence[Attempt], today: date) -> TemplateStanding:
    return _standing(tuple(attempts), today)


@lru_cache(maxsize=1000)  # Each answer asks about every template, and changes only one.
def _standing(attempts: tuple[Attempt, ...], today: date) -> TemplateStanding:
    counted = _with_believable_dates(attempts, today)
    card = Card(card_id=0)
    for attempt in counted:
        rating = Rating.Good if attempt.is_right else Rating.Again
        card, _ = SCHEDULER.review_card(card, rating, _midnight(attempt.day))
    due = card.due.date() if counted else today
    if not attempts:
        level = Level.UNTRIED
    elif due <= today:
        level = Level.DUE
    else:
        level = Level.SECURE
    todays = [attempt for attempt in counted if attempt.day == today]
    return TemplateStanding(
        level,
        due,
        recall=SCHEDULER.get_card_retrievability(card, _midnight(today)),
        is_missed=bool(counted) and not counted[-1].is_right,
        tried_before_today=len(todays) < len(counted),
        attempts_today=len(todays),
        misses_today=sum(not attempt.is_right for attempt in todays),
    )


def _midnight(day: date) -> datetime:
    """FSRS is given no time of day, so that last night and this morning are a day apart."""
    return datetime.combine(day, time(), UTC)


def _with_believable_dates(attempts: Sequence[Attempt], today: date) -> list[Attempt]:
    """A wrong clock must not put a question off for years, nor make time run backwards."""
    counted: list[Attempt] = []
    for attempt in attempts:
        if attempt.day > today + timedelta(days=1):  # one day is a change of time zone
            continue
        earliest = counted[-1].day if counted else date.min
        counted.append(replace(attempt, day=min(max(attempt.day, earliest), today)))
    return counted
