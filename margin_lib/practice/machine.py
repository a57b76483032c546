"""Practice as a pure function: an event and the student's record in, a frame out.

The state travels with the view, as the frame's `place`. So a reloaded page, a restarted kernel and
a second tab need no special care. docs/practice.md lists the events and a frame's fields.
"""

import random
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

from margin_lib.practice import history, markup, overview, subjects
from margin_lib.practice.history import Attempt
from margin_lib.practice.marking import PartOutcome, PartResult, mark
from margin_lib.practice.sitting import Mode, Sitting, Student
from margin_lib.practice.subjects import Subject
from margin_lib.questions.bank import Template
from margin_lib.questions.question import Question

Frame = dict[str, Any]
SEEDS = 10**9
TRIES_FOR_NEW_NUMBERS = 10
RECENT_VERSIONS = 2  # a new version differs from this many of the last ones
CHANGED = "The course has changed since your last question was set, so it was not marked."


@dataclass(frozen=True)
class DrawnQuestion:
    """One question, and what it was drawn from."""

    subject: Subject
    template: Template
    seed: int
    question: Question

    @property
    def identity(self) -> dict[str, Any]:
        fingerprint = markup.fingerprint(self.question)
        return {"template": self.template.name, "seed": self.seed, "fingerprint": fingerprint}

    @property
    def shown(self) -> dict[str, Any]:
        return markup.question(self.subject, self.template, self.question)


def version(name: str, seed: int) -> DrawnQuestion | None:
    """None if the template has gone."""
    if found := subjects.find(name):
        subject, template = found
        return DrawnQuestion(subject, template, seed, template.draw(random.Random(seed)))
    return None


def answer(event: Mapping[str, Any], entries: Iterable[str], done: Iterable[str]) -> Frame:
    """`entries` is the record of practice, and `done` names the goals met and exercises passed.

    The host adds the frame's `entry` to the record, if there is one.
    """
    student = _student(event["day"], entries, done)
    return _Turn(student, event["place"]).take(event["kind"], event.get("given", []))


def opening(day: str, entries: list[str], done: list[str]) -> Frame:
    """The frame with which the next review will begin. Its place says on which day."""
    student = _student(day, entries, done)
    review = Sitting(Mode.REVIEW, [])
    if not review.queue(student):
        tomorrow = student.today + timedelta(days=1)
        dues = (student.standing(template).due for template in review.templates(student))
        student = Student(
            student.attempts, student.begun, max(tomorrow, min(dues, default=tomorrow))
        )
    return _Turn(student, {"mode": Mode.REVIEW, "lessons": []}).take("open", [])


def _student(day: str, entries: Iterable[str], done: Iterable[str]) -> Student:
    begun = {name.partition(".")[0] for name in done}
    return Student(history.read(entries), begun, date.fromisoformat(day))


class _Turn:
    """The work of one event."""

    def __init__(self, student: Student, place: Mapping[str, Any]) -> None:
        self.student = student
        self.sitting = Sitting(Mode(place["mode"]), list(place["lessons"]))
        self.marked: list[list[str]] | None = None  # the answer, which is [] if they gave up
        self.reply: dict[str, Any] | None = None
        self.entry = ""
        self.note = ""
        self.current: DrawnQuestion | None = None
        with suppress(AttributeError, KeyError, TypeError):  # a damaged place loses only itself
            self.resume(place)

    def resume(self, place: Mapping[str, Any]) -> None:
        if place.get("day") == str(self.student.today):  # a sitting ends at midnight
            self.sitting.asked = list(place["asked"])
            self.sitting.skipped = list(place["skipped"])
            self.sitting.is_extra = place["is_extra"]
            self.marked = place["marked"]
        if identity := place.get("question"):
            found = version(identity["template"], identity["seed"])
            if found and found.identity == identity:
                self.current = found
            else:
                self.note = CHANGED

    def take(self, kind: str, given: list[list[str]]) -> Frame:
        if kind == "more":
            self.sitting = Sitting(self.sitting.mode, self.sitting.lessons, is_extra=True)
            self.go_on()
        elif not self.current or kind == "next":
            self.go_on()
        elif kind == "skip":
            self.sitting.skipped.append(self.current.template.name)
            self.go_on()
        elif kind == "another":
            self.set(self.current.template)
        elif self.marked is not None:
            self.mark(self.current, self.marked)
        elif kind in ("check", "reveal"):
            self.mark(self.current, given if kind == "check" else [])
        elif self.is_recorded(self.current):  # it was answered in another tab, or yesterday
            self.go_on()
        return self.frame()

    def go_on(self) -> None:
        self.current = None
        self.marked = None
        if queue := self.sitting.queue(self.student):
            self.set(queue[0])

    def set(self, template: Template) -> None:
        """Set a version whose numbers the student has not just seen."""
        recent = self.student.attempts.get(template.name, [])[-RECENT_VERSIONS:]
        seen = [template.draw(random.Random(attempt.seed)).wording for attempt in recent]
        for _ in range(TRIES_FOR_NEW_NUMBERS):
            self.current = version(template.name, random.randrange(SEEDS))
            if self.current and self.current.question.wording not in seen:
                break
        self.marked = None

    def is_recorded(self, current: DrawnQuestion) -> bool:
        attempts = self.student.attempts.get(current.template.name, [])
        return any(attempt.seed == current.seed for attempt in attempts)

    def mark(self, current: DrawnQuestion, given: list[list[str]]) -> None:
        question = current.question
        marks: list[PartResult] = list(map(mark, question.parts, given))
        outcomes = [each.outcome for each in marks]
        if PartOutcome.QUERIED in outcomes:
            # The other parts stay unmarked, or a query would be a free try at them.
            queried = [each if each is PartOutcome.QUERIED else "" for each in outcomes]
            self.reply = {"status": "queried", "parts": queried}
            self.reply["html"] = markup.queries(question, marks)
            return
        is_right = outcomes == [PartOutcome.RIGHT] * len(question.parts)
        self.record(current, is_right)
        if self.marked is None:
            self.sitting.asked.append(current.template.name)
        self.marked = given
        outlook = overview.outlook(current.template, self.student)
        self.reply = {"status": "correct" if is_right else "not-yet", "parts": outcomes}
        self.reply["html"] = markup.feedback(current.subject, question, marks, outlook)

    def record(self, current: DrawnQuestion, is_right: bool) -> None:
        """Only the first answer to a version counts, however often it is sent."""
        if self.is_recorded(current) or self.marked is not None:
            return
        attempts = self.student.attempts.setdefault(current.template.name, [])
        count = attempts[-1].count + 1 if attempts else 1
        attempt = Attempt(current.template.name, count, self.student.today, current.seed, is_right)
        attempts.append(attempt)
        self.entry = attempt.entry

    def frame(self) -> Frame:
        student = self.student
        sitting = self.sitting
        current = self.current
        left = {template.name for template in sitting.queue(student)}
        if current and self.marked is None:
            left.add(current.template.name)
        place = asdict(sitting) | {
            "day": str(student.today),
            "question": current.identity if current else None,
            "marked": self.marked,
        }
        return {
            "place": place,
            "question": current.shown if current else None,
            "reply": self.reply,
            "ending": None if current else overview.ending(sitting, student),
            "left": len(left),
            "note": self.note or overview.note(sitting, student),
            "map": [] if sitting.mode is Mode.PREREQUISITES else overview.rows(student),
            "entry": self.entry,
        }
