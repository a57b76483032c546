"""What a student sees of their record: the map, and the words that end a sitting."""

from datetime import date
from typing import Any

from margin_lib.practice import markup, subjects
from margin_lib.practice.schedule import Level
from margin_lib.practice.sitting import Mode, Sitting, Student, comes_back_today
from margin_lib.practice.subjects import PREREQUISITES
from margin_lib.questions.bank import Template
from margin_lib.words import count


def rows(student: Student) -> list[dict[str, Any]]:
    """The map: each lesson, with the level of each of its questions."""
    return [
        {
            "number": lesson.number,
            "title": lesson.title,
            "levels": [student.standing(template).level for template in lesson.templates],
        }
        for lesson in subjects.lessons()
    ]


def note(sitting: Sitting, student: Student) -> str:
    """Why the questions may not be the ones that the student expects."""
    if sitting.mode is Mode.REVIEW and subjects.lessons() and not student.lessons:
        first = subjects.lessons()[0].number
        return f"You have begun no lesson here yet, so the review starts with lesson {first}."
    offered = {lesson.number for lesson in subjects.lessons()}
    absent = [number for number in sitting.lessons if number not in offered]
    return " ".join(f"Lesson {number} has no questions here." for number in absent)


def outlook(template: Template, student: Student) -> str:
    """When a question that was just answered comes back."""
    standing = student.standing(template)
    if template.topic == PREREQUISITES.topic:
        return ""
    if comes_back_today(standing):
        return "It comes back soon, with new numbers."
    return f"It comes back {_when(standing.due, student.today)}, with new numbers."


def _when(due: date, today: date) -> str:
    days = (due - today).days
    return "tomorrow" if days <= 1 else f"in {days} days"


def ending(sitting: Sitting, student: Student) -> dict[str, str]:
    """The `html` for a sitting with nothing left, and the label of a button for `more`."""
    templates = sitting.templates(student)
    if not templates:
        return {"html": "<p>There is nothing to practise here.</p>", "more": ""}
    if sitting.mode is Mode.PREREQUISITES:
        return {"html": _refreshers(templates, student), "more": "Take the check again"}
    standings = [student.standing(template) for template in templates]
    answered = sum(bool(standing.attempts_today) for standing in standings)
    if sitting.mode is Mode.REVIEW:
        headline = "No more questions are planned for today."
    else:
        headline = "That is every question."
    sentences = [f"You have practised {count(answered, 'question')} today."] if answered else []
    is_any_due = any(standing.level is Level.DUE for standing in standings)
    purpose = "the questions that are still due" if is_any_due else "your next review"
    soonest = min(standing.due for standing in standings)
    sentences.append(f"Come back {_when(soonest, student.today)} for {purpose}.")
    html = f"<p><b>{headline}</b></p><p>{' '.join(sentences)}</p>"
    return {"html": html, "more": "Practise more"}


def _refreshers(templates: list[Template], student: Student) -> str:
    def is_known(template: Template) -> bool:
        attempts = student.attempts.get(template.name)
        return bool(attempts and attempts[-1].is_right)

    sections = dict.fromkeys(template.section for template in templates if not is_known(template))
    if not sections:
        return "<p><b>You are ready.</b> You need none of the refreshers.</p>"
    items = "".join(f"<li>{markup.link(PREREQUISITES, section)}</li>" for section in sections)
    which = "this refresher" if len(sections) == 1 else "these refreshers"
    return f"<p><b>The check is done.</b> Read {which}. Each is one screen.</p><ul>{items}</ul>"
