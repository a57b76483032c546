"""Every lesson's predictions, questions in words, hints and boxes have the documented form."""

import re

import nbformat
import pytest

from margin_lib import course
from margin_lib.exercises import markup

NAME = r"[a-z0-9]+(?:-[a-z0-9]+)*"
PREDICTION = re.compile(rf'(?s)<div class="margin-predict" id="({NAME})">\n\n(.+?)\n\n</div>')
OUTCOME = re.compile(
    rf'(?s)<details class="margin-outcome" id="({NAME})-outcome"><summary>[^<$]+</summary>'
    r"\n\n(.+?)\n\n</details>"
)
WORDS = re.compile(
    rf'(?s)<div class="margin-words" id="({NAME})">\n\n\*\*\d+\.\*\* .+?\n\n'
    r"<details><summary>[^<$]+</summary>\n\n(- .+?)\n\n</details>\n\n</div>"
)
HINT = re.compile(
    r'(?s)<details class="margin-hint"><summary>Hint (\d)</summary>\n\n.+?\n\n</details>'
)
FORMS = {"predict": PREDICTION, "outcome": OUTCOME, "words": WORDS, "hint": HINT}


@pytest.fixture(params=course.lessons(), ids=lambda path: path.name, scope="module")
def cells(request):
    return nbformat.read(request.param, 4).cells


def texts(cells):
    return [cell.source for cell in cells if cell.cell_type == "markdown"]


def last_list(text):
    block = text.rpartition("\n\n")[2]
    return [line[2:] for line in block.splitlines()] if block.startswith("- ") else []


def test_each_form_is_whole_and_has_its_own_name(cells):
    for text in texts(cells):
        for kind, form in FORMS.items():
            assert text.count(f'"margin-{kind}"') == len(form.findall(text)), f"{kind} in: {text}"
    names = re.findall(r' id="([^"]*)"', "\n".join(texts(cells)))
    assert len(names) == len(set(names))


def test_each_prediction_is_settled_later_with_a_reason_for_each_choice(cells):
    for text in texts(cells):
        assert "**Predict.**" not in text or PREDICTION.search(text), text
    whole = "\n\n".join(texts(cells))
    predictions = {found[1]: found for found in PREDICTION.finditer(whole)}
    outcomes = {found[1]: found for found in OUTCOME.finditer(whole)}
    assert predictions.keys() == outcomes.keys()
    for name, prediction in predictions.items():
        assert prediction.end() < outcomes[name].start(), name
        reasons = last_list(outcomes[name][2])
        assert reasons, f"{name}: end the outcome with a list of the tempting answers"
        if choices := last_list(prediction[2]):
            assert 2 <= len(choices) == len(reasons) <= 6, name
            for choice, reason in zip(choices, reasons, strict=True):
                start = rf"(✓ )?\*\*{re.escape(choice)}\.?\*\* \S"
                assert re.match(start, reason), f"{name}: {reason!r} should start with {choice!r}"


def test_each_question_in_words_has_its_points(cells):
    for text in texts(cells):
        if "### In words" in text:
            assert WORDS.search(text), text
            assert not re.search(r"(?m)^\d+\. ", WORDS.sub("", text)), text
        for name, points in WORDS.findall(text):
            assert 2 <= len(last_list(points)) <= 4, name


def test_each_exercise_has_two_or_three_hints_and_its_boxes_have_labels(cells):
    exercises = markup.exercises(cells)
    checks = [cell for cell in cells if cell.cell_type == "code" and "\ncheck." in cell.source]
    assert len(exercises) == len(checks)
    for exercise in exercises:
        assert HINT.findall(exercise.hints) in (["1", "2"], ["1", "2", "3"]), exercise.name
        assert not HINT.sub("", exercise.hints).strip(), f"{exercise.name}: only hints go here"
        assert "..." not in exercise.call, exercise.name
        if re.search(r"(?m)^\w+ = .*\.\.\..*#", exercise.starter):
            assert exercise.fields, f"{exercise.name}: label every line, or none"
        for field in exercise.fields:
            assert not re.fullmatch(r"\(\w\)", field.label), f"{exercise.name}: say what it is"


@pytest.mark.parametrize(
    ("line", "rows", "depth", "grows", "ticks"),
    [
        ("a = ...  # A", [[""]], 0, False, 0),
        ("a = [..., ...]  # A: s, t", [["", ""]], 1, False, 0),
        ("a = [...]  # A", [[""]], 1, True, 0),
        ("a = [...]  # A: tick 1 to 6", [[""]], 1, True, 6),
        ("a = [[-3], [...]]  # A", [["-3"], [""]], 2, False, 0),
        ("a = [[..., ...], ...]  # A: s, t", [["", ""]], 2, True, 0),
    ],
)
def test_the_shape_of_a_field(line, rows, depth, grows, ticks):
    [field] = markup.fields(line)
    assert (field.name, field.label) == ("a", "A")
    assert (field.rows, field.depth, field.grows, field.ticks) == (rows, depth, grows, ticks)


@pytest.mark.parametrize(
    "starter",
    ["a = ...", "a = ...  # A\nb = ...", "def f():\n    return ...  # A", "a = f(...)  # A"],
)
def test_anything_else_is_answered_in_code(starter):
    assert markup.fields(starter) == []
