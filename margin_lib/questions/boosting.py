"""Lesson 14: AdaBoost and the margin of a vote."""

from fractions import Fraction

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import Claim, Draft
from margin_lib.questions.question import Kind
from margin_lib.questions.values import joined, listed
from margin_lib.questions.vector import Vector, vector

ADABOOST = "AdaBoost"
VOTE = "The margin of a vote"


@template(Kind.COMPUTE, ADABOOST, tests=["AdaBoost", "weighted error"], minutes=3)
def new_weights(q: Draft) -> None:
    n = q.whole(13, 20)
    k = q.whole(2, 6)
    repeated = q.whole(1, k - 1)
    new = q.whole(1, 3)
    error = Fraction(repeated, 2 * k) + Fraction(new, 2 * (n - k))
    q.require(error < Fraction(1, 2) and error.denominator <= 60)
    q.text = (
        f"AdaBoost starts with equal weights on {n} points. The first weak learner is wrong on "
        f"{k} of them. The weights are then updated, and rescaled to add up to 1."
    )
    q.ask(
        "Find the new weight of a point that it got wrong.",
        Fraction(1, 2 * k),
        f"After the update the {k} errors share half of the weight.",
        {
            "gives the errors all of the weight": Fraction(1, k),
            "lowers the weight of an error": Fraction(1, 2 * (n - k)),
        },
    )
    q.ask(
        "Find the new weight of a point that it got right.",
        Fraction(1, 2 * (n - k)),
        f"The other {n - k} points share the other half.",
        {"leaves its weight unchanged": Fraction(1, n)},
    )
    q.ask(
        f"The next weak learner is wrong on {repeated} of the first one's errors, and on {new} of "
        "the other points. Find its weighted error.",
        error,
        "Add the new weights of its errors.",
        {"uses the old, equal weights": Fraction(repeated + new, n)},
    )


@template(Kind.PICTURE, ADABOOST, tests=["decision stumps", "weighted error"], minutes=4)
def best_stump(q: Draft) -> None:
    places = range(-5, 6, 2)
    y = q.shuffled([1, -1] * 3)
    percents = [5 * share for share in q.shares(20, 6)]
    equal = [1] * 6

    def error(stump: tuple[int, int], weights: list[int]) -> int:
        cut, right = stump
        guesses = [right if x > cut else -right for x in places]
        return sum(weights[i] for i in range(6) if guesses[i] != y[i])

    stumps = [(cut, right) for cut in range(-6, 5, 2) for right in (1, -1)]
    best, second, *_ = sorted(stumps, key=lambda stump: error(stump, percents))
    rival = min((each for each in stumps if each != best), key=lambda stump: error(stump, equal))
    least = error(best, percents)
    q.require(0 < least < error(second, percents) and best[0] > places[0])
    q.require(error(rival, equal) <= error(best, equal))
    weights = [str(percent / 100) for percent in percents]
    q.text = (
        "The picture shows points with one feature, and their current weights in AdaBoost. A "
        "decision stump predicts one label above a threshold, and the other label below it."
    )
    q.show(
        pictures.number_line(places, y, weights),
        f"{pictures.number_line_in_words(places, y)} Their weights are {joined(weights)}.",
    )
    q.ask(
        "Which threshold gives the smallest weighted error? Give it halfway between two points.",
        best[0],
        f"The best stump predicts {best[1]:+} above it. The next best has weighted error "
        f"{error(second, percents) / 100}.",
        {"makes the fewest errors, but ignores their weights": rival[0]},
    )
    q.ask(
        "Find that weighted error.",
        Fraction(least, 100),
        "Add the weights of the points that it gets wrong.",
        {"counts the errors equally": Fraction(error(best, equal), 6)},
    )


@template(Kind.FLAW, ADABOOST, tests=["AdaBoost", "edge"], minutes=5)
def flaw_in_a_round(q: Draft) -> None:
    error = q.pick(Fraction(1, 5), Fraction(1, 4), Fraction(1, 3), Fraction(2, 5))
    odds = (1 - error) / error
    q.text = (
        f"In one round of AdaBoost, the weak learner $h$ has weighted error {error}. A student "
        "updates the weights, rescales them to add up to 1, and starts the next round."
    )

    @q.claim
    def new_weight() -> Claim:
        y = q.sign()
        prediction = q.sign()
        weight = Fraction(1, q.whole(6, 100))
        divisor = 2 * (1 - error if y == prediction else error)
        return Claim(
            f"The point $A$ has label {y:+} and weight {weight}, and $h$ predicts {prediction:+}. "
            "So its new weight is $___$.",
            weight / divisor,
            "The errors get half of the new weight, and so do the correct points. So divide by "
            f"{divisor}.",
            weight / (2 - divisor),
            "raises the correct points and lowers the errors",
        )

    @q.claim
    def ratio() -> Claim:
        a, b = q.some(range(6, 61, 2), 2)
        return Claim(
            f"Before the update, a point that $h$ gets wrong had weight 1/{a}, and a point that it "
            f"gets right had weight 1/{b}. The weight of the first, divided by that of the second, "
            "is now $___$.",
            odds * Fraction(b, a),
            rf"The old ratio is multiplied by $(1 - \varepsilon) / \varepsilon = {odds}$.",
            Fraction(b, a) / error,
            r"multiplies the ratio by $1 / \varepsilon$",
        )

    @q.claim
    def next_error() -> Claim:
        a, b = q.some(range(q.whole(2, 3), 61, 2), 2)
        q.require(a + b < 100)
        return Claim(
            f"The next weak learner is wrong on points that hold {a}% of the weight of the errors "
            rf"of $h$, and {b}% of the remaining weight. So its weighted error is $___\%$.",
            (a + b) // 2,
            "Each of the two groups now has half of the weight.",
            b + error * (a - b),
            "uses the old weights",
        )

    @q.claim
    def larger_edge() -> Claim:
        gap = q.whole(1, 12)
        rival = q.stated(3) - gap
        q.require(rival > 0)
        return Claim(
            f"A better weak learner has weighted error {rival}%. So, in percentage points, its "
            "edge is larger by $___$.",
            2 * gap,
            r"The edge is $1 - 2 \varepsilon$.",
            gap,
            "takes the edge to be the weighted accuracy",
        )


