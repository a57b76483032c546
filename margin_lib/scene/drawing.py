"""The course's recurring figures, built from the primitives, so that every lab draws them alike."""

from collections.abc import Iterable
from dataclasses import replace
from math import ceil, floor

import numpy as np
from numpy.typing import ArrayLike

from margin_lib.inputs import Array
from margin_lib.scene.layout import as_points
from margin_lib.scene.shapes import (
    Area,
    Axes,
    Color,
    Dots,
    Handle,
    Line,
    Marker,
    Shape,
    Text,
    Ticks,
)

PEN_UP = (np.nan, np.nan)
TRUSTED_FIGURES = 10
CLASSES: dict[float, tuple[Color, Marker]] = {1: ("positive", "plus"), -1: ("negative", "minus")}
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, decimals: int = 3) -> str:
    """A number for a readout, with a true minus sign and no negative zero.

    >>> number(-0.25), number(-1e-9), number(2.3125 + 1e-14), number(2.3125 - 1e-14)
    ('−0.250', '0.000', '2.312', '2.312')
    """
    return _written(value, f".{decimals}f")


def figures(value: float) -> str:
    """The same, to four significant figures, for a number whose units may be of any size.

    >>> figures(-2.3e-7), figures(2.3125 + 1e-14), figures(2.3125 - 1e-14)
    ('−2.3e−07', '2.312', '2.312')
    """
    return _written(value, ".4g")


def _written(value: float, form: str) -> str:
    """Rounding error, which differs between a browser and a kernel, must not decide a tie."""
    trusted = float(f"{value:.{TRUSTED_FIGURES}g}")
    return f"{trusted:z{form}}".replace("-", "−")


def pair(point: ArrayLike, decimals: int = 2) -> str:
    """A vector for a readout, such as (1.00, −0.50)."""
    return f"({', '.join(number(value, decimals) for value in np.ravel(point))})"


def exact_pair(point: ArrayLike) -> str:
    """A vector with the digits that it needs, up to eight, such as (1, −0.0625)."""
    entries = (f"{value:z.8g}" for value in np.ravel(point).round(12))
    return f"({', '.join(entries)})".replace("-", "−")


def indexed(symbol: str, row: int) -> str:
    """The name of a row. The mathematics counts from 1, so row 0 of X is x₁."""
    return symbol + str(row + 1).translate(SUBSCRIPTS)


def decades(low: float, high: float, every: int = 1) -> Ticks:
    """Ticks for an axis on which log10 of a quantity is plotted, from `low` to `high`.

    >>> decades(-3, 2, every=2)
    ((-3, '10⁻³'), (-1, '0.1'), (1, '10'))
    """
    return tuple(
        (k, f"{10.0**k:g}" if abs(k) <= 2 else "10" + str(k).translate(SUPERSCRIPTS))
        for k in range(ceil(low), floor(high) + 1, every)
    )


def region(axes: Axes, normals: ArrayLike, levels: ArrayLike) -> Array:
    """The corners of the part of the window where normals[i] . v >= levels[i] for every i."""
    (x0, x1) = axes.xlim
    (y0, y1) = axes.ylim
    corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    normals = as_points(normals)
    for (a, b), level in zip(normals.tolist(), np.broadcast_to(levels, len(normals)), strict=True):
        kept = []
        for p, q in zip(corners, corners[1:] + corners[:1], strict=True):
            s = a * p[0] + b * p[1] - level
            t = a * q[0] + b * q[1] - level
            if s >= 0:
                kept.append(p)
            if (s >= 0) != (t >= 0):
                share = s / (s - t)  # of the way from p to q, where the side crosses the line
                kept.append((p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1])))
        corners = kept
    return as_points(corners)


def level_line(axes: Axes, w: ArrayLike, level: float = 0.0) -> Array:
    """Two ends, outside the window, of the line w . v = level. There are none if w = 0."""
    w = np.asarray(w, dtype=float)
    if not w.any():
        return as_points([])
    length = np.hypot(*w)
    centre = np.array([sum(axes.xlim), sum(axes.ylim)]) / 2
    foot = centre + (level - w @ centre) / length * w / length
    reach = axes.xlim[1] - axes.xlim[0] + axes.ylim[1] - axes.ylim[0]
    return foot + np.outer([-reach, reach], [-w[1] / length, w[0] / length])


