"""Lesson 2: the maximum margin as a minimum norm."""

from fractions import Fraction

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, Misconceptions, labelled, letters
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import functional_margins, on_positive_side, signed
from margin_lib.questions.values import listed
from margin_lib.questions.vector import ORIGIN, Vector, vector
from margin_lib.scene.shapes import Area, Dots

PROBLEM = "From a ratio to a constrained problem"
THEOREM = "Maximum margin is minimum norm"
DECIDING = "Which points decide the solution?"


def ask_for_the_margin(q: Draft, best: Vector, other_mistakes: Misconceptions) -> None:
    q.ask(
        r"Find $\gamma_*^2$, the square of the maximum margin.",
        1 / best.square,
        rf"We have $\gamma_* = 1 / \|w_*\|$, and $\|w_*\|^2 = {best.square}$.",
        {r"takes the margin to be $\|w_*\|$": best.square, **other_mistakes},
    )


@template(Kind.COMPUTE, PROBLEM, tests=["hard margin", "active constraint"], minutes=4)
def solve_by_hand(q: Draft) -> None:
    a, b = (q.sign() * size for size in q.some(range(1, 5), 2))
    best = vector(Fraction(1, a), Fraction(1, b))
    others = q.points(2, 5)
    q.require(all(best @ z > 1 for z in others))
    Z = q.shuffled([vector(a, 0), vector(0, b), *others])
    y = q.labels(4)
    X = signed(Z, y)
    q.text = (
        rf"A sample has the points {labelled(X, y)}. Minimise $\tfrac12 \|w\|^2$ subject to "
        r"$y \, w \cdot x \ge 1$ at every point."
    )
    q.ask(
        "Find the solution $w_*$.",
        best,
        rf"The constraints are $w \cdot z \ge 1$ for the signed points {listed(Z)}. The two on the "
        "axes bound one weight each, and the shortest such $w$ satisfies the other constraints.",
        {"is a sum of signed points, and is longer than the constraints need": vector(a, b)},
    )
    q.ask_which(
        "Which points have an active constraint?",
        LETTERS[:4],
        letters(best @ z == 1 for z in Z),
        f"The functional margins are {listed(best @ z for z in Z)}. An active one equals 1.",
        {"takes a constraint to be active whenever it holds": frozenset("ABCD")},
    )
    ask_for_the_margin(q, best, {})


@template(Kind.PICTURE, DECIDING, tests=["feasible set", "Theorem 2.1"], minutes=3)
def nearest_feasible_vector(q: Draft) -> None:
    best = q.point()
    sideways = q.sign() * best.turned
    corner = best + sideways / best.common_factor
    q.require(pictures.in_view(corner) and best.square > 2)
    # The other constraint is inactive, and crosses the first at an angle that is easy to see.
    normal = q.whole(1, 2) * best - sideways
    level = normal @ corner
    q.require(level > 0 and len(pictures.crossings(normal, level)) > 1)
    along_first = best - corner
    along_second = on_positive_side(normal.turned, best)
    region = [corner, corner + 100 * along_first, corner + 100 * along_second]
    q.text = (
        r"The picture is in weight space. Each line is where one constraint $y \, w \cdot x \ge 1$ "
        "is active, and the feasible set is shaded. The dot is the origin."
    )
    picture = pictures.plane(
        Area([v.xy for v in region], opacity=0.25),
        pictures.line(best, best.square),
        pictures.line(normal, level),
        Dots([ORIGIN.xy]),
        xlabel="first weight",
        ylabel="second weight",
    )
    q.show(
        picture,
        f"One constraint is active on the line through {corner} and {3 * best - 2 * corner}. The "
        f"other is active on {pictures.line_in_words(normal, level)}. The shaded region is on the "
        "far side of both lines from the origin.",
    )
    q.ask(
        "Find the solution $w_*$ of the hard margin problem. Its entries are whole numbers.",
        best,
        "It is the feasible point nearest to the origin. There, the line from the origin meets "
        "the edge of the feasible set at a right angle.",
        {"is the corner of the feasible set, which need not be its nearest point": corner},
    )
    ask_for_the_margin(q, best, {"uses the corner": 1 / corner.square})


