"""Marks and feedback go back to the platform."""

import csv
import io
import zipfile

import nbformat
import pytest
from margins_instructor.platforms import canvas
from margins_instructor.platforms.base import Platform, RosterTable, Sender
from margins_instructor.platforms.returning import CannotImport

from tests.coursework import importers
from tests.coursework.classroom import PROOF, require_sandbox
from tests.coursework.office import SCAN, Office, worksheet, zipped

GRADEBOOK = """\
Student,ID,SIS Login ID,Section,Midterm (400),Quiz: margins (501),Current Score
,,,,,Manual Posting,
    Points Possible,,,,50.00,20.00,(read only)
"Arlo, Pia",11,parlo,A,41.50,,83.00
"Bex, Tom",12,tbex,A,EX,19.00,
"Cole, Uma",13,ucole,A,,6.00,
"=HYPERLINK(1), Val",14,val,A,30.00,,
"Eze, Wim",15,weze,A,,5.00,
"Fay, Xi",16,xfay,A,,,
"Gale, Yo",17,ygale,A,,EX,
"Student, Test",99,abc,A,,,
"""
M = "assignsubmission_file/quiz.ipynb"


def returned(office, name):
    return (office.folder / "return/quiz" / name).read_bytes()


def filled_export(office):
    return (office.folder / "reports/quiz-gradebook.csv").read_bytes()


def test_a_canvas_class_and_a_moodle_class_from_release_to_import(released, tmp_path, capsys):
    require_sandbox()
    office = Office(released.copy_to(tmp_path / "canvas").root)
    proved = office.right(scale=PROOF + " <script>alert(1)</script>")
    files = {
        "arlopia_11_901_quiz.ipynb": proved,
        "arlopia_11_902_proof.pdf": SCAN,
        "bextom_LATE_12_903_work.zip": zipped({"quiz.ipynb": office.half()}),
        "coleuma_13_904_quiz.ipynb": proved,
        "hyperlink1val_14_905_my_1_2.ipynb": office.notebook(),
        "galeyo_17_906_quiz.ipynb": office.right(),
    }
    roster = office.put("grades.csv", GRADEBOOK.encode("utf-8-sig"))
    office.grade("--roster", roster, source=office.put("submissions.zip", zipped(files)))
    office.mark("arlopia_11", "scale", 2.5, "Why is $c > 0$ needed?")
    office.decide("penalty", "10")
    office.decide("excuse", "xfay")
    said = capsys.readouterr().out
    assert "lowers the mark of Bex, Tom from 19.00 to 6.00" in said
    assert "import marks.csv in the gradebook. It has 4 marks for 'Quiz: margins (501)'" in said

    before = importers.canvas_marks(GRADEBOOK.encode(), {})
    changes = {("11", "501"): 19, ("12", "501"): 6, ("14", "501"): 0, ("16", "501"): "EX"}
    assert importers.canvas_marks(returned(office, "marks.csv"), before) == before | changes
    # Since the export, the midterm was marked and Uma's quiz was changed by hand.
    since = before | {("11", "400"): 45, ("13", "400"): 20, ("13", "501"): 8}
    assert importers.canvas_marks(returned(office, "marks.csv"), since) == since | changes
    assert b"Points Possible" not in returned(office, "marks.csv")
    assert {path.name for path in office.folder.glob("return/quiz/*")} == {
        "marks.csv",
        "feedback.zip",
    }
    assert importers.canvas_marks(filled_export(office), before) == before | changes
    rows = list(csv.reader(io.StringIO(filled_export(office).decode())))
    original = list(csv.reader(io.StringIO(GRADEBOOK.replace('"=', "\"'="))))
    assert [row[:5] + row[6:] for row in rows] == [row[:5] + row[6:] for row in original]

    parts = (path.replace("LATE_", "").split("_", 3) for path in files)
    attachments = {(user, upload): name for _, user, upload, name in parts}
    sent = importers.canvas_feedback(returned(office, "feedback.zip"), attachments)
    assert {user: name for user, (name, _) in sent.items()} == {
        "11": "quiz.ipynb",
        "12": "work.zip",
        "14": "my_1_2.ipynb",
        "17": "quiz.ipynb",
    }
    assert b"3 out of 10" in zipfile.ZipFile(io.BytesIO(sent["12"][1])).read("feedback.html")
    notebook = nbformat.reads(sent["11"][1].decode(), 4)
    nbformat.validate(notebook)
    assert {cell.cell_type for cell in notebook.cells} == {"markdown"}
    text = "\n".join(cell.source for cell in notebook.cells)
    assert all(words in text for words in ("9.5 out of 10", "The factor $c$", "$c > 0$ needed"))
    assert "<script" not in text

    office = Office(released.copy_to(tmp_path / "moodle").root)
    lines = worksheet((7, "Pia Arlo"), (8, "Tom_Bex"), (9, "Uma Cole"), (10, "Val Dunn")).split(
        "\n"
    )
    lines[2] += "See me."
    lines[3] = lines[3].replace(",,100.00", ",55.00,100.00") + "Good start."
    files = {f"Pia Arlo_7_{M}": proved, f"Tom Bex_8_{M}": office.half(), f"Uma Cole_9_{M}": proved}
    roster = office.put("grades.csv", "\n".join(lines))
    office.grade("--roster", roster, source=office.put("submissions.zip", zipped(files)))
    office.mark(Sender(Platform.MOODLE, "Pia Arlo", "7").key, "scale", 3)
    office.decide("adjust", "Pia Arlo", "1")
    assert importers.moodle_marks(returned(office, "marks.csv")) == {"7": 100, "8": 40}
    sent = importers.moodle_feedback(returned(office, "feedback.zip"))
    assert sorted(sent) == ["7", "8"]
    assert sent["8"][0] == "quiz-feedback.html" and b"4 out of 10" in sent["8"][1]


