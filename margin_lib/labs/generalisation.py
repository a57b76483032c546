"""Lesson 17: how well a network can fit random signs, and a network that groks noisy XOR.

Row j of `U` holds the input weights of neuron j, and `a[j]` is its output weight.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from margin_lib.inputs import Array
from margin_lib.scene import (
    Arrow,
    Axes,
    Button,
    Dots,
    Handle,
    Lab,
    Line,
    Panel,
    Play,
    Point,
    Scene,
    Shape,
    Slider,
    Text,
)
from margin_lib.scene import drawing as draw

FEATURES = 20
TRAINING_POINTS = 150
TEST_POINTS = 1000
NEURONS = 100
STEP_LENGTH = 0.05
SMALL_START = 0.01


class TrainAndTest(NamedTuple):
    X: Array
    y: Array
    X_test: Array
    y_test: Array


def noisy_xor(n: int = TRAINING_POINTS, seed: int = 0, random_labels: bool = False) -> TrainAndTest:
    """Points of random signs, labelled +1 where the first two differ, or else by a fair coin."""
    rng = np.random.default_rng(seed)
    X = rng.choice([-1.0, 1.0], size=(n + TEST_POINTS, FEATURES))
    y = rng.choice([-1.0, 1.0], size=len(X)) if random_labels else -X[:, 0] * X[:, 1]
    return TrainAndTest(X[:n], y[:n], X[n:], y[n:])


def start(neurons: int = NEURONS, size: float = SMALL_START, seed: int = 0) -> tuple[Array, Array]:
    """Normal weights with the standard deviation `size`, in pairs of neurons that cancel."""
    rng = np.random.default_rng([seed, neurons])  # not the stream that drew the points
    U = rng.normal(0, size, (neurons // 2, FEATURES))
    a = rng.normal(0, size, neurons // 2)
    return np.vstack([U, U]), np.concatenate([a, -a])


def output(U: Array, a: Array, X: Array) -> Array:
    return np.maximum(X @ U.T, 0) @ a


def error(U: Array, a: Array, X: Array, y: Array) -> float:
    return float(np.mean(y * output(U, a, X) <= 0))


def l1_margin(U: Array, a: Array, X: Array, y: Array) -> float:
    return float((y * output(U, a, X)).min() / (abs(a) @ norm(U, axis=1)))


def train(U: Array, a: Array, X: Array, y: Array, steps: int) -> tuple[Array, Array]:
    """Normalised gradient descent on the exponential loss, as in lesson 16."""
    for _ in range(steps):
        H = np.maximum(X @ U.T, 0)
        margins = y * (H @ a)
        r = y * np.exp(margins.min() - margins)
        da = r @ H
        dU = a[:, None] * ((H > 0).T @ (r[:, None] * X))
        length = np.hypot(norm(dU), norm(da))
        U = U + STEP_LENGTH * dU / length
        a = a + STEP_LENGTH * da / length
    return U, a


class Snapshot(NamedTuple):
    """A network during training, and how it does."""

    step: int
    U: Array
    a: Array
    training_error: float
    test_error: float
    margin: float


def _snapshot(step: int, U: Array, a: Array, data: TrainAndTest) -> Snapshot:
    X, y, X_test, y_test = data
    errors = error(U, a, X, y), error(U, a, X_test, y_test)
    return Snapshot(step, U, a, *errors, l1_margin(U, a, X, y))


def _continued(earlier: Snapshot, step: int, data: TrainAndTest) -> Snapshot:
    U, a = train(earlier.U, earlier.a, data.X, data.y, step - earlier.step)
    return _snapshot(step, U, a, data)


def history(U: Array, a: Array, data: TrainAndTest, steps: list[int]) -> list[Snapshot]:
    """One run of training, seen after each of these numbers of steps."""
    snapshots = [_snapshot(0, U, a, data)]
    for step in steps:
        snapshots.append(_continued(snapshots[-1], step, data))
    return snapshots[1:]


def _error_curves(steps: Array, snapshots: list[Snapshot]) -> list[Shape]:
    training = np.column_stack([steps, [each.training_error for each in snapshots]])
    test = np.column_stack([steps, [each.test_error for each in snapshots]])
    return [
        Line(training, "ink", dashed=True, label="training error"),
        Line(test, "accent", 3, label="test error"),
    ]


def two_runs() -> Scene:
    steps = list(range(5, 301, 5))
    panels = []
    endings = []
    for title, random_labels in ("True labels", False), ("Random labels", True):
        run = history(*start(), noisy_xor(random_labels=random_labels), steps)
        axes = Axes((0, 300), (-0.02, 0.6), "step", "error", title, width=250, height=190)
        panels.append(Panel(axes, _error_curves(np.array(steps), run)))
        endings.append(
            f"With {title.lower()}, the training error ends at {run[-1].training_error:.0%} and "
            f"the test error at {run[-1].test_error:.0%}."
        )
    return Scene(panels, "One network, trained twice on the same points. " + " ".join(endings))


# The first lab: three neurons in the plane, and ten points with random signs.

PLANE = Axes((-1.3, 1.3), (-1.3, 1.3), title="Ten points and three neurons", width=290)
DEGREES = np.arange(361)
DIRECTIONS = np.column_stack([np.cos(np.radians(DEGREES)), np.sin(np.radians(DEGREES))])
POINTS = DIRECTIONS[[10, 40, 80, 115, 150, 190, 220, 260, 295, 330]]
EDGES = Axes(
    (0, 360),
    (-0.35, 0.35),
    "direction of a neuron, in degrees",
    "average margin",
    "Each neuron alone",
    width=290,
    height=290,
    xticks=tuple((angle, str(angle)) for angle in range(0, 361, 90)),
)
OUTPUT_WEIGHTS = np.array([1.0, 1.0, -1.0])
NEAR_THE_BEST = 0.95  # Handles snap to a grid, so the best direction itself may be out of reach.


@dataclass(frozen=True)
class Neurons:
    u1: Point = (0.6, 0.3)
    u2: Point = (-0.5, 0.45)
    u3: Point = (0.1, -0.65)
    seed: int = 3  # its signs look mixed, and its curves have one highest point


def random_signs(seed: int) -> Array:
    return np.random.default_rng(seed).choice([-1.0, 1.0], len(POINTS))


def _edges(directions: Array, signs: Array) -> Array:
    """The average margin of the neuron max(0, v . x), for each unit vector v."""
    return np.maximum(directions @ POINTS.T, 0) @ signs / len(signs)


def _neuron_handles(U: Array) -> list[Shape]:
    shapes: list[Shape] = []
    for j, (u, weight) in enumerate(zip(U, OUTPUT_WEIGHTS, strict=True)):
        color, _ = draw.CLASSES[int(weight)]
        name = draw.indexed("u", j)
        shapes += [Arrow((0, 0), u, color), Text(u, name, color)]
        shapes += [Handle(f"u{j + 1}", u, color, description=f"the input weights {name}")]
    return shapes


def _neuron_marks(U: Array, edges: Array, shares: Array) -> list[Shape]:
    """Each neuron on its curve, as a disc whose area grows with its share of A."""
    angles = np.degrees(np.arctan2(U[:, 1], U[:, 0])) % 360
    shapes: list[Shape] = []
    for j in np.flatnonzero(shares):
        color, _ = draw.CLASSES[int(OUTPUT_WEIGHTS[j])]
        at = angles[j], edges[j]
        shapes += [Dots([at], color, size=2 + 8 * shares[j] ** 0.5)]
        shapes += [Text(at, draw.indexed("u", int(j)), color)]
    return shapes


def neurons_scene(state: Neurons) -> Scene:
    U = np.array([state.u1, state.u2, state.u3], dtype=float)
    signs = random_signs(state.seed)
    lengths = norm(U, axis=1)
    A = lengths.sum()
    shares = lengths / (A or 1)
    edges = OUTPUT_WEIGHTS * _edges(U / np.where(lengths > 0, lengths, 1)[:, None], signs)
    average = float(np.mean(signs * output(U, OUTPUT_WEIGHTS, POINTS)) / (A or 1))
    curve = _edges(DIRECTIONS, signs)
    peak = abs(curve).argmax()
    best = abs(curve[peak])
    chart = [
        Line(np.column_stack([DEGREES, curve]), "positive", label="a = +1"),
        Line(np.column_stack([DEGREES, -curve]), "negative", dashed=True, label="a = −1"),
        Line([(0, average), (360, average)], "ink", 3, label="your network"),
        *_neuron_marks(U, edges, shares),
    ]
    readout = (
        f"Your network’s average margin is {draw.number(average)}. Alone, the neurons have "
        f"{draw.pair(edges, 3)}.\nTheir shares of A are {draw.pair(shares)}."
    )
    if not A:
        readout = "All the input weights are 0, so A = 0 and there is no margin. Drag a neuron."
    success = (
        f"The best single neuron has {best:.3f}. Your network’s average margin is a weighted mean "
        "of its neurons’ values, so no number of neurons can do better."
    )
    return Scene(
        [Panel(PLANE, [*draw.sample(POINTS, signs), *_neuron_handles(U)]), Panel(EDGES, chart)],
        "Ten points with random signs lie on the unit circle. The curves give the average margin "
        f"of one neuron in each direction. The highest is {best:.3f}, at {peak} degrees with "
        f"a = {draw.number(np.sign(curve[peak]), 0)}. A horizontal line marks the whole network.",
        readout,
        goal=f"raise the network’s average margin to {NEAR_THE_BEST * best:.3f}.",
        success=success if average >= NEAR_THE_BEST * best else "",
    )


def fit_random_signs() -> Lab[Neurons]:
    new_signs = Button("New signs", lambda state: replace(state, seed=state.seed + 1))
    return Lab(neurons_scene, Neurons(), [new_signs])


# The second lab: training on noisy XOR, from a start of any size.

SIZES = (SMALL_START, 0.03, 0.1, 0.3, 1, 1.5, 2, 3, 10)
# The steps that are drawn. No gap is above 50, so that a browser can keep up.
STEPS = (*range(10, 100, 10), *range(100, 500, 20), *range(500, 4001, 50))
FIRST_SHOWN = STEPS.index(100)
# what the goal counts as grokking
LATE_STEP = 1000
HIGH_ERROR = 0.2
LOW_ERROR = 0.02
COURSE = Axes(
    (0.95, 3.65),
    (-0.06, 0.5),
    "step",
    "error, or margin",
    "Training",
    width=320,
    height=260,
    xticks=((1, "10"), (2, "100"), (3, "1,000")),
    step=0.02,
    logarithmic="x",
)
WEIGHTS = Axes((-1, 1), (-1, 1), "weight on feature 1", "weight on feature 2", "The neurons", 260)


@dataclass(frozen=True, eq=False)
class Grokking:
    size: float = SMALL_START
    reached: dict[float, int] = field(default_factory=dict)  # size: its run's place in STEPS
    cursor: Point = (COURSE.xlim[1], 0)  # log10 of the step to show, if the run has reached it

    @property
    def last(self) -> int:
        return self.reached.get(self.size, FIRST_SHOWN)


@cache
def _run(size: float, place: int) -> Snapshot:
    """The network after STEPS[place] steps. Each place trains on from the one before."""
    data = noisy_xor()
    earlier = _run(size, place - 1) if place else _snapshot(0, *start(size=size), data)
    return _continued(earlier, STEPS[place], data)


def _advance(state: Grokking) -> Grokking:
    place = min(state.last + 1, len(STEPS) - 1)
    return Grokking(state.size, state.reached | {state.size: place})


def _first_two_weights(now: Snapshot) -> list[Shape]:
    tips = now.U[:, :2] / norm(now.U, axis=1).max()
    return draw.sample(tips, np.where(now.a >= 0, 1, -1), size=4)


def _obstacle(run: list[Snapshot]) -> str:
    """What stands between this run and the goal, or nothing if the goal is met."""
    fitted = [each for each in run if each.step >= LATE_STEP and not each.training_error]
    is_late = any(each.test_error >= HIGH_ERROR for each in fitted)
    if run[-1].step >= LATE_STEP and not is_late:
        return "The test error fell too soon. Try another size."
    if is_late and run[-1].test_error <= LOW_ERROR:
        return ""
    if run[-1].step == STEPS[-1]:
        return "This is the last step, and the test error is still too high. Try another size."
    return "Press Train to continue."


def grokking_scene(state: Grokking) -> Scene:
    run = [_run(state.size, place) for place in range(state.last + 1)]
    times = np.log10(STEPS[: len(run)])
    place = abs(times - state.cursor[0]).argmin()
    now = run[place]
    chart = [
        Line([(times[place], y) for y in COURSE.ylim], "muted", 1),
        *_error_curves(times, run),
        Line(np.column_stack([times, [each.margin for each in run]]), "good", label="ℓ₁ margin"),
        Handle("cursor", (times[place], 0.47), description="the step that is shown", moves="x"),
    ]
    share = norm(now.U[:, :2]) ** 2 / norm(now.U) ** 2
    obstacle = _obstacle(run)
    readout = (
        f"Step {now.step:,}: training error {now.training_error:.0%}, test error "
        f"{now.test_error:.0%}, ℓ₁ margin {draw.number(now.margin)}.\nFeatures 1 and 2 have "
        f"{share:.0%} of the squared input weights. {obstacle}"
    )
    success = "The test error fell as the margin rose. Drag the diamond back, to see the neurons."
    return Scene(
        [Panel(COURSE, chart), Panel(WEIGHTS, _first_two_weights(now))],
        f"Training from weights of size {state.size:g}, up to step {run[-1].step:,}. The test "
        f"error goes from {run[0].test_error:.0%} to {run[-1].test_error:.0%}, and the margin from "
        f"{draw.number(run[0].margin)} to {draw.number(run[-1].margin)}. Each neuron is drawn at "
        "its first two input weights, divided by the longest ‖u‖, with the sign of its output "
        "weight.",
        readout.strip(),
        goal=f"find a run whose test error is at least {HIGH_ERROR:.0%} at step {LATE_STEP:,}, "
        f"with no training error, and later falls to {LOW_ERROR:.0%}.",
        success="" if obstacle else success,
    )


def make_it_grok() -> Lab[Grokking]:
    controls = Slider("size", "size of the start", SIZES), Play("Train", _advance, interval=100)
    return Lab(grokking_scene, Grokking(), controls)
