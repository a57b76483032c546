"""Whether margin_lib is still the one with which the course's stored outputs were last confirmed.

Outputs need not be recorded again after most changes to the library, so a notebook's own stamps
cannot say. One file has the digests instead, and `python -m scripts.generate` writes it. While it
is out of date, publishing is slower, and never wrong.
"""

import json
from collections.abc import Collection
from pathlib import Path

from margins_instructor.publish.contents import library
from margins_instructor.publish.folder import digest
from margins_instructor.publish.stamps import DIGITS

FILE = Path(__file__).with_suffix(".json")


def digests() -> dict[str, str]:
    """Of the library as it is now. No output is made from its scripts or its table of lessons."""
    return {
        name: digest(content)[:DIGITS]
        for name, content in library.every_file().items()
        if not name.endswith(".js") and name != library.TABLE
    }


def changed_files() -> set[str]:
    """Those that were edited, added or deleted."""
    tested = json.loads(FILE.read_bytes())
    return {name for name, _ in tested.items() ^ digests().items()}


def may_affect(changed: Collection[str], code: str) -> bool:
    """A lesson's own modules affect the notebooks that import them, and any other affects all."""
    return bool(set(changed) - library.not_imported_by(code))
