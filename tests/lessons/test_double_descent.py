"""Lesson 13: Double descent."""

import math
from functools import cache

import numpy as np
import pytest
from numpy.linalg import norm, pinv
from scipy import integrate, linalg, stats
from scipy.integrate import quad
from sklearn.linear_model import Ridge

import margin_lib as ml
from margin_lib import datasets
from margin_lib.exercises import double_descent as check
from margin_lib.labs import double_descent as labs
from margin_lib.scene.shapes import Line
from tests.exercises.verdicts import assert_teaches
from tests.labs.driving import choose, controls, drag, press
from tests.lessons.claims import claim
from tests.lessons.lesson_code import defined_in_lesson, lesson_functions
from tests.questions.routes import letters_where, plain_points, root, route, rows, shapes, ticked

# The labs

TABLE_ROUTES = {
    "hide_the_noise": [("number and variance", "2000", "0.0005")],
    "lower_the_peak": [("features p", "8"), ("point 5", "0,55")],
}


def test_the_risk_falls_peaks_at_n_and_falls_again():
    risks = {p: labs.risk(curve) for p, curve in labs.fitted_curves(labs.INPUTS).items()}
    assert max(risks, key=risks.get) == labs.N
    assert [round(risks[p], 2) for p in (4, 8, 100)] == [0.05, 1.43, 0.08]


@pytest.mark.parametrize("p", [8, 20, 100])
def test_the_risk_agrees_with_the_gram_matrix_and_quadrature(p):
    x, y = labs.sample()
    X = labs.cosines(x, p)
    w = X.T @ np.linalg.solve(X @ X.T, y)
    error, _ = quad(
        lambda t: (labs.cosines(t, p)[0] @ w - np.sin(2 * np.pi * t)) ** 2, 0, 1, limit=200
    )
    assert labs.risk(labs.fitted_curves(x)[p]) == pytest.approx(error + 0.04, abs=1e-4)


def test_the_smallest_singular_value_falls_until_n_and_then_rises():
    x, _ = labs.sample()
    smallest = [np.linalg.svd(labs.cosines(x, p), compute_uv=False)[-1] for p in range(1, 30)]
    assert (np.diff(smallest[: labs.N]) <= 0).all() and (np.diff(smallest[labs.N - 1 :]) >= 0).all()


def test_the_goal_is_met_by_parting_the_two_close_points():
    lab = labs.lower_the_peak()
    assert "needs p = 8" in choose(lab, "features p", 4).readout
    assert not lab.scene.success
    choose(lab, "features p", 8)
    assert "same input" in drag(lab, "input-4", (0.4, 0)).readout
    assert "not yet below" in drag(lab, "input-4", (0.41, 0)).readout
    scene = drag(lab, "input-4", (0.55, 0))
    assert scene.success and "0.000 on the sample" in scene.readout


def test_random_inputs_often_give_a_peak_as_high_as_the_lessons():
    samples = (np.random.default_rng(seed).random(labs.N) for seed in range(20))
    peaks = [labs.risk(labs.fitted_curves(inputs)[labs.N]) for inputs in samples]
    assert np.median(peaks) > 1.43


@pytest.mark.parametrize(("p", "stated"), [(10, 1.264), (30, 3.207), (50, 3.040), (100, 0.667)])
def test_the_lessons_risk_formula_agrees_with_errors_on_new_points(p, stated):
    formula = defined_in_lesson("13_double_descent", "formula")
    rng = np.random.default_rng(0)
    errors = []
    for _ in range(400):
        X = rng.normal(size=(100, 100))
        y = 0.1 * X.sum(axis=1) + rng.normal(0, 0.2, 100)
        w = np.linalg.lstsq(X[:40, :p], y[:40])[0]
        errors.append(np.mean((X[40:, :p] @ w - y[40:]) ** 2))
    assert round(formula(p), 3) == stated
    assert abs(np.mean(errors) - formula(p)) < 3 * np.std(errors) / np.sqrt(len(errors))


def test_play_shows_every_size_and_so_both_descents():
    lab = labs.lower_the_peak()
    seen = [lab.state.p]
    while not controls(lab)["Play"].finished:
        press(lab, "Play")
        seen.append(lab.state.p)
    assert seen == list(labs.SIZES)


def test_many_extra_features_give_the_slope_of_ridge_regression():
    y, _, _ = labs.extra_sample()
    slope, _ = labs.interpolate(labs.Extra(d=5000, variance=10 / 5000))
    ridge = Ridge(alpha=10, fit_intercept=False).fit(labs.SIGNAL[:, None], y)
    assert slope == pytest.approx(ridge.coef_[0], abs=0.02)


