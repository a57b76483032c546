"""Lesson 7: The soft margin."""

import re

import numpy as np
import pytest
from numpy.linalg import norm
from sklearn.svm import SVC

import margin_lib as ml
from margin_lib import datasets
from margin_lib.exercises import soft_margin as check
from margin_lib.inputs import Array
from margin_lib.labs import soft_margin
from margin_lib.scene import Line
from tests.exercises.verdicts import assert_hinted, assert_teaches
from tests.labs.driving import choose, drag, send
from tests.labs.routes import PRESS
from tests.lessons.claims import claim
from tests.lessons.lesson_code import lesson_functions
from tests.questions.blind import numbers as numbers_in
from tests.questions.routes import (
    gradient,
    hinge,
    labelled_points,
    letters_where,
    root,
    route,
    sample,
    shapes,
    signed_distance,
    ticked,
)

# The labs

TABLE_ROUTES = {
    "capped_push": [(PRESS, "Relabel point 6")],
    "price_of_slack": [("point 1,", "0", "2"), ("C", "0.02")],
    "soft_or_hard": [("C", "20"), ("point 1,", "-1.7", "1.5")],
}


def figures(text):
    return [float(found) for found in re.findall(r"-?\d+\.\d+", text.replace("−", "-"))]


def libsvm(state):
    return SVC(kernel="linear", C=state.C, tol=1e-8).fit(state.X, state.y)


@pytest.mark.parametrize("make", [soft_margin.price_of_slack, soft_margin.capped_push])
def test_the_slider_alone_does_not_meet_the_goal(make):
    lab = make()
    assert not any(choose(lab, "C", C).success for C in soft_margin.PENALTIES.values)


@pytest.mark.parametrize(("C", "errors"), [(5.0, 0), (2.0, 1), (0.001, 8)])
def test_the_numbers_of_errors_that_the_lesson_quotes(C, errors):
    assert f"slack, {errors} in error" in choose(soft_margin.price_of_slack(), "C", C).readout


def test_most_points_can_have_slack_with_none_in_error():
    lab = soft_margin.price_of_slack()
    assert not drag(lab, "point-0", (0, 2)).success
    scene = choose(lab, "C", 0.02)
    assert scene.success and "12 of 17 points with slack, 0 in error" in scene.readout
    assert not choose(lab, "C", 0.001).success


@pytest.mark.parametrize("C", [0.1, 1.0, 100.0])
def test_the_readout_and_the_slack_lines_agree_with_libsvm(C):
    lab = soft_margin.price_of_slack()
    scene = choose(lab, "C", C)
    model = libsvm(lab.state)
    w = model.coef_[0]
    slack = np.maximum(0, 1 - lab.state.y * model.decision_function(lab.state.X))
    expected = [1 / np.linalg.norm(w), *w, model.intercept_[0], slack.sum()]
    assert figures(scene.readout) == pytest.approx(expected, abs=1e-3)

    (lines,) = (s for s in scene.panels[0].shapes if isinstance(s, Line) and s.label)
    edges = lines.points[1::3] @ w + model.intercept_
    assert edges == pytest.approx(lab.state.y[slack > 1e-4], abs=1e-4)


def test_a_support_vector_scores_beyond_one_only_past_the_far_edge():
    lab = soft_margin.capped_push()
    assert not drag(lab, "point-0", (4, 0)).success  # a large score, but no support vector
    scene = drag(lab, "point-0", (-3.5, -2))
    scores = libsvm(lab.state).decision_function(libsvm(lab.state).support_vectors_)
    assert scene.success
    assert figures(scene.readout)[-2:] == pytest.approx([scores.min(), scores.max()], abs=1e-3)


def test_relabelling_a_distant_point_meets_the_same_goal():
    lab = soft_margin.capped_push()
    send(lab, "relabel", handle="point-5")
    assert lab.scene.success


def test_a_narrow_gap_defeats_a_large_penalty():
    lab = soft_margin.soft_or_hard()
    assert "6.4. The two classifiers differ" in choose(lab, "C", 5).readout
    assert "are the same" in choose(lab, "C", 20).readout and not lab.scene.success
    assert drag(lab, "point-0", (-1.7, 1.5)).success
    assert not choose(lab, "C", 1).success
    choose(lab, "C", 20)
    scene = drag(lab, "point-0", (-2, 1))
    assert "not separable" in scene.readout and not scene.success


# The checks


def test_by_hand():
    slack = [0, 0.5, 0.5, 2.5]
    wrong = {
        "never negative": ([-1.5, 0.5, 0.5, 2.5], 9.5),
        "not at the boundary": ([0, 0, 0, 1.5], 9.5),
        "distances": (np.divide(slack, 5**0.5), 9.5),
        "includes b": ([0, 0, 2, 4], 9.5),
        "half of": (slack, 12),
        "not penalised": (slack, 10.625),
        "not its mean": (slack, 4.25),
        "multiplied by C": (slack, 6),
    }
    assert_teaches(check.by_hand, (slack, 9.5), wrong)


