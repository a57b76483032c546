"""Lesson 1: functional and geometric margins, and the set of separators."""

from fractions import Fraction

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, has_room, labelled, letters, named
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import are_independent, functional_margins, signed
from margin_lib.questions.values import listed, root
from margin_lib.questions.vector import vector

CLASSIFIERS = "Linear classifiers"
DISTANCE = "From a score to a distance"
SEPARATORS = "The set of all separators"


@template(Kind.COMPUTE, DISTANCE, tests=["functional margin", "geometric margin"], minutes=3)
def both_margins(q: Draft) -> None:
    w, length = q.with_whole_length()
    X = q.points(3)
    y = q.labels(3)
    margins = functional_margins(X, y, w)
    q.require(len({0, *map(abs, margins)}) == 4 and max(margins) > 0)
    q.text = (
        f"A sample has the points {labelled(X, y)}. The classifier has $w = {w}$ and no intercept."
    )
    q.ask_each(
        "Find the functional margins of $A$, $B$ and $C$.",
        "ABC",
        vector(*margins),
        r"Each is $y \, w \cdot x$.",
        {
            "leaves out the labels": vector(*(w @ x for x in X)),
            r"divides by $\|w\|$, which gives the geometric margins": vector(*margins) / length,
        },
    )
    q.ask(
        r"Find the geometric margin $\gamma(w)$ of $w$ on the sample.",
        min(margins) / length,
        rf"Divide the smallest functional margin, ${min(margins)}$, by $\|w\| = {length}$.",
        {
            r"does not divide by $\|w\|$": min(margins),
            r"divides by $\|w\|^2$": min(margins) / length**2,
            "takes the largest margin, not the smallest": max(margins) / length,
        },
    )


@template(Kind.PICTURE, CLASSIFIERS, tests=["linear classifier", "geometric margin"], minutes=3)
def errors_in_a_picture(q: Draft) -> None:
    w = q.arranged(*q.pick((1, 2), (1, 3), (2, 3)))
    X = q.shuffled([*q.points(4, 4), q.sign() * w.turned])
    y = q.labels(5)
    margins = functional_margins(X, y, w)
    correct = sorted(margin for margin in margins if margin > 0)
    q.require(len(correct) == 3 and margins.count(Fraction(0)) == 1)
    q.require(correct[1] >= correct[0] + 3 and has_room(w, X))
    q.text = "The picture shows a weight vector $w$, its decision boundary, and labelled points."
    q.show(*pictures.classifier_and_sample(w, X, y))
    q.ask_which(
        "Which points are errors?",
        LETTERS[:5],
        letters(margin <= 0 for margin in margins),
        f"With $w = {w}$, the functional margins are {listed(margins)}. A margin of 0 is an error.",
        {
            "counts a point on the boundary as correct": letters(m < 0 for m in margins),
            "takes $w$ to point to the negative side": letters(m >= 0 for m in margins),
        },
    )
    q.ask_which(
        "Of the other points, which has the smallest geometric margin?",
        LETTERS[:5],
        LETTERS[margins.index(correct[0])],
        "It is the correctly classified point that is nearest to the boundary.",
        {"point is on the boundary, so it is an error": LETTERS[margins.index(Fraction(0))]},
    )


