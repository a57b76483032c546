"""The course's look for matplotlib charts, as settings for `matplotlib.rc_context`."""

from typing import Any

from matplotlib.rcsetup import cycler

from margin_lib.scene.shapes import COLORS

POSITIVE = COLORS["positive"]
NEGATIVE = COLORS["negative"]
ACCENT = COLORS["accent"]
GOOD = COLORS["good"]
INK = COLORS["ink"]
MUTED = COLORS["muted"]

WIDEST = 6.2  # inches. A wider chart would have to shrink too far in a narrow window.

STYLE: dict[Any, Any] = {
    "figure.figsize": (WIDEST, 3.3),
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    # Each colour has its own dashes, so that curves stay apart in grey.
    "axes.prop_cycle": cycler(
        color=[ACCENT, GOOD, INK, POSITIVE, NEGATIVE],
        linestyle=["-", "--", ":", "-.", (0, (7, 2, 1, 2, 1, 2))],
    ),
    "grid.color": COLORS["grid"],
    "lines.linewidth": 1.8,
    "legend.framealpha": 0.9,
    "legend.edgecolor": COLORS["grid"],
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}
