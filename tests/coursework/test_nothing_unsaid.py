"""Each change to a returned total is named, each printed command works, and clutter is harmless."""

import json
import shlex
import shutil

import pytest
from margins_instructor.grading.assignment import issued
from nbformat import NotebookNode

from tests.coursework.classroom import PROOF, RIGHT, cell, margins
from tests.coursework.moodle import DRAFT, LATE, folder, row, sheet
from tests.coursework.office import CANVAS, SCAN, totals


def spoil_nothing(course):
    pass


def delete_all_that_is_shown(course):
    for name in ("grades", "return", "reports", "feedback", "files"):
        shutil.rmtree(course / name)


def save_the_table_from_a_spreadsheet(course):
    table = "Name;Punkte\r\nArlo, Pia;3,5\r\n"
    (course / "grades/quiz.csv").write_bytes(table.encode("utf-16"))


def delete_the_record(course):
    (course / "private/quiz/returned.json").unlink()


@pytest.mark.parametrize(
    "spoil",
    [spoil_nothing, delete_all_that_is_shown, save_the_table_from_a_spreadsheet, delete_the_record],
)
def test_a_change_is_named_whatever_was_done_to_the_files(office, capsys, spoil):
    office.receive({"arlopia_LATE_11_1_quiz.ipynb": office.right()}, CANVAS)
    spoil(office.folder)
    capsys.readouterr()
    office.decide("penalty", "20")
    [line] = [line for line in capsys.readouterr().out.splitlines() if "Cause" in line]
    assert line.startswith("Lowered: Arlo, Pia, total from 7 to 5.")
    assert "late penalty of 20% (-2)" in line
    office.refresh()
    assert "Cause" not in capsys.readouterr().out


def test_every_kind_of_change_has_its_cause(office, capsys):
    def said():
        return [line for line in capsys.readouterr().out.splitlines() if "Cause" in line]

    office.receive({"arlopia_11_1_quiz.ipynb": office.half()}, CANVAS)
    assert said() == []
    office.receive({"arlopia_11_2_new.ipynb": office.right()})
    assert said() == [
        "Raised: Arlo, Pia, total from 4 to 7. Cause: other work now counts (new.ipynb); "
        "narrow-margin from 0 to 3 (automatic)."
    ]

    # The total stays, and what it is out of changes, so the gradebook's mark falls.
    master = json.loads(office.master.read_bytes())
    cell(master, "scale")["metadata"]["nbgrader"]["points"] = 6
    office.master.write_text(json.dumps(master))
    office.refresh()
    assert said() == [
        "Lowered: Arlo, Pia, total from 7 out of 10 to 7 out of 13. Cause: the master now has 13 "
        "points, not 10."
    ]

    # While a row waits, the total to compare with is still the one that went out.
    office.receive({"arlopia_11_3_last.ipynb": office.right(scale=PROOF)})
    [line] = said()
    assert line.startswith("Withdrawn: Arlo, Pia, who had 7 out of 13, now has no final mark.")
    office.mark("arlopia_11", "scale", 2)
    office.refresh()
    [line] = said()
    assert "total from 7 to 9" in line and "scale from 0 to 2 (by hand)" in line

    office.decide("excuse", "11", "--reason", "ill")
    [line] = said()
    assert "from 9 out of 13 to no total" in line and "now excused (ill)" in line
    office.decide("undo", "1")
    assert "no longer excused (ill)" in said()[0]
    office.decide("assign", "Arlo, Pia", "12")
    assert "the notebook no longer counts" in said()[0]


NAMES = ["Nguyễn Văn Hùng", "Nguyễn Văn Hưng", "राम शर्मा", "रमा शर्मा", "Jo Weiß", "Jo Weiss"]


@pytest.mark.parametrize("roster", [None, "name\n" + "\n".join(NAMES)])
def test_different_names_are_different_people(office, roster):
    work = [office.right(), office.half()] * 3
    files = {f"{name}/quiz.ipynb": notebook for name, notebook in zip(NAMES, work, strict=True)}
    assert totals(office.receive(files, roster)) == dict(zip(NAMES, [7, 4] * 3, strict=True))


def test_a_name_without_its_accents_is_only_a_suggestion(office):
    files = {"Nguyen Van Hung/quiz.ipynb": office.right(), "Zoe Ray/quiz.ipynb": office.half()}
    marks = office.receive(files, "name\nNguyễn Văn Hùng\nNguyễn Văn Hưng\nZoë Ray\n")
    assert set(totals(marks).values()) == {"held"}
    assert "near Nguyễn Văn Hùng or Nguyễn Văn Hưng" in marks["held: Nguyen Van Hung"]["note"]
    assert "near Zoë Ray" in marks["held: Zoe Ray"]["note"]


def test_a_run_names_untouched_wrong_and_mailed_notebooks(office, capsys):
    files = {"arlopia_11_1_quiz.ipynb": office.notebook(), "bextom_12_2_quiz.ipynb": office.right()}
    office.receive(files, CANVAS)
    assert "untouched notebook, which earns 0: 'Arlo, Pia'." in capsys.readouterr().out

    lesson = {"cells": [{"cell_type": "code", "source": "1 + 1", "metadata": {}}]}
    office.receive(office.put("Pia Arlo.ipynb", lesson))
    assert "a wrong file, as their notes say: 'Arlo, Pia'." in capsys.readouterr().out

    office.receive(office.put("Uma Cole.ipynb", office.right()))
    office.decide("penalty", "10")
    assert "'Cole, Uma' did not come through the platform" in capsys.readouterr().out
    office.decide("late", "Uma Cole", "0")
    assert "did not come through" not in capsys.readouterr().out


