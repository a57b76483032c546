"""Read each platform's file as the platform does, and answer every template rightly and wrongly."""

import base64
import dataclasses
import html
import io
import random
import re
import zipfile
from decimal import Decimal
from itertools import islice
from types import SimpleNamespace
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from margins_instructor.platforms import canvas_quiz, moodle_quiz
from margins_instructor.platforms.online_quiz import OnlineQuiz
from margins_instructor.quiz.versions import different_draws

from margin_lib.cli import main
from margin_lib.questions.bank import templates
from margin_lib.questions.question import Form, Kind, Mistake, Part
from margin_lib.questions.values import floats
from margin_lib.syllabus import LESSONS

VERSIONS = 3
ALL = [template for lesson in LESSONS for template in templates(lesson.topic)]
EVERY_LESSON = pytest.mark.parametrize("topic", sorted({template.topic for template in ALL}))
FIELD = re.compile(r"\{1:(\w+):(.*?)(?<!\\)\}")
# Moodle ends an answer at the first ~ or # that is not escaped, and not part of an entity.
ANSWER = re.compile(r"(=|%-?\d+%)(.+?)(?:(?<!\\)(?<!&)#(.*))?")


def numbered_quiz(chosen):
    """A quiz whose texts end in a serial number, and the question that has each number."""
    drawn = []

    def draws(template):
        for question in different_draws(template, seed=7):
            drawn.append(question)
            yield dataclasses.replace(question, text=f"{question.text} Serial{len(drawn) - 1}")

    return OnlineQuiz("Week 1", 20, VERSIONS, chosen, draws), drawn


def serial(text):
    return int(re.search(r"Serial(\d+)", text)[1])


def as_typed(value):
    """The number in each form that the instruction allows."""
    if value == round(value):
        return [value]
    return [float(f"{value:.{figures}g}") for figures in (3, 4, 9)]


def cloze_fields(text):
    """Each field's kind, and its answers as (fraction, answer, feedback)."""
    fields = []
    for kind, body in FIELD.findall(text):
        answers = []
        for alternative in body.split("~"):
            mark, answer, feedback = ANSWER.fullmatch(alternative).groups("")
            fraction = 1 if mark == "=" else int(mark.strip("%")) / 100
            answers.append((fraction, html.unescape(answer), html.unescape(feedback)))
        fields.append((kind, answers))
    return fields


def moodle_marks(answers, number):
    """The mark and the feedback of the first answer that is near enough."""
    for fraction, answer, feedback in answers:
        centre, tolerance = map(float, answer.split(":"))
        if abs(number - centre) <= tolerance:
            return fraction, feedback
    return 0, ""


def words(text):
    return re.findall(r"\w+", re.sub("<[^>]+>", "", text) if "<" in text else text)


@EVERY_LESSON
def test_moodle_accepts_the_right_answer_and_no_misconception(topic):
    quiz, drawn = numbered_quiz(templates(topic))
    clozes = ElementTree.fromstring(moodle_quiz.write(quiz)).findall("question[@type='cloze']")
    assert len(clozes) == VERSIONS * len(quiz.templates)
    for cloze in clozes:
        text = cloze.findtext("questiontext/text")
        question, fields = drawn[serial(text)], iter(cloze_fields(text))
        assert "$" not in text + cloze.findtext("generalfeedback/text")
        for part in question.parts:
            if part.options:
                check_moodle_choice(part, *next(fields))
            else:
                boxes = islice(fields, len(floats(part.right)))
                check_moodle_numbers(part, [answers for _, answers in boxes])
                assert "three significant figures" in text
        assert not list(fields)
        if question.picture:
            alt = html.unescape(re.search('alt="(.+?)"', text)[1])
            assert alt.replace("−", "-") == question.description
            svg = base64.b64decode(cloze.findtext("questiontext/file"))
            assert ElementTree.fromstring(svg).tag.endswith("}svg") and b"var(" not in svg


