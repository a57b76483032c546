"""List the files of a folder, a zip or a single file, without reading them."""

import contextlib
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath

from margins_instructor.grading import storage

MAX_FILE = 50 * 2**20
SENT_ALONE = {".ipynb", ".py", ".pdf", ".png", ".jpg", ".jpeg", ".heic", ".docx", ".html"}
UNREADABLE = (OSError, ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Member:
    """A file that has not been read yet."""

    path: str
    size: int
    modified: float
    read: Callable[[], bytes] | None  # None for a link, which could point at the master

    def read_if_small(self) -> bytes:
        with contextlib.suppress(*UNREADABLE):
            if self.read and self.size <= MAX_FILE:
                return self.read()
        return b""


def open_source(source: Path, stack: contextlib.ExitStack) -> tuple[list[Member], str]:
    """What the source holds, and the name of the folder or zip that holds it."""
    if source.is_dir():
        return list(_walk(source)), source.name
    if not source.exists():
        problem = "does not exist"
    else:
        alone = _member(source, source.name)
        if source.suffix.lower() in SENT_ALONE or is_notebook(alone.read_if_small()):
            return [alone], source.parent.name
        if source.suffix.lower() == ".zip" or zipfile.is_zipfile(source):
            try:
                return unzip(stack.enter_context(zipfile.ZipFile(source))), source.stem
            except zipfile.BadZipFile as error:
                raise ValueError(
                    f"{source} is a damaged zip ({error}). Download it again."
                ) from error
        if source.suffix.lower() in (".csv", ".xlsx"):
            raise ValueError(f"{source} is a table. If it is the roster, put --roster before it.")
        problem = "is neither a folder nor a zip, a notebook or a scan"
    raise ValueError(f"{source} {problem}. Give a folder of submissions, or an export's zip.")


def clean_name(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def is_notebook(content: bytes) -> bool:
    """By what it holds, since browsers and mail programs change a file's ending."""
    return bool(re.match(rb"(\xef\xbb\xbf)?\s*\{", content)) and b'"cell_type"' in content


def _member(path: Path, name: str) -> Member:
    status = path.lstat()
    ordinary = path.is_file() and not path.is_symlink()
    return Member(
        clean_name(name), status.st_size, status.st_mtime, path.read_bytes if ordinary else None
    )


def _walk(root: Path) -> Iterator[Member]:
    def unlisted(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(root, onerror=unlisted):
        folders.sort()
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in sorted(Path(parent, name) for name in names + links):
            yield _member(path, path.relative_to(root).as_posix())
        if Path(parent).parent == root and all(map(storage.is_clutter, folders + names)):
            yield Member(f"{clean_name(Path(parent).name)}/", 0, 0, None)  # an empty hand-in


def unzip(archive: zipfile.ZipFile) -> list[Member]:
    """Members are only ever read into memory, so their names cannot lead anywhere."""

    def read(member: zipfile.ZipInfo) -> bytes:
        with archive.open(member) as stream:
            return stream.read(member.file_size)

    def modified(member: zipfile.ZipInfo) -> float:
        with contextlib.suppress(ValueError):  # some programs write a date of all zeros
            return datetime(*member.date_time, tzinfo=UTC).timestamp()
        return 0

    return [
        Member(_member_path(member), member.file_size, modified(member), partial(read, member))
        for member in archive.infolist()
        if not member.is_dir()
    ]


def _member_path(member: zipfile.ZipInfo) -> str:
    return clean_name(PurePosixPath(member.filename.replace("\\", "/").lstrip("/")).as_posix())
