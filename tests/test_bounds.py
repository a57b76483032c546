"""The bounds' constants, by calculation, and their coverage, by simulation.

A simulation can refute a bound but cannot pin down its constants: these are too loose. So the
populations here are chosen to be hard, and each wrong bound must be caught on one of them.
"""

from functools import cache
from math import log, pi, sqrt

import numpy as np
import pytest
from scipy.special import binom

import margin_lib as ml
from margin_lib.bounds import any_level_bound, compression_bound, fixed_level_bound, ramp_loss
from margin_lib.labs.rings import Rings
from margin_lib.risk import exact_risk, proportion

DELTA, TRIALS = 0.05, 200


def test_values_worked_out_by_hand():
    found = [any_level_bound(0, 10**k, R=1, rho=0.3) for k in (2, 3, 4, 5)]
    assert np.round(found, 3).tolist() == [1.569, 0.496, 0.157, 0.050]
    assert fixed_level_bound(0.1, 400, R=6, rho=2, delta=np.exp(-2)) == pytest.approx(0.45)
    assert any_level_bound(0.1, 400, R=6, rho=3, delta=2 * np.exp(-2)) == pytest.approx(
        0.1 + 0.4 + sqrt(log(2)) / 20 + 0.05
    )
    assert ramp_loss([-1, 0, 0.5, 2, 9], rho=2) == pytest.approx((1 + 1 + 0.75) / 5)


@pytest.mark.parametrize("n", [1, 50, 10**6])
@pytest.mark.parametrize("delta", [1e-9, 0.05, 0.99])
def test_the_any_level_bound_covers_the_rung_below_it(n, delta):
    """The union bound, at each rung, just beside it and between rungs, from rho = R down."""
    R, j = 3.0, np.arange(1, 40)
    rungs, deltas = R / 2.0**j, delta / (2 * j**2)
    assert deltas.sum() < delta * pi**2 / 12
    for rung, share in zip(rungs, deltas, strict=True):
        for rho in rung * np.array([1 + 1e-12, 1.5, 2 - 1e-12, 2]):
            needed = fixed_level_bound(0, n, R, rung, share)
            assert any_level_bound(0, n, R, rho, delta) >= needed * (1 - 1e-12)
    assert any_level_bound(0, n, R, R, delta) == pytest.approx(
        fixed_level_bound(0, n, R, R / 2, delta / 2)
    )


def test_a_margin_one_rounding_error_above_R_counts_as_R():
    assert any_level_bound(0, 9, 1, np.nextafter(1, 2)) == any_level_bound(0, 9, 1, 1)


@pytest.mark.parametrize(
    "change, words",
    [
        ({"rho": 1.001}, "at most R"),
        ({"rho": 0}, "rho must be positive"),
        ({"R": -1}, "R must be positive"),
        ({"R": np.inf}, "finite"),
        ({"n": 2.5}, "whole number"),
        ({"n": 0}, "n must be positive"),
        ({"loss": 3}, "from 0 to 1"),
        ({"delta": 95}, "0 < delta < 1"),
    ],
)
def test_bad_input_is_named(change, words):
    with pytest.raises(ValueError, match=words):
        any_level_bound(**{"loss": 0, "n": 10, "R": 1, "rho": 0.5} | change)


def test_the_ramp_loss_of_no_points_is_refused():
    with pytest.raises(ValueError, match="one number for each point"):
        ramp_loss([], 1)


def axes(rng):
    """Positive points of length 10 on one of 100,000 axes. An axis not seen scores 0, an error."""
    _, axis = np.unique(rng.integers(100_000, size=100), return_inverse=True)
    X, y = 10 * np.eye(axis.max() + 1)[axis], np.ones(100)
    w = ml.hard_margin(X, y, intercept=False).w
    return ml.geometric_margins(X, y, w), 1 - np.sum(w > 0) / 100_000


def coin(rng):
    """x = +-1, always positive, and the w that suits the majority."""
    X, y = rng.choice([-1.0, 1.0], (4000, 1)), np.ones(4000)
    w = [1.0 if X.sum() >= 0 else -1.0]
    return ml.geometric_margins(X, y, w), exact_risk([[1], [-1]], [1, 1], [0.5, 0.5], w)


