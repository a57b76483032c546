"""Lesson 10: High dimensions."""

import math
import re
from functools import cache
from itertools import product
from math import comb

import cvxpy as cp
import numpy as np
import pytest
from numpy.linalg import norm
from scipy import special, stats
from scipy.optimize import linprog
from scipy.stats import binom

import margin_lib as ml
from margin_lib.exercises import high_dimensions as check
from margin_lib.labs import high_dimensions as labs
from margin_lib.risk import gaussian_risk
from margin_lib.scene import Text
from tests.exercises.verdicts import assert_teaches
from tests.labs.driving import drag
from tests.lessons.claims import claim
from tests.lessons.lesson_code import lesson_functions
from tests.questions.blind import numbers as numbers_in
from tests.questions.routes import (
    letters_where,
    plain_points,
    root,
    route,
    rows,
    through_origin,
    ticked,
)

# The labs

TABLE_ROUTES = {
    "count_the_labellings": [("point 4", "0", "0")],
    "two_regimes": [("the dimension and the strength of the signal: dim", "630")],
}


def separable_signs(X):
    return {
        " ".join("+" if label > 0 else "−" for label in y)
        for y in product([-1, 1], repeat=4)
        if linprog([0, 0], -np.array(y)[:, None] * X, -np.ones(4), bounds=(None, None)).success
    }


@pytest.mark.parametrize(
    "x4, count",
    [
        ((1.4, -0.7), 8),
        ((0, 2.5), 8),
        ((1.1, 2.3), 8),
        ((1.1, 2.2), 6),
        ((-0.4, -0.1), 6),
        ((0, 0), 0),
    ],
)
def test_the_cells_are_the_labellings_that_a_linear_program_separates(x4, count):
    lab = labs.count_the_labellings()
    scene = drag(lab, "x4", x4)
    written = [shape.text for shape in scene.panels[1].shapes if isinstance(shape, Text)]
    assert sorted(written) == sorted(separable_signs(np.array([*vars(lab.state).values()])))
    assert scene.readout.startswith(f"{count} of") and len(written) == count
    assert bool(scene.success) == (count != 8)


def test_a_shared_horizontal_hyperplane_is_counted_once():
    lab = labs.count_the_labellings()
    drag(lab, "x1", (0, 1))
    assert "cell is 24.0° wide" in lab.scene.readout  # arctan(0.8 / 1.8), from x₃ to x₁
    assert drag(lab, "x2", (0, -2)).readout.startswith("6 of")


@pytest.mark.parametrize("at", [(1.8, 1.2), (2.5, 0.6), (3, 1.8)], ids=str)
def test_the_readout_is_that_of_the_sample_in_all_its_dimensions(at):
    lab = labs.two_regimes()
    readout = drag(lab, "at", at).readout
    X, y = labs.sample(lab.state.d, lab.state.signal)
    w = cp.Variable(X.shape[1])
    cp.Problem(cp.Minimize(cp.sum_squares(w)), [(y[:, None] * X) @ w >= 1]).solve(cp.CLARABEL)
    length = np.linalg.norm(w.value)
    risk = 0.1 + 0.8 * stats.norm.cdf(-w.value[0] * 10 ** (at[1] / 2) / length)
    touching = np.sum(y * (X @ w.value) < 1 + 1e-5)
    assert f"margin {1 / length:.2f},  {touching} of 50" in readout
    assert f"exact risk {risk:.3f}" in readout


def test_the_goal_is_met_only_in_the_middle_dimensions_and_without_more_signal():
    lab = labs.two_regimes()
    grid = product(np.arange(20, 81) / 20, [0, 0.6, 1, 1.15, 1.2])
    met = [at for at in grid if drag(lab, "at", at).success]
    assert (2.8, 1.2) in met and len(met) >= 12
    assert all(2.2 <= log_d <= 3.2 for log_d, _ in met)
    scene = drag(lab, "at", (3, 1.8))
    assert "risk 0.100" in scene.readout and not scene.success
    assert "must be at most 15.8" in scene.readout
    assert f"Bayes risk is {0.1 + 0.8 * stats.norm.cdf(-1):.3f}" in drag(lab, "at", (3, 0)).readout
    assert "No boundary" in drag(lab, "at", (1, 1.2)).readout


