"""The lessons' decks on reveal.js, each from one Markdown file."""

import sys
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, takewhile
from pathlib import Path

from margin_lib.syllabus import Lesson
from margins_instructor.publish.addresses import page_of
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.folder import Files
from margins_instructor.publish.rendering.figures import Figures
from margins_instructor.publish.rendering.formulas import Render
from margins_instructor.publish.rendering.unchanged import made_from
from margins_instructor.publish.slides import upgrade
from margins_instructor.publish.slides.blocks import PAUSE, Block, BlockMaker
from margins_instructor.publish.slides.deck_files import DeckError, SlideText, divide, lectures
from margins_instructor.publish.templates import fill

# Words go under a picture of at least this aspect, and beside any other. One line needs less room.
WIDE = 2.0
WIDE_FOR_ONE_LINE = 1.5


@dataclass(frozen=True)
class Slide:
    """`title` is plain text, as are `notes`: the speaker's window cannot show formulas."""

    title: str
    minutes: int
    notes: list[str]
    blocks: list[Block]
    is_cover: bool

    @property
    def picture(self) -> Block | None:
        return next((block for block in self.blocks if block.aspect), None)

    @property
    def pauses_before_picture(self) -> int:
        return sum(
            block is PAUSE for block in takewhile(lambda block: not block.aspect, self.blocks)
        )

    @property
    def steps(self) -> list[list[Block]]:
        """All but the picture, divided at each pause."""
        steps: list[list[Block]] = [[]]
        for block in self.blocks:
            if block is PAUSE:
                steps.append([])
            elif not block.aspect:
                steps[-1].append(block)
        return steps

    @property
    def lines(self) -> int:
        return sum(map(len, self.steps))

    @property
    def layout(self) -> str:
        """Its class in static/slides.css."""
        if self.is_cover:
            return "cover"
        if not self.picture:
            return "words"
        if self.picture.is_lab:
            return "lab"
        wide = WIDE if self.lines > 1 else WIDE_FOR_ONE_LINE
        return "beside" if self.lines and self.picture.aspect < wide else "under"


def addresses(publication: Publication, notebook: str) -> list[str]:
    """Where a lesson's decks are, from the top of the site."""
    if not any(lesson.file == notebook for lesson in publication.lessons):
        return []
    return [f"slides/{page_of(path.name)}" for path in _decks(publication, notebook)]


def files(publication: Publication, figures: Figures, render: Render) -> Files:
    """The decks, by their addresses. One error names every slide that has a mistake."""
    _refuse_slides_in_metadata(publication)
    decks: Files = {}
    mistakes = []
    for lesson in publication.lessons:
        make = partial(_pages, publication, lesson, figures, render)
        pages, wrong = made_from(publication, lesson.file, figures, "decks", make)
        decks |= {address: page.encode() for address, page in pages.items()}
        mistakes += wrong
    if mistakes:
        raise ValueError("\n".join(["The slides need a correction.", *mistakes]))
    _warn_of_decks_with_no_lesson(publication)
    return decks


def _pages(
    publication: Publication, lesson: Lesson, figures: Figures, render: Render
) -> tuple[dict[str, str], list[str]]:
    """A lesson's decks by their addresses, and the mistakes in any others."""
    pages = {}
    mistakes = []
    maker = BlockMaker(publication.notebooks[lesson.file].cells, figures, render)
    paths = _decks(publication, lesson.file)
    for index, address in enumerate(addresses(publication, lesson.file)):
        try:
            slides = read(paths[index], maker)
        except ValueError as error:
            mistakes.append(str(error))
        else:
            pages[address] = _html(publication, lesson, slides, index + 1, len(paths))
    return pages, mistakes


def _decks(publication: Publication, notebook: str) -> list[Path]:
    """If there is a lesson trees-2.ipynb, then trees-2.md is its deck and no part of trees."""
    others = {Path(lesson.file).stem for lesson in publication.syllabus if lesson.file != notebook}
    return [path for path in lectures(notebook, publication.decks) if path.stem not in others]


def _refuse_slides_in_metadata(publication: Publication) -> None:
    names = [name for name, each in publication.notebooks.items() if upgrade.has_slides(each)]
    if names:
        raise ValueError(
            f"Slides are now Markdown files, but some are still in the cells of {', '.join(names)}."
            f'\nTo move them, run: margins decks "{publication.folder}" "{publication.decks}"'
        )


def _warn_of_decks_with_no_lesson(publication: Publication) -> None:
    notebooks = [lesson.file for lesson in publication.syllabus]
    notebooks += [path.name for path in publication.folder.glob("*.ipynb")]
    claimed = {path for notebook in notebooks for path in lectures(notebook, publication.decks)}
    for path in sorted(set(publication.decks.glob("[!.]*.md")) - claimed):
        advice = "The decks of NAME.ipynb are NAME.md, NAME-2.md, and so on."
        print(f"{path} is left out, because no notebook has its name. {advice}", file=sys.stderr)


def read(path: Path, maker: BlockMaker) -> list[Slide]:
    slides = []
    mistakes = []
    try:
        texts = divide(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} cannot be read. Save it as UTF-8 text.") from error
    except DeckError as mistake:
        texts = []
        mistakes.append(mistake)
    for text in texts:
        try:
            slides.append(_slide(text, maker))
        except DeckError as mistake:
            mistakes.append(mistake)
    if mistakes:
        raise ValueError("\n".join(f"{path}, line {each.line}: {each}." for each in mistakes))
    return slides


def _slide(text: SlideText, maker: BlockMaker) -> Slide:
    shown = [block for item in text.items for block in maker.of(item)]
    slide = Slide(text.title, text.minutes, text.paragraphs_of_notes, shown, text.is_cover)
    if sum(block.aspect > 0 for block in shown) > 1:
        raise DeckError(text.line, "a slide has room for only one picture or lab")
    if slide.layout == "lab" and slide.lines:
        raise DeckError(text.line, "a lab needs a slide to itself")
    if slide.is_cover and slide.picture:
        raise DeckError(text.line, "a title slide has no room for a picture. Start it with ##")
    return slide


def _html(
    publication: Publication, lesson: Lesson, slides: list[Slide], lecture: int, lecture_count: int
) -> str:
    return fill(
        "deck.html",
        publication=publication,
        lesson=lesson,
        lecture=lecture,
        lecture_count=lecture_count,
        slides=slides,
        starts=list(accumulate((slide.minutes for slide in slides), initial=0)),
        book=page_of(lesson.file),
    )
