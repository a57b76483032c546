"""Lay a panel out in pixels, y downwards, so that both renderers draw the very same picture."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count, pairwise
from math import ceil, floor, hypot, log10
from textwrap import wrap
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from margin_lib.inputs import Array
from margin_lib.scene.shapes import (
    Area,
    Arrow,
    Axes,
    Color,
    Dots,
    Handle,
    Line,
    Panel,
    Point,
    Text,
    Ticks,
)

RIGHT = 14
TOP = 28
BOTTOM = 42
KEY_ROW = 19
TITLE_ROW = 15
CRAMPED_EDGE = 7  # the space on each side of a cramped panel
LETTER = 0.56  # the mean width of a letter, as a fraction of the font size
WIDE_LETTERS = "mwMW%"
EXTRA_WIDTH = 0.3  # of each of these
WIDE_PANEL = 420  # a narrow window shrinks a panel wider than this, so its small text starts larger
SIDES = [(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)]
POLYGONS: dict[str, list[Point]] = {
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "diamond": [(0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)],
    "triangle": [(0, -1.2), (1.15, 0.85), (-1.15, 0.85)],
}
STROKES: dict[str, list[Point]] = {
    "plus": [(-0.55, 0), (0.55, 0), (np.nan, np.nan), (0, -0.55), (0, 0.55)],
    "minus": [(-0.55, 0), (0.55, 0)],
    "cross": [(-1, -1), (1, 1), (np.nan, np.nan), (-1, 1), (1, -1)],
}


@dataclass(frozen=True)
class Label:
    """Text that has found its place."""

    x: float
    y: float
    text: str
    color: Color = "muted"
    size: float = 12
    anchor: Literal["start", "middle", "end"] = "middle"
    upright: bool = False
    bold: bool = False


PlacedShape = Line | Area | Dots | Label


def as_points(points: ArrayLike) -> Array:
    return np.asarray(points, dtype=float).reshape(-1, 2)


def runs(points: ArrayLike) -> list[Array]:
    """The runs of finite rows."""
    points = as_points(points)
    gaps = [-1, *np.flatnonzero(~np.isfinite(points).all(axis=1)), len(points)]
    return [points[a + 1 : b] for a, b in pairwise(gaps) if b > a + 1]


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `least`."""
    power = floor(log10(least))
    return next(step for k in (1, 2, 5, 10) if (step := float(f"{k}e{power}")) >= least * 0.999)


def ticks(limits: Point, pixels: float) -> Ticks:
    """Round values between the limits, far enough apart for their text.

    >>> ticks((-1.2, 1.2), pixels=200)
    ((-1.0, '−1'), (0.0, '0'), (1.0, '1'))
    """
    low, high = limits
    step = round_step((high - low) * 45 / pixels)
    while True:
        values = [k * step for k in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]
        texts = [f"{value:.13g}".replace("-", "−") for value in values]
        if len(texts) < 2 or 8 * max(map(len, texts)) < step * pixels / (high - low):
            return tuple(zip(values, texts, strict=True))
        step = round_step(1.5 * step)


@lru_cache(maxsize=256)
def plot_box(axes: Axes) -> tuple[float, float, float, float]:
    """The left, top, width and height of the plotting area."""
    (x0, x1) = axes.xlim
    (y0, y1) = axes.ylim
    height = axes.height or axes.width * (y1 - y0) / (x1 - x0)
    yticks = ticks(axes.ylim, height) if axes.yticks is None else axes.yticks
    letters = max((len(text) for _, text in yticks), default=0)
    left = 26 + 7 * max(3, letters)
    if axes.cramped:
        widest = max((round(_text_width(text, text_size(axes))) for _, text in yticks), default=0)
        left = (22 if axes.ylabel else 10) + max(14, widest)
        left += TITLE_ROW * axes.ylabel.count("\n")
    return left, TOP + TITLE_ROW * axes.title.count("\n"), axes.width, height


def _text_edges(axes: Axes) -> Point:
    """Where the title and the key begin, and where the panel ends."""
    left, _, width, _ = plot_box(axes)
    if axes.cramped:
        return CRAMPED_EDGE, left + width + CRAMPED_EDGE
    return left, left + width + RIGHT


def to_pixels(axes: Axes, points: ArrayLike) -> Array:
    left, top, width, height = plot_box(axes)
    (x0, x1) = axes.xlim
    (y0, y1) = axes.ylim
    return (as_points(points) - (x0, y1)) * (width / (x1 - x0), height / (y0 - y1)) + (left, top)


