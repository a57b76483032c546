"""Turn a column of labels into -1 and +1."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from margin_lib.own_data.tables.columns import Layout, tidy
from margin_lib.own_data.tables.numbers import MISSING, TRUTH
from margin_lib.words import as_list, name_rows, quote, some

Key = Decimal | str  # what all spellings of one label share

NUMERAL = re.compile(r"[-+]?\d+(\.\d*|,(?!\d{3}$)\d+)?(e[-+]?\d{1,3})?", re.ASCII)
DENIAL = re.compile(r"-$|(no|non|not|none|nein)\b")


@lru_cache(maxsize=1024)
def label_key(cell: str) -> Key:
    """Labels are the same if they differ only in case, in spaces, or in how a number is written.

    >>> label_key(" Yes") == label_key("YES"), label_key("1.0") == label_key("TRUE")
    (True, True)
    """
    text = tidy(cell).casefold().replace("−", "-")
    if text in TRUTH:
        return Decimal(TRUTH[text])
    return Decimal(text.replace(",", ".")) if NUMERAL.fullmatch(text) else text.replace(" ", "")


def spellings(cells: Iterable[str]) -> dict[Key, str]:
    """Each label with its commonest spelling, the commonest label first."""
    names: dict[Key, str] = {}
    for cell, _ in Counter(cells).most_common():
        names.setdefault(label_key(cell), re.sub(r"^([-+]?\d+)[.,]0$", r"\1", tidy(cell)))
    names.pop("", None)
    return names


def choose_classes(
    column: str,
    cells: list[str],
    rows: Sequence[Any],
    classes: Sequence[object] | None,
    positive: object,
    marks: frozenset[str],
    layout: Layout,
) -> tuple[dict[Key, int], tuple[str, str]]:
    """The sign of each label that is kept (0 if it marks a gap), and the names of -1 and +1."""
    names = spellings(cells)
    # "NA" may be North America and "None" a diagnosis. They mark gaps only beside two real labels.
    gaps = set(map(label_key, marks))
    if len(names.keys() - gaps) != 2:
        gaps |= {key for key, name in names.items() if name.casefold() in MISSING}
    real = [key for key in names if key not in gaps]

    def find(value: object, option: str) -> Key:
        if (key := label_key(str(value))) not in names:
            raise ValueError(
                f"Column {quote(column)} has no label {quote(str(value))} for {option}=. "
                f"Its labels are {some([quote(name) for name in names.values()])}."
            )
        return key

    if classes is not None:
        groups = [[find(value, "classes") for value in as_list(side)] for side in as_list(classes)]
        if len(groups) != 2 or not all(groups) or set(groups[0]) & set(groups[1]):
            raise ValueError(
                "classes must be two different labels, or two lists of labels: "
                f"those for -1, then those for +1. It is {classes!r}."
            )
    elif len(real) == 2:
        groups = [[key] for key in sorted(real, key=lambda key: rank(key, names[key]))]
    else:
        raise ValueError(_not_two(column, {key: names[key] for key in real}, cells, rows, layout))

    if positive is not None:
        if find(positive, "positive") in groups[0]:
            groups.reverse()
        elif find(positive, "positive") not in groups[1]:
            raise ValueError(f"positive={positive!r} is not one of the two classes= in use.")
    signs = dict.fromkeys([*gaps, ""], 0)
    signs |= dict.fromkeys(groups[0], -1) | dict.fromkeys(groups[1], 1)
    negative_name, positive_name = (" or ".join(names[key] for key in group) for group in groups)
    return signs, (negative_name, positive_name)


def rank(key: Key, name: str) -> tuple[bool, bool, Key]:
    """+1 goes to the larger number or the later word, whatever the order of the rows."""
    return not DENIAL.match(name.casefold()), isinstance(key, str), key


def _not_two(
    column: str, names: dict[Key, str], cells: list[str], rows: Sequence[Any], layout: Layout
) -> str:
    if len(names) < 2:
        found = f"only one class, {quote(*names.values())}" if names else "no labels"
        return f"Column {quote(column)} has {found}. Two classes are needed: check label=."
    where: dict[Key, list[Any]] = {key: [] for key in list(names)[:8]}
    for row, cell in zip(rows, cells, strict=True):
        where.get(label_key(cell), []).append(row)
    shown = [
        f"{quote(names[key])} ({name_rows(its) if len(its) <= 3 else f'{len(its)} rows'})"
        for key, its in where.items()
    ]
    strays = [row for its in list(where.values())[2:] for row in its]
    rare = len(names) <= 8 and len(strays) < min(4, len(where[list(names)[1]]))
    skip = f"give {layout.suggest('skip_rows', *strays)}, " if rare else ""
    pair = sorted(list(names)[:2], key=lambda key: rank(key, names[key]))
    return (
        f"Column {quote(column)} has {len(names)} classes, and a margin needs two. The commonest "
        f"are {', '.join(shown)}. Keep two with classes={tuple(map(names.get, pair))}, group them "
        f"as in classes=([labels for -1], [labels for +1]), {skip}or choose another label=."
    )
