"""Drag, then save and go on, in an ordinary Firefox. Playwright drives only its own build."""

import shutil

import nbformat
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.browser import jupyterlab as jl
from tests.browser.conftest import need
from tests.browser.test_loop import NEXT, PLAYGROUND
from tests.servers import PATIENCE

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "javascript.options.wasm_optimizingjit": False,  # which takes longer than the test
}


@pytest.fixture
def firefox(tmp_path_factory):
    need(FIREFOX, "Firefox")
    folder = str(tmp_path_factory.mktemp("firefox"))
    browser = Marionette(
        bin=FIREFOX,
        app="fxdesktop",
        port=0,
        headless=True,
        workspace=folder,
        gecko_log=folder,
        prefs=PREFERENCES,
    )
    try:
        browser.start_session()
        browser.set_window_rect(width=1280, height=1000)
        yield browser
    finally:
        browser.cleanup()


def test_drag_then_save_and_go_on(firefox, address, course):
    def until(expression):
        script = f"return Boolean({expression})"
        Wait(firefox, PATIENCE).until(
            lambda _: firefox.execute_script(script, sandbox=None), message=expression
        )

    def until_text(selector, text):
        until(f"document.querySelector({selector!r})?.textContent.includes({text!r})")

    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def press(modifier, key):
        keys = firefox.actions.sequence("key", "keyboard")
        keys.key_down(modifier).key_down(key).key_up(key).key_up(modifier).perform()

    path = course / "firefox.ipynb"
    jl.write_notebook(path, PLAYGROUND, NEXT, "")
    firefox.navigate(address(path.name))
    until(f"{jl.IS_OPEN} && {jl.IS_IDLE} && !document.querySelector('#jupyterlab-splash')")
    find(".cm-content").click()
    press(Keys.SHIFT, Keys.RETURN)
    until_text(".margin-readout", "margin 1.000")

    first, second = (find(f"[data-handle=point-{i}]") for i in (0, 1))
    halfway = round((second.rect["x"] - first.rect["x"]) / 2)
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=first).pointer_down()
    mouse.pointer_move(halfway, 0, duration=200, origin="pointer").pointer_up().perform()
    until_text(".margin-readout", "margin 0.500")
    until("document.activeElement.dataset.handle === 'point-0'")

    press(Keys.CONTROL, "s")
    until(f"!{jl.NOTEBOOK}.model.dirty")
    assert nbformat.read(path, 4).cells[0].execution_count == 1

    press(Keys.SHIFT, Keys.RETURN)
    until_text(".jp-InputPrompt", "[2]")
    press(Keys.SHIFT, Keys.RETURN)
    until_text(".jp-Notebook", "moved: True")
    until_text(".margin-readout", "margin 0.500")
