"""Lesson 10: counting labellings, interpolation and label noise."""

import math
from fractions import Fraction
from itertools import combinations

from margin_lib.counting import separable_labellings
from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, letters, named
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import are_independent
from margin_lib.questions.values import listed
from margin_lib.questions.vector import vector

COUNTING = "How many labellings can be separated?"
EVERY_POINT = "When is every point a support vector?"
NOISY = "The risk with noisy labels"


def cover(n: int, d: int) -> int:
    return separable_labellings(n, d, intercept=False)


@template(Kind.COMPUTE, COUNTING, tests=["Theorem 10.1"], minutes=3)
def count_labellings(q: Draft) -> None:
    n = q.whole(5, 10)
    d = q.whole(2, 4)
    unused = q.whole(1, 4)
    q.require(n != 2 * d)  # where the probability is known to be 1/2
    terms = " + ".join(str(math.comb(n - 1, k)) for k in range(d))
    q.text = (
        f"There are {n} points with {d + unused} features. They all lie in a subspace of "
        f"dimension {d}, and are in general position in that subspace. Each label is chosen by "
        "tossing a fair coin. Classifiers have no intercept."
    )
    q.ask(
        "Use Cover's theorem to count the separable labellings.",
        cover(n, d),
        f"Only the part of $w$ in the subspace affects the scores, so $d = {d}$. The count is "
        rf"$2 \sum_{{k < d}} \binom{{n - 1}}{{k}} = 2 ({terms})$.",
        {
            "uses the number of features as the dimension": cover(n, d + unused),
            "leaves out the factor 2": cover(n, d) // 2,
        },
    )
    q.ask(
        "Find the probability that the sample is separable.",
        Fraction(cover(n, d), 2**n),
        f"There are {2**n} equally likely labellings.",
        {
            "divides by $2^{n - 1}$, but there are $2^n$ labellings": (
                Fraction(cover(n, d), 2 ** (n - 1))
            )
        },
    )


@template(Kind.PICTURE, COUNTING, tests=["general position", "Theorem 10.1"], minutes=3)
def not_in_general_position(q: Draft) -> None:
    base = q.point(2)
    pair = [base, q.pick(2, -1, -2) * base]
    X = q.shuffled(q.points(q.whole(2, 5), 5) + pair)
    n = len(X)
    q.require(sum(not are_independent(a, b) for a, b in combinations(X, 2)) == 1)
    q.text = (
        "The picture shows unlabelled points in the plane, and a cross at the origin. "
        "Classifiers have no intercept."
    )
    q.show(
        pictures.plane(*pictures.dots(X), pictures.ORIGIN_CROSS),
        f"The points are {named(X)}.",
    )
    closest = min(combinations(X, 2), key=lambda two: (two[0] - two[1]).square)
    q.ask_which(
        "The points are not in general position. Which two are the reason?",
        LETTERS[:n],
        letters(x in pair for x in X),
        "They lie on one line through the origin, so they are linearly dependent.",
        {
            "takes the two closest points, but only their directions matter": (
                letters(x in closest for x in X)
            )
        },
    )
    q.ask(
        "How many labellings of all the points are separable?",
        2 * (n - 1),
        "The label of one of those two decides the other's, so leave one out. The remaining "
        f"{n - 1} points are in general position in the plane, where Cover's count is twice "
        "their number.",
        {"uses Cover's count for all the points": 2 * n, "counts every labelling": 2**n},
    )


