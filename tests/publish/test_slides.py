"""The decks, without a browser. A formula stands here as its TeX, between angle marks."""

import re

import pytest
from margins_instructor.publish.contents import publications
from margins_instructor.publish.rendering import figures
from margins_instructor.publish.rendering.figures import Figures
from margins_instructor.publish.slides import deck_files, decks
from margins_instructor.publish.slides.blocks import PAUSE, BlockMaker

from margin_lib.syllabus import LESSONS

MOST_WORDS = 90  # on one slide, apart from formulas
VOTES = ("Vote:", "Predict:")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.topic)
def test_every_lesson_has_lectures_of_50_minutes(lesson, monkeypatch):
    monkeypatch.setattr(figures, "_cropped", lambda image, box: b"")  # no picture is looked at
    notebook = publications.choose([lesson.number], []).notebooks[lesson.file]
    maker = BlockMaker(notebook.cells, Figures(), lambda *_: "")
    lectures = [
        decks.read(path, maker) for path in deck_files.lectures(lesson.file, publications.DECKS)
    ]
    assert lectures[0][0].title == lesson.title
    for found in lectures:
        assert sum(slide.minutes for slide in found) == 50
        assert found[0].is_cover
        assert "Leave as reading" in " ".join(found[0].notes)
        assert any(slide.title.startswith(VOTES) for slide in found)
        for slide in found:
            html = " ".join(block.html for step in slide.steps for block in step)
            words = re.findall(r"[a-z']{2,}", re.sub("<.*?>", "", html), re.I)
            assert len(words) <= MOST_WORDS, slide.title
            assert slide.notes and slide.minutes > 0, slide.title
            if slide.title.startswith(VOTES) or re.search(r"\b[Aa]sk\b", " ".join(slide.notes)):
                assert slide.is_cover or "Answer:" in " ".join(slide.notes), slide.title
            if slide.title.endswith("?") and not slide.title.startswith((*VOTES, "Lab:")):
                assert slide.is_cover or PAUSE in slide.blocks, f"{slide.title} shows its answer"
