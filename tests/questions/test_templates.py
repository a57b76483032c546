"""Every template on 200 seeds."""

import inspect
import random
import re
from functools import cache, lru_cache
from itertools import combinations

import numpy as np
import pytest
import sklearn

from margin_lib.questions.bank import Template, templates
from margin_lib.questions.draft import BLANK, CLAIMS, Claim, Draft, Unsuitable
from margin_lib.questions.question import Form, Kind
from margin_lib.questions.values import are_apart, floats, typed
from margin_lib.scene.shapes import Arrow, Dots, Line
from margin_lib.syllabus import LESSONS
from tests.lessons.found import SECOND_ROUTES
from tests.questions import blind
from tests.questions.blind import numbers
from tests.questions.routes import equation, shapes

SEEDS = 200
FEWEST_VERSIONS = 30
CHANCE = 1 / CLAIMS
TOLERANCE = 0.15  # on 200 seeds, luck alone gives the best of so many strategies about 0.1
NOT_IN_WORDS = re.compile(r"[\\_^=<>*/{}]|-\d|[^ -~–]")
NOT_IN_A_FORMULA = re.compile(rf"[^ -~]|^$|{BLANK}|Fraction|(?<!\\)%|[-+] ?[-+]")
TEMPLATES = {each.name: each for lesson in LESSONS for each in templates(lesson.topic)}
WITH_CLAIMS = [name for name, each in TEMPLATES.items() if each.kind in (Kind.FLAW, Kind.CHOOSE)]


@pytest.fixture(autouse=True, scope="module")
def quick_scikit_learn():
    """On a few points, its checks of its arguments take longer than its work."""
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        yield


@cache
def parameters(route):
    return inspect.signature(route).parameters.values()


def right_values(route, question):
    """Give the route what it asks for, of the things that are on the paper."""
    texts = [each.with_a_blank for each in question.statements]
    texts = texts or [part.text for part in question.parts]
    paper = {
        "panel": question.picture,
        "text": question.text,
        "numbers": numbers(question.text),
        "texts": texts,
        "parts": [np.array(numbers(text)) for text in texts],
        "options": [part.options for part in question.parts],
        "said": [np.squeeze(floats(each.stated)) for each in question.statements],
    }
    names = {each.name for each in parameters(route) if each.kind != each.VAR_POSITIONAL}
    asked = {name: paper[name] for name in paper.keys() & names}
    given = numbers(question.text) if len(asked) < len(parameters(route)) else ()
    return list(route(*given, **asked))


def agrees(value, right):
    if isinstance(value, str):
        return [value] == right
    if isinstance(value, frozenset):
        return value == set(right)
    found = floats(value)
    right = np.ravel(right).tolist()
    if len(found) != len(right):
        return False
    return all(abs(a - b) < 1e-7 + 1e-5 * abs(b) for a, b in zip(found, right, strict=True))


def check_the_key(question, route):
    items = question.statements or question.parts
    pairs = list(zip(items, right_values(route, question), strict=True))
    assert all(agrees(item.right, right) for item, right in pairs), (question.wording, pairs)
    if not question.statements:
        return
    is_odd = question.kind is Kind.CHOOSE
    ((odd, right),) = [pair for pair in pairs if agrees(pair[0].stated, pair[1]) == is_odd]
    assert len(pairs) == CLAIMS and question.parts[0].right == odd.label
    if question.kind is Kind.FLAW:
        assert agrees(question.parts[1].right, np.ravel(right)[-1])
        assert all(re.search(rf"{BLANK}(\\%)?\$\.$", each.with_a_blank) for each in items)


def check_a_machine_can_mark_it(part):
    values = [part.right, *(mistake.value for mistake in part.mistakes)]
    assert all(are_apart(first, second) for first, second in combinations(values, 2))
    assert len(set(part.options)) == len(part.options)
    for value in values:
        if part.form is Form.ONE:
            assert value in part.options
        elif part.form is Form.SEVERAL:
            assert value and value <= set(part.options)
        else:
            assert len(floats(value)) == (1 if part.form is Form.NUMBER else len(part.labels))


def check_no_calculator_is_needed(question):
    values = [part.right for part in question.parts if not part.options]
    values += [value for each in question.statements for value in (each.right, each.stated)]
    for number in re.findall("[0-9.]+", " ".join(map(typed, values))):
        assert len(number.rstrip("0")) <= 4 and "." not in number, question.wording


def check_formulas_are_typeset(question):
    texts = [question.text]
    texts += [text for each in question.statements for text in (each.text, each.working)]
    for part in question.parts:
        texts += [part.text, part.working, part.answer, *part.options, *part.labels]
        texts += [mistake.explanation for mistake in part.mistakes]
    for text in texts:
        check_is_typeset(text)


@lru_cache(maxsize=1000)  # many texts are the same in every version
def check_is_typeset(text):
    pieces = text.split("$")
    assert len(pieces) % 2 == 1, text
    assert not NOT_IN_WORDS.search(" ".join(pieces[::2])), text
    for formula in pieces[1::2]:
        assert formula.count("{") == formula.count("}"), text
        assert formula == formula.strip(), text
        assert not NOT_IN_A_FORMULA.search(formula), text


