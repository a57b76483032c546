"""Lesson 15: margins with many classes, and the softmax."""

from fractions import Fraction
from itertools import combinations

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import Claim, Draft
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import are_independent
from margin_lib.questions.values import listed
from margin_lib.questions.vector import vector

SCORES = "One score for each class"
RADIUS = "The certified radius"
HARD = "The multiclass hard margin"
SOFTMAX = "From scores to probabilities"
SMOOTHED = "Cross-entropy is a smoothed margin (optional)"


def logs(*numbers: int) -> str:
    return listed(rf"\ln {number}" for number in numbers)


@template(Kind.COMPUTE, RADIUS, tests=["Theorem 15.1", "multiclass functional margin"], minutes=4)
def margin_and_radius(q: Draft) -> None:
    own = q.point()
    x = q.point(5)
    first, first_length = q.with_whole_length()
    second = q.whole(1, 2) * q.arranged(1, 0)
    rivals = q.shuffled([(first, Fraction(first_length)), (second, second.l1)])
    gaps = [difference @ x for difference, _ in rivals]
    q.require(min(gaps) > 0)
    radii = [gap / length for gap, (_, length) in zip(gaps, rivals, strict=True)]
    W = [own, *(own - difference for difference, _ in rivals)]
    q.text = (
        f"Classes 0, 1 and 2 have the weight vectors {listed(W)}, and no intercepts. The point "
        f"$x = {x}$ has label 0."
    )
    q.ask(
        "Find the multiclass functional margin of $x$.",
        min(gaps),
        f"The scores are {listed(w @ x for w in W)}. Subtract the best other score from the first.",
        {"compares with the worst other class": max(gaps)},
    )
    q.ask(
        "Find the Euclidean length of the smallest perturbation that makes $x$ an error.",
        min(radii),
        "Divide each gap in score by the length of the difference of the two weight vectors. "
        f"This gives {listed(radii)}. Take the smaller.",
        {
            "takes the functional margin for a distance": min(gaps),
            "is the distance to the farther class. The runner-up need not be the nearer": (
                max(radii)
            ),
        },
    )


@template(Kind.PICTURE, SCORES, tests=["multiclass functional margin", "runner-up"], minutes=3)
def highest_score(q: Draft) -> None:
    *W, x = q.points(4, 4)
    scores = [w @ x for w in W]
    q.require(len(set(scores)) == 3)
    q.require(all(are_independent(a, b) for a, b in combinations([*W, x], 2)))
    ranked = sorted(range(3), key=lambda j: -scores[j])
    label = q.whole(0, 2)
    runner_up, last = (j for j in ranked if j != label)
    classes = ["class 0", "class 1", "class 2"]
    names = ["w₀", "w₁", "w₂"]
    q.text = (
        "The arrows are the weight vectors of classes 0, 1 and 2, with no intercepts. The point "
        f"$A$ has label {label}."
    )
    q.show(*pictures.arrows_and_point(W, names, x))
    q.ask_which(
        "Which class is the runner-up at $A$? (It has the highest score, leaving out the label.)",
        classes,
        classes[runner_up],
        f"The scores are {listed(scores)}. The runner-up has the highest score among the classes "
        "other than the label, whether or not the point is an error.",
        {
            "is the point's own class": classes[label],
            "class has the lower of the other two scores": classes[last],
        },
    )
    q.ask(
        "Find the multiclass functional margin of $A$.",
        scores[label] - scores[runner_up],
        "Subtract the runner-up's score from the score of the point's own class.",
        {
            "compares with the worst other class": scores[label] - scores[last],
            "subtracts in the wrong order": scores[runner_up] - scores[label],
        },
    )


