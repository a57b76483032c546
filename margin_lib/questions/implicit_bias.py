"""Lesson 9: gradient descent on the logistic loss."""

from fractions import Fraction

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, has_room, labelled, letters, named
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import are_independent, on_positive_side, signed
from margin_lib.questions.values import listed
from margin_lib.questions.vector import ORIGIN, Vector, vector

LOSS = "A loss with no minimum"
RISES = "Why the margin rises"
LIMIT = "The limit is the maximum-margin classifier"
SLOW = "How slow is the convergence?"


@template(Kind.COMPUTE, LOSS, tests=["logistic loss", "Gradient descent"], minutes=3)
def first_step(q: Draft) -> None:
    X = q.points(3, 4)
    y = q.labels(3)
    rate = Fraction(1, q.pick(2, 4, 5, 10))
    total = sum(signed(X, y), ORIGIN)
    q.require(all(total))
    q.text = (
        f"A sample has the points {labelled(X, y)}. Gradient descent has the learning rate {rate} "
        r"and starts from $w = 0$. The loss is the sum of $\ln(1 + e^{-y \, w \cdot x})$ over the "
        "points."
    )
    q.ask(
        "Find the gradient of the loss at $w = 0$.",
        total / -2,
        r"Each point contributes $-y x / (1 + e^{y \, w \cdot x})$, which is $-\tfrac12 y x$ at 0. "
        rf"Here $\sum_i y_i x_i = {total}$.",
        {
            "is minus the gradient": total / 2,
            "is the gradient of the exponential loss": -total,
            "leaves out the labels": sum(X, ORIGIN) / -2,
        },
    )
    q.ask(
        "Find $w$ after one step.",
        rate * total / 2,
        "Subtract the learning rate times the gradient.",
        {"goes up the gradient": rate * total / -2, "leaves out the learning rate": total / 2},
    )


@template(Kind.PICTURE, LIMIT, tests=["Theorem 9.3"], minutes=3)
def limiting_direction(q: Draft) -> None:
    direction = q.arranged(*q.pick((1, 1), (1, 2), (1, 0)))
    nearest = q.whole(1, 2) * direction
    up, down = q.some(range(1, 4), 2)
    supports = [nearest + up * direction.turned, nearest - down * direction.turned]
    q.require(pictures.in_view(*supports))
    level = nearest @ direction
    others = [z for z in q.points(6, 5) if z @ direction > level + 1][:2]
    q.require(len(others) == 2)
    Z = q.some([*supports, *others], 4)
    total = sum(Z, ORIGIN)
    shortest = min(Z, key=lambda z: z.square)
    q.require(all(has_room(z, Z[:i]) for i, z in enumerate(Z)))
    q.text = (
        "The picture shows the signed points $z = y x$ of a sample, and a cross at the origin. "
        "Gradient descent runs on the logistic loss, with a small learning rate and no intercept."
    )
    q.show(
        pictures.plane(*pictures.dots(Z), pictures.ORIGIN_CROSS),
        f"The signed points are {named(Z)}.",
    )
    q.ask_which(
        "The direction of $w$ converges. Which points decide its limit?",
        LETTERS[:4],
        letters(z in supports for z in Z),
        "They are the support vectors. The point of the convex hull nearest to the origin is "
        f"{nearest}, between these two.",
        {
            "counts every point, but the share of a distant point tends to 0": frozenset("ABCD"),
            "takes the nearest point of the sample, not of its hull": (
                letters(z == shortest for z in Z)
            ),
        },
    )
    q.ask(
        "Give the limiting direction, as a vector of integers with no common factor.",
        direction,
        "It is the maximum-margin direction, towards that nearest point.",
        {"is the direction of the first step": total / total.common_factor},
    )


