"""A lab's state machine: events in, frames out, both as plain JSON. It knows no host.

docs/hosting-a-lab.md lists the events and the fields of a frame.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, Generic, TypeVar

from margin_lib import typed
from margin_lib.scene import edits, fitting, svg, table
from margin_lib.scene.controls import Button, Choice, Control, Play, Slider
from margin_lib.scene.news import LabAtRest, news
from margin_lib.scene.scenes import Scene
from margin_lib.scene.shapes import Point

State = TypeVar("State")
Event = dict[str, Any]
Frame = dict[str, Any]

MOST_POINTS = 500
MOST_UNDOS = 200
SLIDER_INTERVAL = 250  # milliseconds between the values of a slider that is playing


class Machine(Generic[State]):
    """Holds a state, changes it for each event, and keeps its picture in `frame`."""

    def __init__(
        self,
        draw: Callable[[State], Scene],
        state: State,
        controls: Sequence[Control],
        move: Callable[[State, str, Point], State],
        editable: bool,
        name: str,
    ) -> None:
        self.draw = draw
        self.move = move
        self.editable = editable
        self.name = name
        self.controls = [_with_start(control, state) for control in controls]
        self._start = self._state = state
        self._history: deque[tuple[int | None, State]] = deque(maxlen=MOST_UNDOS)
        self._selected = ""
        self._answered = 0
        self._held = False
        self._factor: float | None = None  # by which the panels are resized, if a host asks
        self._table_is_open = False
        self._query: dict[str, Any] | None = None  # about the text that was last typed
        self._at_rest: LabAtRest | None = None  # when the student last let go
        self.frame: Frame = self._whole(self._picture())

    @property
    def state(self) -> State:
        """A copy of what the picture shows now, to go on computing with."""
        return deepcopy(self._state)

    @property
    def scene(self) -> Scene:
        return self.draw(self._state)

    def answer(self, events: Iterable[Event]) -> Frame:
        """Apply the events that are new, in order, and draw once. A failure is a `problem`."""
        fresh = [event for event in events if event["serial"] > self._answered]
        if not fresh:
            return self.frame
        self._answered = fresh[-1]["serial"]
        self._held = fresh[-1].get("held", False)
        if any(event["kind"] != "release" for event in fresh):
            self._query = None
        before = self._state
        try:
            for event in fresh:
                self._apply(event)
            unchanged = self._state is before and not self.frame["problem"]
            self.frame = self._whole(self.frame if unchanged else self._picture())
        except (Exception, KeyboardInterrupt) as error:
            cause = f"{type(error).__name__}: {error}"
            problem = f"This state could not be drawn ({cause}). Drag on, or press Undo."
            self.frame = self.frame | self._editing() | {"problem": problem, "met": "", "news": []}
        return self.frame

    def resume(self, other: "Machine[State]") -> None:
        """Go on from where another copy of this lab was left."""
        self._state = other._state
        self._history.extend((None, state) for _, state in other._history)
        self._at_rest = None
        self.frame = self._whole(self._picture())

    def fit(self, room: Point | None) -> Frame:
        """From now on, draw the panels to fill this width and height, or else at their own size."""
        if self.frame["problem"]:
            return self.frame
        self._factor = fitting.factor_to_fit(self._drawn.panels, room) if room else None
        self.frame = self._whole(self._picture())
        return self.frame

    def _apply(self, event: Event) -> None:
        if event["kind"] == "release":
            return
        if event["kind"] == "table":
            self._table_is_open = event["open"]
            return
        if event["kind"] == "undo":
            self._selected = ""
            if self._history:
                _, self._state = self._history.pop()
            return
        state = self._after(event, self._state)
        if state is self._state:
            return
        state = self._within_limits(state)
        # A whole drag, or a whole run of Play, is one gesture and is undone at once.
        gesture = event.get("gesture", event["serial"])
        if all(gesture != earlier for earlier, _ in self._history):
            self._history.append((gesture, self._state))
        self._state = state

    def _after(self, event: Event, state: Any) -> State:
        kind = event["kind"]
        if kind == "reset":
            self._selected = ""
            return self._start
        if kind == "add":
            return self._add(state, event.get("at"), event.get("label"))
        if kind == "type":
            try:
                return self._after_typing(event, state)
            except typed.UnclearEntry as query:
                self._query = {"serial": event["serial"], "text": str(query)}
                return state
        if "control" in event:
            return _operate(self.controls[event["control"]], event.get("index"), state)

        handle = event.get("handle", self._selected)
        row = edits.row_of(handle)
        if row is not None and row >= len(state.X):  # the point has gone
            return state
        self._selected = handle
        if kind == "move":
            return self.move(state, handle, (float(event["at"][0]), float(event["at"][1])))
        if kind == "select" or row is None:
            return state
        if kind == "relabel":
            return edits.relabel(state, row)
        if kind == "remove":
            self._selected = ""
            return edits.remove(state, row)
        raise ValueError(f"there is no event called {kind!r}")

    def _after_typing(self, event: Event, state: State) -> State:
        """Typing does what a drag of the handle, or of the slider, would do."""
        if "handle" in event:
            at = table.position(self.scene, event["handle"], event["axis"], event["text"])
            return self._after(event | {"kind": "move", "at": at}, state) if at else state
        slider = self.controls[event["control"]]
        assert isinstance(slider, Slider)
        return _operate(slider, table.stop(slider, state, event["text"]), state)

    def _add(self, state: Any, at: Point | None, label: float | None) -> State:
        if len(state.y) >= MOST_POINTS:
            return state
        at = at or edits.free_spot(state, self.scene.panels[0].axes, label or 1)
        self._selected = f"point-{len(state.y)}"
        return edits.add(state, at, label or edits.nearest_label(state, at))

    def _within_limits(self, state: Any) -> State:
        for control in self.controls:
            if isinstance(control, Slider) and control.limit:
                limit = control.limit(state)
                if getattr(state, control.field) > limit:
                    state = replace(state, **{control.field: limit})
        return state

    def _picture(self) -> Frame:
        scene = self._drawn = self.scene
        panels = scene.panels
        if self._factor:
            panels = fitting.resized(panels, self._factor)
        return {
            "panels": [svg.render(panel) for panel in panels],
            "description": scene.description,
            "goal": scene.goal,
            "readout": scene.readout,
            "success": scene.success,
            "problem": "",
        }

    def _whole(self, picture: Frame) -> Frame:
        """A goal is met only in a state in which the student has let go."""
        met = self.name if picture["success"] and not self._held else ""
        return picture | self._bar() | self._words() | {"met": met, "held": self._held}

    def _words(self) -> Frame:
        """The tables and the news wait until the student lets go, so they never slow a drag."""
        words: Frame = {"tables": None, "news": [], "query": self._query}
        if self._held:
            return words
        scene = self._drawn
        if self._table_is_open:
            words["tables"] = table.tables(scene, self.controls, self._state, self.editable)
        facts = table.facts(scene, self.controls, self._state)
        at_rest = LabAtRest(facts, scene.readout, scene.success)
        words["news"] = news(self._at_rest or at_rest, at_rest)
        self._at_rest = at_rest
        return words

    def _bar(self) -> Frame:
        controls = [
            shown | {"event": {"kind": "control", "control": number}}
            for number, control in enumerate(self.controls)
            for shown in _describe(control, self._state)
        ]
        return {"controls": controls} | self._editing()

    def _editing(self) -> Frame:
        """The part of a frame that runs none of the lab's own code, and so cannot fail."""
        buttons = []
        if self.editable:
            count = len(self._state.y)  # type: ignore[attr-defined]
            chosen = edits.row_of(self._selected) is not None
            buttons = [
                _button("Add +", count < MOST_POINTS, kind="add", label=1),
                _button("Add −", count < MOST_POINTS, kind="add", label=-1),
                _button("Relabel", chosen, kind="relabel"),
                _button("Remove", chosen and count > 1, kind="remove"),
            ]
        buttons += [
            _button("Undo", bool(self._history), kind="undo"),
            _button("Reset", True, kind="reset"),
        ]
        return {
            "buttons": buttons,
            "editable": self.editable,
            "selected": self._selected,
            "answered": self._answered,
        }


