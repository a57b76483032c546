"""How the notebooks are stored. nbval runs them; this checks what nbval takes on trust."""

import re
from functools import cache

import nbformat
import pytest

from margin_lib.course import notebooks_folder
from margin_lib.syllabus import LESSONS, CoursePart

FOLDER = notebooks_folder()
NOTEBOOKS = sorted(p for p in FOLDER.rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)
WITH_EXERCISES = [
    FOLDER / lesson.file for lesson in LESSONS if lesson.part is not CoursePart.HOW_TO
]


def name(path):
    return path.relative_to(FOLDER).as_posix()


@cache
def read(path):
    return nbformat.read(path, 4)


def cells(path, kind):
    return [cell for cell in read(path).cells if cell.cell_type == kind]


def verdicts(path):
    """{check: [its verdicts]}."""
    found = {}
    for cell in cells(path, "code"):
        for output in cell.outputs:
            text = output.get("data", {}).get("text/plain", "")
            if status := re.match(r"(Not attempted|Not yet|Correct)\. ", text):
                check = re.findall(r"check\.(\w+)\(", cell.source)[-1]
                found.setdefault(check, []).append(status[1])
    return found


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_stored_as_run_from_top_to_bottom(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    text = path.read_text(encoding="utf-8")
    assert "vnd.jupyter.widget" not in text, "re-record it with `margins record`"
    assert not re.search("nbval.(skip|ignore)|skip-execution|raises-exception", text, re.IGNORECASE)
    for cell in code:
        assert cell.source.strip()
        assert not any(o.output_type == "error" or o.get("name") == "stderr" for o in cell.outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_the_style_is_set_before_the_first_chart(path):
    code = "\n".join(cell.source for cell in cells(path, "code"))
    assert re.findall(r"use_course_style\(|\bshow\(", code)[:1] != ["show("]


def test_each_result_has_its_own_number_and_each_reference_names_a_result():
    result = r"((?:Theorem|Proposition|Lemma|Corollary) \d+\.\d+[a-z]?)"
    originals = [path for path in NOTEBOOKS if path.name != "results.ipynb"]
    texts = [cell.source for path in originals for cell in cells(path, "markdown")]
    stated = re.findall(rf"(?m)^> \*\*{result}", "\n".join(texts))
    assert len({each.split()[1] for each in stated}) == len(stated) > 40
    # Further reading gives the numbers that results have in other books.
    own = "\n".join(text.partition("Further reading")[0] for text in texts)
    assert set(re.findall(result, own)) == set(stated)


@pytest.mark.parametrize("path", WITH_EXERCISES, ids=name)
def test_each_exercise_is_blank_in_the_lesson_and_correct_in_its_solutions(path):
    asked = verdicts(path)
    solved = verdicts(FOLDER / "solutions" / path.name)
    assert len(asked) >= 3
    assert all(found == ["Not attempted"] for found in asked.values())
    assert {check: found[-1] for check, found in solved.items()} == dict.fromkeys(asked, "Correct")
