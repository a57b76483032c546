"""Settings for every test, and for every notebook that nbval runs."""

import gc
import os
import sys
from contextlib import nullcontext

import pytest

from tests import kernels, startup

os.environ["MARGINS_PROGRESS"] = "off"  # never read or write a real record of progress
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # the workers fill the cores
os.environ["PYTHONSTARTUP"] = startup.__file__

# Hundreds of Pythons are started, and without bytecode each would compile scipy and Jupyter anew.
# uv installs none, and container images often forbid writing it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, to compute while another waits for a browser or a time limit."""
    return (yield) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays with one worker, and so do all the tests that share a JupyterLab server."""
    for item in items:
        is_shared = "address" in getattr(item, "fixturenames", ())
        group = "jupyterlab" if is_shared else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_finish():
    gc.freeze()  # What has been imported stays for good, so it need not be searched for garbage.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """nbval starts a notebook's kernel as it sets up the first cell."""
    with kernels.forking() if item.path.suffix == ".ipynb" else nullcontext():
        return (yield)
