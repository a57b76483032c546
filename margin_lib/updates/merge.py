"""The three-way merge of a notebook, by cell id. A cell that its owner changed is never replaced.

`mine` is the owner's copy, `course` the course's notebook as it is now, and `base` the record of
the version that the copy last took.
"""

import json
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import count

from nbformat import NotebookNode, ValidationError, v4, validate

from margin_lib.updates import offers, origin
from margin_lib.updates.origin import CopiedVersion, digest, outputs_digest, text_digest

Cells = dict[str, NotebookNode]  # in order, each under the id that the base has for it, if any
MINOR_WITH_IDS = 5
SECTION = "## "


@dataclass
class Changes:
    """How many cells of each kind."""

    updated: int = 0
    added: int = 0
    removed: int = 0
    offered: int = 0


@dataclass
class _Merge:
    """Decides what becomes of each cell. `notes` are by the cell that they are about."""

    base: CopiedVersion
    mine: Cells
    course: Cells
    cells: Cells = field(default_factory=dict)
    notes: Cells = field(default_factory=dict)
    changes: Changes = field(default_factory=Changes)

    def decide(self) -> None:
        for key in self.mine | self.course:
            if key not in self.course:
                self._only_mine(key)
            elif key not in self.mine:
                self._only_the_courses(key)
            else:
                self._in_both(key)

    def is_changed(self, key: str, side: Cells) -> bool:
        text = text_digest(side[key]) if key in side else None
        return text != self.base.texts.get(key)

    def _only_mine(self, key: str) -> None:
        if not self.is_changed(key, self.mine):
            self.changes.removed += 1
            return
        self.cells[key] = self.mine[key]
        if key in self.base.texts:
            self._offer(key, offers.REMOVED)

    def _only_the_courses(self, key: str) -> None:
        if key not in self.base.texts and not self._is_in_a_dropped_section(key):
            self.cells[key] = self.course[key]
            self.changes.added += 1
        elif self.is_changed(key, self.course):
            self._offer(key, offers.DELETED)

    def _in_both(self, key: str) -> None:
        mine = self.mine[key]
        new = self.course[key]
        mine.id = new.id
        mine.metadata = _metadata(self.base.cell_metadata.get(key, []), mine, new)
        self.cells[key] = mine
        if text_digest(mine) == text_digest(new):
            # A stored picture follows the course's, until the owner has run the cell.
            if outputs_digest(new) != outputs_digest(mine) == self.base.outputs.get(key):
                self._take(key)
        elif not self.is_changed(key, self.mine):
            self._take(key)
        elif self.is_changed(key, self.course):
            self._offer(key, offers.CHANGED)

    def _take(self, key: str) -> None:
        """With the course's outputs, since the old ones came from other code."""
        cell = deepcopy(self.course[key])
        copied = self.base.cell_metadata.get(key, [])
        cell.metadata = _metadata(copied, cell, self.mine[key])
        self.cells[key] = cell
        self.changes.updated += 1

    def _offer(self, key: str, words: str) -> None:
        self.notes[key] = offers.note(words, key, self.course.get(key))
        self.changes.offered += 1

    def _is_in_a_dropped_section(self, key: str) -> bool:
        """Whether the owner deleted both the heading of a new cell and the cell above it."""
        above = _up_to(key, self.course)
        heading = next((k for k in above if self.course[k].source.startswith(SECTION)), None)
        if heading not in self.base.texts:
            return False
        neighbour = next(k for k in above if k in self.base.texts)
        return heading not in self.mine and neighbour not in self.mine


def parse(content: bytes) -> NotebookNode:
    """A valid notebook. nbformat's own reader would give random ids to cells that lack them."""
    try:
        notebook = v4.to_notebook(json.loads(content))
        _give_ids(notebook)
        validate(notebook)
    except (AttributeError, KeyError, TypeError, ValidationError) as error:
        raise ValueError(str(error).partition("\n")[0]) from error
    return notebook


