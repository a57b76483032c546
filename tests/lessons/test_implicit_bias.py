"""Lesson 9: Implicit bias."""

import math
import re
from itertools import product

import numpy as np
import pytest
from numpy.linalg import norm
from scipy.integrate import solve_ivp
from scipy.special import expit, softmax

import margin_lib as ml
from margin_lib import datasets
from margin_lib.exercises import implicit_bias as check
from margin_lib.labs import implicit_bias as labs
from tests.exercises.verdicts import assert_teaches
from tests.labs.driving import choose, drag
from tests.lessons.claims import claim
from tests.lessons.lesson_code import lesson_functions
from tests.questions.routes import (
    gradient,
    letters_where,
    logistic,
    only_point_for,
    plain_points,
    root,
    route,
    rows,
    sample,
    signed_distance,
    through_origin,
)

# The labs

TABLE_ROUTES = {
    "lower_the_loss": [("the weight vector", "0.7", "5")],
    "scrub_time": [("log₁₀ t", "15")],
}


X, y = labs.lopsided_sample()
Z = y[:, None] * X


def test_each_opening_line_separates_the_sample():
    for start in labs.STARTS.values():
        assert ml.training_error(X, y, labs.descend(Z, start, 30)[-1]) == 0


@pytest.mark.parametrize("start", [(0, 0), *product([-3, 3], repeat=2)], ids=str)
def test_the_goal_is_met_at_one_time_whatever_the_start(start):
    lab = labs.scrub_time()
    drag(lab, "start", start)
    assert [p for p in range(labs.LAST + 1) if choose(lab, "log₁₀ t", p).success] == [15]


@pytest.mark.parametrize("start", [(0.0, 0.0), (-3.0, 3.0), (3.0, -3.0)], ids=str)
def test_the_lab_agrees_with_every_step_taken_one_by_one(start):
    powers, path, _ = labs.trajectory(start)
    w = np.array(start)
    for t in range(1, 10_001):
        w = w + labs.ETA * (y / (1 + np.exp(y * (X @ w)))) @ X
        if t in (1, 10, 100, 1000, 10_000):
            found = path[abs(powers - np.log10(t)).argmin()]
            np.testing.assert_allclose(found, w, atol=1e-3 if t > 1000 else 1e-10)


@pytest.mark.parametrize("scale, first", [(1, 3), (1, 0), (10, 1), (0.1, 3)])
@pytest.mark.parametrize("start", [(0, 0), (-3, 3), (3, -3)], ids=str)
def test_the_flow_agrees_with_scipy(start, scale, first):
    powers = np.array([first, 4, 5, 14, 30])
    scaled = scale * Z
    w = labs.descend(scaled, start, 10**first)[-1]
    s = np.log(10) * powers

    def velocity(s, w):
        return labs.ETA * np.exp(s) * expit(-scaled @ w) @ scaled

    peer = solve_ivp(velocity, s[[0, -1]], w, "LSODA", s, rtol=1e-10, atol=1e-10)
    np.testing.assert_allclose(labs.flow(scaled, w, powers), peer.y.T, atol=1e-3 / scale)


def test_a_flow_that_cannot_be_followed_is_refused(monkeypatch):
    monkeypatch.setattr(labs, "MOST_FLOW_STEPS", 1000)
    with pytest.raises(ArithmeticError, match="separable"):
        labs.flow(np.array([[1.0], [-1.0]]), [0.5], [0, 30])
    with pytest.raises(ValueError, match="increasing"):
        labs.flow(Z, [0, 1], [5, 3])


def test_the_readout_says_on_which_side_of_the_goal_t_is():
    lab = labs.scrub_time()
    assert "gap 1.008%. The gap is still above" in choose(lab, "log₁₀ t", 14).readout
    assert "already below" in choose(lab, "log₁₀ t", 16).readout


def test_the_far_future_agrees_with_the_multipliers():
    """If w grows like w* ln t, then eta exp(-m_i) = alpha_i / t at each support vector."""
    fit = ml.hard_margin(X, y, intercept=False)
    w = np.linalg.solve(Z[fit.support], np.log(labs.ETA * 1e30 / fit.alpha[fit.support]))
    readout = choose(labs.scrub_time(), "log₁₀ t", 30).readout
    assert f"by gradient flow:  w = ({w[0]:.2f}, {w[1]:.2f})" in readout
    assert f"gap {1 - ml.sample_margin(X, y, w) / 0.6:.4%}" in readout


