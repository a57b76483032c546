"""What static/search.js looks in: the glossary's terms, and each section of each page."""

import json
import re
from collections.abc import Iterator
from functools import partial

from lxml.html import HtmlElement

from margins_instructor.publish.addresses import page_of
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.folder import Files, digest
from margins_instructor.publish.site import articles

GLOSSARY = "glossary.html"
RESULTS = "results.html"  # it repeats the lessons' statements
FOLDED_CODE = ".//details[@class='margin-code']"
SPOILERS = (
    ".//details[@class='margin-hint' or @class='margin-outcome']",
    ".//div[@class='margin-words']/details",
)
# KaTeX writes a formula three times. The MathML is the one that reads as text.
REPEATS = (".//span[@class='katex-html']", ".//annotation", ".//style")
# search.js knows these two tags, and shows all else as text.
SCRIPTS = {
    "msub": "{}<sub>{}</sub>",
    "msup": "{}<sup>{}</sup>",
    "msubsup": "{}<sub>{}</sub><sup>{}</sup>",
    "munder": "{}<sub>{}</sub> ",
    "munderover": "{}<sub>{}</sub><sup>{}</sup> ",
}
IN_ONE_LINE = SCRIPTS | {"mfrac": "({}/{})", "msqrt": "√{}"}
SIMPLE = re.compile(r".|[\d.]+")  # it needs no brackets


def files(publication: Publication, site: Files) -> Files:
    """Worked solutions are not searched, so that no result gives one away."""
    pages = [page_of(name) for name in publication.notebooks if "/" not in name]
    entries = []
    for page in "index.html", *pages:
        if page != RESULTS:
            name = f"search {page} {digest(site[page])}"
            entries += json.loads(publication.cache.file(name, partial(_entries, page, site[page])))
    return {"search.json": json.dumps(entries, ensure_ascii=False).encode()}


def _entries(page: str, content: bytes) -> bytes:
    article = articles.read(content)
    articles.drop(article, *REPEATS, *SPOILERS, FOLDED_CODE)
    _write_in_one_line(article)
    terms = list(_take_terms(article)) if page == GLOSSARY else []
    return json.dumps([*terms, *_take_sections(page, article)]).encode()


def _write_in_one_line(article: HtmlElement) -> None:
    """Or a half would read as 12, and a square as a product."""
    for formula in reversed(list(article.iter(*IN_ONE_LINE))):  # the inner ones first
        parts = [formula] if formula.tag == "msqrt" else list(formula)
        texts = [part.text_content() for part in parts]
        grouped = [text if SIMPLE.fullmatch(text) else f"({text})" for text in texts]
        if formula.tag in SCRIPTS:
            grouped[1:] = ["".join(text.split()) for text in texts[1:]]
        is_binomial = formula.get("linethickness") == "0px"
        pattern = "{} choose {}" if is_binomial else IN_ONE_LINE[formula.tag]
        formula[:] = []
        formula.text = pattern.format(*grouped)


def _take_terms(glossary: HtmlElement) -> Iterator[dict]:
    """An entry is **term** ([lesson 3](the section that defines it)). Its meaning."""
    for entry in glossary.xpath(".//section[starts-with(@id, 'terms')]//li[p/strong and p/a]"):
        link = entry.find("p/a")
        yield {
            "address": link.get("href"),
            "term": _text(entry.find("p/strong")),
            "place": f"Definition, {_text(link)}",
            "text": _text(entry).partition("). ")[2],
        }
        entry.drop_tree()


def _take_sections(page: str, article: HtmlElement) -> list[dict]:
    """Each with its own text, and not that of its subsections."""
    title = _text(next(article.iter(*articles.HEADINGS), article))
    sections = []
    for section in reversed(article.findall(".//section")):
        heading = next(section.iter(*articles.HEADINGS))
        entry = {"address": f"{page}#{section.get('id')}", "heading": _text(heading)}
        heading.drop_tree()
        sections.append(entry | {"place": title, "text": _text(section)})
        section.drop_tree()
    return sections[::-1]


def _text(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())
