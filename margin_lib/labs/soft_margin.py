"""Lesson 7: slack, its penalty C, and the upper bound that C puts on every multiplier."""

import numpy as np

from margin_lib import geometry
from margin_lib.inputs import Array
from margin_lib.labs.fitting import ROUNDING, Sample, fit_and_draw
from margin_lib.scene import Arrow, Axes, Dots, Lab, Line, Panel, Scene, Shape, Slider, Text
from margin_lib.scene import drawing as draw
from margin_lib.scene.controls import round_values
from margin_lib.solvers.results import SoftMargin

PLANE = Axes((-4, 4), (-3, 3), title="The sample", width=380)
LOWEST = -3
HIGHEST = 4
MARGIN_TICKS = ((-3, "≤ −3"), (-1, "−1"), (0, "0"), (1, "1"), (4, "≥ 4"))
PENALTIES = Slider("C", "C", round_values(-3, 2))
BEYOND_THE_BAND = 1.001  # the first score that the readout shows as more than 1
LARGE_PENALTY = 20  # the C that the third lab's goal must defeat


def chart(title: str, ylabel: str, top: float, yticks: tuple[tuple[float, str], ...]) -> Axes:
    """Something against the functional margin, to stand beside the plane."""
    xlim = (LOWEST - 0.4, HIGHEST + 0.4)
    ylim = (-0.08 * top, 1.08 * top)
    return Axes(xlim, ylim, "functional margin", ylabel, title, 250, 285, MARGIN_TICKS, yticks)


LOSS = chart("Each point's loss", "slack", 4, ((0, "0"), (1, "1"), (2, "2"), (3, "3"), (4, "4")))
ALPHA = chart("Each point's multiplier", "multiplier α", 1, ((0, "0"), (0.5, "C/2"), (1, "C")))
POWERS = Axes(
    (0, 4),
    (-3.3, 5.3),
    "support vectors",
    "multiplier α",
    "Hard-margin multipliers",
    width=200,
    height=285,
    xticks=(),
    yticks=draw.decades(-3, 5),
    logarithmic="y",
)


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
        drawn = fit_and_draw(axes, X[first:], y[first:], intercept=True)
        shapes = [*drawn.shapes, *draw.sample(X[first:], y[first:], size=6)]
        if not first:
            shapes += [draw.circled(X[0]), Text(X[0], "outlier", side=(1, 1))]
        panels.append(Panel(axes, shapes))
    return Scene(
        panels,
        "Sixteen points have a wide band between their classes, with margin 1.10. One more "
        "positive point, close to the negative ones, has turned the band and narrowed it to 0.28.",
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
    drawn = fit_and_draw(PLANE, state.X, state.y, intercept=True, C=state.C)
    fit = drawn.fit
    if not isinstance(fit, SoftMargin):
        return None, np.empty(0), drawn.shapes, drawn.readout
    margins = geometry.functional_margins(state.X, state.y, fit.w, fit.b)
    readout = drawn.readout
    if fit.w.any():  # The half-width 1/|w| is no longer the distance to the nearest point.
        readout = f"half-width {draw.number(fit.margin)},  w = {draw.pair(fit.w, 3)},  "
        readout += f"b = {draw.number(fit.b)}"
    return fit, margins, drawn.shapes, readout


def slack_scene(state: Sample) -> Scene:
    X = state.X
    y = state.y
    fit, margins, plane, readout = fitted(state)
    with_slack = np.flatnonzero(margins < 1 - ROUNDING)
    wrong = np.flatnonzero(margins <= ROUNDING)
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
    X = state.X
    y = state.y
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


def conflicting_bounds() -> Scene:
    """A negative point at -1 and a positive point at 2, when both multipliers equal alpha."""
    alpha = np.linspace(0, 0.35, 71)
    best = 2 / 9
    g = 2 * alpha - 4.5 * alpha**2
    from_positive = 1 - 6 * alpha
    from_negative = -1 + 3 * alpha
    at_best = Line([(best, -2), (best, 2)], "muted", 1, dashed=True)
    bounds: list[Shape] = [
        at_best,
        Line(np.column_stack([alpha, from_positive]), "positive", 2.5),
        Line(np.column_stack([alpha, from_negative]), "negative", 2.5, dashed=True),
        Line([(0.1, -0.7), (0.1, 0.4)], "accent", 2.5),
        Text((0.05, 0.7), "positive point", "positive", side=(1, 1)),
        Text((0.05, -0.85), "negative point", "negative", side=(1, -1)),
        Text((0.1, -0.2), "conflict", "accent", side=(-1, 0)),
    ]
    dual: list[Shape] = [
        at_best,
        Line(np.column_stack([alpha, g]), "good", 2.5),
        Arrow((0.1, 0.155), (0.17, 0.155 + 0.07 * 1.1), width=2.5),
        Dots([(0.1, 0.155), (best, best)], "good"),
    ]
    across = (0, 0.35)
    return Scene(
        [
            Panel(Axes(across, (-1.3, 1.3), "α", "b", "The b that each needs", 280, 200), bounds),
            Panel(Axes(across, (0, 0.27), "α", "g", "The dual objective", 280, 200), dual),
        ],
        "At α = 0.1 the positive point needs b = 0.4 and the negative point b = −0.7. They differ "
        "by 1.1, which is the slope of g there. At α = 2/9 they agree, and g has its maximum.",
    )


def threshold_scene(state: Sample) -> Scene:
    X = state.X
    y = state.y
    C = state.C or 1
    _, margins, plane, readout = fitted(state)
    errors = X[np.flatnonzero(margins <= ROUNDING)]
    hard = fit_and_draw(PLANE, X, y, intercept=True).fit
    boundary = np.empty((0, 2))
    dots = []
    comparison = "The sample is not separable, so there is no hard margin."
    if hard:
        boundary = draw.level_line(PLANE, hard.w, -hard.b)
        heights = np.clip(np.log10(hard.alpha[hard.support]), -3, 5)
        places = np.linspace(*POWERS.xlim, len(heights) + 2)[1:-1]
        dots = draw.sample(np.column_stack([places, heights]), y[hard.support])
        same = margins.min() >= 1 - ROUNDING
        comparison = (
            f"The largest hard-margin multiplier is {hard.alpha.max():.4g}. "
            f"The two classifiers {'are the same' if same else 'differ'}."
        )
    plane += [Line(boundary, "good", 2, dashed=True, label="hard margin")]
    plane += [draw.crosses(errors, "error"), *draw.draggable_sample(X, y)]
    limit = Line([(0, np.log10(C)), (4, np.log10(C))], "accent", label="C")
    success = (
        "A narrow gap needs large multipliers, and the soft margin allows none above C. "
        "A narrower gap would defeat a larger C in the same way."
    )
    return Scene(
        [Panel(PLANE, plane), Panel(POWERS, [limit, *dots])],
        "The soft-margin band, with the hard-margin boundary as a dashed line. The second picture "
        "compares the hard-margin multipliers with C, on a logarithmic scale.",
        f"{readout},  errors {len(errors)}\n{comparison}",
        goal=f"with C ≥ {LARGE_PENALTY}, make the soft margin misclassify a point of a "
        "separable sample.",
        success=success if hard and len(errors) and C >= LARGE_PENALTY else "",
    )


def soft_or_hard() -> Lab[Sample]:
    return Lab(threshold_scene, Sample(*with_a_stray(), C=0.1), [PENALTIES])
