"""Lesson 13: minimum-norm least squares and double descent."""

from fractions import Fraction

import numpy as np

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, letters
from margin_lib.questions.question import Kind
from margin_lib.questions.values import joined, listed, root
from margin_lib.questions.vector import vector
from margin_lib.scene.shapes import Axes, Dots, Line, Panel, Text

LEAST_SQUARES = "Least squares"
PEAK = "The peak, and the second descent"
FORMULA = "An exact formula for the risk"


@template(Kind.COMPUTE, LEAST_SQUARES, tests=["least-squares solution"], minutes=3)
def shortest_interpolator(q: Draft) -> None:
    a = q.point(2, 3)
    b = vector(*(q.whole(-2, 2) for _ in range(3)))
    q.require(a @ b == 0 and b.square)
    c = q.point(2)
    w = c[0] * a + c[1] * b
    q.text = (
        f"A regression has the points {a} and {b}, with the targets ${w @ a}$ and ${w @ b}$. There "
        "is no intercept."
    )
    q.ask(
        "Find the minimum-norm interpolator.",
        w,
        r"It is $X^\top c$, where $K c = y$. The points are orthogonal, so $K$ is diagonal, with "
        f"{listed([a.square, b.square])}, and $c = {c}$.",
        {r"is $X^\top y$, which does not fit the targets": (w @ a) * a + (w @ b) * b},
    )
    q.ask(
        "Find its squared length.",
        w.square,
        r"Add the squares of its entries, or take $y \cdot c$.",
        {"is the squared length of the coefficients $c$": c.square},
    )


@template(Kind.PICTURE, PEAK, tests=["interpolation threshold", "double descent"], minutes=3)
def reading_the_curve(q: Draft) -> None:
    n = 10 * q.whole(3, 7)
    features = 100
    decay = q.pick(0.85, 0.95, 1.0)
    noise = 0.2
    signal = np.cumsum(decay ** np.arange(features))
    explained = (signal / signal[-1]).tolist()

    def risk(p: int) -> float:
        inside = explained[p - 1]
        unexplained = 1 - inside + noise
        if p < n:
            return unexplained * (1 + p / (n - p - 1))
        return inside * (1 - n / p) + unexplained * (1 + n / (p - n - 1))

    places = [p for p in range(10, features + 1, 10) if p != n]
    marked = q.some(places, 4)
    q.require(min(marked) < n < max(marked) and max(map(risk, marked)) < 3.7)
    branches = [range(1, n - 1), range(n + 2, features + 1)]
    curves = [Line([(p, risk(p)) for p in branch]) for branch in branches]
    names = [Text((p, risk(p)), letter) for p, letter in zip(marked, LETTERS, strict=False)]
    axes = Axes(
        (0, 105),
        (0, 4),
        "number of features p",
        "risk",
        height=210,
        xticks=pictures.ticks(range(0, 101, 10)),
        yticks=pictures.ticks(range(5)),
    )
    q.text = (
        "The curve is the expected risk of minimum-norm least squares on $p$ features, which are "
        "independent and normally distributed. The targets are noisy. The number of training "
        "points is fixed, and is a multiple of ten."
    )
    q.show(
        Panel(axes, [*curves, Dots([(p, risk(p)) for p in marked]), *names]),
        f"The curve starts at about {risk(1):.1f}. It rises off the top of the chart just after "
        f"p = {max(p for p in branches[0] if risk(p) < 4)}, comes back just before "
        f"p = {min(p for p in branches[1] if risk(p) < 4)}, and ends at about {risk(features):.1f} "
        f"at p = {features}. The marked fits are "
        f"{joined(f'{name} at p = {p}' for name, p in zip(LETTERS, marked, strict=False))}.",
    )
    q.ask(
        "How many training points are there?",
        n,
        "The peak is at the interpolation threshold $p = n$.",
        {"puts the peak at $p = n / 2$, which is the threshold for separability": 2 * n},
    )
    q.ask_which(
        "Which of the marked fits match every training target exactly?",
        LETTERS[:4],
        letters(p > n for p in marked),
        r"They are those with $p \ge n$.",
        {"takes the fits with fewer unknowns than equations": letters(p < n for p in marked)},
    )
    q.ask(
        "Take the features of the marked fit with the largest $p$. What is the dimension of the "
        "set of all interpolators?",
        max(marked) - n,
        f"Each of the {n} independent equations removes one of the {max(marked)} dimensions.",
        {"is the dimension of all of weight space": max(marked)},
    )


