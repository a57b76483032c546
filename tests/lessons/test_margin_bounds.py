"""Lesson 8: Margin bounds."""

import math
import re
from itertools import combinations, product

import numpy as np
import pytest
from numpy.linalg import norm
from scipy import optimize
from scipy.special import betainc

import margin_lib as ml
from margin_lib import datasets
from margin_lib.bounds import any_level_bound, compression_bound, fixed_level_bound, ramp_loss
from margin_lib.exercises import margin_bounds as check
from margin_lib.labs import margin_bounds as labs
from margin_lib.labs.rings import SMALL_SAMPLES, Rings, cap_share, directions
from margin_lib.risk import simulated_risk
from margin_lib.scene.shapes import Line
from tests.exercises.verdicts import assert_hinted, assert_teaches
from tests.labs.driving import choose, drag
from tests.lessons.claims import claim
from tests.questions.blind import numbers as numbers_in
from tests.questions.routes import (
    CIRCLE,
    corners,
    is_separable,
    plain_points,
    root,
    route,
    rows,
    shapes,
    through_origin,
    ticked,
)

# The labs

TABLE_ROUTES = {
    "bound_and_risk": [("the sample size n", "320000", "0.04")],
    "keep_two_points": [
        ("chooses the first", "-2.4", "-1.1"),
        ("chooses the second", "1.6", "1.1"),
    ],
    "three_promises": [
        ("level 1", "0.345"),
        ("level 2", "0.415"),
        ("level 3", "0.465"),
    ],
}


@pytest.mark.parametrize("d, heights", [(3, [0.3]), (8, [0, 0.2, 0.7]), (200, [0.02])])
@pytest.mark.parametrize("first", [1.5, -0.5])
def test_the_exact_risk_of_rings_agrees_with_counting(d, heights, first):
    rng = np.random.default_rng(1)
    rings = labs.Rings(d, heights)
    w = np.r_[first, np.ones(d - 1) / np.sqrt(d - 1)]
    assert np.allclose(np.linalg.norm(rings.draw(50, rng)[0], axis=1), 1)
    counted = simulated_risk(lambda k: rings.draw(k, rng), w, n=40_000)
    assert rings.risk(w) == pytest.approx(counted.value, abs=0.01)


@pytest.mark.parametrize("dimension", [2, 3, 4, 5, 49, 999, 1000])
def test_the_share_of_a_cap_agrees_with_scipy(dimension):
    t = np.linspace(-1, 1, 401)
    shape = (dimension - 1) / 2
    expected = betainc(shape, shape, (1 - t) / 2)
    assert cap_share(t, dimension) == pytest.approx(expected, abs=1e-12)


def test_solving_the_samples_together_agrees_with_the_solver():
    rng = np.random.default_rng(0)
    for margin, risk in np.column_stack(labs.many_samples())[:100]:
        fit = ml.hard_margin(*SMALL_SAMPLES.draw(10, rng), intercept=False)
        assert (margin, risk) == pytest.approx((fit.margin, SMALL_SAMPLES.risk(fit.w)))


def test_arrow_keys_visit_every_size():
    lab = labs.bound_and_risk()
    step = labs.MARGIN_AXES.step
    drag(lab, "setting", (1, -1))
    for expected in labs.SIZES[1:]:
        drag(lab, "setting", (np.log10(lab.state.n) + step, -1))
        assert lab.state.n == expected


def test_rings_along_the_axis_and_out_of_range():
    rings = labs.Rings(3, [0, 0.5])
    assert [rings.risk([first, 0, 0]) for first in (1, 0, -1)] == [0.5, 1, 1]
    with pytest.raises(ValueError, match="0 <= h < 1"):
        labs.Rings(3, [1.0])


def test_the_twins_differ_in_risk_and_not_in_margin():
    fits = [(ml.hard_margin(X, y, intercept=False), P) for X, y, P in labs.twins().values()]
    assert [fit.margin for fit, _ in fits] == pytest.approx([0.9, 0.9], abs=0.005)
    assert [P.risk(fit.w) for fit, P in fits] == pytest.approx([0, 0.5])


def slide(lab, levels):
    return [drag(lab, f"level-{j}", (rho, labs.HANDLE_HEIGHT)) for j, rho in enumerate(levels)][-1]