def check_moodle_choice(part, kind, answers):
    assert kind == ("MULTICHOICE_V" if part.form is Form.ONE else "MULTIRESPONSE")
    offered = dict(zip(part.options, answers, strict=True))
    right = {option for option, (fraction, _, _) in offered.items() if fraction > 0}
    assert right == ({part.right} if part.form is Form.ONE else part.right)
    for option, (_, shown, _) in offered.items():
        assert words(html.unescape(shown)) == words(option)
    if part.form is Form.ONE:
        assert all(offered[mistake.value][2] for mistake in part.mistakes)
    else:
        assert all(offered[option][0] == -1 for option in set(part.options) - right)


def check_moodle_numbers(part, boxes):
    for answers, value in zip(boxes, floats(part.right), strict=True):
        assert all(moodle_marks(answers, typed)[0] == 1 for typed in as_typed(value))
        if value == round(value):
            assert moodle_marks(answers, value + 1)[0] == moodle_marks(answers, value - 1)[0] == 0
    for mistake in part.mistakes:
        for form in (0, -1):
            typed = [as_typed(value)[form] for value in floats(mistake.value)]
            marks = map(moodle_marks, boxes, typed)
            assert any(fraction == 0 and feedback for fraction, feedback in marks), mistake
    assert not any("\\" in feedback for answers in boxes for _, _, feedback in answers)


def test_signs_that_moodle_reads_as_syntax_stay_text():
    awkward = r"= $\frac{1}{2} < \{a\}$ ~ 5% #1 &"
    part = Part("Which?", Form.ONE, "B", "", (Mistake(awkward, awkward),), options=(awkward, "B"))
    question = dataclasses.replace(ALL[0].draw(random.Random(1)), parts=(part,))
    quiz = OnlineQuiz("A/B", 5, 1, ALL[:1], lambda _: iter([question]))
    category, cloze = ElementTree.fromstring(moodle_quiz.write(quiz))
    assert category.findtext("category/text").startswith("$course$/top/A//B/01. ")
    ((_, answers),) = cloze_fields(cloze.findtext("questiontext/text"))
    shown = r"= \(\frac{1}{2} &lt; \{a\}\) ~ 5% #1 &amp;"
    assert answers == [(0, shown, shown), (1, "B", "")]


def canvas_package(content):
    package = zipfile.ZipFile(io.BytesIO(content))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    files = [unquote(file.get("href")) for file in manifest.iterfind(".//{*}file")]
    assert set(files) <= set(package.namelist())
    quiz, settings = (ElementTree.fromstring(package.read(name)) for name in files[:2])
    return quiz.findall(".//{*}section/{*}section"), settings, files


@EVERY_LESSON
def test_canvas_accepts_the_right_answer_and_no_misconception(topic):
    quiz, drawn = numbered_quiz(templates(topic))
    groups, _, files = canvas_package(canvas_quiz.write(quiz))
    asked = set()
    for group in groups:
        items = group.findall("{*}item")
        assert group.findtext(".//{*}selection_number") == "1" and len(items) == VERSIONS
        for item in items:
            text = item.findtext("{*}presentation/{*}material/{*}mattext")
            question, index = drawn[serial(text)], ord(item.get("title")[-2]) - ord("a")
            assert len(text) < 15_000  # Canvas drops a question's text at 16,384 characters
            asked.add((question.name, index))
            check_canvas_item(item, text, question.parts[index])
            if question.picture:
                source, alt = canvas_picture(text)
                assert source in files and words(alt) == words(question.description)
            shown = "".join(each.text for each in item.iterfind(".//{*}mattext"))
            assert "$" not in shown and "<pre>" not in shown and 'src="http' not in shown
    for question in drawn:
        first = 1 if question.kind is Kind.FLAW else 0
        assert all((question.name, i) in asked for i in range(first, len(question.parts)))


