"""A problem set that installs the library on Colab is graded like any other."""

from margins_instructor.grading.assignment.reading import read_notebook

from tests.coursework.classroom import RIGHT, margins, stripped


def test_the_cell_for_colab_changes_no_mark_and_no_note(course):
    plain = course.right()
    cells = read_notebook(course.released.read_bytes())
    assert margins("release", "quiz", "--course", course.folder, "--url", "example.edu/m") == 0
    assert "https://example.edu/m/colab/" in "".join(course.notebook()["cells"][0]["source"])
    assert [cell.source for cell in read_notebook(course.released.read_bytes())[0]] == [
        cell.source for cell in cells[0]
    ]
    edited = course.right(smallest=RIGHT["smallest"].replace("min(", "least("))
    edited["cells"][0]["source"].append("\nleast = min")
    copies = {"ada": plain, "bea": course.right(), "cy": stripped(course.right()), "di": edited}
    for student, notebook in copies.items():
        course.submit(student, notebook)
    marks = course.grade("--no-sandbox")
    rows = [{k: v for k, v in marks[s].items() if k not in ("student", "id")} for s in copies]
    assert all(row == rows[0] for row in rows)
    assert "7" in rows[0].values()
