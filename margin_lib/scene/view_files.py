"""The scripts and styles of the views. A widget takes one of each, so their parts are joined."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# In full, since a published copy gets only the scripts that a module names.
LAB_PARTS = (
    "elements.js",
    "input.js",
    "panel.js",
    "controls.js",
    "tables.js",
    "voice.js",
    "fitter.js",
)


def joined(*names: str) -> str:
    """The text of these files of the package, one after another."""
    return "\n".join((PACKAGE / name).read_text(encoding="utf-8") for name in names)


def lab_script() -> str:
    return joined(*(f"scene/view_parts/{part}" for part in LAB_PARTS), "scene/view.js")


def lab_styles() -> str:
    return joined("scene/colours.css", "scene/view.css")


def practice_styles() -> str:
    return joined("scene/colours.css", "practice/view.css")
