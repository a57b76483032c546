"""Run the copies that have not been run yet, and keep what happened."""

import base64
import contextlib
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path

from nbformat import NotebookNode

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.cells import is_solution
from margins_instructor.grading.assignment.master import Master, grade_id
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.assignment.rebuild import Step, StepKind
from margins_instructor.grading.intake.copies import Copy
from margins_instructor.grading.intake.store import File, Store
from margins_instructor.grading.running.execution import Run
from margins_instructor.grading.running.outcomes import FAILED, Outcome
from margins_instructor.grading.running.process import Limits
from margins_instructor.grading.running.runner import Runner

LIMITED = (Outcome.TIMED_OUT, Outcome.OUT_OF_MEMORY)


@dataclass
class RunResult:
    """What a run of one copy found, by the id of the check."""

    outcomes: dict[str, Outcome]
    advice: dict[str, str] = field(default_factory=dict)  # for the student
    notes: list[str] = field(default_factory=list)
    holds: list[str] = field(default_factory=list)  # why some checks decided nothing
    outputs: dict[str, list[dict]] = field(default_factory=dict)  # by `output_key`
    limits: list[float] | None = None  # the seconds and megabytes, if one of them stopped it
    unseen: list[str] = field(default_factory=list)  # parts answered in files that were not kept


def output_key(cell: NotebookNode) -> str:
    return grade_id(cell) or storage.digest(cell.source)


def migrated_path(assignment: Assignment, file: File) -> Path:
    return assignment.private / "migrated" / f"{file.id}.json"


def _load(path: Path) -> RunResult | None:
    fields = storage.read_json(path)
    if not fields:
        return None
    fields["outcomes"] = {check: Outcome(word) for check, word in fields["outcomes"].items()}
    return RunResult(**fields)


def run_all(
    assignment: Assignment,
    master: Master,
    store: Store,
    limits: Limits,
    jobs: int | None,
    copies: list[Copy],
) -> dict[Copy, RunResult]:
    seed = assignment.seed.read_text().strip()
    data = assignment.data()
    paths = _paths(assignment, copies)
    results = {path: _load(path) for path in set(paths.values())}
    waiting: dict[str, dict[Path, Copy]] = defaultdict(dict)
    for copy, path in paths.items():
        if _must_run(results[path], limits):
            waiting[copy.file.sender.key][path] = copy
    keys = list(dict.fromkeys(copy.file.sender.key for copy in copies))
    done = 0

    def progress(key: str, state: str) -> None:
        nonlocal done
        done += 1
        print(f"[{done}/{len(keys)}] {key}: {state}", file=sys.stderr, flush=True)

    def run(runner: Runner, own: dict[Path, Copy]) -> None:
        for path, copy in own.items():
            extras = {name: store.read(file) for name, file in copy.extras}
            steps = copy.notebook.steps
            result = _result(steps, runner.execute(steps, extras), limits)
            results[path] = result
            if not limits.cancelled.is_set():
                storage.write_json(path, asdict(result))

    for key in keys:
        if key not in waiting:
            progress(key, "unchanged")
    if waiting:
        import joblib  # slow to import, and only it knows of a container's limits

        jobs = jobs or joblib.cpu_count()
        with Runner(master, data, seed, limits) as runner, ThreadPoolExecutor(jobs) as pool:
            try:
                futures = {pool.submit(run, runner, own): key for key, own in waiting.items()}
                for future in as_completed(futures):
                    future.result()
                    progress(futures[future], "ran")
            finally:
                limits.cancelled.set()
                pool.shutdown(cancel_futures=True)
    return {copy: result for copy, path in paths.items() if (result := results[path])}


def kept_results(assignment: Assignment, copies: list[Copy]) -> dict[Copy, RunResult]:
    """Without running anything. No check has an outcome in a copy that awaits its run."""
    return {copy: _load(path) or RunResult({}) for copy, path in _paths(assignment, copies).items()}


def _paths(assignment: Assignment, copies: list[Copy]) -> dict[Copy, Path]:
    data = {name: sha256(file).hexdigest() for name, file in assignment.data().items()}
    conditions = storage.digest(assignment.seed.read_text().strip(), sys.version_info[:2], data)
    return {copy: _path(assignment, copy, conditions) for copy in copies}


def _path(assignment: Assignment, copy: Copy, conditions: str) -> Path:
    """Named after all that a run depends on. No prose is part of that."""
    if copy.file.migrated:
        return migrated_path(assignment, copy.file)
    steps = copy.notebook.steps
    code = [(s.kind, grade_id(s.cell), s.cell.source) for s in steps if s.cell.cell_type == "code"]
    extras = [(name, file.content) for name, file in copy.extras]
    name = storage.digest(conditions, copy.file.sender.key, code, extras)
    return assignment.cache / f"{name}.json"


def _must_run(result: RunResult | None, limits: Limits) -> bool:
    """Only wider limits can change a result, so leaving out --timeout next time lowers no mark."""
    if result is None:
        return True
    if result.limits is None:
        return False
    seconds, megabytes = result.limits
    return limits.seconds > seconds or limits.megabytes > megabytes


def _result(steps: list[Step], run: Run, limits: Limits) -> RunResult:
    result = RunResult({}, holds=run.holds)
    cause = None
    for index, step in enumerate(steps):
        name = grade_id(step.cell)
        if step.cell.cell_type != "code":
            continue
        if is_solution(step.cell):
            cause = run.stops.get(index)
        elif step.kind == StepKind.CHECK:
            # A check that fails because its answer was stopped gives that as the reason.
            outcome = run.outcomes.get(index, Outcome.NOT_RUN)
            result.outcomes[name] = Outcome(cause if cause and outcome in FAILED else outcome)
            if index in run.advice:
                result.advice[name] = run.advice[index]
        if index in run.stops:
            which = name or f"a cell that was {step.kind}"
            result.notes.append(f"{which} {run.stops[index]}")
        reply = run.replies.get(index, {})
        result.outputs[output_key(step.cell)] = _outputs(reply, run.ending(index))
    endings = [*run.outcomes.values(), *run.stops.values()]
    if not run.finished or any(outcome in LIMITED for outcome in endings):
        result.limits = [limits.seconds, limits.megabytes]
    return result


def _outputs(reply: dict, ending: str | None) -> list[dict]:
    """Only plain text and pictures: a student's HTML or JavaScript is never shown."""
    outputs: list[dict] = []
    with contextlib.suppress(ValueError, TypeError):  # the reply is the submission's to spoil
        said = [reply.get("text", ""), *reply.get("errors", [])]
        if ending:
            said.append(f"[{ending}]")
        lines = "\n".join(filter(None, said)).splitlines(keepends=True)
        if lines:
            outputs.append({"output_type": "stream", "name": "stdout", "text": lines})
        for image in reply.get("images", []):
            png = {"image/png": base64.b64encode(base64.b64decode(image)).decode()}
            outputs.append({"output_type": "display_data", "data": png, "metadata": {}})
    return outputs
