"""The goals that a student has met and the exercises passed, kept in the folder of the lessons.

Each is an empty file, such as my-progress/version-1/goal/perceptron.step_through, whose date says
when it was first done. No file is ever read or rewritten. So two kernels cannot undo each other's
work, and damage to one entry cannot reach the others.
"""

import os
from contextlib import suppress
from enum import Enum
from pathlib import Path

from margin_lib.course import LESSON

NAME = "my-progress"
VERSION = 1
SWITCH = "MARGINS_PROGRESS"  # the environment variable that, set to "off", keeps no record


class TaskKind(Enum):
    GOAL = "goal"
    EXERCISE = "exercise"


def folder_for(notebooks: Path) -> Path | None:
    """Where the record of the notebooks in a folder is kept. Only lessons have one."""
    if os.environ.get(SWITCH) == "off":
        return None
    with suppress(OSError):
        notebooks = notebooks.absolute()
        if notebooks.name != "solutions" and any(notebooks.glob(LESSON)):
            return notebooks / NAME / f"version-{VERSION}"
    return None


# A kernel starts in the folder of its notebook, and a later cell may leave it.
folder = folder_for(Path())


def add(kind: TaskKind, name: str) -> None:
    """Note that something was done. A lesson goes on whether or not that can be written."""
    if folder is not None:
        with suppress(OSError):
            (folder / kind.value).mkdir(parents=True, exist_ok=True)
            (folder / kind.value / name).touch(exist_ok=False)


def read(kind: TaskKind) -> dict[str, float]:
    """{name: when it was first done, in seconds since 1970}."""
    done = {}
    if folder is not None:
        with suppress(OSError):
            for entry in (folder / kind.value).iterdir():
                with suppress(OSError):
                    done[entry.name] = entry.stat().st_mtime
    return done


def can_add() -> bool:
    """Whether new entries of every kind would be kept."""
    if folder is None:
        return False
    paths = [folder / kind.value for kind in TaskKind]
    nearest = [next(p for p in (path, *path.parents) if os.path.lexists(p)) for path in paths]
    return all(os.path.isdir(path) and os.access(path, os.W_OK | os.X_OK) for path in nearest)
