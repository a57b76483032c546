"""Shuffled exports, names and ids: no mark is misplaced, and none depends on the order."""

import itertools
import random
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

import pytest
from margins_instructor.grading.assignment.master import read_master
from margins_instructor.grading.intake.attribution import attribute
from margins_instructor.grading.intake.copies import Reader, find_copies
from margins_instructor.grading.intake.roster_file import read_roster
from margins_instructor.grading.intake.store import Store
from margins_instructor.grading.intake.submissions import collect
from margins_instructor.grading.marks.choice import choose
from margins_instructor.grading.running.outcomes import Outcome
from margins_instructor.grading.running.results import RunResult

from tests.coursework.classroom import PROOF, QUIZ, RIGHT
from tests.coursework.office import SCAN, Office, totals, worksheet, zipped

GIVEN = [
    "Ada",
    "Li",
    "Wang",
    "Zoë",
    "José Luis",
    "Anne-Marie",
    "Tom",
    "Uma",
    "Søren",
    "Bo",
    "An",
    "Ng",
]
FAMILY = [
    "Wang",
    "Li",
    "King",
    "Núñez",
    "O'Neil",
    "van der Berg",
    "Kingsley",
    "Lee",
    "Ray",
    "Ødegård",
]
FAMILY += ["Nguyễn", "Smith-Jones", "Cole", "Bex", "Arlo", "Dunn", "Fox", "Orr"]
PLATFORMS = ["canvas", "moodle", "blackboard", "brightspace", "gradescope"]
CHECKS = ["smallest-separated", "smallest-mistakes", "narrow-margin"]


@dataclass(frozen=True)
class Student:
    given: str
    family: str
    id: int  # on the platform

    @property
    def name(self):
        return f"{self.given} {self.family}"


def enrol(rng, count):
    """With namesakes, and with ids so small that they also occur as other people's."""
    ids = rng.sample(range(1, 2 * count), count)
    return [Student(rng.choice(GIVEN), rng.choice(FAMILY), id) for id in ids]


def path(platform, student, upload, file="quiz.ipynb"):
    day = f"{upload // 1440 + 1:02}"
    hour, minute = (f"{part:02}" for part in divmod(upload % 1440, 60))
    sortable = "".join(filter(str.isalnum, student.family + student.given)).lower()
    return {
        "canvas": f"{sortable}_{student.id}_{upload}_{file}",
        "moodle": f"{student.name}_{student.id}_assignsubmission_file/{file}",
        "blackboard": f"Quiz 1_{student.id}_attempt_2027-01-{day}-{hour}-{minute}-00_{file}",
        "brightspace": f"{student.id}-77 - {student.name} - Jan {day}, 2027 {hour}{minute}/{file}",
        "gradescope": f"export/submission_{upload}/{file}",
        "mail": unicodedata.normalize("NFD", f"{student.family}, {student.given}/{file}"),
    }[platform]


def export(platform, uploads):
    """From each student's number of upload and its content."""
    files = {path(platform, student, upload): work for student, upload, work in uploads}
    if platform == "gradescope":
        files["export/submission_metadata.yml"] = "".join(
            f'submission_{upload}:\n  :submitters:\n  - :name: "{one.name}"\n    :sid: {one.id}\n'
            for one, upload, _ in uploads
        )
    return files


def roster(platform, students, ids):
    if platform == "canvas":
        rows = (f'"{one.family}, {one.given}",{one.id},A,\n' for one in students)
        return "Student,ID,Section,quiz (5)\n    Points Possible,,,10.00\n" + "".join(rows)
    if platform == "moodle":
        return worksheet(*((one.id, one.name) for one in students))
    return "student,id\n" + "".join(f"{one.name},{ids[one]}\n" for one in students)


def work(student, upload, answers):
    """A notebook that says whose it is and what it is worth."""
    source = "\n".join([f"# {student.id} {upload}", *(RIGHT[answer] for answer in answers)])
    return {"cells": [{"cell_type": "code", "source": source}]}


def counted(files, people, reader):
    """For each row: whose it is, the first line of the work that counts, and its notes."""
    table = []
    for submitter in attribute(files, people, [], "quiz").submitters:
        results = {}
        for copy in find_copies(submitter.hand_ins, reader):
            [source] = [step.cell.source for step in copy.notebook.steps if step.by_student]
            passed = [check for check in CHECKS if RIGHT[check.partition("-")[0]] in source]
            results[copy] = RunResult(
                dict.fromkeys(passed, Outcome.PASSED), notes=source.split()[1:3]
            )
        choice = choose(results, reader.master, []) if results else None
        owners = {int(result.notes[0]) for result in results.values()}
        chosen = choice and (choice.result.notes, choice.notes)
        table.append(
            (
                submitter.label,
                submitter.person and submitter.person.id,
                owners,
                chosen,
                submitter.notes,
            )
        )
    return table