@template(Kind.FLAW, SOFTMAX, tests=["softmax", "cross-entropy loss"], minutes=5)
def flaw_in_the_softmax(q: Draft) -> None:
    q.text = (
        "A student studies a linear classifier with three classes and no intercepts, and its "
        "cross-entropy loss. Every point below belongs to the first class."
    )

    @q.claim
    def probability() -> Claim:
        a, b, c = q.some(range(2, 21), 3)
        q.require(a < b + c)
        return Claim(
            f"The point $x$ has the scores {logs(a, b, c)}. So its own class has the softmax "
            "probability $___$.",
            Fraction(a, a + b + c),
            "Divide its own exponential by the sum of all three.",
            Fraction(a, b + c),
            "leaves the class itself out of the denominator",
        )

    p = q.stated(1)

    @q.claim
    def step() -> Claim:
        x, new = q.points(2)
        change = (1 - p) * (x @ new)
        return Claim(
            f"We have $x = {x}$. So one step of gradient descent on its loss, with learning rate "
            f"1, changes the first score of the point {new} by $___$.",
            change,
            f"The derivative of the loss with respect to the first score is ${p} - 1$. So the "
            f"first weight vector gains {1 - p} times $x$.",
            -change,
            "goes up the gradient",
        )

    @q.claim
    def derivative() -> Claim:
        a, b, c = q.some(range(2, 21), 3)
        return Claim(
            f"Another point has the scores {logs(a, b, c)}. The derivative of its loss with "
            "respect to the second score is $___$.",
            Fraction(b, a + b + c),
            "For a class other than its own, this is the softmax probability of that class.",
            Fraction(a, a + b + c),
            "uses the probability of the point's own class",
        )

    @q.claim
    def margin() -> Claim:
        W = q.points(3)
        x = q.point(2)
        own, *others = (w @ x for w in W)
        return Claim(
            f"Later the weight vectors are {listed(W)}. So the point {x} has the multiclass "
            "functional margin $___$.",
            own - max(others),
            f"The scores are {listed([own, *others])}. Subtract the best other score from the "
            "first.",
            own - min(others),
            "compares with the worst other class",
            SCORES,
        )


@template(Kind.CHOOSE, SCORES, tests=["Theorem 15.1", "cross-entropy loss"], minutes=4)
def statements_on_scores(q: Draft) -> None:
    q.text = "Each statement is about a different multiclass linear classifier, with no intercepts."

    @q.claim
    def shifted_scores() -> Claim:
        own, *others = q.some(range(-6, 10), 3)
        c = q.nonzero(5)
        k = q.whole(2, 4)
        margin = own - max(others)
        return Claim(
            f"A point of the first class has the scores {listed([own, *others])}. If we add {c} "
            f"to every score and then multiply each by {k}, its multiclass functional margin is "
            "$___$.",
            k * margin,
            f"The margin was ${margin}$. The shift cancels, and the factor stays.",
            k * (margin + c),
            "shifts only the score of the point's own class",
        )

    @q.claim
    def distance() -> Claim:
        w = q.point()
        x = q.point(6)
        difference = q.arranged(3, 4)
        gap = abs(difference @ x)
        q.require(gap)
        return Claim(
            f"Two classes have the weight vectors {w} and {w - difference}. The point {x} is at "
            "distance $___$ from the line where their scores are equal.",
            gap / 5,
            f"Divide the gap in score, {gap}, by the length of the difference {difference}.",
            abs(w @ x) / 5,
            "uses the first score in place of the gap",
            RADIUS,
        )

    @q.claim
    def constraints() -> Claim:
        n = q.whole(11, 60)
        classes = q.whole(3, 12)
        return Claim(
            f"With {n} points and {classes} classes, the multiclass hard margin is a two-class "
            "problem with $___$ signed points.",
            n * (classes - 1),
            "Each point gives one constraint, and so one signed point, for each other class.",
            n * classes,
            "also compares each point's class with itself",
            HARD,
        )

    @q.claim
    def loss() -> Claim:
        a, b, c = q.some(range(2, 21), 3)
        return Claim(
            f"A point of the first class has the scores {logs(a, b, c)}. Its cross-entropy loss "
            r"is $\ln ___$.",
            Fraction(a + b + c, a),
            r"The loss is $-\ln p$, where $p$ is the softmax probability of its own class.",
            Fraction(b + c, a),
            "leaves the class itself out of the softmax's denominator",
            SOFTMAX,
        )


@template(Kind.REASON, HARD, tests=["multiclass hard margin", "Frobenius norm"], minutes=4)
def hard_margin_of_one_point(q: Draft) -> None:
    k = q.whole(3, 6)
    x = q.point(2)
    unit = x / x.square
    q.text = (
        f"There are {k} classes and no intercepts. The sample is the single point $x = {x}$, with "
        r"label 0. Solve the multiclass hard margin, which minimises $\tfrac12 \|W\|_F^2$. By "
        "symmetry, all the other classes get the same weight vector."
    )
    q.ask(
        "Find $w_0$, the weight vector of class 0.",
        Fraction(k - 1, k) * unit,
        r"Every weight vector is a multiple of $x / \|x\|^2$. Let class 0 have the score $s$, so "
        f"that the others have $s - 1$. Then minimise $s^2 + {k - 1} (s - 1)^2$, which gives "
        f"$s = {Fraction(k - 1, k)}$.",
        {
            "leaves the other weight vectors at 0, but it is cheaper to lower their scores": unit,
            "shares the gap equally, which is best only for two classes": unit / 2,
        },
    )
    q.ask(
        "Find the square of the largest normalised margin.",
        x.square * Fraction(k, k - 1),
        rf"The margin is $1 / \|W\|_F$. Adding over all {k} weight vectors gives "
        rf"$\|W\|_F^2 = {Fraction(k - 1, k) / x.square}$.",
        {
            "counts only $w_0$ in the norm": x.square * Fraction(k, k - 1) ** 2,
            r"is $\|W\|_F^2$": Fraction(k - 1, k) / x.square,
        },
    )