def test_a_worksheet_that_a_spreadsheet_has_saved_again(office):
    sheet = (
        "ID;Name;Status;Bewertung ;Bestwertung;Geändert;Kommentar;\n"
        "Teilnehmer/in7;-Pia;;;15;-;- gut;"
    )
    office.receive({f"-Pia_7_{M}": office.half()}, sheet.encode("cp1252"))
    assert returned(office, "marks.csv").endswith(b"Teilnehmer/in7,'-Pia,6.00,15,-\r\n")


def test_a_gradebook_with_semicolons_keeps_its_form(office):
    roster = "Student;ID;Section;quiz (5)\n    Points Possible;;;1.000,00\nArlo, Pia;11;A;\n"
    office.receive({"arlopia_11_901_quiz.ipynb": office.half()}, roster)
    assert returned(office, "marks.csv").decode().endswith("Arlo, Pia;11;A;400,00\r\n")
    assert filled_export(office).decode().endswith("Arlo, Pia;11;A;400,00\r\n")


def test_a_gradebook_with_no_maximum_gives_no_import(office, capsys):
    export = {"arlopia_11_901_quiz.ipynb": office.half()}
    office.receive(export, GRADEBOOK)
    first = returned(office, "marks.csv")
    assert importers.canvas_marks(first, {}) == {("11", "501"): 8}
    lines = [line for line in GRADEBOOK.splitlines(keepends=True) if "Points Possible" not in line]
    office.receive(export, "".join(lines))
    assert "no Points Possible row" in capsys.readouterr().out
    assert not list(office.folder.glob("return/quiz/*.csv"))
    office.receive(export, GRADEBOOK)
    assert returned(office, "marks.csv") == first


def test_the_instructors_notes_in_canvas_stay_unchanged(office):
    roster = "Student,ID,Section,Notes,quiz (5)\nPoints Possible,,,,10\n+Pia,11,A,- extra time,\n"
    office.receive({"pia_11_901_quiz.ipynb": office.half()}, roster)
    assert filled_export(office).endswith(b"'+Pia,11,A,- extra time,4.00\r\n")
    assert returned(office, "marks.csv").endswith(b"'+Pia,11,A,4.00\r\n")


def test_an_old_gradebook_does_not_give_two_assignments_one_column(office, capsys):
    export = {"pia_11_901_quiz.ipynb": office.half()}
    office.receive(export, "Student,ID,Section,Homework (5)\nPoints Possible,,,10\nPia,11,A,\n")
    assert importers.canvas_marks(returned(office, "marks.csv"), {}) == {("11", "5"): 4}
    office.put("course/private/ps1/store/contents/0", "another assignment has been graded")
    office.refresh()
    assert not list(office.folder.glob("return/quiz/*.csv"))
    assert not list(office.folder.glob("reports/*.csv"))
    assert "column 'Homework (5)'" in capsys.readouterr().out


def test_an_unclear_column_is_asked_for(office, capsys):
    office.receive({"arlopia_11_901_quiz.ipynb": office.right()}, GRADEBOOK)
    marks = office.receive(
        {"Pia Arlo/quiz.ipynb": office.right()}, GRADEBOOK.replace("Quiz: margins", "Week 2")
    )
    assert marks["Arlo, Pia"]["total"] == "7"
    assert not list(office.folder.glob("return/quiz/*.csv"))
    assert "margins decide quiz column 'Week 2 (501)'" in capsys.readouterr().out
    office.decide("column", "week 2")
    assert importers.canvas_marks(returned(office, "marks.csv"), {})["11", "501"] == 14


@pytest.mark.parametrize(
    ("titles", "marked", "expected"),
    [
        (["ps10 (1)", "PS 1 (2)"], False, 1),
        (["Problem Set 1 - Margins (1)", "Problem Set 2 (2)"], False, 0),
        (["Homework 1 (1)"], False, 0),
        (["Homework 1 (1)"], True, None),
        (["ps2 (1)"], False, None),
        (["ps1 (1)", "ps1 (2)"], False, None),
        ([], False, None),
    ],
)
def test_which_column_is_the_assignments(titles, marked, expected):
    table = RosterTable(titles, [["3.00" if marked else "" for _ in titles]])
    if expected is None:
        with pytest.raises(CannotImport):
            canvas.find_column(table, "ps1", "", alone=True)
    else:
        assert canvas.find_column(table, "ps1", "", alone=True) == expected


def test_any_other_roster_gets_the_final_marks_and_the_pages(office):
    files = {"ada/quiz.ipynb": office.right(), "bo/quiz.ipynb": office.right(scale=PROOF)}
    files |= dict.fromkeys(["guest/quiz.ipynb", "cy/quiz.ipynb", "bo/cy.ipynb"], office.right())
    marks = office.receive(files, "student,id\nada,=1\nbo,2\ncy,3\n")
    assert marks["cy"]["status"] == "graded"  # but bo/cy.ipynb is held, and may be Cy's
    rows = list(csv.reader(io.StringIO(returned(office, "marks.csv").decode("utf-8-sig"))))
    assert rows == [["student", "id", "total", "possible"], ["ada", "'=1", "7", "10"]]
    [page] = zipfile.ZipFile(io.BytesIO(returned(office, "feedback.zip"))).namelist()
    assert page.startswith("ada")
