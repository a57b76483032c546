"""Publishing from a clone that the lecturer has worked in."""

import io
import re
import shlex
import shutil
from contextlib import chdir, contextmanager, redirect_stdout

import nbformat
import pytest
from margins_instructor.publish import recording, stamps
from margins_instructor.publish.contents import library
from margins_instructor.publish.folder import read_all, write_all
from margins_instructor.publish.site import runtime, website
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import v4

import margin_lib
from margin_lib import course
from tests.coursework.classroom import margins

LESSON = "01_margins.ipynb"
REAL = course.notebooks_folder()
# Stands in for a lesson's checks, so that each kernel starts quickly.
CHECKS = """\
class check:
    def by_hand(a, b):
        print("Not attempted." if ... in (a, b) else "Correct." if a < b else "Not yet.", "...")"""
CELLS = [
    CHECKS,
    "w = 3",
    "w = 2 * w",
    "print(w)  # data/wine.csv",
    "a = ...\nb = ...\ncheck.by_hand(a, b)",
]
START, DOUBLE, SHOW, EXERCISE = range(1, 5)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    for name in "00_start_here", "glossary", "results":
        nbformat.write(v4.new_notebook(), folder / f"{name}.ipynb")
    nbformat.write(v4.new_notebook(cells=list(map(v4.new_code_cell, CELLS))), folder / LESSON)
    recording.record(folder / LESSON)
    shutil.copytree(REAL / "data", folder / "data")
    return folder


class Clone:
    def __init__(self, folder, capsys):
        self.notebooks, self.out, self.capsys = folder / "my notebooks", folder / "out", capsys

    @contextmanager
    def editing(self, then_run=False):
        notebook = nbformat.read(self.notebooks / LESSON, 4)
        yield notebook
        if then_run:
            NotebookClient(notebook, resources={"metadata": {"path": self.notebooks}}).execute()
        nbformat.write(notebook, self.notebooks / LESSON)

    def say(self, *words, status=0):
        assert margins(*words) == status
        return "".join(self.capsys.readouterr())

    def publish(self, *options):
        return self.say("publish", self.out, *options)

    def refusal(self):
        said = self.say("publish", self.out, status=1)
        assert not self.out.exists()
        return said

    def holds(self, text):
        return any(text in content for content in read_all(self.out).values())


def execute_in_this_process(client, **_):
    """Stands in for a kernel, which takes a second to start. These cells only print."""
    names = {}
    for count, cell in enumerate(stamps.code_cells(client.nb), start=1):
        with chdir(client.resources["metadata"]["path"]), redirect_stdout(io.StringIO()) as printed:
            try:
                exec(cell.source, names)
            except Exception as error:
                raise CellExecutionError(repr(error), "", "") from error
        text = printed.getvalue()
        cell.outputs = [v4.new_output("stream", text=text)] if text else []
        cell.execution_count = count


@pytest.fixture
def clone_with_kernels(recorded, tmp_path, monkeypatch, capsys):
    """The site is only its downloads, which hold all that its pages are made from."""
    clone = Clone(tmp_path, capsys)
    shutil.copytree(recorded, clone.notebooks)
    monkeypatch.setattr(course, "notebooks_folder", lambda: clone.notebooks)
    monkeypatch.setattr(runtime, "fetch", lambda: None)
    monkeypatch.setattr(website, "files", lambda edition, copy, *_, **__: website.downloads(copy))
    return clone


@pytest.fixture
def clone(clone_with_kernels, monkeypatch):
    monkeypatch.setattr(NotebookClient, "execute", execute_in_this_process)
    return clone_with_kernels


def advice(said):
    """The last `margins record` command in a message."""
    return shlex.split(re.findall(r"margins (record .*)", said)[-1])


def test_the_course_as_it_comes_is_recorded():
    names = [name for name in course.student_files() if name.suffix == ".ipynb"]
    notebooks = {str(name): recording.read(REAL / name) for name in names}
    assert not [name for name, each in notebooks.items() if stamps.changed_code(each)]
    assert not [name for name, each in notebooks.items() if not stamps.has_recorded_outputs(each)]


