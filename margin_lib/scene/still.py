"""Render panels with matplotlib: the picture stored in a notebook, or one for a slide."""

import io
import textwrap
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from itertools import accumulate
from typing import Any, Literal

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes as Canvas
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D

from margin_lib.scene import layout
from margin_lib.scene.layout import Label, PlacedShape
from margin_lib.scene.shapes import COLORS, Area, Dots, Handle, Line, Panel

DPI = 96  # CSS pixels to the inch
POINTS = 72 / DPI
PAD = 8
LINE_HEIGHT = 19
READOUT_SIZE = 13
ALIGN: dict[str, Literal["left", "center", "right"]]
ALIGN = {"start": "left", "middle": "center", "end": "right"}


def figure(panels: Sequence[Panel], readout: str = "") -> Figure:
    """The panels side by side, above the readout."""
    keys, sizes = zip(*map(layout.key, panels), strict=True)
    width = sum(size[0] + PAD for size in sizes) + PAD
    letters = int((width - 2 * PAD) / (READOUT_SIZE * layout.LETTER))
    lines = [line for row in readout.splitlines() for line in textwrap.wrap(row, letters)]
    bottom = PAD + max(size[1] for size in sizes) + PAD / 2
    height = bottom + LINE_HEIGHT * len(lines) + PAD / 2

    result = Figure(figsize=(width / DPI, height / DPI), dpi=DPI, facecolor="white")
    result.set_layout_engine("none")
    canvas = result.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    canvas.set_axis_off()
    for row, text in enumerate(lines):
        y = bottom + LINE_HEIGHT * (row + 0.5)
        _draw(canvas, [Label(PAD, y, text, "ink", READOUT_SIZE, "start")], (0, 0))
    x = PAD
    for panel, key, size in zip(panels, keys, sizes, strict=True):
        _draw(canvas, layout.frame(panel.axes) + key, (x, PAD))
        _draw(canvas, layout.content(panel), (x, PAD), clip=layout.plot_box(panel.axes))
        for shape in panel.shapes:
            if isinstance(shape, Handle):
                at = layout.to_pixels(panel.axes, shape.at)
                _draw(canvas, layout.handle_marks(shape, at), (x, PAD))
        x += size[0] + PAD
    return result


def png(figure: Figure) -> tuple[str, int]:
    """A figure as a PNG in base 64, sharp on dense screens, and its width on the page in pixels."""
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=2 * DPI, metadata={"Software": None})
    return b64encode(file.getvalue()).decode(), int(figure.get_figwidth() * DPI)


def publish(figure: Figure, caption: str) -> None:
    """Show a figure in the notebook, and then its caption.

    JupyterLab gives an output image no alt text, so the caption is also its text alternative.
    """
    _publish(figure, caption, f"<i>{escape(caption)}</i>", [], {})


def publish_panels(panels: Sequence[Panel], text: str, caption: str, about: dict[str, str]) -> None:
    """Show panels, and a caption that is already HTML. `about` goes into the picture's metadata."""
    # Where one panel ends and the next begins, for a narrow page to put them under each other.
    widths = [layout.key(panel)[1][0] + PAD for panel in panels]
    cuts = [round(edge + PAD / 2) for edge in accumulate(widths[:-1])]
    classes = [f"margin-cut-{cut}" for cut in cuts]
    _publish(figure(panels), text, caption, classes, {"cuts": cuts, **about})


def _publish(
    figure: Figure, text: str, caption: str, classes: list[str], about: dict[str, Any]
) -> None:
    """`text` stands in for the picture in a terminal and under nbval, which compares no images."""
    image, width = png(figure)
    metadata = {"image/png": {"width": width}, "margins": about}
    display({"image/png": image, "text/plain": text}, metadata=metadata, raw=True)
    names = " ".join(["margin-caption", "mathjax_ignore", *classes])
    style = "max-width: 56em; font-size: 95%; text-align: left"
    display({"text/html": f'<p class="{names}" style="{style}">{caption}</p>'}, raw=True)


def _draw(
    canvas: Canvas,
    marks: Iterable[PlacedShape],
    origin: tuple[float, float],
    clip: tuple[float, float, float, float] | None = None,
) -> None:
    transform = Affine2D().translate(*origin) + canvas.transData
    halo = [withStroke(linewidth=2, foreground="white", alpha=0.7)] if clip else []
    for mark in marks:
        if isinstance(mark, Label):
            canvas.text(
                mark.x,
                mark.y if mark.upright else mark.y + 0.35 * mark.size,
                mark.text,
                transform=transform,
                color=COLORS[mark.color],
                fontsize=0.94 * mark.size * POINTS,  # matplotlib's font runs wider than a browser's
                fontweight="bold" if mark.bold else "normal",
                ha=ALIGN[mark.anchor],
                va="center" if mark.upright else "baseline",
                rotation=90 if mark.upright else 0,
                parse_math=False,
                path_effects=halo,
            )
        elif np.size(mark.points):
            patch = canvas.add_artist(_patch(mark))
            patch.set_transform(transform)
            if clip:
                patch.set_clip_path(Rectangle(clip[:2], *clip[2:], transform=transform))


def _patch(mark: Line | Area | Dots) -> PathPatch:
    if isinstance(mark, Dots):
        paths = [Path.circle((x, y), mark.size) for x, y in layout.as_points(mark.points)]
    else:
        paths = [Path(run) for run in layout.runs(mark.points)]
    stroked = isinstance(mark, Line) or (isinstance(mark, Dots) and mark.hollow)
    width = mark.width if isinstance(mark, Line) else 1.5
    dashed = isinstance(mark, Line) and mark.dashed
    return PathPatch(
        Path.make_compound_path(*paths),
        fill=not stroked,
        color=COLORS[mark.color],
        alpha=mark.opacity,
        linewidth=width * POINTS if stroked else 0,
        linestyle=(0, (5 / width, 4 / width)) if dashed else "-",
        joinstyle="round",
        snap=False,
    )