def test_failures_add_up_only_when_the_levels_are_spread_and_the_share_is_not_split():
    lab = labs.three_promises()
    assert slide(lab, [0.4, 0.4, 0.4]).readout.endswith("fails on 50")
    assert not slide(lab, [0.27, 0.3, 0.53]).success
    assert slide(lab, [0.345, 0.415, 0.465]).success
    scene = choose(lab, "failures", 16)
    assert not scene.success and int(scene.readout.split()[-1]) <= 48


def test_the_readout_counts_those_who_quote_the_best_bound_and_are_wrong():
    levels = [0.32, 0.41, 0.45]
    samples = list(zip(*labs.many_samples(), strict=True))
    bounds = {p: sorted(r for m, r in samples if m >= p)[-51] for p in levels}
    wrong = sum(r > min([1] + [e for p, e in bounds.items() if m >= p]) for m, r in samples)
    readout = slide(labs.three_promises(), levels).readout
    assert readout.count("fails on 50") == 3 and readout.endswith(f"fails on {wrong}")


@pytest.mark.parametrize("d, n, gamma", [*product([3, 10, 30], [10, 40, 100], [0.02, 0.5])])
def test_the_shortcut_agrees_with_solving_the_whole_sample(d, n, gamma):
    V = directions(d)[:n]
    Z = np.column_stack([np.full(len(V), gamma), np.sqrt(1 - gamma**2) * V])
    fit = ml.hard_margin(Z, np.ones(len(Z)), intercept=False)
    margins, risks = labs.margins_and_risks(gamma, d)
    i = labs.SIZES.tolist().index(n)
    assert margins[i] == pytest.approx(fit.margin)
    assert risks[i] == pytest.approx(labs.Rings(d, [gamma]).risk(fit.w), abs=1e-6)


def test_a_narrow_margin_needs_a_large_sample_in_every_dimension():
    lab = labs.bound_and_risk()
    assert not drag(lab, "setting", (6, -0.5)).success
    assert not drag(lab, "setting", (4, -1.4)).success
    assert not drag(lab, "setting", (6, -2)).success
    scene = drag(lab, "setting", (5.5, -1.4))
    for d in labs.DIMENSIONS:
        assert choose(lab, "dimension d", d).readout == scene.readout and lab.scene.success
    assert "Theorem 8.3 gives 0.075,  Theorem 8.4 gives 0.148" in (
        drag(lab, "setting", (4, -0.5)).readout
    )


def test_the_risk_reaches_zero_long_before_the_bound_falls_below_one():
    _, risks = labs.margins_and_risks(0.1, 100)
    _, chosen = labs.both_bounds(0.1, 100)
    assert not risks[labs.SIZES >= 200].any()
    assert labs.SIZES[chosen < 1][0] == 2000


def test_the_success_sentence_is_true_wherever_it_appears():
    for gamma in 10 ** np.arange(-2, 0, 0.05):
        margins, _ = labs.margins_and_risks(gamma, 100)
        met = (labs.both_bounds(gamma, 100)[1] < 0.25) & (margins < 0.05)
        assert all(
            (labs.margins_and_risks(gamma, d)[0][met] == gamma).all() for d in labs.DIMENSIONS
        )


def test_the_support_vectors_are_among_the_few_pairs_that_classify_the_rest():
    X, y = labs.twenty_points()
    pairs = list(combinations(range(20), 2))
    good = [(i, j) for i, j in pairs if labs.pair_scene(labs.KeptPoints(X[i], X[j])).success]
    assert tuple(ml.hard_margin(X, y, intercept=False).support) in good
    assert len(good) < len(pairs) / 8
    lab = labs.keep_two_points()
    drag(lab, "first", X[1])
    assert "other 19 points" in drag(lab, "second", X[1]).readout


# The checks


def test_leave_one_out_bounds():
    wrong = {
        "number of errors. The": (40, 0.162),
        "norm of w": (0.08, 0.032),
        "squared": (0.08, 0.018),
        "Turn it into": (0.08, 81),
    }
    assert_teaches(check.leave_one_out_bounds, (0.08, 0.162), wrong)


