"""Lesson 7: slack variables, the hinge loss and the penalty C."""

from fractions import Fraction
from itertools import combinations

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, labelled, letters
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import functional_margins, sign_of
from margin_lib.questions.values import joined, listed
from margin_lib.questions.vector import Vector, vector

SLACK = "Slack variables"
DUAL = "The dual of the soft margin"
OBJECTIVE = r"$\tfrac12 \|w\|^2 + C \sum_i \xi_i$"
NAMES = "PQRST"  # C is the penalty


def hinge(margin: Fraction) -> Fraction:
    return 1 - margin if margin < 1 else Fraction(0)


@template(Kind.COMPUTE, SLACK, tests=["soft margin", "Proposition 7.1"], minutes=4)
def slack_and_objective(q: Draft) -> None:
    doubled = q.point(2)
    doubled_b = q.nonzero(2)
    C = q.whole(2, 6)
    X = q.points(3)
    y = q.labels(3)
    halves = functional_margins(X, y, doubled, doubled_b)
    low, middle, high = sorted(halves)
    q.require(low < 0 and middle == 1 and high > 2)
    w = doubled / 2
    b = Fraction(doubled_b, 2)
    margins = [each / 2 for each in halves]
    slacks = vector(*map(hinge, margins))
    q.text = (
        f"A sample has the points {labelled(X, y, NAMES)}. Take $w = {w}$, $b = {b}$ and the "
        f"penalty $C = {C}$."
    )
    q.ask_each(
        "Find the smallest feasible slack variable of each point.",
        NAMES[:3],
        slacks,
        rf"The functional margins are {listed(margins)}, and $\xi = \max(0, 1 - y f(x))$.",
        {
            "allows a negative slack": vector(*(1 - m for m in margins)),
            "measures from the boundary, not from the edge of the band": (
                vector(*(hinge(m + 1) for m in margins))
            ),
        },
    )
    q.ask(
        f"Find the soft-margin objective {OBJECTIVE}.",
        w.square / 2 + C * slacks.l1,
        rf"Here $\|w\|^2 = {w.square}$, and the total slack is {slacks.l1}.",
        {"pays $C$ for each error, not for each unit of slack": w.square / 2 + C},
    )


@template(Kind.PICTURE, SLACK, tests=["Proposition 7.1"], minutes=3)
def slack_in_a_picture(q: Draft) -> None:
    normal = q.arranged(1, 0)
    shift = q.pick(-3, -1, 1, 3)  # no line lies on an axis
    # Three points have no slack. Of the rest, at least one is correct and at least one is not.
    squares = q.shuffled([q.whole(3, 4), q.whole(2, 4), 2, 1, q.whole(-2, 1), -q.whole(1, 4)])
    y = q.shuffled([1, -1] * 3)
    places = q.some(range(-5, 6, 2), 6)  # along the boundary
    X = [
        (label * distance + shift) * normal + place * normal.turned
        for distance, label, place in zip(squares, y, places, strict=True)
    ]
    q.require(pictures.in_view(*X))
    slacks = [hinge(Fraction(distance, 2)) for distance in squares]
    edges = [pictures.line(normal, shift + step, dashed=True) for step in (-2, 2)]
    sides = {
        (1, 0): "to the right of",
        (-1, 0): "to the left of",
        (0, 1): "above",
        (0, -1): "below",
    }
    positive_side = sides[int(normal[0]), int(normal[1])]
    q.text = (
        "The thick line is a decision boundary, and the dashed lines are the edges of its band, "
        f"where the score is +1 or -1. The score is positive {positive_side} the thick line."
    )
    q.show(
        pictures.plane(pictures.line(normal, shift), *edges, *pictures.classes(X, y)),
        f"The boundary is {pictures.line_in_words(normal, shift)}. The edges are "
        f"{joined(pictures.line_in_words(normal, shift + step) for step in (-2, 2))}. The points "
        f"are {labelled(X, y)}.",
    )
    q.ask_which(
        "Which points have a positive slack variable?",
        LETTERS[:6],
        letters(slacks),
        "They are the points that are not on or beyond their own class's edge.",
        {
            "gives slack only to the errors": letters(distance <= 0 for distance in squares),
            "gives slack to a point on its own edge": letters(each <= 2 for each in squares),
        },
    )
    q.ask(
        "Find the total slack.",
        sum(slacks),
        f"The score changes by 1 over two grid squares, so the slacks are {listed(slacks)}.",
        {"adds distances, but slack is a difference of scores": 2 * sum(slacks)},
    )