@template(Kind.FLAW, LEAST_SQUARES, tests=["Theorem 13.1", "Ridge regression"], minutes=5)
def flaw_in_a_regression(q: Draft) -> None:
    x = q.arranged(1, 2)
    multiple = q.nonzero(4)
    y = 5 * multiple
    shortest = multiple * x
    turned = x.turned
    halves = vector(y / x[0], y / x[1]) / 2
    q.text = (
        f"A regression has the single point $x = {x}$, the target $y = {y}$ and no intercept. A "
        "student compares ways to fit it."
    )

    @q.claim
    def minimum_norm() -> Claim:
        new = q.point(6)
        q.require(x @ new)
        return Claim(
            f"At {new}, the minimum-norm interpolator predicts $___$.",
            shortest @ new,
            rf"The interpolator is $y x / \|x\|^2 = {shortest}$.",
            halves @ new,
            "lets each feature supply half of the target",
        )

    @q.claim
    def limit_of_descent() -> Claim:
        along = q.nonzero(2) * x
        across = q.nonzero(2) * turned
        new = q.point()
        q.require((along - shortest).square)  # so that the start does not already interpolate
        limit = shortest + across
        return Claim(
            f"Gradient descent on the squared error starts from $w = {along + across}$, and "
            f"converges to an interpolator. At {new}, this predicts $___$.",
            limit @ new,
            f"The part {across} that is orthogonal to $x$ never changes, so the limit is {limit}.",
            shortest @ new,
            "expects the minimum-norm interpolator from any start",
        )

    @q.claim
    def ridge() -> Claim:
        penalty = q.pick(2, 3, 5, 10, 15)
        new = q.point(4)
        top = y * (x @ new)
        return Claim(
            rf"Ridge regression minimises $(w \cdot x - y)^2 + {penalty} \|w\|^2$. At {new}, it "
            "predicts $___$.",
            top / (5 + penalty),
            rf"The solution is $y x / (\|x\|^2 + {penalty})$, and $\|x\|^2 = 5$.",
            top / (5 + 2 * penalty),
            "differentiates the penalty with a factor 2 and the error without it",
            FORMULA,
        )

    @q.claim
    def noise() -> Claim:
        change = q.nonzero(9)
        new = q.point(4)
        before = shortest @ new
        q.require(before)
        return Claim(
            f"If noise adds {change} to $y$, the minimum-norm interpolator's prediction at {new} "
            "becomes $___$.",
            before + change * (x @ new) / 5,
            f"The interpolator moves by ${Fraction(change, 5)}$ times $x$.",
            before + change,
            "adds the noise itself to every prediction",
            PEAK,
        )


