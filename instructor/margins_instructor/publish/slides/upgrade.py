"""`margins decks`: move slides from the metadata of cells, their earlier home, into decks."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from margin_lib import course
from margins_instructor.publish import recording
from margins_instructor.publish.slides.deck_files import NOTES, USUAL_MINUTES, lectures
from margins_instructor.publish.slides.lesson_parts import CONTAINING, LessonPart, parts_of

KEY = "slides"
# As in "@quote", "@formula 2" and "@picture of 6e7eb79e".
BY_POSITION = re.compile(r"@(?P<kind>[a-z]+)(?: (?P<number>[1-9]\d*))?(?: of (?P<cell>[\w-]+))?")
FIRST_WORDS = 6  # of a part, to tell it from others with its name
TOO_GENERAL = {"Definition", "Lemma", "Theorem", "Proposition", "Corollary"}


def has_slides(notebook: NotebookNode) -> bool:
    return any(cell.metadata.get(KEY) for cell in notebook.cells)


def move_all(notebooks: Path, decks: Path) -> None:
    if not notebooks.is_dir():
        raise ValueError(f"{notebooks} is not a folder.")
    paths = [path for path in sorted(notebooks.glob("*.ipynb")) if has_slides(recording.read(path))]
    for path in paths:
        _move(path, decks)
    if not paths:
        print(f"No notebook in {notebooks} has slides in its cells.")


def _move(path: Path, decks: Path) -> None:
    """The slides become a further lecture of their lesson, so that no deck is overwritten."""
    notebook = recording.read(path)
    try:
        slides = _take_slides(notebook.cells)
    except (AttributeError, KeyError, TypeError) as error:
        reason = "a slide in its cells' metadata lacks a title, or a list of texts called show"
        raise ValueError(f"{path} is left as it was, because {reason}.") from error
    others = [each.name for each in lectures(path.name, decks)]
    first = f"{path.stem}.md"
    names = (f"{path.stem}-{number}.md" for number in count(2))
    further = next(name for name in names if name not in others)
    deck = decks / (further if others else first)
    decks.mkdir(parents=True, exist_ok=True)
    course.write_whole(deck, "\n".join(slides).encode())
    course.write_whole(path, (nbformat.writes(notebook) + "\n").encode())
    print(f"The slides of {path.name} are now in {deck}.")
    if others:
        print(f"  To use only yours, delete {' and '.join(others)}, and rename it to {first}.")
        print("  To use both, keep it as a further lecture, or move its slides where they belong.")


def _take_slides(cells: Sequence[NotebookNode]) -> list[str]:
    """The text of each slide. The cells lose their slides, and gain the names that these need."""
    slides = []
    for place, cell in enumerate(cells):
        entries = cell.metadata.pop(KEY, [])
        for entry in entries if isinstance(entries, list) else [entries]:
            title = entry["title"]
            shown = [_item(item, title, cells, place) for item in entry["show"]]
            minutes = entry.get("minutes", USUAL_MINUTES)
            level = "##" if shown else "#"
            heading = f"{level} {title} ({minutes} min)"
            notes = f"{NOTES} {entry.get('notes', '')}".splitlines()
            slides.append("\n\n".join([heading, *shown, *notes]) + "\n")
    return slides


def _item(item: str, title: str, cells: Sequence[NotebookNode], place: int) -> str:
    """A reference that leads nowhere stays as it is, and publishing will name its line."""
    if not (reference := BY_POSITION.fullmatch(item)):
        return item
    cell_id = reference["cell"] or cells[place].get("id")
    everything = parts_of(cells)
    candidates = [
        part
        for part in everything
        if part.kind == reference["kind"] and cells[part.place].get("id") == cell_id
    ]
    number = int(reference["number"] or 1)
    if len(candidates) < number:
        return item
    part = candidates[number - 1]
    name = _own_name(part, everything)
    if name is None:
        name = _new_name(title, everything)
        _give_name(cells[part.place], part, name)
    if sum(other.answers_to(part.kind, name) for other in parts_of(cells)) > 1:
        name += CONTAINING + " ".join(part.text.split()[:FIRST_WORDS])
    return f"@{part.kind} {name}"


def _own_name(part: LessonPart, everything: list[LessonPart]) -> str | None:
    for name in part.names:
        namesakes = [other for other in everything if other.answers_to(part.kind, name)]
        if name not in TOO_GENERAL and len(namesakes) == 1:
            return name
    return None


def _new_name(title: str, everything: list[LessonPart]) -> str:
    taken = {name for part in everything for name in part.names}
    words = "-".join(re.findall(r"\w+", title.lower()))
    names = (words if number == 1 else f"{words}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _give_name(cell: NotebookNode, part: LessonPart, name: str) -> None:
    if part.node is None:
        cell.metadata.setdefault("tags", []).append(name)
        return
    block = part.node
    while block.parent and not block.parent.is_root:
        block = block.parent
    lines = cell.source.split("\n")
    lines.insert(block.map[0] if block.map else 0, f"<!-- name: {name} -->\n")
    cell.source = "\n".join(lines)
