"""A scene, which a notebook shows as a picture. matplotlib loads only then."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape

from margin_lib.scene.outputs import still_note
from margin_lib.scene.shapes import Panel

STILL_NOTE = (
    "This is a still. To make it live, select this cell, choose Run ▸ Run All Above Selected Cell, "
    "and press Shift+Enter."
)


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """Panels side by side.

    `description` is its caption and text alternative, and `readout` is a line or two of numbers.
    A lab states a `goal`, and gives `success` a sentence exactly when the goal is met.
    """

    panels: Sequence[Panel]
    description: str
    readout: str = ""
    goal: str = ""
    success: str = ""

    def __post_init__(self) -> None:
        # Panels that share a vertical axis name it once.
        first, *rest = self.panels
        for i, panel in enumerate(rest):
            if (panel.axes.ylabel, panel.axes.ylim) == (first.axes.ylabel, first.axes.ylim):
                rest[i] = replace(panel, axes=replace(panel.axes, ylabel=""))
        object.__setattr__(self, "panels", [first, *rest])

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.description, self.readout, self.success]))

    def _ipython_display_(self) -> None:
        self.publish()

    def publish(self, lab: str | None = None) -> None:
        """Show it, perhaps as the still of the named lab. Its words are text, so they wrap."""
        from margin_lib.scene import still

        lines = [f"<b>Goal:</b> {escape(self.goal)}"] if self.goal else []
        lines += [escape(line) for line in [*self.readout.splitlines(), self.success] if line]
        lines.append(f"<i>{escape(self.description)}</i>")
        about = {}
        if lab is not None:
            lines.append(still_note(STILL_NOTE))
            about = {"lab": lab, "goal": self.goal}
        still.publish_panels(self.panels, repr(self), "<br>".join(lines), about)
