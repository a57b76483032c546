"""Checks for lesson 8."""

from collections.abc import Callable
from functools import partial
from itertools import product
from math import log, log2, sqrt
from typing import Any

import numpy as np

import margin_lib as ml
from margin_lib.bounds import any_level_bound, fixed_level_bound, ramp_loss
from margin_lib.exercises.checking import Wrong, compare, expect, labelled_points, numbers
from margin_lib.exercises.samples import hard_margin_or_hint
from margin_lib.exercises.verdict import exercise
from margin_lib.inputs import Array

TIE = 1e-9  # Lengths and scores here are of order 1, so a smaller difference is no difference.
NEARLY_HALF = 0.499  # Four points have at most Rad(S) = 1/2, and entries may be rounded.
NEARLY_UNIT = 0.99  # the mean squared length of unit vectors whose entries are rounded


@exercise
def count_the_choices(choices: Any, tests: Any, bound: Any) -> str:
    n = 50
    constants = 4
    delta = 0.05
    m = n * (n - 1) * constants
    expect(
        choices,
        m,
        {
            "Exchanging i and j gives another classifier, so the order matters.": m / 2,
            "The constant c is chosen after seeing the sample too.": m / constants,
            "That counts only the pairs. Their order matters, and c is chosen too.": (
                m / constants / 2
            ),
            "The two points must be different.": n * n * constants,
        },
        "Count the ways to choose i, then j, and then c.",
        "The number of choices",
    )
    expect(
        tests,
        n - 2,
        {"The classifier depends on two of the points, so those two cannot test it.": n},
        "The number of choices is right. Fix one choice. Which points play no part in its w?",
        "The number of test points",
    )
    expect(
        bound,
        log(m / delta) / (n - 2),
        {
            "The number of points that are kept is fixed here. So δ need not be shared among n "
            "sizes.": log(m * n / delta) / (n - 2),
            "Divide by the number of points that test each choice.": log(m / delta) / n,
            "That is for one choice, fixed in advance.": log(1 / delta) / (n - 2),
            "Use the natural logarithm.": np.log10(m / delta) / (n - 2),
        },
        "Both counts are right. Bound the probability that any choice with a risk above ε passes "
        "all its tests, and set that equal to δ.",
        "The bound",
    )
    return "The method of search played no part. Only the number of possible results did."


def _require_unit_ball(X: Array) -> None:
    if np.linalg.norm(X, axis=1).max() > 1 + TIE:
        raise Wrong("Keep every point within distance 1 of the origin.")


@exercise
def fits_any_signs(points: Any) -> str:
    X = numbers(points, "The list of points")
    if X.ndim != 2 or len(X) != 4 or not X.size:
        raise Wrong("Give four points, with one row for each point.")
    _require_unit_ball(X)
    signs = np.array(list(product([-1, 1], repeat=4)))
    lengths = np.linalg.norm(signs @ X, axis=1)
    complexity = lengths.mean() / 4
    if complexity >= NEARLY_HALF:
        return (
            "Orthogonal points fit every choice of signs equally well. Pure noise in high "
            "dimension is nearly orthogonal, so sample B is close to this worst case."
        )
    found = f"Your points have Rad(S) = {np.floor(1000 * complexity + TIE) / 1000:.3f}."
    if np.mean(lengths**2) < 4 * NEARLY_UNIT:
        raise Wrong(f"{found} Some are too short for step 2 of the proof to be an equality.")
    raise Wrong(
        f"{found} The length of V varies with the signs, from {lengths.min():.2f} to "
        f"{lengths.max():.2f}. When is step 3 of the proof an equality?"
    )


