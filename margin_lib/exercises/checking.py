"""What every check is made of: read an answer, compare it, and raise `Wrong` with a hint."""

import io
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from margin_lib.exercises import rounding
from margin_lib.inputs import Array, as_numbers

MOST_SHOWN = 24  # entries of an array that a message spells out


class Wrong(Exception):
    """Raised inside a check, with the hint."""


class NotAttempted(Exception):
    """Raised inside a check when the answer is still `...`."""


def about_missing(error: NameError) -> str:
    return (
        f"Nothing called {error.name} has been defined since the kernel started. If it comes from "
        "an earlier cell, select this cell, choose Run ▸ Run All Above Selected Cell, and then "
        "run this cell again. If it is a name of your own, check its spelling."
    )


def holds(answer: Any, marker: object) -> bool:
    """Whether the answer is `marker`, or has it anywhere inside."""
    return any(entry is marker for entry in _entries(answer))


def _entries(answer: Any) -> Iterator[Any]:
    if isinstance(answer, np.ndarray) and answer.dtype == object:
        answer = answer.tolist()
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list | tuple | set):
        for part in answer:
            yield from _entries(part)
    else:
        yield answer


def numbers(answer: Any, name: str, shape: tuple[int, ...] | None = None) -> Array:
    """The student's answer as a finite array, of the given shape if there is one."""
    if holds(answer, None):
        verb = "is" if answer is None else "holds"
        raise Wrong(f"{name} {verb} None. Is a return, or a value, missing?")
    if callable(answer):
        raise Wrong(f"{name} is a function. Give its value: call it, with brackets after its name.")
    if isinstance(answer, str):
        raise Wrong(f"{name} is text. Leave out the quotation marks.")
    try:
        array = as_numbers(answer, name)
    except ValueError as error:
        raise Wrong(str(error)) from None
    if shape is None:
        return array
    if array.squeeze().shape == shape:  # such as a column for a vector, or [2] for 2
        return array.squeeze()
    _require_shape(array, name, shape)
    return array


def _require_shape(array: Array, name: str, shape: tuple[int, ...]) -> None:
    if array.shape != shape:
        found = _shape(array.shape) if array.size else "empty"
        raise Wrong(f"{name} should be {_shape(shape)}, but it is {found}.")


def labelled_points(
    X: Any, y: Any, d: int | None = 2, intercept: bool = False
) -> tuple[Array, Array]:
    """A sample that the student built, with d features unless d is None."""
    X = numbers(X, "The list of points")
    y = numbers(y, "The list of labels")
    if X.ndim != 2 or not X.size:
        raise Wrong("Give the points as a list of rows, with one row for each point.")
    if y.size != len(X):
        raise Wrong(f"Give one label for each point. You gave {y.size} for {len(X)}.")
    y = y.ravel()
    if not np.isin(y, (-1, 1)).all():
        raise Wrong("Write each label as +1 or -1.")
    if intercept and len(set(y)) == 1:
        raise Wrong("Use both labels.")
    if d is not None and X.shape[1] != d:
        raise Wrong(f"Each point should have {d} features, but yours have {X.shape[1]}.")
    return X, y


def expect(
    answer: Any,
    right: ArrayLike,
    mistakes: Mapping[str, ArrayLike],
    otherwise: str,
    name: str = "Your answer",
    figures: int = rounding.FIGURES,
) -> None:
    """Compare a hand calculation with the right value, and then with {hint: likely wrong value}.

    rounding.py has the rule. Pass `figures=2` only if the question asks "about how many".
    """
    _require_distinct(right, mistakes, figures)
    found = numbers(answer, name, np.shape(right))
    accepted = rounding.agree(found, right, figures)
    if accepted.all():
        return
    distances = {
        hint: np.abs(np.subtract(found, value)).max()
        for hint, value in mistakes.items()
        if rounding.agree(found, value, figures).all()
    }
    if distances:
        raise Wrong(min(distances, key=distances.__getitem__))
    if (accepted | rounding.too_few_figures(found, right)).all():
        raise Wrong(f"{name} may be right, but it is rounded. Give three significant figures.")
    for hint, value in mistakes.items():
        if rounding.equal(found, rounding.rounded(value, 2)).all():
            raise Wrong(hint)
    if (accepted | rounding.rounded_on_the_way(found, right)).all():
        raise Wrong(f"{name} is close, but not right. Round only at the end, if at all.")
    raise Wrong(otherwise)


