"""Lesson 16: a two-layer ReLU network in the plane, trained while its points are dragged.

Row j of `theta` holds neuron j: its two input weights, and then its output weight.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.linalg import norm

from margin_lib import datasets
from margin_lib.inputs import Array
from margin_lib.labs.fitting import DECIMALS
from margin_lib.scene import (
    Area,
    Arrow,
    Axes,
    Button,
    Choice,
    Handle,
    Lab,
    Line,
    Panel,
    Play,
    Point,
    Scene,
    Shape,
    Text,
    edits,
)
from margin_lib.scene import drawing as draw

INPUTS = Axes((-1.7, 1.7), (-1.7, 1.7), title="The predicted classes", width=300)
NEURONS = Axes(
    (-1.2, 1.2), (-1.2, 1.2), "first input weight", "second input weight", "The neurons", 300
)
ANGLES = np.radians(np.arange(361) + 0.5)
RIM = 3 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])  # a circle outside INPUTS
R = 2**0.5  # the length of the XOR points. Longer ones would raise the margin by scale alone.
STEP_LENGTH = 0.02
STEPS_A_FRAME = 10
LARGEST_NORM = 8.0  # Steps of a fixed length would turn larger weights too slowly after a drag.
GOAL = 0.3  # XOR allows R / 8 = 0.177, and the best arrangement of two classes R / 4 = 0.354
PARTS = 24  # The bound on the margin tries every weighting of the points in steps of 1 / PARTS.


def random_weights(width: int, seed: int) -> Array:
    rng = np.random.default_rng(seed)
    return np.column_stack([rng.normal(0, 0.1, (width, 2)), rng.normal(0, 0.1, width)])


def output(theta: Array, X: Array) -> Array:
    return np.maximum(X @ theta[:, :2].T, 0) @ theta[:, 2]


def train(theta: Array, X: Array, y: Array, steps: int, largest_norm: float = np.inf) -> Array:
    """Normalised gradient descent on the exponential loss, with |theta| <= largest_norm."""
    for _ in range(steps):
        H = np.maximum(X @ theta[:, :2].T, 0)
        a = theta[:, 2]
        margins = y * (H @ a)
        c = y * np.exp(margins.min() - margins)
        direction = np.column_stack([a[:, None] * ((H > 0).T * c) @ X, c @ H])
        if not norm(direction):
            break
        theta = theta + STEP_LENGTH * direction / norm(direction)
        theta = theta * min(1.0, largest_norm / float(norm(theta)))
    return theta


def _predictions(theta: Array) -> list[Shape]:
    """The two classes' regions and the boundary. They are made of rays, as f(cx) = c f(x)."""
    signs = np.sign(output(theta, RIM))
    shapes: list[Shape] = []
    for sign, (color, _) in draw.CLASSES.items():
        # Follow the rim where this class is predicted, and stay at the origin elsewhere.
        shapes += [Area(np.where((signs == sign)[:, None], RIM, 0), color, 0.1)]
    changes = np.flatnonzero(np.diff(signs))
    return [*shapes, Line(draw.segments((0, 0), (RIM[changes] + RIM[changes + 1]) / 2))]


def _neurons(theta: Array) -> list[Shape]:
    """Each neuron's input weights, scaled so that the longest has length 1."""
    tips = theta[:, :2] / norm(theta[:, :2], axis=1).max()
    signs = np.where(theta[:, 2] >= 0, 1, -1)
    spokes = [
        Line(draw.segments((0, 0), tips[signs == sign]), color, 1, opacity=0.5)
        for sign, (color, _) in draw.CLASSES.items()
    ]
    return [*spokes, *draw.sample(tips, signs, size=5)]


def before_and_after() -> Scene:
    X, y = datasets.xor()
    start = random_weights(50, seed=0)
    end = train(start, X, y, 1000)
    small = replace(NEURONS, width=160)
    return Scene(
        [
            Panel(replace(small, title="Before training"), _neurons(start)),
            Panel(replace(small, title="After training"), _neurons(end)),
            Panel(
                replace(INPUTS, title="Predictions", width=160),
                _predictions(end) + draw.sample(X, y),
            ),
        ],
        "Fifty neurons start in random directions. After training on XOR, the long ones point "
        "at the four training points. A circle marks a neuron that adds to the score, and a square "
        "one that subtracts from it. Each picture of neurons is scaled to its longest one.",
    )


