"""On a phone, every exercise gives CPython's reply to its model answer and to a wrong one."""

import pytest

from margin_lib import course
from tests.browser import answering, website

# Starting Python takes seconds. So the lessons open in a frame, and its parent keeps the worker in
# which students' code runs. The labs' worker is never started.
FRAME = """<!DOCTYPE html><meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,"><body style="margin: 0">
<iframe name="lesson" style="width: 100vw; height: 100vh; border: 0; display: block"></iframe>"""
ONE_WORKER = """if (window !== top) window.Worker = class {
    constructor(address, options) {
        if (options.name !== "exercises") return;
        this.kept = top.kept ??= new top.Worker(address, options);
        this.kept.onmessage = (event) => this.onmessage(event);
    }
    postMessage(message) { this.kept?.postMessage(message); }
};"""


@pytest.fixture(scope="module")
def open_lesson(browser, site):
    with website.served(site) as host, website.visitor(browser, host, **website.PHONE) as page:
        website.lighten(page)
        page.add_init_script(ONE_WORKER)
        page.route("**/top.html", lambda route: route.fulfill(body=FRAME, content_type="text/html"))
        page.goto(f"{host.address}top.html")
        page.unroute_all()  # While there is a route, nothing is cached.
        frame = page.frame("lesson")

        def open_lesson(path):
            frame.goto(f"{host.address}{path.stem}.html")
            return frame

        yield open_lesson


@pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.stem)
def test_every_exercise_replies_as_in_cpython(open_lesson, path):
    page = open_lesson(path)
    forms = page.locator(".margin-exercise").element_handles()
    for form, exercise in zip(forms, answering.exercises(path), strict=True):
        for kind, answer in answering.answers(exercise).items():
            expected = answering.in_cpython(exercise, answer)
            assert expected.startswith("Correct." if kind == "model" else "Not yet."), exercise.name
            answering.enter(form, exercise, answer)
            assert answering.check(form) == expected, exercise.name
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    # Each piece of markup has become a form.
    for kind in "predict", "outcome", "words":
        live = page.locator(f".margin-{kind}.margin-answer")
        assert live.count() == path.read_text(encoding="utf-8").count(f'"margin-{kind}')
