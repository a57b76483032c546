"""Lesson 8: generalisation bounds."""

from fractions import Fraction
from math import comb

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import Claim, Draft, named
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import are_independent, sign_of
from margin_lib.questions.values import listed
from margin_lib.scene.shapes import Axes, Dots, Line, Panel

COMPRESSION = "Sample compression"
LEAVE_ONE_OUT = "Leave-one-out bounds (optional)"
RADEMACHER = "How well can random labels be fitted?"
MARGIN_BOUND = "The margin bound"
BOUND = r"$L + \frac{2 R}{\rho \sqrt{n}} + \sqrt{\frac{\ln(1 / \delta)}{2 n}}$"


@template(Kind.COMPUTE, MARGIN_BOUND, tests=["Theorem 8.3"], minutes=3)
def evaluate_the_bound(q: Draft) -> None:
    R = q.whole(1, 5)
    rho = Fraction(1, q.pick(2, 4, 5))
    side = q.pick(100, 200)
    loss = Fraction(q.whole(1, 9), 100)
    k = q.whole(2, 5)
    complexity = 2 * R / (rho * side)
    confidence = Fraction(2, side)
    q.text = (
        rf"With probability at least $1 - \delta$, the risk is at most {BOUND}. Here $L$ is the "
        r"mean ramp loss at a level $\rho$ that was fixed in advance, and $R$ bounds the lengths "
        rf"of the points. Take $L = {loss}$, $R = {R}$, $\rho = {rho}$, $n = {side**2}$ and "
        r"$\ln(1 / \delta) = 8$."
    )
    q.ask(
        "Evaluate the bound.",
        loss + complexity + confidence,
        rf"Since $\sqrt{{n}} = {side}$, the terms are {listed([loss, complexity, confidence])}.",
        {r"multiplies by $\rho$, in place of dividing": loss + complexity * rho**2 + confidence},
    )
    q.ask(
        f"Which $n$ would divide the sum of the last two terms by {k}?",
        (k * side) ** 2,
        rf"Both are proportional to $1 / \sqrt{{n}}$, so multiply $n$ by {k**2}.",
        {"takes the terms to be proportional to $1 / n$": k * side**2},
    )


@template(Kind.PICTURE, MARGIN_BOUND, tests=["ramp loss"], minutes=3)
def ramp_loss(q: Draft) -> None:
    rho = q.whole(2, 4)
    margins = sorted(q.some(range(-3, 6), q.whole(4, 6)))
    q.require(any(0 < m < rho for m in margins) and min(margins) < 0 and max(margins) >= rho)
    uncapped = [max(Fraction(0), 1 - Fraction(m, rho)) for m in margins]
    losses = [min(Fraction(1), loss) for loss in uncapped]
    n = len(margins)
    axes = Axes(
        (-3.6, 5.6),
        (-0.3, 1.2),
        "geometric margin",
        "ramp loss",
        height=150,
        xticks=pictures.ticks(range(-3, 6)),
        yticks=pictures.ticks([0, 1]),
    )
    ramp = Line([(-4, 1), (0, 1), (rho, 0), (6, 0)])
    q.text = (
        "The line is a ramp loss. The dots show the geometric margins of all the training points."
    )
    q.show(
        Panel(axes, [ramp, Dots([(m, -0.15) for m in margins], size=5)]),
        f"The loss is 1 up to the margin 0. It falls in a straight line to 0 at the margin {rho}, "
        f"and then stays at 0. The dots are at {listed(margins)}.",
    )
    q.ask(
        "Find the training error.",
        Fraction(sum(m <= 0 for m in margins), n),
        "Count the margins that are at most 0, and divide by the number of points.",
        {"counts the correct points on the ramp too": Fraction(sum(m < rho for m in margins), n)},
    )
    q.ask(
        "Find the mean ramp loss.",
        sum(losses, Fraction(0)) / n,
        rf"Here $\rho = {rho}$. From the left, the losses are {listed(losses)}.",
        {
            "lets the loss rise above 1, as the hinge loss does": sum(uncapped, Fraction(0)) / n,
            "is the total, not the mean": sum(losses),
        },
    )