@pytest.mark.parametrize("seed", range(1, 6))
def test_noise_features_help_and_then_hurt_on_other_samples_too(seed):
    few, more, most = (labs.fitted(d, 16, seed).risk for d in (63, 630, 10_000))
    assert more < few and more < most


def test_the_opening_samples_are_as_the_caption_says():
    a = labs.fitted(5000, 4)
    b = labs.fitted(1000, 1000**0.6)
    assert len(a.fit.support) == len(b.fit.support) == 50
    assert a.fit.margin > b.fit.margin and a.risk > 0.39 and b.risk < 0.1005


def test_rotated_noise_has_the_inner_products_of_gaussian_points():
    rng = np.random.default_rng(0)
    d = 6
    samples = np.array([labs.rotated_noise(4, d, rng) for _ in range(4000)])
    grams = samples @ samples.transpose(0, 2, 1)
    np.testing.assert_allclose(grams.mean(axis=0), d * np.eye(4), atol=0.25)
    np.testing.assert_allclose(grams.var(axis=0), d * (1 + np.eye(4)), rtol=0.15)


def test_the_caption_of_the_projection_names_the_cells_that_are_cut():
    scene = labs.projection_picture()
    cells = {shape.text for shape in scene.panels[1].shapes if isinstance(shape, labs.Text)}
    cut = {signs[:5] for signs in cells if {signs[:6] + "+", signs[:6] + "−"} <= cells}
    assert len(cut) == 2 and all(signs in scene.description for signs in cut)


# The checks


def test_by_hand():
    wrong = {
        "factor 2": (22, 42),
        "d terms": (84, 114),
        "n − 1": (58, 128),
        "separates more": (44, 44),
        "adds no point": (44, 128),
        "simply double": (44, 88),
    }
    assert_teaches(check.by_hand, (44, 84), wrong)


def test_dimensions_needed():
    def search(extra=0, row=-1, strict=False):
        def needed(n, chance):
            for d in range(n + 2):
                share = 2 * sum(comb(n + row, k) for k in range(d + extra)) / 2**n
                if share > chance or (share == chance and not strict):
                    return d
            return n

        return (needed,)

    wrong = {
        "is enough": search(strict=True),
        "too few": search(extra=1),
        "too many": search(extra=-1),
        "binomial coefficient": search(row=0),
    }
    by_tosses = (lambda n, chance: binom.ppf(chance - 1e-12, n - 1, 0.5) + 1,)
    assert_teaches(check.dimensions_needed, by_tosses, wrong)


def test_room_to_spare():
    wrong = {
        "exactly two": ([[1, 0], [0, 1], [1, 1]], [1, 1, 1]),
        "singular": ([[1, 1], [20, 20]], [1, 1]),
        "Both points": ([[1, 0], [0, 30]], [1, -1]),
        "below 10": ([[1, 0], [3, 1]], [1, 1]),
    }
    assert_teaches(check.room_to_spare, ([[0, 1], [0.05, -2]], [1, -1]), wrong)


@pytest.mark.parametrize("scale", [1e-200, 0.1, 1, 7, 1e200])
def test_a_ratio_of_exactly_ten_passes_at_any_scale(scale):
    X = np.array([[1, 0], [1 + 99**0.5, 1]])  # Xw = y has the solution (1, -sqrt(99))
    assert check.room_to_spare(scale * X, [1, 1]).status == "Correct"
    X[1, 0] -= 1e-4
    assert "below 10: about 9.99" in check.room_to_spare(scale * X, [1, 1]).message


def test_two_risks():
    tail = stats.norm.cdf(-1.2)
    wrong = {
        "Divide": (0.2, 0.214),
        "by 1 − 2ε": (0.2 + 0.8 * tail, 0.214),
        "not ‖μ‖²": (0.269, 0.2 + 0.6 * stats.norm.cdf(-4)),
        "leaves out": (tail, 0.214),
        "not the lesson's": (0.1 + 0.8 * tail, 0.214),
        "not an error": (0.2 + tail, 0.214),
        "not Φ(Δ)": (0.8 - 0.6 * tail, 0.214),
        "label noise too": (0.269, stats.norm.cdf(-2)),
    }
    assert_teaches(check.two_risks, (0.269, 0.214), wrong)


def test_most_features():
    wrong = {
        "Subtract it": (28_100,),
        "multiplied by": (7790,),
        "cancel part": (15_100,),
        "which is 20": (484,),
    }
    assert_teaches(check.most_features, (9700,), wrong)


