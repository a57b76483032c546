"""Lesson 15: Many classes."""

import itertools
from functools import cache
from typing import Any

import cvxpy as cp
import numpy as np
import pytest
from numpy.linalg import norm
from scipy import special
from scipy.optimize import approx_fprime, linprog
from scipy.special import log_softmax, softmax
from sklearn.datasets import load_digits

import margin_lib as ml
from margin_lib import datasets
from margin_lib.exercises import multiclass as check
from margin_lib.labs import multiclass as labs
from tests.exercises.verdicts import assert_teaches
from tests.labs.driving import drag
from tests.lessons.claims import claim
from tests.lessons.lesson_code import lesson_functions
from tests.questions.routes import (
    arrows,
    gradient,
    logistic,
    plain_points,
    root,
    route,
    sample,
    signed_distance,
    through_origin,
)

# The labs

TABLE_ROUTES = {
    "nearest_class": [("the weight vector of class 1", "1.4", "0.3")],
}


lesson = lesson_functions("15_multiclass")


def test_the_row_defeats_one_against_rest_and_not_the_three_scores():
    X, y = labs.row_of_clusters()
    with pytest.raises(ml.NotSeparable):
        ml.hard_margin(X, np.where(y == 1, 1, -1), intercept=True)
    assert (np.argmax([-X[:, 0] - 1, 0 * y, X[:, 0] - 1], axis=0) == y).all()


def test_the_goal_is_met_by_following_the_advice():
    lab = labs.nearest_class()
    assert "runner-up is class 1" in lab.scene.readout
    assert "more nearly" not in lab.scene.readout
    assert "more nearly along x" in drag(lab, "w1", (0.3, 2.0)).readout
    assert "straight towards w₀" in drag(lab, "w1", (-1, -0.5)).readout
    assert drag(lab, "w1", (1.4, 0.3)).success


def test_when_no_place_for_w1_is_enough_the_advice_is_about_class_2():
    lab = labs.nearest_class()
    drag(lab, "w2", (-1, -2))
    scene = drag(lab, "w1", (1.6, 0.3))
    assert "distance 2.06" in scene.readout and "line of class 2 nearer" in scene.readout
    assert drag(lab, "w2", (2.5, -2.5)).success


def test_a_tie_is_an_error_and_equal_gaps_have_no_single_runner_up():
    lab = labs.nearest_class()
    assert "is an error" in drag(lab, "x", (1.7, 1.5)).readout
    drag(lab, "x", (1.0, 0.0))
    assert "gaps are equal" in drag(lab, "w2", (0.5, -2)).readout


@pytest.mark.parametrize("seed", range(20))
def test_the_hard_margin_agrees_with_cvxpy_and_the_loss_brackets_its_margin(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(15, 3))
    y = (X @ rng.normal(size=(3, 4))).argmax(axis=1)
    V = cp.Variable((4, 3))
    own = np.eye(4)[y]
    true_scores = cp.sum(cp.multiply(own, X @ V.T), axis=1, keepdims=True)
    least = cp.Problem(cp.Minimize(cp.norm(V, "fro")), [true_scores - X @ V.T >= 1 - own]).solve()
    W = lesson.multiclass_hard_margin(X, y, 4)
    assert norm(W) == pytest.approx(least, rel=1e-5)

    L, _ = lesson.cross_entropy(5 * W, X, y)
    smoothed = -np.log(np.expm1(L))
    assert L <= 1 and smoothed <= 5 <= smoothed + np.log(2 * 15 * 3)


def test_the_loss_and_its_gradient():
    rng = np.random.default_rng(0)
    V = rng.normal(size=(4, 3))
    X = rng.normal(size=(9, 3))
    y = rng.integers(4, size=9)

    def loss(v):
        return -log_softmax(X @ v.reshape(4, 3).T, axis=1)[range(9), y].sum()

    total, gradient = lesson.cross_entropy(V, X, y)
    assert total == pytest.approx(loss(V))
    assert gradient.ravel() == pytest.approx(approx_fprime(V.ravel(), loss), abs=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_on_digits_descent_nears_the_hard_margin_and_becomes_too_confident(seed):
    X, y = load_digits(return_X_y=True)
    seen, validation, test = np.split(np.random.default_rng(seed).permutation(len(y)), [60, 560])
    W = lesson.multiclass_hard_margin(X[seen], y[seen], 10)
    V = lesson.descend(X[seen], y[seen], 10, 2000)
    assert (V * W).sum() > 0.98 * norm(V) * norm(W)

    correct = test[(X[test] @ W.T).argmax(axis=1) == y[test]]
    assert np.mean([lesson.runner_up_is_nearest(W, X[i], y[i]) for i in correct]) < 0.95

    T = lesson.best_temperature(V, X[validation], y[validation])
    before, after = (np.diff(lesson.reliability(V / t, X[test], y[test])) for t in (1, T))
    assert before.mean() < 0 and abs(after).mean() < abs(before).mean() / 2


@pytest.mark.parametrize("seed", range(5))
def test_each_step_raises_the_smoothed_margin_as_in_the_proof_of_convergence(seed):
    lesson = lesson_functions("15_multiclass")
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(6, 4))
    V = rng.normal(size=(3, 4))
    y = (X @ rng.normal(size=(4, 3))).argmax(axis=1)
    best = 1 / np.linalg.norm(lesson.multiclass_hard_margin(X, y, 3))
    square = (X**2).sum(axis=1).max()
    eta = 0.99 / (len(X) * square)
    for _ in range(1000):
        L, gradient = lesson.cross_entropy(V, X, y)
        V = V - eta * gradient
        gain = np.log(np.expm1(L) / np.expm1(lesson.cross_entropy(V, X, y)[0]))
        c = 1 - eta * square * min(len(X), L)
        assert gain >= c * best * np.linalg.norm(eta * gradient)


