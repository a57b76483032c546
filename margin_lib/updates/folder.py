"""Bring a folder up to date, one whole file at a time, so that an interruption loses nothing.

A notebook is merged, and carries its own record. Any other file is replaced only while it has the
digest that the folder's record gives for it.
"""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from functools import cached_property
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode, v4

from margin_lib import course
from margin_lib.course import with_lf, write_whole
from margin_lib.updates import merge, origin
from margin_lib.updates.merge import Changes

RECORD = ".margins-origin.json"
HISTORY = "updates"  # a folder for each update, with the files as they were and those on offer
Reader = Callable[[Path], bytes]  # gives what a copy is to have of one of the course's files


class LeftAlone(Enum):
    NO_RECORD = "there is no record of which version was copied"
    DAMAGED = "it is not a valid notebook"
    COURSE_DAMAGED = "the course's own version is not a valid notebook"
    IN_THE_WAY = "it is a link, or a file where the course has a folder, or the reverse"
    BEING_SAVED = "it was saved during the update, so run this command again"


@dataclass
class Update:
    """What happened to each file, by its path inside `root`.

    If `restores`, every file that the owner deleted comes back.
    """

    root: Path
    restores: bool
    new: list[str] = field(default_factory=list)
    updated: dict[str, Changes | None] = field(default_factory=dict)
    offered: dict[str, Path] = field(default_factory=dict)
    left_alone: dict[str, LeftAlone] = field(default_factory=dict)

    @cached_property
    def history(self) -> Path:
        today = date.today().isoformat()
        names = (today if number == 1 else f"{today}-{number}" for number in count(1))
        folders = (self.root / HISTORY / name for name in names)
        return next(folder for folder in folders if not os.path.lexists(folder))

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of the course's files when they were last taken. A damaged record is no record."""
        try:
            return dict(json.loads((self.root / RECORD).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return {}

    def take(self, name: str, content: bytes) -> None:
        """Bring in the course's file of that name."""
        path = self.root / name
        if obstacle := self._obstacle(name):
            self.left_alone[obstacle] = LeftAlone.IN_THE_WAY
            return
        if not path.exists() and name in self.digests and not self._comes_back(name):
            if self.digests[name] != _digest(content):
                self._offer(name, content)
        elif path.suffix == ".ipynb":
            self._take_notebook(name, content)
        else:
            self._take_file(name, content)
        if name not in self.left_alone and self.digests.get(name) != _digest(content):
            self.digests[name] = _digest(content)
            text = json.dumps(self.digests, indent=1, sort_keys=True)
            write_whole(self.root / RECORD, f"{text}\n".encode())

    def _comes_back(self, name: str) -> bool:
        """An edition publishes only the notebooks that it names, so a deleted one may return."""
        return self.restores or name.endswith(".ipynb")

    def _obstacle(self, name: str) -> str | None:
        for folder in reversed(PurePosixPath(name).parents[:-1]):
            if (self.root / folder).is_symlink() or (self.root / folder).is_file():
                return str(folder)
        path = self.root / name
        return name if path.is_symlink() or path.is_dir() else None

    def _take_file(self, name: str, content: bytes) -> None:
        path = self.root / name
        if not path.exists():
            self._add(name, content)
            return
        present = path.read_bytes()
        copied = self.digests.get(name)
        if _digest(content) in (_digest(present), copied):
            return
        if copied is None:
            self.left_alone[name] = LeftAlone.NO_RECORD
        elif _digest(present) == copied:
            self._replace(name, present, content, None)
        else:
            self._offer(name, content)

    def _take_notebook(self, name: str, content: bytes) -> None:
        path = self.root / name
        latest = _notebook(content)
        if latest is None:
            self.left_alone[name] = LeftAlone.COURSE_DAMAGED
            return
        # The same in a student's folder and in an edition, whose notebooks are one level down.
        inside = name.removeprefix("notebooks/")
        fresh = merge.first_copy(inside, latest)
        if not path.exists():
            self._add(name, _written(fresh))
            return
        present = path.read_bytes()
        mine = _notebook(present)
        if mine is None:
            self.left_alone[name] = LeftAlone.DAMAGED
        elif (base := origin.read(inside, mine)) is None:
            self.left_alone[name] = LeftAlone.NO_RECORD
        elif mine.metadata[origin.KEY] != fresh.metadata[origin.KEY]:
            merged, changes = merge.merge(inside, base, mine, latest)
            self._replace(name, present, _written(merged), changes)

    def _add(self, name: str, content: bytes) -> None:
        write_whole(self.root / name, content)
        self.new.append(name)

    def _offer(self, name: str, content: bytes) -> None:
        self.offered[name] = self.history / "offered" / name
        write_whole(self.offered[name], content)

    def _replace(self, name: str, present: bytes, content: bytes, changes: Changes | None) -> None:
        earlier = self.history / "earlier" / name
        write_whole(earlier, present)
        with earlier.open("ab") as file:
            os.fsync(file.fileno())  # or a power cut could take both versions
        if (self.root / name).read_bytes() != present:
            self.left_alone[name] = LeftAlone.BEING_SAVED
            return
        write_whole(self.root / name, content)
        self.updated[name] = changes


def update(
    root: Path, sources: Mapping[str, Path], restores: bool, read: Reader = Path.read_bytes
) -> Update:
    """Bring the course's files into `root`, each under its name in `sources`."""
    if os.path.lexists(root) and not root.is_dir():
        raise ValueError(f"{root} exists and is not a folder. Choose another name.")
    root.mkdir(parents=True, exist_ok=True)
    done = Update(root, restores)
    for name, source in sources.items():
        if (root / name).resolve() != source.resolve():
            done.take(name, read(source))
    return done


def is_behind(root: Path, sources: Mapping[str, Path], read: Reader) -> bool:
    """Whether any of the files that it took from `sources` has changed there since."""
    taken = Update(root, restores=False).digests
    return any(taken[name] != _digest(read(sources[name])) for name in taken.keys() & sources)


def copy_course(root: Path) -> Update:
    """Make or update a student's copy."""
    folder = course.notebooks_folder()
    sources = {name.as_posix(): folder / name for name in course.student_files()}
    return update(root, sources, restores=True)


def _digest(content: bytes) -> str:
    return sha256(with_lf(content)).hexdigest()


def _notebook(content: bytes) -> NotebookNode | None:
    try:
        return merge.parse(content)
    except ValueError:
        return None


def _written(notebook: NotebookNode) -> bytes:
    nbformat.validate(notebook)
    return v4.writes(notebook).encode() + b"\n"
