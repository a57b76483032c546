"""Whose the files of an export are. No notebook is run."""

import pytest
from margins_instructor.grading.intake.attribution import attribute
from margins_instructor.grading.intake.roster_file import read_roster
from margins_instructor.grading.intake.store import Store
from margins_instructor.grading.intake.submissions import collect
from margins_instructor.platforms.base import Platform, Sender

from tests.coursework.classroom import margins
from tests.coursework.office import CANVAS, SCAN, totals, worksheet, zipped

NAMES = "name\nPia Arlo\nTom Bex\n"
OWN_IDS = "student,id\nPia Arlo,1\nTom Bex,2\n"
NUMBERS = "student,id\nPia Arlo,20270001\nTom Bex,20270002\n"
TWO = worksheet((7, "Pia Arlo"), (8, "Tom Bex"))
GROUPS = worksheet(
    (7, "Pia Arlo", "Red"), (8, "Tom Bex", "Red"), (9, "Uma Cole", "Blue"), (10, "Val Dunn", "Blue")
)
BLIND = "Identifier,Status,Grade,Maximum grade\nParticipant 7,-,,10.00\nParticipant 8,-,,10.00\n"
GERMAN = """\
ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung
Teilnehmer/in7,Pia Arlo,Zur Bewertung abgegeben,Rot,,"10,00"
Teilnehmer/in8,Tom Bex,Keine Abgabe,Rot,,"10,00"
"""
FINNISH = """\
Tunniste,Koko nimi,Tila,Ryhmä,Arvosana,Maksimi,Voi muuttaa,Muokattu (palautus),Muokattu (arvosana)
Osallistuja 7,Pia Arlo,Lähetetty,Punainen,,"10,00",Kyllä,-,-
Osallistuja 8,Tom Bex,Lähetetty,Sininen,,"10,00",Kyllä,-,-
"""
TEAMS = """\
Student,ID,Section,Group
"Arlo, Pia",11,A,Team One
"Bex, Tom",12,A,Team One
"Cole, Uma",13,A,
"""
SUBMITTERS = """\
submission_1001:
  :submitters:
  - {":name": Pia Arlo, ":sid": '0011'}
  - {":name": Uma Cole, ":sid": 0013}
  :created_at: 2027-01-15 10:00:00.000000000 Z
submission_1002:
  :submitters:
  - :name: Tom Bex
    :sid: '0012'
"""
M = "assignsubmission_file/quiz.ipynb"
BB = "attempt_2027-01-15-10-11-12"
HELD = "held"

