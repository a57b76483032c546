"""The base class of what the solvers, the perceptron and the margin report return."""

import numpy as np

from margin_lib.words import listed

INVISIBLE = 1e-13  # An entry this small, beside the largest, is rounding error and prints as 0.


class Result:
    """Read-only arrays, no -0.0, and a repr that is the same on every machine."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def __repr__(self) -> str:
        def show(name: str) -> str:
            value = getattr(self, name)
            if name in ("margin", "objective"):
                return f"{value:.6g}"
            if name == "b":
                return f"{round(value, 12) + 0.0:.6g}"
            if name != "support":
                value = np.where(np.abs(value) > INVISIBLE * np.abs(value).max(), value, 0.0)
            shown = [f"{entry:d}" if name == "support" else f"{entry:.6g}" for entry in value[:7]]
            return f"[{listed(shown)}]"

        first = "w" if hasattr(self, "w") else "alpha"
        shown = [key for key in (first, "b", "margin", "objective", "support") if key in vars(self)]
        return f"{type(self).__name__}({', '.join(f'{name}={show(name)}' for name in shown)})"
