"""Things change between two runs: groups, attempts, the gradebook, the master and the rubric."""

import json
import shlex
import shutil
import subprocess

import pytest

from tests.coursework import importers
from tests.coursework.classroom import PROOF, RIGHT, cell, margins
from tests.coursework.moodle import (
    DRAFT,
    EXTENDED,
    LATE,
    MONDAY,
    NOTHING,
    ON_TIME,
    TUESDAY,
    WEDNESDAY,
    dated,
    folder,
    january,
    row,
    sheet,
)
from tests.coursework.office import CANVAS, Office, totals
from tests.coursework.test_moodle import receive, returned

IMPORTS = "from helper import smallest_margin"


def causes(capsys):
    return [line for line in capsys.readouterr().out.splitlines() if "Cause" in line]


def teams(bens_group, heron="Heron"):
    otter = {"status": LATE, "time": TUESDAY, "group": "Otter"}
    ben = otter if bens_group == "Otter" else {"group": heron}
    return sheet(
        row(1, "Ada King", group=heron), row(4, "Ben Lott", **ben), row(9, "Dev Okoro", **otter)
    )


@pytest.mark.parametrize("with_download", [False, True])
@pytest.mark.parametrize(("first", "then", "total"), [("Heron", "Otter", 3), ("Otter", "Heron", 7)])
def test_who_changes_group_is_as_late_as_the_new_one(office, first, then, total, with_download):
    files = {folder("Heron", 1): office.right(), folder("Otter", 2): office.half()}
    receive(office, files, teams(first))
    office.decide("penalty", "10")
    if with_download:
        receive(office, files, teams(then))
    else:
        office.refresh("--roster", office.put("worksheet.csv", teams(then)))
    assert totals(office.refresh()) == {"Ada King": 7, "Ben Lott": total, "Dev Okoro": 3}


def test_a_renamed_group_keeps_its_work(office):
    otter = {folder("Otter", 2): office.half()}
    receive(office, {folder("Heron", 1): office.right()} | otter, teams("Heron"))
    marks = receive(office, {folder("Egret", 1): office.right()} | otter, teams("Egret", "Egret"))
    assert totals(marks) == {"Ada King": 7, "Ben Lott": 7, "Dev Okoro": 4}
    assert sorted(importers.moodle_feedback(returned(office, "feedback.zip"))) == ["1", "2"]


@pytest.mark.parametrize("group", ["Heron", "🦊"])
def test_a_group_with_a_members_number_never_gets_that_members_page(office, group):
    """The download is older than the worksheet, or the group's name has no letters."""
    files = {folder(group, 1): office.right()}
    receive(office, files, teams("Heron", "Egret" if group == "Heron" else group))
    if group == "Heron":
        office.decide("assign", folder(group, 1), "Ada King", "Ben Lott")
    office.decide("adjust", "Ada King", "-2", "--reason", "a private matter")
    sent = importers.moodle_feedback(returned(office, "feedback.zip"))
    assert not any(b"private matter" in page for _, page in sent.values())
    assert ("1" in sent) == (group != "Heron")


@pytest.mark.parametrize(
    ("submitted", "reopened", "others"),
    [
        ("Submitted for grading", "Reopened", 0),
        ("Zur Bewertung abgegeben", "Erneut geöffnet", 0),
        ("Remis pour évaluation", "Some word that is on no list", 2),
    ],
)
def test_a_reopened_attempt_is_held_and_makes_no_work_late(office, submitted, reopened, others):
    assert office.try_to_decide("penalty", "10") == 0
    rows = [row(7, "Pia Arlo", f"{reopened} - 2 days late - Graded -  - ", WEDNESDAY)]
    rows += [row(8 + n, f"Tom {'XY'[n]}", f"{submitted} -  - ") for n in range(others)]
    files = {folder(one["name"], one["number"]): office.right() for one in rows}
    marks = receive(office, files, sheet(*rows))
    assert list(totals(marks).values()) == ["held"] + [7] * others
    office.decide("accept", "7")
    assert totals(office.decide("late", "7", "0"))["Pia Arlo"] == 7


