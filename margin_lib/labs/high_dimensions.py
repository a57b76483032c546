"""Lesson 10: Cover's count, and fitting wrong labels in many dimensions."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cache
from itertools import pairwise

import numpy as np

import margin_lib as ml
from margin_lib.inputs import Array
from margin_lib.labs.fitting import ROUNDING
from margin_lib.risk import Estimate, gaussian_risk
from margin_lib.scene import (
    Area,
    Arrow,
    Axes,
    Dots,
    Handle,
    Lab,
    Line,
    Panel,
    Point,
    Scene,
    Shape,
    Text,
)
from margin_lib.scene import drawing as draw
from margin_lib.solvers.results import HardMargin

WINDOW = (-2.5, 2.5)
DATA_SPACE = Axes(WINDOW, WINDOW, title="Data space: four unlabelled points", step=0.1)
WEIGHT_SPACE = Axes(WINDOW, WINDOW, "w₁", "w₂", "Weight space: the labels that w gives")
NARROW_CELL = 0.3  # radians. Such a cell has room for its labels only farther out.


@dataclass(frozen=True, eq=False)
class FourPoints:
    x1: Point = (2.0, 0.5)
    x2: Point = (0.7, 1.4)
    x3: Point = (-0.8, 1.8)
    x4: Point = (1.6, -0.6)


def cells(X: Array) -> list[tuple[float, float]]:
    """The angles at which each cell between the lines w.x_i = 0 starts and ends."""
    if not X.any(axis=1).all():
        return []
    lines = np.sort((np.arctan2(X[:, 1], X[:, 0]) + np.pi / 2) % np.pi)
    edges = np.concatenate([lines, lines + np.pi, lines[:1] + 2 * np.pi])
    return [(a, b) for a, b in pairwise(edges) if b - a > ROUNDING]


def _directions(angles: Array | float) -> Array:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def count_scene(state: FourPoints) -> Scene:
    points = vars(state)
    X = np.array(list(points.values()))
    pieces = cells(X)
    data: list[Shape] = [Line(draw.segments(-50 * X, 50 * X), "muted", 0.6, opacity=0.6)]
    data += [
        Handle(name, x, "accent" if i == 3 else "ink", "circle", f"point {i + 1}")
        for i, (name, x) in enumerate(points.items())
    ]

    ends = [draw.level_line(WEIGHT_SPACE, x) for x in X]
    cut = [
        np.vstack([(0, 0), 20 * _directions(np.linspace(a, b, 5))])
        for a, b in cells(X[:3])
        if (_directions(np.array([a, b])) @ X[3]).prod() < -ROUNDING
    ]
    weights: list[Shape] = [
        Area(draw.joined(cut), "accent", 0.12, "cut in two"),
        Line(draw.joined(ends[:3]), width=1.2),
        Line(ends[3], "accent", 2, dashed=True, label="H₄"),
    ]
    labellings = []
    for a, b in pieces:
        w = _directions((a + b) / 2)
        signs = " ".join("+" if score > 0 else "−" for score in X @ w)
        labellings.append(f"({signs})")
        distance = 1.9 if b - a > NARROW_CELL else 2.2
        weights += [Text(distance * w, signs, side=(0, 0), size=12)]

    readout = f"{len(pieces)} of the 16 labellings are separable."
    success = ""
    if not pieces:
        success = "A point at the origin scores 0 under every w, so no label for it is ever right."
    elif len(pieces) < 8:
        success = (
            "Two points on one line through the origin have the same hyperplane, so the label of "
            "one determines the label of the other. Move either off that line, and there are 8."
        )
    else:
        narrowest = np.degrees(np.diff(pieces).min())
        readout += f" The narrowest cell is {narrowest:.1f}° wide, and disappears at 0°."
    return Scene(
        [Panel(DATA_SPACE, data + draw.names(X)), Panel(WEIGHT_SPACE, weights)],
        "Four points in data space. Their four hyperplanes cut weight space into cells. "
        "Each cell is marked with the labels that its vectors give to x₁, x₂, x₃ and x₄: "
        f"{', '.join(labellings) or 'there is none'}.",
        readout,
        goal="drag the points until the number of separable labellings changes.",
        success=success,
    )


def count_the_labellings() -> Lab[FourPoints]:
    return Lab(count_scene, FourPoints())


def projection_picture() -> Scene:
    """Step 3 of Cover's proof: the cells that H_4 cuts are the labellings of the projections."""
    state = FourPoints((2.0, 0.6), (-0.6, 1.2), (-1.6, -1.5), (1.6, -0.8))
    X = np.array(astuple(state))
    feet = draw.feet(X[:3], X[3])
    w = (1.0, 2.0)
    shapes: list[Shape] = [
        Line(draw.level_line(DATA_SPACE, X[3]), "accent", 2, dashed=True, label="H₄"),
        Line(draw.segments([*X[:3], X[3]], [*feet, (0, 0)]), "muted", 1),
        Arrow((0, 0), w, "ink"),
        Text(w, "w", side=(-1, 0)),
        Dots(X[:3]),
        Dots(X[3], "accent"),
        Dots(feet, size=5, hollow=True, label="projection"),
        *draw.names(X),
    ]
    projected = Panel(Axes(WINDOW, WINDOW, title="Project x₁, x₂ and x₃ onto H₄"), shapes)
    return Scene(
        [projected, count_scene(state).panels[1]],
        "Three points are projected onto the line H₄, which is perpendicular to x₄. The vector w "
        "lies in H₄, and gives the projections the labels + + −. Its opposite gives − − +. "
        "In weight space, these are the first three labels of the two cells that H₄ cuts.",
    )


