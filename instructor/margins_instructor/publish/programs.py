"""A notebook's code as plain Python, and the few statements of it that make one of its labs."""

import ast
from collections.abc import Sequence
from functools import cache

from IPython.core.inputtransformer2 import TransformerManager

from margin_lib.programs import needed_for


@cache
def plain(cell: str) -> str:
    """A code cell without IPython's own syntax, such as its magics."""
    return TransformerManager().transform_cell(cell)


@cache
def parse(cell: str) -> ast.Module:
    return ast.parse(plain(cell))


def lab_program(cells: Sequence[str]) -> str:
    """The last statement of these code cells, after the earlier ones that it depends on.

    >>> print(lab_program(["import a, b", "x = 1; y = a.f(x); print(y)", "x = 2", "b.lab(y)"]))
    import a, b
    x = 1
    y = a.f(x)
    b.lab(y)
    """
    *earlier, last = (statement for cell in cells for statement in parse(cell).body)
    if not isinstance(last, ast.Expr):
        raise ValueError(f"A cell that shows a lab must end with that lab: {cells[-1]!r} does not.")
    program = [statement for statement, _ in needed_for([last], earlier)]
    return "\n".join(map(ast.unparse, [*program, last]))
