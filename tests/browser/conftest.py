import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest
from filelock import FileLock

from margin_lib.course import notebooks_folder
from tests.browser import jupyterlab, website
from tests.publish.confirmed import MARGINS

# These are long and need no site, so two workers run them while the third publishes it.
FIRST = [Path(__file__).with_name(name) for name in ("test_lessons.py", "test_loop.py")]
# The formulas are still typeset. Their layout is a twentieth of a lesson's test.
PROSE_WITHOUT_MATHJAX = """
.jp-MarkdownCell mjx-container:not(.margin-answer *) { display: none !important }
"""


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path not in FIRST)


def need(path, name):
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH.")


@pytest.fixture(scope="package")
def browser():
    need(jupyterlab.CHROMIUM, "Chromium")
    with jupyterlab.chromium(jupyterlab.SHORT_LIVED) as browser:
        yield browser


@pytest.fixture(scope="package")
def course(tmp_path_factory):
    """A copy of the notebooks, untrusted as they are in a fresh clone."""
    return shutil.copytree(notebooks_folder(), tmp_path_factory.mktemp("course") / "notebooks")


@pytest.fixture(scope="package")
def address(course):
    with jupyterlab.server(course) as address:
        yield address


@pytest.fixture(scope="package")
def open_notebook(browser, address):
    """Opens a notebook, with a new kernel, in a shared window. JupyterLab takes seconds to load."""
    with jupyterlab.window(browser, is_painted=False) as page:
        page.add_init_script(jupyterlab.styling(PROSE_WITHOUT_MATHJAX))
        yield partial(jupyterlab.tab, page, address)


@pytest.fixture(scope="package")
def open_window(browser, address):
    """For a test that needs its own kind of window, or one in which nothing has run."""
    unpainted = partial(jupyterlab.notebook, browser, is_painted=False)
    return lambda path, **options: unpainted(address(path), **options)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Parallel workers share the one build. Publishing it must give no warning."""
    need(shutil.which("npm"), "npm")
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "published"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "built").exists():
            command = [*MARGINS, "publish", folder, "--solutions", "all"]
            done = subprocess.run(command, capture_output=True, text=True)
            assert (done.returncode, done.stderr) == (0, "")
            website.make_old(folder / "site")
            (folder / "built").touch()
    return folder / "site"


@pytest.fixture
def host(site):
    with website.served(site) as host:
        yield host
    website.assert_nothing_is_missing(host)
