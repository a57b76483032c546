"""Every lab, for a student who cannot see it and for one who has only a phone."""

import re
import time
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from margin_lib.labs import kernels, margins, perceptron, support_vectors
from margin_lib.scene import Play
from tests.browser import axe, bare
from tests.browser import jupyterlab as jl
from tests.browser.bare import settle
from tests.labs.driving import every_lab
from tests.labs.routes import PLAY, PRESS, follow
from tests.lessons.found import TABLE_ROUTES

LABS = {f"{make.__module__.split('.')[-1]}.{make.__name__}": make for make in every_lab()}
SITE_HEADER = 56  # pixels of an upright phone that the site's own bar covers
LISTEN = """() => {
    window.heard = [];
    const regions = document.querySelectorAll("[aria-live=polite], [role=alert], [role=status]");
    for (const region of regions) {
        const isSilent = () => region.ariaLive === "off" || region.ariaHidden === "true";
        const hear = () => isSilent() || !region.textContent || heard.push(region.textContent);
        new MutationObserver(hear).observe(region, { childList: true, subtree: true });
    }
}"""
MEASURE = """() => {
    const boxes = (selector) =>
        [...document.querySelectorAll(selector)].map((node) => node.getBoundingClientRect());
    const parts = boxes(".margin-controls, .margin-panel, .margin-readout, .margin-success");
    const scales = [...document.querySelectorAll(".margin-panel")].map((p) => p.getScreenCTM().a);
    const status = document.querySelector(".margin-status");
    const top = Math.min(...parts.map((box) => box.top));
    return {
        hidden: status.scrollHeight - status.clientHeight,
        height: Math.max(...parts.map((box) => box.bottom)) - top,
        width: document.documentElement.scrollWidth,
        text: 11.5 * Math.min(...scales),
    };
}"""
# The words that the edge of a plot cuts, and the names of y-axes that run into a title.
SPOILT = """() => [...document.querySelectorAll(".margin-panel")].flatMap((panel) => {
    const plot = panel.querySelector(".margin-content").viewBox.baseVal;
    const title = [...panel.querySelectorAll("text[font-weight='600']")].at(-1);
    const isCut = ({ x, width }) => x < plot.x - 1 || x + width > plot.x + plot.width + 1;
    const meets = (a, b) => a.top < b.bottom - 3 && a.right > b.left;
    const cut = [...panel.querySelectorAll(".margin-content text")]
        .filter((text) => isCut(text.getBBox()));
    const overprinted = [...panel.querySelectorAll("text[transform]")]
        .filter((text) => meets(text.getBoundingClientRect(), title.getBoundingClientRect()));
    return [...cut, ...overprinted].map((text) => text.textContent).filter(Boolean);
})"""


@pytest.fixture(scope="module")
def show(browser):
    with bare.host(browser, is_painted=False) as show:
        yield show


def open_table(page):
    page.evaluate(LISTEN)
    page.get_by_role("button", name="Table of points and values").press("Enter")
    expect(page.get_by_role("table").first).to_be_visible()
    return page


def fields(page, name):
    return page.get_by_role("textbox", name=re.compile("^" + re.escape(name)))


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def heard(page):
    settle(page)
    return page.evaluate("heard.splice(0)")


def take_step(page, name, *texts):
    if name in (PRESS, PLAY):
        page.get_by_role("button", name=texts[0], exact=True).press("Enter")
    else:
        for place, text in enumerate(texts):
            enter(fields(page, name).nth(place), text)
    if name == PLAY:
        deadline = time.monotonic() + 90
        status = page.get_by_role("status")
        while "Goal met" not in status.aria_snapshot():
            assert time.monotonic() < deadline, status.aria_snapshot()
            page.wait_for_timeout(200)
        page.get_by_role("button", name="Pause").press("Enter")


@pytest.mark.parametrize("name", LABS)
def test_the_goal_is_met_by_roles_and_names_alone(show, name):
    lab = LABS[name]()
    lab.controls = [replace(c, interval=0) if isinstance(c, Play) else c for c in lab.controls]
    page = open_table(show(lab))
    for step in TABLE_ROUTES[name]:
        take_step(page, *step)
    assert "Goal met." in " ".join(heard(page)), lab.frame["readout"]
    assert page.evaluate("met") == name