@template(Kind.FLAW, MARGIN_BOUND, tests=["Theorem 8.3"], minutes=5)
def flaw_in_a_bound(q: Draft) -> None:
    rho = q.whole(4, 5)
    side = 10
    errors = q.whole(1, 9)
    q.text = (
        f"A student evaluates the bound {BOUND}, where $L$ is the mean ramp loss and $R$ is the "
        rf"greatest length that a point can have. Here $\rho = {rho}$, $n = {side**2}$, and the "
        f"training error is {errors}%."
    )

    @q.claim
    def mean_loss() -> Claim:
        a, b = q.some(range(1, 13), 2)
        low, high = sorted(q.some(range(1, rho), 2))
        rising, remainder = divmod(a * low + b * high, rho)
        q.require(remainder == 0)
        return Claim(
            f"Of the training points, {a}% have geometric margin {low}, and {b}% have geometric "
            rf"margin {high}. Every other correct point has a margin of at least $\rho$. So "
            r"$L = ___\%$.",
            errors + a + b - rising,
            "An error has ramp loss 1, and these points have "
            f"{listed(1 - Fraction(margin, rho) for margin in (low, high))}.",
            errors + rising,
            "makes the ramp rise with the margin",
        )

    @q.claim
    def complexity() -> Claim:
        R, other = q.some(range(5, 17), 2)
        return Claim(
            f"The points have {other**2} features, and lengths up to {R}. So the second term is "
            r"$___\%$.",
            Fraction(200 * R, rho * side),
            rf"Here $R = {R}$ and $\sqrt{{n}} = {side}$. The dimension plays no part.",
            Fraction(200 * other, rho * side),
            r"uses $\sqrt{d}$ in place of $R$",
        )

    @q.claim
    def total() -> Claim:
        third = q.whole(2, 30)
        return Claim(
            rf"The third term is {third}%. So the bound is $___\%$.",
            q.stated(1) + q.stated(2) + third,
            "Add the three terms.",
            errors + q.stated(2) + third,
            "uses the training error in place of the ramp loss",
        )

    @q.claim
    def rescaled() -> Claim:
        k, c = q.some(range(2, 11), 2)
        return Claim(
            rf"If the points are multiplied by {k} and $\rho$ by {c}, the second term becomes "
            r"$___\%$.",
            q.stated(2) * Fraction(k, c),
            r"The term is proportional to $R / \rho$.",
            q.stated(2) * Fraction(c, k),
            r"takes the term to be proportional to $\rho / R$",
        )