@template(Kind.FLAW, EVERY_POINT, tests=["minimum-norm interpolator"], minutes=5)
def flaw_in_an_interpolator(q: Draft) -> None:
    q.text = (
        "A student finds the minimum-norm interpolator $w = c_1 A + c_2 B$ of two points. $A$ has "
        "label +1 and $B$ has label -1."
    )

    @q.claim
    def coefficients() -> Claim:
        a, b = (vector(*q.rng.choices((-1, 0, 1), k=4)) for _ in range(2))
        first = int(a.square)
        inner = int(a @ b)
        second = int(b.square)
        determinant = first * second - inner**2
        q.require(0 < abs(inner) < min(first, second) and determinant <= 11)
        return Claim(
            f"The points are $A = {a}$ and $B = {b}$. So $(c_1, c_2) = ___$.",
            vector(second + inner, -first - inner) / determinant,
            f"Solve $K c = y$, where $K$ has the rows ({first}, {inner}) and ({inner}, {second}).",
            vector(second - inner, -first + inner) / determinant,
            "gives the entry off the diagonal of $K$ the wrong sign",
        )

    c = q.stated(1)

    @q.claim
    def score() -> Claim:
        products = q.point(15)
        first, second = products
        q.require(min(abs(first), abs(second)) > 2)  # or the score is nearly one of them
        return Claim(
            f"A new point has the dot products ${first}$ and ${second}$ with $A$ and $B$. So its "
            "score is $___$.",
            c @ products,
            r"The score is $c_1 \, A \cdot x + c_2 \, B \cdot x$.",
            first - second,
            "uses the labels in place of the coefficients",
        )

    before = c[0] - c[1]

    @q.claim
    def third_point() -> Claim:
        x = q.point()
        if q.sign() > 0:  # a short point, as often as a long one
            x = x / x.square
        square = x.square
        return Claim(
            "We add two features, which are 0 at $A$ and $B$. Then we add a training point with "
            f"label +1. Its new features are {x}, and its old features are all 0. So "
            r"$\|w\|^2$ becomes $___$.",
            before + 1 / square,
            rf"We have $\|w\|^2 = y \cdot c$, which was {before}. "
            r"The new point adds $1 / \|x\|^2$.",
            before + square,
            r"adds $y x$ to $w$, without dividing by $\|x\|^2$",
        )

    @q.claim
    def margin() -> Claim:
        k = q.scale()
        return Claim(
            f"If all three points are then multiplied by {k}, the square of the interpolator's "
            "geometric margin is $___$.",
            k**2 / q.stated(3),
            r"The margin is $1 / \|w\|$, and it scales with the points.",
            1 / (k**2 * q.stated(3)),
            "scales $w$ with the points",
        )


@template(Kind.CHOOSE, NOISY, tests=["label noise", "Theorem 10.1"], minutes=4)
def statements_on_noise(q: Draft) -> None:
    q.text = (
        "Classifiers have no intercept. Label noise flips the clean label of each point "
        "independently."
    )

    @q.claim
    def test_errors() -> Claim:
        flipped = q.whole(10, 30)
        missed = q.whole(10, 40)
        both = q.whole(2, 6)
        return Claim(
            f"In a test set, {flipped} labels are flipped. A classifier differs from the clean "
            f"label at {missed} points, of which {both} are flipped. It makes $___$ test errors.",
            flipped + missed - 2 * both,
            "A point is an error when exactly one of these two things happens.",
            flipped + missed - both,
            "forgets that a wrong prediction agrees with a flipped label",
        )

    @q.claim
    def orthogonal_points() -> Claim:
        n, square = q.some(range(4, 101, 2), 2)
        return Claim(
            f"On {n} orthogonal points of squared length {square}, the square of the maximum "
            "margin is $___$.",
            Fraction(square, n),
            r"The vector $\sum_i y_i x_i$ gives equal geometric margins of $\|x\| / \sqrt{n}$, "
            "whatever the labels.",
            Fraction(n, square),
            r"takes the margin to be $\|w_*\|$",
            "How many dimensions does it take?",
        )

    @q.claim
    def capacity() -> Claim:
        n = 2 * q.whole(5, 40)
        d = q.whole(5, 50)
        q.require(n != d)
        return Claim(
            f"There are $n = {n}$ points in general position in {d} dimensions. Exactly half of "
            "all labellings would be separable if we had $n + k$ points, with $k = ___$.",
            2 * d - n,
            "By Cover's theorem, this happens at $n = 2 d$.",
            d - n,
            "gives the last size at which every labelling is separable",
            COUNTING,
        )

    @q.claim
    def fitted_noise() -> Claim:
        noise, differs = q.some(range(2, 41, 2), 2)
        n = 50 * q.whole(3, 12)
        return Claim(
            f"The flip probability is {noise}%. An interpolating classifier differs from the "
            f"clean label at {differs}% of new points. On average it differs from the clean label "
            f"at $___$ of its {n} training points.",
            n * noise // 100,
            "The classifier fits every flipped label, and every other label too.",
            n * differs // 100,
            "treats training points as new points",
            "Benign overfitting",
        )


