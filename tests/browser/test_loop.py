"""A student's day: drag, save, go on, shut down, and come back."""

import nbformat
import pytest
from playwright.sync_api import expect

from margin_lib.updates.folder import copy_course
from tests.browser import jupyterlab as jl
from tests.servers import POLL

PLAYGROUND = """from margin_lib.labs import playground
lab = playground([[1, 0], [-1, 0]], [1, -1], intercept=True)
lab"""
NEXT = "print('moved:', lab.state.X[0, 0] < 1)"
# Lesson 1's first lab, with a move that always goes to the maximum margin, which meets its goal.
GOAL = """from dataclasses import replace
from margin_lib.labs import margins as labs
lab = labs.turn_and_stretch()
lab.move = lambda state, handle, to: replace(state, w=(1.0, 1.0))
lab"""
WIDGET = ".lm-Panel.jp-OutputArea-output"


@pytest.fixture(scope="module")
def read_notebook(browser, address):
    """Opens a notebook in a dark and narrow window, in which nothing is ever run."""
    window = {"viewport": {"width": 768, "height": 1000}, "color_scheme": "dark"}
    with jl.window(browser, is_painted=False, **window) as page:
        yield lambda path: jl.tab(page, address, path)


def save(page, path):
    before = path.stat().st_mtime_ns
    page.keyboard.press("Control+s")
    page.wait_for_function(f"!{jl.NOTEBOOK}.model.dirty", polling=POLL)
    assert path.stat().st_mtime_ns > before


def test_drag_then_save_and_go_on(open_notebook, course):
    path = course / "day.ipynb"
    jl.write_notebook(path, PLAYGROUND, NEXT, "")
    with open_notebook(path.name) as page:
        first, second = (page.locator(f"[data-handle=point-{i}]") for i in (0, 1))
        readout = page.locator(".margin-readout")
        jl.run_cell(page, 0)
        expect(readout).to_contain_text("margin 1.000")
        jl.drag(page, first, (jl.centre(second)[0] - jl.centre(first)[0]) / 2, 0)
        expect(readout).to_contain_text("margin 0.500")

        save(page, path)
        assert nbformat.read(path, 4).cells[0].execution_count == 1

        page.keyboard.press("Tab")
        expect(second).to_be_focused()
        page.keyboard.press("Escape")
        page.keyboard.press("ArrowDown")
        page.wait_for_function(f"{jl.NOTEBOOK}.content.activeCellIndex === 1")

        first.click()
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".jp-InputPrompt").first).to_have_text("[2]:")
        expect(readout).to_contain_text("margin 0.500")
        assert jl.active_cell(page) == 1
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".jp-OutputArea").nth(1)).to_contain_text("moved: True")

        page.get_by_role("button", name="Undo").click()
        expect(readout).to_contain_text("margin 1.000")


def expect_the_still_and_no_error(page):
    expect(page.locator(".jp-RenderedImage > img")).to_be_visible()
    expect(page.locator(".margin-still")).to_be_visible()
    expect(page.get_by_text("model not found")).to_be_hidden()


def test_save_restart_the_server_and_reopen(browser, tmp_path):
    folder, home = tmp_path / "lessons", tmp_path / "home"
    copy_course(folder)
    jl.write_notebook(folder / "day.ipynb", GOAL, "")

    with (
        jl.server(folder, home) as address,
        jl.notebook(browser, address("day.ipynb"), is_painted=False) as page,
    ):
        jl.run_cell(page, 0)
        expect(page.locator(".margin-goal")).to_be_visible()
        expect(page.get_by_text("Met before")).to_be_hidden()
        jl.drag(page, page.locator("[data-handle]").first, 20, 20)
        expect(page.locator(".margin-success")).not_to_be_empty()
        page.evaluate(f"{jl.NOTEBOOK}.context.save()")  # which is all that autosave does

        page.reload()
        jl.wait_until_open(page)
        expect(page.locator(".margin-success")).not_to_be_empty()
        expect(page.locator(".margin-still")).to_be_hidden()
        page.get_by_role("button", name="Reset").click()
        expect(page.get_by_text("Met before")).to_be_visible()

    with jl.server(folder, home) as address, jl.window(browser, is_painted=False) as page:
        with jl.tab(page, address, "day.ipynb"):
            expect(page.locator(WIDGET)).to_contain_text("model not found")  # so it is trusted
            expect_the_still_and_no_error(page)
            jl.run_cell(page, 0)
            expect(page.get_by_text("Met before")).to_be_visible()

        with jl.tab(page, address, "00_start_here.ipynb"):
            page.locator(".cm-content", has_text="show_progress").click()
            page.keyboard.press("Shift+Enter")
            progress = page.locator(WIDGET)
            expect(progress.get_by_role("row", name="1. Margins")).to_contain_text("1 of")
            expect(page.get_by_text("Run this cell to see your progress")).to_be_hidden()
            progress.get_by_role("link").nth(1).click()
            page.wait_for_function(
                f"{jl.NOTEBOOK}.context.path === '01_margins.ipynb'", polling=POLL
            )
            jl.wait_until_open(page)


def test_a_saved_lab_in_an_untrusted_notebook_shows_no_error(open_notebook, read_notebook, course):
    path = course / "untrusted.ipynb"
    jl.write_notebook(path, PLAYGROUND)
    with open_notebook(path.name) as page:
        jl.run_all(page)
        save(page, path)
    assert "widget-view+json" in path.read_text()
    path.write_text(path.read_text().replace("import playground", "import  playground"))
    with read_notebook(path.name) as page:
        expect_the_still_and_no_error(page)
        expect(page.locator(WIDGET)).to_have_count(0)
        expect(page.locator(".jp-OutputArea")).not_to_contain_text("display: none")


def test_the_first_instruction_leaves_a_live_lab_in_view(open_window):
    with open_window("00_start_here.ipynb", viewport={"width": 1280, "height": 720}) as page:
        jl.run_cell(page, 1)
        expect(page.locator(".margin-plane")).to_have_attribute("data-state", "live")
        expect(page.locator(".margin-panel")).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".jp-RenderedImage img, .margin-caption").first).to_be_hidden()


def test_an_exercise_run_too_early_says_what_to_run(open_notebook, course):
    exercises = ["check.warm_up(5)", "length = norm([3, -4])\ncheck.warm_up(length)"]
    jl.write_notebook(course / "early.ipynb", *exercises, "unrelated")
    with open_notebook("early.ipynb") as page:
        for index, name in enumerate(["check", "norm", "unrelated"]):
            jl.run_cell(page, index)
            expect(page.locator(".jp-OutputArea").nth(index)).to_contain_text(f"name '{name}'")
            jl.wait_for_kernel(page)
        hints = page.get_by_text("Run All Above Selected Cell")
        expect(hints).to_contain_text(["called check", "called norm"])
        expect(hints).to_have_count(2)


def test_stored_pictures_suit_a_dark_and_narrow_window(read_notebook):
    with read_notebook("01_margins.ipynb") as page:
        expect(page.locator(".jp-FileBrowser")).to_be_visible()
        expect(page.locator(".margin-slice").first).to_be_visible()
        for image in page.locator(".jp-RenderedImage img:visible").all():
            assert "invert" in image.evaluate("node => getComputedStyle(node).filter")
            assert image.bounding_box()["width"] > 0.6 * int(image.get_attribute("width"))
