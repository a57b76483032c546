"""Lesson 6: Support vectors."""

from itertools import combinations

import numpy as np
import pytest
from numpy.linalg import norm
from scipy.optimize import linprog, minimize
from scipy.spatial import ConvexHull

import margin_lib as ml
from margin_lib.exercises import support_vectors as check
from margin_lib.labs import support_vectors
from margin_lib.scene import Text
from margin_lib.scene.drawing import number
from tests.exercises.verdicts import assert_hinted, assert_teaches
from tests.labs.driving import drag, press, send
from tests.labs.routes import PRESS
from tests.questions.routes import (
    gradient,
    labelled_points,
    letters_where,
    only_point_for,
    root,
    route,
    rows,
    sample,
    signed_distance,
    ticked,
)

# The labs

TABLE_ROUTES = {
    "close_the_gap": [
        ("the multiplier α₁", "1"),
        ("the multiplier α₂", "1"),
        ("the multiplier α₃", "0"),
    ],
    "hold_the_band": [(PRESS, "Remove point 4"), (PRESS, "Remove point 1")],
    "two_hulls": [("point 6,", "7", "3.5")],
}


def test_the_readout_gives_the_distance_from_a_corner_to_an_edge():
    # (4, 3) against the line through (3, 0) and (1.5, 3.5), which is 7 x + 3 y = 21.
    distance = (7 * 4 + 3 * 3 - 21) / np.hypot(7, 3)
    readout = support_vectors.two_hulls().scene.readout
    assert f"margin {distance / 2:.3f}" in readout and f"hulls {distance / 2:.3f}" in readout


def test_the_hulls_must_cross_without_holding_a_point_of_the_other_class():
    lab = support_vectors.two_hulls()
    assert drag(lab, "point-5", (7, 3.5)).success
    for within in (5.5, 3.5), (4, 3), (5.25, 2.75):  # inside, on a corner, on an edge
        scene = drag(lab, "point-5", within)
        assert "not separable" in scene.readout and not scene.success
    assert not drag(lab, "point-5", (3.5, 3)).success


@pytest.mark.parametrize("n", [1, 2, 3, 6])
def test_inside_agrees_with_a_linear_program(n):
    rng = np.random.default_rng(n)
    for _ in range(8):
        points, probes = rng.integers(0, 4, (2, 6, 2)).astype(float)
        averages = np.vstack([points[:n].T, np.ones(n)])
        expected = [linprog(np.zeros(n), A_eq=averages, b_eq=[*x, 1]).success for x in probes]
        assert support_vectors.inside(probes, support_vectors.hull(points[:n])).tolist() == expected


def test_only_a_and_d_meet_the_goal_of_removing_two():
    lab = support_vectors.hold_the_band()
    winners = []
    for first, second in combinations(range(14), 2):
        send(lab, "remove", handle=f"point-{second}")
        assert not lab.scene.success
        send(lab, "remove", handle=f"point-{first}")
        if lab.scene.success:
            winners.append((first, second))
        press(lab, "Reset")
    assert winners == [(0, 3)]


def test_the_hull_agrees_with_scipy():
    rng = np.random.default_rng(6)
    for _ in range(50):
        points = rng.integers(0, 8, (12, 2)) * 0.05
        found = support_vectors.hull(points)
        expected = points[ConvexHull(points).vertices]
        first = expected.tolist().index(found[0].tolist())
        assert found.tolist() == np.roll(expected, -first, axis=0).tolist()


def test_moving_a_far_point_does_not_hide_the_goal_and_the_readout_says_what_is_missing():
    lab = support_vectors.hold_the_band()
    assert "0 of A, B, C and D" in drag(lab, "point-8", (7, 5)).readout
    assert "1 of A, B, C and D" in drag(lab, "point-0", (5, 5)).readout
    assert drag(lab, "point-3", (0, 0)).success
    assert "other points still" in drag(lab, "point-8", (0, 4.5)).readout
    assert "inside the original band" in drag(lab, "point-8", (3, 2)).readout
    press(lab, "Reset")
    drag(lab, "point-0", (5, 5))
    assert "B alone" in drag(lab, "point-1", (6, 5)).readout


def test_two_points_each_have_a_multiplier_of_two_over_their_squared_distance():
    lab = support_vectors.hold_the_band()
    for row in 3, 0:
        send(lab, "remove", handle=f"point-{row}")
    texts = [shape.text for shape in lab.scene.panels[0].shapes if isinstance(shape, Text)]
    assert texts == ["B: α=0.4", "C: α=0.4"]  # B - C = (2, 1)
    assert "Σ α = 0.8 (half in each class),  ‖w‖² = 0.8" in lab.scene.readout


