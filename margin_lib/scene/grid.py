"""Rows of plain text as a table. The first row is the header."""

from collections.abc import Sequence
from html import escape

TextRows = Sequence[Sequence[str]]


def as_text(cells: TextRows) -> str:
    """
    >>> print(as_text([["n", "margin"], ["10", "0.5"]]))
     n  margin
    10     0.5
    """
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in cells)


def as_html(cells: TextRows) -> str:
    head = _row(cells[0], "th")
    body = "".join(_row(row, "td") for row in cells[1:])
    return f'<table class="mathjax_ignore"><thead>{head}</thead><tbody>{body}</tbody></table>'


def _row(row: Sequence[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