def test_prose_can_be_edited_and_what_was_typed_in_the_page_stays_behind(clone):
    with clone.editing() as notebook:
        notebook.cells += [v4.new_markdown_cell("Week one"), v4.new_code_cell("")]
        notebook.metadata.margins_answers = {"scaling": "MY-WORDS"}
    assert "Running" not in clone.publish()
    assert clone.holds(b"Week one") and not clone.holds(b"MY-WORDS")


@pytest.mark.parametrize(
    "answer",
    ["a = 1\nb = 2", "a = 1\nb = ...", "a = ...  # it is 1\nb = ...", "t = 1\na = b = ..."],
)
def test_an_answer_that_was_never_run_is_neither_published_nor_recorded(clone, answer):
    with clone.editing() as notebook:
        notebook.cells[EXERCISE].source = f"{answer}\ncheck.by_hand(a, b)"
    assert f"{LESSON}: an exercise has changed" in clone.refusal()
    assert "take it out" in clone.say("record", clone.notebooks / LESSON, status=1)
    clone.refusal()


def test_a_rewritten_exercise_goes_out_after_the_command_that_is_printed(clone):
    with clone.editing() as notebook:
        notebook.cells[EXERCISE].source = "small = ...\ncheck.by_hand(small, 5)"
    clone.say(*advice(clone.refusal()))
    clone.publish()
    assert clone.holds(b"small = ...")


@pytest.mark.parametrize("verdict", ["Correct. Well done", "Not yet. Try again"])
def test_an_answer_that_only_the_output_shows(clone, verdict):
    with clone.editing() as notebook:
        notebook.cells[EXERCISE].outputs[0].text = verdict
    assert f"{LESSON}: an exercise was answered" in clone.refusal()


def test_an_answer_in_an_added_cell_even_once_it_is_recorded(clone):
    with clone.editing() as notebook:
        notebook.cells.append(v4.new_code_cell("mine = 1, 2"))
    assert "edited or added since it was recorded, in the cell that starts 'mine" in clone.refusal()
    with clone.editing() as notebook:
        notebook.cells.append(v4.new_code_cell("check.by_hand(*mine)"))
    clone.say(*advice(clone.refusal()))
    assert "an exercise was answered" in clone.refusal()


@pytest.mark.parametrize("then_run", [False, True])
def test_edited_code_goes_out_with_its_new_outputs_after_the_command_that_is_printed(
    clone_with_kernels, then_run
):
    clone = clone_with_kernels
    with clone.editing(then_run) as notebook:
        notebook.cells[START].source = "w = 61728"
    clone.say(*advice(clone.refusal()))
    assert "Running" not in clone.publish()
    assert clone.holds(b"123456")


def test_a_deleted_cell_that_changes_a_later_output(clone):
    with clone.editing() as notebook:
        del notebook.cells[DOUBLE]
    assert "not what the code gives, in the cell that starts 'print(w)" in clone.refusal()


def test_a_lesson_that_was_only_run_goes_out_without_its_widgets(clone):
    with clone.editing() as notebook:
        view = {recording.WIDGET_VIEW: {"model_id": "OLD-WIDGET"}, "text/plain": "A widget"}
        notebook.cells[SHOW].outputs.append(v4.new_output("display_data", view))
    assert f"Running {LESSON}" in clone.publish()
    assert not clone.holds(b"OLD-WIDGET")


def test_a_lesson_with_no_stamps_is_run(clone):
    with clone.editing() as notebook:
        for cell in notebook.cells:
            cell.metadata.clear()
        notebook.cells[START].source = "w = 1 / 0"
    assert "it fails when it is run" in clone.refusal()
    with clone.editing() as notebook:
        notebook.cells[START].source = "w = 1 + 2"
    clone.publish()


