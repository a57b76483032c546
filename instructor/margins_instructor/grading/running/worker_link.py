"""The worker's end of the link: it calls the student's answers when the checker asks."""

import contextlib
import importlib
import inspect
import json
import types
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, SupportsFloat

import numpy as np

from margin_lib.coursework import checks
from margins_instructor.grading.running import surroundings
from margins_instructor.grading.running.channel import Channel
from margins_instructor.grading.running.link import Link
from margins_instructor.grading.running.packing import Packer, refill
from margins_instructor.grading.running.shell import CappedText, Shell, give_up_without_memory

MAX_PRINTED = 100_000  # by one call of an answer, for a check that reads it
MAX_WARNINGS = 20


class WorkerLink(Link):
    def __init__(self, channel: Channel, shell: Shell) -> None:
        super().__init__(channel, shell.user_ns)
        self.shell = shell
        self.operations |= {"fetch": self.fetch, "assign": self.assign, "refill": self.refill}
        self.forbidden_calls: list[str] = []
        # A second copy of the module, which a patch to the imported one does not reach.
        self.checks = types.ModuleType("checks")
        exec(inspect.getsource(checks), vars(self.checks))

    def fetch(self, name: str, forbidden: tuple[str, ...]) -> Any:
        if name not in self.scope:
            raise NameError(f"name {name!r} is not defined", name=name)
        answer = self.scope[name]
        if forbidden and callable(answer):
            return self.checks.guarded(answer, forbidden, self.forbidden_calls)
        return answer

    def assign(self, name: str, text: str) -> None:
        """Take the checker's value of a provided variable, if chance made this one differ."""
        if json.dumps(Packer(self).pack(self.scope.get(name))) != text:
            self.scope[name] = Packer(self).unpack(json.loads(text))

    def refill(self, name: str, model: Any) -> None:
        refill(self, self.scope[name], model)

    def perform(self, request: dict, args: tuple, kwargs: dict, reply: dict) -> Any:
        self.data_only = request["data only"]
        if request["do"] == "fetch":
            reply["blank"] = self.checks.is_blank(self.scope.get(args[0]))
        with (
            contextlib.redirect_stdout(CappedText(MAX_PRINTED)) as stdout,
            contextlib.redirect_stderr(CappedText(MAX_PRINTED)) as stderr,
            warnings.catch_warnings(record=True, action="default") as caught,
        ):
            try:
                with surroundings.applied(request["surroundings"], Packer(self)):
                    return super().perform(request, args, kwargs, reply)
            except BaseException as error:
                give_up_without_memory(error)
                reply["where"] = self.shell.locate(error)
                raise
            finally:
                reply["warnings"] = [Packer(self).pack(w.message) for w in caught[:MAX_WARNINGS]]
                reply["stdout"] = stdout.getvalue()
                reply["stderr"] = stderr.getvalue()
                reply["called"] = self.forbidden_calls[0] if self.forbidden_calls else ""
                self.forbidden_calls.clear()

    def lend(self, value: Any, packer: Packer) -> list:
        if id(value) in self.handles:
            return super().lend(value, packer)
        if inspect.isfunction(value):
            self.lent[id(value)] = value
            return ["function", id(value), Packer(self).pack(_description(value))]
        if self.data_only and not callable(value):
            with contextlib.suppress(TypeError, ValueError):
                return packer.pack(_as_data(value))
        return super().lend(value, packer)

    def borrow(self, packed: list, packer: Packer) -> Any:
        if packed[0] == "module":
            return importlib.import_module(packed[1])
        return super().borrow(packed, packer)


def _as_data(value: Any) -> Any:
    """For an answer that gives a view, a generator or another library's number or array."""
    if hasattr(value, "__array__") and (array := np.asarray(value)).dtype.kind in "biufcO":
        return array
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, SupportsFloat):
        return float(value)
    if isinstance(value, Iterable) and not isinstance(value, np.ndarray | np.generic):
        return list(value)
    raise TypeError


def _description(function: Any) -> dict:
    original = inspect.unwrap(function)
    source = ""
    parameters = []
    with contextlib.suppress(OSError, TypeError, ValueError, SyntaxError):
        for parameter in inspect.signature(function).parameters.values():
            default = [] if parameter.default is parameter.empty else [_simple(parameter.default)]
            parameters.append((parameter.name, int(parameter.kind), *default))
        source = inspect.getsource(original)
    return {
        "name": function.__name__,
        "doc": function.__doc__,
        "source": source,
        "names": original.__code__.co_names if inspect.isfunction(original) else (),
        "parameters": parameters,
    }


def _simple(default: object) -> object:
    return default if isinstance(default, int | float | str | None) else ...
