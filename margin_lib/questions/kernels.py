"""Lesson 11: feature maps and kernels."""

import math
from fractions import Fraction

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import Claim, Draft, labelled
from margin_lib.questions.question import Kind
from margin_lib.questions.values import listed
from margin_lib.questions.vector import vector

TRICK = "The kernel trick"
WHICH = "Which functions are kernels?"
RKHS = "The reproducing kernel Hilbert space"
SCORE = r"$f(x) = \sum_i \alpha_i y_i \, k(x_i, x) + b$"
QUADRATIC = r"$k(u, v) = (1 + u \cdot v)^2$"


@template(Kind.COMPUTE, TRICK, tests=["kernel", "kernel trick"], minutes=3)
def kernel_score(q: Draft) -> None:
    a, b, x = q.points(3, 2)
    alpha = Fraction(1, q.pick(2, 4, 8))
    intercept = q.nonzero(3)
    first, second = ((1 + point @ x) ** 2 for point in (a, b))
    q.require(len({0, first, second}) == 3)
    q.text = (
        f"A kernel classifier has the score {SCORE}, over the points {labelled([a, b], [1, -1])}. "
        rf"Both have $\alpha = {alpha}$, and $b = {intercept}$. Take $x = {x}$, and the kernel "
        f"{QUADRATIC}."
    )
    q.ask_each(
        "Find the two values of the kernel.",
        ["$k(A, x)$", "$k(B, x)$"],
        vector(first, second),
        f"The dot products are {listed([a @ x, b @ x])}.",
        {"squares before it adds 1": vector(1 + (a @ x) ** 2, 1 + (b @ x) ** 2)},
    )
    q.ask(
        "Find $f(x)$.",
        alpha * (first - second) + intercept,
        r"It is $\alpha \, k(A, x) - \alpha \, k(B, x) + b$.",
        {
            "leaves out the labels": alpha * (first + second) + intercept,
            "leaves out the intercept": alpha * (first - second),
        },
    )


@template(Kind.PICTURE, "Feature maps", tests=["feature map"], minutes=3)
def parabola(q: Draft) -> None:
    places = sorted(q.some(range(-5, 6), 6))
    outer = q.sign()
    start = q.whole(1, 3)
    end = start + 2
    low, high = (Fraction(places[i - 1] + places[i], 2) for i in (start, end))
    q.require(low.denominator == high.denominator == 1 and low + high)
    y = [-outer if start <= i < end else outer for i in range(6)]
    q.text = (
        r"The points in the picture have one feature $x$. With the feature map $\phi(x) = (x, x^2)$"
        r", the score $w \cdot \phi(x) + b$ separates them. The score is 0 halfway between "
        "neighbouring points with different labels. The weight $w_2$ is +1 or -1."
    )
    q.show(pictures.number_line(places, y), pictures.number_line_in_words(places, y))
    q.ask_each(
        "Find the weights and the intercept.",
        ["$w_1$", "$w_2$", "$b$"],
        outer * vector(-low - high, 1, low * high),
        f"The score is $w_2 (x - r)(x - s)$, with the roots $r = {low}$ and $s = {high}$. The "
        f"outer points have label {outer:+}, so $w_2 = {outer}$.",
        {
            "gives every point the wrong sign": -outer * vector(-low - high, 1, low * high),
            "uses $(x + r)(x + s)$ for the roots $r$ and $s$": (
                outer * vector(low + high, 1, low * high)
            ),
        },
    )


