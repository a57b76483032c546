"""Build the book with Sphinx, MyST-NB and the Furo theme."""

import io
import re
import sys
from html import escape, unescape
from typing import Any

from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.console import strip_escape_sequences
from sphinx.util.docutils import docutils_namespace, patch_docutils

from margins_instructor.publish.addresses import jupyter_anchor
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.folder import Files, read_all, under
from margins_instructor.publish.rendering.formulas import Render
from margins_instructor.publish.site import last_build

LOG = logging.getLogger(__name__)
UNUSED = (".buildinfo", "objects.inv", "_static/searchtools.js", "_static/language_data.js")


def _links_in(colour: str) -> dict[str, str]:
    return {f"color-brand-{kind}": colour for kind in ("primary", "content", "visited")}


SETTINGS = {
    "extensions": ["myst_nb", __name__],
    "include_patterns": ["**.ipynb"],
    "nb_execution_mode": "off",
    "myst_enable_extensions": ["amsmath", "dollarmath", "strikethrough"],
    "myst_dmath_double_inline": True,
    "myst_dmath_allow_labels": False,
    "myst_heading_anchors": 6,
    "myst_heading_slug_func": f"{jupyter_anchor.__module__}.jupyter_anchor",
    "suppress_warnings": ["myst.header", "myst.strikethrough"],
    "smartquotes": False,
    "html_theme": "furo",
    "html_theme_options": {
        "light_css_variables": _links_in("#0067a3"),
        "dark_css_variables": _links_in("#56b4e9"),
        "top_of_page_buttons": [],
    },
    "pygments_style": "a11y-light",
    "pygments_dark_style": "github-dark",
    "html_math_renderer": "katex",
    "html_copy_source": False,
    "html_use_index": False,
    "html_show_copyright": False,
    "html_static_path": ["static"],
    "html_favicon": "static/margins/icon.svg",
    "html_css_files": ["katex/katex.min.css", "prism-code-editor/layout.css"]
    + [f"margins/{name}.css" for name in ("view", "figures", "book", "answers", "exercise")],
    "html_js_files": [("margins/book.js", {"type": "module"})],
}


def build(
    publication: Publication, pages: dict[str, NotebookNode], static: Files, render: Render
) -> Files:
    """The pages as HTML. They may link to the released data. `static` becomes _static/."""
    title = escape(publication.title)  # the theme writes it as it is
    settings = SETTINGS | {"project": title, "html_title": title}
    shared = publication.data | under("static", static)
    shared["conf.py"] = f"globals().update({settings!r})".encode()
    with last_build.reused(publication.cache, pages, shared) as folders:
        if not folders.is_up_to_date:
            folders.warnings += _run_sphinx(folders, render)
        files = read_all(folders.html)
    for line in dict.fromkeys(folders.warnings):
        print(line, file=sys.stderr)
    return {name: content for name, content in files.items() if _is_used(name)}


def _run_sphinx(folders: last_build.SphinxFolders, render: Render) -> list[str]:
    """Returns its warnings."""
    warnings = io.StringIO()
    with patch_docutils(folders.source), docutils_namespace():
        paths = folders.source, folders.source, folders.html, folders.doctrees
        app = Sphinx(*paths, "html", status=None, warning=warnings)
        app.builder.render_formula = render  # type: ignore[attr-defined]
        app.builder.search = False  # type: ignore[attr-defined]  # see search.py
        app.build()
    said = strip_escape_sequences(warnings.getvalue())
    return said.replace(str(folders.source), "notebooks").splitlines()


def _is_used(name: str) -> bool:
    return name not in UNUSED and not name.endswith((".map", "-stemmer.js"))


def setup(app: Sphinx) -> None:
    """Sphinx calls this, as the module is one of its extensions."""
    app.add_html_math_renderer("katex", (_show_formula, None), (_show_formula, None))
    app.connect("html-page-context", _give_captions_a_level, priority=900)  # after Furo
    app.connect("doctree-read", _add_anchors)
    app.connect("doctree-read", _mark_statements)
    app.connect("doctree-read", _keep_punctuation_with_formulas)


def _show_formula(translator: Any, node: nodes.Element) -> None:
    html = translator.builder.render_formula(node.astext(), isinstance(node, nodes.math_block))
    if "katex-error" in html:
        LOG.warning("KaTeX cannot read %s", node.astext(), location=node)
    translator.body.append(html)
    raise nodes.SkipNode


def _give_captions_a_level(app: Sphinx, name: str, template: str, page: dict, tree: Any) -> None:
    """Sphinx makes the sidebar's captions headings of no level."""
    sidebar = page["furo_navigation_tree"]
    page["furo_navigation_tree"] = sidebar.replace(
        'role="heading"', 'role="heading" aria-level="2"'
    )


def _add_anchors(app: Sphinx, page: nodes.document) -> None:
    """A section has Sphinx's id. With Jupyter's too, an address needs only .html for .ipynb."""
    taken = set(page.ids)
    for section in page.findall(nodes.section):
        if (name := escape(jupyter_anchor(section[0].astext()))) not in taken:
            section["ids"].append(name)
            taken.add(name)
        # Sphinx escapes only a section's first id.
        section["ids"][1:] = dict.fromkeys(escape(unescape(each)) for each in section["ids"][1:])


def _mark_statements(app: Sphinx, page: nodes.document) -> None:
    """A notebook sets off its definitions and results as quotations. The book tells them apart."""
    for quotation in page.findall(nodes.block_quote):
        if not quotation.astext().startswith("Definition"):
            quotation["classes"].append("margin-result")


def _keep_punctuation_with_formulas(app: Sphinx, page: nodes.document) -> None:
    """A browser may break a line at a formula's edge, and leave a full stop alone on the next."""
    for formula in list(page.findall(nodes.math)):
        siblings = formula.parent
        tex = formula.astext()
        place = next(k for k, sibling in enumerate(siblings.children) if sibling is formula)
        before = siblings[place - 1] if place else None
        after = siblings[place + 1] if place + 1 < len(siblings) else None
        if isinstance(before, nodes.Text) and before.endswith("("):
            siblings[place - 1] = nodes.Text(before[:-1])
            tex = rf"\text{{(}}{tex}"
        if isinstance(after, nodes.Text) and (marks := re.match(r"[.,;:?)]+", after)):
            siblings[place + 1] = nodes.Text(after[marks.end() :])
            tex += rf"\text{{{marks[0]}}}"
        formula[:] = [nodes.Text(tex)]
