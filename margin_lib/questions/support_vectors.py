"""Lesson 6: the support vector machine and its dual."""

from fractions import Fraction

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, labelled, letters, named
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import are_independent, signed
from margin_lib.questions.values import joined, listed, root
from margin_lib.questions.vector import ORIGIN, vector

SVM = "The support vector machine"
HULLS = "The space between two hulls"
DUAL = "The Lagrangian and the dual problem"
KKT = "Strong duality and the KKT conditions"
INTERCEPT = "The dual with an intercept"
SUPPORT = "Support vectors"


@template(Kind.COMPUTE, INTERCEPT, tests=["Theorem 6.3b", "support vector machine"], minutes=4)
def dual_of_two_points(q: Draft) -> None:
    negative = q.point()
    gap = q.arranged(*q.pick((1, 2), (1, 3), (2, 2), (2, 4), (3, 3)))
    positive = negative + gap
    alpha = 2 / gap.square
    w = alpha * gap
    q.text = (
        f"A sample has the points {labelled([positive, negative], [1, -1])}. Solve the dual of "
        "the hard-margin SVM with an intercept."
    )
    q.ask(
        "Find the Lagrange multiplier of $A$.",
        alpha,
        r"The constraint $\sum_i \alpha_i y_i = 0$ makes the two multipliers equal. The dual "
        r"objective is then $2 \alpha - \tfrac12 \alpha^2 \|A - B\|^2$, with "
        rf"$\|A - B\|^2 = {gap.square}$. Set its derivative to 0.",
        {r"counts only one of the two multipliers in $\sum_i \alpha_i$": alpha / 2},
    )
    q.ask(
        "Find $w$.",
        w,
        r"It is $\sum_i \alpha_i y_i x_i = \alpha (A - B)$.",
        {
            "leaves out the labels": alpha * (positive + negative),
            "makes the two scores differ by 1, but they must be +1 and -1": w / 2,
        },
    )
    q.ask(
        "Find $b$.",
        1 - w @ positive,
        rf"$A$ is a support vector, so $w \cdot A + b = 1$. Here $w \cdot A = {w @ positive}$.",
        {
            "puts $A$ on the decision boundary": -(w @ positive),
            "gives $B$ the score +1": 1 - w @ negative,
        },
    )


@template(Kind.PICTURE, HULLS, tests=["Theorem 6.2", "support vector"], minutes=3)
def closest_hulls(q: Draft) -> None:
    across = q.arranged(1, 0)
    width = q.whole(2, 6)
    side = q.sign()
    along = across.turned
    up = q.whole(1, 3)
    down = q.whole(1, 3)
    single = q.nonzero(2) * along - q.whole(max(1, width - 3), 3) * across
    opposite = single + width * across
    supports = [single, opposite + up * along, opposite - down * along]
    behind = [single - q.whole(1, 2) * across + k * along for k in q.some([-3, -2, 2, 3], 2)]
    beyond = opposite + q.whole(1, 2) * across + q.nonzero(3) * along
    X = q.shuffled([*supports, *behind, beyond])
    y = [side if x == single or x in behind else -side for x in X]
    q.text = "The hard-margin SVM with an intercept is fitted to the points in the picture."
    q.show(pictures.plane(*pictures.classes(X, y)), f"The points are {labelled(X, y)}.")
    q.ask_which(
        "Which points are support vectors?",
        LETTERS[:6],
        letters(x in supports for x in X),
        f"The convex hulls are closest at the point {single} and at {opposite}, which lies "
        "between two points of the other class.",
        {
            "takes one point from each class, but one hull is closest in the middle of a side": (
                letters(x in (single, supports[1 if up < down else 2]) for x in X)
            )
        },
    )
    q.ask(
        "Find the SVM's geometric margin on the sample.",
        Fraction(width, 2),
        f"It is half the distance {width} between the hulls.",
        {
            "is the width of the whole band": width,
            "measures between two points, not between the hulls": (
                root(Fraction(width**2 + min(up, down) ** 2, 4))
            ),
        },
    )