# The roster, and for each path of the export the rows that get it.
CASES = {
    "canvas": (
        CANVAS,
        {
            "arlopia_11_901_quiz_1_2_final.ipynb": ["Arlo, Pia"],
            "bextom_12_link.html": ["Bex, Tom"],
            "coleuma_LATE_13_text.html": ["Cole, Uma"],
            "guest_77_904_quiz.ipynb": ["guest"],
            "Tom Bex/quiz.ipynb": ["Bex, Tom"],
        },
    ),
    "canvas, anonymous": (
        None,
        {
            "anon_Ab3xK_901_quiz.ipynb": ["anon_Ab3xK"],
            "anon_Ab3xK_902_proof.pdf": ["anon_Ab3xK"],
            "LATE_anon_Qw9zz_903_quiz.ipynb": ["anon_Qw9zz"],
            "anon_12345_text.html": ["anon_12345"],
        },
    ),
    "canvas, a group of unknown members": (CANVAS, {"teamone_11_901_quiz.ipynb": ["Arlo, Pia"]}),
    "canvas, a group": (TEAMS, {"teamone_12_901_quiz.ipynb": ["Arlo, Pia", "Bex, Tom"]}),
    "canvas, a group with an outsider's id": (TEAMS, {"teamone_13_901_quiz.ipynb": HELD}),
    "canvas, another's id": (CANVAS, {"arlopia_12_901_quiz.ipynb": HELD}),
    "canvas, another's id and a longer name": (CANVAS, {"arlopiamaria_12_901_quiz.ipynb": HELD}),
    "canvas, a namesake who is not enrolled": (CANVAS, {"arlopia_55_901_quiz.ipynb": HELD}),
    "canvas, a changed name": (CANVAS, {"byronpia_11_901_quiz.ipynb": ["Arlo, Pia"]}),
    "canvas, split names": (
        "LastName,FirstName,ID,SIS Login ID,Section\n    Points Possible,,,,\nArlo,Pia,11,p,A\n",
        {"arlopia_11_901_quiz.ipynb": ["Arlo, Pia"]},
    ),
    "canvas, namesakes": (
        'Student,ID\n"Núñez, Ana",11\n"Lee, Sam",12\n"Lee, Sam",13\n',
        {
            "núñezana_11_901_quiz.ipynb": ["Núñez, Ana"],
            "leesam_12_902_quiz.ipynb": ["Lee, Sam (12)"],
            "leesam_13_903_quiz.ipynb": ["Lee, Sam (13)"],
            "leesam_14_904_quiz.ipynb": HELD,
            "Sam Lee/quiz.ipynb": HELD,
        },
    ),
    "canvas, two accounts for one name": (
        NAMES,
        {"arlopia_11_901_quiz.ipynb": HELD, "arlopia_12_902_quiz.ipynb": HELD},
    ),
    "canvas, the university's own numbers": (NUMBERS, {"arlopia_11_901_quiz.ipynb": ["Pia Arlo"]}),
    "canvas, in two folders": (None, {"a/b/ada_1_2_quiz.ipynb": ["ada"]}),
    "canvas, one student's notebooks": (
        None,
        {"fay_51234_9001_mine.ipynb": ["fay"], "fay_51234_9002_rough.ipynb": ["fay"]},
    ),
    "canvas, a group with a title for a name": (
        None,
        {"final_1_9_a.ipynb": ["final"], "red_2_9_a.ipynb": ["red"], "blue_3_9_a.ipynb": ["blue"]},
    ),
    "canvas, a roster of ids": ("student\n11\n", {"arlopia_11_901_quiz.ipynb": ["11"]}),
    "not canvas": (
        None,
        {
            "ps_1_20270001_pia.ipynb": ["ps_1_20270001_pia"],
            "ps_1_20270002_tom.ipynb": ["ps_1_20270002_tom"],
        },
    ),
    "not canvas, alone": (NUMBERS, {"ps_1_20270001_pia.ipynb": ["Pia Arlo"]}),
    "not canvas, a course's code": (
        NUMBERS,
        {"cs_101_20270001_pia.ipynb": ["Pia Arlo"], "cs_101_20270002_pia.ipynb": HELD},
    ),
    "not canvas, dates": (
        None,
        {
            "pia_2027_11_quiz.ipynb": ["pia_2027_11_quiz"],
            "tom_2027_12_quiz.ipynb": ["tom_2027_12_quiz"],
        },
    ),
    "not canvas, one among many": (
        None,
        {"ada.ipynb": ["ada"], "bo.ipynb": ["bo"], "cy_3_4_x.ipynb": ["cy_3_4_x"]},
    ),
    "moodle": (
        TWO,
        {
            f"Pia Arlo_7_{M}": ["Pia Arlo"],
            "Pia Arlo_7_assignsubmission_onlinetext_/onlinetext.html": ["Pia Arlo"],
            "Tom Bex_8_assignsubmission_file_quiz_1_2_x.ipynb": ["Tom Bex"],
        },
    ),
    "moodle, a changed name": (TWO, {f"Pia Byron_7_{M}": ["Pia Arlo"]}),
    "moodle, groups": (
        GROUPS,
        {f"Red_9_{M}": ["Pia Arlo", "Tom Bex"], f"Blue_7_{M}": ["Uma Cole", "Val Dunn"]},
    ),
    "moodle, groups before version 4": (GROUPS, {f"Red-Tom Bex_8_{M}": ["Pia Arlo", "Tom Bex"]}),
    "moodle, the default group": (
        worksheet((7, "Pia Arlo", "Default group")),
        {f"Default group_{M}": ["Pia Arlo"]},
    ),
    "moodle, a group of unknown members": (TWO, {f"Red_7_{M}": HELD, f"Blue_1_{M}": ["Blue"]}),
    "moodle, a group under blind marking": (BLIND, {f"Red_7_{M}": HELD}),
    "moodle, ids that coincide": (
        OWN_IDS,
        {f"Pia Arlo_2_{M}": HELD, f"Tom Bex_1_{M}": HELD},
    ),
    "moodle, a guest whose id coincides": (OWN_IDS, {f"Pia Guest_1_{M}": HELD}),
    "moodle, blind": (BLIND, {f"Participant_7_{M}": ["Participant 7"]}),
    "moodle, blind and then revealed": (TWO, {f"Participant_7_{M}": ["Pia Arlo"]}),
    "moodle, blind with ids that coincide": (OWN_IDS, {f"Participant_1_{M}": HELD}),
    "moodle, German": (
        GERMAN,
        {f"Pia Arlo_7_{M}": ["Pia Arlo"], f"Rot_8_{M}": ["Pia Arlo", "Tom Bex"]},
    ),
    "moodle, Finnish": (FINNISH, {f"Pia Arlo_7_{M}": ["Pia Arlo"], f"Sininen_7_{M}": ["Tom Bex"]}),
    "moodle, Finnish and blind": (
        FINNISH.replace("Koko nimi,", "").replace("Pia Arlo,", "").replace("Tom Bex,", ""),
        {f"Osallistuja_7_{M}": ["Osallistuja 7"], f"Osallistuja_8_{M}": ["Osallistuja 8"]},
    ),
    "moodle, no roster": (
        None,
        {f"Pia Arlo_7_{M}": ["Pia Arlo"], f"Red_7_{M}": ["Red"], "Arlo, Pia/q.ipynb": ["Pia Arlo"]},
    ),
    "blackboard": (
        "Last Name,First Name,Username,Student ID\nArlo,Pia,p_arlo,\nBex,Tom,12,\n",
        {
            f"PS_1_p_arlo_{BB}_quiz.ipynb": ["Pia Arlo"],
            f"PS_1_12_{BB}_1_2_quiz.ipynb": ["Tom Bex"],
            f"PS_1_12_{BB}.txt": [],
        },
    ),
    "blackboard, names from the receipts": (
        NAMES,
        {f"Quiz_tbex_{BB}_quiz.ipynb": ["Tom Bex"], f"Quiz_tbex_{BB}.txt": []},
    ),
    "blackboard, text alone": ("student\ntbex\n", {f"Quiz_tbex_{BB}.txt": ["tbex"]}),
    "brightspace": (
        NAMES,
        {
            "101-555 - Pia Arlo - Jan 14, 2027 1011 AM/quiz.ipynb": ["Pia Arlo"],
            "101-555 - Pia Arlo - 15 janv. 2027 2111/quiz.ipynb": ["Pia Arlo"],
            "102-555 - Tom Bex - January 15, 2027 9:12 PM - quiz.ipynb": ["Tom Bex"],
            "index.html": [],
        },
    ),
    "gradescope": (
        "name,sid\nPia Arlo,0011\nTom Bex,0012\nUma Cole,0013\n",
        {
            "export/submission_1001/quiz.ipynb": ["Pia Arlo", "Uma Cole"],
            "export/submission_1002/quiz.ipynb": ["Tom Bex"],
            "export/submission_metadata.yml": [],
        },
    ),
    "folders in a folder": (None, {"class/ada/quiz.ipynb": ["ada"], "class/bo/q.ipynb": ["bo"]}),
    "notebooks in a folder": (
        None,
        {"class/ada.ipynb": ["ada"], "class/bo.ipynb": ["bo"], "class/notes.pdf": []},
    ),
    "one student's folders": (None, {"ada/quiz/quiz.ipynb": ["ada"], "ada/old/a.ipynb": ["ada"]}),
    "one student's notebooks": (None, {"ada/quiz.ipynb": ["ada"], "ada/rough.ipynb": ["ada"]}),
    "one known student's notebooks": (
        NAMES,
        {"Pia Arlo/mine.ipynb": ["Pia Arlo"], "Pia Arlo/rough.ipynb": ["Pia Arlo"]},
    ),
    "sections": (
        NAMES + "Uma Cole\nVal Dunn\n",
        {
            "A/Pia Arlo/quiz.ipynb": ["Pia Arlo"],
            "A/Tom Bex.ipynb": ["Tom Bex"],
            "late/Uma Cole/quiz.ipynb": ["Uma Cole"],
            "Zed Guest/Val Dunn.ipynb": HELD,
        },
    ),
    "tutorial groups, which hand in separately": (
        "student,id,group\nPia Arlo,1,A\nTom Bex,2,A\nUma Cole,3,1\nVal Dunn,4,1\n",
        {
            "A/Pia Arlo/quiz.ipynb": ["Pia Arlo"],
            "A/Tom Bex/quiz.ipynb": ["Tom Bex"],
            "1/quiz.ipynb": HELD,
        },
    ),
    "namesakes as the table writes them": (
        "student,id\nLi Wang,21\nLi Wang,22\n",
        {"Li Wang (21)/q.ipynb": ["Li Wang (21)"], "Li Wang (22)/q.ipynb": ["Li Wang (22)"]},
    ),
    "another student's notebook": (
        NAMES,
        {"Pia Arlo/Tom Bex.ipynb": HELD, "Tom Bex/Tom Bex.ipynb": ["Tom Bex"]},
    ),
    "names near the roster's": (
        NAMES + "Uma Bex\nstudent 1\n",
        {
            **dict.fromkeys(["Pia Alro/q.ipynb", "Thomas Bex.ipynb", "arlo.ipynb"], HELD),
            **dict.fromkeys(["Robin Arlo.ipynb", "Tom Bex corrected.ipynb"], HELD),
            "Pia Guest.ipynb": ["Pia Guest"],
            "Zed Bex.ipynb": ["Zed Bex"],
            "student 2.ipynb": ["student 2"],
        },
    ),
    "odd separators": (None, {"ada\\quiz.ipynb": ["ada"], "/bo/quiz.ipynb": ["bo"]}),
    "loose files": (
        NAMES,
        {
            "Arlo, Pia - quiz (1).ipynb.json": ["Pia Arlo"],
            "pia_arlo.pdf": ["Pia Arlo"],
            "tom bex.txt": ["Tom Bex"],
            "quiz.ipynb": HELD,
            "notes.pdf": [],
            "__MACOSX/._quiz.ipynb": [],
        },
    ),
    "ids for names": (
        NUMBERS,
        {"20270001/quiz.ipynb": ["Pia Arlo"], "Pia Arlo 20270002/quiz.ipynb": HELD},
    ),
}


