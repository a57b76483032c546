"""A lecturer's edition, from `margins new` to a student's copy."""

import json
import shutil
from contextlib import contextmanager
from dataclasses import replace
from html import escape

import nbformat
import pytest
from margins_instructor.archives import zipped
from margins_instructor.grading.assignment.master import read_master
from margins_instructor.grading.release import PROBLEM_SETS
from margins_instructor.publish import recording, stamps
from margins_instructor.publish.cache import Cache
from margins_instructor.publish.contents import publications
from margins_instructor.publish.folder import read_all, write_all
from margins_instructor.publish.site import live_labs, runtime, website
from nbformat import v4

from margin_lib import course, syllabus
from margin_lib.updates import offers
from tests.coursework.classroom import margins, require
from tests.publish.pages import broken_links

LESSON, OWN = "01_margins.ipynb", "20_ranking.ipynb"
TITLE = "ML301 <i>R&D</i> *x* $5 | $6"
MASTER = PROBLEM_SETS / "ps1.ipynb"
PLAN = f"""\
title = "{TITLE}"
lecturer = "A. N. O'Other"
solutions = 7
[[week]]
starts = 2027-02-01
lessons = ["1.1"]
[[week]]
starts = 2027-02-08
lessons = ["1.2", 20]
note = "Room <b>2</b>"
problem_set = "ps1"
deadline = 2027-02-12 17:00:00
[[week]]
starts = 2027-02-15
lessons = [2]
note = "A LATER NOTE"
"""


class Lecturer:
    def __init__(self, root, capsys):
        self.folder, self.out, self.capsys = root / "my edition", root / "out", capsys
        self.say("new", self.folder)
        self.plan(PLAN)
        own = [v4.new_markdown_cell("# Ranking\n\nEstimated time: 20 minutes.")]
        nbformat.write(v4.new_notebook(cells=own), self.folder / "notebooks" / OWN)
        released = nbformat.writes(read_master(MASTER, "ps1").blank).encode()
        write_all(self.folder, {"ps1/ps1.ipynb": released, "ps1/data/a b.csv": b"1,2"})

    def plan(self, text):
        (self.folder / "edition.toml").write_text(text)

    def editing(self, name):
        return editing(self.folder / "notebooks" / name)

    def say(self, *words, status=0):
        found = margins(*words)
        said = "".join(self.capsys.readouterr())
        assert found == status, said
        return said

    def publish(self, day="2027-02-08", status=0):
        return self.say("publish", self.out, "--edition", self.folder, "--on", day, status=status)

    def published(self, name):
        return (self.out / "course/notebooks" / name).read_text(encoding="utf-8")


