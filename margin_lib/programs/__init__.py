"""Find which statements of a notebook some later statements depend on.

A browser lacks most packages, so a lab or an exercise there runs only these, and not every cell.

1. `syntax` finds the names that one piece of code reads and binds.
2. `effects` goes forwards through the notebook, and adds what each statement changes unseen.
3. `needed_for` goes backwards, and keeps each statement that writes a name which is still needed.
"""

import ast
from collections.abc import Sequence

from margin_lib.programs.effects import NameUse, Tracer
from margin_lib.programs.syntax import importing_only

EVERY_NAME = "*"  # `from numpy import *` may write any name, so it is always kept


def needed_for(
    last: Sequence[ast.stmt], earlier: Sequence[ast.stmt]
) -> list[tuple[ast.stmt, set[str]]]:
    """The statements of `earlier` that `last` depends on, each with the names that it writes.

    >>> *earlier, last = ast.parse("X = [1]; y = 2; X.append(3); print(X); sum(X)").body
    >>> [ast.unparse(statement) for statement, _ in needed_for([last], earlier)]
    ['X = [1]', 'X.append(3)']
    """
    tracer = Tracer()
    earlier_uses = [(statement, tracer.follow(statement)) for statement in earlier]
    last_uses = [tracer.follow(statement) for statement in last]

    needed: set[str] = set()
    for use in reversed(last_uses):
        needed = _needed_before(use, needed)

    program = []
    for statement, use in reversed(earlier_uses):
        written = (use.changes | use.replaces) & {*needed, EVERY_NAME}
        if written:
            program.append((importing_only(written, statement), written))
            needed = _needed_before(use, needed)
    return program[::-1]


def _needed_before(use: NameUse, needed_after: set[str]) -> set[str]:
    """A name that is replaced needs no older value. One that is changed in place still does."""
    return (needed_after - use.replaces) | use.reads
