"""Lesson 4: Population risk."""

import itertools
import math
import re
from itertools import product
from math import comb

import numpy as np
import pytest
from numpy.linalg import norm
from scipy import stats

import margin_lib as ml
from margin_lib import datasets
from margin_lib.exercises import population_risk as check
from margin_lib.labs import population_risk as labs
from margin_lib.labs.population_risk import margin_of_noise, remove_features
from margin_lib.risk import proportion
from margin_lib.scene.shapes import Dots
from margin_lib.scene.table import tables
from tests.exercises.verdicts import assert_hinted, assert_teaches
from tests.labs.driving import choose, drag, press
from tests.lessons.claims import claim
from tests.questions.blind import numbers as numbers_in
from tests.questions.routes import (
    labelled_points,
    root,
    route,
    rows,
    sample,
    shapes,
    shown_weights,
    through_origin,
    written_weights,
)

# The labs

TABLE_ROUTES = {
    "remove_features": [("the number of features", "40")],
    "shape_a_population": [("point 3,", "-1", "2"), ("point 4,", "1", "-2")],
}


def test_the_chances_agree_with_listing_every_sample():
    state = labs.Population(rare=0.3, n=5)
    listed = {}
    for draws in product(range(4), repeat=5):
        seen = tuple(sorted(set(draws)))
        listed[seen] = listed.get(seen, 0) + np.prod(state.masses[list(draws)])
    assert {seen: found[0] for seen, found in labs.outcomes(state).items()} == pytest.approx(listed)


def test_the_goal_needs_a_small_sample_and_a_separable_population():
    lab = labs.shape_a_population()
    assert not drag(lab, "point-2", (-1.0, 2.0)).success
    scene = drag(lab, "point-3", (1.0, -2.0))
    assert scene.success and f"{0.9**10:.1%}" in scene.readout
    scene = choose(lab, "sample size n", 20)
    assert not scene.success and "no rare one has probability 12.2%" in scene.readout
    scene = choose(lab, "sample size n", 5)
    assert not scene.success and "needs n ≥ 10" in scene.readout
    choose(lab, "sample size n", 10)
    scene = drag(lab, "point-3", (1.0, 2.0))
    assert not scene.success and "No classifier is perfect" in scene.readout


@pytest.mark.parametrize("rare", [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4])
def test_no_arrangement_meets_the_goal_with_twenty_points(rare):
    """A fit's errors are unseen points, so a bad sample leaves out at least 10% of the mass."""
    state = labs.Population(rare=rare, n=20)
    chances = [(state.masses[list(s)].sum(), o[0]) for s, o in labs.outcomes(state).items()]
    assert sum(chance for seen, chance in chances if seen <= 0.9 + 1e-9) < labs.GOAL_SHARE


def test_drawing_again_changes_the_sample():
    lab = labs.shape_a_population()
    readouts = [press(lab, "Draw again").readout for _ in range(10)]
    assert len(set(readouts)) == 10
    assert len({readout.partition(":")[2] for readout in readouts}) > 1


def test_the_estimate_for_noise_fails_only_with_few_features():
    lab = remove_features()
    assert not drag(lab, "d", (3, 0)).success
    assert drag(lab, "d", (1.6, 0)).success
    scene = drag(lab, "d", (1, 0))
    assert "not separable" in scene.readout and not scene.success
    (table,) = tables(scene, (), None, editable=False)
    assert [cell["text"] for cell in table["rows"][0]["cells"]] == ["10", "none"]


def test_a_further_feature_never_narrows_the_margin_of_noise():
    margins = [margin_of_noise(20, d, 0) for d in range(5, 60)]
    assert margins == sorted(margins) and margins[0] == 0 < margins[-1]


# The checks


def test_chances():
    wrong = {
        "another kind": (1 / 256, 149),
        "not separable": (127 / 128, 149),
        "just above": (1 / 128, 148),
        "not the smallest": (1 / 128, 150),
        "once on average": (1 / 128, 50),
    }
    assert_teaches(check.chances, (0.00781, 149), wrong)


