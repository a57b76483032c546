"""What every widget of the course does in a notebook. IPython loads only when one is shown."""

from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ipywidgets import Widget

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# A saved widget has no kernel when the notebook is opened again. A trusted notebook would show an
# error in its place. An untrusted one shows no widget, and drops this rule.
HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea:has(.margin-still) .lm-Panel:not(:has(.lm-Widget))"
    " { display: none }</style>"
)


def view_of(widget: "Widget") -> dict[str, Any]:
    """A widget as output, without the repr that would be stored in its place."""
    return {WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}


def still_note(text: str) -> str:
    """HTML for the words that stand in for a widget. It also hides the widget once that is dead."""
    return f'<i class="margin-still">{escape(text)}</i>{HIDE_DEAD_WIDGET}'


def show_with_note(widget: "Widget", note: str, metadata: dict[str, Any] | None = None) -> None:
    """Show a widget, and the note that stands in for it wherever there is no kernel."""
    from IPython.display import display

    display(view_of(widget), raw=True)
    display({"text/html": still_note(note), "text/plain": note}, metadata=metadata, raw=True)


def running_cell() -> str | None:
    """The id of the notebook cell that is being run, if the front end gives one."""
    from IPython.core.getipython import get_ipython

    request = getattr(get_ipython(), "parent_header", {})
    return request.get("metadata", {}).get("cellId")
