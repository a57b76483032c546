"""A lab, an exercise and a practice question on the site, in Firefox and in WebKit."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service

from margin_lib import course
from margin_lib.practice import machine
from tests.browser import answering
from tests.browser.conftest import need
from tests.browser.test_firefox import firefox  # noqa: F401
from tests.browser.test_practice import STEP
from tests.practice.students import right
from tests.servers import PATIENCE

# Both drivers can run a script that ends by calling its last argument.
CALL = """
const [values, done] = arguments;
const until = async (test) => {
  while (!test()) await new Promise((wake) => setTimeout(wake, 100));
  return test();
};
const find = (selector) => until(() => document.querySelector(selector));
(async () => (%s)(...values))().then(done, (error) => done(`It failed: ${error}`));
"""
MOVE_A_HANDLE = """async () => {
  const lab = await find("figure[data-host=live], figure[data-host=failed]");
  const readout = () => lab.querySelector(".margin-readout").textContent;
  const before = readout();
  const key = { key: "ArrowUp", shiftKey: true, bubbles: true };
  lab.querySelector("g[data-handle]").dispatchEvent(new KeyboardEvent("keydown", key));
  await until(() => readout() !== before);
  return lab.dataset.host;
}"""
ANSWER = f"""async (name, code) => {{
  const editor = await find(`[data-exercise*='"${{name}}"'] textarea`);
  ({answering.TYPE})(editor, code);
  return ({answering.CHECK})(editor.closest("[data-exercise]"));
}}"""
QUESTION = """async () => ({ ...(await find(".margin-question[aria-busy=false]")).dataset })"""
REPLY = f"""async (given) => ({STEP})(await find(".margin-question"), [given, "Check"])"""


@contextmanager
def display():
    need(shutil.which("Xvfb"), "Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@pytest.fixture
def webkit():
    """Debian's WebKitGTK, which has Safari's engine."""
    need(program := shutil.which("WebKitWebDriver"), "WebKitWebDriver")
    with display() as number:
        settings = os.environ | {"DISPLAY": number, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        settings["JSC_useOMGJIT"] = "false"  # to optimise WebAssembly takes longer than the test
        with webdriver.WebKitGTK(service=Service(program, env=settings)) as browser:
            yield browser


def use_the_site(go_to, run_script, address):
    def call(function, *values):
        return run_script(CALL % function, list(values))

    lesson = course.lessons()[1]
    go_to(f"{address}{lesson.stem}.html")
    assert call(MOVE_A_HANDLE) == "live"

    exercise = next(each for each in answering.exercises(lesson) if not each.fields)
    answers = answering.answers(exercise)
    assert "Not yet" in call(ANSWER, exercise.name, answers["wrong"])
    assert "Correct" in call(ANSWER, exercise.name, answers["model"])

    go_to(f"{address}practice.html#Lesson-1")
    shown = call(QUESTION)
    question = machine.version(shown["template"], int(shown["seed"])).question
    assert call(REPLY, right(question))["status"] == "correct"


def test_in_firefox(firefox, host):  # noqa: F811
    def run_script(script, values):
        return firefox.execute_async_script(script, [values], sandbox=None)

    firefox.timeout.script = PATIENCE
    use_the_site(firefox.navigate, run_script, host.address)


def test_in_webkit(webkit, host):
    webkit.set_script_timeout(PATIENCE)
    use_the_site(webkit.get, webkit.execute_async_script, host.address)
