"""A notebook of text and pictures, in which nothing that a student wrote can run or link."""

import json
import re
import textwrap

from margins_instructor.grading.assignment.written import Passage

# A space after each of these breaks up tags and links, and leaves $a<b$ and $[0,1](x)$ as they are.
ACTIVE = re.compile(r"<(?=[^\s=])|\](?=[(:])|\\(?=href|style|class|cssId|require)")


class TextNotebook:
    def __init__(self) -> None:
        self._cells: list[dict] = []

    def say(self, *paragraphs: str) -> None:
        if paragraphs:
            self._add(Passage("\n\n".join(paragraphs)))

    def show(self, passages: list[Passage], title: str = "") -> None:
        if title and passages:
            self.say(f"**{title}**")
        for passage in passages:
            self._add(passage)

    def content(self) -> bytes:
        notebook = {"cells": self._cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        return json.dumps(notebook).encode()

    def _add(self, passage: Passage) -> None:
        text = textwrap.indent(passage.text, "    ") if passage.is_code else passage.text
        # Jupyter would read an SVG as a document.
        safe = [{kind: data} for kind, data in passage.pictures if "svg" not in kind]
        pictures = {f"picture{n}": bundle for n, bundle in enumerate(safe)}
        links = "".join(f"\n\n![](attachment:{name})" for name in pictures)
        source = ACTIVE.sub(r"\g<0> ", text) + links
        self._cells.append(
            {"cell_type": "markdown", "source": source, "metadata": {}, "attachments": pictures}
        )
