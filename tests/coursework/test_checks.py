import functools
import importlib
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import margin_lib as ml
from margin_lib.coursework import checks


@pytest.fixture(autouse=True)
def nothing_forbidden(monkeypatch):
    monkeypatch.setattr(checks, "forbidden", {})


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("", "not attempted"),
        ("f = ...", "not attempted"),
        ("def f(x):\n    'Doubles.'\n    x = float(x)\n    return ...", "not attempted"),
        ("def f(x):\n    if x:\n        return 2 * x\n    return ...", "passed the visible check"),
        ("def f(x):\n    return x", "not yet. Try again."),
        ("def f(x):\n    return x / 0", "not yet. ZeroDivisionError"),
    ],
)
def test_a_visible_check_reports_and_never_raises(answer, said, capsys):
    exec(
        f"{answer}\n@check\ndef _(f):\n    assert f(2) == 4, 'Try again.'", {"check": checks.check}
    )
    assert capsys.readouterr().out.startswith(f"f: {said}")


def in_a_thread(*arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(ml.sample_margin, *arguments).result()


@pytest.mark.parametrize("name", ["margin_lib", "margin_lib.geometry", "margin_lib.sample_margin"])
@pytest.mark.parametrize(
    "answer", [ml.sample_margin, functools.partial(ml.sample_margin), in_a_thread]
)
def test_every_route_to_a_forbidden_function_is_seen(name, answer):
    checks.forbid("f", name)
    with pytest.raises(checks.Forbidden, match="sample_margin"):
        checks.run(lambda f: f([[1]], [1], [1]), {"f": answer}, seed=0)


def test_the_library_earns_nothing_by_raising_the_expected_error():
    def rejects_zero(f):
        with pytest.raises(ValueError):
            f([[1]], [1], [0])

    checks.forbid("f", "margin_lib")
    with pytest.raises(checks.Forbidden):
        checks.run(rejects_zero, {"f": ml.sample_margin}, seed=0)


def test_the_check_and_other_answers_may_use_the_library():
    def test(f, g):
        assert f() == g([[2]], [1], [1]) == ml.sample_margin([[2]], [1], [1])

    checks.forbid("f", "margin_lib")
    checks.run(test, {"f": lambda: 2, "g": ml.sample_margin}, seed=0)


def test_a_misspelt_name_is_an_error():
    with pytest.raises(AttributeError):
        checks.forbid("f", "margin_lib.sample_margins")


def test_a_forbidden_module_is_not_loaded_and_importing_it_is_no_call(tmp_path, monkeypatch):
    (tmp_path / "a_solver.py").write_text("def solve():\n    return 1\nREADY = solve()")
    monkeypatch.syspath_prepend(tmp_path)
    checks.forbid("f", "a_solver")
    assert "a_solver" not in sys.modules
    checks.run(lambda f: f(), {"f": lambda: importlib.import_module("a_solver")}, seed=0)
    with pytest.raises(checks.Forbidden, match="a_solver.solve"):
        checks.run(lambda f: f(), {"f": sys.modules.pop("a_solver").solve}, seed=0)


def test_a_students_module_is_watched_while_it_loads(tmp_path, monkeypatch):
    call = "import margin_lib\nmargin_lib.sample_margin([[2]], [1], [1])"
    (tmp_path / "a_helper.py").write_text(call)
    monkeypatch.syspath_prepend(tmp_path)
    checks.forbid("f", "margin_lib")
    with pytest.raises(checks.Forbidden):
        checks.run(lambda f: f(), {"f": lambda: importlib.import_module("a_helper")}, seed=0)
