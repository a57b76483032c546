"""A question's text as HTML, with formulas that need no script and no network."""

import functools
import re
from html import escape

from markupsafe import Markup

from margins_instructor.grading.reporting.rendering import inline
from margins_instructor.mathml import formula

FORMULA = re.compile(r"\$([^$]+)\$([.,;:?]?)")
EMPHASIS = re.compile("[*`]")
NUMBER = re.compile(r"(?<![\d.^_])\d+(?![\d.])")
MARK = "9090"  # a stand-in for a number is this, and then the number's place in its formula
STAND_IN = re.compile(rf"<mn>{MARK}(\d+)</mn>")


@functools.lru_cache(maxsize=10_000)
def typeset(text: str) -> Markup:
    """A formula stays on one line with the stop that follows it."""
    if EMPHASIS.search(FORMULA.sub("", text)):
        return inline(text)
    words, *rest = FORMULA.split(text)
    html = [escape(words)]
    for latex, stop, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        html.append(f'<span class="formula">{_mathml(latex)}{stop}</span>{escape(words)}')
    return Markup("".join(html))


@functools.lru_cache(maxsize=10_000)
def _mathml(latex: str) -> str:
    """Versions differ only in their numbers, so convert a formula once with stand-ins for those."""
    numbers = NUMBER.findall(latex)
    places = iter(range(len(numbers)))
    shape = formula(NUMBER.sub(lambda _: f"{MARK}{next(places)}", latex), False)
    mathml, filled = STAND_IN.subn(lambda place: f"<mn>{numbers[int(place[1])]}</mn>", shape)
    # In \frac12 or \text{top 5}, the digits are not one number to the converter.
    return mathml if filled == len(numbers) else formula(latex, False)
