"""Read the text of a page that Sphinx has built, for the search and the notes."""

from lxml import html
from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# What belongs to the live page, and is no part of the lesson's text.
LIVE_ONLY = ("headerlink", "margin-bar", "margin-loading", "margin-elsewhere")


def read(page: bytes) -> HtmlElement:
    """The page without its menus, and without what only works on the site."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    article = html.fromstring(page, parser=parser).find(".//article")
    drop(article, *map(of_class, LIVE_ONLY), ".//script")
    drop(article, ".//div[@class='margin-unanswerable']/p")
    return article


def of_class(name: str) -> str:
    """An XPath."""
    return f".//*[@class][contains(concat(' ', @class, ' '), ' {name} ')]"


def drop(root: HtmlElement, *paths: str) -> None:
    for path in paths:
        for element in root.xpath(path):
            element.drop_tree()