@exercise
def leave_one_out_bounds(from_support: Any, from_margin: Any) -> str:
    n = 500
    support = 40
    R = 6
    length = 1.5
    one_test_each = (
        "There is one test for each point of this sample. Theorem 8.1 divides by n + 1 only "
        "because its sample has n + 1 points."
    )
    expect(
        from_support,
        support / n,
        {
            "That is a number of errors. The leave-one-out error is a fraction.": support,
            "That is a percentage. Give it as a fraction.": 100 * support / n,
            "That is the radius–margin bound. Give the bound from the support vectors first.": (
                (R * length) ** 2 / n
            ),
            one_test_each: support / (n + 1),
        },
        "Which points can be errors when they are left out?",
        "The bound from the support vectors",
    )
    expect(
        from_margin,
        (R * length) ** 2 / n,
        {
            "1.5 is the norm of w. What is the margin?": (R / length) ** 2 / n,
            one_test_each: (R * length) ** 2 / (n + 1),
            "The ratio of R to the margin is squared.": R * length / n,
            "That bounds the number of errors. Turn it into a fraction.": (R * length) ** 2,
        },
        "The first bound is right. For the second, find the margin from ‖w‖ first.",
        "The radius–margin bound",
    )
    return "Both bounds hold, so we may use the smaller one."


@exercise
def sample_size(n: Any) -> str:
    def needed(*constants: float) -> float:
        """The n at which terms of the form constant / √n add up to 0.1."""
        return (sum(constants) / 0.1) ** 2

    right = needed(any_level_bound(loss=0, n=1, R=10, rho=2))
    complexity = 4 * 10 / 2
    choice = sqrt(log(log2(10)))
    confidence = sqrt(log(2 / 0.05) / 2)
    expect(
        n,
        right,
        {
            "That uses Theorem 8.3. Is the level fixed before the sample is seen?": (
                needed(fixed_level_bound(loss=0, n=1, R=10, rho=2))
            ),
            "That is √n.": sqrt(right),
            "That counts only the largest term. The last two also fall like 1/√n.": (
                needed(complexity)
            ),
            "The inner logarithm is to base 2, and the outer one is natural.": (
                needed(complexity, sqrt(log(log(10))), confidence)
            ),
            "The last term of Theorem 8.4 has ln(2/δ), and not ln(1/δ).": (
                needed(complexity, choice, sqrt(log(1 / 0.05) / 2))
            ),
            "The term with ln log₂(2R/ρ) is missing.": needed(complexity, confidence),
            "The second term of Theorem 8.4 has the factor 4, and not 2.": (
                needed(complexity / 2, choice, confidence)
            ),
        },
        "With no ramp loss the bound is a constant over √n. Find the constant first.",
        "Your n",
    )
    return "A margin of a fifth of the radius is very wide, and it still takes 50,000 points."


def _least_bound(
    X: Array,
    y: Array,
    w: Array,
    R: float,
    margins_of: Callable[..., Array] = ml.geometric_margins,
    loss: Callable[[Array, float], float] = ramp_loss,
    bound: Callable[..., float] = any_level_bound,
    tried: int | None = None,
    cap: float = 1.0,
) -> float:
    """The right answer by default. Changing one argument gives a likely mistake."""
    margins = margins_of(X, y, w)
    levels = np.unique(margins[margins > 0])[:tried]
    return min([cap, *(bound(loss(margins, rho), len(y), R, rho) for rho in levels)])


