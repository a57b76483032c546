"""Rubrics, the store of marks, and what a course folder goes through."""

import json
import math
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from margins_instructor import PROBLEM_SETS
from margins_instructor.grading.assignment.master import read_master
from margins_instructor.grading.marking.changes import Refused
from margins_instructor.grading.marks.ledger import FILE, Field, Ledger, Score
from margins_instructor.grading.reporting import rendering

from tests.coursework.classroom import PROOF, QUIZ, cell, margins
from tests.coursework.office import Office, pdf, totals


@pytest.fixture
def marked(office):
    """Ada has the proof right, Bo has an item, and Cy has that item and a typed mark."""
    office.receive({f"{key}/quiz.ipynb": office.right(scale=PROOF) for key in ("ada", "bo", "cy")})
    office.change_item("scale", "sign", 1, "No sign.")
    office.mark("ada", "scale", ["correct"], "Très bien.\nReally.")
    office.mark("bo", "scale", ["sign"])
    office.enter("cy", "scale", "score", Score(3, ("sign",), typed=1.5, deducted=1))
    assert totals(office.refresh()) == {"ada": 10, "bo": 9, "cy": 8.5}
    return office


def edit_proof(office, source=None, **role):
    master = json.loads(office.master.read_bytes())
    proof = cell(master, "scale")
    proof["metadata"]["nbgrader"].update(role)
    proof["source"] = source or proof["source"]
    office.master.write_text(json.dumps(master))


def test_a_changed_item_changes_every_mark_that_has_it(marked, capsys):
    marked.change_item("scale", "sign", 2, "No sign at all.")
    assert totals(marked.refresh()) == {"ada": 10, "bo": 8, "cy": 7.5}
    assert "Lowered: bo" in capsys.readouterr().out
    assert "No sign at all." in marked.feedback("bo")
    marked.change_item("scale", "sign", 3, "No sign at all.")
    marks = marked.refresh()
    assert totals(marks) == {"ada": 10, "bo": 7, "cy": "needs marking"}
    assert "-0.5 out of 3" in marks["cy"]["note"]
    marked.change_item("scale", "sign", 0, None)
    assert totals(marked.refresh()) == {"ada": 10, "bo": "needs marking", "cy": 9.5}


@pytest.mark.parametrize("points", [6, 2])
def test_a_proof_whose_worth_changes_is_marked_again(marked, points):
    edit_proof(marked, points=points)
    marks = marked.refresh()
    assert set(totals(marks).values()) == {"needs marking"}
    assert f"scale was marked 3 out of 3, and is now worth {points}" in marks["ada"]["note"]
    with pytest.raises(Refused, match="now worth"):
        marked.enter("ada", "scale", "score", Score(3, typed=1))
    marked.mark("bo", "scale", ["sign"])
    assert totals(marked.refresh())["bo"] == 7 + points - 1
    edit_proof(marked, points=3)
    assert totals(marked.refresh()) == {"ada": 10, "bo": "needs marking", "cy": 8.5}


def test_an_item_in_use_outlives_an_edit_of_the_master(marked):
    edit_proof(
        marked, "Model.\n\n## Rubric\nBe kind.\n* [−0,5] Slip,\n  twice.\n- [-2] Gap.\n- 1 for x"
    )
    rubric = marked.classwork().master.rubrics["scale"]
    assert (rubric.model, rubric.guidance) == ("Model.", "Be kind.\n- 1 for x")
    _, slip, gap = rubric.items
    assert (slip.deduction, slip.text, gap.deduction) == (0.5, "Slip, twice.", 2)
    marked.mark("ada", "scale", [slip.id])
    marked.mark("bo", "scale", [slip.id, gap.id, "sign"])
    edit_proof(marked, "Model.\n\nRubric\n- [-1] Another.")
    assert totals(marked.refresh()) == {"ada": 9.5, "bo": 7, "cy": 8.5}


@pytest.mark.parametrize("name", ["ps1", "ps2", "ps3", "ps4"])
def test_each_proof_of_the_course_has_a_key_for_every_item(name):
    master = read_master(PROBLEM_SETS / f"{name}.ipynb", name)
    for part in master.by_hand:
        items = master.rubrics[part.id].items
        assert 5 <= len(items) <= 10
        assert max(item.deduction for item in items) == part.points
        assert not any("<code" in rendering.inline(item.text) for item in items)


def test_the_server_refuses_what_is_out_of_range(marked):
    before = (marked.folder / "private/quiz" / FILE).read_bytes()
    for value in (-0.5, 3.01, math.nan, math.inf, "2", True):
        with pytest.raises(Refused):
            marked.enter("ada", "scale", "score", Score(3, typed=value))
        with pytest.raises(Refused):
            marked.change_item("scale", "sign", value, "Another text.")
    for field, value in [
        ("extra", 10.5),
        ("extra", -1),
        ("comment", 3),
        ("score", Score(3, ("x",))),
    ]:
        with pytest.raises(Refused):
            marked.enter("ada", "scale", field, value)
    assert (marked.folder / "private/quiz" / FILE).read_bytes() == before


def test_writers_at_once_lose_nothing(tmp_path):
    def write(file):
        ledger = Ledger(tmp_path)
        for part in range(15):
            with ledger.editing():
                ledger.add(str(part), Field.COMMENT, file, file)

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, "abcd"))
    ledger = Ledger(tmp_path)
    assert all(ledger.find([f], str(n), "").comment == f for f in "abcd" for n in range(15))


