"""What the report says and draws, in the awkward cases too."""

import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import margin_lib as ml
from margin_lib import datasets
from margin_lib.own_data.report import pictures, wording
from tests.own_data.samples import words

pytestmark = pytest.mark.filterwarnings("error")
NOISE = np.random.default_rng(0).normal(size=(30, 200))
LINE = np.arange(12.0)[:, None]


CASES = {
    "two rows": ([[0], [2]], [0, 1], ["Yes.", "raw 1 1 1", "no evidence", "not measured"], 2),
    "one feature": (LINE, LINE[:, 0] > 5, ["raw 0.5 5.5 11", "support vectors: rows 5, 6."], 2),
    "xor": (*datasets.xor(), ["No.", "rows 1, 2 (class +1)", "w = 0.", "the score 0"], 0),
    "all constant": (
        np.ones((12, 2)),
        LINE[:, 0] > 4,
        ["Constant", "calls every row class +1", "Not clearly better", "5 errors in 12"],
        0,
    ),
    "wide noise": (NOISE, [0, 1] * 15, ["30 distinct rows in 29 dimensions, any labels"], 2),
    "one positive": (NOISE[:, :12], np.arange(30) == 0, ["weak evidence", "not measured"], 2),
    "rare": (NOISE[:, :1], NOISE[:, 0].argsort().argsort() > 25, ["The smaller class has only"], 2),
    "ties": (
        [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2]],
        [0, 0, 0, 1, 1, 1],
        ["Yes."],
        2,
    ),
    "raw uncertified": (LINE * 1e200, LINE[:, 0] > 5, ["Yes.", "raw beyond double precision"], 2),
}


@pytest.mark.parametrize(("X", "y", "phrases", "count"), CASES.values(), ids=CASES)
def test_awkward_samples(X, y, phrases, count):
    report = ml.margin_report(X, y)
    for phrase in phrases:
        assert phrase in words(report)
    assert report.html().count("<img") == count


@settings(max_examples=40, deadline=None, derandomize=True)
@given(arrays(int, st.tuples(st.integers(2, 9), st.integers(2, 4)), elements=st.integers(-2, 2)))
def test_small_tables_of_whole_numbers(cells):
    X, y = cells[:, 1:], np.append([True, False], cells[2:, 0] > 0)
    report = ml.margin_report(X, y)
    text = words(report)
    assert not re.search(r"\b(nan|inf|None)\b", text)
    assert ("Yes." in text, "No." in text) == (report.separable, not report.separable)


def test_rounding():
    assert [*map(wording.figures, (0.5, 1234.5, -4.137e-5))] == ["0.5", "1,230", "−4.14e−05"]
    assert [*map(wording.bound, (0.4599, 0.3))] == ["0.459", "0.3"]
    assert wording.bound(0.4501, "ROUND_CEILING") == "0.451"
    assert [*map(wording.percent, (0, 4e-5, 0.99999))] == ["0%", "0.004%", "over 99.9%"]


def test_the_change_in_one_feature_reaches_the_boundary():
    report = ml.margin_report([[0], [10], [30], [50], [90]], [0, 0, 1, 1, 1])
    assert "column 0 +1.000 20 " in words(report)  # The distances are 20, 10, 10, 30 and 70.


def test_the_pictures_plot_the_reports_numbers():
    X, y = datasets.iris("versicolor", "virginica")
    report = ml.margin_report(X, y)
    f = report.classifier
    distance = ((X - f.mean) / f.scale @ f.w + f.b) / np.linalg.norm(f.w)
    view, spread = pictures.draw(report, "margins").axes
    plus, minus, rings = (np.asarray(dots.get_offsets())[:, 0] for dots in view.collections)
    assert plus == pytest.approx(distance[y > 0]) and minus == pytest.approx(distance[y < 0])
    assert rings == pytest.approx(distance[report.witness > 0])
    shares, edges, _ = spread.patches[0].get_data()
    assert shares[edges[1:] <= 0].sum() == pytest.approx(np.mean(distance[y > 0] <= 0))
    reach, safe = pictures.draw(report, "radii").axes[0].lines[0].get_data()
    assert safe == pytest.approx([np.mean(y * distance > r) for r in reach])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def test_the_users_text_stays_text():
    def page(first, second, label, plus, minus, row):
        frame = pd.DataFrame({first: LINE[:, 0], second: NOISE[:12, 0], "<u>": 1})
        frame[label] = np.where(LINE[:, 0] > 5, plus, minus)
        frame.index = [f"{row}{i}" for i in range(12)]
        return Page(ml.margin_report(frame, label=label, positive=plus).html())

    names = ["<b>$x^$", "翼の長さ 🐦", "<script>&amp;", '" title="x', r"\(a\)", "</td><i>"]
    odd = page(*names)
    assert odd.tags == page(*"abcdef").tags
    assert all(name in odd.text for name in names)


def test_long_names_stay_apart_and_notes_are_shown():
    long = "a" * 500
    rows = "".join(f"{i % 3},{i % 5},{'y' if i % 3 else 'x'}\n" for i in range(12))
    content = f"Title\n{long} left,{long} right,kind\n{rows}1,,x\n".encode()
    table = ml.read_table(content, "kind", name="t.csv", missing="drop")
    text = Page(ml.margin_report(table).html()).text
    assert len(table.notes) == 2 and all(note in text for note in table.notes)
    assert "a left" in text and "a" * 61 not in text
