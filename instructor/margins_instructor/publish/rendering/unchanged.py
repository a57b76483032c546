"""Use again what the last run made from a notebook, if nothing that it depends on has changed."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from margins_instructor.publish.cache import key
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.folder import digest
from margins_instructor.publish.rendering.figures import Figures


def made_from(
    publication: Publication, name: str, figures: Figures, purpose: object, make: Callable[[], Any]
) -> Any:
    """`make()`, which gives JSON and may add to `figures`.

    It may use all of the edition but its data and its other notebooks, though it may use the
    notebook's solutions. Whatever else it depends on must be in `purpose`.
    """
    rest = replace(publication, notebooks={}, data={}, problem_sets={}, run_here=())
    notebooks = [publication.notebooks.get(each) for each in (name, f"solutions/{name}")]
    decks = {path.name: digest(path.read_bytes()) for path in publication.decks.glob("[!.]*.md")}
    inputs = key([repr(rest), decks, notebooks])
    with publication.cache.table(f"{purpose!r} {name}") as table:
        if inputs not in table:
            earlier = figures.files
            figures.files = {}
            try:
                value = make()
            finally:
                pictures = figures.files
                figures.files = earlier | pictures
            table.clear()
            table[inputs] = value, {file: b64encode(png).decode() for file, png in pictures.items()}
    value, stored = table[inputs]
    figures.files |= {file: b64decode(png) for file, png in stored.items()}
    return value
