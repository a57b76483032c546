"""Lesson 16: the margin of a two-layer ReLU network."""

import math
from fractions import Fraction
from itertools import combinations

from margin_lib.questions import pictures
from margin_lib.questions.bank import template
from margin_lib.questions.draft import Claim, Draft, labelled
from margin_lib.questions.question import Kind
from margin_lib.questions.samples import are_independent
from margin_lib.questions.values import listed, root
from margin_lib.questions.vector import Vector, vector

MARGIN = "The normalised margin of a network"
NORM = "What the norm measures"
DESCENT = "Gradient descent raises the margin"
DISTANCE = "A large output is not a large distance"
OUTPUT = r"A network has the output $f(x) = \sum_j a_j \max(0, u_j \cdot x)$"
NETWORK = rf"{OUTPUT}, and $\theta$ holds all of its weights."


def products(U: list[Vector], x: Vector) -> Vector:
    return vector(*(int(u @ x) for u in U))


def relu(values: Vector) -> Vector:
    return vector(*(max(0, value) for value in values.entries))


@template(Kind.COMPUTE, MARGIN, tests=["two-layer ReLU network"], minutes=3)
def output_and_margin(q: Draft) -> None:
    a = q.point(3, 3)
    U = q.points(3, 2)
    x = q.point()
    y = q.sign()
    inputs = products(U, x)
    q.require(sum(each > 0 for each in inputs.entries) == 2)
    f = a @ relu(inputs)
    square = a.square + sum(u.square for u in U)
    q.text = (
        f"{NETWORK} Its three neurons have the input weights {listed(U)}, and the output weights "
        f"{listed(a)}. The point $x = {x}$ has label {y:+}."
    )
    q.ask(
        "Find $f(x)$.",
        f,
        f"The dot products are {listed(inputs)}. A neuron whose dot product is not positive adds "
        "nothing.",
        {"leaves out the ReLU": a @ inputs},
    )
    q.ask(
        "Find the normalised margin of the network at $x$.",
        y * f / square,
        rf"It is $y f(x) / \|\theta\|^2$, and $\|\theta\|^2 = {square}$.",
        {
            r"divides by $\|\theta\|$, but $f$ is homogeneous of order 2": root(1 / square, y * f),
            r"leaves the output weights out of $\theta$": y * f / (square - a.square),
        },
    )


@template(Kind.PICTURE, MARGIN, tests=["neuron"], minutes=3)
def active_neurons(q: Draft) -> None:
    a = q.point(3, 3)
    *U, x = q.points(4, 4)
    inputs = products(U, x)
    names = ["u₁", "u₂", "u₃"]
    neurons = dict(zip(["neuron 1", "neuron 2", "neuron 3"], inputs, strict=True))
    active = frozenset(name for name, product in neurons.items() if product > 0)
    q.require(all(inputs) and len(active) in (1, 2))
    q.require(all(are_independent(u, v) for u, v in combinations([*U, x], 2)))
    q.text = (
        f"{OUTPUT}. The arrows are its input weights, and the output weights are {listed(a)}, in "
        "the same order."
    )
    q.show(*pictures.arrows_and_point(U, names, x))
    q.ask_which(
        "Which neurons are active at $A$?",
        neurons,
        active,
        "A neuron is active where its arrow makes an acute angle with the point.",
        {
            "takes the neurons whose dot product is negative": frozenset(neurons) - active,
            "goes by the sign of the output weight": (
                frozenset(name for name, weight in zip(neurons, a, strict=True) if weight > 0)
            ),
        },
    )
    q.ask(
        "Find $f(A)$.",
        a @ relu(inputs),
        f"The dot products with $A = {x}$ are {listed(inputs)}.",
        {"leaves out the ReLU": a @ inputs},
    )


@template(Kind.FLAW, MARGIN, tests=["two-layer ReLU network", "homogeneous"], minutes=5)
def flaw_in_an_output(q: Draft) -> None:
    x = q.point()
    q.text = (
        f"{NETWORK} A student finds $f(x)$ at $x = {x}$ for four neurons, and then rescales the "
        "network."
    )

    def one_active() -> tuple[list[Vector], Vector]:
        U = q.points(2, 2)
        inputs = products(U, x)
        q.require(math.prod(inputs.entries) < 0)
        return U, inputs

    @q.claim
    def two_neurons() -> Claim:
        U, inputs = one_active()
        a = q.point()
        return Claim(
            f"The first two have the input weights {listed(U)}, and the output weights "
            f"{listed(a.entries)}. Together they give $___$.",
            a @ relu(inputs),
            f"The dot products are {listed(inputs.entries)}.",
            a @ inputs,
            "leaves out the ReLU",
        )

    @q.claim
    def two_more_neurons() -> Claim:
        U, inputs = one_active()
        earlier = q.stated(1)
        a = vector(*q.shuffled([q.whole(1, 3), -q.whole(1, 3)]))
        output = a @ relu(inputs)
        q.require(earlier + output)
        terms = (weight * each for weight, each in zip(a.entries, inputs.entries, strict=True))
        return Claim(
            f"The other two have the input weights {listed(U)}, and the output weights "
            f"{listed(a.entries)}. So $f(x) = ___$.",
            earlier + output,
            f"The dot products are {listed(inputs.entries)}, so these two give ${output}$.",
            earlier + sum(max(0, term) for term in terms),
            "applies the ReLU after the output weight",
        )

    @q.claim
    def scaled() -> Claim:
        c, k = q.some(range(2, 6), 2)
        f = q.stated(2)
        return Claim(
            rf"So if $\theta$ is multiplied by {c} and $x$ by {k}, the output becomes $___$.",
            c**2 * k * f,
            f"Each of the two layers gives a factor {c}, and the input gives {k}.",
            c * k**2 * f,
            r"squares the factor on $x$, in place of the factor on $\theta$",
        )

    @q.claim
    def rebalanced() -> Claim:
        c = q.scale()
        k = q.scale()
        f = q.stated(2)
        return Claim(
            f"If instead every $u_j$ is multiplied by {c} and every $a_j$ by {k}, then $f(x)$ "
            "becomes $___$.",
            c * k * f,
            "A positive factor passes through the ReLU.",
            k * f,
            "takes the ReLU to ignore the scale of its input",
            NORM,
        )


