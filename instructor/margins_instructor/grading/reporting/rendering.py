"""Markdown with formulas as HTML that needs no script and no network, and in which nothing runs."""

import functools
import html
import re
from pathlib import Path

import jinja2
import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_TEXT = 50_000  # characters of one passage
MAX_FORMULA = 3000
# A macro can expand without end.
DEFINES = re.compile(r"\\(def|(re)?new(command|environment)|provide|Declare)")
BRACKETED = re.compile(r"(\\\\?)(?:\((?P<inline>[^$`]{1,500}?)\1\)|\[(?P<block>[^$`]{1,500}?)\1\])")
MATHML_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mfrac", "msqrt", "mroot"),
    *("mtable", "mtr", "mtd", "menclose"),
}
MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "columnalign"),
    *("stretchy", "fence", "form", "accent", "lspace", "rspace", "width", "minsize", "maxsize"),
    "movablelimits",
}


@functools.lru_cache(maxsize=10_000)
def formula(latex: str, display: bool) -> str:
    """As MathML, or as it was typed if it cannot be read."""
    try:
        if len(latex) <= MAX_FORMULA and not DEFINES.search(latex):
            latex = latex.replace("{aligned}", "{align*}")  # the converter knows only the second
            mathml = convert(latex, display="block" if display else "inline")
            # The converter copies the contents of \text and \href as they are.
            mathml = nh3.clean(mathml, tags=MATHML_TAGS, attributes={"*": MATHML_ATTRIBUTES})
            return mathml.replace(">|</mo>", ' lspace="0" rspace="0">|</mo>')  # no gaps in |w|
    except Exception:  # it has an exception of its own for each mistake, and no common one
        pass
    return f"<code>{html.escape(latex)}</code>"


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["link", "image", "autolink", "reference"])
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        display = rule != "math_inline"
        parser.add_render_rule(
            rule, lambda _, tokens, n, *rest, display=display: formula(tokens[n].content, display)
        )
    return parser


PARSER = _parser()


def markdown(text: str) -> Markup:
    return Markup(PARSER.render(_with_dollars(text[:MAX_TEXT])))


def _with_dollars(text: str) -> str:
    r"""Markdown would take LaTeX's own brackets for escapes, and spoil what is between them.

    >>> _with_dollars(r"So \( w_* \) has \\[a_1\\]")
    'So $w_*$ has $$a_1$$'
    """

    def replaced(found: re.Match) -> str:
        dollars = "$" if found["inline"] else "$$"
        return f"{dollars}{(found['inline'] or found['block']).strip()}{dollars}"

    return BRACKETED.sub(replaced, text)


def inline(text: str) -> Markup:
    return Markup(PARSER.renderInline(text[:MAX_TEXT]))


@functools.cache
def template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.filters |= {"markdown": markdown, "inline": inline, "g": "{:g}".format}
    return pages.get_template(name)
