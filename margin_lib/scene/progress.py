"""A progress bar that leaves nothing behind in the notebook."""

from collections.abc import Collection, Iterator
from typing import TypeVar

import ipywidgets
from IPython.display import DisplayHandle

from margin_lib.scene.outputs import view_of

Item = TypeVar("Item")


def progress(items: Collection[Item], label: str = "Working") -> Iterator[Item]:
    """Loop over `items` with a bar. Use it for work that takes more than about two seconds."""
    bar = ipywidgets.IntProgress(max=100, description=label, style={"description_width": "auto"})
    output = DisplayHandle()
    output.display(view_of(bar), raw=True)
    try:
        for done, item in enumerate(items, start=1):
            yield item
            bar.value = 100 * done // len(items)
    finally:
        output.update({"text/plain": ""}, raw=True)
        bar.close()
