"""The view on a bare page: pointers, keys and Play."""

from dataclasses import dataclass, replace

import pytest
from playwright.sync_api import expect

from margin_lib.scene import Axes, Choice, Handle, Lab, Panel, Play, Scene, Slider
from tests.browser import bare
from tests.browser import jupyterlab as jl
from tests.browser.bare import settle

WORDS = "<b>bold</b> & $x$"


@dataclass(frozen=True)
class State:
    at: tuple = (1.0, 1.0)
    k: int = 0
    steps: int = 0
    sign: int = 1


def draw(state):
    panel = Panel(Axes((0, 3), (0, 3)), [Handle("at", state.at)])
    return Scene(
        [panel], "A handle.", f"{state.steps} steps", WORDS, "Yes." if state.k == 3 else ""
    )


@pytest.fixture
def lab():
    controls = [
        Slider("k", "k", range(9), play=True, limit=lambda state: 3),
        Play("Train", lambda state: replace(state, steps=state.steps + 1), interval=0),
        Choice("sign", "sign", {"plus": 1, WORDS: -1}),
    ]
    return Lab(draw, State(), controls)


@pytest.fixture
def page(browser, lab):
    with bare.host(browser, is_painted=False, has_touch=True) as show:
        page = show(lab)
        yield page
        assert page.evaluate("window.mostWaiting") == 1


def press(page, name):
    page.get_by_role("button", name=name).click()
    expect(page.locator(".margin-plane")).to_have_attribute("aria-busy", "false")


def test_a_slider_plays_to_its_limit_and_stops(page, lab):
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("status")).to_contain_text("Yes.")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator("input[type=range]")).to_have_value("3")
    press(page, "Undo")
    assert lab.state == State()
    expect(page.get_by_text("Met before")).to_be_visible()


def swipe(page, x, y, dx, dy):
    screen = page.context.new_cdp_session(page)
    for kind, share in ("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1):
        point = {"x": x + share * dx, "y": y + share * dy}
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_finger_sets_a_slider_but_not_by_scrolling_over_it(page, lab):
    page.add_style_tag(content="body { padding: 300px 0 2000px; }")
    slider = page.get_by_role("slider")
    slider.tap()
    expect(slider).to_have_attribute("aria-valuetext", "3")
    swipe(page, *jl.centre(slider), -70, 0)
    expect(slider).to_have_attribute("aria-valuetext", "0")
    swipe(page, *jl.centre(slider), 2, -100)
    page.wait_for_function("scrollY > 0")
    press(page, WORDS)
    expect(slider).to_have_value("0")
    assert lab.state == State(sign=-1)


def by_dragging(page, there):
    x, y = jl.centre(page.locator("g[data-handle]"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 110, y)
    yield
    if not there:
        page.mouse.move(x, y)
    page.mouse.up()


def by_sliding(page, there):
    box = page.get_by_role("slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    yield
    if not there:
        page.mouse.move(box["x"], box["y"] + box["height"] / 2)
    page.mouse.up()


def by_holding_a_key(page, there):
    page.locator("g[data-handle]").focus()
    page.keyboard.down("ArrowUp")
    yield
    if not there:
        page.keyboard.down("ArrowUp")
    page.keyboard.up("ArrowUp")


def by_playing(page, there):
    page.get_by_role("button", name="Train").click()
    yield
    if not there:
        page.get_by_role("button", name=WORDS).click()
    page.get_by_role("button", name="Pause").click()


@pytest.mark.parametrize("there", [True, False], ids=["let go there", "passed through"])
@pytest.mark.parametrize("gesture", [by_dragging, by_sliding, by_holding_a_key, by_playing])
def test_a_goal_counts_only_where_the_student_lets_go(page, lab, gesture, there):
    step = lab.frame["panels"][0]["step"]

    def draw_with_goal(state):
        moved = state.at == (2, 1) or state.at == pytest.approx((1, 1 + step))
        reached = moved or state.k == 3 or (state.steps and state.sign == 1)
        return replace(draw(state), success="Yes." if reached else "")

    lab.name = "demo"
    lab.draw = draw_with_goal
    for _ in gesture(page, there):
        expect(page.get_by_role("status")).to_contain_text("Yes.")
        assert not page.evaluate("met")
    settle(page)
    assert page.evaluate("met") == ("demo" if there else "")


def test_ctrl_z_takes_back_a_drag(page, lab):
    jl.drag(page, page.locator("g[data-handle]"), 110, 0)
    settle(page)
    assert lab.state.at == (2, 1)
    page.keyboard.press("Control+z")
    settle(page)
    assert lab.state == State()


def test_a_press_within_reach_of_two_handles_takes_the_nearer(page, lab):
    def draw_two(state):
        handles = [Handle("at", state.at), Handle("on top", (1.1, 1.0))]
        return Scene([Panel(Axes((0, 3), (0, 3)), handles)], "Two handles.")

    lab.draw = draw_two
    press(page, WORDS)
    jl.drag(page, page.locator("[data-handle=at]"), 0, -110)
    press(page, "plus")
    assert lab.state.at == (1, 2)


def test_training_goes_on_through_a_drag_until_it_is_paused(page, lab):
    page.get_by_role("button", name="Train").click()
    jl.drag(page, page.locator("g[data-handle]"), 110, 0)
    enough = lab.state.steps + 10
    page.wait_for_function(
        f"parseInt(document.querySelector('[role=status]').innerText) > {enough}"
    )
    press(page, "Pause")
    paused = lab.state
    assert paused.at == (2, 1)
    press(page, WORDS)
    assert lab.state == replace(paused, sign=-1)
    for _ in "choice", "drag", "training":
        press(page, "Undo")
    assert lab.state == State()
    expect(page.locator("b")).to_have_count(0)
