"""Read numbers in the ways that spreadsheets write them."""

import math
import re
from collections.abc import Iterable
from typing import Any

from margin_lib.own_data.tables.sheet import StoredNumber
from margin_lib.words import quote

MARKS = {".": "point", ",": "comma"}
TRUTH = {"true": 1.0, "false": 0.0}
MISSING = frozenset(
    ["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", ".", "-", "--", "–", "—"]
)


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    gap = f"[{thousands}'’ \u00a0\u2009\u202f]"
    in_threes = rf"[1-9]\d{{0,2}}(?P<gap>{gap})\d{{3}}(?:(?P=gap)\d{{3}})*"
    in_lakhs = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}" if decimal == "." else "(?!)"
    return re.compile(
        rf"(?P<sign>[-+]?)(?:(?P<before>[$€£¥₹])[ \u00a0]*(?P<late_sign>-?))?(?=[{decimal}]?\d)"
        rf"(?P<whole>\d*|{in_threes}|{in_lakhs})(?:[{decimal}](?P<fraction>\d*))?"
        r"(?:[eE](?P<exponent>[-+]?\d{1,4}))?(?:[ \u00a0\u202f]*(?P<after>[%$€£¥₹]))?",
        re.ASCII,
    )


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
NOT_PLAIN = {mark: re.compile(rf"[^-+0-9eE {mark}]") for mark in MARKS}


def read_number(cell: str, decimal: str) -> tuple[float, str] | None:
    """The finite number in a cell and the unit that it is written in, or None.

    >>> read_number("1.234,5", ","), read_number("12.5%", "."), read_number("1,23", ".")
    ((1234.5, ''), (0.125, '%'), None)
    """
    text = cell.strip().replace("−", "-")
    if text.startswith("(") and text.endswith(")"):  # the accountant's minus
        text = "-" + text[1:-1]
    if isinstance(cell, StoredNumber):
        value = float(cell)
        unit = ""
    elif match := PATTERNS[decimal].fullmatch(text):
        part = match.groupdict("")
        unit = part["before"] + part["after"]
        if len(unit) > 1 or (part["sign"] and part["late_sign"]):
            return None
        whole = "".join(filter(str.isdigit, part["whole"]))
        exponent = int(part["exponent"] or 0) - (2 if unit == "%" else 0)
        value = float(f"{part['sign']}{part['late_sign']}{whole}.{part['fraction']}e{exponent}")
    elif (word := text.lower()) in TRUTH:
        value = TRUTH[word]
        unit = "TRUE/FALSE"
    else:
        return None
    return (value, unit) if math.isfinite(value) else None


def read_plain(cells: list[str], decimal: str) -> list[float] | None:
    """The cells at once if they hold only plain numbers, which is much quicker."""
    if NOT_PLAIN[decimal].search("".join(cells)):
        return None
    try:
        values = list(map(float, cells if decimal == "." else [c.replace(",", ".") for c in cells]))
    except ValueError:
        return None
    return values if math.isfinite(sum(values)) else None


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return any(read_number(cell, mark) for mark in MARKS)


def find_decimal(
    rows: Iterable[tuple[Any, list[str]]], names: list[str], separator: str | None
) -> tuple[str, str]:
    """The decimal mark, and the cell that shows it: the first that can be read only one way."""
    doubt = None
    for number, cells in rows:
        text = "".join(cells)
        if "." not in text and "," not in text:
            continue
        for name, cell in zip(names, cells, strict=True):
            if isinstance(cell, StoredNumber) or ("." not in cell and "," not in cell):
                continue
            point = read_number(cell, ".")
            comma = read_number(cell, ",")
            if bool(point) != bool(comma):
                return "." if point else ",", f"row {number} has {quote(cell.strip())}"
            # Where commas separate the cells, 1.234 has its usual meaning unless a cell denies it.
            if point and comma and not doubt and ("," in cell or separator != ","):
                doubt = (
                    f"Row {number}, column {quote(name)}: {quote(cell.strip())} is ambiguous. It "
                    f"is {point[0]:g} with decimal='.' and {comma[0]:g} with decimal=',', and no "
                    "other number in the table settles it. Give one of these options."
                )
    if doubt:
        raise ValueError(doubt)
    return ".", ""
