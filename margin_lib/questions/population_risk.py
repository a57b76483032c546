"""Lesson 4: training error, risk and test sets."""

from fractions import Fraction

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import LETTERS, Claim, Draft, has_room, labelled, letters, named
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import are_independent, functional_margins
from margin_lib.questions.values import joined, listed, root, written
from margin_lib.scene.shapes import Dots

RISK = "Training error and risk"
TEST_SET = "Measuring the risk on a test set"
PRECISION = "How precise is the test error?"


@template(Kind.COMPUTE, RISK, tests=["risk", "Proposition 4.1"], minutes=4)
def risk_of_a_classifier(q: Draft) -> None:
    w = q.point(2)
    X = q.points(4)
    y = q.labels(4)
    n = q.whole(2, 3)
    margins = functional_margins(X, y, w)
    q.require(sum(margin <= 0 for margin in margins) == 2)
    masses = [Fraction(tenths, 10) for tenths in q.shares(10, 4)]
    risk = sum(mass for mass, margin in zip(masses, margins, strict=True) if margin <= 0)
    q.text = (
        f"A population has the points {labelled(X, y)}. Their probabilities are {listed(masses)}, "
        f"in that order. The classifier $w = {w}$ has no intercept, and is fixed in advance. A "
        f"test set has {n} i.i.d. points."
    )
    q.ask(
        "Find the risk of $w$.",
        risk,
        f"The functional margins are {listed(margins)}, so the errors are "
        f"{written(letters(margin <= 0 for margin in margins))}. Add their probabilities.",
        {
            "counts the points equally, and ignores their probabilities": Fraction(1, 2),
            "is the probability of a correct prediction": 1 - risk,
        },
    )
    q.ask(
        "Find the probability that $w$ makes no error on the test set.",
        (1 - risk) ** n,
        f"Each of the {n} points is correct with probability {1 - risk}, independently.",
        {"is the probability of at least one correct point": 1 - risk**n},
    )


@template(Kind.PICTURE, RISK, tests=["risk", "empirical risk"], minutes=3)
def sample_and_population(q: Draft) -> None:
    w = q.arranged(2, 1)
    X = q.points(5, 4)
    y = q.labels(5)
    errors = [i for i in range(5) if y[i] * (w @ X[i]) <= 0]
    q.require(len(errors) in (2, 3) and has_room(w, X))
    tenths = q.shares(10, 5)
    sample = sorted(q.some(range(5), q.whole(3, 4)))
    rings = Dots([X[i].xy for i in sample], size=11, hollow=True)
    masses = [f"0.{mass}" for mass in tenths]
    q.text = (
        "The picture shows a whole population, with each point's probability beside it, and a "
        "classifier $w$. The training set holds each ringed point once."
    )
    q.show(
        pictures.plane(*pictures.classifier(w), rings, *pictures.classes(X, y, masses)),
        f"{pictures.classifier_in_words(w)} The points are {labelled(X, y)}. Their probabilities "
        f"are {joined(masses)}. The ringed points are {joined(LETTERS[i] for i in sample)}.",
    )
    seen = len(set(errors) & set(sample))
    training_error = Fraction(seen, len(sample))
    risk = Fraction(sum(tenths[i] for i in errors), 10)
    q.ask(
        "Find the training error of $w$.",
        training_error,
        f"It is wrong on {seen} of the {len(sample)} ringed points, and each counts equally.",
        {"is the risk, which uses the whole population": risk},
    )
    q.ask(
        "Find the risk of $w$.",
        risk,
        f"The errors are at {listed(X[i] for i in errors)}. Add their probabilities.",
        {"counts the points equally, and ignores their probabilities": Fraction(len(errors), 5)},
    )


