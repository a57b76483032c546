"""Lesson 2: the shortest vector with every functional margin at least 1."""

from dataclasses import dataclass

import numpy as np

from margin_lib import datasets, geometry
from margin_lib.labs.fitting import Sample, fit_and_draw
from margin_lib.labs.weight_space import (
    DATA_SPACE,
    WEIGHT_SPACE,
    classifier_panels,
    constraints,
    point_names,
    ten_points,
)
from margin_lib.scene import Arrow, Axes, Dots, Handle, Lab, Line, Panel, Point, Scene, Shape, Text
from margin_lib.scene import drawing as draw

TWO_POINTS = np.array([[2.0, 0.0], [0.0, 1.0]]), np.array([1.0, 1.0])
SHORT_ENOUGH = 1.15  # the first lab's goal, just over the minimum norm


def three_bands() -> Scene:
    X, y, classifiers = ten_points()
    titled = {}
    for name, w in classifiers.items():
        w = w / geometry.functional_margins(X, y, w).min()
        titled[f"{name}:  ‖w‖ = {np.hypot(*w):.2f},  γ = {geometry.sample_margin(X, y, w):.3f}"] = w
    return Scene(
        classifier_panels(X, y, titled, bands=True),
        "The dashed lines are where the score is +1 and −1. The shortest w has the widest band. "
        + " ".join(f"{title}." for title in titled),
    )


def no_local_minimum() -> Scene:
    """Two objectives along the segment from w to v, with the same values at its ends."""
    s = np.linspace(0, 1, 101)
    segment = 1 - 0.7 * s
    graphs = {
        "Convex": segment - 0.9 * s * (1 - s),
        "Not convex": segment + 0.7 * s * np.sin(np.pi * s) + 0.25 * np.sin(np.pi * s),
    }
    panels = []
    for title, objective in graphs.items():
        ticks = ((0, "w"), (1, "v"))
        axes = Axes((-0.1, 1.1), (0.1, 1.4), "", "objective", title, 240, 150, ticks, yticks=())
        shapes: list[Shape] = [
            Line(np.column_stack([s, segment]), "muted", 1.2, dashed=True),
            Line(np.column_stack([s, objective]), "accent", 2.5),
            Dots([(0, segment[0]), (1, segment[-1])]),
        ]
        panels.append(Panel(axes, shapes))
    return Scene(
        panels,
        "The objective on the way from w to a lower point v. A convex objective stays below the "
        "dashed segment, so it falls at once. One that is not convex may rise first.",
    )


def two_solutions() -> Scene:
    """Why the solution is unique: the midpoint of a chord is inside the circle."""
    axes = Axes((-0.45, 1.6), (-0.15, 1.2), "", "", width=400, xticks=(), yticks=())
    v = np.array([0.1, 0.995])
    w = np.array([0.995, 0.1])
    m = (v + w) / 2
    inwards = -m / np.hypot(*m)
    along = (w - v) / np.hypot(*(w - v))
    shapes: list[Shape] = [
        Line(draw.ball((0, 0), 1), "accent", 1.5, label="length 1/γ*"),
        Line(draw.segments((0, 0), [v, w]), "muted", 1.2, dashed=True),
        Line([(0, 0), m], "ink", 1.5),
        Line([v, w], "good", 3, label="feasible, by convexity"),
        Line(m + 0.07 * np.array([inwards, inwards + along, along]), "muted", 1),
        Dots([v, w, m, np.zeros(2)]),
        Text(v, "v"),
        Text(w, "w"),
        Text(m, "m"),
        Text((0, 0), "0", side=(-1, 0)),
    ]
    return Scene(
        [Panel(axes, shapes)],
        "If v and w were both solutions, their midpoint m would be feasible. "
        "But m is inside the circle, so it would be shorter than both.",
    )


@dataclass(frozen=True)
class CandidateWeights:
    w: Point = (0.9, 1.3)


def shrink_scene(state: CandidateWeights) -> Scene:
    X, y = TWO_POINTS
    w = np.array(state.w)
    length = np.hypot(*state.w)
    margins = geometry.functional_margins(X, y, w)
    violated = margins.round(2) < 1  # exact, since w moves in steps of 0.05
    data = [
        *draw.classifier(DATA_SPACE, w, margin=1 / length if length else 0),
        Line([], "muted", 1.2, dashed=True, label="score ±1"),
        draw.crosses(X[violated], "constraint violated"),
        *draw.sample(X, y),
        *draw.names(X),
    ]
    weights = [
        *constraints(X, y, 1, "feasible set"),
        Line(draw.ball((0, 0), length), "accent", 1.5, label="as long as w"),
        Text(w, "w", "accent"),
        Handle("w", w, description="the weight vector w"),
    ]
    if violated.any():
        verdict = f"not feasible, because of {point_names(np.flatnonzero(violated).tolist())}"
    else:
        verdict = "feasible"
    strip = f",  so the strip reaches 1/‖w‖ = {1 / length:.3f} to each side" if length else ""
    success = "As w became shorter the strip became wider, until it reached the points."
    return Scene(
        [Panel(DATA_SPACE, data), Panel(WEIGHT_SPACE, weights)],
        "In data space, two positive points and the strip between the scores −1 and +1. "
        "In weight space, w in the feasible set, on a circle about the origin.",
        f"w = {draw.pair(w)} has functional margins {draw.pair(margins)}: {verdict}\n"
        f"‖w‖ = {length:.3f}{strip}",
        goal=f"find a feasible w with ‖w‖ below {SHORT_ENOUGH}.",
        success=success if not violated.any() and length < SHORT_ENOUGH else "",
    )


def shrink_w() -> Lab[CandidateWeights]:
    return Lab(shrink_scene, CandidateWeights())


def touch_scene(state: Sample) -> Scene:
    X = state.X
    y = state.y
    drawn = fit_and_draw(DATA_SPACE, X, y, intercept=False)
    fit = drawn.fit
    readout = drawn.readout
    active = fit.on_margin.tolist() if fit else []
    data = [*drawn.shapes, draw.circled(X[active], label="active constraint")]
    weights: list[Shape] = constraints(X, y, 1, "feasible set")
    weights += [
        Line(draw.ball((0, 0), 1 / fit.margin) if fit else [], "accent", 1.5, label="radius ‖w*‖")
    ]
    if fit:
        weights += [Arrow((0, 0), fit.w), Dots(fit.w, "accent"), Text(fit.w, "w*", "accent")]
        outside = " (outside the picture)" if abs(fit.w).max() > WEIGHT_SPACE.xlim[1] else ""
        readout = (
            f"w* = {draw.pair(fit.w, 3)}{outside},  ‖w*‖ = {1 / fit.margin:.3f},  "
            f"margin {geometry.sample_margin(X, y, fit.w):.3f}\n"
            f"The constraint is active for {point_names(active)}."
        )
    elif drawn.witness is not None:
        readout += "\nThe feasible set is empty."
    success = (
        "With one active constraint, w* is the point of that line nearest to the origin. "
        "So w* is parallel to z₃, and the margin is ‖x₃‖."
    )
    return Scene(
        [
            Panel(DATA_SPACE, [*data, *draw.names(X), *draw.draggable_sample(X, y)]),
            Panel(WEIGHT_SPACE, weights),
        ],
        "In data space, three points that can move, with their widest band. "
        "In weight space, their constraints, and the circle that just touches the feasible set.",
        readout,
        goal="drag the points until the constraint of x₃ is the only active one.",
        success=success if active == [2] else "",
    )


def touch_the_walls() -> Lab[Sample]:
    return Lab(touch_scene, Sample(*datasets.three_points()))
