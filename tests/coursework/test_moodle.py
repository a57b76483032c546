"""What Moodle says of a submission is used, and what goes back changes only our marks."""

import pytest
from margins_instructor.platforms import moodle_worksheet
from margins_instructor.platforms.base import Report, RosterTable

from tests.coursework import importers
from tests.coursework.classroom import margins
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
    row,
    sheet,
)
from tests.coursework.office import SCAN, totals

GRADED = "Friday, 1 January 2027, 9:19 AM"
CLASS = [
    row(13, "Ada King"),
    row(18, "Ben Lott", LATE, TUESDAY),
    row(11, "Cleo Marsh", EXTENDED, WEDNESDAY),
    row(12, "Dev Okoro", ON_TIME, WEDNESDAY, due="Thursday, 31 December 2026, 5:00 PM"),
    row(16, "Fay Hart", "No submission - Graded -  - ", "-", grade="7.3", comment="See my notes."),
    row(14, "Gus Drew", DRAFT),
    row(15, "Zoë O'Neil", graded=GRADED, comment="See this page.   "),
    row(
        17,
        "Ivo Tarn",
        "Submitted for grading - 2 hours late - Extension granted until: Tuesday, 29 December "
        "2026, 5:00 PM -  - ",
        "Tuesday, 29 December 2026, 7:00 PM",
    ),
]


def returned(office, name):
    return (office.folder / "return/quiz" / name).read_bytes()


def receive(office, files, worksheet, day=2):
    return office.receive(office.put("download.zip", dated(files, day)), worksheet)


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("due", [[], ["--due", "2026-12-28 17:00"]])
def test_lateness_extensions_overrides_and_drafts(office, capsys, blind, due):
    files = {
        folder("Participant" if blind else one["name"], one["number"]): office.right()
        for one in CLASS
        if one["time"] != "-"
    }
    receive(office, files, sheet(*CLASS, blind=blind, maximum="100.0"))
    office.decide("penalty", "10", "--per-day", *due)
    marks = {"13": 70, "18": 50, "11": 70, "12": 70, "15": 70, "17": 60}
    assert importers.moodle_marks(returned(office, "marks.csv")) == marks
    assert importers.moodle_feedback(returned(office, "feedback.zip")).keys() == marks.keys()
    said = capsys.readouterr().out
    assert "Moodle has it as a draft" in said
    assert said.index("1. In Moodle, upload marks.csv") < said.index("2. Only then upload feedback")

    office.decide("accept", "14")
    assert importers.moodle_marks(returned(office, "marks.csv")) == marks | {"14": 70}
    if blind:  # the names are revealed, and the same files come under them
        named = {folder(one["name"], one["number"]): office.right() for one in CLASS[:2]}
        assert totals(receive(office, named, sheet(*CLASS)))["Ben Lott"] == 5


@pytest.mark.parametrize("numbers", [(1, 4, 2, 9, 3), (30, 28, 29, 33, 36)])
def test_a_teams_feedback_goes_by_the_teams_number(office, capsys, numbers):
    ada, ben, dev, eli, gus = numbers
    worksheet = sheet(
        row(ada, "Ada King", group="Heron"),
        row(ben, "Ben Lott", group="Heron"),
        row(dev, "Dev Okoro", LATE, TUESDAY, group="Otter"),
        row(eli, "Eli Rand", LATE, TUESDAY, group="Otter"),
        row(gus, "Gus Drew", group="Default group"),
    )
    files = {
        folder("Heron", 1): office.right(),
        folder("Otter", 2): office.half(),
        folder("Default group", None): office.right(),
    }
    receive(office, files, worksheet)
    office.decide("penalty", "10")
    office.decide("adjust", "Ben Lott", "-2", "--reason", "a private matter")
    marks = dict(zip(map(str, numbers), (70, 50, 30, 30, 70), strict=True))
    assert importers.moodle_marks(returned(office, "marks.csv")) == marks
    sent = importers.moodle_feedback(returned(office, "feedback.zip"))
    assert sorted(sent) == ["1", "2"]
    heron, otter = sent["1"][1].decode(), sent["2"][1].decode()
    assert "for Otter" in otter and "3 out of 10" in otter and "penalty of 10%" in otter
    assert "for Heron" in heron and "Your own mark is in the gradebook" in heron
    assert not any(words in heron for words in ("private matter", "Ben", "Ada", "5 out of 10"))
    assert "send the page in feedback/ to: Gus Drew" in capsys.readouterr().out