def test_what_did_not_reach_the_disk_does_not_count_as_saved(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    ledger = Ledger(tmp_path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError), ledger.editing():
        ledger.add("part", Field.COMMENT, "file", "Lost?")
    assert ledger.find(["file"], "part", "").comment is None


def test_marks_in_a_conflicts_copy_are_taken_in(marked, tmp_path):
    laptop = Office(marked.copy_to(tmp_path / "laptop").root)
    marked.mark("ada", "scale", 1)
    laptop.mark("bo", "scale", 0)
    copy = marked.folder / "private/quiz/marks (Jo's conflicted copy 2027-01-20).jsonl"
    shutil.copy(laptop.folder / "private/quiz" / FILE, copy)
    assert totals(marked.refresh()) == {"ada": 8, "bo": 7, "cy": 8.5}
    copy.unlink()
    assert totals(marked.refresh()) == {"ada": 8, "bo": 7, "cy": 8.5}


def test_a_damaged_store_is_named_and_left_alone(marked, capsys):
    store = marked.folder / "private/quiz" / FILE
    store.write_bytes(damaged := store.read_bytes() + b"<<<<<<< HEAD\n")
    assert margins("grade", "quiz", "--course", marked.folder, "--no-sandbox") == 1
    assert f"{FILE} is damaged" in capsys.readouterr().err
    assert store.read_bytes() == damaged


def test_the_folder_survives_what_computers_do_to_folders(marked, tmp_path, capsys):
    marked.receive({"cy/scan.pdf": pdf(pages=1)})
    before = marked.marks()
    page = marked.feedback("ada")
    moved = Office(tmp_path / "what? 100%25 #1")
    shutil.unpack_archive(shutil.make_archive(tmp_path / "all", "zip", marked.folder), moved.folder)
    for path in sorted(moved.folder.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
        elif path.is_dir():
            for name in (".DS_Store", "Thumbs.db", ".ipynb_checkpoints/quiz-checkpoint.ipynb"):
                moved.put(path / name, b"\0junk")
        else:
            if "contents" not in path.parts and path.suffix != ".zip":
                path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
            shutil.copy(path, path.with_stem(f"{path.stem}.sync-conflict-20270120-101112-ABC"))
            path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7")
            os.utime(path, (0, 0))
    (moved.folder / "private").chmod(0o755)
    capsys.readouterr()
    assert moved.refresh() == before
    assert "ran" not in capsys.readouterr().err
    assert moved.feedback("ada") == page
    assert (moved.folder / "private").stat().st_mode & 0o777 == 0o700
    moved.mark("bo", "scale", 3)
    assert totals(moved.refresh())["bo"] == 10


def test_a_folder_that_the_instructor_calls_submitted_is_left_alone(marked):
    own = marked.put("course/submitted/di/quiz.ipynb", marked.right())
    assert totals(marked.receive(own.parents[1]))["di"] == 7


def test_a_name_in_another_case_is_refused(marked, capsys):
    assert margins("release", "Quiz", "--from", "quiz", "--course", marked.folder) == 1
    (marked.folder / "source/QUIZ").symlink_to("quiz")  # as on a disk that ignores case
    assert margins("grade", "QUIZ", "--course", marked.folder, "--no-sandbox") == 1
    assert capsys.readouterr().err.count("spells it quiz") == 2


def test_mark_says_when_there_is_nothing_to_mark(course, capsys):
    assert margins("mark", "--course", course.folder, "--no-browser") == 1
    assert "Run `margins grade` first" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "role", "cause"),
    [
        ("scale", {"points": "3"}, "needs its points"),
        ("scale", {"points": -1}, "needs its points"),
        ("scale", {"grade_id": "narrow"}, "two cells have the grade_id narrow"),
        ("scale", {"grade_id": "a b"}, "needs a grade_id"),
        ("scale", {"solution": False}, "both of grade and solution"),
        ("scale", {"Solution": True}, "unknown key 'Solution'"),
        ("smallest", {"solution": "yes"}, "true or false"),
        ("smallest", {"solution": False}, "not marked as an answer"),
        ("narrow-margin", {"grade": False}, "not marked as a cell with points"),
    ],
)
def test_a_master_with_wrong_metadata_is_refused(tmp_path, name, role, cause):
    master = json.loads(QUIZ.read_bytes())
    cell(master, name)["metadata"]["nbgrader"].update(role)
    (tmp_path / "quiz.ipynb").write_text(json.dumps(master))
    with pytest.raises(ValueError, match=cause):
        read_master(tmp_path / "quiz.ipynb", "quiz")


def test_a_tasks_mark_scheme_is_its_rubric_and_stays_out_of_the_release(office):
    scheme = "Sketch it.\n=== BEGIN MARK SCHEME ===\nA line.\nRubric\n- [-1] No axes.\n"
    edit_proof(office, scheme + "=== END MARK SCHEME ===", task=True, grade=False, solution=False)
    master = read_master(office.master, "quiz")
    assert master.blank.cells[-1].source == "Sketch it."
    office.receive({"ada/quiz.ipynb": {"cells": office.right()["cells"][:-1]}})
    work = office.classwork()
    assert "A line." in work.question(work.parts["scale"])
    office.mark("ada", "scale", [master.rubrics["scale"].items[1].id])
    assert totals(office.refresh()) == {"ada": 9}
    page = office.feedback("ada")
    assert "Sketch it." in page and "No axes." in page and "A line." not in page
