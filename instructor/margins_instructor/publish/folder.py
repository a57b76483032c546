"""Bring a published folder up to date, and leave alone whatever else is in it."""

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from pathlib import Path, PurePosixPath

from margin_lib.course import with_lf, write_whole

Files = dict[str, bytes]  # by their paths inside a folder, written with /
Options = dict[str, str]  # as on the command line, such as {"lessons": "1-4"}
Changes = dict[str, bytes | None]  # each file's new content, or None to delete it
EDITION_FILE = "edition.toml"
RECORD = ".margins-published.json"
OPTIONS = "/options"  # their key in the record, whose other keys are the files
NOT_ON_WINDOWS = re.compile(
    r'[<>:"\\|?*\x00-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)


class Kept(Enum):
    FOREIGN = "it is your own, so the course's file of that name was not written"
    EDITED = "you changed it, so it was not updated"
    WITHDRAWN = "it is no longer part of what you publish, but you changed it. It is STILL THERE"
    IN_THE_WAY = "it is a link or a file, so the course's folder of that name was left alone"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def name_on_any_disk(name: str) -> str:
    """Equal for the names that Windows or a Mac takes for one file."""
    return unicodedata.normalize("NFC", name).casefold()


def refuse_unportable(names: Iterable[str]) -> None:
    """Git cannot check out a repository that has such a file, or two that it takes for one."""
    seen: dict[str, str] = {}
    for name in names:
        twin = seen.setdefault(name_on_any_disk(name), name)
        if twin != name:
            raise ValueError(f"Rename {name}: on Windows or a Mac it is the same file as {twin}.")
        if any(map(NOT_ON_WINDOWS.search, name.split("/"))):
            raise ValueError(f"Rename {name}: Windows allows no such name, so could not clone it.")


def shared_folder_around(path: Path) -> Path | None:
    """The edition or published folder that a path is in. Either is meant to be pushed or served."""
    signs = EDITION_FILE, RECORD, f"site/{RECORD}", f"course/{RECORD}"
    for folder in path, *path.parents:
        if any(os.path.isfile(folder / sign) for sign in signs):
            return folder
    return None


class PublishedFolder:
    """A folder with a record of its files and options. The record travels with the folder."""

    def __init__(self, root: Path) -> None:
        for folder in root.parent, root:
            if os.path.lexists(folder) and not folder.is_dir():
                raise ValueError(f"{folder} exists and is not a folder. Choose another place.")
        if (root.parent / RECORD).exists():
            raise ValueError(
                f"{root.parent} is itself a published site/ or course/. Put it in a folder under "
                "that name, and publish to that folder."
            )
        self.root = root
        self.written, self.options = self._read_record()

    def update(self, files: Files, options: Options) -> dict[Path, Kept]:
        """Make the folder hold `files`. Returns the paths that were left as they were, and why."""
        changes, kept = self._compare(files)
        self.options = options
        self._apply(changes)
        return kept

    def _compare(self, files: Files) -> tuple[Changes, dict[Path, Kept]]:
        changes: Changes = {}
        kept: dict[Path, Kept] = {}
        ours = {
            (name_on_any_disk(name), version)
            for name, versions in self.written.items()
            for version in versions
        }
        for name in sorted(files.keys() | self.written.keys()):
            path = self.root / name
            wanted = files.get(name)
            present = path.read_bytes() if path.is_file() and not path.is_symlink() else None
            if obstacle := self._obstacle(name):
                kept[obstacle] = Kept.IN_THE_WAY
            elif present is not None and present == wanted and name in self.written:
                continue  # as most files are, each time
            elif not os.path.lexists(path) or _is_among(name, present, ours):
                changes[name] = wanted
            elif wanted is None:
                kept[path] = Kept.WITHDRAWN
            elif present is None or with_lf(present) != with_lf(wanted):
                kept[path] = Kept.EDITED if name in self.written else Kept.FOREIGN
        return changes, kept

    def _apply(self, changes: Changes) -> None:
        record = dict(self.written)
        # Until the end both versions of a file count as ours, so an interrupted run can be redone.
        written = {name: content for name, content in changes.items() if content is not None}
        digests = {name: digest(with_lf(content)) for name, content in written.items()}
        for name in written:
            record[name] = [*record.get(name, []), digests[name]]
        self._write_record(record)
        # Removals come first: on some disks an old name and a new one are the same file.
        for name, content in changes.items():
            if content is None:
                self._remove(name)
                del record[name]
        for name, content in written.items():
            self._write(name, content)
            record[name] = [digests[name]]
        self._write_record(record)

    def _folders_of(self, name: str) -> list[Path]:
        """From the innermost outwards, without the root."""
        return [self.root / parent for parent in PurePosixPath(name).parents[:-1]]

    def _obstacle(self, name: str) -> Path | None:
        folders = reversed(self._folders_of(name))
        return next((path for path in folders if path.is_symlink() or path.is_file()), None)

    def _write(self, name: str, content: bytes) -> None:
        path = self.root / name
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content)

    def _remove(self, name: str) -> None:
        (self.root / name).unlink(missing_ok=True)
        with suppress(OSError):  # at the first folder that is not empty
            for folder in self._folders_of(name):
                folder.rmdir()

    def _read_record(self) -> tuple[dict[str, list[str]], Options]:
        """The digests that each file may have, and the options, which a record may lack."""
        path = self.root / RECORD
        if not path.exists():
            return {}, {}
        try:
            record = json.loads(path.read_bytes())
            options = {name: str(value) for name, value in record.pop(OPTIONS, {}).items()}
            written = {name: list(each) for name, each in record.items()}
        except (ValueError, AttributeError, TypeError) as error:
            raise ValueError(
                f"{path} is damaged, so your files cannot be told from the course's. Restore it, "
                "or publish to a new folder."
            ) from error
        if any(Path(name).anchor or ".." in Path(name).parts for name in written):
            raise ValueError(f"{path} names a file outside its folder. Publish to a new folder.")
        return written, options

    def _write_record(self, record: dict[str, list[str]]) -> None:
        text = json.dumps({OPTIONS: self.options} | dict(sorted(record.items())), indent=1)
        self._write(RECORD, f"{text}\n".encode())
        self.written = dict(record)


def _is_among(name: str, content: bytes | None, ours: set[tuple[str, str]]) -> bool:
    """A record of format 1 has the digest of a file with the line endings that it was given."""
    if content is None:
        return False
    plain = with_lf(content)
    forms = plain, content, plain.replace(b"\n", b"\r\n")
    return any((name_on_any_disk(name), digest(form)) in ours for form in forms)


def read_all(root: Path) -> Files:
    """Every file under a folder."""
    paths = (path for path in sorted(root.rglob("*")) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def write_all(root: Path, files: Files) -> None:
    """For a scratch folder: this replaces whatever is there."""
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}
