"""The blocks that a slide shows. Each is a named part of the lesson, or its own Markdown."""

import io
import re
from base64 import b64decode
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from difflib import get_close_matches
from html import escape

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode
from PIL import Image

from margins_instructor.publish.rendering.figures import Figures
from margins_instructor.publish.rendering.formulas import Render
from margins_instructor.publish.slides import lesson_parts
from margins_instructor.publish.slides.deck_files import DeckError, DeckLine
from margins_instructor.publish.slides.lesson_parts import KINDS, LessonPart, kind_of_output

NEAR_ENOUGH = 0.8  # the likeness, from 0 to 1, at which a name may be what was meant
PUNCTUATION = tuple(".,:;?)")
# A formula that is taken out of its sentence loses the punctuation and the end of the proof.
SENTENCE_END = re.compile(r"\s[.,](\s*\\qquad\s*\\blacksquare)?(?=\s*(\\end\{\w+\}\s*)?$)")


@dataclass(frozen=True)
class Block:
    """Only a picture has an `aspect`, which is its width divided by its height."""

    html: str
    aspect: float = 0
    is_lab: bool = False


PAUSE = Block("")  # the words after it wait for the next key


class BlockMaker:
    """Makes the blocks of the decks of one notebook."""

    def __init__(self, cells: Sequence[NotebookNode], figures: Figures, render: Render) -> None:
        self.cells = cells
        self.figures = figures
        self.render = render
        self.parts = lesson_parts.parts_of(cells)
        self.markdown = lesson_parts.parser()
        for rule in ("link_open", "link_close"):  # a link to a notebook becomes its text
            self.markdown.add_render_rule(rule, lambda *_: "")
        for rule in ("math_inline", "math_inline_double", "math_block"):
            self.markdown.add_render_rule(rule, lambda _, tokens, at, *__: self._math(tokens, at))

    def of(self, item: DeckLine) -> list[Block]:
        """One block for a reference, and one for each block of Markdown."""
        if item.text == "@pause":
            return [PAUSE]
        if item.starts("@"):
            return [self._show(self._find(item))]
        nodes = SyntaxTreeNode(self.markdown.parse(item.text)).children
        return [Block(self._html(node)) for node in nodes]

    def _find(self, reference: DeckLine) -> LessonPart:
        kind, _, name = reference.text.removeprefix("@").partition(" ")
        if kind not in KINDS or not name:
            reason = f'is not "@pause" or "@KIND NAME". The kinds are {", ".join(KINDS)}'
            raise DeckError(reference.number, f'"{reference.text}" {reason}')
        found = [part for part in self.parts if part.answers_to(kind, name)]
        if len(found) > 1:
            cells = " and ".join(dict.fromkeys(f"cell {part.place + 1}" for part in found))
            reason = f'"{reference.text}" fits {len(found)} parts of the lesson, in {cells}'
            advice = 'Give one its own name, or add "containing" and some of its words'
            raise DeckError(reference.number, f"{reason}. {advice}")
        if not found:
            reason = f'the lesson has no {kind} called "{name}". {self._advice(reference.text)}'
            raise DeckError(reference.number, reason)
        return found[0]

    def _advice(self, reference: str) -> str:
        known = [f"@{part.kind} {name}" for part in self.parts for name in part.names]
        advice = "If you took it out of the lesson, delete this line or its slide"
        if nearest := get_close_matches(reference, known, n=1, cutoff=NEAR_ENOUGH):
            return f'The nearest is "{nearest[0]}". {advice}'
        return advice

    def _show(self, part: LessonPart) -> Block:
        if part.output is not None:
            return self._output(part, part.output)
        if part.node is None:
            return Block(f"<pre><code>{escape(self.cells[part.place].source)}</code></pre>")
        if part.kind == "formula":
            return Block(self.render(SENTENCE_END.sub("", part.node.content), True))
        return Block(self._html(part.node))

    def _html(self, node: SyntaxTreeNode) -> str:
        tokens = deepcopy(node.to_tokens())  # rendering moves punctuation between them
        return self.markdown.renderer.render(tokens, self.markdown.options, {})

    def _math(self, tokens: Sequence[Token], at: int) -> str:
        """A formula in a sentence stays on one line, together with the punctuation after it."""
        if tokens[at].type != "math_inline":
            return self.render(tokens[at].content, True)
        html = self.render(tokens[at].content, False)
        for following in tokens[at + 1 : at + 2]:
            if following.type == "text" and following.content.startswith(PUNCTUATION):
                html += following.content[0]
                following.content = following.content[1:]
        return f'<span class="unbroken">{html}</span>'

    def _output(self, part: LessonPart, index: int) -> Block:
        cell = self.cells[part.place]
        output, *following = cell.outputs[index : index + 2]
        caption = [each for each in following if kind_of_output(each) == "caption"]
        shown = NotebookNode({**cell, "outputs": [output, *caption]})
        html = self.figures.html([*self.cells[: part.place], shown], root="../")
        if part.kind not in ("picture", "lab"):
            return Block(html)
        image = Image.open(io.BytesIO(b64decode(output.data["image/png"])))
        return Block(html, image.width / image.height, is_lab=part.kind == "lab")
