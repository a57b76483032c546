"""Lesson 4: the margin on a sample, compared with the risk on its population."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

import margin_lib as ml
from margin_lib.inputs import Array
from margin_lib.labs.fitting import DECIMALS
from margin_lib.scene import (
    Area,
    Axes,
    Button,
    Dots,
    Handle,
    Lab,
    Line,
    Panel,
    Point,
    Scene,
    Shape,
    Slider,
    Text,
)
from margin_lib.scene import drawing as draw
from margin_lib.solvers.results import HardMargin

WINDOW = (-2.5, 2.5)
LABELS = np.array([1.0, -1.0, 1.0, -1.0])  # two common points, then two rare ones
POPULATION = Axes(WINDOW, WINDOW, title="The population, and one sample's classifier", width=310)
OUTCOMES = Axes(
    (0, 3.7),
    (-0.12, 1.05),
    "margin on the sample",
    "exact risk (square-root scale)",
    "Every sample that could be drawn",
    height=310,
    yticks=tuple((risk**0.5, f"{risk:.0%}") for risk in (0, 0.01, 0.1, 0.25, 0.5, 1)),
)
# The goal: among samples of at least SMALLEST_N points, a share GOAL_SHARE have a margin above
# WIDE_MARGIN and a risk of at least HIGH_RISK.
WIDE_MARGIN = 1.0
HIGH_RISK = 0.1
GOAL_SHARE = 0.3
SMALLEST_N = 10

# The second lab plots log10 of the margin against log10 of the dimension.
NO_MARGIN = -2.4  # the height at which a sample that is not separable is drawn
DIMENSIONS = Axes(
    (0.6, 3.8),
    (-2.7, 1.6),
    "number of features d",
    "margin",
    width=460,
    height=280,
    xticks=((1, "10"), (2, "100"), (3, "1000"), (3.7, "5000")),
    yticks=((NO_MARGIN, "none"), *draw.decades(-1, 1)),
    logarithmic="xy",
)
FEWEST_FEATURES = 5
MOST_FEATURES = 5000

Outcomes = dict[tuple[int, ...], tuple[float, HardMargin | None, float]]


def _masses(X: Array, y: Array, masses: Array) -> list[Shape]:
    """A pale disc behind each point, with area in proportion to its probability."""
    return [
        Dots(x, draw.CLASSES[label][0], size=round(42 * mass**0.5, 1), opacity=0.25)
        for x, label, mass in zip(X, y, masses, strict=True)
    ]


def two_worlds() -> Scene:
    X = np.array([(1.4, 1.0), (0.6, 1.7), (-1.2, -1.2)])
    y = np.array([1.0, 1.0, -1.0])
    fit = ml.hard_margin(X, y, intercept=False)
    axes = Axes(WINDOW, WINDOW, title="The sample", width=200)
    boundary = draw.classifier(axes, fit.w, margin=fit.margin)
    panels = [Panel(axes, boundary + draw.sample(X, y, 6))]
    for name, unseen in ("A", [(1.8, 0.1), (-0.3, -1.8)]), ("B", [(-1.9, 0.9), (1.9, -0.9)]):
        points = np.vstack([X, unseen])
        labels = np.append(y, [1, -1])
        shapes = [*boundary, draw.crosses(points[labels * (points @ fit.w) <= 0])]
        shapes += draw.sample(points, labels, 6)
        panels.append(Panel(replace(axes, title=f"Population {name}"), shapes))
    return Scene(
        panels,
        "Three points with a wide band, and two populations of five equally likely points that "
        "contain them. In A the other two are on their correct sides. In B both are errors.",
    )


@dataclass(frozen=True, eq=False)
class Population:
    X: Array = field(
        default_factory=lambda: np.array([(1.6, 0.2), (-1.5, -0.4), (1.0, 1.6), (-0.7, -1.7)])
    )
    rare: float = 0.1  # the mass of the two rare points together
    n: int = 10
    seed: int = 0

    @property
    def masses(self) -> Array:
        return np.array([1 - self.rare, 1 - self.rare, self.rare, self.rare]) / 2


def _fit(signed_points: Array | tuple[tuple[float, ...], ...]) -> HardMargin | None:
    try:
        return ml.hard_margin(signed_points, np.ones(len(signed_points)), intercept=False)
    except (ml.NotSeparable, ml.Uncertified):
        return None


_remembered_fit = lru_cache(maxsize=256)(_fit)


def outcomes(state: Population) -> Outcomes:
    """For each set of points: the chance of seeing just those, their fit, and its risk."""
    Z = (LABELS[:, None] * state.X).tolist()
    masses = state.masses
    found: Outcomes = {}
    for seen in (rows for size in range(1, 5) for rows in combinations(range(4), size)):
        fewer = sum(outcome[0] for rows, outcome in found.items() if set(rows) < set(seen))
        chance = max(0.0, masses[list(seen)].sum() ** state.n - fewer)
        fit = _remembered_fit(tuple(tuple(Z[i]) for i in seen))
        risk = masses[np.round(Z @ fit.w, DECIMALS) <= 0].sum() if fit else 1.0
        found[seen] = chance, fit, risk
    return found


def _missing(state: Population, possible: Outcomes, misleading: float) -> str:
    """What stands between this state and the goal, or nothing if it is met."""
    if possible[0, 1, 2, 3][1] is None:
        lost = sum(chance for chance, fit, _ in possible.values() if not fit)
        return (
            f"No classifier is perfect on this population. {lost:.1%} of samples are not "
            "separable, and are not shown."
        )
    if state.n < SMALLEST_N:
        return f"The goal needs n ≥ {SMALLEST_N}."
    if round(misleading, 3) >= GOAL_SHARE:
        return ""
    chance, fit, risk = possible[0, 1]
    margin = fit.margin if fit else 0
    return (
        f"A sample with both common points and no rare one has probability {chance:.1%}, "
        f"margin {margin:.3f} and risk {risk:.1%}."
    )


def population_scene(state: Population) -> Scene:
    X = state.X
    possible = outcomes(state)
    counts = np.random.default_rng(state.seed).multinomial(state.n, state.masses)
    _, fit, risk = possible[tuple(np.flatnonzero(counts).tolist())]

    left = draw.classifier(POPULATION, fit.w, margin=fit.margin) if fit else []
    left += _masses(X, LABELS, state.masses)
    left += [Dots([], "muted", size=6, opacity=0.35, label="area: probability")]
    left += [draw.crosses(X[np.round(LABELS * (X @ fit.w), DECIMALS) <= 0] if fit else [], "error")]
    left += [
        Text(x, f"drawn {k}×" if k else "not drawn", side=(0, 1), size=12)
        for x, k in zip(X, counts, strict=True)
    ]

    chances: dict[tuple[float, float], float] = {}
    for chance, other, other_risk in possible.values():
        if other:
            place = round(other.margin, DECIMALS), round(other_risk, DECIMALS)
            chances[place] = chances.get(place, 0) + chance
    misleading = sum(
        chance for (margin, r), chance in chances.items() if margin > WIDE_MARGIN and r >= HIGH_RISK
    )
    right: list[Shape] = [
        Area(draw.region(OUTCOMES, np.eye(2), [WIDE_MARGIN, HIGH_RISK**0.5]), "muted", 0.14),
        Text(
            (2.6, 0.95), f"margin > {WIDE_MARGIN:g}, risk ≥ {HIGH_RISK:.0%}", "muted", side=(0, 0)
        ),
        *(
            Dots(
                (margin, r**0.5),
                "accent",
                size=round(1.5 + 26 * chance**0.5, 1),
                opacity=0.5,
                label="area: probability",
            )
            for (margin, r), chance in chances.items()
        ),
        Dots([], "accent", size=6, opacity=0.5, label="area: probability"),
        Dots([(fit.margin, risk**0.5)] if fit else [], "ink", "diamond", label="this sample"),
    ]

    outcome = f"margin {fit.margin:.3f}, exact risk {risk:.1%}" if fit else "not separable"
    missing = _missing(state, possible, misleading)
    readout = (
        f"Sample number {state.seed + 1}: {outcome}.\n"
        f"Of all samples of size {state.n}, {misleading:.1%} are in the grey corner.\n{missing}"
    )
    success = (
        "A sample without rare points contains no information about them. Now increase n, "
        "and see such samples become less likely."
    )
    masses = [f"probability {mass:.2g}" for mass in state.masses]
    points = draw.noted(draw.draggable_sample(X, LABELS), masses)
    return Scene(
        [Panel(POPULATION, left + points), Panel(OUTCOMES, right)],
        "A population of two common points and two rare ones, with the classifier of one sample. "
        "The chart shows the margin and risk of every possible sample, sized by its probability.",
        readout.strip(),
        goal=f"with n ≥ {SMALLEST_N}, get at least {GOAL_SHARE:.0%} of the samples into the grey "
        "corner of the chart. Keep the population separable.",
        success="" if missing else success,
    )


def shape_a_population() -> Lab[Population]:
    controls = (
        Slider("n", "sample size n", [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100]),
        Slider("rare", "rare mass", [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4], "{:.0%}".format),
        Button("Draw again", lambda state: replace(state, seed=state.seed + 1)),
    )
    return Lab(population_scene, Population(), controls)


@dataclass(frozen=True)
class NoiseSample:
    d: int = MOST_FEATURES
    n: int = 50
    seed: int = 0
    visited: frozenset[int] = frozenset()  # the earlier values of d


@lru_cache(maxsize=1024)
def margin_of_noise(n: int, d: int, seed: int) -> float:
    """The maximum margin, or 0 if there is none. A larger d adds features to the same points."""
    Z = np.random.default_rng(seed).normal(size=(d, n)).T  # random signs would change nothing
    fit = _fit(Z)
    return fit.margin if fit else 0.0


def _set_features(state: NoiseSample, _: str, to: Point) -> NoiseSample:
    d = min(max(round(10 ** to[0]), FEWEST_FEATURES), MOST_FEATURES)
    return replace(state, d=d, visited=state.visited | {state.d})


def _place(state: NoiseSample, d: int) -> Point:
    margin = margin_of_noise(state.n, d, state.seed)
    if not margin:
        return np.log10(d), NO_MARGIN
    return np.log10(d), max(np.log10(margin), NO_MARGIN + 0.3)


def noise_scene(state: NoiseSample) -> Scene:
    margin = margin_of_noise(state.n, state.d, state.seed)
    estimate = np.sqrt(state.d / state.n)
    ends = np.array([FEWEST_FEATURES, MOST_FEATURES])
    shapes: list[Shape] = [
        Line(np.log10([ends, np.sqrt(ends / state.n)]).T, "muted", dashed=True, label="√(d/n)"),
        Dots([_place(state, d) for d in state.visited], "accent", size=3, label="maximum margin"),
        Line([(0, NO_MARGIN), (4, NO_MARGIN)], "muted", 1, label="not separable"),
        Handle("d", _place(state, state.d), description="the number of features", moves="x"),
    ]
    outcome = "is not separable"
    if margin:
        outcome = f"has margin {margin:.3f}, which is {margin / estimate:.0%} of that"
    success = (
        "With so few features, the points are far from orthogonal. Remove a few more, and random "
        "labels cannot be fitted at all."
    )
    return Scene(
        [Panel(DIMENSIONS, shapes)],
        f"The maximum margin of {state.n} points of pure noise against their number of features, "
        "with the estimate √(d/n). Both scales are logarithmic.",
        f"n = {state.n} and d = {state.d}, so √(d/n) = {estimate:.3f}.\nThis sample {outcome}.",
        goal="find a separable sample whose margin is less than half of √(d/n).",
        success=success if 0 < margin < estimate / 2 else "",
    )


def remove_features() -> Lab[NoiseSample]:
    controls = (
        Slider("n", "sample size n", [10, 20, 50]),
        Button("Draw again", lambda state: NoiseSample(state.d, state.n, state.seed + 1)),
    )
    return Lab(noise_scene, NoiseSample(), controls, move=_set_features)