def set_multipliers(lab, alpha):
    for name, value in zip(support_vectors.MULTIPLIER_ROWS, alpha, strict=True):
        scene = drag(lab, name, (value, 0))
    return scene


def test_the_lower_bound_is_the_lowest_cost_that_a_search_finds():
    lab = support_vectors.close_the_gap()
    Z = np.array([(1, 0), (0, 1), (1, 1)])
    for alpha in np.random.default_rng(0).integers(0, 14, (10, 3)) / 10:
        lowest = minimize(lambda w, a: w @ w / 2 + a @ (1 - Z @ w), [0, 0], args=alpha).fun
        assert f"Lower bound {number(lowest)}," in set_multipliers(lab, alpha).readout


def test_the_gap_closes_only_when_the_inactive_constraint_has_no_multiplier():
    lab = support_vectors.close_the_gap()
    scene = set_multipliers(lab, (0.5, 0.5, 0.5))
    assert "gap 0.500" in scene.readout and "refund of 0.5" in scene.readout
    assert not scene.success
    assert not set_multipliers(lab, (1, 0.9, 0)).success
    assert set_multipliers(lab, (1, 1, -0.1)).success  # a multiplier stops at 0


# The checks


def test_from_the_hulls():
    wrong = {
        "half the distance": ([0.25, 0.25], -1),
        "length 1": ([0.707, 0.707], -1),
        "Scale it": ([2, 2], -1),
        "towards the positive": ([-0.5, -0.5], 1),
        "sign of b": ([0.5, 0.5], 1),
    }
    assert_teaches(check.from_the_hulls, ([0.5, 0.5], -1), wrong)


def test_dual_by_hand():
    wrong = {
        "by the labels": ([1, 0], [1, 0]),
        "factor 1/2": ([1.5, 1], [0.5, 1]),
        "no intercept": ([2, 2], [0, 2]),
        "never negative": ([3, -2], [1, 2]),
        "as a factor": ([3, 2], [5, -2]),
    }
    assert_teaches(check.dual_by_hand, ([3, 2], [1, 2]), wrong)


def test_by_hand():
    w = [0.5, 0]
    b = -1.5
    alpha = [0.125, 0.0938, 0.0313, 0]
    wrong = {
        "half the distance": ([0.25, 0], b, alpha),
        "has length 1": ([1, 0], b, alpha),
        "towards the positive": ([-0.5, 0], b, alpha),
        "need not be a data point": ([8 / 17, -2 / 17], b, alpha),
        "sign of b": (w, 1.5, alpha),
        "Scale them": (w, b, [1, 0.75, 0.25, 0]),
        "never negative": (w, b, [-1 / 8, 3 / 32, 1 / 32, 0]),
        "nearer end": (w, b, [1 / 8, 1 / 32, 3 / 32, 0]),
    }
    assert_teaches(check.by_hand, (w, b, alpha), wrong)


def test_ceiling():
    def distance(X, y, alpha):
        return norm(np.average(X, 0, alpha * (y > 0)) - np.average(X, 0, alpha * (y < 0)))

    wrong = {
        "half its width": (distance,),
        "half of the total": (lambda X, y, a: distance(X, y, a) / 4,),
        "only at the optimum": (lambda X, y, a: 1 / norm((a * y) @ X),),
        "add up to 1": (lambda X, y, a: norm((a * y) @ X) / 2,),
    }
    assert_teaches(check.ceiling, (lambda X, y, a: distance(X, y, a) / 2,), wrong)


def test_idle_on_the_edge():
    y = [1, -1, -1]
    wrong = {
        "all different": ([[0, 1], [0, 0], [0, 0]], y),
        "no band": ([[1, 0], [0, 0], [2, 0]], y),
        "outside the band": ([[0, 1], [0, 0], [1, -1]], y),
        "all three have": ([[0, 1], [-1, 0], [1, 0]], y),
    }
    assert_teaches(check.idle_on_the_edge, ([[0.4, 0.5], [0.1, 0.1], [0.5, -0.2]], y), wrong)
    for scale in 1e-6, 1e6:
        X = scale * np.array([[0, 1], [0, -1], [3, -1]])
        assert check.idle_on_the_edge(X, y).status == "Correct"


