"""Lesson 1: Margins."""

from itertools import product

import numpy as np
import pytest
from numpy.linalg import norm

import margin_lib as ml
from margin_lib.exercises import margins as check
from margin_lib.labs import margins
from tests.exercises.verdicts import assert_teaches
from tests.labs.driving import controls, drag, press
from tests.questions.routes import (
    CIRCLE,
    labelled_points,
    letters_where,
    only_point_for,
    root,
    route,
    rows,
    sample,
    shown_weights,
    signed_distance,
)

# The labs

TABLE_ROUTES = {
    "close_the_cone": [("the negative point x₃", "2.2", "-0.2")],
    "turn_and_stretch": [("the weight vector w", "1", "1")],
}


def test_the_goal_depends_on_the_direction_of_w_alone():
    lab = margins.turn_and_stretch()
    assert drag(lab, "w", (0.1, 0.1)).success and drag(lab, "w", (2.5, 2.5)).success
    scene = drag(lab, "w", (1.5, 2.0))
    assert not scene.success and "sample margin 0.600" in scene.readout
    assert "1 of 3 points in error" in drag(lab, "w", (1, 0)).readout
    assert "no boundary" in drag(lab, "w", (0, 0)).readout


def test_the_cone_closes_exactly_on_the_closed_first_quadrant():
    lab = margins.close_the_cone()
    for x3 in product([-2, -0.05, 0, 0.05, 2], repeat=2):
        assert ("cone is empty" in drag(lab, "x3", x3).readout) == (min(x3) >= 0), x3
    assert "45.0° wide" in drag(lab, "x3", (1, -1)).readout


def test_the_goal_needs_a_narrow_cone_and_a_distant_point():
    lab = margins.close_the_cone()
    for x3, missing in ((2, 2), "empty"), ((2, -1), "too wide"), ((1, -0.1), "too near"):
        scene = drag(lab, "x3", x3)
        assert missing in scene.readout and not scene.success
    assert drag(lab, "x3", (2.2, -0.2)).success and drag(lab, "x3", (-0.3, 2.5)).success


def test_stretching_changes_only_the_functional_margins():
    lab = margins.turn_and_stretch()
    for button, first in ("Double w", 2.4), ("Halve w", 1.2), ("Halve w", 0.6):
        readout = press(lab, button).readout
        assert f"functional margins ({first}," in readout and "sample margin 0.316" in readout


def test_a_button_is_greyed_out_where_w_would_be_lost():
    lab = margins.turn_and_stretch()
    press(lab, "Double w")
    assert not controls(lab)["Double w"].enabled and controls(lab)["Halve w"].enabled
    for _ in range(5):
        readout = press(lab, "Halve w").readout
    assert "w = (0.075, 0.025) has functional margins (0.075, 0.025, 0.1)" in readout
    assert controls(lab)["Double w"].enabled and not controls(lab)["Halve w"].enabled


# The checks


def test_by_hand():
    wrong = {
        "smallest score": (-19, -19 / 13),
        "correct side": (3, 3 / 13),
        "not the average": (11, 11 / 13),
        "also depends on": (-3, -3),
        "square root": (-3, -3 / 169),
        "Euclidean": (-3, -3 / 17),
        "Keep the sign": (-3, 3 / 13),
    }
    assert_teaches(check.by_hand, (-3, -0.231), wrong)


def test_training_error():
    wrong = {
        "exactly on the boundary": (lambda X, y, w: np.mean(y * (X @ w) < 0),),
        "a count": (lambda X, y, w: np.sum(y * (X @ w) <= 0),),
        "classified correctly": (lambda X, y, w: np.mean(y * (X @ w) > 0),),
        "label is +1": (lambda X, y, w: np.mean(np.where(X @ w >= 0, 1, -1) != y),),
        "cannot divide": (lambda X, y, w: np.mean(y * (X @ w) / np.linalg.norm(w) <= 0),),
        "a single number": (lambda X, y, w: y * (X @ w) <= 0,),
    }
    assert_teaches(check.training_error, (lambda X, y, w: np.mean(np.sign(X @ w) != y),), wrong)


