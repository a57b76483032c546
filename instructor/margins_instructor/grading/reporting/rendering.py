"""Markdown with formulas as HTML that needs no script and no network, and in which nothing runs.

The marker's page, the feedback and the report all typeset with this.
"""

import contextlib
import functools
import json
import re
import time
from collections.abc import Iterator
from pathlib import Path

import jinja2
import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

from margins_instructor import katex, mathml
from margins_instructor.grading import storage
from margins_instructor.grading.reporting import macros
from margins_instructor.grading.reporting.macros import Macros

MAX_TEXT = 50_000  # characters of one passage
MAX_SECONDS = 5  # of processor time for one passage, after which its formulas stay as typed
CUT = "\n\n*The rest is too long to show.*"
ENVIRONMENTS = "|".join([*mathml.DISPLAYED, "aligned", "gathered", "cases", "array", ".?matrix"])
INSIDE_DOLLARS = "|".join(
    [
        r"\\text\{[^{}$]*+(?:\$[^$\n]++\$[^{}$]*+)++\}",  # text that has formulas in it
        r"\\.",
        r"[^$\\\n]",
        r"\n(?!\s*\n)",  # the end of a line, but not of the paragraph
    ]
)
# As in Jupyter, formulas are taken out first, so that Markdown finds no list or emphasis in them.
FORMULA = re.compile(
    "|".join(
        [
            # Where a dollar starts no formula: in a fenced block, in backticks, or escaped.
            r"(?P<fenced>^ {0,3}(?P<fence>```+|~~~+).*?(?:^ {0,3}(?P=fence)|\Z))",
            r"(?P<quoted>(?<!`)(?P<ticks>`++)[^\n]{1,1000}?(?P=ticks))",
            r"(?P<escaped>\\\$)",
            r"\$\$(?P<display>.{1,5000}?)\$\$",
            rf"\$(?P<inline>(?:{INSIDE_DOLLARS}){{1,5000}}+)\$",
            # \( \) and \[ \], also with the backslashes doubled.
            r"(?P<before_round>\\\\?)\((?P<round>[^$`]{1,1000}?)(?P=before_round)\)",
            r"(?P<before_square>\\\\?)\[(?P<square>[^`]{1,5000}?)(?P=before_square)\]",
            rf"(?P<environment>\\begin\{{(?P<name>(?:{ENVIRONMENTS})\*?)\}}"
            r".{1,5000}?\\end\{(?P=name)\})",
        ]
    ),
    re.DOTALL | re.MULTILINE,
)
# What people who know LaTeX write outside formulas.
IN_PROSE = {
    r"\\textbf\{([^{}]*)\}": r"**\1**",
    r"\\(?:emph|textit)\{([^{}]*)\}": r"*\1*",
    r"\\(?:eq)?ref\{([^{}]*)\}": r"(\1)",
    r"\\begin\{proof\}": "*Proof.*",
    r"\\end\{proof\}|\\qed\b": "□",
    r"<br ?/?>": "  \n",
}
# These stand around the number of a formula that was taken out.
OPEN = "\ue000"
CLOSE = "\ue001"
TAGS = {
    *("p", "em", "strong", "code", "pre", "br", "wbr", "hr", "span"),
    *("ul", "ol", "li", "blockquote"),
    *("table", "thead", "tbody", "tr", "th", "td"),
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mfrac", "msqrt", "mroot"),
    *("mtable", "mtr", "mtd", "menclose"),
}
ATTRIBUTES = {
    *("class", "start", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "notation"),
    *("columnalign", "stretchy", "symmetric", "fence", "form", "accent", "accentunder"),
    *("lspace", "rspace", "width", "minsize", "maxsize", "movablelimits"),
}

_key = functools.lru_cache(maxsize=1000)(storage.digest)  # every page has the same questions
_typeset: dict[str, str] = {}  # by the digest of the text and its macros
_used: set[str] = set()


def markdown(text: str, defined: Macros | None = None) -> Markup:
    """`defined` has the commands that the rest of the notebook defines."""
    return _render(text, defined or {}, whole=True)