def test_expected_risk():
    def by_cases(e, n):
        risk = {0: e, n: 1 - e}
        return sum(comb(n, k) * e**k * (1 - e) ** (n - k) * risk.get(k, 0) for k in range(n + 1))

    wrong = {
        "miss the common point": (lambda e, n: e * (1 - e) ** n,),
        "missing the rare point": (lambda e, n: (1 - e) ** n,),
        "a bad sample": (lambda e, n: (1 - e) ** n + e**n,),
    }
    assert_teaches(check.expected_risk, (by_cases,), wrong)


def test_narrow_but_safe():
    wrong = {
        "Scaling all": ([[0.001, 0], [-0.001, 0]], [1, -1]),
        "holds only": ([[1, 0.001], [1, -0.001]], [1, -1]),
        "No boundary": ([[1, 0], [2, 0]], [1, -1]),
        "each class": ([[1, 0], [0.001, 0]], [1, 1]),
    }
    assert_teaches(check.narrow_but_safe, ([[500, 100], [-1, -1], [2, 1]], [1, -1, 1]), wrong)


@pytest.mark.parametrize("angle", np.linspace(0.1, 6, 20))
@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_a_point_exactly_on_a_fitted_boundary_is_an_error(angle, scale):
    turn = scale * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    assert check.narrow_but_safe([[1, 0], [0, -0.001]] @ turn, [1, -1]).status == "Not yet"
    assert check.narrow_but_safe([[1, 0], [-0.01, 0]] @ turn, [1, -1]).status == "Correct"


def test_interval():
    wrong = {
        "one standard deviation": (0.015, 3457),
        "whole width": (0.0588, 3457),
        "square root": (0.000441, 3457),
        "percentage": (2.94, 3457),
        "not to 1/m": (0.0294, 1176),
        "1.96 and not 2": (0.0294, 3600),
        "extra points": (0.0294, 3058),
    }
    assert_teaches(check.interval, (0.0294, 3458), wrong)
    assert check.interval(0.0294, 3500).status == "Correct"


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (check.chances, (0.00781, 149.0)),
        (check.interval, (0.0294, 3458)),
        (check.interval, (0.0294, 3500)),
    ],
)
def test_a_right_answer_in_another_style_passes(exercise, answer):
    assert exercise(*answer).status == "Correct", exercise(*answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (check.chances, (0.0078, 149), "it is rounded"),
        (check.chances, (0.78, 149), "percentage"),
        (check.chances, (1 / 128, 148.28), "whole number"),
        (check.narrow_but_safe, ([[1, 0], [-100, 0]], [1]), "one label for each point"),
        (check.interval, (0.0679, 18_445), "Hoeffding"),
    ],
)
def test_a_near_miss_gets_its_own_hint(exercise, answer, words):
    assert_hinted(exercise(*answer), words)


# A second route to each answer of the questions


@route("population_risk.risk_of_a_classifier")
def _(*n):
    X, y = sample(n[:12])
    masses = np.array(n[12:16])
    w = n[16:18]
    size = int(n[18])
    assert np.isclose(masses.sum(), 1)
    right = y * (X @ w) > 0
    yield masses[~right].sum()
    yield sum(map(math.prod, itertools.product(masses[right], repeat=size)))


@route("population_risk.sample_and_population")
def _(panel):
    X, y = labelled_points(panel)
    w = shown_weights(panel)
    (rings,) = [dots.points for dots in shapes(panel, Dots) if dots.hollow]
    seen = [tuple(x) in rings for x in X]
    assert np.isclose(written_weights(panel).sum(), 1)
    yield from (
        ml.training_error(X[seen], y[seen], w),
        written_weights(panel)[y * (X @ w) <= 0].sum(),
    )