@template(Kind.FLAW, SLACK, tests=["soft margin", "Proposition 7.1"], minutes=4)
def flaw_in_the_objective(q: Draft) -> None:
    w = q.point(2)
    b = q.nonzero(3)
    q.require(w.square < 8)  # or no two scores differ by 1, as twins need
    q.text = (
        f"A student finds the soft-margin objective of $w = {w}$ and $b = {b}$, with the smallest "
        "feasible slack variables."
    )

    @q.claim
    def an_error() -> Claim:
        x = q.point(4)
        score = w @ x + b
        q.require(-6 < score < 0)
        return Claim(
            f"The point {x} with label +1 has slack $___$.",
            1 - score,
            rf"Its score is ${score}$, and $\xi = \max(0, 1 - y f(x))$.",
            -score,
            "measures from the boundary, not from the edge of the band",
        )

    @q.claim
    def a_negative_label() -> Claim:
        x = q.point(5)
        score = w @ x + b
        q.require(abs(score) < 6)
        return Claim(
            f"The point {x} with label -1 has slack $___$.",
            hinge(-score),
            f"Its score is ${score}$, and $y = -1$.",
            hinge(score),
            "leaves out the label",
        )

    @q.claim
    def total_slack() -> Claim:
        x = q.point(5)
        earlier = q.stated(1) + q.stated(2)
        q.require(abs(w @ x) < 6)
        score = w @ x + b
        return Claim(
            f"A third point, {x}, has label +1. So the slack of these three points adds up to "
            "$___$.",
            earlier + hinge(score),
            f"Its score is ${score}$, so its slack is {hinge(score)}.",
            earlier + hinge(w @ x),
            "leaves out the intercept",
        )

    @q.claim
    def objective() -> Claim:
        rest = Fraction(q.whole(1, 20), 2)
        C = q.whole(2, 3)
        total = q.stated(3) + rest
        return Claim(
            f"The slack of the other points adds up to {rest}. So with $C = {C}$ the objective is "
            "$___$.",
            w.square / 2 + C * total,
            rf"The objective is {OBJECTIVE}, with $\|w\|^2 = {w.square}$ and total slack {total}.",
            w.square + C * total,
            r"leaves out the factor $\tfrac12$",
        )


@template(Kind.CHOOSE, SLACK, tests=["Theorem 7.2", "regularisation"], minutes=4)
def statements_on_the_penalty(q: Draft) -> None:
    normal = q.arranged(3, 4)
    tenths = q.nonzero(5)
    C = q.whole(2, 9)
    q.text = (
        f"The soft-margin SVM minimises {OBJECTIVE}. On one sample, $C = {C}$ gives "
        f"$w = {normal / 10}$ and $b = {Fraction(tenths, 10)}$."
    )

    def f(x: Vector) -> Fraction:
        return (normal @ x + tenths) / 10

    @q.claim
    def multiplier() -> Claim:
        x = q.point(5)
        margin = f(x)
        q.require(margin > 0 and margin != 1)
        alpha = C if margin < 1 else 0
        return Claim(
            f"A training point {x} with label +1 has the Lagrange multiplier $___$.",
            alpha,
            f"Here $y f(x) = {margin}$. Below 1 the multiplier is $C$, and above 1 it is 0.",
            C - alpha,
            "exchanges the cases of complementary slackness",
            DUAL,
        )

    @q.claim
    def share_of_the_objective() -> Claim:
        x = q.point(5)
        score = f(x)
        q.require(score > 0)
        return Claim(
            f"The slack of a training point {x} with label -1 adds $___$ to the objective.",
            C * (1 + score),
            rf"The point adds $C \xi$, and $\xi = {1 + score}$.",
            C * score,
            "measures slack from the boundary, not from the edge of the band",
        )

    @q.claim
    def distance_to_the_edge() -> Claim:
        x = q.point(5)
        slack = hinge(f(x))
        return Claim(
            f"A point {x} with label +1 is at distance $___$ from its own class's edge of the "
            "band.",
            2 * slack,
            rf"Divide its slack {slack} by $\|w\| = 1/2$.",
            slack,
            "takes a slack variable for a distance",
        )

    @q.claim
    def regularisation() -> Claim:
        n = 10 * q.whole(2, 30)
        other = Fraction(q.pick(2, 3, 4, 5, 10)) ** q.sign()
        return Claim(
            f"On another sample, of {n} points, the penalty $C = {other}$ gives the same "
            r"classifier as minimising $\tfrac12 \lambda \|w\|^2$ plus the mean hinge loss, with "
            r"$\lambda = ___$.",
            1 / (n * other),
            "Divide the objective by $n C$.",
            other / n,
            "takes a larger $C$ to mean more regularisation",
            "Regularised hinge loss",
        )


