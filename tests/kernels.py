"""Start kernels by forking a Python that has already imported the large libraries.

Each kernel would otherwise spend up to three seconds on those imports. Nothing of the course is
imported beforehand, and no kernel sees what another did.
"""

import gc
import multiprocessing
import os
import sys
import threading
from unittest import mock

from jupyter_client.provisioning import local_provisioner

# Not ipywidgets or matplotlib's inline backend, which look for the kernel as they are imported.
LIBRARIES = [
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "matplotlib.pyplot",
    "matplotlib.backends.backend_agg",
    "sklearn.datasets",
    "sklearn.model_selection",
    "sklearn.svm",
    "cvxpy",
]


class ForkedKernel:
    """It takes the arguments of jupyter_client's `launch_kernel`, and acts as its Popen."""

    stdin = stdout = stderr = None

    def __init__(self, command, env, cwd=None, **streams):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.startup", *LIBRARIES])
        arguments = command[command.index("ipykernel_launcher") + 1 :]
        started, starting = context.Pipe()
        self.process = context.Process(target=run, args=(arguments, env, cwd, starting))
        self.process.start()
        starting.close()
        self.pid = started.recv()

    def poll(self):
        return self.process.exitcode

    def wait(self):
        self.process.join()
        return self.process.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)


def run(arguments, environment, folder, starting):
    import matplotlib
    import numpy as np
    from ipykernel import kernelapp

    os.setsid()  # before Jupyter asks for the process group, to which it sends its signals
    starting.send(os.getpid())
    os.chdir(folder or ".")
    os.environ.clear()
    os.environ.update(environment)
    gc.freeze()  # or each collection would copy the memory that is shared with the parent
    # What the imports would have done in a new kernel.
    np.random.seed()  # noqa: NPY002
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    threading.Thread(target=end_with_the_parent, daemon=True).start()
    kernelapp.launch_new_instance(arguments)


def end_with_the_parent():
    multiprocessing.parent_process().join()
    os._exit(1)


def forking():
    """A patch, under which Jupyter forks its kernels. Only Linux can safely fork after numpy."""
    can_fork = sys.platform == "linux" and os.environ.get("FORK_KERNELS") != "no"
    launch = ForkedKernel if can_fork else local_provisioner.launch_kernel
    return mock.patch.object(local_provisioner, "launch_kernel", launch)
