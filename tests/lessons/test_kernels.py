"""Lesson 11: Kernels."""

import re
from dataclasses import replace
from itertools import combinations
from math import inf

import numpy as np
import pytest
from numpy.linalg import norm
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import polynomial_kernel
from sklearn.svm import SVC

import margin_lib as ml
from margin_lib import datasets
from margin_lib.bounds import any_level_bound, compression_bound
from margin_lib.exercises import kernels as check
from margin_lib.inputs import Array
from margin_lib.labs import kernels as labs
from tests.exercises.verdicts import assert_teaches
from tests.labs.driving import choose, controls, drag, press
from tests.lessons.claims import claim
from tests.questions.routes import (
    CIRCLE,
    corners,
    labelled_points,
    root,
    route,
    rows,
    sample,
    ticked,
)

# The labs

TABLE_ROUTES = {
    "beat_random_labels": [
        ("point 6,", "-1.6", "0.3"),
        ("point 12,", "1.5", "0.3"),
        ("width σ", "1"),
    ],
    "curved_boundary": [("point 1,", "2", "1/2")],
    "shortest_function": [
        ("the term at the positive point", "1.2"),
        ("the term at the negative point", "−1.2"),
        ("the extra term: h(x)", "0"),
    ],
}


def readout_numbers(scene):
    return [
        float(re.search(rf"{word} ([\d.e-]+)", scene.readout)[1])
        for word in ("(?:margin|half-width)", "about")
    ]


@pytest.mark.parametrize("rows", [0, 1, 7])
def test_squared_distances_agree_with_scipy(rows):
    B = 1e6 + np.random.default_rng(0).normal(size=(9, 2))
    found = labs.squared_distances(B[:rows], B)
    np.testing.assert_allclose(found, cdist(B[:rows], B, "sqeuclidean"), rtol=1e-14)


@pytest.mark.parametrize("seed", range(20))
def test_a_narrow_kernel_overfits_and_a_wide_one_underfits(seed):
    rng = np.random.default_rng(seed)
    sample = labs.disc_and_ring(40, rng)
    new = labs.disc_and_ring(2000, rng)

    def errors(sigma):
        setting = labs.Setting(*sample, sigma=sigma, C=1.0)
        fit = setting.fit()
        return [np.mean(y * setting.scores(fit, X) <= 0) for X, y in (sample, new)]

    narrow = errors(0.05)
    middle = errors(0.5)
    wide = errors(20)
    assert narrow[0] == middle[0] == 0 and middle[1] < 0.05
    assert min(narrow[1], *wide) > 0.1


def test_only_two_opposite_points_in_one_place_meet_the_goal():
    lab = labs.curved_boundary()
    X = lab.state.X
    assert "0 of 21 points in error" in drag(lab, "point-0", X[1]).readout  # the same label
    assert not drag(lab, "point-0", X[9] + (0.1, 0)).success
    scene = drag(lab, "point-0", X[9])
    assert scene.success and "Not separable" in scene.readout
    scene = choose(lab, "C", 10.0)
    assert not scene.success and "1 of 21 points in error" in scene.readout
    assert "set C to hard" in scene.readout
    press(lab, "Reset")
    scene = choose(lab, "kernel", "linear")
    assert not scene.success and "no line" in scene.readout


def test_distinct_points_are_never_called_inseparable_under_the_gaussian_kernel():
    lab = labs.curved_boundary()
    readouts = []
    for _ in range(5):
        before = lab.state.y
        press(lab, "Shuffle labels")
        assert lab.state.y.sum() == before.sum() and (lab.state.y != before).any()
        readouts += [choose(lab, "width σ", sigma).readout for sigma in labs.WIDTHS]
        assert readouts[-1].startswith("More than 16 digits") and not lab.scene.success
    assert all("16 digits" in text or "with 0 of 21" in text for text in readouts)
    assert not any("not separable" in text.lower() for text in readouts)