@template(Kind.REASON, SLACK, tests=["Proposition 7.1"], minutes=2)
def errors_from_the_objective(q: Draft) -> None:
    half_width = Fraction(1, q.pick(2, 4, 6))
    C = q.whole(2, 5)
    errors = q.whole(2, 12)
    penalty = C * errors + q.whole(1, C - 1)
    norm_term = 1 / (2 * half_width**2)
    q.text = (
        f"On a sample of 100 points, a classifier has a band of half-width {half_width}. With "
        f"$C = {C}$, its soft-margin objective {OBJECTIVE} equals {norm_term + penalty}."
    )
    q.ask(
        "What is the largest number of training errors that these facts allow?",
        errors,
        rf"The half-width is $1 / \|w\|$, so the first term is {norm_term}. "
        f"The total slack is then {Fraction(penalty, C)}, and each error needs a slack of at "
        "least 1.",
        {
            "does not divide by $C$": penalty,
            "rounds up, but each error needs a whole unit of slack": errors + 1,
        },
    )


@template(Kind.REASON, DUAL, tests=["Theorem 7.2"], minutes=3)
def free_and_bounded(q: Draft) -> None:
    C = q.whole(3, 9)
    alpha = q.shuffled([0, C, q.whole(1, C - 1), *(q.pick(0, C, q.whole(1, C - 1)) for _ in "ST")])
    # Only multipliers that some labels make dual feasible can occur.
    halves = (sum(part) for size in (1, 2) for part in combinations(alpha, size))
    q.require(any(2 * half == sum(alpha) for half in halves))

    multipliers = dict(zip(NAMES, alpha, strict=True))
    zero = frozenset(name for name, a in multipliers.items() if a == 0)
    bounded = frozenset(name for name, a in multipliers.items() if a == C)
    free = frozenset(NAMES) - zero - bounded
    q.text = (
        f"A soft-margin SVM with $C = {C}$ is fitted to five points, {listed(NAMES)}. "
        f"Their optimal multipliers are {listed(alpha)}. "
        "Judge each point by its own multiplier alone."
    )
    q.ask_which(
        "Which points must lie exactly on an edge of the band?",
        NAMES,
        free,
        r"If $\alpha_i > 0$, then $y_i f(x_i) \le 1$. If $\alpha_i < C$, then $y_i f(x_i) \ge 1$. "
        "Only a free support vector satisfies both conditions.",
        {"takes every support vector to be on an edge, as for the hard margin": free | bounded},
    )
    q.ask_which(
        "Which points might be errors?",
        NAMES,
        bounded,
        "An error has slack, and a point with slack has the multiplier $C$.",
        {
            "includes the free support vectors, whose functional margin is 1": free | bounded,
            "lists the points with multiplier 0, whose functional margin is at least 1": zero,
        },
    )