def test_pegasos_by_hand():
    first = [1.25, -0.5]
    second = [1, -0.4]
    wrong = {
        "classified correctly": ([0.75, -0.75], second),
        "shrinks w": ([1.5, -0.75], second),
        "Check the sign": ([0.25, -1], second),
        "not 1/t": ([1.125, -0.75], second),
        "remains": (first, first),
        "changes at t = 5": (first, [0.9375, -0.375]),
        "second point": (first, [1.8, 0]),
    }
    assert_teaches(check.pegasos_by_hand, (first, second), wrong)


def test_intercepts():
    def corners(X, y, alpha):
        return y - X @ ((alpha * y) @ X)

    def by_trying_every_corner(X, y, alpha, C):
        b = corners(X, y, alpha)
        slack = np.maximum(0, y * (b - b[:, None])).sum(axis=1)
        best = b[slack < slack.min() + 1e-9]
        return best.min(), best.max()

    def support_only(X, y, alpha, C):
        b = corners(X, y, alpha)
        lower = (alpha > 0) & ((y < 0) | (alpha < C))
        upper = (alpha > 0) & ((y > 0) | (alpha < C))
        return b[lower].max(), b[upper].min()

    def loosest(X, y, alpha, C):
        b = corners(X, y, alpha)[alpha > 0]
        return b.min(), b.max()

    wrong = {
        "lowest intercept first": (lambda *case: by_trying_every_corner(*case)[::-1],),
        "midpoint": (lambda *case: np.mean(by_trying_every_corner(*case)),),
        "bounds b too": (support_only,),
        "tightest": (loosest,),
    }
    assert_teaches(check.intercepts, (by_trying_every_corner,), wrong)


def test_dearer_and_worse():
    X = [[-4], [0], [3], [1], [4], [5]]
    y = [1, 1, 1, -1, -1, -1]
    wrong = {
        "smaller one first": (X, y, 100, 0.01),
        "separates your sample": ([[0], [1]], [1, -1], 0.01, 100),
        "outermost points": (X, y, 10, 100),
        "five points on a line": (np.hstack([X, X]), y, 10, 100),
    }
    assert_teaches(check.dearer_and_worse, (X, y, 0.05, 100), wrong)


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
@pytest.mark.parametrize("sixth, works", [(4, 0), (5, 0), (5.1, 1), (6.9, 1), (7, 0), (9, 0)])
def test_the_sixth_point_works_exactly_where_the_exercise_s_reasoning_says(sixth, works, scale):
    X = scale * np.array([[-3], [-2], [1], [-1], [2], [sixth]])
    y = [-1, -1, -1, 1, 1, 1]
    verdict = check.dearer_and_worse(X, y, 0.001 / scale**2, 10 / scale**2)
    assert (verdict.status == "Correct") == works


def test_find_the_flaws():
    wrong = {
        "claim 5": ([1, 2, 4, 5, 6], 0.125),
        "negative slack": ([1, 2, 4], 0.125),
        "into a length": ([1, 2, 4, 6], 0.5),
        "longer w": ([1, 2, 4, 6], 2),
        "half-width": ([1, 2, 4, 6], 0.25),
    }
    assert_teaches(check.find_the_flaws, ((6, 4, 2, 1), 1 / 8), wrong)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (check.by_hand, ([0, 0.5, 1.5, 0], 6.5), "by its label"),
        (check.pegasos_by_hand, ([4 / 3, -1 / 3], [1, -0.25]), "t = 4, and not 3"),
        (check.find_the_flaws, ([1, 2, 4, 6], 0.13), "it is rounded"),
    ],
)
def test_a_near_miss_gets_its_own_hint(exercise, answer, words):
    assert_hinted(exercise(*answer), words)


# A second route to each answer of the questions


@route("soft_margin.slack_and_objective")
def _(*n):
    X, y = sample(n[:9])
    w = np.array(n[9:11])
    b, C = n[11:]
    slacks = [hinge(label, w @ x + b) for x, label in zip(X, y, strict=True)]
    yield from (slacks, w @ w / 2 + C * sum(slacks))


@route("soft_margin.slack_in_a_picture")
def _(panel, text):
    sides = {"right of": (1, 0), "left of": (-1, 0), "above": (0, 1), "below": (0, -1)}
    (normal,) = [np.array(normal) for words, normal in sides.items() if words in text]
    middle, *edges = [normal @ line.points[0] for line in shapes(panel, Line)]
    X, y = labelled_points(panel)
    slacks = np.maximum(0, 1 - y * (X @ normal - middle) / (max(edges) - middle)).round(9)
    yield from (letters_where(slacks), slacks.sum())


