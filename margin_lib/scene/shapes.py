"""What a picture is made of: six primitives, on panels.

Positions are in the panel's data units, and sizes are in pixels. Text is always plain text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

Point = tuple[float, float]
Ticks = tuple[tuple[float, str], ...]
Color = Literal["positive", "negative", "accent", "good", "ink", "muted", "grid", "paper"]
Marker = Literal["plus", "minus", "circle", "square", "diamond", "triangle", "cross"]

# The light theme. colours.css holds the dark one. Blue and orange are kept for the two classes.
COLORS: dict[Color, str] = {
    "positive": "#0072b2",
    "negative": "#d55e00",
    "accent": "#8e44ad",
    "good": "#00805e",
    "ink": "#1f2328",
    "muted": "#69707a",
    "grid": "#e3e6ea",
    "paper": "#ffffff",
}


@dataclass(frozen=True, eq=False)
class Line:
    """A path through `points`. A row of NaN lifts the pen. A `label` enters the panel's key."""

    points: ArrayLike
    color: Color = "ink"
    width: float = 2
    dashed: bool = False
    opacity: float = 1
    label: str = ""


@dataclass(frozen=True, eq=False)
class Area:
    """A filled polygon. A row of NaN starts another outline; a hole runs the other way round."""

    points: ArrayLike
    color: Color = "muted"
    opacity: float = 0.15
    label: str = ""


@dataclass(frozen=True, eq=False)
class Dots:
    """A marker of radius `size` at each point. "plus" and "minus" are the two classes."""

    points: ArrayLike
    color: Color = "ink"
    marker: Marker = "circle"
    size: float = 4
    hollow: bool = False
    opacity: float = 1
    label: str = ""


@dataclass(frozen=True, eq=False)
class Arrow:
    start: ArrayLike
    end: ArrayLike
    color: Color = "accent"
    width: float = 2


@dataclass(frozen=True, eq=False)
class Text:
    """Words beside `at`, in the direction `side` if there is room and nearby if there is not.

    With side=(0, 0) they are centred on `at`.
    """

    at: ArrayLike
    text: str
    color: Color = "ink"
    side: Point = (1, 1)
    size: float = 13


@dataclass(frozen=True, eq=False)
class Handle:
    """A marker that can be dragged, along the axes named in `moves`.

    `name` is the field of the lab's state that it sets, or "point-3" for row 3 of its X.
    `description` is what a screen reader calls it. The lab's table adds the `note`, for what the
    picture shows about it only by a size or a colour.
    """

    name: str
    at: ArrayLike
    color: Color = "accent"
    marker: Marker = "diamond"
    description: str = ""
    moves: Literal["xy", "x", "y"] = "xy"
    size: float = 7
    note: str = ""


Shape = Line | Area | Dots | Arrow | Text | Handle


@dataclass(frozen=True)
class Axes:
    """A fixed window on the plane, `width` pixels wide.

    Without a `height` both axes have the same scale, as geometry needs. A chart gives one.
    Ticks are (value, text) pairs, chosen for you by default. Handles snap to multiples of `step`.
    Positions along an axis named in `logarithmic` are log10 of the values that the student reads.
    `cramped` is set on a panel that has been made very small, which then has narrower margins.
    """

    xlim: Point
    ylim: Point
    xlabel: str = "first feature"
    ylabel: str = "second feature"
    title: str = ""
    width: float = 330
    height: float | None = None
    xticks: Ticks | None = None
    yticks: Ticks | None = None
    step: float = 0.05
    logarithmic: Literal["", "xy", "x", "y"] = ""
    cramped: bool = False


@dataclass(frozen=True, eq=False)
class Panel:
    """Shapes on axes. Later shapes cover earlier ones, and text and handles go on top."""

    axes: Axes
    shapes: Sequence[Shape]