def one_neuron() -> Scene:
    """The neuron max(0, u.x) with u = (0.6, 0.8), from above and along u."""
    u = np.array([0.6, 0.8])
    plane = Axes((-2.6, 2.6), (-2.6, 2.6), title="Its output in the plane", width=250)
    across = np.array([0.8, -0.6])
    above: list[Shape] = [
        Area(draw.region(plane, u, 0), "positive", 0.12),
        Line(draw.level_line(plane, u)),
        Text(-1.5 * u, "not active: 0", "muted", side=(0, 0)),
    ]
    for level in 1, 2:
        above += [
            Line(draw.level_line(plane, u, level), "positive", 1, dashed=True),
            Text(level * u + 1.2 * across, str(level), "positive"),
        ]
    above += [Arrow((0, 0), u), Text(u, "u", "accent")]
    section = Axes((-2.6, 2.6), (-0.3, 2.6), "u · x", "output", "Its output along u", 250, 250)
    along = [Line([(-2.6, 0), (0, 0), (2.6, 2.6)], "positive", 3)]
    return Scene(
        [Panel(plane, above), Panel(section, along)],
        "One neuron, with u = (0.6, 0.8) and a = 1. A line through the origin, perpendicular to "
        "u, divides the plane. On the side to which u points, the output rises steadily. Dashed "
        "lines show where it is 1 and 2. On the other side it is 0.",
    )


OUTPUT_WEIGHTS = np.array([1, 1, -1, -1])  # of the network that is built by hand
HAND_GOAL = 0.16
HARMFUL = 0.1  # A wrong output that is this share of the smallest margin gets a word of advice.


@dataclass(frozen=True)
class Built:
    u1: Point = (-0.4, 1.4)
    u2: Point = (1.4, -0.4)
    u3: Point = (0.2, 0.4)
    u4: Point = (-1.0, 0.2)


def _building_advice(U: Array, X: Array, y: Array, margins: Array) -> str:
    if margins.min() <= 0:
        worst = X[margins.argmin()]
        return f"{draw.pair(worst, 0)} is an error. Turn a neuron with its label's sign towards it."
    against = np.maximum(X @ U.T, 0) * (np.outer(y, OUTPUT_WEIGHTS) < 0)
    if against.max() > HARMFUL * margins.min():
        i, j = np.unravel_index(against.argmax(), against.shape)
        return f"Neuron {j + 1} is active at {draw.pair(X[i], 0)}, and has the wrong sign there."
    return "Now try other lengths. Is a longer neuron always better?"


def building_scene(state: Built) -> Scene:
    X, y = datasets.xor()
    U = np.array([state.u1, state.u2, state.u3, state.u4])
    theta = np.column_stack([U, OUTPUT_WEIGHTS])
    margins = (y * output(theta, X)).round(DECIMALS)
    margin = round(margins.min() / norm(theta) ** 2, 3)
    neurons: list[Shape] = []
    for j, (u, a) in enumerate(zip(U, OUTPUT_WEIGHTS, strict=True)):
        color, _ = draw.CLASSES[a]
        about = f"input weights of neuron {j + 1}, whose output weight is {a:+}"
        neurons += [
            Arrow((0, 0), u, color),
            Text(u, f"{draw.indexed('u', j)} ({'+' if a > 0 else '−'})", color),
            Handle(f"u{j + 1}", u, color, "diamond", about),
        ]
    weights = replace(NEURONS, xlim=INPUTS.xlim, ylim=INPUTS.ylim, step=0.1)
    inputs = [*_predictions(theta), draw.crosses(X[margins <= 0]), *draw.sample(X, y)]
    is_met = margin >= HAND_GOAL
    readout = (
        f"Smallest y f(x) = {draw.number(margins.min(), 2)}, ‖θ‖² = {norm(theta) ** 2:.2f}, "
        f"normalised margin {draw.number(margin)}.\n"
        f"{'' if is_met else _building_advice(U, X, y, margins)}"
    )
    success = (
        "Each point has its own neuron. The best length for its input weights is 1, which is "
        "also the size of its output weight."
    )
    outputs = ", ".join(
        f"{draw.number(f, 2)} at {draw.pair(x, 0)}" for x, f in zip(X, y * margins, strict=True)
    )
    return Scene(
        [Panel(weights, neurons), Panel(INPUTS, inputs)],
        "The input weights of four neurons, and the classes that they predict, with a cross on "
        f"each error. The outputs are {outputs}.",
        readout.strip(),
        goal=f"drag the four neurons, to give XOR a normalised margin of {HAND_GOAL}.",
        success=success if is_met else "",
    )


