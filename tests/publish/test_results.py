"""The page of definitions and results, against the lessons that it is made from."""

import re
from urllib.parse import unquote

import nbformat
from margins_instructor.publish.contents import results
from nbformat import v4

from margin_lib.course import notebooks_folder
from margin_lib.syllabus import LESSONS

NOTEBOOKS = notebooks_folder()
FIRST = LESSONS[0].file


def prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def page_for(*sources):
    lesson = v4.new_notebook(cells=[v4.new_markdown_cell(source) for source in sources])
    return prose(results.notebook({FIRST: lesson}))


def test_every_statement_is_there_and_every_numbered_result_leads_to_its_proof():
    page = prose(nbformat.read(NOTEBOOKS / results.FILE, 4))
    lessons = {each.file: prose(nbformat.read(NOTEBOOKS / each.file, 4)) for each in LESSONS}
    for text in lessons.values():
        for line in re.findall(r"(?m)^> \*\*.*", text):
            assert line.partition("](#")[0] in page
    for quotation in page.split("\n\n"):
        numbered = re.match(r"> \*\*(\w+ \d+\.\d+\w?)", quotation)
        if not numbered or "cited" in quotation.split("**")[1]:
            continue
        label, file, anchor = re.search(r"> \*(\w+):\* \[.*\]\((.*)#(.*)\)$", quotation).groups()
        heading = f"{unquote(anchor)}\n"
        sections = re.split(r"(?m)^#+ ", lessons[file])
        [section] = [each for each in sections if each.replace(" ", "-").startswith(heading)]
        if label == "Proof":
            assert "**Proof" in section
        else:  # it is derived first, and stated afterwards
            derivation, after = section.split(numbered[0])
            assert "prove" in derivation
            assert "**Proof" not in after
            assert f"Proof of {numbered[1]}" not in lessons[file]


def test_a_result_links_to_its_own_proof_and_never_to_another():
    page = page_for(
        "## One\n\n> **Theorem 1.1 (late).** A.\n\n> **Lemma (cited).** B.",
        "## Two\n\n> **A bound.** C, as [above](#One).\n\n> **Theorem 1.10.** D.",
        "**Proof of Theorem 1.10.** Here.",
        "## Far (optional)\n\n**Proof of Theorem 1.1.** There.\n\n> Only a quotation.",
    )
    assert re.findall(r"> \*(\w+):\* .*#(.*)\)", page) == [
        ("Proof", "Far-%28optional%29"),
        ("From", "One"),
        ("Discussion", "Two"),
        ("Proof", "Two"),
    ]
    assert f"[above]({FIRST}#One)" in page
    assert "Only a quotation" not in page


def test_nothing_comes_from_a_lesson_that_is_not_given():
    given = {name: nbformat.read(NOTEBOOKS / name, 4) for name in (FIRST, results.GLOSSARY)}
    page = prose(results.notebook(given))
    assert set(re.findall(r"\d\d_\w+\.ipynb", page)) == {FIRST}
    assert "**band.**" in page
    assert "Rademacher" not in page
