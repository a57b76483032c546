"""The checker's end of the link: the student's answers as a check sees them.

Nothing that comes from the worker is believed. An answer gets no more freedom than the model
answer needed: where that returned data, no object can stand in for data.
"""

import contextlib
import inspect
import json
import linecache
import sys
import types
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from margins_instructor.grading.running.channel import Broken, Channel
from margins_instructor.grading.running.link import COMPARISONS, OPERATIONS, Link, Remote
from margins_instructor.grading.running.packing import RANDOM, Packer, refill
from margins_instructor.grading.running.surroundings import Surroundings

MAX_FAULTS = 10  # the last errors of an answer, among which is the one that ended the check
# From any of these, attributes lead to the checker's own variables.
INTERNALS = (types.FrameType, types.CodeType, types.TracebackType, types.ModuleType)


class CheckerLink(Link):
    def __init__(self, channel: Channel, scope: dict[str, Any]) -> None:
        super().__init__(channel, scope)
        self.broken: Broken | None = None
        self.surroundings = Surroundings()
        self.undo: list[Callable[[], object]] = []
        self.logs: dict[str, Any] = {}  # provided lists and dicts, in which a helper may keep count
        self.begin([], {})

    def begin(self, allowed: list[str] | None, forbidden: dict, writing: bool = True) -> None:
        """Start a cell. `allowed` is what the model answer `used` there, or None if this is it.

        Unless `writing`, what an answer does to its arguments is kept from the check.
        """
        while self.undo:
            self.undo.pop()()
        self.allowed = allowed
        self.forbidden = forbidden
        self.writing = writing
        self.used: set[str] = set()
        self.fetched: dict[str, Any] = {}
        self.any_blank = False
        self.forbidden_call = ""  # the first
        # Each error, and where it was raised.
        self.faults: deque[tuple[BaseException, object]] = deque(maxlen=MAX_FAULTS)

    def permits(self, operation: str) -> bool:
        self.used.add(operation)
        return self.allowed is None or operation in self.allowed

    def fetch(self, name: str) -> Any:
        """The student's value for a name."""
        if name not in self.fetched:
            if not self.permits(f"name {name}"):
                raise NameError(f"name {name!r} is not defined", name=name)
            self.fetched[name] = super().ask("fetch", name, self.forbidden.get(name, ()))
        return self.fetched[name]

    def offer(self, name: str, value: Any) -> None:
        """Give the student's code this value for a name."""
        super().ask("assign", name, json.dumps(Packer(self).pack(value)))

    def ask(self, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        if operation in COMPARISONS and not issubclass(type(args[1]), Remote):
            return NotImplemented  # the verdict is the check's to reach
        if operation != "call" and not self.permits(operation):
            refusal = AttributeError if operation.endswith("attr") else TypeError
            raise refusal("The answer gave an object where numbers, arrays or lists were expected.")
        if operation == "eq" and super().ask("eq", args[0], object()) is True:
            return False  # it claims to equal anything
        try:
            with self._sharing_logs():
                return super().ask(operation, *args, **kwargs)
        except StopIteration as error:
            if operation == "next" or self.permits("raise StopIteration"):
                raise
            # It would quietly end a check's `all(map(...))`, with nothing tested.
            raise RuntimeError("the answer raised StopIteration") from error

    @contextlib.contextmanager
    def _sharing_logs(self) -> Iterator[None]:
        """Keep the two copies of a log alike, if the model answer wrote to it."""
        names = [n for n in self.logs if self.allowed is None or f"log {n}" in self.allowed]
        names = [name for name in names if self.scope.get(name) is self.logs[name]]
        for name in names:
            super().ask("refill", name, self.logs[name])
        try:
            yield
        finally:
            for name in names:
                theirs = super().ask("fetch", name, ())
                if Packer(self).pack(theirs) != Packer(self).pack(self.logs[name]):
                    self.used.add(f"log {name}")
                    with self.exchange():
                        refill(self, self.logs[name], theirs)

    @contextlib.contextmanager
    def exchange(self) -> Iterator[None]:
        """A fault in the exchange is never an error of the answer's, which a check might expect."""
        try:
            if self.broken:
                raise self.broken
            yield
        except Broken as error:
            self.broken = error
            raise
        except Exception as error:
            self.broken = Broken(error)
            raise self.broken from error

    def request_extras(self) -> dict:
        data_only = self.allowed is not None and OPERATIONS.keys().isdisjoint(self.allowed)
        return {"data only": data_only, "surroundings": self.surroundings.read(Packer(self))}

    def on_reply(self, reply: dict, result: Any) -> None:
        with self.exchange():
            self.any_blank |= bool(reply.get("blank"))
            self.forbidden_call = self.forbidden_call or str(reply.get("called", ""))
            if issubclass(type(result), tuple) and hasattr(result, "_fields"):
                self.used.add("getattr")  # another object with these attributes would do as well
            if reply["raised"]:
                self.faults.append((result, reply.get("where")))
            sys.stdout.write(reply.get("stdout", ""))
            sys.stderr.write(reply.get("stderr", ""))
            raised = [Packer(self).unpack(packed) for packed in reply.get("warnings", [])]
            if not all(issubclass(type(warning), Warning) for warning in raised):
                raise Broken
        for warning in raised:
            warnings.warn(warning, stacklevel=1)

    def change(self, packer: Packer, number: int, contents: Any) -> None:
        value = packer.mutable[number]
        if not isinstance(value, RANDOM):
            self.used.add("write")
            if self.writing:
                self.undo.append(_restorer(self, value))
            else:
                packer.detach(number)
        super().change(packer, number, contents)

    def perform(self, request: dict, args: tuple, kwargs: dict, reply: dict) -> Any:
        """Let an answer use what a check has passed to it, through its public side alone."""
        operation = request["do"]
        target = args[0]
        if self.lent.get(id(target)) is not target:
            raise Broken
        if operation in ("getattr", "setattr"):
            name = args[1]
            if name.startswith("_") and (operation, name) != ("getattr", "__name__"):
                raise AttributeError(f"{name} is private to the check")
            if operation == "setattr" and (callable(target) or callable(getattr(target, name, 0))):
                raise AttributeError(f"{name} cannot be replaced")
        result = super().perform(request, args, kwargs, reply)
        if issubclass(type(result), INTERNALS):
            raise AttributeError("that is private to the check")
        return result

    def lend(self, value: Any, packer: Packer) -> list:
        if issubclass(type(value), types.ModuleType):
            return ["module", value.__name__]
        if issubclass(type(value), INTERNALS):
            return ["ellipsis"]
        return super().lend(value, packer)

    def borrow(self, packed: list, packer: Packer) -> Any:
        match packed:
            case ["function", int(handle), description]:
                if handle not in self.borrowed:
                    self.keep(handle, self._function(handle, **Packer(self).unpack(description)))
                return self.borrowed[handle]
        return super().borrow(packed, packer)

    def _function(
        self, handle: int, name: str, doc: str, source: str, names: tuple, parameters: list
    ) -> Callable:
        """A function that `inspect` can describe. Its source is only ever shown, never run."""

        def function(*args: Any, **kwargs: Any) -> Any:
            return call("call", function, *args, **kwargs)

        call = self.ask
        file = f"<answer {handle}>"
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        function.__code__ = function.__code__.replace(
            co_filename=file, co_firstlineno=1, co_names=names
        )
        function.__name__ = name
        function.__qualname__ = name
        function.__doc__ = doc
        vars(function)["__signature__"] = inspect.Signature([_parameter(*p) for p in parameters])
        return function


def _parameter(name: str, kind: Any, default: Any = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, kind, default=default)


def _restorer(link: Link, value: Any) -> Callable[[], object]:
    """Puts a value back as it is now, so that no answer can alter the data of a later check."""
    contents = Packer(link).contents(value)
    return lambda: Packer(link).fill(value, contents)