def content(path):
    if path.endswith(".yml"):
        return SUBMITTERS
    if path.endswith(f"{BB}.txt"):
        return "Name: Tom Bex (tbex)\r\nAssignment: Quiz\r\n"
    return {"cells": [{"cell_type": "code", "source": path}]} if "ipynb" in path else SCAN


@pytest.mark.parametrize("case", CASES)
def test_whose_each_file_is(tmp_path, case):
    roster, expected = CASES[case]
    (tmp_path / "all.zip").write_bytes(zipped({path: content(path) for path in expected}))
    (tmp_path / "roster.csv").write_text(roster or "", encoding="utf-8")
    files = collect(tmp_path / "all.zip", "quiz", Store(tmp_path / "store"))
    people = read_roster(tmp_path / "roster.csv").people if roster else []
    found = {file.path: [] for file in files}
    for submitter in attribute(files, people, [], "quiz").submitters:
        for file in submitter.files:
            found[file.path] += [submitter.label if submitter.person else HELD]
    assert list(found.values()) == [[HELD] if rows is HELD else rows for rows in expected.values()]


def test_a_canvas_class(office):
    files = {
        "arlopia_11_901_quiz.ipynb": office.half(),
        "arlopia_LATE_11_950_quiz-1.ipynb": office.right(),
        "bextom_12_link.html": "<a href='https://example.org/notebook'>link</a>",
        "guest_77_904_quiz.ipynb": b" " * (51 * 2**20),
    }
    marks = office.receive(files, CANVAS)
    assert totals(marks) == {
        "Arlo, Pia": 7,
        "Bex, Tom": "unreadable",
        "Cole, Uma": "missing",
        "guest": "unreadable",
    }
    assert list(marks["Arlo, Pia"].items())[8:] == [
        ("id", "11"),
        ("1. The smallest margin", "4"),
        ("2. A narrow sample", "3"),
        ("3. Scale", "0"),
    ]
    assert marks["Arlo, Pia"]["note"].startswith("late")
    assert "50 MB" in marks["guest"]["note"]
    assert "not matched to the roster" in marks["guest"]["note"]
    assert office.refresh() == marks  # the roster is remembered


