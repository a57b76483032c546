"""Lesson 5: the perceptron's updates, how many it makes, and where it stops."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.linalg import norm

import margin_lib as ml
from margin_lib.inputs import Array
from margin_lib.labs.fitting import DECIMALS, Sample, fit_and_draw
from margin_lib.online import TIE, PerceptronRun
from margin_lib.scene import (
    Area,
    Arrow,
    Axes,
    Button,
    Dots,
    Lab,
    Line,
    Panel,
    Scene,
    Shape,
    Slider,
    Text,
)
from margin_lib.scene import drawing as draw

MOST_SHOWN = 40  # updates that the first lab can step through
GOAL_UPDATES = 20  # and the number that meets its goal
MOST_UPDATES = 300  # updates that the second lab waits for
GOAL_MARGIN = 1  # the maximum margin that its goal must keep
GOAL_PERCENT = 10  # and the perceptron's share of that margin which meets it

PLANE = Axes((-4, 4), (-4, 4), title="The sample, and w after t updates", width=300, step=0.1)
LENGTHS = Axes((0, MOST_SHOWN), (0, 20), "updates t", "length", "The length of w", height=300)
WIDE_PLANE = Axes((-4.5, 4.5), (-3, 3), width=540, step=0.1)


def three_samples() -> dict[str, tuple[Array, Array]]:
    """The opening puzzle. Each sample is separable with an intercept."""
    cloud = np.random.default_rng(5).uniform(-3, 3, (1000, 2))
    cloud = cloud[(norm(cloud, axis=1) <= 3) & (abs(cloud @ [0.6, 0.8]) >= 1)][:200]
    narrow = [(2, -1), (1, -0.75), (-1.5, 2.5), (-0.5, 0.75), (1.5, 2), (-1.5, -1.5)]
    wide = [(6, 6), (4, 4.5), (5, 6.5), (4.5, 3.5), (6.5, 5), (3.5, 5.25)]
    return {
        "A": (cloud, np.sign(cloud @ [0.6, 0.8])),
        "B": (np.array(narrow), np.tile([1.0, -1.0], 3)),
        "C": (np.array(wide), np.tile([1.0, -1.0], 3)),
    }


def three_gaps(*, lines: bool = False) -> Scene:
    """The three samples, with the perceptron's boundaries if `lines` is true."""
    gaps = {"A": "wide", "B": "narrow", "C": "wide"}
    panels: list[Panel] = []
    for name, (X, y) in three_samples().items():
        title = f"{name}: {len(y)} points, {gaps[name]} gap"
        axes = Axes((-3.5, 7.5), (-3.5, 7.5), title=title, width=200)
        shapes = draw.sample(X, y, size=2 if len(y) > 50 else 4)
        if lines:
            run = ml.perceptron(X, y, intercept=True)
            shapes = draw.classifier(axes, run.w, run.b) + shapes
        panels.append(Panel(axes, shapes))
    if lines:
        return Scene(
            panels,
            "The line on which the perceptron stops. Its margin is 0.49 in A, 0.23 in B and 0.02 "
            "in C. The maximum margins are 1.02, 0.27 and 0.98.",
        )
    return Scene(
        panels,
        "Three samples on the same axes. "
        "A and B surround the origin, and C lies to one side of it.",
    )


def lifted() -> Scene:
    """Two points on a line, with a constant appended, and the boundary between them."""
    x = np.array([3.0, 5.0])
    y = np.array([-1.0, 1.0])
    panels = []
    margins = []
    for c in 1, 5:
        X = np.column_stack([x, [c, c]])
        w = np.array([1, -x.mean() / c])
        margins.append(ml.sample_margin(X, y, w))
        title = f"c = {c}: margin {margins[-1]:.2f}"
        axes = Axes((-0.5, 6.5), (-0.5, 6), "feature x", "appended feature", title, width=260)
        shapes = draw.classifier(axes, w, margin=margins[-1])
        shapes += [Line([(-1, c), (7, c)], "muted", 1), *draw.sample(X, y), Dots((0, 0))]
        panels.append(Panel(axes, shapes))
    return Scene(
        panels,
        "The points 3 and 5, lifted to height c. A line through the origin passes between them. "
        f"For c = 1 it is nearly flat, and its margin is {margins[0]:.2f}. "
        f"For c = 5 it is steeper, and its margin is {margins[1]:.2f}.",
    )


