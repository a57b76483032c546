from fractions import Fraction

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import linprog

import margin_lib as ml
from margin_lib.geometry import separating_cone

X, Y = [[1, 0], [0, 1], [-1, -1]], [1, 1, -1]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def whole(shape):
    return arrays(int, shape, elements=st.integers(-5, 5))


labels = arrays(int, 4, elements=st.sampled_from([-1, 1]))


@seeded
@given(whole((4, 3)), labels, whole(3), st.integers(-5, 5))
def test_margins_agree_with_exact_arithmetic(X, y, w, b):
    exact = [
        int(label) * (sum(map(int.__mul__, x.tolist(), w.tolist())) + b)
        for x, label in zip(X, y, strict=True)
    ]
    assert ml.functional_margins(X, y, w, b).tolist() == exact
    assert ml.training_error(X, y, w, b) == Fraction(sum(m <= 0 for m in exact), 4)
    assume(w.any())
    signed_squares = [float(Fraction(m * abs(m), int(w @ w))) for m in exact]
    found = ml.geometric_margins(X, y, w, b)
    assert found * abs(found) == pytest.approx(signed_squares)
    assert ml.sample_margin(X, y, w, b) == found.min()


@pytest.mark.parametrize("scale", [1e-300, 1e-8, 1e8, 1e300])
def test_the_length_of_w_never_matters(scale):
    w = np.array([3.0, 4.0]) * scale
    assert ml.geometric_margins(X, Y, w, b=scale) == pytest.approx([0.8, 1.0, 1.2])
    assert ml.worst_perturbation([1, 0], 1, w) == pytest.approx([-0.36, -0.48])


@pytest.mark.parametrize(
    "y", [[1, 1, 0], [True, True, False], pd.Series([1.0, 1, -1], index=[7, 8, 9])]
)
def test_labels_and_arrays_of_any_kind(y):
    assert ml.functional_margins(pd.DataFrame(X), y, (3, 4)).tolist() == [3, 4, 7]


@pytest.mark.parametrize("p", [1, 1.001, 1.5, 2, 3, 50, np.inf])
@pytest.mark.parametrize("y", [1, -1])
def test_the_worst_perturbation_is_the_one_that_cvxpy_finds(p, y):
    rng = np.random.default_rng(0)
    w = np.append(rng.normal(size=4), 0)
    x, b = y * w + 0.1 * rng.normal(size=5), 0.1
    delta = cp.Variable(5)
    least = cp.Problem(
        cp.Minimize(cp.pnorm(delta, p, approx=False)), [y * (w @ (x + delta) + b) <= 0]
    )
    found = ml.worst_perturbation(x, y, w, b, p)
    assert np.linalg.norm(found, p) == pytest.approx(least.solve(solver=cp.CLARABEL), rel=1e-5)
    assert w @ (x + found) + b == pytest.approx(0, abs=1e-14)


def test_a_point_already_in_error_needs_no_push():
    assert ml.worst_perturbation([1, 0], -1, [3, 4]).tolist() == [0, 0]


@seeded
@given(whole((4, 2)), labels)
def test_the_cone_is_open_exactly_when_a_linear_program_is_feasible(X, y):
    width, middle = separating_cone(X, y)
    feasible = linprog([0, 0], -y[:, None] * X, -np.ones(4), bounds=(None, None)).success
    assert (width > 0) == feasible
    if not feasible:
        return
    for turn, inside in (0.49, True), (-0.49, True), (0.51, False), (-0.51, False):
        angle = middle + turn * width
        assert (ml.training_error(X, y, [np.cos(angle), np.sin(angle)]) == 0) == inside


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((X, [1, 2, 3], [1, 1]), "values 1, 2, 3"),
        ((X, [1, 0, -1], [1, 1]), "values -1, 0, 1"),
        ((X, ["a", "b", "a"], [1, 1]), "np.where"),
        ((X, [1, 1], [1, 1]), "3 rows"),
        ((X, [[1], [1], [-1]], [1, 1]), "flat list"),
        ((X, Y, [1, 1, 1]), "2 features"),
        ((X, Y, [0, 0]), "w is zero"),
        ((X, Y, [1, 1], [1, 2]), "b must be one number"),
        (([[1, np.nan]], [1], [1, 1]), r"X\[0, 1\] is nan"),
        (([[1, 2], [3]], [1, 1], [1, 1]), "rectangular"),
        (([[1j, 2]], [1], [1, 1]), "real numbers"),
        (([1, 2], [1, 1], [1]), "reshape"),
        (([], [], [1]), "empty"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ml.sample_margin(*arguments)


@pytest.mark.parametrize("p", [0.5, 0, np.nan, "2"])
def test_p_must_give_a_norm(p):
    with pytest.raises(ValueError, match="p must be"):
        ml.worst_perturbation([1, 0], 1, [3, 4], p=p)