@pytest.mark.parametrize("roster", [CANVAS, "name\nPia Arlo\nTom Bex\n"])
def test_our_own_import_is_no_roster(office, capsys, roster):
    office.receive({"arlopia_11_1_quiz.ipynb": office.right()}, roster)
    ours = ["--roster", office.folder / "return/quiz/marks.csv", "--no-sandbox"]
    assert margins("grade", "quiz", "--course", office.folder, *ours) == 1
    assert "is a file of marks for import" in capsys.readouterr().err


def troubles(office):
    """Exports that need the instructor, each with its roster."""
    odd = "-Bo \x1b[2J 'Ray' $HOME"
    return {
        "namesakes": ({"Li Wang/quiz.ipynb": office.right()}, "name,id\nLi Wang,1\nLi Wang,2\n"),
        "accents": ({"Hung/quiz.ipynb": office.right()}, "name\nHùng\nHưng\n"),
        "a stranger": ({f"{odd}/quiz.ipynb": office.right()}, "name\nAda King\n"),
        "unreadable": ({f"{odd}/a.ipynb": "{", "ada/quiz.ipynb": office.right()}, None),
        "two copies": (
            {"a/quiz.ipynb": office.right(), "a/quiz (1).ipynb": office.half(scale=PROOF)},
            None,
        ),
        "a stray": (
            {"ada/q.ipynb": office.right(), "bo/q.ipynb": office.half(), "x.pdf": SCAN},
            None,
        ),
        "a draft": ({folder("-Pia", 7): office.right()}, sheet(row(7, "-Pia", DRAFT))),
        "how late": (
            {"pia_LATE_11_1_q.ipynb": office.right()},
            CANVAS.replace("quiz", "Week 2").replace("A,\n", "A,1.00\n"),
        ),
        "no trouble": ({folder("Pia", 7): office.right()}, sheet(row(7, "Pia", LATE))),
    }


@pytest.mark.parametrize(
    ("trouble", "printed"),
    [
        *[("namesakes", 2), ("accents", 2), ("a stranger", 2), ("unreadable", 1)],
        *[("two copies", 2), ("a stray", 1), ("a draft", 1), ("how late", 2), ("no trouble", 0)],
    ],
)
def test_every_printed_command_works(office, capsys, trouble, printed):
    assert office.try_to_decide("penalty", "10", "--per-day") == 0
    office.receive(*troubles(office)[trouble])
    someone = "Ada King" if trouble == "a stranger" else "ada"
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("  margins")]
    assert len(lines) == printed
    for line in lines:
        words = [someone if word == "STUDENT" else word for word in shlex.split(line)]
        assert margins(*words[1:]) == 0
        assert line not in capsys.readouterr().out.splitlines()
        office.decide("undo", "2")
        capsys.readouterr()


def test_an_answer_typed_into_the_release_is_still_an_answer(office):
    work = office.right()
    office.released.write_text(json.dumps(work))
    assert totals(office.receive({"ada/quiz.ipynb": work})) == {"ada": 7}
    assert office.release() == 0
    assert RIGHT["narrow"] not in office.released.read_text()

    # Format 2 noted down whatever it found in the release.
    record = office.folder / "private/quiz/issued.json"
    cells = [NotebookNode(cell(work, name)) for name in RIGHT]
    noted = json.loads(record.read_bytes()) | {issued.fingerprint(one): one.id for one in cells}
    record.write_text(json.dumps(noted))
    assert totals(office.refresh()) == {"ada": 7}


def test_the_release_holds_exactly_what_the_source_holds(office, capsys):
    for name in ("old/labels.csv", "points.csv", "Thumbs.db", "~$points.xlsx"):
        office.put(f"course/source/quiz/data/{name}", "1")
    assert office.release() == 0
    shutil.rmtree(office.master.parent / "data/old")
    office.put("course/release/quiz/.ipynb_checkpoints/quiz-checkpoint.ipynb", office.right())
    office.put("course/release/quiz/quiz-Copy1.ipynb", office.right())
    assert office.release() == 0
    root = office.released.parent
    found = {path.relative_to(root).as_posix() for path in root.rglob("*")}
    assert found == {"quiz.ipynb", "data", "data/points.csv"}
    assert "quiz-Copy1.ipynb is not in the source" in capsys.readouterr().out
    assert list(office.folder.glob("private/quiz/*/quiz-Copy1.ipynb"))


def test_the_folder_survives_what_computers_do_to_folders(office, capsys):
    roster = CANVAS.replace("quiz (501)", "Homework (501)")
    office.receive({"arlopia_11_1_quiz.ipynb": office.right(scale=PROOF)}, roster)
    office.mark("arlopia_11", "scale", 2)
    before = office.decide("adjust", "11", "-1")
    marks = (office.folder / "return/quiz/marks.csv").read_bytes()
    for path in list(office.folder.rglob("*")):
        if path.is_dir():
            for name in (".DS_Store", "Thumbs.db", "desktop.ini"):
                (path / name).write_bytes(b"\0\5\26\7")
        elif "source" not in path.parts:
            path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7")
            path.with_name(f"{path.name}.bak").write_bytes(b"half a file")
            path.with_stem(f"{path.stem} (conflicted copy)").write_bytes(path.read_bytes())
            if path.suffix == ".json":
                path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    capsys.readouterr()
    assert office.refresh() == before
    assert (office.folder / "return/quiz/marks.csv").read_bytes() == marks
    assert "Cause" not in capsys.readouterr().out