@template(Kind.CHOOSE, MARGIN, tests=["Theorem 16.1", "Lipschitz constant"], minutes=5)
def statements_on_networks(q: Draft) -> None:
    q.text = f"{NETWORK} Each statement is about a different network."

    @q.claim
    def normalised_margin() -> Claim:
        u = q.point(2)
        a = q.nonzero(3)
        x = q.point(4)
        q.require(u @ x > 0)
        f = a * (u @ x)
        square = a**2 + u.square
        return Claim(
            f"With one neuron, $u = {u}$ and $a = {a}$, the point {x} with label +1 has the "
            "normalised margin $___$.",
            f / square,
            rf"Divide $y f(x) = {f}$ by $\|\theta\|^2 = {square}$.",
            f / u.square,
            r"leaves the output weight out of $\theta$",
        )

    @q.claim
    def gradient() -> Claim:
        U = q.points(2)
        x = q.point()
        inputs = products(U, x).entries
        q.require(math.prod(inputs) < 0)
        a = q.point(2).entries
        terms = [a[0] * U[0], a[1] * U[1]]
        return Claim(
            f"With the input weights {listed(U)} and the output weights {listed(a)}, the gradient "
            f"of $f$ with respect to $x$ at {x} is $___$.",
            terms[inputs.index(max(inputs))],
            f"The dot products are {listed(inputs)}. Only an active neuron adds $a_j u_j$.",
            terms[0] + terms[1],
            "leaves out the ReLU",
            DISTANCE,
        )

    @q.claim
    def certified_radius() -> Claim:
        a = [q.whole(1, 4), -q.whole(1, 2)]
        lengths = q.some(range(1, 7), 2)
        f = q.whole(2, 20)
        first = a[0] * lengths[0]
        second = -a[1] * lengths[1]
        q.require(first > second)
        return Claim(
            f"The input weights have the lengths {listed(lengths)}, and the output weights are "
            f"{listed(a)}. Adding the neurons' Lipschitz constants certifies the radius $___$ at a "
            f"point with functional margin {f}.",
            Fraction(f, first + second),
            rf"Divide by $\sum_j |a_j| \, \|u_j\| = {first + second}$.",
            Fraction(f, first - second),
            "lets the output weights cancel",
            DISTANCE,
        )

    @q.claim
    def smallest_norm() -> Claim:
        a = q.point(6)
        lengths = q.some(range(1, 8), 2)
        return Claim(
            f"The input weights have the lengths {listed(lengths)}, and the output weights are "
            rf"{listed(a)}. Rescaling each neuron without changing $f$ can lower $\|\theta\|^2$ to "
            "$___$, and no further.",
            2 * (abs(a[0]) * lengths[0] + abs(a[1]) * lengths[1]),
            r"We have $a_j^2 + \|u_j\|^2 \ge 2 |a_j| \, \|u_j\|$, with equality when the two are "
            "the same size.",
            sum(each**2 for each in (*a, *lengths)),
            r"takes $\|\theta\|^2$ to be fixed by $f$",
            NORM,
        )


@template(Kind.REASON, NORM, tests=["Theorem 16.1", "Weight decay"], minutes=3)
def balanced_neuron(q: Draft) -> None:
    r, s = q.some(range(1, 5), 2)
    direction = q.arranged(3, 4)
    sign = q.sign()
    u = r**2 * direction
    a = sign * 5 * s**2
    c = Fraction(s, r)
    q.text = (
        f"{NETWORK} One neuron has $u = {u}$ and $a = {a}$. We replace it by the neuron that "
        r"computes the same function and adds least to $\|\theta\|^2$, as weight decay would."
    )
    q.ask(
        "Find its new input weights.",
        c * u,
        r"Multiply $u$ by $c > 0$, and divide $a$ by $c$. The sum $\|u\|^2 + a^2$ is least when "
        rf"$\|u\| = |a|$. Here $\|u\| = {5 * r**2}$, so $c = {c}$.",
        {
            r"makes $\|u\|$ equal to the old $|a|$, but $a$ changes too": c**2 * u,
            "makes $u$ a unit vector": direction / 5,
        },
    )
    q.ask(
        r"How much does the new neuron add to $\|\theta\|^2$?",
        2 * 25 * (r * s) ** 2,
        r"It adds $2 |a| \, \|u\|$, and rescaling does not change this product.",
        {
            "counts only one of the two layers": 25 * (r * s) ** 2,
            "is what the old neuron added": u.square + a**2,
        },
    )


