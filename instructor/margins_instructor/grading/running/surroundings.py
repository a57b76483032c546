"""What a check sets up around a call, carried over to the process in which the answer runs."""

import contextlib
import importlib
import random
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from margins_instructor.grading.running.packing import Packer

# Comparing every module before every call is slow, so it is done for code that looks like this.
PATCHES = re.compile(r"\bpatch\b|setattr|(?<!self)\.\w+ *=[^=]")
# Of the global random generators, by their modules.
GET_STATE: dict[str, Callable] = {"numpy.random": np.random.get_state, "random": random.getstate}
SET_STATE: dict[str, Callable] = {"numpy.random": np.random.set_state, "random": random.setstate}


class Surroundings:
    """In the checker: numpy's handling of errors, global seeds, and patched functions."""

    def __init__(self) -> None:
        self.seeded: set[str] = set()
        self.modules: dict[str, dict[str, Any]] = {}
        for name in GET_STATE:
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

    def read(self, packer: Packer) -> dict:
        """As JSON."""
        states = [packer.pack((name, GET_STATE[name]())) for name in self.seeded]
        self.seeded.clear()
        patches = [packer.pack(patch) for patch in self._patches()]
        return {"errors": np.geterr(), "states": states, "patches": patches}

    def _patches(self) -> Iterator[tuple[str, str, Any]]:
        """The module, the name and the replacement of each public function that was replaced."""
        for module, before in self.modules.items():
            now = getattr(sys.modules.get(module), "__dict__", {})
            if not _differs(now, before):
                continue
            for name, value in before.items():
                replaced = now.get(name, value) is not value
                if replaced and callable(value) and not name.startswith("_"):
                    yield module, name, now[name]


def _differs(now: dict, before: dict) -> bool:
    try:
        return now != before
    except ValueError:  # an array has been replaced
        return True


@contextlib.contextmanager
def applied(surroundings: dict, packer: Packer) -> Iterator[None]:
    """In the worker: the opposite of `Surroundings.read`."""
    for name, state in map(packer.unpack, surroundings["states"]):
        SET_STATE[name](state)
    with contextlib.ExitStack() as stack:
        stack.enter_context(np.errstate(**surroundings["errors"]))
        for module_name, name, replacement in map(packer.unpack, surroundings["patches"]):
            module = importlib.import_module(module_name)
            stack.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, replacement)
        yield