N = 50
FLIP = 0.1  # the share of the labels that are wrong
MOST_FEATURES = 10_000
SEED = 0
OPENING = {"A": (5000, 4.0), "B": (1000, 1000**0.6)}  # each sample's d and |mu|^2
WEAK = 1.2  # the starting log10 |mu|^2
TARGET = 0.13  # the risk to beat
MAP = Axes(
    (1, 4),
    (0, 2.4),
    "dimension d",
    "signal ‖μ‖²",
    "The population",
    width=270,
    height=270,
    xticks=draw.decades(1, 4),
    yticks=draw.decades(0, 2.4),
    logarithmic="xy",
)


@cache
def _draws(seed: int) -> tuple[Array, Array, Array]:
    """Every point's noise, cluster and label. Exactly five labels are wrong."""
    rng = np.random.default_rng(seed)
    cluster = np.resize([1.0, -1.0], N)
    y = cluster.copy()
    y[[4, 15, 24, 35, 44]] *= -1
    return rng.normal(size=(N, MOST_FEATURES)), cluster, y


def sample(d: int, signal: float, seed: int = SEED) -> tuple[Array, Array]:
    """The lab's 50 points, with |mu|^2 = signal along the first axis. A larger d adds columns."""
    noise, cluster, y = _draws(seed)
    X = noise[:, :d].copy()
    X[:, 0] += np.sqrt(signal) * cluster
    return X, y.copy()


@cache
def _noise_features(d: int, seed: int) -> Array:
    """Features 2 to d, rotated into at most 50 coordinates. That changes no inner product."""
    noise = _draws(seed)[0][:, 1:d]
    return noise if d < 2 * N else np.linalg.cholesky(noise @ noise.T).astype(float)


@dataclass(frozen=True, eq=False)
class Fitted:
    fit: HardMargin
    distances: Array  # w.x_i / |w|, one a training point
    shift: float  # w.mu / |w|
    risk: float


def fitted(d: int, signal: float, seed: int = SEED) -> Fitted | None:
    """The maximum-margin classifier of sample(d, signal), if it is separable."""
    first, y = sample(1, signal, seed)
    X = np.hstack([first, _noise_features(d, seed)])
    try:
        fit = ml.hard_margin(X, y, intercept=False)
    except ml.NotSeparable:
        return None
    mu = np.sqrt(signal) * np.eye(X.shape[1])[0]
    u = fit.w * fit.margin
    return Fitted(fit, X @ u, float(mu @ u), gaussian_risk(u, mu, FLIP))


