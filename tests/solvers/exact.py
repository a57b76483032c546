"""The margin problems in exact rational arithmetic, for the tests to compare with.

How the answer is found does not matter: `solve` proves it, with no tolerance, before returning.
"""

from typing import NamedTuple

import numpy as np
from gmpy2 import mpq  # a rational number, several times quicker than fractions.Fraction


class Exact(NamedTuple):
    beta: np.ndarray  # alpha y
    w_squared: mpq
    objective: mpq
    scores: np.ndarray  # w.x
    b_range: tuple[mpq, mpq]


def rational(values):
    return np.vectorize(mpq, otypes=[object])(np.asarray(values, dtype=float))


def solve(K, y, C, intercept):
    """The optimum for a rational Gram matrix, or None if C is None and there is no separator."""
    y = np.array([int(label) for label in y], dtype=object)
    C = None if C is None else rational(np.broadcast_to(C, len(y)))
    top = [None] * len(y) if C is None else C
    Q = K * np.outer(y, y)
    alpha = np.array([mpq(0)] * len(y))
    free, gradient = [0] if intercept else [], Q @ alpha - 1
    while True:
        excess = gradient - y * y[free[0]] * gradient[free[0]] if intercept else gradient
        wrong = [
            i for i, e in enumerate(excess) if e < 0 and alpha[i] != top[i] or e > 0 < alpha[i]
        ]
        if not wrong:
            return _proved(K, y, C, intercept, alpha)
        new = wrong[0]  # Bland's rule, so that it cannot cycle.
        sign = 1 if excess[new] < 0 else -1
        while new is not None:
            # Move alpha[new], and the free multipliers so that their points stay on the margin.
            if intercept:
                rows = [[*Q[i, free], y[i], -sign * Q[i, new]] for i in free]
                rows.append([*y[free], 0, -sign * y[new]])
            else:
                rows = [[*Q[i, free], -sign * Q[i, new]] for i in free]
            moving = [*free, new]
            step = np.array([*_eliminate(rows)[: len(free)], mpq(sign)])
            change = Q[:, moving] @ step
            curvature, slope = change[moving] @ step, gradient[moving] @ step
            stops = [(-slope / curvature, -1)] if curvature else []
            for i, speed in zip(moving, step, strict=True):
                if speed < 0 or (speed > 0 and C is not None):
                    stops.append((((top[i] if speed > 0 else 0) - alpha[i]) / speed, i))
            if not stops:
                assert min(step) >= 0 < sum(step) and not change.any()
                assert not intercept or step @ y[moving] == 0
                return None
            time, blocked = min(stops)
            alpha[moving] += time * step
            gradient = gradient + time * change
            if blocked in free:
                free.remove(blocked)
            if blocked == -1 or (intercept and not free):
                free.append(new)
            if new in free or new == blocked:
                new = None


def _eliminate(rows):
    rows = [[mpq(entry) for entry in row] for row in rows]
    for k in range(len(rows)):
        pivot = next(i for i in range(k, len(rows)) if rows[i][k])
        rows[k], rows[pivot] = rows[pivot], rows[k]
        rows[k] = [entry / rows[k][k] for entry in rows[k]]
        for i, row in enumerate(rows):
            if i != k and row[k]:
                rows[i] = [a - row[k] * b for a, b in zip(row, rows[k], strict=True)]
    return [row[-1] for row in rows]


def _proved(K, y, C, intercept, alpha):
    """Check that alpha is feasible and that the primal and dual objectives are equal."""
    assert min(alpha) >= 0 and (C is None or all(alpha <= C))
    assert not intercept or alpha @ y == 0
    scores = K @ (alpha * y)
    w_squared = scores @ (alpha * y)
    price = 1 if C is None else C
    intercepts = y - scores if intercept else [0]
    cost = {b: sum(price * np.maximum(1 - y * (scores + b), 0)) for b in intercepts}
    least = min(cost.values())
    best = [b for b in cost if cost[b] == least]
    assert C is not None or least == 0
    objective = w_squared / 2 + least
    assert objective == sum(alpha) - w_squared / 2
    return Exact(alpha * y, w_squared, objective, scores, (min(best), max(best)))
