"""The syllabus, the glossary and the docs all agree with the lessons' own notebooks."""

import re
from functools import cache
from urllib.parse import unquote

import nbformat
import pytest

from margin_lib.course import lessons, notebooks_folder
from margin_lib.syllabus import LESSONS, CoursePart, read
from scripts.generate import glossary, tables
from scripts.generate.files import outdated

FOLDER = notebooks_folder()
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.file)


def prose(name):
    cells = nbformat.read(FOLDER / name, 4).cells
    text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub("<!--.*?-->", "", text)


@cache
def sections(name):
    """The text under each level-2 heading, by the anchor that JupyterLab gives it."""
    _, *pieces = re.split(r"(?m)^## (.*)$", prose(name))
    anchors = [heading.replace(" ", "-") for heading in pieces[::2]]
    assert len(set(anchors)) == len(anchors)
    return dict(zip(anchors, pieces[1::2], strict=True))


def numbers(text):
    return tuple(map(int, re.findall(r"\d+", text)))


def test_the_table_lists_every_lesson_after_its_prerequisites():
    assert sorted(lesson.file for lesson in LESSONS) == [path.name for path in lessons()[1:]]
    order = [lesson.number for lesson in LESSONS]
    for place, lesson in enumerate(LESSONS):
        assert set(lesson.prerequisites) <= set(order[:place])


def test_everything_that_is_made_from_the_lessons_is_current():
    assert not list(outdated()), "run: uv run python -m scripts.generate"


@every_lesson
def test_a_lesson_opens_with_its_question_prerequisites_and_time(lesson):
    title, _, line, *_ = prose(lesson.file).splitlines()
    assert title.replace("$", "") == f"# {lesson.number}. {lesson.question}"
    prerequisites, time = re.fullmatch(
        r"\*Prerequisites: (.*) Estimated time: (.*)\*", line
    ).groups()
    assert numbers(prerequisites) == lesson.prerequisites
    assert numbers(time) == tuple(filter(None, [*lesson.minutes, lesson.optional_minutes]))
    assert lesson.part is not CoursePart.FURTHER, (
        "give its title and part in the metadata `margins`"
    )


@every_lesson
def test_no_sitting_is_long(lesson):
    assert max(lesson.minutes) <= 75


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No heading", ("My notes", "", (), ())),
        ("# Ranking\n\nPrerequisites: Lesson 7, and 2 proofs", ("Ranking", "", (7,), ())),
        ("# 20. Why $w$?\nEstimated time: about 30 minutes", ("My notes", "Why w?", (), (30,))),
        (
            "*Prerequisites: lessons 1 to 3, 5, and 7. "
            "Estimated time: 2 sittings, of 20 and 30 minutes.*",
            ("My notes", "", (1, 2, 3, 5, 7), (20, 30)),
        ),
    ],
)
def test_a_lecturers_lesson_says_as_much_as_it_likes(text, expected):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
    lesson = read("20_my_notes.ipynb", notebook)
    assert (lesson.title, lesson.question, lesson.prerequisites, lesson.minutes) == expected


def test_each_glossary_term_links_to_the_section_that_defines_it():
    text = prose("glossary.ipynb")
    entries = re.findall(r"(?m)^- \*\*(.+?)\*\* \(\[lesson (\d+)\]\((\S+?)#(\S+?)\)\)", text)
    assert len(entries) == len(re.findall(r"\[lesson ", text)) > 100
    assert len({term.lower() for term, *_ in entries}) == len(entries)
    for term, number, name, anchor in entries:
        assert int(name[:2]) == int(number)
        bold = re.findall(r"\*\*(.+?)\*\*", sections(name)[unquote(anchor)].lower())
        assert any(term.lower().split(" (")[0] in words for words in bold), term


@pytest.mark.parametrize("comment", ["<!-- term: cone: A set. -->", "<!-- symbol: $R$ |\nfar -->"])
def test_a_glossary_entry_in_the_wrong_form_is_not_left_out_in_silence(comment):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(comment)])
    with pytest.raises(ValueError, match=LESSONS[0].file):
        list(glossary.entries(LESSONS[0], notebook))


def test_a_bar_that_would_divide_a_cell_of_a_table_is_refused():
    with pytest.raises(ValueError, match="lVert"):
        tables.with_rows("| Symbol |\n| --- |\n", "| Symbol |", [["$|w|$"]])
