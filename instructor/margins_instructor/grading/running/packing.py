"""Values as JSON, and back. Unpacking runs none of the sender's code and imports nothing it names.

A subclass arrives as its base class, so no `__eq__` comes with it. What is not data stays where it
is, and the `Lender` sends a number for it.
"""

import base64
import copy
import datetime
import sys
from collections import Counter, OrderedDict, deque, namedtuple
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Any, Protocol

import numpy as np

MAX_DRAWS = 2**26  # how far an answer may advance a random generator in one call
DRAWS_AT_ONCE = 2**13
STATE_WORDS = 624  # in the largest state of a generator
BUFFER_WORDS = 4  # in Philox's buffer
TELLING_DRAWS = 2 * STATE_WORDS  # enough to determine any state
ARRAY_KINDS = "biufcSUmM"  # numbers, text and times: no pointers


class AttributeDict(dict):
    """A dict whose keys are attributes too, as in the results of scipy's solvers."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self:
            raise AttributeError(name)
        return self[name]


# For each immutable type: how to take a value apart, and how to put it together again.
IMMUTABLE: dict[type, tuple[Callable, Callable]] = {
    int: (lambda v: [hex(v)], lambda digits: int(digits, 16)),
    float: (lambda v: [float(v)], float),
    str: (lambda v: [str.__str__(v)], str),
    bytes: (lambda v: [base64.b64encode(v).decode()], base64.b64decode),
    complex: (lambda v: [v.real, v.imag], complex),
    Fraction: (lambda v: [v.numerator, v.denominator], Fraction),
    Decimal: (lambda v: [str(v)], Decimal),
    tuple: (list, lambda *items: items),
    frozenset: (list, lambda *items: frozenset(items)),
    range: (lambda v: [v.start, v.stop, v.step], range),
    slice: (lambda v: [v.start, v.stop, v.step], slice),
    type(...): (lambda v: [], lambda: ...),
    type(NotImplemented): (lambda v: [], lambda: NotImplemented),
    datetime.datetime: (lambda v: [v.isoformat()], datetime.datetime.fromisoformat),
    datetime.date: (lambda v: [v.isoformat()], datetime.date.fromisoformat),
    Path: (lambda v: [str(v)], Path),
    np.dtype: (lambda v: [v.str], lambda name: np.dtype(str(name))),
}
CONTAINERS = (AttributeDict, Counter, OrderedDict, dict, deque, list, set)
BY_NAME = {kind.__name__: kind for kind in (*IMMUTABLE, *CONTAINERS)}
RANDOM = (np.random.Generator, np.random.RandomState)
BIT_GENERATORS = {
    name: getattr(np.random, name) for name in ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
}


class Lender(Protocol):
    data_only: bool  # whether to copy even a container whose class the notebook defines

    def lend(self, value: Any, packer: "Packer") -> list:
        """The packed form of a value that is not data."""

    def borrow(self, packed: list, packer: "Packer") -> Any:
        """The opposite of `lend`, and the place for every tag that a Packer does not know."""


class Packer:
    """Packs and unpacks the values of one call and of its reply.

    Both sides number the mutable values in the order in which they meet them. So a value that
    occurs twice arrives as one, and the reply can say what the call did to its arguments.
    """

    def __init__(self, lender: Lender) -> None:
        self.lender = lender
        self.mutable: list = []
        self.numbers: dict[int, int] = {}

    def pack(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, float, str) or (kind is int and value.bit_length() < 64):
            return value
        if id(value) in self.numbers:
            return ["again", self.numbers[id(value)]]
        if issubclass(kind, np.generic) and value.dtype.kind in ARRAY_KINDS:
            return ["scalar", value.dtype.str, _as_base64(np.asarray(value))]
        own_container = kind.__module__ == "__main__" and issubclass(kind, CONTAINERS)
        if issubclass(kind, Enum) or (own_container and not self.lender.data_only):
            return self.lender.lend(value, self)
        if form := _mutable_form(value):
            self._remember(value)
            return [*form, self.contents(value)]
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return ["named", list(value._fields), self._each(value)]
        for base, (apart, _) in IMMUTABLE.items():
            if issubclass(kind, base):
                return [base.__name__, *self._each(apart(value))]
        return self.lender.lend(value, self)

    def unpack(self, packed: Any) -> Any:
        match packed:
            case None | bool() | int() | float() | str():
                return packed
            case ["again", int(number)]:
                return self.mutable[number]
            case ["scalar", dtype, text]:
                return np.frombuffer(base64.b64decode(text), _dtype(dtype)).reshape(())[()]
            case ["array", dtype, shape, bool(writeable), contents]:
                array = self._remember(np.empty(shape, object if dtype == "|O" else _dtype(dtype)))
                self.fill(array, contents)
                array.flags.writeable = writeable
                return array
            case ["container", name, contents] if BY_NAME[name] in CONTAINERS:
                return self.fill(self._remember(BY_NAME[name]()), contents)
            case ["random", bool(legacy), bits, contents]:
                kind = np.random.RandomState if legacy else np.random.Generator
                random = self._remember(kind(BIT_GENERATORS[bits]()))
                _set_state(_bits(random), Packer(self.lender).unpack(contents))
                return random
            case ["table", name, contents]:
                return self._remember(_table(name, Packer(self.lender).unpack(contents)))
            case ["named", fields, items]:
                return namedtuple("Result", fields, rename=True)(*map(self.unpack, items))
            case [str(name), *parts] if BY_NAME.get(name) in IMMUTABLE:
                return IMMUTABLE[BY_NAME[name]][1](*map(self.unpack, parts))
        return self.lender.borrow(packed, self)

    def contents(self, value: Any) -> Any:
        """What a mutable value holds just now."""
        if isinstance(value, np.ndarray):
            array = np.asarray(value)
            return self._each(array.flat) if array.dtype == object else _as_base64(array)
        if isinstance(value, dict):
            return [self._each(item) for item in value.items()]
        if isinstance(value, CONTAINERS):
            return self._each(value)
        parts = _bits(value).state if isinstance(value, RANDOM) else _table_parts(value)
        return Packer(self.lender).pack(parts)

    def fill(self, value: Any, contents: Any) -> Any:
        """The opposite of `contents`, in place."""
        if isinstance(value, np.ndarray):
            if value.dtype == object:
                items = np.fromiter(map(self.unpack, contents), object)
            else:
                items = np.frombuffer(base64.b64decode(contents), value.dtype)
            value[...] = items.reshape(value.shape)
        elif isinstance(value, dict):
            pairs = [(self.unpack(key), self.unpack(item)) for key, item in contents]
            value.clear()
            value.update(dict(pairs))
        elif isinstance(value, list | deque | set):
            members = list(map(self.unpack, contents))
            value.clear()
            if isinstance(value, set):
                value.update(members)
            else:
                value.extend(members)
        elif isinstance(value, RANDOM):
            _advance(_bits(value), Packer(self.lender).unpack(contents))
        else:
            value.__init__(_table(_table_name(value), Packer(self.lender).unpack(contents)))
        return value

    def detach(self, number: int) -> None:
        """Let later changes to this value go to a copy."""
        self.mutable[number] = copy.copy(self.mutable[number])

    def _each(self, values: Any) -> list:
        return [self.pack(value) for value in values]

    def _remember(self, value: Any) -> Any:
        self.numbers[id(value)] = len(self.mutable)
        self.mutable.append(value)
        return value


def refill(lender: Lender, container: Any, model: Any) -> None:
    """Make a container hold copies of what `model` holds."""
    Packer(lender).fill(container, Packer(lender).contents(model))


def _mutable_form(value: Any) -> list | None:
    """All that it takes to make an empty value of this kind."""
    kind = type(value)
    if issubclass(kind, np.ndarray) and value.dtype.kind in ARRAY_KINDS + "O":
        return ["array", value.dtype.str, list(value.shape), value.flags.writeable]
    if issubclass(kind, dict) and hasattr(kind, "__getattr__"):
        return ["container", AttributeDict.__name__]
    for base in CONTAINERS:
        if issubclass(kind, base):
            return ["container", base.__name__]
    if issubclass(kind, RANDOM):
        return ["random", kind is np.random.RandomState, type(_bits(value)).__name__]
    name = _table_name(value)
    return ["table", name] if name else None


def _as_base64(array: np.ndarray) -> str:
    return base64.b64encode(array.tobytes()).decode()


def _dtype(name: str) -> np.dtype:
    if (dtype := np.dtype(name)).kind not in ARRAY_KINDS:
        raise ValueError(f"{name} is no plain dtype")
    return dtype


def _bits(random: Any) -> np.random.BitGenerator:
    if isinstance(random, np.random.Generator):
        return random.bit_generator
    return random._bit_generator


def _set_state(bits: np.random.BitGenerator, state: dict) -> None:
    """numpy takes the positions in a state on trust, and would read outside its buffers."""
    position = state["state"].get("pos", 0)
    in_buffer = state.get("buffer_pos", 0)
    if not (0 <= position <= STATE_WORDS and 0 <= in_buffer <= BUFFER_WORDS):
        raise ValueError("no state of a random generator")
    bits.state = state


def _advance(bits: np.random.BitGenerator, state: dict) -> None:
    """Take on `state` only if drawing leads to it: a free choice would fix the next input."""
    claimed = copy.deepcopy(bits)
    scout = copy.deepcopy(bits)
    _set_state(claimed, state)
    wanted = claimed.random_raw(TELLING_DRAWS)
    drawn = scout.random_raw(TELLING_DRAWS)
    for _ in range(MAX_DRAWS // DRAWS_AT_ONCE):
        drawn = np.append(drawn[-TELLING_DRAWS:], scout.random_raw(DRAWS_AT_ONCE))
        for start in np.flatnonzero(drawn == wanted[0]):
            if np.array_equal(drawn[start : start + TELLING_DRAWS], wanted):
                bits.state = state
                return


def _table_name(value: Any) -> str:
    """The kind of a pandas or sparse table. Neither library is loaded in order to find out."""
    pandas = sys.modules.get("pandas")
    sparse = sys.modules.get("scipy.sparse")
    if pandas and issubclass(type(value), pandas.DataFrame):
        return "DataFrame"
    if pandas and issubclass(type(value), pandas.Series):
        return "Series"
    if sparse and issubclass(type(value), (sparse.sparray, sparse.spmatrix)):
        return "sparse"
    return ""


def _table_parts(table: Any) -> list:
    if _table_name(table) == "sparse":
        entries = table.tocoo()
        matrix = isinstance(table, sys.modules["scipy.sparse"].spmatrix)
        return [matrix, table.format, table.shape, entries.data, entries.coords]
    columns = [table] if table.ndim == 1 else [column for _, column in table.items()]
    axes = [(axis.to_numpy(), list(axis.names)) for axis in table.axes]
    name = table.name if table.ndim == 1 else None
    return [name, axes, [(column.to_numpy(), str(column.dtype)) for column in columns]]


def _table(kind: str, parts: list) -> Any:
    if kind == "sparse":
        from scipy import sparse

        matrix, layout, shape, entries, places = parts
        build = sparse.coo_matrix if matrix else sparse.coo_array
        return build((entries, places), shape=shape).asformat(layout)
    import pandas as pd

    name, labels, columns = parts
    axes = [pd.Index(list(values)).set_names(names) for values, names in labels]
    series = [pd.Series(values, copy=True).astype(dtype) for values, dtype in columns]
    if kind == "Series":
        return series[0].set_axis(axes[0]).rename(name)
    frame = pd.DataFrame(dict(enumerate(series)), index=range(len(axes[0])))
    return frame.set_axis(axes[0]).set_axis(axes[1], axis=1)