def test_a_table_goes_out_only_while_it_is_listed(clone):
    tables = {"marks.xlsx": b"PRIVATE", "my birds.csv": b"wren", "old/marks.csv": b"PRIVATE"}
    wine = (REAL / "data/wine.csv").read_bytes()
    write_all(clone.notebooks / "data", tables | {"wine.csv": wine.replace(b"\n", b"\r\n")})
    assert "Left out notebooks/data/marks.xlsx" in clone.publish("--data", "data\\My birds.csv")
    clone.publish()
    sent = read_all(clone.out / "course/notebooks/data")
    assert sent.keys() == {"README.md", "my birds.csv", "penguins.csv", "wine.csv"}
    assert sent["wine.csv"] == wine
    assert not clone.holds(b"marks.xlsx")  # the zip and the wheel hold their files' names unpacked
    clone.publish("--data", "none")
    assert not clone.holds(b"my birds")
    assert "no such file" in clone.say("publish", clone.out, "--data", "birds.csv", status=1)


def test_a_table_that_was_saved_over_the_courses_own(clone):
    write_all(clone.notebooks, {"data/wine.csv": b"name,mark"})
    assert 'add --data "wine.csv"' in clone.refusal()
    assert "Running" in clone.publish("--data", "wine.csv")


def test_a_listed_table_that_a_lesson_reads_without_naming_it(clone):
    write_all(clone.notebooks, {"data/birds.txt": b"wren"})
    with clone.editing() as notebook:
        read = "print([path.read_text() for path in pathlib.Path('data').glob('*.txt')])"
        notebook.cells.append(v4.new_code_cell(f"import pathlib\n{read}"))
    clone.say("record", clone.notebooks / LESSON)
    write_all(clone.notebooks, {"data/birds.txt": b"robin"})
    said = clone.say("publish", clone.out, "--data", "birds.txt", status=1)
    assert "not what the code gives" in said


@pytest.mark.parametrize(
    ("module", "is_run"),
    [
        ("datasets.py", True),
        ("labs/margins.py", True),
        ("labs/kernels.py", False),
        ("questions/margins.py", False),
        ("my_script.py", False),
    ],
)
def test_a_lesson_is_run_once_after_a_change_to_the_library(clone, monkeypatch, module, is_run):
    with clone.editing() as notebook:
        notebook.cells[START].source += "\nimport margin_lib.labs.margins"
    clone.say("record", clone.notebooks / LESSON)
    edited = library.every_file() | {f"margin_lib/{module}": b"# edited"}
    monkeypatch.setattr(library, "every_file", lambda: edited)
    assert ("Running" in clone.publish()) == is_run
    assert "Running" not in clone.publish()


def test_a_module_goes_out_only_if_the_course_leads_to_it(clone, tmp_path, monkeypatch):
    own = {
        "my_answers.py": b"import margin_lib.labs.scratch",
        "labs/scratch.py": b"import margin_lib.my_answers",
        "labs/margins-Copy1.py": b"",
        "scene/notes.js": b"",
    }
    needed = {
        "labs/margins.py": b"from margin_lib.labs import (\r\n    new,\r\n)",
        "labs/new.py": b"STYLE = 'look.css'",
        "labs/new.js": b"",
        "labs/look.css": b"",
    }
    write_all(tmp_path / "margin_lib", own | needed)
    monkeypatch.setattr(margin_lib, "__file__", tmp_path / "margin_lib/__init__.py")
    said = clone.publish()
    assert read_all(clone.out / "course/margin_lib").keys() == needed.keys()
    assert all(f"Left out margin_lib/{name}" in said for name in own)
    assert not clone.holds(b"my_answers")


def test_a_table_inside_the_library_is_not_silently_left_behind(clone, tmp_path, monkeypatch):
    write_all(tmp_path / "margin_lib", {"labs/margins.py": b"open('birds.csv')", "birds.csv": b""})
    monkeypatch.setattr(margin_lib, "__file__", tmp_path / "margin_lib/__init__.py")
    assert "labs/margins.py uses margin_lib/birds.csv" in clone.refusal()
