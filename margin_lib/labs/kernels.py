"""Lesson 11: the maximum margin in a kernel's feature space, drawn in the plane of the data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from math import inf, isinf
from typing import Any

import numpy as np
from contourpy import contour_generator

import margin_lib as ml
from margin_lib.inputs import Array
from margin_lib.labs.fitting import ONE_CLASS, ROUNDING, zero_weights
from margin_lib.scene import (
    Area,
    Axes,
    Button,
    Choice,
    Dots,
    Handle,
    Lab,
    Line,
    Panel,
    Point,
    Scene,
    Shape,
    Slider,
    Text,
)
from margin_lib.scene import drawing as draw
from margin_lib.scene.controls import Control
from margin_lib.solvers.results import KernelMargin


def squared_distances(A: Array, B: Array) -> Array:
    """|a - b|^2 for each row a of A and b of B. Subtracting first makes it exactly 0 at a = b."""
    total = np.zeros((len(A), len(B)))
    for a, b in zip(A.T, B.T, strict=True):
        total += np.subtract.outer(a, b) ** 2
    return total


# Each is applied to x / sigma, so the width is the unit in which the points are measured.
KERNELS: dict[str, Callable[[Array, Array], Array]] = {
    "linear": lambda A, B: A @ B.T,
    "quadratic": lambda A, B: (1 + A @ B.T) ** 2,
    "Gaussian": lambda A, B: np.exp(-squared_distances(A, B) / 2),
}
WIDTHS = (0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0)
PENALTIES = (0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0, inf)
PLANE = Axes((-3.3, 3.3), (-2.2, 2.2), width=465, step=0.1)
OPENING = {"Curve 1": 0.1, "Curve 2": 0.5, "Curve 3": 5.0}


def disc_and_ring(n: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Positives uniform on the disc |x| <= 0.9, in turn with negatives on 1.4 <= |x| <= 2."""
    y = np.resize([1.0, -1.0], n)
    return _points_for(y, rng), y


