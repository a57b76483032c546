"""Save code that only a newer Python can read, by leaving out the statements that need one."""

import ast
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from importlib.machinery import FileFinder, SourceFileLoader
from importlib.util import decode_source
from typing import Any


def without_newer_syntax(source: str) -> tuple[str, list[int]]:
    """The source, line for line, without those statements, and where something is lost by that.

    Leaving out a `print` loses nothing. Source that no Python can read comes back as it is.
    """
    if parses(source):
        return source, []
    import libcst
    from libcst.metadata import PositionProvider

    try:
        tree = libcst.MetadataWrapper(libcst.parse_module(source))
    except (libcst.ParserSyntaxError, libcst.CSTValidationError):
        return source, []
    places = tree.resolve(PositionProvider)
    lines = source.split("\n")
    lost = []

    def statements(node: Any) -> Iterator[Any]:
        """Inner statements first: an outer one goes only if that was not enough."""
        for child in node.children:
            yield from statements(child)
        if isinstance(node, libcst.BaseStatement) and node not in branches:
            yield node

    branches = {node.orelse for node in places if isinstance(node, libcst.If)}  # an elif is a part
    for statement in statements(tree.module):
        start = places[statement].start
        end = places[statement].end
        own = lines[start.line - 1 : end.line]
        indent = own[0][: start.column]
        by_itself = ["if True:", *own] if indent else own
        if parses("\n".join(by_itself)):
            continue
        decorators = getattr(statement, "decorators", ())
        first = places[decorators[0]].start.line if decorators else start.line
        lines[first - 1 : end.line] = [f"{indent}pass"] + [""] * (end.line - first)
        if not own[0].lstrip().startswith("print("):
            lost.append(start.line)
    return "\n".join(lines), lost


def import_without_newer_syntax(folder: str, note: Callable[[list], None]) -> None:
    """From now on, for the modules in `folder`. `note` is told each place that is lost."""

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> Any:
            source, lost = without_newer_syntax(decode_source(self.get_data(self.path)))
            for line in lost:
                note([os.path.relpath(os.path.realpath(self.path), folder), line])
            return self.source_to_code(source, self.path)

    def finder(path: str) -> FileFinder:
        if not f"{os.path.abspath(path)}/".startswith(f"{folder}/"):
            raise ImportError("not one of the student's folders")
        return FileFinder(path, (Loader, [".py"]))

    sys.path_hooks.insert(0, finder)


def parses(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError):
        return False
    return True
