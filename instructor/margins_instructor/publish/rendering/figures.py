"""A code cell's stored outputs as HTML, for the book and the slides. static/labs.js wakes a lab."""

import io
import re
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from html import escape
from itertools import pairwise

from nbformat import NotebookNode
from PIL import Image

from margins_instructor.publish.cache import DIGITS, Cache
from margins_instructor.publish.folder import Files, digest
from margins_instructor.publish.programs import lab_program
from margins_instructor.publish.templates import fill

# What a notebook says in the place of a widget, with the style rule that follows it.
STILL_NOTE = re.compile(r'(<br>)?<i class="margin-still">.*?</i>(<style>.*?</style>)?', re.DOTALL)
CAPTION = re.compile(r'<p class="margin-caption[^>]*>(.*)</p>', re.DOTALL)


def about(output: NotebookNode) -> dict:
    """What the course recorded with a picture: its `cuts`, and a lab's name and `goal`."""
    return output.get("metadata", {}).get("margins", {})


def has_picture(cell: NotebookNode) -> bool:
    return any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))


@dataclass
class Figures:
    """Makes the HTML of outputs, and collects in `files` the pictures that it refers to."""

    files: Files = field(default_factory=dict)
    cache: Cache = Cache()

    def html(self, cells: Sequence[NotebookNode], root: str, note: str = "") -> str:
        """The outputs of the last of `cells`, which are its notebook up to there.

        `root` leads from the page to the top of the site, as "" or "../" does. `note` is the HTML
        that stands in for a widget that is no lab.
        """
        parts = []
        outputs = list(cells[-1].outputs)
        while outputs:
            output = outputs.pop(0)
            data = output.get("data", {})
            if "image/png" in data:
                parts.append(self._figure(cells, output, _take_caption(outputs), root))
            elif "text/html" in data:
                html = STILL_NOTE.sub(lambda _: note, data["text/html"])
                parts.append(f'<div class="margin-output">{html}</div>')
            elif text := output.get("text") or data.get("text/plain"):
                parts.append(f'<pre class="margin-output">{escape(text.rstrip())}</pre>')
        return "".join(parts)

    def _figure(
        self, cells: Sequence[NotebookNode], output: NotebookNode, caption: str, root: str
    ) -> str:
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        lab = about(output).get("lab")
        return fill(
            "figure.html",
            panels=self._panels(output),
            root=root,
            description=output.data.get("text/plain", "").partition("\n")[0],
            caption=STILL_NOTE.sub("", caption),
            lab=lab,
            program=None if lab is None else lab_program(code),
        )

    def _panels(self, output: NotebookNode) -> list[tuple[str, int, int]]:
        """The file, width and height of each panel. A narrow page puts them under each other."""
        png = b64decode(output.data["image/png"])
        image = Image.open(io.BytesIO(png))
        width = output.metadata.get("image/png", {}).get("width", image.width)
        scale = image.width / width
        cuts = about(output).get("cuts", [])
        whole = digest(png)
        panels = []
        for left, right in pairwise([0, *cuts, width]):
            if cuts:
                box = (left * scale, 0, right * scale, image.height)
                png = self.cache.file(f"{whole} {box}", partial(_cropped, image, box))
            name = f"_images/{digest(png)[:DIGITS]}.png"
            self.files[name] = png
            panels.append((name, right - left, round(image.height / scale)))
        return panels


def _take_caption(following: list[NotebookNode]) -> str:
    """If the first of the outputs after a picture is its caption, remove it and give its HTML."""
    html = following[0].get("data", {}).get("text/html", "") if following else ""
    caption = CAPTION.fullmatch(html)
    if not caption:
        return ""
    del following[0]
    return caption[1]


def _cropped(image: Image.Image, box: tuple[float, float, float, float]) -> bytes:
    buffer = io.BytesIO()
    image.crop(box).save(buffer, "png")
    return buffer.getvalue()
