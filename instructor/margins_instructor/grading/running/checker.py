"""The trusted process. It runs the master's provided cells and hidden checks, and no student code.

`main` loads the libraries once, and forks a fresh checker for each submission.
"""

import ast
import builtins
import contextlib
import gc
import importlib
import inspect
import os
import signal
import socket
import sys
import tempfile
from typing import Any

import numpy as np

from margin_lib.coursework import checks
from margins_instructor.grading.running.channel import Broken, Channel, Closed, TooLarge
from margins_instructor.grading.running.checker_link import CheckerLink
from margins_instructor.grading.running.outcomes import Outcome
from margins_instructor.grading.running.shell import Shell, describe, new_shell, printing, settle_in

MAX_VALUE = 64 * 2**20  # bytes in one message from the worker
MAX_LOG = 10  # entries at the start. A longer list is data, too slow to compare at each call.


class FallbackNames(dict):
    """The built-in names, and after them the student's. Python looks here last."""

    def __init__(self, answers: CheckerLink) -> None:
        super().__init__(vars(builtins))
        self.answers = answers

    def __missing__(self, name: str) -> Any:
        return vars(builtins)[name] if name in vars(builtins) else self.answers.fetch(name)


class Checker:
    def __init__(self, shell: Shell, worker: socket.socket) -> None:
        self.shell = shell
        self.scope = shell.user_ns
        self.answers = CheckerLink(Channel(worker, MAX_VALUE), self.scope)
        self.scope["__builtins__"] = FallbackNames(self.answers)
        self.provided_source = ""
        self.tests: list[checks.Check] = []
        checks.check = lambda test: None
        checks.hidden = lambda *, hint: self.tests.append

    def handle(self, request: dict) -> dict:
        self.answers.begin(request["allowed"], checks.forbidden)
        run = {"provided": self.provided, "blank answer": self.blank_answer, "check": self.check}
        reply: dict = {}
        with printing() as printed, contextlib.suppress(Broken):
            reply = run[request["kind"]](request)
        if broken := self.answers.broken:
            cause = broken.args[0] if broken.args else broken
            too_much = isinstance(cause, TooLarge | MemoryError)
            stop = Outcome.OUT_OF_MEMORY if too_much else Outcome.CRASHED
            return {"stop": stop, "closed": isinstance(broken, Closed)}
        reply["text"] = printed.getvalue()
        reply["used"] = sorted(self.answers.used)
        if request["allowed"] is None:
            reply["modules"] = list(sys.modules)
        return reply

    def provided(self, request: dict) -> dict:
        """Run a provided cell, and see that the student's code has the same data from it."""
        before = dict(self.scope)
        self.shell.run(request["source"])
        self.answers.undo.clear()
        self.provided_source += request["source"]
        for name, value in list(self.scope.items()):
            new = value is not before.get(name) and not name.startswith("_")
            if new and _is_data(value) and not request["without worker"]:
                self.answers.offer(name, value)
                if type(value) in (list, dict) and len(value) <= MAX_LOG:
                    self.answers.logs[name] = value
        return {"errors": [describe(error) for error in self.shell.errors]}

    def blank_answer(self, request: dict) -> dict:
        """Take the imports and `forbid` of an answer cell. Its other names are the student's."""
        for node in ast.parse(self.shell.as_python(request["source"])).body:
            is_forbid = isinstance(node, ast.Expr) and ast.unparse(node).startswith("forbid(")
            if is_forbid or isinstance(node, ast.Import | ast.ImportFrom):
                self.shell.run(ast.unparse(node))
            elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.scope.pop(node.name, None)
            else:
                for part in ast.walk(node):
                    if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                        self.scope.pop(part.id, None)
        return {}

    def check(self, request: dict) -> dict:
        """An answer that writes to its arguments, where the model answer does not, is tried twice.

        First the check does not see the writing, so it cannot be led to expect something else.
        Then it does, as it would in the notebook.
        """
        allowed = request["allowed"]
        writing = allowed is None or "write" in allowed
        self.answers.begin(allowed, checks.forbidden, writing)
        reply = self._try(request)
        if reply["outcome"] == Outcome.PASSED and not writing and "write" in self.answers.used:
            self.answers.begin(allowed, checks.forbidden)
            reply = self._try(request)
        return reply

    def _try(self, request: dict) -> dict:
        self.answers.surroundings.watch(self.provided_source + request["source"])
        self.tests.clear()
        try:
            code = compile(self.shell.as_python(request["source"]), "<check>", "exec")
            exec(code, dict(self.scope))
            (test,) = self.tests
            names = inspect.signature(test).parameters
            test(**{name: self._argument(name, request) for name in names})
        except MemoryError as error:
            self.answers.broken = Broken(error)
            raise self.answers.broken from error
        except BaseException as error:
            return self._verdict(error)
        return self._verdict(None)

    def _verdict(self, failure: BaseException | None) -> dict:
        answers = self.answers
        if answers.forbidden_call:
            failure = checks.Forbidden(answers.forbidden_call)
        if failure is None:
            return {"outcome": Outcome.PASSED}
        if answers.any_blank:
            return {"outcome": Outcome.NOT_ATTEMPTED}
        if answers.forbidden_call:
            outcome = Outcome.FORBIDDEN
        elif isinstance(failure, AssertionError):
            outcome = Outcome.WRONG
        else:
            outcome = Outcome.ERROR
        places = [
            at for error, at in answers.faults if error is failure or error is failure.__cause__
        ]
        return {"outcome": outcome, "errors": [describe(failure)], "faults": places}

    def _argument(self, name: str, request: dict) -> Any:
        if name == "rng":
            return np.random.default_rng(request["seed"])
        return self.scope[name] if name in self.scope else self.answers.fetch(name)


def _is_data(value: Any, depth: int = 4) -> bool:
    """Whether it is numbers and text, which arrive exactly as they are, and cheap to send."""
    if type(value) in (list, tuple, dict):
        items = value.items() if type(value) is dict else value
        return depth > 0 and all(_is_data(item, depth - 1) for item in items)
    if type(value) is np.ndarray or issubclass(type(value), np.generic):
        return value.dtype.kind in "biufU" and value.nbytes < MAX_VALUE / 4
    return type(value) in (bool, int, float, str)


def _serve_one_submission(shell: Shell, runner: socket.socket, worker: socket.socket) -> None:
    channel = Channel(runner)
    settle_in(channel.receive())
    checker = Checker(shell, worker)
    channel.send({"done": {}})
    while request := channel.receive():
        channel.send({"done": checker.handle(request)})


def _fork_a_checker(shell: Shell, control: socket.socket) -> None:
    """Fork one for the pair of sockets that arrives, and end it at the next byte."""
    _, descriptors, _, _ = socket.recv_fds(control, 1, maxfds=2)
    ends = [socket.socket(fileno=descriptor) for descriptor in descriptors]
    with tempfile.TemporaryDirectory(dir=os.getcwd(), ignore_cleanup_errors=True) as folder:
        child = os.fork()
        if child == 0:
            try:
                control.close()
                os.chdir(folder)
                _serve_one_submission(shell, *ends)
            finally:
                os._exit(0)
        for end in ends:
            end.close()
        control.recv(1)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    shell = new_shell()
    channel = Channel(control)
    with contextlib.suppress(Closed):
        while True:
            for name in channel.receive()["modules"]:  # what the checks will import
                with contextlib.suppress(Exception):
                    importlib.import_module(name)
            gc.freeze()  # or a checker's collections would copy all the memory that it shares
            channel.send({"done": {}})
            _fork_a_checker(shell, control)