def test_a_group_of_unknown_members_is_pointed_out(office, capsys):
    office.receive({"teamone_11_901_quiz.ipynb": office.right()}, CANVAS)
    assert "Check Arlo, Pia: handed in as 'teamone'" in capsys.readouterr().out


def test_a_group_is_marked_once(office):
    files = {f"Red_9_{M}": office.right(scale="A proof."), f"Blue_7_{M}": office.notebook()}
    office.receive(files, GROUPS)
    office.mark(Sender(Platform.MOODLE, "Red", "9").key, "scale", 2)
    marks = office.refresh()
    assert totals(marks) == {"Pia Arlo": 9, "Tom Bex": 9, "Uma Cole": 0, "Val Dunn": 0}
    assert "untouched" in marks["Uma Cole"]["note"]
    assert len(office.classwork().sheets) == 2
    assert len(list(office.folder.glob("feedback/quiz/*.html"))) == 4


def test_marks_given_in_anonymity_follow_the_names(office):
    work = office.right(scale="A proof.")
    office.receive({"anon_Ab3xK_901_quiz.ipynb": work}, CANVAS)
    office.mark(Sender(Platform.CANVAS, "anon_Ab3xK").key, "scale", 2)
    marks = office.receive({"bextom_12_901_quiz.ipynb": work})
    assert totals(marks) == {"Arlo, Pia": "missing", "Bex, Tom": 9, "Cole, Uma": "missing"}


