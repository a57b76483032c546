"""The page of definitions and results, made from the lessons' own statements and the glossary.

A statement is a quotation that starts in bold. Its proof starts `**Proof of Theorem 8.3`, anywhere
in the lesson, or else `**Proof`, before the next result.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from nbformat import NotebookNode, v4

from margin_lib.syllabus import LESSONS, Lesson

FILE = "results.ipynb"
GLOSSARY = "glossary.ipynb"
INTRODUCTION = """\
# Definitions and results

Every definition and theorem of the course, as its lesson states it. Each links to the section \
that proves or explains it. A result that is marked *cited* is not proved in this course.

To revise, cover a statement and say it aloud, with all its hypotheses. Then \
[practise](practice.ipynb) using it."""
PARAGRAPH = re.compile(r"(?m)^#{2,} .+|(?:^>.*\n?)+|^\*\*Proof\b[^*]*")
TITLE = re.compile(r"> \*\*([^*]+)\*\*")
RESULT = re.compile(r"theorem|proposition|lemma|corollary|bound|inequality|duality|cited", re.I)
TERM = re.compile(r"(?m)^- \*\*([^*]+)\*\* \(\[lesson (\d+)\]\([^\s]+\)\)\. (.+)")
SYMBOL = re.compile(r"(?m)^\| (\$.+?) \| (.+?) \| (\d+(?:, \d+)*) \|$")


@dataclass(frozen=True)
class Excerpt:
    """A statement, or the first words of a proof, with the heading that it is under."""

    text: str
    section: str

    @property
    def title(self) -> str:
        found = TITLE.match(self.text)
        return found[1] if found else ""

    @property
    def is_proof(self) -> bool:
        return self.text.startswith("**Proof")

    @property
    def is_result(self) -> bool:
        return bool(RESULT.search(self.title)) and not self.title.startswith("Definition")


def notebook(
    notebooks: Mapping[str, NotebookNode], lessons: Sequence[Lesson] = LESSONS
) -> NotebookNode:
    """The page for the lessons among these notebooks, which are by their file names."""
    glossary = _prose(notebooks[GLOSSARY]) if GLOSSARY in notebooks else ""
    cells = [v4.new_markdown_cell(INTRODUCTION, id="title")]
    for lesson in lessons:
        if lesson.file in notebooks:
            cells += _cells(lesson, list(_excerpts(notebooks[lesson.file])), glossary)
    return v4.new_notebook(cells=cells)


def _prose(notebook: NotebookNode) -> str:
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def _excerpts(notebook: NotebookNode) -> Iterator[Excerpt]:
    section = ""
    for text in PARAGRAPH.findall(_prose(notebook)):
        if text.startswith("#"):
            section = text.lstrip("#").strip()
        elif TITLE.match(text) or not text.startswith(">"):
            yield Excerpt(text.strip(), section)


def _cells(lesson: Lesson, excerpts: list[Excerpt], glossary: str) -> list[NotebookNode]:
    statements = [
        _statement(lesson, excerpts, place)
        for place, excerpt in enumerate(excerpts)
        if not excerpt.is_proof
    ]
    if not statements:
        return []
    heading = f"## {lesson.number}. {lesson.title}"
    terms = _other_terms(lesson, glossary, "".join(statements))
    text = "\n\n".join(filter(None, [heading, _symbols(lesson, glossary), *statements, terms]))
    return [v4.new_markdown_cell(text, id=f"lesson-{lesson.number}")]


def _statement(lesson: Lesson, excerpts: list[Excerpt], place: int) -> str:
    statement = excerpts[place]
    proof = _proof(excerpts, place) if statement.is_result else None
    if proof:
        source = f"*Proof:* {_link(lesson, proof.section)}"
    elif statement.is_result and "cited" not in statement.title:
        source = f"*Discussion:* {_link(lesson, statement.section)}"
    else:
        source = f"*From:* {_link(lesson, statement.section)}"
    text = statement.text.replace("](#", f"]({lesson.file}#")
    return f"{text}\n>\n> {source}"


def _proof(excerpts: list[Excerpt], place: int) -> Excerpt | None:
    name = re.split(r" \(|\.$", excerpts[place].title)[0]
    named = re.compile(rf"\*\*Proof of (the )?{re.escape(name)}(?!\w)", re.IGNORECASE)
    for excerpt in excerpts[place + 1 :]:
        if excerpt.is_result:
            break
        if excerpt.is_proof and not excerpt.text.startswith("**Proof of"):
            return excerpt
    return next((excerpt for excerpt in excerpts if named.match(excerpt.text)), None)


def _link(lesson: Lesson, section: str) -> str:
    if not section:
        return f"[{lesson.title}]({lesson.file})"
    return f"[{section}]({lesson.file}#{anchor(section)})"


def anchor(heading: str) -> str:
    """What follows # in a link to a heading of a notebook."""
    return quote(heading.replace(" ", "-"), safe=",?:")


def _symbols(lesson: Lesson, glossary: str) -> str:
    rows = [
        f"- {symbols}: {meaning}"
        for symbols, meaning, numbers in SYMBOL.findall(glossary)
        if str(lesson.number) in numbers.split(", ")
    ]
    return "\n".join(["**Symbols**\n", *rows]) if rows else ""


def _other_terms(lesson: Lesson, glossary: str, statements: str) -> str:
    """What the lesson defines in its running text, in the glossary's words."""
    entries = [
        f"- **{term}.** {meaning}".replace("..**", ".**")
        for term, number, meaning in TERM.findall(glossary)
        if int(number) == lesson.number and f"**{term}**".lower() not in statements.lower()
    ]
    return "\n".join(["**Other terms**\n", *entries]) if entries else ""
