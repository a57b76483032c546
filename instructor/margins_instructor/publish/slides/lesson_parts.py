"""The parts of a lesson that a slide can show, each with the names that it answers to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from margins_instructor.publish.rendering.figures import CAPTION, about

# It names the block of Markdown that follows it. A code cell is named by a tag.
NAME = re.compile(r"<!--\s*name:\s*(.+?)\s*-->\s*")
KIND_OF_NODE = {
    "blockquote": "quote",
    "math_block": "formula",
    "math_inline_double": "formula",
    "table": "table",
    "bullet_list": "list",
    "ordered_list": "list",
    "paragraph": "paragraph",
}
KINDS = (*dict.fromkeys(KIND_OF_NODE.values()), "picture", "lab", "printed", "code")
CONTAINING = " containing "
BOLD = re.compile(r"\*\*(.+?)\*\*", re.DOTALL)
# As in "Theorem 5.1 (Novikoff).", which answers to "Theorem 5.1" and to "Novikoff".
LABEL = re.compile(r"(.*?)(?: \(([^;]*).*\))?[.:]?", re.DOTALL)


@dataclass(frozen=True)
class LessonPart:
    """A `node` of Markdown, an `output`, or else the code, of the cell at `place`."""

    kind: str
    names: tuple[str, ...]
    place: int
    text: str
    node: SyntaxTreeNode | None = None
    output: int | None = None

    def answers_to(self, kind: str, name: str) -> bool:
        """Of two pictures from one cell, "wines containing histogram" chooses by description."""
        name, _, words = _plain(name).partition(CONTAINING)
        return kind == self.kind and name in map(_plain, self.names) and words in _plain(self.text)


def parser() -> MarkdownIt:
    return MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)


def parts_of(cells: Sequence[NotebookNode]) -> list[LessonPart]:
    """In the order of the lesson."""
    markdown = parser()
    found: list[LessonPart] = []
    for place, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            found += _in_text(SyntaxTreeNode(markdown.parse(cell.source)), (), place)
        elif cell.cell_type == "code":
            found += _in_code(cell, place)
    return found


def kind_of_output(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        return "picture" if about(output).get("lab") is None else "lab"
    if "text/html" in data:
        return "caption" if CAPTION.fullmatch(data["text/html"]) else "table"
    return "printed"


def _in_text(
    parent: SyntaxTreeNode, inherited: tuple[str, ...], place: int
) -> Iterator[LessonPart]:
    """A block passes its names to what it holds, as a theorem does to its formula."""
    for node in parent.children:
        names = (*_given_name(node), *_bold_names(node), *inherited)
        if node.type in KIND_OF_NODE:
            yield LessonPart(KIND_OF_NODE[node.type], names, place, _text(node), node=node)
        yield from _in_text(node, names, place)


def _text(node: SyntaxTreeNode) -> str:
    return "\n".join(token.content for token in node.to_tokens() if token.content)


def _given_name(node: SyntaxTreeNode) -> list[str]:
    before = node.previous_sibling
    if before and before.type == "html_block" and (comment := NAME.fullmatch(before.content)):
        return [comment[1]]
    return []


def _bold_names(node: SyntaxTreeNode) -> list[str]:
    """A theorem's number and title, and the terms that a definition defines."""
    if node.type != "blockquote":
        return []
    labels = [LABEL.fullmatch(bold) for bold in BOLD.findall(_text(node))]
    return [name for label in labels if label for name in label.groups() if name]


def _in_code(cell: NotebookNode, place: int) -> Iterator[LessonPart]:
    tags = tuple(cell.metadata.get("tags", []))
    yield LessonPart("code", tags, place, cell.source)
    for index, output in enumerate(cell.outputs):
        lab = about(output).get("lab")  # as in "margins.close_the_cone"
        names = (lab.rpartition(".")[2], *tags) if lab else tags
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        yield LessonPart(kind_of_output(output), names, place, text, output=index)


def _plain(name: str) -> str:
    """Case, spacing and the kind of dash do not matter."""
    return " ".join(name.casefold().replace("–", "-").split())
