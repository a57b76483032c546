"""Lesson 7: slack, its penalty C, and the upper bound that C puts on every multiplier."""

import numpy as np

from margin_lib import geometry
from margin_lib.inputs import Array
from margin_lib.labs.fitting import ROUNDING, Sample, fit_and_draw
from margin_lib.scene import Axes, Dots, Lab, Line, Panel, Scene, Shape, Slider, Text
from margin_lib.scene import drawing as draw
from margin_lib.scene.controls import round_values
from margin_lib.solvers.results import SoftMargin

PLANE = Axes((-4, 4), (-3, 3), title="The sample", width=380)
LOWEST, HIGHEST = -3, 4
MARGIN_TICKS = ((-3, "≤ −3"), (-1, "−1"), (0, "0"), (1, "1"), (4, "≥ 4"))
PENALTIES = Slider("C", "C", round_values(-3, 2))
BEYOND_THE_BAND = 1.001  # the first score that the readout shows as more than 1


def chart(title: str, ylabel: str, top: float, yticks: tuple[tuple[float, str], ...]) -> Axes:
    """Something against the functional margin, to stand beside the plane."""
    xlim, ylim = (LOWEST - 0.4, HIGHEST + 0.4), (-0.08 * top, 1.08 * top)
    return Axes(xlim, ylim, "functional margin", ylabel, title, 250, 285, MARGIN_TICKS, yticks)


LOSS = chart("Each point's loss", "slack", 4, ((0, "0"), (1, "1"), (2, "2"), (3, "3"), (4, "4")))
ALPHA = chart("Each point's multiplier", "multiplier α", 1, ((0, "0"), (0.5, "C/2"), (1, "C")))


def with_a_stray() -> tuple[Array, Array]:
    """Two classes far apart, and in row 0 a positive outlier. The sample is separable."""
    positives = [(2, 1), (1, 1.5), (2.5, -0.5), (1, 0.25), (3, 0.5), (1.75, 2), (1.5, -1)]
    positives += [(2.25, -1.5)]
    negatives = [(-1, -1), (-2, 0.5), (-1.25, 0.25), (-2.5, -0.75), (-1.75, -1.75), (-3, 1)]
    negatives += [(-2, 1.75), (-1, -2)]
    return np.array([(-1.25, 1.5), *positives, *negatives]), np.repeat([1.0, -1.0], [9, 8])


def one_point_more() -> Scene:
    X, y = with_a_stray()
    panels = []
    for first, title in (1, "Sixteen points"), (0, "One more"):
        axes = Axes(PLANE.xlim, PLANE.ylim, title=title)
        outcome = fit_and_draw(axes, X[first:], y[first:], intercept=True)
        shapes = [*outcome.shapes, *draw.sample(X[first:], y[first:], size=6)]
        if not first:
            shapes += [draw.circled(X[0]), Text(X[0], "outlier", side=(1, 1))]
        panels.append(Panel(axes, shapes))
    return Scene(
        panels,
        "Sixteen points have a wide band between their classes. One more positive "
        "point, close to the negative ones, has turned the band and made it narrow.",
    )


def subgradients() -> Scene:
    """Lines that touch the hinge loss at its corner and stay below it."""
    m = np.array([-1.0, 3.0])
    lines = [(np.column_stack([m, slope * (m - 1)]), slope) for slope in (-0.25, -0.5, -0.75)]
    shapes: list[Shape] = [
        Line([(-1, 2), (1, 0), (3, 0)], "accent", 3, label="hinge loss"),
        *(Line(ends, "muted", 1.2, dashed=True) for ends, _ in lines),
        *(Text(ends[1], f"slope {draw.number(s, 2)}", "muted", (1, 0)) for ends, s in lines),
        Dots([(1, 0)], "accent"),
    ]
    axes = Axes((-1, 4.2), (-1.8, 2), "functional margin m", "loss", width=420, height=220)
    return Scene(
        [Panel(axes, shapes)],
        "The hinge loss has a corner at m = 1. A line through the corner stays on or below "
        "the loss if its slope is between −1 and 0. Three such lines are drawn.",
    )


