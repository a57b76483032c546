"""What a check sets up around a call, carried over to the process in which the answer runs."""

import contextlib
import importlib
import random
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

# Comparing every module before every call is slow, so it is done for code that looks like this.
PATCHES = re.compile(r"\bpatch\b|setattr|(?<!self)\.\w+ *=[^=]")
GENERATORS: dict[str, tuple[Callable, Callable]] = {
    "numpy.random": (np.random.get_state, np.random.set_state),
    "random": (random.getstate, random.setstate),
}


class Surroundings:
    """In the checker: numpy's handling of errors, global seeds, and patched functions."""

    def __init__(self) -> None:
        self.seeded: set[str] = set()
        self.modules: dict[str, dict[str, Any]] = {}
        for name in GENERATORS:
            module = vars(sys.modules[name])
            module["seed"] = self._noting(name, module["seed"])

    def _noting(self, name: str, seed: Callable) -> Callable:
        def noted(*args: Any, **kwargs: Any) -> None:
            self.seeded.add(name)
            seed(*args, **kwargs)

        return noted

    def watch(self, source: str) -> None:
        """From now on, notice the functions that this code replaces."""
        loaded = list(sys.modules.items()) if PATCHES.search(source) else []
        self.modules = {name: dict(getattr(module, "__dict__", {})) for name, module in loaded}
        self.modules.pop("__main__", None)

    def read(self) -> tuple:
        states = [(name, GENERATORS[name][0]()) for name in self.seeded]
        self.seeded.clear()
        patches = [
            (module, name, now[name])
            for module, before in self.modules.items()
            if _differs(now := getattr(sys.modules.get(module), "__dict__", {}), before)
            for name, value in before.items()
            if now.get(name, value) is not value and callable(value) and name[0] != "_"
        ]
        return tuple(np.geterr().items()), states, patches


def _differs(now: dict, before: dict) -> bool:
    try:
        return now != before
    except ValueError:  # an array has been replaced
        return True


@contextlib.contextmanager
def applied(errors: tuple, states: list, patches: list) -> Iterator[None]:
    """In the worker: the opposite of `Surroundings.read`."""
    for name, state in states:
        GENERATORS[name][1](state)
    with contextlib.ExitStack() as stack:
        stack.enter_context(np.errstate(**dict(errors)))
        for module_name, name, replacement in patches:
            module = importlib.import_module(module_name)
            stack.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, replacement)
        yield