@template(Kind.FLAW, PROBLEM, tests=["hard margin"], minutes=5)
def flaw_in_rescaling(q: Draft) -> None:
    v = q.arranged(3, 4)
    length = 5
    q.text = (
        f"The vector $v = {v}$ separates a sample, with no intercept. A student finds $u$, the "
        r"shortest positive multiple of $v$ that satisfies $y \, u \cdot x \ge 1$ at every point."
    )

    @q.claim
    def shortest_multiple() -> Claim:
        first, second = q.points(2)
        a = on_positive_side(first, v)
        b = on_positive_side(second, -v)
        margins = functional_margins([a, b], [1, -1], v)
        q.require(min(margins) > 0)
        return Claim(
            f"The sample is {labelled([a, b], [1, -1])}. So $u = ___$.",
            v / min(margins),
            f"Divide $v$ by the smaller of its functional margins, {listed(margins)}.",
            v / max(margins),
            "makes the wrong constraint active",
        )

    u = q.stated(1)
    norm = length * u[0] / v[0]

    @q.claim
    def distance_to_the_edge() -> Claim:
        x = q.point(9)
        score = u @ x
        q.require(1 < score < 8)
        return Claim(
            f"The edges of the band of $u$ have the scores +1 and -1. So the distance from a new "
            f"point {x} to the nearer edge is $___$.",
            (score - 1) / norm,
            rf"Its score is ${score}$. Subtract 1, and divide by $\|u\| = {norm}$.",
            score / norm,
            "gives the distance to the decision boundary",
        )

    @q.claim
    def scaled_solution() -> Claim:
        k, c = q.some(range(2, 7), 2)
        return Claim(
            f"If every point is multiplied by {k}, and the constraints become "
            rf"$y \, u \cdot x \ge {c}$, then $u$ becomes $___$.",
            Fraction(c, k) * u,
            f"Multiply $u$ by {c} for the constraints, and divide it by {k} for the longer points.",
            Fraction(k, c) * u,
            "scales $u$ with the points, and against the constraints",
        )

    @q.claim
    def lower_bound() -> Claim:
        pairs = [(q.whole(2, 12), q.whole(2, 9)) for _ in range(2)]
        (size, margin), (other_size, other_margin) = sorted(pairs)
        q.require(size < other_size and margin * other_size < other_margin * size)
        lengths, margins = zip(*pairs, strict=True)
        return Claim(
            f"On a different sample, two vectors have the lengths {listed(lengths)}, and the "
            f"functional margins {listed(margins)}. So the best lower bound that they give on its "
            "maximum margin is $___$.",
            Fraction(other_margin, other_size),
            "Divide each functional margin by its vector's length, and take the larger result.",
            Fraction(margin, size),
            "prefers the shorter vector, without first giving both the same functional margin",
            THEOREM,
        )


