import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.textpath import TextPath

from margin_lib import scene
from margin_lib.scene import Area, Axes, Dots, Handle, Line, Panel, Text, layout, still, svg
from margin_lib.scene import drawing as draw
from margin_lib.scene.shapes import COLORS

AXES = Axes((-2, 2), (-1, 1), width=400)


def parse(markup):
    return ElementTree.fromstring(f"<g>{markup}</g>")


def pixels(*shapes):
    canvas = FigureCanvasAgg(still.figure([Panel(AXES, shapes)]))
    canvas.draw()
    return np.asarray(canvas.buffer_rgba()) / 255


def test_both_renderers_put_a_point_in_the_same_place():
    dot = Dots([(1, 0.5)], "good", size=6)
    left, top, width, height = layout.plot_box(AXES)
    assert (width, height) == (400, 200)
    assert (
        parse(svg.render(Panel(AXES, [dot]))["content"])[0]
        .get("d")
        .startswith(f"M{left + 300:.1f} {top + 50:.1f}")
    )
    rows, columns = np.nonzero((pixels(dot) != pixels()).any(axis=2))
    assert (columns.mean(), rows.mean()) == pytest.approx(
        (still.PAD + left + 300, still.PAD + top + 50), abs=1
    )
    assert to_hex(pixels(dot)[round(rows.mean()), round(columns.mean())]) == COLORS["good"]


def test_the_still_is_clipped_to_the_window():
    everything = Area([(-9, -9), (9, -9), (9, 9), (-9, 9)], opacity=1)
    assert (pixels(everything) != pixels()).any(axis=2).sum() == pytest.approx(400 * 200, rel=0.02)


def test_text_stays_text():
    words = '<b onload="x"> & $x^$'
    axes = Axes((0, 1), (0, 1), words, words, words)
    panel = Panel(axes, [Text((0.5, 0.5), words), Line([], label=words)])
    layers = svg.render(panel)
    assert [node.text for node in parse(layers["frame"] + layers["content"])].count(words) == 5
    FigureCanvasAgg(still.figure([panel], words)).draw()


def test_labels_step_aside_for_each_other_and_stay_in_the_window():
    shapes = [Handle("h", (0, 0)), Text((0, 0), "one"), Text((0, 0), "two"), Text((2, 1), "corner")]
    one, two, corner = layout.content(Panel(AXES, shapes))
    assert abs(one.x - two.x) > 25 or abs(one.y - two.y) > 13
    left, top, width, _ = layout.plot_box(AXES)
    assert corner.x < left + width - 20 and corner.y > top


@pytest.mark.parametrize("w", [(1, 0), (0, 1), (1, 1), (-3, 1e-9), (1e-12, 2e-12)], ids=str)
def test_a_half_plane_through_the_centre_is_half_the_window(w):
    x, y = draw.region(AXES, w, 0).T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(4)
    ends = draw.level_line(AXES, w)
    assert ends @ w == pytest.approx([0, 0], abs=1e-14) and (np.hypot(*ends.T) > 5**0.5).all()


@pytest.mark.parametrize("width", [330, 540])
@pytest.mark.parametrize("text", ["maximum margin", "minimum norm", "50% of maximum", "it"])
def test_an_entry_of_the_key_ends_before_the_next_begins(text, width):
    shapes = [scene.Line([], label=text), scene.Line([], label="next")]
    marks, _ = layout.key(scene.Panel(scene.Axes((0, 1), (0, 1), width=width), shapes))
    _, words, following, _ = marks
    end = words.x + TextPath((0, 0), text, size=words.size).get_extents().x1  # in a wide font
    assert end + 5 < following.points[0][0]


def test_the_ticks_of_a_cramped_panel_do_not_overlap():
    axes = scene.Axes((0, 30), (0, 1), width=110, height=90, yticks=(), cramped=True)
    marks = layout.frame(replace(axes, xticks=draw.decades(0, 30, every=5)))
    shown = [mark.text for mark in marks if getattr(mark, "text", "").startswith("1")]
    assert shown == ["1", "10¹⁰", "10²⁰", "10³⁰"]


def test_the_live_lab_has_the_colours_of_the_still():
    css = Path(scene.__file__).with_name("colours.css").read_text(encoding="utf-8")
    assert dict(re.findall(r"--margin-(\w+):.*(#\w{6})", css.split("}")[0])) == COLORS