def test_decisions_outlive_blind_marking(office):
    def download(pia, tom, uma, day, blind):
        names = ["Participant"] * 3 if blind else ["Pia Arlo", "Tom Bex", "Uma Cole"]
        files = {
            folder(names[0], 7): pia,
            folder(names[1], 8): tom,
            folder(names[1], 8, "better.ipynb"): office.right(scale=PROOF),
            folder(names[2], 9): uma,
            folder(names[2], 9, "toms.ipynb"): office.right(),
        }
        people = [row(7, "Pia Arlo", DRAFT), row(8, "Tom Bex"), row(9, "Uma Cole")]
        return receive(office, files, sheet(*people, blind=blind), day)

    work = [office.right(), office.half(), office.half()]
    download(*work, day=2, blind=True)
    office.decide("accept", "7")
    office.decide("adjust", "Participant 9", "1")
    assert totals(office.decide("extend", "7"))["Participant 7"] == 7
    assert "extension" in office.marks()["Participant 7"]["note"]
    office.decide("count", folder("Participant", 8))
    office.decide("remove", folder("Participant", 9, "toms.ipynb"))
    marks = download(*work, day=2, blind=False)
    assert totals(marks) == {"Pia Arlo": 7, "Tom Bex": 4, "Uma Cole": 5}


def test_another_blind_assignments_worksheet_is_refused(office, capsys):
    files = {folder("Participant", number): office.right() for number in (7, 8)}
    download = office.put("download.zip", dated(files, 2))
    other = office.put("worksheet.csv", sheet(row(17, ""), row(18, ""), blind=True))
    assert margins(*office.arguments(download), "--roster", other, "--no-sandbox") == 1
    assert "different Moodle assignments" in capsys.readouterr().err


def refused(office, capsys, worksheet, download):
    """Grade, expect a refusal that changes nothing, and return what it said."""
    before = {path: path.read_bytes() for path in office.folder.glob("private/quiz/*.*")}
    capsys.readouterr()
    assert margins(*office.arguments(download), "--roster", worksheet, "--no-sandbox") == 1
    assert before == {path: path.read_bytes() for path in office.folder.glob("private/quiz/*.*")}
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("sign", "said"),
    [
        ("renumbered", "differently from the last one"),
        ("last week's", "as the worksheet of ps1 does"),
        ("named", "ends in another number"),
    ],
)
def test_another_worksheet_for_group_work_is_refused_until_confirmed(office, capsys, sign, said):
    def team(first):
        return sheet(row(first, "Ada King", group="Heron"), row(first + 1, "Bo Ray", group="Heron"))

    files = {folder("Heron", 1): office.right()}
    download = office.put("ML301-Week 2-57.zip", dated(files, 2))
    name = "Grades-ML301-Week 1-52.csv" if sign == "named" else "Grades-ML301-Week 2-57.csv"
    worksheet = office.put(name, team(30))
    if sign == "renumbered":
        office.receive(download, team(1))
    if sign == "last week's":
        office.refresh("--roster", worksheet)
        private = office.folder / "private"
        shutil.copytree(private / "quiz", private / "ps1")
        for name in ("roster.csv", "earlier-students.json", "reports.json", "given.json"):
            (private / "quiz" / name).unlink()

    message = refused(office, capsys, worksheet, download)
    assert said in message
    assert margins(*shlex.split(message.splitlines()[-1])[1:]) == 0
    office.grade("--roster", worksheet, "--no-sandbox", source=download)
    assert importers.moodle_marks(returned(office, "marks.csv")) == {"30": 70, "31": 70}
    assert "Removed" not in capsys.readouterr().out

    another = office.put("Grades-ML301-Week 3-61.csv", team(30))
    assert "ends in another number" in refused(office, capsys, another, download)


def test_a_class_list_does_not_erase_moodles_lateness(office, capsys):
    download = office.put("download.zip", dated({folder("Pia Arlo", 7): office.right()}, 2))
    office.receive(download, sheet(row(7, "Pia Arlo", LATE, TUESDAY)))
    plain = office.put("class.csv", "name\nPia Arlo\n")
    assert "would erase its lateness" in refused(office, capsys, plain, download)


