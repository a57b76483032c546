"""Lesson 15: the regions of three classes, and the certified radius of a point among them."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from margin_lib.inputs import Array
from margin_lib.labs.fitting import DECIMALS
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
from margin_lib.scene.shapes import Color, Marker

LOOKS: tuple[tuple[Color, Marker], ...] = (
    ("accent", "circle"),
    ("good", "triangle"),
    ("muted", "square"),
)
NAMES = ("w₀", "w₁", "w₂")
WINDOW = (-3, 3)
WEIGHTS = Axes(WINDOW, WINDOW, "first weight", "second weight", "The weight vectors", 300, step=0.1)
INPUTS = Axes(WINDOW, WINDOW, title="The predicted classes", width=300, step=0.1)
ROW = Axes((-3.2, 3.2), (-2, 2), title="Three classes", width=270)
HALF_A_NAME = (0.4, 0)  # from the centre of the words "class 0" to their end
SMALL_CIRCLE = 0.7  # a circle with a smaller radius has no room for the name of x
FARTHER = 2  # the goal: the runner-up's line is this many times as far as the other line
REACHABLE = 0.95  # the share of ‖x‖ that a line can be put at without very careful aiming


def row_of_clusters() -> tuple[Array, np.ndarray]:
    """Seven points round each of (-2, 0), (0, 0) and (2, 0), with the labels 0, 1 and 2."""
    cluster = [(0, 0), (0.5, 0.3), (0.1, 0.9), (-0.4, 0.5), (-0.5, -0.3), (-0.1, -1), (0.4, -0.6)]
    X = np.vstack([np.add(cluster, (centre, 0)) for centre in (-2, 0, 2)])
    return X, np.repeat([0, 1, 2], len(cluster))


def _clusters() -> list[Shape]:
    X, y = row_of_clusters()
    return [
        *(Dots(X[y == j], *look, size=5.5) for j, look in enumerate(LOOKS)),
        *(Text((2 * j - 2, 1.5), f"class {j}", side=(0, 0)) for j in range(3)),
    ]


def three_in_a_row() -> Scene:
    X, y = row_of_clusters()
    two_classes = draw.sample(X, np.where(y == 1, 1, -1), size=6)
    return Scene(
        [
            Panel(ROW, _clusters()),
            Panel(replace(ROW, title="Class 1 against the rest"), two_classes),
        ],
        "Three clusters in a row. No line separates the middle one from the other two.",
    )


def _regions(axes: Axes, W: Array, b: Array) -> list[Array]:
    """For each class, the corners of the part of the window where no score beats its own."""
    return [draw.region(axes, W[j] - W, b - b[j]) for j in range(len(W))]


def _tinted(regions: list[Array]) -> list[Shape]:
    return [Area(corners, color, 0.13) for corners, (color, _) in zip(regions, LOOKS, strict=True)]


def three_scores() -> Scene:
    """The worked example: the scores -s - 1, 0 and s - 1, where s is the first feature."""
    W = np.array([(-1.0, 0), (0, 0), (1, 0)])
    b = np.array([-1.0, 0, -1])
    chart = Axes(ROW.xlim, (-2, 2), "first feature s", "score", "The three scores", 270, 169)
    ends = np.array(ROW.xlim)
    graphs: list[Shape] = [
        Line([(-3.2, 2.2), (-1, 0), (1, 0), (3.2, 2.2)], "ink", 8, opacity=0.15),
        *(Line(np.column_stack([ends, W[j, 0] * ends + b[j]]), LOOKS[j][0]) for j in range(3)),
        Text((-2.2, 1.3), "f₀", LOOKS[0][0]),
        Text((0, 0.1), "f₁", LOOKS[1][0], side=(0, 1)),
        Text((2.2, 1.3), "f₂", LOOKS[2][0], side=(-1, 1)),
    ]
    borders = Line(draw.segments([(-1, -2), (1, -2)], [(-1, 2), (1, 2)]))
    regions = [*_tinted(_regions(ROW, W, b)), borders, *_clusters()]
    return Scene(
        [Panel(chart, graphs), Panel(replace(ROW, title="The predicted classes"), regions)],
        "Each score is the largest on one interval of s. So each cluster is in its own region.",
    )


@dataclass(frozen=True)
class Rivals:
    """Three weight vectors, and a point x of class 0."""

    w0: Point = (2.0, 0.5)
    w1: Point = (0.5, 2.2)
    w2: Point = (2.3, -2.5)
    x: Point = (1.8, 1.0)

    @property
    def W(self) -> Array:
        return np.array([self.w0, self.w1, self.w2])


def _weights_panel(W: Array) -> Panel:
    shapes: list[Shape] = [Line(draw.segments(W[0], W[1:]), "ink", 1.2, dashed=True)]
    for j, (w, (color, marker)) in enumerate(zip(W, LOOKS, strict=True)):
        shapes += [
            Arrow((0, 0), w, color),
            Text(w, NAMES[j], color, side=(w[0], w[1]) if w.any() else (1, 1)),
            Handle(f"w{j}", w, color, marker, f"the weight vector of class {j}"),
        ]
    return Panel(WEIGHTS, shapes)


def _place_for_name(corners: Array, W: Array, x: Array, radius: float) -> Array:
    """A place in the region that is far from the lines of ties, and from the circle round x."""
    outline = np.linspace(corners, np.roll(corners, 1, axis=0), 8, endpoint=False).reshape(-1, 2)
    places = (outline + corners.mean(axis=0)) / 2
    normals = [u - v for u, v in combinations(W, 2) if (u != v).any()]
    distances = []
    for end in places - HALF_A_NAME, places + HALF_A_NAME:
        distances += [abs(end @ normal) / np.linalg.norm(normal) for normal in normals]
        distances += [np.linalg.norm(end - x, axis=1) - radius]
    return places[np.min(distances, axis=0).argmax()]


def _inputs_panel(W: Array, x: Array, radius: float) -> Panel:
    regions = _regions(INPUTS, W, np.zeros(3))
    shapes = _tinted(regions)
    for j, corners in enumerate(regions):
        if len(corners) > 2:
            place = _place_for_name(corners, W, x, radius)
            shapes += [Text(place, f"class {j}", LOOKS[j][0], side=(0, 0))]
    for i, j in combinations(range(3), 2):
        # Two classes share the half of their line of ties on which the third does not win.
        third = W[3 - i - j]
        ends = [end for end in draw.level_line(INPUTS, W[i] - W[j]) if (W[i] - third) @ end >= 0]
        shapes += [Line(draw.segments((0, 0), ends), LOOKS[j][0] if i == 0 else "ink")]
    for j in 1, 2:
        ties = draw.level_line(INPUTS, W[0] - W[j])
        shapes += [Line(ties, LOOKS[j][0], 1.5, dashed=True, label=f"f₀ = f{'₀₁₂'[j]}")]
        if len(ties):
            shapes += [Line(draw.segments(x, draw.feet(x, W[0] - W[j])), LOOKS[j][0], 1.5)]
    shapes += [
        Line(draw.ball(x, radius), "accent", 1.5, label="certified radius"),
        Text(x + (0.8 * radius if radius < SMALL_CIRCLE else 0, 0), "x", side=(1, 0)),
        Handle("x", x, "ink", description="the point x, of class 0"),
    ]
    return Panel(INPUTS, shapes)


def _advice(distances: Array, x: Array) -> str:
    """The next thing to do, to give class 1 the smaller gap and the more distant line."""
    if FARTHER * distances[1] > REACHABLE * np.linalg.norm(x):
        return "Bring the line of class 2 nearer: make w₀ − w₂ more nearly perpendicular to x."
    if distances[0] < FARTHER * distances[1]:
        return "To move the line of class 1 away, make w₀ − w₁ point more nearly along x."
    return "The line of class 1 is far enough. For a smaller gap, move w₁ straight towards w₀."


def rivals_scene(state: Rivals) -> Scene:
    W = state.W
    x = np.array(state.x)
    differences = W[0] - W[1:]
    gaps = np.round(differences @ x, DECIMALS)
    lines = [f"The scores of x are {draw.pair(W @ x)}."]
    radius = 0.0
    met = False
    if gaps.min() <= 0:
        lines += ["x is an error. Class 0 must have a higher score than both other classes."]
    else:
        lengths = np.linalg.norm(differences, axis=1)
        distances = gaps / lengths
        radius = distances.min()
        lines += [
            f"Class {j + 1}: gap {gaps[j]:.2f}, ‖w₀ − {NAMES[j + 1]}‖ = {lengths[j]:.3f}, "
            f"distance {distances[j]:.2f}."
            for j in range(2)
        ]
        if gaps[0] == gaps[1]:
            lines += ["The gaps are equal. The goal needs a single runner-up."]
        else:
            runner_up = int(gaps.argmin())
            ratio = round(distances[runner_up] / distances[1 - runner_up], 1)
            met = ratio >= FARTHER
            lines += [
                f"The runner-up is class {runner_up + 1}. Its line is about {ratio:.1f} times as "
                "far as the other."
            ]
        if not met and state != Rivals():  # no advice before the student has tried
            lines += [_advice(distances, x)]
    success = (
        "The class with the lowest score is now the easiest to reach. A gap between "
        "scores is a distance only after we divide it by ‖w₀ − wⱼ‖."
    )
    return Scene(
        [_weights_panel(W), _inputs_panel(W, x, radius)],
        "Three weight vectors, and the region in which each has the highest score. The circle "
        "round x touches the nearest line on which class 0 ties with another class.",
        "\n".join(lines),
        goal="keep x in class 0, and put the runner-up's line at least twice as far from x as "
        "the other line.",
        success=success if met else "",
    )


def nearest_class() -> Lab[Rivals]:
    return Lab(rivals_scene, Rivals())