@template(Kind.FLAW, TRICK, tests=["kernel trick"], minutes=4)
def flaw_in_a_score(q: Draft) -> None:
    x = q.point(2)
    q.require(x.square < 8)  # or no two dot products differ by 1, as twins need
    q.text = f"A student finds the score {SCORE} of a kernel SVM at $x = {x}$. Here {QUADRATIC}."

    @q.claim
    def first_value() -> Claim:
        a = q.point()
        product = int(a @ x)
        return Claim(
            f"The support vector $A = {a}$ has label +1, and $k(A, x) = ___$.",
            (1 + product) ** 2,
            rf"Here $A \cdot x = {product}$.",
            product**2,
            "leaves out the constant in the kernel",
        )

    @q.claim
    def second_value() -> Claim:
        b = q.point()
        product = int(b @ x)
        return Claim(
            f"The support vector $B = {b}$ has label -1, and $k(B, x) = ___$.",
            (1 + product) ** 2,
            rf"Here $B \cdot x = {product}$.",
            (1 - product) ** 2,
            "puts the label inside the kernel",
        )

    first_two = 2 * q.stated(1) - q.stated(2)

    @q.claim
    def third_term() -> Claim:
        c = q.point()
        y = q.sign()
        base = 1 + int(c @ x)
        return Claim(
            f"$A$ has multiplier 2 and $B$ has 1. The point $C = {c}$ has label {y:+} and "
            "multiplier 1. So these three terms add up to $___$.",
            first_two + y * base**2,
            f"$A$ and $B$ give ${first_two}$, and $k(C, x) = {base**2}$.",
            first_two + y * base,
            "does not square in the kernel",
        )

    @q.claim
    def functional_margin() -> Claim:
        rest = q.nonzero(20)
        b = q.nonzero(6)
        total = q.stated(3) + rest
        return Claim(
            f"The other terms of the sum add up to {rest}, and $b = {b}$. So if $x$ has label -1, "
            "its functional margin is $___$.",
            -(total + b),
            f"The score is ${total + b}$, and $y = -1$.",
            -total + b,
            "leaves the intercept outside the product with the label",
        )


@template(Kind.CHOOSE, TRICK, tests=["kernel", "positive semidefinite", "RKHS"], minutes=4)
def statements_on_gram_matrices(q: Draft) -> None:
    q.text = (
        "Each statement is about a different kernel $k$. Its Gram matrix on two points $u$ and $v$ "
        "is $K$."
    )

    def gram() -> tuple[int, int, int, str]:
        first = q.whole(2, 12)
        cross = q.nonzero(4)
        second = q.whole(2, 12)
        q.require(cross**2 < first * second)
        rows = f"({first}, {cross}) and ({cross}, {second})"
        return first, cross, second, f"If $K$ has the rows {rows}"

    @q.claim
    def feature_distance() -> Claim:
        first, cross, second, given = gram()
        return Claim(
            rf"{given}, then $\|\phi(u) - \phi(v)\|^2 = ___$.",
            first + second - 2 * cross,
            "The squared distance is $k(u, u) + k(v, v) - 2 k(u, v)$.",
            first + second - cross,
            "leaves out the factor 2",
        )

    @q.claim
    def gaussian() -> Claim:
        a, b = q.some(range(1, 6), 2)
        log = q.whole(1, 24)
        return Claim(
            f"A Gaussian kernel of width {a} has $k(u, v) = e^{{-c}}$ with $c = {log}$. With the "
            f"width {b}, the same two points have $c = ___$.",
            Fraction(log * a**2, b**2),
            r"We have $c = \|u - v\|^2 / (2 \sigma^2)$, where $\sigma$ is the width.",
            Fraction(log * b**2, a**2),
            "takes a wider kernel to fall faster",
            "Three common kernels",
        )

    @q.claim
    def rkhs_norm() -> Claim:
        first, cross, second, given = gram()
        a, b = q.point(2).entries
        diagonal = a**2 * first + b**2 * second
        return Claim(
            rf"{given}, and $(c_1, c_2) = ({a}, {b})$, then $c_1 k(u, \cdot) + c_2 k(v, \cdot)$ "
            "has the squared RKHS norm $___$.",
            diagonal + 2 * a * b * cross,
            r"The squared norm is $c^\top K c$.",
            diagonal,
            "takes the two functions to be orthogonal",
            RKHS,
        )

    @q.claim
    def positive_semidefinite() -> Claim:
        first = q.whole(2, 9)
        cross = q.nonzero(12)
        second = q.whole(1, 12)
        q.require(2 * abs(cross) > first + second)
        return Claim(
            f"The rows ({first}, {cross}) and ({cross}, {second}) cannot be those of $K$. If only "
            "the last entry may change, the least that we must add to it is $___$.",
            Fraction(cross**2, first) - second,
            "$K$ is positive semidefinite, so its determinant is at least 0.",
            2 * abs(cross) - first - second,
            r"checks $c^\top K c \ge 0$ only for $c = (1, \pm 1)$",
            WHICH,
        )


