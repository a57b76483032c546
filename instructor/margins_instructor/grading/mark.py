"""`margins mark`: serve the marker's page for a course folder."""

import asyncio
import errno
import os
import secrets
import socket
import sys
import webbrowser
from pathlib import Path

from tornado import httpserver, netutil

from margin_lib.words import count
from margins_instructor.grading import grade, storage
from margins_instructor.grading.assignment import problems
from margins_instructor.grading.assignment.paths import Assignment, released
from margins_instructor.grading.folder import formats, upgrade
from margins_instructor.grading.marking import server
from margins_instructor.grading.marking.classwork import Classwork

# The same port and token each time, so that an open page finds the server again.
PORTS = range(8890, 8910)
TOKEN = "private/marking token"
ADDRESS_VARIABLE = "MARGINS_MARK_ADDRESS"  # a container has to listen beyond its own loopback
MAX_REQUEST = 2**20  # bytes


class ClassworkCache:
    """Each is read when it is first needed, and again when a command has changed its records."""

    def __init__(self, course: Path) -> None:
        self.course = course
        self._read: dict[str, tuple[list, Classwork]] = {}

    def names(self) -> list[str]:
        return [one.name for one in released(self.course) if _has_work(one)]

    def classwork(self, name: str) -> Classwork:
        assignment = Assignment(self.course, name)
        if upgrade.is_due(assignment):
            with grade.open_records(assignment):
                pass
        state = _state(assignment)
        if name not in self._read or self._read[name][0] != state:
            reader, sheets = grade.kept_sheets(assignment)
            self._read[name] = state, Classwork(assignment, reader.master, reader.store, sheets)
        return self._read[name][1]


def _has_work(assignment: Assignment) -> bool:
    return any(assignment.private.glob("store/exports/*.json")) or upgrade.is_due(assignment)


def _state(assignment: Assignment) -> list:
    """It changes with anything that decides which work counts, and how it is marked."""
    records = [path for path in assignment.private.glob("[!.]*") if "marks" not in path.name]
    records += [assignment.private / "store" / "exports", assignment.table]
    records += [assignment.master, assignment.master.with_name(problems.FILE)]
    found = [(path, path.stat()) for path in sorted(records) if path.exists()]
    return [(path, status.st_mtime_ns, status.st_size) for path, status in found]


def course_to_serve(folder: Path) -> server.ServedCourse:
    formats.check_format(folder)
    formats.keep_private(folder)
    assignments = ClassworkCache(folder)
    if not assignments.names():
        raise ValueError(f"Nothing has been handed in to {folder}. Run `margins grade` first.")
    path = folder / TOKEN
    if not (path.exists() and path.read_text().strip()):
        storage.write(path, secrets.token_hex(24).encode())
    return server.ServedCourse(path.read_text().strip(), assignments.names, assignments.classwork)


def mark(folder: Path, port: int | None, open_browser: bool) -> None:
    course = course_to_serve(folder)
    sockets = _listen(port)
    asyncio.run(_serve(course, sockets, open_browser))


def _listen(port: int | None) -> list[socket.socket]:
    address = os.environ.get(ADDRESS_VARIABLE, "127.0.0.1")
    for candidate in [*PORTS, 0] if port is None else [port]:
        try:
            return netutil.bind_sockets(candidate, address)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
    raise ValueError(f"Port {port} is in use. Stop what has it, or choose another with --port.")


async def _serve(
    course: server.ServedCourse, sockets: list[socket.socket], open_browser: bool
) -> None:
    _say_what_waits(course)
    listener = httpserver.HTTPServer(server.application(course), max_body_size=MAX_REQUEST)
    listener.add_sockets(sockets)
    url = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/?token={course.token}"
    print(f"Mark at {url}")
    print("To finish, wait for “Saved”, press Ctrl+C here, and grade again.", flush=True)
    if open_browser:
        await asyncio.to_thread(webbrowser.open, url)
    await asyncio.Event().wait()


def _say_what_waits(course: server.ServedCourse) -> None:
    """One assignment that cannot be read does not keep the others from being marked."""
    for name in course.assignments():
        try:
            waiting = sum(part["waiting"] for part in course.classwork(name).contents())
            print(f"{name}: {count(waiting, 'answer')} to mark.")
        except ValueError as error:
            print(f"{name} cannot be marked. {error}", file=sys.stderr)