@template(Kind.FLAW, LOSS, tests=["logistic loss", "Gradient descent"], minutes=5)
def flaw_in_a_step(q: Draft) -> None:
    rate = Fraction(1, q.pick(2, 4, 5))
    q.text = (
        "A student takes one step of gradient descent on the total logistic loss, with no "
        f"intercept and the learning rate {rate}."
    )

    @q.claim
    def derivative() -> Claim:
        a, b = q.some(q.pick((1, 2), (1, 3), (1, 4), (2, 3)), 2)
        k = q.whole(2, 30)
        return Claim(
            rf"The point $A$ has label -1 and the score $\ln {k * a} - \ln {k * b}$. So the "
            "derivative of its loss with respect to its functional margin is $___$.",
            Fraction(-a, a + b),
            f"The derivative is $-1 / (1 + e^m)$, where the functional margin $m$ has "
            f"$e^m = {Fraction(b, a)}$.",
            Fraction(-b, a + b),
            "uses the score in place of the functional margin",
        )

    @q.claim
    def gradient() -> Claim:
        slope = q.stated(1)
        rest = q.point(6)
        unit = q.point(2)
        x = slope.denominator * unit
        own = -slope.numerator * unit
        q.require(all((rest + own).entries))
        return Claim(
            f"We have $A = {x}$, and the other points contribute {rest} to the gradient. So the "
            "whole gradient is $___$.",
            rest + own,
            f"$A$ contributes its derivative times $y x$, which is {own}.",
            rest - own,
            "leaves out the label",
        )

    step = -rate * q.stated(2)

    @q.claim
    def change_in_a_score() -> Claim:
        x = q.point()
        change = step @ x
        return Claim(
            f"So gradient descent changes the score of the point {x} by $___$.",
            change,
            f"Gradient descent adds {step} to $w$, which is minus the learning rate times the "
            "gradient.",
            -change,
            "goes up the gradient",
        )

    @q.claim
    def new_margin() -> Claim:
        x = q.point()
        before = q.nonzero(6)
        change = step @ x
        return Claim(
            f"The point {x} has label -1, and had the functional margin {before}. After the change "
            "in $w$, it has $___$.",
            before - change,
            f"Its score changes by ${change}$, and $y = -1$.",
            before + change,
            "adds the change in the score to the functional margin",
        )


@template(Kind.CHOOSE, LIMIT, tests=["Theorem 9.3"], minutes=5)
def statements_on_the_limit(q: Draft) -> None:
    tenths = q.arranged(3, 4)  # w* is `tenths` divided by 10
    log = 10 * q.whole(2, 9)
    q.text = (
        r"On a separable sample, the shortest $w$ with $y \, w \cdot x \ge 1$ at every point is "
        f"$w_* = {tenths / 10}$. Gradient descent on the logistic loss, with a small learning "
        "rate, reaches $w$ after $t$ steps. Take $t$ to be large, and approximate $w$ by its "
        "fastest-growing term."
    )

    def new_point() -> tuple[Vector, Fraction]:
        x = q.point(6)
        q.require(0 < abs(tenths @ x) < 20)
        return x, tenths @ x / 10

    def training_point() -> tuple[Vector, Fraction]:
        x = on_positive_side(q.point(9), tenths)
        q.require(tenths @ x >= 10)
        return x, tenths @ x / 10

    @q.claim
    def score() -> Claim:
        x, product = new_point()
        return Claim(
            rf"When $\ln t = {log}$, a new point {x} has a score of about $___$.",
            log * product,
            rf"We have $w \approx w_* \ln t$, and $w_* \cdot x = {product}$.",
            2 * log * product,
            r"takes the length of $w$ to be $\ln t$",
        )

    @q.claim
    def geometric_margin() -> Claim:
        x, product = new_point()
        return Claim(
            f"The geometric margin of a new point {x} with label -1 tends to $___$.",
            -2 * product,
            rf"Divide $y \, w_* \cdot x = {-product}$ by $\|w_*\| = 1/2$.",
            -product,
            r"does not divide by $\|w_*\|$",
        )

    @q.claim
    def share_of_the_gradient() -> Claim:
        a, first = training_point()
        b, second = training_point()
        return Claim(
            f"The training points {a} and {b} have label +1. The loss of the first, divided by "
            "that of the second, behaves like $t$ to the power $___$.",
            second - first,
            r"A loss is about $e^{-y \, w \cdot x}$, or $t$ to the power $-y \, w_* \cdot x$. The "
            rf"values of $y \, w_* \cdot x$ are {listed([first, second])}.",
            first - second,
            "gives the point with the larger margin the larger loss",
            SLOW,
        )

    @q.claim
    def slow_convergence() -> Claim:
        a, b = q.some(range(2, 10), 2)
        angle = q.whole(2, 24)
        return Claim(
            r"Suppose that the angle between $w$ and $w_*$ is proportional to $1 / \ln t$. If it "
            rf"is ${angle}^\circ$ at $t = 10^{a}$, it is $___^\circ$ at $t = 10^{b}$.",
            Fraction(angle * a, b),
            rf"The logarithm of $t$ is multiplied by {Fraction(b, a)}.",
            Fraction(angle * b, a),
            r"makes the angle grow with $\ln t$, as $\|w\|$ does",
            SLOW,
        )


