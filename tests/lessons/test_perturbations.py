"""Lesson 3: Perturbations."""

from functools import cache

import numpy as np
import pytest
from numpy.linalg import norm
from scipy import stats
from scipy.stats import ks_2samp, uniform_direction

import margin_lib as ml
from margin_lib import datasets
from margin_lib.exercises import perturbations as check
from margin_lib.inputs import Array
from margin_lib.labs import perturbations
from margin_lib.scene.shapes import Line
from tests.exercises.verdicts import assert_hinted, assert_teaches
from tests.labs.driving import choose, drag
from tests.labs.routes import PRESS
from tests.lessons.claims import claim
from tests.lessons.lesson_code import lesson_functions
from tests.questions.routes import (
    corners,
    equation,
    labelled_points,
    letters_where,
    only_point_for,
    root,
    route,
    rows,
    shapes,
    signed_distance,
)

# The labs

TABLE_ROUTES = {
    "noise_or_adversary": [("the adversary's", "-3"), ("dimension d", "512")],
    "push_the_point": [
        ("the perturbed point", "0.64", "-0.48"),
        (PRESS, "ℓ₁"),
        ("the perturbed point", "1", "-0.75"),
        (PRESS, "ℓ∞"),
        ("the perturbed point", "0.57", "-0.43"),
    ],
}


def test_each_norm_has_its_own_smallest_perturbation():
    lab = perturbations.push_the_point()
    assert "still correct" in drag(lab, "end", (0.64, -0.47)).readout
    scene = drag(lab, "end", (0.64, -0.48))
    assert "score is 0.00: an error." in scene.readout and "ℓ₂ 0.600" in scene.readout
    assert "a smaller δ also causes one" in choose(lab, "norm", 1.0).readout
    assert not drag(lab, "end", (1, -0.75)).success
    choose(lab, "norm", np.inf)
    scene = drag(lab, "end", (0.57, -0.43))
    assert scene.success and "ℓ₁ 0.750,  ℓ₂ 0.600,  ℓ∞ 0.429" in scene.readout


def test_noise_is_harmless_only_in_high_dimension():
    lab = perturbations.noise_or_adversary()
    assert "0 of 500" in drag(lab, "length", (0.1, 0)).readout and not lab.scene.success
    assert not drag(lab, "length", (-3, 0)).success
    assert not choose(lab, "dimension d", 64).success
    assert choose(lab, "dimension d", 512).success


@pytest.mark.parametrize("d", [2, 3, 64])
def test_two_entries_are_distributed_as_those_of_whole_random_directions(d):
    whole = uniform_direction(d).rvs(2000, random_state=1)
    for drawn, expected in zip(perturbations.random_directions(d).T, whole.T[:2], strict=True):
        assert ks_2samp(drawn, expected).pvalue > 0.001


def test_the_opening_picture_shows_the_attack_that_the_lesson_makes():
    images, labels = datasets.digits(3, 8)
    train = np.random.default_rng(1).permutation(len(labels))[:250]
    w = ml.hard_margin(images[train], labels[train], intercept=False).w.round(12)
    x, noisy, adversarial = perturbations.changed_copies()
    assert adversarial == pytest.approx(lesson_functions("03_perturbations").attack(x, w, 2))
    assert w @ adversarial < 0 < w @ noisy
    assert np.linalg.norm(noisy - x) == pytest.approx(np.linalg.norm(adversarial - x), abs=0.01)


# The checks


def test_safe_radii():
    wrong = {
        "dual norm.": ([0.6, 1, 1.5],),
        "is positive": ([-1.5, -1, -0.6],),
        "absolute values": ([1.5, 1, 1],),
        "Now use": ([2, 3, 5],),
    }
    assert_teaches(check.safe_radii, ([1.5, 1, 0.6],), wrong)


def test_worst_push():
    wrong = {
        "Euclidean": (lambda y, w, r: -y * r * w / np.linalg.norm(w),),
        "only one feature": (lambda y, w, r: -y * r * w / max(abs(w)),),
        "Use the label": (lambda y, w, r: -r * np.sign(w),),
        "as much as possible": (lambda y, w, r: r * np.sign(y * w),),
    }
    assert_teaches(check.worst_push, (lambda y, w, r: np.where(y * w > 0, -r, r),), wrong)


def test_many_small_changes():
    d = 40_000
    wrong = {
        "at least 1": ([0.001, 0], [1, 0]),
        "no x and w can": (np.full(100, 0.1), np.ones(100)),
        "more equal": (np.ones(d), np.arange(d) == 0),
        "nearer": (np.ones(d), np.ones(d)),
    }
    assert_teaches(check.many_small_changes, (np.full(d, -0.006), np.full(d, -7)), wrong)


@pytest.mark.parametrize("weight", [1e-9, 0.1, 3, 1e9])
def test_the_fewest_features_pass_with_weights_of_any_size(weight):
    for d, status in (10_000, "Correct"), (9_999, "Not yet"):
        assert check.many_small_changes(np.full(d, d**-0.5), np.full(d, weight)).status == status


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (check.worst_push, (lambda y, w, r: [-y * r if a > 0 else y * r for a in w],)),
    ],
)
def test_a_right_answer_in_another_style_passes(exercise, answer):
    assert exercise(*answer).status == "Correct", exercise(*answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        (check.safe_radii, ([1.5, 1 / 3, 0.6],), "square root"),
        (check.worst_push, (lambda y, w, r: -y * r * w / abs(w),), "A weight can be 0"),
    ],
)
def test_a_near_miss_gets_its_own_hint(exercise, answer, words):
    assert_hinted(exercise(*answer), words)


