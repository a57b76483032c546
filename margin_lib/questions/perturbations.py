"""Lesson 3: the smallest harmful perturbation, in three norms."""

from fractions import Fraction

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, labelled, letters, named
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import sign_of
from margin_lib.questions.values import listed
from margin_lib.questions.vector import ORIGIN, Vector, vector

PROTECTS = "The margin protects against small changes"
NORMS = "Other ways to measure a perturbation"
DUAL = "Dual norms and the certified radius"


def signs(w: Vector) -> Vector:
    """The vector of ℓ∞ norm 1 that raises the score most."""
    return vector(*map(sign_of, w.entries))


def heaviest_axis(w: Vector) -> Vector:
    """The vector of ℓ₁ norm 1 that raises the score most, if one weight is the largest in size."""
    return vector(*(sign_of(entry) if abs(entry) == w.l_infinity else 0 for entry in w))


@template(Kind.COMPUTE, DUAL, tests=["Theorem 3.2", "dual norm"], minutes=3)
def three_radii(q: Draft) -> None:
    w, length = q.with_whole_length()
    x = q.point()
    margin = abs(w @ x)
    y = sign_of(w @ x)
    q.text = (
        f"The classifier $w = {w}$ has no intercept, and is correct on $x = {x}$ with label {y:+}. "
        "How large is the smallest perturbation that makes $x$ an error?"
    )
    q.ask(
        r"Measure it in the $\ell_2$ norm.",
        margin / length,
        rf"Divide $y \, w \cdot x = {margin}$ by $\|w\|_2 = {length}$.",
        {"takes the functional margin for a distance": margin},
    )
    q.ask(
        r"Measure it in the $\ell_\infty$ norm.",
        margin / w.l1,
        rf"Divide by the dual norm, $\|w\|_1 = {w.l1}$.",
        {r"divides by $\|w\|_\infty$, not by the dual norm": margin / w.l_infinity},
    )
    q.ask(
        r"Measure it in the $\ell_1$ norm.",
        margin / w.l_infinity,
        rf"Divide by the dual norm, $\|w\|_\infty = {w.l_infinity}$.",
        {r"divides by $\|w\|_1$, not by the dual norm": margin / w.l1},
    )


@template(Kind.PICTURE, NORMS, tests=["Theorem 3.2"], minutes=3)
def diamond_and_square(q: Draft) -> None:
    w = q.arranged(*q.pick((1, 2), (1, 3), (2, 3)))
    score = q.whole(1, 4) * w.l1
    x = q.pick(*pictures.crossings(w, score) or [ORIGIN])
    r_infinity = w @ x / w.l1
    r_1 = w @ x / w.l_infinity
    landing = x - r_infinity * signs(w)
    label = q.sign()
    along_an_axis = heaviest_axis(w)
    q.require(pictures.in_view(landing, x - r_1 * along_an_axis) and (2 * r_1).denominator == 1)
    q.require(landing.square)  # the origin would be a good guess
    q.text = (
        "The picture shows a decision boundary through the origin, and a point $A$ that is "
        "classified correctly."
    )
    q.show(
        pictures.plane(pictures.line(w), *pictures.classes([x], [label])),
        f"The boundary is {pictures.line_in_words(w)}. The point is {labelled([x], [label])}.",
    )
    q.ask(
        r"Measure perturbations in the $\ell_1$ norm. How large is the smallest one that makes $A$ "
        "an error?",
        r_1,
        "Move to the boundary along one axis, whichever way is shorter.",
        {
            r"is the size in the $\ell_\infty$ norm": r_infinity,
            "moves along the axis that is the longer way": w @ x / (w.l1 - w.l_infinity),
        },
    )
    q.ask(
        r"Now use the $\ell_\infty$ norm. To which point does the smallest one move $A$?",
        landing,
        "A square centred on $A$ first touches the boundary at a corner, when half its side is "
        f"${r_infinity}$.",
        {
            r"is the nearest point in the $\ell_2$ norm": x - w @ x / w.square * w,
            r"is the nearest point in the $\ell_1$ norm": x - r_1 * along_an_axis,
        },
    )


