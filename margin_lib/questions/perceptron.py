"""Lesson 5: the perceptron's updates and its mistake bound."""

import math
from fractions import Fraction

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, has_room, labelled, letters
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import are_independent, sign_of, signed
from margin_lib.questions.values import listed
from margin_lib.questions.vector import ORIGIN, vector

UPDATE = "Learning from one error"
BOUND = "How many updates can it need?"
INTERCEPT = "Adding an intercept"
LOSS = "The perceptron loss and the hinge loss"


@template(Kind.COMPUTE, UPDATE, tests=["perceptron", "epoch"], minutes=3)
def one_epoch(q: Draft) -> None:
    X = q.points(4)
    y = q.labels(4)
    Z = signed(X, y)
    w = ORIGIN
    margins = []
    history = []
    for letter, z in zip(LETTERS, Z, strict=False):
        margins.append(w @ z)
        if margins[-1] <= 0:
            w += z
        history.append(f"${letter}$ has functional margin ${margins[-1]}$, and leaves $w = {w}$.")
    updated = [i for i in range(4) if margins[i] <= 0]
    q.require(len(updated) in (2, 3) and w != ORIGIN)
    q.text = (
        f"The perceptron has no intercept and starts from $w = 0$. It visits {labelled(X, y)}, "
        "once each and in that order."
    )
    q.ask_which(
        "Which points cause an update?",
        LETTERS[:4],
        letters(margin <= 0 for margin in margins),
        " ".join(history),
        {
            "does not count a functional margin of 0 as an error": letters(m < 0 for m in margins),
            "updates at every point, also at the correct ones": frozenset("ABCD"),
        },
    )
    q.ask(
        "Find $w$ at the end.",
        w,
        "Add $y x$ over those points.",
        {
            "leaves the labels out of the updates": sum((X[i] for i in updated), ORIGIN),
            "updates at every point, also at the correct ones": sum(Z, ORIGIN),
        },
    )


@template(Kind.PICTURE, UPDATE, tests=["perceptron"], minutes=2)
def next_update(q: Draft) -> None:
    w = q.arranged(q.pick(1, 3), 2)
    X = q.points(4, 4)
    i = q.whole(0, 3)
    q.require(all(w @ x for x in X) and has_room(w, X))
    y = [sign_of(w @ x) for x in X]
    y[i] = -y[i]
    q.require(sum(y) == 0 and pictures.in_view(w + y[i] * X[i]))
    q.text = (
        "The picture shows the perceptron's current weight vector $w$, its decision boundary, and "
        "the training set."
    )
    q.show(*pictures.classifier_and_sample(w, X, y))
    q.ask_which(
        "Which point would cause an update?",
        LETTERS[:4],
        LETTERS[i],
        r"It is the only one with $y \, w \cdot x \le 0$.",
        {
            f"point is correct: its functional margin is ${y[j] * (w @ X[j])}$": LETTERS[j]
            for j in range(4)
            if j != i
        },
    )
    q.ask(
        "Find $w$ after that update.",
        w + y[i] * X[i],
        f"Add $y x = {y[i] * X[i]}$ to $w = {w}$.",
        {
            "moves $w$ the wrong way, and lowers the point's functional margin": w - y[i] * X[i],
            "is the signed point, which must be added to $w$": y[i] * X[i],
        },
    )