@pytest.mark.parametrize("worksheet_first", [False, True])
def test_the_names_are_compared_across_two_commands(office, capsys, worksheet_first):
    download = office.put("ML301-Week 2-57.zip", dated({folder("Heron", 1): office.right()}, 2))
    worksheet = office.put("Grades-ML301-Week 1-52.csv", sheet(row(3, "Ada King", group="Heron")))
    start = ["grade", "quiz", "--course", office.folder, "--no-sandbox"]
    steps = [[download], ["--roster", worksheet]]
    first, second = reversed(steps) if worksheet_first else steps
    assert margins(*start, *first) == 0
    assert margins(*start, *second) == 1
    assert margins(*shlex.split(capsys.readouterr().err.splitlines()[-1])[1:]) == 0
    assert margins(*start, *second) == 0


@pytest.mark.parametrize("given_before", [False, True])
def test_an_older_worksheet_undoes_no_extension(office, capsys, given_before):
    """It shows its age by having been replaced, or else by Tom's earlier time."""
    files = {folder("Pia Arlo", 7): office.right(), folder("Tom Bex", 8): office.half()}
    old = sheet(row(7, "Pia Arlo", LATE, TUESDAY), row(8, "Tom Bex"))
    tom = row(8, "Tom Bex", time=MONDAY if given_before else WEDNESDAY)
    assert office.try_to_decide("penalty", "10") == 0
    if given_before:
        receive(office, files, old)
    receive(office, files, sheet(row(7, "Pia Arlo", EXTENDED, TUESDAY), tom), 3)
    capsys.readouterr()
    assert totals(receive(office, files, old)) == {"Pia Arlo": 7, "Tom Bex": 4}
    assert totals(office.refresh())["Pia Arlo"] == 7
    [command] = [line for line in capsys.readouterr().out.splitlines() if "--latest" in line]
    assert margins(*shlex.split(command)[1:]) == 0
    assert totals(office.marks())["Pia Arlo"] == 6


@pytest.mark.parametrize("in_teams", [False, True])
def test_each_tutor_groups_download_keeps_the_others_marks(office, capsys, in_teams):
    assert office.try_to_decide("penalty", "10") == 0
    for number, name, team in [(7, "Pia Arlo", "Heron"), (8, "Tom Bex", "Otter")] * 2:
        cells = {"group": team} if in_teams else {}
        files = {folder(team if in_teams else name, number): office.right()}
        marks = receive(office, files, sheet(row(number, name, LATE, TUESDAY, **cells)))
        assert importers.moodle_marks(returned(office, "marks.csv")) == {str(number): 60}
    assert totals(marks) == {"Pia Arlo": 6, "Tom Bex": 6}
    said = capsys.readouterr().out
    assert "only an earlier roster lists them: 'Pia Arlo'" in said and "Withdrawn" not in said


def test_a_change_of_group_is_named_as_the_cause(office, capsys):
    files = {folder("Heron", 1): office.right(), folder("Otter", 2): office.half()}
    receive(office, files, teams("Heron"))
    receive(office, files, teams("Otter"))
    [line] = causes(capsys)
    assert "Ben Lott" in line and "moved this student from Heron to Otter" in line


def test_a_student_deletes_the_newer_of_two_notebooks(office):
    kept = {folder("Pia Arlo", 7): office.half()}
    extra = folder("Pia Arlo", 7, "try.ipynb")
    both = dated(kept | {extra: office.right()}, 2, {extra: 3})
    office.receive(office.put("download.zip", both), sheet(row(7, "Pia Arlo")))
    marks = receive(office, kept, sheet(row(7, "Pia Arlo", ON_TIME, TUESDAY)))
    assert totals(marks) == {"Pia Arlo": 4}


