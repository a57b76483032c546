"""The Jupyter host of practice. It carries events and frames, and keeps the record on disk."""

import json
from contextlib import suppress
from typing import Any

import anywidget
import traitlets

from margin_lib import record
from margin_lib.practice import machine
from margin_lib.scene import view_files
from margin_lib.scene.outputs import show_with_note

FOLDER = "practice"  # beside the goals and the exercises
NOT_SAVED = (
    "Your practice cannot be saved here, so it is remembered only until the kernel stops. To keep "
    f"it, work in the folder of the lessons, where the folder {record.NAME} can be written to."
)

_unsaved: set[str] = set()


def entries() -> list[str]:
    saved = []
    if record.folder:
        with suppress(OSError):
            saved = [path.name for path in (record.folder / FOLDER).iterdir()]
    return [*saved, *_unsaved]


def save(entry: str) -> None:
    """Practice goes on whether or not the entry can be written."""
    _unsaved.add(entry)
    if record.folder:
        with suppress(OSError):
            (record.folder / FOLDER).mkdir(parents=True, exist_ok=True)
            for name in sorted(_unsaved):
                (record.folder / FOLDER / name).touch()
                _unsaved.remove(name)


def respond(event: dict[str, Any]) -> machine.Frame:
    done = [*record.read(record.TaskKind.GOAL), *record.read(record.TaskKind.EXERCISE)]
    frame = machine.answer(event, entries(), done)
    if frame["entry"]:
        save(frame["entry"])
    if _unsaved:
        frame["note"] = f"{frame['note']} {NOT_SAVED}".strip()
    return frame


class PracticeWidget(anywidget.AnyWidget):
    """Events and frames both travel as messages, so a saved notebook holds no answer."""

    _esm = view_files.joined(
        "practice/view.js", "practice/plain.js", "scene/just_run.js", "practice/jupyter.js"
    )
    _css = view_files.practice_styles()
    start = traitlets.Unicode().tag(sync=True)

    def __init__(self, mode: str, lessons: list[int]) -> None:
        super().__init__(start=json.dumps({"mode": mode, "lessons": lessons}))
        self.on_msg(self._answer)

    def _answer(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        try:
            self.send({"id": message["id"], "frame": json.dumps(respond(message["event"]))})
        except Exception as error:  # in a callback, it would otherwise show nowhere
            self.send({"id": message["id"], "error": f"{type(error).__name__}: {error}"})


def show(mode: str, lessons: list[int], note: str) -> None:
    show_with_note(PracticeWidget(mode, lessons), note, {"margins": {"practice": mode}})
