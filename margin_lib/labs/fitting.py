"""Fit a sample in the plane and draw the outcome, whatever state dragging has left it in."""

from dataclasses import dataclass, field

import numpy as np

import margin_lib as ml
from margin_lib.inputs import Array
from margin_lib.scene import Axes, Dots, Line, Shape
from margin_lib.scene import drawing as draw
from margin_lib.solvers.results import HardMargin, SoftMargin

SMALL_MARGIN = 0.01  # below this, three decimals show fewer than two figures

# A lab's points lie on a grid, so values that differ by less than ROUNDING are equal. Rounding them
# to DECIMALS places makes such a tie exact.
ROUNDING = 1e-9
DECIMALS = 9

ONE_CLASS = "There is only one class, so there is no gap to put a boundary in."


@dataclass(frozen=True, eq=False)
class Sample:
    """The state of a lab whose points move. A C asks for the soft margin."""

    X: Array
    y: Array
    C: float | None = None


@dataclass(frozen=True, eq=False)
class DrawnFit:
    """A readout, the shapes that go under the points, and a fit or a witness or neither."""

    readout: str
    shapes: list[Shape] = field(default_factory=list)
    fit: HardMargin | SoftMargin | None = None
    witness: Array | None = None


def fit_and_draw(
    axes: Axes, X: Array, y: Array, *, intercept: bool, C: float | None = None
) -> DrawnFit:
    """The hard margin, or the soft margin if there is a C."""
    if intercept and len(set(y)) == 1:
        return DrawnFit(ONE_CLASS)
    try:
        fit: HardMargin | SoftMargin
        if C is None:
            fit = ml.hard_margin(X, y, intercept=intercept)
        else:
            fit = ml.soft_margin(X, y, C=C, intercept=intercept)
    except ml.NotSeparable as proof:
        return _no_separator(X, y, proof.witness, intercept)
    except ml.Uncertified:
        return DrawnFit("Double precision cannot settle this arrangement, so no boundary is drawn.")
    if not fit.w.any():
        return DrawnFit(zero_weights(fit.b), fit=fit)

    readout = f"margin {draw.number(fit.margin)}"
    if fit.margin < SMALL_MARGIN:
        readout += f" ({fit.margin:.3g})"
    largest = abs(fit.w).max()
    readout += f",  w = ({_entry(fit.w[0], largest)}, {_entry(fit.w[1], largest)})"
    if intercept:
        readout += f",  b = {_entry(fit.b, scale=1)}"
    if isinstance(fit, SoftMargin):
        errors = np.sum(fit.slack >= 1 - ROUNDING)
        readout += f"\n{errors} of {len(y)} points in error,  total slack {fit.slack.sum():.3f}"
        if fit.slack.any():
            readout += ",  so the margin is only the band's half-width"
    return DrawnFit(readout, draw.classifier(axes, fit.w, fit.b, fit.margin), fit)


def zero_weights(b: float) -> str:
    """The readout for a fit with w = 0."""
    return f"w = 0, so there is no boundary: every point scores {draw.number(b)}."


def _entry(value: float, scale: float) -> str:
    """An entry that is only rounding error, beside `scale`, is shown as 0."""
    return draw.figures(value if abs(value) > ROUNDING * scale else 0)


def _no_separator(X: Array, y: Array, witness: Array, intercept: bool) -> DrawnFit:
    """Join each class's points in the witness to their weighted average, marked by a cross."""
    shapes: list[Shape] = []
    averages = []
    for label in np.unique(y[witness > 0]):
        used = (witness > 0) & (y == label)
        averages.append(np.average(X[used], axis=0, weights=witness[used]))
        color, _ = draw.CLASSES[label]
        shapes += [Line(draw.segments(X[used], averages[-1]), color, 1.5, dashed=True)]
    if intercept:
        reason = ": the cross is an average of positive points, and of negative points too."
    elif len(averages) == 2:
        shapes += [Line(draw.segments((0, 0), averages), "accent", 1.5)]
        reason = " through the origin: an average of each class lies on the same ray from it."
    else:
        reason = " through the origin, which is itself an average of points of one class."
    shapes += [Dots(averages, "ink", "cross", 7)]
    return DrawnFit(f"The sample is not separable{reason}", shapes, witness=witness)
