"""Start Python in a sandbox, measure what it uses, and stop it when it passes a limit."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from margins_instructor.grading.running.channel import OUT_OF_MEMORY
from margins_instructor.grading.running.outcomes import Outcome
from margins_instructor.grading.running.sandbox import LIBRARY, TOOLS, WORK, site_folders

MAX_PROCESSES = 32
CLOCK_FACTOR = 5  # the clock allows this many times the processor limit, for a busy machine
INTERVAL = 0.1  # seconds between two measurements
# Its arguments are the folders that hold our two packages, and then those of all the others.
# What is imported here stays for good, so collecting garbage among it would only cost time.
START = """
import gc, site, sys
gc.disable()
for folder in sys.argv[3:]:
    site.addsitedir(folder)
sys.path[:0] = sys.argv[1:3]
import margin_lib, margins_instructor
del sys.path[:2], sys.argv[1:]
from margins_instructor.grading.running.{module} import main
gc.freeze()
gc.enable()
main()
"""


@dataclass(frozen=True)
class Limits:
    """What a submission may use: processor seconds for one cell, and megabytes."""

    seconds: float
    megabytes: int
    sandbox: list[str] = field(default_factory=list)
    cancelled: threading.Event = field(default_factory=threading.Event)


class SessionStopped(Exception):
    """`outcome` says why, and `statement` says where in the cell."""

    def __init__(self, outcome: Outcome, statement: int | None = None) -> None:
        self.outcome = outcome
        self.statement = statement


@dataclass
class Usage:
    """Of a process and all its descendants."""

    seconds: float = 0
    resident_bytes: int = 0
    processes: int = 0


class Process:
    """A fresh Python in a sandbox of its own, which runs the `main` of a module here."""

    def __init__(self, module: str, limits: Limits) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="margins-", ignore_cleanup_errors=True)
        home = WORK if limits.sandbox else self.scratch.name
        command = [*limits.sandbox, sys.executable, "-P", "-c", START.format(module=module)]
        self.socket, far_end = socket.socketpair()
        with far_end:
            self.process = psutil.Popen(
                [*command, LIBRARY.parent, TOOLS.parent, *site_folders()],
                stdin=far_end,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=self.scratch.name,
                env=_environment(home),
                start_new_session=True,
            )
        self._last_pids: list[int] = []
        self._last_family: list[psutil.Process] = []

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def measure(self) -> Usage:
        family = self._family()
        usage = Usage(processes=len(family))
        for process in family:
            with contextlib.suppress(psutil.Error):
                times = process.cpu_times()
                usage.seconds += times.user + times.system
                usage.seconds += times.children_user + times.children_system
                usage.resident_bytes += process.memory_info().rss
        return usage

    def _family(self) -> list[psutil.Process]:
        """Finding it means reading about every process, so it is kept until one starts or ends."""
        everyone = psutil.pids()
        if everyone != self._last_pids:
            self._last_pids = everyone
            self._last_family = []
            with contextlib.suppress(psutil.Error):
                self._last_family = [self.process, *self.process.children(recursive=True)]
        return self._last_family

    def cause_of_exit(self) -> Outcome:
        with contextlib.suppress(psutil.TimeoutExpired):
            if self.process.wait(timeout=2) == OUT_OF_MEMORY:
                return Outcome.OUT_OF_MEMORY
        return Outcome.CRASHED

    def close(self) -> str:
        """End the process, and return the last line that it wrote to stderr while it started."""
        if self.process.stderr.closed:
            return ""
        if self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.socket.close()
        self.process.wait()
        with self.process.stderr as errors:
            os.set_blocking(errors.fileno(), False)
            said = errors.read(2**16) or b""
        self.scratch.cleanup()
        return said.decode(errors="replace").strip().rpartition("\n")[2]


def _environment(home: str) -> dict[str, str]:
    one_thread = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "RAYON")}
    return one_thread | {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "HOME": home,
        "LANG": "C.UTF-8",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": f"{home}/.matplotlib",
        "PIP_NO_INDEX": "1",
        "PYTHONHASHSEED": "0",
        "MALLOC_ARENA_MAX": "1",
    }


class Watchdog:
    """A call raises SessionStopped once the processes have had their time, or too much memory."""

    def __init__(self, processes: list[Process], limits: Limits, seconds: float) -> None:
        self.processes = processes
        self.limits = limits
        self.seconds = seconds
        self.began = time.monotonic()
        self.last_measured = self.began
        self.seconds_at_first: float | None = None  # most cells end before they are first measured

    def __call__(self) -> None:
        if self.limits.cancelled.is_set():
            raise KeyboardInterrupt
        now = time.monotonic()
        if now - self.last_measured < INTERVAL:
            return
        self.last_measured = now
        usages = [process.measure() for process in self.processes]
        for usage in usages:
            too_large = usage.resident_bytes > self.limits.megabytes * 2**20
            if too_large or usage.processes > MAX_PROCESSES:
                raise SessionStopped(Outcome.OUT_OF_MEMORY)

        seconds = sum(usage.seconds for usage in usages)
        if self.seconds_at_first is None:
            self.seconds_at_first = seconds
        on_processor = seconds - self.seconds_at_first
        on_clock = now - self.began
        if on_processor > self.seconds or on_clock > CLOCK_FACTOR * self.seconds:
            raise SessionStopped(Outcome.TIMED_OUT)
