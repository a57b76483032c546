"""Drive a real JupyterLab, on loopback and with throw-away settings, in a headless browser."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import nbformat
from margins_instructor.publish.recording import METADATA
from playwright.sync_api import expect, sync_playwright

from margin_lib import record
from tests.servers import PATIENCE, POLL, wait_for_server

ROOT = Path(__file__).parents[2]
# The shell is the same engine without the browser's own windows, which cost time even when unseen.
CHROMIUMS = "chromium-headless-shell", "chromium", "chromium-browser"
CHROMIUM = next(filter(None, map(shutil.which, CHROMIUMS)), None)
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-smooth-scrolling",  # or each scroll draws dozens of frames
]
# For tests, and not for benchmarks. No core is free to optimise code or to collect garbage on, and
# a page ends before either pays.
SHORT_LIVED = (
    "--js-flags=--liftoff-only --max-opt=1 --single-threaded-gc --no-incremental-marking"
    " --min-semi-space-size=16 --initial-old-space-size=1024"
)
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},  # follows the page's color_scheme
    "codemirror-extension/plugin": {"defaultConfig": {"cursorBlinkRate": 0}},
    "docmanager-extension/plugin": {"autosave": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
# They are slow to start, and take no part in showing or running a lesson.
UNUSED_EXTENSIONS = [
    *("audio", "csvviewer", "htmlviewer", "imageviewer", "markdownviewer", "mermaid", "video"),
    *("celltags", "console", "debugger", "fileeditor", "inspector", "logconsole", "terminal"),
    *("extensionmanager", "help", "hub", "launcher", "lsp", "metadataform", "pluginmanager"),
    *("running", "settingeditor"),
]
CONFIG = {
    "jupyter_server_config.json": {"ServerApp": {"jpserver_extensions": {"jupyter_lsp": False}}},
    "labconfig/page_config.json": {
        "disabledExtensions": {f"@jupyterlab/{name}-extension": True for name in UNUSED_EXTENSIONS},
        "buildCheck": False,  # or each page that loads starts Node.js twice
    },
}
WITH_FORKED_KERNELS = "from tests import kernels; kernels.forking().start()"
FLAGS = [
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
KERNEL = f"{NOTEBOOK}.sessionContext.session?.kernel"
IS_OPEN = "window.jupyterapp?.shell.currentWidget?.context?.isReady"
IS_IDLE = f"{KERNEL}?.connectionStatus === 'connected' && {KERNEL}.status === 'idle'"
OPEN = "async (path) => { await window.jupyterapp.commands.execute('docmanager:open', {path}); }"
CLOSE = f"""async () => {{
    const notebook = {NOTEBOOK};
    await notebook.sessionContext.shutdown();
    notebook.dispose();
}}"""
# They turn while JupyterLab or a notebook opens, and each frame is drawn without a graphics card.
STOP_SPINNERS = ".jp-SpinnerContent, .orbit { animation: none !important }"
# Everything is still laid out and can be clicked, but no time goes to pixels that nobody sees.
UNPAINTED = "html { opacity: 0 }"
SCROLL_TO_CENTRE = """(node) => {
    node.scrollIntoView({block: 'center', behavior: 'instant'});
    const { x, y, width, height } = node.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""

expect.set_options(timeout=30_000)


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*CHROMIUM_FLAGS, *flags])


def styling(rules):
    """A script that adds these rules to a page, before anything is on it."""
    return f"""{{
        const sheet = new CSSStyleSheet();
        sheet.replaceSync({json.dumps(rules)});
        document.adoptedStyleSheets.push(sheet);
    }}"""


def write_json(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(values))


def write_settings(folder):
    for plugin, values in SETTINGS.items():
        write_json(folder / "@jupyterlab" / f"{plugin}.jupyterlab-settings", values)