def test_mail_in_group_work_goes_to_no_other_team(office, capsys):
    worksheet = sheet(
        row(1, "Ada King", group="Heron"), row(2, "Bo Ray", NOTHING, "-", group="Elk")
    )
    receive(office, {folder("Heron", 2): office.right()}, worksheet)
    office.receive(office.put("mail/Bo Ray.ipynb", office.half()))
    assert importers.moodle_marks(returned(office, "marks.csv")) == {"1": 70, "2": 40}
    [(_, page)] = importers.moodle_feedback(returned(office, "feedback.zip")).values()
    assert b"for Heron" in page
    assert "send the page in feedback/ to: Bo Ray" in capsys.readouterr().out


def test_groups_whose_names_differ_only_by_punctuation_stay_apart(office):
    worksheet = sheet(row(1, "Ada King", group="Team 1.1"), row(2, "Bo Ray", group="Team 11"))
    files = {folder("Team 1.1", 5): office.right(), folder("Team 11", 6): office.half()}
    assert totals(receive(office, files, worksheet)) == {"Ada King": 7, "Bo Ray": 4}


STATES = {
    "early": (ON_TIME, MONDAY),
    "late": (LATE, TUESDAY),
    "forgiven": (EXTENDED, TUESDAY),
    "draft": (DRAFT, "Sunday, 27 December 2026, 9:00 AM"),
    "late draft": ("Draft (not submitted) - 2 days late -  - ", WEDNESDAY),
    "empty": (NOTHING, "-"),
    "resaved": (LATE, "02/01/2027 16:11"),  # by a spreadsheet: in January or in February
}


@pytest.mark.parametrize(
    ("steps", "total"),
    [
        # The last copy counts, by the worksheets or by the zip's dates, in any order of grading.
        ("best+early, worse+late", 2),
        ("worse+late, best+early", 2),
        ("worse+early, best+late", 5),
        ("best@2, worse@3", 4),
        ("worse@3, best@2", 4),
        ("best@2, worse@3, best@4", 7),
        ("best+early, worse+late, best+late", 2),
        ("best, worse", "held"),
        ("best@3+early, worse@2+late", "held"),
        # A time belongs to the copy that came with it, or to the only one without.
        ("best+early, blank+late", 7),
        ("best@2+early, best@3+late", 7),
        ("best+early, best+late", "held"),
        ("worse@2+draft, worse@2+early, best@3+early", "held"),
        ("best, +late", 5),
        ("worse@2+early, best@3, +late", 5),
        ("best@2, blank@3, +early", 7),
        ("best@2, blank@3, +late", "held"),
        ("worse@2+early, best@3+early", "held"),
        ("best+resaved", 5),
        ("best+empty", "held"),
        # Moodle's newest word stands.
        ("best+late, +forgiven", 7),
        ("best+early, +late", "held"),
        ("best@2+early, +late, best@3+late", 7),
        ("best+early, +empty", "held"),
        ("best+draft, best+early", 7),
        ("best+early, best+draft", 7),
        ("best+draft, best+late", 5),
        ("best+early, worse+late draft", "held"),
    ],
)
def test_what_counts_after_several_downloads(office, steps, total):
    """A step is a copy, the day on which the zip says it was uploaded, and a worksheet."""
    copies = {"best": office.right(), "worse": office.half(), "blank": office.notebook()}
    assert office.try_to_decide("penalty", "20") == 0
    for step in steps.split(", "):
        download, _, state = step.partition("+")
        copy, _, day = download.partition("@")
        worksheet = sheet(row(7, "Pia Arlo", *STATES[state])) if state else None
        if copy:
            receive(office, {folder("Pia Arlo", 7): copies[copy]}, worksheet, int(day or 2))
        else:
            office.refresh("--roster", office.put("worksheet.csv", worksheet))
    assert totals(office.marks()) == {"Pia Arlo": total}


def test_a_penalty_asks_for_the_worksheet(office, capsys):
    receive(office, {folder("Pia Arlo", 7): office.right()}, "name\nPia Arlo\n")
    office.decide("penalty", "10")
    assert "worksheet shows whether 'Pia Arlo' were late" in capsys.readouterr().out