@template(Kind.FLAW, UPDATE, tests=["perceptron loss", "hinge loss"], minutes=4)
def flaw_in_a_run(q: Draft) -> None:
    q.text = "A student follows the perceptron, with no intercept, from the middle of a run."

    @q.claim
    def one_visit() -> Claim:
        w = q.point(4)
        x = q.point(4)
        score = w @ x
        updated = w - x
        q.require(score and all(updated.entries))
        return Claim(
            f"It has $w = {w}$, and visits {x} with label -1. After that, $w = ___$.",
            updated if score > 0 else w,
            f"The functional margin is ${-score}$, and only an error adds $y x$.",
            w if score > 0 else updated,
            "tests the sign of the score, not of the functional margin",
        )

    w = q.stated(1)
    q.require(w.common_factor == 1)  # or no two scores differ by 1, as twins need

    @q.claim
    def perceptron_loss() -> Claim:
        x = q.point(4)
        q.require(w @ x < 0)
        return Claim(
            f"Under the $w$ from that step, the point {x} with label +1 has perceptron loss $___$.",
            -(w @ x),
            rf"The loss is $\max(0, -m)$, and the functional margin is $m = {w @ x}$.",
            1 - w @ x,
            "gives the hinge loss",
            LOSS,
        )

    @q.claim
    def hinge_loss() -> Claim:
        x = q.point(4)
        q.require(w @ x > 0)
        return Claim(
            f"Under the same $w$, the point {x} with label -1 has hinge loss $___$.",
            1 + w @ x,
            rf"The loss is $\max(0, 1 - m)$, and the functional margin is $m = {-(w @ x)}$.",
            w @ x,
            "gives the perceptron loss",
            LOSS,
        )

    @q.claim
    def next_update() -> Claim:
        x, new = q.points(2)
        q.require(w @ x >= 0)
        return Claim(
            f"From the same $w$, it visits {x} with label -1. After that, the point {new} has the "
            "score $___$.",
            (w - x) @ new,
            f"The functional margin is ${-(w @ x)}$, so $w$ becomes {w - x}.",
            (w + x) @ new,
            "leaves the label out of the update",
        )


@template(Kind.CHOOSE, INTERCEPT, tests=["Theorem 5.1", "intercept"], minutes=4)
def statements_on_runs(q: Draft) -> None:
    q.text = (
        "Each statement is about a different run of the perceptron. It has no intercept unless "
        "one is mentioned."
    )

    @q.claim
    def mistake_bound() -> Claim:
        k, c = q.some(q.pick((2, 3), (3, 4), (2, 5), (3, 5), (4, 5)), 2)
        bound = c**2 * q.whole(2, 40)
        return Claim(
            f"A sample has the mistake bound {bound}. Another has {k} times its $R$ and {c} times "
            "its maximum margin, and so has the bound $___$.",
            Fraction(bound * k**2, c**2),
            r"The bound is $(R / \gamma_*)^2$.",
            Fraction(bound * k, c),
            r"takes the bound to be $R / \gamma_*$",
            BOUND,
        )

    @q.claim
    def sum_of_updates() -> Claim:
        a, b = q.points(2)
        i, j = q.some(range(2, 5), 2)
        return Claim(
            f"From $w = 0$, {i} updates on {a} with label +1 and {j} updates on {b} with label -1 "
            "give $w = ___$.",
            i * a - j * b,
            "Each update adds $y x$, and their order does not change the sum.",
            i * a + j * b,
            "leaves out the labels",
            UPDATE,
        )

    @q.claim
    def with_an_intercept() -> Claim:
        w = q.point()
        b = q.nonzero(4)
        x = q.point()
        score = w @ x + b
        q.require(score > 0)
        return Claim(
            f"From $w = {w}$ and $b = {b}$, an update on {x} with label -1 changes that point's "
            "score to $___$.",
            score - x.square - 1,
            f"The update gives $w = {w - x}$ and $b = {b - 1}$.",
            score - x.square,
            "does not update the intercept",
        )

    @q.claim
    def constant_feature() -> Claim:
        X = [q.point(4, 3), q.point(4, 3)]
        q.require(X[0] != X[1])
        squares = [x.square for x in X]
        return Claim(
            f"The points are {listed(X)}. If a constant feature 1 provides an intercept, the "
            "smallest $R^2$ for the mistake bound is $___$.",
            max(squares) + 1,
            f"The squared lengths are {listed(squares)}, and the new feature adds 1 to each.",
            max(squares),
            "leaves the constant feature out of the length",
        )


