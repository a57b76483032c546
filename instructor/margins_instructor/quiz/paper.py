"""Set the versions of a quiz, their keys and the mark scheme as pages to print."""

import csv
import io
from dataclasses import dataclass

import jinja2
from markupsafe import Markup

from margin_lib.questions.question import Form, Question
from margin_lib.questions.values import joined, written
from margin_lib.words import count
from margins_instructor.question_pictures import LEGEND, picture_svg, with_minus_signs
from margins_instructor.quiz import scheme
from margins_instructor.quiz.proofs import Proof
from margins_instructor.quiz.typesetting import typeset
from margins_instructor.quiz.versions import Paper

BOXES_ON_A_PAGE = 48  # in two columns on Letter, each is then still high enough to write in


@dataclass(frozen=True)
class Heading:
    """The code is on the papers and their keys, so that nobody marks with another quiz's key."""

    title: str
    date: str
    minutes: int
    code: str


def files(papers: list[Paper], heading: Heading, command: str, in_words: bool) -> dict[str, str]:
    """The text of each file, by its name. Only key.html holds the command, with its seed."""
    pages = _environment()
    pages.globals["heading"] = heading
    pages.globals["total"] = sum(scheme.points(question) for _, question in papers[0])
    texts = {
        "key.html": pages.get_template("key.html").render(papers=papers, command=command),
        "key-pages.html": pages.get_template("key-pages.html").render(papers=papers),
        "key.csv": _key_table(papers),
    }
    page = pages.get_template("paper.html")
    for version, paper in enumerate(papers, start=1):
        texts[f"version-{version}.html"] = page.render(paper=paper, version=version, in_words=False)
        if in_words:
            name = f"version-{version}-in-words.html"
            texts[name] = page.render(paper=paper, version=version, in_words=True)
    return texts


def _environment() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("margins_instructor.quiz", "pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pictures: dict[int, Markup] = {}

    def picture(question: Question) -> Markup:
        """A picture is slow to lay out, and is on both the paper and the key."""
        if question.picture and id(question) not in pictures:
            pictures[id(question)] = Markup(picture_svg(question.picture, question.description))
        return pictures.get(id(question), Markup())

    pages.filters |= {"typeset": typeset, "written": written, "joined": joined, "count": count}
    pages.filters |= {"picture": picture, "boxes": scheme.boxes, "points": scheme.points}
    pages.filters |= {"answer_pages": _answer_pages, "with_minus_signs": with_minus_signs}
    pages.tests["proof"] = lambda question: isinstance(question, Proof)
    pages.globals |= {"Form": Form, "LEGEND": LEGEND}
    return pages


def _answer_pages(paper: Paper) -> list[list[tuple[int, scheme.Box | Proof]]]:
    """Each box with its question's number. Only a very long paper needs a second page."""
    rows: list[tuple[int, scheme.Box | Proof]] = []
    for number, (_, question) in enumerate(paper, start=1):
        if isinstance(question, Proof):
            rows.append((number, question))
        else:
            rows += [(number, box) for box in scheme.boxes(question)]
    return [rows[start : start + BOXES_ON_A_PAGE] for start in range(0, len(rows), BOXES_ON_A_PAGE)]


def _key_table(papers: list[Paper]) -> str:
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(["version", "question", "lesson", "answer"])
    for version, paper in enumerate(papers, start=1):
        for number, (lesson, question) in enumerate(paper, start=1):
            table.writerow([version, number, lesson.number, _plain_answer(question)])
    return text.getvalue()


def _plain_answer(question: Question | Proof) -> str:
    """No answer starts with a number or a sign, which a spreadsheet would make a date or a sum."""
    if isinstance(question, Proof):
        return "See the mark scheme in key.html"
    boxes = scheme.boxes(question)
    if len(boxes) == 1 and boxes[0].choices:
        return boxes[0].plain_answer
    return "; ".join(f"{box.letter or '(a)'} {box.plain_answer}" for box in boxes)
