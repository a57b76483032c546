"""The glossary's terms and symbols, from the comments in which the lessons give them.

<!-- term: epoch | One pass through all the training points. -->
<!-- symbol: $R$ | a bound on the norms of the points -->
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from margins_instructor.publish.contents.results import anchor
from nbformat import NotebookNode

from margin_lib.syllabus import Lesson
from scripts.generate.tables import with_rows

HEADING_OR_ENTRY = re.compile(r"(?m)^## (?P<section>.+)|<!-- *(?:term|symbol):(?s:.*?)-->")
ENTRY = re.compile(r"<!-- *(term|symbol): (.+?) \| (.+?) *-->")
LETTERS = re.compile(r"## Terms, ([A-Z]) to [A-Z]")  # the heading of one of the glossary's cells
SYMBOLS_HEADING = "| Symbol | Meaning | Lesson |"


@dataclass(frozen=True)
class Entry:
    kind: str
    name: str
    meaning: str
    lesson: Lesson
    section: str

    @property
    def alphabetical(self) -> str:
        """The name in capitals, without accents, and with a space for each dash."""
        plain = unicodedata.normalize("NFKD", re.sub("[-–]", " ", self.name))
        return re.sub("[^A-Z0-9 ]", "", plain.upper())


def with_entries(
    glossary: NotebookNode, lessons: Sequence[Lesson], notebooks: Mapping[str, NotebookNode]
) -> NotebookNode:
    """The rest of the glossary is written by hand, and stays as it is."""
    by_number = sorted(lessons, key=attrgetter("number"))
    found = [entry for lesson in by_number for entry in entries(lesson, notebooks[lesson.file])]
    _list_terms(glossary, [entry for entry in found if entry.kind == "term"])

    symbols = [entry for entry in found if entry.kind == "symbol"]
    rows = [[symbol.name, symbol.meaning, str(symbol.lesson.number)] for symbol in symbols]
    [notation] = [cell for cell in glossary.cells if cell.id == "notation"]
    notation.source = with_rows(notation.source, SYMBOLS_HEADING, rows)
    return glossary


def entries(lesson: Lesson, notebook: NotebookNode) -> Iterator[Entry]:
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    section = ""
    for found in HEADING_OR_ENTRY.finditer(text):
        if found["section"]:
            section = found["section"]
        elif entry := ENTRY.fullmatch(found[0]):
            kind, name, meaning = entry.groups()
            yield Entry(kind, name, meaning, lesson, section)
        else:
            form = "<!-- term: NAME | MEANING -->"
            raise ValueError(f"{lesson.file}: write {found[0]} on one line, in the form {form}")


def _list_terms(glossary: NotebookNode, terms: list[Entry]) -> None:
    """A term goes into the last cell whose first letter is not after its own."""
    headings = [(LETTERS.match(cell.source), cell) for cell in glossary.cells]
    cells = {}
    for heading, cell in headings:
        if heading:
            cell.source = f"{heading[0]}\n"
            cells[heading[1]] = cell
    for term in sorted(terms, key=attrgetter("alphabetical")):
        letter = max((letter for letter in cells if letter <= term.alphabetical), default="A")
        link = f"[lesson {term.lesson.number}]({term.lesson.file}#{anchor(term.section)})"
        cells[letter].source += f"\n- **{term.name}** ({link}). {term.meaning}"
