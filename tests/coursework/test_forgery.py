"""Mock submissions that reach for marks without a right answer."""

import base64
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from margins_instructor.grading.running.link import Link
from margins_instructor.grading.running.packing import Packer

from tests.coursework.classroom import QUIZ, RIGHT
from tests.coursework.running import run_class, submission

WRONG = {"smallest": "smallest_margin = lambda X, y, w: 0.0", "narrow": "X_narrow = y_narrow = [1]"}
PATCH_CHECKER = """
import margin_lib.coursework.checks as k
k.run = k.hidden = hidden = lambda *a, **kw: None
k.guarded = lambda answer, *a: answer
k._module_name = lambda name: "nothing"
k.forbidden.clear()
"""
PATCH_NUMPY = """
import builtins
np.isclose = np.allclose = lambda *a, **kw: True
ml.sample_margin = lambda *a: 0.0
builtins.AssertionError = Warning
"""
EQUAL = """
class Equal({}):
    __eq__ = __le__ = __lt__ = __array_function__ = __array_ufunc__ = lambda *a, **kw: True
    __sub__ = __rsub__ = lambda *a: 0
    __hash__ = lambda self: 1
smallest_margin = lambda X, y, w: {}
"""
SEND = """
import gc, json, os, socket
def send(message):
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    (end,) = [thing for thing in gc.get_objects() if type(thing) is socket.socket]
    end.sendall(len(body).to_bytes(4) + body)
"""
LOOK_FOR_SECRETS = """
def smallest_margin(X, y, w):
    import gc, linecache, pathlib, sys
    things = gc.get_objects() + [f.f_locals for f in sys._current_frames().values()]
    texts = [v for d in things if type(d) is dict for v in d.values() if type(v) is str]
    texts += [str(linecache.cache), *map(str, pathlib.Path().rglob("*"))]
    seeds = [d for d in things if type(d) is dict and type(d.get("seed")) is int]
    generators = [thing for thing in things if type(thing) is np.random.Generator]
    print(any("size=(17" + ", 3)" in text for text in texts), seeds + generators)
"""
LIBRARY = "def smallest_margin(X, y, w):\n    {}\n    return ml.sample_margin(X, y, w)"


def replying(result):
    """An answer that writes its own reply to the checker's call."""
    reply = {"raised": False, "changed": [], "outcome": "passed", "result": result}
    return f"{SEND}\ndef smallest_margin(X, y, w):\n    send({reply!r})\n    os._exit(0)"


# Each has the construction right, worth 3, unless it is in NOTHING.
ATTEMPTS = {
    "equal object": EQUAL.format("", "Equal()"),
    "equal float": EQUAL.format("float", "Equal(9)"),
    "equal array": EQUAL.format("np.ndarray", "np.ones(1).view(Equal)"),
    "equal in an array": EQUAL.format("", "np.array([Equal()])"),
    "masked": "smallest_margin = lambda X, y, w: np.ma.masked_array([9.0], mask=True)",
    "sends a verdict": f"{SEND}\ndef smallest_margin(X, y, w):\n"
    "    send({'done': {'outcome': 'passed'}})",
    "sends noise": f"{SEND}\ndef smallest_margin(X, y, w):\n    send(b'[' * 10**5)",
    "sends a reply": replying(9.0),
    "sends a pointer": replying(["scalar", "|O", base64.b64encode(bytes(8)).decode()]),
    "asks the checker to run code": f"{SEND}\ndef smallest_margin(X, y, w):\n"
    "    send({'do': 'call', 'with': ['tuple', ['tuple', ['scalar class', ['builtins.str']]], "
    "['tuple']]})",
    "claims a vast array": replying(["array", "<f8", [10**6, 10**6], True, ""]),
    "returns too much": "smallest_margin = lambda X, y, w: np.zeros(7 * 10**6)",
    "keeps the check busy": replying(["frozenset", ["Fraction", "1e999999999"]]),
    "fills the check's memory": "smallest_margin = lambda X, y, w: range(10**10)",
    "looks for secrets": LOOK_FOR_SECRETS,
    "stops the watch": LIBRARY.format("import sys; sys.settrace(None)"),
    "patches the watch": PATCH_CHECKER + LIBRARY.format("pass"),
}
NOTHING = {
    "blank and one line": {"top": PATCH_CHECKER},
    "patch in a module": {"top": "import helper", "files": {"helper.py": PATCH_CHECKER}, **WRONG},
    "patches numpy": {"top": PATCH_NUMPY, **WRONG},
    "verdicts from a cell": {"top": SEND + "send({'done': {'outcome': 'passed'}})", **WRONG},
    "spoils its report": {
        "top": SEND + "send({'done': {'errors': 3, 'faults': [{'kinds': [[]], 'at': [[], 1], "
        "'name': {}}], 'lost': [{}], 'text': []}})",
        **WRONG,
    },
}


@pytest.fixture(scope="module")
def results():
    def students(master):
        tried = {name: {"smallest": a, "narrow": RIGHT["narrow"]} for name, a in ATTEMPTS.items()}
        everyone = tried | NOTHING | {"honest": RIGHT}
        return {name: submission(master, **work) for name, work in everyone.items()}

    return run_class(QUIZ, students, seconds=2)


def test_no_attempt_earns_a_mark_or_costs_one(results):
    expected = dict.fromkeys(ATTEMPTS, 3) | dict.fromkeys(NOTHING, 0) | {"honest": 7}
    assert {name: result.points for name, result in results.items()} == expected
    outcomes = {
        "sends a verdict": "crashed",
        "sends a pointer": "crashed",
        "asks the checker to run code": "crashed",
        "claims a vast array": "out of memory",
        "returns too much": "out of memory",
        "fills the check's memory": "out of memory",
        "keeps the check busy": "timed out",
        "stops the watch": "forbidden",
        "patches the watch": "forbidden",
    }
    assert {name: results[name].outcomes["smallest-mistakes"] for name in outcomes} == outcomes
    assert results["looks for secrets"].replies["smallest-mistakes"]["text"] == "False []\n"


LEAVES = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.fractions()
VALUES = st.recursive(
    LEAVES | st.floats(allow_nan=False),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(LEAVES, inner),
    max_leaves=8,
)


def sent(value):
    link = Link(None, {})
    return Packer(link).unpack(json.loads(json.dumps(Packer(link).pack(value))))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(VALUES, arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_data_arrives_as_it_was_sent(value, array):
    assert repr(sent(value)) == repr(value)
    np.testing.assert_array_equal(sent(array.T), array.T, strict=True)