@template(Kind.REASON, EVERY_POINT, tests=["Theorem 10.2"], minutes=4)
def every_point_a_support_vector(q: Draft) -> None:
    a, b, c = q.some(range(2, 8), 3)
    r, s, t = q.point(3, 3).entries
    rows = [vector(a, r, s), vector(r, b, t), vector(s, t, c)]
    determinant = a * b * c + 2 * r * s * t - a * t**2 - b * s**2 - c * r**2
    q.require(a * b > r**2 and determinant > 0)  # positive definite, so it has a Gram matrix
    labellings = [vector(1, u, v) for u in (1, -1) for v in (1, -1)]
    options = [f"$(+1, {y.entries[1]:+}, {y.entries[2]:+})$" for y in labellings]
    products = [vector(*(y[i] * (rows[i] @ y) for i in range(3))) for y in labellings]
    q.require(all(all(each) for each in products))
    good = frozenset(name for name, each in zip(options, products, strict=True) if min(each) > 0)
    q.text = (
        "Three linearly independent points have the Gram matrix $K$. The rows of $K^{-1}$ are "
        f"{listed(rows)}. We fit the maximum-margin classifier through the origin."
    )
    q.ask_which(
        "For which labels $y$ is every point a support vector?",
        options,
        good,
        f"Put $c = K^{{-1}} y$. Every point is a support vector if and only if every $y_i c_i$ is "
        f"positive. For the four labellings in turn, these products are {listed(products)}.",
        {"takes every labelling that is separable, which they all are": frozenset(options)},
    )


@template(Kind.REASON, "How many dimensions does it take?", tests=["Theorem 10.3"], minutes=2)
def dimension_for_all_support_vectors(q: Draft) -> None:
    base = q.pick(2, 3, 5)
    low = q.whole(4, 9)
    gap = q.whole(1, 3)
    q.text = (
        "Take $n$ independent standard normal points in $d$ dimensions, with $n$ large. The "
        "probability that every point is a support vector rises sharply as $d$ passes a threshold."
    )
    q.ask(
        f"By the cited theorem, by what factor does the threshold grow when $n$ goes from "
        f"${base}^{{{low}}}$ to ${base}^{{{low + gap}}}$?",
        base**gap * Fraction(low + gap, low),
        rf"The threshold is $2 n \ln n$. Here $n$ is multiplied by {base**gap}, and $\ln n$ by "
        f"{Fraction(low + gap, low)}.",
        {
            "takes the threshold to be proportional to $n$, as that for separability is": base**gap,
            "takes the threshold to be proportional to $n^2$": base ** (2 * gap),
        },
    )


@template(Kind.REASON, NOISY, tests=["Bayes risk", "label noise"], minutes=3)
def bayes_risk(q: Draft) -> None:
    noise = Fraction(q.pick(1, 2, 3, 4, 5, 6), 20)
    overlap = Fraction(q.pick(1, 2, 3, 4), 20)
    other = Fraction(q.pick(5, 6, 7, 8), 20)
    risk = noise + (1 - 2 * noise) * other
    q.text = (
        r"A population has two equally likely normal clusters, centred at $\mu$ and $-\mu$, with "
        "the identity covariance. A point is nearer to the other cluster's centre with probability "
        f"{overlap}. Its label is that of its own cluster, but is flipped with probability {noise}."
    )
    q.ask(
        "Find the Bayes risk.",
        noise + (1 - 2 * noise) * overlap,
        "The best classifier predicts the nearer centre. It makes an error when exactly one of two "
        "things happens: it predicts the other cluster, or the label is flipped.",
        {
            "counts only the label noise": noise,
            "adds the two probabilities, but when both happen the prediction is right": (
                noise + overlap
            ),
        },
    )
    q.ask(
        f"A trained classifier has the risk {risk}. With what probability does it predict the "
        "other cluster?",
        other,
        rf"Solve $\varepsilon + (1 - 2 \varepsilon) p = {risk}$ for $p$, with "
        rf"$\varepsilon = {noise}$.",
        {"only subtracts the probability of a flip": risk - noise},
    )