@contextmanager
def editing(path):
    notebook = nbformat.read(path, 4)
    yield notebook
    nbformat.write(notebook, path)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The opening page and two lessons, stamped so that none has to be run."""
    folder = tmp_path_factory.mktemp("installed")
    for name in course.student_files():
        if name.suffix == ".ipynb" and name.name[:2] in ("00", "01", "02"):
            notebook = recording.read(course.notebooks_folder() / name)
            for number, cell in enumerate(stamps.code_cells(notebook), start=1):
                cell.execution_count = number
            stamps.stamp(notebook)
            write_all(folder, {str(name): nbformat.writes(notebook).encode()})
    return folder


@pytest.fixture
def with_a_site(installed, tmp_path, monkeypatch, capsys):
    ours = shutil.copytree(installed, tmp_path / "ours")
    monkeypatch.setattr(course, "notebooks_folder", lambda: ours)
    return Lecturer(tmp_path, capsys)


@pytest.fixture
def lecturer(with_a_site, monkeypatch):
    """The site is only its notebooks."""
    monkeypatch.setattr(runtime, "fetch", lambda: None)
    monkeypatch.setattr(website, "files", lambda *_, **__: {})
    monkeypatch.setattr(live_labs, "differences", lambda edition: [])
    return with_a_site


def test_the_site_of_one_week_and_the_same_again_after_an_edit(with_a_site, tmp_path):
    require(shutil.which("npm"), "npm")
    lecturer = with_a_site
    with lecturer.editing(LESSON) as notebook:
        notebook.cells[0].source += " Aardvark."
        second_sitting = notebook.cells[syllabus.sitting_starts(notebook)[1] :]
        heading = next(cell for cell in second_sitting if cell.source.startswith("## "))
        heading.source = heading.source.replace("## ", "## So, then; R&D: ", 1)
    with lecturer.editing(OWN) as notebook:
        notebook.cells[0].source += "\n\n![A dot](attachment:dot.png)"
        notebook.cells[0].attachments = {"dot.png": {"image/png": "AAAA"}}
    assert "WARNING" not in lecturer.publish()
    files = read_all(lecturer.out / "site")
    front = files["index.html"].decode()
    assert broken_links(files) == []
    assert front.index("This week") < front.index("<b>Week 2") < front.index("What is a margin?")
    assert 'href="notebooks/problem_sets/ps1/ps1.ipynb" download' in front
    assert "Friday 12 February 2027, 17:00" in front and "Room &lt;b&gt;2" in front
    assert 'src="data:image/png;base64,AAAA"' in files["20_ranking.html"].decode()
    for page in "index.html", "01_margins.html", "slides/01_margins.html":
        assert escape(TITLE) in files[page].decode() and b"<i>R&" not in files[page]
    assert not [name for name, content in files.items() if b"A LATER NOTE" in content]

    with lecturer.editing(LESSON) as notebook:
        notebook.cells[0].source = notebook.cells[0].source.replace("Aardvark", "Zebra")
    lecturer.publish()
    again = read_all(lecturer.out)
    lecturer.out = tmp_path / "from nothing"
    lecturer.publish()
    afresh = read_all(lecturer.out)
    assert not [name for name in again | afresh if again.get(name) != afresh.get(name)]
    assert b"Zebra" in again["site/01_margins.html"]


def test_the_dates_decide_what_goes_out(lecturer):
    def released():
        names = read_all(lecturer.out / "course/notebooks")
        return {name for name in names if name[:2] not in ("00", "re")}

    assert "Week 1 starts on 2027-02-01" in lecturer.publish("2027-01-31")
    assert not released()
    lecturer.publish("2027-02-01")
    assert released() == {LESSON}
    lecturer.publish("2027-02-14")
    assert released() == {
        LESSON,
        OWN,
        "problem_sets/ps1/ps1.ipynb",
        "problem_sets/ps1/data/a b.csv",
    }
    opening = json.loads(lecturer.published(publications.OPENING))["cells"]
    assert "**This week**" in opening[0]["source"][-1] and "sitting 2" in opening[0]["source"][-1]
    assert "seven weeks" not in lecturer.published(publications.OPENING)
    assert "<span>&#36;</span>5" in opening[0]["source"][0]
    assert "'Ranking'" in (lecturer.out / "course/margin_lib/lesson_table.py").read_text()
    assert "Solutions:          1 (new: 1)" in lecturer.publish("2027-02-15")


def test_an_edition_is_never_silently_ignored(lecturer, monkeypatch):
    lecturer.publish()
    assert "give --edition" in lecturer.say("publish", lecturer.out, status=1)
    words = ["publish", lecturer.out, "--lessons", "1"]
    assert "Drop --lessons" in lecturer.say(*words, "--edition", lecturer.folder, status=1)
    assert "already an edition" in lecturer.say("new", lecturer.folder, status=1)
    monkeypatch.chdir(lecturer.folder / "notebooks")
    assert "You are in an edition" in lecturer.say(*words, status=1)


def test_the_file_that_new_writes_can_be_published(lecturer, tmp_path):
    for number in 3, 4:
        shutil.copy(
            course.notebooks_folder() / LESSON, course.notebooks_folder() / f"0{number}_a.ipynb"
        )
    lecturer.say("new", tmp_path / "new")
    said = lecturer.say("publish", lecturer.out, "--edition", tmp_path / "new")
    assert "1-2 (new: 1-2)" in said and "Warning" not in said


def test_a_master_never_goes_out(lecturer):
    master = MASTER.read_bytes()
    answered = read_master(MASTER, "ps1").blank
    cell = next(cell for cell in answered.cells if "return ..." in cell.source)
    cell.source = cell.source.replace("return ...", "return 42")
    unmarked = master.replace(b"BEGIN ", b"").replace(b"@hidden", b"")
    (lecturer.folder / "ps1/ps1.ipynb").unlink()
    for content in master, unmarked, nbformat.writes(answered).encode():
        write_all(lecturer.folder, {"ps1/ps1.ipynb": content})
        assert "`problem_set` in week 2" in lecturer.publish(status=1)
    lecturer.plan(PLAN.replace('"ps1"', f"'{MASTER}'"))
    assert "is a master" in lecturer.publish(status=1)

    lecturer.plan('data = ["a.dat"]\n' + PLAN)
    for content in master, unmarked, zipped({"inside/x": master}):
        write_all(lecturer.folder, {"notebooks/data/a.dat": content})
        assert "a.dat holds a problem set's" in lecturer.publish("2027-02-01", status=1)
    lecturer.plan(PLAN)
    write_all(lecturer.folder, {f"notebooks/{OWN}": master})
    assert f"{OWN} holds a problem set's" in lecturer.publish(status=1)
    assert not lecturer.out.exists()


def test_changed_code_is_run_once_with_only_what_students_get(lecturer):
    write_all(lecturer.folder, {"notebooks/beside.txt": b""})
    with lecturer.editing(OWN) as notebook:
        notebook.cells.append(v4.new_code_cell("open('beside.txt')"))
    assert "FileNotFoundError" in lecturer.publish(status=1)
    with lecturer.editing(OWN) as notebook:
        notebook.cells[-1].source = "print(61728 * 2)"
        notebook.cells[-1].outputs = [v4.new_output("stream", text="STALE")]
    assert lecturer.publish().count("Running") == 1
    assert "123456" in lecturer.published(OWN) and "STALE" not in lecturer.published(OWN)
    assert "Running" not in lecturer.publish()


def test_what_the_lecturer_answered_stays_behind(lecturer):
    with lecturer.editing(LESSON) as notebook:
        exercise = next(filter(stamps.is_exercise, stamps.code_cells(notebook)))
        exercise.outputs = [v4.new_output("stream", text="Correct. MY ANSWER")]
    assert "Running" not in lecturer.publish()
    assert "MY ANSWER" not in lecturer.published(LESSON)
    with lecturer.editing(LESSON) as notebook:
        exercise = next(filter(stamps.is_exercise, stamps.code_cells(notebook)))
        exercise.source = exercise.source.replace("...", "1", 1)
    assert "an exercise has changed" in lecturer.publish(status=1)


@pytest.mark.parametrize("lost", ["the check", "the metadata"])
def test_an_answer_is_found_without_its_check_or_its_stamp(lecturer, lost):
    with lecturer.editing(LESSON) as notebook:
        exercise = next(filter(stamps.is_exercise, stamps.code_cells(notebook)))
        exercise.source = exercise.source.replace("...", "1", 1)
        if lost == "the check":
            exercise.source = exercise.source.rpartition("check.")[0]
        else:
            for cell in notebook.cells:
                cell.metadata.pop(stamps.KEY, None)
    assert "an exercise has changed" in lecturer.publish(status=1)


@pytest.mark.parametrize("name", ["A B.csv", "when?.csv", "aux/x.csv", "marks."])
def test_a_file_that_could_not_be_cloned_everywhere_is_refused(lecturer, name):
    write_all(lecturer.folder, {f"ps1/data/{name}": b"3,4"})
    assert "Rename notebooks/problem_sets/ps1/data/" in lecturer.publish(status=1)
    assert not lecturer.out.exists()


def test_a_correction_reaches_a_students_half_answered_copy(lecturer, tmp_path, monkeypatch):
    def copy():
        with monkeypatch.context() as patch:
            patch.setattr(course, "notebooks_folder", lambda: lecturer.out / "course/notebooks")
            lecturer.say("copy", tmp_path / "student")

    with lecturer.editing(LESSON) as notebook:
        notebook.cells[0].source += " THE LECTURER'S"
    lecturer.publish("2027-02-01")
    copy()
    with editing(tmp_path / "student" / LESSON) as notebook:
        next(filter(stamps.is_exercise, stamps.code_cells(notebook))).source += "  # MY ANSWER"
    with editing(course.notebooks_folder() / LESSON) as notebook:
        notebook.cells[0].source += " ONLY OFFERED"
        notebook.cells[-1].source += " CORRECTED"
    assert "margins update" in lecturer.publish()
    assert "changed the same cells" in lecturer.say("update", lecturer.folder)
    assert "margins update" not in lecturer.publish()
    copy()
    text = (tmp_path / "student" / LESSON).read_text(encoding="utf-8")
    assert all(words in text for words in ("THE LECTURER'S", "MY ANSWER", "CORRECTED"))
    assert "ONLY OFFERED" not in text and offers.HEADING not in text
    assert (tmp_path / "student/problem_sets/ps1/data/a b.csv").is_file()


def test_a_quiz_has_the_editions_name_and_its_lessons_so_far(lecturer, tmp_path):
    lecturer.plan(PLAN.replace("2027-02-15", "2999-01-01").replace("2027", "2020"))
    lecturer.say("quiz", tmp_path / "quiz", "--edition", lecturer.folder)
    key = (tmp_path / "quiz/key.html").read_text(encoding="utf-8")
    assert f"{escape(TITLE)}, A. N. O" in key and "--lessons 1 " in key


def test_a_lab_that_would_differ_from_its_still_is_named(tmp_path):
    start = "import numpy as np\nfrom margin_lib.labs import playground"
    lab = "playground([[1, 0], [-1, 0], [{}, 1]], [1, -1, 1], intercept=True)"
    cells = [
        start,
        f"# the same\n{lab.format(2)}",
        f"# moved\nimport sys\nx = 2 if 'IPython' in sys.modules else 1.5\n{lab.format('x')}",
        "# random\nplayground(np.random.normal(size=(2, 2)), [1, -1], intercept=True)",
        f"# needs scipy\nimport scipy\n{lab.format('scipy.special.comb(2, 1)')}",
    ]
    notebook = recording.run(v4.new_notebook(cells=list(map(v4.new_code_cell, cells))), tmp_path)
    part = publications.choose([1], [])
    part = replace(part, notebooks=part.notebooks | {OWN: notebook}, run_here=[OWN])
    part = replace(part, cache=Cache(tmp_path))
    moved, random, scipy, _ = live_labs.differences(part)
    assert "# moved" in moved and "pictures" in moved
    assert "# random" in random and "The still says" in random
    assert "# needs scipy" in scipy and "a browser has no scipy" in scipy
    assert live_labs.differences(part)[0] == moved
