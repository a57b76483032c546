"""WCAG 2.1 AA on the site and the quiz: what axe-core can see, and the use of a keyboard."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from margins_instructor.publish.templates import fill
from playwright.sync_api import expect

from margin_lib.cli import main
from tests.browser import axe, website
from tests.browser.test_notes import shortened
from tests.browser.website import LABS, PHONE, book_pages, open_live, visitor
from tests.servers import PATIENCE, POLL

THEMES = ("light", "dark")
# axe's time grows with the number of elements, and most of them draw formulas or colour code. So
# each formula becomes an empty box of its size, and code keeps one token of each colour. Of the
# paragraphs with no link or picture, one is kept for each place and mix of markup.
SIMPLIFY = """async () => {
  await document.fonts.ready;
  const formulas = [...document.querySelectorAll(".katex")].slice(1);
  const sizes = formulas.map((each) => [each.scrollWidth, each.offsetHeight]);
  formulas.forEach((formula, k) => {
    const [width, height] = sizes[k];
    formula.replaceChildren(formula.closest("a, label, th, summary") ? "x" : "");
    formula.style = `display: inline-block; width: ${width}px; height: ${height}px`;
  });
  const seen = new Set();
  for (const token of document.querySelectorAll(".highlight span, .token:not(:has(*))")) {
    if (seen.has(token.className)) token.replaceWith(token.textContent);
    seen.add(token.className);
  }
  const name = (element) => `${element.tagName}.${element.className}`;
  const place = (element) => (element ? `${place(element.parentElement)} ${name(element)}` : "");
  const plain = ":is(section, blockquote > div, details, li) > p:not([id], :has(a, img, input))";
  for (const paragraph of document.querySelectorAll(`article ${plain}`)) {
    const markup = new Set([...paragraph.querySelectorAll("*")].map(name));
    const kind = `${place(paragraph)} ${[...markup].sort()}`;
    if (seen.has(kind)) paragraph.remove();
    seen.add(kind);
  }
  document.body.normalize();
}"""
READING_FAULTS = """async (labs) => {
  await document.fonts.ready;
  const width = document.documentElement.scrollWidth;
  const formulas = [...document.querySelectorAll(".katex-display")];
  const cut = formulas.filter((formula) => formula.scrollWidth > formula.clientWidth + 2);
  const missing = [...document.images].filter((image) => !image.naturalWidth);
  const isShown = (node) => node.checkVisibility({ visibilityProperty: true });
  const isStill = (lab) => lab.textContent.includes("could not be loaded, so this is a still")
    && isShown(lab.querySelector("img")) && lab.querySelector("img").offsetHeight > 0;
  const blank = [...document.querySelectorAll(labs)].filter((lab) => !isStill(lab));
  const isSetUp = (code) => code.textContent.includes(" as labs ");
  const unfolded = [...document.querySelectorAll("pre")].filter(isSetUp).filter(isShown);
  return [
    ...blank.map((lab) => `has no still for ${lab.dataset.lab}`),
    ...unfolded.map(() => "does not fold its set-up code"),
    ...(width === 360 ? [] : [`is ${width} pixels wide`]),
    ...cut.map((formula) => `cuts off ${formula.querySelector("annotation").textContent}`),
    ...missing.map((image) => `lacks ${image.src}`),
  ];
}"""
UNFOLD = """async () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  for (const frame of [1, 2]) await new Promise(requestAnimationFrame);
}"""
NO_TRANSITIONS = "* { transition: none !important; scroll-behavior: auto !important }"
# Whether some of the focused element is on the screen, with nothing over it.
FOCUS_IS_SEEN = """() => {
  const focused = document.activeElement;
  return [...focused.getClientRects()].some(({ left, right, top, bottom }) => {
    const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
    const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
    return document.elementsFromPoint(x, y).some((each) => focused.contains(each));
  });
}"""
FOCUS_MATCHES = "(selectors) => selectors.filter((each) => document.activeElement.matches(each))"
KEYS = {
    "g[data-handle]": ["Shift+ArrowUp"],
    "input[type=range]": ["ArrowRight"],
    ".margin-predict [type=radio]": ["Space"],
    "[data-exercise] input[type=text]": ["7"],
    "[data-exercise] textarea": ["Escape"],
    "[data-exercise] .margin-main": ["Enter"],
}
VERDICT = re.compile("Correct|Not yet|Not attempted")
SHOW_EVERY_SLIDE = """() => {
  const slides = Reveal.getSlides();
  for (const slide of slides) {
    slide.hidden = false;
    slide.removeAttribute("aria-hidden");
    slide.className = "present";
    slide.style = "display: block; position: relative";
    for (const step of slide.querySelectorAll(".fragment")) step.classList.add("visible");
  }
  const boxes = document.querySelectorAll("html, body, .reveal");
  for (const box of boxes) box.style.overflow = "visible";
  return slides.length;
}"""


def in_both_themes(page):
    page.evaluate(UNFOLD)
    page.evaluate(SIMPLIFY)
    page.add_style_tag(content=NO_TRANSITIONS)
    found = []
    for theme, rules in zip(THEMES, (axe.WCAG, axe.COLOURS), strict=True):
        page.emulate_media(color_scheme=theme)
        page.evaluate(UNFOLD)
        found += [f"{page.url} {theme} {line}" for line in axe.violations(page, rules)]
    return found


def test_axe_tells_pale_text_from_dark_on_each_page(browser):
    with browser.new_page() as page:
        for grey, faults in ("767676", 0), ("777777", 1):  # on white, these are either side of 4.5
            page.goto(f"data:text/html,<p style='color: %23{grey}'>Margins")
            assert len(axe.violations(page, axe.COLOURS)) == faults


def hard_to_read(page):
    """On a phone's screen, where Python could not be loaded."""
    page.wait_for_function(website.SETTLED, polling=POLL)
    return [f"{page.url} {fault}" for fault in page.evaluate(READING_FAULTS, LABS)]


