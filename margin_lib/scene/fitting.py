"""Fit panels into a given room. Their plotting areas change size, and their text does not.

A slide offers a small room and then enlarges the whole picture, so that its text can be read in a
lecture hall. A phone offers what the controls and the readout leave of its screen.
"""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import fill

from margin_lib.scene import layout
from margin_lib.scene.shapes import Axes, Dots, Handle, Panel, Point

FACTORS = [percent / 100 for percent in range(120, 29, -2)]
BOLD_LETTER = 0.64  # the mean width of a bold letter, as a fraction of the font size
CRAMPED = 180  # plotting areas that are all narrower than this get smaller margins and markers
MARKER_FACTOR = 0.7


def factor_to_fit(panels: Sequence[Panel], room: Point) -> float:
    """The largest factor at which the panels, side by side, are no larger than `room`."""
    for factor in FACTORS:
        sizes = [layout.key(panel)[1] for panel in resized(panels, factor)]
        widths, heights = zip(*sizes, strict=True)
        if sum(widths) <= room[0] and max(heights) <= room[1]:
            return factor
    return FACTORS[-1]


def resized(panels: Sequence[Panel], factor: float) -> list[Panel]:
    """Every title gets as many lines as the longest needs, so that the panels stay level."""
    cramped = factor * max(panel.axes.width for panel in panels) < CRAMPED
    # Charts need not keep their shape, so narrow ones keep more of their height.
    only_charts = all(panel.axes.height for panel in panels)
    height_factor = factor**0.5 if cramped and only_charts else factor
    each_axes = [_resized(panel.axes, factor, height_factor, cramped) for panel in panels]
    breaks = max(axes.title.count("\n") for axes in each_axes)
    levelled = [
        replace(axes, title="\n" * (breaks - axes.title.count("\n")) + axes.title)
        for axes in each_axes
    ]
    return [_on(axes, panel) for panel, axes in zip(panels, levelled, strict=True)]


def _on(axes: Axes, panel: Panel) -> Panel:
    if not axes.cramped:
        return replace(panel, axes=axes)
    shapes = [
        replace(shape, size=round(MARKER_FACTOR * shape.size, 2))
        if isinstance(shape, Dots | Handle)
        else shape
        for shape in panel.shapes
    ]
    return Panel(axes, shapes)


def _resized(axes: Axes, factor: float, height_factor: float, cramped: bool) -> Axes:
    height = axes.height and axes.height * height_factor
    axes = replace(axes, width=axes.width * factor, height=height, cramped=cramped)
    title_room = axes.width + layout.RIGHT
    if cramped:
        ylabel_room = layout.plot_box(axes)[3] + 2 * layout.RIGHT
        rows = layout.rows_within(ylabel_room, axes.ylabel, layout.text_size(axes))
        axes = replace(axes, ylabel="\n".join(rows))
        title_room = layout.plot_box(axes)[0] + axes.width - layout.CRAMPED_EDGE
        letters = (axes.width + 2 * layout.RIGHT) / (layout.LETTER * layout.text_size(axes))
        axes = replace(axes, xlabel=fill(axes.xlabel, width=int(letters)))
    letter = BOLD_LETTER * (layout.text_size(axes) + 1)
    return replace(axes, title=fill(axes.title, width=int(title_room / letter)))
