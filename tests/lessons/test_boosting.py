"""Lesson 14: Boosting."""

import math
from functools import cache
from itertools import product
from typing import Any

import cvxpy as cp
import numpy as np
import pytest
from numpy.linalg import norm
from scipy import optimize, stats
from scipy.optimize import linprog
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import AdaBoostClassifier

from margin_lib import datasets
from margin_lib.exercises import boosting as check
from margin_lib.labs import boosting as labs
from margin_lib.labs.boosting import adaboost, stumps
from tests.exercises.verdicts import assert_teaches
from tests.labs.driving import choose, drag, press
from tests.lessons.claims import claim
from tests.lessons.lesson_code import defined_in_lesson, lesson_functions
from tests.questions.routes import labelled_points, root, route, written_weights

# The labs

TABLE_ROUTES = {
    "close_the_gap": [
        ("share of h₁", "1"),
        ("share of h₃", "2"),
        ("share of x₄", "1"),
        ("share of x₁", "2"),
    ],
    "step_through": [("point 7,", "-1", "-2"), ("rounds", "100")],
}


PIXEL_THRESHOLDS = np.arange(0.5, 16, 3)


def best_margin(M):
    """1 / the least ℓ1 norm that gives every point a functional margin of 1."""
    return 1 / linprog(np.ones(M.shape[1]), A_ub=-M, b_ub=-np.ones(len(M))).fun


def random_task(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(20, 2))
    y = np.where(X.sum(axis=1) + rng.normal(size=20) > 0, 1, -1)
    return y[:, None] * labs.stumps(X, X.T)


@pytest.mark.parametrize("seed", range(20))
def test_the_theorems_hold(seed):
    M = random_task(seed)
    chosen, a, D = labs.adaboost(M, 100)
    margins = M[:, chosen] @ a
    best = best_margin(M)
    errors = 1 / (1 + np.exp(2 * a))
    assert np.exp(-margins).mean() == pytest.approx(np.prod(2 * np.sqrt(errors * (1 - errors))))
    assert best / 2 - np.log(len(M)) / a.sum() <= margins.min() / a.sum() <= best
    assert best <= (D @ M).max() + 1e-9


def test_the_coefficients_agree_with_scikit_learn():
    # On features of ±1 with these data, its trees choose the stumps of least weighted error.
    X = np.array([[1, 1, -1], [1, -1, -1], [1, -1, 1]])
    y = np.array([1, -1, 1])
    theirs = AdaBoostClassifier(n_estimators=12, random_state=0).fit(X, y)
    _, a, _ = labs.adaboost(y[:, None] * labs.stumps(X, np.array([-2, 0])), 12)
    assert 2 * a == pytest.approx(theirs.estimator_weights_)


class LeastErrorStump(ClassifierMixin, BaseEstimator):
    """scikit-learn's own stumps minimise the Gini impurity, and not the weighted error."""

    def fit(self, X, y, sample_weight):
        def error(rule):
            sign, pixel, threshold = rule
            return round(sample_weight[sign * np.sign(X[:, pixel] - threshold) != y].sum(), 9)

        self.classes_ = np.unique(y)
        self.rule_ = min(product([1, -1], range(X.shape[1]), PIXEL_THRESHOLDS), key=error)
        return self

    def predict(self, X):
        sign, pixel, threshold = self.rule_
        return sign * np.sign(X[:, pixel] - threshold)


def test_on_digits_the_vote_agrees_with_scikit_learn():
    X, y = datasets.digits(3, 8)
    theirs = AdaBoostClassifier(LeastErrorStump(), n_estimators=30).fit(X[::3], y[::3])
    H = labs.stumps(X, PIXEL_THRESHOLDS)
    chosen, a, _ = labs.adaboost((y[:, None] * H)[::3], 30)
    assert 2 * a == pytest.approx(theirs.estimator_weights_)
    assert (np.sign(H[:, chosen] @ a) == theirs.predict(X)).all()


def test_it_stops_at_a_perfect_stump_or_at_no_edge():
    assert labs.adaboost(np.array([[1.0, 1], [-1, 1]]), 5)[0] == [1]
    assert labs.adaboost(np.array([[1.0, -1], [-1, 1]]), 5)[0] == []


