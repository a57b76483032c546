"""What axe-core finds against WCAG 2.1 A and AA."""

from importlib.resources import files

AXE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
# A fifth of axe's time would go to parsing the same few colours again and again.
PARSE_EACH_COLOUR_ONCE = """(() => {
  const { Color } = axe.commons.color;
  const parse = Color.prototype.parseString;
  const parsed = new Map();
  Color.prototype.parseString = function (text) {
    if (!parsed.has(text)) parsed.set(text, parse.call(new Color(), text));
    const { r, g, b, alpha } = parsed.get(text);
    return Object.assign(this, { r, g, b, alpha });
  };
})()"""
SCRIPT = f"{AXE};\n{PARSE_EACH_COLOUR_ONCE}"
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
COLOURS = ["color-contrast", "link-in-text-block"]  # the rules that a theme can break
RUN = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) =>
    `${id}: ${html.slice(0, 150)} ${failureSummary}`.replace(/\\s+/g, " ")
  ));
}"""


def violations(page, rules=WCAG):
    """One line for each. axe would find none on a page that is not painted."""
    assert page.evaluate("getComputedStyle(document.documentElement).opacity") == "1"
    if not page.evaluate("'axe' in window"):
        page.evaluate(SCRIPT)
        page.add_init_script(SCRIPT)  # so that later pages have it compiled already
    return page.evaluate(RUN, rules)