def test_versions_that_differ_only_in_their_options_are_all_kept():
    question = ALL[0].draw(random.Random(1))
    parts = [Part("Which?", Form.ONE, "A", "Why.", (), options=("A", other)) for other in "BCDB"]
    versions = [dataclasses.replace(question, parts=(part,)) for part in parts]
    template = SimpleNamespace(write=ALL[0].write, kind=Kind.REASON, draw=lambda _: versions[0])
    quiz = OnlineQuiz("Week 1", 5, 20, [template], lambda _: iter(versions))
    (group,), _, _ = canvas_package(canvas_quiz.write(quiz))
    assert len(group.findall("{*}item")) == 3


def canvas_picture(text):
    alt, source = re.search(r'<img alt="([^"]+)" src="%24IMS-CC-FILEBASE%24/(.+?)"', text).groups()
    return source, html.unescape(alt)


def check_canvas_item(item, text, part):
    (condition,) = item.findall(".//{*}respcondition/{*}setvar/../{*}conditionvar")
    feedback = {each.get("ident") for each in item.iterfind("{*}itemfeedback")}
    assert "general_fb" in feedback
    if part.options:
        names = [label.get("ident") for label in item.iterfind(".//{*}response_label")]
        options = dict(zip(names, part.options, strict=True))
        ticked = condition.findall("{*}varequal") + condition.findall("{*}and/{*}varequal")
        right = {part.right} if part.form is Form.ONE else part.right
        assert {options[each.text] for each in ticked} == right
    if part.form is Form.ONE:
        explained = {option for name, option in options.items() if f"{name}_fb" in feedback}
        assert explained == {mistake.value for mistake in part.mistakes}
    else:
        assert ("general_incorrect_fb" in feedback) == bool(part.mistakes)
    if not part.options:
        check_canvas_number(condition, text, part)


def check_canvas_number(condition, text, part):
    low, high = (Decimal(condition.findtext(f"{{*}}{bound}")) for bound in ("vargte", "varlte"))
    entries = slice(None)
    if part.labels and "the sum of the" not in text.rpartition("Give only")[2]:
        named = re.search("Give only this value: (.*?).</strong>", text)[1]
        named = re.sub('<img [^>]*?title="(.*?)".*?>', r"$\1$", named)
        entry = part.labels.index(html.unescape(named))
        entries = slice(entry, entry + 1)

    def marks(value):
        """Canvas rounds what is typed to four decimal places."""
        forms = as_typed(round(sum(floats(value)[entries]), 12))
        return {low <= round(Decimal(str(typed)), 4) <= high for typed in forms}

    assert marks(part.right) == {True}
    assert all(marks(mistake.value) == {False} for mistake in part.mistakes)


def test_the_command_writes_a_timed_canvas_quiz_that_hides_its_working(tmp_path, capsys):
    options = ["--lessons", "1", "--minutes", "15", "--versions", "2", "--title", "A & <B>"]
    assert main(["quiz", str(tmp_path / "week-1"), "--for", "canvas", *options]) == 0
    groups, settings, _ = canvas_package((tmp_path / "week-1/canvas.zip").read_bytes())
    assert settings.findtext("{*}time_limit") == "15"
    assert settings.findtext("{*}hide_results") == "always"
    assert float(settings.findtext("{*}points_possible")) == len(groups)
    title = settings.findtext("{*}title")
    assert title.startswith("A & <B> week-1") and title in capsys.readouterr().out


def test_the_command_writes_a_moodle_category_for_each_question(tmp_path, capsys):
    assert main(["quiz", str(tmp_path), "--for", "moodle", "--lessons", "1"]) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["moodle.xml"]
    kinds = [each.get("type") for each in ElementTree.parse(tmp_path / "moodle.xml").getroot()]
    assert kinds == (["category"] + ["cloze"] * 20) * 4
    assert "each of the 4 numbered categories" in capsys.readouterr().out


def test_one_version_is_a_quiz_too(tmp_path):
    for platform in ("moodle", "canvas"):
        assert main(["quiz", str(tmp_path), "--for", platform, "--lessons=1", "--versions=1"]) == 0