def _require_distinct(right: ArrayLike, mistakes: Mapping[str, ArrayLike], figures: int) -> None:
    """Stop a check that would pass one of its own likely wrong values, whatever the answer."""
    for hint, value in mistakes.items():
        as_typed = rounding.rounded(value)
        passes = rounding.agree(value, right, figures).all()
        passes_rounded = rounding.agree(as_typed, right, figures).all()
        # A wrong value that rounds to exactly the right one has become the right answer.
        if passes or (passes_rounded and not rounding.equal(as_typed, right).all()):
            raise ValueError(f"This mistake cannot be told from the right answer: {hint}")


def call(function: Any, **inputs: Any) -> Any:
    """The student's function on copies of the inputs, passed in order."""
    if not callable(function):
        raise Wrong("Pass the function itself to the check: its name, with no brackets after it.")
    printed = io.StringIO()
    try:
        with np.errstate(all="ignore"), redirect_stdout(printed):
            result = function(*deepcopy(list(inputs.values())))
    except Exception as error:
        raise Wrong(f"{_about_error(error)}\n{on(inputs)}") from None
    finally:
        if printed.getvalue():  # the student may be printing to find a fault
            print(printed.getvalue(), end="")
    if holds(result, ...):
        raise NotAttempted
    if result is None and printed.getvalue():
        raise Wrong(
            "Your function prints something, but returns None. The check sees only what is "
            f"returned: use return in place of print.\n{on(inputs)}"
        )
    if holds(result, None):
        what = "None" if result is None else "a result that holds None"
        raise Wrong(f"Your function returned {what}. Is a return missing?\n{on(inputs)}")
    return result


def _about_error(error: Exception) -> str:
    """The error, and the line of the student's own code that it came from."""
    text = f"Your function raised {type(error).__name__}: {error}"
    _, *steps = traceback.extract_tb(error.__traceback__)  # the first step is `call`
    own = [step.line for step in steps if step.filename == steps[0].filename and step.line]
    if own:
        text += f"\nIt was running the line: {own[-1]}"
    if type(error) is NameError:
        text += f"\n{about_missing(error)}"
    return text


def compare(
    function: Any,
    cases: Iterable[Mapping[str, Any]],
    right: Callable[..., ArrayLike],
    mistakes: Mapping[str, Callable[..., ArrayLike]],
    otherwise: str,
) -> None:
    """Compare the student's function with the right one, and then with {hint: likely wrong one}.

    Each case maps argument names to values, in order. Put small cases first: the first one that
    fails is shown. A hint is given only if its mistake explains the results on every case.
    """
    results = [(case, call(function, **case)) for case in cases]
    for case, result in results:
        expected = right(*case.values())
        if _close(result, expected):
            continue
        for hint, mistake in mistakes.items():
            with np.errstate(all="ignore"):
                if all(_close(found, mistake(*c.values())) for c, found in results):
                    raise Wrong(f"{hint}\n{on(case)} It returned {shown(result)}.")
        if (array := _floats(result)) is not None and np.isnan(array).any():
            raise Wrong(
                "Something was undefined, such as 0 / 0, the mean of no numbers, or the root or "
                f"logarithm of a negative one. {otherwise}\n{on(case)} It returned {shown(result)}."
            )
        try:
            _require_shape(numbers(result, "The result"), "The result", np.shape(expected))
        except Wrong as problem:
            raise Wrong(f"{problem}\n{on(case)}") from None
        raise Wrong(f"{otherwise}\n{on(case)} It returned {shown(result)}.")


def on(inputs: Mapping[str, Any]) -> str:
    """The sentence that names the input on which a function failed."""
    return f"It was called with {', '.join(f'{k} = {shown(v)}' for k, v in inputs.items())}."


def shown(value: Any) -> str:
    """A value as a student would type it, or its shape if it is large.

    >>> shown(np.array([[1.0, -0.0], [1 / 3, 2.0]]))
    '[[1, 0], [0.333333, 2]]'
    """
    if holds(value, None):  # which numpy would turn into nan
        return repr(value)
    if (array := _floats(value)) is None:
        return f"a {type(value).__name__}"
    if array.size > MOST_SHOWN:
        return _shape(array.shape)
    digits = {"float_kind": "{:z.6g}".format}
    text = np.array2string(array, sys.maxsize, separator=", ", formatter=digits)  # type: ignore[arg-type]
    return text.replace("\n", "")


def _floats(value: Any) -> Array | None:
    """The value as an array, which may hold nan, or None if it is not made of numbers."""
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def _shape(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def _close(found: Any, expected: ArrayLike) -> bool:
    array = _floats(found)
    if array is None or array.shape != np.shape(expected):
        return False
    return bool(rounding.equal(array, expected).all())