def _along_w(result: Fitted | None, title: str, *, fresh: bool, width: int, reach: int) -> Panel:
    """The training points by their signed distance, one a row, above the density of new points."""
    rows = ((0.5, "sample"), (-0.25, "new")) if fresh else ()
    axes = Axes(
        (-reach, reach),
        (-0.5 if fresh else -0.02, 1.06),
        "signed distance from the boundary, w·x / ‖w‖",
        "" if fresh else "one row for each point",
        title,
        width=width,
        height=270 if fresh else 230,
        yticks=rows,
    )
    _, cluster, y = _draws(SEED)
    shapes: list[Shape] = []
    wrong = np.empty((0, 2))
    if result is None:
        shapes += [Text((0, 0.3), "not separable: there is no w", "muted", side=(0, 0))]
    else:
        points = np.column_stack([result.distances, np.linspace(1, 0.04, N)])
        wrong = points[y != cluster]
        shapes += draw.classifier(axes, (1, 0), margin=result.fit.margin)
        shapes += draw.sample(points, y, size=3.2)
        if fresh:
            t = np.linspace(-4, 4, 41)
            for label, (color, _) in draw.CLASSES.items():
                bell = np.column_stack([t + label * result.shift, np.exp(-t * t / 2) * 0.42 - 0.5])
                shapes += [Area(bell, color, 0.3), Line(bell, color, 1.5, dashed=label < 0)]
    return Panel(axes, [*shapes, Dots(wrong, size=7, hollow=True, label="wrong label")])


def two_perfect_fits(*, new_points: bool = False) -> Scene:
    """The opening puzzle, or with new_points=True its answer."""
    panels = []
    lines = []
    margins = []
    shifts = []
    for name, (d, signal) in OPENING.items():
        result = fitted(d, signal)
        assert result is not None  # d >= n
        margins.append(result.fit.margin)
        shifts.append(result.shift)
        title = f"{name}:  d = {d}, margin {result.fit.margin:.1f}"
        panels.append(_along_w(result, title, fresh=new_points, width=310, reach=12))
        lines.append(f"{name} has ‖μ‖² = {signal:.0f} and risk {result.risk:.3f}.")
    if new_points:
        caption = (
            "The same two fits. The bell curves show where new points from the two clusters fall. "
            f"They are centred at ±{shifts[0]:.1f} for A, and at ±{shifts[1]:.1f} for B."
        )
        return Scene(panels, caption, "  ".join(lines))
    return Scene(
        panels,
        "Two samples of 50 points. Every point, even one with a wrong label, is on the side of "
        "the boundary that matches its label, and is at the edge of the band. "
        f"The margin is {margins[0]:.1f} for A, and {margins[1]:.1f} for B.",
    )


def two_parts_picture() -> Scene:
    """Each training point's functional margin, as the part from mu plus the part from its noise."""
    _, cluster, y = _draws(SEED)
    rows = np.linspace(1, 0.04, N)
    panels = []
    scores = []
    for name, (d, signal) in OPENING.items():
        result = fitted(d, signal)
        assert result is not None  # d >= n
        scores.append(result.shift / result.fit.margin)
        starts = np.column_stack([np.zeros(N), rows])
        turns = np.column_stack([y * cluster * scores[-1], rows])
        ends = np.column_stack([y * result.distances / result.fit.margin, rows])
        title = f"{name}:  m = {scores[-1]:.2f}"
        xlabel = "functional margin"
        ylabel = "one row for each point"
        axes = Axes((-0.9, 1.2), (0, 1.04), xlabel, ylabel, title, 310, 270, yticks=())
        shapes: list[Shape] = [
            Line(draw.segments(starts, turns), "good", 3.5, label="from the centre"),
            Line(draw.segments(turns, ends), "ink", 0.8, label="from its noise vector"),
            Dots(ends, size=2),
            Dots(turns[y != cluster], size=6, hollow=True, label="wrong label"),
        ]
        panels.append(Panel(axes, shapes))
    return Scene(
        panels,
        "Each training point's functional margin of 1, in two parts. The cluster's centre gives "
        f"{scores[0]:.2f} in A and {scores[1]:.2f} in B, or minus that if the label is wrong. "
        "The point's own noise vector gives the rest.",
    )


def rotated_noise(n: int, d: int, rng: np.random.Generator) -> Array:
    """n draws from N(0, I) in d >= n dimensions, rotated into n coordinates. d may be huge.

    Gram-Schmidt gives point i a standard normal coordinate along each earlier direction. The rest
    of it lies along one new direction, with a squared length that is chi-squared (d - i).
    """
    earlier = np.tril(rng.normal(size=(n, n)), -1)
    return earlier + np.diag(np.sqrt(rng.chisquare(d - np.arange(n))))