def text_size(axes: Axes) -> float:
    """The size of the ticks, the names of the axes and the key."""
    return 14 if axes.width > WIDE_PANEL else 12


def frame(axes: Axes) -> list[PlacedShape]:
    """The title, grid, ticks and names of the axes."""
    left, top, width, height = plot_box(axes)
    right = left + width
    bottom = top + height
    size = text_size(axes)
    marks: list[PlacedShape] = []
    for value, text in _xticks(axes):
        x = to_pixels(axes, (value, 0))[0, 0]
        marks += [
            _grid_line((x, top), (x, bottom), text),
            Label(x, bottom + 12, text, size=size - 0.5),
        ]
    for value, text in ticks(axes.ylim, height) if axes.yticks is None else axes.yticks:
        y = to_pixels(axes, (0, value))[0, 1]
        marks += [_grid_line((left, y), (right, y), text)]
        marks += [Label(left - 5, y, text, size=size - 0.5, anchor="end")]
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    indent, _ = _text_edges(axes)
    title = [
        Label(indent, TOP - 13 + TITLE_ROW * row, text, "ink", size + 1, "start", bold=True)
        for row, text in enumerate(axes.title.split("\n"))
    ]
    xlabel = [
        Label(left + width / 2, bottom + 29 + TITLE_ROW * row, text, size=size)
        for row, text in enumerate(axes.xlabel.split("\n"))
    ]
    ylabel = [
        Label(10 + TITLE_ROW * row, top + height / 2, text, size=size, upright=True)
        for row, text in enumerate(axes.ylabel.split("\n"))
    ]
    return [*marks, Line([*corners, corners[0]], "muted", 0.6), *title, *xlabel, *ylabel]


def _xticks(axes: Axes) -> Ticks:
    """A cramped panel may have room for only every second or third of the ticks that were given."""
    if axes.xticks is None:
        return ticks(axes.xlim, axes.width)
    if not axes.cramped:
        return axes.xticks
    pixels_a_unit = axes.width / (axes.xlim[1] - axes.xlim[0])

    def are_apart(shown: Ticks) -> bool:
        return all(
            _text_width(first + second, text_size(axes)) / 2 <= abs(b - a) * pixels_a_unit
            for (a, first), (b, second) in pairwise(shown)
        )

    return next(filter(are_apart, (axes.xticks[::every] for every in count(1))))


def _grid_line(start: Point, end: Point, text: str) -> Line:
    return Line([start, end], "muted", 0.5) if text == "0" else Line([start, end], "grid", 0.7)


def _text_width(text: str, size: float) -> float:
    wide = sum(letter in WIDE_LETTERS for letter in text)
    return size * (LETTER * len(text) + EXTRA_WIDTH * wide)


def rows_within(pixels: float, text: str, size: float) -> list[str]:
    """The text in as few rows as fit, of about equal lengths.

    >>> rows_within(140, "margin > 1, risk ≥ 10%", 12)
    ['margin > 1,', 'risk ≥ 10%']
    """
    letters = max(1, int(pixels / (LETTER * size)))
    if len(text) <= letters:
        return [text]
    ways = [
        wrap(text, width, break_long_words=False, break_on_hyphens=False)
        for width in range(1, letters + 1)
    ]
    return min(ways, key=len)


def key(panel: Panel) -> tuple[list[PlacedShape], Point]:
    """The key under a panel, and the size of the whole panel with it."""
    _, top, _, height = plot_box(panel.axes)
    labelled = {s.label: s for s in panel.shapes if isinstance(s, Line | Area | Dots) and s.label}
    marks: list[PlacedShape] = []
    bottom = top + height + BOTTOM + TITLE_ROW * panel.axes.xlabel.count("\n")
    indent, end = _text_edges(panel.axes)
    x = np.inf
    y = bottom - KEY_ROW / 2
    for text, shape in labelled.items():
        length = 26 + _text_width(text, text_size(panel.axes))
        if x + length > end:
            x = indent
            y = y + KEY_ROW
        if isinstance(shape, Dots):
            marks += markers(replace(shape, points=(x + 10, y), size=min(shape.size, 6)))
        elif isinstance(shape, Line):
            marks += [replace(shape, points=[(x, y), (x + 20, y)])]
        else:
            corners = [(x, y - 6), (x + 20, y - 6), (x + 20, y + 6), (x, y + 6)]
            outline = Line([*corners, corners[0]], shape.color, 1)  # a faint fill alone can vanish
            marks += [replace(shape, points=corners), outline]
        marks += [Label(x + 25, y, text, "ink", text_size(panel.axes), "start")]
        x += length + 10
    return marks, (end, y + KEY_ROW / 2)