@template(Kind.FLAW, TEST_SET, tests=["Proposition 4.2"], minutes=4)
def flaw_in_an_estimate(q: Draft) -> None:
    w = q.point()
    q.text = (
        f"A student studies the classifier $w = {w}$, which has no intercept and was fixed in "
        "advance."
    )

    @q.claim
    def risk() -> Claim:
        a, b = q.points(2)
        mass = Fraction(q.pick(1, 2, 3, 4, 6, 7, 8, 9), 10)
        q.require((w @ a) * (w @ b) > 0)
        missed = "B" if w @ a > 0 else "A"
        error = mass if missed == "A" else 1 - mass
        return Claim(
            f"The population has just {labelled([a, b], [1, -1])}, and $A$ has probability {mass}. "
            "So the risk of $w$ is $___$.",
            error,
            f"The scores are {listed([w @ a, w @ b])}, so only ${missed}$ is an error.",
            1 - error,
            "gives the probability of a correct prediction",
            RISK,
        )

    @q.claim
    def expected_errors() -> Claim:
        n = 10 * q.whole(2, 99)
        error = q.stated(1)
        return Claim(
            f"So on a test set of {n} i.i.d. points, the expected number that $w$ classifies "
            "correctly is $___$.",
            n * (1 - error),
            f"Each is correct with probability {1 - error}.",
            n * error,
            "counts the errors",
        )

    @q.claim
    def another_classifier() -> Claim:
        seen, unseen = q.some(range(1, 20), 2)
        n, m = q.some([20, 40, 50, 100], 2)
        return Claim(
            f"Another classifier makes {seen} errors on its {n} training points, and {unseen} on "
            f"{m} test points. So an unbiased estimate of its risk is $___$.",
            Fraction(unseen, m),
            "Only the test points played no part in choosing it.",
            Fraction(seen, n),
            "estimates the risk by the training error",
        )

    @q.claim
    def test_set_size() -> Claim:
        old, new = q.some(q.pick((2, 3), (3, 4), (2, 5), (4, 5), (1, 3)), 2)
        n = 10 * q.whole(5, 80) * new**2
        return Claim(
            f"With {n} test points, a confidence interval for a risk has width {old}%. So for a "
            f"width of {new}%, the number of points must be about $___$.",
            n * Fraction(old, new) ** 2,
            r"With $m$ points, the width is proportional to $1 / \sqrt{m}$.",
            n * Fraction(old, new),
            "takes the width to be inversely proportional to the number of points",
            PRECISION,
        )


@template(Kind.CHOOSE, RISK, tests=["risk"], minutes=4)
def statements_on_risk(q: Draft) -> None:
    q.text = (
        "Each statement is about a different classifier. Test points are i.i.d., and play no "
        "part in training."
    )

    @q.claim
    def unequal_classes() -> Claim:
        share = Fraction(q.pick(2, 3, 4, 6, 7, 8), 10)
        a, b = q.some(range(q.whole(1, 10), 50, 10), 2)  # so that the risk is a whole percentage
        return Claim(
            f"The label +1 has probability {share}. A classifier is wrong on {a}% of that class "
            rf"and on {b}% of the other. Its risk is $___\%$.",
            share * a + (1 - share) * b,
            "Weight each class's error by the probability of the class.",
            Fraction(a + b, 2),
            "takes the classes to be balanced",
        )

    @q.claim
    def some_error() -> Claim:
        first, second = (Fraction(*sorted(q.some(range(1, 11), 2))) for _ in range(2))
        return Claim(
            f"A classifier has risk {first} on one population and {second} on another. Given one "
            "test point from each, it makes at least one error with probability $___$.",
            1 - (1 - first) * (1 - second),
            f"It makes no error with probability {1 - first} times {1 - second}.",
            1 - first * second,
            "gives the probability of at least one correct point",
            TEST_SET,
        )

    @q.claim
    def two_test_sets() -> Claim:
        n, m = q.some(range(100, 700, 100), 2)
        a, b = q.some(range(q.whole(2, 3), 41, 2), 2)
        q.require((a * n + b * m) % (n + m) == 0)
        return Claim(
            f"A classifier has test error {a}% on {n} points, and {b}% on {m} others. Its test "
            r"error on all of them is $___\%$.",
            Fraction(a * n + b * m, n + m),
            f"It makes {(a * n + b * m) // 100} errors on {n + m} points.",
            Fraction(a + b, 2),
            "gives the two test sets equal weight",
            TEST_SET,
        )

    @q.claim
    def class_error() -> Claim:
        total = 100 * q.whole(2, 5)
        positives = 10 * q.whole(3, 16)
        missed, false_alarms = q.some(range(2, 30, 2), 2)
        return Claim(
            f"A test set has {total} points, and {positives} have label +1. A classifier predicts "
            f"+1 at {positives - missed + false_alarms} points, and is right at "
            f"{positives - missed} of those. Its test error is $___$.",
            Fraction(missed + false_alarms, total),
            f"It is wrong on {missed} points with label +1, and on {false_alarms} with label -1.",
            Fraction(false_alarms, total),
            "counts only the errors where it predicts +1",
            TEST_SET,
        )


