"""Lesson 5: The perceptron."""

import math

import numpy as np
import pytest
from numpy.linalg import norm
from sklearn.linear_model import Perceptron
from sklearn.svm import SVC

import margin_lib as ml
from margin_lib import datasets
from margin_lib.exercises import perceptron as check
from margin_lib.labs import perceptron
from margin_lib.labs.perceptron import three_samples
from tests.exercises.verdicts import assert_hinted, assert_teaches
from tests.labs.driving import choose, controls, drag, press
from tests.lessons.claims import claim
from tests.questions.routes import (
    gradient,
    hinge,
    labelled_points,
    letters_where,
    root,
    route,
    sample,
    shown_weights,
)

# The labs

TABLE_ROUTES = {
    "step_through": [("point 4,", "-2.3", "2.8")],
    "where_it_stops": [("point 3,", "2", "-2")],
}


def test_stepping_follows_the_updates_worked_by_hand_and_halts_at_the_last():
    lab = perceptron.step_through()
    assert "w = (0.0, 0.0)" in choose(lab, "t", 0).readout
    # (1.4, -0.4) is added, and then the negative point (1.6, -2.2) scores 3.12.
    assert "from −3.12 to 4.28" in press(lab, "Step").readout
    assert "w = (−0.2, 1.8)" in press(lab, "Step").readout
    for _ in range(4):
        scene = press(lab, "Step")
    assert not controls(lab)["Step"].enabled
    assert lab.state.t == 6 and "No error is left" in scene.readout
    assert choose(lab, "t", perceptron.MOST_SHOWN).readout == scene.readout
    assert controls(lab)["t"].value == 6


def test_a_narrow_gap_meets_the_goal_and_more_points_or_no_gap_do_not():
    lab = perceptron.step_through()
    for label in ["Add +", "Add −"] * 5:
        assert not press(lab, label).success
    press(lab, "Reset")
    assert drag(lab, "point-3", (-2.3, 2.8)).success
    scene = drag(lab, "point-3", (-1.0, 2.8))
    assert "not separable" in scene.readout and not scene.success


@pytest.mark.parametrize("to", [(-2.8, 1.4), (-2.3, 2.8), (-3.0, 3.0)])
def test_the_length_of_w_is_drawn_between_its_bounds(to):
    shapes = drag(perceptron.step_through(), "point-3", to).panels[1].shapes
    drawn = {shape.label: np.array(shape.points) for shape in shapes}
    t, lengths = drawn["‖w‖"].T
    end, lower = drawn["γ* t"][-1]
    _, upper = drawn["R√t"][-1]
    assert (lower * t / end <= lengths + 1e-9).all()
    assert (lengths <= upper * np.sqrt(t / end) + 1e-9).all()


@pytest.mark.parametrize(("moved", "towards"), [(0, 1), (2, 1), (2, 3), (4, 1), (4, 3)])
def test_moving_a_point_up_to_the_other_class_meets_the_goal(moved, towards):
    lab = perceptron.step_through()
    start, end = lab.state.X[[moved, towards]]
    assert drag(lab, f"point-{moved}", (0.05 * start + 0.95 * end).round(1)).success


def test_both_margins_in_the_readout_agree_with_scikit_learn():
    lab = perceptron.where_it_stops()
    X = lab.state.X
    y = lab.state.y
    for peer in Perceptron(shuffle=False, tol=None), SVC(kernel="linear", C=1e6, tol=1e-9):
        margin = (y * peer.fit(X, y).decision_function(X)).min() / np.linalg.norm(peer.coef_)
        assert f"{margin:.3f}" in lab.scene.readout


@pytest.mark.parametrize("row", [2, 3, 4, 5])
@pytest.mark.parametrize("distance", [1.3, 2.0, 2.8])
def test_any_point_outside_the_band_and_close_to_the_line_meets_the_goal(row, distance):
    lab = perceptron.where_it_stops()
    line = lab.scene.readout.splitlines()[0]
    scene = drag(lab, f"point-{row}", lab.state.y[row] * np.array([distance, -distance]))
    assert scene.success and scene.readout.splitlines()[0] == line


