"""Lesson 14: AdaBoost with decision stumps, round by round."""

from dataclasses import dataclass, field

import numpy as np

from margin_lib import datasets
from margin_lib.inputs import Array
from margin_lib.labs.fitting import DECIMALS
from margin_lib.scene import Area, Axes, Dots, Lab, Line, Panel, Scene, Shape, Slider, Text
from margin_lib.scene import drawing as draw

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
    chosen, a = [], []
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
    lower_right, upper_left = np.where([True, False], high, low), np.where([True, False], low, high)
    outlines = np.stack([low, lower_right, high, upper_left, np.full(low.shape, np.nan)], axis=2)
    shapes: list[Shape] = [
        Area(outlines[signs == label].reshape(-1, 2), color, 0.08)
        for label, (color, _) in draw.CLASSES.items()
    ]
    right, top = signs[:-1] != signs[1:], signs[:, :-1] != signs[:, 1:]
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
    plane += [draw.crosses(X[margins <= 0], "error"), *draw.draggable_sample(X, LABELS, size=6)]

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
        "A chart of the fraction of points whose margin is at most each level.",
        "\n".join([*lines, missing]).strip(),
        goal=f"move only one point, so that AdaBoost reaches an ℓ₁ margin of at least {GOAL}.",
        success="" if missing else success,
    )


def step_through() -> Lab[Boosting]:
    return Lab(rounds_scene, Boosting(), [Slider("rounds", "rounds", ROUNDS, play=True)])