@pytest.mark.parametrize(
    ("first", "changed", "then", "held"),
    [
        ((ON_TIME, MONDAY), False, (LATE, TUESDAY), "different versions"),  # last week's zip
        ((ON_TIME, MONDAY), True, None, "different versions"),
        ((ON_TIME, MONDAY), True, (ON_TIME, MONDAY), "different versions"),
        ((NOTHING, "-"), False, None, "shows no submission"),
        ((NOTHING, "-"), False, (ON_TIME, MONDAY), ""),
        ((ON_TIME, MONDAY), False, (ON_TIME, MONDAY), ""),
        ((ON_TIME, MONDAY), True, (LATE, TUESDAY), ""),
        ((DRAFT, MONDAY), False, (LATE, TUESDAY), ""),
    ],
)
def test_an_old_download_or_worksheet_holds_the_row(office, first, changed, then, held):
    """Another student's upload makes the second download differ, whatever Pia did."""
    name = folder("Pia Arlo", 7)
    tom = row(8, "Tom Bex")
    receive(office, {name: office.half()}, sheet(row(7, "Pia Arlo", *first), tom))
    work, day = (office.right(), 3) if changed else (office.half(), 2)
    files = {name: work, folder("Tom Bex", 8): office.right()}
    marks = receive(office, files, then and sheet(row(7, "Pia Arlo", *then), tom), day)
    imported = importers.moodle_marks(returned(office, "marks.csv"))
    assert held in marks["Pia Arlo"]["note"]
    assert imported.keys() == ({"8"} if held else {"7", "8"})

    fresh = sheet(row(7, "Pia Arlo", LATE, WEDNESDAY), tom)
    assert totals(receive(office, files | {name: office.right()}, fresh, 4))["Pia Arlo"] == 7


@pytest.mark.parametrize(("zone", "wait"), [(0, 0), (5, 0), (0, 3)])
@pytest.mark.parametrize("old", ["download", "worksheet"])
def test_the_classs_dates_show_an_old_file_on_the_first_run(office, old, zone, wait):
    """Pia hands in on the 3rd, and again, late, on the 5th. A fresh pair settles it.

    The worksheet's clock is `zone` hours ahead, and Uma submits `wait` hours after uploading.
    """
    days = {folder("Tom Bex", 8): 1, folder("Uma Cole", 9): 2}
    others = [
        row(8, "Tom Bex", time=january(1, 9 + zone)),
        row(9, "Uma Cole", time=january(2, 9 + zone + wait)),
    ]

    def run(is_download_old, is_worksheet_old):
        work, day = (office.half(), 3) if is_download_old else (office.right(), 5)
        files = dict.fromkeys(days, office.right()) | {folder("Pia Arlo", 7): work}
        files["Tom Bex_8_assignsubmission_onlinetext/onlinetext.html"] = "<p>Hello</p>"
        status, changed = (ON_TIME, 3) if is_worksheet_old else (LATE, 5)
        worksheet = sheet(row(7, "Pia Arlo", status, january(changed, 9 + zone)), *others)
        office.receive(office.put("download.zip", dated(files, day, days)), worksheet)
        return totals(office.marks())

    assert office.try_to_decide("penalty", "10") == 0
    first = run(old == "download", old == "worksheet")
    assert first == {"Pia Arlo": "held", "Tom Bex": "needs marking", "Uma Cole": 7}
    assert run(False, False)["Pia Arlo"] == 6


def test_a_files_date_alone_holds_no_row(office):
    """Pia's file is newer than her time, but the worksheet is newer still, so it is not old."""
    days = {folder("Pia Arlo", 7): 3, folder("Tom Bex", 8): 4, folder("Uma Cole", 9): 5}
    download = office.put("download.zip", dated(dict.fromkeys(days, office.right()), 0, days))
    others = [row(8, "Tom Bex", time=january(4)), row(9, "Uma Cole", time=january(5))]
    marks = office.receive(download, sheet(row(7, "Pia Arlo", time=MONDAY), *others))
    assert set(totals(marks).values()) == {7}


def test_a_mark_stands_when_moodle_opens_another_attempt_but_is_not_imported(office, capsys):
    files = {folder("Pia Arlo", 7): office.half(), folder("Tom Bex", 8): office.right()}
    receive(office, files, sheet(row(7, "Pia Arlo"), row(8, "Tom Bex")))
    after = sheet(row(7, "Pia Arlo", "Reopened - 2 days late -  - ", WEDNESDAY), row(8, "Tom Bex"))
    office.refresh("--roster", office.put("worksheet.csv", after))
    assert totals(office.decide("penalty", "10")) == {"Pia Arlo": 4, "Tom Bex": 7}
    assert importers.moodle_marks(returned(office, "marks.csv")) == {"8": 70}
    assert list(importers.moodle_feedback(returned(office, "feedback.zip"))) == ["8"]
    said = capsys.readouterr().out
    assert "new attempt that it has opened: 'Pia Arlo'" in said and "Withdrawn" not in said


