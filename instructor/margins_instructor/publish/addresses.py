"""Where a notebook, and each of its sections, is found."""

from pathlib import PurePosixPath


def page_of(file: str) -> str:
    """The site's page for a notebook or a deck.

    >>> page_of("solutions/01_margins.ipynb")
    'solutions/01_margins.html'
    """
    return PurePosixPath(file).with_suffix(".html").as_posix()


def jupyter_anchor(heading: str) -> str:
    """What follows # in a notebook's link to a section. It works on the site too."""
    return heading.replace(" ", "-")
