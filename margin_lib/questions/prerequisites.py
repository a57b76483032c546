"""What the lessons assume. There is one question for each refresher of prerequisites.ipynb."""

from fractions import Fraction

from margin_lib.questions.bank import template
from margin_lib.questions.draft import Draft
from margin_lib.questions.question import Kind
from margin_lib.questions.values import root

TOPIC = "prerequisites"  # this module's name, as `bank.templates` takes it


@template(Kind.COMPUTE, "Inner products and norms", minutes=1)
def inner_product_and_norm(q: Draft) -> None:
    w, length = q.with_whole_length()
    x = q.point(4)
    radius = q.whole(2, 4)
    q.text = f"Let $w = {w}$ and $x = {x}$."
    q.ask(
        r"Find the inner product $w \cdot x$.",
        w @ x,
        f"Multiply entry by entry, and add: $({w[0]})({x[0]}) + ({w[1]})({x[1]})$.",
        {"subtracts the two products": w[0] * x[0] - w[1] * x[1]},
    )
    q.ask(
        rf"Find the largest value of $w \cdot v$ over all vectors $v$ with $\|v\| = {radius}$.",
        radius * length,
        rf"By the Cauchy–Schwarz inequality, $w \cdot v \le \|w\| \, \|v\|$, with equality when "
        rf"$v$ points along $w$. Here $\|w\| = \sqrt{{{w.square}}} = {length}$.",
        {
            r"uses $\|w\|^2$ in place of $\|w\|$": radius * w.square,
            r"adds the sizes of the entries, which is not the Euclidean norm": radius * w.l1,
            "puts all of $v$ along one axis, and not along $w$": radius * w.l_infinity,
            "takes $v$ to have length 1": length,
        },
    )


@template(Kind.COMPUTE, "Projections", minutes=2)
def projection_onto_a_line(q: Draft) -> None:
    w = q.arranged(*q.pick((1, 1), (1, 2), (1, 3)))
    along = q.nonzero(3)
    across = q.nonzero(2)
    x = along * w + across * w.turned
    q.text = f"A line passes through the origin, in the direction of $w = {w}$. Let $x = {x}$."
    q.ask(
        "Find the projection of $x$ onto the line.",
        along * w,
        rf"It is $c \, w$, where $c = w \cdot x / \|w\|^2$. Here $w \cdot x = {w @ x}$ and "
        rf"$\|w\|^2 = {w.square}$, so $c = {along}$.",
        {
            r"does not divide by $\|w\|^2$": (w @ x) * w,
            "is the part of $x$ at right angles to the line": across * w.turned,
            "projects $w$ onto $x$": (w @ x / x.square) * x,
        },
    )
    q.ask(
        "Find the distance from $x$ to the line.",
        root(w.square, times=abs(across)),
        f"It is the length of $x$ minus its projection, which is ${across * w.turned}$.",
        {
            "is the square of the distance": across**2 * w.square,
            "is the length of the projection": root(w.square, times=abs(along)),
        },
    )


@template(Kind.COMPUTE, "Gradients", minutes=2)
def gradient_at_a_point(q: Draft) -> None:
    w = q.point()
    x = q.point()
    k = q.whole(2, 4)
    target = q.whole(1, 4)
    residual = w @ x - target
    q.require(residual and abs(residual) <= 6)
    q.text = f"The vector $x = {x}$ is fixed. Find each gradient at the point $w = {w}$."
    q.ask(
        rf"The gradient of $f(w) = {k} \, \|w\|^2 + w \cdot x$.",
        2 * k * w + x,
        rf"The gradient of $\|w\|^2$ is $2w$, and that of $w \cdot x$ is $x$. So it is "
        f"${2 * k} w + x$.",
        {
            r"takes the gradient of $\|w\|^2$ to be $w$": k * w + x,
            r"takes the gradient of $w \cdot x$ to be $w$": (2 * k + 1) * w,
            r"treats $w \cdot x$ as a constant": 2 * k * w,
        },
    )
    q.ask(
        rf"The gradient of $g(w) = (w \cdot x - {target})^2$.",
        2 * residual * x,
        rf"By the chain rule it is $2 \, (w \cdot x - {target}) \, x$, and $w \cdot x = {w @ x}$.",
        {
            "leaves out the factor 2": residual * x,
            r"takes the gradient of $w \cdot x$ to be $w$": 2 * residual * w,
        },
    )


