"""Split a text file into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from margin_lib.own_data.tables.numbers import is_number
from margin_lib.own_data.tables.sheet import NumberedRow, Sheet, filled, first_rows

# Left to choose among every encoding, the detector misreads short Windows-1252 files.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
SEPARATORS = "\t;|, "  # the first wins a tie


def read_delimited(
    content: bytes, name: str, separator: str | None, among: str = SEPARATORS
) -> Sheet:
    """The sheet that a spreadsheet would show, split at `separator` or at the best one `among`."""
    import chardet

    advice = "Open it and save it as CSV UTF-8 or .xlsx."
    if int(chardet.__version__.partition(".")[0]) >= 7:
        # Without the line ends, a file that stops at "café" passes for UTF-8 that was cut short.
        text = content + b"\n\n"
        found = chardet.detect(text, max_bytes=len(text), include_encodings=ENCODINGS)
        if (encoding := found["encoding"]) is None:
            raise ValueError(f"{name} does not hold text. {advice}")
    elif b"\0" not in content and content.decode(errors="ignore").encode() == content:
        encoding = "utf-8-sig"  # Colab's older chardet cannot keep to ENCODINGS
    else:
        raise ValueError(f"Only UTF-8 can be read here, and {name} is not that. {advice}")
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"separator must be one character, such as ';', not {separator!r}.")

    start = content[:100_000].decode(encoding, errors="ignore")
    declared = re.match(r'"?sep=(.)"?[,;\t ]*[\r\n]', start, re.IGNORECASE)  # Excel hides this line

    def rows(separator: str) -> Iterator[NumberedRow]:
        lines = io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
        return _split(islice(lines, int(bool(declared)), None), separator, name)

    if separator is None:
        separator = declared[1] if declared else _best_separator(rows, among)
    quoted = 2 * start.count('\n"') >= start.count("\n")
    return Sheet(partial(rows, separator), separator, quoted)


def _split(lines: Iterator[str], separator: str, name: str) -> Iterator[NumberedRow]:
    # Unless the reader is strict, one unclosed quote swallows the rows below it.
    # A strict reader also refuses spaces after a closing quote, so those go first.
    padding = re.compile(rf'" +(?={re.escape(separator)}|[\r\n]|$)')
    lines = (padding.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, start=1):
            yield number, cells
    except csv.Error as error:
        raise ValueError(
            f"Row {number + 1} of {name} cannot be split into cells ({error}). Look there for a "
            f"quotation mark without its partner, or give separator= if it is not {separator!r}."
        ) from None
    except UnicodeError:
        raise ValueError(
            f"{name} is not in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8."
        ) from None


def _best_separator(rows: Callable[[str], Iterator[NumberedRow]], among: str) -> str:
    def until_it_fails(separator: str) -> Iterator[NumberedRow]:
        with suppress(ValueError):
            yield from rows(separator)

    samples = {s: [cells for _, cells in first_rows(until_it_fails(s))] for s in among}
    # Spaces find numbers in "18 to 25" and in "39, male", so they yield to a regular table.
    for s, sample in list(samples.items()):
        if s != " " and len(set(map(len, sample))) == 1 and len(sample[0]) > 1:
            spaced = any(cell.endswith(s) for row in samples.get(" ", [])[:1] for cell in row)
            if spaced or not any(map(is_number, sample[0])):
                samples.pop(" ", None)
    return max(samples, key=lambda s: _fit([filled(cells) for cells in samples[s]]))


def _fit(sample: list[list[str]]) -> tuple[bool, float, int]:
    """A separator's score: whether it splits the header, the numbers found, the rows alike.

    Counting cells alone cannot choose between the comma and the semicolon in 1,5;2,5;yes.
    """
    widths = Counter(len(cells) for cells in sample if len(cells) > 1)
    if not widths:
        return False, 0, 0
    [(width, agreeing)] = widths.most_common(1)
    digits = [
        sum(len(cell.strip()) for cell in cells[:1000] if is_number(cell)) if len(cells) > 1 else 0
        for cells in sample
    ]
    first = next((i for i, cells in enumerate(sample) if digits[i] and len(cells) >= width), -1)
    named = first == 0 or (first > 0 and len(sample[first - 1]) >= max(2, width - 1))
    return named, sum(digits) * agreeing / len(sample), agreeing
