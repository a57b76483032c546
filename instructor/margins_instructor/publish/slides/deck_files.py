"""A deck's Markdown file, divided into slides. docs/slides.md describes the format."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from markdown_it import MarkdownIt

HEADING = re.compile(r"(?P<level>##?) +(?P<title>.*?)(?: +\((?P<minutes>\d+) ?min(?:s|utes?)?\))?")
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
NOTES = "Notes:"
USUAL_MINUTES = 2


@dataclass(frozen=True)
class DeckLine:
    """`number` counts from 1. Inside a block of code, no line has a special meaning."""

    number: int
    text: str
    is_code: bool = False

    def starts(self, *prefixes: str) -> bool:
        return not self.is_code and self.text.startswith(prefixes)


@dataclass
class SlideText:
    """`line` is the number of its heading's line."""

    line: int
    title: str
    minutes: int
    is_cover: bool
    body: list[DeckLine] = field(default_factory=list)
    notes: list[DeckLine] = field(default_factory=list)

    @property
    def items(self) -> list[DeckLine]:
        """Each line that starts with @, and each stretch of Markdown between such lines."""
        items = []
        for is_reference, group in groupby(self.body, lambda line: line.starts("@")):
            lines = list(group)
            if is_reference:
                items += lines
            elif text := "\n".join(line.text for line in lines).strip("\n"):
                items.append(DeckLine(lines[0].number, text))
        return items

    @property
    def paragraphs_of_notes(self) -> list[str]:
        text = "\n".join(line.text for line in self.notes).removeprefix(NOTES)
        return [" ".join(each.split()) for each in text.split("\n\n") if each.strip()]


class DeckError(ValueError):
    """A mistake on one line of a deck."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line


def lectures(notebook: str, folder: Path) -> list[Path]:
    """The files of a notebook's decks, in order: 01_margins.md, 01_margins-2.md, and so on."""
    name = re.compile(rf"{re.escape(Path(notebook).stem)}(?:-(\d+))?\.md")
    matches = [(name.fullmatch(path.name), path) for path in folder.glob("*.md")]
    numbered = [(int(match[1] or 1), path) for match, path in matches if match]
    return [path for _, path in sorted(numbered)]


def divide(text: str) -> list[SlideText]:
    slides: list[SlideText] = []
    for line in _lines(text):
        if not line.is_code and (heading := HEADING.fullmatch(line.text)):
            minutes = int(heading["minutes"] or USUAL_MINUTES)
            slides.append(
                SlideText(line.number, heading["title"], minutes, heading["level"] == "#")
            )
        elif not slides:
            if line.text:
                raise DeckError(line.number, 'a deck starts with a heading, such as "# Margins"')
        elif slides[-1].notes or line.starts(NOTES):
            slides[-1].notes.append(line)
        else:
            slides[-1].body.append(line)
    if not slides:
        raise DeckError(1, "the deck has no slide. Add one, or delete the file")
    return slides


def _lines(text: str) -> list[DeckLine]:
    """A comment leaves its lines empty, so that the others keep their numbers."""
    text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    fences = [token.map for token in MarkdownIt().parse(text) if token.type == "fence"]
    code = {index for fence in fences if fence for index in range(*fence)}
    return [
        DeckLine(index + 1, line.rstrip(), index in code)
        for index, line in enumerate(text.split("\n"))
    ]