def test_find_the_flaws():
    wrong = {
        "claim 3": ([2, 3, 4, 6], 0.25),
        "hulls overlap": ([4, 6], 0.25),
        "from 1 to 6": ([0, 2], 0.25),
        "value in claim 4": ([2, 4, 6], 1 / 8),
        "empty": ([], 0.25),
        "half of": ([2, 4, 6], 0.354),
        "whole band": ([2, 4, 6], 0.5),
    }
    assert_teaches(check.find_the_flaws, ({6, 4, 2}, 0.25), wrong)


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (check.from_the_hulls, ((0.5, 0.5), [-1])),
        (check.by_hand, ([0.5, 0], -1.5, [0.125, 0.0938, 0.0313, 0])),
        (check.by_hand, ([0.5, 0], -1.5, [0.125, 0.0937, 0.0312, 0])),
    ],
)
def test_a_right_answer_in_another_style_passes(exercise, answer):
    assert exercise(*answer).status == "Correct", exercise(*answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (check.from_the_hulls, ([1, 1], -2), "right direction"),
        (check.dual_by_hand, ([1, 0.5], [0.5, 0.5]), "no term in"),
        (check.by_hand, ([0.5, 0], -1.5, [0.125, 0.094, 1 / 32, 0]), "it is rounded"),
    ],
)
def test_a_near_miss_gets_its_own_hint(exercise, answer, words):
    assert_hinted(exercise(*answer), words)


# A second route to each answer of the questions


def dual_objective(alpha, Z):
    """As the minimum of the Lagrangian, which is at w if its gradient at 0 is −w."""

    def lagrangian(w):
        return w @ w / 2 - alpha @ (Z @ w - 1)

    return lagrangian(-gradient(lagrangian, np.zeros(Z.shape[1])))


@route("support_vectors.dual_of_two_points")
def _(*n):
    fit = ml.hard_margin(*sample(n), intercept=True)
    yield from (fit.alpha[0], fit.w, fit.b)


@route("support_vectors.closest_hulls")
def _(panel):
    X, y = labelled_points(panel)
    fit = ml.hard_margin(X, y, intercept=True)
    assert letters_where(np.isclose(y * (X @ fit.w + fit.b), 1)) == letters_where(fit.alpha > 1e-9)
    yield from (letters_where(fit.alpha > 1e-9), fit.margin)


@route("support_vectors.flaw_in_the_intercept")
def _(*w, parts, said):
    w = np.array(w)
    a, new, (y, first), shift = parts
    b = said[0]
    yield from (root(lambda b: a[2] * (w @ a[:2] + b) - 1), np.r_[w, b] @ np.r_[new, 1])
    yield root(lambda second: y * (w @ [first, second] + b) - 1)
    X = np.outer([1 - b, -1 - b], only_point_for(w))
    yield ml.hard_margin(X + shift, [1, -1], intercept=True).b


@route("support_vectors.statements_on_the_dual")
def _(*, parts):
    a, b, c, d = parts
    yield root(lambda last: a[:4] @ np.r_[a[4:], last])
    signed = np.r_[b[5:7], -b[5:7].sum()]
    X = np.r_[b[:4], b[7:9]].reshape(3, 2)
    assert np.linalg.matrix_rank(np.c_[X, np.ones(3)]) == 3  # so every labelling is separable
    yield signed @ X
    yield ml.hard_margin(c.reshape(2, 2), [1, -1], intercept=True).margin ** 2
    yield norm(d[:2]) ** 2 / 2 - d[2]


@route("support_vectors.moving_the_boundary")
def _(w1, w2, b, x1, x2, y, *, parts):
    def margin(b):
        return signed_distance([x1, x2], y, [w1, w2], b)

    yield from (margin(b), root(lambda new: margin(new) - margin(b) - parts[1][0]))


@route("support_vectors.behind_the_nearest_point")
def _(*n):
    q, p, *X = rows(n)
    steps = np.linspace(0, 1, 200)[:, None]
    yield letters_where(norm(p + steps * (x - p) - q, axis=1).argmin() == 0 for x in X)


@route("support_vectors.bound_from_multipliers")
def _(*n):
    X, y = sample(n[:6])
    dual = dual_objective(np.array(n[6:]), y[:, None] * X)
    bound = root(lambda square: 1 / (2 * square) - dual, 1e-6)
    assert ml.hard_margin(X, y, intercept=False).margin ** 2 <= bound + 1e-6
    yield from (dual, bound)


@route("support_vectors.failed_condition")
def _(*n, options):
    X, y = sample(n[:9])
    w = np.array(n[9:11])
    alpha = np.array(n[11:])
    spare = ml.functional_margins(X, y, w) - 1
    slope = gradient(lambda v: v @ v / 2 - alpha @ (y * (X @ v) - 1), w)
    fails = [min(spare) < -1e-9, min(alpha) < 0, norm(slope) > 1e-6, norm(alpha * spare) > 1e-9]
    yield ticked(options[0], fails)


@route("support_vectors.reading_the_multipliers")
def _(*n):
    y = np.array(n[:5])
    alpha = np.r_[n[5:], root(lambda last: y @ np.r_[n[5:], last])]
    yield letters_where(abs(alpha) < 1e-9)
    # Put every signed point at the distance γ. The right γ gives each the functional margin 1.
    yield root(lambda gamma: (alpha @ np.full(5, gamma)) * gamma - 1, 0) ** 2
