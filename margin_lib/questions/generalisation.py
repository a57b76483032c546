"""Lesson 17: the margin bound for networks, and grokking."""

import math
from fractions import Fraction

from margin_lib.questions.bank import template
from margin_lib.questions.draft import Draft
from margin_lib.questions.question import Kind
from margin_lib.questions.values import listed
from margin_lib.questions.vector import vector

SIGNS = "Do more neurons fit random labels better?"
BOUND = "A bound for any width"
RANDOM = "What random labels do to the margin"
GROKKING = "Training after the last error"
DELAY = "A bound on the margin near the start (optional)"
KERNEL = "A kernel first, and features later"
NETWORK = r"A two-layer ReLU network has $A = \sum_j |a_j| \, \|u_j\|$."


@template(Kind.COMPUTE, BOUND, tests=["Theorem 17.2", "General margin bound"], minutes=4)
def terms_of_the_bound(q: Draft) -> None:
    lengths = q.some(range(1, 5), 2)
    a = [q.whole(1, 3), -q.whole(1, 3)]
    A = a[0] * lengths[0] - a[1] * lengths[1]
    small = q.whole(1, A)
    percent = q.pick(10, 20, 40)
    R = q.whole(2, 5)
    side = q.pick(100, 200, 400)
    q.require(2 * small < A)
    loss = Fraction(percent, 100) * (1 - Fraction(2 * small, A))
    q.text = (
        f"{NETWORK} Its two neurons have input weights of lengths {listed(lengths)}, and the "
        rf"output weights {listed(a)}. Of {side**2} i.i.d. points, ${percent}\%$ have "
        rf"$y f(x) = {small}$, and the rest have $y f(x) = {A}$. The population has $R = {R}$, and "
        r"we fixed the level $\rho = 1/2$ in advance."
    )
    q.ask(
        "Find the mean ramp loss in the margin bound for networks.",
        loss,
        f"Here $A = {A}$. So the smaller margin is {Fraction(small, A)}, and its ramp loss is "
        f"{1 - Fraction(2 * small, A)}. The other points have no loss.",
        {
            "does not divide the outputs by $A$": 0,
            r"gives every margin below $\rho$ the loss 1": Fraction(percent, 100),
        },
    )
    q.ask(
        "Find the term of the bound that contains $R$.",
        Fraction(8 * R, side),
        r"The Rademacher complexity is at most $2 R / \sqrt{n}$. The bound multiplies this by "
        r"$2 / \rho$.",
        {
            "uses the complexity of linear scores": Fraction(4 * R, side),
            "multiplies by the width": Fraction(16 * R, side),
        },
    )


@template(Kind.REASON, SIGNS, tests=["Proposition 17.1"], minutes=3)
def mean_of_the_neurons(q: Draft) -> None:
    lengths = q.some(range(1, 5), 3)
    a = [q.whole(1, 3), q.whole(1, 3), -q.whole(1, 3)]
    top = q.whole(3, 12)
    tenths = q.shuffled([top, *q.some(range(1, top), 2)])
    edges = [Fraction(q.sign() * each, 10) for each in tenths]
    sizes = [weight * length for weight, length in zip(a, lengths, strict=True)]
    A = sum(map(abs, sizes))
    total = sum(size * edge for size, edge in zip(sizes, edges, strict=True))
    q.text = (
        f"{NETWORK} Its three neurons have input weights of lengths {listed(lengths)}, and the "
        f"output weights {listed(a)}. Put "
        r"$h_j(x) = \max(0, u_j \cdot x) / \|u_j\|$. On a sample with random signs, the three "
        f"functions $h_j$ have the average margins {listed(edges)}."
    )
    q.ask(
        "Find the average margin of $f / A$.",
        Fraction(total, A),
        f"It is a weighted mean, with the shares {listed([Fraction(abs(s), A) for s in sizes])}. "
        "The negative output weight reverses the sign of the last value.",
        {
            "ignores the sign of the last output weight": (
                Fraction(total - 2 * sizes[2] * edges[2], A)
            ),
            "does not divide by $A$": total,
        },
    )
    q.ask(
        "You may add any number of neurons in these directions, and choose all the output weights. "
        "What is the largest average margin of $f / A$?",
        max(map(abs, edges)),
        "A weighted mean is at most its largest term. So use only the best neuron, with the better "
        "sign.",
        {"adds the neurons' values, but they must share $A$": sum(map(abs, edges))},
    )


@template(Kind.COMPUTE, SIGNS, tests=["Rademacher complexity", "Contraction lemma"], minutes=4)
def complexity_of_two_points(q: Draft) -> None:
    right, left = q.some(range(1, 8), 2)
    limit = q.whole(3, 7)
    first = limit * right  # the largest score at each point
    second = limit * left
    q.text = (
        f"A sample has two points on the line, at {right} and at {-left}. Find the Rademacher "
        rf"complexity of each set of scores. In both, $v$ is any number with $|v| \le {limit}$."
    )
    q.ask(
        "The linear scores $v x$.",
        Fraction(max(first, second), 2),
        f"Equal signs allow the average margin {Fraction(abs(first - second), 2)}, and opposite "
        f"signs allow {Fraction(first + second, 2)}. Each case has half of the probability.",
        {
            "takes the best signs, and not the mean over the signs": Fraction(first + second, 2),
            "does not divide by the number of points": max(first, second),
        },
    )
    q.ask(
        r"The scores $\max(0, v x)$.",
        Fraction(max(first, second) + first + second, 8),
        "A neuron is active at one point at most. So it takes the longer point with a positive "
        "sign, if there is one. The four patterns of signs give the sums "
        f"{listed([max(first, second), first, second, 0])}. By the contraction lemma, the ReLU "
        "cannot raise the complexity.",
        {"takes the ReLU to change nothing": Fraction(max(first, second), 2)},
    )


