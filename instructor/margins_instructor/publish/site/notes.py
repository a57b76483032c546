"""notes.html: the released lessons as one file, made from the book's own pages."""

import json
import re
from base64 import b64encode
from functools import partial
from html import escape
from urllib.parse import unquote, urlsplit

from lxml import html
from lxml.html import HtmlElement

from margins_instructor.publish.addresses import page_of
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.folder import Files, digest
from margins_instructor.publish.site import articles
from margins_instructor.publish.templates import fill

FILE = "notes.html"
APPENDICES = ("prerequisites.ipynb", "glossary.ipynb")
STYLES = ("margins/figures.css", "margins/notes.css")
PICTURE = re.compile(r'(?<= src=")_images/[^"]+')
KATEX_FONT = re.compile(r"src:url\((fonts/[\w-]+\.woff2)\)[^;}]*")  # with its older formats
MEDIA_TYPES = {"jpg": "jpeg", "svg": "svg+xml"}  # for the others, the suffix is the type


def files(publication: Publication, site: Files) -> Files:
    notebooks = [lesson.file for lesson in publication.lessons]
    notebooks += [name for name in APPENDICES if name in publication.notebooks]
    pages = list(map(page_of, notebooks))
    chapters = []
    for page in pages:
        name = f"notes {page} {digest(site[page])} {pages}"
        chapters.append(
            json.loads(publication.cache.file(name, partial(_chapter, page, site, pages)))
        )
    text = fill(
        FILE,
        publication=publication,
        styles=_styles(site),
        contents=[contents for contents, _ in chapters],
        chapters=[PICTURE.sub(partial(_picture, site), text) for _, text in chapters],
        script=site["_static/margins/scrolling.js"].decode(),
        licence=site["_static/licences/katex.txt"].decode(),
    )
    return {FILE: text.encode()}


def _chapter(page: str, site: Files, pages: list[str]) -> bytes:
    """Its entries in the contents, and its HTML, as JSON."""
    article = articles.read(site[page])
    articles.drop(article, ".//p[a[starts-with(@href, 'practice.html')]][not(text())]")
    articles.drop(article, ".//*[@data-practice]", ".//link", ".//noscript")
    for heading in list(article.iter(*articles.HEADINGS[:-1])):
        heading.tag = f"h{int(heading.tag[1]) + 1}"
    for element in article.xpath(".//*[@id]"):
        element.set("id", _id(page, element.get("id")))
    for link in article.xpath(".//a[@href]"):
        _relink(link, page, pages)
    for element in article.xpath(".//*[@data-program or @data-exercise]"):
        _make_still(element)
    article.attrib.clear()
    article.set("id", _id(page, ""))
    contents = list(map(_entry, article.xpath(".//section/h2 | .//section/h3")))
    return json.dumps([contents, html.tostring(article, encoding="unicode")]).encode()


def _entry(heading: HtmlElement) -> tuple[str, str, str]:
    """A heading's id, tag and HTML, for the contents."""
    title = escape(heading.text or "")
    title += "".join(html.tostring(part, encoding="unicode") for part in heading)
    return heading.getparent().get("id"), heading.tag, title


def _id(page: str, anchor: str) -> str:
    """Each page has its own Exercises, so an id starts with the name of its page."""
    return f"{page.removesuffix('.html')}--{anchor}"


def _relink(link: HtmlElement, page: str, pages: list[str]) -> None:
    """A link to a file that the notes do not hold becomes plain text."""
    address = urlsplit(link.get("href"))
    if address.scheme:
        return
    target = address.path or page
    if target in pages:
        link.set("href", f"#{_id(target, unquote(address.fragment))}")
    else:
        link.drop_tag()


def _make_still(element: HtmlElement) -> None:
    """A lab or an exercise, which works only on the site."""
    name = "margin-figure margin-still-lab" if element.tag == "figure" else "margin-exercise"
    element.attrib.clear()
    element.set("class", name)


def _picture(site: Files, found: re.Match) -> str:
    suffix = found[0].rpartition(".")[2].lower()
    return _inline(f"image/{escape(MEDIA_TYPES.get(suffix, suffix))}", site[unquote(found[0])])


def _styles(site: Files) -> str:
    def font(found: re.Match) -> str:
        return f"src:url({_inline('font/woff2', site[f'_static/katex/{found[1]}'])})"

    katex = KATEX_FONT.sub(font, site["_static/katex/katex.min.css"].decode())
    return "\n".join([katex, *(site[f"_static/{name}"].decode() for name in STYLES)])


def _inline(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
