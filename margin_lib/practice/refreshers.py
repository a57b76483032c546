"""The pictures of prerequisites.ipynb."""

import numpy as np

from margin_lib.scene import Arrow, Axes, Dots, Line, Panel, Scene, Shape, Text, drawing

ORIGIN = (0, 0)
WIDTH = 270  # pixels, so that a refresher and its picture fit on one screen


def projection() -> Scene:
    w = np.array([2, 1])
    x = np.array([3, 4])
    p = (w @ x) / (w @ w) * w
    along = 0.15 * w
    across = 0.15 * np.array([-1, 2])
    shapes: list[Shape] = [
        Line([-w, 3 * w], "muted", width=1),
        Line([x, p], dashed=True, width=1.5),
        Line([p - along, p - along + across, p + across], width=1),
        Arrow(ORIGIN, x, "ink"),
        Arrow(ORIGIN, w),
        Dots([p], "good", size=5),
        Text(x, "x", side=(0, 1)),
        Text(w, "w", "accent", side=(1, -1)),
        Text(p, "p", "good", side=(1, -1)),
    ]
    axes = Axes((-0.5, 5.5), (-0.5, 4.7), "", "", width=WIDTH)
    return Scene([Panel(axes, shapes)], "The projection p is the point of the line nearest to x.")


def gradient() -> Scene:
    w = np.array([2.0, 1.0])
    arrow = 0.12 * np.array([2 * w[0], 8 * w[1]])
    circle = drawing.ball(ORIGIN, 1)
    levels = [np.sqrt(level) * circle * (1, 0.5) for level in (1, 4, 8, 14)]
    shapes: list[Shape] = [
        Line(drawing.joined(levels), "muted", width=1),
        Arrow(w, w + arrow),
        Dots(np.array([w, ORIGIN])),
        Text(w, "w", side=(-1, -1)),
        Text(w + arrow, "gradient", "accent", side=(0, 1)),
    ]
    axes = Axes((-4, 4), (-2.1, 2.7), "w₁", "w₂", width=WIDTH + 30)
    caption = "Level curves of w₁² + 4w₂². The gradient, drawn shorter, crosses them at 90°."
    return Scene([Panel(axes, shapes)], caption)


def limit_points() -> Scene:
    t = np.arange(1, 25)
    shapes: list[Shape] = [
        Line(drawing.segments([(0, 1), (0, -1)], [(25, 1), (25, -1)]), "accent", 1, dashed=True),
        Dots(np.column_stack([t, (-1.0) ** t + 1 / t]), size=3),
    ]
    ticks = ((-1, "−1"), (0, "0"), (1, "1"))
    axes = Axes((0, 25), (-1.4, 1.8), "t", "term", width=WIDTH + 30, height=110, yticks=ticks)
    return Scene([Panel(axes, shapes)], "This sequence has no limit, but it has two limit points.")