@template(Kind.REASON, BOUND, tests=["Theorem 5.1"], minutes=3)
def two_bounds_on_the_length(q: Draft) -> None:
    R = q.whole(2, 6)
    gamma = Fraction(1, q.whole(2, 5))
    t = q.whole(2, 4) ** 2
    q.text = (
        f"Every point of a sample has length at most {R}, and a unit vector $u$ has geometric "
        f"margin {gamma} on the sample. The perceptron starts from $w = 0$, with no intercept, and "
        f"has made {t} updates so far. Use the two steps of the proof of the mistake bound."
    )
    q.ask_each(
        r"Between which two numbers do they place $\|w\|$?",
        ["lower bound", "upper bound"],
        vector(t * gamma, R * math.isqrt(t)),
        rf"Each update adds at least {gamma} to $u \cdot w$, and $\|w\| \ge u \cdot w$. An update "
        rf"happens only at an error, so it adds at most $R^2 = {R**2}$ to $\|w\|^2$.",
        {
            "uses the triangle inequality, and forgets that only an error causes an update": (
                vector(t * gamma, R * t)
            ),
            r"gives the upper bound on $\|w\|^2$": vector(t * gamma, R**2 * t),
        },
    )
    total = (R / gamma) ** 2
    q.ask(
        "At most how many more updates do they allow?",
        total - t,
        rf"The lower bound $\gamma t$ passes the upper bound $R \sqrt{{t}}$ at $t = {total}$.",
        {r"takes the mistake bound to be $R^2 / \gamma$": R**2 / gamma - t},
    )
    q.require(R**2 / gamma > t)


@template(Kind.REASON, INTERCEPT, tests=["Corollary 5.2", "intercept"], minutes=4)
def appended_constant(q: Draft) -> None:
    middle = q.sign() * q.whole(3, 8)
    gamma = q.whole(1, 2)
    c = q.whole(1, 4)
    R = abs(middle) + gamma
    label = q.sign()
    stretch = 1 + Fraction(middle, c) ** 2
    q.text = (
        f"A sample has one feature. It has a point at ${middle - gamma}$ with label {-label:+}, "
        f"and a point at ${middle + gamma}$ with label {label:+}. We append the constant {c} to "
        "each point, and run the perceptron through the origin. "
        "Let $v$ be the unit vector in the plane that separates the extended points, and gives "
        "the score 0 halfway between them."
    )
    q.ask(
        "Find the square of the margin of $v$ on the extended points.",
        gamma**2 / stretch,
        f"The vector {label * vector(1, Fraction(-middle, c))} has that boundary. Both of its "
        f"functional margins are {gamma}, and its squared length is ${stretch}$.",
        {"is for the original points, where the intercept is not part of the norm": gamma**2},
    )
    q.ask(
        "Which mistake bound does $v$ give?",
        (R**2 + c**2) * stretch / gamma**2,
        f"The longer extended point has squared length {R**2 + c**2}. "
        "Divide by the squared margin.",
        {
            "leaves the constant out of the length of the points": R**2 * stretch / gamma**2,
            "uses the margin of the original points": Fraction(R**2 + c**2, gamma**2),
        },
    )


@template(Kind.REASON, "When the sample is not separable", tests=["intercept"], minutes=3)
def crossing_segments(q: Draft) -> None:
    centre = q.point(2)
    u, v = q.points(2, 2)
    k = q.whole(1, 2)
    q.require(are_independent(u, v))
    X = [centre + u, centre - u, centre + v, centre - k * v]
    a, b, c = (q.whole(1, 6) for _ in range(3))
    middle = Fraction(a + b, 2)  # the score at the centre
    last = middle + k * (middle + c)
    q.text = (
        f"A sample has the points {labelled(X, [1, 1, -1, -1])}. A linear classifier with an "
        f"intercept has the functional margins {listed([a, b, c])} on $A$, $B$ and $C$."
    )
    q.ask(
        "Find its functional margin on $D$. "
        "It helps to find where the segments $AB$ and $CD$ cross.",
        -last,
        f"They cross at {centre}, the midpoint of $AB$, so the score there is ${middle}$. Along "
        f"$CD$ the score changes at a constant rate, from ${-c}$ at $C$ to ${last}$ at $D$. So $D$ "
        "is an error. When the segments cross, no line separates the classes.",
        {
            "is the score, and leaves out the label": last,
            "takes the functional margin of $C$ for its score": -(middle + k * (middle - c)),
        },
    )