def test_accepting_a_change_with_the_same_files_leaves_its_lateness_open(office):
    """Either the first worksheet was old, or the second download is."""
    files = {folder("Pia Arlo", 7): office.right()}
    receive(office, files, sheet(row(7, "Pia Arlo")))
    receive(office, files, sheet(row(7, "Pia Arlo", LATE, TUESDAY)))
    assert totals(office.decide("accept", "7")) == {"Pia Arlo": 7}
    assert totals(office.decide("penalty", "10")) == {"Pia Arlo": "held"}
    assert totals(office.decide("late", "7", "1")) == {"Pia Arlo": 6}


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(("older", "newer", "total"), [("", "LATE_", "held"), ("LATE_", "", 7)])
def test_canvas_changes_its_mind_about_one_upload(office, older, newer, total, reverse):
    assert office.try_to_decide("penalty", "10") == 0
    downloads = [(older, 2), (newer, 5)]
    for late, day in reversed(downloads) if reverse else downloads:
        download = dated({f"arlopia_{late}11_1_quiz.ipynb": office.right()}, day)
        marks = office.receive(office.put("submissions.zip", download), CANVAS)
    assert totals(marks)["Arlo, Pia"] == total


def test_a_download_that_was_zipped_again_has_no_dates_of_upload(office):
    receive(office, {folder("Pia Arlo", 7): office.right()}, None, day=3)
    old = {f"last week/{folder('Pia Arlo', 7)}": office.half()}
    assert totals(receive(office, old, None, day=9)) == {"Pia Arlo": "held"}


@pytest.mark.parametrize("upload", ["quiz-1.ipynb", "helper.py"])
def test_days_recorded_for_one_hand_in_do_not_cover_a_later_one(office, upload):
    office.receive({"arlopia_LATE_11_1_quiz.ipynb": office.half()}, CANVAS)
    office.decide("penalty", "10", "--per-day")
    assert totals(office.decide("late", "11", "1"))["Arlo, Pia"] == 3
    content = office.right() if upload.endswith("ipynb") else RIGHT["narrow"]
    assert totals(office.receive({f"arlopia_LATE_11_2_{upload}": content}))["Arlo, Pia"] == "held"
    assert totals(office.decide("late", "11", "3"))["Arlo, Pia"] == 4
    assert len(json.loads((office.folder / "private/quiz/decisions.json").read_bytes())) == 2


def test_moodles_days_count_for_work_that_came_after_a_decision(office):
    assert office.try_to_decide("penalty", "10", "--per-day") == 0
    receive(office, {folder("Pia Arlo", 7): office.half()}, sheet(row(7, "Pia Arlo", ON_TIME)))
    office.decide("late", "7", "0")
    later = sheet(row(7, "Pia Arlo", LATE, TUESDAY))
    assert totals(receive(office, {folder("Pia Arlo", 7): office.right()}, later, 3)) == {
        "Pia Arlo": 5
    }


def test_a_module_that_canvas_renamed_replaces_the_first(office):
    first = {
        "arlopia_11_1_quiz.ipynb": office.notebook(smallest=IMPORTS),
        "arlopia_11_2_helper.py": RIGHT["smallest"],
    }
    assert totals(office.receive(first, CANVAS))["Arlo, Pia"] == 4
    marks = office.receive({"arlopia_11_3_helper-1.py": "smallest_margin = None"})
    assert totals(marks)["Arlo, Pia"] == 0
    assert "helper.py (not used: a later upload replaced it)" in marks["Arlo, Pia"]["note"]


def test_a_new_maximum_in_the_gradebook_is_named(office, capsys):
    office.receive({"arlopia_11_1_quiz.ipynb": office.right()}, CANVAS)
    office.refresh("--roster", office.put("new.csv", CANVAS.replace("10.00", "5.00")))
    assert causes(capsys) == [
        "Changed: every mark for import. Cause: the gradebook's maximum is now 5, not 10."
    ]
    office.refresh()
    assert causes(capsys) == []


