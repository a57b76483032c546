"""Lesson 17: Generalisation in networks."""

import itertools
from functools import cache

import numpy as np
import pytest
from numpy.linalg import norm
from scipy import optimize
from scipy.optimize import approx_fprime

import margin_lib as ml
from margin_lib import bounds
from margin_lib.exercises import generalisation as check
from margin_lib.labs import generalisation as labs
from tests.exercises.verdicts import assert_teaches
from tests.labs.driving import choose, drag, press
from tests.labs.routes import PLAY
from tests.lessons.claims import claim
from tests.lessons.lesson_code import lesson_functions
from tests.questions.routes import gradient, network, route

# The labs

TABLE_ROUTES = {
    "fit_random_signs": [
        ("the input weights u₁", "0", "0"),
        ("the input weights u₂", "0", "0"),
        ("the input weights u₃", "-0.15", "1"),
    ],
    "make_it_grok": [("size of the start", "1.5"), (PLAY, "Train")],
}


IMPORTED = "error", "noisy_xor", "output", "start", "train"  # by the lesson's first cell
lesson = lesson_functions(
    "17_generalisation", sqrt=np.sqrt, **{name: getattr(labs, name) for name in IMPORTED}
)


def small_network(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(5, 3)), rng.normal(size=5), rng.normal(size=(7, 3))


def plain_output(theta, x):
    return sum(a * max(0, np.dot(u, x)) for *u, a in theta.reshape(5, 4))


def test_a_step_follows_finite_differences():
    U, a, X = small_network(0)
    y = np.array([1, -1, 1, 1, -1, 1, -1])
    theta = np.column_stack([U, a]).ravel()
    slope = approx_fprime(theta, lambda t: np.exp(-y * [plain_output(t, x) for x in X]).sum())
    moved = np.column_stack(labs.train(U, a, X, y, 1)).ravel()
    assert moved == pytest.approx(theta - 0.05 * slope / norm(slope), abs=1e-6)


def test_the_tangent_kernel_is_the_dot_product_of_numerical_gradients():
    U, a, X = small_network(1)
    theta = np.column_stack([U, a]).ravel()
    features = np.array([approx_fprime(theta, plain_output, 1e-7, x) for x in X])
    expected = features[:3] @ features.T
    assert lesson.tangent_kernel(U, a, X[:3], X) == pytest.approx(expected, abs=1e-4)


def test_the_best_neuron_in_the_plane_is_within_proposition_17_1():
    signs = np.array(list(itertools.product([-1, 1], repeat=len(labs.POINTS))))
    outputs = np.maximum(labs.DIRECTIONS @ labs.POINTS.T, 0)
    best = abs(outputs @ signs.T).max(axis=0) / len(labs.POINTS)
    assert 0.25 < best.mean() * np.sqrt(len(labs.POINTS)) < 2


@pytest.mark.parametrize("size", [1, 10])
def test_training_stays_within_proposition_17_3(size):
    task = labs.noisy_xor()
    U, a = labs.start(size=size)
    A = abs(a) @ norm(U, axis=1)
    length = np.hypot(norm(U), norm(a))
    assert labs.output(U, a, task.X) == pytest.approx(0, abs=1e-9)
    for now in labs.history(U, a, task, [1, 10, 50]):
        D = now.step * labs.STEP_LENGTH
        B = D * length + D**2 / 2
        assert abs(labs.output(now.U, now.a, task.X)).max() <= np.sqrt(20) * B
        assert abs(abs(now.a) @ norm(now.U, axis=1) - A) <= B


@pytest.mark.parametrize("presses", range(8))
def test_one_neuron_on_the_grid_meets_the_goal_for_any_signs(presses):
    lab = labs.fit_random_signs()
    for _ in range(presses):
        press(lab, "New signs")
    curve = np.maximum(labs.DIRECTIONS @ labs.POINTS.T, 0) @ labs.random_signs(lab.state.seed)
    peak = abs(curve).argmax()
    for handle in "u1", "u2", "u3":
        scene = drag(lab, handle, (0, 0))
    assert "A = 0" in scene.readout and not scene.success
    on_grid = np.round(labs.DIRECTIONS[peak] * 20) / 20
    assert drag(lab, "u1" if curve[peak] > 0 else "u3", on_grid).success


def train_to_the_end(lab, size):
    choose(lab, "size of the start", size)
    for _ in labs.STEPS:
        scene = press(lab, "Train")
    return scene


