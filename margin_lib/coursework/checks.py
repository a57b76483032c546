"""The checks in a problem set. They need only numpy, so they run in a student's copy.

A check is a function whose parameters name the answers that it looks at. Its decorator runs it
at once. A parameter called `rng` receives a seeded random generator instead.

>>> def double(x):
...     return ...
>>> @check
... def _(double):
...     assert double(2) == 4, "double(2) should be 4"
double: not attempted
>>> def double(x):
...     return x + x
>>> @check
... def _(double):
...     assert double(2) == 4, "double(2) should be 4"
double: passed the visible check
"""

import contextlib
import dis
import functools
import importlib.util
import inspect
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import FrameType
from typing import Any

import numpy as np

DEFAULT_SEED = 0
SLOW_LIBRARIES = ("numpy.", "scipy.", "sklearn.")  # to import

Check = Callable[..., object]

forbidden: dict[str, tuple[str, ...]] = {}


class Forbidden(AssertionError):
    """An answer called something that its task asks the student to write."""

    def __init__(self, called: str) -> None:
        super().__init__(f"It calls {called}, which this task does not allow.")


def forbid(answer: str, *names: str) -> None:
    """Fail every check in which the function `answer` calls one of `names`, however indirectly.

    A name is a function, such as "margin_lib.sample_margin", or a whole module or package.
    """
    for name in names:
        if not _module_name(name):
            pkgutil.resolve_name(name)  # a misspelt name would forbid nothing
    forbidden[answer] = names


def check(test: Check) -> None:
    """Run a visible check and print how it went. It never raises, so Run All goes on."""
    names = [name for name in inspect.signature(test).parameters if name != "rng"]
    label = ", ".join(names)
    if any(is_blank(test.__globals__.get(name, ...)) for name in names):
        print(f"{label}: not attempted")
        return
    try:
        run(test, test.__globals__, DEFAULT_SEED)
    except AssertionError as error:
        print(f"{label}: not yet. {str(error).strip()}".strip())
    except Exception as error:
        print(f"{label}: not yet. {type(error).__name__}: {error}")
    else:
        print(f"{label}: passed the visible check")


def hidden(*, hint: str) -> Callable[[Check], None]:
    """Run a hidden check, which raises if it fails. `hint` is for the student who fails it."""
    return lambda test: run(test, test.__globals__, DEFAULT_SEED)


def run(test: Check, answers: dict[str, Any], seed: int) -> None:
    """Call `test` with the answers that it names."""
    arguments: dict[str, Any] = {}
    forbidden_calls: list[str] = []
    for name in inspect.signature(test).parameters:
        if name == "rng":
            arguments[name] = np.random.default_rng(seed)
        elif name not in answers:
            raise NameError(f"{name} is not defined")
        elif name in forbidden:
            arguments[name] = guarded(answers[name], forbidden[name], forbidden_calls)
        else:
            arguments[name] = answers[name]
    try:
        test(**arguments)
    finally:  # not inside the answer's call, where the test might expect an error and catch it
        if forbidden_calls:
            raise Forbidden(forbidden_calls[0])


def is_blank(answer: object) -> bool:
    """Whether the answer is `...`, or a function that can only `return ...`."""
    if not inspect.isfunction(answer):
        return answer is ...
    returned = []
    for before, instruction in pairwise(dis.get_instructions(answer)):
        if instruction.opname == "RETURN_CONST":
            returned.append(instruction.argval)
        elif instruction.opname == "RETURN_VALUE":
            returned.append(before.argval)
    return bool(returned) and all(value is ... for value in returned)


def _module_name(name: str) -> str | None:
    """Found without importing it: every submission would wait for cvxpy, only to be denied it."""
    try:
        spec = importlib.util.find_spec(name)
    except ModuleNotFoundError:
        return None
    return spec.name if spec else None


@contextlib.contextmanager
def _imports_unwatched(libraries: tuple[str, ...]) -> Iterator[None]:
    """Loading a library is not calling it, and would take twice as long if it were watched."""
    machinery: Any = importlib._bootstrap
    load = machinery._find_and_load  # which every kind of import calls for a new module

    def load_unwatched(name: str, *args: Any) -> Any:
        watch = sys.gettrace()
        if f"{name}.".startswith(libraries):
            sys.settrace(None)
        try:
            return load(name, *args)
        finally:
            sys.settrace(watch)

    machinery._find_and_load = load_unwatched
    try:
        yield
    finally:
        machinery._find_and_load = load


def guarded(answer: Callable, names: tuple[str, ...], calls: list[str]) -> Callable:
    """`answer`, adding to `calls` what it calls of `names`. Code is watched, so aliases count."""
    prefixes: tuple[str, ...] = ()  # of the modules
    functions: dict[int, str] = {}  # by the id of the code
    for name in names:
        if module := _module_name(name):
            prefixes += (f"{module}.",)
        elif inspect.isfunction(function := inspect.unwrap(pkgutil.resolve_name(name))):
            functions[id(function.__code__)] = name
        else:
            raise TypeError(f"forbid takes modules and functions written in Python, not {name}")

    def watch(frame: FrameType, event: str, argument: object) -> None:
        if calls or frame.f_globals is globals():
            return
        prefix = f"{frame.f_globals.get('__name__')}."
        if prefix.startswith(prefixes):
            calls.append(prefix + frame.f_code.co_name)
        elif id(frame.f_code) in functions:
            calls.append(functions[id(frame.f_code)])

    @functools.wraps(answer)
    @_imports_unwatched(prefixes + SLOW_LIBRARIES)
    def watched(*args: Any, **kwargs: Any) -> Any:
        in_this_thread = sys.gettrace()
        in_new_threads = threading.gettrace()
        threading.settrace(watch)
        sys.settrace(watch)
        try:
            result = answer(*args, **kwargs)
            if sys.gettrace() is not watch:  # what it called after that was not seen
                calls.append("sys.settrace")
            return result
        finally:
            sys.settrace(in_this_thread)
            threading.settrace(in_new_threads)

    return watched
