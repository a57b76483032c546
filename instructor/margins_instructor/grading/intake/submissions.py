"""Read an export into the store, and account for every file in it."""

import contextlib
import io
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePosixPath

from margins_instructor.grading import storage
from margins_instructor.grading.intake.sources import (
    MAX_FILE,
    UNREADABLE,
    Member,
    clean_name,
    is_notebook,
    open_source,
    unzip,
)
from margins_instructor.grading.intake.store import IGNORED, File, FileKind, FileUse, Store
from margins_instructor.platforms.base import Origin, Platform, Sender
from margins_instructor.platforms.exports import read_export

MAX_STUDENT = 200 * 2**20
MAX_ZIPPED_FILES = 1000
MAX_OWN_NOTEBOOKS = 5  # a folder with more loose notebooks than this is a class's
SUPPORT = {".py", ".pyc", ".csv", ".tsv", ".npy", ".npz", ".json", ".pkl", ".toml", ".yml", ".yaml"}
NOBODY = Sender(Platform.PLAIN, "")


def collect(source: Path, assignment: str, store: Store) -> list[File]:
    """The files in `source`, each with its sender. Their bytes go into the store."""
    with contextlib.ExitStack() as stack:
        members, title = open_source(source, stack)
        listing = {m.path: m.read_if_small for m in members if not storage.is_clutter(m.path)}
        origins, title = read_export(listing, assignment, title)
        files: list[File] = []
        taken: Counter[Sender] = Counter()
        for member in members:
            origin = origins.get(member.path, Origin(()))
            for sender in origin.senders or [NOBODY]:
                file = File(
                    member.path,
                    sender,
                    origin.name,
                    skipped=_ignored(member, origin),
                    attempt=origin.attempt,
                    upload=origin.upload,
                    time=origin.time,
                    late=origin.late,
                    loose=origin.loose,
                )
                if origin.dated_by_upload and not source.is_dir():
                    file = replace(file, uploaded=member.modified)
                files += _take(file, member, store, taken)
    if all(file.skipped in IGNORED and not file.sender.name for file in files):
        raise ValueError(f"{source} holds no submission: no subfolder, notebook or exported file.")
    container = clean_name(title) if _may_be_one_students(files) else ""
    files = _gathered(files) if container else files
    # A student who goes back to an earlier copy changes an export only by its dates.
    dates = sorted({file.uploaded for file in files} - {0})
    export = storage.digest(container, sorted((file.path, file.id) for file in files), *dates)
    return [replace(file, export=export, container=container) for file in files]


def _ignored(member: Member, origin: Origin) -> FileUse | None:
    if storage.is_clutter(member.path):
        return FileUse.CLUTTER
    if member.path.endswith("/"):
        return FileUse.EMPTY_FOLDER
    return None if origin.senders else FileUse.PLATFORMS_OWN


def _take(
    file: File, member: Member, store: Store, taken: Counter[Sender], nested: bool = False
) -> list[File]:
    """Store a file, or what is inside it if it is a zip that the student uploaded."""
    file = replace(file, size=member.size, modified=member.modified)
    if file.skipped:
        return [file]
    if member.read is None:
        return [replace(file, skipped=FileUse.LINK)]
    ending = PurePosixPath(file.name).suffix.lower()
    if ending == ".ipynb":
        file = replace(file, kind=FileKind.NOTEBOOK)
    elif ending in SUPPORT or PurePosixPath(file.name).name == "requirements.txt":
        file = replace(file, kind=FileKind.SUPPORT)
    if member.size > min(MAX_FILE, MAX_STUDENT - taken[file.sender]):
        return [replace(file, skipped=FileUse.TOO_LARGE)]
    taken[file.sender] += member.size
    try:
        content = member.read()
        zipped = not nested and zipfile.is_zipfile(io.BytesIO(content))
        inside = unzip(zipfile.ZipFile(io.BytesIO(content))) if zipped else []
    except UNREADABLE:
        return [replace(file, skipped=FileUse.DAMAGED)]

    # A Word file is a zip too, and stays whole.
    is_bundle = ending == ".zip" or any(inner.path.endswith(".ipynb") for inner in inside)
    if not (is_bundle and 0 < len(inside) <= MAX_ZIPPED_FILES):
        kind = FileKind.NOTEBOOK if is_notebook(content) else file.kind
        return [replace(file, content=store.put(content), kind=kind)]
    files = [replace(file, skipped=FileUse.OPENED, kind=FileKind.SUPPORT)]
    for inner in inside:
        part = replace(
            file, path=f"{file.path}/{inner.path}", name=inner.path, kind=FileKind.DOCUMENT
        )
        part = replace(part, skipped=FileUse.CLUTTER if storage.is_clutter(inner.path) else None)
        files += _take(part, inner, store, taken, nested=True)
    return files


def _may_be_one_students(files: list[File]) -> bool:
    if any(file.sender.platform is not Platform.PLAIN for file in files):
        return False
    notebooks = [file for file in files if file.kind is FileKind.NOTEBOOK and not file.skipped]
    if any(not file.loose and file.sender.name for file in notebooks):
        return len({file.sender for file in notebooks}) == 1
    return len({file.sender for file in notebooks}) <= MAX_OWN_NOTEBOOKS


def _gathered(files: list[File]) -> list[File]:
    """A loose helper.py goes with the only notebook, and anything loose with one called ps1."""
    senders = {file.sender for file in files if file.kind is FileKind.NOTEBOOK}
    if len(senders) != 1 and NOBODY not in senders:
        return files
    owner = NOBODY if NOBODY in senders else min(senders)
    kinds = {FileKind.SUPPORT, FileKind.DOCUMENT} if senders == {NOBODY} else {FileKind.SUPPORT}

    def gathered(file: File) -> File:
        if file.kind in kinds and file.loose and not file.skipped:
            return replace(file, sender=owner)
        return file

    return [gathered(file) for file in files]
