"""Only released lessons' questions go out, and what goes out is enough to practise with."""

import json
import subprocess
import sys

import pytest
from margins_instructor.publish.contents import publications, students
from margins_instructor.publish.folder import write_all
from margins_instructor.publish.site import practice

from margin_lib.practice import subjects

RELEASED = subjects.lessons()[1]
PRACTISE = """
from margin_lib.practice import machine
for mode in "review", "prerequisites":
    event = {"kind": "open", "place": {"mode": mode, "lessons": []}, "day": "2027-02-01"}
    frame = machine.answer(event, [], ["perceptron.step_through"])
    print(frame["place"]["question"]["template"], *(row["number"] for row in frame["map"]))
"""


@pytest.fixture(scope="module")
def released():
    chosen = publications.choose([RELEASED.number], [])
    return chosen, students.files(chosen, None)


def test_the_site_draws_in_advance_only_from_released_lessons(released):
    chosen, course = released
    files = practice.files(chosen.lessons, course)
    drawn = [each for name in files if name.endswith(".json") for each in json.loads(files[name])]
    topics = {each["identity"]["template"].partition(".")[0] for each in drawn}
    assert topics == {RELEASED.topic, "prerequisites"}
    assert files == practice.files(chosen.lessons, course)


def test_the_students_copy_offers_only_released_lessons(released, tmp_path):
    _, course = released
    assert course["notebooks/practice.ipynb"].count(b"practice.lessons(") == 1
    assert "margin_lib/practice/plain.js" in course
    write_all(tmp_path, course)
    printed = subprocess.check_output([sys.executable, "-c", PRACTISE], cwd=tmp_path, text=True)
    assert printed.splitlines() == [
        f"{RELEASED.templates[0].name} {RELEASED.number}",
        subjects.PREREQUISITES.templates[0].name,
    ]
