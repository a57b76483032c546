"""What a column holds: measurements, categories, or something that must not be a feature."""

import re
from enum import Enum

import numpy as np

from margin_lib.inputs import Array, Indices
from margin_lib.own_data.tables.labels import spellings
from margin_lib.own_data.tables.numbers import MISSING, is_number

MOST_CATEGORIES = 50  # enough for a column of countries or states
MANY_TEXTS = 10  # so many different texts among numbers are codes, not slips of the hand
TEXT_SHARE = 0.05  # and so few cells of text are slips, however they differ
EXPECTED_TIES = 4.5  # a measurement that should have so many ties has none about once in 100
FEWEST_ROWS = 10  # Fewer rows may be in order by chance.
LONG_NUMBER = 1e6
DISTINCT_SHARE = 0.9  # a "sample number" may repeat now and then; a "colour code" repeats often

# These are matched against a column's name, split into lower-case words.
CASE = (
    "patient|subject|participant|respondent|person|individual|volunteer|donor|student|pupil|child"
    "|user|customer|client|employee|speaker|writer|player|animal|mouse|rat|specimen|household"
    "|proband|paciente|paziente|sujet|sujeto"
)
SUFFIX = "id|no|nr|num|number|nummer|code|key|ref|#"
CASE_NAME = re.compile(rf"^({CASE}) ?({SUFFIX}|name)?$|^(full )?name$")
ID_NAME = re.compile(
    r"\b(id|uid|uuid|guid|identifier)\b|^(index|level \d|patient|subject|participant|respondent)$"
    rf"|^({CASE}) ?({SUFFIX})$"
)
CATEGORY_NAME = re.compile(
    r"\b(category|type|kind|class|grade|colou?r|species|breed|brand|country|state|region|city"
    r"|island|variety|cultivar|month|occupation|department|diagnosis)\b"
)
NUMBERING_NAME = re.compile(
    r"(id|number|nummer|#|\b(no|nr|num|code|key|ref|serial|index|idx|row|record|case|sample))$"
)
MEASUREMENT_NAME = re.compile(
    r"\b(year|yr|age|day|hour|time|price|cost|paid|bid|income|salary|amount|total|count|score|mark"
    r"|dose|temperature|pressure|weight|mass|height|length|size|area|distance|population|per)s?\b"
)
DATE = re.compile(
    r"\d{1,4}([-/.])\w{1,9}\1\d{1,4}(\b|T)|(\d+ days? )?\d{1,2}:\d\d|(19|20)\d\d-[01]\d$"
    r"|\d{1,2}-[A-Za-z]{3}$|(\d{1,2} )?[A-Z][a-z]{2,8}\.? (\d{1,2},? )?(19|20)\d\d\b"
)

ColumnKind = Enum("ColumnKind", "NUMBERS CATEGORIES IDENTIFIERS DATES TEXT EMPTY")


def names_an_identifier(name: str) -> bool:
    return bool(ID_NAME.search(_words(name)))


def names_a_case(name: str) -> bool:
    """Whether this is the name of someone or something that is often measured several times."""
    return bool(CASE_NAME.search(_words(name)))


def names_a_feature(name: str) -> bool:
    return bool(MEASUREMENT_NAME.search(_words(name)) or CATEGORY_NAME.search(_words(name)))


def kind_of_numbers(name: str, values: Array, y: Array, named_only: bool) -> ColumnKind:
    """Whole numbers are identifiers if their name says so, or if no measurement would give them."""
    known = ~np.isnan(values)
    words = _words(name)
    values = values[known]
    y = y[known]
    named = ID_NAME.search(words)
    if not len(values):
        return ColumnKind.EMPTY
    if (not named and (named_only or MEASUREMENT_NAME.search(words))) or (values % 1).any():
        return ColumnKind.NUMBERS
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= 2:
        return ColumnKind.NUMBERS
    numbered = NUMBERING_NAME.search(words) and len(distinct) >= DISTINCT_SHARE * len(values)
    found = bool(named or numbered)
    if not found and len(distinct) == len(values) >= FEWEST_ROWS:
        # In a table sorted by label, a column that only rises or falls tells each row's place.
        places = np.count_nonzero(np.diff(y)) == 1 and np.ptp(np.sign(np.diff(values))) == 0
        found = places or distinct[0] >= max(LONG_NUMBER, 10 * np.ptp(distinct))  # such as 20240117
    return ColumnKind.IDENTIFIERS if found or _lacks_ties(distinct, counts) else ColumnKind.NUMBERS


def kind_of_text(name: str, cells: list[str]) -> ColumnKind:
    """For a column that is not all numbers. It is of NUMBERS if its texts look like slips."""
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    values = spellings(filled).values()
    words = {cell for cell in set(filled) if not is_number(cell)}
    texts = [cell for cell in filled if cell in words]
    coded = sum(any(map(str.isdigit, text)) for text in texts)  # such as P017, or 3+ beside 1 and 2
    if not texts:  # They are numbers, with the other decimal mark.
        return ColumnKind.NUMBERS
    if ID_NAME.search(_words(name)) and len(values) > 2 and (coded or "id" in _words(name)):
        return ColumnKind.IDENTIFIERS
    if 2 * sum(bool(DATE.match(text)) for text in texts) > len(filled):
        return ColumnKind.DATES
    n = len(filled)
    common = len(texts) >= max(MANY_TEXTS, TEXT_SHARE * len(filled))
    if len(values) <= min(MOST_CATEGORIES, 2 * n**0.5, (n + 1) / 2, n - 1):
        if 2 * len(texts) > n or (common and coded):
            return ColumnKind.CATEGORIES
    elif len(texts) == n or (common and len(words) >= MANY_TEXTS):
        return ColumnKind.TEXT
    return ColumnKind.NUMBERS


def _words(name: str) -> str:
    """'PassengerId' as 'passenger id'."""
    spaced = re.sub("([a-z])([A-Z])", r"\1 \2", name)
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", spaced)).lower()


def _lacks_ties(distinct: Array, counts: Indices) -> bool:
    """Whole-number measurements that lie close together often coincide. Identifiers never do.

    The ties to expect are those of an even spread over the range, or half the number of adjacent
    values if that is more. Neither depends on the order of the rows.
    """
    n = counts.sum()
    steps = np.diff(distinct).clip(max=2**53).astype(np.int64)
    steps //= np.gcd.reduce(steps)
    expected = max(n * (n - 1) / 2 / (steps.sum(dtype=float) + 1), (steps == 1).sum() / 2)
    return bool(counts @ (counts - 1) / 2 <= (expected - EXPECTED_TIES) / 4)
