"""Lesson 1: functional and geometric margins, and the cone of separators."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from margin_lib import datasets, geometry
from margin_lib.labs.weight_space import (
    DATA_SPACE,
    WEIGHT_SPACE,
    WINDOW,
    classifier_panels,
    constraints,
    point_names,
    ten_points,
)
from margin_lib.scene import (
    Arrow,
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
    Text,
)
from margin_lib.scene import drawing as draw

TARGET = 0.70  # the first lab's goal, just under the widest margin
SHORTEST = 0.05  # any shorter, and w could not be told from the origin
NARROW_CONE = 10  # the second lab's goal, in degrees
LEAST_DISTANCE = 1  # and how far x₃ must stay from the positive points


def three_classifiers() -> Scene:
    X, y, classifiers = ten_points()
    titled = {f"{name}:  w = {draw.exact_pair(w)}": w for name, w in classifiers.items()}
    return Scene(
        classifier_panels(X, y, titled),
        "Ten labelled points, and three lines through the origin that separate them. "
        "A passes close to a negative point, C close to a positive one, and B lies between them.",
    )


def distance_picture() -> Scene:
    axes = Axes((-2.2, 3.2), (-1.3, 2.3), "", "", width=400, xticks=(), yticks=())
    x = np.array([2.4, 1.2])
    u = np.array([0.6, 0.8])
    foot = draw.feet(x, u)[0]
    along = np.array([-0.8, 0.6])
    other = 1.6 * along
    shapes = [
        *draw.classifier(axes, u),
        Line([x, foot], "positive", 2.5),
        Line([x, other], "muted", 1.5, dashed=True),
        Line(foot + 0.2 * np.array([u, u + along, along]), "muted", 1),
        Arrow((0, 0), u),
        Dots([foot, other, (0, 0)]),
        *draw.sample([x], [1]),
        Text(x, "x"),
        Text(0.7 * u, "u", "accent", side=(1, -1)),
        Text((0, 0), "0", side=(-1, -1)),
        Text(foot, "p = x − t u", side=(-1, -1)),
        Text(other, "v", side=(-1, -1)),
        Text((x + foot) / 2, "length |t|", "positive", side=(1, -1)),
    ]
    return Scene(
        [Panel(axes, shapes)],
        "The segment from x to p is parallel to u, and meets the boundary at a right angle. "
        "The segment to any other boundary point v is longer.",
    )


@dataclass(frozen=True)
class Weights:
    w: Point = (1.2, 0.4)


def weights_scene(state: Weights) -> Scene:
    X, y = datasets.three_points()
    w = np.array(state.w)
    functional = geometry.functional_margins(X, y, w)
    wrong = functional <= 0
    margin = 0.0
    data = []
    lines = ["w = 0 gives every point the score 0. There is no boundary, and all three are errors."]
    if w.any():
        geometric = geometry.geometric_margins(X, y, w)
        margin = geometric.min()
        data = draw.classifier(DATA_SPACE, w, margin=margin)
        data += [Line(draw.segments(X, draw.feet(X, w)), "ink", 1)]
        lowest = point_names(np.flatnonzero(np.isclose(geometric, margin)).tolist())
        errors = f", with {wrong.sum()} of 3 points in error" if wrong.any() else ""
        lines = [  # Halving w adds digits. Rounding them away would spoil these sums.
            f"w = {draw.exact_pair(w)} has functional margins {draw.exact_pair(functional)}",
            f"‖w‖ = {np.hypot(*w):.4g}, so the geometric margins are {draw.pair(geometric, 3)}",
            f"sample margin {draw.number(margin)}, at {lowest}{errors}",
        ]
    handle: list[Shape] = [
        Handle("w", w, description="the weight vector w"),
        Text(w, "w", "accent"),
    ]
    data += [Arrow((0, 0), w), draw.crosses(X[wrong], "error"), *draw.sample(X, y), *draw.names(X)]
    ray = Line([(0, 0), 100 * w], "accent", 1.2, dashed=True, label="the same classifier as w")
    weights = [*constraints(X, y, 0, "no errors"), ray]
    success = (
        "x₁ and x₂ are now at almost the same distance from the boundary. Turning w "
        "moves the boundary away from one of them, and towards the other."
    )
    return Scene(
        [Panel(DATA_SPACE, data + handle), Panel(WEIGHT_SPACE, weights + handle)],
        "In data space, three points and the boundary at right angles to w. "
        "In weight space, w as a point in the quadrant of vectors that separate them.",
        "\n".join(lines),
        goal=f"drag w until the sample margin is above {TARGET:.2f}.",
        success=success if round(margin, 3) > TARGET else "",
    )


def _stretch(factor: float, state: Weights) -> Weights:
    return Weights((factor * state.w[0], factor * state.w[1]))


def _can_stretch(factor: float, state: Weights) -> bool:
    """Whether the new w would be inside the picture, and clear of the origin."""
    return SHORTEST <= factor * max(map(abs, state.w)) <= WINDOW[1]


def turn_and_stretch() -> Lab[Weights]:
    buttons = [
        Button(label, partial(_stretch, factor), enabled=partial(_can_stretch, factor))
        for label, factor in [("Halve w", 0.5), ("Double w", 2)]
    ]
    return Lab(weights_scene, Weights(), buttons)


@dataclass(frozen=True)
class ThirdPoint:
    x3: Point = (-1.0, -1.0)


def cone_scene(state: ThirdPoint) -> Scene:
    X, y = datasets.three_points()
    X[2] = state.x3
    width, middle = geometry.separating_cone(X, y)
    w = np.array([np.cos(middle), np.sin(middle)]) if width else np.zeros(2)
    data = [*draw.classifier(DATA_SPACE, w), *draw.sample(X[:2], y[:2]), *draw.names(X)]
    data += [Handle("x3", X[2], "negative", "minus", "the negative point x₃")]
    weights = [
        *constraints(X, y, 0, "separators"),
        Dots([1.5 * w] if width else [], "accent", "diamond", 5, label="the w that is shown"),
    ]

    degrees = round(np.degrees(width), 1)
    distance = round(np.linalg.norm(X[:2] - X[2], axis=1).min(), 2)
    if not width:
        missing = (
            "The cone is empty. x₃ = s x₁ + t x₂ with s, t ≥ 0, so if x₁ and x₂ have positive "
            "scores, x₃ cannot have a negative one."
        )
    elif degrees >= NARROW_CONE:
        missing = f"The cone is {degrees:.1f}° wide. That is still too wide."
    elif distance < LEAST_DISTANCE:
        missing = f"The cone is {degrees:.1f}° wide, but x₃ is too near to a positive point."
    else:
        missing = ""
    success = (
        "Seen from the origin, x₃ is in almost the same direction as a positive point. "
        "The boundary must pass between these two directions."
    )
    return Scene(
        [Panel(DATA_SPACE, data), Panel(WEIGHT_SPACE, weights)],
        "In data space, three points, of which the negative one can move. "
        "In weight space, their three lines and the cone of separators between them.",
        f"x₃ = {draw.pair(X[2])} is {distance:.2f} from the nearest positive point.\n"
        + (missing or f"The cone is {degrees:.1f}° wide."),
        goal=f"make the cone less than {NARROW_CONE}° wide, but not empty, with x₃ at least "
        f"{LEAST_DISTANCE} from both positive points.",
        success="" if missing else success,
    )


def close_the_cone() -> Lab[ThirdPoint]:
    return Lab(cone_scene, ThirdPoint())