def inline(text: str, defined: Macros | None = None) -> Markup:
    return _render(text, defined or {}, whole=False)


def _render(text: str, defined: Macros, whole: bool) -> Markup:
    key = _key(text, tuple(defined.values()), whole)
    if key not in _typeset:
        _typeset[key] = _convert(text, defined, whole)
    _used.add(key)
    return Markup(_typeset[key])


def _convert(text: str, defined: Macros, whole: bool) -> str:
    if len(text) > MAX_TEXT:
        text = text[:MAX_TEXT] + CUT
    text = re.sub(f"[{OPEN}{CLOSE}\0\ud800-\udfff]", "", text)
    text, formulas = _take_out_formulas(text, defined)
    for pattern, replacement in IN_PROSE.items():
        text = re.sub(pattern, replacement, text)
    page = _parser().render(text) if whole else _parser().renderInline(text)
    # A passage's headings must not join those of the page that shows it.
    page = re.sub(r"<h\d>(.*?)</h\d>", r"<p><strong>\1</strong></p>", page, flags=re.DOTALL)
    page = _put_back_formulas(page, formulas)
    return nh3.clean(page, tags=TAGS, attributes={"*": ATTRIBUTES})


def _take_out_formulas(text: str, defined: Macros) -> tuple[str, dict[str, str]]:
    """The text with a placeholder for each formula, and each placeholder's formula as MathML."""
    defined = defined | macros.extract(text)[1]
    formulas: dict[str, str] = {}
    deadline = time.thread_time() + MAX_SECONDS

    def take_out(found: re.Match) -> str:
        is_text = found["fenced"] or found["quoted"] or found["escaped"]
        if is_text or time.thread_time() > deadline:
            return found[0]
        displayed = found["display"] or found["square"] or found["environment"]
        latex, own = macros.extract(displayed or found["inline"] or found["round"])
        defined.update(own)
        placeholder = f"{OPEN}{len(formulas)}{CLOSE}"
        formulas[placeholder] = mathml.formula(
            latex, bool(displayed), macros.needed(latex, defined)
        )
        return placeholder

    return FORMULA.sub(take_out, text), formulas


def _put_back_formulas(page: str, formulas: dict[str, str]) -> str:
    def put_back(found: re.Match) -> str:
        placeholder, punctuation = found.groups()
        return _with_punctuation(formulas.get(placeholder, ""), punctuation)

    return re.sub(rf"({OPEN}\d+{CLOSE})([.,;:)]*)", put_back, page)


def _with_punctuation(formula: str, punctuation: str) -> str:
    """A browser would start a line with the full stop that follows a formula."""
    if not (punctuation and formula.endswith("</math>")):
        return formula + punctuation
    start = formula.rindex("<math")
    return f'{formula[:start]}<span class="whole">{formula[start:]}{punctuation}</span>'


@functools.cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.disable(["link", "image", "autolink", "reference", "code"])


@contextlib.contextmanager
def remembering(cache: Path) -> Iterator[None]:
    """Keep what the block typesets in the folder `cache`, as a class's formulas take seconds."""
    sources = [Path(module.__file__ or "") for module in (katex, mathml, macros)] + [Path(__file__)]
    version = storage.digest([source.read_text(encoding="utf-8") for source in sources])
    path = cache / "typeset.json"
    kept = {}
    with contextlib.suppress(OSError, ValueError, KeyError):
        kept = json.loads(path.read_bytes())[version]
    _typeset.update(kept)
    _used.clear()
    yield
    if not _used <= kept.keys():
        storage.write_json(path, {version: {key: _typeset[key] for key in sorted(_used)}})


@functools.cache
def template(name: str) -> jinja2.Template:
    """One of reporting/ or of marking/."""
    folders = [Path(__file__).parent, Path(__file__).parents[1] / "marking"]
    loader = jinja2.FileSystemLoader(folders)
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.filters |= {"markdown": markdown, "inline": inline, "g": "{:g}".format}
    return pages.get_template(name)