@template(Kind.FLAW, DUAL, tests=["Theorem 3.2", "dual norm"], minutes=5)
def flaw_in_an_attack(q: Draft) -> None:
    w = q.arranged(*q.pick((1, 2), (2, 3), (1, 3), (1, 4), (3, 4)))
    corner = signs(w)
    l1 = w.l1
    l_infinity = w.l_infinity
    q.text = f"A student perturbs points to test the classifier $w = {w}$, which has no intercept."

    @q.claim
    def worst_perturbation() -> Claim:
        x = q.point(7)
        size = q.whole(1, 3)
        delta = size * corner
        return Claim(
            rf"The point {x} has label -1. Under a perturbation with $\|\delta\|_\infty \le "
            f"{size}$, its functional margin is lowest when it moves to $___$.",
            x + delta,
            rf"The label is -1, so we must raise the score, and $\delta = {delta}$ raises it most.",
            x - delta,
            "leaves out the label",
            NORMS,
        )

    @q.claim
    def a_further_perturbation() -> Claim:
        margin = -(w @ q.stated(1))
        size = q.whole(2, 20)
        return Claim(
            rf"From there, we allow a further perturbation with $\|\delta\|_1 \le {size}$. The "
            "lowest functional margin that it can give is $___$.",
            margin - size * l_infinity,
            rf"The margin is ${margin}$, and falls by ${size} \|w\|_\infty = {size * l_infinity}$.",
            margin - size * l1,
            r"uses the $\ell_1$ norm of $w$, not its dual",
        )

    @q.claim
    def certified_radius() -> Claim:
        x = q.point(9)
        margin = w @ x
        q.require(margin > 0)
        return Claim(
            rf"Another point, $B = {x}$, has label +1. In the $\ell_\infty$ norm its certified "
            "radius is $___$.",
            margin / l1,
            rf"Divide $y \, w \cdot x = {margin}$ by the dual norm $\|w\|_1 = {l1}$.",
            margin / l_infinity,
            r"uses the $\ell_\infty$ norm of $w$, not its dual",
        )

    @q.claim
    def after_scaling() -> Claim:
        c, k = q.some(range(2, 13), 2)
        radius = q.stated(3)
        return Claim(
            f"So if $w$ is multiplied by {c} and $B$ by {k}, that radius is $___$.",
            k * radius,
            "Scaling $w$ does not move the boundary. Scaling $B$ scales its distance.",
            c * radius,
            "takes a larger $w$ to be more robust, and not a more distant point",
        )


@template(Kind.CHOOSE, DUAL, tests=["Theorem 3.1", "Theorem 3.2"], minutes=4)
def statements_on_robustness(q: Draft) -> None:
    w = q.arranged(3, 4)
    length = 5
    q.text = (
        rf"The classifier $w = {w}$ has no intercept, and $\delta$ is a perturbation of a point."
    )

    @q.claim
    def robust_points() -> Claim:
        radius = q.whole(4, 9)
        margins = q.shuffled([*q.some(range(10, 10 * radius - 10), 4), radius * length])
        safe = sum(margin > radius * length for margin in margins)
        q.require(len(set(margins)) == 5)
        return Claim(
            f"Five points have functional margins {listed(margins)}. The number that stay correct "
            rf"under every perturbation with $\|\delta\|_2 \le {radius}$ is $___$.",
            safe,
            rf"They need $y \, w \cdot x > {radius} \|w\|_2 = {radius * length}$, strictly.",
            safe + 1,
            "counts a point that can be moved on to the boundary as safe",
            PROTECTS,
        )

    @q.claim
    def euclidean() -> Claim:
        x = q.point(4)
        size = q.whole(1, 3)
        return Claim(
            f"The lowest functional margin of the point {x} with label +1, over all "
            rf"$\|\delta\|_2 \le {size}$, is $___$.",
            w @ x - size * length,
            rf"The margin is ${w @ x}$, and falls by ${size} \|w\|_2 = {size * length}$.",
            w @ x - size,
            "takes the functional margin for a distance",
            PROTECTS,
        )

    @q.claim
    def every_feature() -> Claim:
        x = q.point(4)
        size = q.whole(1, 3)
        margin = -(w @ x)
        fall = size * w.l1
        return Claim(
            f"The lowest functional margin of the point {x} with label -1, over all "
            rf"$\|\delta\|_\infty \le {size}$, is $___$.",
            margin - fall,
            rf"The margin is ${margin}$, and falls by ${size} \|w\|_1 = {fall}$.",
            margin - size * length,
            "uses the Euclidean norm",
        )

    @q.claim
    def scaled_weights() -> Claim:
        x = q.point(5)
        c = q.whole(2, 3)
        q.require(w @ x > 0)
        return Claim(
            rf"Under ${c}w$, the certified $\ell_2$ radius of the point {x} with label +1 is "
            "$___$.",
            w @ x / length,
            rf"Scaling $w$ does not move the boundary. Divide ${w @ x}$ by $\|w\|_2 = {length}$.",
            c * (w @ x) / length,
            "takes a larger score to be more robust",
        )


