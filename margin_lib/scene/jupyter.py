"""The Jupyter host of a lab. It carries events from the view, and frames back."""

import json
from typing import Any

import anywidget
import traitlets

from margin_lib import record
from margin_lib.scene import view_files
from margin_lib.scene.machine import Frame, Machine
from margin_lib.scene.outputs import running_cell

# For each notebook cell, the lab that it last showed, and that lab's first frame.
_last_shown: dict[tuple[str, str], tuple[Machine[Any], Frame]] = {}


class LabWidget(anywidget.AnyWidget):
    """Events travel as messages, and frames in a synced trait.

    A trait would not do for events. The browser holds back a trait's next value until the kernel
    reports that it is idle, and ipykernel 7 omits that report if it was busy with another message.
    """

    _esm = view_files.lab_script() + view_files.joined("scene/just_run.js", "scene/jupyter.js")
    _css = view_files.lab_styles() + view_files.joined("scene/jupyter.css")
    # As one string, because both ends of the widget protocol walk through every nested value.
    frame = traitlets.Unicode().tag(sync=True)
    met_before = traitlets.Bool().tag(sync=True)

    def __init__(self, lab: Machine[Any]) -> None:
        self._lab = lab
        met_before = lab.name in record.read(record.TaskKind.GOAL)
        super().__init__(frame=json.dumps(lab.frame), met_before=met_before)
        self.on_msg(self._answer)

    def _answer(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        if "room" in message:
            self.frame = json.dumps(self._lab.fit(message["room"]))
            return
        frame = self._lab.answer(message["events"])
        if frame["met"] and not self.met_before:
            record.add(record.TaskKind.GOAL, frame["met"])
            self.met_before = True
        if (text := json.dumps(frame)) == self.frame:  # asked again, so the answer may be lost
            self.send_state("frame")
        self.frame = text


def resume_in_this_cell(lab: Machine[Any]) -> None:
    """Keep the student's work when a cell is run again and makes the very same lab.

    A drag selects the lab's cell, so Shift+Enter runs that cell again on its way to the next.
    """
    cell = running_cell()
    if not cell or not lab.name:
        return
    earlier, first_frame = _last_shown.get((cell, lab.name), (lab, None))
    _last_shown[cell, lab.name] = lab, lab.frame
    if first_frame == lab.frame and not earlier.frame["problem"]:
        lab.resume(earlier)
