import io
from base64 import b64decode

import matplotlib.pyplot as plt

from margin_lib.scene import charts, still


def test_without_the_course_style_a_legend_beside_a_chart_is_not_cut_off(monkeypatch):
    outputs = []
    monkeypatch.setattr(still, "display", lambda data, **_: outputs.append(data))
    with plt.style.context("default"):
        plt.colorbar(plt.imshow([[0, 1], [1, 0]]), location="bottom")
        plt.plot([0, 1], label="a rather long name for a curve")
        plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
        charts.show("A line.")
    pixels = plt.imread(io.BytesIO(b64decode(outputs[0]["image/png"])))
    assert (pixels[:, [0, -1]] == 1).all() and (pixels[[0, -1]] == 1).all()
