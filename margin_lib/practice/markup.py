"""A question and its reply as HTML. Formulas stay between dollar signs, for the host to typeset."""

import re
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from string import ascii_lowercase
from typing import Any
from urllib.parse import quote

from margin_lib.practice.marking import PartOutcome, PartResult
from margin_lib.practice.subjects import PREREQUISITES, Subject
from margin_lib.questions.bank import Template
from margin_lib.questions.question import Form, Part, Question
from margin_lib.questions.values import joined
from margin_lib.scene import svg
from margin_lib.scene.shapes import Panel

# Code, or a formula with the punctuation that must stay on its line.
VERBATIM = re.compile(r"`([^`]+)`|\$([^$]+)\$([.,;:?]?)")
EMPHASIS = {r"\*\*(.+?)\*\*": r"<b>\1</b>", r"\*(\S.*?)\*": r"<i>\1</i>"}


def html(text: str) -> str:
    r"""
    >>> print(html("Is **`a * b`** < $w_*$ or *$v_*$*?"))
    Is <b><code>a * b</code></b> &lt; $w_*$ or <i>$v_*$</i>?
    """

    def protected(found: re.Match[str]) -> str:
        code, formula, punctuation = found.groups()
        if code:
            kept = f"<code>{code}</code>"
        elif punctuation:
            kept = rf"${formula}\text{{{punctuation}}}$"
        else:
            kept = found[0]
        return kept.replace("*", "\0")

    text = VERBATIM.sub(protected, escape(text, quote=False))
    for pattern, element in EMPHASIS.items():
        text = re.sub(pattern, element, text)
    return text.replace("\0", "*")


def link(subject: Subject, section: str) -> str:
    address = f"{subject.file}#{quote(section.replace(' ', '-'))}"
    return f'<a href="{escape(address)}">{escape(section)}</a>'


def fingerprint(question: Question) -> str:
    """Tells whether a question that is on the screen is still the one that its seed gives."""
    return sha256(repr(question.wording).encode()).hexdigest()[:12]


def question(subject: Subject, template: Template, drawn: Question) -> dict[str, Any]:
    """All that the view shows before the answer. Nothing in it gives the answer away."""
    statements = {
        each.label: f"<b>{escape(each.label)}.</b> {html(each.text)}" for each in drawn.statements
    }
    source = template.section if subject is PREREQUISITES else f"Lesson {subject.title}"
    return {
        "source": f"{source} (optional section)" if template.is_optional else source,
        "text": html(drawn.text),
        "picture": _picture(drawn.picture, drawn.description) if drawn.picture else "",
        "parts": [_part(drawn, index, statements) for index in range(len(drawn.parts))],
        "hint": _hint(subject, template),
    }


def _letter(drawn: Question, index: int) -> str:
    return f"<b>({ascii_lowercase[index]})</b> " if len(drawn.parts) > 1 else ""


def _part(drawn: Question, index: int, statements: dict[str, str]) -> dict[str, Any]:
    part = drawn.parts[index]
    return {
        "text": _letter(drawn, index) + html(part.text),
        "form": part.form.name.lower(),
        "labels": [html(label) for label in part.labels] if part.form is Form.LIST else [],
        # A step or a statement is shown as the option that chooses it.
        "options": [[option, statements.get(option) or html(option)] for option in part.options],
    }


def _picture(panel: Panel, description: str) -> str:
    layers = svg.render(panel)
    width, height = layers["size"]
    x, y, inner_width, inner_height = layers["box"]
    return (
        f'<svg role="img" aria-label="{escape(description)}" width="{width}" '
        f'viewBox="0 0 {width} {height}">{layers["frame"]}'
        f'<svg x="{x}" y="{y}" width="{inner_width}" height="{inner_height}" '
        f'viewBox="{x} {y} {inner_width} {inner_height}">{layers["content"]}</svg></svg>'
    )


def _hint(subject: Subject, template: Template) -> str:
    """It names the template's section, since a version's own could show which step is wrong."""
    ideas = joined([f"<b>{escape(idea)}</b>" for idea in template.tests] or [""])
    about = f"You need: {ideas}. " if ideas else ""
    return f"<p>{about}Read {link(subject, template.section)}, and then come back.</p>"


def queries(drawn: Question, marks: Sequence[PartResult]) -> str:
    """A query may quote the student, so no formula is typeset in it."""
    lines = [
        f'<p class="mathjax_ignore">{_letter(drawn, index)}{escape(mark.remark)}</p>'
        for index, mark in enumerate(marks)
        if mark.outcome is PartOutcome.QUERIED
    ]
    return "".join(["<p><b>Not marked yet.</b></p>", *lines])


def feedback(subject: Subject, drawn: Question, marks: Sequence[PartResult], outlook: str) -> str:
    """With no marks, the student asked for the answer. `outlook` says when it comes back."""
    working = "".join(
        f"<p>{_letter(drawn, index)}{_working(part)}</p>" for index, part in enumerate(drawn.parts)
    )
    outcomes = [mark.outcome for mark in marks]
    if set(outcomes) == {PartOutcome.RIGHT}:
        return (
            f"<p><b>Correct.</b> {outlook}</p>"
            f"<details><summary>The working</summary>{working}</details>"
        )
    if not marks:
        headline = "Here is the answer."
    elif PartOutcome.RIGHT in outcomes:
        headline = "Partly right."
    else:
        headline = "Not right."
    misconceptions = "".join(
        f'<p class="margin-misconception">{_letter(drawn, index)}{html(mark.remark)}</p>'
        for index, mark in enumerate(marks)
        if mark.remark
    )
    read = "Read the refresher" if subject is PREREQUISITES else f"Read, in lesson {subject.number}"
    return (
        f"<p><b>{headline}</b> {outlook}</p>{misconceptions}"
        f'<div class="margin-working"><p><b>The working</b></p>{working}</div>'
        f"<p>{read}: {link(subject, drawn.section)}.</p>"
    )


def _working(part: Part) -> str:
    return html(f"{part.working} **Answer:** {part.answer.removesuffix('.')}.")