def _with_start(control: Control, state: Any) -> Control:
    """A slider's values in order, with the one that it starts at among them."""
    if isinstance(control, Slider):
        return replace(control, values=sorted({*control.values, getattr(state, control.field)}))
    return control


def _values(control: Slider | Choice) -> list[Any]:
    return list(control.values if isinstance(control, Slider) else control.options.values())


def _ahead(slider: Slider, state: Any) -> list[float]:
    """The values that a slider has yet to play through."""
    return [value for value in slider.allowed(state) if value > getattr(state, slider.field)]


def _operate(control: Control, index: int | None, state: Any) -> Any:
    """Choose the value at `index`, or without one press the control's button."""
    if isinstance(control, Button):
        return control.action(state) if control.enabled(state) else state
    if isinstance(control, Play):
        return control.step(state)
    if isinstance(control, Slider) and index is None:  # after the last value, play from the first
        value = min(_ahead(control, state) or control.values)
    else:
        value = _values(control)[index or 0]
    same = getattr(state, control.field) == value
    return state if same else replace(state, **{control.field: value})


def _describe(control: Control, state: Any) -> list[dict[str, Any]]:
    """What the view shows for a control. A slider that plays has a button too."""
    if isinstance(control, Button):
        return [_button(control.label, bool(control.enabled(state)))]
    if isinstance(control, Play):
        return [_player(control.label, control.interval, finished=False)]
    value = getattr(state, control.field)
    values = _values(control)
    if isinstance(control, Choice):
        index = values.index(value) if value in values else None
        options = list(control.options)
        return [{"type": "choice", "label": control.label, "options": options, "index": index}]
    slider = {
        "type": "slider",
        "label": control.label,
        "stops": len(values),
        "index": max((i for i, stop in enumerate(values) if stop <= value), default=0),
        "text": control.text(value),
    }
    if control.play:
        return [slider, _player("Play", SLIDER_INTERVAL, finished=not _ahead(control, state))]
    return [slider]


def _button(text: str, enabled: bool, /, **event: Any) -> dict[str, Any]:
    return {"type": "button", "label": text, "enabled": enabled, "event": event}


def _player(label: str, interval: int, finished: bool) -> dict[str, Any]:
    return _button(label, True) | {"type": "play", "interval": interval, "finished": finished}