def test_sample_size():
    wrong = {
        "Theorem 8.3": (12_600,),
        "That is √n": (225,),
        "largest term": (40_000,),
        "base 2": (49_600,),
    }
    assert_teaches(check.sample_size, (50_418,), wrong)


def best(unit=True, fixed=False, charge=lambda t: np.clip(1 - t, 0, 1), lowest=False, cap=1):
    """A vectorised answer, with one slip if asked for."""

    def answer(X, y, w, R):
        m = y * (X @ w) / (np.linalg.norm(w) if unit else 1)
        n = len(y)
        rho = np.sort(m[m > 0])[: 1 if lowest else None]
        rest = 4 * R / rho + np.sqrt(np.log(np.log2(2 * R / rho))) + np.sqrt(np.log(40) / 2)
        if fixed:
            rest = 2 * R / rho + np.sqrt(np.log(20) / 2)
        found = charge(m / rho[:, None]).mean(axis=1) + rest / np.sqrt(n)
        return found.min(initial=cap) if len(rho) else 1

    return (answer,)


def test_best_bound():
    wrong = {
        "geometric margins": best(unit=False),
        "does not apply": best(fixed=True),
        "positive ramp loss": best(charge=np.zeros_like),
        "less than 1": best(charge=lambda t: t < 1),
        "only the smallest": best(lowest=True),
        "No risk exceeds 1": best(cap=np.inf),
    }
    assert_teaches(check.best_bound, best(), wrong)


def test_all_wrong():
    ones = np.ones(16)
    wrong = {
        "Give 16": (np.eye(4), np.ones(4)),
        "within distance 1": (2 * np.eye(16), ones),
        "any margin": (np.ones((16, 1)), np.resize([1, -1], 16)),
        "at least 0.2": (np.eye(16) / 2, ones),
        "gets 0 of": (np.repeat(np.eye(8), 2, axis=0), ones),
    }
    rotated = np.linalg.qr(np.random.default_rng(0).normal(size=(30, 16)))[0].T
    assert_teaches(check.all_wrong, (0.9 * rotated, -ones), wrong)
    assert check.all_wrong(np.eye(16) - 0.01, ones).status == "Correct"


def test_always_broken():
    wrong = {
        "fails on 4": ([0.5] * 4, [0.4] * 4),
        "margin 2 satisfies": ([0.4, 0.3, 0.2, 0.1], [0.35] * 4),
        "from 0 to 1": ([4, 3, 2, 1], [3, 2, 1, 0]),
    }
    assert_teaches(check.always_broken, ([1, 0.5, 0.2, 0.1], [0.5, 0.2, 0.1, 0]), wrong)


def test_count_the_choices():
    wrong = {
        "order matters": (4900, 48, 0.239),
        "cannot test it": (9800, 50, 0.244),
        "need not be shared": (9800, 48, 0.335),
        "fixed in advance": (9800, 48, 0.0624),
    }
    assert_teaches(check.count_the_choices, (9800, 48, 0.254), wrong)


def test_fits_any_signs():
    wrong = {
        "four points": (np.eye(3),),
        "within distance 1": (2 * np.eye(4),),
        "too short": (np.eye(4) / 2,),
        "0.375. The length of V varies": ([[1, 0]] * 4,),
        "step 3": ([[1, 0], [0, 1], [-1, 0], [0, -1]],),
    }
    rotated, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 4)))
    assert_teaches(check.fits_any_signs, (rotated.T,), wrong)


def sample_size(complexity=20, choice=True, two=2):
    level = math.sqrt(math.log(math.log2(10))) if choice else 0
    return 100 * (complexity + level + math.sqrt(math.log(two / 0.05) / 2)) ** 2


