"""Reads a number, a vector or a list as people type it. The text is parsed, and never executed.

Text with no reading, or with two, raises `UnclearEntry`. Its message is a query for the student, in
plain text. Nothing here decides whether an answer is right.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from margin_lib.inputs import Array

LONGEST = 300  # characters
DEEPEST = 12  # brackets, functions and powers inside one another
EXAMPLES = "Type a number such as -0.75, 3/7, sqrt(2)/2 or 2^-5."
VECTOR_EXAMPLE = "Separate the entries with commas, as in (1, -2/3)."

CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "ln": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
}
CLOSING = {"(": ")", "[": "]", "{": "}"}
# Other ways to write the same thing, as {pattern: plain form}, applied in this order.
SPELLINGS = {
    r"^(\w{0,8}\s*[=≈])?\s*": "",  # w = (1, 2)
    r"[−–—‐‑]": "-",
    r"\*\*": "^",
    r"[×·⋅∙]|(?<![a-z])x(?![a-z])|\\cdot|\\times": "*",
    r"[÷⁄∕]": "/",
    "٫": ".",
    "[、،]": ",",
    "[⟨<]": "(",
    "[⟩>]": ")",
    r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}": r"((\1)/(\2))",
    r"\b(np|numpy|math)\.log\b": "ln",
    r"\b(np|numpy|math)\.(array)?|\\|\$": "",
    "√|root": "sqrt",
    "π": "pi",
    r"log_(2|10)": r"log\1 ",
    r"°|\bdeg(rees?)?\b": "",
    r",?\s+and\s+": ", ",
}
TOKEN = re.compile(r"(?:\d+(?:[.,]\d+|\.)?|\.\d+)(?:e[-+]?\d+)?|log(?:2|10)\b|sqrt|pi|[a-z]+|\S")
THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
MIXED_NUMBER = re.compile(r"(?<![\d.,/^])(\d+)\s+(\d+)/(\d+)(?![\d.,^])")
INFINITY = re.compile(r"([-+]?)\s*(?:∞|inf|infty|infinity)")
SEPARATORS = ";", ",", r",\s+", r"\s+"


class UnclearEntry(ValueError):
    """The text has no reading, or more than one. The message asks for another try."""


def number(text: str) -> float:
    """
    >>> number("−3/4"), number("0,75"), number("1 1/2"), number("2^-2"), number("√9"), number("5%")
    (-0.75, 0.75, 1.5, 0.25, 3.0, 0.05)
    """
    text = _plain(text)
    if re.fullmatch(r"[(\[]-?\d+,\d+[)\]]", text):
        raise UnclearEntry(f"Is that one number, or several? {EXAMPLES}")
    return _number(text)


def vector(text: str, length: int | None = None) -> Array:
    """A vector or a list. Give its length if that is known: it settles what a comma means.

    >>> vector("(3, 4)/2").tolist(), vector("[0,5; 1,5]").tolist(), vector("1 -2").tolist()
    ([1.5, 2.0], [0.5, 1.5], [1.0, -2.0])
    """
    return np.array(_vector(_plain(text), length))


def _plain(text: str) -> str:
    """The text with one spelling for each sign."""
    if len(text) > LONGEST:
        raise UnclearEntry(f"That is too long to read. {EXAMPLES}")
    # Normalising would turn 2² into 22, and 1½ into 11/2.
    text = re.sub("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^(\g<0>)", text)
    text = re.sub(r"(\d*) ?([¼-¾⅐-⅞])", lambda found: f" ({found[1]}+{found[2]})", text)
    text = re.sub("[₀-₉]+", r"_\g<0>", text).replace("ᵀ", "^T")
    text = unicodedata.normalize("NFKC", text).lower().strip()
    text = "".join(sign for sign in text if unicodedata.category(sign) != "Cf")  # invisible
    for pattern, plain in SPELLINGS.items():
        text = re.sub(pattern, plain, text)
    return text.strip()


def _number(text: str) -> float:
    if infinite := INFINITY.fullmatch(text):
        return float(f"{infinite[1]}inf")
    parser = _Parser(text)
    return parser.whole(parser.sum)


def _vector(text: str, length: int | None) -> list[float]:
    text, factor = _without_factor(re.sub(r"(?<=[)\]}])(\^t|')", "", text.strip()))
    inside = _unwrapped(text).removesuffix(",")
    readings: list[list[float]] = []
    queries = []
    splits = [_split(inside, separator) for separator in SEPARATORS]
    for entries in [split for split in splits if len(split) > 1] or [[inside]]:
        try:
            readings.append([factor * _number(entry) for entry in entries])
        except UnclearEntry as query:
            queries.append(query)
    if not readings:
        raise UnclearEntry(f"{str(queries[0]).removesuffix(EXAMPLES).strip()} {VECTOR_EXAMPLE}")
    fitting = [reading for reading in readings if length in (None, len(reading))]
    if not fitting and length == 1:
        return [factor * _number(inside)]
    if not fitting:
        raise UnclearEntry(
            f"This needs {length} numbers, and that reads as {len(readings[0])}. {VECTOR_EXAMPLE}"
        )
    if any(reading != fitting[0] for reading in fitting):
        raise UnclearEntry("Which commas separate the entries? Use semicolons, as in (0,5; 1,5).")
    return fitting[0]


def _without_factor(text: str) -> tuple[str, float]:
    """The vector and the factor in (1, 2)/5 or 1/5 (1, 2)."""
    outside = _masked(text)
    if re.search("[,;]", re.sub(r"(?<=\d),(?=\d)", "", outside)):
        return text, 1.0
    for group in re.finditer(r"[(\[{]_*[)\]}]", outside):
        before = text[: group.start()].strip()
        after = text[group.end() :].strip()
        entries = text[group.start() + 1 : group.end() - 1]
        is_argument = re.search(r"(sqrt|ln|exp|\^|/)$", before)
        if is_argument or not re.search(r"[,;]|\d\s+-?\d", _masked(entries)):
            continue
        if after[:1] not in ("", "/", "*"):
            break
        before = f"{before}1" if before in ("", "+", "-") else before.removesuffix("*")
        left = _Parser(before)
        right = _Parser(f"1{after}")
        factor = left.whole(left.product) * right.whole(right.product)
        return text[group.start() : group.end()], factor
    return text, 1.0


def _masked(text: str) -> str:
    """The text with a `_` for each character that is inside brackets."""
    masked = []
    depth = 0
    for sign in text:
        depth -= sign in CLOSING.values()
        masked.append("_" if depth > 0 else sign)
        depth += sign in CLOSING
    return "".join(masked)


def _unwrapped(text: str) -> str:
    """The text without the brackets that enclose the whole of it."""
    while re.fullmatch(r"\(_*\)|\[_*\]|\{_*\}", _masked(text)):
        text = text[1:-1].strip()
    return text


def _split(text: str, separator: str) -> list[str]:
    """The parts between the separators that are outside all brackets."""
    parts = []
    start = 0
    for found in re.finditer(separator, _masked(text)):
        parts.append(text[start : found.start()].strip())
        start = found.end()
    return [*parts, text[start:].strip()]


class _Parser:
    """Recursive descent over the tokens of one number. It computes in floats, so it is quick."""

    def __init__(self, text: str) -> None:
        self.tokens: list[str] = TOKEN.findall(MIXED_NUMBER.sub(r"(\1+\2/\3)", text))
        self.depth = 0

    def whole(self, rule: Callable[[], float]) -> float:
        """The value of the text, all of which must follow the rule."""
        if not self.tokens:
            raise UnclearEntry(f"A number is missing. {EXAMPLES}")
        try:
            value = rule()
        except ZeroDivisionError:
            raise UnclearEntry("That divides by zero. Is there a typing mistake?") from None
        if self.tokens:
            raise self.unexpected()
        return _finite(value)

    def sum(self) -> float:
        value = self.product()
        while self.next in ("+", "-"):
            value += self.product()  # which reads the sign
        return value

    def product(self) -> float:
        value = self.signed()
        divided = False
        while self.next in ("*", "/") or self.factor_follows:
            if divided and self.factor_follows:
                raise UnclearEntry(
                    "Is the last factor above or below the fraction line? Add brackets, as in "
                    "1/(2 sqrt(3)) or (1/2) sqrt(3)."
                )
            divided = self.take("/")
            if divided:
                value /= self.signed()
            else:
                self.take("*")
                value *= self.signed()
        return _finite(value)

    def signed(self) -> float:
        if self.take("-"):
            return -self.power()
        self.take("+")
        return self.power()

    def power(self) -> float:
        value = self.atom()
        if self.take("^"):
            if self.tokens[:2] == ["1", "/"] or self.tokens[:3] == ["-", "1", "/"]:
                raise UnclearEntry("Is the fraction the power? Add brackets, as in 2^(1/2).")
            with self.deeper():
                value = _applied(math.pow, value, self.signed())
        return value / 100 if self.take("%") else value

    def atom(self) -> float:
        token = self.next
        if token == "log":
            raise UnclearEntry("Which logarithm? Write ln for the natural one, or log2, or log10.")
        if token in CONSTANTS:
            return CONSTANTS[self.tokens.pop(0)]
        if token in FUNCTIONS:
            return self.function()
        if token in CLOSING:
            return self.bracket()
        if not re.match(r"\.?\d", token):
            raise self.unexpected()
        if THOUSANDS.fullmatch(token):
            whole = token.replace(",", "")
            decimal = token.replace(",", ".")
            raise UnclearEntry(f"Is {token} the number {whole}, or {decimal}? Type one of those.")
        return _finite(float(self.tokens.pop(0).replace(",", ".")))

    def bracket(self) -> float:
        closing = CLOSING[self.tokens.pop(0)]
        with self.deeper():
            value = self.sum()
        if self.take(closing):
            return value
        if self.tokens:
            raise self.unexpected()
        raise UnclearEntry(f"A closing bracket {closing} is missing.")

    def function(self) -> float:
        name = self.tokens.pop(0)
        has_brackets = self.next in CLOSING
        with self.deeper():
            argument = self.atom()
        # By custom √2/2 is half of √2. There is no such custom for ln 3/2, or for √2π.
        goes_on = self.next in CONSTANTS or (name != "sqrt" and self.next in ("/", "^"))
        if goes_on and not has_brackets:
            raise UnclearEntry(f"How much of that is inside {name}? Add brackets: {name}(...).")
        return _applied(FUNCTIONS[name], argument)

    @property
    def next(self) -> str:
        return self.tokens[0] if self.tokens else ""

    @property
    def factor_follows(self) -> bool:
        """Whether a product goes on with no sign, as in 2√3."""
        return self.next in {*CONSTANTS, *FUNCTIONS, *CLOSING, "log"}

    def take(self, token: str) -> bool:
        if self.next != token:
            return False
        del self.tokens[0]
        return True

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > DEEPEST:
            raise UnclearEntry("That has too many brackets or powers to read. Simplify it first.")
        yield
        self.depth -= 1

    def unexpected(self) -> UnclearEntry:
        if not self.tokens:
            return UnclearEntry(f"That seems to be unfinished. {EXAMPLES}")
        if self.next in (",", ";") or self.next[0].isdigit():
            return UnclearEntry(f"Is that one number, or several? {EXAMPLES}")
        return UnclearEntry(f"What does “{self.next[:20]}” mean here? {EXAMPLES}")


def _applied(function: Callable[..., float], *arguments: float) -> float:
    try:
        return function(*arguments)
    except OverflowError:
        return _finite(math.inf)
    except ValueError:
        raise UnclearEntry(
            "That is not a real number. Check what is inside each root, power and logarithm."
        ) from None


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise UnclearEntry("That number is too large to work with. Is there a typing mistake?")
    return value
