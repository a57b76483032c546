"""What lessons 1 and 2 share: a sample of ten points, and the pictures of data and weight space."""

import numpy as np

from margin_lib import geometry
from margin_lib.inputs import Array
from margin_lib.scene import Area, Axes, Panel, Shape
from margin_lib.scene import drawing as draw

WINDOW = (-2.5, 2.5)
DATA_SPACE = Axes(WINDOW, WINDOW, title="Data space: w gives a boundary")
WEIGHT_SPACE = Axes(WINDOW, WINDOW, "w₁", "w₂", "Weight space: w is a point")


def ten_points() -> tuple[Array, Array, dict[str, Array]]:
    """The opening puzzle: a sample, and three classifiers that make no error on it."""
    positives = [(2.0, 0.4), (1.4, 1.3), (0.3, 1.9), (-0.6, 1.6), (0.8, 0.9)]
    negatives = [(1.2, -1.4), (-1.7, -0.7), (-0.9, -1.6), (0.2, -1.8), (-0.5, -1.0)]
    classifiers = {
        "A": np.array([10.0, 10.0]),
        "B": np.array([0.2, 0.4]),
        "C": np.array([-0.3, 3.0]),
    }
    return np.array(positives + negatives), np.repeat([1.0, -1.0], 5), classifiers


def classifier_panels(
    X: Array, y: Array, titled: dict[str, Array], bands: bool = False
) -> list[Panel]:
    """One small panel for each {title: w}."""
    panels: list[Panel] = []
    for title, w in titled.items():
        axes = Axes(WINDOW, WINDOW, title=title, width=200)
        margin = geometry.sample_margin(X, y, w) if bands else 0
        panels.append(
            Panel(axes, draw.classifier(axes, w, margin=margin) + draw.sample(X, y, size=6))
        )
    return panels


def constraints(X: Array, y: Array, level: float, allowed: str) -> list[Shape]:
    """In weight space: each point's line w.z = level, and the region that they all allow."""
    Z = y[:, None] * X
    shapes: list[Shape] = [Area(draw.region(WEIGHT_SPACE, Z, level), "good", 0.18, allowed)]
    for i, (z, label) in enumerate(zip(Z, y, strict=True)):
        equation = f"w·{draw.indexed('z', i)} = {level:g}"
        shapes += draw.constraint(WEIGHT_SPACE, z, level, draw.CLASSES[label][0], equation)
    return shapes


def point_names(rows: list[int]) -> str:
    """Rows of X as a readout names them.

    >>> point_names([0, 2])
    'x₁ and x₃'
    """
    return " and ".join(draw.indexed("x", row) for row in rows)