def content(panel: Panel) -> list[PlacedShape]:
    """Everything inside the plotting area but the handles."""
    marks: list[PlacedShape] = []
    for shape in panel.shapes:
        if isinstance(shape, Line | Area | Dots):
            placed = replace(shape, points=to_pixels(panel.axes, shape.points))
            marks += markers(placed) if isinstance(placed, Dots) else [placed]
        elif isinstance(shape, Arrow):
            start, end = to_pixels(panel.axes, np.array([shape.start, shape.end]))
            marks += _arrow(start, end, shape)
    return marks + _place_text(panel)


def markers(dots: Dots) -> list[PlacedShape]:
    """Dots in pixels as circles, polygons and strokes. A large class marker shows its sign."""
    centres = as_points(dots.points)

    def stamp(outline: list[Point]) -> Array:
        return as_points(centres[:, None] + dots.size * np.array([*outline, (np.nan, np.nan)]))

    if dots.marker == "cross":
        return [Line(stamp(STROKES["cross"]), dots.color, 2, opacity=dots.opacity)]
    marks: list[PlacedShape] = [dots]
    if corners := POLYGONS.get("square" if dots.marker == "minus" else dots.marker):
        outline = Line(stamp(corners + corners[:1]), dots.color, 1.5, opacity=dots.opacity)
        marks = [outline if dots.hollow else Area(stamp(corners), dots.color, dots.opacity)]
    if dots.marker in STROKES and dots.size >= 6:
        marks += [Line(stamp(STROKES[dots.marker]), dots.color if dots.hollow else "paper", 1.6)]
    return marks


def handle_marks(handle: Handle, at: ArrayLike = (0, 0)) -> list[PlacedShape]:
    """A marker with the halo that says it can be dragged."""
    halo = Dots(at, handle.color, size=handle.size + 5.5, opacity=0.2)
    return [halo, *markers(Dots(at, handle.color, handle.marker, handle.size))]


def _arrow(start: Array, end: Array, arrow: Arrow) -> list[PlacedShape]:
    length = hypot(*(end - start))
    if not length > 0.5:
        return []
    along = (end - start) / length * min(length, 6 + 2.5 * arrow.width)
    across = 0.42 * np.array([-along[1], along[0]])
    return [
        Line([start, end - 0.8 * along], arrow.color, arrow.width),
        Area([end, end - along + across, end - along - across], arrow.color, 1),
    ]


def _place_text(panel: Panel) -> list[PlacedShape]:
    """Put each text on the side, nearest to its wish, that covers the fewest markers and words."""
    texts = [shape for shape in panel.shapes if isinstance(shape, Text)]
    if not texts:
        return []
    left, top, width, height = plot_box(panel.axes)
    low = np.array([left, top])
    high = np.array([left + width, top + height])
    spots = [as_points(s.at) for s in panel.shapes if isinstance(s, Handle)]
    spots += [as_points(s.points) for s in panel.shapes if isinstance(s, Dots) and s.size >= 5]
    centres = to_pixels(panel.axes, np.concatenate([np.empty((0, 2)), *spots]))
    halves = np.full(centres.shape, 8.0)
    labels: list[PlacedShape] = []
    for text in texts:
        at = to_pixels(panel.axes, text.at)[0]
        if not ((low - 1 <= at) & (at <= high + 1)).all():
            continue
        rows = rows_within(width, text.text, text.size) if panel.axes.cramped else [text.text]
        half = np.array([LETTER * max(map(len, rows)), len(rows)]) * text.size / 2
        sides = np.array([(0.0, 0.0)])
        if any(text.side):
            wish = np.array(text.side)
            sides = np.array(SIDES) / np.hypot(*np.transpose(SIDES))[:, None]
            sides = sides[np.argsort(-sides @ wish, kind="stable")]
        options = at + (13 * sides + np.sign(sides) * half) * (1, -1)
        options = np.clip(options, low + half + 3, high - half - 3)
        clashes = (abs(options[:, None] - centres) < half + halves).all(axis=2).sum(axis=1)
        x, y = options[clashes.argmin()]
        centres = np.vstack([centres, (x, y)])
        halves = np.vstack([halves, half + 1])
        first = y - text.size * (len(rows) - 1) / 2
        labels += [
            Label(x, first + text.size * row, words, text.color, text.size)
            for row, words in enumerate(rows)
        ]
    return labels