@template(Kind.FLAW, DISTANCE, tests=["Proposition 1.1", "sample margin"], minutes=4)
def flaw_in_margins(q: Draft) -> None:
    w = q.arranged(3, 4)
    length = 5
    q.text = f"A student finds some margins of the classifier $w = {w}$, which has no intercept."

    @q.claim
    def functional_margin() -> Claim:
        x = q.point()
        return Claim(
            f"The point $A = {x}$ has label -1, so its functional margin is $___$.",
            -(w @ x),
            rf"Here $w \cdot x = {w @ x}$ and $y = -1$.",
            w @ x,
            "leaves out the label",
            CLASSIFIERS,
        )

    @q.claim
    def after_scaling() -> Claim:
        c, k = q.some(range(2, 8), 2)
        margin = q.stated(1)
        q.require(margin)
        return Claim(
            f"So if $w$ is multiplied by {c} and $A$ by {k}, the geometric margin of $A$ is $___$.",
            k * margin / length,
            rf"Divide by $\|w\| = {length}$. Only the factor {k} on the point matters.",
            c * margin / length,
            "scales the geometric margin with $w$, and not with the point",
        )

    @q.claim
    def on_a_sample() -> Claim:
        X = q.points(2)
        y = q.labels(2)
        margins = functional_margins(X, y, w)
        return Claim(
            f"A sample has {labelled(X, y, 'BC')}. The functional margin of the original $w$ on "
            "this sample is $___$.",
            min(margins),
            f"Take the smaller of {listed(margins)}.",
            max(margins),
            "takes the larger margin",
            CLASSIFIERS,
        )

    @q.claim
    def another_point() -> Claim:
        x = q.point(6)
        return Claim(
            f"The point $D = {x}$ has label +1, so its geometric margin is $___$.",
            w @ x / length,
            rf"Divide $y \, w \cdot x = {w @ x}$ by $\|w\| = {length}$.",
            w @ x,
            "takes the score for a distance",
        )


@template(Kind.CHOOSE, CLASSIFIERS, tests=["training error", "decision boundary"], minutes=4)
def statements_on_margins(q: Draft) -> None:
    w, length = q.with_whole_length()
    q.text = f"The classifier $w = {w}$ has no intercept."

    @q.claim
    def scaled_weights() -> Claim:
        x = q.point()
        c = q.whole(2, 3)
        return Claim(
            f"The functional margin of ${c}w$ on the point {x} with label +1 is $___$.",
            c * (w @ x),
            rf"Multiply $y \, w \cdot x = {w @ x}$ by {c}.",
            w @ x,
            "takes the functional margin to be unchanged by scaling $w$",
        )

    @q.claim
    def geometric_margin() -> Claim:
        x = q.point()
        return Claim(
            f"The geometric margin of $w$ on the point {x} with label -1 is $___$.",
            -(w @ x) / length,
            rf"Divide $y \, w \cdot x = {-(w @ x)}$ by $\|w\| = {length}$.",
            w @ x / length,
            "leaves out the label",
            DISTANCE,
        )

    @q.claim
    def training_error() -> Claim:
        on_the_boundary = q.sign() * 5 * w.turned / length
        X = q.shuffled([*q.points(3, 4), on_the_boundary])
        y = [1, 1, -1, -1]
        margins = functional_margins(X, y, w)
        q.require(len(set(X)) == 4)
        return Claim(
            f"If {listed(X[:2])} have label +1, and {listed(X[2:])} have label -1, the training "
            "error of $w$ is $___$.",
            Fraction(sum(m <= 0 for m in margins), 4),
            f"The functional margins are {listed(margins)}.",
            Fraction(sum(m < 0 for m in margins), 4),
            "counts a point on the boundary as correct",
        )

    @q.claim
    def boundary() -> Claim:
        v = q.point(5)
        first = q.nonzero(9)
        q.require(abs(v[0]) != abs(v[1]))
        return Claim(
            f"The decision boundary of another classifier, $v = {v}$, passes through "
            f"$({first}, ___)$.",
            -v[0] * first / v[1],
            r"Solve $v \cdot x = 0$ for the second feature.",
            v[1] * first / v[0],
            "draws the boundary along $v$, not at a right angle to it",
        )