@pytest.mark.parametrize("seed", range(20))
def test_each_step_gains_what_the_proof_of_theorem_9_2_says(seed):
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(rng.integers(1, 8), 3))
    Z[:, 0] = abs(Z[:, 0]) + 0.1
    gamma = ml.hard_margin(Z, np.ones(len(Z)), intercept=False).margin
    c = rng.uniform(0.02, 0.98)
    eta = (1 - c) * 8 / np.linalg.norm(Z, 2) ** 2
    path = [np.zeros(3)]
    for _ in range(500):
        path.append(path[-1] + eta * expit(-Z @ path[-1]) @ Z)
    margins = np.array(path) @ Z.T
    M = -np.log(np.expm1(np.logaddexp(0, -margins).sum(axis=1)))
    assert (np.diff(M) >= c * gamma * np.linalg.norm(np.diff(path, axis=0), axis=1)).all()
    assert (
        margins.min(axis=1) >= c * gamma * np.linalg.norm(path, axis=1) - len(Z) * np.log(2)
    ).all()


def test_a_low_loss_inside_the_circle_needs_most_of_the_maximum_margin():
    lab = labs.lower_the_loss()
    margins = []
    X, y = labs.lopsided_sample()
    assert "no boundary" in drag(lab, "w", (0, 0)).readout
    for first in np.arange(-1, 3, 0.1):
        scene = drag(lab, "w", (first, 7))
        w = np.array(lab.state.w)
        assert np.linalg.norm(w) == pytest.approx(5)
        assert f"total loss {np.log1p(np.exp(-y * (X @ w))).sum():.3f}" in scene.readout
        if scene.success:
            margins.append(min(y * (X @ w)) / 5)
    assert len(margins) >= 5 and min(margins) > 0.8 * 0.6


# The checks


def test_by_hand():
    first = [1.5, 0.5]
    last = [1, 1]
    wrong = {
        "square of the singular": (8 / 5**0.5, first, last),
        "longest point": (2, first, last),
        "sum of the eigenvalues": (8 / 6, first, last),
        "margin is 0": (1.6, [3, 1], last),
        "not a mean": (1.6, [1 / 2, 1 / 6], last),
        "raises the loss": (1.6, [-1.5, -0.5], last),
        "labels matter": (1.6, [0.5, 0.5], last),
        "not a unit vector": (1.6, first, [0.707, 0.707]),
        "third point": (1.6, first, [0.5, 1]),
    }
    assert_teaches(check.by_hand, (1.6, (3 / 2, 1 / 2), np.ones(2)), wrong)


def test_steady_direction():
    def unit(v):
        return v / np.linalg.norm(v)

    wrong = {
        "rounded to 0": (lambda Z, w: unit(Z.T @ np.exp(-Z @ w)),),
        "raises the loss": (lambda Z, w: -unit(softmax(-Z @ w) @ Z),),
        "largest coefficient": (lambda Z, w: unit(softmax(Z @ w) @ Z),),
        "length 1": (lambda Z, w: np.exp(-Z @ w) @ Z,),
        "logistic": (lambda Z, w: unit(expit(-Z @ w) @ Z),),
    }
    assert_teaches(check.steady_direction, (lambda Z, w: unit(softmax(-Z @ w) @ Z),), wrong)


def test_certain_margin():
    wrong = {
        "a distance": (lambda L, length: -np.log(np.expm1(L)),),
        "rounds to 1": (lambda L, length: -np.log(np.exp(L) - 1) / length,),
        "only for large m": (lambda L, length: -np.log(L) / length,),
        "sign": (lambda L, length: np.log(np.expm1(L)) / length,),
    }
    right = (lambda L, length: (-L - math.log(-math.expm1(-L))) / length,)
    assert_teaches(check.certain_margin, right, wrong)


def test_a_domain_error_at_a_tiny_loss_is_explained():
    verdict = check.certain_margin(lambda L, length: -math.log(math.exp(L) - 1) / length)
    assert verdict.status == "Not yet" and "rounds to 1" in verdict.message