@template(Kind.REASON, RANDOM, tests=["Proposition 17.1"], minutes=3)
def too_many_random_labels(q: Draft) -> None:
    d = q.whole(2, 30)
    margin = Fraction(1, q.pick(2, 4, 5, 10))
    factor = q.pick(4, 9, 16, 25)
    q.text = (
        f"Points have {d} features, each of them plus or minus one. Their labels are random. We "
        "fit them with two-layer ReLU networks, and use the bound on the Rademacher complexity of "
        "the scores $f / A$."
    )
    points = 4 * d / margin**2
    q.ask(
        f"At which sample size does this bound fall to {margin}?",
        points,
        rf"Solve $2 R / \sqrt{{n}} = {margin}$, with $R^2 = {d}$.",
        {
            "uses the bound for linear scores": points / 4,
            "takes $R$ to be the number of features": points * d,
        },
    )
    q.ask(
        f"We multiply both the sample size and the width by {factor}. By which number is the bound "
        "multiplied?",
        Fraction(1, math.isqrt(factor)),
        r"The bound is $2 R / \sqrt{n}$, whatever the width.",
        {
            "lets the width cancel the extra points": 1,
            "leaves out the square root": Fraction(1, factor),
        },
    )


@template(Kind.REASON, GROKKING, tests=["Grokking"], minutes=3)
def progress_in_a_run(q: Draft) -> None:
    norms = sorted(q.some([100, 200, 400, 500, 1000, 2000], 3))
    outputs = sorted(q.some([2, 4, 5, 10, 20, 40, 50, 100], 3))
    margins = vector(*(Fraction(f, A) for f, A in zip(outputs, norms, strict=True)))
    times = ["the first", "the second", "the third"]
    q.text = (
        f"{NETWORK} We look for grokking, and so continue to train after the last error has gone. "
        f"At three times, the smallest $y f(x)$ in the sample is {listed(outputs)}. At the same "
        f"times, $A$ is {listed(norms)}."
    )
    q.ask_each(
        r"Find the $\ell_1$ margin at each time.",
        times,
        margins,
        "Divide the smallest $y f(x)$ by $A$. A larger output need not be a larger margin.",
        {"does not divide by $A$, so growth in scale looks like progress": vector(*outputs)},
    )
    q.ask(
        r"We add to the last network two neurons that cancel. Each has $|a| \, \|u\|$ equal to "
        r"that network's $A$. Find the new $\ell_1$ margin.",
        Fraction(outputs[-1], 3 * norms[-1]),
        "The function is the same, but both neurons count in $A$, which is tripled.",
        {"lets the neurons cancel in $A$ too": margins.entries[-1]},
    )


@template(Kind.COMPUTE, DELAY, tests=["Proposition 17.3"], minutes=4)
def margin_near_the_start(q: Draft) -> None:
    length = q.pick(20, 30, 40)
    D = q.pick(2, 4)
    R = q.whole(2, 3)
    factor = q.whole(2, 9)
    A = length**2 // 2
    steps = 10 * D
    B = D * length + D**2 // 2
    q.text = (
        rf"A two-layer ReLU network starts with $f = 0$, $\|\theta_0\| = {length}$ and "
        rf"$A_0 = {A}$. The points have $R = {R}$. We take {steps} steps of length $1/10$. After "
        r"the weights move a distance $D$, put $B = D \, \|\theta_0\| + D^2 / 2$. Then $A$ has "
        "changed by at most $B$, and each output by at most $R B$."
    )
    q.ask(
        r"Find the upper bound that this gives on the $\ell_1$ margin.",
        Fraction(R * B, A - B),
        f"Here $D = {D}$ and $B = {B}$. Divide the largest output, {R * B}, by the smallest $A$.",
        {
            "takes the largest $A$, which does not give an upper bound": Fraction(R * B, A + B),
            "takes $A$ to stay the same": Fraction(R * B, A),
        },
    )
    q.ask(
        f"We multiply all the initial weights by {factor}. After how many steps does the "
        "formula now give the same bound as before?",
        steps * factor,
        f"Multiplying $D$ by {factor} too multiplies both $B$ and $A_0$ by {factor**2}.",
        {"multiplies the steps by the factor on $A_0$": steps * factor**2},
    )


@template(Kind.COMPUTE, KERNEL, tests=["neural tangent kernel"], minutes=4)
def tangent_kernel(q: Draft) -> None:
    U = q.points(2, 2)
    a = [q.pick(-3, -2, 2, 3), q.nonzero(3)]
    x, z = q.points(2, 2)
    q.require(U[0] @ x > 0 and U[0] @ z > 0 and x @ z)
    q.require((U[1] @ x) * (U[1] @ z) < 0)
    outer = (U[0] @ x) * (U[0] @ z)
    inner = a[0] ** 2 * (x @ z)
    q.text = (
        f"A two-layer ReLU network has the input weights {listed(U)}, and the output weights "
        f"{listed(a)}. Its neural tangent kernel is the dot product of two gradients of the "
        f"output, with respect to all the weights. Take the points {x} and {z}."
    )
    q.ask(
        "Find the kernel of these two points.",
        outer + inner,
        f"Only the first neuron is active at both. Its output weight gives ${outer}$, and its "
        f"input weights give ${inner}$.",
        {
            "uses only the gradient in the output weights": outer,
            "does not square the output weight": outer + a[0] * (x @ z),
        },
    )
    q.ask(
        "Find it again, after every weight is doubled.",
        4 * (outer + inner),
        "The same neurons are active, and each of the two gradients is doubled.",
        {"scales the gradient like the output, by the square": 16 * (outer + inner)},
    )