@template(Kind.REASON, "Second example, a rare point", tests=["risk"], minutes=4)
def misleading_sample(q: Draft) -> None:
    common, rare = q.points(2)
    n = q.whole(2, 3)
    q.require(common @ rare < 0 and are_independent(common, rare))
    mass = q.pick(Fraction(1, 3), Fraction(1, 4), Fraction(1, 5), Fraction(1, 6), Fraction(2, 5))
    no_rare = (1 - mass) ** n
    no_common = mass**n
    q.text = (
        f"A population has just two points, {named([common, rare])}, and both have label +1. The "
        f"point $B$ has probability {mass}. We draw {n} i.i.d. points, and fit the maximum-margin "
        "classifier through the origin."
    )
    q.ask(
        "Find the probability that this classifier has a positive risk.",
        no_rare + no_common,
        "A sample with both points gives risk 0. A sample with only one gives a multiple of that "
        rf"point, which is wrong on the other, because $A \cdot B < 0$. Add {no_rare} for only "
        f"$A$, and {no_common} for only $B$.",
        {
            "forgets that the sample can also miss $A$": no_rare,
            "takes a perfect fit to mean a risk of 0": 0,
        },
    )
    q.ask(
        "Find its expected risk.",
        no_rare * mass + no_common * (1 - mass),
        f"The risk is the probability of the missed point: {mass} if the sample has only $A$, and "
        f"{1 - mass} if it has only $B$. Weight each by the probability of such a sample.",
        {"forgets that the sample can also miss $A$": no_rare * mass},
    )


@template(Kind.REASON, TEST_SET, tests=["Proposition 4.1"], minutes=3)
def fixed_in_advance(q: Draft) -> None:
    trained, tuned, first, second = q.some(range(100, 1000, 100), 4)
    log = q.whole(3, 5)
    n = first + second
    q.text = (
        f"A team trains a classifier on {trained} points. They try it on {tuned} new points, and "
        f"adjust it until it is right on those too. Then they fix it, and try it on {first} new "
        f"points, and later on {second} more. All the points are i.i.d., and the final classifier "
        "makes no error on any of them."
    )
    q.ask(
        r"They want to argue: if its risk were above $\varepsilon$, the probability of no error "
        r"would be less than $(1 - \varepsilon)^n$. What is the largest $n$ that they may use?",
        n,
        "The classifier must be fixed before the points are drawn. That holds for the last two "
        "sets, and only for them.",
        {
            "counts points that were used to adjust the classifier": n + tuned,
            "counts points that were used to train and adjust the classifier": n + tuned + trained,
            "leaves out the last set, although the classifier did not change": first,
        },
    )
    q.ask(
        r"Use $1 - \varepsilon \le e^{-\varepsilon}$. For which $\varepsilon$ does their bound "
        rf"become $e^{{-{log}}}$?",
        Fraction(log, n),
        rf"The bound is $e^{{-\varepsilon n}}$, so solve ${n} \varepsilon = {log}$.",
        {
            "counts every point, also those that chose the classifier": (
                Fraction(log, n + tuned + trained)
            )
        },
    )


@template(Kind.REASON, PRECISION, tests=["Proposition 4.2", "Hoeffding’s inequality"], minutes=3)
def precision_of_a_test(q: Draft) -> None:
    risk = q.pick(Fraction(1, 10), Fraction(1, 5), Fraction(9, 25))
    side = 10 * q.whole(1, 5)
    trained = 100 * q.pick(2, 3, 5, 6, 8)
    k, j = q.some(range(2, 6), 2)
    variance = risk * (1 - risk)
    exponent = q.whole(2, 6)
    q.text = (
        f"A classifier was trained on {trained} points, and has risk {risk}. We measure its error "
        f"on a test set of {side**2} points."
    )
    q.ask(
        "Find the standard deviation of the test error.",
        root(variance / side**2),
        f"Each test point is an error or not, with variance $r (1 - r) = {variance}$. The mean of "
        "$m$ independent points has this variance divided by $m$. Take the square root.",
        {
            "is the variance": variance / side**2,
            "is the standard deviation of the number of errors": root(variance * side**2),
            "uses the size of the training set": root(variance / trained),
        },
    )
    q.ask(
        "For a certain $t$, Hoeffding's inequality says that the test error differs from the risk "
        f"by $t$ or more with probability at most $2 e^{{-c}}$, where $c = {exponent}$. What does "
        f"$c$ become if we take {k} times as many test points, and divide $t$ by {j}?",
        Fraction(exponent * k, j**2),
        "With $m$ test points, $c = 2 m t^2$.",
        {
            "takes $c$ to be proportional to $t$, not to $t^2$": Fraction(exponent * k, j),
            "squares the number of points, in place of $t$": Fraction(exponent * k**2, j),
        },
    )