def test_the_last_stop_of_the_slider_is_called_hard():
    assert controls(labs.curved_boundary())["C"].label == "hard"


def test_xor_has_margin_root_two_at_distance_one():
    scene = labs.kernel_scene(labs.Setting(*datasets.xor(), kernel="quadratic"))
    assert readout_numbers(scene) == [1.41, 1.0]


@pytest.mark.parametrize(
    "kernel, options",
    [
        ("Gaussian", {"kernel": "rbf", "gamma": 1 / (2 * 0.7**2)}),
        ("quadratic", {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": 1 / 0.7**2}),
    ],
)
def test_the_curve_is_the_boundary_that_scikit_learn_finds(kernel, options):
    state = labs.shuffle(replace(labs.curved_boundary().state, kernel=kernel, sigma=0.7, C=3.0))
    peer = SVC(C=3, tol=1e-9, **options).fit(state.X, state.y)
    _, curve = labs.curves(labs.PLANE, state, state.fit())
    curve = curve[np.isfinite(curve[:, 0])]
    assert len(curve) > 50 and abs(peer.decision_function(curve)).max() < 0.01
    c = np.zeros(len(state.y))
    c[peer.support_] = peer.dual_coef_[0]
    length = np.sqrt(c @ (peer.decision_function(state.X) - peer.intercept_))
    scene = labs.kernel_scene(state)
    assert readout_numbers(scene)[0] == pytest.approx(1 / length, rel=5e-3)
    assert f"with {np.sum(peer.predict(state.X) != state.y)} of" in scene.readout


@pytest.mark.parametrize("sigma", [0.02, 0.3, 1.0])
def test_the_mean_square_margin_over_all_even_splits_is_at_most_one_over_n(sigma):
    X, _ = labs.disc_and_ring(8, np.random.default_rng(3))
    labellings = [
        np.where(np.isin(range(8), half), 1.0, -1.0) for half in combinations(range(8), 4)
    ]
    mean_square = np.mean([labs.Setting(X, y, sigma=sigma).fit().margin ** 2 for y in labellings])
    assert mean_square <= 1 / 8 + 1e-9
    assert (mean_square > 0.999 / 8) == (sigma == 0.02)


def test_the_shortest_function_needs_no_extra_term():
    lab = labs.shortest_function()
    drag(lab, "first", (-0.5, 1.2))
    assert not drag(lab, "second", (0.5, -1.2)).success
    scene = drag(lab, "extra", (-1.1, 0))
    length = 1.2 * np.sqrt(2 - 2 * np.exp(-2))
    assert scene.success and f"‖h‖ = {length:.2f},  ‖v‖ = {length:.2f}" in scene.readout
    assert f"{1 / (1 - np.exp(-2)):.2f}" in scene.success
    assert not drag(lab, "first", (-0.5, 1.0)).success  # shorter, but it misses the constraint


def test_a_wide_margin_needs_both_a_wider_kernel_and_classes_that_lie_apart():
    lab = labs.beat_random_labels()
    assert "1.00 times" in press(lab, "Shuffle labels").readout
    press(lab, "Reset")
    assert not any(choose(lab, "width σ", sigma).success for sigma in (0.5, 0.7, 1.0, 2.0, 0.2))
    drag(lab, "point-5", (-1.6, 0.3))
    assert not drag(lab, "point-11", (1.5, 0.3)).success
    assert choose(lab, "width σ", 1.0).success
    assert "too close" in drag(lab, "point-5", (1.5, 0.3)).readout


# The checks


def solver_margin(positive, negative):
    X = np.array([positive, negative])
    return ml.kernel_margin((1 + X @ X.T) ** 2, [1, -1], intercept=True).margin


def test_by_hand():
    wrong = {
        "whole band": (5.196,),
        "in the plane": (1.118,),
        "squared distance": (13.5,),
        "is not 0": (2.693,),
        "subtracted twice": (2.646,),
    }
    assert_teaches(check.by_hand, (round(solver_margin([1, 0], [0, 2]), 2),), wrong)


def test_feature_margin():
    def with_features(K, y, c, b):
        values, vectors = np.linalg.eigh(K)
        features = vectors * np.sqrt(np.maximum(values, 0))
        return ml.sample_margin(features, y, c @ features, b)

    wrong = {
        "functional margin. Divide": (lambda K, y, c, b: min(y * (K @ c + b)),),
        "not orthonormal": (lambda K, y, c, b: min(y * (K @ c + b)) / np.sqrt(c @ c),),
        "square root": (lambda K, y, c, b: min(y * (K @ c + b)) / (c @ K @ c),),
        "the intercept": (lambda K, y, c, b: with_features(K, y, c, 0),),
        "only when": (lambda K, y, c, b: (c @ K @ c) ** -0.5,),
        "already in c": (lambda K, y, c, b: with_features(K, y, c * y, b),),
    }
    assert_teaches(check.feature_margin, (with_features,), wrong)


def test_wide_but_fragile():
    wrong = {
        "coincide": ([5, 5], [5, 5]),
        "within 0.1": ([0, 0], [30, 0]),
        "parabola": ([1, 0], [1.1, 0]),
        "under 10¹²": ([1e300, 0], [1e300, 0.1]),
    }
    assert_teaches(check.wide_but_fragile, ([300, 0], [300, 0.05]), wrong)


def test_wide_but_fragile_reports_the_margin_that_the_solver_finds():
    message = check.wide_but_fragile([3, -4], [3.05, -3.97]).message
    reported = float(message.split("about ")[1].split(". ")[0])
    assert reported == pytest.approx(solver_margin([3, -4], [3.05, -3.97]), rel=1e-3)


def test_not_a_kernel():
    wrong = {
        "fall into groups": ([0, 0.5, 4], [1, -1, 1]),
        "Which signs": ([0, 1, 2], [1, 1, 1]),
        "one number for each point": ([0, 1, 2], [1, -1]),
        "flat list": ([[0, 1], [1, 2]], [1, -1]),
    }
    assert_teaches(check.not_a_kernel, ([5.7, 5, 6.4, 20], [-3, 2, 2, 0]), wrong)


@pytest.mark.parametrize("scale", [1e-200, 0.1, 1, -7, 1e200])
def test_not_a_kernel_does_not_depend_on_scale_or_rounding(scale):
    def status(c):
        return check.not_a_kernel([1.2, 2.2, 3.2], scale * np.array(c)).status

    assert status([1, -1, 1]) == "Correct"
    assert status([0.1, -0.3, 0.5]) == "Correct"
    assert status([0.1, -0.1, 0.2]) == "Not yet"  # exactly 0


def test_feature_map():
    def features(linear=2, mixed=2**0.5, constant=0):
        return (lambda s, t: [linear * s, linear * t, s * s, t * t, mixed * s * t, constant],)

    wrong = {
        "appears twice": features(linear=4),
        "4 is missing": features(linear=1),
        "How many times": features(mixed=1),
        "too large": features(mixed=2),
        "mixes": features(mixed=0),
        "no constant": features(constant=1),
        "three significant figures": features(mixed=1.4),
        "Expand": (lambda s, t: [s, t],),
        "flat list": (lambda s, t: s * t,),
    }
    assert_teaches(check.feature_map, features(mixed=1.41), wrong)
    assert check.feature_map(*features(mixed=1.42)).status == "Correct"
    another = check.feature_map(lambda s, t: (s * t, t * s, -2 * t, 2 * s, t**2, s**2))
    assert another.status == "Correct"


def test_unequal_classes():
    right = ml.kernel_margin(np.eye(100), np.repeat([1, -1], [10, 90]), intercept=True).margin
    wrong = {"every multiplier": (0.1,), "whole band": (1 / 3,), "reciprocal": (6,)}
    assert_teaches(check.unequal_classes, (right,), wrong | {"square root": (1 / 36,)})


@pytest.mark.parametrize("s", [1e3, 1e6, 1e9])
def test_points_a_tenth_apart_pass_however_far_out_they_are(s):
    assert check.wide_but_fragile([s, 0], [s + 0.1, 0]).status == "Correct"
    assert "within 0.1" in check.wide_but_fragile([s, 0], [s + 0.101, 0]).message


def test_the_points_may_be_a_column_as_in_the_lesson():
    assert check.not_a_kernel([[0], [1], [2]], [1, -1, 1]).status == "Correct"


# A second route to each answer of the questions


def quadratic(x):
    return np.array([1, *(2**0.5 * x), *np.outer(x, x).ravel()])


@route("kernels.kernel_score")
def _(*n):
    X, y = sample(n[:6])
    alpha = n[6]
    b = n[7]
    x = np.array(n[8:10])
    yield polynomial_kernel(X, [x], degree=2, gamma=1).ravel()
    yield alpha * y @ np.array([*map(quadratic, X)]) @ quadratic(x) + b


@route("kernels.parabola")
def _(panel):
    X, y = labelled_points(panel)
    changes = np.flatnonzero(np.diff(y))
    second, first, b = y[0] * np.poly((X[changes, 0] + X[changes + 1, 0]) / 2)
    assert (y * np.polyval([second, first, b], X[:, 0]) > 0).all()
    yield first, second, b


@route("kernels.flaw_in_a_score")
def _(x1, x2, _, *, parts, said):
    a, b, (first, second, *c, label, third), (rest, intercept, y) = parts
    k_a, k_b, k_c = (quadratic(np.array(v[:2])) @ quadratic(np.array([x1, x2])) for v in (a, b, c))
    yield from (k_a, k_b, first * a[2] * said[0] + second * b[2] * said[1] + third * label * k_c)
    yield y * (said[2] + rest + intercept)


STANDARD_NORMAL = stats.Normal()


def fall_in_log_density(distance):
    return STANDARD_NORMAL.logpdf(0) - STANDARD_NORMAL.logpdf(distance)


@route("kernels.statements_on_gram_matrices")
def _(*, parts):
    a, (width, log, other), c, d = parts
    u, v = np.linalg.cholesky(a.reshape(2, 2))
    yield norm(u - v) ** 2
    distance = root(lambda r: fall_in_log_density(r / width) - log, 0)
    yield fall_in_log_density(distance / other)
    yield norm(c[4:] @ np.linalg.cholesky(c[:4].reshape(2, 2))) ** 2
    yield root(lambda extra: np.linalg.eigvalsh(d.reshape(2, 2) + np.diag([0, extra]))[0], 0, 99)


@route("kernels.building_kernels")
def _(options):
    features = np.random.default_rng(0).normal(size=(20, 2, 4, 2)) * np.geomspace(0.1, 1, 2)
    grams = features @ features.swapaxes(-1, -2) * np.geomspace(0.01, 1, 20)[:, None, None, None]

    def is_a_kernel(option):
        formula = option.strip("$").replace("\\", "").replace("^", "**")
        formula = re.sub(r"(?<=\d) (?=k)", "*", formula)
        K = eval(formula, {"exp": np.exp, "k_1": grams[:, 0], "k_2": grams[:, 1]})
        return (np.linalg.eigvalsh(K)[:, 0] > -1e-9 * abs(K).max(axis=(1, 2))).all()

    yield ticked(options[0], map(is_a_kernel, options[0]))


@route("kernels.mercer_features")
def _(*mu, parts):
    factor = np.linalg.cholesky(np.diag(mu))
    yield from (factor @ parts[0], norm(np.linalg.solve(factor, parts[1])) ** 2)


@route("kernels.reproducing_property")
def _(own, at_u, at_v, *, parts):
    features = np.linalg.cholesky([[own, 1], [1, 1]])  # any k(u, v) and k(v, v) would do
    yield np.linalg.solve(features, [at_u, at_v]) @ (parts[0] @ features)
    yield norm(np.linalg.lstsq(features[:1], [at_u])[0])


@route("kernels.shortest_with_the_same_scores")
def _(*n):
    *X, w = rows(n, 3)
    yield np.linalg.lstsq(X, np.dot(X, w))[0]


@route("kernels.bound_for_a_kernel")
def _(radius, *rest):
    n, gamma = rest[-2:]
    s, t = radius * CIRCLE.T
    R = norm([s**0, 2**0.5 * s, 2**0.5 * t, s**2, t**2, 2**0.5 * s * t], axis=0).max()
    yield from (R, 4 * R / gamma / n**0.5)


@route("kernels.gaussian_kernel_and_random_labels")
def _(parts):
    (total, different), (n, _, gamma) = parts
    x = np.r_[np.arange(different), np.zeros(int(total - different))]
    K = np.exp(-(np.subtract.outer(x, x) ** 2))
    labellings = corners(len(x), np.inf)
    yield (abs(labellings @ np.linalg.pinv(K, 1e-9) @ K - labellings) < 1e-6).all(axis=1).sum()
    yield root(lambda chance: chance * gamma**2 - 1 / n)  # all of the mean is at the level itself


# The simulated claims


def trial(seed: int, sigma: float, C: float = inf) -> tuple[float, float, float]:
    """The margin, training error and test error, on a new sample of 40 points."""
    rng = np.random.default_rng(seed)
    sample = labs.disc_and_ring(40, rng)
    new = labs.disc_and_ring(2000, rng)
    setting = labs.Setting(*sample, sigma=sigma, C=C)
    fit = setting.fit()
    training, test = (float(np.mean(y * setting.scores(fit, X) <= 0)) for X, y in (sample, new))
    return fit.margin, training, test


def margin(X: Array, y: Array, sigma: float) -> float:
    return labs.Setting(X, y, sigma=sigma).fit().margin


@claim("Curve 2 has the largest margin and curve 3 the smallest, and curve 1 the most test errors")
def three_curves(seed: int) -> bool:
    margins, _, errors = np.transpose([trial(seed, sigma) for sigma in labs.OPENING.values()])
    return bool(margins[1] > margins[0] > margins[2] and errors.argmax() == 0)


@claim("With C = 1, a narrow kernel overfits and a wide one underfits")
def widths(seed: int) -> bool:
    narrow, middle, wide = (trial(seed, sigma, C=1.0)[1:] for sigma in (0.05, 0.5, 20))
    return narrow[0] == 0 and middle[1] < 0.05 and min(narrow[1], *wide) > 0.1


@claim("True and shuffled labels have the same margin at σ = 0.02, and not at 0.5", seeds=50)
def shuffled(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    X, y = labs.disc_and_ring(40, rng)

    def ratio(sigma: float) -> float:
        squares = [margin(X, rng.permutation(y), sigma) ** 2 for _ in range(20)]
        return float(margin(X, y, sigma) / np.sqrt(np.mean(squares)))

    return abs(ratio(0.02) - 1) < 0.1 and ratio(0.5) > 3


@claim("At n = 1280 the margin is near 0.2, and both bounds are below 1", seeds=10)
def bounds(seed: int) -> bool:
    X, y = labs.independent_sample(1280, np.random.default_rng(seed))
    fit = ml.kernel_margin(labs.Setting(X, y, sigma=0.5).against_sample(X), y, intercept=False)
    near = all(0.18 < found < 0.22 for found in (fit.margin, margin(X, y, 0.5)))
    by_margin = any_level_bound(0, 1280, 1, fit.margin)
    return near and by_margin < 1 and compression_bound(len(fit.support), 1280) < 0.5
