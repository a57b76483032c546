import os
import shutil
from functools import partial

import pytest

from margin_lib.course import notebooks_folder
from tests.browser import jupyterlab


def need(path, name):
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH.")


@pytest.fixture(scope="package")
def browser():
    need(jupyterlab.CHROMIUM, "Chromium")
    with jupyterlab.chromium() as browser:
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
    with jupyterlab.window(browser) as page:
        yield partial(jupyterlab.tab, page, address)


@pytest.fixture(scope="package")
def open_window(browser, address):
    """For a test that needs its own kind of window, or one in which nothing has run."""
    return lambda path, **options: jupyterlab.notebook(browser, address(path), **options)