def rings(rng):
    """A few points near the boundary, and the rest far from it."""
    population = Rings(10, [*np.linspace(0.01, 0.1, 5), *np.linspace(0.6, 0.9, 45)])
    X, y = population.draw(1000, rng)
    return ml.geometric_margins(X, y, y @ X), population.risk(y @ X)


def wide_rings(rng):
    population = Rings(10, np.linspace(0.5, 0.9, 100))
    X, y = population.draw(400, rng)
    w = ml.hard_margin(X, y, intercept=False).w
    return ml.geometric_margins(X, y, w), population.risk(w)


SETTINGS = {axes: (10, 1.0), coin: (1, 1.0), rings: (1, 0.6), wide_rings: (1, 0.5)}  # R and rho


@cache
def trials(setting):
    rng = np.random.default_rng(8)
    return [setting(rng) for _ in range(TRIALS)]


def values(bound, setting, shop):
    """The bound in each trial: at the fixed level, or at the best of many chosen afterwards."""
    R, fixed = SETTINGS[setting]
    found = []
    for margins, _ in trials(setting):
        levels = np.quantile(margins[margins > 0], [0, 0.1, 0.2, 0.5, 1]) if shop else [fixed]
        found += [min(bound(ramp_loss(margins, p), len(margins), R, p, DELTA) for p in levels)]
    return np.array(found)


def failures(bound, setting, shop):
    return proportion(values(bound, setting, shop) < [risk for _, risk in trials(setting)])


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("bound, shop", [(fixed_level_bound, False), (any_level_bound, True)])
def test_coverage(bound, shop, setting):
    assert failures(bound, setting, shop).high <= DELTA
    if setting is not axes:
        assert values(bound, setting, shop).max() < 0.65, "a vacuous bound covers for nothing"


WRONG = {
    "no ramp loss": (coin, lambda bound: lambda L, n, R, rho, delta: bound(0, n, R, rho, delta)),
    "n for sqrt n": (
        axes,
        lambda bound: lambda L, n, R, rho, delta: bound(L, n * n, R, rho, delta),
    ),
    "no R": (axes, lambda bound: lambda L, n, R, rho, delta: bound(L, n, rho, rho, delta)),
    "a sixth of the constant": (
        axes,
        lambda bound: lambda L, n, R, rho, delta: bound(L, n, R / 6, rho, delta),
    ),
    "the ramp loss alone": (coin, lambda _: lambda L, *rest: L),
}


@pytest.mark.parametrize("name", WRONG)
@pytest.mark.parametrize("bound, shop", [(fixed_level_bound, False), (any_level_bound, True)])
def test_the_same_simulation_catches_a_wrong_bound(bound, shop, name):
    setting, spoil = WRONG[name]
    assert failures(spoil(bound), setting, shop).low > DELTA


@pytest.mark.parametrize("setting", SETTINGS)
def test_simulation_does_not_catch_the_fixed_level_bound_at_a_chosen_level(setting):
    """The step has no proof, but the formula is so loose that a simulation does not show it."""
    assert failures(fixed_level_bound, setting, shop=True).high <= DELTA


def test_leave_one_out_covers_the_expected_risk_and_half_of_it_does_not():
    """On 40 equally likely axes, each one seen needs one support vector and the rest are errors."""
    rng, n, E = np.random.default_rng(8), 30, np.eye(40)
    shares, risks = [], []
    for _ in range(TRIALS):
        X, y = E[rng.integers(40, size=n + 1)], np.ones(n + 1)
        shares += [len(ml.hard_margin(X, y, intercept=False).support) / (n + 1)]
        risks += [np.mean(ml.hard_margin(X[:n], y[:n], intercept=False).w < 1e-9)]
    assert np.mean(risks) == pytest.approx((39 / 40) ** n, abs=0.02)
    assert np.mean(shares) / 2 < np.mean(risks) < np.mean(shares)


@pytest.mark.parametrize(("k", "n"), [(1, 2), (16, 360), (192, 200)])
def test_the_compression_bound_spends_an_equal_share_of_delta_on_each_size(k, n):
    epsilon = compression_bound(k, n, delta=0.1)
    assert binom(n, k) * np.exp(-epsilon * (n - k)) == pytest.approx(0.1 / n)


def test_the_compression_bound_needs_points_to_train_on_and_points_to_test():
    assert compression_bound(5, 5) == np.inf
    for k in 0, 2.5, 6:
        with pytest.raises(ValueError, match="k must be"):
            compression_bound(k, 5)