@dataclass(frozen=True)
class Regime:
    at: Point = (1.8, WEAK)  # log10 d and log10 |mu|^2

    @property
    def d(self) -> int:
        return round(10 ** self.at[0])

    @property
    def signal(self) -> float:
        return float(10 ** self.at[1])


def regimes_scene(state: Regime) -> Scene:
    result = fitted(state.d, state.signal)
    paths: list[Shape] = [
        Area([(1, 0), (4, 0), (4, WEAK), (1, WEAK)], "muted", 0.1, "allowed for the goal"),
        Line([(1, 0.6), (4, 2.4)], "good", 1.5, dashed=True),
        Line([(1, np.log10(4)), (4, np.log10(4))], "accent", 1.5),
        Text((3.3, 1.98), "‖μ‖² = d⁰·⁶", "good", side=(-1, 1)),
        Text((3.5, np.log10(4)), "‖μ‖² = 4", "accent", side=(0, -1)),
        Handle("at", state.at, "ink", description="the dimension and the strength of the signal"),
    ]
    readout = f"d = {state.d},  ‖μ‖² = {state.signal:.1f}\n"
    if result is None:
        readout += "No boundary through the origin fits all 50 labels. Add dimensions."
    else:
        readout += (
            f"margin {result.fit.margin:.2f},  {len(result.fit.support)} of {N} points are "
            f"support vectors,  exact risk {result.risk:.3f}"
        )
    centres = f" These are centred at ±{abs(result.shift):.2f}." if result else ""
    farthest = abs(result.distances).max() if result else 0
    reach = next((reach for reach in (6, 12) if farthest < reach), 20)
    allowed = round(state.at[1], 6) <= WEAK
    low_risk = result is not None and round(result.risk, 3) < TARGET
    if not allowed:
        readout += f"\nFor the goal, ‖μ‖² must be at most {10**WEAK:.1f}: stay in the shaded area."
    elif result is not None and not low_risk:
        bayes_risk = gaussian_risk([1], [np.sqrt(state.signal)], FLIP)
        readout += f"\nThe Bayes risk is {bayes_risk:.3f}, and the goal is below {TARGET}."
    success = (
        "You added features that are pure noise, and the risk fell. They let w fit the "
        "wrong labels while staying closer to the direction of μ. Now make d still larger."
    )
    return Scene(
        [Panel(MAP, paths), _along_w(result, "The classifier", fresh=True, width=370, reach=reach)],
        "A map of populations by dimension and signal. The second panel shows each training "
        f"point's signed distance from the boundary, above the densities for new points.{centres}",
        readout,
        goal=f"bring the risk below {TARGET} without making the signal any stronger.",
        success=success if allowed and low_risk else "",
    )


def two_regimes() -> Lab[Regime]:
    return Lab(regimes_scene, Regime())


def plot_estimates(at: Array, estimates: Sequence[Estimate], marker: str, label: str) -> None:
    """Add proportions, with their intervals, to the current chart."""
    import matplotlib.pyplot as plt

    value, low, high = np.transpose([astuple(estimate) for estimate in estimates])
    plt.errorbar(
        at, value, [value - low, high - value], fmt=marker, ms=4, lw=1.2, capsize=3, label=label
    )


def plot_regimes(regimes: Mapping[str, Mapping[int, Sequence[Point]]]) -> None:
    """Chart the means of {name: {d: [(margin, risk), ...]}}, with 95% intervals."""
    import matplotlib.pyplot as plt

    _, charts = plt.subplots(1, 2, figsize=(7.2, 3))
    for marker, (name, trials) in zip("os", regimes.items(), strict=True):
        values = np.array(list(trials.values()))
        errors = 1.96 * values.std(axis=1, ddof=1) / np.sqrt(values.shape[1])
        for chart, mean, error in zip(charts, values.mean(axis=1).T, errors.T, strict=True):
            chart.errorbar(list(trials), mean, error, marker=marker, ms=4, capsize=3, label=name)
    charts[1].axhline(FLIP, color="grey", linestyle=":", linewidth=1)
    for chart, title, top in zip(charts, ["Margin", "Exact risk"], [None, 0.5], strict=True):
        chart.set(xscale="log", xlabel="dimension $d$", title=title, ylim=(0, top))
    charts[0].legend()
