"""Lesson 16: Neural networks."""

from functools import cache
from typing import Any

import numpy as np
import pytest
from numpy.linalg import norm
from scipy import optimize
from scipy.optimize import approx_fprime, linprog

from margin_lib import datasets
from margin_lib.exercises import neural_networks as check
from margin_lib.labs import neural_networks as labs
from tests.exercises.verdicts import assert_teaches
from tests.labs.driving import choose, drag, press
from tests.labs.routes import PLAY
from tests.lessons.claims import claim
from tests.lessons.lesson_code import lesson_functions
from tests.questions.routes import (
    CIRCLE,
    arrows,
    gradient,
    network,
    only_point_for,
    plain_points,
    root,
    route,
    sample,
)

# The labs

TABLE_ROUTES = {
    "build_a_network": [
        ("input weights of neuron 1", "-0.7", "0.7"),
        ("input weights of neuron 2", "0.7", "-0.7"),
        ("input weights of neuron 3", "0.7", "0.7"),
        ("input weights of neuron 4", "-0.7", "-0.7"),
    ],
    "train_a_network": [
        ("point 3,", "1", "-0.9"),
        ("point 4,", "0.9", "1"),
        (PLAY, "Train"),
    ],
}


lesson = lesson_functions("16_neural_networks")
BEST_ON_XOR = 2**0.5 / 8


def run(lab, frames):
    for _ in range(frames):
        press(lab, "Train")
    return lab.scene