@template(Kind.REASON, "From soft to hard", tests=["Proposition 7.3"], minutes=3)
def changing_the_penalty(q: Draft) -> None:
    square = 2 * q.whole(11, 30)
    slack = q.whole(5, 12)
    old, new = q.some([1, 2, 5, 6], 2)
    q.require(abs(old - new) > 1)
    change = q.whole(1, 2)
    signs = q.shuffled([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    options = {}  # by whether the norm rises, and whether the slack does
    for norm_sign, slack_sign in signs:
        new_square = square + norm_sign * change * (old + new)
        new_slack = slack + slack_sign * change
        options[norm_sign, slack_sign] = rf"$\|w\|^2 = {new_square}$, total slack {new_slack}"
    up = sign_of(new - old)
    q.text = (
        rf"With $C = {old}$, the soft-margin SVM of a sample has $\|w\|^2 = {square}$ and total "
        f"slack {slack}."
    )
    q.ask_which(
        f"We change the penalty to $C = {new}$. Which of these is the only possible result?",
        options.values(),
        options[up, -up],
        "A larger $C$ makes slack more costly. So as $C$ increases, the total slack cannot rise, "
        "and the band cannot become wider.",
        {
            "takes a larger $C$ to mean more regularisation": options[-up, up],
            "is worse in both terms, so the old classifier would beat it": options[1, 1],
            "is better in both terms, so the old classifier was not optimal": options[-1, -1],
        },
    )
    a, b = q.some(range(1, 8), 2)
    k = q.whole(2, 5)
    q.ask(
        "Another sample is separable. Its hard-margin dual has one solution, whose positive "
        f"multipliers are {listed(q.shuffled([a, b, a + b]))}. We divide every point by {k}. Find "
        "the smallest $C$ with which the soft margin then gives the hard-margin solution.",
        (a + b) * k**2,
        rf"The multipliers add up to $1 / \gamma_b^2$, so each is multiplied by {k**2}. The bound "
        r"$\alpha_i \le C$ must allow the largest.",
        {
            "takes the multipliers not to depend on the units": a + b,
            "scales the multipliers as $w$ scales": (a + b) * k,
            "uses the sum of the multipliers, not the largest": 2 * (a + b) * k**2,
        },
    )


@template(
    Kind.COMPUTE, "Training by stochastic subgradient descent", tests=["subgradient"], minutes=3
)
def step_of_pegasos(q: Draft) -> None:
    w = q.point(3) / 2
    x = q.point(2)
    t = q.whole(2, 4)
    inverse = q.pick(2, 4)
    y = sign_of(w @ x)
    rate = Fraction(inverse, t)
    margin = y * (w @ x)
    shrunk = (1 - Fraction(1, t)) * w
    q.require(margin in (Fraction(1, 2), Fraction(3, 2)))
    with_the_point = shrunk + rate * y * x
    q.text = (
        r"Pegasos takes a subgradient step on $\tfrac12 \lambda \|w\|^2$ plus the hinge loss of "
        rf"one point. It has $\lambda = 1/{inverse}$, the learning rate {rate} and $w = {w}$, with "
        f"no intercept. It picks the point {x} with label {y:+}."
    )
    q.ask(
        "Find $w$ after the step.",
        with_the_point if margin < 1 else shrunk,
        f"The functional margin is {margin}. "
        r"The subgradient is $\lambda w - y x$ if this is below "
        r"1, and $\lambda w$ otherwise. Subtract the learning rate times the subgradient.",
        {
            "changes $w$ only at an error, as the perceptron does": w,
            "uses the wrong side of the hinge": shrunk if margin < 1 else with_the_point,
        },
    )
    k, j, i = q.some(range(2, 8), 3)
    q.ask(
        rf"Now we take {k} times as many points, divide $\lambda$ by {i}, and want to come {j} "
        "times closer to the minimum of the objective. By about what factor does the cited bound "
        "on the number of steps grow?",
        i * j,
        r"About $1 / (\lambda \varepsilon)$ steps are enough, whatever the number of points.",
        {"lets the number of steps grow with the sample": k * i * j},
    )