def test_the_extra_features_must_be_both_many_and_weak():
    lab = labs.hide_the_noise()
    assert "slope is too small" in drag(lab, "corner", (3.5, 0)).readout
    assert "scatter. Which" in drag(lab, "corner", (1.5, -4)).readout
    assert drag(lab, "corner", (3.3, -3.3)).success


# The checks


def test_by_hand():
    X = np.array([[1, 1, 0], [0, 0, 0.1]])
    y = np.array([4, 0.3])
    w = pinv(X) @ y
    assert_teaches(
        check.by_hand,
        (w, 0.5 * np.linalg.norm(pinv(X), 2)),
        {
            "Gram matrix is missing": (X.T @ y, 5),
            "shorter vector": ([3, 1, 3], 5),
            "predicts [4, 3]": ([2, 2, 30], 5),
            "not multiplied": (w, 0.05),
            "least distance": (w, 0.354),
            "squares of the singular values": (w, 50),
        },
    )


def descend(X, y, w):
    for _ in range(5000):
        w = w - X.T @ (X @ w - y) / np.linalg.norm(X, 2) ** 2
    return w


def test_the_limit_is_that_of_gradient_descent_itself():
    assert check.limit(descend).status == "Correct"


def test_limit():
    assert_teaches(
        check.limit,
        (lambda X, y, start: pinv(X) @ y + start - pinv(X) @ X @ start,),
        {
            "limit from 0": (lambda X, y, start: pinv(X) @ y,),
            "whole starting vector": (lambda X, y, start: pinv(X) @ y + start,),
            "along the vⱼ. That": (lambda X, y, start: pinv(X) @ y + pinv(X) @ X @ start,),
            "sum of all the steps": (lambda X, y, start: pinv(X) @ (y - X @ start),),
        },
    )


def test_one_more_feature():
    assert_teaches(
        check.one_more_feature,
        ([[1, 0, 1], [1, 0.01, -1]],),
        {
            "between −1 and 1": ([[1, 0, 2], [1, 0.01, -2]],),
            "linearly dependent": ([[1, 0, 1], [1, 0, -1]],),
            "With two features, noise": ([[1, 0, 1], [0, 1, -1]],),
            "first condition holds": ([[1, 0, 1], [1, 0.01, 1]],),
        },
    )


def test_magnifications_exactly_at_both_limits_pass():
    assert check.one_more_feature([[1, 0, 0], [0, 0.01, 1]]).status == "Correct"


def test_many_extra_features():
    rng = np.random.default_rng(0)
    d = 200_000
    X = np.column_stack([[1, 2, 1], rng.normal(0, np.sqrt(3 / d), (3, d))])
    w = pinv(X[:2]) @ [4, 1]
    assert np.allclose([w[0], X[0] @ w, X[2] @ w], [0.75, 4, 0.75], atol=0.03)
    wrong = {
        "add a penalty": (1.2, 4, 0.75),
        "add theirs": (0.75, 0.75, 0.75),
        "its own extra features": (0.75, 4, 4),
    }
    assert_teaches(check.many_extra_features, (0.75, 4, 0.75), wrong)


def test_benign_range():
    wrong = {
        "not enough that d grows": (0, 1.5, 1),
        "may grow": (1, 0.5, 1),
        "the slope": (1, 1.5, 0),
        "That is the risk": (1, 1.5, 1.25),
    }
    assert_teaches(check.benign_range, (1, 1.5, 1), wrong)


# A second route to each answer of the questions


def ridge(X, y, penalty):
    """As least squares, with a row for each weight."""
    d = np.shape(X)[1]
    return np.linalg.lstsq(np.r_[X, penalty**0.5 * np.eye(d)], np.r_[y, np.zeros(d)])[0]


@route("double_descent.shortest_interpolator")
def _(*n):
    w = np.linalg.pinv(np.reshape(n[:6], (2, 3))) @ n[6:]
    yield from (w, w @ w)


@route("double_descent.reading_the_curve")
def _(panel):
    curve = np.vstack([line.points for line in shapes(panel, Line)])
    n = round(curve[curve[:, 1].argmax(), 0], -1)
    p, _ = plain_points(panel).T
    yield from (n, letters_where(p >= n), linalg.null_space(np.eye(int(n), int(p.max()))).shape[1])


@route("double_descent.flaw_in_a_regression")
def _(x1, x2, y, *, parts):
    x = np.array([x1, x2])
    a, b, c, d = parts
    w = b[:2]
    for _ in range(40):
        w = w - (w @ x - y) * x / 10
    yield from (np.linalg.pinv([x]) @ [y] @ a, w @ b[2:], ridge([x], [y], c[0]) @ c[1:])
    yield np.linalg.pinv([x]) @ [y + d[0]] @ d[1:]


