"""The web host of the exercises: run a student's code as a notebook would, and give the reply."""

import ast
import io
import linecache
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from types import FrameType
from typing import Any

# numpy loads these when they are first used, which would add a second to the first check.
import numpy.ma
import numpy.random  # noqa: F401

from margin_lib import typed
from margin_lib.exercises.checking import about_missing
from margin_lib.exercises.markup import CHECK_CALLED
from margin_lib.exercises.verdict import Status, Verdict
from margin_lib.programs import needed_for

CHECKS = "margin_lib.exercises"
OWN = "<your code>"
ABOVE = "<the code above>"
MOST_SECONDS = 6
MOST_SECONDS_ABOVE = 2  # for one of the lesson's statements
MOST_PRINTED = 10_000  # characters
MOST_IN_A_REPLY = 2000

UNFINISHED = "Replace each ... with your answer, and then press Check."
ONLY_NUMPY = "This page has numpy and Python’s own modules. For other packages, use the notebook."
TOO_LONG = "Your code ran for {seconds} seconds. Is there a loop that never ends?"
TOO_MUCH = "Your code printed too much. Is there a print inside a long or endless loop?"


class Stopped(BaseException):
    """Not an Exception, so that neither a check nor the student's own `except` takes it for one."""


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.tell()
        super().write(text[:room])
        if len(text) > room:
            raise Stopped(TOO_MUCH)
        return len(text)


def prepare(above: Sequence[str]) -> None:
    """Read the lesson and import its checks. On a slow phone that takes seconds, which must not
    count against the student's code."""
    for statement in _statements(above):
        if isinstance(statement, ast.ImportFrom) and str(statement.module).startswith(CHECKS):
            with suppress(ImportError):  # `reply` reports it
                exec(compile(ast.Module([statement], []), ABOVE, "exec"), {})


def reply(above: Sequence[str], code: str, call: str, boxes: Sequence[Sequence[str]] = ()) -> dict:
    """The `status`, `message` and what was `printed`, when `code` and then `call` are run.

    `above` holds the lesson's earlier code cells, and `boxes` the label and text of each box.
    """
    printed = Printed()
    verdict = _query(boxes) or _run(above, code, call, printed)
    message = verdict.message
    if len(message) > MOST_IN_A_REPLY:  # its end names the line
        half = MOST_IN_A_REPLY // 2
        message = f"{message[:half]} … {message[-half:]}"
    return {"status": verdict.status.value, "message": message, "printed": printed.getvalue()}


def _query(boxes: Sequence[Sequence[str]]) -> Verdict | None:
    for label, text in boxes:
        if not text.strip():
            return Verdict(Status.NOT_ATTEMPTED, f"{label}: you have not filled this in.")
        try:
            typed.number(text)
        except typed.UnclearEntry as query:
            return Verdict(Status.UNREADABLE, f"{label}: {query}")
    return None


def _run(above: Sequence[str], code: str, call: str, printed: Printed) -> Verdict:
    names: dict[str, Any] = {"__name__": "__main__"}
    lacking: dict[str, str] = {}
    try:
        *steps, last = _own_statements(code, call)
        lacking = _define(needed_for([*steps, last], _statements(above)), names)
        with _deadline(MOST_SECONDS), redirect_stdout(printed), redirect_stderr(printed):
            exec(compile(ast.Module(steps, []), OWN, "exec"), names)
            verdict = eval(compile(ast.Expression(last.value), OWN, "eval"), names)  # type: ignore[attr-defined]
    except Stopped as reason:
        return Verdict(Status.STOPPED, f"{reason}{_own_line(reason, code)}")
    except BaseException as error:  # exit() too
        text = f"{type(error).__name__}: {getattr(error, 'msg', None) or error}"
        if isinstance(error, NameError):
            text += f"\n{about_missing(error)}"
        verdict = Verdict(Status.ERROR, text + _own_line(error, code))
    if not isinstance(verdict, Verdict):
        return Verdict(Status.ERROR, "The name check is needed for the check. Choose another.")
    return _for_a_page(verdict, lacking)


def _own_statements(code: str, call: str) -> list[ast.stmt]:
    """They end in the check, whether or not the student has written that too."""
    linecache.cache[OWN] = len(code), None, code.splitlines(keepends=True), OWN
    statements = ast.parse(code, OWN).body
    if statements and isinstance(statements[-1], ast.Expr):
        written = CHECK_CALLED.match(ast.unparse(statements[-1]))
        if written and call.startswith(written[0]):
            return statements
    return statements + ast.increment_lineno(ast.parse(call), code.count("\n") + 1).body


def _statements(cells: Sequence[str]) -> list[ast.stmt]:
    return [statement for cell in cells for statement in _parse(cell)]


@cache
def _parse(cell: str) -> list[ast.stmt]:
    with suppress(SyntaxError, ValueError):  # an earlier exercise that is half written
        return ast.parse(cell).body
    return []


def _define(program: list[tuple[ast.stmt, set[str]]], names: dict[str, Any]) -> dict[str, str]:
    """Run the lesson's statements. Returns, for each name that they could not give, the reason."""
    lacking: dict[str, str] = {}
    for statement, written in program:
        try:
            with _deadline(MOST_SECONDS_ABOVE), redirect_stdout(io.StringIO()):
                exec(compile(ast.Module([statement], []), ABOVE, "exec"), names)
        except BaseException as error:
            if isinstance(error, Stopped):
                reason = "it takes too long to compute on this page. Use the notebook."
            elif isinstance(error, ModuleNotFoundError):
                package = str(error.name).partition(".")[0]
                reason = f"it needs {package}, which this page does not have. Use the notebook."
            elif isinstance(error, NameError) and error.name in lacking:
                reason = lacking[error.name]
            else:
                reason = f"the code that makes it raised {type(error).__name__}: {error}"
            for name in written:
                names.pop(name, None)  # an older value would be wrong
                lacking[name] = reason
    return lacking


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    """Stop a loop in the student's code. The page ends the whole worker if this cannot."""
    end = time.monotonic() + seconds

    def watch(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename not in (OWN, ABOVE):
            return None
        if time.monotonic() > end:
            raise Stopped(TOO_LONG.format(seconds=seconds))
        return watch

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before)


def _own_line(error: BaseException, code: str) -> str:
    steps = traceback.walk_tb(error.__traceback__)
    numbers = [number for frame, number in steps if frame.f_code.co_filename == OWN]
    if isinstance(error, SyntaxError) and error.filename == OWN and error.lineno:
        numbers.append(error.lineno)
    lines = code.splitlines()
    if not (numbers := [number for number in numbers if number <= len(lines)]):
        return ""
    return f"\nLine {numbers[-1]}: {lines[numbers[-1] - 1].strip()}"


def _for_a_page(verdict: Verdict, lacking: dict[str, str]) -> Verdict:
    """The notebook's reply, but with no word of cells and kernels."""
    if verdict.status is Status.NOT_ATTEMPTED:
        return Verdict(verdict.status, UNFINISHED)
    message = verdict.message
    for word in set(message.replace("'", " ").split()):
        if word in lacking:
            advice = f"{word} is defined above, but {lacking[word]}"
        else:
            advice = f"Nothing called {word} is defined here or above. Check its spelling."
        message = message.replace(about_missing(NameError(name=word)), advice)
    if "ModuleNotFoundError" in message:
        message += f"\n{ONLY_NUMPY}"
    return Verdict(verdict.status, message)
