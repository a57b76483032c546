"""Lesson 2: Maximum margin, minimum norm."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.linalg import norm

import margin_lib as ml
from margin_lib.exercises import max_margin_min_norm as check
from margin_lib.labs import max_margin_min_norm as labs
from margin_lib.scene.shapes import Area, Line
from tests.exercises.verdicts import assert_hinted, assert_teaches
from tests.labs.driving import drag
from tests.lessons.claims import claim
from tests.questions.routes import (
    equation,
    is_separable,
    letters_where,
    only_point_for,
    root,
    route,
    rows,
    sample,
    shapes,
    signed_distance,
    through_origin,
)

# The labs

TABLE_ROUTES = {
    "shrink_w": [("the weight vector w", "0.5", "1")],
    "touch_the_walls": [("point 3,", "-0.4", "-0.4")],
}


def test_w_must_be_both_short_and_feasible():
    lab = labs.shrink_w()
    scene = drag(lab, "w", (0.5, 1.0))
    assert scene.success and "‖w‖ = 1.118" in scene.readout and "0.894" in scene.readout
    assert not drag(lab, "w", (0.6, 1.0)).success
    scene = drag(lab, "w", (0.45, 1.0))
    assert not scene.success and "not feasible, because of x₁" in scene.readout


def test_the_goal_needs_exactly_one_active_constraint():
    lab = labs.touch_the_walls()
    scene = drag(lab, "point-2", (-0.5, -0.5))
    assert not scene.success and "x₁ and x₂ and x₃" in scene.readout
    scene = drag(lab, "point-2", (-0.4, -0.4))
    assert scene.success and "w* = (1.250, 1.250)" in scene.readout
    assert "outside the picture" in drag(lab, "point-2", (-0.1, -0.1)).readout
    assert "not separable" in drag(lab, "point-2", (1, 1)).readout


# The checks


def test_by_hand():
    wrong = {
        "not feasible": ([1 / 4, 1 / 3], 2.4),
        "no constraint is active": ([1, 1], 0.7),
        "move along": ([1 / 3, 1 / 3], 2.1),
        "not a unit vector": ([0.555, 0.832], 2.22),
        "its length": ([0.25, 0.375], 0.451),
        "whole band": ([0.25, 0.375], 4.44),
    }
    assert_teaches(check.by_hand, ([0.25, 0.375], 2.22), wrong)


def test_shortest_multiple():
    wrong = {
        "has length 1. It": (lambda X, y, w: w / norm(w),),
        "geometric margin": (lambda X, y, w: w / min(y * (X @ w) / norm(w)),),
        "farthest point": (lambda X, y, w: w / max(y * (X @ w)),),
        "Use the labels": (lambda X, y, w: w / min(X @ w),),
        "the factor": (lambda X, y, w: 1 / min(y * (X @ w)),),
    }
    assert_teaches(check.shortest_multiple, (lambda X, y, w: list(w / np.abs(X @ w).min()),), wrong)


def test_two_interpolators():
    wrong = {
        "both constraints": ([[1, 0], [0, 1]], [1, -1]),
        "one line": ([[1, 0], [2, 0]], [1, 1]),
        "exactly two": ([[1, 0], [0, 1], [-1, -1]], [1, 1, -1]),
    }
    assert_teaches(check.two_interpolators, ([[0, 1], [1, -5]], [1, -1]), wrong)


@pytest.mark.parametrize("scale", [1e-9, 0.1, 1e9])
def test_a_constraint_that_is_only_just_active_is_active_at_any_scale(scale):
    turn = scale * np.array([[0.6, 0.8], [-0.8, 0.6]])
    assert check.two_interpolators([[1, 0], [1, 3]] @ turn, [1, 1]).status == "Not yet"
    assert check.two_interpolators([[1, 0], [1.01, 3]] @ turn, [1, 1]).status == "Correct"


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (check.by_hand, ([[Fraction(1, 4)], [Fraction(3, 8)]], 2.22)),
    ],
)
def test_a_right_answer_in_another_style_passes(exercise, answer):
    assert exercise(*answer).status == "Correct", exercise(*answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (check.by_hand, ([0.2, 0.4], 5**0.5), "not feasible"),
        (check.by_hand, ([0.25, 0.375], 2.2), "The margin may be right"),
        (check.by_hand, ([0.25, 0.375], 0.45), "that is its length"),
    ],
)
def test_a_near_miss_gets_its_own_hint(exercise, answer, words):
    assert_hinted(exercise(*answer), words)


# A second route to each answer of the questions


def shortest_multiple(v, Z, level=1):
    return root(lambda t: min(Z @ (t * v)) - level) * v


@route("max_margin_min_norm.solve_by_hand")
def _(*n):
    X, y = sample(n[:12])
    fit = ml.hard_margin(X, y, intercept=False)
    yield from (fit.w, letters_where(np.isclose(y * (X @ fit.w), 1)), fit.margin**2)


@route("max_margin_min_norm.nearest_feasible_vector")
def _(panel):
    Z = np.array([normal / level for normal, level in map(equation, shapes(panel, Line))])
    assert (np.array(shapes(panel, Area)[0].points) @ Z.T > 1 - 1e-9).all()
    fit = through_origin(Z)
    yield from (fit.w, fit.margin**2)


@route("max_margin_min_norm.flaw_in_rescaling")
def _(v1, v2, _, *, parts, said):
    points, (*edges, x1, x2), scaled, last = parts
    X, y = sample(points)
    u = said[0]
    Z = np.array([only_point_for(u)])
    yield shortest_multiple(np.array([v1, v2]), y[:, None] * X)
    yield min(abs(signed_distance([x1, x2], 1, u, -edge)) for edge in edges)
    yield shortest_multiple(u, scaled[0] * Z, scaled[1])
    yield max(ml.sample_margin([[m / size]], [1], [size]) for size, m in last.reshape(2, 2).T)


@route("max_margin_min_norm.statements_on_the_solution")
def _(_, *, parts):
    a, b, c, (w1, w2, first, y) = parts
    yield through_origin([a[2] * only_point_for(a[:2])]).margin
    yield np.linalg.lstsq([b[:2]], b[2:3])[0] @ b[3:]
    yield norm(shortest_multiple(c[:3], np.array([c[3] * only_point_for(c[:3])]))) ** 2
    yield (root(lambda second: y * (first * w1 + second * w2) - 1))


@route("max_margin_min_norm.two_feasible_vectors")
def _(*n):
    fit = through_origin([np.linalg.solve(rows(n), [1, 1])])  # the hardest sample that allows both
    yield from (fit.w, fit.margin**2)


@route("max_margin_min_norm.adding_a_point")
def _(*n):
    w = np.array(n[:2])
    X, y = sample(n[2:])

    def changes(z):
        return not is_separable([w, z]) or not np.allclose(through_origin([w / (w @ w), z]).w, w)

    yield letters_where(map(changes, y[:, None] * X))


# The simulated claims


@claim("In the plane, usually only one or two constraints are active, however large the sample is")
def few_active(seed: int) -> bool:
    X = np.random.default_rng(seed).normal(size=(500, 2))
    return len(ml.hard_margin(X, np.sign(X[:, 0]), intercept=False).on_margin) <= 2