def _give_ids(notebook: NotebookNode) -> None:
    """Give every cell an id of its own, the same each time."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, MINOR_WITH_IDS)
    taken = {cell.get("id") for cell in notebook.cells}
    seen = set()
    for cell in notebook.cells:
        if not cell.get("id") or cell.id in seen:
            cell.id = _new_id(cell, taken)
            taken.add(cell.id)
        seen.add(cell.id)


def first_copy(name: str, course: NotebookNode) -> NotebookNode:
    """The course's notebook `name`, with the record that lets it be updated."""
    copy = deepcopy(course)
    _give_ids(copy)
    copy.metadata.pop(origin.KEY, None)
    copy.metadata[origin.KEY] = origin.record(name, copy)
    return copy


def merge(
    name: str, base: CopiedVersion, mine: NotebookNode, course: NotebookNode
) -> tuple[NotebookNode, Changes]:
    """`mine`, with what the course has changed since `base`."""
    course = first_copy(name, course)
    merged = deepcopy(mine)
    _give_ids(merged)
    work = _Merge(base, _identify(merged.cells, base), _identify(course.cells, base))
    work.decide()

    outdated = [key for key in base.texts | work.course if work.is_changed(key, work.course)]
    merged.cells = []
    for key in _order(work):
        cell = work.cells.get(key)
        if cell is not None and not any(offers.is_untouched(cell, about) for about in outdated):
            merged.cells.append(cell)
        if key in work.notes:
            merged.cells.append(work.notes[key])

    merged.metadata = _metadata(base.metadata, merged, course)
    merged.metadata[origin.KEY] = course.metadata[origin.KEY]
    _give_ids(merged)
    return merged, work.changes


def _metadata(copied: list[str], first: NotebookNode, second: NotebookNode) -> NotebookNode:
    """The entries that either side changed, and otherwise `first`'s. Tags are put together."""
    merged = deepcopy(first.metadata)
    for key, value in second.metadata.items():
        is_first_unchanged = key not in merged or digest([key, merged[key]]) in copied
        if is_first_unchanged and digest([key, value]) not in copied:
            merged[key] = value
        elif key == "tags" and digest([key, value]) not in copied:
            merged.tags += [tag for tag in value if tag not in merged.tags]
    return merged


def _new_id(cell: NotebookNode, taken: set[str]) -> str:
    candidates = (digest([text_digest(cell), attempt]) for attempt in count())
    return next(candidate for candidate in candidates if candidate not in taken)


def _identify(cells: Sequence[NotebookNode], base: CopiedVersion) -> Cells:
    """A cell that lost its id, as by cut and paste or in another editor, is known by its text."""
    present = {cell.id for cell in cells}
    missing: dict[str, list[str]] = {}
    for key, text in base.texts.items():
        if key not in present:
            missing.setdefault(text, []).append(key)
    found = {}
    for cell in cells:
        same_text = [] if cell.id in base.texts else missing.get(text_digest(cell), [])
        found[same_text.pop(0) if same_text else cell.id] = cell
    return found


def _order(work: _Merge) -> list[str]:
    """The course's order. What the owner added or moved follows the cell that it followed."""
    shared = [key for key in work.mine if key in work.base.texts and key in work.course]
    in_place = _unmoved([key for key in work.base.texts if key in shared], shared)
    order = [key for key in work.course if key in in_place]
    for key in work.mine:
        if key not in in_place:
            order.insert(_place_after(_up_to(key, work.mine), order), key)
    for key in work.course:
        if key not in work.mine:
            place = _place_after(_up_to(key, work.course), order)
            # The owner's own cells stay directly under the cell that they are about.
            while place < len(order) and order[place] not in work.course:
                place += 1
            order.insert(place, key)
    return order


def _unmoved(before: list[str], after: list[str]) -> set[str]:
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return {key for start, _, size in blocks for key in before[start : start + size]}


def _up_to(key: str, keys: Iterable[str]) -> list[str]:
    """A key, and then those before it, nearest first."""
    listed = list(keys)
    return listed[listed.index(key) :: -1]


def _place_after(candidates: list[str], order: list[str]) -> int:
    return next((order.index(key) + 1 for key in candidates if key in order), 0)