@route("population_risk.flaw_in_an_estimate")
def _(*w, parts, said):
    (*points, mass), (n,), (_, _, errors, tested), (size, old, new) = parts
    yield np.dot([mass, 1 - mass], ml.functional_margins(*sample(points), w) <= 0)
    yield n - stats.binom.mean(n, said[0])
    yield np.mean(np.arange(tested) < errors)
    yield root(lambda m: (size / m) ** 0.5 - new / old, 1, 1e6)


@route("population_risk.statements_on_risk")
def _(*, parts):
    (_, share, *errors), (r, s), (a, n, b, m), (total, positives, _, _, predicted, right) = parts
    yield np.average(errors, weights=[share, 1 - share])
    yield np.outer([1 - r, r], [1 - s, s]).ravel()[1:].sum()
    yield np.repeat([a, b], [int(n), int(m)]).mean()
    points = np.arange(total)
    start = positives - right
    yield np.mean((points < positives) != ((start <= points) & (points < start + predicted)))


@route("population_risk.misleading_sample")
def _(*numbers):
    Z = rows(numbers[:4])
    _, mass, n = numbers[4:]
    masses = np.array([1 - mass, mass])
    chances = []
    risks = []
    fits = {seen: through_origin(Z[list(seen)]).w for seen in [(0,), (1,), (0, 1)]}
    for draws in itertools.product([0, 1], repeat=int(n)):
        chances.append(masses[list(draws)].prod())
        risks.append(masses[Z @ fits[tuple(sorted(set(draws)))] <= 0].sum())
    yield from (np.dot(chances, np.sign(risks)), np.dot(chances, risks))


@route("population_risk.fixed_in_advance")
def _(text, texts):
    n = sum(numbers_in(text.partition("they fix it")[2]))
    log = float(re.search(r"become \$e\^\{(.*?)\}", texts[1])[1])
    yield from (n, root(lambda risk: stats.poisson.logpmf(0, n * risk) - log, 1e-9, 1))


@route("population_risk.precision_of_a_test")
def _(_, risk, m, *, parts):
    _, exponent, k, j = parts[1]
    t = root(lambda t: 2 * m * t**2 - exponent, 0)
    yield from (stats.binom.std(m, risk) / m, 2 * k * m * (t / j) ** 2)


# The simulated claims


IMAGES, LABELS = datasets.digits(3, 8)


@claim("The 95% interval contains the exact value 1/32", share=0.9)
def interval_covers(seed: int) -> bool:
    tosses = np.random.default_rng(seed).choice([+1, -1], size=(20_000, 5))
    estimate = proportion((tosses == +1).all(axis=1))
    return bool(estimate.low <= 1 / 32 <= estimate.high)


@claim("With 50 points of noise in 5,000 dimensions, the margin is always near 10", share=1)
def near_ten(seed: int) -> bool:
    return 9.5 < margin_of_noise(50, 5000, seed) < 10.5


@claim("With few features, a separable sample has less than half of the estimated margin")
def estimate_fails(seed: int) -> bool:
    stops = np.round(10 ** np.arange(1.3, 1.9, 0.05)).astype(int).tolist()  # as the lab's handle
    return any(0 < margin_of_noise(50, d, seed) < np.sqrt(d / 50) / 2 for d in stops)


@claim("On 40 digits, true labels have a much smaller R/γ* and test error than random labels")
def true_and_random_labels(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    train, test = np.split(rng.permutation(len(LABELS)), [40])
    ratios = []
    errors = []
    for y in LABELS, rng.choice([-1, +1], len(LABELS)):
        try:
            fit = ml.hard_margin(IMAGES[train], y[train], intercept=False)
        except ml.NotSeparable:
            return False
        ratios.append(norm(IMAGES[train], axis=1).max() / fit.margin)
        errors.append(ml.training_error(IMAGES[test], y[test], fit.w))
    return bool(2 * ratios[0] < ratios[1] and errors[0] < 0.15 and errors[1] > 0.4)
