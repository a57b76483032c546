"""Lesson 13: minimum-norm least squares, as the number of features passes the number of points."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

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
)
from margin_lib.scene import drawing as draw

INPUTS = (0.05, 0.2, 0.32, 0.4, 0.43, 0.68, 0.81, 0.94)
NOISE = np.array([0.2, -0.25, 0.15, -0.2, 0.25, -0.2, 0.2, -0.15])
NOISE_VARIANCE = 0.04  # of a new point
N = len(INPUTS)
SIZES = (*range(1, 13), 15, 20, 30, 50, 100)
GRID = (np.arange(250) + 0.5) / 250  # the new inputs that the risk is averaged over
GOAL = 0.15  # the risk to get below at p = n
NEGLIGIBLE = 1e-13  # a singular value this small beside the largest is a rounded 0

CURVE = Axes((0, 1), (-3, 3), "input x", "target y", width=310, height=250, step=0.01)
RISKS = Axes(
    (-0.08, 2.08),
    (-1.5, 1.2),
    "number of features p",
    "risk",
    "The risk for each p",
    width=310,
    height=250,
    xticks=tuple((float(np.log10(p)), str(p)) for p in (1, 2, 4, 8, 20, 50, 100)),
    yticks=draw.decades(-1, 1),
)


def true_curve(x: ArrayLike) -> Array:
    return np.sin(2 * np.pi * np.asarray(x))


def sample(inputs: ArrayLike = INPUTS) -> tuple[Array, Array]:
    """The inputs and their targets. Each point keeps its own noise wherever it is put."""
    return np.array(inputs), true_curve(inputs) + NOISE


def cosines(x: ArrayLike, p: int, decay: float = 1) -> Array:
    """One row for each input. Feature j is cos((j - 1) pi x) / j^decay, for j from 1 to p."""
    j = np.arange(1, p + 1)
    return np.cos(np.pi * np.outer(np.asarray(x), j - 1)) / j**decay


def fitted_curves(inputs: ArrayLike, decay: float = 1) -> dict[int, Array]:
    """For each p, the minimum-norm least-squares fit, evaluated on GRID."""
    x, y = sample(inputs)
    X = cosines(x, max(SIZES), decay)
    new = cosines(GRID, max(SIZES), decay)
    return {p: new[:, :p] @ np.linalg.lstsq(X[:, :p], y, NEGLIGIBLE)[0] for p in SIZES}


def risk(curve: Array) -> float:
    """The mean squared error on a new point, whose input is uniform between 0 and 1."""
    return float(np.mean((curve - true_curve(GRID)) ** 2) + NOISE_VARIANCE)


def _curves(curve: Array) -> list[Shape]:
    # Far outside the window only the direction matters, and a browser drops huge coordinates.
    heights = np.clip(curve, *np.multiply(100, CURVE.ylim))
    return [
        Line(np.column_stack([GRID, true_curve(GRID)]), "muted", 1.5, True, label="true curve"),
        Line(np.column_stack([GRID, heights]), "accent", label="fit"),
    ]


def _fit_panel(curve: Array, title: str) -> Panel:
    points = Dots(np.column_stack(sample()), size=4.5)
    return Panel(replace(CURVE, title=title, height=220), [*_curves(curve), points])


def two_fits() -> Scene:
    curves = fitted_curves(INPUTS)
    return Scene(
        [_fit_panel(curves[p], f"{p} parameters: risk {risk(curves[p]):.2f}") for p in (4, N)],
        "Two fits to eight noisy points. With four parameters the fit is close to the true curve. "
        "With eight it passes through every point, and is far from the true curve between them.",
    )


def line_of_solutions() -> Scene:
    axes = Axes((-1, 5.5), (-0.8, 3.2), "w₁", "w₂", width=340)
    shortest = np.array([1, 2])
    other = np.array([3.4, 0.8])
    shapes: list[Shape] = [
        Line(draw.ball((0, 0), np.hypot(*shortest)), "muted", 1, dashed=True),
        Line(draw.level_line(axes, (1, 2), 5), label="w₁ + 2w₂ = 5"),
        Arrow((0, 0), other, "muted"),
        Arrow((0, 0), shortest),
        Text(shortest, "the shortest solution", "accent"),
        Text(other, "another solution", "muted"),
    ]
    return Scene(
        [Panel(axes, shapes)],
        "Weight space. Every vector on the line fits the point exactly. The dashed circle about "
        "the origin touches the line at the shortest one.",
    )


def circle_and_ellipse() -> Scene:
    """What the matrix with the rows (2, 1/2) and (2, -1/2) does to the unit circle."""
    X = np.array([[2, 0.5], [2, -0.5]])
    window = (-2.6, 2.6)
    circle = draw.ball((0, 0), 1)

    def shapes(matrix: Array, first: str, second: str) -> list[Shape]:
        return [
            Line(circle @ matrix.T, "muted", 1.5),
            Arrow((0, 0), matrix[:, 0]),
            Arrow((0, 0), matrix[:, 1], "good"),
            Text(matrix[:, 0], first, "accent", side=(0, 1) if matrix[1, 0] else (1, 1)),
            Text(matrix[:, 1], second, "good", side=(1, np.sign(matrix[1, 1]))),
        ]

    weights = Axes(window, window, "w₁", "w₂", "Unit vectors w", 240)
    predictions = Axes(window, window, "first prediction", "second prediction", "Their Xw", 240)
    return Scene(
        [
            Panel(weights, shapes(np.eye(2), "v₁", "v₂")),
            Panel(predictions, shapes(X, "s₁u₁", "s₂u₂")),
        ],
        "X turns the unit circle into a thin ellipse. It sends v₁ = (1, 0) to the long half-axis "
        "(2, 2), and v₂ = (0, 1) to the short half-axis (0.5, −0.5).",
    )


def two_scalings() -> Scene:
    curves = {
        "Divided by j": fitted_curves(INPUTS)[50],
        "Not divided": fitted_curves(INPUTS, decay=0)[50],
    }
    return Scene(
        [_fit_panel(curve, f"{name}: risk {risk(curve):.2f}") for name, curve in curves.items()],
        "Two minimum-norm interpolators with the same 50 cosines. If the cosines are not divided "
        "by j, the fit has a spike at each point, and is near 0 elsewhere.",
    )


@dataclass(frozen=True)
class Fit:
    inputs: tuple[float, ...] = INPUTS
    p: int = SIZES[0]  # Play runs on from here, so it shows both descents.


def _move(state: Fit, handle: str, to: Point) -> Fit:
    inputs = list(state.inputs)
    inputs[int(handle.removeprefix("input-"))] = round(to[0], 2)
    return replace(state, inputs=tuple(inputs))


def _risk_panel(risks: dict[int, float], p: int) -> Panel:
    top = RISKS.ylim[1] - 0.1
    places = {size: (np.log10(size), min(np.log10(value), top)) for size, value in risks.items()}
    threshold = np.log10(N)
    shapes: list[Shape] = [
        Line([(threshold, height) for height in RISKS.ylim], "muted", 1, True, label="p = n"),
        Line([(threshold + side, np.log10(GOAL)) for side in (-0.12, 0.12)], "good", label="goal"),
        Line(list(places.values()), "accent"),
        Dots(places[p], "ink", "diamond", 5, label="this fit"),
    ]
    if max(risks.values()) > 10**top:
        shapes.append(Text((threshold + 0.15, top), "off the chart", "muted", side=(1, 0)))
    return Panel(RISKS, shapes)


def _missing(state: Fit, risks: dict[int, float]) -> str:
    """What stands between this state and the goal, or nothing if it is met."""
    if len(set(state.inputs)) < N:
        return "Two points have the same input. The goal needs eight different inputs."
    if state.p != N:
        return f"The goal needs p = {N}."
    if round(risks[N], 3) >= GOAL:
        return f"The risk is not yet below {GOAL}."
    return ""


def fit_scene(state: Fit) -> Scene:
    x, y = sample(state.inputs)
    curves = fitted_curves(x)
    risks = {p: risk(curve) for p, curve in curves.items()}
    X = cosines(x, state.p)
    w, _, rank, singular_values = np.linalg.lstsq(X, y, NEGLIGIBLE)
    handles = [
        Handle(f"input-{i}", point, "ink", "circle", f"point {i + 1}", moves="x", size=6)
        for i, point in enumerate(zip(x, y, strict=True))
    ]
    missing = _missing(state, risks)
    readout = (
        f"p = {state.p}:  mean squared error {np.mean((X @ w - y) ** 2):.3f} on the sample,  "
        f"risk {risks[state.p]:,.3f}\n"
        f"smallest singular value {singular_values[rank - 1]:.3g},  "
        f"‖w‖ = {np.linalg.norm(w):,.1f}\n{missing}"
    )
    success = (
        "The noise is the same as before, and the fit still passes through every point. "
        "But the smallest singular value is larger, so the noise is magnified less."
    )
    return Scene(
        [
            Panel(replace(CURVE, title="The fit"), [*_curves(curves[state.p]), *handles]),
            _risk_panel(risks, state.p),
        ],
        "The minimum-norm least-squares fit to eight points, and its risk against the number of "
        f"features, on logarithmic axes. The risk is {risks[1]:.2f} at p = 1, {risks[4]:.2f} at "
        f"p = 4, {risks[N]:,.2f} at p = {N} and {risks[100]:.3f} at p = 100.",
        readout.strip(),
        goal=f"with p = {N}, bring the risk below {GOAL} by dragging points sideways.",
        success="" if missing else success,
    )


def lower_the_peak() -> Lab[Fit]:
    return Lab(fit_scene, Fit(), [Slider("p", "features p", SIZES, play=True)], move=_move)


# The second sitting: one signal feature, whose true weight is 1, and d extra features.
SIGNAL = np.linspace(-1.7, 1.7, 20)
NEW_SIGNAL = np.linspace(-1.9, 1.9, 60)
MOST_EXTRA = 5000
FEWEST_EXTRA = 25
VARIANCES = (1e-4, 1.0)  # the least and the most, for one extra feature
HARMLESS = 0.03  # the excess risk to get below
CORNER = "number and variance of the extra features, as powers of ten"

PREDICTIONS = Axes(
    (-2, 2), (-3, 3), "signal feature", "target y", "The predictions", width=310, height=250
)
SPECTRUM = Axes(
    (-0.1, 3.9),
    (-4.4, 0.6),
    "number of extra features d",
    "variance of each",
    "The extra features",
    width=310,
    height=250,
    xticks=((0, "1"), (1, "10"), (2, "100"), (3, "1,000")),
    yticks=draw.decades(-4, 0),
    logarithmic="xy",
    step=0.1,
)


@dataclass(frozen=True)
class Extra:
    d: int = 30
    variance: float = 1.0


@cache
def extra_sample() -> tuple[Array, Array, Array]:
    """The targets, and standard normal extra features for the sample and for the new points."""
    rng = np.random.default_rng(0)
    y = SIGNAL + rng.normal(0, 0.5, len(SIGNAL))
    Z = rng.normal(size=(len(SIGNAL), MOST_EXTRA))
    new_Z = rng.normal(size=(len(NEW_SIGNAL), MOST_EXTRA))
    return y, Z, new_Z


def interpolate(state: Extra) -> tuple[float, Array]:
    """The minimum-norm interpolator: its weight on the signal feature, and its other weights."""
    y, Z, _ = extra_sample()
    X = np.column_stack([SIGNAL, state.variance**0.5 * Z[:, : state.d]])
    w = X.T @ np.linalg.solve(X @ X.T, y)
    return w[0], w[1:]


def _move_corner(state: Extra, handle: str, to: Point) -> Extra:
    d = np.clip(10 ** to[0], FEWEST_EXTRA, MOST_EXTRA)
    variance = np.clip(10 ** to[1], *VARIANCES)
    return Extra(d=round(d), variance=float(variance))


def _spectrum_panel(state: Extra) -> Panel:
    right, top = np.log10([state.d, state.variance])
    bottom = SPECTRUM.ylim[0]
    n = np.log10(len(SIGNAL))
    shapes: list[Shape] = [
        Area([(0, bottom), (right, bottom), (right, top), (0, top)], "accent", 0.2),
        Line([(n, height) for height in SPECTRUM.ylim], "muted", 1, True, label="d = n"),
        Handle("corner", (right, top), description=CORNER),
    ]
    return Panel(SPECTRUM, shapes)


def extra_scene(state: Extra) -> Scene:
    y, _, new_Z = extra_sample()
    slope, others = interpolate(state)
    scatter = state.variance**0.5 * new_Z[:, : state.d] @ others
    from_slope = (slope - 1) ** 2
    from_scatter = state.variance * float(others @ others)
    excess = from_slope + from_scatter
    ends = np.array(PREDICTIONS.xlim)
    predicted = np.column_stack([NEW_SIGNAL, slope * NEW_SIGNAL + scatter])
    shapes: list[Shape] = [
        Line(np.column_stack([ends, ends]), "muted", 1.5, True, label="true line"),
        Line(np.column_stack([ends, slope * ends]), "accent", 1.5, label="fitted slope"),
        Dots(np.column_stack([SIGNAL, y]), size=4, hollow=True, label="on the sample"),
        Dots(predicted, "accent", "diamond", 3, label="on new points"),
    ]
    lines = [
        f"d = {state.d:,}, each with variance {state.variance:.2g}. Their total variance is "
        f"{state.d * state.variance:,.4g}.",
        f"Training error 0. Excess risk {excess:.3f}: {from_slope:.3f} from the slope, and "
        f"{from_scatter:.3f} from the scatter.",
    ]
    is_met = round(excess, 3) < HARMLESS
    if not is_met and from_slope > from_scatter:
        lines.append("The slope is too small. The extra features fit the signal too.")
    elif not is_met:
        lines.append("The predictions on new points scatter. Which direction reduces that?")
    success = (
        "Many weak features fit the noise of the sample, and almost cancel on a new point. "
        "The signal feature is left to fit the line."
    )
    return Scene(
        [Panel(PREDICTIONS, shapes), _spectrum_panel(state)],
        "On the 20 training points, each prediction equals its target. Predictions on new points "
        f"follow a line of slope {slope:.2f}, where the true slope is 1. They scatter about that "
        f"line with standard deviation {from_scatter**0.5:.2f}.",
        "\n".join(lines),
        goal=f"drag the corner of the rectangle, to bring the excess risk below {HARMLESS}.",
        success=success if is_met else "",
    )


def hide_the_noise() -> Lab[Extra]:
    return Lab(extra_scene, Extra(), move=_move_corner)
