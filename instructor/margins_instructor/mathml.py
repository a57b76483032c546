"""LaTeX as MathML that browsers draw by themselves."""

import contextlib
import functools
import html
import re
import unicodedata
from itertools import pairwise
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from margins_instructor import katex

MAX_FORMULA = 5000  # characters
# Environments that are displayed wherever they stand, and the form that KaTeX takes anywhere.
DISPLAYED = {
    "align": "aligned",
    "flalign": "aligned",
    "split": "aligned",
    "alignat": "alignedat",
    "eqnarray": "darray",
    "equation": "gathered",
    "displaymath": "gathered",
    "gather": "gathered",
    "multline": "gathered",
}
ENVIRONMENT = re.compile(rf"\\(begin|end)\{{({'|'.join(DISPLAYED)})\*?\}}")
REFERENCE = re.compile(r"\\(label|eqref|ref)\{([^{}\\]*)\}")
BARE_SCRIPT = re.compile(r"([_^])(\\(?:max|min|sup|inf|log))(?![A-Za-z])")  # KaTeX wants braces
RELATIONS = set("=<>≤≥≠≈⇒⟹⟺")
BEFORE_A_SIGN = RELATIONS | set("([{,∈")
BARS = {"∣": "|", "∥": "‖"}  # KaTeX uses the relations, which browsers space out and do not stretch
LONG = 12  # symbols, from which a formula may break at the end of a line


@functools.lru_cache(maxsize=20_000)
def formula(latex: str, display: bool, definitions: str = "") -> str:
    """As MathML, or as it was typed if it cannot be read."""
    display = display or bool(ENVIRONMENT.search(latex))
    if not latex.strip():
        return ""
    if len(latex) <= MAX_FORMULA:
        with contextlib.suppress(katex.Unreadable, ElementTree.ParseError, RecursionError):
            drawn = katex.render(definitions + _for_katex(latex, display), display)
            return _for_browsers(drawn, display)
    return f'<code class="tex">{html.escape(latex)}</code>'


def _for_katex(latex: str, display: bool) -> str:
    def environment(found: re.Match) -> str:
        columns = "{rcl}" if found.groups() == ("begin", "eqnarray") else ""
        return rf"\{found[1]}{{{DISPLAYED[found[2]]}}}{columns}"

    def reference(found: re.Match) -> str:
        """Equations have no numbers, as in Jupyter, so a label's name stands for one."""
        name = re.sub(r"[_&#%$]", r"\\\g<0>", found[2])
        return rf"\tag{{{name}}}" if found[1] == "label" else rf"\text{{({name})}}"

    if display and r"\\" in latex and r"\begin" not in latex:
        latex = f"\\begin{{gathered}}{latex}\n\\end{{gathered}}"
    latex = BARE_SCRIPT.sub(r"\1{\2}", latex)
    return REFERENCE.sub(reference, ENVIRONMENT.sub(environment, latex))


def _for_browsers(drawn: str, display: bool) -> str:
    """Browsers have only the core of MathML, and break no formula by themselves."""
    page = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", drawn, count=1))
    root = page.findall("math/semantics/*")[0]
    for element in root.iter():
        _mend_scripts(element)
        _restyle(element)
        _close_up_signs(element)
    pieces = _pieces(list(root) if root.tag == "mrow" else [root])
    mathml = "<wbr>".join(_as_html(piece, display) for piece in pieces)
    return f'<span class="display">{mathml}</span>' if display else mathml


def _pieces(symbols: list[Element]) -> list[list[Element]]:
    """A long formula may break after a relation or a wide space."""
    if len(symbols) <= LONG:
        return [symbols]
    pieces: list[list[Element]] = [[]]
    for symbol in symbols:
        pieces[-1].append(symbol)
        may_break = symbol.text in RELATIONS or symbol.get("width") in ("1em", "2em")
        if may_break and symbol is not symbols[-1]:
            pieces.append([])
    return pieces


def _as_html(symbols: list[Element], display: bool) -> str:
    math = Element("math", {"displaystyle": "true"} if display else {})
    math.extend(symbols)
    return ElementTree.tostring(math, "unicode", short_empty_elements=False)


def _mend_scripts(element: Element) -> None:
    """In `x_{\\max}` KaTeX adds an invisible child, and a browser then draws no script at all."""
    if element.tag in ("msub", "msup", "msubsup", "mfrac", "munder", "mover", "munderover"):
        element[:] = [child for child in element if child.text != "\N{FUNCTION APPLICATION}"]


def _restyle(element: Element) -> None:
    if element.tag in ("mo", "mi", "mtext") and len(element):  # in HTML, these hold only text
        element.tag = "mrow"
        element.attrib.clear()
    text = element.text or ""
    variant = element.get("mathvariant", "normal")
    if variant != "normal" and element.tag != "mtext":
        element.text = "".join(_in_alphabet(letter, variant) for letter in text)
    if text in BARS and (element.tag == "mi" or element.attrib):
        element.text = BARS[text]
        if element.tag == "mo":
            element.attrib |= {"lspace": "0", "rspace": "0"}
    if element.get("minsize"):
        element.set("symmetric", "true")
    if text == "\N{FUNCTION APPLICATION}":
        element.set("rspace", "0.17em")
    if element.get("width", "").startswith("-"):  # it could draw over the marker's page
        del element.attrib["width"]


def _close_up_signs(row: Element) -> None:
    """The minus of `a = -b` is a sign, and takes no space."""
    for before, symbol in pairwise(row):
        if before.tag == "mo" and before.text in BEFORE_A_SIGN and symbol.text in ("−", "+", "±"):
            symbol.set("form", "prefix")


def _in_alphabet(letter: str, variant: str) -> str:
    """
    >>> _in_alphabet("R", "double-struck"), _in_alphabet("α", "bold-italic")
    ('ℝ', '𝜶')
    """
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    alphabet = variant.upper().replace("BOLD-", "BOLD ")
    for candidate in (f"MATHEMATICAL {alphabet} {name}", f"{alphabet} {name}"):
        with contextlib.suppress(KeyError):
            return unicodedata.lookup(candidate)
    return letter
