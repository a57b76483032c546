"""What is right, what is wrong and what is only queried."""

import random
from fractions import Fraction

import pytest

from margin_lib.practice import markup, subjects
from margin_lib.practice.marking import PartOutcome, PartResult, mark
from margin_lib.questions.question import Form, Mistake, Part
from margin_lib.questions.values import root
from margin_lib.questions.vector import vector
from tests.practice.students import as_given

RIGHT, WRONG, QUERIED = PartOutcome
TEMPLATES = [t for each in (*subjects.lessons(), subjects.PREREQUISITES) for t in each.templates]
THIRDS = Part("", Form.NUMBER, Fraction(2, 3), "", (Mistake(Fraction(2, 9), "Squared."),))
ROOT = Part("", Form.NUMBER, root(Fraction(1, 2)), "", ())
COUNT = Part("", Form.NUMBER, 149, "", ())
PERCENT = Part("Leave out any % sign.", Form.NUMBER, 32, "", ())
VECTOR = Part("", Form.VECTOR, vector(3, -4) / 5, "", (), labels=("first", "second"))
LIST = Part("", Form.LIST, vector(0, 2), "", (), labels=("A", "B"))
SEVERAL = Part("", Form.SEVERAL, frozenset("AC"), "", (), options=tuple("ABC"))


@pytest.mark.parametrize(
    ("part", "given", "outcome"),
    [
        (THIRDS, ["4/6"], RIGHT),
        (THIRDS, ["0,667"], RIGHT),
        (THIRDS, ["66.7%"], RIGHT),
        (THIRDS, ["0.67"], QUERIED),
        (THIRDS, ["0.67%"], WRONG),
        (THIRDS, ["7/10"], WRONG),
        (THIRDS, ["-2/3"], WRONG),
        (THIRDS, ["∞"], WRONG),
        (THIRDS, ["two thirds"], QUERIED),
        (THIRDS, [" "], QUERIED),
        (ROOT, ["1/√2"], RIGHT),
        (ROOT, ["0.709"], QUERIED),
        (COUNT, ["150"], WRONG),
        (PERCENT, ["32%"], RIGHT),
        (VECTOR, ["(3, −4)/5"], RIGHT),
        (VECTOR, ["0,6; -0,8"], RIGHT),
        (VECTOR, ["(-0.8, 0.6)"], WRONG),
        (VECTOR, ["0.6"], QUERIED),
        (LIST, ["-0", "2.0"], RIGHT),
        (LIST, ["0.01", "2"], WRONG),
        (LIST, ["0", ""], QUERIED),
        (SEVERAL, ["C", "A"], RIGHT),
        (SEVERAL, ["A", "B", "C"], WRONG),
        (SEVERAL, [], QUERIED),
    ],
)
@pytest.mark.filterwarnings("error")
def test_an_answer(part, given, outcome):
    assert mark(part, given).outcome is outcome


@pytest.mark.parametrize("text", ["2/9", "0.222", "0.22"])
def test_a_misconception_is_named_however_it_is_typed(text):
    assert mark(THIRDS, [text]) == PartResult(WRONG, "Squared.")


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.name)
def test_every_key_is_right_and_every_misconception_is_named(template):
    for seed in range(3):
        for part in template.draw(random.Random(seed)).parts:
            assert mark(part, as_given(part, part.right)) == PartResult(RIGHT)
            for mistake in part.mistakes:
                assert mark(part, as_given(part, mistake.value)) == PartResult(
                    WRONG, mistake.explanation
                )


def test_what_the_student_typed_stays_text():
    question = TEMPLATES[0].draw(random.Random(0))
    html = markup.queries(question, [mark(THIRDS, ["1 & <b>"])])
    assert "“&amp;”" in html
