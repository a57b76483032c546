"""The playground: any sample in the plane, with its maximum-margin classifier."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from margin_lib.inputs import Array, as_number, as_sample
from margin_lib.labs.fitting import Sample, fit_and_draw
from margin_lib.scene import Axes, Lab, Panel, Scene, Slider
from margin_lib.scene import drawing as draw
from margin_lib.scene.controls import round_values
from margin_lib.scene.layout import round_step
from margin_lib.scene.machine import MOST_POINTS


def playground(
    X: ArrayLike, y: ArrayLike, *, intercept: bool, C: float | None = None
) -> Lab[Sample]:
    """Drag, add, remove and relabel points, and watch the maximum-margin classifier follow.

    With a C it is the soft margin, and C gets a slider. Read the sample back from `.state`.

    >>> lab = playground([[1, 0], [0, 1], [-1, -1]], [1, 1, -1], intercept=False)
    >>> lab.scene.readout
    'margin 0.707,  w = (1, 1)'
    """
    X, y = as_sample(X, y, intercept=intercept)
    if X.shape[1] != 2:
        raise ValueError(
            f"The playground is a plane, but X has {X.shape[1]} features. Choose two of them."
        )
    if len(X) > MOST_POINTS:
        raise ValueError(
            f"The playground takes up to {MOST_POINTS} points, but X has {len(X)}. Take a subset."
        )
    sliders = []
    if C is not None:
        C = as_number(C, "C")
        if C <= 0:
            raise ValueError(f"C must be positive, not {C:g}. Leave it out for the hard margin.")
        power = round(np.log10(C))
        sliders = [Slider("C", "C", round_values(power - 3, power + 3))]
    scene = partial(sample_scene, axes=window(X, intercept), intercept=intercept)
    return Lab(scene, Sample(X.copy(), y, C), sliders, editable=True)


def window(X: Array, intercept: bool) -> Axes:
    """Equal-aspect axes with room round the points, and round the origin if boundaries cross it."""
    shown = X if intercept else np.vstack([X, (0, 0)])
    centre = (shown.min(axis=0) + shown.max(axis=0)) / 2
    height = 1.5 * (np.ptp(shown, axis=0) / (1.5, 1)).max() or 2.0
    step = round_step(height / 200)
    half = np.array([0.75, 0.5]) * height
    (x0, y0), (x1, y1) = (np.round(np.array([centre - half, centre + half]) / step) * step).tolist()
    return Axes((x0, x1), (y0, y1), width=540, step=step)


def sample_scene(state: Sample, axes: Axes, intercept: bool) -> Scene:
    X = state.X
    y = state.y
    drawn = fit_and_draw(axes, X, y, intercept=intercept, C=state.C)
    support = draw.circled(X[drawn.fit.support] if drawn.fit else [], label="support vector")
    points = draw.draggable_sample(X, y, size=7 if len(y) <= 60 else 4)
    return Scene(
        [Panel(axes, [*drawn.shapes, support, *points])],
        "Points of two classes, with the boundary and the band of their "
        f"{'hard' if state.C is None else 'soft'}-margin classifier.",
        drawn.readout,
    )