@template(Kind.REASON, DISTANCE, tests=["Proposition 1.1"], minutes=3)
def nearest_boundary_point(q: Draft) -> None:
    normal = q.arranged(*q.pick((1, 2), (1, 3), (2, 3), (1, 1)))
    w = q.whole(2, 3) * normal
    foot = q.nonzero(2) * normal.turned
    t = q.nonzero(3)
    x = foot + t * normal
    q.text = f"The classifier $w = {w}$ has no intercept. Take the point $x = {x}$."
    q.ask(
        "Which point of the decision boundary is nearest to $x$?",
        foot,
        rf"Move along $w$ until the score is 0. Subtract $c \, w$ from $x$, where "
        rf"$c = w \cdot x / \|w\|^2 = {w @ x / w.square}$.",
        {
            "moves away from the boundary": x + t * normal,
            "is the part of $x$ along $w$, which must be removed": t * normal,
        },
    )
    q.ask(
        "How far is $x$ from the decision boundary?",
        root((w @ x) ** 2 / w.square),
        rf"Divide $|w \cdot x| = {abs(w @ x)}$ by $\|w\| = \sqrt{{{w.square}}}$.",
        {
            "takes the score for a distance": abs(w @ x),
            r"divides by $\|w\|^2$": abs(w @ x) / w.square,
        },
    )


@template(Kind.REASON, SEPARATORS, tests=["Proposition 1.2", "separator"], minutes=4)
def cone_of_separators(q: Draft) -> None:
    u, v = q.points(2)
    q.require(are_independent(u, v))
    inside = [(1, 1), (1, 2), (2, 1), (2, 0), (0, 3)]
    outside = [(2, -1), (-1, 2), (1, -1), (-1, 1)]
    opposite = [(-1, -1), (-2, -1), (-1, -2), (-1, 0)]
    pairs = q.shuffled([*q.some(inside, 2), *q.some(outside, 2), q.pick(*opposite)])
    W = [s * u + t * v for s, t in pairs]
    q.text = (
        f"All that you know about a sample is that $u = {u}$ and $v = {v}$ are separators of it. "
        f"Here are five more weight vectors: {named(W)}."
    )
    q.ask_which(
        "Which of them must be separators too?",
        LETTERS[:5],
        letters(pair in inside for pair in pairs),
        "The separators form a convex cone, so every direction from $u$ to $v$ separates. As "
        f"$s u + t v$, the five vectors have $(s, t)$ equal to {listed(pairs)}. Neither number "
        "may be negative.",
        {
            "allows a negative multiple of $u$ or of $v$": letters(sum(p) > 0 for p in pairs),
            "forgets that $-w$ predicts the opposite labels to $w$": (
                letters(pair not in outside for pair in pairs)
            ),
        },
    )
    q.ask_which(
        "Which of them cannot be a separator?",
        LETTERS[:5],
        letters(pair in opposite for pair in pairs),
        "If $w$ is a separator, then $-w$ makes an error at every point. One vector is minus a "
        "separator.",
        {
            "takes $u$ and $v$ to be the edges of the cone, but the cone may be wider": (
                letters(pair not in inside for pair in pairs)
            )
        },
    )


@template(Kind.REASON, SEPARATORS, tests=["separator", "separable"], minutes=3)
def all_separators(q: Draft) -> None:
    Z = q.points(3, 4)
    y = q.labels(3)
    lows = [-z[0] / z[1] for z in Z if z[1] > 0]
    highs = [-z[0] / z[1] for z in Z if z[1] < 0]
    q.require(lows and highs and max(lows) < min(highs) and len({*lows, *highs}) == 3)
    X = signed(Z, y)
    q.text = (
        f"A sample has the points {labelled(X, y)}. The vector $w = (1, t)$ is a separator of it "
        "if and only if $a < t < b$."
    )
    q.ask_each(
        "Find $a$ and $b$.",
        ["$a$", "$b$"],
        vector(max(lows), min(highs)),
        rf"Each signed point $z$ needs $w \cdot z > 0$, and these are {listed(Z)}. So $t$ must be "
        f"above {listed(lows)}, and below {listed(highs)}.",
        {"satisfies only two of the three points": vector(min(lows), max(highs))},
    )