@template(Kind.FLAW, INTERCEPT, tests=["Theorem 6.3b", "Complementary slackness"], minutes=4)
def flaw_in_the_intercept(q: Draft) -> None:
    w = vector(q.sign(), q.sign() * q.whole(2, 4))
    q.text = (
        f"The hard-margin SVM of a sample has $w = {w}$ and an intercept $b$. A student finds $b$, "
        "and uses it."
    )

    @q.claim
    def intercept() -> Claim:
        x = q.point()
        q.require(abs(w @ x) > 1)
        return Claim(
            f"The point {x} with label -1 is a support vector, so $b = ___$.",
            -1 - w @ x,
            rf"Its score is -1, and $w \cdot x = {w @ x}$.",
            1 - w @ x,
            "gives every support vector the score +1",
        )

    b = q.stated(1)

    @q.claim
    def score() -> Claim:
        x = q.point(5)
        return Claim(
            f"So a new point {x} has the score $___$.",
            w @ x + b,
            rf"The score is $w \cdot x + b$, and $w \cdot x = {w @ x}$.",
            w @ x,
            "leaves out the intercept",
            SVM,
        )

    @q.claim
    def complementary_slackness() -> Claim:
        first = q.nonzero(6)
        return Claim(
            f"A point with label +1 and first feature {first} has a positive Lagrange multiplier. "
            "So its second feature is $___$.",
            (1 - b - w[0] * first) / w[1],
            r"By complementary slackness its constraint is active: $w \cdot x + b = 1$.",
            (-b - w[0] * first) / w[1],
            "puts a support vector on the decision boundary",
            SUPPORT,
        )

    @q.claim
    def shifted_sample() -> Claim:
        shift = q.point()
        return Claim(
            f"If $t = {shift}$ is added to every training point, the intercept becomes $___$.",
            b - w @ shift,
            "The boundary moves with the points. So $w$ stays, and we subtract "
            rf"$w \cdot t = {w @ shift}$ from $b$.",
            b + w @ shift,
            "moves the boundary the opposite way",
            SVM,
        )


@template(Kind.CHOOSE, INTERCEPT, tests=["Theorem 6.2", "Theorem 6.3b"], minutes=4)
def statements_on_the_dual(q: Draft) -> None:
    q.text = (
        "Each statement is about a different hard-margin SVM with an intercept. The primal "
        r"objective is $\tfrac12 \|w\|^2$."
    )

    @q.claim
    def last_multiplier() -> Claim:
        a, b, c = q.some(range(1, 13), 3)
        q.require(a + b > c and a + c > b)
        return Claim(
            "There are four support vectors, with labels +1, +1, -1 and -1. If the first three "
            f"multipliers are {listed([a, b, c])}, the last is $___$.",
            a + b - c,
            r"We need $\sum_i \alpha_i y_i = 0$.",
            a - b + c,
            "gives the multipliers the wrong labels",
        )

    @q.claim
    def weights() -> Claim:
        a, b, c = q.points(3, 2)
        i, j = q.some(range(1, 4), 2)
        q.require(are_independent(b - a, c - a))  # so the classes are separable
        positive = i * a + j * b
        negative = (i + j) * c
        return Claim(
            f"In the dual, the points {a} and {b} have label +1 and multipliers {i} and {j}. The "
            f"only other point is {c}, with label -1. If the multipliers are dual feasible, they "
            r"give $w(\alpha) = ___$.",
            positive - negative,
            rf"It is $\sum_i \alpha_i y_i x_i$, and the last point has the multiplier {i + j}.",
            positive + negative,
            "leaves out the labels",
        )

    @q.claim
    def convex_hulls() -> Claim:
        a, b = q.points(2, 4)
        square = (a - b).square
        return Claim(
            f"If the convex hulls of the two classes are closest at {a} and {b}, the square of "
            "the margin is $___$.",
            square / 4,
            f"The margin is half the distance, whose square is {square}.",
            square / 2,
            "halves the squared distance",
            HULLS,
        )

    @q.claim
    def duality_gap() -> Claim:
        w = q.point(4)
        dual = Fraction(q.whole(1, 30), 2)
        q.require(dual < w.square / 2)
        return Claim(
            f"If $w = {w}$ and some $b$ are feasible, and dual feasible multipliers have the dual "
            f"objective {dual}, the duality gap is $___$.",
            w.square / 2 - dual,
            f"The primal objective is {w.square / 2}.",
            w.square - dual,
            r"leaves out the factor $\tfrac12$ in the primal objective",
            KKT,
        )