def test_the_opening_picture_stops_where_the_lesson_says():
    assert "After 7 rounds the training error is 0" in labs.first_rounds().description


def test_only_a_point_that_keeps_its_weight_can_meet_the_goal():
    lab = labs.step_through()
    assert "Which points still have weight" in choose(lab, "rounds", 200).readout
    M = labs.LABELS[:, None] * labs.stumps(labs.POINTS, labs.POINTS.T)
    heavy = labs.adaboost(M, 200)[2] > 0.01
    assert heavy.sum() == 5
    for row, label in enumerate(labs.LABELS):
        assert bool(drag(lab, f"point-{row}", (2.2 * label, 2.2 * label)).success) == heavy[row]
        press(lab, "Undo")


def test_the_goal_needs_enough_rounds_and_allows_one_move():
    lab = labs.step_through()
    assert "with more rounds" in drag(lab, "point-6", (-1, -2)).readout
    assert choose(lab, "rounds", 100).success
    scene = drag(lab, "point-0", (1, 2))
    assert not scene.success and "moved 2 points" in scene.readout


def test_the_lessons_adaboost_is_the_labs():
    M = random_task(0)
    written = defined_in_lesson("14_boosting", "adaboost")(M, 50)
    for theirs, ours in zip(written, labs.adaboost(M, 50), strict=True):
        assert theirs == pytest.approx(ours)


def test_the_gap_closes_only_with_the_best_vote_and_the_hardest_weights():
    assert best_margin(labs.SMALL_M) == pytest.approx(1 / 5)
    lab = labs.close_the_gap()
    drag(lab, "vote-0", (0, 1))
    assert not drag(lab, "vote-2", (2, 2)).success
    drag(lab, "weights-3", (3, 1))
    assert drag(lab, "weights-0", (0, 2)).success


# The checks


def test_by_hand():
    rounds = next(T for T in range(1000) if (2 * np.sqrt(0.4 * 0.6)) ** T < 1 / 100)
    assert_teaches(
        check.by_hand,
        (0.693, 0.25, rounds),
        {
            "factor ½": (np.log(4), 0.25, rounds),
            "add up to 1": (0.693, 0.2, rounds),
            "both errors together": (0.693, 0.5, rounds),
            "still above 1/n": (0.693, 0.25, rounds - 1),
            "square root": (0.693, 0.25, 113),
            "whole number": (0.693, 0.25, 225.6),
            "½ − ε": (0.693, 0.25, 53),
            "rounded": (0.69, 0.25, rounds),
        },
    )


def search(x, y, D, signs=(1, -1)):
    return min(D[np.where(x > t, s, -s) != y].sum() for t in [x.min() - 1, *x] for s in signs)


def between_neighbours(x, y, D):
    thresholds = np.unique(x)[:-1]
    return min(D[np.where(x > t, s, -s) != y].sum() for t in thresholds for s in (1, -1))


def by_position(x, y, D):
    order = x.argsort(kind="stable")
    return search(np.arange(len(x)), y[order], D[order])


def on_a_grid(x, y, D):
    thresholds = np.linspace(x.min() - 1, x.max() + 1, 1000)
    return min(D[np.where(x > t, s, -s) != y].sum() for t in thresholds for s in (1, -1))


def with_sign(x, y, D):
    return min(D[s * np.sign(x - t) != y].sum() for t in x for s in (1, -1))


def test_least_error():
    assert_teaches(
        check.least_error,
        (search,),
        {
            "predict −1 above": (lambda x, y, D: search(x, y, D, signs=[1]),),
            "Add up their weights": (lambda x, y, D: search(x, y, np.ones(len(x)) / len(x)),),
            "beyond all the points": (between_neighbours,),
            "predict +1 above": (lambda x, y, D: search(x, y, D, signs=[-1]),),
            "very close together": (on_a_grid,),
            "on the threshold": (with_sign,),
            "same x": (by_position,),
            "That is the edge": (lambda x, y, D: 1 - 2 * search(x, y, D),),
        },
    )


