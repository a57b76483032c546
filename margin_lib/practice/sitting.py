"""One sitting of practice: which questions are left in it, and in what order."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from itertools import zip_longest

from margin_lib.practice import schedule, subjects
from margin_lib.practice.history import Attempt
from margin_lib.practice.schedule import Level, TemplateStanding
from margin_lib.practice.subjects import Subject
from margin_lib.questions.bank import Template

QUESTIONS_A_DAY = 7  # in a review. With second tries, so many take about half an hour
UNTRIED_A_DAY = 3  # of these
QUESTIONS_BETWEEN = 2  # other questions before a missed one comes back
MISSES_A_DAY = 3  # after these, it waits until tomorrow


class Mode(StrEnum):
    REVIEW = "review"
    LESSONS = "lessons"
    PREREQUISITES = "prerequisites"


@dataclass
class Student:
    """`begun` holds the topics of the lessons in which they met a goal or passed an exercise."""

    attempts: dict[str, list[Attempt]]
    begun: Collection[str]
    today: date
    _standings: dict[tuple[str, int], TemplateStanding] = field(default_factory=dict)

    def standing(self, template: Template) -> TemplateStanding:
        attempts = self.attempts.get(template.name, [])
        key = template.name, len(attempts)
        if key not in self._standings:
            self._standings[key] = schedule.standing(attempts, self.today)
        return self._standings[key]

    @property
    def lessons(self) -> list[Subject]:
        """The lessons that they have begun, or have practised."""
        topics = {*self.begun, *(name.partition(".")[0] for name in self.attempts)}
        return [lesson for lesson in subjects.lessons() if lesson.topic in topics]


@dataclass
class Sitting:
    """`asked` and `skipped` hold names of templates. With `is_extra` no limit applies."""

    mode: Mode
    lessons: list[int]
    asked: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    is_extra: bool = False

    def subjects(self, student: Student) -> list[Subject]:
        if self.mode is Mode.PREREQUISITES:
            return [subjects.PREREQUISITES]
        if self.mode is Mode.LESSONS:
            return [lesson for lesson in subjects.lessons() if lesson.number in self.lessons]
        return student.lessons or list(subjects.lessons()[:1])

    def templates(self, student: Student) -> list[Template]:
        """One from each lesson in turn. An optional one joins the review once it is tried."""
        rounds = zip_longest(*(subject.templates for subject in self.subjects(student)))
        mixed = [template for row in rounds for template in row if template]
        if self.mode is Mode.REVIEW:
            return [t for t in mixed if not t.is_optional or t.name in student.attempts]
        return sorted(mixed, key=lambda template: template.is_optional)

    def queue(self, student: Student) -> list[Template]:
        """The questions that are left, with the next one first."""
        everything = self.templates(student)
        offered = [template for template in everything if template.name not in self.skipped]
        unasked = [template for template in offered if template.name not in self.asked]
        if self.mode is Mode.PREREQUISITES:  # a check asks each question once
            return [t for t in unasked if self.is_extra or t.name not in student.attempts]
        missed = [t for t in offered if comes_back_today(student.standing(t))]
        others = [template for template in unasked if template not in missed]
        if not self.is_extra:
            others = [t for t in others if not student.standing(t).attempts_today]
        due, untried, secure = _by_level(others, student)
        if self.mode is Mode.REVIEW and not self.is_extra:
            done = [s for s in map(student.standing, everything) if s.attempts_today]
            room = max(0, QUESTIONS_A_DAY - len(done))
            first_tries = sum(not standing.tried_before_today for standing in done)
            untried = untried[: min(room, max(0, UNTRIED_A_DAY - first_tries))]
            due = due[: room - len(untried)]
            secure = []
        ready = [
            template for template in missed if template.name not in self.asked[-QUESTIONS_BETWEEN:]
        ]
        resting = [template for template in missed if template not in ready]
        resting.sort(key=lambda template: self.asked[-QUESTIONS_BETWEEN:].index(template.name))
        return [*ready, *due, *untried, *secure, *resting]


def comes_back_today(standing: TemplateStanding) -> bool:
    return standing.is_missed and 0 < standing.misses_today < MISSES_A_DAY


def _by_level(templates: Iterable[Template], student: Student) -> list[list[Template]]:
    """The due, the untried and the secure. In each, the most likely to be forgotten is first."""
    ordered = sorted(templates, key=lambda template: student.standing(template).recall)
    levels = Level.DUE, Level.UNTRIED, Level.SECURE
    return [[t for t in ordered if student.standing(t).level is level] for level in levels]
