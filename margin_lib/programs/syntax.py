"""The names in one piece of code, read from its syntax tree alone."""

import ast
from copy import copy
from functools import cache

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTS = (ast.Import, ast.ImportFrom)


@cache
def nodes(code: ast.AST) -> list[ast.AST]:
    return list(ast.walk(code))


def first_name(node: ast.AST) -> str:
    """The name at the start of `a.b[0].c`, or "" if there is none."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def called_name(node: ast.AST) -> str:
    """The last name in a call such as `a.b.c()`, or "" for anything else."""
    match node:
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name
    return ""


@cache
def names_read(node: ast.AST) -> frozenset[str]:
    """The names that a node takes from outside itself."""
    if isinstance(node, ast.Name):
        return frozenset([node.id] if isinstance(node.ctx, ast.Load) else [])
    if isinstance(node, ast.For):
        inside = _read_in_turn(node.body) - names_bound(node.target)
        return names_read(node.iter) | inside | _read_in_turn(node.orelse)
    names = frozenset().union(*map(names_read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.AugAssign):
        return names | {first_name(node.target)}
    # A default argument, and a comprehension's first iterable, are evaluated outside the scope.
    if isinstance(node, FUNCTIONS):
        return (names - local_names(node)) | names_read(node.args)
    if isinstance(node, COMPREHENSIONS):
        return (names - local_names(node)) | names_read(node.generators[0].iter)
    return names


def _read_in_turn(statements: list[ast.stmt]) -> frozenset[str]:
    """The names that are read before one of these statements has assigned them."""
    names: frozenset[str] = frozenset()
    for statement in reversed(statements):
        if isinstance(statement, ast.Assign):
            names -= names_bound(statement)
        names |= names_read(statement)
    return names


def names_bound(node: ast.AST) -> set[str]:
    """The names that a node binds in the scope that it stands in."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, (ast.Lambda, *COMPREHENSIONS)):
        return set()
    if isinstance(node, IMPORTS):
        return set(imported_paths(node))
    if isinstance(node, ast.arg):
        return {node.arg}
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return {node.id}
    return _bound_inside(node)


def _bound_inside(node: ast.AST) -> set[str]:
    return {name for child in ast.iter_child_nodes(node) for name in names_bound(child)}


def local_names(scope: ast.AST) -> set[str]:
    return _bound_inside(scope) - global_names(scope)


def global_names(scope: ast.AST) -> set[str]:
    return {name for node in nodes(scope) if isinstance(node, ast.Global) for name in node.names}


def imported_paths(statement: ast.Import | ast.ImportFrom) -> dict[str, str]:
    """Each name that an import binds, with what it stands for, such as "numpy.linalg.norm"."""
    paths = {}
    for alias in statement.names:
        name = _imported_name(alias)
        if isinstance(statement, ast.ImportFrom):
            paths[name] = f"{statement.module}.{alias.name}"
        else:
            paths[name] = alias.name if alias.asname else name
    return paths


def importing_only(names: set[str], statement: ast.stmt) -> ast.stmt:
    """An import of these names alone. Any other statement is returned as it is."""
    if not isinstance(statement, IMPORTS):
        return statement
    shorter = copy(statement)
    shorter.names = [alias for alias in statement.names if _imported_name(alias) in names]
    return shorter


def _imported_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]