def test_a_step_follows_finite_differences_in_the_lesson_and_in_the_lab():
    rng = np.random.default_rng(0)
    theta = rng.normal(size=(5, 3))
    X = rng.normal(size=(7, 2))
    y = rng.choice([-1, 1], 7)

    def loss(weights):
        neurons = weights.reshape(5, 3)
        f = [sum(a * max(0, s * x[0] + t * x[1]) for s, t, a in neurons) for x in X]
        return np.exp(-y * f).sum()

    gradient = approx_fprime(theta.ravel(), loss).reshape(5, 3)
    expected = pytest.approx(theta - 0.02 * gradient / norm(gradient), abs=1e-7)
    assert labs.train(theta, X, y, 1) == expected
    assert np.column_stack(lesson.train(theta[:, :2], theta[:, 2], X, y, 1)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_fifty_neurons_line_up_on_xor_and_nearly_reach_the_best_margin(seed):
    X, y = datasets.xor()
    U, a = lesson.train(*lesson.start(50, 2, seed), X, y, 1000)
    assert 0.99 * BEST_ON_XOR < lesson.normalised_margin(U, a, X, y) <= BEST_ON_XOR
    large = U[norm(U, axis=1) > 0.2 * norm(U, axis=1).max()]
    assert ((large @ X.T).max(axis=1) > 0.99 * 2**0.5 * norm(large, axis=1)).all()


@pytest.mark.parametrize("seed", range(20))
def test_on_digits_outputs_grow_and_attacks_stay_just_beyond_the_certified_radius(seed):
    X, y = datasets.digits(3, 8)
    X = X / 16
    seen, test = np.split(np.random.default_rng(seed).permutation(len(y)), [100])
    U, a = lesson.start(50, 64, seed)
    outputs = []
    lengths = []
    for steps in 300, 700:
        U, a = lesson.train(U, a, X[seen], y[seen], steps)
        m = y * lesson.output(U, a, X)
        correct = test[m[test] > 0][:15]
        attacks = np.array([lesson.attack(U, a, X[i], y[i]) for i in correct])
        ratios = attacks / m[correct] * (abs(a) @ norm(U, axis=1))
        assert ratios.min() >= 1 and np.median(ratios) < 2
        outputs.append(np.median(m[correct]))
        lengths.append(np.median(attacks))
    assert outputs[1] > 3 * outputs[0] and lengths[1] < 1.1 * lengths[0]


def test_the_goal_needs_the_points_of_a_class_together():
    lab = labs.train_a_network()
    assert "normalised margin 0.17" in run(lab, 50).readout
    drag(lab, "point-2", (1, -0.9))
    assert not run(lab, 30).success
    drag(lab, "point-3", (0.9, 1))
    assert run(lab, 60).success


def test_a_paused_lab_says_whether_to_move_a_point_or_to_train():
    lab = labs.train_a_network()
    assert "above 0.177 here. For the goal, move a point" in run(lab, 50).readout
    drag(lab, "point-2", (1, -0.9))
    scene = drag(lab, "point-3", (0.9, 1))
    assert "keep training" in scene.readout and "move a point" not in scene.readout.lower()


@pytest.mark.parametrize("seed", range(5))
def test_the_bound_on_the_margin_is_just_above_that_of_the_linear_program(seed):
    angles = np.random.default_rng(seed).uniform(0, 2 * np.pi, 4)
    X = labs.R * np.column_stack([np.cos(angles), np.sin(angles)])
    y = datasets.xor()[1]
    M = y[:, None] * np.maximum(X @ labs.RIM.T / 3, 0)
    M = np.hstack([M, -M])
    least_norm = linprog(np.ones(M.shape[1]), -M, -np.ones(4)).fun
    bound = labs.margin_bound(tuple(map(tuple, X)), tuple(y))
    assert -0.001 < bound - 1 / (2 * least_norm) < 0.02


def test_a_point_cannot_gain_margin_by_leaving_the_circle():
    lab = labs.train_a_network()
    drag(lab, "point-0", (1.7, 1.7))
    assert lab.state.X[0] == pytest.approx([1, 1])


def test_a_stuck_network_is_explained_and_new_weights_start_again():
    lab = labs.train_a_network()
    choose(lab, "neurons", 4)
    assert "no active neuron" in run(lab, 30).readout
    assert "Step 0" in press(lab, "New weights").readout


def test_points_at_the_origin_give_no_step():
    theta = labs.random_weights(4, 0)
    assert (labs.train(theta, np.zeros((2, 2)), np.array([1, -1]), 5) == theta).all()


@pytest.mark.parametrize("seed", range(20))
def test_with_irrelevant_features_the_network_beats_the_quadratic_kernel(seed):
    network, kernel, share = lesson.noisy_xor(seed)
    assert network < kernel and share > 0.8


def test_a_network_built_by_hand_needs_the_right_directions_and_lengths():
    lab = labs.build_a_network()
    assert "is an error" in lab.scene.readout
    directions = {"u1": (-1, 1), "u2": (1, -1), "u3": (1, 1), "u4": (-1, -1)}
    for length, is_met in (0.3, False), (0.7, True), (1.5, False):
        for name, direction in directions.items():
            drag(lab, name, length * np.array(direction))
        assert bool(lab.scene.success) == is_met
    assert "other lengths" in lab.scene.readout
    assert "Neuron 3 is active at (1, −1)" in drag(lab, "u3", (1.5, 1)).readout


# The checks


def test_by_hand():
    wrong = {
        "is negative": (-1, 3 / 51, 3 / 26),
        "before you multiply": (7, 3 / 51, 3 / 26),
        "by its output weight": (8, 3 / 51, 3 / 26),
        "square of the scale": (3, 0.42, 3 / 26),
        "output weights too": (3, 0.1, 3 / 26),
        "active or not": (3, 3 / 43, 3 / 26),
        "factor 2": (3, 3 / 51, 3 / 13),
        "absolute values of": (3, 3 / 51, 0.3),
        "One neuron is missing": (3, 3 / 51, 1 / 6),
        "does change": (3, 3 / 51, 3 / 51),
    }
    assert_teaches(check.by_hand, (3, 0.0588, 0.115), wrong)


def test_rescale():
    def careless(U, a):
        c = np.sqrt(abs(a) / norm(U, axis=1))
        return c[:, None] * U, a / c

    def careful(U, a):
        return [np.nan_to_num(part, posinf=0) for part in careless(U, a)]

    def without_abs(U, a):
        c = np.sqrt(a / norm(U, axis=1))
        return c[:, None] * U, a / c

    def leaving_dead_neurons(U, a):
        alive = a * norm(U, axis=1) != 0
        U[alive], a[alive] = careless(U[alive], a[alive])
        return U, a

    def dropping_dead_neurons(U, a):
        alive = a * norm(U, axis=1) != 0
        return careless(U[alive], a[alive])

    assert check.rescale(dropping_dead_neurons).status == "Correct"
    wrong = {
        "divide by 0": (careless,),
        "lost their signs": (lambda U, a: (careful(U, a)[0], abs(careful(U, a)[1])),),
        "another function": (lambda U, a: (careful(U, a)[0], a),),
        "can be smaller": (lambda U, a: (U, a),),
        "negative number": (without_abs,),
        "adds nothing to A": (leaving_dead_neurons,),
        "two arrays": (lambda U, a: U,),
    }
    assert_teaches(check.rescale, (careful,), wrong)


def test_loose_certificate():
    wrong = {
        "further neurons": ([[1000, 0]], [0.001]),
        "should have": ([[1, 0]], [100]),
        "2 input weights": ([1, 0], [1]),
    }
    assert_teaches(check.loose_certificate, ([[1, 0], [1, 0]], [50.5, -49.5]), wrong)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_neurons_may_cancel_in_any_way_and_at_any_scale(scale):
    U = np.array([[1, 0], [1, 1], [-1, -1], [1, 0], [-1, 0], [0, 1], [0, -1]])
    a = np.array([1, 20, -20, -20, 20, -20, 20])
    assert check.loose_certificate(U * scale, a / scale).status == "Correct"


def test_a_function_that_differs_only_in_a_thin_wedge_is_refused():
    U = [[1, 0], [1, 0.999], [1, 1], [1, 1.001]]
    a = [1, 100, -200, 100]
    assert "should have" in check.loose_certificate(U, a).message


def by_differences(U, a, X, y, decay, loss=lambda m: np.log1p(np.exp(-m))):
    def objective(weights):
        f = np.maximum(X @ weights.reshape(U.shape).T, 0) @ a
        return loss(y * f).sum() + decay / 2 * weights @ weights

    steps = 1e-5 * np.eye(U.size)
    changes = [objective(U.ravel() + step) - objective(U.ravel() - step) for step in steps]
    return np.reshape(changes, U.shape) / 2e-5


def test_input_gradient():
    wrong = {
        "direction of descent": (lambda *inputs: -by_differences(*inputs),),
        "is missing": (lambda U, a, X, y, decay: by_differences(U, a, X, y, 0),),
        "exponential loss": (lambda *inputs: by_differences(*inputs, lambda m: np.exp(-m)),),
    }
    assert_teaches(check.input_gradient, (by_differences,), wrong)


def test_poor_start():
    wrong = {"is an error": ([[1, -1], [2, 0]],), "both points": ([[1, -1], [0.1, 1]],)}
    assert_teaches(check.poor_start, ([[1, -1], [-1, 1]],), wrong)


@pytest.mark.parametrize(
    "U", [[[1, -1], [-1, 1]], [[2, 0], [0, 1]], [[1, -1], [0.1, 1]], [[1, 2], [-1, -1]]]
)
def test_a_start_is_accepted_exactly_if_training_misses_the_best_margin(U):
    X = np.eye(2)
    y = np.ones(2)
    theta = labs.train(np.column_stack([U, [1.0, 1.0]]), X, y, 3000)
    margin = labs.output(theta, X).min() / norm(theta) ** 2
    assert (check.poor_start(U).status == "Correct") == (margin < 0.26)


# A second route to each answer of the questions


def least(function, low, high):
    """Where a function of one number is least."""
    found = optimize.minimize_scalar(function, bounds=(low, high), options={"xatol": 1e-10})
    return found.x


@route("neural_networks.output_and_margin")
def _(_, *n):
    f = network(n[6:9], np.reshape(n[:6], (3, 2)), n[9:11])
    yield from (f, n[11] * f / norm(n[:9]) ** 2)


@route("neural_networks.active_neurons")
def _(panel, numbers):
    U = arrows(panel)
    (x,) = plain_points(panel)
    yield from ([f"neuron {j + 1}" for j in np.flatnonzero(U @ x > 0)], network(numbers[1:], U, x))


# The first number is the 0 of max(0, u·x).


@route("neural_networks.flaw_in_an_output")
def _(_, *x, parts, said):
    first, second = (network(n[4:], n[:4].reshape(2, 2), x) for n in parts[:2])
    yield from (first, said[0] + second)
    (c, k), (on_u, on_a) = parts[2:]
    x = np.array(x)
    # One neuron with that output.
    a = said[1] * np.ones(1)
    U = np.array([only_point_for(x)])
    yield from (network(c * a, c * U, k * x), network(on_a * a, on_u * U, x))


@route("neural_networks.statements_on_networks")
def _(_, *, parts):
    a, b, c, d = parts
    yield a[5] * network(a[2:3], [a[:2]], a[3:5]) / norm(a[:3]) ** 2
    yield gradient(lambda x: network(b[4:6], b[:4].reshape(2, 2), x), b[6:])
    yield c[4] / norm(c[:2] * c[2:4], 1)
    scales = np.exp(np.linspace(-1.2, 1.2, 1500))[:, None]
    yield ((d[:2] * scales) ** 2 + (d[2:] / scales) ** 2).min(axis=0).sum()


@route("neural_networks.balanced_neuron")
def _(_, u1, u2, a):
    def cost(c):
        return norm([c * u1, c * u2, a / c]) ** 2

    c = least(cost, 0.1, 10)
    yield from ((c * u1, c * u2), cost(c))


@route("neural_networks.what_gradient_flow_guarantees")
def _(log, before, after):
    # The slowest case keeps its direction. One point then has a margin that scales with ‖θ‖².
    weight = (before / 2) ** 0.5
    later = (after / 2) ** 0.5
    x = root(lambda x: network([weight], [[weight]], [x]) + log, 0)
    output = network([later], [[later]], [x])
    yield from (-output, output / after)


@route("neural_networks.kkt_point")
def _(_, x1, x2, y, *__):
    x = np.array([x1, x2])

    def weights(size):
        """The shortest u that meets the constraint when |a| is `size`, and then a."""
        return np.r_[np.linalg.lstsq([size * x], [1])[0], y * size]

    theta = weights(least(lambda size: norm(weights(size)), 0.01, 2))
    yield from (theta[:2], y * network(theta[2:], [theta[:2]], x) / norm(theta) ** 2)


@route("neural_networks.best_network")
def _(*n):
    X, y = sample(n[:6])
    strengths = np.clip(CIRCLE @ X.T, 0, None).max(axis=0)  # of the best weak learner at each
    share = root(lambda share: share * strengths[0] - (1 - share) * strengths[1])
    shares = np.array([share, 1 - share])
    a = y * shares**0.5
    U = (shares**0.5 / norm(X, axis=1))[:, None] * X
    yield share * strengths[0]
    yield min(y * [network(a, U, x) for x in X]) / norm(np.c_[a, U]) ** 2


# The simulated claims. Each seed gives the starting weights and, on the digits, a random split.

X, y = datasets.xor()
images, labels = datasets.digits(3, 8)
images = images / 16
SPLITS = 30


@cache
def on_xor(neurons: int, seed: int) -> Any:
    return lesson.train(*lesson.start(neurons, 2, seed), X, y, 1000)


def margin(neurons: int, seed: int) -> float:
    return lesson.normalised_margin(*on_xor(neurons, seed), X, y)


@claim("with 50 neurons the margin approaches √2/8, and the long neurons point at the four points")
def four_directions(seed: int) -> bool:
    U, _ = on_xor(50, seed)
    lengths = norm(U, axis=1)
    cosines = (U @ X.T).max(axis=1) / (np.sqrt(2) * lengths)
    return margin(50, seed) > 0.17 and cosines[lengths > lengths.max() / 4].min() > 0.99


@claim("training four neurons usually fails to fit XOR", share=0.7)
def four_neurons(seed: int) -> bool:
    return margin(4, seed) <= 0


@cache
def on_digits(seed: int) -> Any:
    """After 300 and 3,000 steps: the median output, radius and attack, and slope over A."""
    seen, test = np.split(np.random.default_rng(seed).permutation(len(labels)), [100])
    U, a = lesson.start(50, 64, seed)
    rows = []
    for steps in 300, 2700:
        U, a = lesson.train(U, a, images[seen], labels[seen], steps)
        m = labels * lesson.output(U, a, images)
        correct = test[m[test] > 0]
        A = abs(a) @ norm(U, axis=1)
        attacks = [lesson.attack(U, a, images[i], labels[i]) for i in correct]
        output = np.median(m[correct])
        normal = a @ U / norm(a @ U)
        projected = images[correct] - np.outer(images[correct] @ normal, normal)
        slope = np.median(norm((a * (projected @ U.T > 0)) @ U, axis=1))
        rows.append((output, output / A, np.median(attacks), slope / A))
    return np.transpose(rows)


@claim("the outputs grow about tenfold or more, and the attack becomes slightly shorter", SPLITS)
def outputs_grow(seed: int) -> bool:
    outputs, _, attacks, _ = on_digits(seed)
    return outputs[1] > 8 * outputs[0] and 0.75 * attacks[0] < attacks[1] < attacks[0]


@claim("the certified radius changes little", SPLITS)
def radius(seed: int) -> bool:
    _, radii, _, _ = on_digits(seed)
    return abs(radii[1] / radii[0] - 1) < 0.2


@claim("the two bounds are close, and near the boundary the gradient is almost A", SPLITS)
def close_bounds(seed: int) -> bool:
    _, radii, attacks, slopes = on_digits(seed)
    return attacks[1] < 1.5 * radii[1] and slopes[1] > 0.9


@claim("on noisy XOR the network turns to two features, and beats the kernel", SPLITS, 0.9)
def network_or_kernel(seed: int) -> bool:
    network, kernel, share = lesson.noisy_xor(seed)
    return network < kernel and share > 0.8
