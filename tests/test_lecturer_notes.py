"""The notes at the top of a lesson's deck, which no student may see."""

import pytest
from margins_instructor import lecturer_notes
from margins_instructor.publish.edition import upkeep
from margins_instructor.publish.slides import deck_files

from margin_lib.syllabus import LESSONS, CoursePart

FIRST = LESSONS[0]
NOTES = '<!-- For the lecturer\ngoal = "add"\nmisconceptions = []\nanswer_with = "A lab"\n'


def deck_of(lesson, folder):
    return (folder / lesson.file).with_suffix(".md")


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edition")
    upkeep.new(folder)
    return folder


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.topic)
def test_neither_a_slide_nor_an_edition_has_the_notes(lesson, edition):
    notes = lecturer_notes.read(lesson)
    assert bool(notes.exam) == (lesson.part is not CoursePart.HOW_TO)
    secret = notes.exam.scheme[0] if notes.exam else notes.goal
    ours = deck_of(lesson, lecturer_notes.DECKS).read_text(encoding="utf-8")
    copied = deck_of(lesson, edition / "decks").read_text(encoding="utf-8")
    lines = [line.text for slide in deck_files.divide(ours) for line in slide.body + slide.notes]
    assert secret in ours
    assert secret not in "\n".join(lines)
    assert secret not in copied
    assert copied.startswith("# ") and ours.endswith(copied)


@pytest.mark.parametrize(
    ("top", "words"),
    [
        ("", "must start with a comment"),
        (f"{NOTES}minutes 6\n-->\n", "line 5"),
        (f"{NOTES}[exam]\nminutes = 6\ntext = 'Prove it.'\n-->\n", "scheme"),
    ],
    ids=["no notes", "not TOML", "no scheme"],
)
def test_a_mistake_in_the_notes_is_named(top, words, tmp_path, monkeypatch):
    monkeypatch.setattr(lecturer_notes, "DECKS", tmp_path)
    deck_of(FIRST, tmp_path).write_text(f"{top}# Margins\n")
    with pytest.raises(ValueError, match=words):
        lecturer_notes.read(FIRST)
