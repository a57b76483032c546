"""The page's web server. docs/marking.md says what it guards against."""

import asyncio
import json
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, is_dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from tornado import web

from margins_instructor.grading.assignment.master import GradedPart
from margins_instructor.grading.intake.store import File
from margins_instructor.grading.marking import changes, panels
from margins_instructor.grading.marking.classwork import Classwork
from margins_instructor.grading.marks.sheets import MarkSheet
from margins_instructor.grading.reporting import rendering

HERE = Path(__file__).parent
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")  # with any port, as ssh may forward another
OPEN_FOR = 15  # seconds after a page last said that it has an answer open
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
NO_TOKEN = "Open the address that `margins mark` printed, with its token."


@dataclass(frozen=True)
class OpenAnswer:
    """The answer that a page has open, and when it last said so."""

    answer: tuple
    time: float


@dataclass
class ServedCourse:
    token: str
    assignments: Callable[[], list[str]]
    classwork: Callable[[str], Classwork]
    claims: dict[str, OpenAnswer] = field(default_factory=dict)  # by the id of the page

    def claim(self, page: str, answer: tuple) -> bool:
        """False if another page has the answer open."""
        now = time.monotonic()
        self.claims.pop(page, None)
        for claim in self.claims.values():
            if claim.answer == answer and now - claim.time < OPEN_FOR:
                return False
        self.claims[page] = OpenAnswer(answer, now)
        return True


def application(course: ServedCourse) -> web.Application:
    name = r"([^/]+)"  # of an assignment, a part, an answer or a file
    routes: list = [
        ("/", PageHandler),
        (r"/static/(page\.css)", web.StaticFileHandler, {"path": HERE.parent / "reporting"}),
        (r"/static/(\w+\.(?:js|css))", ScriptHandler, {"path": HERE / "static"}),
        ("/api/assignments", AssignmentsHandler),
        ("/api/leave", LeaveHandler),
        (f"/api/{name}/parts", PartsHandler),
        (f"/api/{name}/names", NamesHandler),
        (f"/api/{name}/documents/{name}", DocumentHandler),
        (f"/api/{name}/documents/{name}/original", OriginalHandler),
        (f"/api/{name}/parts/{name}", MarksHandler),
        (f"/api/{name}/parts/{name}/question", QuestionHandler),
        (f"/api/{name}/parts/{name}/answers/{name}", AnswerHandler),
    ]
    # Tornado's own log would print the token with each request.
    return web.Application(routes, course=course, log_function=lambda handler: None)


class ScriptHandler(web.StaticFileHandler):
    """The page's own code, which is no secret."""

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")


class GuardedHandler(web.RequestHandler):
    """There is no cookie, so another site's request never carries the token."""

    @property
    def course(self) -> ServedCourse:
        return self.settings["course"]

    def set_default_headers(self) -> None:
        for header, value in HEADERS.items():
            self.set_header(header, value)

    def prepare(self) -> None:
        own = f"http://{self.request.host}"
        if self.request.host_name not in LOOPBACK:
            self.refuse(403, "Open this page as localhost or 127.0.0.1.")
        if self.request.headers.get("Origin", own) != own:
            self.refuse(403, "This request came from another site.")
        if not secrets.compare_digest(self.token().encode(), self.course.token.encode()):
            self.refuse(403, NO_TOKEN)

    def token(self) -> str:
        return self.request.headers.get("Authorization", "").removeprefix("Bearer ")

    def refuse(self, status: int, reason: str, **more: object) -> None:
        self.set_status(status)
        raise web.Finish({"error": reason, **more})

    def classwork(self, name: str) -> Classwork:
        if name not in self.course.assignments():
            self.refuse(404, f"{name} has no work to mark in this course folder.")
        work = self.course.classwork(name)
        work.ledger.refresh()
        return work

    def part(self, work: Classwork, id: str) -> GradedPart:
        if id not in work.parts:
            self.refuse(404, f"{work.master.name} has no part {id}.")
        return work.parts[id]

    def sheet(self, work: Classwork, id: str) -> MarkSheet:
        if id not in work.sheets:
            self.refuse(404, "That work no longer counts.")
        return work.sheets[id]

    def document(self, work: Classwork, id: str) -> File:
        files = {file.id: file for sheet in work.sheets.values() for file in sheet.documents}
        if id not in files:
            self.refuse(404, "That file no longer counts.")
        return files[id]

    def standing(self, work: Classwork, part: GradedPart, id: str) -> dict:
        """Asking for it tells the other pages that this one has the answer open."""
        page = self.get_query_argument("page", "")
        taken = bool(page) and not self.course.claim(page, (work.master.name, part.id, id))
        return work.standing(part, work.sheets[id]) | {"taken": taken}

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details["exc_info"][1] if "exc_info" in details else None
        self.finish({"error": str(error or status_code)})

    def log_exception(self, kind: Any, error: Any, trace: Any) -> None:
        """The page reports a full disk or a broken master, and tries again every few seconds."""
        if not isinstance(error, OSError | ValueError | web.HTTPError):
            super().log_exception(kind, error, trace)