@template(Kind.CHOOSE, COMPRESSION, tests=["Compression bound", "union bound"], minutes=4)
def statements_on_bounds(q: Draft) -> None:
    q.text = "Each statement is about a different sample. Classifiers have no intercept."

    @q.claim
    def compression() -> Claim:
        n = q.whole(60, 140)
        k, d = q.some(range(3, 30), 2)
        return Claim(
            f"A separable sample has {n} points in {d} dimensions, and {k} support vectors. The "
            "denominator of its compression bound is $___$.",
            n - k,
            "It is the number of points that are not needed to rebuild the classifier.",
            n - d,
            "subtracts the dimension, which plays no part in this bound",
        )

    @q.claim
    def gap() -> Claim:
        training = q.point(9)
        test = q.point(9)
        return Claim(
            f"A unit vector gives two training points the margins {training}, and two test points "
            f"the margins {test}. The gap between their average margins, training minus test, "
            "is $___$.",
            (sum(training.entries) - sum(test.entries)) / Fraction(2),
            "Subtract the average on the test points from the average on the training points.",
            min(training.entries) - min(test.entries),
            "compares the smallest margins, not the averages",
            "From overfitting to random labels",
        )

    @q.claim
    def union_bound() -> Claim:
        total = q.whole(8, 30)
        a, b = q.some(range(1, 7), 2)
        q.require(total > a + b)
        return Claim(
            f"Three bounds must all hold, except with probability {total}%. Two have the failure "
            rf"probabilities {a}% and {b}%. The union bound leaves exactly $___\%$ for the third.",
            total - a - b,
            "The failure probabilities add.",
            total - max(a, b),
            "allows only for the likelier of the two failures",
            "Bounds for many classifiers at once",
        )

    @q.claim
    def rademacher() -> Claim:
        f = q.point(4, 3)
        g = q.point(4, 3)
        signs = q.point(1, 3)
        sums = [signs @ f, signs @ g]
        return Claim(
            f"Only two unit vectors $u$ are allowed. One gives three points the scores {f}, and "
            f"the other gives them {g}. The Rademacher complexity is the mean of one term for each "
            f"choice of signs $s$. The term for $s = {signs}$ is $___$.",
            max(sums) / 3,
            rf"The sums $\sum_i s_i \, u \cdot x_i$ are {listed(sums)}. Take the larger, and "
            "divide by $n = 3$.",
            (sums[0] + sums[1]) / 6,
            "averages over the two vectors, in place of taking the best",
            RADEMACHER,
        )


@template(Kind.REASON, COMPRESSION, tests=["Compression bound"], minutes=3)
def count_the_choices(q: Draft) -> None:
    n = q.whole(8, 30)
    settings = q.whole(3, 9)
    q.text = (
        f"A method looks at {n} i.i.d. points. It keeps two of them, and chooses one of {settings} "
        "fixed settings. Its classifier depends only on that setting and on the set of the two "
        "points. It makes no error on the sample. The proof of the compression bound then gives "
        r"a risk of at most $\ln(m / \delta) / t$."
    )
    q.ask(
        "Find $m$, the number of classifiers in the union bound.",
        comb(n, 2) * settings,
        f"There are {comb(n, 2)} sets of two points, and each can go with any setting.",
        {
            "counts each set twice, once in each order": n * (n - 1) * settings,
            "leaves out the choice of setting": comb(n, 2),
        },
    )
    q.ask(
        "Find $t$.",
        n - 2,
        "It is the number of points that are independent of each classifier.",
        {"tests the classifier on the two points that define it": n},
    )


@template(Kind.COMPUTE, LEAVE_ONE_OUT, tests=["Radius–margin bound"], minutes=3)
def leave_one_out_bounds(q: Draft) -> None:
    n = 100 * q.whole(4, 20)
    supports = q.whole(10, 90)
    R = q.whole(3, 6)
    length = q.whole(2, 3)
    q.text = (
        f"A separable sample has {n} points, whose largest norm is {R}. Its maximum-margin "
        rf"classifier through the origin has $\|w_*\| = {length}$, and {supports} support vectors."
    )
    q.ask(
        "Bound its leave-one-out error by counting support vectors.",
        Fraction(supports, n),
        "Only a support vector can be a leave-one-out error. Divide their number by $n$.",
        {"is a number of errors, not a fraction": supports},
    )
    q.ask(
        "Find the radius–margin bound on its leave-one-out error.",
        Fraction((R * length) ** 2, n),
        r"The bound is $(R / \gamma_*)^2 / n$, and $\gamma_* = 1 / \|w_*\|$.",
        {r"takes the margin to be $\|w_*\|$": Fraction(R, length) ** 2 / n},
    )


