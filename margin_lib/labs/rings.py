"""Lesson 8's population, whose risks are known exactly, and the samples that are drawn from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

import margin_lib as ml
from margin_lib import bounds
from margin_lib.inputs import Array, as_weights


def cap_share(t: Array, dimension: int) -> Array:
    """The probability that one coordinate of a uniformly random unit vector is at least t.

    The vector's angle to that axis has a density proportional to sin^m, where m = dimension - 2.
    Integration by parts gives the share for m from the share for m - 2.
    """
    cos = np.clip(t, -1, 1)
    sin_squared = 1 - cos**2
    if dimension % 2:
        first = 3
        share = (1 - cos) / 2
        whole = 2.0
        term = cos * sin_squared
    else:
        first = 2
        share = np.arccos(cos) / np.pi
        whole = np.pi
        term = cos * np.sqrt(sin_squared)
    for m in range(first, dimension - 1, 2):
        whole *= (m - 1) / m  # the integral of sin^m from 0 to pi
        share = share - term / (m * whole)
        term = term * sin_squared
    return np.clip(share, 0, 1)


@dataclass(frozen=True)
class Rings:
    """A population on the unit sphere in d dimensions, with equally likely labels.

    x = (y h, sqrt(1 - h^2) v), where h is one of `heights` and v is a uniformly random unit vector.
    """

    d: int
    heights: Sequence[float] | Array

    def __post_init__(self) -> None:
        if self.d < 3 or not len(self.heights) or not all(0 <= h < 1 for h in self.heights):
            raise ValueError("Rings needs d >= 3 and at least one height, each with 0 <= h < 1.")

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """n independent points, and their labels."""
        y = rng.choice([-1.0, 1.0], n)
        v = rng.normal(size=(n, self.d - 1))
        h = rng.choice(self.heights, n)
        rest = (np.sqrt(1 - h**2) / np.linalg.norm(v, axis=1))[:, None] * v
        return np.column_stack([y * h, rest]), y

    def risk(self, w: Array) -> float:
        """The exact risk of w."""
        w = as_weights(w, self.d)
        return float(self.risks(w[:1], np.linalg.norm(w[1:], axis=0, keepdims=True))[0])

    def risks(self, first: Array, rest: Array) -> Array:
        """The exact risks of several w, given each one's first weight and the norm of the rest."""
        h = np.asarray(self.heights)
        signal = np.outer(first, h)
        noise = np.outer(rest, np.sqrt(1 - h**2))
        without_noise = np.where(signal > 0, 1.0, -1.0)  # always right, or always wrong
        ratio = np.divide(signal, noise, out=without_noise, where=noise > 0)
        return cap_share(ratio, self.d - 1).mean(axis=1)


def twins() -> dict[str, tuple[Array, Array, Rings]]:
    """The opening puzzle: a sample of pure signal, and one of pure noise enlarged to its margin."""
    signal = Rings(1000, [0.9])
    noise = Rings(1000, [0.0])
    A, B = (population.draw(200, np.random.default_rng(0)) for population in (signal, noise))
    scale = ml.hard_margin(*A, intercept=False).margin / ml.hard_margin(*B, intercept=False).margin
    return {"A": (*A, signal), "B": (scale * B[0], B[1], noise)}


SMALL_SAMPLES = Rings(50, np.linspace(0.02, 0.6, 30))
SETTLED = 1e-10  # a change in a multiplier too small to affect any count or picture


@cache
def many_samples() -> tuple[Array, Array]:
    """The widest margin, and the exact risk of its classifier, for 1,000 samples of 10 points.

    Calling the solver 1,000 times would take seconds. So all the duals are solved together, by
    maximising g over one multiplier at a time. That is quick for nearly orthogonal unit vectors.
    """
    rng = np.random.default_rng(0)
    Z = np.array([y[:, None] * X for X, y in (SMALL_SAMPLES.draw(10, rng) for _ in range(1000))])
    gram = Z @ Z.transpose(0, 2, 1)
    alpha = np.zeros((1000, 10))
    before = np.ones((1000, 10))
    while np.abs(alpha - before).max() > SETTLED:
        before = alpha.copy()
        for i in range(10):
            functional_margins = np.einsum("sj,sj->s", gram[:, i], alpha)
            alpha[:, i] = np.maximum(0, alpha[:, i] + 1 - functional_margins)
    W = np.einsum("si,sid->sd", alpha, Z)
    margins = 1 / np.linalg.norm(W, axis=1)
    risks = SMALL_SAMPLES.risks(W[:, 0], np.linalg.norm(W[:, 1:], axis=1))
    margins.flags.writeable = risks.flags.writeable = False
    return margins, risks


SIZES = np.array([round(float(f"{10 ** (k / 10):.2g}")) for k in range(10, 61)])


@cache
def directions(d: int) -> Array:
    """The signed directions y v of one growing sample, for as long as they might be separable."""
    X, y = Rings(d, [0.0]).draw(3 * d + 30, np.random.default_rng(0))
    return y[:, None] * X[:, 1:]


@cache
def noise_margins(d: int) -> Array:
    """At each size, the distance from the origin to the hull of the first n directions.

    Once the hull holds the origin it always will, so the later points need never be drawn.
    """
    found = np.zeros(len(SIZES))
    for i, n in enumerate(SIZES):
        V = directions(d)[:n]
        try:
            found[i] = ml.hard_margin(V, np.ones(len(V)), intercept=False).margin
        except ml.NotSeparable:
            return found
    raise RuntimeError(f"In {d} dimensions the directions drawn never surround the origin.")


@cache
def margins_and_risks(gamma: float, d: int) -> tuple[Array, Array]:
    """The widest margin and its exact risk at each size, on rings of the one height gamma.

    Every signed point has first coordinate gamma. So the point of their hull nearest the origin,
    whose length is the margin and whose direction is w, is gamma beside the nearest noise.
    """
    across = np.sqrt(1 - gamma**2) * noise_margins(d)
    return np.hypot(gamma, across), Rings(d, [gamma]).risks(np.full(len(SIZES), gamma), across)


@cache
def both_bounds(gamma: float, d: int) -> tuple[Array, Array]:
    """At each size, the bound at the level gamma, and the bound at the sample's own margin."""
    margins, _ = margins_and_risks(gamma, d)
    fixed = [bounds.fixed_level_bound(0, n, 1, gamma) for n in SIZES]
    chosen = [bounds.any_level_bound(0, n, 1, rho) for n, rho in zip(SIZES, margins, strict=True)]
    return np.array(fixed), np.array(chosen)
