"""Find, in a notebook, the few statements that make one of its labs."""

import ast
from collections.abc import Sequence

from IPython.core.inputtransformer2 import TransformerManager


def parse(cell: str) -> ast.Module:
    """A code cell, which may use IPython's magics."""
    return ast.parse(TransformerManager().transform_cell(cell))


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
    program: list[ast.stmt] = [last]
    functions = {each.name: _read(each) for each in earlier if isinstance(each, ast.FunctionDef)}

    def needs(statement: ast.stmt) -> set[str]:
        """A function reads the notebook's variables when it is called, not when it is defined."""
        names = set() if isinstance(statement, ast.FunctionDef) else _read(statement)
        while more := {name for used in names for name in functions.get(used, ())} - names:
            names |= more
        return names

    needed = needs(last)
    for statement in reversed(earlier):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            # A browser lacks most packages, so only the names in use are imported.
            statement.names = [alias for alias in statement.names if _bound(alias) in needed]
        if (assigned := _assigned(statement)) & needed:
            program.append(statement)
            if isinstance(statement, ast.Assign | ast.Import | ast.ImportFrom | ast.FunctionDef):
                needed -= assigned
            needed |= needs(statement)
    return "\n".join(map(ast.unparse, reversed(program)))


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}


def _read(statement: ast.stmt) -> set[str]:
    names = _names(statement, ast.Load)
    if isinstance(statement, ast.FunctionDef):
        arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        return names - arguments - _names(statement, ast.Store)
    return names


def _assigned(statement: ast.stmt) -> set[str]:
    """The names that a statement binds, and those that it changes as in X[0] = 1."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return set(map(_bound, statement.names))
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = _names(statement, ast.Store)
    for node in ast.walk(statement):
        if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            names |= _names(node.value, ast.Load)
    return names
