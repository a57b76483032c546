"""IPython as grading needs it, and the setting up that the worker and the checker share."""

import base64
import contextlib
import io
import os
import re
import resource
import sys
import traceback
from collections.abc import Callable, Container, Iterator
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from margins_instructor.grading.running.channel import OUT_OF_MEMORY
from margins_instructor.grading.running.newer_syntax import parses, without_newer_syntax

MAX_TEXT = 5_000
MAX_ERRORS = 10
WRAPPERS = ("time", "timeit", "capture", "prun", "debug", "code_wrap")  # their body is Python


class CappedText(io.StringIO):
    """Keeps the start of what is printed."""

    def __init__(self, limit: int = MAX_TEXT) -> None:
        super().__init__()
        self.limit = limit

    def write(self, text: str) -> int:
        if self.tell() < self.limit:
            super().write(text[: self.limit - self.tell()])
        return len(text)

    def close(self) -> None:
        """What has been printed is still wanted."""


@contextlib.contextmanager
def printing() -> Iterator[CappedText]:
    printed = CappedText()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        yield printed


class Shell(InteractiveShell):
    """A failed statement does not stop its cell, so a missing package costs an answer nothing."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.own_cells: dict[str, tuple[int, int]] = {}  # by file name: `step` and `magic_lines`

    def run(
        self,
        source: str,
        step: int | None = None,
        skip: Container[int] = (),
        announce: Callable[[int], None] = lambda statement: None,
    ) -> None:
        """Run a cell without the statements in `skip`. Give its `step` if it is the student's."""
        self.step = step
        self.skip = skip
        self.announce = announce
        self.statement = -1
        self.errors: list[BaseException] = []
        body = self._unwrapped(source)
        self.magic_lines = source.count("\n") - body.count("\n")
        self.lost: list[list] = []  # to newer syntax: a module, or None for the cell, and a line
        with contextlib.suppress(Exception):  # run_cell meets the same fault, and reports it
            python = self._without_magics(body)
            saved, lost = without_newer_syntax(python)
            if saved != python:
                body = saved
                self.lost = [[None, line + self.magic_lines] for line in lost]
        self.run_cell(body)

    def as_python(self, source: str) -> str:
        return self._without_magics(self._unwrapped(source))

    def locate(self, error: BaseException) -> dict:
        """The kind of error, the student's line nearest to it, and the name that was missing."""
        place: list = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            file = frame.f_code.co_filename
            if file in self.own_cells:
                step, magic_lines = self.own_cells[file]
                place = [step, line + magic_lines]
            elif file.startswith(self.starting_dir + os.sep):
                place = [os.path.relpath(os.path.realpath(file), self.starting_dir), line]
        if isinstance(error, SyntaxError) and not place and error.lineno:
            place = [self.step, error.lineno + self.magic_lines]
        return {
            "kinds": [kind.__name__ for kind in type(error).__mro__],
            "at": place,
            "name": error.name if isinstance(error, NameError | ImportError) else None,
        }

    def _without_magics(self, source: str) -> str:
        """Most cells have none, and IPython is slow to find that out."""
        return source if parses(source) else self.transform_cell(source)

    def _unwrapped(self, source: str) -> str:
        """Without the magics that would run the cell as one statement, or not at all."""
        while True:
            source = re.sub(r"\A\s*\n", "", source)
            magic = re.match(r"\s*%%(\w*).*\n?", source)
            if not magic:
                return source
            if magic[1] not in WRAPPERS and self.find_cell_magic(magic[1]):
                return source
            source = source[magic.end() :]

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        self.statement += 1
        if self.step is not None:
            self.own_cells[code_obj.co_filename] = self.step, self.magic_lines
        if self.statement not in self.skip:
            self.announce(self.statement)
            await super().run_code(code_obj, result, async_=async_)
        return False

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        if (error := sys.exception()) is not None:
            give_up_without_memory(error)
            if len(self.errors) < MAX_ERRORS:
                self.errors.append(error)

    showsyntaxerror = showindentationerror = showtraceback

    def enable_gui(self, gui: object = None) -> None:
        """`%matplotlib inline` asks for this."""


def new_shell() -> Shell:
    return Shell.instance(config=Config(HistoryManager={"enabled": False}))


def give_up_without_memory(error: BaseException) -> None:
    if isinstance(error, MemoryError):
        os._exit(OUT_OF_MEMORY)  # whatever filled the memory would fail the later answers too


def describe(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()[:MAX_TEXT]


def settle_in(setup: dict) -> None:
    """Write the files into the current folder, and take on the limits."""
    for name, content in setup["files"].items():
        with contextlib.suppress(OSError, ValueError):  # a student's file may have any name
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))
    for name, target in setup.get("links", {}).items():
        with contextlib.suppress(OSError, ValueError):
            Path(name).symlink_to(Path(target).absolute())
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (setup["memory"], setup["memory"]))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.path.append(os.getcwd())
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
