"""Cells, lists and counts as messages and reports write them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np


def quote(text: str) -> str:
    """The user's text on one line. A long one loses its middle, since names often differ last."""
    return repr(shortened(text))


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:38]}…{text[-20:]}"


def listed(entries: list[str], most: int = 6) -> str:
    """The first few entries, for a message.

    >>> listed(["1", "2", "3"], most=2)
    '1, 2, ...'
    """
    return ", ".join([*entries[:most], "..."] if len(entries) > most else entries)


def some(items: Sequence[object], most: int = 8) -> str:
    """The first few items, and how many others there are."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def count(number: float, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def name_rows(rows: Sequence[object], most: int = 8) -> str:
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {some(rows, most)}"


def as_list(value: Any) -> list[Any]:
    """An option that takes one value or several, as a list."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [] if value is None else [value]


def written(value: Any) -> str:
    """An option's value as Python that needs no import."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return f"[{', '.join(map(written, value))}]"
    return repr(value.item() if isinstance(value, np.generic) else value)