@pytest.mark.parametrize("X", [[[1e6, 0], [2e6, 1]], [[1, 0], [1000, 0.001]]])
def test_points_that_are_only_just_independent_pass(X):
    assert check.room_to_spare(X, [-1, -1]).status == "Correct"


def test_room_to_spare_agrees_with_the_solver():
    rng = np.random.default_rng(0)
    statuses = set()
    for _ in range(60):
        X = rng.normal(size=(2, 2)) * [10, 1]
        y = rng.choice([-1, 1], 2)
        fit = ml.hard_margin(X, y, intercept=False)
        ratio = fit.margin * np.linalg.norm(np.linalg.solve(X, y))
        verdict = check.room_to_spare(X, y)
        assert (verdict.status == "Correct") == (ratio >= 10)
        assert ("Both points" in verdict.message) == (len(fit.support) == 2)
        statuses.add(verdict.status)
    assert len(statuses) == 2


def test_a_strict_search_is_told_so_although_it_finds_nothing_for_a_certainty():
    def needed(n, chance):
        for d in range(1, n + 1):
            if 2 * sum(comb(n - 1, k) for k in range(d)) > chance * 2**n:
                return d

    assert "is enough" in check.dimensions_needed(needed).message


# A second route to each answer of the questions


def regions(n, d):
    """The recurrence for the regions that n hyperplanes through the origin make."""
    return 2 if n == 1 or d == 1 else regions(n - 1, d) + regions(n - 1, d - 1)


@route("high_dimensions.count_labellings")
def _(n, _, d):
    yield from (regions(n, d), regions(n, d) / 2**n)


@route("high_dimensions.not_in_general_position")
def _(panel):
    X = plain_points(panel)
    yield letters_where([sum(np.linalg.matrix_rank([a, b]) == 1 for b in X) > 1 for a in X])
    angles = np.linspace(0.001, 2 * np.pi, 2000)
    yield len(set((np.c_[np.cos(angles), np.sin(angles)] @ X.T > 0) @ 2 ** np.arange(len(X))))


@route("high_dimensions.flaw_in_an_interpolator")
def _(*y, parts, said):
    points, products, (_, label, *third, _), (k,) = parts
    X = points.reshape(2, 4)
    yield from (np.linalg.lstsq(X.T, np.linalg.pinv(X) @ y)[0], said[0] @ products)
    yield said[0] @ y + norm(np.linalg.pinv([third]) @ [label]) ** 2
    yield through_origin([[k / said[2] ** 0.5]]).margin ** 2


@route("high_dimensions.statements_on_noise")
def _(*, parts):
    (flipped, missed, both), (n, square), (size, d), (noise, _, trained) = parts
    yield len(set(np.arange(flipped)) ^ set(np.arange(missed) + flipped - both))
    X = square**0.5 * np.eye(int(n))
    yield ml.sample_margin(X, np.ones(int(n)), np.linalg.solve(X, np.ones(int(n)))) ** 2
    sizes = np.arange(1, 200)
    yield sizes[np.isclose(special.bdtr(d - 1, sizes - 1, 0.5), 0.5)] - size
    yield stats.binom.mean(trained, noise / 100)


@route("high_dimensions.every_point_a_support_vector")
def _(*n, options):
    X = np.linalg.cholesky(np.linalg.inv(rows(n, 3)))
    fits = [ml.hard_margin(X, numbers_in(option), intercept=False) for option in options[0]]
    yield ticked(options[0], [fit.alpha.min() > 1e-7 for fit in fits])


@route("high_dimensions.dimension_for_all_support_vectors")
def _(texts):
    sizes = [int(base) ** int(power) for base, power in re.findall(r"(\d)\^\{(\d+)", texts[0])]
    yield special.xlogy(2 * sizes[1], sizes[1]) / special.xlogy(2 * sizes[0], sizes[0])


@route("high_dimensions.bayes_risk")
def _(overlap, noise, *, parts):
    def risk(other_cluster):
        cases = np.outer([1 - other_cluster, other_cluster], [1 - noise, noise])
        return 1 - cases.trace()

    yield from (risk(overlap), root(lambda p: risk(p) - parts[1][0]))