def best_bound_with_one_over_delta(X, y, w, R):
    margins = y * (X @ w) / np.linalg.norm(w)
    levels = np.unique(margins[margins > 0])
    bounds = [any_level_bound(ramp_loss(margins, rho), len(y), R, rho, 0.1) for rho in levels]
    return min([1, *bounds])


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (check.sample_size, (50_400,)),
        (check.sample_size, (50_500,)),
    ],
)
def test_a_right_answer_in_another_style_passes(exercise, answer):
    assert exercise(*answer).status == "Correct", exercise(*answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (check.leave_one_out_bounds, (40 / 501, 81 / 501), "n + 1"),
        (check.leave_one_out_bounds, (0.0798, 0.162), "n + 1"),
        (check.leave_one_out_bounds, (40 / 500, 81 / 501), "n + 1"),
        (check.sample_size, (sample_size(two=1),), "ln(2/δ)"),
        (check.sample_size, (49_800,), "ln(2/δ)"),
        (check.sample_size, (sample_size(choice=False),), "is missing"),
        (check.sample_size, (sample_size(complexity=10),), "factor 4"),
        (check.best_bound, (best_bound_with_one_over_delta,), "ln(2/δ)"),
    ],
)
def test_a_near_miss_gets_its_own_hint(exercise, answer, words):
    assert_hinted(exercise(*answer), words)


# A second route to each answer of the questions


@route("margin_bounds.evaluate_the_bound")
def _(*numbers, parts):
    loss, R, rho, n, _, log = numbers[-6:]
    (k,) = parts[1]

    def rest(n):
        return 2 * R / (rho * n**0.5) + (log / (2 * n)) ** 0.5

    yield from (loss + rest(n), optimize.brentq(lambda m: rest(m) - rest(n) / k, 1, 1e9))


@route("margin_bounds.ramp_loss")
def _(panel):
    margins = plain_points(panel)[:, 0]
    ramp = np.array(shapes(panel, Line)[0].points)
    yield from (np.mean(margins <= 0), np.interp(margins, *ramp.T).mean())


@route("margin_bounds.flaw_in_a_bound")
def _(*numbers, parts, said):
    rho, n, errors = numbers[-3:]
    (a, first, b, second), (_, R), (third,), (k, c) = parts
    yield np.interp([-1, first, second], [0, rho], [1, 0]) @ [errors, a, b]

    def term(R, rho):
        return 100 * 2 * R / (rho * n**0.5)

    yield from (term(R, rho), said[0] + said[1] + third)
    yield term(k * root(lambda R: term(R, rho) - said[1]), c * rho)


@route("margin_bounds.statements_on_bounds")
def _(*, parts):
    (n, _, supports), margins, (total, *spent), d = parts
    yield np.sum(np.arange(n) >= supports)
    yield 2 * np.mean(margins * [1, 1, -1, -1])
    yield root(lambda third: sum(spent) + third - total)
    yield (d[:6].reshape(2, 3) * d[6:]).mean(axis=1).max()


@route("margin_bounds.count_the_choices")
def _(n, settings):
    rows_of_sample = range(int(n))
    sets = {frozenset([i, j]) for i in rows_of_sample for j in rows_of_sample if i != j}
    yield len({(kept, setting) for kept in sets for setting in range(int(settings))})
    yield len(set(rows_of_sample) - sets.pop())


@route("margin_bounds.leave_one_out_bounds")
def _(n, R, length, supports):
    yield np.mean(np.arange(n) < supports)
    yield R**2 / through_origin([[1 / length]]).margin ** 2 / n


@route("margin_bounds.expected_risk")
def _(*n, parts):
    sizes, supports, failures = rows(n, 4)
    left_after_removing_one = sizes - 1 == parts[0][0]
    yield from ((counts / sizes)[left_after_removing_one] for counts in (failures, supports))


@route("margin_bounds.complexity_of_two_points")
def _(*n):
    X = rows(n)
    yield (corners(2, np.inf) @ X @ CIRCLE.T / 2).max(axis=1).mean()
    yield (norm(X, axis=1).max() / 2**0.5) ** 2


@route("margin_bounds.what_the_bounds_allow")
def _(options):
    """There is nothing to compute. This asks which hypothesis each action touches."""
    breaks_both = [re.search(r"taking \$R|copying|removing", option) for option in options[0]]
    chooses_rho = [r"\rho" in option for option in options[0]]
    yield ticked(options[0], [not (a or b) for a, b in zip(breaks_both, chooses_rho, strict=True)])
    yield ticked(options[1], [not found for found in breaks_both])


@route("margin_bounds.labelling_that_fails")
def _(*n, parts, options):
    labellings = np.array([numbers_in(option) for option in options[0]])
    yield ticked(options[0], [not is_separable(y[:, None] * rows(n)) for y in labellings])
    _, size, d, new = parts[1]

    def term(size, d):
        return (2 * d * np.log(np.e * size / d) / size) ** 0.5

    yield root(lambda other: term(other, new) - term(size, d), new, 1e6)


