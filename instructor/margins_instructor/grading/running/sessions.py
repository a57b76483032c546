"""A session is a fresh worker and a fresh checker, with a socket between them."""

import base64
import contextlib
import functools
import socket
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from margins_instructor.grading.running.channel import Broken, Channel, Closed
from margins_instructor.grading.running.outcomes import Outcome
from margins_instructor.grading.running.process import Limits, Process, SessionStopped, Watchdog

MAX_REPLY = 8 * 2**20
START_SECONDS = 60


@dataclass
class Session:
    """A worker, and a checker that calls the answers in it."""

    limits: Limits
    worker: Process
    checker_parent: Process
    checker: socket.socket

    def ask_worker(self, request: dict) -> dict:
        return self._ask(self.worker.socket, request, self.limits.seconds, [self.worker])

    def ask_checker(self, request: dict) -> dict:
        both = [self.worker, self.checker_parent]
        reply = self._ask(self.checker, request, self.limits.seconds, both)
        if "stop" not in reply:
            return reply
        if reply["closed"]:
            raise SessionStopped(self.worker.cause_of_exit())
        raise SessionStopped(Outcome(reply["stop"]))

    def set_up(self, process: Process, end: socket.socket, request: dict) -> None:
        """Send a request that comes before any cell, so that a failure is not the student's."""
        try:
            self._ask(end, request, START_SECONDS, [process])
        except SessionStopped as stop:
            said = process.close()
            raise OSError(f"Python did not start ({stop.outcome}). {said}") from stop

    def _ask(self, end: socket.socket, request: dict, seconds: float, busy: list[Process]) -> dict:
        """Send a request and return the reply, or raise SessionStopped."""
        channel = Channel(end, MAX_REPLY, Watchdog(busy, self.limits, seconds))
        statement = None
        try:
            channel.send(request)
            while True:
                match channel.receive():
                    case {"done": dict(reply)}:
                        return reply
                    case {"statement": int(number)}:
                        statement = number
                    case _:
                        raise Broken
        except SessionStopped as stop:
            raise SessionStopped(stop.outcome, statement) from None
        except Broken as error:
            worker_ended = isinstance(error, Closed) and end is self.worker.socket
            outcome = self.worker.cause_of_exit() if worker_ended else Outcome.CRASHED
            raise SessionStopped(outcome, statement) from error


class Sessions:
    """Opens sessions, from any number of threads.

    A worker is a new Python in a new sandbox. A checker is forked from a parent that has loaded
    the libraries and has run no cell, and the parents are kept for later sessions.
    """

    def __init__(self, limits: Limits, data: dict[str, bytes]) -> None:
        self.limits = limits
        self.data = data
        self.preloaded: list[str] = []  # the modules that a parent imports before it forks
        self.idle_parents: list[Process] = []

    @contextlib.contextmanager
    def open(
        self, files: dict[str, bytes], links: dict[str, str], visible_checks: bool
    ) -> Iterator[Session]:
        with contextlib.ExitStack() as stack:
            parent = stack.enter_context(self._checker_parent())
            worker = Process("worker", self.limits)
            stack.callback(worker.close)
            near, far = map(stack.enter_context, socket.socketpair())
            session = Session(self.limits, worker, parent, near)

            session.set_up(parent, parent.socket, {"modules": self.preloaded})
            socket.send_fds(parent.socket, [b"+"], [far.fileno(), worker.socket.fileno()])
            far.close()
            session.set_up(parent, near, self._setup(self.data))

            setup = self._setup(files | self.data | _font_lists())
            setup |= {"links": links, "visible checks": visible_checks}
            session.set_up(worker, worker.socket, setup)
            yield session

    def close(self) -> None:
        while self.idle_parents:
            self.idle_parents.pop().close()

    def _setup(self, files: dict[str, bytes]) -> dict:
        encoded = {name: base64.b64encode(content).decode() for name, content in files.items()}
        return {"files": encoded, "memory": self.limits.megabytes * 2**20}

    @contextlib.contextmanager
    def _checker_parent(self) -> Iterator[Process]:
        """Only a session that ends in order hands it back."""
        parent = self._idle_parent() or Process("checker", self.limits)
        try:
            yield parent
        except BaseException:
            parent.close()
            raise
        with contextlib.suppress(OSError):
            parent.socket.sendall(b"-")  # which ends the checker
        self.idle_parents.append(parent)

    def _idle_parent(self) -> Process | None:
        while True:
            try:
                parent = self.idle_parents.pop()
            except IndexError:
                return None
            if parent.running:  # a sandbox ends with the thread that started it
                return parent
            parent.close()


@functools.cache
def _font_lists() -> dict[str, bytes]:
    """matplotlib's list of fonts, which it would otherwise rebuild for every submission."""
    import matplotlib.font_manager

    found = Path(matplotlib.get_cachedir()).glob("fontlist-*.json")
    return {f".matplotlib/{path.name}": path.read_bytes() for path in found}