def test_no_edge():
    X, y = datasets.xor()
    assert_teaches(
        check.no_edge,
        (X, y),
        {
            "same place": ([[0, 0], [0, 0]], [1, -1]),
            "commoner label": (X[:3], y[:3]),
            "first feature gets 3 of your 4": ([[1, 0], [-1, 0], [0, 1], [0, -1]], [1, 1, -1, -1]),
            "second feature gets 2 of your 2": ([[0, 0], [0, 1]], [1, -1]),
        },
    )


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_no_edge_at_any_scale(scale):
    X, y = datasets.xor()
    assert check.no_edge(scale * X, y).status == "Correct"


def test_margins_of_a_vote():
    M = np.array([[1, 1, -1], [-1, 1, 1], [1, -1, 1]])
    chosen, a, _ = adaboost(M, 3)
    functional = M[:, chosen] @ a
    margins = functional / a.sum()
    wrong = {
        "functional margins": (functional, 2 / 3),
        "Euclidean": (functional / np.linalg.norm(a), 2 / 3),
        "not above it": (margins, 1 / 3),
    }
    assert_teaches(check.margins_of_a_vote, (margins, 2 / 3), wrong)


def test_best_vote():
    M = check.FIVE_POINTS
    ones = np.ones(5)
    solved = linprog(ones, A_ub=-M, b_ub=-ones)
    vote = solved.x
    weights = -solved.ineqlin.marginals
    wrong = {
        "can do better": (ones, weights),
        "do not yet prove": (vote, ones),
        "no negative": (-vote, weights),
    }
    assert_teaches(check.best_vote, (vote, weights), wrong)
    assert check.best_vote((vote / vote.sum()).round(3), weights).status == "Correct"


# A second route to each answer of the questions


def boost(weights, margins):
    """One round as an exact line search on the exponential loss: the new weights, and the loss."""
    step = optimize.brentq(lambda a: (weights * margins) @ np.exp(-a * margins), 0, 9)
    scaled = weights * np.exp(-step * margins)
    return scaled / scaled.sum(), scaled.sum()


@route("boosting.new_weights")
def _(n, k, _, *, parts):
    margins = np.where(np.arange(n) < k, -1, 1)
    weights, _ = boost(np.full(int(n), 1 / n), margins)
    repeated, new = map(int, parts[2])
    yield from (weights[0], weights[-1], weights[:repeated].sum() + weights[-new:].sum())


@route("boosting.best_stump")
def _(panel):
    X, y = labelled_points(panel)
    weights = written_weights(panel)
    errors = [(weights[s * y * (X[:, 0] - t) < 0].sum(), t) for t in X[:, 0] - 1 for s in (1, -1)]
    (error, threshold), (runner_up, _), *_ = sorted(errors)
    assert runner_up > error + 0.01
    yield from (threshold, error)


@route("boosting.flaw_in_a_round")
def _(error, _, *, parts, said):
    (y, weight, prediction), (a, b), shares, (rival,) = parts
    halves, _ = boost(np.array([error, 1 - error]), np.array([-1, 1]))
    raised, lowered = halves / [error, 1 - error]
    yield from (weight * (lowered if y == prediction else raised), a * raised / (b * lowered))
    yield halves @ shares
    yield np.dot([-1, 1], [rival, 100 - rival]) - np.dot([-1, 1], [said[2], 100 - said[2]])


@route("boosting.statements_on_votes")
def _(*_, parts):
    a, b, c, (errors, n) = parts
    yield from (a[6] * a[:3] @ a[3:6], np.average(b[6] * b[3:6], weights=b[:3]))
    edge = c[:5] @ np.where(np.isin(np.arange(1, 6), c[5:]), -1, 1)
    assert edge > 0  # a weak learner does better than guessing
    yield edge
    yield np.exp(2 * root(lambda step: errors * np.exp(step) - (n - errors) * np.exp(-step), 0, 9))


@route("boosting.errors_after_two_rounds")
def _(n, first, second, *_):
    factors = [boost(np.array([e, 1 - e]), np.array([-1, 1]))[1] for e in (first, second)]
    loss = math.prod(factors)
    yield from (loss, max(errors for errors in range(int(n)) if errors / n <= loss + 1e-9))