class PageHandler(GuardedHandler):
    def token(self) -> str:
        return self.get_query_argument("token", "")

    def get(self) -> None:
        self.write(rendering.template("marking.html").render())


class AssignmentsHandler(GuardedHandler):
    def get(self) -> None:
        self.write({"assignments": self.course.assignments()})


class LeaveHandler(GuardedHandler):
    def post(self) -> None:
        self.course.claims.pop(self.get_query_argument("page"), None)


class PartsHandler(GuardedHandler):
    def get(self, name: str) -> None:
        self.write({"parts": self.classwork(name).contents()})


class NamesHandler(GuardedHandler):
    def get(self, name: str) -> None:
        self.write(self.classwork(name).names())


class QuestionHandler(GuardedHandler):
    def get(self, name: str, part: str) -> None:
        work = self.classwork(name)
        self.write({"html": work.question(self.part(work, part))})


class AnswerHandler(GuardedHandler):
    def get(self, name: str, part_id: str, id: str) -> None:
        work = self.classwork(name)
        part = self.part(work, part_id)
        answer = work.answer(part, self.sheet(work, id))
        self.write(answer | {"standing": self.standing(work, part, id)})


class MarksHandler(GuardedHandler):
    def get(self, name: str, part_id: str) -> None:
        work = self.classwork(name)
        part = self.part(work, part_id)
        id = self.get_query_argument("answer", "")
        standing = self.standing(work, part, id) if id in work.sheets else None
        self.write(work.overview(part) | {"standing": standing})

    def post(self, name: str, part_id: str) -> None:
        work = self.classwork(name)
        try:
            change = changes.read_change(json.loads(self.request.body))
            changes.enter(work, self.part(work, part_id), change)
        except (changes.Refused, json.JSONDecodeError) as error:
            self.refuse(400, str(error))
        except changes.Conflict as conflict:
            current: Any = conflict.current
            theirs = asdict(current) if is_dataclass(type(current)) else current
            self.refuse(409, "Someone else changed this first.", theirs=theirs)
        self.write({"saved": True})


class DocumentHandler(GuardedHandler):
    async def get(self, name: str, id: str) -> None:
        work = self.classwork(name)
        file = self.document(work, id)
        passage = await asyncio.to_thread(work.scans.passage, file)
        self.write(panels.document(file, passage))


class OriginalHandler(GuardedHandler):
    """Only ever a download, of no type that a browser would open."""

    def get(self, name: str, id: str) -> None:
        work = self.classwork(name)
        file = self.document(work, id)
        ending = re.sub(r"[^A-Za-z0-9.]", "", PurePosixPath(file.name).suffix)
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f'attachment; filename="{file.id}{ending}"')
        self.write(work.scans.store.read(file))