@template(Kind.REASON, DESCENT, tests=["Theorem 16.2"], minutes=3)
def what_gradient_flow_guarantees(q: Draft) -> None:
    log = q.whole(2, 9)
    before, after = sorted(q.some(range(20, 200, 10), 2))
    q.text = (
        "A two-layer ReLU network is trained by gradient flow on the total exponential loss $L$. "
        rf"At one time, $\ln L = {-log}$ and $\|\theta\|^2 = {before}$. Later, "
        rf"$\|\theta\|^2 = {after}$. Use the theorem of Lyu and Li."
    )
    q.ask(
        r"At the later time, $\ln L$ is at most which number? Give the best bound.",
        Fraction(-log * after, before),
        r"Since $L < 1$, the ratio $-\ln L / \|\theta\|^2$ never decreases. It was "
        f"{Fraction(log, before)}.",
        {
            "uses only that the loss does not rise": -log,
            r"divides by $\|\theta\|$ in the ratio, not by its square": (
                root(Fraction(after, before), -log)
            ),
        },
    )
    q.ask(
        r"Which lower bound on the normalised margin $\gamma(\theta)$ then follows?",
        Fraction(log, before),
        r"No point's loss exceeds $L$, so every $y_i f(x_i)$ is at least $-\ln L$. So "
        r"$\gamma(\theta)$ is at least the same ratio.",
        {"divides the old smoothed margin by the new squared norm": Fraction(log, after)},
    )


@template(Kind.REASON, DESCENT, tests=["KKT point"], minutes=4)
def kkt_point(q: Draft) -> None:
    size = q.whole(2, 5)
    direction = q.arranged(3, 4) / 5
    y = q.sign()
    x = size**2 * direction
    q.text = (
        rf"A network has one neuron, so $f(x) = a \max(0, u \cdot x)$. The sample is the single "
        rf"point $x = {x}$, with label {y:+}. At a KKT point of the hard-margin problem, "
        r"$y f(x) = 1$ and $\theta = \alpha \, y \, \nabla_\theta f(x)$."
    )
    q.ask(
        "Find $u$ at the KKT point.",
        direction / size,
        r"Stationarity says that $u = \alpha y a x$ and $a = \alpha y \, u \cdot x$. So $u$ points "
        r"along $x$, and $\|u\| = |a|$. Then $y f(x) = \|u\|^2 \|x\| = 1$, "
        rf"with $\|x\| = {size**2}$.",
        {
            r"takes $|a| = 1$, but stationarity needs $|a| = \|u\|$": direction / size**2,
            "points away from $x$, so the neuron is not active": direction / -size,
        },
    )
    q.ask(
        r"Find the normalised margin $\gamma(\theta)$ there.",
        Fraction(size**2, 2),
        rf"It is $1 / \|\theta\|^2$, and $\|\theta\|^2 = \|u\|^2 + a^2 = {Fraction(2, size**2)}$.",
        {r"leaves the output weight out of $\theta$": size**2},
    )


@template(
    Kind.REASON, "The best margin of any network (optional)", tests=["Corollary 16.3"], minutes=4
)
def best_network(q: Draft) -> None:
    direction = q.arranged(3, 4)
    r, s = q.some(range(1, 5), 2)
    X = [r * direction, -s * direction]
    y = [q.sign(), q.sign()]
    total = Fraction(1, 5 * r) + Fraction(1, 5 * s)
    q.text = (
        f"A sample has the points {labelled(X, y)}. They lie in opposite directions, so no neuron "
        r"is active at both. The weak learners are $\pm \max(0, u \cdot x)$, with $\|u\| = 1$."
    )
    q.ask(
        r"Find $\gamma_1$, the largest $\ell_1$ margin of their votes.",
        1 / total,
        "Give each point a neuron that points at it. For a functional margin of 1 they need the "
        rf"coefficients {Fraction(1, 5 * r)} and {Fraction(1, 5 * s)}. So $\|a\|_1 = {total}$.",
        {"gives the two neurons equal coefficients": Fraction(5 * min(r, s), 2)},
    )
    q.ask(
        r"Find the largest normalised margin $\gamma(\theta)$ of any two-layer ReLU network.",
        1 / (2 * total),
        r"After the best rescaling, $\|\theta\|^2$ is twice that $\ell_1$ norm.",
        {r"is $\gamma_1$, but both layers count in $\|\theta\|^2$": 1 / total},
    )