@template(Kind.CHOOSE, ADABOOST, tests=["normalised margin", "edge"], minutes=4)
def statements_on_votes(q: Draft) -> None:
    q.text = (
        "Each statement is about a different run of AdaBoost. The weak learners predict +1 or -1."
    )

    def vote() -> tuple[Vector, Fraction, str]:
        weights = vector(*q.some(range(1, 10), 3))
        votes = q.point(1, 3)
        q.require(len(set(votes.entries)) == 2 and weights @ votes)
        predictions = listed(f"{each:+}" for each in votes.entries)
        given = (
            f"Weak learners with the coefficients {listed(weights.entries)} predict {predictions}"
        )
        return weights, weights @ votes, given

    @q.claim
    def functional_margin() -> Claim:
        _, score, given = vote()
        return Claim(
            f"{given} at a point with label -1. The functional margin of their vote is $___$.",
            -score,
            f"The score is ${score}$, and $y = -1$.",
            score,
            "leaves out the label",
        )

    @q.claim
    def normalised_margin() -> Claim:
        weights, score, given = vote()
        return Claim(
            f"{given} at a point with label +1. The normalised margin of their vote is $___$.",
            score / weights.l1,
            rf"Divide the score ${score}$ by $\|a\|_1 = {weights.l1}$.",
            score / weights.l_infinity,
            r"divides by the $\ell_\infty$ norm of the coefficients",
            VOTE,
        )

    @q.claim
    def edge() -> Claim:
        percents = [5 * share for share in q.shares(20, 5)]
        errors = sorted(q.some(range(5), 2))
        error = Fraction(sum(percents[i] for i in errors), 100)
        q.require(error < Fraction(1, 2))  # or AdaBoost would not use this weak learner
        return Claim(
            f"Five points have the weights {listed(p / 100 for p in percents)}. A weak learner is "
            f"wrong only on points {listed(i + 1 for i in errors)}. Its edge is $___$.",
            1 - 2 * error,
            rf"The edge is $1 - 2 \varepsilon$, and $\varepsilon = {error}$.",
            Fraction(1, 2) - error,
            r"gives $\tfrac12 - \varepsilon$, which is half of the edge",
        )

    @q.claim
    def coefficient() -> Claim:
        n = q.whole(10, 60)
        errors = q.whole(2, 12)
        q.require(2 * errors < n)
        return Claim(
            f"The first weak learner is wrong on {errors} of {n} points. Its coefficient is "
            r"$\tfrac12 \ln ___$.",
            Fraction(n - errors, errors),
            r"The coefficient is $\tfrac12 \ln \frac{1 - \varepsilon}{\varepsilon}$.",
            Fraction(n, errors),
            r"uses $\tfrac12 \ln(1 / \varepsilon)$",
        )


@template(Kind.REASON, "Why the training error falls", tests=["Theorem 14.1"], minutes=4)
def errors_after_two_rounds(q: Draft) -> None:
    pairs = q.some([(1, 2), (1, 3), (1, 4), (2, 3)], 2)  # so that no factor needs a root
    errors = [Fraction(a**2, a**2 + b**2) for a, b in pairs]
    factors = [Fraction(2 * a * b, a**2 + b**2) for a, b in pairs]
    loss = factors[0] * factors[1]
    n = errors[0].denominator * errors[1].denominator * q.whole(1, 5)  # so both errors can occur
    q.text = (
        f"AdaBoost runs for two rounds on {n} points. The weighted errors are {listed(errors)}. "
        r"Recall that the coefficient $a_t$ satisfies $e^{2 a_t} = (1 - \varepsilon_t) / "
        r"\varepsilon_t$."
    )
    q.ask(
        "Find the mean exponential loss of the vote.",
        loss,
        r"The loss starts at 1. Each round multiplies it by $\varepsilon e^a + (1 - \varepsilon) "
        r"e^{-a} = 2 \sqrt{\varepsilon (1 - \varepsilon)}$. "
        f"These factors are {listed(factors)}.",
        {
            "multiplies the weighted errors": errors[0] * errors[1],
            "leaves out the factor 2 in each round": loss / 4,
        },
    )
    q.ask(
        "The training error is at most this loss. What bound is that on the number of errors?",
        n * loss,
        f"Each error has a loss of at least 1, and the total loss is {n * loss}.",
        {
            "is the mean loss, which bounds the fraction of errors": loss,
            "takes the last weighted error for the training error of the vote": n * errors[1],
        },
    )