def one_update() -> Scene:
    panels: list[Panel] = []
    w = np.array([3.0, 0.0])
    for x, label, sign in ((-1.0, 2.0), 1, "+"), ((1.0, 1.0), -1, "−"):
        title = "A positive point: add x" if label > 0 else "A negative point: subtract x"
        axes = Axes((-2.5, 3.9), (-2, 2.8), "", "", title, width=320)
        after = w + label * np.array(x)
        shapes = [
            *draw.classifier(axes, after),
            Line(draw.level_line(axes, w), "muted", 2, dashed=True, label="old boundary"),
            Line([], label="new boundary"),
            Arrow((0, 0), w, "muted"),
            Arrow(w, after, draw.CLASSES[label][0]),
            Arrow((0, 0), after),
            *draw.sample([x], [label]),
            Text(x, "x", side=(label, label)),
            Text(w, "w", "muted", side=(1, 0)),
            Text(after, f"w {sign} x", "accent", side=(1, label)),
        ]
        panels.append(Panel(axes, shapes))
    return Scene(
        panels,
        "One update from w = (3, 0). The positive point (−1, 2) is now correct. "
        "The negative point (1, 1) is still an error.",
    )


@dataclass(frozen=True, eq=False)
class Stepping:
    X: Array
    y: Array
    t: int = 1


def _length_of_run(run: PerceptronRun, R: float, gamma: float) -> str:
    """The number of updates beside its bound, and what the goal still needs."""
    count = run.updates if run.converged else f"more than {MOST_SHOWN}"
    facts = f"Updates in the whole run: {count}.  R = {R:.2f},  γ* = {gamma:.3f}."
    if run.updates >= GOAL_UPDATES:
        return facts
    return f"{facts} For a longer run, make γ* smaller."


def stepping_scene(state: Stepping) -> Scene:
    X = state.X
    y = state.y
    run = ml.perceptron(X, y, intercept=False, max_updates=MOST_SHOWN + 1)
    history = run.w_history
    t = state.t
    w = history[t]
    R = norm(X, axis=1).max()
    wrong = y * (X @ w) <= TIE * (abs(X) @ abs(X[run.rows[:t]]).sum(axis=0))

    shapes = [*draw.classifier(PLANE, w.round(DECIMALS)), Arrow((0, 0), w), Text(w, "w", "accent")]
    following = run.rows[t : t + 1]
    now = f"t = {t}:  w = {draw.pair(w, 1)}. "
    for i in following:
        before, after = y[i] * history[t : t + 2] @ X[i]
        shapes += [Arrow(w, history[t + 1], draw.CLASSES[y[i]][0], 1.5)]
        now += (
            f"The next update takes the ringed point's functional margin from "
            f"{draw.number(before, 2)} to {draw.number(after, 2)}."
        )
    if not len(following):
        now += "No error is left."
    elif t == MOST_SHOWN:
        now += f" The lab shows only {MOST_SHOWN} steps."
    shapes += [draw.crosses(X[wrong], "error"), draw.circled(X[following], label="next update")]

    fit = fit_and_draw(PLANE, X, y, intercept=False).fit
    chart = _length_bounds(norm(history, axis=1), t, R, fit.margin if fit else None)
    whole_run = "The sample is not separable through the origin, so the run never ends."
    success = ""
    if fit:
        whole_run = _length_of_run(run, R, fit.margin)
        if run.updates >= GOAL_UPDATES:
            success = (
                f"R/γ* is now {R / fit.margin:.1f}. The lower bound rises slowly and meets the "
                "upper bound late, so a long run is possible."
            )
    return Scene(
        [Panel(PLANE, shapes + draw.draggable_sample(X, y)), Panel(LENGTHS, chart)],
        "A sample and the perceptron's boundary through the origin. The chart shows the length of "
        "w after each update, between its lower bound (a line) and its upper bound (a curve).",
        f"{now}\n{whole_run}",
        goal=f"keep the sample separable, but make the run take at least {GOAL_UPDATES} updates.",
        success=success,
    )