def test_a_changed_rubric_item_or_check_is_named_as_the_cause(office, capsys, monkeypatch):
    office.receive({"arlopia_11_1_quiz.ipynb": office.right(scale=PROOF)}, CANVAS)
    office.change_item("scale", "sign", 1, "No sign.")
    office.mark("arlopia_11", "scale", ["sign"])
    office.refresh()
    office.change_item("scale", "sign", 2, "No sign.")
    office.refresh()
    [line] = causes(capsys)
    assert "now 'No sign.' (-2)" in line and "no longer 'No sign.' (-1)" in line

    master = json.loads(office.master.read_bytes())
    check = cell(master, "narrow-margin")
    check["source"] = "".join(check["source"]) + "\nassert len(X_narrow) == 3"
    office.master.write_text(json.dumps(master))
    monkeypatch.setitem(RIGHT, "narrow", "three points")
    office.refresh()
    [line] = causes(capsys)
    assert "the master's code or data changed; narrow-margin from 3 to 0" in line


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_an_older_folders_table_is_read_after_a_spreadsheet_saved_it(office, capsys, encoding):
    office.receive({"Zoë/quiz.ipynb": office.right()})
    (office.folder / "private/quiz/returned.json").unlink()
    table = "student;status;total;note;id\r\nZoë;graded;7,5;;\r\n"
    (office.folder / "grades/quiz.csv").write_bytes(table.encode(encoding))
    office.refresh()
    [line] = causes(capsys)
    assert line.startswith("Lowered: Zoë, total from 7.5 to 7.")


def test_a_run_says_so_if_the_last_totals_are_lost(office, capsys):
    office.receive({"Zoë/quiz.ipynb": office.right()})
    assert "cannot name its changes" not in capsys.readouterr().out
    (office.folder / "private/quiz/returned.json").unlink()
    (office.folder / "grades/quiz.csv").unlink()
    office.refresh()
    assert "cannot name its changes" in capsys.readouterr().out


def test_a_penalty_that_only_an_older_table_shows_is_named_when_it_goes(office, capsys):
    office.receive({"arlopia_LATE_11_1_quiz.ipynb": office.right()}, CANVAS)
    office.decide("penalty", "10")
    (office.folder / "private/quiz/returned.json").unlink()
    capsys.readouterr()
    office.decide("undo", "1")
    assert causes(capsys) == [
        "Raised: Arlo, Pia, total from 6 to 7. Cause: no longer late penalty of 10% (-1)."
    ]


def test_a_decision_says_what_it_overrides_and_what_overrides_it(office, capsys):
    copies = {"ada/a.ipynb": office.half(), "ada/b.ipynb": office.right(scale=PROOF)}
    office.receive(copies | {"bo/quiz.ipynb": office.half()})
    office.decide("count", "ada/a.ipynb")
    newest = office.put("mail/ada.ipynb", office.right())
    assert totals(office.grade("--no-sandbox", "--latest", source=newest))["ada"] == 7
    assert "It overrides: count a.ipynb" in capsys.readouterr().out

    office.decide("excuse", "ada")
    office.decide("adjust", "ada", "1")
    assert "It has no effect until you undo this: excuse ada." in capsys.readouterr().out


def test_a_first_name_is_not_another_students_whole_name(office):
    marks = office.receive({"Lina/quiz.ipynb": office.right()}, "name\nLi Na\nLina Chen\n")
    assert set(totals(marks).values()) == {"held"}


def test_a_shell_reads_a_printed_command_as_it_was_meant(office, capsys):
    moved = Office(office.copy_to(office.root / "機械学習　2027\u00a0$A 'b' !c").root)
    name = "علی\u200cرضا O'Neil"
    moved.receive({folder(name, 7): moved.right()}, sheet(row(7, name, DRAFT)))
    [line] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("  margins")]
    script = f"margins() {{ printf '%s\\n' \"$@\"; }}\n{line}"
    words = subprocess.check_output(["sh", "-c", script], text=True).splitlines()
    assert words == shlex.split(line)[1:]
    assert margins(*words) == 0
    assert list(totals(moved.marks()).values()) == [7]
