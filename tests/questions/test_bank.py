"""The bank as a whole, and against the lessons that it is about."""

import json
import random
import re
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

import margin_lib.questions
from margin_lib import typed as reader
from margin_lib.questions.bank import Template, templates
from margin_lib.questions.draft import CLAIMS
from margin_lib.questions.question import Kind
from margin_lib.questions.values import root, typed
from margin_lib.syllabus import LESSONS, CoursePart

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
TAUGHT = [lesson for lesson in LESSONS if lesson.part is not CoursePart.HOW_TO]
FEWEST_QUESTIONS = 6
each_lesson = pytest.mark.parametrize("lesson", TAUGHT, ids=lambda lesson: lesson.topic)


@cache
def prose(lesson):
    cells = json.loads((NOTEBOOKS / lesson.file).read_text(encoding="utf-8"))["cells"]
    text = "\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    return re.sub("<!--.*?-->", "", text)


def mentions(text, name):
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE)


def untested(text, names):
    """The boxed results and definitions that have none of these names in bold."""
    boxes = re.findall(r"(?m)^> \*\*.*(?:\n>.*)*", text)
    assert boxes
    missing = []
    for box in boxes:
        title, *terms = re.findall(r"\*\*(.+?)\*\*", box)
        bold = title if re.search(r"\d\.\d", title) else "; ".join([title, *terms])
        if not any(mentions(bold, name) for name in names):
            missing.append(bold)
    return missing


@each_lesson
def test_every_result_and_definition_has_a_question(lesson):
    names = {name for each in templates(lesson.topic) for name in each.tests}
    assert not untested(prose(lesson), names)
    assert all(mentions(prose(lesson), name) for name in names), names


def test_a_result_without_a_question_is_noticed():
    text = "> **Theorem 1.1.** **cone**\n\n> **Theorem 1.12.** So.\n\n> **Definition.** **gap**"
    assert untested(text, ["cone", "Theorem 1.12"]) == ["Theorem 1.1.", "Definition.; gap"]
    assert untested(text, ["Theorem 1.1", "gap"]) == ["Theorem 1.12."]


@each_lesson
def test_there_are_enough_questions_without_the_optional_sections(lesson):
    assert sum(not each.is_optional for each in templates(lesson.topic)) >= FEWEST_QUESTIONS


@each_lesson
def test_every_question_leads_to_a_heading_of_its_lesson(lesson):
    is_optional = {}
    under_optional = False
    for level, heading in re.findall(r"(?m)^(##+) (.*)$", prose(lesson)):
        if level == "##":
            under_optional = heading.endswith("(optional)")
        is_optional[heading] = under_optional
    for each in templates(lesson.topic):
        questions = (each.draw(random.Random(seed)) for seed in range(100))
        sections = {}
        for question in questions:  # until each step or statement has been the answer
            sections[question.statements and question.parts[0].right] = question.section
            if len(sections) == (CLAIMS if question.statements else 1):
                break
        for section in {each.section, *sections.values()}:
            assert is_optional.get(section) == each.is_optional, (each.name, section)


@pytest.mark.parametrize("count", [0, 1, 5, 11])
def test_a_module_may_hold_any_number_of_templates(tmp_path, monkeypatch, count):
    lines = ["from margin_lib.questions.bank import Kind, template"]
    for number in range(count):
        lines += ["@template(Kind.COMPUTE, 'Sums', minutes=1)", f"def sum_{number}(q): pass"]
    (tmp_path / "own.py").write_text("\n".join(lines))
    monkeypatch.setattr(margin_lib.questions, "__path__", [str(tmp_path)])
    found = templates("own")
    del sys.modules["margin_lib.questions.own"], margin_lib.questions.own
    assert [each.name for each in found] == [f"own.sum_{number}" for number in range(count)]


def test_a_lesson_may_have_no_module():
    assert templates("a_lesson_of_our_own") == []


def test_a_seed_gives_the_same_version_again():
    for each in templates(TAUGHT[0].topic):
        first, second = (each.draw(random.Random(7)) for _ in range(2))
        assert (first.wording, first.parts) == (second.wording, second.parts)


def test_numbers_with_which_a_misconception_is_right_are_drawn_again():
    def doubling(q):
        number = q.whole(1, 3)
        q.ask("Double it.", 2 * number, "", {"squares it": number**2})

    template = Template(doubling, Kind.COMPUTE, "", (), 1)
    assert {template.draw(random.Random(seed)).parts[0].right for seed in range(30)} == {2, 6}


def test_a_template_that_no_numbers_suit_is_named():
    def impossible(q):
        q.require(False)

    with pytest.raises(RuntimeError, match="impossible"):
        Template(impossible, Kind.COMPUTE, "", (), 1).draw(random.Random(0))


def test_a_root_has_its_value_also_as_it_is_typed():
    rng = random.Random(0)
    for _ in range(200):
        square = Fraction(rng.randint(0, 50), rng.randint(1, 50))
        times = Fraction(rng.randint(-3, 3), 2)
        value = root(square, times)
        assert float(value) == pytest.approx(times * square**0.5)
        assert reader.number(typed(value)) == pytest.approx(float(value))