def check_the_picture(question):
    """Its points are apart, and they and the answers are on the printed grid."""
    panel = question.picture
    points = [p for dots in shapes(panel, Dots) if not dots.hollow for p in dots.points]
    points += [arrow.end for arrow in shapes(panel, Arrow)]
    left, right = panel.axes.xlim
    low, high = panel.axes.ylim
    columns, rows = ({at for at, _ in ticks} for ticks in (panel.axes.xticks, panel.axes.yticks))
    assert len(set(points)) == len(points)
    assert all(x in columns and left < x < right and low < y < high for x, y in points)
    if panel.axes.height is None:
        assert all(y in rows for _, y in points)
    for part in question.parts:
        if part.form is Form.VECTOR:
            x, y = floats(part.right)
            assert x in columns and y in rows, question.wording
        elif re.match("Which threshold|How many training", part.text):
            assert part.right in columns


def check_the_description(question):
    """It has every point with its label, and every straight line, of the picture."""
    panel = question.picture
    words = question.description
    assert not re.search(r"[$\\]", words)
    is_a_plane = panel.axes.height is None
    for dots in shapes(panel, Dots):
        label = {"plus": " with label +1", "minus": " with label -1"}.get(dots.marker, "")
        for x, y in dots.points:
            place = f"({x:g}, {y:g})" if is_a_plane else f"{x:g}"
            assert place + label in words or (place, label) == ("(0, 0)", ""), (place, words)
    assert all("({:g}, {:g})".format(*arrow.end) in words for arrow in shapes(panel, Arrow))
    if is_a_plane:
        named = re.findall(r"line through \(.*?\) and \(.*?\)", words)
        for line, name in zip(shapes(panel, Line), named, strict=True):
            normal, level = equation(line)
            first, second = np.reshape(numbers(name), (2, 2))
            assert np.allclose([normal @ first, normal @ second], level) and any(first != second)


def winning_strategies(questions):
    score = blind.option_scores if questions[0].statements else blind.written_scores
    return {name: share for name, share in score(questions).items() if share > CHANCE + TOLERANCE}


def test_every_template_has_a_second_route():
    assert set(SECOND_ROUTES) == set(TEMPLATES)


@pytest.mark.parametrize("name", TEMPLATES)
def test_one_right_answer_that_needs_the_mathematics(name):
    """One test, so that each template is drawn only once, however the tests are shared out."""
    questions = [TEMPLATES[name].draw(random.Random(seed)) for seed in range(SEEDS)]
    for question in questions:
        check_the_key(question, SECOND_ROUTES[name])
        check_formulas_are_typeset(question)
        check_no_calculator_is_needed(question)
        for part in question.parts:
            check_a_machine_can_mark_it(part)
            assert part.working and part.mistakes, question.wording
        assert (question.picture is not None) == (question.kind is Kind.PICTURE)
        if question.picture:
            check_the_picture(question)
            check_the_description(question)
    assert len({question.wording for question in questions}) >= FEWEST_VERSIONS
    assert not winning_strategies(questions)


@pytest.mark.parametrize("name", WITH_CLAIMS)
def test_the_same_four_values_fit_every_answer(name):
    def values(seed, chosen):
        draft = Draft(TEMPLATES[name].kind, random.Random(seed), chosen)
        try:
            TEMPLATES[name].write(draft)
        except Unsuitable:
            return None
        return tuple(draft.stated(step + 1) for step in range(CLAIMS))

    found = [{values(seed, chosen) for chosen in range(CLAIMS)} for seed in range(5)]
    assert all(len(each) == 1 for each in found) and found != [{None}] * 5


@pytest.mark.parametrize(
    ("spoil", "strategy"),
    [
        (lambda right: -right, "sign"),
        (lambda right: 1000 * right, "length"),
        (lambda right: right + 100, "rank"),
        (lambda right: right + 1, "equal to a given number"),
    ],
)
def test_the_blind_strategies_find_a_careless_step(spoil, strategy):
    def careless(q):
        for right in q.some(range(1, 99), CLAIMS):
            q.claims.append(Claim(f"Half of twice {right} is $___$.", right, "", spoil(right), ""))

    template = Template(careless, Kind.FLAW, "", (), 1)
    questions = [template.draw(random.Random(seed)) for seed in range(SEEDS)]
    assert strategy in winning_strategies(questions)


def test_the_blind_strategies_find_careless_parts():
    def careless(q):
        number = q.whole(10, 99)
        q.text = f"Take {number}."
        q.ask("Double it.", 2 * number, "", {})
        options = [str(number), "1", "2", "3"]
        q.ask_which("Which is it?", options, options[0], "", {})
        q.ask_which("And now?", q.some(options, 4), options[0], "", {})

    template = Template(careless, Kind.REASON, "", (), 1)
    found = winning_strategies([template.draw(random.Random(seed)) for seed in range(SEEDS)])
    assert "(a) from given number 1: double" in found
    assert "(b) is always in the places [0]" in found
    assert "(c) always has the ranks by length [3]" in found
