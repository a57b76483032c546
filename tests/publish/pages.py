"""Read a built site without a browser."""

import posixpath
from urllib.parse import unquote, urlsplit

from lxml import etree

PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True)


class Page:
    def __init__(self, content):
        root = etree.fromstring(content + b"<p>", PARSER)  # a comment alone would give None
        self.ids = {"", *root.xpath("//@id")}
        self.links = root.xpath("//a/@href")
        self.loads = root.xpath("//@src | //@href[not(parent::a)]")


def broken_links(files):
    """Addresses that lead to no file or section, and anything loaded from another host."""
    pages = {name: Page(content) for name, content in files.items() if name.endswith(".html")}
    broken = []
    for name, page in pages.items():
        for address in dict.fromkeys(page.links + page.loads):
            if address.startswith("data:"):
                continue
            parts = urlsplit(address)
            if parts.scheme and address not in page.loads:
                continue
            target = posixpath.join(posixpath.dirname(name), unquote(parts.path))
            target = posixpath.normpath(target) if parts.path else name
            anchor = unquote(parts.fragment)
            if target not in files or (target in pages and anchor not in pages[target].ids):
                broken.append((name, address))
    return broken
