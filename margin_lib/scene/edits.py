"""What the student can do to a lab's state. A state is a frozen dataclass, so each returns a copy.

A state that holds a sample keeps it in the fields X and y.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from margin_lib.scene.shapes import Axes, Point

CLEARANCE = 0.08  # between a new point and the others, as a share of the window's width


def row_of(handle: str) -> int | None:
    """3 for the handle "point-3", and None for one that is not a data point."""
    return int(handle.removeprefix("point-")) if handle.startswith("point-") else None


def move(state: Any, handle: str, to: Point) -> Any:
    """Put a data point, or the field that the handle names, at a new position."""
    row = row_of(handle)
    if row is None:
        return replace(state, **{handle: to})
    X = np.array(state.X, dtype=float)
    X[row] = to
    return replace(state, X=X)


def within_circle(at: Point, radius: float) -> Point:
    """The nearest position that is no farther than `radius` from the origin."""
    shrink = radius / max(radius, float(np.linalg.norm(at)))
    return shrink * at[0], shrink * at[1]


def add(state: Any, at: Point, label: float) -> Any:
    return replace(state, X=np.vstack([state.X, at]), y=np.append(state.y, label))


def remove(state: Any, row: int) -> Any:
    """Drop a point, unless it is the only one."""
    if len(state.y) == 1:
        return state
    return replace(state, X=np.delete(state.X, row, axis=0), y=np.delete(state.y, row))


def relabel(state: Any, row: int) -> Any:
    y = np.array(state.y)
    y[row] = -y[row]
    return replace(state, y=y)


def nearest_label(state: Any, at: Point) -> float:
    return state.y[np.linalg.norm(np.subtract(state.X, at), axis=1).argmin()]


def free_spot(state: Any, axes: Axes, label: float) -> Point:
    """A place for a new point: near its class, and clear of the other points if possible."""
    X = np.asarray(state.X)
    y = np.asarray(state.y)
    grid = np.meshgrid(np.linspace(*axes.xlim, 21)[1:-1], np.linspace(*axes.ylim, 21)[1:-1])
    spots = np.round(np.reshape(grid, (2, -1)).T / axes.step) * axes.step
    corner = spots[-1] if label > 0 else spots[0]
    home = X[y == label].mean(axis=0) if label in y else corner
    room = np.linalg.norm(spots[:, None] - X, axis=2).min(axis=1)
    clear = spots[room >= min(room.max(), CLEARANCE * (axes.xlim[1] - axes.xlim[0]))]
    first, second = clear[np.linalg.norm(clear - home, axis=1).argmin()]
    return float(f"{first:.15g}"), float(f"{second:.15g}")