@template(
    Kind.REASON, "Building new kernels", tests=["rules for kernels", "Moore–Aronszajn"], minutes=3
)
def building_kernels(q: Draft) -> None:
    a, b = q.some(range(2, 6), 2)
    kernels = {
        f"${a} k_1 + {b} k_2$": "a sum of positive multiples",
        f"$k_1 k_2 + {a}$": "a product plus a positive constant",
        f"$k_1^{b}$": "a product of kernels",
        rf"$\exp({a} k_1)$": "a limit of sums of powers, with positive coefficients",
    }
    # Each of these has the value at x = x' that shows it is not a kernel.
    others = {
        f"${a} k_1 - {b} k_2$": "$k_1 = 0$ and $k_2 = 1$",
        f"$k_1 - {b}$": "$k_1 = 0$",
        f"${a} - k_1 k_2$": f"$k_1 = k_2 = {a}$",
        f"$k_1^2 - {a} k_1$": "$k_1 = 1$",
    }
    good = q.some(kernels, q.whole(2, 3))
    bad = q.some(others, 2)
    options = q.shuffled([*good, *bad])
    reasons = [f"{name} is {kernels[name]}." for name in good]
    reasons += [f"{name} is negative if {others[name]} everywhere." for name in bad]
    q.text = "Let $k_1(x, x')$ and $k_2(x, x')$ be any two kernels on the same inputs."
    q.ask_which(
        "Which of these functions of $x$ and $x'$ must be kernels too?",
        options,
        frozenset(good),
        f"{' '.join(reasons)} A kernel is positive semidefinite, so $k(x, x)$ is never negative.",
        {"allows subtraction, which can make $k(x, x)$ negative": frozenset(options)},
    )


@template(Kind.REASON, "Features from eigenfunctions (optional)", tests=["Mercer"], minutes=3)
def mercer_features(q: Draft) -> None:
    a, b = sorted(q.some(range(1, 6), 2))
    values = q.point()
    c = q.point()
    q.text = (
        rf"A kernel has the Mercer expansion $k(x, x') = \mu_1 e_1(x) e_1(x') + \mu_2 e_2(x) "
        rf"e_2(x')$, with $\mu_1 = {Fraction(1, a**2)}$ and $\mu_2 = {Fraction(1, b**2)}$. Its "
        r"feature map $\phi$ has one feature for each $e_r$, which is a positive multiple of $e_r$."
    )
    q.ask(
        rf"At a point $x$, we have $(e_1(x), e_2(x)) = {values}$. Find $\phi(x)$.",
        vector(values[0] / a, values[1] / b),
        r"We need $\phi(x) \cdot \phi(x') = k(x, x')$, so feature $r$ is $\sqrt{\mu_r} \, e_r(x)$.",
        {
            r"multiplies by $\mu_r$, not by its square root": (
                vector(values[0] / a**2, values[1] / b**2)
            )
        },
    )
    w = vector(a * c[0], b * c[1])
    q.ask(
        rf"The score $w \cdot \phi$ equals $c_1 e_1 + c_2 e_2$, with $(c_1, c_2) = {c}$. Find "
        r"$\|w\|^2$.",
        w.square,
        rf"Each weight is $c_r / \sqrt{{\mu_r}}$, so $w = {w}$. "
        "A small feature needs a large weight.",
        {
            "ignores the eigenvalues": c.square,
            "multiplies by the eigenvalues, in place of dividing": (
                vector(c[0] / a, c[1] / b).square
            ),
        },
    )


@template(Kind.REASON, RKHS, tests=["RKHS", "reproducing property"], minutes=3)
def reproducing_property(q: Draft) -> None:
    own = q.pick(4, 9, 16)
    at_u, at_v = q.point(7)
    a, b = q.point(4)
    q.text = (
        f"A kernel has $k(u, u) = {own}$. A function $h$ in its RKHS has $h(u) = {at_u}$ and "
        f"$h(v) = {at_v}$."
    )
    q.ask(
        rf"Find $\langle h, g \rangle$, where $g = c_1 k(u, \cdot) + c_2 k(v, \cdot)$ and "
        f"$(c_1, c_2) = ({a}, {b})$.",
        a * at_u + b * at_v,
        r"By the reproducing property, $\langle h, k(x, \cdot) \rangle = h(x)$ at every point $x$.",
        {"multiplies $h(u)$ by $k(u, u)$": a * own * at_u + b * at_v},
    )
    q.ask(
        r"Which lower bound on $\|h\|$ follows from the value at $u$ alone? Give the best one.",
        abs(at_u) / math.isqrt(own),
        r"By the Cauchy–Schwarz inequality, $|h(u)| \le \|h\| \, \|k(u, \cdot)\|$. The last norm "
        r"is $\sqrt{k(u, u)}$.",
        {r"takes $k(u, u)$ for the norm of $k(u, \cdot)$, but it is the square": abs(at_u) / own},
    )