@template(
    Kind.REASON,
    "A theorem on benign overfitting (optional)",
    tests=["Theorem 10.4"],
    minutes=3,
)
def benign_or_not(q: Draft) -> None:
    tenths = [q.whole(1, 4), 5, q.whole(6, 9), q.whole(11, 15)]
    unused = [t for t in (2, 3, 4, 6, 7, 8, 9) if t not in tenths]
    tenths = q.shuffled([*tenths, q.pick(*unused)])
    options = {t: rf"$\|\mu\|^2 = d^{{{t / 10}}}$" for t in tenths}
    benign = frozenset(options[t] for t in tenths if 5 < t < 10)
    q.text = (
        r"Two clusters have a little label noise $\varepsilon$. The cited theorem says that, with "
        r"high probability, $w_*$ has a risk of at most $\varepsilon + \exp(-a \|\mu\|^4 / d)$. It "
        r"needs $\|\mu\|^2 \ge \kappa \ln n$ and $d \ge \kappa \max(n \|\mu\|^2, n^2 \ln n)$, "
        r"where $a$ and $\kappa$ are positive constants. Fix a large $n$, and let $d \to \infty$."
    )
    q.ask_which(
        "For which signals does the theorem show that the overfitting becomes benign?",
        options.values(),
        benign,
        r"The risk must approach the Bayes risk, which tends to $\varepsilon$. So we need "
        r"$\|\mu\|^4 / d \to \infty$, and the power must be above 0.5. The hypothesis "
        r"$d \ge \kappa n \|\mu\|^2$ needs a power below 1.",
        {
            "does not check the hypothesis on $d$": benign | {options[max(tenths)]},
            r"includes a signal for which $\|\mu\|^4 / d$ stays at 1": benign | {options[5]},
        },
    )


@template(Kind.REASON, "Why the two families differ", tests=["Benign overfitting"], minutes=4)
def two_parts_of_a_margin(q: Draft) -> None:
    m = Fraction(q.whole(1, 7), 10)
    d = 100 * q.whole(2, 20)
    noise = Fraction(q.pick(1, 2, 3, 4, 6), 20)
    q.text = (
        r"Each training point is $x = s \mu + g$, where the sign $s$ is its cluster. A right label "
        r"is $y = s$, and a wrong one is $y = -s$. Every functional margin is exactly 1 under "
        rf"$w_* = \sum_i \alpha_i y_i x_i$. The centre has the score $w_* \cdot \mu = {m}$. Take "
        rf"the noise vectors to be orthogonal to each other and to $\mu$, with $\|g\|^2 = {d}$."
    )
    q.ask(
        r"Find the multiplier $\alpha$ of a training point whose label is wrong.",
        (1 + m) / d,
        f"The centre gives it {-m}, so its own noise must give it {1 + m}. That part of its "
        r"margin is $\alpha \|g\|^2$.",
        {"is for a point whose label is right": (1 - m) / d},
    )
    q.ask(
        f"A new point has a wrong label with probability {noise}. Find its expected functional "
        "margin.",
        (1 - 2 * noise) * m,
        "Its noise is independent of $w_*$, and has mean 0. So only the centre contributes. It "
        f"gives {m} if the label is right, and {-m} if it is wrong.",
        {
            "treats it as a training point, whose noise is part of $w_*$": 1,
            "gives a point with a wrong label the margin 0": (1 - noise) * m,
        },
    )
