"""A lab: a state machine that a notebook can show. Jupyter and matplotlib load when it is shown."""

import inspect
import traceback
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from margin_lib.scene import edits
from margin_lib.scene.controls import Control
from margin_lib.scene.machine import Machine, State
from margin_lib.scene.outputs import view_of
from margin_lib.scene.scenes import Scene
from margin_lib.scene.shapes import Point

if TYPE_CHECKING:
    from ipywidgets import Widget
    from matplotlib.figure import Figure

COURSE_LABS = "margin_lib.labs."


class Lab(Machine[State]):
    """Shows `draw(state)`, and draws it again whenever a handle or a control changes the state.

    `move(state, handle, position)` returns the state after a drag. With editable=True the student
    can also add, remove and relabel the points state.X, state.y, which the first panel shows.
    """

    def __init__(
        self,
        draw: Callable[[State], Scene],
        state: State,
        controls: Sequence[Control] = (),
        *,
        move: Callable[[State, str, Point], State] = edits.move,
        editable: bool = False,
    ) -> None:
        super().__init__(draw, state, controls, move, editable, name=_maker())

    @cached_property
    def widget(self) -> "Widget":
        """The lab as an ipywidgets widget, to place in a layout."""
        from margin_lib.scene.jupyter import LabWidget

        return LabWidget(self)

    def figure(self) -> "Figure":
        """The picture as it stands, for a slide: `lab.figure().savefig("slide.pdf")`."""
        from margin_lib.scene import still

        scene = self.scene
        return still.figure(scene.panels, scene.readout)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        from margin_lib.scene import jupyter

        if "widget" not in vars(self):
            jupyter.resume_in_this_cell(self)
        # The live lab hides the outputs after it, so the still shows wherever there is no kernel.
        display(view_of(self.widget), raw=True)
        self.scene.publish(lab=self.name)


def _maker() -> str:
    """The function of margin_lib.labs that was called for this lab: "perceptron.step_through".

    Its goal is remembered under that name. A lab that is made elsewhere has none.
    """
    name = ""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):  # from the inside out
        module = frame.f_globals.get("__name__", "")
        if module.startswith(COURSE_LABS):
            name = f"{module.removeprefix(COURSE_LABS)}.{frame.f_code.co_name}"
    return name