@template(Kind.REASON, "The representer theorem", tests=["Theorem 11.1"], minutes=4)
def shortest_with_the_same_scores(q: Draft) -> None:
    r, s = q.point(2)
    c, d = q.point(2)
    t = q.nonzero(2)
    a = vector(1, 0, r)
    b = vector(0, 1, s)
    normal = vector(r, s, -1)
    inside = c * a + d * b
    w = inside + t * normal
    q.text = (
        rf"A sample has two points, with $\phi(x_1) = {a}$ and $\phi(x_2) = {b}$. An objective "
        r"adds $\|w\|^2$ to a loss that depends only on their two scores. Someone proposes "
        f"$w = {w}$."
    )
    q.ask(
        "Find the vector with the lowest objective, among those that give the same two scores.",
        inside,
        rf"Project $w$ on to the span of the $\phi(x_i)$. The vector {normal} is orthogonal to "
        f"both, and the part of $w$ along it is {t * normal}. Removing this part changes no score, "
        "and shortens $w$.",
        {
            "is the part of $w$ that no score uses": t * normal,
            "projects on to each point separately, but they are not orthogonal": (
                w @ a / a.square * a + w @ b / b.square * b
            ),
        },
    )


@template(
    Kind.REASON,
    "What the margin still tells us",
    tests=["Theorem 11.2", "Proposition 11.3"],
    minutes=3,
)
def gaussian_kernel_and_random_labels(q: Draft) -> None:
    distinct = q.whole(4, 9)
    repeated = q.whole(1, 3)
    n = 100 * q.whole(2, 9)
    gamma = Fraction(1, q.pick(2, 4, 5))
    q.text = "We use the hard-margin SVM with an intercept, and a Gaussian kernel of a fixed width."
    q.ask(
        f"A list has {distinct + repeated} points in the plane. Only {distinct} of them are "
        "different, because the list has repeats. "
        "How many labellings of the list are separable in feature space?",
        2**distinct,
        f"Every labelling of the {distinct} distinct points is separable. "
        "A copy has the same score as its original, so it must have the same label.",
        {"lets two copies of a point have different labels": 2 ** (distinct + repeated)},
    )
    q.ask(
        f"Now take {n} distinct points, and give a random half of them the label +1. Use the "
        r"lesson's bound on $\mathbb{E} \, \gamma_b^2$, and Markov's inequality $\Pr(Z \ge t) \le "
        rf"\mathbb{{E}} Z / t$ for $Z = \gamma_b^2$. Bound the probability that $\gamma_b \ge "
        f"{gamma}$.",
        1 / (n * gamma**2),
        rf"We have $\mathbb{{E}} \, \gamma_b^2 \le 1 / n$. Take $t = {gamma**2}$. So random labels "
        "are always separable, but seldom with this margin.",
        {"does not square the margin": 1 / (n * gamma)},
    )


@template(Kind.REASON, "The margin bound in feature space", tests=["Corollary 11.4"], minutes=3)
def bound_for_a_kernel(q: Draft) -> None:
    radius = q.whole(2, 6)
    side = 100 * q.whole(2, 9)
    gamma = Fraction(1, q.pick(2, 3, 4, 5))
    R = 1 + radius**2
    q.text = (
        rf"Every point of a population has $\|x\| \le {radius}$. We fix the kernel "
        rf"$(1 + x \cdot x')^2$, and draw {side**2} i.i.d. points. A classifier with no intercept "
        f"has the margin {gamma} in feature space."
    )
    q.ask(
        "Find the smallest $R$ that this information allows in the margin bound.",
        R,
        r"It must bound $\|\phi(x)\| = \sqrt{k(x, x)} = 1 + \|x\|^2$.",
        {"is the radius in the input space": radius, "is $k(x, x)$, the squared norm": R**2},
    )
    q.ask(
        r"Find the main term of the bound, $4 R / (\rho \sqrt{n})$, at the observed margin.",
        4 * R / (gamma * side),
        rf"Here $\rho = {gamma}$ and $\sqrt{{n}} = {side}$. The number of features plays no part.",
        {"uses the radius in the input space": 4 * radius / (gamma * side)},
    )