@template(Kind.REASON, LOSS, tests=["Logistic regression"], minutes=4)
def scaling_a_vector(q: Draft) -> None:
    a, b = q.points(2)
    q.require(a @ b > 0 and are_independent(a, b))
    edge = on_positive_side(a.turned, b)
    W = q.shuffled([edge, *q.points(3)])
    least = [min(w @ a, w @ b) for w in W]
    q.require(len(set(W)) == 4 and min(least) < 0)
    q.text = (
        f"A sample has the signed points {listed([a, b])}, and $L$ is its total logistic loss. "
        f"Here are four weight vectors: {named(W)}."
    )
    q.ask_which(
        r"For which of them does $L(s w)$ tend to 0 as $s \to \infty$?",
        LETTERS[:4],
        letters(margin > 0 for margin in least),
        f"Their smallest functional margins are {listed(least)}. Every separator takes the loss "
        "towards 0, however small its margin is. So the loss has no minimum.",
        {
            r"includes a vector with a point on its boundary, whose loss stays at $\ln 2$": (
                letters(margin >= 0 for margin in least)
            )
        },
    )


@template(Kind.REASON, RISES, tests=["Lemma 9.1", "Theorem 9.2"], minutes=4)
def safe_learning_rate(q: Draft) -> None:
    a, b, c = q.point(4, 3)
    share = q.pick(Fraction(1, 2), Fraction(3, 4), Fraction(9, 10))
    X = q.shuffled([vector(a, 0), vector(b, 0), vector(0, c)])
    q.require(a * b > 0 and a != b)
    largest = max(a**2 + b**2, c**2)
    total = a**2 + b**2 + c**2
    q.text = (
        f"A sample has the signed points {listed(X)}, which are the rows of $X$. Gradient descent "
        r"on the total logistic loss starts from $w = 0$. Each step lowers the loss by at least "
        r"$c \, \eta \, \|\nabla L\|^2$, where $c = 1 - \eta \, \sigma_{\max}^2 / 8$."
    )
    q.ask(
        r"Below which learning rate $\eta$ does this prove that every step lowers the loss?",
        8 / largest,
        rf"We need $c > 0$. The matrix $X^\top X$ is diagonal, with {listed([a**2 + b**2, c**2])}, "
        r"and $\sigma_{\max}^2$ is its largest eigenvalue.",
        {"adds the eigenvalues, in place of taking the largest": 8 / total},
    )
    q.ask(
        rf"Find the largest $\eta$ for which the lesson's proof guarantees, in the limit, a margin "
        rf"of at least ${share} \gamma_*$.",
        8 * (1 - share) / largest,
        rf"The proof guarantees $c \, \gamma_*$. So solve $c = {share}$.",
        {"takes the guarantee to hold at every rate that lowers the loss": 8 / largest},
    )


@template(Kind.COMPUTE, RISES, tests=["smoothed margin"], minutes=4)
def smoothed_margin(q: Draft) -> None:
    a, b = q.some(range(2, 12), 2)
    product = (1 + Fraction(1, a)) * (1 + Fraction(1, b))
    q.text = (
        rf"A weight vector has the functional margins $\ln {a}$ and $\ln {b}$ on a sample of two "
        "points. Its total logistic loss is $L$. Its smoothed margin $M$ is the functional margin "
        "that one point would need, to have the loss $L$ by itself."
    )
    q.ask(
        "Find $e^L$.",
        product,
        rf"The losses are $\ln(1 + 1/{a})$ and $\ln(1 + 1/{b})$. Their sum is the logarithm of a "
        "product.",
        {"uses $e^m$ in the loss, in place of $e^{-m}$": (1 + a) * (1 + b)},
    )
    q.ask(
        "Find $e^M$.",
        1 / (product - 1),
        rf"Solve $1 + e^{{-M}} = e^L$. Notice that $M$ is less than $\ln {min(a, b)}$, "
        "the smallest functional margin.",
        {
            "gives the smallest functional margin, which $M$ only bounds from below": min(a, b),
            "is $e^{-M}$": product - 1,
        },
    )
