"""Lesson 9: gradient descent on the logistic loss, followed in logarithmic time."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.linalg import norm
from numpy.typing import ArrayLike

import margin_lib as ml
from margin_lib.inputs import Array
from margin_lib.scene import (
    Area,
    Arrow,
    Axes,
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
    edits,
)
from margin_lib.scene import drawing as draw

ETA = 0.02
PLAIN = 3  # steps are taken one by one up to t = 10^PLAIN, and the flow takes over from there
LAST = 30
TARGET = 0.99
MOST_FLOW_STEPS = 100_000  # the lesson's longest flow takes about 1,000
STARTS: dict[str, Point] = {"A": (0.0, 0.0), "B": (0.5, 3.0), "C": (-1.5, 3.0)}

PLANE = Axes((-3, 3), (-3, 3), title="The boundary after t steps", step=0.1)
CHART = Axes(
    (0, LAST),
    (-3, 0.5),
    "steps t",
    "relative gap, 1 − γ(w)/γ*",
    "The gap to the maximum margin",
    height=330,
    xticks=draw.decades(0, LAST, every=5),
    yticks=((0, "100%"), (-1, "10%"), (-2, "1%"), (-3, "0.1%")),
)


def lopsided_sample() -> tuple[Array, Array]:
    """Most points lie along one diagonal, but the best boundary is the horizontal axis."""
    positives = [(-0.5, 0.6), (1.5, 1), (1.9, 1.4), (2.4, 1.1), (2, 0.9), (2.3, 1.8), (1.3, 1.6)]
    negatives = [(-1.8, -0.6), (-2.4, -1), (-1.4, -1.2), (-2, -1.6), (0.9, -1.8)]
    return np.array(positives + negatives), np.repeat([1.0, -1.0], [7, 5])


def coefficients(Z: Array, w: Array) -> Array:
    """a_i = 1 / (1 + exp(m_i)), without overflow. The negative gradient is sum_i a_i z_i."""
    return np.exp(-np.logaddexp(0, Z @ w))


def descend(Z: Array, start: ArrayLike, steps: int) -> Array:
    """Plain gradient descent with learning rate ETA. Row t is w after t steps."""
    path = [np.asarray(start, dtype=float)]
    scaled = ETA * Z
    for _ in range(steps):
        path.append(path[-1] + coefficients(Z, path[-1]) @ scaled)
    return np.array(path)


def flow(Z: Array, w: ArrayLike, powers: ArrayLike) -> Array:
    """Gradient flow, dw/dt = ETA sum_i a_i z_i, from w at t = 10^powers[0]. One row a power.

    It approximates gradient descent once the steps are small. In s = ln t the right-hand side
    gains a factor t. On a separable sample it then stays of order 1, so the classical
    Runge-Kutta method needs only a few steps for each power of ten.
    """

    def rates(s: float, w: Array) -> Array:
        return ETA * np.exp(s - np.logaddexp(0, Z @ w))

    s, *stops = np.log(10) * np.asarray(powers, dtype=float)
    if (np.diff([s, *stops]) < 0).any():
        raise ValueError("powers must be in increasing order.")
    w = np.asarray(w, dtype=float)
    path = [w]
    squared_lengths = (Z**2).sum(axis=1)
    steps = 0
    for stop in stops:
        while s < stop:
            steps += 1
            if steps > MOST_FLOW_STEPS:
                raise ArithmeticError("The flow could not be followed. Is the sample separable?")
            now = rates(s, w)
            # This sum bounds the Jacobian's eigenvalues, so a step of its inverse is stable.
            h = min(stop - s, 1 / max(1, now @ squared_lengths))
            k1 = now @ Z
            k2 = rates(s + h / 2, w + h / 2 * k1) @ Z
            k3 = rates(s + h / 2, w + h / 2 * k2) @ Z
            k4 = rates(s + h, w + h * k3) @ Z
            s = s + h
            w = w + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        path.append(w)
    return np.array(path)


def three_starts() -> Scene:
    X, y = lopsided_sample()
    panels: list[Panel] = []
    slopes = []
    for name, start in STARTS.items():
        w = descend(y[:, None] * X, start, 30)[-1]
        slopes.append(draw.number(-w[0] / w[1], 2))
        title = f"{name}:  from {draw.exact_pair(start)}"
        axes = Axes(PLANE.xlim, PLANE.ylim, title=title, width=200)
        panels.append(Panel(axes, draw.classifier(axes, w) + draw.sample(X, y, size=5)))
    return Scene(
        panels,
        "Thirty steps of gradient descent from three starting vectors give three different lines "
        f"through the origin, with slopes {', '.join(slopes)}. Each separates the twelve points.",
    )


def _shares(Z: Array, w: Array) -> Array:
    a = coefficients(Z, w)
    return a / a.sum()


def _discs(X: Array, shares: Array) -> list[Shape]:
    """Behind each point, a disc whose visible area is its share of the coefficients."""
    discs = [
        Dots(x, "accent", size=float(np.sqrt(25 + 700 * share)), opacity=0.3)
        for x, share in zip(X, shares, strict=True)
    ]
    return [Dots([], "accent", size=6, opacity=0.3, label="share of the aᵢ"), *discs]


LONGEST = 5
LOW_LOSS = 0.1
DATA_SPACE = Axes(PLANE.xlim, PLANE.ylim, title="Data space")
WEIGHT_SPACE = Axes((-4, 5), (-2, 7), "w₁", "w₂", "Weight space", step=0.1)


@dataclass(frozen=True)
class BoundedWeights:
    w: Point = (3.0, 3.0)


def loss_scene(state: BoundedWeights) -> Scene:
    X, y = lopsided_sample()
    Z = y[:, None] * X
    w = np.array(state.w)
    loss = np.logaddexp(0, -Z @ w).sum()
    shares = _shares(Z, w)
    downhill = shares @ Z / norm(shares @ Z)
    data = [*draw.classifier(DATA_SPACE, w), *_discs(X, shares), *draw.sample(X, y, size=5)]
    weights: list[Shape] = [
        Area(draw.region(WEIGHT_SPACE, Z, 0), "good", 0.12, "separators"),
        Line(draw.ball((0, 0), LONGEST), "muted", 1.5, dashed=True, label=f"‖w‖ = {LONGEST}"),
        Line([(0, 0), state.w], "muted", 1),
        Arrow(w, w + 1.5 * downhill, "ink"),
        Text(w + 1.5 * downhill, "−∇L", side=(downhill[0], downhill[1])),
        Handle("w", state.w, description="the weight vector"),
    ]
    readout = f"w = {draw.pair(w, 1)},  ‖w‖ = {norm(w):.2f},  total loss {loss:.3f}\n"
    if w.any():
        best = ml.hard_margin(X, y, intercept=False).margin
        margin = ml.sample_margin(X, y, w)
        readout += f"margin {draw.number(margin)}, where the maximum is {best:.1f}"
    else:
        readout += "w = 0 has no boundary."
    success = (
        "You lowered only the loss, and the margin is now over 80% of the maximum. With the "
        "length limited, a low loss needs a boundary that is far from the nearest points."
    )
    return Scene(
        [Panel(DATA_SPACE, data), Panel(WEIGHT_SPACE, weights)],
        f"The twelve points and the boundary of w. The point {draw.exact_pair(X[shares.argmax()])} "
        f"has the largest share of the coefficients, {shares.max():.0%}. In weight space, an "
        f"arrow from w shows the direction of the next step, {draw.pair(downhill)}.",
        readout,
        goal=f"bring the loss below {LOW_LOSS}. You cannot drag w outside the circle.",
        success=success if round(loss, 3) < LOW_LOSS else "",
    )


def move_weights(_: BoundedWeights, __: str, to: Point) -> BoundedWeights:
    return BoundedWeights(edits.within_circle(to, LONGEST))


def lower_the_loss() -> Lab[BoundedWeights]:
    return Lab(loss_scene, BoundedWeights(), move=move_weights)


@dataclass(frozen=True)
class Clock:
    start: Point = (0.0, 0.0)
    power: int = 2  # t = 10^power


@lru_cache(maxsize=64)
def trajectory(start: Point) -> tuple[Array, Array, Array]:
    """Values of log10 t that include every whole one, with w and gamma(w) / gamma_* at each."""
    X, y = lopsided_sample()
    Z = y[:, None] * X
    early = np.unique(np.logspace(0, PLAIN, 8 * PLAIN + 1).round().astype(int))
    late = np.arange(PLAIN, LAST + 0.1, 0.5)
    path = descend(Z, start, early[-1])[early]
    path = np.vstack([path, flow(Z, path[-1], late)[1:]])
    lengths = np.maximum(norm(path, axis=1), 1e-300)
    fractions = (path @ Z.T).min(axis=1) / lengths / ml.hard_margin(X, y, intercept=False).margin
    return np.concatenate([np.log10(early), late[1:]]), path, fractions


def clock_scene(state: Clock) -> Scene:
    X, y = lopsided_sample()
    powers, path, fractions = trajectory(state.start)
    now = int(abs(powers - state.power).argmin())
    w = path[now]
    margins = y * (X @ path[now])
    shares = _shares(y[:, None] * X, w)

    best = ml.hard_margin(X, y, intercept=False)
    plane: list[Shape] = [
        *draw.classifier(PLANE, w),
        Line(draw.level_line(PLANE, best.w), "good", 1.8, dashed=True, label="maximum margin"),
        *_discs(X, shares),
        *draw.sample(X, y, size=5),
        Handle("start", state.start, "ink", description="the starting vector"),
        Text(state.start, "start", side=(-1, -1)),
    ]

    curve = np.column_stack([powers, np.log10(np.clip(1 - fractions, 1e-3, 3))])
    so_far = powers <= state.power
    chart: list[Shape] = [
        Line([(0, np.log10(1 - TARGET)), (LAST, np.log10(1 - TARGET))], "muted", 1.2),
        Line(curve[so_far & (powers <= PLAIN)], "accent", 2.5, label="gradient descent"),
        Line(curve[so_far & (powers >= PLAIN)], "accent", 1.8, dashed=True, label="gradient flow"),
        Dots(curve[now], "ink", "circle", 5),
    ]

    answer = int(powers[fractions < TARGET].max()) + 1
    loss = np.logaddexp(0, -margins).sum()
    method = "flow" if state.power > PLAIN else "descent"
    if state.power == answer:
        status = f"From here on the gap stays below {1 - TARGET:.0%}."
    elif state.power > answer:
        status = f"The gap was already below {1 - TARGET:.0%} at the previous t."
    elif fractions[now] >= TARGET:
        status = f"The gap rises above {1 - TARGET:.0%} again later."
    else:
        status = f"The gap is still above {1 - TARGET:.0%}."
    success = (
        f"The gap passes {1 - TARGET:.0%} between {_ten_to(answer - 1)} and "
        f"{_ten_to(answer)} steps. Now drag the start, and see whether that changes."
    )
    return Scene(
        [Panel(PLANE, plane), Panel(CHART, chart)],
        "The boundary, with a disc that shows each point's share of the coefficients. A chart of "
        "the relative gap to the maximum margin against the number of steps, on logarithmic axes. "
        f"The gap is {1 - fractions[0]:.1%} after one step, and {1 - fractions[now]:.1%} now.",
        f"t = {_ten_to(state.power)}, by gradient {method}:  w = {draw.pair(w)},  loss {loss:.2g}\n"
        f"The support vectors have {shares[best.support].sum():.0%} of the sum of the aᵢ.\n"
        f"Relative gap {100 * (1 - fractions[now]):.4g}%. {status}",
        goal=f"slide to the smallest t after which the gap stays below {1 - TARGET:.0%}.",
        success=success if state.power == answer else "",
    )


def _ten_to(power: int) -> str:
    return draw.decades(power, power)[0][1]


def scrub_time() -> Lab[Clock]:
    return Lab(clock_scene, Clock(), [Slider("power", "log₁₀ t", range(LAST + 1), play=True)])
