"""Run the master, to learn what its answers need, and then any number of submissions."""

import contextlib

from margins_instructor.grading.assignment.cells import defined
from margins_instructor.grading.assignment.master import Master, grade_id
from margins_instructor.grading.assignment.rebuild import Step, model_steps
from margins_instructor.grading.running import advice
from margins_instructor.grading.running.execution import Execution, Run
from margins_instructor.grading.running.outcomes import Outcome
from margins_instructor.grading.running.process import Limits
from margins_instructor.grading.running.sessions import Sessions


class Runner(contextlib.AbstractContextManager):
    """Runs submissions of one master, from any number of threads.

    It refuses to start unless the master's own answers earn full marks under these limits.
    With `visible_checks` they must pass those too. A submission's visible checks never run.
    """

    def __init__(
        self,
        master: Master,
        data: dict[str, bytes],
        seed: str,
        limits: Limits,
        visible_checks: bool = False,
    ) -> None:
        self.master = master
        self.seed = seed
        self.limits = limits
        self.sessions = Sessions(limits, data)
        try:
            self.allowed = self._run_master(visible_checks)
        except BaseException:
            self.sessions.close()
            raise

    def __exit__(self, *error: object) -> None:
        self.sessions.close()

    def execute(self, steps: list[Step], files: dict[str, bytes]) -> Run:
        """Run a submission, with the student's other `files` beside it."""
        execution = Execution(self.master, self.sessions, self.seed, steps, files, self.allowed)
        execution.complete()
        advice.explain(execution)
        return execution.run

    def _run_master(self, visible_checks: bool) -> dict[str, list[str]]:
        """For each cell that the checker runs, what the model answers needed there."""
        steps = model_steps(self.master)
        execution = Execution(self.master, self.sessions, self.seed, steps, {}, allowed=None)
        execution.complete(visible_checks)
        self._refuse_failure(execution)

        # Any answer may be fetched, also on a branch that the model answers did not take.
        answers = [self.master.as_released(step.cell) for step in steps if step.by_student]
        fetches = [f"name {name}" for cell in answers for name in defined(cell)]
        allowed = {}
        for index, reply in execution.checker_replies.items():
            allowed[steps[index].cell.id] = reply["used"] + fetches
            self.sessions.preloaded = reply["modules"]
        return allowed

    def _refuse_failure(self, execution: Execution) -> None:
        run = execution.run
        for index, step in enumerate(execution.steps):
            ending = run.ending(index) or Outcome.PASSED
            errors = run.replies.get(index, {}).get("errors")
            if not errors:
                errors = execution.checker_replies.get(index, {}).get("errors")
            if errors or ending != Outcome.PASSED:
                raise ValueError(
                    f"The master of {self.master.name} fails in cell "
                    f"{grade_id(step.cell) or index + 1}, with limits of {self.limits.seconds:g} s "
                    f"and {self.limits.megabytes} MB: {errors[0] if errors else ending}"
                )