def fitted(state: Sample) -> tuple[SoftMargin | None, Array, list[Shape], str]:
    """The fit, its functional margins (none without a fit), its shapes and its readout."""
    outcome = fit_and_draw(PLANE, state.X, state.y, intercept=True, C=state.C)
    fit = outcome.fit
    if not isinstance(fit, SoftMargin):
        return None, np.empty(0), outcome.shapes, outcome.readout
    margins = geometry.functional_margins(state.X, state.y, fit.w, fit.b)
    readout = outcome.readout
    if fit.w.any():  # The half-width 1/|w| is no longer the distance to the nearest point.
        readout = f"half-width {draw.number(fit.margin)},  w = {draw.pair(fit.w, 3)},  "
        readout += f"b = {draw.number(fit.b)}"
    return fit, margins, outcome.shapes, readout


def slack_scene(state: Sample) -> Scene:
    X, y = state.X, state.y
    fit, margins, plane, readout = fitted(state)
    with_slack, wrong = np.flatnonzero(margins < 1 - ROUNDING), np.flatnonzero(margins <= ROUNDING)
    loss: list[Shape] = [
        Line([(LOWEST, 1), (0, 1), (0, 0), (HIGHEST, 0)], "muted", dashed=True, label="error"),
        Line([(LOWEST, 1 - LOWEST), (1, 0), (HIGHEST, 0)], "accent", label="hinge loss"),
    ]
    shortfalls = np.empty((0, 2))
    if fit:
        shown = np.clip(margins, LOWEST, HIGHEST)
        loss += draw.sample(np.column_stack([shown, np.maximum(0, 1 - shown)]), y, size=5)
        readout += (
            f"\n{len(with_slack)} of {len(y)} points with slack, {len(wrong)} in error;  "
            f"total slack {draw.number(fit.slack.sum())}"
            f"\nthe goal needs at least {len(y) // 2 + 1} with slack, and 0 in error"
        )
        if fit.w.any():
            # Every point is within 20 of every corner, so a longer line would look the same.
            lengths = np.minimum(fit.slack * fit.margin, 20) * y
            edges = X + np.outer(lengths, fit.w * fit.margin)
            shortfalls = draw.segments(X[with_slack], edges[with_slack])
    plane += [Line(shortfalls, "accent", 2, label="slack / ‖w‖"), draw.crosses(X[wrong], "error")]
    success = (
        "A point has slack as soon as it enters the band. It becomes an error only "
        "when it reaches the boundary, where its slack is 1."
    )
    return Scene(
        [Panel(PLANE, [*plane, *draw.draggable_sample(X, y)]), Panel(LOSS, loss)],
        "The soft-margin band. Each point with slack is joined by a line to its own edge. "
        "The second picture puts the same points on the graph of the hinge loss.",
        readout,
        goal="give slack to more than half of the points, with none of them in error.",
        success=success if 2 * len(with_slack) > len(y) and not len(wrong) else "",
    )


def price_of_slack() -> Lab[Sample]:
    return Lab(slack_scene, Sample(*with_a_stray(), C=1.0), [PENALTIES], editable=True)


def multipliers_scene(state: Sample) -> Scene:
    X, y = state.X, state.y
    fit, margins, plane, readout = fitted(state)
    steps = [(LOWEST, 1), (1, 1), (1, 0), (HIGHEST, 0)]
    curve: list[Shape] = [Line(steps, "accent", label="what the KKT conditions allow")]
    success = ""
    if fit and state.C:
        shown = np.clip(margins, LOWEST, HIGHEST)
        dots = np.column_stack([shown, fit.alpha / state.C])
        curve += draw.sample(dots[y < 0], y[y < 0], 5.5) + draw.sample(dots[y > 0], y[y > 0], 3.8)
        scores = (y * margins)[fit.support]
        readout += (
            f"\nthe support vectors have scores from {draw.number(scores.min())} "
            f"to {draw.number(scores.max())}"
        )
        if abs(scores).max() < BEYOND_THE_BAND:
            readout += "\nnone of them has a functional margin below −1 yet"
        else:
            success = (
                "That point has crossed the whole band. Its functional margin is below −1, "
                "and every point with a functional margin below 1 has α = C."
            )
    plane += [draw.circled(X[fit.support] if fit else [], label="support vector")]
    return Scene(
        [Panel(PLANE, [*plane, *draw.draggable_sample(X, y)]), Panel(ALPHA, curve)],
        "The soft-margin band, with rings on its support vectors. The second picture shows each "
        "point's multiplier against its functional margin. All lie on the step-shaped line.",
        readout,
        goal="make a support vector whose score is outside the range −1 to 1.",
        success=success,
    )


def capped_push() -> Lab[Sample]:
    return Lab(multipliers_scene, Sample(*with_a_stray(), C=0.1), [PENALTIES], editable=True)