# The checks


def test_by_hand():
    scores = np.array([[3, 2], [3, 0], [0, 6]]) @ [5, 2]
    p = softmax(scores / 4)[0]
    wrong = {
        "not the lowest": (7, 1.4, p),
        "difference of two scores": (19, 1.4, p),
        "normalised margin": (0.525, 1.4, p),
        "Try the other class": (4, 2, p),
        "same class": (4, 0.8, p),
        "difference of weight vectors": (4, 1.11, p),
        "by T before": (4, 1.4, softmax(scores)[0]),
        "not multiply": (4, 1.4, softmax(scores * 4)[0]),
        "only for part (c)": (1, 1.4, p),
        "every class": (4, 1.4, 0.731),
        "exponentials": (4, 1.4, 0.413),
    }
    assert_teaches(check.by_hand, (scores[0] - scores[1], 1.4, round(p, 3)), wrong)


def by_linear_programs(W, x, y):
    """For each other class, minimise r over perturbations in [-r, r]^d that reach a tie."""
    d = len(x)
    box = np.column_stack([np.vstack([np.eye(d), -np.eye(d)]), -np.ones(2 * d)])
    return min(
        linprog(np.eye(d + 1)[d], [*box, [*v, 0]], [*[0] * 2 * d, -v @ x], bounds=(None, None)).fun
        for v in W[y] - np.delete(W, y, axis=0)
    )


def test_max_norm_radius():
    def radius(q, pick=lambda gaps, ratios: ratios.min()):
        def function(W, x, y):
            V = W[y] - np.delete(W, y, axis=0)
            return pick(V @ x, V @ x / np.linalg.norm(V, q, axis=1))

        return (function,)

    wrong = {
        "Euclidean": radius(2),
        "dual norm": radius(np.inf),
        "only at the runner-up": radius(1, lambda gaps, ratios: ratios[gaps.argmin()]),
        "farthest": radius(1, lambda gaps, ratios: ratios.max()),
        "Leave out": (lambda W, x, y: ((W[y] - W) @ x / abs(W[y] - W).sum(axis=1)).min(),),
    }
    assert_teaches(check.max_norm_radius, (by_linear_programs,), wrong)


def test_five_in_a_row():
    slopes = [0, 1, 2, 3, 4]
    wrong = {
        "no intercepts": (slopes, [0] * 5),
        "order of the slopes": ([1] * 5, [0, -1, -2, -3, -4]),
        "ties with": (slopes, [0, -1, -3, -6, -10]),
        "loses to": (slopes, [0, -0.5, -1, -1.5, -2]),
    }
    assert_teaches(check.five_in_a_row, (slopes, [0, -0.5, -2, -4.5, -8]), wrong)


@pytest.mark.parametrize("scale", [1e-9, 0.1, 0.7, 1e9])
def test_scale_neither_makes_nor_breaks_a_tie(scale):
    j = np.arange(5)
    assert check.five_in_a_row(scale * 2 * j, -scale * j**2).status == "Correct"
    assert "ties with" in check.five_in_a_row(scale * 2 * j, -scale * j * (j + 1)).message


# A second route to each answer of the questions


def first_class_margin(scores):
    return min(scores[0] - other for other in scores[1:])


def cross_entropy(scores):
    return np.log(np.exp(scores).sum()) - scores[0]


@route("multiclass.margin_and_radius")
def _(*n):
    W = np.reshape(n[3:9], (3, 2))
    x = np.array(n[9:11])
    margin = first_class_margin(W @ x)
    distance = min(signed_distance(x, 1, W[0] - w) for w in W[1:])
    assert not np.isclose(margin, distance)  # so confusing the two loses the mark
    yield from (margin, distance)


@route("multiclass.highest_score")
def _(panel, numbers):
    (scores,) = plain_points(panel) @ arrows(panel).T
    label = int(numbers[-1])
    margin, rival = min((scores[label] - scores[j], j) for j in range(3) if j != label)
    yield from ([f"class {rival}"], margin)


