"""What is released, in the notebooks and in the library."""

import ast
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from margins_instructor import colab
from margins_instructor.publish.contents import library, publications, students
from margins_instructor.publish.programs import lab_program

from margin_lib import course
from margin_lib.syllabus import LESSONS


def text(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells)


def test_the_whole_course_is_every_notebook_for_students():
    whole = publications.choose(None, None)
    assert {*whole.notebooks, *whole.data} == {path.as_posix() for path in course.student_files()}


@pytest.mark.parametrize(("numbers", "solved"), [([1], []), ([1, 2, 3, 4], [1, 2]), ([6, 11], [6])])
def test_no_notebook_names_one_that_is_not_released(numbers, solved):
    part = publications.choose(numbers, solved)
    files = {lesson.number: lesson.file for lesson in LESSONS}
    everything = "".join(map(text, part.notebooks.values()))
    assert {int(n) for n in re.findall(r"(\d\d)_\w+\.ipynb", everything)} - {0} == set(numbers)
    assert set(re.findall(r"solutions/(\w+\.ipynb)", everything)) == {files[n] for n in solved}
    assert not part.data


def test_the_map_and_the_glossary_hold_only_what_is_released():
    part = publications.choose([1, 2], [])
    opening, glossary = (
        text(part.notebooks[n]) for n in (publications.OPENING, publications.GLOSSARY)
    )
    assert re.findall(r"\| \*\*(Part \w+|An optional)", opening) == ["Part I"]
    assert [each.number for each in LESSONS if each.question in opening] == [1, 2]
    assert "**functional margin**" in glossary and "the signed point" in glossary
    assert "**benign overfitting**" not in glossary and "a weak learner" not in glossary
    assert "Worked solutions (not released yet)" in text(part.notebooks["01_margins.ipynb"])


def test_practice_and_the_results_hold_only_what_is_released():
    part = publications.choose([1, 3], [])
    practice, results = (text(part.notebooks[n]) for n in (publications.PRACTICE, "results.ipynb"))
    assert re.findall(r"(?m)^#+ Lesson (\d+)", practice) == ["1", "3"]
    assert re.findall(r"(?m)^## (\d+)\.", results) == ["1", "3"]
    ids = [cell.id for cell in part.notebooks[publications.PRACTICE].cells]
    assert set(re.findall(r"lesson-(\d+)", " ".join(ids))) == {"1", "3"}


def test_a_link_with_brackets_in_it_becomes_its_text():
    source = "(see [the range $[0, 1]$](../08_b.ipynb#Ramps-(optional))), [this](../01_a.ipynb#A)"
    found = publications._unlink(source, "solutions/01_a.ipynb", ["01_a.ipynb"])
    assert found == "(see the range $[0, 1]$), [this](../01_a.ipynb#A)"


def test_a_lesson_alone_has_the_modules_that_it_imports_and_no_others():
    lesson = next(each for each in LESSONS if each.topic == "soft_margin")
    names = set(library.files(publications.choose([lesson.number], None)))
    assert {"margin_lib/labs/soft_margin.py", "margin_lib/exercises/soft_margin.py"} <= names
    assert {"margin_lib/coursework/checks.py", "margin_lib/scene/view.js"} <= names
    assert not {"margin_lib/labs/kernels.py", "margin_lib/exercises/margins.py"} & names
    assert "margin_lib/questions/soft_margin.py" in names
    assert "margin_lib/questions/kernels.py" not in names


def test_no_file_of_the_course_is_taken_for_the_lecturers_own():
    root = course.notebooks_folder().parent
    tracked = subprocess.check_output(["git", "ls-files"], cwd=root, text=True).split()
    assert not set(tracked).intersection(library.strays(publications.choose([1], [])))
    data = {f"notebooks/{name}" for name in publications.choose(None, None).data}
    assert data == {name for name in tracked if name.startswith("notebooks/data/")}


def test_the_students_environment_is_ours_without_the_tools_for_testing():
    def packages(text):
        *conda, pip = yaml.safe_load(text)["dependencies"]
        return [
            {frozenset(re.split("[,<>=]+", each)) for each in part} for part in (conda, pip["pip"])
        ]

    theirs = students.files(publications.choose([1], []), None)["binder/environment.yml"].decode()
    ours = (course.notebooks_folder().parent / "environment.yml").read_text()
    assert ";" not in theirs
    assert packages(theirs) == packages(re.sub("  - (nbval|pytest-xdist)\n", "", ours))


def test_a_module_of_another_lesson_stays_if_a_notebook_imports_it():
    part = publications.choose([1], [])
    part.notebooks["01_margins.ipynb"].cells[1].source += "\nfrom margin_lib.labs import kernels"
    assert "margin_lib/labs/kernels.py" in library.files(part)


def test_no_module_needs_the_labs_or_checks_of_another_lesson():
    """So leaving a lesson's modules out breaks none of the rest."""
    topics = {lesson.topic for lesson in LESSONS}
    for name, content in library.files(publications.choose(None, None)).items():
        imports = re.findall(r"(?m)^ *(?:from|import) .*", content.decode())
        used = re.findall(r"\w+", " ".join(library.IMPORTED.findall("\n".join(imports))))
        assert topics.intersection(used) <= {Path(name).stem}, name


def test_a_lab_is_made_from_what_it_needs_and_nothing_that_a_browser_lacks():
    cells = [
        "import absent, math\nfrom os import path as p, sep",
        "%matplotlib inline\nX = [1, 2]\nabsent.plot(X)\nscale = absent.fit()",
        "def grow(scale):\n    return math.floor(scale * X[0])",
        "X[0] = 10\nn = 0\nfor k in range(3):\n    n += k",
        "lab = (grow(1.55), n, p.basename('a/b'))\nlab",
    ]
    *steps, last = ast.parse(lab_program(cells)).body
    names = {}
    exec(ast.unparse(ast.Module(steps, [])), names)
    assert eval(ast.unparse(last), names) == (15, 3, "b")


def test_the_colab_cell_is_known_for_any_site_until_a_student_adds_to_it():
    notebook = publications.choose([1], []).notebooks["01_margins.ipynb"]
    source = colab.with_cell(notebook, "https://example.edu/a%20b").cells[0].source
    assert colab.is_untouched(source)
    assert not colab.is_untouched(f"{source}\nimport math")
    assert notebook.cells[0].cell_type == "markdown"