@route("margin_bounds.constants_of_the_proof")
def _(top, low, bottom, high, n):
    losses = np.interp(np.arange(-9, 10), [low, high], [top, bottom])
    means = [np.r_[loss, np.full(int(n) - 1, top)].mean() for loss in losses]
    yield from (np.ptp(means), abs(np.diff(losses)).max())


# The simulated claims


SIGNAL = Rings(1000, [0.9])
NOISE = Rings(1000, [0.0])


@claim("On samples like A and B compression is vacuous, and the margin tells them apart", seeds=50)
def opening_samples(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    A, B = (ml.hard_margin(*rings.draw(200, rng), intercept=False) for rings in (SIGNAL, NOISE))
    vacuous = all(compression_bound(len(fit.support), 200) > 1 for fit in (A, B))
    for_a, for_b = (any_level_bound(0, 200, 1, fit.margin) for fit in (A, B))
    return vacuous and SIGNAL.risk(A.w) < 0.005 and for_a < 0.5 and for_b > 1


@claim("The largest gap between random halves is small in A, and about twice the margin in B")
def gaps(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    signs = rng.permutation(np.repeat([1.0, -1.0], 100))
    samples = (rings.draw(200, rng) for rings in (SIGNAL, NOISE))
    in_a, in_b = (2 * norm((signs * y) @ X) / 200 for X, y in samples)
    return bool(in_a < 0.1 and 1.8 < 13.93 * in_b < 2.2)  # the lesson enlarges B by 13.93


@claim("On the digits the compression bound is informative and true, and Theorem 8.4 is vacuous")
def digits(seed: int) -> bool:
    X, y = datasets.digits(0, 1)
    training, test = np.split(np.random.default_rng(seed).permutation(len(y)), [270])
    fit = ml.hard_margin(X[training], y[training], intercept=False)
    error = ml.training_error(X[test], y[test], fit.w)
    by_margin = any_level_bound(0, 270, norm(X, axis=1).max(), fit.margin)
    return error < compression_bound(len(fit.support), 270) < 0.5 and by_margin > 1


@claim("With flipped labels, the bound at the best level is less than twice the risk")
def best_level(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    rings = Rings(20, np.linspace(0.3, 0.9, 30))
    X, y = rings.draw(10_000, rng)
    y = y * rng.choice([1, -1], size=len(y), p=[0.9, 0.1])
    margins = ml.geometric_margins(X, y, y @ X)
    levels = np.linspace(0.1, 0.6, 11)
    best = min(fixed_level_bound(ramp_loss(margins, rho), len(y), 1, rho) for rho in levels)
    risk = 0.1 + 0.8 * rings.risk(y @ X)
    return risk < best < 2 * risk


@claim("At a height of 0.1 in 100 dimensions, the risk is 0.000 by n = 200")
def rings_are_easy(seed: int) -> bool:
    rings = Rings(100, [0.1])
    fit = ml.hard_margin(*rings.draw(200, np.random.default_rng(seed)), intercept=False)
    return rings.risk(fit.w) < 0.0005


@claim("In 20 dimensions, Theorem 8.1 is informative at n = 32, and not at n = 16", seeds=20)
def leave_one_out(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    rings = Rings(20, np.linspace(0.02, 0.6, 30))

    def bound(n: int) -> float:
        fits = [ml.hard_margin(*rings.draw(n + 1, rng), intercept=False) for _ in range(100)]
        return float(np.mean([len(fit.support) for fit in fits])) / (n + 1)

    return bound(32) < 0.5 < bound(16)


@claim("The tightest bounds fail on about 30% of samples at the observed margin", seeds=10)
def observed_level(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    fits = [ml.hard_margin(*SMALL_SAMPLES.draw(10, rng), intercept=False) for _ in range(1000)]
    margins = np.array([fit.margin for fit in fits])
    risks = np.array([SMALL_SAMPLES.risk(fit.w) for fit in fits])
    tightest = [np.sort(np.where(margins >= rho, risks, 0))[-51] for rho in margins]
    return bool(0.25 < np.mean(risks > tightest) < 0.35)
