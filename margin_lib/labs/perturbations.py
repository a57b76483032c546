"""Lesson 3: the smallest perturbation that makes a point an error, in three norms."""

from dataclasses import dataclass, replace

import numpy as np

import margin_lib as ml
from margin_lib import datasets
from margin_lib.inputs import Array
from margin_lib.labs.fitting import DECIMALS
from margin_lib.scene import (
    Area,
    Arrow,
    Axes,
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

X = np.array([1.0, 0.0])
W = np.array([3.0, 4.0])
NORMS = {1.0: "ℓ₁", 2.0: "ℓ₂", np.inf: "ℓ∞"}
PLANE = Axes((-0.6, 2.2), (-1.1, 0.9), width=476, step=0.01)
JUST_OVER = 0.001  # how far the adversarial digit's score is beyond 0
ALLOWANCE = 1.03  # a perturbation this much above the smallest size counts as the smallest

# In the second lab the point's margin is 1, so x is at (1, 0) here too.
ALONG_W = Axes(
    (-4.5, 6.5), (-5.5, 5.5), "geometric margin", "one of the other directions", width=360, step=0.1
)
COPIES = 500
LONGEST = 5  # the longest perturbation that fits in the picture
LONG = 4  # and the length that the goal asks for


def changed_copies() -> tuple[Array, Array, Array]:
    """The first handwritten 3, a noisy copy, and an adversarial copy that is as far from it."""
    images, labels = datasets.digits(3, 8)
    train = np.random.default_rng(1).permutation(len(labels))[:250]
    w = ml.hard_margin(images[train], labels[train], intercept=False).w.round(12)
    x = adversarial = noisy = images[0]
    while w @ adversarial > -JUST_OVER:
        v = w * np.where(w > 0, adversarial > 0, adversarial < 16)
        adversarial = np.clip(adversarial - 0.01 * v / np.linalg.norm(v), 0, 16)
    noise = np.random.default_rng(0).normal(size=64)
    while np.linalg.norm(noisy - x) < np.linalg.norm(adversarial - x):
        noisy = np.clip(noisy + 0.001 * noise, 0, 16)
    return x, noisy, adversarial


def two_smudges() -> None:
    from margin_lib.scene.charts import show_digits

    caption = "A handwritten 3, and two slightly changed copies. Both still look like a 3."
    show_digits([*changed_copies()], ["original", "A", "B"], caption)


def _smallest(p: float) -> Array:
    return ml.worst_perturbation(X, 1, W, p=p)


def three_balls() -> Scene:
    panels = []
    for p, name in NORMS.items():
        delta = _smallest(p)
        radius = float(np.linalg.norm(delta, p))
        title = f"{name}:  radius {radius:.3f}"
        axes = Axes((-0.1, 1.9), (-1, 1), title=title, width=195)
        outline = draw.ball(X, radius, p)
        shapes = [
            *draw.classifier(axes, W),
            Area(outline, "accent", 0.12),
            Line(outline, "accent", 1.5),
        ]
        panels.append(Panel(axes, [*shapes, Arrow(X, X + delta), *draw.sample([X], [1], 6)]))
    return Scene(
        panels,
        "The balls around x that just touch the boundary. The diamond touches it at its bottom "
        "corner, the disc in the direction of −w, and the square at its bottom left corner.",
    )


@dataclass(frozen=True)
class Perturbation:
    end: Point = (1.3, -0.3)  # x + delta
    p: float = 2.0
    found: frozenset[float] = frozenset()  # the norms whose smallest one is found


def _score(state: Perturbation) -> float:
    return round(W @ state.end, DECIMALS)


def _small_enough(state: Perturbation) -> bool:
    size, least = (np.linalg.norm(v, state.p) for v in (state.end - X, _smallest(state.p)))
    return bool(size <= ALLOWANCE * least)


def _found(state: Perturbation) -> frozenset[float]:
    if _score(state) <= 0 and _small_enough(state):
        return state.found | {state.p}
    return state.found


def _move(state: Perturbation, _: str, to: Point) -> Perturbation:
    moved = replace(state, end=to, found=_found(state))
    return replace(moved, found=_found(moved))


def perturbation_scene(state: Perturbation) -> Scene:
    delta = state.end - X
    score = _score(state)
    found = _found(state)
    size = float(np.linalg.norm(delta, state.p))
    outline = draw.ball(X, size, state.p)
    shapes: list[Shape] = [
        *draw.classifier(PLANE, W),
        Area(outline, "accent", 0.12, "no larger than your δ"),
        Line(outline, "accent", 1.5),
        Arrow(X, state.end),
        *draw.sample([X], [1]),
        Dots([X + _smallest(p) for p in sorted(found)], "good", size=5, label="exact minimum"),
        Text(X, "x"),
        Text(state.end, "x + δ", "accent", side=(delta[0], delta[1]) if size else (-1, -1)),
        *(Text(X + _smallest(p), NORMS[p], "good", side=(1, 0)) for p in sorted(found)),
        Handle("end", state.end, description="the perturbed point"),
    ]
    verdict = "still correct" if score > 0 else "an error"
    if score <= 0 and not _small_enough(state):
        verdict += ", but a smaller δ also causes one"
    progress = (
        f"{name} {np.linalg.norm(_smallest(p), p):.3f}" if p in found else f"{name} not yet"
        for p, name in NORMS.items()
    )
    success = "The green dots are the exact answers. Each norm has its own direction."
    return Scene(
        [Panel(PLANE, shapes)],
        "The point x, the boundary of w = (3, 4), and a perturbation δ with the ball "
        "of that radius.",
        f"δ = {draw.pair(delta)} has {NORMS[state.p]} norm {size:.3f}.  "
        f"The score is {draw.number(score, 2)}: {verdict}.\n"
        f"Exact minimum, shown when you are close:  {',  '.join(progress)}",
        goal="in each of the three norms, find the smallest δ that causes an error (to within 3%).",
        success=success if len(found) == len(NORMS) else "",
    )


def push_the_point() -> Lab[Perturbation]:
    norms = Choice("p", "norm", {name: p for p, name in NORMS.items()})
    return Lab(perturbation_scene, Perturbation(), [norms], move=_move)


@dataclass(frozen=True)
class NoisyCopies:
    length: float = 2.0
    d: int = 2


def random_directions(d: int) -> Array:
    """The first two entries of COPIES uniformly random unit vectors in d dimensions."""
    rng = np.random.default_rng(0)
    seen = rng.normal(size=(COPIES, 2))
    unseen_squares = rng.gamma((d - 2) / 2, 2, COPIES)  # a sum of d - 2 squared normal entries
    return seen / np.sqrt((seen**2).sum(axis=1) + unseen_squares)[:, None]


def _stretch(state: NoisyCopies, _: str, to: Point) -> NoisyCopies:
    return replace(state, length=round(min(max(X[0] - to[0], 0), LONGEST), DECIMALS))


def noise_scene(state: NoisyCopies) -> Scene:
    changes = state.length * random_directions(state.d)
    copies = X + changes
    worst = X - (state.length, 0)
    wrong = copies[:, 0] <= 0
    typical = np.sqrt(np.mean(changes[:, 0] ** 2))
    shapes: list[Shape] = [
        *draw.classifier(ALONG_W, (1, 0)),
        Line(draw.ball(X, state.length), "muted", 1, dashed=True),
        Dots(copies[~wrong], "positive", size=2, opacity=0.5, label="noisy copy"),
        Dots(copies[wrong], "ink", "cross", size=3, label="error"),
        Arrow(X, worst),
        *draw.sample([X], [1]),
        Text(worst, "adversary", "accent", side=(-1, 0)),
        Handle("length", worst, description="the adversary's perturbation", moves="x"),
    ]
    success = (
        "The adversary is far beyond the boundary, and yet noise of the same length did no harm. "
        "Almost all of its length is in directions that do not change the score."
    )
    return Scene(
        [Panel(ALONG_W, shapes)],
        f"A point with margin 1, and {COPIES} copies, each moved by {state.length:g} in a random "
        "direction. The picture shows their positions along w, and along one other direction.",
        f"Length {state.length:g}, in {state.d} dimensions: "
        f"{wrong.sum()} of {COPIES} noisy copies are errors.\n"
        f"The adversary lowers the margin by {state.length:g}. "
        f"Noise typically changes it by {typical:.2f}.",
        goal=f"with a length of {LONG} or more, keep all {COPIES} noisy copies correct.",
        success=success if state.length >= LONG and not wrong.any() else "",
    )


def noise_or_adversary() -> Lab[NoisyCopies]:
    dimensions = Slider("d", "dimension d", [2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 1024])
    return Lab(noise_scene, NoisyCopies(), [dimensions], move=_stretch)