@template(Kind.CHOOSE, THEOREM, tests=["Theorem 2.1"], minutes=4)
def statements_on_the_solution(q: Draft) -> None:
    q.text = (
        "Each statement is about a different sample. There is no intercept, and $w_*$ is the "
        r"shortest $w$ with $y \, w \cdot x \ge 1$ at every point."
    )

    @q.claim
    def margin_from_norm() -> Claim:
        size = q.scale()
        k = q.whole(2, 12)
        return Claim(
            f"If $w_* = {size / 5 * q.arranged(3, 4)}$, then multiplying every point by {k} makes "
            "the maximum margin $___$.",
            k / size,
            rf"The margin was $1 / \|w_*\|$, with $\|w_*\| = {size}$, and scales with the points.",
            k * size,
            r"takes the margin to be $\|w_*\|$",
        )

    @q.claim
    def one_point() -> Claim:
        x, new = q.points(2, 4)
        return Claim(
            f"If the only point is {x} with label -1, then $w_*$ gives a new point {new} the score "
            "$___$.",
            -(x @ new) / x.square,
            rf"Here $w_* = y x / \|x\|^2$, and $\|x\|^2 = {x.square}$.",
            x @ new / x.square,
            "leaves out the label",
            PROBLEM,
        )

    @q.claim
    def rescaled() -> Claim:
        v = q.point(4, 3)
        margin = Fraction(q.whole(2, 4)) ** q.sign()
        return Claim(
            f"If $v = {v}$ has functional margin {margin} on the sample, its shortest feasible "
            "multiple has squared length $___$.",
            v.square / margin**2,
            rf"Divide $v$ by the functional margin. Here $\|v\|^2 = {v.square}$.",
            v.square * margin**2,
            "multiplies $v$ by the functional margin",
            PROBLEM,
        )

    @q.claim
    def harmless_point() -> Claim:
        w = vector(q.sign() * q.whole(2, 9), q.whole(2, 9))
        first = q.sign() * q.whole(2, 6)
        q.require(w[1] not in (abs(w[0]), abs(first)))
        return Claim(
            f"If $w_* = {w}$, then a new point $({first}, t)$ with label +1 leaves $w_*$ unchanged "
            r"if and only if $t \ge ___$.",
            (1 - first * w[0]) / w[1],
            r"The solution stays if it is still feasible. So solve $w_* \cdot x \ge 1$ for $t$.",
            -first * w[0] / w[1],
            r"takes the constraint to be $y \, w \cdot x \ge 0$",
            DECIDING,
        )


@template(Kind.REASON, THEOREM, tests=["Theorem 2.1"], minutes=3)
def two_feasible_vectors(q: Draft) -> None:
    direction = q.arranged(*q.pick((1, 1), (1, 2), (1, 3), (2, 3)))
    middle = q.whole(1, 3) * direction
    across = q.whole(1, 2) * direction.turned
    v = middle + across
    w = middle - across
    q.text = (
        f"All that you know about a hard margin problem is that $v = {v}$ and $w = {w}$ are both "
        "feasible. They have the same length."
    )
    q.ask(
        "Find the shortest vector that must be feasible.",
        middle,
        "The feasible set is convex, so it holds the segment from $v$ to $w$. The midpoint is the "
        "point of this segment that is nearest to the origin.",
        {"is feasible, but so is half of it": v + w},
    )
    q.ask(
        r"Find the largest number that is sure to be at most $\gamma_*^2$.",
        1 / middle.square,
        rf"No feasible vector is shorter than $w_*$. So $\|w_*\|^2 \le {middle.square}$, and "
        r"$\gamma_* = 1 / \|w_*\|$.",
        {
            "uses $v$ or $w$, but a shorter vector is feasible": 1 / v.square,
            r"takes the margin to be $\|w_*\|$": middle.square,
        },
    )


@template(Kind.REASON, DECIDING, tests=["active constraint"], minutes=3)
def adding_a_point(q: Draft) -> None:
    normal = q.arranged(1, q.whole(1, 3))
    level = q.whole(3, 5)
    levels = q.shuffled([level, q.whole(1, level - 1), -q.whole(0, 3), level + q.whole(1, 4)])
    levels.insert(q.whole(0, 4), q.whole(-2, 9))
    Z = [q.pick(*pictures.crossings(normal, each) or [ORIGIN]) for each in levels]
    y = q.labels(5)
    X = signed(Z, y)
    q.require(len({ORIGIN, *Z}) == len({ORIGIN, *X}) == 6)
    margins = [Fraction(each, level) for each in levels]
    q.text = (
        f"The hard margin problem of a sample has the solution $w_* = {normal / level}$. We add "
        f"just one of these points to the sample: {labelled(X, y)}."
    )
    q.ask_which(
        "With which of them would $w_*$ no longer be the solution?",
        LETTERS[:5],
        letters(margin < 1 for margin in margins),
        f"The functional margins are {listed(margins)}. A new constraint can only shrink the "
        "feasible set. So $w_*$ stays the solution if and only if it is still feasible.",
        {
            "counts only errors, but a correct point inside the band also violates its "
            "constraint": letters(margin <= 0 for margin in margins),
            "counts a point on the edge of the band, whose constraint holds": (
                letters(margin <= 1 for margin in margins)
            ),
        },
    )