# A second route to each answer of the questions


def radius(w, margin, p):
    return margin / (corners(len(w), p) @ w).max()


@route("perturbations.three_radii")
def _(w1, w2, x1, x2, y):
    x = np.array([x1, x2])
    w = np.array([w1, w2])
    yield from (signed_distance(x, y, w), radius(w, y * w @ x, np.inf), radius(w, y * w @ x, 1))


@route("perturbations.diamond_and_square")
def _(panel):
    (x,), _ = labelled_points(panel)
    w, _ = equation(shapes(panel, Line)[0])
    yield radius(w, abs(w @ x), 1)
    square = x + radius(w, abs(w @ x), np.inf) * corners(2, np.inf)
    (touching,) = square[np.isclose(square @ w, 0)]
    assert norm(touching) > 0.1  # not the origin, which needs no working
    yield touching


@route("perturbations.flaw_in_an_attack")
def _(*w, parts, said):
    w = np.array(w)
    a, (size,), b, (c, k) = parts
    yield min(a[:2] + a[3] * corners(2, np.inf), key=lambda x: a[2] * w @ x)
    yield min(a[2] * (said[0] + size * corners(2, 1)) @ w)
    yield radius(w, b[2] * w @ b[:2], np.inf)
    x = root(lambda m: radius(w, m, np.inf) - said[2]) * only_point_for(w)
    yield radius(c * w, (c * w) @ (k * x), np.inf)


@route("perturbations.statements_on_robustness")
def _(*w, parts):
    w = np.array(w)
    (*margins, size), b, c, d = parts
    yield sum(signed_distance(m * only_point_for(w), 1, w) > size + 1e-9 for m in margins)
    yield b[2] * w @ (b[:2] - b[2] * b[3] * w / norm(w))
    yield min(c[2] * (c[:2] + c[3] * corners(2, np.inf)) @ w)
    yield signed_distance(d[1:3], d[3], d[0] * w)


@route("perturbations.harmless_perturbations")
def _(gamma, *deltas):
    def survives(delta):
        w = -delta / norm(delta)  # the classifier for which this is the worst perturbation
        return ml.functional_margins([gamma * w + delta], [1], w)[0] > 1e-9

    yield letters_where(map(survives, rows(deltas, 3)))


@route("perturbations.worst_direction")
def _(y, w1, w2, w3, size):
    for p in (np.inf, 1):
        yield min(size * corners(3, p), key=lambda delta: y * delta @ [w1, w2, w3])


@route("perturbations.random_noise")
def _(d, gamma):
    yield gamma / stats.beta.mean(1 / 2, (d - 1) / 2) ** 0.5  # one squared entry of a unit vector


# The simulated claims, on other random splits of the threes and eights.


lesson = lesson_functions("03_perturbations")
IMAGES, LABELS = datasets.digits(3, 8)
THREE = IMAGES[0]


@cache
def trained(seed: int) -> tuple[Array, float, Array]:
    """The weights, their margin on the training set, and the margins of the other images."""
    train, test = np.split(np.random.default_rng(seed).permutation(len(LABELS)), [250])
    fit = ml.hard_margin(IMAGES[train], LABELS[train], intercept=False)
    return fit.w.round(12), fit.margin, ml.geometric_margins(IMAGES[test], LABELS[test], fit.w)


@claim("An attack can be a little larger than the certified radius (here, by at most a quarter)")
def attack_is_near_the_radius(seed: int) -> bool:
    w, _, _ = trained(seed)
    for p, q in (1, np.inf), (2, 2), (np.inf, 1):
        size = norm(lesson.attack(THREE, w, p) - THREE, p)
        if not 1 <= size / (w @ THREE / norm(w, q)) <= 1.25:
            return False
    return True


@claim("Random noise as large as the adversarial perturbation leaves the score positive")
def noise_is_harmless(seed: int) -> bool:
    w, _, _ = trained(seed)
    length = norm(lesson.attack(THREE, w, 2) - THREE)
    noise = np.random.default_rng([seed, 1]).normal(size=64)
    noisy = THREE
    while norm(noisy - THREE) < length:
        noisy = np.clip(noisy + 0.01 * noise, 0, 16)
    return bool(w @ noisy > 0)


@claim("Noise must be about six times as long as the margin to cause an error one time in ten")
def six_times(seed: int) -> bool:
    w, _, _ = trained(seed)
    directions = np.random.default_rng([seed, 1]).normal(size=(20_000, 64))
    along_w = directions @ w / norm(directions, axis=1) / norm(w)
    return bool(5.5 < -1 / np.quantile(along_w, 0.1) < 6.5)


@claim("Some new images have a margin below the sample margin")
def no_guarantee(seed: int) -> bool:
    _, margin, new = trained(seed)
    return bool(new.min() < margin)


@claim("On many splits, some new images are errors", share=0.3)
def some_errors(seed: int) -> bool:
    _, _, new = trained(seed)
    return bool(new.min() <= 0)