def test_a_move_is_announced_once_when_it_ends(show):
    page = open_table(show(perceptron.step_through()))
    x, y = jl.centre(page.locator("[data-handle=point-0]"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y + 90, steps=6)
    assert heard(page) == []
    page.mouse.up()
    assert len(heard(page)) == 1

    page.get_by_role("button", name="Reset").click()
    assert "point 1, label +1: " in heard(page)[0]
    page.get_by_role("button", name="Play").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("No error is left")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    (news,) = heard(page)
    assert "t: 6." in news and "No error is left" in news


def test_bad_text_is_queried_in_its_field_and_moves_nothing(show):
    lab = margins.turn_and_stretch()
    start = lab.state
    page = open_table(show(lab))
    field = fields(page, "the weight vector w").first
    for text, query in ("<b>", "Type a number"), ("7", "from −2.5 to 2.5"):
        enter(field, text)
        (news,) = heard(page)
        assert query in news and lab.state == start
        expect(field).to_have_value(text)
        expect(field).to_have_accessible_description(news)
    enter(field, "1/3")
    assert heard(page)[0].startswith("the weight vector w: 0.35, 0.4.")
    expect(field).to_have_value("0.35")
    expect(field).to_have_attribute("aria-invalid", "false")
    field.press("Control+z")
    expect(field).to_have_value("1.2")


def test_points_are_added_relabelled_and_removed_without_losing_the_focus(show):
    lab = support_vectors.two_hulls()
    page = open_table(show(lab))
    take_step(page, PRESS, "Add +")
    assert heard(page)[0].startswith("Added.\npoint 7, label +1: ")
    take_step(page, PRESS, "Relabel point 7")
    assert heard(page)[0].startswith("point 7, label −1: ")
    take_step(page, PRESS, "Remove point 7")
    assert heard(page)[0].startswith("Removed 1 point.")
    expect(page.get_by_role("table")).to_be_focused()
    expect(page.get_by_role("row")).to_have_count(1 + 6)


@pytest.mark.parametrize(("width", "height"), [(360, 640), (640, 360)])
def test_the_picture_the_controls_and_the_readout_fit_a_phone(browser, width, height):
    """At the start, and with the goal met, when the readout is at its longest."""
    room = height - SITE_HEADER if height > width else height
    viewport = {"width": width, "height": height}
    too_large = {}
    with bare.host(browser, is_painted=False, viewport=viewport, has_touch=True) as show:
        for name, make in LABS.items():
            lab = make()
            page = show(lab)
            page.wait_for_function("fits > 0")
            assert page.evaluate(SPOILT) == [], name
            sizes = [page.evaluate(MEASURE)]
            follow(lab, TABLE_ROUTES[name])
            page.evaluate("frame => view.show(frame)", lab.frame)
            sizes.append(page.evaluate(MEASURE))
            for size in sizes:
                is_whole = size["height"] <= room and size["width"] <= width and not size["hidden"]
                if not is_whole or size["text"] < 9.5:
                    too_large[name] = size
    assert not too_large


def test_enlarge_gives_the_panels_their_own_size(browser):
    lab = margins.turn_and_stretch()
    own = lab.frame["panels"][0]["size"]
    with bare.host(browser, viewport={"width": 360, "height": 640}) as show:
        page = show(lab)
        page.wait_for_function("fits == 1")
        assert lab.frame["panels"][0]["size"] < own
        page.get_by_role("button", name="Enlarge").click()
        page.wait_for_function("fits == 2")
        assert lab.frame["panels"][0]["size"] == own
        assert page.locator(".margin-panel").first.bounding_box()["width"] > 300


def test_forced_colours_keep_the_picture_and_show_the_choice(browser):
    with bare.host(browser, forced_colors="active", color_scheme="dark") as show:
        page = show(kernels.curved_boundary())
        expect(page.locator(".margin-panel")).to_have_css("background-color", "rgb(255, 255, 255)")
        chosen, other = (
            page.get_by_role("button", name=name).evaluate("n => getComputedStyle(n).background")
            for name in ("Gaussian", "linear")
        )
        assert chosen != other


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 1280), ("dark", 360)])
def test_axe_finds_nothing_with_the_table_open(browser, theme, width):
    with bare.host(browser, viewport={"width": width, "height": 640}) as show:
        page = open_table(show(kernels.curved_boundary()))
        page.evaluate("theme => (document.body.dataset.theme = theme)", theme)
        for step in [*TABLE_ROUTES["kernels.curved_boundary"], ("point 2,", "unreadable")]:
            take_step(page, *step)
        settle(page)
        assert axe.violations(page) == []
