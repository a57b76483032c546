"""A lecturer's own deck. A formula stands here as its TeX, between angle marks."""

import re
from dataclasses import replace

import nbformat
import pytest
from margins_instructor.publish import stamps
from margins_instructor.publish.contents import publications
from margins_instructor.publish.rendering.figures import Figures
from margins_instructor.publish.slides import decks, upgrade
from nbformat import v4

from margin_lib import course
from margin_lib.cli import main
from margin_lib.syllabus import LESSONS

LESSON = LESSONS[0]
TEXT = """## A heading

<!-- name: opening -->

Before it, see [lesson 2](02_max_margin_min_norm.ipynb).

> **Theorem 1.1 (Ada; cited).** For $w$, we have
> $$a = b .$$

> **Definition.** A **wide band** is wide.

So

<!-- name: result -->

$$c = d . \\qquad \\blacksquare$$"""


def render(tex, displayed):
    return f"«{tex.strip()}»"


@pytest.fixture
def mine(tmp_path):
    printed = [v4.new_output("stream", text=text) for text in ("1 < 2\n", "three\n")]
    code = v4.new_code_cell("print(secret)", id="code", outputs=printed, metadata={"tags": ["sum"]})
    notebook = v4.new_notebook(cells=[v4.new_markdown_cell(TEXT, id="text"), code])
    notebooks = {LESSON.file: notebook}
    return publications.Publication(tmp_path, [LESSON], [LESSON], [], notebooks, {}, decks=tmp_path)


def build(mine, text=None):
    if text is not None:
        (mine.decks / "01_margins.md").write_text(text, encoding="utf-8")
    return {name: page.decode() for name, page in decks.files(mine, Figures(), render).items()}


def deck(mine, text):
    return build(mine, text)["slides/01_margins.html"]


@pytest.mark.parametrize(
    ("line", "shown", "hidden"),
    [
        ("@quote Theorem 1.1", "«a = b .»", "c = d"),
        ("@quote ada", "«a = b .»", "is wide"),
        ("@quote wide band", "is wide", "Theorem"),
        ("@formula Theorem 1.1", "«a = b»", "Theorem"),
        ("@formula result", "«c = d»", "a = b"),
        ("@paragraph opening", "see lesson 2.", ".ipynb"),
        ("@printed sum containing 1 < 2", "1 &lt; 2", "three"),
        ("@code sum", "print(secret)", "1 &lt; 2"),
        ("Let $x$, then", "«x»,</span> then", "Theorem"),
        ("```\n# a comment\n@cache\n```", "# a comment\n@cache", "<h1>"),
        ("Kept\n<!--\n## Dropped\n@quote gone\n-->", "Kept", "Dropped"),
    ],
)
def test_a_slide_shows_only_what_it_names(mine, line, shown, hidden):
    page = deck(mine, f"## A title\n\n{line}\n")
    assert shown in page
    assert hidden not in page


def test_a_new_formula_in_the_lesson_changes_no_slide(mine):
    before = deck(mine, "## A title\n@formula result")
    text = mine.notebooks[LESSON.file].cells[0]
    text.source = text.source.replace("So\n", "$$e = f$$\n\nSo\n")
    assert deck(mine, "## A title\n@formula result") == before


def test_the_notes_have_the_times_and_stay_text(mine):
    page = deck(
        mine, "\ufeff# Hello\r\n## a < b (5 min)\r\nOne\n@pause\nTwo\nNotes: <i>\nand\n\n@x"
    )
    assert "Minutes 2 to 7 of 7." in page
    assert "<tr><td>2</td><td>a &lt; b</td></tr>" in page
    assert "<p>&lt;i&gt; and</p>\n<p>@x</p>" in page
    assert re.search(r'One</p>\s*</div>\s*<div class="step fragment"[^>]*>\s*<p>Two', page)