@route("multiclass.flaw_in_the_softmax")
def _(*, parts, said):
    a, b, c, d = parts
    yield special.softmax(np.log(a))[0]
    rest = np.log([(1 - said[0]) / 2] * 2)
    slope = gradient(lambda w: cross_entropy(np.r_[np.log(said[0]) + w @ b[:2], rest]), np.zeros(2))
    yield from (-b[2] * slope @ b[3:], gradient(cross_entropy, np.log(c))[1])
    yield first_class_margin(d[:6].reshape(3, 2) @ d[6:])


@route("multiclass.statements_on_scores")
def _(*, parts):
    a, b, (n, classes), d = parts
    yield first_class_margin((a[:3] + a[3]) * a[4])
    yield abs(signed_distance(b[4:], 1, b[:2] - b[2:4]))
    yield sum(rival != 0 for _, rival in itertools.product(range(int(n)), range(int(classes))))
    yield np.exp(cross_entropy(np.log(d)))


@route("multiclass.hard_margin_of_one_point")
def _(k, x1, x2, _):
    classes = np.eye(int(k))
    fit = through_origin([np.kron(classes[0] - other, [x1, x2]) for other in classes[1:]])
    yield from (fit.w[:2], fit.margin**2)


@route("multiclass.changing_the_temperature")
def _(old, *given, parts):
    *p, radius, new = given
    yield special.softmax(np.log(p) * old / new).max()
    yield signed_distance([parts[1][0] * radius, 1], 1, [old / new, 0])


@route("multiclass.margin_from_the_loss")
def _(k, exponential, n, *_):
    smoothed = root(lambda margin: logistic(np.array([margin])) - np.log(exponential))
    gaps = np.count_nonzero(np.tile(np.arange(k), int(n)))
    yield np.exp([smoothed, smoothed + np.log(2 * gaps)])


@route("multiclass.limit_of_descent")
def _(k, *n):
    X, y = sample(n[:6])
    classes = np.eye(int(k))
    pairs = [(x, int(own), j) for x, own in zip(X, y, strict=True) for j in range(int(k))]
    Z = [np.kron(classes[own] - classes[j], x) for x, own, j in pairs if j != own]
    W = through_origin(Z).w.reshape(-1, 2)
    yield W[0, 0] / W[1, 1]


# The simulated claims. Each seed is a random split of the digits, with a large problem to solve.

images, labels = datasets.real("digits")
SEEDS = 12


@cache
def split(seed: int) -> Any:
    seen, unseen = np.split(np.random.default_rng(seed).permutation(len(labels)), [300])
    return (images[seen], labels[seen]), (images[unseen], labels[unseen])


@cache
def hard_margin(seed: int) -> Any:
    return lesson.multiclass_hard_margin(*split(seed)[0], 10)


@cache
def descent(seed: int, steps: int) -> Any:
    return lesson.descend(*split(seed)[0], 10, steps)


def accuracy_and_confidence(V: np.ndarray, seed: int) -> tuple[float, float]:
    X, y = split(seed)[1]
    P = lesson.softmax(X @ V.T)
    return (P.argmax(axis=1) == y).mean(), P.max(axis=1).mean()


@claim("the runner-up is often not the nearest class", SEEDS)
def runner_up(seed: int) -> bool:
    W = hard_margin(seed)
    X, y = split(seed)[1]
    correct = np.flatnonzero((X @ W.T).argmax(axis=1) == y)
    return bool(np.mean([lesson.runner_up_is_nearest(W, X[i], y[i]) for i in correct]) < 0.9)


@claim("at T = 0.01, far more than 1% of the predictions above 0.99 are errors", SEEDS)
def too_confident(seed: int) -> bool:
    X, y = split(seed)[1]
    P = lesson.softmax(X @ hard_margin(seed).T / 0.01)
    sure = P.max(axis=1) > 0.99
    return np.mean(P.argmax(axis=1)[sure] != y[sure]) > 0.03


@claim("descent raises the normalised margin, and turns towards the hard margin", SEEDS)
def converges(seed: int) -> bool:
    W = hard_margin(seed)
    fits = [descent(seed, steps) for steps in (1000, 5000)]
    margins = [lesson.gaps(V, *split(seed)[0]).min() / norm(V) for V in fits]
    cosines = [(V * W).sum() / (norm(V) * norm(W)) for V in fits]
    return margins[0] < margins[1] and cosines[0] < cosines[1] and cosines[1] > 0.97


@claim("the accuracy hardly changes, but the confidence rises", SEEDS)
def confidence_rises(seed: int) -> bool:
    early, late = (accuracy_and_confidence(descent(seed, steps), seed) for steps in (1000, 5000))
    return abs(late[0] - early[0]) < 0.025 and late[1] > early[1] + 0.03


@claim("temperature scaling reduces the distance from the diagonal", SEEDS)
def temperature(seed: int) -> bool:
    V = descent(seed, 5000)
    X, y = split(seed)[1]
    best = lesson.best_temperature(V, X[:500], y[:500])
    before, after = (
        abs(np.diff(lesson.reliability(V / T, X[500:], y[500:]))).mean() for T in (1, best)
    )
    return after < before
