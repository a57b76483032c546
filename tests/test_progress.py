"""The record of progress, and what the opening page makes of it."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from margins_instructor.publish.recording import MAP_CELL
from margins_instructor.publish.recording import record as record_outputs

from margin_lib import course, record
from margin_lib.exercises import start_here as check
from margin_lib.labs import start_here
from margin_lib.record import TaskKind
from margin_lib.syllabus import LESSONS
from margin_lib.updates.folder import copy_course
from tests.browser.jupyterlab import write_notebook
from tests.exercises.test_every_check import CHECKS
from tests.labs.driving import every_lab

PASS = "from margin_lib.exercises import start_here as check\nprint(check.warm_up(5))"


@pytest.fixture(scope="module")
def fresh_copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    copy_course(folder)
    return folder


@pytest.fixture
def lessons(fresh_copy, tmp_path, monkeypatch):
    """A student's folder, in which this process and its children keep a record."""
    shutil.copytree(fresh_copy, tmp_path, dirs_exist_ok=True)
    monkeypatch.delenv(record.SWITCH)
    monkeypatch.setattr(record, "folder", record.folder_for(tmp_path))
    return tmp_path


def python(code, folder):
    return subprocess.Popen([sys.executable, "-c", code], cwd=folder, stdout=subprocess.PIPE)


def do(*tasks):
    for task in tasks:
        if task.name in record.read(task.kind):
            continue
        record.add(task.kind, task.name)
        second = sum(len(record.read(kind)) for kind in TaskKind)
        os.utime(record.folder / task.kind.value / task.name, (second, second))


def required(lesson):
    return [task for task in start_here.tasks(lesson) if not task.optional]


def test_the_tests_keep_no_record():
    assert record.folder is None and record.folder_for(course.notebooks_folder()) is None


def test_only_a_pass_is_kept_and_a_later_slip_does_not_take_it_back(lessons):
    check.warm_up(...), check.warm_up(7)
    assert not (lessons / "my-progress").exists()
    check.warm_up(5), check.warm_up(7)
    assert (lessons / "my-progress/version-1/exercise/start_here.warm_up").is_file()


@pytest.mark.parametrize(("place", "kept"), [(".", 1), ("solutions", 0), ("data", 0)])
def test_only_the_lessons_count(lessons, place, kept):
    assert python(PASS, lessons / place).communicate()[0].startswith(b"Correct")
    assert len(list(lessons.rglob("start_here.warm_up"))) == kept


def test_recording_outputs_keeps_no_record(lessons):
    write_notebook(lessons / "passed.ipynb", PASS)
    record_outputs(lessons / "passed.ipynb")
    assert "Correct" in (lessons / "passed.ipynb").read_text() and not record.read(
        TaskKind.EXERCISE
    )


def test_two_kernels_at_once_lose_nothing(lessons):
    code = "from margin_lib.record import *\nfor i in range(300): add(TaskKind.GOAL, f'{}{{i}}')"
    for kernel in [python(code.format(name), lessons) for name in "ab"]:
        kernel.communicate()
    assert len(record.read(TaskKind.GOAL)) == 600


def test_damage_and_other_versions_leave_the_rest(lessons):
    first, second, *_ = start_here.tasks(LESSONS[0])
    do(first, second)
    before = start_here.summary()
    kept = record.folder / first.kind.value
    (kept / ".DS_Store").write_bytes(b"\xff\x00")
    (kept / "lost").symlink_to("nowhere")
    (record.folder.with_name("version-2")).write_text("{")
    assert start_here.summary() == before
    (kept / first.name).write_bytes(b"\xff" * 9)
    assert first.name in record.read(first.kind)


def test_a_record_that_cannot_be_written_stops_nothing_and_is_reported(lessons):
    assert start_here.CANNOT_SAVE not in start_here.summary()
    (lessons / "my-progress").write_text("in the way")  # root could write in a read-only folder
    assert check.warm_up(5).status == "Correct"
    assert start_here.CANNOT_SAVE in start_here.summary()
    assert (lessons / "my-progress").read_text() == "in the way"


def test_where_to_go_on(lessons):
    def advice():
        return start_here.summary().splitlines()[0]

    assert "Begin with [1. " in advice()
    first, skipped, *rest = required(LESSONS[0])
    do(first)
    assert f"is under [{skipped.section}](01_margins.ipynb#" in advice()
    do(*rest)
    assert f"is under [{skipped.section}]" in advice() and "✓" not in start_here.summary()
    do(required(LESSONS[2])[0])
    assert advice().startswith("**Go on with [3. ")
    do(*(task for lesson in LESSONS[1:] for task in required(lesson)))
    assert advice().startswith("**Go on with [1. ")
    do(skipped)
    assert "every required goal" in advice()


def test_after_a_sitting_the_student_goes_on_at_the_very_next_section(lessons):
    for lesson in LESSONS:
        cells = nbformat.read(lessons / lesson.file, 4).cells
        for place, cell in enumerate(cells):
            if cell.source.startswith("**A place to stop.**"):
                do(*(task for task in required(lesson) if task.place < place))
                later = start_here.sections(cells[place:])
                following = next(each for each in later if not each.endswith("(optional)"))
                assert f"[{following}]" in start_here.summary().splitlines()[0]


def test_every_task_can_be_done_and_every_goal_is_a_task():
    tasks = [task for lesson in LESSONS for task in start_here.tasks(lesson)]
    assert {t.name for t in tasks if t.kind is TaskKind.EXERCISE} <= CHECKS.keys()
    goals = {lab.name for make in every_lab() if (lab := make()).frame["goal"]}
    assert {t.name for t in tasks if t.kind is TaskKind.GOAL} == goals


def test_the_map_is_that_of_the_syllabus():
    cells = nbformat.read(course.lessons()[0], 4).cells
    (stored,) = (cell.source for cell in cells if cell.id == MAP_CELL)
    assert stored == start_here.course_map(), "run: uv run python -m scripts.generate"
    assert all(f"]({lesson.file})" in stored and lesson.question in stored for lesson in LESSONS)
