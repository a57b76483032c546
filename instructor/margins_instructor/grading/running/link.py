"""Calls between two processes. Data is copied, and any other object is used where it lives.

The checker and the worker each hold one end. A call may call back, to any depth.
"""

import contextlib
import copy
import functools
import operator
import sys
from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np

from margins_instructor.grading.running.channel import Broken, Channel
from margins_instructor.grading.running.packing import Packer

ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and", "or")
COMPARISONS = ("eq", "lt", "le", "gt", "ge")
SCALARS = (bool, int, float, complex, str, np.generic)


def _special(name: str) -> Callable:
    return lambda target, *args: getattr(type(target), f"__{name}__")(target, *args)


# What one side can do with the other's object, by the name of the special method.
OPERATIONS: dict[str, Callable] = {
    "call": operator.call,
    "getattr": getattr,
    "setattr": setattr,
    "deepcopy": copy.deepcopy,
    "array": np.asarray,
    **{
        name: _special(name)
        for name in (
            *("iter", "next", "len", "getitem", "setitem", "contains", "enter", "exit"),
            *("bool", "int", "index", "float", "neg", "abs", "str", "repr", "hash"),
            "instancecheck",
            *COMPARISONS,
            *ARITHMETIC,
            *(f"r{name}" for name in ARITHMETIC),
        )
    },
}
# Those for which a Remote has a method only if its object has.
FORWARDED = frozenset(OPERATIONS) - {"getattr", "setattr", "array", "deepcopy"}


