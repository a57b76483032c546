"""Render a panel as SVG for the live view. Colours are CSS variables, to follow the theme."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from margin_lib.scene import layout
from margin_lib.scene.layout import Label, PlacedShape
from margin_lib.scene.shapes import Area, Axes, Color, Dots, Handle, Marker, Panel


def render(panel: Panel) -> dict[str, Any]:
    """A panel's layers, and what the browser needs in order to turn pixels into positions."""
    axes = panel.axes
    key, size = layout.key(panel)
    handles = [shape for shape in panel.shapes if isinstance(shape, Handle)]
    styles = [(handle.color, handle.marker, handle.size) for handle in handles]
    looks = list(dict.fromkeys(styles))
    positions = layout.as_points(np.array([handle.at for handle in handles])).tolist()
    return {
        "size": _floats(size),
        "box": _floats(layout.plot_box(axes)),
        "limits": [_floats(axes.xlim), _floats(axes.ylim)],
        "step": float(axes.step),
        "logarithmic": axes.logarithmic,
        "frame": _frame(axes) + _markup(key),
        "content": _markup(layout.content(panel)),
        "looks": [_look(*look) for look in looks],
        "handles": [
            [handle.name, at, looks.index(style), handle.moves, handle.description or handle.name]
            for handle, at, style in zip(handles, positions, styles, strict=True)
        ],
    }


def _floats(values: Iterable[float]) -> list[float]:
    return [float(value) for value in values]


@lru_cache(maxsize=256)
def _frame(axes: Axes) -> str:
    return _markup(layout.frame(axes))


@lru_cache(maxsize=256)
def _look(color: Color, marker: Marker, size: float) -> str:
    return _markup(layout.handle_marks(Handle("", (0, 0), color, marker, size=size)))


def _markup(marks: Iterable[PlacedShape]) -> str:
    return "".join(map(_element, marks))


def _element(mark: PlacedShape) -> str:
    color = f"var(--margin-{mark.color})"
    if isinstance(mark, Label):
        turn = f'transform="rotate(-90 {mark.x:.1f} {mark.y:.1f})" ' if mark.upright else ""
        return (
            f'<text x="{mark.x:.1f}" y="{mark.y:.1f}" {turn}'
            f'dy="0.35em" fill="{color}" font-size="{mark.size}" text-anchor="{mark.anchor}" '
            f'font-weight="{600 if mark.bold else 400}">{escape(mark.text)}</text>'
        )
    if isinstance(mark, Dots):
        r = mark.size
        circle = f"m{-r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0"
        path = "".join(
            f"M{x:.1f} {y:.1f}{circle}" for x, y in layout.as_points(mark.points).tolist()
        )
        paint = (
            f'fill="none" stroke="{color}" stroke-width="1.5"' if mark.hollow else f'fill="{color}"'
        )
    elif isinstance(mark, Area):
        path = _path(mark.points)
        paint = f'fill="{color}"'
    else:
        path = _path(mark.points)
        paint = f'fill="none" stroke="{color}" stroke-width="{mark.width}"'
        if mark.dashed:
            paint += ' stroke-dasharray="5 4"'
    # A plain `opacity` would give each path a layer of its own, which slows every repaint.
    if mark.opacity < 1:
        paint += f' fill-opacity="{mark.opacity}" stroke-opacity="{mark.opacity}"'
    return f'<path d="{path}" {paint}/>' if path else ""


def _path(points: ArrayLike) -> str:
    # One call formats a whole run: a curve has thousands of numbers.
    return "".join(
        "M" + " ".join(["%.1f"] * run.size) % tuple(run.ravel().tolist())
        for run in layout.runs(points)
    )