def test_only_a_middling_start_groks_and_the_run_can_be_looked_through():
    lab = labs.make_it_grok()
    assert "too soon" in train_to_the_end(lab, 1).readout
    assert "last step" in train_to_the_end(lab, 3).readout
    assert train_to_the_end(lab, 1.5).success
    assert "Step 100: training error 0%" in drag(lab, "cursor", (2, 0.47)).readout
    assert not choose(lab, "size of the start", 10).success


# The checks


def test_bound_by_hand():
    wrong = {
        "absolute values": (2, 0.068, 0.194),
        "Divide the outputs": (10, 0.02, 0.194),
        "less than 1": (10, 0.1, 0.194),
        "errors have": (10, 0.048, 0.194),
        "never above": (10, 0.072, 0.194),
        "linear classifiers": (10, 0.068, 0.134),
        "three terms": (10, 0.068, 0.188),
    }
    assert_teaches(check.bound_by_hand, (10, 0.068, 0.194), wrong)


def by_class(y):
    return np.array([y > 0, y < 0], dtype=float), np.array([1, -1])


def test_fit_any_labels():
    wrong = {
        "share a neuron": (lambda y: (np.eye(len(y)), y),),
        "is an error": (lambda y: ([y], [1]),),
        "Which weights add": (lambda y: ([y, -y], [1, -1]),),
        "two arrays": (lambda y: np.eye(len(y)),),
    }
    assert_teaches(check.fit_any_labels, (by_class,), wrong)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_the_scale_of_a_network_does_not_matter(scale):
    def scaled(y):
        U, a = by_class(y)
        return scale * U, scale * a

    assert check.fit_any_labels(scaled).status == "Correct"
    U = scale * np.array([[0, 0, -1], [0, 0, 1]])
    assert check.wide_and_wrong([1, -1, -1, 1], U, [scale, -scale]).status == "Correct"


def test_near_the_start():
    wrong = {
        "from the output weights": (9, 9000),
        "from the input weights": (36, 9000),
        "squared": (21, 9000),
        "only if": (60, 9000),
        "outputs cancel": (45, 0),
        "partners add": (45, 4500),
    }
    assert_teaches(check.near_the_start, (45, 9000), wrong)


def test_wide_and_wrong():
    copy = [[0, 0, 1], [0, 0, -1]]
    true_rule = [[1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]]
    wrong = {
        "simpler rule": ([1, 1, 1, 1], true_rule, [-1, 1, 1, -1]),
        "is an error": ([1, 1, 1, 1], copy, [1, -1]),
        "+1 or −1": ([-9, 9, 9, -9], copy, [1, -1]),
        "A = 0": ([-1, 1, 1, -1], copy, [0, 0]),
    }
    assert_teaches(check.wide_and_wrong, ([-1, 1, 1, -1], copy, [1, -1]), wrong)


# A second route to each answer of the questions


@route("generalisation.terms_of_the_bound")
def _(first, second, a1, a2, n, percent, small, large, R, *level):
    A = np.abs([a1 * first, a2 * second]).sum()
    outputs = np.where(np.arange(100) < percent, small, large)
    yield bounds.ramp_loss(outputs / A, 0.5)
    # The linear bound, for points that are twice as long, less its other terms.
    doubled, quadrupled = (bounds.fixed_level_bound(0, n, c * R, 0.5) for c in (2, 4))
    yield quadrupled - doubled


@route("generalisation.mean_of_the_neurons")
def _(*numbers):
    lengths, a = np.reshape(numbers[:6], (2, 3))
    edges = np.array(numbers[-3:])
    # Three points along the axes, with the signs and lengths that give those values.
    X = np.diag(3 * abs(edges))
    signs = np.sign(edges)
    outputs = [network(a, np.diag(lengths), x) for x in X]
    yield np.mean(signs * outputs) / (abs(a) @ lengths)
    yield -optimize.linprog(-np.r_[edges, -edges], A_eq=np.ones((1, 6)), b_eq=[1]).fun


@route("generalisation.complexity_of_two_points")
def _(right, left, limit):
    scores = np.outer(np.linspace(-limit, limit, 21), [right, left])
    signs = np.array(list(itertools.product([-1, 1], repeat=2)))
    for values in scores, np.maximum(scores, 0):
        yield (values @ signs.T / 2).max(axis=0).mean()


@route("generalisation.too_many_random_labels")
def _(d, *, parts):
    def bound(n):
        return 2 * np.linalg.norm(np.ones(int(d))) / np.sqrt(n)

    (margin,), (factor,) = parts
    yield optimize.brentq(lambda n: bound(n) - margin, 1, 1e6)
    yield bound(factor * 7) / bound(7)


