"""Serve a published site on loopback, under a sub-path, and open its pages."""

import os
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from margin_lib import course
from tests.browser.jupyterlab import UNPAINTED, styling
from tests.servers import PATIENCE, POLL

PREFIX = "/~ada/autumn%20term/"
A_YEAR_AGO = time.time() - 365 * 24 * 3600
PROSE_WITHOUT_FORMULAS = (
    "article .katex:not(.margin-answer *, .margin-question *) { display: none }"
)
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LABS = "figure[data-program]"
SETTLED = f"!document.querySelector('{LABS}:not([data-host=live], [data-host=failed])')"
# For a script in the page, which saves the round trips of a test with hundreds of steps.
UNTIL_IDLE = f"""(element) => new Promise((done, fail) => {{
  const timer = setTimeout(fail, {PATIENCE * 1000}, new Error("No answer came."));
  const watcher = new MutationObserver(look);
  function look() {{
    if (element.getAttribute("aria-busy") === "true") return;
    watcher.disconnect();
    clearTimeout(timer);
    done();
  }}
  watcher.observe(element, {{ attributeFilter: ["aria-busy"] }});
  look();
}})"""


class Handler(SimpleHTTPRequestHandler):
    """The plainest host: it compresses nothing, and says nothing about caching."""

    protocol_version = "HTTP/1.1"  # so that one connection serves many files
    disable_nagle_algorithm = True

    def __init__(self, *arguments, host, **options):
        self.host = host
        super().__init__(*arguments, **options)

    def send_head(self):
        if not self.path.startswith(PREFIX) or self.path.endswith(tuple(self.host.broken)):
            return self.send_error(404)
        self.path = self.path.replace(PREFIX, "/", 1)
        return super().send_head()

    def send_error(self, code, *details):
        self.host.missing.append(self.path)
        super().send_error(code, *details)

    def copyfile(self, source, target):
        content = source.read()
        self.host.sent.append((self.path, len(content)))
        target.write(content)

    def log_message(self, *details):
        pass


@contextmanager
def served(folder):
    """Yields the `address`, what was `sent` and `missing`, and file names to make `broken`."""
    host = SimpleNamespace(sent=[], missing=[], broken=[])
    handler = partial(Handler, host=host, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        host.address = f"http://127.0.0.1:{server.server_port}{PREFIX}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            server.shutdown()


def assert_nothing_is_missing(host):
    assert all(path.endswith(tuple(host.broken)) for path in host.missing), host.missing


def make_old(site):
    """A browser asks again for a file that is only minutes old, with every page."""
    for path in site.rglob("*"):
        os.utime(path, (0, A_YEAR_AGO))


def lighten(page):
    """For a test that looks at neither the colours nor the prose. Each frame is then quicker."""
    page.context.add_init_script(styling(f"{UNPAINTED} {PROSE_WITHOUT_FORMULAS}"))


@contextmanager
def visitor(browser, host, **options):
    """A page in a new profile. It must raise no error, and ask for nothing outside the site."""
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
    context.set_default_timeout(PATIENCE * 1000)
    problems = []
    allowed = (host.address, "blob:", "data:")
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda r: r.url.startswith(allowed) or problems.append(r.url))
    try:
        yield context.new_page()
        assert not problems, problems
    finally:
        context.close()


def book_pages():
    return [path.with_suffix(".html") for path in course.student_files() if path.suffix == ".ipynb"]


def open_live(page, address):
    """Open a page, wait for its labs, and return them."""
    page.goto(address)
    page.wait_for_function(SETTLED, polling=POLL)
    labs = page.locator(LABS).all()
    assert [lab.get_attribute("data-host") for lab in labs] == ["live"] * len(labs), address
    return labs