@pytest.mark.parametrize("scale", [1e-200, 0.1, 0.3, 1, 7, 1e200])
def test_outvoted_does_not_depend_on_scale_or_rounding(scale):
    def verdict(X):
        return check.outvoted(scale * np.array(X), [1, -1])

    assert verdict([[4, 1], [1, -1]]).status == "Correct"
    assert "no functional margin is below 0" in verdict([[0.1, 0.1], [0, 0.2]]).message
    assert "No line" in verdict([[0.1, 0.3], [0.3, 0.9]]).message
    assert "No line" in verdict([[0, 0], [1, 2]]).message


def test_outvoted():
    wrong = {
        "exactly two": ([[1, 0.2], [1, 0.3], [-1, 0.2]], [1, 1, 1]),
        "No line": ([[3, 0], [1, 0]], [1, -1]),
        "point away": ([[1, 0], [0, 1]], [1, 1]),
    }
    assert_teaches(check.outvoted, ([[2, 0.2], [-1, 0.2]], [1, 1]), wrong)


# A second route to each answer of the questions


@route("implicit_bias.first_step")
def _(*n):
    X, y = sample(n[:9])
    rate = n[9]
    slope = gradient(lambda w: logistic(y * (X @ w)), np.zeros(2))
    yield from (slope, -rate * slope)


@route("implicit_bias.limiting_direction")
def _(panel):
    fit = through_origin(plain_points(panel))
    yield letters_where(fit.alpha > 1e-9)
    yield fit.w / abs(fit.w[abs(fit.w) > 1e-9]).min()


@route("implicit_bias.flaw_in_a_step")
def _(rate, *, parts, said):
    (y, a, b), second, new, (*x, label, before) = parts
    yield gradient(logistic, np.array([y * (np.log(a) - np.log(b))]))
    yield gradient(lambda w: said[0] * y * w @ second[:2] + w @ second[2:], np.zeros(2))
    w = label * before * only_point_for(np.array(x))
    after = w - rate * said[1]
    yield from (after @ new - w @ new, label * after @ x)


@route("implicit_bias.statements_on_the_limit")
def _(_, *best, parts, texts):
    best = np.array(best)
    a, b, c, (_, angle, _, _) = parts
    yield from ((a[0] * best) @ a[1:3], signed_distance(b[:2], b[2], 100 * best))
    log_t = 60
    yield np.log(logistic(log_t * best @ c[:2]) / logistic(log_t * best @ c[2:4])) / log_t
    powers = [int(power) for power in re.findall(r"t = 10\^(.)", texts[3])]
    yield angle * np.log(10.0 ** powers[0]) / np.log(10.0 ** powers[1])


@route("implicit_bias.scaling_a_vector")
def _(*n):
    yield letters_where(logistic(1000 * rows(n[:4]) @ w) < 1e-9 for w in rows(n[4:]))


@route("implicit_bias.safe_learning_rate")
def _(*n, parts):
    largest = norm(rows(n[:6]), 2) ** 2
    yield from (root(lambda rate, c=c: 1 - rate * largest / 8 - c) for c in (0, parts[1][0]))


@route("implicit_bias.smoothed_margin")
def _(a, b):
    total = logistic(np.log([a, b]))
    yield from np.exp([total, root(lambda margin: logistic(np.array([margin])) - total)])


# The simulated claims. It draws nothing at random, so its claim on the digits is tried on random
# halves.


lesson = lesson_functions("09_implicit_bias", expit=expit)


@claim("Of the three methods, the one with steps in l_q has the widest l_q margin", seeds=30)
def each_norm_has_its_margin(seed: int) -> bool:
    X, y = datasets.digits(0, 1)
    rows = np.random.default_rng(seed).permutation(len(y))[:180]
    Z = (y[:, None] * X / 16)[rows]
    methods = lesson.coordinate, lesson.normalised, lesson.sign
    W = np.array([lesson.descend(Z, method, 10_000)[-1] for method in methods])
    smallest = (W @ Z.T).min(axis=1)
    winners = [np.argmax(smallest / norm(W, q, axis=1)) for q in (1, 2, np.inf)]
    return winners == [0, 1, 2]