@exercise
def best_bound(function: Any) -> str:
    def case(scores: list[float], counts: list[int], w: list[float], R: float) -> dict[str, Any]:
        y = np.resize([1.0, -1.0], sum(counts))
        X = np.outer(y * np.repeat(scores, counts), w) / np.linalg.norm(w)
        return {"X": X, "y": y, "w": np.array(w), "R": R}

    cases = [
        case([0.5, 1], [2, 2], [1.0, 0], 1),
        case([0.05, 0.8], [10, 390], [0.3, 0.4], 1),
        case([-1, 0.4, 2, 2.4], [12, 30, 500, 58], [0.2, -0.1, 0.4], 3),
        case([-0.5], [3], [0.0, 1], 1),
    ]
    variations: dict[str, dict[str, Any]] = {
        "No risk exceeds 1. Return 1 when no level does better.": {"cap": np.inf},
        "The theorem is about unit vectors. Use geometric margins.": {
            "margins_of": ml.functional_margins
        },
        "The level is chosen after looking, so Theorem 8.3 does not apply.": {
            "bound": fixed_level_bound
        },
        "The last term of Theorem 8.4 has ln(2/δ), and not ln(1/δ).": {
            "bound": partial(any_level_bound, delta=2 * 0.05)
        },
        "A level above the smallest margin has a positive ramp loss.": {"loss": lambda *_: 0.0},
        "Counting the points below the level is valid, but their ramp loss is less than 1.": {
            "loss": lambda margins, rho: np.mean(margins < rho)
        },
        "The ramp loss of an error is 1, however negative its margin.": {
            "loss": lambda margins, rho: np.maximum(0, 1 - margins / rho).mean()
        },
        "Skip the errors as levels, but keep them in the loss.": {
            "loss": lambda margins, rho: np.maximum(0, 1 - margins[margins > 0] / rho).mean()
        },
        "You tried only the smallest positive margin. A higher level may do better.": {"tried": 1},
    }

    def mistake(variation: dict[str, Any], *inputs: Any) -> float:
        found = _least_bound(*inputs, **variation)
        return found if np.isfinite(found) else 1.0

    compare(
        function,
        cases,
        _least_bound,
        {hint: partial(mistake, variation) for hint, variation in variations.items()},
        "For each positive geometric margin, find the ramp loss at that level, and then the bound.",
    )
    return "A few points near the boundary, or beyond it, add at most 1/n each to the bound."


def _wrong_when_left_out(X: Array, y: Array, row: int, margin: float) -> bool:
    """The refitted w is the sum of αⱼ yⱼ xⱼ over the other points, and the α add up to at most
    1 / margin². So it need not be fitted if none of those points helps this one."""
    kept = np.arange(len(y)) != row
    signed = y[:, None] * X
    if (signed[kept] @ signed[row]).max() <= TIE * margin**2:
        return True
    return bool(signed[row] @ ml.hard_margin(X[kept], y[kept], intercept=False).w <= TIE)


@exercise
def all_wrong(X: Any, y: Any) -> str:
    X, y = labelled_points(X, y, d=None)
    if len(y) != 16:
        raise Wrong(f"Give 16 points, with one row for each point. You gave {len(y)}.")
    _require_unit_ball(X)
    no_margin = "No boundary through the origin leaves this sample any margin."
    fit = hard_margin_or_hint(X, y, intercept=False, not_separable=no_margin)
    if fit.margin < 0.2 - TIE:
        raise Wrong(f"The maximum margin is {fit.margin:.3g}, and it must be at least 0.2.")
    errors = sum(_wrong_when_left_out(X, y, row, fit.margin) for row in range(16))
    if errors < 16:
        raise Wrong(
            f"Leave-one-out gets {errors} of the 16 wrong. The refitted w is a combination of the "
            "other 15 points. When does it give the one left out a score of exactly 0?"
        )
    return (
        f"The margin is {fit.margin:.3f} and R/√n is at most 0.25. "
        "Random labels could have this margin too, and no point helps to predict another."
    )


@exercise
def always_broken(risks: Any, promises: Any) -> str:
    risks = numbers(risks, "The list of risks", (4,))
    bounds = numbers(promises, "The list of bounds", (4,))
    if not all(0 <= value <= 1 for value in [*risks, *bounds]):
        raise Wrong("Risks and their bounds are probabilities, from 0 to 1.")
    for level, bound in enumerate(bounds, start=1):
        if (count := np.sum(risks[level - 1 :] > bound)) > 1:
            raise Wrong(
                f"The bound at level {level} fails on {count} samples, and it may fail on only "
                "one. It applies to every sample whose margin is that level or more."
            )
    if (kept := np.flatnonzero(risks <= bounds) + 1).size:
        raise Wrong(
            f"The sample with margin {kept[0]} satisfies the bound at its own level. "
            "Give each level a different sample to fail on."
        )
    return (
        "Each fixed level fails one time in four, and the observed margin fails every time. "
        "This needed risks that fall as the margin grows, which is the usual situation."
    )