@pytest.fixture(scope="module")
def on_a_phone(browser, site):
    """The faults of every page, from one visit to each, with the labs as stills.

    The notes are made of these pages, and have their own tests.
    """
    paths = [*site.glob("*.html"), *site.glob("solutions/*.html")]
    names = {path.relative_to(site).as_posix() for path in paths} - {"notes.html"}
    assert names >= {path.as_posix() for path in book_pages()}
    faults = SimpleNamespace(reading=[], axe=[])
    with website.served(site) as host, visitor(browser, host, **PHONE) as page:
        host.broken.append("files.json")
        for name in sorted(names):
            page.goto(host.address + name)
            faults.reading += hard_to_read(page)
            faults.axe += in_both_themes(page)
    website.assert_nothing_is_missing(host)
    return faults


def test_without_python_every_page_reads_on_a_phone(on_a_phone):
    assert not on_a_phone.reading, "\n".join(on_a_phone.reading)


def test_axe_finds_nothing_on_any_page_on_a_phone(on_a_phone):
    assert not on_a_phone.axe, "\n".join(on_a_phone.axe)


def test_axe_finds_nothing_with_the_sidebars_open_and_python_running(browser, host):
    found = []
    with visitor(browser, host, viewport={"width": 1400, "height": 900}) as page:
        open_live(page, host.address)
        found += in_both_themes(page)
        page.goto(f"{host.address}practice.html")
        expect(page.locator(".margin-question")).to_have_attribute(
            "aria-busy", "false", timeout=PATIENCE * 1000
        )
        found += in_both_themes(page)
        page.goto(f"{host.address}search.html?q=margin")
        expect(page.locator("mark").first).to_be_visible()
        found += in_both_themes(page)
    assert not found, "\n".join(found)


def test_axe_finds_nothing_in_the_notes(browser, host, site):
    start = shortened(site, 1)
    with visitor(browser, host, **PHONE) as page:
        page.route(
            "**/notes.html", lambda route: route.fulfill(body=start, content_type="text/html")
        )
        page.goto(f"{host.address}notes.html")
        found = in_both_themes(page)
    assert not found, "\n".join(found)


