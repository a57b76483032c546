"""What a check replies. A check never raises, and never shows the solution."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from html import escape
from typing import ParamSpec

from margin_lib import record
from margin_lib.exercises.checking import NotAttempted, Wrong, about_missing, holds

Arguments = ParamSpec("Arguments")

UNFINISHED = "Replace each ... above, and run the cell again."
UNUSABLE = "The check could not work with this answer, so it may be right or wrong."


class Status(StrEnum):
    TOO_EARLY = "A name is missing"
    NOT_ATTEMPTED = "Not attempted"
    NOT_YET = "Not yet"
    CORRECT = "Correct"
    # Only a web page gives these.
    UNREADABLE = "Not checked"
    ERROR = "Error"
    STOPPED = "Stopped"


STRIPES = {Status.NOT_YET: "#d55e00", Status.CORRECT: "#009e73"}
GREY = "#8c939c"


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str
    exercise: str = ""

    def __repr__(self) -> str:
        return f"{self.status}. {self.message}"

    def _repr_html_(self) -> str:
        style = f"border-left: 4px solid {STRIPES.get(self.status, GREY)}; padding: 4px 10px"
        text = f"<b>{self.status}.</b> {escape(self.message)}".replace("\n", "<br>")
        return f'<div class="mathjax_ignore" style="{style}">{text}</div>'


def exercise(check: Callable[Arguments, str]) -> Callable[Arguments, Verdict]:
    """Make a check of a function that raises Wrong, or returns what the right answer shows.

    A pass is remembered under a name such as "margins.by_hand".
    """
    name = f"{check.__module__.rpartition('.')[2]}.{check.__name__}"

    @wraps(check)
    def verdict(*answers: Arguments.args, **named: Arguments.kwargs) -> Verdict:
        try:
            if holds([answers, named], ...):
                raise NotAttempted
            remark = check(*answers, **named)
        except NotAttempted:
            return Verdict(Status.NOT_ATTEMPTED, UNFINISHED, name)
        except Wrong as hint:
            return Verdict(Status.NOT_YET, str(hint), name)
        except Exception as error:
            return Verdict(Status.NOT_YET, f"{UNUSABLE}\n{type(error).__name__}: {error}", name)
        record.add(record.TaskKind.EXERCISE, name)
        return Verdict(Status.CORRECT, remark, name)

    return verdict


def too_early(error: NameError) -> Verdict:
    """What to do about a missing name. jupyter/startup.py shows it under the error."""
    return Verdict(Status.TOO_EARLY, about_missing(error))
