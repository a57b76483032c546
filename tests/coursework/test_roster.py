"""Class lists, as they are really saved."""

import openpyxl
import pytest
from margins_instructor.grading.intake.roster_file import read_roster
from margins_instructor.platforms.base import Platform

from tests.coursework.office import CANVAS, as_bytes, worksheet


def read(tmp_path, content):
    (tmp_path / "roster.csv").write_bytes(as_bytes(content))
    return read_roster(tmp_path / "roster.csv")


def people(roster):
    return [(person.label, person.name, person.id) for person in roster.people]


@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("student\r\nada\r\n\r\n", ("ada", "ada", "")),
        ("Margins, 2027\n\nname\nAda King\n", ("Ada King", "Ada King", "")),
        ('name\n"King, Ada"\n', ("King, Ada", "King, Ada", "")),
        ("id;first_name;last_name\nal7;Ada;King\n", ("al7", "Ada King", "al7")),
        ("Identifier,Full name\nParticipant 21,Ada King\n", ("Ada King", "Ada King", "21")),
        ("ID,Vollständiger Name\nTeilnehmer/in7,Ada King\n", ("Ada King", "Ada King", "7")),
        ("Username,Role\nada,Student\n", ("ada", "", "ada")),
        ("OrgDefinedId,Last Name,First Name\n#007,King,Ada\n", ("Ada King", "Ada King", "007")),
        ("student,id,section\nAda King,7,A\nAda King,7,B\n", ("Ada King", "Ada King", "7")),
        ("Student,ID,Section\nAda King,7.0,A\nTotal,,\n", ("Ada King", "Ada King", "7")),
        ("student,score\nstudent1,5.5\n", ("student1", "student1", "")),
    ],
)
def test_who_is_listed(tmp_path, text, person):
    assert people(read(tmp_path, text)) == [person]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", ["", "Margins, spring 2027\r\n\r\n"])
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, encoding, separator, title):
    text = title + '"Name"|"ID"\r\n"Núñez, Zoë"| 7\r\n|\r\nAda King|8\r\n'.replace("|", separator)
    expected = [("7", "Núñez, Zoë", "7"), ("8", "Ada King", "8")]
    assert people(read(tmp_path, text.encode(encoding))) == expected


def test_a_workbook_is_a_roster_too(tmp_path):
    book = openpyxl.Workbook()
    for row in (["student", "id"], ["Ada King", 7]):
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert people(read_roster(tmp_path / "roster.xlsx")) == [("Ada King", "Ada King", "7")]


def test_the_platform_is_recognised(tmp_path):
    semicolons = CANVAS.replace(",", ";").replace("; ", ", ").replace('"', "").replace(".", ",")
    for text in (CANVAS, semicolons):
        roster = read(tmp_path, text)
        assert roster.platform is Platform.CANVAS
        assert [person.label for person in roster.people] == ["Arlo, Pia", "Bex, Tom", "Cole, Uma"]
    assert read(tmp_path, worksheet((7, "Pia Arlo"))).platform is Platform.MOODLE
    assert read(tmp_path, "Student,ID\nPia Arlo,7\n").platform is Platform.PLAIN


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "header"),
        ("ada\nbob", "header"),
        ("Nickname,Role\nada,Student\nbob,Student", "header"),
        ("student,id\n", "no student"),
        ('name\nAda\n"King\nBob', "Row 3"),
        ("name\nKing, Ada", "Row 2"),
        ("name,id\nAda King,7\nBo Lee,7", "'7' to both"),
    ],
)
def test_a_bad_roster_names_its_fault(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, content)