@contextmanager
def server(root, home=None):
    """Serve a throw-away folder, and yield a function from a notebook's path to its address.

    Servers with the same `home` are one student's, on different days: they trust the same notebooks
    and keep a record of progress. Their kernels start as a student's do, and are not forked.
    """
    with tempfile.TemporaryDirectory() as folder:
        state, token = Path(folder), secrets.token_hex(16)
        write_settings(state / "JUPYTERLAB_SETTINGS_DIR")
        for name, values in CONFIG.items():
            write_json(state / "JUPYTER_CONFIG_DIR" / name, values)
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        folders += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
        environment = os.environ | {name: str(state / name) for name in folders}
        environment |= {"JUPYTER_TOKEN": token, "OPENBLAS_NUM_THREADS": "1"}
        if home:
            environment |= {"JUPYTER_DATA_DIR": str(home), record.SWITCH: "on"}
        else:
            (state / "JUPYTER_CONFIG_DIR/jupyter_server_config.py").write_text(WITH_FORKED_KERNELS)
        command = [sys.executable, "-m", "jupyterlab", *FLAGS, f"--ServerApp.root_dir={root}"]
        with (state / "log").open("w") as log:
            process = subprocess.Popen(
                command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        try:
            info = wait_for_server(process, state / "JUPYTER_RUNTIME_DIR", state / "log")
            base = f"http://127.0.0.1:{info['port']}"
            # A workspace for each page, or JupyterLab would reopen another page's tabs.
            yield (
                lambda path: (
                    f"{base}/lab/workspaces/{secrets.token_hex(4)}/tree/{path}?token={token}"
                )
            )
        finally:
            process.terminate()
            process.wait(PATIENCE)


@contextmanager
def window(browser, is_painted=True, **options):
    with browser.new_context(**{"viewport": {"width": 1280, "height": 1000}} | options) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(styling(STOP_SPINNERS))
        if not is_painted:
            context.add_init_script(styling(UNPAINTED))
        yield context.new_page()


@contextmanager
def watched(page):
    """The page must raise no error and stay offline."""
    problems = []

    def on_error(error):
        problems.append(error)

    def on_request(request):
        if not request.url.startswith(("http://127.0.0.1", "blob:", "data:")):
            problems.append(request.url)

    page.on("pageerror", on_error)
    page.on("request", on_request)
    try:
        yield
    finally:
        page.remove_listener("pageerror", on_error)
        page.remove_listener("request", on_request)
    assert not problems, problems


@contextmanager
def notebook(browser, address, **options):
    """A window of its own, with the notebook open and not yet run."""
    with window(browser, **options) as page:
        with watched(page):
            page.goto(address)
            wait_until_open(page)
            yield page
        page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")


@contextmanager
def tab(page, address, path):
    """The notebook, not yet run, as the only tab of a window that may have JupyterLab loaded."""
    try:
        with watched(page):
            if page.url == "about:blank":
                page.goto(address(path))
            else:
                page.evaluate(OPEN, path)
            wait_until_open(page)
            yield page
        page.evaluate(CLOSE)
    except BaseException:
        page.goto("about:blank")  # so that the next test loads JupyterLab anew
        raise


def wait_until_open(page):
    page.wait_for_function(IS_OPEN, polling=POLL)
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    wait_for_kernel(page)


def wait_for_kernel(page):
    page.wait_for_function(IS_IDLE, polling=POLL)


def run_all(page):
    page.evaluate(
        """() => { window.finished = false;
                   window.jupyterapp.commands.execute('notebook:run-all-cells')
                       .finally(() => { window.finished = true; }); }"""
    )
    page.wait_for_function("window.finished", polling=POLL)
    wait_for_kernel(page)
    cells = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
    assert not [o for cell in cells for o in cell.get("outputs", []) if o["output_type"] == "error"]


def run_cell(page, index):
    """As a student does it: click the code, and press Shift+Enter."""
    page.locator(".jp-Cell").nth(index).locator(".cm-content").click()
    page.keyboard.press("Shift+Enter")


def active_cell(page):
    return page.evaluate(f"{NOTEBOOK}.content.activeCellIndex")


def evaluate(page, expression):
    """The repr of a Python expression in the notebook's kernel."""
    reply = page.evaluate(
        f"""async (value) => (await {NOTEBOOK}.sessionContext.session.kernel.requestExecute(
            {{code: '', silent: true, user_expressions: {{value}}}}).done).content""",
        expression,
    )
    return reply["user_expressions"]["value"]["data"]["text/plain"]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, handle, dx, dy):
    """Press on a handle, move the mouse by so many pixels, and let go."""
    x, y = handle.evaluate(SCROLL_TO_CENTRE)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=4)
    page.mouse.up()


def write_notebook(path, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), path)


def burst(handle, seconds=2):
    """Press a handle's arrow keys 100 times a second, there and back, ending one step to the right.

    Returns the moves made, and the messages sent and milliseconds taken after the last of them.
    The page needs `slow_network`.
    """
    return handle.evaluate(
        """async (node, seconds) => {
            const press = (key) => node.dispatchEvent(new KeyboardEvent('keydown', {key}));
            const pause = () => new Promise((done) => setTimeout(done, 10));
            let moves = 0;
            for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
                for (let k = 0; k < 10; k++, moves++) {
                    press(k < 5 ? 'ArrowUp' : 'ArrowDown');
                    await pause();
                }
            }
            press('ArrowRight');
            const [sent, start] = [window.sent, performance.now()];
            while (node.closest('.margin-plane').ariaBusy === 'true') await pause();
            return {moves, messages: window.sent - sent, settle: performance.now() - start};
        }""",
        seconds,
    )


@contextmanager
def slow_network(page, delay):
    """Count the page's messages to the kernel, and hold each for so many milliseconds."""
    send = page.evaluate_handle(
        """(delay) => {
            const send = WebSocket.prototype.send;
            window.sent = 0;
            WebSocket.prototype.send = function (data) {
                window.sent++;
                setTimeout(() => send.call(this, data), delay);
            };
            return send;
        }""",
        delay,
    )
    try:
        yield
    finally:
        send.evaluate("(send) => { WebSocket.prototype.send = send; }")