@template(Kind.REASON, LEAVE_ONE_OUT, tests=["Leave-one-out lemma", "Theorem 8.1"], minutes=3)
def expected_risk(q: Draft) -> None:
    first = q.whole(5, 12)
    i = q.whole(1, 2)
    sizes = range(first, first + 4)
    least = q.whole(15, 30)
    supports = [Fraction(least + j, 10) for j in range(4)]
    failures = [Fraction(q.whole(90, 99) - 10 * j, 100) for j in range(4)]
    n = sizes[i]
    q.text = (
        f"We draw i.i.d. samples of {listed(sizes)} points from a separable population, and fit "
        "the maximum-margin classifier through the origin. The expected numbers of support vectors "
        f"are {listed(map(float, supports))}. The expected numbers of points that fail their "
        f"leave-one-out test are {listed(map(float, failures))}."
    )
    q.ask(
        f"Find the expected risk of the classifier that is trained on {n} points.",
        failures[i + 1] / (n + 1),
        f"Each leave-one-out test on {n + 1} points trains on {n} points, and tests on a new one. "
        f"So take the expected fraction of failures among {n + 1} points.",
        {f"uses samples of {n} points, whose tests train on only {n - 1}": failures[i] / n},
    )
    q.ask(
        "Which upper bound on that risk follows from the support vectors alone?",
        supports[i + 1] / (n + 1),
        "Removing a point that is not a support vector changes nothing, so it passes its test. "
        f"Take the expected fraction of support vectors among {n + 1} points.",
        {f"divides by {n}, but there are {n + 1} tests": supports[i + 1] / n},
    )


@template(Kind.COMPUTE, RADEMACHER, tests=["Rademacher complexity", "Proposition 8.2"], minutes=4)
def complexity_of_two_points(q: Draft) -> None:
    slanted, length = q.with_whole_length()
    upright = q.whole(1, 3) * q.arranged(1, 0)
    a = slanted + upright
    b = q.sign() * (slanted - upright)
    square = max(a.square, b.square)
    q.text = (
        f"A sample has the two points {named([a, b])}. They get independent random signs, and we "
        "take the unit vector $u$ with the largest average margin."
    )
    q.ask(
        "Find the Rademacher complexity, which is the expected value of that average margin.",
        (length + upright.l1) / 2,
        rf"The best $u$ points along $s_1 A + s_2 B$, and gives half of its length. Here "
        f"$A + B = {a + b}$ and $A - B = {a - b}$, and each case has probability 1/2.",
        {
            "chooses $u$ before the signs are drawn": 0,
            "takes the best signs, not the mean over the signs": length,
            "uses the total margin, not the average": length + upright.l1,
        },
    )
    q.ask(
        "Find the square of the lesson's upper bound on it, which uses only the number of points "
        "and their greatest length.",
        square / 2,
        rf"The bound is $R / \sqrt{{n}}$, with $R^2 = {square}$ and $n = 2$.",
        {"takes the bound to be $R / n$": square / 4},
    )


@template(
    Kind.REASON,
    "Why not use the observed margin as the level?",
    tests=["Theorem 8.3", "Theorem 8.4"],
    minutes=3,
)
def what_the_bounds_allow(q: Draft) -> None:
    always = [
        "choosing $u$ after seeing the sample",
        "using a sample that is not separable",
        "using more features than there are points",
        "reporting the best bound among many trained classifiers",
    ]
    later_level = [
        r"setting $\rho$ to the positive margin that is observed on the sample",
        r"reporting the best bound among many levels $\rho \le R$ with the same $\delta$",
    ]
    never = [
        "taking $R$ from the sample when the population has longer points",
        "copying every point to double $n$",
        "removing the points with the smallest margins from the sample",
    ]
    both = q.some(always, q.whole(1, 3))
    later = q.some(later_level, q.whole(1, 2))
    q.require(len(both) + len(later) < 5)
    neither = q.some(never, 5 - len(both) - len(later))
    options = q.shuffled([*both, *later, *neither])
    q.text = (
        "The margin bound (Theorem 8.3) and the margin bound for all levels (Theorem 8.4) each "
        r"bound the risk of a unit vector $u$, with probability at least $1 - \delta$. Consider "
        "each action below by itself."
    )
    q.ask_which(
        "Which of these are allowed by the margin bound, Theorem 8.3?",
        options,
        frozenset(both),
        "It holds for all $u$ at once, in any dimension, and needs no separator. But the points "
        "must be i.i.d., $R$ must bound the whole population, "
        r"and $\rho$ must be fixed in advance.",
        {"chooses the level after seeing the sample": frozenset([*both, *later])},
    )
    q.ask_which(
        "Which are allowed by the bound for all levels, Theorem 8.4?",
        options,
        frozenset([*both, *later]),
        r"It also holds for all levels $\rho \le R$ at once. Its other hypotheses are the same.",
        {
            "leaves out the choice of level, which this theorem allows": frozenset(both),
            "drops hypotheses that both theorems need": frozenset(options),
        },
    )


