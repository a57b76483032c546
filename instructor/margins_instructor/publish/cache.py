"""What one run of `margins publish` keeps for the next run into the same folder."""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import platformdirs

import margin_lib
import margins_instructor
from margin_lib.course import write_whole
from margins_instructor.publish.folder import digest

VARIABLE = "MARGINS_CACHE"
DIGITS = 16  # of a key
UNUSED_FOR = 30 * 24 * 3600  # seconds, after which a folder's cache is deleted


@dataclass(frozen=True)
class Cache:
    """With no `folder`, nothing is kept."""

    folder: Path | None = None

    def file(self, name: str, make: Callable[[], bytes]) -> bytes:
        """`make()`, or what it gave before under this name."""
        if self.folder is None:
            return make()
        path = self.folder / key(name)
        if not path.exists():
            write_whole(path, make())
        return path.read_bytes()

    @contextmanager
    def table(self, name: str) -> Iterator[dict[str, Any]]:
        """A dictionary of JSON values, as it was last left."""
        if self.folder is None:
            yield {}
            return
        path = self.folder / f"{key(name)}.json"
        try:
            before = json.loads(path.read_bytes())
        except (OSError, ValueError):
            before = {}
        table = dict(before)
        yield table
        if table != before:
            write_whole(path, json.dumps(table).encode())


def key(value: Any) -> str:
    return digest(json.dumps(value, sort_keys=True).encode())[:DIGITS]


def home() -> Path:
    """The folder that holds what was fetched, and the cache of each published folder."""
    return Path(os.environ.get(VARIABLE) or platformdirs.user_cache_path("margins")).absolute()


def for_output(out: Path) -> Cache:
    """It starts empty whenever the course's code, or an installed package, has changed."""
    folder = home() / "published" / f"{key(str(out))}-{_installation()}"
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)
    for other in folder.parent.iterdir():
        with suppress(OSError):  # another run may be deleting it too
            is_replaced = other != folder and other.name[:DIGITS] == folder.name[:DIGITS]
            if is_replaced or time.time() - other.stat().st_mtime > UNUSED_FOR:
                shutil.rmtree(other)
    return Cache(folder)


@cache
def _installation() -> str:
    roots = [Path(package.__file__ or "").parent for package in (margin_lib, margins_instructor)]
    code = [path for root in roots for path in sorted(root.rglob("*.py"))]
    code += sorted(path for path in Path(__file__).with_name("pages").rglob("*") if path.is_file())
    folders = {Path(str(each.locate_file(""))) for each in distributions()}
    packages = sorted(path.name for folder in folders for path in folder.glob("*.dist-info"))
    return key([packages, [digest(path.read_bytes()) for path in code]])
