"""Copying is shown, and changes no mark. With -s, the test of false alarms prints its figures."""

import importlib
import itertools
import json
import re

import pytest
from margins_instructor import PROBLEM_SETS
from margins_instructor.grading.assignment.cells import is_solution
from margins_instructor.grading.assignment.master import grade_id, read_master
from margins_instructor.grading.intake.copies import Reader
from margins_instructor.grading.intake.store import File, FileKind, Store
from margins_instructor.grading.reporting import copying
from margins_instructor.platforms.base import Platform, Sender

from tests.coursework.classroom import QUIZ, RIGHT, cell
from tests.coursework.office import as_bytes

PROOF = (
    "Multiplying the weights by a positive number multiplies every score by that number, and it "
    "also multiplies the norm by its absolute value, which is the number itself. So the quotient "
    "of the two, $y w x / \\|w\\|$, does not change."
)
OWN_PROOF = (
    "Write the margin of the new vector as a fraction. We may take the constant out of the dot "
    "product on top, and out of the norm below because it is positive. It then cancels, and "
    "the old margin $y w x / \\|w\\|$ is left."
)
LOOP = """def smallest_margin(X, y, w):
    total = 0
    for j in range(len(w)):
        total = total + w[j] * w[j]
    best = None
    for i in range(X.shape[0]):
        score = 0
        for j in range(X.shape[1]):
            score += X[i, j] * w[j]
        if best is None or y[i] * score < best:
            best = y[i] * score
    return best / total ** 0.5
"""
DISGUISED = re.sub(r"\b(total|best|score|i)\b", r"my_\1", LOOP).replace(":\n", ":  # mine\n")


def matches(tmp_path, master, students):
    """The cells in which students match, from each one's answers or whole notebook."""
    store = Store(tmp_path)
    reader = Reader(store, master, {})
    notebooks = {}
    for key, answers in students.items():
        notebook = answers if "cells" in answers else json.loads(json.dumps(master.blank))
        for name, source in ({} if "cells" in answers else answers).items():
            cell(notebook, name)["source"] = source
        content = store.put(as_bytes(notebook))
        file = File("", Sender(Platform.PLAIN, key), "", content, kind=FileKind.NOTEBOOK)
        notebooks[key] = reader.read(file)
    found = copying.find_matches(master, notebooks)
    return [(match.cell, sorted(match.texts), match.model is not None) for match in found]


def shipped(name):
    return read_master(PROBLEM_SETS / f"{name}.ipynb", name)


def test_disguised_copies_are_found_and_short_or_independent_answers_are_not(tmp_path):
    students = {
        "ada": RIGHT | {"scale": PROOF},
        "bo": RIGHT | {"scale": "**Proof.** " + PROOF.replace("So", "Hence") + " That is all."},
        "cy": RIGHT | {"scale": OWN_PROOF},
        "di": {"smallest": LOOP, "scale": "$c$ cancels."},
        "ed": {"smallest": DISGUISED, "scale": "$c$ cancels."},
        "fay": {},
        "gus": {},
    }
    assert matches(tmp_path, read_master(QUIZ, "quiz"), students) == [
        ("smallest", ["di", "ed"], False),
        ("scale", ["ada", "bo"], False),
    ]


@pytest.mark.parametrize("name", ["quiz", "ps1", "ps2", "ps3", "ps4"])
def test_the_master_is_always_flagged(tmp_path, name):
    master = read_master(QUIZ, name) if name == "quiz" else shipped(name)
    bare = {
        grade_id(one): re.sub(r" *# (BEGIN|END) SOLUTION.*\n?", "", one.source)
        for one in master.notebook.cells
        if is_solution(one)
    }
    students = {"whole": master.notebook, "pasted": bare, "blank": {}}
    assert matches(tmp_path, master, students) == [
        (copying.MASTER_ITSELF, ["pasted", "whole"], True)
    ]
    if name != "quiz":
        proofs = {part.id: {part.id: bare[part.id]} for part in master.parts if part.by_hand}
        code = {key: source for key, source in bare.items() if key not in proofs}
        found = matches(tmp_path, master, proofs | {"code": code})
        assert all((proof, [proof], True) in found for proof in proofs)
        assert any(keys == ["code"] and of_master for _, keys, of_master in found)


def test_there_is_no_false_alarm_on_independent_right_answers(tmp_path):
    """Some of the answers are one text with a word or a line changed. Those are copies."""
    independent = 0
    for name in ("ps1", "ps2", "ps3", "ps4"):
        master = shipped(name)
        right = importlib.import_module(f"tests.coursework.answers.{name}").RIGHT
        students = {f"{id} {n}": {id: one} for id in right for n, one in enumerate(right[id])}
        found = matches(tmp_path, master, students)
        assert not any(of_master for _, _, of_master in found)
        independent += len(students)
        for id, answers in right.items():
            for (m, one), (n, other) in itertools.combinations(enumerate(answers), 2):
                copied = len(set(one.split("\n")) - set(other.split("\n"))) <= 1 < one.count("\n")
                flagged = any({f"{id} {m}", f"{id} {n}"} <= set(keys) for _, keys, _ in found)
                assert copied or not flagged, (id, m, n)
                independent += not copied
    print(f"No alarm in {independent} independent pairs.")


def test_a_copy_keeps_its_marks_and_only_the_instructor_is_told(office):
    files = {f"{name}/quiz.ipynb": office.right(scale=PROOF) for name in ("ada", "bo")}
    office.receive(files | {"cy/quiz.ipynb": QUIZ.read_bytes()})
    office.mark("ada", "scale", 3)
    marks = office.refresh()
    assert (marks["ada"]["status"], marks["ada"]["total"]) == ("graded", "10")
    assert marks["ada"]["note"] == "possible copy: matches bo in scale"
    assert "matches the master in the whole notebook" in marks["cy"]["note"]
    assert "possible copy" not in office.feedback("ada") + office.feedback("cy")
