"""Run a rebuilt submission so that one bad statement or answer costs no other its marks."""

import hashlib
import time
from collections import defaultdict
from dataclasses import dataclass, field

from nbformat import NotebookNode

from margins_instructor.grading.assignment.master import Master, grade_id
from margins_instructor.grading.assignment.rebuild import Step, StepKind
from margins_instructor.grading.running import own_files
from margins_instructor.grading.running.faults import Fault, read_fault
from margins_instructor.grading.running.outcomes import FAILED, Outcome
from margins_instructor.grading.running.process import CLOCK_FACTOR, SessionStopped
from margins_instructor.grading.running.sessions import Session, Sessions

MAX_STOPS = 10  # outside the checks, before the whole submission is given up


@dataclass
class Run:
    """What happened, by the index of the step. A check that decided nothing has no outcome."""

    outcomes: dict[int, Outcome] = field(default_factory=dict)
    replies: dict[int, dict] = field(default_factory=dict)  # text, errors and images: for a marker
    stops: dict[int, Outcome] = field(default_factory=dict)  # in cells other than the checks
    advice: dict[int, str] = field(default_factory=dict)  # for the student, in place of the hint
    holds: list[str] = field(default_factory=list)  # why a person has to look at these marks
    finished: bool = False

    def ending(self, index: int) -> Outcome | None:
        return self.stops.get(index, self.outcomes.get(index))


class Execution:
    """The steps in order. After a stop they start again, without the statement that caused it.

    `allowed` has what the model answers needed in each cell, and is None while they themselves run.
    """

    def __init__(
        self,
        master: Master,
        sessions: Sessions,
        seed: str,
        steps: list[Step],
        files: dict[str, bytes],
        allowed: dict[str, list[str]] | None,
    ) -> None:
        self.master = master
        self.sessions = sessions
        self.seed = seed
        self.steps = steps
        self.files = files
        self.allowed = allowed
        self.code_steps = [n for n, step in enumerate(steps) if step.cell.cell_type == "code"]
        self.run = Run()
        self.worker_replies: dict[int, dict] = {}  # which may hold anything
        self.checker_replies: dict[int, dict] = {}
        # The statements that stopped the worker. None stands for the whole cell.
        self.skipped: dict[int, list[int | None]] = defaultdict(list)
        # The provided cells that the checker must run without asking anything of the worker.
        self.without_worker: set[int] = set()
        self.retried: set[int] = set()
        self.stops_left = 0 if allowed is None else MAX_STOPS  # one stop refuses a master
        self.seconds_left = 2 * MAX_STOPS * CLOCK_FACTOR * sessions.limits.seconds

    def complete(self, visible_checks: bool = False) -> None:
        code = "\n".join(self.steps[index].cell.source for index in self.code_steps)
        links = own_files.links(self.files, code)
        while not self.run.finished and self.seconds_left >= 0 and self.stops_left >= 0:
            with self.sessions.open(self.files, links, visible_checks) as session:
                try:
                    self._run_steps(session)
                except SessionStopped:
                    continue
                self.run.finished = True

    def faults(self, reply: dict) -> list[Fault]:
        found = [read_fault(report, self.steps, self.files) for report in _list(reply, "faults")]
        return [fault for fault in found if fault]

    def _run_steps(self, session: Session) -> None:
        for index in self.code_steps:
            if index not in self.run.outcomes:
                self._run_step(session, index)
        if any(step.kind == StepKind.ADDED for step in self.steps):
            self._second_chance(session)

    def _second_chance(self, session: Session) -> None:
        """A student can run cells in any order, so a helper may stand below its first use."""
        for index in self.code_steps:
            step = self.steps[index]
            if step.kind == StepKind.CHECK:
                if self.run.outcomes[index] in FAILED and index not in self.retried:
                    self.retried.add(index)
                    self._run_step(session, index)
            elif step.by_student:
                faults = self.faults(self.worker_replies.get(index, {}))
                if any(fault.kind == "NameError" for fault in faults):
                    self._run_step(session, index)

    def _run_step(self, session: Session, index: int) -> None:
        if self.seconds_left < 0:
            raise SessionStopped(Outcome.TIMED_OUT)
        if self.steps[index].kind == StepKind.CHECK:
            self._run_check(session, index)
            return
        began = time.monotonic()
        try:
            self._run_in_worker(session, index)
            self._run_in_checker(session, index)
        except SessionStopped as stop:
            self.run.stops[index] = stop.outcome
            self.stops_left -= 1
            raise
        finally:
            self.seconds_left -= time.monotonic() - began

    def _run_in_worker(self, session: Session, index: int) -> None:
        step = self.steps[index]
        if None in self.skipped[index]:
            return
        request = {
            "source": step.cell.source,
            "skip": self.skipped[index],
            "step": index if step.by_student else None,
            "blank": step.kind == StepKind.BLANK,
        }
        try:
            reply = session.ask_worker(request)
        except SessionStopped as stop:
            self.skipped[index].append(stop.statement)
            raise
        self.worker_replies[index] = reply
        self.run.replies[index] = _for_marker(reply)

    def _run_in_checker(self, session: Session, index: int) -> None:
        """The checker skips nothing, or a student could choose what the checks go without."""
        step = self.steps[index]
        if step.kind == StepKind.PROVIDED:
            request = self._request("provided", step.cell)
            request["without worker"] = index in self.without_worker
            if index in self.without_worker:
                request["allowed"] = []
            try:
                self.checker_replies[index] = session.ask_checker(request)
            except SessionStopped:
                self.without_worker.add(index)
                raise
        elif step.kind != StepKind.ADDED:
            source = self.master.as_released(step.cell).source
            session.ask_checker({"kind": "blank answer", "source": source, "allowed": []})

    def _run_check(self, session: Session, index: int) -> None:
        cell = self.steps[index].cell
        digest = hashlib.sha256(f"{self.seed}/{grade_id(cell)}".encode()).digest()
        request = self._request("check", cell) | {"seed": int.from_bytes(digest[:16])}
        try:
            reply = session.ask_checker(request)
        except SessionStopped as stop:
            self.run.outcomes[index] = stop.outcome
            self.checker_replies.pop(index, None)
            raise
        self.checker_replies[index] = reply
        self.run.outcomes[index] = Outcome(reply["outcome"])
        self.run.replies[index] = _for_marker(reply)

    def _request(self, kind: str, cell: NotebookNode) -> dict:
        allowed = None if self.allowed is None else self.allowed[cell.id]
        return {"kind": kind, "source": cell.source, "allowed": allowed}


def _list(reply: dict, key: str) -> list:
    return reply[key] if isinstance(reply.get(key), list) else []


def _for_marker(reply: dict) -> dict:
    """Only text, whatever the worker sent."""
    return {
        "text": reply["text"] if isinstance(reply.get("text"), str) else "",
        "errors": [error for error in _list(reply, "errors") if isinstance(error, str)],
        "images": [image for image in _list(reply, "images") if isinstance(image, str)],
    }
