"""Work a lab without a browser, by the same events that the view sends."""

import importlib
import inspect
import pkgutil
import typing
from types import SimpleNamespace

import numpy as np

from margin_lib import labs
from margin_lib.scene import Choice, Handle, Lab, Slider


def send(lab, kind, **event):
    frame = lab.answer([{"kind": kind, "serial": lab.frame["answered"] + 1, **event}])
    assert not frame["problem"], f"{frame['problem']} in {lab.state}"


def drag(lab, handle, to):
    send(lab, "move", handle=handle, at=list(to))
    return lab.scene


def move(lab, handle, axes, to):
    """As the browser does it: along the handle's own axes, and inside the window."""
    at = [
        new if axis in handle.moves else old
        for axis, new, old in zip("xy", to, handle.at, strict=True)
    ]
    send(
        lab,
        "move",
        handle=handle.name,
        at=np.clip(at, *zip(axes.xlim, axes.ylim, strict=True)).tolist(),
    )


def controls(lab):
    """The sliders, choices and buttons as the frame has them, by their labels.

    A slider or choice also has its `values`, its `value`, and that value's text as its `label`.
    """
    found = {}
    for shown in lab.frame["controls"] + lab.frame["buttons"]:
        entry = found[shown["label"]] = SimpleNamespace(**shown)
        if entry.type in ("slider", "choice"):
            control = lab.controls[entry.event["control"]]
            if isinstance(control, Slider):
                entry.values = list(control.values)
                entry.label = entry.text
            if isinstance(control, Choice):
                entry.values = list(control.options.values())
                entry.label = entry.options[entry.index]
            entry.value = entry.values[entry.index]
    return found


def choose(lab, label, value):
    control = controls(lab)[label]
    send(lab, **control.event, index=control.values.index(value))
    return lab.scene


def press(lab, label):
    """Press a button. For a play button, that is one step."""
    send(lab, **controls(lab)[label].event)
    return lab.scene


def handles(lab):
    """Each handle, with the axes that it lives on."""
    return [(s, p.axes) for p in lab.scene.panels for s in p.shapes if isinstance(s, Handle)]


def labs_in(module):
    """Each of a module's own public functions that returns a Lab and needs no argument."""
    for name, function in inspect.getmembers(module, inspect.isfunction):
        signature = inspect.signature(function)
        if (
            function.__module__ == module.__name__
            and not name.startswith("_")
            and typing.get_origin(signature.return_annotation) is Lab
            and all(p.default is not p.empty for p in signature.parameters.values())
        ):
            yield function


def every_lab():
    for found in pkgutil.walk_packages(labs.__path__, "margin_lib.labs."):
        yield from labs_in(importlib.import_module(found.name))