@route("generalisation.progress_in_a_run")
def _(*numbers):
    def margin(a, x):
        return network(a, np.ones((len(a), 1)), [x]) / np.abs(a).sum()

    outputs, norms = np.reshape(numbers, (2, 3))
    yield [margin([A], f / A) for f, A in zip(outputs, norms, strict=True)]
    yield margin(norms[-1] * np.array([1, 1, -1]), outputs[-1] / norms[-1])


@route("generalisation.margin_near_the_start")
def _(_, length, A, R, steps, eta, *__, parts):
    def bound(c, steps):
        # Both ‖θ‖² / 2 and A can grow by B, and no more.
        B = ((c * length + steps * eta) ** 2 - (c * length) ** 2) / 2
        return R * B / (c**2 * A - B)

    (factor,) = parts[1]
    yield bound(1, steps)
    yield optimize.brentq(lambda t: bound(factor, t) - bound(1, steps), 1, 1.5 * factor * steps)


@route("generalisation.tangent_kernel")
def _(*numbers):
    theta, x, z = np.split(np.array(numbers), [6, 8])

    def features(theta, point):
        return gradient(lambda t: network(t[4:], t[:4].reshape(2, 2), point), theta)

    for c in 1, 2:
        yield np.dot(features(c * theta, x), features(c * theta, z))


# The simulated claims. Every trial trains networks, so most have fewer than 100 seeds.

fit = cache(lesson.fit)
TRUE_RULE = np.sqrt(2) / 4


@cache
def run(size: float, seed: int) -> dict[int, labs.Snapshot]:
    steps = [100, 300, 3000] if size >= 1 else [300]
    snapshots = labs.history(*labs.start(size=size, seed=seed), labs.noisy_xor(seed=seed), steps)
    return dict(zip(steps, snapshots, strict=True))


@claim("true labels are fitted with a margin near 0.354, and a test error near 0")
def true_labels(seed: int) -> bool:
    margin, test_error = fit(100, 150, False, seed)
    return margin > 0.33 and test_error <= 0.01


@claim("random labels are fitted, with a much smaller margin and a test error near 50%")
def random_labels(seed: int) -> bool:
    margin, test_error = fit(100, 150, True, seed)
    return 0 < margin < 0.15 and abs(test_error - 0.5) < 0.06


@claim("ten times as wide, the test error stays near 0 and the margin hardly changes", seeds=10)
def wider(seed: int) -> bool:
    margin, test_error = fit(1000, 150, False, seed)
    return abs(margin - fit(100, 150, False, seed)[0]) < 0.02 and test_error <= 0.01


# Two of 400 points are the same, with opposite random labels, in about 4% of samples.
@claim("the margin on random labels falls as n grows, to about 0.03", seeds=30, share=0.85)
def collapse(seed: int) -> bool:
    few, more, most = (fit(100, n, True, seed)[0] for n in (25, 100, 400))
    return few > more > most and 0.02 < most < 0.045


@claim("on 25 points, training beats the margin of the true rule, and has a high test error")
def wider_and_worse(seed: int) -> bool:
    margin, test_error = fit(100, 25, False, seed)
    return margin > TRUE_RULE and test_error > 0.25


@claim("from size 1, the test error is high at step 300 and near 0 at step 3,000", seeds=40)
def grokking(seed: int) -> bool:
    early = run(1, seed)[300]
    late = run(1, seed)[3000]
    is_overfitted = early.training_error == 0 and early.test_error > 0.2
    return is_overfitted and late.test_error <= 0.02 and late.margin > 5 * early.margin


@claim("from every start, the sample is fitted quickly", seeds=10, share=0.9)
def quick_fit(seed: int) -> bool:
    return all(run(size, seed)[300].training_error == 0 for size in (0.01, 0.3, 1, 10))


@claim("early, or from size 10, the network mostly agrees with its tangent kernel", seeds=10)
def kernel(seed: int) -> bool:
    X, y, X_test, _ = labs.noisy_xor(seed=seed)
    U, a = labs.start(size=1, seed=seed)
    alpha = ml.kernel_margin(lesson.tangent_kernel(U, a, X, X), y, intercept=False).alpha
    by_kernel = lesson.tangent_kernel(U, a, X_test, X) @ (alpha * y)
    networks = run(1, seed)[100], run(10, seed)[3000]
    agreements = [np.mean(by_kernel * labs.output(now.U, now.a, X_test) > 0) for now in networks]
    return bool(min(agreements) > 0.8) and networks[1].test_error > 0.2


@claim("the classifier is almost perfect on new points, and wrong on the whole mirror sample")
def mirror(seed: int) -> bool:
    training_error, test_error, mirror_error = lesson.mirror_errors(seed)
    return training_error == 0 and test_error <= 0.01 and mirror_error == 1
