"""A lab on a bare page, with no Jupyter: the smallest host there can be."""

from contextlib import contextmanager

from playwright.sync_api import expect

from margin_lib.scene.view_files import lab_script, lab_styles
from tests.browser.jupyterlab import UNPAINTED

# Its margins are those of the site.
PAGE = """<!doctype html><html lang="en"><title>A lab</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>@media (width > 500px) { body { margin-inline: 16px; } }</style><body>"""
HOST = """async ([module, frame]) => {
    const file = new Blob([module], {type: 'text/javascript'});
    const { mount } = await import(URL.createObjectURL(file));
    Object.assign(window, { waiting: 0, mostWaiting: 0, met: "", fits: 0 });
    async function send(events) {
        window.mostWaiting = Math.max(window.mostWaiting, ++window.waiting);
        const frame = await window.answer(events);
        window.waiting--;
        window.met ||= frame.met;
        view.show(frame);
    }
    async function fit(room) {
        view.show(await window.fit(room));
        window.fits++;
    }
    window.view?.destroy();
    window.view = mount(document.body, { send, fit });
    view.show(frame);
}"""


@contextmanager
def host(browser, is_painted=True, **options):
    """Gives a function that shows a lab in place of the last one, and returns the page."""
    labs = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.set_content(PAGE)
        page.expose_function("answer", lambda events: labs[-1].answer(events))
        page.expose_function("fit", lambda room: labs[-1].fit(room))
        page.add_style_tag(content=lab_styles())
        if not is_painted:
            page.add_style_tag(content=UNPAINTED)

        def show(lab):
            labs.append(lab)
            page.evaluate(HOST, [lab_script(), lab.frame])
            return page

        yield show


def settle(place):
    """Wait until the one lab in this page or element is live, and has answered everything."""
    plane = place.locator(".margin-plane[data-state=live][aria-busy=false]")
    expect(plane).to_have_count(1)