def test_a_scan_is_part_of_the_hand_in(office):
    notebook = {folder("Pia Arlo", 7): office.right()}
    first = notebook | {folder("Pia Arlo", 7, "wrong.pdf"): SCAN}
    receive(office, first, sheet(row(7, "Pia Arlo")))
    office.decide("penalty", "10")
    second = notebook | {folder("Pia Arlo", 7, "right.pdf"): b"%PDF better"}
    note = receive(office, second, sheet(row(7, "Pia Arlo", LATE, TUESDAY)))["Pia Arlo"]["note"]
    assert "late penalty of 10%" in note
    assert "wrong.pdf (not used: a later upload replaced it)" in note
    assert "right.pdf (not a notebook: shown to the marker)" in note


def test_an_accepted_draft_is_held_again_when_it_changes(office):
    receive(office, {folder("Pia Arlo", 7): office.half()}, sheet(row(7, "Pia Arlo", DRAFT)))
    assert totals(office.decide("accept", "Pia Arlo")) == {"Pia Arlo": 4}
    later = sheet(row(7, "Pia Arlo", DRAFT, TUESDAY))
    marks = receive(office, {folder("Pia Arlo", 7): office.right()}, later)
    assert totals(marks) == {"Pia Arlo": "held"}


@pytest.mark.parametrize(
    ("status", "time", "expected"),
    [
        ("Zur Bewertung abgegeben -  - ", "Dienstag, 29. Dezember 2026, 20:00", {}),
        (
            "Zur Bewertung abgegeben - 1 Tag 3 Stunden zu spät - Bewertet -  - ",
            "Dienstag, 29. Dezember 2026, 20:00",
            {"late": 2, "judged": True},
        ),
        (
            "Remis pour évaluation - En retard de 5 min 2 s -  - ",
            "mardi 29 décembre 2026, 20:00",
            {"late": 1, "judged": True},
        ),
        (
            "Enviado para calificar - Prórroga hasta: jueves, 31 de diciembre de 2026, 17:00 -  - ",
            "martes, 29 de diciembre de 2026, 20:00",
            {"judged": True},
        ),
        ("Brouillon (non remis) -  - ", "mardi 29 décembre 2026, 20:00", {"draft": True}),
        ("草稿（尚未繳交） -  - ", "2026年12月29日 星期二 20:00", {"draft": True}),
    ],
)
def test_a_status_in_any_language(status, time, expected):
    cells = ["Osallistuja 7", "Pia Arlo", "p@example.org", status, "", "10,00", "Ja", time, "-", ""]
    reports = moodle_worksheet.reports(RosterTable(list("abcdefghij"), [cells]))
    assert reports == {"7": Report("2026-12-29T20:00:00", **expected)}


def test_a_second_upload_in_german(office, capsys):
    worksheet = (
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
        'Teilnehmer/in7,Pia Arlo,Zur Bewertung abgegeben - Bewertet -  - ,"6,000","15,000",Ja,'
        '"Montag, 28. Dezember 2026, 12:00","Samstag, 2. Januar 2027, 09:21",Gut\n'
    )
    receive(office, {folder("Pia Arlo", 7): office.right()}, worksheet)
    marks = returned(office, "marks.csv")
    assert marks.decode().splitlines() == [
        "ID,Vollständiger Name,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)",
        'Teilnehmer/in7,Pia Arlo,"10,50","15,000",2027-01-02 09:21:00',
    ]
    assert "raises the mark of Pia Arlo from 6.00 to 10.50" in capsys.readouterr().out

    wrong = ["--roster", office.put("marks.csv", marks), "--no-sandbox"]
    assert margins("grade", "quiz", "--course", office.folder, *wrong) == 1
    assert "is a file of marks for import" in capsys.readouterr().err


def test_a_grade_that_moodle_shows_rounded_is_no_change(office, capsys):
    worksheet = sheet(row(7, "Pia Arlo", grade="10.9"), maximum="15.5")
    receive(office, {folder("Pia Arlo", 7): office.right()}, worksheet)
    assert importers.moodle_marks(returned(office, "marks.csv")) == {"7": 10.85}
    assert "The import" not in capsys.readouterr().out