def build_a_network() -> Lab[Built]:
    return Lab(building_scene, Built())


@dataclass(frozen=True, eq=False)
class Training:
    X: Array = field(default_factory=lambda: datasets.xor()[0])
    y: Array = field(default_factory=lambda: datasets.xor()[1])
    width: int = 50
    seed: int = 0
    trained: dict[int, tuple[int, Array]] = field(default_factory=dict)  # width: (steps, theta)

    @property
    def network(self) -> tuple[int, Array]:
        """How many steps the network of this width has taken, and its weights."""
        return self.trained.get(self.width) or (0, random_weights(self.width, self.seed))


def _advance(state: Training) -> Training:
    steps, theta = state.network
    theta = train(theta, state.X, state.y, STEPS_A_FRAME, LARGEST_NORM)
    network = steps + STEPS_A_FRAME, theta
    return replace(state, trained=state.trained | {state.width: network})


def _move_within_circle(state: Training, handle: str, to: Point) -> Training:
    return edits.move(state, handle, edits.within_circle(to, R))


@lru_cache(maxsize=1)
def _weightings(n: int) -> Array:
    """Every way to share a total weight of 1 among n points, in steps of 1 / PARTS."""
    cuts = np.array(list(combinations_with_replacement(range(PARTS + 1), n - 1)))
    return np.diff(cuts, prepend=0, append=PARTS) / PARTS


@lru_cache(maxsize=1)  # The points stay the same for many frames of training.
def margin_bound(points: tuple[Point, ...], labels: tuple[float, ...]) -> float:
    """No network has a larger normalised margin: half the best edge, under hard weights.

    This is Corollary 16.3 with weak duality, for neurons in directions three degrees apart.
    """
    angles = np.radians(np.arange(0, 360, 3))
    activations = np.maximum(np.array(points) @ [np.cos(angles), np.sin(angles)], 0)
    edges = (_weightings(len(labels)) * labels) @ activations
    return float(abs(edges).max(axis=1).min() / 2)


def _advice(state: Training) -> str:
    """What stands between this state and the goal."""
    steps, theta = state.network
    if not steps:
        return "Press Train. You can drag the points while it runs."
    active = state.X @ theta[:, :2].T > 0
    helpful = active & (np.outer(state.y, theta[:, 2]) > 0)
    if not helpful.any(axis=1).all():
        return "A point has no active neuron of its own sign. Move it, or press New weights."
    bound = margin_bound(tuple(map(tuple, state.X)), tuple(state.y))
    if round(bound, 3) < GOAL:
        return f"No network has a margin above {bound:.3f} here. For the goal, move a point."
    return (
        f"These points allow a margin of up to {bound:.3f}, so keep training. If the margin stops "
        "below the goal, raise that limit or press New weights."
    )


def training_scene(state: Training) -> Scene:
    steps, theta = state.network
    margins = state.y * output(theta, state.X)
    errors = margins <= 0
    margin = round(margins.min() / norm(theta) ** 2, 3)
    met = margin >= GOAL
    inputs = [
        *_predictions(theta),
        Line(draw.ball((0, 0), R), "muted", 1, dashed=True),
        draw.crosses(state.X[errors]),
        *draw.draggable_sample(state.X, state.y),
    ]
    readout = (
        f"Step {steps}: errors {errors.sum()}, ‖θ‖ = {norm(theta):.1f}, normalised margin "
        f"{draw.number(margin)}.\n{'' if met else _advice(state)}"
    )
    success = (
        "The same neurons are now active at both points of a class, so the same outputs "
        "need a smaller norm."
    )
    return Scene(
        [Panel(INPUTS, inputs), Panel(NEURONS, _neurons(theta))],
        "Four points, with a cross on each error, and the network's predictions. Each neuron is "
        "drawn at its input weights, scaled to the longest, with the sign of its output weight. "
        f"The four points have y f(x) = {draw.pair(margins, 4)}.",
        readout.strip(),
        goal=f"arrange the points so that training reaches a normalised margin of {GOAL:g}.",
        success=success if met else "",
    )


def train_a_network() -> Lab[Training]:
    controls = (
        Choice("width", "neurons", {"4": 4, "8": 8, "50": 50}),
        Play("Train", _advance),
        Button("New weights", lambda state: replace(state, seed=state.seed + 1, trained={})),
    )
    return Lab(training_scene, Training(), controls, move=_move_within_circle)