def test_the_title_slide_has_the_editions_identity(mine):
    page = deck(replace(mine, title="Maths <3", lecturer="A. Lovelace"), "# Hello")
    assert "Maths &lt;3<br>A. Lovelace" in page


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("## T\n<!--\n-->\n@formula reslt", 4, 'The nearest is "@formula result"'),
        ("## T\n@picture gone", 2, "delete this line or its slide"),
        ("## T\n@printed sum", 2, "fits 2 parts of the lesson, in cell 2"),
        ("## T\n\n@formula", 3, "@KIND NAME"),
        ("## T\n@theorem 1.1", 2, "The kinds are quote,"),
        ("\nWords\n## T", 2, "starts with a heading"),
        ("", 1, "has no slide"),
    ],
)
def test_a_mistake_stops_the_build_with_its_file_and_line(mine, text, line, reason):
    with pytest.raises(ValueError, match=f"01_margins.md, line {line}: .*{re.escape(reason)}"):
        deck(mine, text)


def test_a_dropped_section_names_every_slide_that_showed_it(mine):
    del mine.notebooks[LESSON.file].cells[0]
    with pytest.raises(ValueError, match=r"line 2: .*\n.*line 6: "):
        deck(mine, "## A\n@quote Ada\n## B\n@code sum\n## C\n@formula result")


def test_a_lesson_has_any_number_of_decks(mine, capsys):
    assert build(mine) == {}
    for name in "01_margins-10", "01_margins-2", "01_margins", "01_margin":
        (mine.decks / f"{name}.md").write_text("# Hello")
    pages = build(mine)
    assert list(pages) == [f"slides/01_margins{end}.html" for end in ("", "-2", "-10")]
    assert "lecture 2 of 3" in pages["slides/01_margins-2.html"]
    assert "01_margin.md is left out" in capsys.readouterr().err


def test_a_picture_after_a_pause_waits_with_its_words(tmp_path):
    ours = replace(publications.choose([1], []), decks=tmp_path)
    page = deck(ours, "## T\nWhich?\n@pause\nHint\n@pause\n@picture three-classifiers\nThis one.")
    assert 'class="picture fragment" data-fragment-index="2"' in page
    assert re.search(r'data-fragment-index="2">\s*<p>This one', page)


def old_slide(title, *show):
    return {"title": title, "minutes": 3, "notes": "Mine.\nAll mine.", "show": list(show)}


def test_slides_in_metadata_stop_the_build_until_they_are_moved(mine, capsys):
    notebook, path = mine.notebooks[LESSON.file], mine.folder / LESSON.file
    text, code = notebook.cells
    text.source = re.sub("<!--.*-->\n\n", "", TEXT)
    text.metadata.slides = [old_slide("Hello"), old_slide("Two", "@formula 2", "@pause", "@quote")]
    code.metadata = {"slides": [old_slide("Three", "@printed 2", "@paragraph of text", "Words")]}
    notebook = mine.notebooks[LESSON.file] = nbformat.from_dict(notebook)
    stamps.stamp(notebook)
    nbformat.write(notebook, path)
    with pytest.raises(ValueError, match="margins decks"):
        deck(mine, "# Ours")

    for _ in range(2):
        main(["decks", str(mine.folder), str(mine.decks)])
    assert "No notebook" in capsys.readouterr().out
    notebook = mine.notebooks[LESSON.file] = nbformat.read(path, 4)
    assert stamps.changed_code(notebook) == []
    ours, theirs = build(mine).values()
    assert "<h1>Ours</h1>" in ours
    expected = "<h1>Hello.*«c = d».*fragment.*«a = b .».*three.*Before it.*Words.*<p>All mine"
    assert re.search(expected, theirs, re.DOTALL)
    assert "1 &lt; 2" not in theirs


def test_a_slide_that_cannot_be_moved_is_not_lost(mine):
    notebook, path = mine.notebooks[LESSON.file], mine.folder / LESSON.file
    notebook.cells[0].metadata.slides = [old_slide("Gone", "@formula 9"), {"titel": "Misspelt"}]
    nbformat.write(notebook, path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="left as it was"):
        upgrade.move_all(mine.folder, mine.decks)
    assert path.read_bytes() == before

    notebook.cells[0].metadata.slides.pop()
    course.write_whole(path, nbformat.writes(notebook).encode())
    upgrade.move_all(mine.folder, mine.decks)
    assert "@formula 9" in (mine.decks / "01_margins.md").read_text()