@route("double_descent.statements_on_singular_values")
def _(*, parts):
    (*values, size), (s, y, penalty), (n, p, rank), (rows, columns, square) = parts
    yield from (size * norm(np.linalg.pinv(np.diag(values)), 2), ridge([[s]], [y], penalty))
    yield np.sum(~(np.eye(int(n), int(p)) * (np.arange(p) < rank)).any(axis=0))
    # Every direction of v is alike, so average over the axes.
    X = np.eye(int(rows), int(columns))
    yield square * np.mean(norm(np.eye(int(columns)) - X.T @ X, axis=0) ** 2)


@route("double_descent.descent_without_a_fit")
def _(*n):
    X = rows(n[:4])
    y = np.array(n[4:6])

    def growth(rate):
        return -np.linalg.eigvalsh(np.eye(2) - rate * X.T @ X)[0]

    limit = root(lambda rate: growth(rate) - 1, 0)
    w = np.zeros(2)
    for _ in range(40):
        w = w - limit / 3 * X.T @ (X @ w - y)
    yield from (w, limit)


@route("double_descent.smallest_singular_value")
def _(n, known, *, options):
    rng = np.random.default_rng(0)
    shape = (int(n), 40)
    # Features that grow quickly, and features of which all but the first n are tiny.
    scales = [1.3 ** np.arange(40), np.where(np.arange(40) < n, 1, 1e-6)]
    scales.append(np.where(np.arange(40) < known, 1e-6, 1) if known < n else np.ones(40))
    examples = [rng.normal(size=shape) * scale for scale in scales]
    examples.append(np.c_[np.diag(0.5 ** np.arange(n)), 1e-9 * rng.normal(size=(int(n), 20))])
    examples.append(np.c_[1e-6 * np.eye(int(n))[:, :1], 99 * rng.normal(size=(int(n), 39))])

    def is_at_most(X, p):
        return norm(X[:, : int(p)], -2) <= norm(X[:, : int(known)], -2) * (1 + 1e-9)

    yield ticked(options[0], [all(is_at_most(X, p) for X in examples) for p in options[0]])


@route("double_descent.three_terms_of_the_risk")
def _(features, noise, each, n, p, _):
    beta = np.full(int(features), each)
    X = np.eye(int(n), int(p))  # every direction is alike
    inside = beta[: int(p)]
    outside = beta[int(p) :]
    yield from (noise + outside @ outside, norm(inside - np.linalg.pinv(X) @ X @ inside) ** 2)


@route("double_descent.magnified_noise")
def _(n, p, _, variance, *__):
    freedom = abs(n - p) + 1  # the squared distance from a column to the others is chi-squared
    scale = 2 ** (freedom / 2) * math.gamma(freedom / 2)
    mean, _ = integrate.quad(lambda t: t ** (freedom / 2 - 2) * math.exp(-t / 2) / scale, 0, np.inf)
    yield variance * min(n, p) * mean


@route("double_descent.limit_of_extra_features")
def _(x1, x2, y1, y2, mean, total):
    private = np.sqrt(total) * np.eye(2)
    w = np.linalg.pinv(np.column_stack([[x1, x2], private])) @ [y1, y2]
    yield from (w[0], private[0] @ w[1:])


@route("double_descent.limit_of_the_excess_risk")
def _(mean, variance, ratio, parts):
    n = 10**7
    for scale in 1, 1 / parts[1][0]:
        # A diagonal entry of the inverse Gram matrix is 1 over a chi-squared number.
        freedom = ratio * n - n + 1
        entry = stats.invgamma.mean(freedom / 2, scale=1 / (2 * scale**2))
        squared_norm = variance * n * entry
        yield scale**2 * squared_norm


# The simulated claims. A claim about a mean or a median repeats the whole experiment on each seed.


images, digit = datasets.real("digits")
images = (images - images.mean(axis=0)) / 16
labels = np.where(digit % 2, 1, -1)
lesson = lesson_functions(
    "13_double_descent",
    n=40,
    beta=np.full(100, 0.1),
    variance=0.04,
    images=images,
    labels=labels,
    labs=labs,
)


def repeats(seed: int, count: int) -> range:
    return range(seed * count, (seed + 1) * count)


def mean_risk(p: int, lam: float, seed: int) -> float:
    rng = np.random.default_rng([seed, p])
    return float(np.mean([lesson.simulate(p, lam, rng) for _ in range(300)]))