@route("soft_margin.flaw_in_the_objective")
def _(w1, w2, b, *, parts, said):
    *points, (rest, C) = parts
    first, second, third = (hinge(y, w1 * x1 + w2 * x2 + b) for x1, x2, y in points)
    yield from (first, second, said[0] + said[1] + third)
    yield norm([w1, w2]) ** 2 / 2 + C * (said[2] + rest)


@route("soft_margin.statements_on_the_penalty")
def _(C, w1, w2, b, *, parts):
    w = np.array([w1, w2])
    a, second, c, (n, other) = parts
    yield -gradient(lambda m: C * max(0, 1 - m[0]), np.array([a[2] * (w @ a[:2] + b)]))
    yield C * hinge(second[2], w @ second[:2] + b)
    yield abs(signed_distance(c[:2], 1, w, b - c[2]))
    yield root(lambda lam: (lam / 2) / (1 / n) - 0.5 / other)  # equal ratios of the two terms


@route("soft_margin.errors_from_the_objective")
def _(n, half_width, C, objective):
    def cheapest(errors):
        return (1 / half_width) ** 2 / 2 + C * hinge(1, np.zeros(errors)).sum()

    yield max(errors for errors in range(int(n)) if cheapest(errors) <= objective)


@route("soft_margin.free_and_bounded")
def _(C, *alpha):
    # A multiplier is minus a subgradient of C times the hinge loss, at the point's margin.
    margins = np.arange(-2, 4)
    costs = C * hinge(1, margins)
    possible = [margins[costs + a * margins == min(costs + a * margins)] for a in alpha]
    yield ticked("PQRST", [list(each) == [1] for each in possible])
    yield ticked("PQRST", [min(each) <= 0 for each in possible])


@route("soft_margin.changing_the_penalty")
def _(old, square, slack, *, parts, options):
    def is_possible(option):
        (new,) = parts[0]
        other_square, other_slack = numbers_in(option)
        change = np.array([(other_square - square) / 2, other_slack - slack])
        return change @ [1, old] >= 0 >= change @ [1, new]  # each is optimal for its own C

    yield ticked(options[0], map(is_possible, options[0]))
    *alpha, k = parts[1]
    # Two points whose multipliers are the largest one.
    X = np.array([[0], [(2 / max(alpha)) ** 0.5]])
    yield ml.hard_margin(X / k, [1, -1], intercept=True).alpha.max()


@route("soft_margin.step_of_pegasos")
def _(lam, rate, w1, w2, x1, x2, y, *, parts):
    w = np.array([w1, w2])
    _, smaller, closer = parts[1]
    yield w - rate * gradient(lambda v: lam * v @ v / 2 + hinge(y, v @ [x1, x2]), w)
    yield (lam * 0.01) / (lam / smaller * 0.01 / closer)


# The simulated claims, on other random folds and splits of the tumours.


lesson = lesson_functions("07_soft_margin")
TUMOURS, LABELS = datasets.breast_cancer()
SCALED = lesson.standardise(TUMOURS, like=TUMOURS)
LAMBDA = 0.01


def objective(w: Array) -> float:
    return float(LAMBDA * (w @ w) / 2 + np.maximum(0, 1 - LABELS * (SCALED @ w)).mean())


@claim("The objective of Pegasos approaches the exact minimum", seeds=20)
def pegasos_approaches(seed: int) -> bool:
    few, more, most = (
        objective(lesson.pegasos(SCALED, LABELS, LAMBDA, steps, np.random.default_rng(seed)))
        for steps in (100, 1000, 100_000)
    )
    exact = ml.soft_margin(SCALED, LABELS, C=1 / (len(LABELS) * LAMBDA), intercept=False)
    return few > more > most and most < 1.05 * objective(exact.w)


@claim("The cross-validation error is higher for a very small or a very large C than at 0.1", 20)
def falls_and_rises(seed: int) -> bool:
    order = np.random.default_rng(seed).permutation(len(LABELS))
    small, middle, large = (
        lesson.cross_validate(TUMOURS[order], LABELS[order], C) for C in (1e-4, 0.1, 1e5)
    )
    return bool(small > middle < large)


@claim("Over ten splits, the hard margins have about twice the test error of the soft one", 3)
def about_twice(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    results = []
    for _ in range(10):
        aside = rng.permutation(len(LABELS)) < 169
        rest = TUMOURS[~aside], LABELS[~aside]
        best = min(10.0 ** np.arange(-3, 6, 2), key=lambda C: lesson.cross_validate(*rest, C))
        raw = ml.hard_margin(*rest, intercept=True)
        raw_error = ml.training_error(TUMOURS[aside], LABELS[aside], raw.w, raw.b)
        scaled_errors = [lesson.held_out_error(TUMOURS, LABELS, aside, C) for C in (None, best)]
        results.append([raw_error, *scaled_errors])
    *hard, soft = np.mean(results, axis=0)
    return all(1.5 < error / soft < 2.75 for error in hard)