def classifier(axes: Axes, w: ArrayLike, b: float = 0.0, margin: float = 0.0) -> list[Shape]:
    """The boundary of w . x + b with its sides tinted, and a band if `margin` is positive."""
    w = np.asarray(w, dtype=float)
    if not w.any():
        return []
    shapes: list[Shape] = [
        Area(region(axes, w, -b), "positive", 0.07),
        Area(region(axes, -w, b), "negative", 0.07),
    ]
    if margin > 0:
        edge = margin * np.hypot(*w)
        edges = joined([level_line(axes, w, edge - b), level_line(axes, w, -edge - b)])
        shapes += [Area(region(axes, [w, -w], [-edge - b, b - edge]), "muted", 0.14)]
        shapes += [Line(edges, "muted", 1.2, dashed=True)]
    return [*shapes, Line(level_line(axes, w, -b))]


def constraint(axes: Axes, z: ArrayLike, level: float, color: Color, name: str) -> list[Shape]:
    """The edge of the constraint z . v >= level, hatched on the side that it rules out."""
    z = np.asarray(z, dtype=float)
    ends = level_line(axes, z, level)
    if not len(ends):
        return []
    normal = z / np.hypot(*z)
    along = (ends[1] - ends[0]) / np.hypot(*(ends[1] - ends[0]))
    unit = (axes.xlim[1] - axes.xlim[0]) / 50
    roots = np.linspace(ends[0], ends[1], 130)
    low, high = np.transpose([axes.xlim, axes.ylim])
    roots = roots[((low < roots) & (roots < high)).all(axis=1)]
    if not len(roots):
        return []
    hatching = segments(roots, roots + unit * (0.6 * along - normal))
    label = Text(roots[len(roots) // 12], name, color, side=(-normal[0], -normal[1]), size=12)
    return [Line(hatching, color, 1, opacity=0.6), Line(ends, color, 1.5), label]


def ball(centre: ArrayLike, radius: float, p: float = 2) -> Array:
    """The closed outline of the points at l_p distance `radius` from `centre`."""
    angles = np.linspace(0, 2 * np.pi, 97)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    norms = np.linalg.norm(directions, p, axis=1, keepdims=True)
    return np.asarray(centre) + radius * directions / norms


def segments(starts: ArrayLike, ends: ArrayLike) -> Array:
    """The points of one Line that joins each start to its end."""
    starts, ends = np.broadcast_arrays(as_points(starts), as_points(ends))
    return as_points(np.hstack([starts, ends, np.full(starts.shape, np.nan)]))


def joined(paths: Iterable[Array]) -> Array:
    """The points of one Line or Area that holds all the paths, with the pen lifted between them."""
    return np.vstack([PEN_UP, *(part for path in paths for part in (path, PEN_UP))])


def feet(X: ArrayLike, w: ArrayLike) -> Array:
    """The nearest point of the boundary w . x = 0 to each row of X."""
    X = as_points(X)
    w = np.asarray(w, dtype=float)
    return X - np.outer(X @ w / (w @ w), w)


def sample(X: ArrayLike, y: ArrayLike, size: float = 7, opacity: float = 1) -> list[Shape]:
    """Points that stay put: blue discs for +1 and orange squares for -1."""
    X = as_points(X)
    y = np.asarray(y)
    return [Dots(X[y == label], *look, size, opacity=opacity) for label, look in CLASSES.items()]


def draggable_sample(X: ArrayLike, y: ArrayLike, size: float = 7) -> list[Shape]:
    """The same points as handles, named point-0, point-1 and so on."""
    points = zip(as_points(X).tolist(), np.ravel(y).tolist(), strict=True)
    return [
        Handle(f"point-{i}", x, *CLASSES[label], f"point {i + 1}, label {label:+.0f}", size=size)
        for i, (x, label) in enumerate(points)
    ]


def noted(handles: Iterable[Shape], notes: Iterable[str]) -> list[Shape]:
    """The handles, each with its note for the lab's table."""
    pairs = zip(handles, notes, strict=True)
    return [replace(handle, note=note) for handle, note in pairs if isinstance(handle, Handle)]


def names(X: ArrayLike) -> list[Shape]:
    """x₁, x₂, ... beside the points, on the side away from the origin."""
    return [
        Text(x, indexed("x", i), side=(x[0], x[1]) if any(x) else (1, 1))
        for i, x in enumerate(as_points(X))
    ]


def circled(points: ArrayLike, label: str = "") -> Dots:
    """A circle round each point, to single it out."""
    return Dots(points, size=12.5, hollow=True, label=label)


def crosses(points: ArrayLike, label: str = "") -> Dots:
    """A cross behind each point, to mark it as an error."""
    return Dots(points, "ink", "cross", size=11, label=label)
