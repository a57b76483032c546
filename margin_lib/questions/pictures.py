"""The parts of a question's picture. They are black and grey, for a photocopier."""

from collections.abc import Iterable, Sequence

import numpy as np

from margin_lib.questions.draft import LETTERS, labelled, named
from margin_lib.questions.values import joined
from margin_lib.questions.vector import ORIGIN, Number, Vector, vector
from margin_lib.scene.shapes import Arrow, Axes, Dots, Line, Panel, Shape, Text, Ticks

REACH = 5  # the grid runs from -REACH to REACH
EDGE = REACH + 0.6
ORIGIN_CROSS = Dots([ORIGIN.xy], marker="cross", size=6)


def ticks(values: Iterable[int]) -> Ticks:
    return tuple((value, str(value).replace("-", "−")) for value in values)


def plane(*shapes: Shape, xlabel: str = "first feature", ylabel: str = "second feature") -> Panel:
    """A grid with a line at every whole number."""
    marks = ticks(range(-REACH, REACH + 1))
    limits = (-EDGE, EDGE)
    return Panel(Axes(limits, limits, xlabel, ylabel, xticks=marks, yticks=marks), shapes)


def number_line(places: Iterable[int], y: Sequence[int], names: Sequence[str] = ()) -> Panel:
    """Labelled points with one feature, with their names above them."""
    X = [vector(x, 0) for x in places]
    shapes = [*map(_marker, X, y)]
    shapes += [Text(x.xy, name, side=(0, 1)) for x, name in zip(X, names, strict=False)]
    marks = ticks(range(-REACH, REACH + 1))
    axes = Axes((-EDGE, EDGE), (-1, 1), "x", "", height=80, xticks=marks, yticks=())
    return Panel(axes, shapes)


def in_view(*points: Vector) -> bool:
    return all(point.l_infinity <= REACH for point in points)


def line(w: Vector, level: Number = 0, dashed: bool = False) -> Line:
    """The points x with w·x = level."""
    nearest = np.array((level * w / w.square).xy)
    along = np.array(w.turned.xy)
    along *= 2 * EDGE / np.linalg.norm(along)
    return Line([nearest - along, nearest + along], dashed=dashed, width=1.5 if dashed else 2.5)


def arrows(ends: Sequence[Vector], names: Iterable[str]) -> list[Shape]:
    texts = [Text(end.xy, name, side=end.xy) for end, name in zip(ends, names, strict=True)]
    return [*(Arrow(ORIGIN.xy, end.xy, "ink") for end in ends), *texts]


def dots(X: Sequence[Vector], names: Iterable[str] = LETTERS) -> list[Shape]:
    texts = [Text(x.xy, name) for x, name in zip(X, names, strict=False)]
    return [Dots([x.xy for x in X]), *texts]


def classes(X: Sequence[Vector], y: Sequence[int], names: Iterable[str] = LETTERS) -> list[Shape]:
    """Points marked + or − by their labels."""
    texts = [Text(x.xy, name) for x, name in zip(X, names, strict=False)]
    return [*map(_marker, X, y), *texts]


def _marker(x: Vector, label: int) -> Shape:
    return Dots([x.xy], marker="plus" if label > 0 else "minus", size=7)


def crossings(w: Vector, level: Number = 0) -> list[Vector]:
    """The points of the grid on the line w·x = level."""
    grid = range(-REACH, REACH + 1)
    first, second = w.xy  # whole numbers, so these are exact
    score = float(level)
    return [vector(a, b) for a in grid for b in grid if first * a + second * b == score]


def line_in_words(w: Vector, level: Number = 0) -> str:
    """Name the line w·x = level as a reader of the picture would find it."""
    first, *_, last = crossings(w, level)
    return f"the line through {first} and {last}"


def classifier(w: Vector) -> list[Shape]:
    return [line(w), *arrows([w], "w")]


def classifier_in_words(w: Vector) -> str:
    return f"The arrow w goes from the origin to {w}. Its boundary is {line_in_words(w)}."


def classifier_and_sample(w: Vector, X: Sequence[Vector], y: Sequence[int]) -> tuple[Panel, str]:
    """A whole picture, and the same facts in words."""
    words = f"{classifier_in_words(w)} The points are {labelled(X, y)}."
    return plane(*classifier(w), *classes(X, y)), words


def arrows_and_point(ends: Sequence[Vector], names: Sequence[str], x: Vector) -> tuple[Panel, str]:
    """A whole picture, and the same facts in words."""
    words = f"The arrows go from the origin to {named(ends, names)}. The point is {named([x])}."
    return plane(*arrows(ends, names), *dots([x])), words


def number_line_in_words(places: Iterable[int], y: Sequence[int]) -> str:
    points = (f"x = {x} with label {label:+}" for x, label in zip(places, y, strict=True))
    return f"From the left, the points are {joined(points)}."
