"""Charts and tables for a notebook."""

import re
from collections.abc import Iterable, Sequence

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import ArrayLike

from margin_lib.scene import grid
from margin_lib.scene.drawing import number, pair
from margin_lib.scene.shapes import COLORS
from margin_lib.scene.still import publish
from margin_lib.scene.style import INK, NEGATIVE, POSITIVE, STYLE, WIDEST


def use_course_style() -> None:
    """Give the course's look to every matplotlib chart from now on."""
    plt.rcParams.update(STYLE)


def show(caption: str) -> None:
    """Like plt.show(), with a caption that also serves those who cannot see the chart."""
    figure = plt.gcf()
    figure.set_figwidth(min(figure.get_figwidth(), WIDEST))
    bbox = "standard"
    if not figure.get_layout_engine():  # Without the course's style, labels could be cut off.
        figure.tight_layout()
        bbox = "tight"
    with plt.rc_context({"savefig.bbox": bbox}):
        publish(figure, caption)
    plt.close()


def show_digits(images: ArrayLike, titles: Sequence[str], caption: str) -> None:
    """A row of 8 x 8 images, from blank at 0 to full ink at 16."""
    size = min(1.7, WIDEST / len(titles))
    figure = plt.figure(figsize=(size * len(titles), size + 0.35), layout="constrained")
    row = figure.subplots(1, len(titles), squeeze=False)
    for axes, image, title in zip(row[0], np.reshape(images, (-1, 8, 8)), titles, strict=True):
        axes.imshow(image, cmap="gray_r", vmin=0, vmax=16)
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color=COLORS["grid"])
        axes.set_title(title, loc="center", fontweight="normal", fontsize=STYLE["axes.titlesize"])
    show(caption)


def plot_weights(axes: Axes, w: ArrayLike, title: str) -> None:
    """64 weights as an image, blue if positive and orange if negative. Heavy ones show a sign."""
    image = np.reshape(w, (8, 8)) / np.abs(w).max()
    colours = LinearSegmentedColormap.from_list("classes", [NEGATIVE, "white", POSITIVE])
    axes.imshow(image, cmap=colours, vmin=-1, vmax=1)
    for marker, heavy in ("+", image > 0.25), ("_", image < -0.25):
        rows, columns = np.nonzero(heavy)
        axes.scatter(columns, rows, marker=marker, color=INK, s=24, linewidths=0.9)
    axes.set(xticks=[], yticks=[], title=title)
    axes.spines[:].set_visible(True)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], decimals: int = 3) -> None:
    """Show rows of plain text, numbers and vectors. Floats are rounded to `decimals` places."""

    def text(value: object) -> str:
        if isinstance(value, float | np.floating):
            return number(float(value), decimals)
        if isinstance(value, np.ndarray):
            return pair(value, decimals)
        return re.sub(r"^-(?=\d)", "−", str(value))

    cells = [[text(value) for value in row] for row in [header, *rows]]
    display({"text/html": grid.as_html(cells), "text/plain": grid.as_text(cells)}, raw=True)