def test_axe_finds_nothing_in_a_quiz(browser, tmp_path):
    main(["quiz", str(tmp_path), "--per-lesson", "2", "--seed", "3"])
    papers = sorted(tmp_path.glob("*.html"))
    assert papers
    found = []
    with browser.new_page(**PHONE) as page:
        for paper in papers:
            page.goto(paper.as_uri())
            found += in_both_themes(page)
    assert not found, "\n".join(found)


def test_axe_finds_nothing_on_any_slide(browser, host, site):
    """axe sees only what is shown, so each deck's slides are shown all at once."""
    host.broken.append("files.json")
    found = []
    with visitor(browser, host, **PHONE) as page:
        for deck in sorted(site.glob("slides/*.html")):
            page.goto(f"{host.address}slides/{deck.name}")
            page.wait_for_function("Reveal.isReady()", polling=POLL)
            assert page.evaluate(SHOW_EVERY_SLIDE) > 1
            expect(page.locator(".slides > section").last).to_be_visible()
            found += in_both_themes(page)
    assert not found, "\n".join(found)


def test_a_lesson_is_worked_by_keyboard_at_double_size_in_forced_colours(browser, host):
    """Tab goes through the whole of lesson 1, and each control is used where it is met."""
    window = {"viewport": {"width": 640, "height": 360}, "forced_colors": "active"}
    with visitor(browser, host, **window) as page:
        labs = open_live(page, f"{host.address}01_margins.html")
        page.add_style_tag(content=NO_TRANSITIONS)
        readouts = [lab.locator(".margin-readout") for lab in labs]
        before = [readout.text_content() for readout in readouts]
        for _ in range(600):
            page.keyboard.press("Tab")
            assert page.evaluate(FOCUS_IS_SEEN), page.evaluate("document.activeElement.outerHTML")
            matched = page.evaluate(FOCUS_MATCHES, ["footer a", *KEYS])
            if "footer a" in matched:
                break
            for selector in matched:
                for key in KEYS[selector]:
                    page.keyboard.press(key)
                page.wait_for_function("!document.querySelector('[aria-busy=true]')", polling=POLL)
        else:
            pytest.fail("Tab never reached the foot of the page.")

        for readout, text in zip(readouts, before, strict=True):
            expect(readout).not_to_have_text(text)
        for prediction in page.locator(".margin-predict:has([type=radio])").all():
            expect(prediction.locator("input:checked")).to_have_count(1)
        replies = page.locator("[data-exercise] [role=status]").all()
        assert replies
        for reply in replies:
            expect(reply).to_contain_text(VERDICT, timeout=PATIENCE * 1000)


@pytest.mark.parametrize("width", [640, 910])  # the first is a laptop at 200%
def test_the_drawers_work_by_keyboard(browser, host, width):
    host.broken.append("files.json")
    window = {"viewport": {"width": width, "height": 400}, "forced_colors": "active"}
    with visitor(browser, host, **window) as page:
        page.goto(f"{host.address}01_margins.html")
        page.add_style_tag(content=NO_TRANSITIONS)
        for _ in range(15):
            page.keyboard.press("Tab")
            assert page.evaluate(FOCUS_IS_SEEN), page.evaluate("document.activeElement.outerHTML")

        opener = page.get_by_role("button", name="Lessons and search")
        opener.press("Enter")
        expect(page.locator(".sidebar-drawer :focus")).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(opener).to_be_focused()
        expect(page.locator(".sidebar-drawer")).to_be_hidden()

        page.get_by_role("button", name="On this page").press("Enter")
        page.locator(".toc-drawer").get_by_role("link", name="Linear classifiers").press("Enter")
        expect(page.locator(".toc-drawer")).to_be_hidden()
        expect(page.get_by_role("heading", name="Linear classifiers")).to_be_in_viewport()


def test_the_manual_says_what_the_site_says():
    manual = Path(__file__).parents[2] / "docs/accessibility.md"
    assert manual.read_text(encoding="utf-8") == fill("accessibility.md")
