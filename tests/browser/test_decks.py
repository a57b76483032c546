"""The decks in a lecture hall: on a screen of 1280 by 720, with a clicker."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import jupyterlab as jl
from tests.browser.website import LABS, lighten, open_live, visitor
from tests.servers import POLL

HALL = {"viewport": {"width": 1280, "height": 720}, "has_touch": True}
SECTION = re.compile(r"<section.*?</section>", re.DOTALL)
FORWARD = ["PageDown", "ArrowRight", "ArrowDown", "Space"]
BACK = ["PageUp", "ArrowLeft", "ArrowUp"]
NUMBER = "Reveal.getIndices().h"

# What is off the screen, cut off or not valid TeX on the slide that is shown.
FAULTS = """() => {
  const slide = Reveal.getCurrentSlide();
  const all = (selector) => [...slide.querySelectorAll(selector)];
  const isCut = (box) => box.scrollHeight > box.clientHeight + 1
    || box.scrollWidth > box.clientWidth + 1;
  const isOff = (node) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
  };
  const faulty = [
    ...all(".sheet, .content, .prose, .margin-status").filter(isCut),
    ...all(".sheet > *, .step > *, img, .margin-panel").filter(isOff),
    ...all(".katex-error"),
  ];
  const title = slide.querySelector("h1, h2").textContent;
  return faulty.map((node) => `${title}: ${node.getAttribute("class") ?? node.tagName}`);
}"""

ALL_FAULTS = f"""async () => {{
  await Promise.all([...document.fonts].map((font) => font.load()));
  return Reveal.getSlides().flatMap((_, number) => {{
    Reveal.slide(number);
    return ({FAULTS})();
  }});
}}"""

# Until Python has drawn the lab for its room, the panels are squeezed, or leave much of it empty.
FITTED = """() => {
  const stage = document.querySelector(".present .margin-stage");
  const sizes = [...stage.querySelectorAll(".margin-panel")].map((panel) => panel.viewBox.baseVal);
  const zoom = getComputedStyle(stage).getPropertyValue("--zoom");
  const width = sizes.reduce((sum, size) => sum + size.width, 0) / stage.clientWidth;
  const height = Math.max(...sizes.map((size) => size.height)) / stage.clientHeight;
  const share = zoom * Math.max(width, height);
  return 0.9 < share && share <= 1;
}"""

# The smallest text of the lab that is shown, in pixels of the screen.
SMALLEST_TEXT = """() => {
  const nodes = [...document.querySelectorAll(".present .margin-lab *")];
  const texts = nodes.filter((node) => !node.children.length && node.textContent.trim());
  const scale = (node) => node.ownerSVGElement?.getScreenCTM().a ?? 1;
  const size = (node) => parseFloat(getComputedStyle(node).fontSize) * scale(node);
  return Math.min(...texts.map(size));
}"""


@pytest.fixture
def hall(browser, host, site):
    """The lab slides of every deck in one page, so that Python starts only once."""
    decks = [path.read_text(encoding="utf-8") for path in sorted(site.glob("slides/*.html"))]
    start = decks[0].partition("<section")[0]
    end = decks[0].rpartition("</section>")[2]
    labs = [slide for slide in SECTION.findall("".join(decks)) if "data-program" in slide]
    html = start + "".join(labs) + end
    with visitor(browser, host, **HALL) as page:
        lighten(page)
        page.route("**/all.html", lambda route: route.fulfill(body=html, content_type="text/html"))
        open_live(page, f"{host.address}slides/all.html")
        yield page


def slides_with(page, selector):
    script = "(s) => Reveal.getSlides().flatMap((each, n) => (each.querySelector(s) ? [n] : []))"
    return page.evaluate(script, selector)


def show(page, number):
    page.evaluate("(number) => Reveal.slide(number, 0, -1)", number)


def every_lab_fits_with_large_text(page):
    faults = []
    for number in slides_with(page, LABS):
        show(page, number)
        page.wait_for_function(FITTED, polling=POLL)
        assert page.evaluate(SMALLEST_TEXT) >= 20, page.locator(".present h2").text_content()
        faults += page.evaluate(FAULTS)
    assert faults == []


def the_clicker_turns_the_slide_after_any_use_of_a_lab(page):
    number = slides_with(page, ".margin-lab:has(input):has([data-handle])")[0]
    lab = page.locator(f".present {LABS}")
    slider = lab.get_by_role("slider").first
    handle = lab.locator("g[data-handle]").first
    uses = [
        (slider.click, FORWARD + BACK),
        (slider.tap, ["PageDown", "ArrowLeft"]),
        (lambda: jl.drag(page, handle, -10, -10), ["ArrowRight", "ArrowUp"]),
        (lab.get_by_role("button", name="Reset").click, ["Space"]),
    ]
    for use, keys in uses:
        for key in keys:
            show(page, number)
            use()
            page.keyboard.press(key)
            assert page.evaluate(NUMBER) == number + (1 if key in FORWARD else -1), key


def the_keyboard_works_a_lab(page):
    number = slides_with(page, ".margin-lab:has(input)")[0]
    show(page, number)
    page.locator(".present h2").click()
    slider = page.locator("section.present").get_by_role("slider").first
    before = slider.get_attribute("aria-valuetext")
    page.keyboard.press("Tab")
    expect(slider).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(slider).not_to_have_attribute("aria-valuetext", before)
    assert page.evaluate(NUMBER) == number
    page.keyboard.press("PageDown")
    assert page.evaluate(NUMBER) == number + 1

    show(page, number)
    page.locator(".present h2").click()
    for key in "Tab", "Escape", "ArrowRight":
        page.keyboard.press(key)
    assert page.evaluate(f"[{NUMBER}, Reveal.isOverview()]") == [number + 1, False]


def test_every_slide_fits(browser, host, site):
    host.broken.append("files.json")  # so that Python does not start
    with visitor(browser, host, **HALL) as page:
        lighten(page)
        for path in sorted(site.glob("slides/*.html")):
            page.goto(f"{host.address}slides/{path.name}")
            page.wait_for_function("Reveal.isReady()", polling=POLL)
            assert page.evaluate(ALL_FAULTS) == [], path.name


def test_a_lecturer_works_the_labs(hall):
    every_lab_fits_with_large_text(hall)
    the_clicker_turns_the_slide_after_any_use_of_a_lab(hall)
    the_keyboard_works_a_lab(hall)


def test_a_lesson_links_to_each_lecture_and_the_speaker_sees_the_slide(browser, host):
    host.broken.append("files.json")  # so that Python does not start
    with visitor(browser, host, **HALL) as page:
        page.goto(f"{host.address}06_support_vectors.html")
        page.get_by_role("link", name="Slides of lecture 2").click()
        expect(page.locator("section.present")).to_contain_text("Lesson 6, lecture 2 of")
        page.keyboard.press("PageDown")
        with page.expect_popup() as speaker:
            page.keyboard.press("s")
        preview = speaker.value.frame_locator("#current-slide iframe")
        expect(preview.locator(".slide-number-a")).to_have_text("2")
