"""Lesson 6: the two convex hulls, and the multipliers that hold the band in place."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

import margin_lib as ml
from margin_lib import datasets
from margin_lib.inputs import Array
from margin_lib.labs.fitting import DECIMALS, ROUNDING, Sample, fit_and_draw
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

PLANE = Axes((-1, 8), (-1, 5.5), width=470)
LETTERS = {(1.0, 4.0): "A", (4.0, 2.5): "B", (2.0, 1.5): "C", (5.0, 0.0): "D"}
SHORTEST_ARROW = 0.25  # long enough to show beyond a point's marker

SIGNED = np.array([(1.0, 0.0), (0.0, 1.0), (1.0, 1.0)])  # the signed points of lesson 1
SHORTEST = np.array([1.0, 1.0])  # their shortest feasible vector
LARGEST_MULTIPLIER = 1.3
MULTIPLIER_ROWS = {"α₁": 3, "α₂": 2, "α₃": 1}  # the height of each bar
BOUND_ROW = -0.3
BARS = Axes(
    (-0.1, LARGEST_MULTIPLIER + 0.15),
    (-1.1, 3.9),
    "",
    "",
    "The multipliers, and their lower bound",
    width=290,
    height=220,
    xticks=(),
    yticks=(*((row, name) for name, row in MULTIPLIER_ROWS.items()), (BOUND_ROW, "bound")),
    step=0.1,
)
WEIGHTS = Axes((-0.7, 2.1), (-0.7, 2.1), "w₁", "w₂", "Weight space", width=300)
CONSTRAINT_LABELS = (((0.95, 1.9), (-1, 0)), ((1.7, 0.95), (0, -1)), ((1.3, -0.25), (1, 1)))


def fourteen_points() -> tuple[Array, Array]:
    """The opening puzzle. Its first four rows, A to D, lie exactly on the edges of the band."""
    positives = [(3.5, 4), (5, 3.5), (6, 2.5), (4.5, 5), (6.5, 4)]
    negatives = [(1, 0.25), (0, 2), (2.5, 0), (1.5, -0.5), (-0.5, 0.5)]
    X = np.array([*LETTERS, *positives, *negatives])
    return X, np.repeat([1.0, -1.0, 1.0, -1.0], [2, 2, 5, 5])


def four_on_the_edge() -> Scene:
    X, y = fourteen_points()
    shapes = [*fit_and_draw(PLANE, X, y, intercept=True).shapes, *draw.sample(X, y)]
    shapes += [Text(X[i], letter, side=(y[i], y[i])) for i, letter in enumerate(LETTERS.values())]
    return Scene(
        [Panel(PLANE, shapes)],
        "Fourteen points and the widest band between their classes. "
        "The positive points A and B touch one edge, and the negative points C and D the other.",
    )


def bands(X: Array, y: Array, classifiers: Mapping[str, tuple[Array, float]]) -> Scene:
    """The three points, shifted by (5, 0), under each of {title: (w, b)}."""
    panels = []
    margins = []
    for title, (w, b) in classifiers.items():
        margin = ml.sample_margin(X, y, w, b)
        axes = Axes((-0.5, 7.5), (-2.5, 2.5), title=f"{title}: margin {margin:.3f}")
        shapes = [*draw.classifier(axes, w, b, margin), *draw.sample(X, y)]
        shapes += [Dots((0, 0)), Text((0, 0), "origin", side=(1, -1))]
        panels.append(Panel(axes, shapes))
        margins.append(f"{title}, with margin {margin:.3f}")
    return Scene(panels, f"The same points under each classifier: {'; '.join(margins)}.")


def hull(points: Array) -> Array:
    """The corners of the convex hull, anticlockwise. Points on one line give its two ends."""

    def turns_left(a: list[float], b: list[float], c: list[float]) -> bool:
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]) > ROUNDING

    def one_side(in_order: list[list[float]]) -> list[list[float]]:
        corners: list[list[float]] = []
        for point in in_order:
            while len(corners) > 1 and not turns_left(corners[-2], corners[-1], point):
                corners.pop()
            corners.append(point)
        return corners[:-1]  # The last corner begins the other side.

    left_to_right = np.unique(points, axis=0).tolist()
    return np.array(one_side(left_to_right) + one_side(left_to_right[::-1]) or left_to_right)


def inside(points: Array, corners: Array) -> Array:
    """Which points are in the hull with these corners, or on its outline."""
    edges = np.roll(corners, -1, axis=0) - corners
    offsets = points[:, None] - corners
    to_the_left = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0] >= -ROUNDING
    between = (corners.min(axis=0) <= points) & (points <= corners.max(axis=0))
    return to_the_left.all(axis=1) & between.all(axis=1)


def draw_hulls(hulls: Mapping[float, Array]) -> list[Shape]:
    shapes: list[Shape] = []
    for label, corners in hulls.items():
        color = draw.CLASSES[label][0]
        shapes += [Area(corners, color, 0.16), Line([*corners, corners[0]], color, 1.2)]
    return shapes


def class_hulls(X: Array, y: Array) -> dict[float, Array]:
    return {label: hull(X[y == label]) for label in draw.CLASSES if label in y}


def hulls_scene(state: Sample) -> Scene:
    X = state.X
    y = state.y
    drawn = fit_and_draw(PLANE, X, y, intercept=True)
    hulls = class_hulls(X, y)
    shapes = [*draw_hulls(hulls), *drawn.shapes]
    readout = drawn.readout
    success = ""
    nearest = np.empty((0, 2))
    if fit := drawn.fit:
        nearest = np.array([np.average(X[y == c], 0, fit.alpha[y == c]) for c in (1, -1)])
        along_the_edge = (-fit.w[1], fit.w[0])
        shapes += [Text(nearest[0], "x₊", "accent", side=along_the_edge, size=16)]
        shapes += [Text(nearest[1], "x₋", "accent", side=tuple(-fit.w), size=16)]
        distance = float(np.linalg.norm(nearest[0] - nearest[1]))
        readout += f"\nhalf the distance between the hulls {draw.number(distance / 2)}"
    elif drawn.witness is not None:
        overlapping = sum(inside(X[y == -label], corners).sum() for label, corners in hulls.items())
        readout += f"\npoints in the other class's hull: {overlapping}"
        if not overlapping:
            success = (
                "The hulls cross, although neither contains a point of the other class. A line can "
                "separate any one point from the other class, but no line separates all of them."
            )
    shapes += [Line(nearest, "accent", 2.5, label="shortest segment between the hulls")]
    shapes += [Dots(nearest, "accent"), *draw.draggable_sample(X, y)]
    return Scene(
        [Panel(PLANE, shapes)],
        "The convex hull of each class, the shortest segment between them, and the widest band.",
        readout,
        goal="make the sample inseparable, with no point in the other class's hull.",
        success=success,
    )


def two_hulls() -> Lab[Sample]:
    X = np.array([(4, 3), (6.5, 2.5), (6, 4.5), (0.5, 1), (3, 0), (1.5, 3.5)], dtype=float)
    return Lab(hulls_scene, Sample(X, np.repeat([1.0, -1.0], 3)), editable=True)


def nearest_point() -> Scene:
    """A hull, its nearest point p to a point q outside it, and another of its points x."""
    corners = np.array([(3, 1), (5.5, 0), (6.5, 2), (4.5, 2.75)])
    q = np.array([0.5, 1])
    p = corners[0]
    x = np.array([5, 1.75])
    shapes: list[Shape] = [
        Area(corners, "muted", 0.2),
        Line([*corners, corners[0]], "muted", 1.2),
        Line([(p[0], -0.5), (p[0], 3)], "ink", 1, dashed=True),
        Arrow(q, p, width=2.5),
        Arrow(p, x, width=2.5),
        Dots([q, p, x]),
        Text(q, "q", side=(0, 1), size=16),
        Text(p, "p", side=(-1, 1), size=16),
        Text(x, "x", side=(1, 0), size=16),
    ]
    return Scene(
        [Panel(Axes((0, 7), (-0.5, 3), width=360), shapes)],
        "The arrows are p − q and x − p. For every point x of the hull, the angle between their "
        "directions is at most 90°. So the hull lies on or beyond the dashed line.",
    )


@dataclass(frozen=True)
class Multipliers:
    alpha: tuple[float, ...] = (0.3, 0.1, 0.2)


def _move_multiplier(state: Multipliers, name: str, to: Point) -> Multipliers:
    alpha = list(state.alpha)
    alpha[list(MULTIPLIER_ROWS).index(name)] = min(max(to[0], 0), LARGEST_MULTIPLIER)
    return Multipliers(tuple(alpha))


def _bar(start: float, end: float, row: float) -> list[Point]:
    return [(start, row - 0.25), (end, row - 0.25), (end, row + 0.25), (start, row + 0.25)]


def _multiplier_bars(alpha: Array, bound: float, objective: float) -> Panel:
    shown = max(bound, 0)
    shapes: list[Shape] = [
        Area(_bar(0, shown, BOUND_ROW), "good", 0.6, "lower bound"),
        Area(_bar(shown, objective, BOUND_ROW), "muted", 0.35, "gap"),
        Line([(objective, BOUND_ROW - 0.45), (objective, BOUND_ROW + 0.45)]),
        Text((objective, BOUND_ROW), "candidate", side=(1, 0)),
    ]
    for (name, row), value in zip(MULTIPLIER_ROWS.items(), alpha, strict=True):
        shapes += [Line([(0, row), (LARGEST_MULTIPLIER, row)], "muted", 1)]
        shapes += [Line([(0, row), (value, row)], "accent", 5)]
        shapes += [Text((value, row), f"{value:.1f}", "accent", side=(1, 1))]
        shapes += [Handle(name, (value, row), description=f"the multiplier {name}", moves="x")]
    return Panel(BARS, shapes)


def _radius(bound: float) -> float:
    """The length of a vector whose objective equals the bound."""
    return float(np.sqrt(2 * max(bound, 0)))


def _ruled_out(alpha: Array, bound: float) -> Panel:
    """Weight space, with the disc in which the bound allows no feasible vector."""
    origin = np.zeros(2)
    disc = draw.ball(origin, _radius(bound))
    circle = draw.ball(origin, float(np.linalg.norm(SHORTEST)))
    shapes: list[Shape] = [
        Area(draw.region(WEIGHTS, SIGNED, 1), "accent", 0.1, "feasible"),
        Area(draw.joined([circle, disc[::-1]]), "muted", 0.25, "gap"),
        Area(disc, "good", 0.3, "proved infeasible"),
        Line(disc, "good", 1.5),
    ]
    for i, z in enumerate(SIGNED):
        *edge, _ = draw.constraint(WEIGHTS, z, 1, "muted", "")
        place, side = CONSTRAINT_LABELS[i]
        shapes += [*edge, Text(place, f"constraint {i + 1}", "muted", side, size=12)]
    tip = origin
    for step in (alpha[:, None] * SIGNED)[alpha > 0]:
        shapes += [Arrow(tip, tip + step, width=2.5)]
        tip = tip + step
    shapes += [Dots([SHORTEST], marker="square", size=5), Text(SHORTEST, "candidate")]
    shapes += [Dots([tip], "accent", size=5, label="cheapest vector")]
    return Panel(WEIGHTS, shapes)


def gap_scene(state: Multipliers) -> Scene:
    alpha = np.array(state.alpha)
    cheapest = alpha @ SIGNED
    bound = alpha.sum() - cheapest @ cheapest / 2
    objective = SHORTEST @ SHORTEST / 2
    gap = round(objective - bound, DECIMALS)
    refund = alpha @ (SIGNED @ SHORTEST - 1)

    readout = (
        f"Lower bound {draw.number(bound)}, duality gap {draw.number(gap)}.\n"
        f"The candidate has ½‖w‖² = {objective:g}, and a refund of {draw.number(refund, 1)}.\n"
        f"The cheapest vector is {draw.pair(cheapest, 1)}, "
        f"with functional margins {draw.pair(SIGNED @ cheapest, 1)}."
    )
    success = (
        "You have proved that no feasible vector is shorter than the candidate. It is now the "
        "cheapest vector, and the constraint that is not active has multiplier 0."
    )
    return Scene(
        [_multiplier_bars(alpha, bound, objective), _ruled_out(alpha, bound)],
        f"The multipliers are {draw.pair(alpha, 1)}. In weight space, arrows of α₁ z₁, α₂ z₂ and "
        "α₃ z₃ lead from the origin to the cheapest vector. The bound proves that no vector "
        f"shorter than {_radius(bound):.2f} is feasible. The candidate's length is 1.41.",
        readout,
        goal="drag the three multipliers until the duality gap is 0.",
        success="" if gap > 0 else success,
    )


def close_the_gap() -> Lab[Multipliers]:
    return Lab(gap_scene, Multipliers(), move=_move_multiplier)


def primal_and_dual() -> Scene:
    """The two objectives for one positive point at x = 2, on the same vertical scale."""
    w = np.linspace(-0.1, 0.9, 101)
    alpha = np.linspace(0, 0.6, 61)
    best = 1 / 8
    parabola = np.column_stack([w, w**2 / 2])
    ylim = (-0.1, 0.35)
    level = Line([(-1, best), (1, best)], "muted", 1, dashed=True)
    primal: list[Shape] = [
        level,
        Line(parabola, "muted", 1, label="infeasible"),
        Line(parabola[w >= 0.5 - ROUNDING], "accent", 3, label="feasible"),
        Dots([(0.5, best)], "accent"),
        Text((0.5, best), "minimum 1/8", side=(1, -1)),
    ]
    dual: list[Shape] = [
        level,
        Line(np.column_stack([alpha, alpha - 2 * alpha**2]), "good", 3, label="g(α)"),
        Dots([(0.25, best)], "good", "square"),
        Text((0.25, best), "maximum 1/8", side=(0, 1)),
    ]
    return Scene(
        [
            Panel(Axes((-0.1, 0.9), ylim, "w", "objective", "Primal: w²/2", height=200), primal),
            Panel(Axes((0, 0.6), ylim, "α", "objective", "Dual: α − 2α²", height=200), dual),
        ],
        "The dual objective is never above the primal objective of a feasible w. "
        "The dual maximum and the primal minimum are both 1/8.",
    )


def signed_hull() -> Scene:
    """The hull of the signed points of lesson 1, and its nearest point to the origin."""
    X, y = datasets.three_points()
    Z = y[:, None] * X
    fit = ml.hard_margin(X, y, intercept=False)
    nearest = np.average(Z, axis=0, weights=fit.alpha)
    corners = hull(Z)
    axes = Axes((-0.4, 1.5), (-0.3, 1.3), width=300)
    shapes: list[Shape] = [
        Area(corners, "muted", 0.2),
        Line([*corners, corners[0]], "muted", 1.2),
        Line(draw.level_line(axes, fit.w, 1), "ink", 1, dashed=True),
        Line([np.zeros(2), nearest], "accent", 2.5),
        Dots([*Z, np.zeros(2)]),
        Dots([nearest], "accent", "diamond", 6),
        Text(nearest, "p", "accent", size=16),
        Text((0, 0), "origin", side=(1, -1)),
        *(Text(z, draw.indexed("z", i), size=16) for i, z in enumerate(Z)),
    ]
    return Scene(
        [Panel(axes, shapes)],
        "The convex hull of the three signed points. Its nearest point to the origin is "
        "p = (1/2, 1/2). Every signed point is on the dashed line through p, or beyond it.",
    )


def still_to_do(state: Sample) -> str:
    """Why two of A to D have not yet widened the band together, or "" if they have."""
    start_X, start_y = fourteen_points()
    start = ml.hard_margin(start_X, start_y, intercept=True)
    if ml.functional_margins(state.X, state.y, start.w, start.b).min() < 1 - ROUNDING:
        return "a point is now inside the original band, or on its wrong side: move it back"
    gone = [i for i, x in enumerate(LETTERS) if not np.isclose(x, state.X).all(axis=1).any()]
    if len(gone) != 2:
        return f"{len(gone)} of A, B, C and D taken away, and the goal asks for 2"

    def is_wider(restored: list[int]) -> bool:
        X = np.vstack([state.X, start_X[restored]])
        y = np.append(state.y, start_y[restored])
        if len(set(y)) == 1:
            return True
        return ml.hard_margin(X, y, intercept=True).margin > start.margin + ROUNDING

    for absent, restored in gone, gone[::-1]:
        if is_wider([restored]):
            return f"taking away {list(LETTERS.values())[absent]} alone already widens the band"
    return "" if is_wider([]) else "other points still keep the band at its original width"


def multipliers_scene(state: Sample) -> Scene:
    X = state.X
    y = state.y
    drawn = fit_and_draw(PLANE, X, y, intercept=True)
    shapes = [*draw_hulls(class_hulls(X, y)), *drawn.shapes]
    names = [LETTERS.get((first, second), "") for first, second in X.tolist()]
    readout = drawn.readout
    u = np.ones(2)
    fit = drawn.fit
    if fit:
        u = fit.w * fit.margin
        total = fit.alpha.sum()
        for i in fit.support:
            length = SHORTEST_ARROW + 1.2 * fit.alpha[i] / total
            shapes += [Arrow(X[i], X[i] - length * y[i] * u, width=2.5)]
            names[i] = ": ".join(filter(None, [names[i], f"α={fit.alpha[i]:.3g}"]))
        readout += f"\nΣ α = {total:.4g} (half in each class),  ‖w‖² = {fit.w @ fit.w:.4g}"
    missing = still_to_do(state)
    shapes += [Text(X[i], name, side=tuple(y[i] * u)) for i, name in enumerate(names) if name]
    shapes += [draw.circled(X[fit.support] if fit else [], label="support vector")]
    success = (
        "One solution of the dual has α = 0 at A, and another has α = 0 at D. "
        "No solution has α = 0 at both, so removing both changes the classifier."
    )
    return Scene(
        [Panel(PLANE, [*shapes, *draw.draggable_sample(X, y)])],
        "The points with their hulls. A longer arrow shows a larger multiplier α.",
        f"{readout}\n{missing or 'two points taken away, and the band is wider'}",
        goal="widen the band by removing (or moving away) two of A, B, C and D. "
        "Removing either point alone must leave the band unchanged.",
        success="" if missing else success,
    )


def hold_the_band() -> Lab[Sample]:
    return Lab(multipliers_scene, Sample(*fourteen_points()), editable=True)
