"""Lesson 14: AdaBoost with decision stumps, round by round."""

from dataclasses import dataclass, field, replace

import numpy as np

from margin_lib import datasets
from margin_lib.inputs import Array
from margin_lib.labs.fitting import DECIMALS
from margin_lib.scene import (
    Area,
    Axes,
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
from margin_lib.scene.shapes import Color

POSITIVES = [(-0.4, 1.4), (1.4, -0.4), (0.7, 0.7), (1.9, 1.4), (0.7, 1.9), (1.4, 0.7)]
NEGATIVES = [
    (0.1, 0.1),
    (-1.2, 1.9),
    (1.9, -1.2),
    (-1.8, 0.7),
    (0.7, -1.8),
    (-1.2, -1.2),
    (-1.2, 0.1),
    (-0.4, -1.8),
]
POINTS = np.array(POSITIVES + NEGATIVES)
LABELS = np.repeat([1.0, -1.0], [len(POSITIVES), len(NEGATIVES)])
ROUNDS = (*range(1, 13), 15, 20, 30, 50, 100, 200)
GOAL = 0.3  # the ℓ1 margin to reach

WINDOW = (-2.3, 2.3)
PLANE = Axes(WINDOW, WINDOW, title="The vote, and the weights for the next round", width=310)
MARGINS = Axes(
    (-1.05, 1.05),
    (-0.03, 1.05),
    "level ρ",
    "fraction with margin ≤ ρ",
    "The margin distribution",
    width=310,
    height=310,
)


def stumps(X: Array, thresholds: Array) -> Array:
    """Each stump's predictions, as a column: every feature and threshold, and then the negatives.

    `thresholds` is one row for all the features, or one row for each.

    >>> stumps(np.array([[1.0], [3.0]]), np.array([0, 2])).tolist()
    [[1.0, -1.0, -1.0, 1.0], [1.0, 1.0, -1.0, -1.0]]
    """
    above = np.where(X[:, :, None] > thresholds, 1.0, -1.0).reshape(len(X), -1)
    return np.hstack([above, -above])


def adaboost(M: Array, rounds: int) -> tuple[list[int], Array, Array]:
    """The chosen columns of M, their coefficients, and the points' weights after the last round.

    It stops early if no column has a positive edge. A column with no error is the whole vote.
    """
    D = np.full(len(M), 1 / len(M))
    if (M > 0).all(axis=0).any():
        return [int(M.sum(axis=0).argmax())], np.ones(1), D
    chosen = []
    a = []
    for _ in range(rounds):
        edges = D @ M
        best = int(edges.round(DECIMALS).argmax())
        if round(edges[best], DECIMALS) <= 0:
            break
        chosen.append(best)
        a.append(np.arctanh(edges[best]))  # equal to ln((1 - error) / error) / 2
        D = D * np.exp(-a[-1] * M[:, best])
        D /= D.sum()
    return chosen, np.array(a), D


def first_rounds() -> Scene:
    """The errors on the lesson's first sample of digits, until the training error reaches 0."""
    images, labels = datasets.digits(3, 8)
    M = labels[:, None] * stumps(images, np.arange(0.5, 16, dtype=np.float64))
    train, test = np.split(np.random.default_rng(0).permutation(M), [100])
    chosen, a, _ = adaboost(train, 20)
    training, testing = (
        np.mean(np.cumsum(part[:, chosen] * a, axis=1) <= 0, axis=0) for part in (train, test)
    )
    last = int(np.argmax(training == 0)) + 1
    times = np.log10(np.arange(1, last + 1))
    axes = Axes(
        (0, 3.05),
        (-0.005, 0.2),
        "rounds",
        "error (%)",
        width=480,
        height=200,
        xticks=tuple((k, f"{10**k:,}") for k in range(4)),
        yticks=tuple((error, f"{100 * error:.0f}") for error in (0, 0.05, 0.1, 0.15, 0.2)),
    )
    shapes: list[Shape] = [
        Area(draw.region(axes, (1, 0), times[-1]), "muted", 0.12),
        Text(((times[-1] + 3) / 2, 0.1), "?", "muted", side=(0, 0), size=30),
        Line(np.column_stack([times, training[:last]]), "accent", label="training error"),
        Line(np.column_stack([times, testing[:last]]), "good", dashed=True, label="test error"),
    ]
    return Scene(
        [Panel(axes, shapes)],
        f"After {last} rounds the training error is 0, and the test error is "
        f"{testing[last - 1]:.1%}. The later rounds are hidden.",
    )


@dataclass(frozen=True, eq=False)
class Boosting:
    X: Array = field(default_factory=POINTS.copy)
    rounds: int = 1


def _thresholds(X: Array) -> Array:
    """For each feature: the midpoints between its values, padded with one below them all."""
    thresholds = np.full(X.T.shape, WINDOW[0] - 1)
    for row, values in zip(thresholds, map(np.unique, X.T), strict=True):
        row[1 : len(values)] = (values[1:] + values[:-1]) / 2
    return thresholds


def _regions(thresholds: Array, chosen: list[int], a: Array) -> list[Shape]:
    """The vote's two sides and its boundary. Its score is constant between the thresholds."""
    across, up = (np.unique(np.clip([*row, WINDOW[1]], *WINDOW)) for row in thresholds)
    low, high = (
        np.stack(np.meshgrid(across[ends], up[ends], indexing="ij"), axis=-1)
        for ends in (slice(None, -1), slice(1, None))
    )
    scores = stumps(((low + high) / 2).reshape(-1, 2), thresholds)[:, chosen] @ a
    signs = np.sign(scores.round(DECIMALS)).reshape(low.shape[:2])
    lower_right = np.where([True, False], high, low)
    upper_left = np.where([True, False], low, high)
    outlines = np.stack([low, lower_right, high, upper_left, np.full(low.shape, np.nan)], axis=2)
    shapes: list[Shape] = [
        Area(outlines[signs == label].reshape(-1, 2), color, 0.08)
        for label, (color, _) in draw.CLASSES.items()
    ]
    right = signs[:-1] != signs[1:]
    top = signs[:, :-1] != signs[:, 1:]
    starts = np.vstack([lower_right[:-1][right], upper_left[:, :-1][top]])
    ends = np.vstack([high[:-1][right], high[:, :-1][top]])
    return [*shapes, Line(draw.segments(starts, ends))]


def _distribution(margins: Array) -> list[Shape]:
    levels = np.repeat([MARGINS.xlim[0], *np.sort(margins), MARGINS.xlim[1]], 2)[1:-1]
    fractions = np.repeat(np.linspace(0, 1, len(margins) + 1), 2)
    return [
        Area(draw.region(MARGINS, (-1, 0), 0), "muted", 0.12, label="errors"),
        Line([(GOAL, height) for height in MARGINS.ylim], "good", 1.5, True, label="goal"),
        Line(np.column_stack([levels, fractions]), "accent"),
        Dots((margins.min(), 0), "ink", "diamond", 5, label="ℓ₁ margin"),
    ]


def _missing(state: Boosting, margin: float) -> str:
    """What stands between this state and the goal, or nothing if it is met."""
    moved = np.count_nonzero((state.X - POINTS).round(DECIMALS).any(axis=1))
    if moved > 1:
        return f"You have moved {moved} points, and the goal allows one. Press Undo or Reset."
    if round(margin, 3) >= GOAL:
        return ""
    if state.rounds < max(ROUNDS):
        return f"The margin is below {GOAL}. See how far it rises with more rounds."
    return f"The margin is still below {GOAL}. Which points still have weight?"


def rounds_scene(state: Boosting) -> Scene:
    X = state.X.round(DECIMALS)
    thresholds = _thresholds(X)
    M = LABELS[:, None] * stumps(X, thresholds)
    chosen, a, D = adaboost(M, state.rounds)
    # The classes differ in size, so a constant stump has an edge, and the vote is never empty.
    margins = (M[:, chosen] @ a / a.sum()).round(DECIMALS)
    edge = (D @ M).max()

    plane = _regions(thresholds, chosen, a)
    plane += [
        Dots(x, draw.CLASSES[label][0], size=round(62 * weight**0.5, 1), opacity=0.25)
        for x, label, weight in zip(X, LABELS, D, strict=True)
    ]
    plane += [Dots([], "muted", size=6, opacity=0.35, label="weight (area of disc)")]
    weights = [f"weight {weight:.3f}" for weight in D]
    points = draw.noted(draw.draggable_sample(X, LABELS, size=6), weights)
    plane += [draw.crosses(X[margins <= 0], "error"), *points]

    missing = _missing(state, margins.min())
    lines = [
        f"Round {len(chosen)}:  errors {np.sum(margins <= 0)} of {len(X)},  "
        f"ℓ₁ margin {draw.number(margins.min())},  best edge for the next round {edge:.3f}"
    ]
    if len(chosen) < state.rounds:
        lines.append("AdaBoost has stopped, because no further stump can improve the vote.")
    success = (
        "The points that keep their weight are those that limit the margin, like the support "
        "vectors of lesson 6."
    )
    return Scene(
        [Panel(PLANE, plane), Panel(MARGINS, _distribution(margins))],
        "Fourteen points, with a disc for each one's weight, and the boundary of the vote. "
        f"The heaviest point has {D.max():.0%} of the weight. The margin distribution rises from "
        f"0 at the level {draw.number(margins.min(), 2)} to 1 at {draw.number(margins.max(), 2)}.",
        "\n".join([*lines, missing]).strip(),
        goal=f"move only one point, so that AdaBoost reaches an ℓ₁ margin of at least {GOAL}.",
        success="" if missing else success,
    )


def step_through() -> Lab[Boosting]:
    return Lab(rounds_scene, Boosting(), [Slider("rounds", "rounds", ROUNDS, play=True)])


# Four points in the rows, and four weak learners in the columns.
SMALL_M = np.array([[1, 1, -1, 1], [-1, -1, 1, 1], [-1, 1, 1, -1], [1, -1, 1, -1]])
TALLEST = 6
LEARNER_NAMES = ("h₁", "h₂", "h₃", "h₄")
POINT_NAMES = ("x₁", "x₂", "x₃", "x₄")


@dataclass(frozen=True)
class Bars:
    """The heights of the bars. Each set is divided by its total before it is used."""

    vote: tuple[int, ...] = (3, 1, 1, 1)
    weights: tuple[int, ...] = (1, 1, 1, 3)


def _move_bar(state: Bars, handle: str, to: Point) -> Bars:
    name, place = handle.split("-")
    heights = list(getattr(state, name))
    heights[int(place)] = int(np.clip(round(to[1]), 0, TALLEST))
    if not any(heights):
        return state
    return replace(state, **{name: tuple(heights)})


def _bars_panel(name: str, heights: tuple[int, ...], names: tuple[str, ...], color: Color) -> Panel:
    axes = Axes(
        (-0.6, 3.6),
        (-0.5, TALLEST + 1.3),
        "",
        "",
        f"The {name}",
        width=150,
        height=220,
        xticks=tuple(enumerate(names)),
        yticks=tuple((height, str(height)) for height in range(TALLEST + 1)),
        step=1,
    )
    shapes: list[Shape] = []
    for i, height in enumerate(heights):
        corners = [(i - 0.3, 0), (i + 0.3, 0), (i + 0.3, height), (i - 0.3, height)]
        about = f"share of {names[i]} in the {name}"
        shapes += [
            Area(corners, color, 0.3),
            Text((i, height + 0.7), f"{height}/{sum(heights)}", color, side=(0, 0), size=12),
            Handle(f"{name}-{i}", (i, height), color, "diamond", about, moves="y"),
        ]
    return Panel(axes, shapes)


def _gap_panel(margins: Array, edges: Array) -> Panel:
    left = -0.6
    right = 7.6
    axes = Axes(
        (left, right),
        (-1.1, 1.1),
        "",
        "",
        "Margins and edges",
        width=240,
        height=220,
        xticks=tuple(enumerate(POINT_NAMES + LEARNER_NAMES)),
    )
    low = margins.min()
    high = edges.max()
    shapes: list[Shape] = [
        Area([(left, low), (right, low), (right, high), (left, high)], "muted", 0.15),
        Line([(left, low), (right, low)], "accent", 1.5),
        Line([(left, high), (right, high)], "good", 1.5, dashed=True),
        Dots(np.column_stack([range(4), margins]), "accent", size=5, label="margin"),
        Dots(np.column_stack([range(4, 8), edges]), "good", "square", 5, label="edge"),
    ]
    return Panel(axes, shapes)


def gap_scene(state: Bars) -> Scene:
    margins = SMALL_M @ state.vote / sum(state.vote)
    edges = state.weights @ SMALL_M / sum(state.weights)
    is_met = np.isclose(margins.min(), edges.max())
    readout = (
        f"The smallest margin is {draw.number(margins.min())}, at {POINT_NAMES[margins.argmin()]}. "
        f"The best edge is {draw.number(edges.max())}, for {LEARNER_NAMES[edges.argmax()]}."
    )
    success = (
        "Your vote reaches the margin 1/5, and your weights prove that no vote has a larger one."
    )
    return Scene(
        [
            _bars_panel("vote", state.vote, LEARNER_NAMES, "accent"),
            _bars_panel("weights", state.weights, POINT_NAMES, "good"),
            _gap_panel(margins, edges),
        ],
        f"The vote gives the four points the margins {draw.pair(margins)}. The weights give the "
        f"four weak learners the edges {draw.pair(edges)}. A band shows the gap between the "
        "smallest margin and the best edge.",
        readout,
        goal="drag the bars, until the smallest margin equals the best edge.",
        success=success if is_met else "",
    )


def close_the_gap() -> Lab[Bars]:
    return Lab(gap_scene, Bars(), move=_move_bar)
