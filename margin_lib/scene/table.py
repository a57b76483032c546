"""A lab's points and values as tables with fields to type in, for a student who cannot drag.

The tables are read off the scene and the sliders, so a lab needs no code for them.
"""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any

import numpy as np

from margin_lib import typed
from margin_lib.scene import edits, layout
from margin_lib.scene.controls import Control, Slider
from margin_lib.scene.scenes import Scene
from margin_lib.scene.shapes import Axes, Dots, Handle, Panel, Point, Text

ShownTable = dict[str, Any]
ShownRow = dict[str, Any]

CLASS_NAMES = {"plus": "label +1", "minus": "label −1"}
SAME_PLACE = 1e-9  # Positions lie on a grid, so a smaller difference is rounding error.
MOST_MARKS = 12  # more than this under one entry of the key are a cloud, and are not listed


def tables(
    scene: Scene, controls: Sequence[Control], state: Any, editable: bool
) -> list[ShownTable]:
    """One for each panel with handles or data points, and one for the sliders."""
    found = []
    listed: set[str] = set()  # a handle may be on two panels
    for panel in scene.panels:
        handles = [handle for handle in _handles(panel) if handle.name not in listed]
        listed.update(handle.name for handle in handles)
        is_data_space = panel.axes.xlabel == Axes.xlabel
        if handles or is_data_space:
            found.append(_panel_table(panel, handles, editable))
    sliders = [
        _slider_row(number, control, state)
        for number, control in enumerate(controls)
        if isinstance(control, Slider)
    ]
    found.append({"caption": "Sliders", "columns": ["Name", "Value", "Range"], "rows": sliders})
    return [table for table in found if table["rows"]]


def position(scene: Scene, name: str, axis: int, text: str) -> Point | None:
    """Where a handle goes when a coordinate is typed: the nearest place that a drag reaches."""
    for panel in scene.panels:
        for handle in _handles(panel):
            if handle.name == name:
                at = np.ravel(handle.at).astype(float).tolist()
                at[axis] = _coordinate(panel.axes, axis, text)
                return at[0], at[1]
    return None  # the point has gone


def stop(slider: Slider, state: Any, text: str) -> int:
    """The index of the slider's value that is written so, or is nearest to the number typed."""
    values = slider.allowed(state)
    texts = [slider.text(value).lower() for value in values]
    if text.strip().lower() in texts:
        return texts.index(text.strip().lower())
    wanted = typed.number(text)
    if wanted in values:
        return values.index(wanted)
    if not values[0] < wanted < values[-1]:
        raise typed.UnclearEntry(f"That is out of range. Type a value {_range(slider, state)}.")
    return int(np.abs(np.subtract(values, wanted)).argmin())


def facts(scene: Scene, controls: Sequence[Control], state: Any) -> dict[str, str]:
    """A sentence for each handle and slider, under its name or its label."""
    found = {}
    for panel in scene.panels:
        for handle in _handles(panel):
            at = np.ravel(handle.at)
            where = ", ".join(_shown(panel.axes, axis, at[axis]) for axis in _free_axes(handle))
            found[handle.name] = f"{_name(handle)}: {where}."
    for control in controls:
        if isinstance(control, Slider):
            value = control.text(getattr(state, control.field))
            found[control.label] = f"{control.label}: {value}."
    return found


def _handles(panel: Panel) -> list[Handle]:
    return [shape for shape in panel.shapes if isinstance(shape, Handle)]


def _name(handle: Handle) -> str:
    return (handle.description or handle.name).replace("label -1", CLASS_NAMES["minus"])


def _free_axes(handle: Handle) -> list[int]:
    return ["xy".index(letter) for letter in handle.moves]


def _axis_name(axes: Axes, axis: int) -> str:
    return (axes.xlabel, axes.ylabel)[axis] or "value"


def _shown(axes: Axes, axis: int, coordinate: float) -> str:
    """The value that a coordinate stands for."""
    if "xy"[axis] in axes.logarithmic:
        for position, text in (axes.xticks, axes.yticks)[axis] or ():
            if position == coordinate and text.isalpha():  # such as "none", which is no number
                return text
        coordinate = float(f"{10**coordinate:.3g}")
    digits = np.format_float_positional(coordinate, 6, fractional=False, trim="-")
    return "0" if abs(coordinate) < SAME_PLACE * axes.step else digits.replace("-", "−")


def _ends(axes: Axes, axis: int) -> tuple[str, str]:
    """The values of the first and last steps that are inside the window."""
    low, high = (round(end / axes.step, 6) for end in (axes.xlim, axes.ylim)[axis])
    return _shown(axes, axis, ceil(low) * axes.step), _shown(axes, axis, floor(high) * axes.step)