def test_the_readout_says_which_half_of_the_goal_is_missing():
    lab = perceptron.where_it_stops()
    assert "No point is close enough" in drag(lab, "point-5", (-2.0, 1.0)).readout
    assert "maximum margin is below 1" in drag(lab, "point-5", (0.2, -0.3)).readout


def test_the_simple_bounds_fail_when_the_appended_constant_is_one():
    X, y = perceptron.three_samples()["C"]
    ratio = np.linalg.norm(X, axis=1).max() / ml.hard_margin(X, y, intercept=True).margin
    assert ml.perceptron(X, y, intercept=True).updates > ratio**2
    assert ml.perceptron(10 * X, y, intercept=True).updates > (2 * ratio) ** 2


def test_an_inseparable_sample_has_no_line():
    scene = drag(perceptron.where_it_stops(), "point-0", (-2.4, 0.0))
    assert "not separable" in scene.readout and not scene.success


# The checks


def test_by_hand():
    wrong = {
        "first epoch": (1, 0, 2),
        "Nothing has moved": (0, 0, 0),
        "both points wrong": (-2, 3, 13),
        "exactly on that boundary": (1, -1, 5),
        "Keep a table": (3, -4, 13),
        "Count each": (2, -3, 18),
    }
    assert_teaches(check.by_hand, ([2.0], -3, 13), wrong)


def test_find_the_flaws():
    wrong = {
        "very first point": ([3, 5, 6],),
        "claim 2": ([1, 2, 3, 5, 6],),
        "both distances": ([1, 5, 6],),
        "claim 4": ([1, 3, 4, 5, 6],),
        "each loss": ([1, 3, 6],),
        "doubled": ([1, 3, 5],),
        "from 1 to 6": ([0, 2, 4, 5],),
    }
    assert_teaches(check.find_the_flaws, ({6, 5, 3, 1},), wrong)


def test_repeats():
    def gap(w, x, y):
        return -y * (w @ x) / (x @ x)

    wrong = {
        "need not be enough": (lambda *a: int(gap(*a) >= 0),),
        "exactly on the boundary": (lambda *a: max(0, math.ceil(gap(*a))),),
        "never a negative": (lambda *a: math.floor(gap(*a)) + 1,),
        "towards zero": (lambda *a: max(0, int(gap(*a)) + 1),),
        "square": (lambda w, x, y: max(0, -y * (w @ x) // np.linalg.norm(x) + 1),),
        "not use the label": (lambda w, x, y: max(0, gap(w, x, 1) // 1 + 1),),
    }
    assert_teaches(check.repeats, (lambda *a: 0 if gap(*a) < 0 else int(gap(*a)) + 1,), wrong)
    by_norm = check.repeats(lambda w, x, y: max(0, -y * (w @ x) // np.linalg.norm(x) ** 2 + 1))
    assert by_norm.status == "Correct"


def test_tight():
    wrong = {
        "does not apply": ([[1, 0], [1, 0]], [1, -1]),
        "scores exactly 0": (np.diag([1, 1, 1, 1, 2]), np.ones(5)),
        "more dimensions": (np.eye(2), [1, 1]),
    }
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 6))).Q
    assert_teaches(check.tight, (3 * rotation, [1, -1] * 3), wrong)
    for scale in 1e-9, 0.1, 1e9:
        assert check.tight(scale * rotation, np.ones(6)).status == "Correct"


def repeats_by_loop(w, x, y):
    count = 0
    while y * (w @ x) <= 0:
        w = w + y * x
        count += 1
    return count


def repeats_with_a_loop_over_features(w, x, y):
    score = 0
    for weight, feature in zip(w, x, strict=True):
        score += weight * feature
    return max(0, math.floor(-y * score / sum(x**2)) + 1)


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (check.repeats, (repeats_with_a_loop_over_features,)),
    ],
)
def test_a_right_answer_in_another_style_passes(exercise, answer):
    assert exercise(*answer).status == "Correct", exercise(*answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (check.repeats, (repeats_by_loop,), "one at a time"),
        (check.by_hand, (3, -2, 12), "does reach"),
        (check.by_hand, (1, -1.5, 13), "never reaches"),
        (check.by_hand, (5, -5, 13), "Keep a table"),
        (check.find_the_flaws, ([2, 4],), "claims that are false"),
    ],
)
def test_a_near_miss_gets_its_own_hint(exercise, answer, words):
    assert_hinted(exercise(*answer), words)


