"""Every lesson as a student meets it: stills first, then Run All, then the mouse and keyboard."""

from functools import partial

import pytest
from playwright.sync_api import expect

from margin_lib.course import lessons
from tests.browser.bare import settle
from tests.browser.jupyterlab import drag, run_all

# A lab's frames take half the time without the prose and code round it, and so do Playwright's
# searches, which visit every element.
HIDE_INPUTS = """(notebook) => {
  const inputs = notebook.querySelectorAll(".jp-Cell-inputWrapper");
  for (const input of inputs) input.style.display = "none";
}"""
REMOVE_PROSE = """(notebook) => {
  const cells = notebook.querySelectorAll(".jp-MarkdownOutput");
  for (const cell of cells) cell.replaceChildren();
}"""


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.stem)
def test_stills_come_alive(open_notebook, lesson):
    text = lesson.read_text(encoding="utf-8")
    pictures, count = text.count('"image/png": "'), text.count("This is a still")
    assert count or lesson.stem == "12_your_own_data"
    with open_notebook(lesson.name) as page:
        expect(page.locator(".jp-RenderedImage > img:visible")).to_have_count(pictures)
        expect(page.locator(".margin-lab")).to_have_count(0)
        for kind in "predict", "outcome", "words":
            forms = page.locator(f".margin-{kind}.margin-answer")
            expect(forms).to_have_count(text.count(f'"margin-{kind}'))

        page.locator(".jp-Notebook").evaluate(HIDE_INPUTS)
        run_all(page)
        expect(page.locator("mjx-merror, [data-mjx-error]")).to_have_count(0)
        page.locator(".jp-Notebook").evaluate(REMOVE_PROSE)
        expect(page.locator(".margin-lab")).to_have_count(count)
        expect(page.get_by_text("This is a still").filter(visible=True)).to_have_count(0)
        for place in range(1, count + 1):  # Playwright's own selectors visit every element
            work(page, page.locator(f"xpath=(//div[@class='margin-lab'])[{place}]"))


def work(page, lab):
    """Change the lab by mouse and then by keyboard, and reset it after each."""
    readout, reset = lab.get_by_role("status"), lab.get_by_role("button", name="Reset")
    settle(lab)
    start = readout.text_content()
    things = lab.locator("g[data-handle]").all() + lab.get_by_role("slider").all()
    if not things:  # it has only buttons, which tests/labs presses
        return

    def by_mouse(thing, sign):
        drag(page, thing, 70 * sign, 70 * sign)
        yield

    def by_keyboard(thing, sign):
        thing.focus()
        modifier = "Shift+" if thing.get_attribute("data-moves") else ""
        across, up_or_down = ("ArrowRight", "ArrowDown") if sign > 0 else ("ArrowLeft", "ArrowUp")
        for key in [across] * 5 + [up_or_down] * 3:
            page.keyboard.press(modifier + key)
            yield

    for act, undo in (by_mouse, reset.click), (by_keyboard, partial(reset.press, "Enter")):
        # Not every move bears on the readout, so go on until one does.
        moves = (move for thing in things for sign in (-1, 1) for move in act(thing, sign))
        for _ in moves:
            settle(lab)
            if readout.text_content() != start:
                break
        expect(readout).not_to_have_text(start)
        undo()
        expect(readout).to_have_text(start)