@claim("least squares follows Theorem 13.2", seeds=10)
def formula(seed: int) -> bool:
    return all(abs(mean_risk(p, 0, seed) / lesson.formula(p) - 1) < 0.15 for p in (10, 30, 50, 100))


@claim("ridge regression peaks at about 2.4 with λ = 1, and has no peak with λ = 40", seeds=5)
def ridge_peak(seed: int) -> bool:
    small, large = ([mean_risk(p, lam, seed) for p in (20, 40, 80)] for lam in (1, 40))
    return abs(max(small) - 2.4) < 0.2 and max(small) == small[1] and large[0] > large[1] > large[2]


@cache
def errors_on_digits(seed: int) -> tuple[list[float], list[float]]:
    """Of least squares at p = 40, 100 and 1000, and of the hard margin at 60, 100 and 1000."""
    X, y, X_test, y_test = lesson.draw_task(seed)

    def error(w: np.ndarray) -> float:
        return float(np.mean(y_test * (X_test[:, : len(w)] @ w) <= 0))

    squares = [error(pinv(X[:, :p]) @ y) for p in (40, 100, 1000)]
    hard = [error(ml.hard_margin(X[:, :p], y, intercept=False).w) for p in (60, 100, 1000)]
    return squares, hard


@claim("on the digits, least squares peaks at p = n, near guessing", seeds=5)
def peak(seed: int) -> bool:
    before, at, after = np.mean([errors_on_digits(each)[0] for each in repeats(seed, 20)], axis=0)
    return bool(at > 0.42 > before > after)


@claim("the hard margin has no peak there, and ends near least squares", seeds=5)
def no_peak(seed: int) -> bool:
    squares, hard = np.mean([errors_on_digits(each) for each in repeats(seed, 20)], axis=0)
    return bool(hard[0] > hard[1] > hard[2] and abs(hard[2] - squares[2]) < 0.02)


def is_separable(seed: int, p: int) -> bool:
    X, y, _, _ = lesson.draw_task(seed)
    try:
        ml.hard_margin(X[:, :p], y, intercept=False)
    except ml.NotSeparable:
        return False
    return True


@claim("most tasks first become separable near p = 40", share=0.75)
def threshold(seed: int) -> bool:
    return not is_separable(seed, 30) and is_separable(seed, 50)


@claim("with unlimited features, the ratio of the margins is near 0.9, and the classifiers differ")
def limit_of_the_ratio(seed: int) -> bool:
    train = np.random.default_rng(seed).permutation(len(labels))[:100]
    y = labels[train] * np.repeat([-1, 1], [10, 90])
    lengths = np.linalg.norm(images[train], axis=1)
    products = np.outer(lengths, lengths)
    angles = np.arccos(np.clip(images[train] @ images[train].T / products, -1, 1))
    K = products * (np.sin(angles) + (np.pi - angles) * np.cos(angles))  # the limit, up to a factor
    c = np.linalg.solve(K, y)
    ratio = (y @ c) ** -0.5 / ml.kernel_margin(K, y, intercept=False).margin
    return bool(0.82 < ratio < 0.98 and (y * c <= 0).any())


def median_risks(n: int, d: int, seeds: range) -> np.ndarray:
    return np.median([lesson.excess_risks(n, d, seed) for seed in seeds], axis=0)


@claim("with 2,000 extra features the excess risk is about 0.03, near that of ridge", seeds=20)
def towards_ridge(seed: int) -> bool:
    interpolator, ridge = median_risks(40, 2000, repeats(seed, 100))
    return bool(0.025 < interpolator < 0.045 and abs(interpolator - ridge) < 0.01)


@claim("d = n√n is benign, d = 2n stays near 0.25, and d = n is catastrophic", seeds=5)
def three_kinds(seed: int) -> bool:
    benign, tempered, catastrophic = np.transpose(
        [
            [median_risks(n, d, repeats(seed, 20))[0] for d in (round(n**1.5), 2 * n, n)]
            for n in (25, 100, 400)
        ]
    )
    falls = (np.diff(benign) < 0).all()
    stays = (abs(tempered - 0.25) < 0.1).all()
    return bool(falls and stays and (np.diff(catastrophic) > 0).all())


@claim("the cosines' excess risk stays at about two thirds of the noise variance", seeds=10)
def cosines(seed: int) -> bool:
    risks = [[lesson.cosine_excess_risk(n, each) for each in repeats(seed, 20)] for n in (20, 180)]
    return bool((abs(np.mean(risks, axis=1) / 0.04 - 2 / 3) < 0.17).all())
