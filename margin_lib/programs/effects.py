"""What each statement of a notebook does to its names, including the changes that it does not show.

| Such as                  | Changes                                                     |
| ------------------------ | ----------------------------------------------------------- |
| X[0] = 1, X.append(1)    | X, and whatever X is a part of                              |
| np.fill_diagonal(K, 0)   | K                                                           |
| train(w)                 | what the notebook's function `train` changes, perhaps w too |
| rng.normal()             | rng, since the next draw will differ                        |
| np.random.normal()       | RANDOM_STATE                                                |
"""

import ast
from dataclasses import dataclass, field

from margin_lib.programs import syntax
from margin_lib.programs.syntax import IMPORTS, called_name, first_name, names_bound, names_read

RANDOM_STATE = "the state of np.random and random"  # which no variable holds
GENERATORS = {"default_rng", "RandomState", "Generator", "Random", "iter"}
CHANGING_METHODS = {"pop", "popitem", "popleft", "setdefault"}  # they also return something
CHANGING_PACKAGES = {"numpy", "random", "heapq", "bisect"}  # as np.fill_diagonal(K, 0) does


@dataclass
class NameUse:
    """The names that running something reads, changes in place, and gives new values to."""

    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    replaces: set[str] = field(default_factory=set)
    changes_arguments: bool = False  # for a function


class Tracer:
    """Follows statements in order, and remembers what kind of thing each name is."""

    def __init__(self) -> None:
        self.imported: dict[str, str] = {}  # each name's full path, such as "numpy.linalg.norm"
        self.functions: dict[str, NameUse] = {}  # what a call of each does
        self.generators: set[str] = set()  # these change whenever they are used
        self.wholes: dict[str, set[str]] = {}  # after `row = X[0]`, a change to row changes X

    def follow(self, statement: ast.stmt) -> NameUse:
        """What the next statement of the notebook does."""
        use = self._use_by(statement)
        self._remember_wholes(statement)
        for name in list(use.changes):
            use.changes |= self.wholes.get(name, set())
        for name in use.replaces:
            self._forget(name)
        self._remember_kinds(statement)
        return use

    def _forget(self, name: str) -> None:
        self.imported.pop(name, None)
        self.functions.pop(name, None)
        self.generators.discard(name)

    def _remember_kinds(self, statement: ast.stmt) -> None:
        if isinstance(statement, IMPORTS):
            self.imported |= syntax.imported_paths(statement)
        elif isinstance(statement, ast.FunctionDef):
            self.functions[statement.name] = self._use_by_a_call_of(statement)
        elif any(called_name(node) in GENERATORS for node in syntax.nodes(statement)):
            self.generators |= names_bound(statement)

    def _remember_wholes(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.Assign):
            whole = first_name(statement.value)
            for name in names_bound(statement):
                self.wholes[name] = {whole, *self.wholes.get(whole, ())} - {""}

    def _use_by(self, statement: ast.stmt) -> NameUse:
        if isinstance(statement, IMPORTS):
            return NameUse(replaces=names_bound(statement))
        if isinstance(statement, ast.FunctionDef):  # Its body runs only when it is called.
            reads = names_read(statement.args).union(*map(names_read, statement.decorator_list))
            return NameUse(reads=set(reads), replaces={statement.name})

        use = NameUse(reads=set(names_read(statement)), changes=self._changed_in_place(statement))
        self._add_called_functions(use)
        use.changes |= use.reads & {*self.generators, RANDOM_STATE}
        if RANDOM_STATE in use.changes:
            use.reads.add(RANDOM_STATE)
        if isinstance(statement, ast.Assign | ast.ClassDef):
            use.replaces = names_bound(statement)
        else:  # A loop or an `if` may leave the old values.
            use.changes |= names_bound(statement)
        return use

    def _add_called_functions(self, use: NameUse) -> None:
        """Add what the notebook's functions do, and the functions that those call in turn."""
        added: set[str] = set()
        while called := (use.reads & self.functions.keys()) - added:
            added |= called
            for name in called:
                use.reads |= self.functions[name].reads
                use.changes |= self.functions[name].changes

    def _use_by_a_call_of(self, function: ast.FunctionDef) -> NameUse:
        changed = self._changed_in_place(function)
        arguments = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        return NameUse(
            reads=set(names_read(function)),
            changes=(changed - syntax.local_names(function)) | syntax.global_names(function),
            changes_arguments=bool(changed & arguments),
        )

    def _changed_in_place(self, statement: ast.stmt) -> set[str]:
        nodes = syntax.nodes(statement)
        names = {first_name(target) for node in nodes for target in self._targets(node)}
        for node in nodes:
            if isinstance(node, ast.For) and names & names_bound(node.target):
                names.add(first_name(node.iter))  # as in `for row in X: row[0] = 1`
        if any(map(self._uses_random_state, nodes)):
            names.add(RANDOM_STATE)
        return names - {""}

    def _targets(self, node: ast.AST) -> list[ast.expr]:
        """The expressions whose values this one node may change."""
        match node:
            case ast.Subscript() | ast.Attribute() if not isinstance(node.ctx, ast.Load):
                return [node]
            case ast.AugAssign():
                return [node.target]
            case ast.Expr(value=ast.Call() as call):
                return self._targets_of_an_unused_call(call)
            case ast.Call():
                return self._targets_of_any_call(node)
        return []

    def _targets_of_an_unused_call(self, call: ast.Call) -> list[ast.expr]:
        """A call whose result is not used either shows something, or changes something."""
        owner = first_name(call.func)
        if owner in self.imported:
            package = self.imported[owner].partition(".")[0]
            return call.args[:1] if package in CHANGING_PACKAGES else []
        if owner in self.generators:  # as in rng.shuffle(X)
            return call.args[:1]
        return [call.func] if isinstance(call.func, ast.Attribute) else []

    def _targets_of_any_call(self, call: ast.Call) -> list[ast.expr]:
        targets = [keyword.value for keyword in call.keywords if keyword.arg == "out"]
        if called_name(call) in CHANGING_METHODS:
            targets.append(call.func)
        function = self.functions.get(first_name(call.func))
        if function and function.changes_arguments:
            targets += call.args
        return targets

    def _uses_random_state(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call) or called_name(node) in GENERATORS:
            return False
        owner = first_name(node.func)
        if owner not in self.imported:
            return False
        path = self.imported[owner] + ast.unparse(node.func).removeprefix(owner)
        return path.startswith(("numpy.random.", "random."))