# A second route to each answer of the questions


def visit(w, x, y):
    """A subgradient step on the perceptron loss. At 0, lean towards the side of an error."""
    return w - gradient(lambda v: max(0, 0.5 - y * v @ x), w).round()


@route("perceptron.one_epoch")
def _(_, *n):
    model = Perceptron(fit_intercept=False)
    moved = []
    w = np.zeros(2)
    for x, y in zip(*sample(n), strict=True):
        before = w
        w = model.partial_fit([x], [y], classes=[-1, 1]).coef_[0].copy()
        moved.append((w != before).any())
    yield from (letters_where(moved), w)


@route("perceptron.next_update")
def _(panel):
    X, y = labelled_points(panel)
    w = shown_weights(panel)
    wrong = ml.functional_margins(X, y, w) <= 0
    yield from (letters_where(wrong), w + y[wrong] @ X[wrong])


@route("perceptron.flaw_in_a_run")
def _(*, parts, said):
    a, b, c, d = parts
    w = said[0]
    yield visit(a[:2], a[2:4], a[4])
    yield from (max(0, -b[2] * w @ b[:2]), hinge(c[2], w @ c[:2]), visit(w, d[:2], d[2]) @ d[3:])


@route("perceptron.statements_on_runs")
def _(*, parts):
    (bound, R, gamma), b, c, d = parts
    yield (R * root(lambda first: first**2 - bound, 0) / gamma) ** 2
    yield sum([b[4] * b[2:4]] * int(b[1]) + [b[8] * b[6:8]] * int(b[5]))
    x = np.r_[c[3:5], 1]
    yield visit(c[:3], x, c[5]) @ x
    yield norm(np.c_[d[:6].reshape(2, 3), [d[6], d[6]]], axis=1).max() ** 2


@route("perceptron.two_bounds_on_the_length")
def _(R, gamma, _, t):
    along = 0
    length = 0
    history = []
    while along <= length + 1e-9:  # the longest w comes from updates at right angles
        history.append((along, length))
        along = along + gamma
        length = math.hypot(length, R)
    yield from (history[int(t)], len(history) - 1 - t)


@route("perceptron.appended_constant")
def _(a, y_a, b, y_b, c, _):
    X = np.array([[a, c], [b, c]])
    y = [y_a, y_b]
    margin = ml.sample_margin(X, y, np.linalg.solve(X, y))
    yield from (margin**2, (norm(X, axis=1).max() / margin) ** 2)


@route("perceptron.crossing_segments")
def _(*n):
    X, y = sample(n[:12])
    Z = y[:, None] * np.c_[X, np.ones(4)]
    yield Z[3] @ np.linalg.solve(Z[:3], n[12:])


# The simulated claims


@claim("In 200 orders: far fewer updates than the bound, a median margin near γ*/5, one near 0", 20)
def many_orders(seed: int) -> bool:
    images, labels = datasets.digits(0, 1)
    widest = ml.hard_margin(images, labels, intercept=False).margin
    bound = (np.linalg.norm(images, axis=1).max() / widest) ** 2
    rng = np.random.default_rng(seed)
    orders = [rng.permutation(len(labels)) for _ in range(200)]
    runs = [ml.perceptron(images, labels, intercept=False, order=order) for order in orders]
    shares = np.array([ml.sample_margin(images, labels, run.w) for run in runs]) / widest
    quick = max(run.updates for run in runs) < bound / 2
    return bool(quick and 0.15 < np.median(shares) < 0.25 and shares.min() < 0.02)


def updates_in_a_random_order(seed: int) -> dict[str, int]:
    rng = np.random.default_rng(seed)
    return {
        name: ml.perceptron(X, y, intercept=True, order=rng.permutation(len(y))).updates
        for name, (X, y) in three_samples().items()
    }


@claim("In a random order, sample A usually needs the fewest updates", share=0.6)
def a_is_quickest(seed: int) -> bool:
    updates = updates_in_a_random_order(seed)
    return updates["A"] < min(updates["B"], updates["C"])


@claim("Sample C is the slowest, although its gap is wide")
def c_is_slowest(seed: int) -> bool:
    updates = updates_in_a_random_order(seed)
    return updates["C"] > max(updates["A"], updates["B"])