def independent_sample(n: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The same disc and ring, with a coin for each label, so that the points are i.i.d."""
    y = rng.choice([1.0, -1.0], n)
    return _points_for(y, rng), y


def _points_for(y: Array, rng: np.random.Generator) -> Array:
    n = len(y)
    radius = np.sqrt(np.where(y > 0, rng.uniform(0, 0.9**2, n), rng.uniform(1.4**2, 2**2, n)))
    angle = rng.uniform(0, 2 * np.pi, n)
    return radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])


def forty_points() -> tuple[Array, Array]:
    """The sample of the opening picture."""
    return disc_and_ring(40, np.random.default_rng(0))


@dataclass(frozen=True, eq=False)
class Setting:
    X: Array
    y: Array
    kernel: str = "Gaussian"
    sigma: float = 1.0
    C: float = inf

    @property
    def hard(self) -> bool:
        return isinf(self.C)

    def against_sample(self, points: Array) -> Array:
        """k(x, x_i), with a row for each x in `points`."""
        return KERNELS[self.kernel](points / self.sigma, self.X / self.sigma)

    def fit(self) -> KernelMargin:
        C = None if self.hard else self.C
        return ml.kernel_margin(self.against_sample(self.X), self.y, intercept=True, C=C)

    def scores(self, fit: KernelMargin, points: Array) -> Array:
        used = fit.alpha != 0  # the other points add nothing, and would take most of a frame's time
        support = replace(self, X=self.X[used], y=self.y[used])
        return support.against_sample(points) @ (fit.alpha[used] * support.y) + fit.b


def curves(axes: Axes, setting: Setting, fit: KernelMargin) -> tuple[list[Shape], Array]:
    """The two sides, the band |f| <= 1 and the boundary as shapes, and the boundary's points."""
    step = min(0.05, setting.sigma / 4)
    across, up = (np.arange(a - step / 2, b + step, step) for a, b in (axes.xlim, axes.ylim))
    grid = np.stack(np.meshgrid(across, up), axis=-1)
    f = setting.scores(fit, grid.reshape(-1, 2)).reshape(grid.shape[:2])
    contours: Any = contour_generator(across, up, f, line_type="Separate", fill_type="OuterOffset")

    def between(low: float, high: float) -> Array:
        polygons = zip(*contours.filled(low, high), strict=True)
        return draw.joined(part for points, at in polygons for part in np.split(points, at[1:-1]))

    boundary = draw.joined(contours.lines(0))
    return [
        Area(between(0, inf), "positive", 0.07),
        Area(between(-inf, 0), "negative", 0.07),
        Area(between(-1, 1), "muted", 0.14),
        Line(draw.joined(contours.lines(-1) + contours.lines(1)), "muted", 1.2, dashed=True),
        Line(boundary),
    ], boundary


def _distance(X: Array, curve: Array) -> float:
    """From the nearest row of X to a path in which a row of NaN lifts the pen."""
    steps = np.diff(curve, axis=0)
    lengths = (steps**2).sum(axis=1)
    real = lengths > 0
    offsets = X[:, None] - curve[:-1][real]
    steps = steps[real]
    along = np.clip((offsets * steps).sum(axis=2) / lengths[real], 0, 1)
    return float(np.linalg.norm(offsets - along[..., None] * steps, axis=2).min(initial=inf))


def room_in_the_plane(X: Array, y: Array, sigma: float) -> float:
    """How near the Gaussian hard margin's boundary comes to a point, read off the picture."""
    setting = Setting(X, y, sigma=sigma)
    return _distance(X, curves(PLANE, setting, setting.fit())[1])


def three_widths() -> Scene:
    X, y = forty_points()
    panels: list[Panel] = []
    for name, sigma in OPENING.items():
        axes = Axes((-2.3, 2.3), (-2.3, 2.3), title=name, width=200)
        setting = Setting(X, y, sigma=sigma)
        shapes, _ = curves(axes, setting, setting.fit())
        panels.append(Panel(axes, shapes + draw.sample(X, y, size=3.5)))
    return Scene(
        panels,
        "Positive points in a disc and negative points in a ring round it, with three curved "
        "boundaries and their bands. The first stays close to the positive points, "
        "the second is a rounded square, and the third is nearly a circle.",
    )


def lift_picture() -> Scene:
    x = np.array([-2, -1.5, -0.6, 0.1, 0.7, 1.4, 1.9])
    y = np.where(abs(x) < 1, 1.0, -1.0)
    lifted = np.column_stack([x, x**2])
    fit = ml.hard_margin(lifted, y, intercept=True)
    axes = Axes((-3.4, 3.4), (-0.6, 4.4), "x", "x²", width=380)
    t = np.linspace(-2.2, 2.2, 45)
    roots = np.roots([fit.w[1], fit.w[0], fit.b])
    on_the_line = np.column_stack([x, 0 * x])
    shapes = [
        *draw.classifier(axes, fit.w, fit.b, fit.margin),
        Line(np.column_stack([t, t**2]), "muted", 1),
        Line(draw.segments(on_the_line, lifted), "muted", 0.8, dashed=True),
        *draw.sample(on_the_line, y, size=5, opacity=0.45),
        *draw.sample(lifted, y),
        Line(draw.segments(np.c_[roots, roots**2], np.c_[roots, 0 * roots]), "ink", 1),
        Dots(np.c_[roots, 0 * roots], "ink", "diamond", label="the boundary, back on the x axis"),
    ]
    return Scene(
        [Panel(axes, shapes)],
        "No threshold on the x axis separates the faint points. Mapped onto the parabola, they "
        "are separated by a line, which meets the parabola at "
        f"x = {draw.number(roots.min(), 2)} and x = {draw.number(roots.max(), 2)}.",
    )


def _no_boundary(heading: str) -> list[Shape]:
    return [
        Area(draw.region(PLANE, [], []), "muted", 0.1),
        Text((PLANE.xlim[0], PLANE.ylim[1]), heading, side=(1, -1), size=14),
    ]


def _outcome(setting: Setting, contradictory: bool) -> tuple[list[Shape], Array, str]:
    """What goes under the points, the support vectors, and the readout."""
    X = setting.X
    y = setting.y
    nothing = np.empty((0, 2))
    if len(set(y)) == 1:
        return [], nothing, ONE_CLASS
    if contradictory and setting.hard:
        reason = "Not separable: two points in the same place have opposite labels."
        return _no_boundary("not separable"), nothing, reason
    try:
        fit = setting.fit()
    except (ml.NotSeparable, ml.Uncertified) as error:
        if setting.kernel == "Gaussian" and setting.hard:
            reason = "A separator exists, but its margin is too small to compute."
        elif isinstance(error, ml.NotSeparable):
            curve = "line" if setting.kernel == "linear" else "curve of degree 2"
            reason = f"Not separable: no {curve} has the classes on opposite sides."
            return _no_boundary("not separable"), nothing, reason
        else:
            reason = "Rounding error is too large to settle this arrangement."
        readout = f"More than 16 digits are needed. {reason}\nChange the width, or lower C."
        return _no_boundary("too few digits to draw the boundary"), nothing, readout
    if isinf(fit.margin):
        return [], X[fit.support], zero_weights(fit.b)

    shapes, boundary = curves(PLANE, setting, fit)
    errors = np.count_nonzero(y * setting.scores(fit, X) <= 0)
    distance = _distance(X, boundary)
    name = "margin" if setting.hard else "half-width"
    readout = (
        f"In feature space: {name} {fit.margin:.3g}, with {errors} of {len(y)} points in error"
    )
    if distance < inf:
        readout += f"\nIn input space: the boundary is about {distance:.2f} from the nearest point"
    else:
        readout += "\nIn input space: the whole picture is given one label"
    return shapes, X[fit.support], readout


def kernel_scene(state: Setting) -> Scene:
    X = state.X
    y = state.y
    contradictory = bool((squared_distances(X[y > 0], X[y < 0]) < ROUNDING**2).any())
    shapes, support, readout = _outcome(state, contradictory)
    goal_settings = state.kernel == "Gaussian" and state.hard
    if not goal_settings:
        readout += "\nFor the goal, choose the Gaussian kernel and set C to hard."
    points = draw.draggable_sample(X, y, size=6 if len(y) <= 60 else 4)
    success = (
        "No function has two signs at one point. This is the only way to meet the goal: "
        "move either point by any distance, and a separator exists again."
    )
    return Scene(
        [Panel(PLANE, [*shapes, draw.circled(support, label="support vector"), *points])],
        f"{np.sum(y > 0)} positive and {np.sum(y < 0)} negative points, with the curved boundary "
        f"and band of a kernel classifier. {len(support)} are support vectors.",
        readout,
        goal="make a sample that the Gaussian kernel, with a hard margin, cannot separate.",
        success=success if contradictory and goal_settings else "",
    )


def shuffle(state: Setting) -> Setting:
    """The labels in another order. It depends on the present order, so a lab can be replayed."""
    rng = np.random.default_rng([1, *(state.y > 0).tolist()])
    return replace(state, y=rng.permutation(state.y))


def curved_boundary() -> Lab[Setting]:
    disc = [(0, 0.1), (0.7, 0.2), (0.3, 0.8), (-0.4, 0.6), (-0.8, 0), (-0.3, -0.6), (0.4, -0.5)]
    disc += [(1.1, -0.4), (-1.1, 0.6)]
    ring = [(2.0, 0.5), (1.3, 1.4), (0.1, 1.8), (-1.2, 1.6), (-2.2, 0.9), (-1.9, -0.3)]
    ring += [(-1.2, -1.3), (0, -1.7), (1.3, -1.5), (2.3, -0.6), (2.7, 1.3), (-2.6, -1.2)]
    start = Setting(np.array(disc + ring, dtype=float), np.repeat([1.0, -1.0], [9, 12]))
    controls: list[Control] = [
        Choice("kernel", "kernel", {name: name for name in KERNELS}),
        Slider("sigma", "width σ", WIDTHS),
        Slider("C", "C", PENALTIES, lambda C: "hard" if isinf(C) else f"{C:g}"),
    ]
    return Lab(kernel_scene, start, [*controls, Button("Shuffle labels", shuffle)], editable=True)


BUMP_WIDTH = 0.5
SHORT = 1.6
TWO_INPUTS = np.array([-0.5, 0.5])
TWO_LABELS = np.array([1.0, -1.0])
GRAPH = Axes((-2, 2), (-2.6, 2.6), "x", "h(x)", width=520, height=330, step=0.05)


@dataclass(frozen=True)
class Terms:
    """The centre and the coefficient of each term of h. The first two centres cannot move."""

    first: Point = (-0.5, 0.5)
    second: Point = (0.5, -0.5)
    extra: Point = (-1.1, 1.5)


def _bumps(at: Array, centres: Array) -> Array:
    return KERNELS["Gaussian"](at[:, None] / BUMP_WIDTH, centres[:, None] / BUMP_WIDTH)


def function_scene(state: Terms) -> Scene:
    centres, c = np.transpose([state.first, state.second, state.extra])
    K = _bumps(centres, centres)
    scores = K[:2] @ c
    length = np.sqrt(max(c @ K @ c, 0))
    projection = np.linalg.solve(K[:2, :2], scores)  # the coefficients of v
    projected_length = np.sqrt(projection @ scores)

    grid = np.linspace(*GRAPH.xlim, 121)
    terms = _bumps(grid, centres) * c
    each_term = draw.joined(np.column_stack([grid, term]) for term in terms.T)
    v = _bumps(grid, TWO_INPUTS) @ projection
    targets = np.column_stack([TWO_INPUTS, TWO_LABELS])
    shapes: list[Shape] = [
        Line(
            draw.segments(targets, targets * (1, 3)),
            "good",
            9,
            opacity=0.3,
            label="h must pass here",
        ),
        Line(each_term, "accent", 1, opacity=0.7, label="terms"),
        Line(np.column_stack([grid, v]), "muted", 2, dashed=True, label="v"),
        Line(np.column_stack([grid, terms.sum(axis=1)]), "ink", 2.5, label="h"),
        *draw.sample(targets * (1, 0), TWO_LABELS),
        Handle("first", state.first, description="the term at the positive point", moves="y"),
        Handle("second", state.second, description="the term at the negative point", moves="y"),
        Handle("extra", state.extra, description="the extra term"),
        Text(state.extra, "extra", "accent", side=(-1, 1)),
    ]
    fits = (np.round(TWO_LABELS * scores, 2) >= 1).all()
    success = (
        "The extra term gained you nothing. Wherever you put it, v has the same two scores as h, "
        "and is never longer. The shortest function has the coefficients 1.16, −1.16 and 0."
    )
    return Scene(
        [Panel(GRAPH, shapes)],
        f"The graph of h, a sum of three Gaussian terms centred at {draw.pair(centres)}, with the "
        f"coefficients {draw.pair(c)}. The dashed function v has no extra term, and meets h at "
        "both training points.",
        f"h(−0.5) = {draw.number(scores[0], 2)},  h(0.5) = {draw.number(scores[1], 2)}\n"
        f"‖h‖ = {length:.2f},  ‖v‖ = {projected_length:.2f}",
        goal=f"make h(−0.5) ≥ 1 and h(0.5) ≤ −1, with ‖h‖ at most {SHORT}.",
        success=success if fits and round(length, 2) <= SHORT else "",
    )


def shortest_function() -> Lab[Terms]:
    return Lab(function_scene, Terms())


WIDE_MARGIN = 0.42
SHADES = 10
SQUARE = Axes((-2.5, 2.5), (-2.5, 2.5), title="Input space", step=0.1)


def _gram_panel(K: Array, y: Array) -> Panel:
    """K as shaded squares, with the positive points first."""
    n = len(y)
    positives = int(np.sum(y > 0))
    order = np.argsort(-y, kind="stable")
    shades = np.rint(SHADES * K[np.ix_(order, order)])
    corners = np.array([(0, 0), (1, 0), (1, -1), (0, -1)])
    shapes: list[Shape] = []
    for shade in range(1, SHADES + 1):
        squares = [corners + (j, n - i) for i, j in np.argwhere(shades == shade)]
        label = "Kᵢⱼ = 1" if shade == SHADES else ""
        shapes.append(Area(draw.joined(squares), "accent", 0.9 * shade / SHADES, label))
    between = draw.segments(
        [(positives, 0), (0, n - positives)], [(positives, n), (n, n - positives)]
    )
    across = ((positives / 2, "+"), ((n + positives) / 2, "−"))
    down = tuple((n - at, sign) for at, sign in across)
    axes = Axes((0, n), (0, n), "point j", "point i", "Gram matrix", xticks=across, yticks=down)
    return Panel(axes, [*shapes, Line(between, "ink", 1)])


def similarity_scene(state: Setting) -> Scene:
    X = state.X
    y = state.y
    K = state.against_sample(X)
    same_class = np.outer(y, y) > 0
    within = K[same_class & ~np.eye(len(y), dtype=bool)].mean()
    between = K[~same_class].mean()
    chance = len(y) ** -0.5
    try:
        fit = state.fit()
    except (ml.NotSeparable, ml.Uncertified):
        shapes: list[Shape] = []
        margin = 0.0
        readout = "Points of opposite classes are too close together to find a margin."
    else:
        shapes, _ = curves(SQUARE, state, fit)
        margin = round(fit.margin, 3)
        readout = f"margin {margin:.3f}, which is {margin / chance:.2f} times 1/√n = {chance:.3f}"
    success = (
        "The points of each class are now similar to each other, and not to the other class. "
        "Shuffle the labels, and see how much of this margin is left."
    )
    return Scene(
        [Panel(SQUARE, shapes + draw.draggable_sample(X, y)), _gram_panel(K, y)],
        "Six positive and six negative points with their boundary, and their Gram matrix. "
        f"Its diagonal is 1. The mean of its other entries is {within:.2f} within a class, and "
        f"{between:.2f} between the classes.",
        readout,
        goal=f"raise the margin to {WIDE_MARGIN} or more.",
        success=success if margin >= WIDE_MARGIN else "",
    )


def beat_random_labels() -> Lab[Setting]:
    positives = [(-1.9, 1.0), (-1.0, 1.5), (-1.1, 0.2), (-2.0, -0.4), (-1.2, -1.1), (1.9, 0.3)]
    negatives = [(1.0, 1.2), (2.0, 1.5), (0.9, -0.1), (1.9, -0.9), (1.0, -1.4), (-0.2, 0.7)]
    start = Setting(np.array(positives + negatives), np.repeat([1.0, -1.0], 6), sigma=0.2)
    widths = [sigma for sigma in WIDTHS if sigma <= 3]
    controls: list[Control] = [
        Slider("sigma", "width σ", widths),
        Button("Shuffle labels", shuffle),
    ]
    return Lab(similarity_scene, start, controls)


def plot_margins(by_width: Mapping[float, Point], by_size: Mapping[int, float], n: int) -> None:
    """Chart {sigma: (true, shuffled)} for n points, and {n: true}, beside 1 / sqrt(n)."""
    import matplotlib.pyplot as plt

    _, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3), sharey=True)
    true, shuffled = np.transpose(list(by_width.values()))
    left.semilogx(list(by_width), true, marker="o", ms=3, label="true labels")
    left.semilogx(list(by_width), shuffled, marker="s", ms=3, label="shuffled labels")
    left.axhline(n**-0.5, color="grey", linestyle=":", label=r"$1 / \sqrt{n}$")
    left.set(xlabel=r"width $\sigma$", ylabel="margin in feature space", title=f"n = {n}")
    left.legend(loc="upper left")
    sizes = np.array(list(by_size))
    right.semilogx(sizes, list(by_size.values()), marker="o", ms=3)
    right.semilogx(sizes, sizes**-0.5, color="grey", linestyle=":")
    right.set(
        xlabel="sample size $n$", title="σ = 0.5", ylim=(0, 1.4 * max(*true, *by_size.values()))
    )
    for chart, ticks in (left, [0.02, 0.1, 0.5, 1]), (right, sizes.tolist()):
        chart.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        chart.minorticks_off()
