"""After a run: advise on each answer that raised, and hold what newer syntax may have spoilt."""

import re
from collections import defaultdict

from margins_instructor.grading.assignment.cells import defined
from margins_instructor.grading.assignment.master import grade_id
from margins_instructor.grading.assignment.rebuild import StepKind
from margins_instructor.grading.running.execution import Execution
from margins_instructor.grading.running.faults import Fault
from margins_instructor.grading.running.outcomes import FAILED, Outcome

# These have nothing to do with the mathematics.
SLIPS = ("ImportError", "ModuleNotFoundError", "SyntaxError", "IndentationError", "TabError")
UNANSWERED = "Your notebook does not define the name that this problem asks for."


def explain(execution: Execution) -> None:
    for answer, checks in _checks_by_answer(execution).items():
        _advise(execution, answer, checks)
        _hold_for_newer_syntax(execution, answer, checks)


def _checks_by_answer(execution: Execution) -> dict[int | None, list[int]]:
    """The checks that have an outcome, by the answer above them."""
    checks: dict[int | None, list[int]] = defaultdict(list)
    answer = None
    for index in execution.code_steps:
        if execution.steps[index].kind in (StepKind.ANSWER, StepKind.BLANK):
            answer = index
        elif index in execution.run.outcomes:
            checks[answer].append(index)
    return checks


def _advise(execution: Execution, answer: int | None, checks: list[int]) -> None:
    """A hint is about the case that its check tries.

    So it is of use beside an error only if that error is particular to the case.
    """
    in_answer: list[Fault] = []
    in_added_cells: list[Fault] = []
    for index, reply in execution.worker_replies.items():
        if index == answer:
            in_answer += execution.faults(reply)
        elif execution.steps[index].kind == StepKind.ADDED:
            in_added_cells += execution.faults(reply)
    in_check: dict[int, Fault | None] = {}
    for check in checks:
        faults = execution.faults(execution.checker_replies.get(check, {}))
        in_check[check] = faults[0] if faults else None

    hints = {part.id: part.hint for part in execution.master.parts}
    for check, fault in in_check.items():
        if fault is None:
            continue
        if fault.kind == "NameError" and not fault.place:
            advice = str(in_answer[0]) if in_answer else UNANSWERED
        elif fault.kind == "NameError":
            advice = str(_cause(fault, in_answer + in_added_cells))
        elif fault.kind in SLIPS or set(in_check.values()) == {fault}:
            advice = str(fault)
        else:
            advice = f"{fault}\nHint: {hints[grade_id(execution.steps[check].cell)]}"
        execution.run.advice[check] = advice


def _cause(name_error: Fault, earlier: list[Fault]) -> Fault:
    """The line that should have defined the name may have failed."""
    for fault in earlier:
        if name_error.name in re.findall(r"\w+", fault.line):
            return fault
    return name_error


def _hold_for_newer_syntax(execution: Execution, answer: int | None, checks: list[int]) -> None:
    """Leave undecided each check that may have failed because a statement was left out."""
    run = execution.run
    asked: set[str] = set()
    if answer is not None:
        asked = defined(execution.master.as_released(execution.steps[answer].cell))
    for index in execution.worker_replies:
        place = _first_loss(execution, index)
        if not place:
            continue
        reason = f"{place} needs a newer Python than the one that graded it"
        defines_the_answer = asked & defined(execution.steps[index].cell)
        spoilt = FAILED if defines_the_answer else (Outcome.WRONG, Outcome.ERROR)
        for check in checks:
            if run.outcomes.get(check) in spoilt:
                del run.outcomes[check]
                run.advice.pop(check, None)
                if reason not in run.holds:
                    run.holds.append(reason)


def _first_loss(execution: Execution, index: int) -> str:
    """Where a step first lost a statement to newer syntax, if it did."""
    match execution.worker_replies[index].get("lost"):
        case [[str(file), int(line)], *_] if file in execution.files:
            return f"line {line} of {file}"
        case [[None, int(line)], *_]:
            return f"line {line} of {grade_id(execution.steps[index].cell) or 'an added cell'}"
    return ""