def _span(axes: Axes, axis: int) -> str:
    low, high = _ends(axes, axis)
    return f"from {low} to {high}"


def _coordinate(axes: Axes, axis: int, text: str) -> float:
    least, most = map(typed.number, _ends(axes, axis))
    value = typed.number(text)
    if not least <= value <= most:
        raise typed.UnclearEntry(f"That is out of range. Type a value {_span(axes, axis)}.")
    if "xy"[axis] in axes.logarithmic:
        value = log10(value)
    return float(f"{round(value / axes.step) * axes.step:.15g}")


def _panel_table(panel: Panel, handles: list[Handle], editable: bool) -> ShownTable:
    axes = panel.axes
    fixed = _fixed_points(panel)
    free = sorted({axis for handle in handles for axis in _free_axes(handle)})
    # The other coordinate of a handle that slides means something only among data points.
    on_a_rail = len(free) == 1 and not fixed and handles[0].marker == Handle.marker
    shown_axes = free if on_a_rail else [0, 1]
    rows = [_handle_row(panel, handle, shown_axes, editable) for handle in handles]
    for name, at in fixed:
        cells = [{"text": _shown(axes, axis, at[axis])} for axis in shown_axes]
        rows.append({"name": name, "cells": cells, "notes": _notes(panel, at), "buttons": []})
    ranges = [f"{_axis_name(axes, axis)} {_span(axes, axis)}" for axis in free]
    steps = "" if axes.logarithmic else f", in steps of {axes.step:g}"
    return {
        "caption": axes.title or "The picture",
        "help": f"Type {' and '.join(ranges)}{steps}." if ranges else "",
        "columns": ["Name", *(_axis_name(axes, axis) for axis in shown_axes), "Notes"],
        "rows": rows,
    }


def _handle_row(panel: Panel, handle: Handle, shown_axes: list[int], editable: bool) -> ShownRow:
    name = _name(handle)
    at = np.ravel(handle.at).tolist()
    cells: list[dict[str, Any]] = []
    for axis in shown_axes:
        cells.append({"text": _shown(panel.axes, axis, at[axis])})
        if axis in _free_axes(handle):
            cells[-1]["label"] = f"{name}: {_axis_name(panel.axes, axis)}"
            cells[-1]["event"] = {"kind": "type", "handle": handle.name, "axis": axis}
    buttons = []
    row = edits.row_of(handle.name)
    if editable and row is not None:
        for text in "Relabel", "Remove":
            event = {"kind": text.lower(), "handle": handle.name}
            buttons.append({"text": text, "label": f"{text} point {row + 1}", "event": event})
    notes = "; ".join(filter(None, [_notes(panel, at), handle.note]))
    return {"name": name, "cells": cells, "notes": notes, "buttons": buttons}


def _fixed_points(panel: Panel) -> list[tuple[str, list[float]]]:
    """The data points that cannot be moved, and then the other marks that the key names."""
    found: list[tuple[str, list[float]]] = []
    taken = [np.ravel(handle.at).tolist() for handle in _handles(panel)]
    dots = [shape for shape in panel.shapes if isinstance(shape, Dots)]
    for shape in dots:
        if shape.marker in CLASS_NAMES:
            for at in layout.as_points(shape.points).tolist():
                found.append((f"fixed point {len(found) + 1}, {CLASS_NAMES[shape.marker]}", at))
                taken.append(at)
    for shape in dots:
        points = layout.as_points(shape.points).tolist()
        if shape.label and len(points) <= MOST_MARKS:
            found += [(shape.label, at) for at in points if not _is_among(at, taken)]
    return found


def _is_among(at: list[float], points: Any) -> bool:
    return bool((abs(layout.as_points(points) - at) < SAME_PLACE).all(axis=1).any())


def _notes(panel: Panel, at: list[float]) -> str:
    """The words that the picture writes beside a point, and what its key calls the marks there."""
    notes = []
    for shape in panel.shapes:
        if isinstance(shape, Text) and _is_among(at, shape.at):
            notes.append(shape.text)
        elif isinstance(shape, Dots) and shape.label and _is_among(at, shape.points):
            notes.append(shape.label)
    return "; ".join(dict.fromkeys(notes))


def _range(slider: Slider, state: Any) -> str:
    values = slider.allowed(state)
    return f"from {slider.text(values[0])} to {slider.text(values[-1])}"


def _slider_row(number: int, slider: Slider, state: Any) -> ShownRow:
    cell = {
        "text": slider.text(getattr(state, slider.field)),
        "label": slider.label,
        "event": {"kind": "type", "control": number},
    }
    return {"name": slider.label, "cells": [cell], "notes": _range(slider, state), "buttons": []}
