"""edition.toml: what it releases on each day, and what it says about a mistake."""

from datetime import date

import nbformat
import pytest
from margins_instructor.publish.edition import plan, weeks
from nbformat import v4

from margin_lib.syllabus import STOP

GOOD = """\
title = "ML301"
solutions = 7

[[week]]
starts = 2027-02-01
lessons = [1, "2.1"]

[[week]]
starts = 2027-02-08
lessons = [2.2]
problem_set = "ps1"
deadline = 2027-02-12 17:00:00

[[week]]
starts = 2027-02-15
lessons = ["03_c.ipynb"]
solutions = "never"
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / "notebooks").mkdir()
    later = "lesson 1, and lesson 2 for the second sitting only"
    for name, needs in {"01_a": "none", "02_b": "lesson 1", "03_c": later}.items():
        texts = [f"# A title\n*Prerequisites: {needs}.*", STOP, "## The second half"]
        notebook = v4.new_notebook(cells=list(map(v4.new_markdown_cell, texts)))
        nbformat.write(notebook, tmp_path / f"notebooks/{name}.ipynb")

    def read(text=GOOD, encoding="utf-8"):
        (tmp_path / plan.FILE).write_text(text, encoding=encoding)
        return plan.read(tmp_path)

    return read


@pytest.mark.parametrize(
    ("day", "lessons", "solved", "order"),
    [
        ("2027-01-31", [], [], "1 2 3"),
        ("2027-02-01", [1, 2], [], "[1] 2 3"),
        ("2027-02-07", [1, 2], [], "[1] 2 3"),
        ("2027-02-08", [1, 2], [1], "[2] 1 3"),
        ("2027-02-15", [1, 2, 3], [1, 2], "[3] 1 2"),
        ("2027-02-22", [1, 2, 3], [1, 2], "1 2 3"),
    ],
)
def test_what_each_day_releases_and_which_week_comes_first(read, day, lessons, solved, order):
    day = date.fromisoformat(day)
    term = read()
    assert [lesson.number for lesson in term.lessons(day)] == lessons
    assert [lesson.number for lesson in term.solved(day)] == solved
    shown = weeks.shown(term, day, {}, {})
    assert " ".join(f"[{w.number}]" if w.is_current else f"{w.number}" for w in shown) == order


def test_no_solutions_appear_unless_the_file_says_so(read):
    assert not read(GOOD.replace("solutions = 7", "")).solved(date(2999, 1, 1))


def test_a_file_from_notepad(read):
    assert read(GOOD.replace("\n", "\r\n"), "utf-8-sig").title == "ML301"
    with pytest.raises(ValueError, match="not in UTF-8"):
        read(GOOD, "utf-16")


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('"ML301"', "ML301", "line 1"),
        ('"ML301"', "301", "line 1: `title` must be text"),
        ('title = "ML301"', "", "`title` must give"),
        ("title =", "titel =", "line 1: `titel` is not a key. Write `title`"),
        ("solutions = 7", "solutions = true", "line 2: `solutions` must be"),
        ("solutions = 7", "solutions = -7", "line 2: `solutions` must be"),
        ("solutions = 7", "lessons = [1]", "line 2: `lessons` belongs under"),
        ("solutions = 7", 'data = "a.csv"', "line 2: `data` must be a list"),
        ("[[week]]", "[[weeks]]", "line 4: `weeks` is not a key. Write `week`"),
        ("2027-02-08", '"2027-02-08"', "line 9: `starts` in week 2 must be a date"),
        ("2027-02-08", "2027-02-30", "line 9"),
        ("2027-02-08", "2027-02-01", "line 9: `starts` in week 2 must be after"),
        ("starts = 2027-02-08", "", "line 8: `starts` in week 2 must be a date"),
        ("[2.2]", "2", "line 10: `lessons` in week 2 must be a list"),
        ("[2.2]", "[99]", "line 10: `lessons` in week 2 has 99"),
        ("[2.2]", "[true]", "line 10: `lessons` in week 2 has True"),
        ("[2.2]", '["../../01_a"]', "line 10: `lessons` in week 2 has '../../01_a'"),
        ("[2.2]", '["2.3"]', "line 10: `lessons` in week 2 has 2.3, but it has 2 sittings"),
        ("02-12", "01-12", "line 12: `deadline` in week 2 is before"),
        ('problem_set = "ps1"', "", "line 12: `deadline` in week 2 needs"),
        ('"never"', "2027-02-01", "line 17: `solutions` in week 3 is before"),
        ('solutions = "never"', 'lecturer = "A"', "line 17: `lecturer` in week 3 belongs above"),
    ],
)
def test_a_mistake_is_named_by_its_line_or_key(read, right, wrong, said):
    with pytest.raises(ValueError) as error:
        read(GOOD.replace(right, wrong))
    assert plan.FILE in str(error.value) and said in str(error.value)


@pytest.mark.parametrize(
    ("lessons", "said"),
    [
        (["1, 2, 3"], []),
        (["1", "3"], ["Week 2 has lesson 3, which builds on lesson 2 (in no week)."]),
        (["2", "1"], ["Week 1 has lesson 2, which builds on lesson 1 (not until week 2)."]),
        (["1", "3.1"], []),
        (["1", "3.1", "3.2"], ["Week 3 has sitting 3.2, which builds on lesson 2 (in no week)."]),
        (["1.2"], ["Week 1 has sitting 1.2, which builds on sitting 1.1 (in no week)."]),
        (
            ["1.1, 2", "1.2"],
            ["Week 1 has lesson 2, which builds on sitting 1.2 (not until week 2)."],
        ),
    ],
)
def test_a_week_that_needs_what_has_not_come(read, lessons, said):
    tables = [
        f"[[week]]\nstarts = 2027-02-0{day}\nlessons = [{each}]"
        for day, each in enumerate(lessons, start=1)
    ]
    assert list(plan.warnings(read("\n".join(['title = "A"', *tables])))) == said
