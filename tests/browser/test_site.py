"""The whole published site, built once, served from a sub-path, and used in Chromium."""

import ast
import json
import re

from margins_instructor.publish.folder import read_all
from playwright.sync_api import expect

from margin_lib import course
from tests.browser import jupyterlab as jl
from tests.browser import website
from tests.browser.bare import settle
from tests.browser.website import LABS, PHONE, UNTIL_IDLE, book_pages, open_live, visitor
from tests.publish.pages import broken_links
from tests.servers import POLL

MOST_BYTES = 14_000_000
SPY = """
window.sent = [];
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message) { sent.push(message); post.call(this, message); };
"""
# For one lab: its program, and then each list of events.
MESSAGES = "(n) => sent.filter(({ values }) => values?.[0] === n).map(({ values }) => values[1])"
# Once the lab has answered: its state, the number of its messages, and its readout.
ANSWERED = f"""async (n) => {{
  const lab = document.querySelectorAll("{LABS}")[n];
  const plane = lab.querySelector(".margin-plane");
  await ({UNTIL_IDLE})(plane);
  const readout = lab.querySelector(".margin-readout").textContent;
  return [plane.dataset.state, ({MESSAGES})(n).length, readout];
}}"""


def stored_labs():
    """The stills in the notebooks, read without the publisher's code."""
    for path in course.lessons():
        for cell in json.loads(path.read_bytes())["cells"]:
            for output in cell.get("outputs", []):
                if name := output.get("metadata", {}).get("margins", {}).get("lab"):
                    yield name, "".join(output["data"]["text/plain"])


def test_every_link_leads_somewhere_and_no_page_speaks_of_running_cells(site):
    files = read_all(site)
    assert broken_links(files) == []
    for page in book_pages():
        if page.stem != "00_start_here":  # which is about the notebooks
            assert not re.findall(r"Run All|Shift\+Enter|\$\$", files[page.as_posix()].decode()), (
                page
            )
    assert b'href="06_support_vectors.html#' in files["glossary.html"]


def test_every_lab_answers_as_it_does_in_cpython(browser, host, site):
    """All the book's labs are put on one plain page, so that Python starts only once."""
    pattern = r'<figure class="margin-figure" data-lab=.*?</figure>'
    pages = [(site / f"{path.stem}.html").read_text(encoding="utf-8") for path in course.lessons()]
    html = f"""<!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="data:,">
        <link rel="stylesheet" href="_static/margins/view.css">
        <link rel="stylesheet" href="_static/margins/figures.css">
        {"".join(re.findall(pattern, "".join(pages), re.DOTALL))}
        <script type="module">{SPY}
          import {{ goLive }} from "./_static/margins/labs.js";
          goLive(document.querySelectorAll("{LABS}"));
        </script>"""
    with visitor(browser, host) as page:
        website.lighten(page)
        page.route("**/labs.html", lambda route: route.fulfill(body=html, content_type="text/html"))
        labs = open_live(page, f"{host.address}labs.html")
        for number, (lab, (name, still)) in enumerate(zip(labs, stored_labs(), strict=True)):
            readout = lab.locator(".margin-readout")
            assert readout.text_content() in still, name
            expect(lab.locator("img").first).to_be_hidden()
            seen = {}  # the readout after each number of messages
            for _ in work(page, lab.element_handle()):
                state, count, text = page.evaluate(ANSWERED, number)
                assert state == "live", name
                seen[count] = text
            messages = page.evaluate(MESSAGES, number)
            twin, expected = make(messages[0]), {}
            for count, events in enumerate([[], *messages[1:]], start=1):
                expected[count] = twin.answer(events)["readout"]
            assert seen.items() <= expected.items(), name
            assert len(set(expected.values())) > 1, name


def work(page, lab):
    """Use a handle by mouse and by key, and every control, and yield after each."""
    if handle := lab.query_selector("g[data-handle]"):
        jl.drag(page, handle, 33, 21)
        yield
        handle.press("Shift+ArrowUp")
        yield
        jl.drag(page, handle, 120, 0)  # some handles jump from one data point to another
        yield
    for slider in lab.query_selector_all("input[type=range]"):
        slider.press("PageUp")
        yield
    for button in lab.query_selector_all(".margin-lab button:not(.margin-play)"):
        button.dispatch_event("click")
        yield
    for play in lab.query_selector_all(".margin-play"):
        play.evaluate("(button) => { button.click(); button.click(); }")
        yield


def make(program):
    *steps, last = ast.parse(program).body
    names = {}
    exec(ast.unparse(ast.Module(steps, [])), names)
    return eval(ast.unparse(last), names)


def test_a_student_with_a_phone_and_a_poor_connection(browser, host):
    host.broken.append("wasm.bin")
    with visitor(browser, host, **PHONE, color_scheme="dark") as page:
        page.goto(host.address)
        lab = page.locator(LABS)
        expect(lab).to_have_attribute("data-host", "failed")
        host.broken.clear()
        host.missing.clear()
        lab.get_by_role("button", name="Try again").tap()
        expect(lab.get_by_role("progressbar")).to_be_visible()
        page.wait_for_function(website.SETTLED, polling=POLL)
        expect(lab.locator(".margin-stage")).to_be_in_viewport(ratio=1)
        expect(lab.locator(".margin-lab")).to_have_css("color-scheme", "dark")
        assert sum(dict(host.sent).values()) < MOST_BYTES

        before = lab.get_by_role("status").text_content()
        touch(page, lab.locator("g[data-handle]").first, -20, 15)
        expect(lab.get_by_role("status")).not_to_have_text(before)
        assert page.evaluate("scrollY") == 0

        host.sent.clear()
        lab, *_ = open_live(page, f"{host.address}01_margins.html")
        assert not [path for path, _ in host.sent if path.endswith((".zip", ".bin", "asm.js"))]
        lab.evaluate("(lab) => lab.scrollIntoView({behavior: 'instant'})")
        expect(lab.get_by_role("status")).to_be_in_viewport(ratio=0.99)  # though the lab is taller
        for _ in range(40):
            if not lab.locator(".margin-success").text_content():
                lab.locator("g[data-handle]").first.press("ArrowUp")
                settle(lab)
        expect(lab.locator(".margin-success")).not_to_be_empty()
        lab, other = open_live(page, page.url)[:2]
        expect(lab.get_by_text("Met before")).to_be_visible()
        expect(other.get_by_text("Met before")).to_be_hidden()
        page.goto(host.address)
        expect(page.locator(".margin-cards a").first).to_contain_text("Goals met: 1 of")
        page.get_by_role("link", name="Go on with 1. Margins").tap()
        heading = page.get_by_role("heading", name="Exercises for the first sitting")
        expect(heading).to_be_in_viewport()


def touch(page, handle, dx, dy):
    x, y = jl.centre(handle)
    session = page.context.new_cdp_session(page)
    for kind, share in ("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1):
        point = {"x": x + share * dx, "y": y + share * dy}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