@pytest.mark.parametrize("roster", [None, CANVAS])
@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("late/Pia Arlo/quiz.ipynb", "late"),
        ("late/Pia Arlo/quiz.ipynb", "late/Pia Arlo"),
        ("late/Pia Arlo/work/mine.ipynb", "late/Pia Arlo"),
        ("late/Pia Arlo/quiz.ipynb", "late/Pia Arlo/quiz.ipynb"),
        ("Downloads/quiz_Pia_Arlo.ipynb.txt", "Downloads/quiz_Pia_Arlo.ipynb.txt"),
    ],
)
def test_work_by_mail_joins_the_students_row(office, roster, path, source):
    office.receive({"arlopia_11_100_quiz.ipynb": office.half()}, roster)
    office.put(path, office.right())
    marks = office.receive(office.root / source)
    [row] = [row for row in marks.values() if row["status"] != "missing"]
    assert (row["id"], row["status"], row["total"]) == ("11", "held", "")
    assert "nothing shows which copy is the last" in row["note"]
    marks = office.grade("--no-sandbox", "--latest", source=office.root / source)
    assert marks[row["student"]]["total"] == "7"


def test_a_notebook_in_another_students_folder_is_held(office):
    source = office.put("Tom Bex/Pia Arlo.ipynb", office.right())
    assert set(totals(office.receive(source, NAMES)).values()) == {"held"}


def test_a_wrong_ending_costs_nothing(office):
    files = {
        "ada/quiz.ipynb.json": office.right(),
        "bo/quiz.pdf": office.right(),
        "cy/quiz.ipynb": zipped({"work/quiz.ipynb": office.right()}),
        "di.txt": office.right(),
        "ed.zip": zipped({"quiz": office.right(), "__pycache__/x.pyc": b""}),
    }
    assert totals(office.receive(files)) == dict.fromkeys(["ada", "bo", "cy", "di", "ed"], 7)


def test_similar_names_get_different_keys():
    names = ["ada b", "ada_b", "Ada_B", "adá_b", "李", "王", "..", "-", ""]
    keys = {Sender(Platform.PLAIN, name).key.lower() for name in names}
    assert len(keys) == len(names)
    assert all(key[0].isalnum() and key.isascii() for key in keys)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("absent", "does not exist"),
        ("course/private/quiz/seed", "neither a folder nor a zip"),
        ("roster.csv", "put --roster before it"),
        ("inbox", "holds no submission"),
        ("cut.zip", "damaged zip"),
        (".", "course folder is inside"),
    ],
)
def test_bad_submissions_arguments(office, capsys, source, cause):
    office.inbox.mkdir()
    office.put("roster.csv", CANVAS)
    office.put("cut.zip", zipped({"ada/quiz.ipynb": office.right()})[:-40])
    assert margins("grade", "quiz", "--course", office.folder, office.root / source, "--no-sandbox")
    assert cause in capsys.readouterr().err