def _length_bounds(lengths: Array, t: int, R: float, gamma: float | None) -> list[Shape]:
    """Novikoff's proof as a chart. An inseparable sample has only the upper bound."""
    times = np.linspace(0, np.sqrt(MOST_SHOWN), 40) ** 2
    allowed = np.linspace(0, min(R / gamma, np.sqrt(MOST_SHOWN)), 40) ** 2 if gamma else np.empty(0)
    upper = np.column_stack([allowed, R * np.sqrt(allowed)])
    lower = [(0, 0), (MOST_SHOWN, MOST_SHOWN * gamma)] if gamma else []
    between = np.vstack([upper, (allowed[-1], allowed[-1] * gamma)]) if gamma else np.empty(0)
    path = np.column_stack([np.arange(len(lengths)), lengths])
    return [
        Area(between, "muted", 0.12),
        Line(np.column_stack([times, R * np.sqrt(times)]), "ink", 1.5, label="R√t"),
        Line(lower, "good", 1.8, dashed=True, label="γ* t"),
        Line(path, "accent", 1.5),
        Dots(path, "accent", size=2.2, label="‖w‖"),
        Dots(path[t], "accent", "diamond", 5.5),
    ]


def _last_step(state: Stepping) -> int:
    return ml.perceptron(state.X, state.y, intercept=False, max_updates=MOST_SHOWN).updates


def step_through() -> Lab[Stepping]:
    X = np.array([(1.4, -0.4), (1.6, -2.2), (2.8, 1.2), (-2.8, 1.4), (0.4, 2.6), (-1.8, -0.8)])
    controls = (
        Slider("t", "t", range(MOST_SHOWN + 1), play=True, limit=_last_step),
        Button(
            "Step",
            lambda state: replace(state, t=state.t + 1),
            enabled=lambda state: state.t < _last_step(state),
        ),
    )
    return Lab(stepping_scene, Stepping(X, np.tile([1.0, -1.0], 3)), controls, editable=True)


def _compare_margins(margin: float, widest: float) -> tuple[str, bool]:
    """A readout, and whether the goal is met. The goal is judged on the numbers as shown."""
    percent = round(100 * margin / widest)
    facts = f"Its margin is {margin:.3f}, which is {percent}% of the maximum margin, {widest:.3f}."
    if round(widest, 3) < GOAL_MARGIN:
        return (
            f"{facts}\nThe maximum margin is below {GOAL_MARGIN}. Move the classes apart again.",
            False,
        )
    if percent > GOAL_PERCENT:
        return f"{facts}\nNo point is close enough to the perceptron's line yet.", False
    return facts, True


def stopping_scene(state: Sample) -> Scene:
    X = state.X
    y = state.y
    widest = fit_and_draw(WIDE_PLANE, X, y, intercept=True)
    shapes: list[Shape] = []
    band = np.empty((0, 2))
    used = X[:0]
    readout = widest.readout
    met = False
    if fit := widest.fit:
        band = draw.region(WIDE_PLANE, [fit.w, -fit.w], [-1 - fit.b, fit.b - 1])
        run = ml.perceptron(X, y, intercept=True, max_updates=MOST_UPDATES)
        used = X[np.unique(run.rows)]
        readout = f"The sample is separable, but the perceptron needs over {MOST_UPDATES} updates."
        if run.converged:
            shapes = draw.classifier(WIDE_PLANE, run.w, run.b)
            margins, met = _compare_margins(ml.sample_margin(X, y, run.w, run.b), fit.margin)
            readout = (
                f"The perceptron stops after update {run.updates}, at "
                f"w = {draw.pair(run.w, 1)}, b = {draw.number(run.b, 0)}.\n{margins}"
            )
    else:
        shapes = list(widest.shapes)
    shapes += [
        Line([], label="perceptron"),
        Area(band, "good", 0.16, "widest band"),
        draw.circled(used, label="caused an update"),
    ]
    success = (
        "A correct point causes no update, however close it is to the line. So the "
        "perceptron never moves the line away from it."
    )
    return Scene(
        [Panel(WIDE_PLANE, shapes + draw.draggable_sample(X, y))],
        "A sample, the line on which the perceptron stops, and the band of the maximum margin.",
        readout,
        goal=f"keep the maximum margin at {GOAL_MARGIN} or more, and bring the perceptron's "
        f"margin down to {GOAL_PERCENT}% of it or less.",
        success=success if met else "",
    )


def where_it_stops() -> Lab[Sample]:
    X = np.array([(1.2, 2.6), (-1.2, 0.3), (3.2, 1.0), (-2.6, -1.6), (1.2, -0.2), (-3.4, 1.6)])
    return Lab(stopping_scene, Sample(X, np.tile([1.0, -1.0], 3)), editable=True)
