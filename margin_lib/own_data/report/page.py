"""A report as text, HTML or a notebook's outputs. This is where all of its text is escaped."""

import os
from dataclasses import dataclass
from html import escape
from itertools import groupby
from textwrap import fill

from margin_lib.own_data.report.results import Findings
from margin_lib.own_data.report.wording import Element, ElementKind, elements
from margin_lib.scene import grid
from margin_lib.words import some

FRAME = '<div class="margin-report mathjax_ignore" style="max-width:52em; overflow-wrap:anywhere">'
HEADING = '<p style="font-size: %s; margin: 0.9em 0 0.4em; text-align: left"><b>{text}</b></p>'
MARKUP = {  # An <h3> would put the user's text in the table of contents.
    ElementKind.TITLE: HEADING % "130%",
    ElementKind.HEADING: HEADING % "110%",
    ElementKind.TEXT: '<p style="text-align: left"><b>{lead}</b> {text}</p>',
    ElementKind.CODE: '<p style="text-align: left"><b>{lead}</b> <code>{text}</code></p>',
    ElementKind.PICTURE: '<img alt="{text}" width="{width}" style="max-width: 100%" '
    'src="data:image/png;base64,{png}">'
    '<p style="font-size: 90%; text-align: left"><i>{text}</i></p>',
}
MOST_UNFOLDED = 40  # names in a list
MOST_PRINTED = 1_000
FOLDED = "<details><summary><b>{lead}</b> {count:,}. Show their names</summary>{text}</details>"
DOCUMENT = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Margin report</title>
<meta name="viewport" content="width=device-width"><style>td, th { padding: 2px 10px }
td, th { text-align: right } body { font: 16px/1.5 sans-serif; max-width: 52em; margin: 1em auto;
padding: 0 1em }</style>"""


@dataclass(frozen=True, eq=False, repr=False)
class MarginReport(Findings):
    """In a notebook it shows as pictures and sentences, and anywhere else as the sentences."""

    def __repr__(self) -> str:
        return "\n\n".join(
            _text(each) for each in elements(self) if each.kind is not ElementKind.PICTURE
        )

    def html(self) -> str:
        """The report with its pictures, in ASCII, as HTML that needs no other file."""
        html = f"{FRAME}{''.join(map(self._markup, elements(self)))}</div>"
        return html.encode("ascii", "xmlcharrefreplace").decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report as a web page. If the file exists, raise FileExistsError."""
        page = DOCUMENT + self.html()
        with open(path, "x", encoding="utf-8") as file:
            file.write(page)

    def _ipython_display_(self) -> None:
        """Each picture is an output of its own, so that a notebook shows it even when untrusted."""
        from IPython.display import display

        from margin_lib.own_data.report.pictures import draw
        from margin_lib.scene.still import publish

        for picture, run in groupby(
            elements(self), lambda each: each if each.kind is ElementKind.PICTURE else None
        ):
            if picture:
                publish(draw(self, picture.lead), picture.content)
            else:
                words = list(run)
                html = f"{FRAME}{''.join(map(self._markup, words))}</div>"
                display({"text/html": html, "text/plain": "\n\n".join(map(_text, words))}, raw=True)

    def _markup(self, element: Element) -> str:
        if element.kind is ElementKind.GRID:
            return grid.as_html(element.content)
        if element.kind is ElementKind.BULLETS:
            return f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in element.content)}</ul>"
        if element.kind is ElementKind.NAMES:
            markup = FOLDED if len(element.content) > MOST_UNFOLDED else MARKUP[ElementKind.TEXT]
            text = escape(f"{', '.join(element.content)}.")
            return markup.format(lead=element.lead, count=len(element.content), text=text)
        image = ""
        width = 0
        if element.kind is ElementKind.PICTURE:
            from margin_lib.own_data.report.pictures import draw
            from margin_lib.scene.still import png

            image, width = png(draw(self, element.lead))
        text = escape(element.content)
        lead = escape(element.lead)
        return MARKUP[element.kind].format(text=text, lead=lead, png=image, width=width)


def _text(element: Element) -> str:
    match element.kind:
        case ElementKind.TITLE | ElementKind.HEADING:
            return f"{element.content}\n{'-' * len(element.content)}"
        case ElementKind.BULLETS:
            return "\n".join(fill(f"- {i}", 88, subsequent_indent="  ") for i in element.content)
        case ElementKind.NAMES:
            return fill(f"{element.lead} {some(element.content, MOST_PRINTED)}.", 88)
        case ElementKind.GRID:
            return grid.as_text(element.content)
        case ElementKind.CODE:
            return f"{element.lead}\n{element.content}"
    return fill(f"{element.lead} {element.content}".strip(), 88)