@template(Kind.CHOOSE, FORMULA, tests=["singular values", "Theorem 13.2"], minutes=4)
def statements_on_singular_values(q: Draft) -> None:
    q.text = (
        "Each statement is about a different regression with the data matrix $X$, the targets $y$ "
        "and no intercept."
    )

    @q.claim
    def worst_noise() -> Claim:
        values = [q.scale(), q.scale()]
        size = q.whole(2, 9)
        q.require(values[0] != values[1])
        return Claim(
            f"$X$ has two rows, and the singular values {listed(values)}. Noise of length {size} "
            "in $y$ can move the minimum-norm interpolator by $___$, and no further.",
            size / min(values),
            "The pseudoinverse divides by the singular values, so the smallest matters most.",
            size * max(values),
            "multiplies by the singular values, as $X$ does",
            PEAK,
        )

    @q.claim
    def ridge() -> Claim:
        s = q.whole(2, 4)
        penalty = q.whole(2, 9)
        y = q.nonzero(20)
        return Claim(
            rf"$X$ has the single entry {s}, and $y = {y}$. Then $\|X w - y\|^2 + {penalty} "
            r"\|w\|^2$ is smallest at $w = ___$.",
            Fraction(y * s, s**2 + penalty),
            rf"Ridge multiplies $y$ by $s / (s^2 + \lambda)$, with the singular value $s = {s}$ "
            rf"and $\lambda = {penalty}$.",
            Fraction(y, s + penalty),
            r"adds $\lambda$ to the singular value, not to its square",
        )

    @q.claim
    def solutions() -> Claim:
        n = q.whole(6, 20)
        p = q.whole(21, 60)
        rank = n - q.whole(1, 4)
        return Claim(
            f"$X$ has {n} rows, {p} columns and rank {rank}. If $X w = y$ has solutions, they form "
            "a set of dimension $___$.",
            p - rank,
            "Each independent equation removes one dimension.",
            p - n,
            "counts equations that are not independent",
            LEAST_SQUARES,
        )

    @q.claim
    def missed_signal() -> Claim:
        p = 10 * q.whole(3, 10)
        square = q.whole(2, 30)
        n = 10 * q.whole(1, p // 10 - 1)
        return Claim(
            f"$X$ has {n} rows and {p} columns of independent standard normal entries, and "
            rf"$y = X \beta$ with $\|\beta\|^2 = {square}$. For the minimum-norm interpolator $w$, "
            r"the mean of $\|w - \beta\|^2$ is $___$.",
            Fraction(square * (p - n), p),
            r"$w$ is the projection of $\beta$ on to the rows, which keeps $n / p$ of "
            r"$\|\beta\|^2$ on average.",
            Fraction(square * n, p),
            r"gives the part of $\beta$ that $w$ recovers",
        )


@template(Kind.REASON, LEAST_SQUARES, tests=["Theorem 13.1", "least-squares solution"], minutes=4)
def descent_without_a_fit(q: Draft) -> None:
    x = q.point(2)
    k = q.pick(-2, -1, 2)
    first, second = q.point(6)
    q.require(second != k * first and first + k * second)
    fitted = (first + k * second) / (1 + k**2)
    square = (1 + k**2) * x.square
    q.text = (
        f"A regression has the points {x} and {k * x}, with the targets ${first}$ and ${second}$. "
        r"No $w$ fits both. Gradient descent on $\tfrac12 \|X w - y\|^2$ starts from $w = 0$."
    )
    q.ask(
        "With a small learning rate, to which vector does it converge?",
        fitted / x.square * x,
        f"The second point is ${k}$ times the first. The squared error is least when the first "
        f"gets the prediction ${fitted}$. Gradient descent finds the shortest such $w$, which is a "
        f"multiple of {x}.",
        {
            "is a least-squares solution, but not the shortest": vector(fitted / x[0], 0),
            "fits only the first point": first / x.square * x,
        },
    )
    q.ask(
        r"It converges for $0 < \eta < c$, where $\eta$ is the learning rate. "
        "Find the largest $c$.",
        2 / square,
        r"We need $\eta < 2 / s_1^2$. Since $X$ has rank 1, $s_1^2$ is the sum of the squares of "
        f"all its entries, which is {square}.",
        {
            "uses only one of the points": 2 / (k**2 * x.square),
            "uses the singular value, not its square": root(4 / square),
        },
    )


@template(Kind.REASON, PEAK, tests=["singular values"], minutes=2)
def smallest_singular_value(q: Draft) -> None:
    n = q.whole(12, 20)
    side = q.sign()
    gap = q.whole(3, 6)
    known = n + side * gap
    places = sorted(q.some([p for p in range(n - 8, n + 9) if p != known], 5))
    between = frozenset(str(p) for p in places if min(n, known) <= p <= max(n, known))
    opposite = frozenset(str(p) for p in places if side * (p - n) < 0)
    beyond = frozenset(str(p) for p in places if side * (p - known) > 0)
    q.text = (
        f"A regression has {n} points. We add features one at a time, and $X$ always has the "
        f"largest possible rank. With {known} features, its smallest singular value is $s$."
    )
    q.ask_which(
        "With which numbers of features must the smallest singular value be at most $s$?",
        map(str, places),
        between,
        "Up to $p = n$, a new feature cannot raise it. From $p = n$ on, a new feature cannot lower "
        f"it. So we know that it is at most $s$ only from {min(n, known)} to {max(n, known)} "
        "features.",
        {
            "compares the two sides of $p = n$, where either may be lower": between | opposite,
            "takes the smallest singular value to be highest at $p = n$": beyond,
        },
    )


@template(Kind.REASON, FORMULA, tests=["Theorem 13.2"], minutes=4)
def three_terms_of_the_risk(q: Draft) -> None:
    n = q.pick(4, 9, 14, 19)
    p = 10 * q.whole(3, 6)
    unused = 10 * q.whole(1, 4)
    noise = Fraction(q.whole(1, 5), 10)
    each = Fraction(1, 100)
    m = noise + unused * each
    inside = p * each
    q.text = (
        f"A population has {p + unused} independent standard normal features. The target is "
        rf"$\beta \cdot x$ plus normal noise of variance {noise}, and every "
        rf"$\beta_j = 1/10$. We fit the minimum-norm interpolator to $n = {n}$ points, "
        f"with only the first $p = {p}$ features. The expected risk is "
        r"$m + \frac{m \, n}{p - n - 1} + B$, where $B$ is the squared bias."
    )
    q.ask(
        "Find $m$, the variance of everything that acts as noise.",
        m,
        rf"The {unused} unused features act as noise too, and add $\sum_j \beta_j^2 = "
        f"{unused * each}$.",
        {
            "leaves out the unused features": noise,
            "counts the features that are used as noise too": m + inside,
        },
    )
    q.ask(
        "Find $B$.",
        (1 - Fraction(n, p)) * inside,
        f"The used features have a signal of squared length {inside}. The sample shows only {n} of "
        f"their {p} directions, and the interpolator is 0 in the others.",
        {
            "is the part of the signal that the fit recovers": Fraction(n, p) * inside,
            "includes the unused features": (1 - Fraction(n, p)) * (inside + unused * each),
        },
    )


@template(Kind.REASON, "Deriving the formula (optional)", tests=["inverse Wishart"], minutes=3)
def magnified_noise(q: Draft) -> None:
    small = q.whole(4, 20)
    gap = q.whole(3, 9)
    variance = q.whole(2, 5)
    n, p = q.shuffled([small, small + gap])
    q.text = (
        f"$X$ has {n} rows and {p} columns of independent standard normal entries. The targets $y$ "
        "are pure noise, independent of $X$ and of each other, "
        f"with mean 0 and variance {variance}. "
        r"You may use this fact: if $G$ is such a matrix, with $k$ rows and $l \le k - 2$ columns, "
        r"then the mean of $(G^\top G)^{-1}$ is $I / (k - l - 1)$."
    )
    q.ask(
        r"Find the mean of $\|X^+ y\|^2$.",
        Fraction(variance * small, gap - 1),
        rf"It is the variance times the mean of $\sum_j 1 / s_j^2$. This sum is the trace of "
        rf"$(G^\top G)^{{-1}}$, where $G$ is whichever of $X$ and $X^\top$ has more rows. So "
        f"$k = {small + gap}$ and $l = {small}$.",
        {
            "counts only one of the singular values": Fraction(variance, gap - 1),
            "counts $k$ singular values, but there are $l$": (
                Fraction(variance * (small + gap), gap - 1)
            ),
        },
    )


@template(Kind.REASON, "Extra features act as ridge regression", tests=["Theorem 13.3"], minutes=4)
def limit_of_extra_features(q: Draft) -> None:
    x = q.point(4)
    y = q.point(9)
    total = q.whole(2, 6)
    weight = (x @ y) / (x.square + total)
    q.require(weight)
    q.text = (
        f"Two training points have the signal feature ${x[0]}$ and ${x[1]}$, and the targets "
        f"${y[0]}$ and ${y[1]}$. We add $d$ independent normal features, each with mean 0 and the "
        f"variance ${total} / d$. We fit the minimum-norm interpolator, and let $d$ grow."
    )
    q.ask(
        "To what does its weight on the signal feature converge?",
        weight,
        rf"It is ridge regression with $\lambda = {total}$. So we divide the sum of the products "
        f"of feature and target, ${x @ y}$, by ${x.square} + {total}$.",
        {
            "is least squares with no penalty": (x @ y) / x.square,
            "squares the total variance": (x @ y) / (x.square + total**2),
        },
    )
    q.ask(
        "In the limit, how much do the added features contribute at the first training point?",
        y[0] - weight * x[0],
        f"The fit is exact, so they supply the target ${y[0]}$ minus the signal feature's part, "
        f"${weight * x[0]}$.",
        {"is their contribution at a new point": 0, "leaves out the signal feature's part": y[0]},
    )


@template(Kind.REASON, "Three kinds of overfitting", tests=["tempered", "excess risk"], minutes=3)
def limit_of_the_excess_risk(q: Draft) -> None:
    ratio = q.whole(3, 9)
    variance = q.whole(2, 9)
    times = q.whole(2, 5)
    q.text = (
        f"The target is pure normal noise, with mean 0 and variance {variance}. We fit the "
        f"minimum-norm interpolator to $n$ points, with ${ratio} n$ independent standard normal "
        "features. Let $n$ grow."
    )
    q.ask(
        "The overfitting is tempered. To what does the expected excess risk converge?",
        Fraction(variance, ratio - 1),
        r"Only the magnified noise is left, which is $\sigma^2 n / (p - n - 1)$, with "
        f"$p = {ratio} n$.",
        {
            "is the risk, not the excess risk": variance + Fraction(variance, ratio - 1),
            "divides by $p$, not by $p - n$": Fraction(variance, ratio),
        },
    )
    q.ask(
        f"We divide every feature by {times}, and fit again. What is the limit now?",
        Fraction(variance, ratio - 1),
        f"The weights are multiplied by {times}, so no prediction changes.",
        {"keeps the old weights": Fraction(variance, (ratio - 1) * times**2)},
    )