@route("high_dimensions.two_parts_of_a_margin")
def _(margin, score, *rest, parts):
    mu = np.array([1, 0])
    g = np.array([0, rest[-1] ** 0.5])
    yield root(lambda alpha: -(score * mu - alpha * g) @ (mu + g) - margin)
    (wrong,) = parts[1]
    mean_score = np.mean([(score * mu + g) @ (mu + sign * g) for sign in (-1, 1)])
    yield np.average([mean_score, -mean_score], weights=[1 - wrong, wrong])


@route("high_dimensions.benign_or_not")
def _(options):
    n = 1000
    d = 1e100
    kappa = 10
    a = 0.1
    signals = [d ** float(re.search(r"d\^\{(.*)\}", option)[1]) for option in options[0]]
    holds = [d >= kappa * n * s and math.exp(-a * s**2 / d) < 1e-9 for s in signals]
    yield ticked(options[0], holds)


# The simulated claims


lesson = lesson_functions("10_high_dimensions", cache=cache)


def fitted(d: int, signal: float, seed: int) -> labs.Fitted:
    result = labs.fitted(d, signal, seed)
    assert result is not None  # d >= n
    return result


def mean_risk(d: int, signal: float, trials: int, rng: np.random.Generator) -> float:
    mu = np.r_[np.sqrt(signal), np.zeros(50)]
    risks = []
    for _ in range(trials):
        first, y = lesson.noisy_clusters(50, mu[:1], rng)
        X = np.hstack([first, labs.rotated_noise(50, d - 1, rng)])
        risks.append(gaussian_risk(ml.hard_margin(X, y, intercept=False).w, mu, flip=0.1))
    return float(np.mean(risks))


@claim("Sample A has the larger margin and a risk of about 0.4, and B has a risk of 0.10", seeds=40)
def opening_samples(seed: int) -> bool:
    A, B = (fitted(d, signal, seed) for d, signal in labs.OPENING.values())
    return A.fit.margin > B.fit.margin and 0.37 < A.risk < 0.43 and B.risk < 0.105


@claim("The estimates of the margin and of Δ are within 20% for both samples", seeds=40)
def estimates(seed: int) -> bool:
    ratios = []
    for d, signal in labs.OPENING.values():
        exact = fitted(d, signal, seed)
        _, margin, shift = lesson.estimates(d, signal)
        ratios += [margin / exact.fit.margin, shift / exact.shift]
    return bool(np.allclose(ratios, 1, atol=0.2))


@claim("In the lab, adding noise features first lowers the risk, and then raises it", seeds=40)
def lower_then_higher(seed: int) -> bool:
    few, more, most = (fitted(d, 10**labs.WEAK, seed).risk for d in (63, 400, 10_000))
    return more < min(few, most)


@claim("From d = 100 to 5000 the risk goes from 0.25 to 0.40, or from 0.17 to 0.10", seeds=20)
def two_families(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    populations = [(100, 4), (5000, 4), (100, 100**0.6), (5000, 5000**0.6)]
    risks = [mean_risk(d, signal, 60, rng) for d, signal in populations]
    return bool(np.allclose(risks, [0.25, 0.40, 0.17, 0.10], atol=0.03))


@claim("Up to d = 1e12, the risk rises with a signal of d^0.4 and is 0.10 with d^0.6", seeds=20)
def huge_dimensions(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    dimensions = [10**6, 10**9, 10**12]
    weak, strong = ([mean_risk(d, d**p, 20, rng) for d in dimensions] for p in (0.4, 0.6))
    return weak == sorted(weak) and max(strong) < 0.105


@claim("Pure noise has 40 support vectors, and one strong feature leaves few")
def strong_feature(seed: int) -> bool:
    X, y = lesson.pure_noise(40, 1000, np.random.default_rng(seed))
    before = len(ml.hard_margin(X, y, intercept=False).support)
    X[:, 0] = y * np.linspace(20, 100, 40)
    return before == 40 and len(ml.hard_margin(X, y, intercept=False).support) < 12


@claim("At d = 295, all of 40 points are support vectors with probability about 0.8", seeds=20)
def threshold(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    outcomes = [lesson.all_support_vectors(*lesson.pure_noise(40, 295, rng)) for _ in range(400)]
    return bool(0.74 < np.mean(outcomes) < 0.87)


@claim("Half of the random labellings of 50 points in 25 dimensions are separable", seeds=5)
def capacity(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    outcomes = [lesson.separable(*lesson.pure_noise(50, 25, rng)) for _ in range(400)]
    return bool(0.43 < np.mean(outcomes) < 0.57)