@template(Kind.REASON, SVM, tests=["Proposition 6.1"], minutes=2)
def moving_the_boundary(q: Draft) -> None:
    w, length = q.with_whole_length()
    x = q.point()
    b = q.nonzero(9)
    score = w @ x + b
    further = q.whole(2, 4)
    q.require(score < 0)
    q.text = f"A classifier has $w = {w}$ and $b = {b}$. The point $x = {x}$ has label -1."
    q.ask(
        "How far is $x$ from the decision boundary?",
        -score / length,
        rf"Its score is ${score}$. Divide the absolute value by $\|w\| = {length}$.",
        {
            "includes $b$ in the norm": root(score**2 / (w.square + b**2)),
            "leaves out the intercept": abs(w @ x) / length,
        },
    )
    q.ask(
        f"We keep $w$, and change $b$ so that the geometric margin of $x$ grows by {further}. Find "
        "the new $b$.",
        b - further * length,
        rf"The label is -1, so the score must fall. A distance of {further} is a change of "
        rf"${further} \|w\| = {further * length}$ in the score.",
        {
            "takes a change in $b$ for a distance": b - further,
            "moves the boundary towards $x$": b + further * length,
        },
    )


@template(Kind.REASON, HULLS, tests=["Nearest-point lemma"], minutes=3)
def behind_the_nearest_point(q: Draft) -> None:
    outside = q.point(2)
    gap = q.arranged(1, q.whole(1, 2))
    nearest = outside + gap
    tempting = nearest + q.sign() * q.whole(2, 3) * gap.turned - gap
    steps = [q.nonzero(2) * gap.turned, *q.points(3)]
    X = q.shuffled([tempting, *(nearest + step for step in steps)])
    q.require(len({outside, *X}) == 6)
    products = [(x - nearest) @ gap for x in X]
    q.text = (
        f"The point of a convex hull that is nearest to $q = {outside}$ is $p = {nearest}$. Here "
        f"are five more points: {named(X)}."
    )
    q.ask_which(
        "Which of them could be in the hull?",
        LETTERS[:5],
        letters(product >= 0 for product in products),
        rf"The values of $(x - p) \cdot (p - q)$ are {listed(products)}. If one is negative, the "
        "segment from $p$ to $x$ has a point nearer to $q$ than $p$ is.",
        {
            "checks only the distance from $q$, but not that of the segment to $p$": (
                letters((x - outside).square >= gap.square for x in X)
            ),
            "leaves out a point where the dot product is 0": letters(each > 0 for each in products),
        },
    )


@template(Kind.REASON, DUAL, tests=["Weak duality"], minutes=4)
def bound_from_multipliers(q: Draft) -> None:
    a, b = q.points(2, 2)
    alpha = vector(*q.some(range(1, 5), 2)) / q.pick(5, 10)
    q.require(are_independent(a, b))  # so that the sample is separable
    w = alpha[0] * a - alpha[1] * b
    total = alpha.l1
    dual = total - w.square / 2
    q.require(dual > 0)
    q.text = (
        f"A sample has the points {labelled([a, b], [1, -1])}, and the boundary must pass through "
        rf"the origin. Someone suggests the Lagrange multipliers $\alpha = {alpha}$."
    )
    q.ask(
        r"Find the dual objective $g(\alpha)$.",
        dual,
        rf"It is $\sum_i \alpha_i - \tfrac12 \|w(\alpha)\|^2$, with $w(\alpha) = {w}$.",
        {"leaves out the labels": total - (alpha[0] * a + alpha[1] * b).square / 2},
    )
    q.ask(
        r"By weak duality, this value proves that $\gamma_*^2 \le c$. Find $c$.",
        1 / (2 * dual),
        r"We have $g(\alpha) \le \tfrac12 \|w_*\|^2$, and $\|w_*\|^2 = 1 / \gamma_*^2$.",
        {
            r"leaves out the factor $\tfrac12$": 1 / dual,
            r"is the lower bound on $\|w_*\|^2$": 2 * dual,
        },
    )


