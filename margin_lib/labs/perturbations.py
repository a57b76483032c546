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
    Text,
)
from margin_lib.scene import drawing as draw

X, W = np.array([1.0, 0.0]), np.array([3.0, 4.0])
NORMS = {1.0: "ℓ₁", 2.0: "ℓ₂", np.inf: "ℓ∞"}
PLANE = Axes((-0.6, 2.2), (-1.1, 0.9), width=476, step=0.01)
ALLOWANCE = 1.03  # a perturbation this much above the smallest size counts as the smallest


def two_smudges() -> None:
    from margin_lib.scene.charts import show_digits

    images, labels = datasets.digits(3, 8)
    w = ml.hard_margin(images[:250], labels[:250], intercept=False).w
    x, steps = images[0], np.arange(1.005, 5, 0.005)[:, None]
    delta, noise = ml.worst_perturbation(x, 1, w), np.random.default_rng(0).normal(size=64) / 2
    perturbed, noisy = (np.clip(x + steps * direction, 0, 16) for direction in (delta, noise))
    B = perturbed[np.argmax(perturbed @ w < 0)]
    A = noisy[np.argmax(np.linalg.norm(noisy - x, axis=1) >= np.linalg.norm(B - x))]
    caption = "A handwritten 3, and two slightly changed copies. Both still look like a 3."
    show_digits([x, A, B], ["original", "A", "B"], caption)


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
    return state.found | {state.p} if _score(state) <= 0 and _small_enough(state) else state.found


def _move(state: Perturbation, _: str, to: Point) -> Perturbation:
    moved = replace(state, end=to, found=_found(state))
    return replace(moved, found=_found(moved))


def perturbation_scene(state: Perturbation) -> Scene:
    delta, score, found = state.end - X, _score(state), _found(state)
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