class Remote:
    """Stands for an object in the other process. `_remote_class` adds its special methods."""

    _link: "Link"
    _handle: int
    _classes: list

    def __getattr__(self, name: str) -> Any:
        # numpy would read memory at whatever address an `__array_interface__` gave it.
        if name.startswith("__") and name != "__name__":
            raise AttributeError(name)
        return self._link.ask("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._link.ask("setattr", self, name, value)

    def __deepcopy__(self, memo: dict) -> Any:
        return self._link.ask("deepcopy", self)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(self._link.ask("array", self), dtype)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """For `isinstance`: the nearest of the object's classes that this side has too."""
        if not self._link.permits("class"):
            return type(self)
        for name in self._classes:
            if found := self._link.find_class(name):
                return found
        return type(self)


@functools.cache
def _remote_class(operations: frozenset[str]) -> type:
    def forward(name: str) -> Callable:
        return lambda self, /, *args, **kwargs: self._link.ask(name, self, *args, **kwargs)

    methods = {f"__{name}__": forward(name) for name in operations}
    return type("Remote", (Remote,), {"__hash__": object.__hash__} | methods)


class Link:
    """One end. Its subclasses decide what is allowed, and what else goes with a call."""

    def __init__(self, channel: Channel, scope: dict[str, Any]) -> None:
        self.channel = channel
        self.scope = scope
        self.operations = dict(OPERATIONS)
        self.data_only = False
        self.lent: dict[int, Any] = {}
        self.borrowed: dict[int, Any] = {}
        self.handles: dict[int, int] = {}  # of what is borrowed, by the id of its stand-in
        self.error_classes: dict[str, type] = {}

    def permits(self, operation: str) -> bool:
        return True

    def ask(self, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        """Have the other side do this, and return or raise what it did."""
        packer = Packer(self)
        request = {"do": operation, "with": packer.pack((args, tuple(kwargs.items())))}
        with self.exchange():
            self.channel.send(request | self.request_extras())
            while "do" in (reply := self.channel.receive()):
                self.serve(reply)
            for number, contents in reply["changed"]:
                self.change(packer, number, contents)
            result = packer.unpack(reply["result"])
            failed = reply["raised"]
            if failed and not issubclass(type(result), Exception):
                raise Broken
        self.on_reply(reply, result)
        if failed:
            raise result
        return result

    def serve(self, request: dict) -> None:
        """Do what the other side asks, and reply."""
        packer = Packer(self)
        args, keywords = packer.unpack(request["with"])
        before = [packer.contents(value) for value in list(packer.mutable)]
        reply: dict[str, Any] = {"raised": False}
        try:
            result = self.perform(request, args, dict(keywords), reply)
        except Broken:
            raise
        except BaseException as error:
            result = error if isinstance(error, Exception) else RuntimeError(repr(error))
            reply["raised"] = True
        after = [packer.contents(value) for value in packer.mutable[: len(before)]]
        changed = [[n, now] for n, now in enumerate(after) if now != before[n]]
        self.channel.send(reply | {"changed": changed, "result": packer.pack(result)})

    def perform(self, request: dict, args: tuple, kwargs: dict, reply: dict) -> Any:
        return self.operations[request["do"]](*args, **kwargs)

    def exchange(self) -> contextlib.AbstractContextManager:
        """Surrounds the handling of all that the other side sends."""
        return contextlib.nullcontext()

    def request_extras(self) -> dict:
        """What goes with each request, beside the operation and its arguments."""
        return {}

    def on_reply(self, reply: dict, result: Any) -> None:
        """Take in what came with a reply, beside its result."""

    def change(self, packer: Packer, number: int, contents: Any) -> None:
        """Do to an argument what the other side did to its copy."""
        packer.fill(packer.mutable[number], contents)

    def lend(self, value: Any, packer: Packer) -> list:
        kind = type(value)
        if id(value) in self.handles:
            return ["yours", self.handles[id(value)]]
        if issubclass(kind, Exception):
            public = tuple(item for item in vars(value).items() if not item[0].startswith("_"))
            return ["error", _lineage(kind), packer.pack((value.args, public))]
        if issubclass(kind, Enum):
            return ["member", _lineage(kind)[0], packer.pack(value.value)]
        if issubclass(kind, type) and issubclass(value, Exception):
            return ["error class", _lineage(value)]
        if issubclass(kind, type) and issubclass(value, SCALARS):
            return ["scalar class", _lineage(value)]
        self.lent[id(value)] = value
        return ["mine", id(value), _lineage(kind), _operations_of(kind)]

    def borrow(self, packed: list, packer: Packer) -> Any:
        match packed:
            case ["yours", handle]:
                return self.lent[handle]
            case ["error", lineage, parts]:
                kind = self._error_class(lineage)
                args, public = packer.unpack(parts)
                error = kind.__new__(kind)
                error.args = args
                vars(error).update(item for item in public if not item[0].startswith("_"))
                return error
            case ["member", name, value]:
                enum = self.find_class(name)
                members = list(enum) if enum and issubclass(enum, Enum) else []
                value = packer.unpack(value)
                return next((member for member in members if member.value == value), value)
            case ["error class", lineage]:
                return self._error_class(lineage)
            case ["scalar class", lineage]:
                found = filter(None, map(self.find_class, lineage))
                return next(kind for kind in found if issubclass(kind, SCALARS))
            case ["mine", int(handle), list(classes), operations]:
                if handle not in self.borrowed:
                    remote = _remote_class(FORWARDED.intersection(operations))()
                    vars(remote).update(_link=self, _handle=handle, _classes=classes)
                    self.keep(handle, remote)
                return self.borrowed[handle]
        raise Broken

    def keep(self, handle: int, stand_in: Any) -> None:
        self.borrowed[handle] = stand_in
        self.handles[id(stand_in)] = handle

    def find_class(self, name: str) -> type | None:
        """A class that is loaded already. Those of the notebook have the module `__main__`."""
        module, _, attribute = name.rpartition(".")
        loaded = getattr(sys.modules.get(module), "__dict__", {})
        found = (self.scope if module == "__main__" else loaded).get(attribute)
        return found if issubclass(type(found), type) else None

    def _error_class(self, lineage: list[str]) -> type[Exception]:
        """The same class if this side has it, or else a new one below the same base."""
        name, *bases = lineage
        found = self.find_class(name)
        if found and issubclass(found, Exception) and not issubclass(found, BaseExceptionGroup):
            return found
        if name not in self.error_classes:
            base = self._error_class(bases) if "builtins.Exception" in bases else Exception
            self.error_classes[name] = type(name.rpartition(".")[2], (base,), {})
        return self.error_classes[name]


def _operations_of(kind: type) -> list[str]:
    defined = set()
    for base in kind.__mro__[:-1]:
        defined |= {name for name, member in vars(base).items() if member is not None}
    return [name for name in OPERATIONS if f"__{name}__" in defined]


def _lineage(kind: type) -> list[str]:
    return [f"{base.__module__}.{base.__name__}" for base in kind.__mro__[:-1]]