def test_false_confidence():
    wrong = {
        "does not separate": ([100, 0], [1, 1]),
        "edge of the cone": ([100, 100], [1, 1]),
        "directions are good": ([200, 1], [1, 1]),
    }
    assert_teaches(check.false_confidence, ([1, 500], [0.001, 0.002]), wrong)


def test_thin_cone():
    wrong = {
        "only a little": ([[1, 0], [1, 0.01]], [1, 1]),
        "cone is empty": ([[1, 1], [-2, -2]], [1, 1]),
        "at least 1": ([[0.1, 0], [-1, 0.01]], [1, 1]),
        "same label": ([[1, 0], [1, 0.01]], [1, -1]),
    }
    assert_teaches(check.thin_cone, ([[0, 3], [0.1, -2]], [-1, -1]), wrong)


@pytest.mark.parametrize("start", range(0, 360, 15))
def test_a_cone_of_exactly_five_degrees_is_not_less_than_five(start):
    for apart, status in (175, "Not yet"), (175.001, "Correct"):
        angles = np.radians([start, start + apart])
        points = np.column_stack([np.cos(angles), np.sin(angles)])
        assert check.thin_cone(points, [1, 1]).status == status


@pytest.mark.parametrize("scale", [1e-9, 0.1, 1e9])
def test_scaling_both_vectors_keeps_an_answer_that_is_exactly_on_the_limit(scale):
    assert check.false_confidence(scale * np.array([20_000, 100]), [scale] * 2).status == "Correct"


# A second route to each answer of the questions


@route("margins.both_margins")
def _(*n):
    X, y = sample(n[:9])
    yield ml.functional_margins(X, y, n[9:])
    yield ml.sample_margin(X, y, n[9:])


@route("margins.errors_in_a_picture")
def _(panel):
    margins = ml.geometric_margins(*labelled_points(panel), shown_weights(panel))
    yield letters_where(margins < 1e-9)
    yield letters_where(np.isclose(margins, margins[margins > 1e-9].min()))


@route("margins.flaw_in_margins")
def _(*w, parts, said):
    a, (c, k), pair, d = parts
    w = np.array(w)
    yield ml.functional_margins([a[:2]], a[2:], w)
    yield signed_distance(k * said[0] * only_point_for(w), 1, c * w)
    yield ml.functional_margins(*sample(pair), w).min()
    yield signed_distance(d[:2], d[2], w)


@route("margins.statements_on_margins")
def _(*w, parts):
    a, b, c, (v1, v2, first) = parts
    yield ml.functional_margins([a[1:3]], a[3:], a[0] * np.array(w))
    yield signed_distance(b[:2], b[2], w)
    yield ml.training_error(np.r_[c[:4], c[5:9]].reshape(4, 2), np.repeat(c[[4, 9]], 2), w)
    yield root(lambda second: v1 * first + v2 * second)


@route("margins.nearest_boundary_point")
def _(*n):
    w, x = rows(n)
    step = np.linalg.lstsq([w], [w @ x])[0]
    yield from (x - step, norm(step))


@route("margins.cone_of_separators")
def _(*n):
    known = rows(n[:4])
    W = rows(n[4:])
    margins = CIRCLE[(CIRCLE @ known.T > 1e-9).all(axis=1)] @ W.T  # on every possible signed point
    yield from (letters_where((margins > 0).all(axis=0)), letters_where((margins <= 0).all(axis=0)))


@route("margins.all_separators")
def _(*n):
    X, y = sample(n[:9])
    slopes = np.arange(-60, 61) / 12  # every end of an interval is one of these
    allowed = slopes[((y[:, None] * X) @ [np.ones(121), slopes] > -1e-9).all(axis=0)]
    yield allowed.min(), allowed.max()