@template(Kind.REASON, PROTECTS, tests=["Theorem 3.1"], minutes=3)
def harmless_perturbations(q: Draft) -> None:
    *sides, gamma = q.pick((1, 2, 2, 3), (2, 4, 4, 6), (2, 3, 6, 7), (3, 4, 0, 5))
    deltas = q.shuffled([q.arranged(*sides), *(q.point(gamma - 1, 3) for _ in range(4))])
    squares = [delta.square for delta in deltas]
    q.require(len(set(deltas)) == 5 and max(squares) > gamma**2)
    q.text = (
        f"A point has geometric margin {gamma} under a linear classifier. You do not know the "
        f"weight vector. Here are five perturbations: {named(deltas)}."
    )
    q.ask_which(
        "Under which of them is the point sure to stay correct?",
        LETTERS[:5],
        letters(square < gamma**2 for square in squares),
        f"Their squared lengths are {listed(squares)}. Any of them may point straight at the "
        f"boundary, so it is safe only if its squared length is less than {gamma**2}.",
        {
            "allows a perturbation as long as the margin, which can reach the boundary": (
                letters(square <= gamma**2 for square in squares)
            ),
            "compares each entry with the margin, but the margin is a Euclidean length": (
                frozenset("ABCDE")
            ),
        },
    )


@template(Kind.REASON, DUAL, tests=["Hölder’s inequality", "dual norm"], minutes=3)
def worst_direction(q: Draft) -> None:
    w = q.arranged(*q.some(range(1, 7), 3))
    y = q.sign()
    size = q.whole(2, 5)
    everywhere = -y * size * signs(w)
    one_feature = -y * size * heaviest_axis(w)
    q.text = (
        f"A point has label {y:+}, and the classifier is $w = {w}$. An adversary chooses the "
        rf"perturbation $\delta$ of size at most {size} that lowers the functional margin most."
    )
    q.ask(
        r"Find $\delta$, if its size is measured in the $\ell_\infty$ norm.",
        everywhere,
        rf"Every feature may change by {size}. Move each one against the sign of $y \, w_j$.",
        {
            "raises the functional margin": -everywhere,
            r"is the answer for the $\ell_1$ norm": one_feature,
        },
    )
    q.ask(
        r"Find $\delta$, if its size is measured in the $\ell_1$ norm.",
        one_feature,
        f"The changes add up to at most {size}. Change only the feature with the largest $|w_j|$.",
        {
            "raises the functional margin": -one_feature,
            "shares the change equally, but the largest weight has most effect": everywhere / 3,
        },
    )


@template(Kind.REASON, "Why random noise is much weaker", minutes=2)
def random_noise(q: Draft) -> None:
    side = q.pick(4, 5, 6, 8, 10, 12, 20, 30)
    gamma = Fraction(q.pick(3, 5, 7, 9, 11), 2)
    q.text = (
        f"A point with {side**2} features has geometric margin {gamma} under a linear classifier. "
        "We add noise of length $r$, in a uniformly random direction. This changes the geometric "
        "margin by a random amount $Z$."
    )
    q.ask(
        r"For which $r$ does the typical change, $\sqrt{\mathbb{E} Z^2}$, "
        "equal the point's margin?",
        gamma * side,
        r"Only the component along $w$ counts. All $d$ components share $r^2$ equally on average, "
        rf"so the typical change is $r / \sqrt{{d}}$, and $\sqrt{{d}} = {side}$.",
        {
            "is the length that an adversary needs, who chooses the direction": gamma,
            "shares $r$ among the components, but it is their squares that add": gamma * side**2,
        },
    )