@pytest.fixture(scope="module")
def master():
    return read_master(QUIZ, "quiz")


@pytest.mark.parametrize("seed", range(30))
def test_no_mark_is_misplaced_or_depends_on_the_order(tmp_path, master, seed):
    rng, platform = random.Random(seed), PLATFORMS[seed % 5]
    students = enrol(rng, 14)
    # The roster is the platform's own, or one whose ids are the same numbers dealt out again.
    own_ids = seed // 5 % 2 == 1 and platform != "blackboard"  # which gives no names to go by
    numbers = [one.id for one in students]
    ids = dict(
        zip(students, rng.sample(numbers, len(numbers)) if own_ids else numbers, strict=True)
    )
    (tmp_path / "r.csv").write_bytes(
        roster("plain" if own_ids else platform, students, ids).encode()
    )
    people = read_roster(tmp_path / "r.csv").people

    store, exports, upload, newest = Store(tmp_path), [], itertools.count(1000, 37), {}
    for number, source in enumerate([platform, platform, "mail", platform]):
        uploads = []
        for student in rng.sample(students, 3 if source == "mail" else 8):
            when, answers = next(upload), rng.sample(list(RIGHT), rng.randint(1, 2))
            uploads.append((student, when, work(student, when, answers)))
            newest[student.id] = None if source == "mail" else newest.get(student.id, 1) and when
        (tmp_path / f"e{number}.zip").write_bytes(zipped(export(source, uploads)))
        exports.append(collect(tmp_path / f"e{number}.zip", "quiz", store))

    reader, files = Reader(store, master, {}), [file for one in exports for file in one]
    table = counted(files, people, reader)
    for _ in range(3):
        assert counted(rng.sample(files, len(files)), people, reader) == table

    truth = {str(ids[one]): one.id for one in students}
    assert sorted(id for _, id, *_ in table if id) == sorted(truth)  # one row a person
    for label, id, owners, chosen, _ in table:
        assert not id or owners <= {truth[id]}, label
        if id and chosen and not own_ids and platform != "moodle" and newest[truth[id]]:
            assert int(chosen[0][1]) == newest[truth[id]]
    if not own_ids:
        assert {truth[id] for _, id, owners, *_ in table if id and owners} >= {
            id for id, when in newest.items() if when
        }


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_class_of_200_is_attributed_correctly(tmp_path, platform):
    students = enrol(random.Random(1), 200)
    uploads = [(one, 1000 + n, work(one, 0, [])) for n, one in enumerate(students)]
    (tmp_path / "all.zip").write_bytes(zipped(export(platform, uploads)))
    ids = {one: one.id for one in students}
    (tmp_path / "r.csv").write_bytes(roster(platform, students, ids).encode())
    store = Store(tmp_path)
    files = collect(tmp_path / "all.zip", "quiz", store)
    submitters = attribute(files, read_roster(tmp_path / "r.csv").people, [], "quiz").submitters
    assert len({submitter.label for submitter in submitters}) == len(submitters) == 200
    for submitter in submitters:
        [file] = submitter.files
        assert f"# {submitter.person.id} 0".encode() in store.read(file)


def test_the_files_that_are_written_do_not_depend_on_the_order(office, tmp_path):
    ada, bo, cy = students = [
        Student("Ada", "King", 2),
        Student("Bo", "Lee", 3),
        Student("Cy", "Ray", 1),
    ]
    exports = [
        export(
            "canvas", [(ada, 10, office.half()), (bo, 11, office.right()), (cy, 12, office.half())]
        ),
        export("canvas", [(ada, 20, office.right()), (bo, 21, office.half())]),
        {path("canvas", ada, 30, "scan.pdf"): SCAN, path("mail", cy, 0): office.right(scale=PROOF)},
    ]
    listed, written = roster("canvas", students, {}), defaultdict(set)
    for number, order in enumerate([(0, 1, 2), (2, 1, 0, 1), (1, 2, 0)]):
        course = Office(office.copy_to(tmp_path / str(number)).root)
        for step, which in enumerate(order):
            marks = course.receive(exports[which], listed if step == number else None)
        for kind in ("grades", "files", "feedback", "return", "reports"):
            paths = sorted(path for path in (course.folder / kind).rglob("*.*"))
            written[kind].add(tuple((path.name, path.read_bytes()) for path in paths))
    assert totals(marks) == {"King, Ada": "needs marking", "Lee, Bo": 4, "Ray, Cy": "held"}
    assert [kind for kind, versions in written.items() if len(versions) > 1] == []
