"""Which error a student's code raised, and on which of their own lines.

The report comes from the student's process, which has seen hidden inputs. So it only chooses among
words that are here or in the submission already, and no error's message is ever passed on.
"""

import builtins
import re
import sys
from dataclasses import dataclass

from margins_instructor.grading.assignment.rebuild import Step

MAX_LINE = 200
BUILT_IN = {
    name
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, BaseException)
}
KINDS = BUILT_IN | {"NotSeparable", "Uncertified", "LinAlgError", "AxisError", "DCPError"}
USUAL_IMPORTS = {
    "cp": "import cvxpy as cp",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "stats": "from scipy import stats",
    "linprog": "from scipy.optimize import linprog",
    "minimize": "from scipy.optimize import minimize",
}
MODULES = {*sys.stdlib_module_names, "numpy", "scipy", "cvxpy", "sklearn", "pandas"}


@dataclass(frozen=True)
class Fault:
    kind: str
    place: str = ""  # such as "line 2 of your cell"
    line: str = ""
    name: str = ""  # what was not defined, or could not be imported

    def __str__(self) -> str:
        where = f" on {self.place}: {self.line}" if self.place else "."
        said = f"Your code raised {self.kind}{where}"
        if self.name and self.kind == "NameError":
            said += f"\nThe name `{self.name}` is not defined. {_remedy(self.name)}"
        elif self.name and self.kind == "ModuleNotFoundError":
            said += f"\nThe module `{self.name}` is not part of the course, nor among your files."
        return said


def _remedy(missing: str) -> str:
    if missing in USUAL_IMPORTS:
        return f"Did you forget `{USUAL_IMPORTS[missing]}`?"
    if missing in MODULES:
        return f"Did you forget `import {missing}`?"
    return "Is it misspelt, or not imported?"


def read_fault(report: object, steps: list[Step], files: dict[str, bytes]) -> Fault | None:
    match report:
        case {"kinds": list(kinds), "at": at, "name": name}:
            kind = next((k for k in kinds if isinstance(k, str) and k in KINDS), "Exception")
        case _:
            return None
    match at:
        case [int(step), int(number)] if 0 <= step < len(steps) and steps[step].by_student:
            source = steps[step].cell.source
            owner = "your cell"
        case [str(file), int(number)] if file in files:
            source = files[file].decode(errors="replace")
            owner = file
        case _:
            return Fault(kind)
    lines = source.split("\n")
    if not 0 < number <= len(lines):
        return Fault(kind)
    line = lines[number - 1].strip()[:MAX_LINE]
    missing = name if name in re.findall(r"\w+", line) else ""
    return Fault(kind, f"line {number} of {owner}", line, missing)