@template(Kind.REASON, SOFTMAX, tests=["softmax", "confidence", "temperature"], minutes=3)
def changing_the_temperature(q: Draft) -> None:
    roots = q.some(range(1, 7), 3)
    old, new = q.shuffled([1, 2])
    scale = q.whole(1, 4)
    k = q.whole(2, 5)
    radius = Fraction(q.whole(2, 9), 10)

    def softmax(power: int) -> list[Fraction]:
        return [Fraction(each**power, sum(other**power for other in roots)) for each in roots]

    before = softmax(2 // old)
    after = softmax(2 // new)
    q.text = (
        f"A linear classifier has three classes and no intercepts. At the temperature "
        f"{old * scale}, its softmax probabilities at a correctly classified point $x$ are "
        f"{listed(before)}, and the certified radius of $x$ is {radius}. We change the temperature "
        f"to {new * scale}."
    )
    q.ask(
        "Find the new confidence at $x$.",
        max(after),
        f"The scores are multiplied by {Fraction(old, new)}, so each exponential is raised to that "
        f"power. Rescale them to add up to 1, which gives {listed(after)}.",
        {"takes the confidence to be unchanged, as the prediction is": max(before)},
    )
    q.ask(
        f"At the new temperature, find the certified radius of the point ${k} x$.",
        k * radius,
        "The temperature divides the gaps and the weight vectors alike, so it moves no boundary. "
        f"The boundaries pass through the origin, so ${k} x$ is {k} times as far from each.",
        {"lets the radius change with the scores": k * radius * Fraction(old, new)},
    )


@template(Kind.REASON, SMOOTHED, tests=["Theorem 15.3", "multiclass hard margin"], minutes=3)
def limit_of_descent(q: Draft) -> None:
    k = q.whole(3, 5)
    a, b = q.point(6)
    q.text = (
        f"There are {k} classes and no intercepts. The sample has the point {vector(a, 0)} with "
        f"label 0, and the point {vector(0, b)} with label 1. Gradient descent on the "
        "cross-entropy loss starts from $W = 0$, with a small learning rate."
    )
    q.ask(
        "Divide the first entry of $w_0$ by the second entry of $w_1$. To what does this ratio "
        "converge?",
        b / a,
        "The direction of $W$ converges to that of the multiclass hard margin. Each point uses its "
        "own feature, so both give their own class the same score $s$. The two entries are $s$ "
        f"divided by ${a}$, and $s$ divided by ${b}$.",
        {"is the ratio after the first step, which favours the longer point": a / b},
    )


@template(Kind.REASON, SMOOTHED, tests=["Proposition 15.2"], minutes=3)
def margin_from_the_loss(q: Draft) -> None:
    n = 10 * q.whole(1, 5)
    k = q.whole(3, 6)
    inverse = q.whole(2, 9)
    q.text = (
        f"A classifier with {k} classes has the total cross-entropy loss "
        rf"$L = \ln {Fraction(inverse + 1, inverse)}$ on {n} points. Its smoothed margin is "
        r"$M = -\ln(e^L - 1)$. The lesson places its smallest multiclass functional margin between "
        r"$M$ and $M + \ln(2 N)$, where $N$ is the number of score gaps in the sample."
    )
    q.ask_each(
        r"So that margin is between $\ln a$ and $\ln b$. Find $a$ and $b$.",
        ["$a$", "$b$"],
        vector(inverse, 2 * n * (k - 1) * inverse),
        rf"Here $M = \ln {inverse}$. Each point has a gap to each other class, so "
        f"$N = {n * (k - 1)}$. Adding logarithms multiplies the numbers.",
        {
            "counts one gap for each point": vector(inverse, 2 * n * inverse),
            "counts a gap from a class to itself": vector(inverse, 2 * n * k * inverse),
        },
    )