@template(Kind.REASON, "The best possible margin", tests=["Theorem 14.2", "ℓ₁ margin"], minutes=4)
def margin_and_edge(q: Draft) -> None:
    a = vector(*q.some(range(2, 10), 3))
    D = [Fraction(share, 20) for share in q.shares(20, 3)]
    margins = [1 - 2 * each / a.l1 for each in a]
    edges = [1 - 2 * weight for weight in D]
    q.require(min(margins) > 0)
    q.text = (
        r"A sample has three points. The weak learners are $h_1$, $h_2$, $h_3$ and their "
        r"negatives, and $h_j$ is wrong only on point $j$. Let $\gamma_1$ be the largest $\ell_1$ "
        "margin of any vote."
    )
    q.ask(
        f"One vote gives $h_1$, $h_2$ and $h_3$ the coefficients {listed(a)}. Which lower bound on "
        r"$\gamma_1$ does it prove?",
        min(margins),
        rf"Its normalised margins are {listed(margins)}, and its $\ell_1$ margin is the smallest.",
        {
            "takes the largest normalised margin": max(margins),
            r"does not divide by $\|a\|_1$": min(margins) * a.l1,
        },
    )
    q.ask(
        rf"Now give the points the weights {listed(D)}. Which upper bound on $\gamma_1$ do they "
        "prove?",
        max(edges),
        f"The edges of $h_1$, $h_2$ and $h_3$ are {listed(edges)}. No vote has a larger "
        r"$\ell_1$ margin than the best edge, under any weights.",
        {
            "takes the smallest edge, not the best": min(edges),
            "is the weighted accuracy, not the edge": 1 - min(D),
        },
    )


@template(
    Kind.REASON,
    "What the margin guarantees",
    tests=["Theorem 14.3", "margin distribution"],
    minutes=3,
)
def bound_for_votes(q: Draft) -> None:
    tenths = q.some(range(-2, 10), q.pick(5, 6, 8))
    size = q.whole(2, 5)
    level = q.pick(*tenths)
    q.require(0 < level < max(tenths))
    below = sum(each <= level for each in tenths)
    n = len(tenths)
    rounds, side = q.some(range(2, 8), 2)
    q.text = (
        r"The margin bound for votes has the first two terms $F(\rho) + \frac{2}{\rho} "
        r"\sqrt{2 \ln |H| / n}$, where $F$ is the margin distribution. A vote has the normalised "
        f"margins {listed(each / 10 for each in tenths)} on its sample. "
        rf"Take $\rho = {level / 10}$."
    )
    q.ask(
        r"Find $F(\rho)$.",
        Fraction(below, n),
        rf"Of the {n} margins, {below} are at most $\rho$.",
        {
            r"leaves out the margin that equals $\rho$": Fraction(below - 1, n),
            "is the training error": Fraction(sum(each <= 0 for each in tenths), n),
        },
    )
    q.ask(
        f"We run {rounds} times as many rounds on {side**2} times as many points. We also enlarge "
        f"$H$, so that the new $|H|$ is the old $|H|$ to the power {size**2}. By what factor is "
        "the second term multiplied?",
        Fraction(size, side),
        rf"The number of rounds does not appear. Under the root, $\ln |H|$ is multiplied by "
        f"{size**2}, and $n$ by {side**2}.",
        {
            "lets the number of rounds count": Fraction(size * rounds, side),
            "leaves out the square root": Fraction(size, side) ** 2,
        },
    )


@template(
    Kind.REASON,
    "How large a margin does AdaBoost reach? (optional)",
    tests=["Theorem 14.4"],
    minutes=3,
)
def half_the_best_margin(q: Draft) -> None:
    log = q.whole(3, 8)
    total = 100 * q.whole(1, 4)
    margin = Fraction(q.whole(5, 20), 100)
    q.text = (
        rf"AdaBoost runs on $n$ points, and we take $\ln n = {log}$. After some rounds its vote "
        rf"has $\|a\|_1 = {total}$, and the $\ell_1$ margin {margin}. The lesson proves that this "
        r"margin is at least a fixed share of the best one, $\gamma_1$, minus $\ln n / \|a\|_1$."
    )
    q.ask(
        r"Which upper bound on $\gamma_1$ follows?",
        2 * (margin + Fraction(log, total)),
        rf"The share is one half. Solve ${margin} \ge \gamma_1 / 2 - {Fraction(log, total)}$.",
        {
            "expects AdaBoost to approach the best margin": margin + Fraction(log, total),
            r"leaves out the term $\ln n / \|a\|_1$": 2 * margin,
        },
    )