@template(Kind.REASON, "The VC bound (optional)", tests=["VC bound", "VC dimension"], minutes=3)
def labelling_that_fails(q: Draft) -> None:
    a, b = q.points(2, 2)
    s, t = q.point(2)
    q.require(are_independent(a, b))
    labellings = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    options = {(u, v): f"$(+1, {u:+}, {v:+})$" for u, v in labellings}
    first = sign_of(s)
    second = sign_of(t)
    q.text = (
        "Classifiers through the origin cannot shatter three points in the plane. Take "
        f"{named([a, b, s * a + t * b])}."
    )
    q.ask_which(
        "Which of these labellings of $A$, $B$ and $C$ is not separable through the origin?",
        options.values(),
        options[first * second, -first],
        f"We have $C = s A + t B$, with $s = {s}$ and $t = {t}$. So the score of $C$ is the same "
        "combination of the other two scores. With these labels for $A$ and $B$, both of its terms "
        "have the wrong sign for $C$.",
        {"gives $C$ the one label that it must have": options[first * second, first]},
    )
    n = 1000 * q.whole(2, 9)
    d, new = q.some([10, 20, 40, 50, 100], 2)
    q.ask(
        r"The main term of the VC bound is $\sqrt{2 d \ln(e n / d) / n}$. We have "
        f"{n} points in {d} dimensions. How many points give the same term in {new} dimensions?",
        Fraction(n * new, d),
        "The term depends only on the ratio $n / d$.",
        {
            "ignores the dimension, as only the margin bound does": n,
            "takes $n$ to be proportional to $d^2$": Fraction(n * new**2, d**2),
        },
    )


@template(
    Kind.REASON,
    "Proof of the margin bound (optional)",
    tests=["McDiarmid’s inequality", "contraction lemma"],
    minutes=3,
)
def constants_of_the_proof(q: Draft) -> None:
    low, high = sorted(q.some(range(-3, 6), 2))
    top = q.whole(5, 9)
    bottom = q.whole(1, 3)
    n = 10 * q.whole(2, 9)
    q.require(low and high)
    q.text = (
        rf"A loss $\ell(t)$ equals {top} for $t \le {low}$, and {bottom} for $t \ge {high}$. In "
        f"between it is linear. Let $G$ be its mean over {n} independent points."
    )
    q.ask(
        "McDiarmid's inequality needs a number $c$ such that changing one point changes $G$ by at "
        "most $c$. Find the smallest.",
        Fraction(top - bottom, n),
        f"One loss changes by at most {top - bottom}, and $G$ is the mean of {n} losses.",
        {
            "is for the total, not the mean": top - bottom,
            "lets the loss fall to 0": Fraction(top, n),
        },
    )
    q.ask(
        r"By the contraction lemma, the Rademacher complexity of these losses is at most $\kappa$ "
        r"times that of the margins $t$. Find the smallest $\kappa$ that the lemma allows.",
        Fraction(top - bottom, high - low),
        "It is the size of the steepest slope of the loss.",
        {"is the reciprocal of the slope": Fraction(high - low, top - bottom)},
    )