@template(Kind.REASON, "Continuity and limits", minutes=2)
def minimum_and_limit_points(q: Draft) -> None:
    r = q.whole(2, 6)
    disc = rf"$\|w\| \le {r}$"
    circle = rf"$\|w\| = {r}$"
    open_disc = rf"$\|w\| < {r}$"
    outside = rf"$\|w\| \ge {r}$"
    q.text = "Here $w$ is a point of the plane, and $t = 1, 2, 3$ and so on."
    q.ask_which(
        "On which of these sets must every continuous function have a smallest value?",
        q.shuffled([disc, circle, open_disc, outside]),
        frozenset([disc, circle]),
        f"The set must be closed and bounded. The set {open_disc} is not closed, and {outside} "
        "is not bounded.",
        {
            "asks only that the set is bounded": frozenset([disc, circle, open_disc]),
            "asks only that the set is closed": frozenset([disc, circle, outside]),
            "leaves out the circle, which is also closed and bounded": frozenset([disc]),
        },
    )
    centre = q.whole(1, 5)
    swing = q.whole(2, 6)
    fading = q.whole(1, 9)
    q.ask(
        rf"Find the smallest limit point of the sequence "
        rf"$a_t = {centre} + {swing} \, (-1)^t - \frac{{{fading}}}{{t}}$.",
        centre - swing,
        f"The last term tends to 0. So the terms with even $t$ tend to ${centre + swing}$, and "
        f"those with odd $t$ tend to ${centre - swing}$.",
        {
            "is the smallest term, $a_1$, and not a limit point": centre - swing - fading,
            "is the mean of the two limit points, which no terms approach": centre,
            "is the largest limit point": centre + swing,
        },
    )


@template(Kind.COMPUTE, "Expectation and independence", minutes=2)
def errors_on_independent_points(q: Draft) -> None:
    n = q.whole(2, 4)
    p = Fraction(q.whole(1, 3), q.pick(3, 4, 5, 10))
    q.require(p < 1)
    q.text = (
        f"A classifier is tested on {n} independent points. On each, it makes an error with "
        f"probability ${p}$."
    )
    q.ask(
        "Find the probability that it makes no error.",
        (1 - p) ** n,
        f"Each point is right with probability ${1 - p}$. By independence, multiply {n} of these.",
        {
            "is the probability that every point is an error": p**n,
            "is the probability of at least one correct point": 1 - p**n,
            "adds the probabilities of the errors, but two errors can occur together": 1 - n * p,
        },
    )
    cost = q.whole(2, 6)
    fee = q.whole(1, 5)
    q.ask(
        f"With $N$ errors, the cost of the test is ${cost} N + {fee}$. Find the expected cost.",
        cost * n * p + fee,
        rf"Expectations add, so $\mathbb{{E}} N = {n} \times {p}$. The expected cost is "
        rf"${cost} \, \mathbb{{E}} N + {fee}$.",
        {
            "counts only one point": cost * p + fee,
            "leaves out the constant": cost * n * p,
        },
    )


@template(Kind.REASON, "Shapes in numpy", minutes=1)
def shapes_of_results(q: Draft) -> None:
    n, d = q.some(range(2, 10), 2)
    rows = f"`({n},)`"
    columns = f"`({d},)`"
    table = f"`({n}, {d})`"
    error = "an error"
    options = [rows, columns, table, error]
    q.text = f"In numpy, `X` has shape {table}, `y` has shape {rows}, and `w` has shape {columns}."
    sums = {
        "X @ w": (rows, "There is one inner product for each row of `X`."),
        "y @ X": (columns, "It adds up the rows of `X`, each times its entry of `y`."),
        "X.sum(axis=0)": (columns, "The sum removes axis 0, and leaves a number for each column."),
        "X.max(axis=1)": (rows, "It removes axis 1, and leaves a number for each row."),
    }
    code = q.pick(*sums)
    right, working = sums[code]
    mistakes = {
        "removes the other axis": columns if right == rows else rows,
        "keeps both axes, but the operation removes one": table,
    }
    q.ask_which(f"What is the shape of `{code}`?", options, right, working, mistakes)

    products = {
        "X * w": (table, "The last axes match, so each row is multiplied by `w`."),
        "y[:, None] * X": (table, f"The column of shape `({n}, 1)` is repeated {d} times."),
        "y * X": (error, f"Shapes are matched from the right, and {n} is not {d}."),
        "w[:, None] * X": (error, f"The column has {d} rows, but `X` has {n}."),
    }
    code = q.pick(*products)
    right, working = products[code]
    mistakes = {"sums over an axis, but `*` only multiplies entry by entry": rows}
    if right == error:
        mistakes["pairs axes of different lengths"] = table
    q.ask_which(f"What is the shape of `{code}`?", options, right, working, mistakes)
