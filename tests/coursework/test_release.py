import functools
import json
import shutil

import nbclient
import nbformat
import pytest
from margins_instructor import PROBLEM_SETS
from margins_instructor.grading import release
from margins_instructor.grading.assignment.master import read_master

from tests import kernels
from tests.coursework.classroom import QUIZ, RIGHT, Course, cell, margins


def test_the_students_copy_gives_nothing_away(released):
    text = released.released.read_text()
    seed = (released.folder / "private/quiz/seed").read_text()
    for secret in (seed, "linalg", "0.25", "@hidden", "Stretching", "cancels", "Rubric", "passed"):
        assert secret not in text
    assert [path.name for path in released.released.parent.iterdir()] == ["quiz.ipynb"]
    assert cell(released.notebook(), "narrow")["source"][1:] == [
        "X_narrow = ...\n",
        "y_narrow = ...",
    ]


def test_run_all_is_clean_in_a_kernel_without_nbgrader(released):
    notebook = nbformat.read(released.released, as_version=4)
    nbformat.validate(notebook)
    cell(notebook, "narrow").source = RIGHT["narrow"]
    notebook.cells.insert(
        0, nbformat.v4.new_code_cell("import sys; sys.modules['nbgrader'] = None")
    )
    with kernels.forking():
        nbclient.execute(notebook, startup_timeout=300)
    assert [output.text for cell in notebook.cells for output in cell.get("outputs", [])] == [
        "smallest_margin: not attempted\n",
        "X_narrow, y_narrow: passed the visible check\n",
    ]


def test_a_shipped_master_is_copied_once_and_keeps_its_seed(released, tmp_path, monkeypatch):
    (tmp_path / "instructor").mkdir()
    shutil.copy(QUIZ, tmp_path / "instructor/ps1.ipynb")
    monkeypatch.setattr(release, "PROBLEM_SETS", tmp_path / "instructor")
    folder = tmp_path / "a course [2027] é"
    assert margins("release", "ps1", "--course", folder) == 0
    master = folder / "source/ps1/ps1.ipynb"
    seed = (folder / "private/ps1/seed").read_text()
    assert master.read_bytes() == QUIZ.read_bytes()
    assert seed != (released.folder / "private/quiz/seed").read_text()

    master.write_text(edited := master.read_text().replace("A short quiz", "My own quiz"))
    master.with_suffix(".html").write_text("an export with the solutions")
    (master.parent / "data").mkdir()
    (master.parent / "data/points.csv").write_text("1,2")
    assert margins("release", "ps1", "--course", folder) == 0
    assert master.read_text() == edited
    assert (folder / "private/ps1/seed").read_text() == seed
    assert "My own quiz" in (folder / "release/ps1/ps1.ipynb").read_text()
    assert {path.name for path in folder.glob("release/**/*.*")} == {"ps1.ipynb", "points.csv"}


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("smallest", "BEGIN SOLUTION", "BEGIN SOLUTON", "do not pair"),
        ("narrow", ": X_narrow, y_narrow", "", "names its answers"),
        ("narrow-margin", "HIDDEN TESTS", "", "@hidden outside"),
        ("narrow-margin", "hint=", "", "exactly one @hidden"),
        ("narrow-margin", "assert ", "lambda: ", "blank copy of quiz passes"),
        ("smallest", "np.min", "np.max", "fails in cell smallest-visible"),
        ("narrow", "0.25", "0.5", "fails in cell narrow-margin"),
        ("narrow-visible", "@check", "len(X_narrow)\n@check", "Run All on a blank copy"),
    ],
)
def test_a_faulty_master_is_not_released(course, capsys, name, old, new, cause):
    before = course.released.read_bytes()
    master = json.loads(QUIZ.read_bytes())
    cell(master, name)["source"] = "".join(cell(master, name)["source"]).replace(old, new)
    course.master.write_text(json.dumps(master))
    assert course.release() == 1
    assert cause in capsys.readouterr().err
    assert course.released.read_bytes() == before


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"nbformat": 4, "cells": 3}'])
def test_a_master_that_is_no_notebook(course, capsys, content):
    course.master.write_text(content)
    assert course.release() == 1
    assert "not a valid master" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["ps9", "../ps1", "ps1.ipynb"])
def test_an_unknown_name_creates_nothing(tmp_path, name):
    assert margins("release", name, "--course", tmp_path / "course") == 1
    assert not list(tmp_path.iterdir())


def test_a_course_folder_of_another_format_is_refused(course, capsys):
    marker = course.folder / "margins-course.json"
    assert json.loads(marker.read_text()) == {"format": 3}
    marker.write_text('{"format": 4}')
    assert course.release() == margins(*course.arguments(), "--no-sandbox") == 1
    assert capsys.readouterr().err.count("has format 4") == 2


def test_a_model_answers_picture_stays_out_of_the_students_copy(tmp_path):
    master = json.loads(QUIZ.read_bytes())
    picture = {"model.png": {"image/png": "U0VDUkVU"}}
    cell(master, "scale").update(source="![](attachment:model.png)", attachments=picture)
    (tmp_path / "quiz.ipynb").write_text(json.dumps(master))
    read = read_master(tmp_path / "quiz.ipynb", "quiz")
    assert "U0VDUkVU" in str(read.notebook) and "U0VDUkVU" not in str(read.blank)


def test_only_the_problems_that_were_issued_are_graded(released, tmp_path, capsys):
    course = Course(tmp_path)
    course.master.parent.mkdir(parents=True)
    shutil.copy(QUIZ, course.master)
    release_quiz = functools.partial(margins, "release", "quiz", "--course", course.folder)
    for only, cause in ("4", "it has 1, 2, 3"), ("3-1", "no list of problems"), ("", "no list"):
        assert release_quiz("--problems", only) == 1
        assert cause in capsys.readouterr().err
    assert release_quiz("--problems", "2-3") == 0
    copy = course.released.read_text()
    assert "smallest" not in copy and "in this copy: 2, 3. It is worth 6 points" in copy
    assert course.master.read_bytes() == QUIZ.read_bytes()

    course.submit("ada", course.notebook(narrow=RIGHT["narrow"]))
    course.submit("bob", released.right())  # the whole quiz
    first = course.grade()
    for row in first.values():
        assert (row["auto_points"], row["auto_possible"]) == ("3", "3")

    assert release_quiz("--problems", "1") == 1
    assert "--from quiz" in capsys.readouterr().err
    assert release_quiz() == 0
    rest = ["quizb", "--from", "quiz", "--problems", "1", "--course", course.folder]
    assert margins("release", *rest) == 0
    assert "quizb has 4 automatic points and 0 to mark" in capsys.readouterr().out
    assert course.released.read_text() == copy
    assert course.grade() == first


def test_a_problem_that_is_left_out_still_provides_its_helpers():
    def code(chosen):
        cells = read_master(PROBLEM_SETS / "ps2.ipynb", "ps2", chosen).blank.cells
        return "\n".join(cell.source for cell in cells if cell.cell_type == "code")

    assert "def practice_alpha" in code([5]) and "def pair_step" not in code([5])
    assert "def practice_alpha" not in code([1])