@template(Kind.REASON, KKT, tests=["Theorem 6.3a"], minutes=4)
def failed_condition(q: Draft) -> None:
    conditions = [
        "primal feasibility",
        "dual feasibility",
        "stationarity",
        "complementary slackness",
    ]
    a, b = q.point(2)
    c, d = q.point(2)
    w = vector(1 / a, 1 / b)
    Z = [vector(a, 0), vector(0, b), vector(c * a, d * b)]
    third = Fraction(q.pick(0, 1, 4), 8)
    error = Fraction(q.whole(0, 1), 4)
    alpha = [1 / a**2 - third * c + error, 1 / b**2 - third * d, third]
    holds = [c + d >= 1, min(alpha) >= 0, error == 0, third == 0 or c + d == 1]
    q.require(holds.count(False) == 1 and not holds[q.chosen])
    y = q.labels(3)
    X = signed(Z, y)
    combination = sum((weight * z for weight, z in zip(alpha, Z, strict=True)), ORIGIN)
    facts = [
        f"the functional margins are {listed(w @ z for z in Z)}",
        f"the smallest multiplier is ${min(alpha)}$",
        rf"$\sum_i \alpha_i y_i x_i = {combination}$",
        r"the products $\alpha_i (y_i \, w \cdot x_i - 1)$ are "
        f"{listed([0, 0, third * (c + d - 1)])}",
    ]
    q.text = (
        f"A sample has the points {labelled(X, y)}, and the boundary must pass through the origin. "
        rf"Someone claims that $w = {w}$ and $\alpha = {vector(*alpha)}$ are an optimal pair."
    )
    q.ask_which(
        "Exactly one of the KKT conditions fails. Which?",
        conditions,
        conditions[q.chosen],
        f"It fails because {facts[q.chosen]}.",
        {f"condition holds: {facts[i]}": conditions[i] for i in range(4) if i != q.chosen},
    )


@template(Kind.REASON, SUPPORT, tests=["Corollary 6.4", "support vector"], minutes=3)
def reading_the_multipliers(q: Draft) -> None:
    y = q.labels(5)
    alpha = q.shuffled([0, *q.some(range(7), 3)])
    last = -y[4] * sum(a * label for a, label in zip(alpha, y, strict=False))
    q.require(last >= 0)
    total = sum(alpha) + last
    labels = joined(f"{label:+}" for label in y)
    q.text = (
        "The hard-margin SVM with an intercept is fitted to five points, $A$ to $E$, with the "
        f"labels {labels}. All five lie on the edges of the band. An optimal solution of the dual "
        f"gives the first four the multipliers {listed(alpha)}."
    )
    q.ask_which(
        "Which points does this solution show that we can remove, without changing the SVM?",
        LETTERS[:5],
        letters(a == 0 for a in [*alpha, last]),
        rf"Since $\sum_i \alpha_i y_i = 0$, the multiplier of $E$ is {last}. A point with "
        "multiplier 0 is not a support vector, even on an edge, and can be removed.",
        {"lists the support vectors, which are the points to keep": letters([*alpha, last])},
    )
    q.ask(
        r"Find $\gamma_b^2$, the square of the margin.",
        Fraction(1, total),
        rf"For an optimal pair, $\|w\|^2 = \sum_i \alpha_i = {total}$, and $\gamma_b = 1 / \|w\|$.",
        {
            r"is $\|w\|^2$": total,
            r"takes the multipliers to add up to $\tfrac12 \|w\|^2$": Fraction(1, 2 * total),
        },
    )