@route("boosting.margin_and_edge")
def _(parts):
    M = 1 - 2 * np.eye(3)
    a, D = parts
    lower = (M @ a).min() / norm(a, 1)
    upper = (D @ np.c_[M, -M]).max()
    assert lower <= 1 / 3 <= upper  # equal coefficients and equal weights both give 1/3
    yield from (lower, upper)


@route("boosting.bound_for_votes")
def _(_, __, *margins, parts):
    *margins, level = margins
    _, more, power = parts[1]
    yield stats.percentileofscore(margins, level, kind="weak") / 100
    yield (math.log(10 ** int(power)) / (100 * more) / (math.log(10) / 100)) ** 0.5


@route("boosting.half_the_best_margin")
def _(log, total, margin):
    yield root(lambda best: best / 2 - log / total - margin)


# The simulated claims. Each seed is one run, on its own random split.


lesson = lesson_functions("14_boosting", cp=cp)
THRESHOLDS = np.arange(0.5, 16, dtype=np.float64)


@cache
def threes_and_eights():
    images, labels = datasets.digits(3, 8)
    return labels[:, None] * stumps(images, THRESHOLDS)


@cache
def odd_and_even():
    images, digit = datasets.real("digits")
    return np.where(digit % 2, 1, -1)[:, None] * stumps(images, THRESHOLDS)


@cache
def run(seed: int, wrong: int = 0) -> Any:
    return lesson.run(threes_and_eights(), seed, wrong=wrong)


@cache
def two_votes(seed: int) -> Any:
    return lesson.two_votes(*run(seed))


@claim("after the last training error, the ℓ₁ margin rises")
def margin_rises(seed: int) -> bool:
    (_, before, _), (_, after, _) = lesson.first_and_last(*run(seed))
    return after > before


@claim("the test error usually falls", share=0.8)
def error_falls(seed: int) -> bool:
    (_, _, before), (_, _, after) = lesson.first_and_last(*run(seed))
    return after < before


@claim("after round 100 the mean test error stays level", seeds=5)
def level(seed: int) -> bool:
    runs = [run(each) for each in range(seed * 20, (seed + 1) * 20)]
    early, late = (
        np.mean([lesson.margins(test, chosen, a, t) <= 0 for _, test, chosen, a in runs])
        for t in (100, 1000)
    )
    return bool(abs(early - late) < 0.006)


@claim("most of the margins fall")
def most_fall(seed: int) -> bool:
    train, _, chosen, a = run(seed)
    fell = lesson.margins(train, chosen, a, 1000) < lesson.margins(train, chosen, a, 7)
    return fell.mean() > 0.5


@claim("with 20 wrong labels the margin rises, and usually so does the test error", 60, 0.7)
def wrong_labels(seed: int) -> bool:
    first, last = lesson.first_and_last(*run(seed, wrong=20))
    return last[1] > first[1] and last[2] > first[2]


@claim("the wrong labels get more than their share of the weight", seeds=30)
def weight_of_wrong_labels(seed: int) -> bool:
    _, _, D = lesson.adaboost(run(seed, wrong=20)[0], 1000)
    return D[:20].sum() > 0.2


@claim("on odd against even, later rounds usually lower the test error", seeds=30, share=0.8)
def harder_task(seed: int) -> bool:
    first, last = lesson.first_and_last(*lesson.run(odd_and_even(), seed, n=200))
    return last[1] > first[1] and last[2] < first[2]


@claim("AdaBoost comes close to the largest margin", seeds=60)
def close_to_the_best(seed: int) -> bool:
    boosted, widest = two_votes(seed)
    return 0.92 * widest[0] < boosted[0] < widest[0]


@claim("the linear program usually has a larger median margin, and far fewer stumps", 60, 0.8)
def larger_median(seed: int) -> bool:
    boosted, widest = two_votes(seed)
    return widest[1] > boosted[1] and widest[2] < 0.6 * boosted[2]


@claim("the linear program's mean test error is no lower than AdaBoost's", seeds=5)
def breiman(seed: int) -> bool:
    means = np.mean([two_votes(each) for each in range(seed * 20, (seed + 1) * 20)], axis=0)
    return bool(means[1, 3] >= means[0, 3])
