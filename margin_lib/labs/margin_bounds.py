"""Lesson 8: sample compression, a margin against R / sqrt(n), and choosing a level afterwards."""

from dataclasses import dataclass, replace
from math import comb

import numpy as np

import margin_lib as ml
from margin_lib.inputs import Array
from margin_lib.labs.fitting import ROUNDING
from margin_lib.labs.rings import SIZES, Rings, both_bounds, many_samples, margins_and_risks, twins
from margin_lib.scene import (
    Area,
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


def twins_picture() -> Scene:
    panels = []
    for name, (X, y, _) in twins().items():
        fit = ml.hard_margin(X, y, intercept=False)
        title = f"Sample {name}: margin {fit.margin:.2f}"
        xlabel = "signed distance from the boundary"
        axes = Axes((-1.6, 1.6), (-8, 208), xlabel, "row of X", title, height=210)
        points = np.column_stack([X @ fit.w * fit.margin, np.arange(len(y))])
        band = draw.classifier(axes, (1, 0), margin=fit.margin)
        panels.append(Panel(axes, band + draw.sample(points, y, size=2.5)))
    return Scene(
        panels,
        "Each point's distance from its sample's maximum-margin boundary. "
        "In both samples the two classes lie along the edges of an empty band, at −0.9 and 0.9.",
    )


PLANE = Axes((-3.2, 3.2), (-2.3, 2.3), width=460, step=0.1)


def twenty_points() -> tuple[Array, Array]:
    """A sample with a narrow band, so that few pairs of its points classify all the others."""
    positives = [(-2.4, -1.1), (1.6, 1.1), (-2.6, 0.6), (-1.5, 1.7), (-1.2, 0.4), (-0.4, 1.1)]
    positives += [(0.3, 1.9), (0.6, 0.9), (1.4, 1.9), (2.6, 1.9)]
    negatives = [(-1.8, -1.0), (2.5, 0.6), (-2.3, -1.9), (-0.6, -1.8), (0.2, -0.7), (0.8, -1.5)]
    negatives += [(1.2, -0.2), (1.9, -0.9), (2.2, -1.8), (2.8, -0.4)]
    return np.array(positives + negatives), np.repeat([1.0, -1.0], 10)


@dataclass(frozen=True)
class KeptPoints:
    """Each handle chooses the point that is nearest to it."""

    first: Point = (-2.7, 1.1)
    second: Point = (2.6, -0.8)


def pair_scene(state: KeptPoints) -> Scene:
    X, y = twenty_points()
    handles = np.array([state.first, state.second])
    nearest = np.linalg.norm(handles[:, None] - X, axis=2).argmin(axis=1)
    kept = np.unique(nearest)
    fit = ml.hard_margin(X[kept], y[kept], intercept=False)
    errors = y * (X @ fit.w) <= ROUNDING
    shapes = [
        *draw.classifier(PLANE, fit.w),
        Line(draw.segments(handles, X[nearest]), "accent", 1.5),
        draw.crosses(X[errors], "error"),
        draw.circled(X[kept], "used for training"),
        *draw.sample(X, y, size=6),
        Handle("first", state.first, description="chooses the first training point"),
        Handle("second", state.second, description="chooses the second training point"),
    ]
    chosen = " and ".join(draw.exact_pair(x) for x in X[kept])
    wrong = ", ".join(draw.exact_pair(x) for x in X[errors])
    others = len(y) - len(kept)
    success = (
        f"This looks like a perfect score on {others} test points. But you chose the training "
        f"points after seeing them all, and there are {comb(len(y), 2)} pairs to choose from."
    )
    return Scene(
        [Panel(PLANE, shapes)],
        "Ten positive points above the line through the origin of slope 1/2, and ten negative "
        f"points below it. The boundary is that of the circled points. Errors: {wrong or 'none'}.",
        f"Trained on {chosen}:  w = {draw.pair(fit.w)}\n"
        f"Errors on the other {others} points: {errors.sum()}",
        goal="choose two points whose classifier makes no error on the others.",
        success="" if errors.any() else success,
    )


def keep_two_points() -> Lab[KeptPoints]:
    return Lab(pair_scene, KeptPoints())


def split_picture() -> Scene:
    """The largest gap between two random halves, for each of the opening samples."""
    panels = []
    gaps = []
    rng = np.random.default_rng(0)
    signs = rng.permutation(np.repeat([1.0, -1.0], 100))
    rows = signs / 2 + rng.uniform(-0.25, 0.25, len(signs))
    for name, (X, y, _) in twins().items():
        V = (signs * y) @ X
        margins = ml.geometric_margins(X, y, V)
        training = margins[signs > 0].mean()
        test = margins[signs < 0].mean()
        gaps.append(training - test)
        title = f"Sample {name}: largest gap {gaps[-1]:.2f}"
        ticks = ((0.5, "training"), (-0.5, "test"))
        axes = Axes((-2.4, 2.4), (-1, 1), "margin under u", "", title, 300, 150, yticks=ticks)
        means = draw.segments([(training, 0.1), (test, -0.1)], [(training, 0.9), (test, -0.9)])
        shapes: list[Shape] = [
            Dots(np.column_stack([margins, rows]), "muted", size=2, opacity=0.6),
            Line(means, "accent", 2.5, label="average"),
            Line([(0.9, -1), (0.9, 1)], "good", 1.5, dashed=True, label="margin of w*"),
        ]
        panels.append(Panel(axes, shapes))
    return Scene(
        panels,
        "Each opening sample is split at random into two halves. The unit vector u is chosen to "
        f"make their average margins differ most. They differ by {gaps[0]:.2f} in A, and by "
        f"{gaps[1]:.2f} in B.",
    )


def rings_picture() -> Scene:
    """Rings in three dimensions, seen from the side and a little from above."""
    tilt = 0.3  # radians
    angles = np.linspace(0, 2 * np.pi, 97)

    def seen(X: Array) -> Array:
        return np.column_stack([X[:, 1], np.cos(tilt) * X[:, 0] + np.sin(tilt) * X[:, 2]])

    def ring(height: float) -> Array:
        around = np.sqrt(1 - height**2) * np.column_stack([np.cos(angles), np.sin(angles)])
        return seen(np.column_stack([np.full(len(angles), height), around]))

    panels = []
    for h in 0.8, 0.3:
        X, y = Rings(3, [h]).draw(30, np.random.default_rng(0))
        window = (-1.15, 1.15)
        axes = Axes(
            window, window, "noise features", "first feature", f"Height {h}", 250, None, (), ()
        )
        shapes: list[Shape] = [
            Line(draw.ball((0, 0), 1), "muted", 1),
            Line(ring(0), "muted", 1.2, dashed=True, label="first feature = 0"),
            Line(ring(h), "positive", 1.5),
            Line(ring(-h), "negative", 1.5),
            *draw.sample(seen(X), y, size=4.5),
        ]
        panels.append(Panel(axes, shapes))
    return Scene(
        panels,
        "Two populations on the unit sphere in three dimensions, with 30 points from each. "
        "Positive points lie on a ring above the equator, and negative points on a ring below it. "
        "At height 0.8 the rings are small and far apart. At height 0.3 they are large and close.",
    )


def walk_picture() -> Scene:
    rng = np.random.default_rng(3)
    n = 100
    angles = rng.uniform(-1, 1, n) * np.arccos(0.3)
    Z = np.column_stack([np.cos(angles), np.sin(angles)])

    def walk(steps: Array) -> Array:
        return np.vstack([(0, 0), steps.cumsum(axis=0)])

    tossed = [walk(rng.choice([-1, 1], (n, 1)) * Z) for _ in range(40)]
    shapes: list[Shape] = [
        Line(walk(Z), "accent", 2, label="true labels"),
        Line(tossed[0], "ink", 1.2, label="one random labelling"),
        Dots([path[-1] for path in tossed], "muted", size=2.5, label="ends of 40 such walks"),
        Dots([walk(Z)[-1]], "accent", "diamond"),
        Line(draw.ball((0, 0), np.sqrt(n)), "good", 2, dashed=True, label="radius R√n"),
    ]
    return Scene(
        [Panel(Axes((-24, 84), (-18, 18), width=660), shapes)],
        "100 points of length 1 in the plane, each multiplied by its label and placed end to end. "
        f"With the true labels the walk ends {np.linalg.norm(Z.sum(axis=0)):.0f} from its start. "
        "With random labels it ends about 10 from its start.",
    )


def ramp_picture() -> Scene:
    xticks = ((0, "0"), (1, "ρ"))
    yticks = ((0, "0"), (1, "1"))
    axes = Axes((-1, 2), (-0.1, 1.2), "geometric margin", "loss", "", 380, 150, xticks, yticks)
    shapes = [
        Line([(-1, 1), (0, 1), (1, 0), (2, 0)], "accent", 3, label="ramp loss"),
        Line([(-1, 1), (0, 1), (0, 0), (2, 0)], "ink", 1.5, dashed=True, label="error"),
    ]
    return Scene(
        [Panel(axes, shapes)],
        "The ramp loss falls from 1 to 0 as the margin goes from 0 to ρ. "
        "It is never below the error, which is 1 for a margin of 0 or less and 0 otherwise.",
    )


CLOUD = Axes(
    (0.27, 0.53),
    (0, 0.21),
    "the sample's margin",
    "exact risk",
    "1,000 samples, one dot each",
    width=620,
    height=290,
    step=0.0025,
)
HANDLE_HEIGHT = 0.015
ENOUGH = 125  # of the 150 failures that three bounds could have between them


@dataclass(frozen=True)
class Levels:
    rho: tuple[float, ...] = (0.34, 0.355, 0.37)
    allowed: int = 50  # how many samples may violate each bound


def tightest(rho: float, allowed: int) -> float:
    """The lowest risk that all but `allowed` of the samples with margin >= rho stay within."""
    margins, risks = many_samples()
    return float(np.sort(np.where(margins >= rho, risks, 0))[-allowed - 1])


def levels_scene(state: Levels) -> Scene:
    margins, risks = many_samples()
    dots = np.column_stack([margins, risks])
    right = CLOUD.xlim[1]
    top = CLOUD.ylim[1]
    shapes: list[Shape] = []
    fails = {}
    for j, rho in enumerate(state.rho):
        name = draw.indexed("ρ", j)
        bound = tightest(rho, state.allowed)
        fails[name] = (margins >= rho) & (risks > bound)
        corner = [(rho, top), (rho, bound), (right, bound)]
        shapes += [
            Area([*corner, (right, top)], "accent", 0.08, "where a bound fails"),
            Line(corner, "accent", 1.5),
            Line([(rho, HANDLE_HEIGHT), (rho, bound)], "accent", 1, dashed=True),
            Handle(f"level-{j}", (rho, HANDLE_HEIGHT), description=f"level {j + 1}", moves="x"),
            Text((rho, HANDLE_HEIGHT), name, "accent"),
        ]
    failures = np.sum(list(fails.values()), axis=0)
    some = failures > 0
    shapes += [
        Dots(dots[~some], "muted", size=1.7, opacity=0.55, label="all three hold"),
        Dots(dots[some], "ink", "square", 2.3, label="at least one fails"),
    ]
    counts = ",  ".join(f"{name} fails on {each.sum()}" for name, each in fails.items())
    success = (
        "Each bound still holds for 95% of samples. But they fail on different samples, "
        "so their failures add up. Now choose “5% shared”. It gives each level a third of "
        "the 5%, so by the union bound the total is at most 5%."
    )
    return Scene(
        [Panel(CLOUD, shapes)],
        "Exact risk against margin for 1,000 samples. Each level has a shaded corner. It contains "
        "the samples with a margin of at least that level and a risk above that level's bound.",
        f"level fixed in advance:  {counts} of the 1,000 samples\n"
        f"samples in more than one corner:  {np.sum(failures > 1)}\n"
        f"level chosen after seeing the margin:  fails on {some.sum()}",
        goal=f"keep “5% each”, and drag the levels apart until the corners hold {ENOUGH} samples "
        "or more.",
        success=success if some.sum() >= ENOUGH else "",
    )


def move_level(state: Levels, handle: str, to: Point) -> Levels:
    rho = list(state.rho)
    rho[int(handle.removeprefix("level-"))] = to[0]
    return replace(state, rho=tuple(rho))


def three_promises() -> Lab[Levels]:
    sharing = Choice("allowed", "failures", {"5% each": 50, "5% shared": 50 // 3})
    return Lab(levels_scene, Levels(), [sharing], move=move_level)


GOAL_BOUND = 0.25
GOAL_MARGIN = 0.05  # The goal is to get below both.
DIMENSIONS = (3, 10, 30, 100)
DECADES = (0.85, 6.15)
MARGIN_AXES = Axes(
    DECADES,
    (-2.15, 0.1),
    "sample size n",
    "margin",
    "The margin, against R/√n",
    height=270,
    xticks=draw.decades(*DECADES),
    yticks=draw.decades(-2, 0),
    step=0.1,  # the spacing of SIZES, so that an arrow key always reaches the next size
    logarithmic="xy",
)
RISK_AXES = Axes(
    DECADES,
    (-0.04, 1.3),
    "sample size n",
    "risk",
    "The bounds, against the exact risk",
    height=270,
    xticks=draw.decades(*DECADES),
)


@dataclass(frozen=True)
class SizeAndHeight:
    n: int = 20
    gamma: float = 0.1  # the height of the rings, which is the population's margin
    d: int = 100


def setting_scene(state: SizeAndHeight) -> Scene:
    margins, risks = margins_and_risks(state.gamma, state.d)
    fixed, chosen = both_bounds(state.gamma, state.d)
    logs = np.log10(SIZES)
    i = SIZES.tolist().index(state.n)
    here = logs[i]
    level = np.log10(state.gamma)
    times = margins[i] * np.sqrt(state.n)
    low, high = DECADES

    def curve(values: Array) -> Array:
        return np.column_stack([logs, values])

    left: list[Shape] = [
        Area([(low, -low / 2), (high, -high / 2), (low, -high / 2)], "muted", 0.12),
        Line([(low, -low / 2), (high, -high / 2)], "muted", 1.5, dashed=True, label="R/√n"),
        Line([(low, level), (high, level)], "accent", 1, opacity=0.6, label="γ"),
        Line([(here, -3), (here, 1)], "muted", 1),
        Line(curve(np.log10(margins)), "ink", label="the sample's margin"),
        Dots([(here, np.log10(margins[i]))]),
        Handle("setting", (here, level), description="the sample size n and the height gamma"),
        Text((here, level), "(n, γ)", "accent", side=(1, -1)),
    ]
    right: list[Shape] = [
        Area([(low, 1), (high, 1), (high, 2), (low, 2)], "muted", 0.12),
        Text((5.5, 1.15), "vacuous", "muted", side=(0, 0)),
        Line([(here, -1), (here, 2)], "muted", 1),
        Line(curve(fixed), "good", dashed=True, label="Theorem 8.3"),
        Line(curve(chosen), "accent", label="Theorem 8.4"),
        Line(curve(risks), "ink", 3, label="exact risk"),
        Dots([(here, fixed[i])], "good", "square"),
        Dots([(here, chosen[i])], "accent", "triangle", 5),
        Dots([(here, risks[i])]),
    ]
    success = (
        "This margin is narrower than the first one, but its bound is much lower, because "
        "it is many times R/√n. Now change d: at this n the bounds stay the same."
    )
    return Scene(
        [Panel(MARGIN_AXES, left), Panel(RISK_AXES, right)],
        f"As n grows from 10 to a million, the sample's margin falls from {margins[0]:.2f} to "
        f"γ = {state.gamma:g}. Theorem 8.4's bound falls from {chosen[0]:.2f} to "
        f"{chosen[-1]:.3f}, but the exact risk is 0 from n = {SIZES[risks == 0][0]:,} on.",
        f"n = {state.n:,},  γ = {state.gamma:g}.  "
        f"The sample's margin is {margins[i]:.3f}, which is {times:.1f} times R/√n.\n"
        f"exact risk {risks[i]:.3f},  Theorem 8.3 gives {fixed[i]:.3f},  "
        f"Theorem 8.4 gives {chosen[i]:.3f}",
        goal=f"drag (n, γ) until Theorem 8.4 gives less than {GOAL_BOUND} "
        f"with the sample's margin under {GOAL_MARGIN}.",
        success=success if chosen[i] < GOAL_BOUND and margins[i] < GOAL_MARGIN else "",
    )


def move_setting(state: SizeAndHeight, _: str, to: Point) -> SizeAndHeight:
    n = SIZES[np.abs(np.log10(SIZES) - to[0]).argmin()]
    return replace(state, n=int(n), gamma=float(f"{np.clip(10 ** to[1], 0.01, 0.9):.2g}"))


def bound_and_risk() -> Lab[SizeAndHeight]:
    return Lab(
        setting_scene, SizeAndHeight(), [Slider("d", "dimension d", DIMENSIONS)], move=move_setting
    )
