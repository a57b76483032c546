"""Where a notebook, and each of its sections, is found."""

from pathlib import PurePosixPath
from urllib.parse import quote


def page_of(file: str) -> str:
    """The site's page for a notebook or a deck.

    >>> page_of("solutions/01_margins.ipynb")
    'solutions/01_margins.html'
    """
    return PurePosixPath(file).with_suffix(".html").as_posix()


def jupyter_anchor(heading: str) -> str:
    """What follows # in a notebook's link to a section. It works on the site too."""
    return heading.replace(" ", "-")


def fragment(heading: str) -> str:
    """The end of a link to a section. MyST would not decode the signs that are left as they are.

    >>> fragment("Noise, again (optional)")
    '#Noise,-again-%28optional%29'
    """
    return "#" + quote(jupyter_anchor(heading), safe=",;:?/@&=+")
