"""Step 3. A dual active-set method, which turns a guess into the answer.

The dual problem is to maximise sum alpha - |w|^2 / 2, where w = sum alpha y x, over
0 <= alpha <= C and, with an intercept, sum alpha y = 0. The method keeps a list of independent
*active* points. Only their multipliers move, towards the values that put them all on the margin.
A point whose multiplier hits 0 or C on the way leaves the list. On arrival the point that most
violates the KKT conditions joins it, and if there is none the problem is solved.

With an intercept the first active point serves as the origin, which removes b from the equations.
"""

import math

import numpy as np

from margin_lib.inputs import Array
from margin_lib.solvers.arithmetic import EPS, accurate_sum, norm

DEPENDENT = 1e-14  # A length this small, beside those it was computed from, is rounding error.
NEAR_TIE, PATIENCE = 1e-10, 20  # an excess that may be rounding error, and how many to pursue
CANCELLATION, CONVERGED = 1e3, 1e-13  # Refine w if sum alpha > 1e3 |w|, until it moves by 1e-13.
ON_BOUND = 1e-12  # A multiplier this near to 0 or C, beside the largest, is on that bound.
NEGLIGIBLE = 1e-9  # Rounding a multiplier or w to 0 must never move a margin by more.
STEPS, PASSES, RELAX = 50, 4, 4  # steps a dimension; passes in `_solve`; how much less to ask for
Answer = tuple[Array | None, Array]  # w and alpha


def finish(X: Array, y: Array, C: Array, intercept: bool, alpha: Array, rows: list[int]) -> Answer:
    """The best w and alpha found from a feasible alpha and its active rows, not yet certified.

    If the dual is unbounded, w is None and alpha is the direction in which it grows for ever.
    """
    alpha, active, size = alpha.copy(), [0] if intercept and not rows else rows, np.abs(X)
    w, rising, tolerance, seen, near_ties = np.zeros(X.shape[1]), 1.0, 2 * EPS, set(), 0
    for _ in range(STEPS * (100 + min(X.shape))):  # far more than a solvable problem takes
        points = X[active]
        edges = points[1:] - points[0] if intercept else points
        (Q, R), k = np.linalg.qr(edges.T), min(edges.shape)
        dependent = np.abs(R.diagonal()) <= DEPENDENT * np.abs(edges[:k]).max(axis=1)
        independent = int(dependent.argmax()) if dependent.any() else k
        if independent < len(edges) - 1:  # Only a guess or rounding error can cause this.
            del active[independent + intercept]
            continue
        if independent < len(edges):
            # The newest point depends on the others: alpha can move without changing w.
            direction = rising * _null_direction(points, y[active], Q, R, intercept)
            if math.isinf(C[0]) and direction.min() >= -DEPENDENT * direction.max():
                alpha[:] = 0
                alpha[active] = np.maximum(direction, 0)
                return None, alpha
            _step(alpha, active, direction, C)
            continue
        w, target = _solve(X, y, alpha, active, Q, R, intercept)
        if len(edges) and (target.min() < 0 or (target > C[active]).any()):
            _step(alpha, active, target - alpha[active], C)
            continue
        alpha[active] = target.clip(0, C[active])

        # The excess must be >= 0 unless alpha = C, and <= 0 unless alpha = 0.
        origin, label = (points[0], y[active[0]]) if intercept else (0 * w, 0.0)
        # Forming b = label - w.origin first would round away the digits of a tiny w.
        excess = y * ((X @ w - origin @ w) + (label - y))
        noise = size @ np.abs(w) + np.abs(origin) @ np.abs(w)
        movable = np.where(excess < 0, alpha < C, alpha > 0)
        movable[active] = False
        violation = (np.abs(excess) - tolerance * noise) * movable
        worst = int(violation.argmax())
        if not violation[worst] > 0:
            break
        # To come back to the same state, or to go on swapping points that all but tie, is to be
        # chasing rounding error. Ask for less or, if the sample is large, stop.
        state = (frozenset(active), hash((alpha > 0).tobytes() + (alpha < C).tobytes()))
        near_tie = abs(excess[worst]) < NEAR_TIE * min(noise.max(), 1)
        if near_tie and len(y) > PATIENCE:
            break
        if state in seen or (near_tie and (near_ties := near_ties + 1) > PATIENCE):
            tolerance *= RELAX
        seen.add(state)
        active.append(worst)
        rising = -np.sign(excess[worst])
    return w, onto_bounds(alpha, C)


def onto_bounds(alpha: Array, C: Array) -> Array:
    """A multiplier that misses 0 or C by rounding error is on that bound."""
    rounding = np.minimum(ON_BOUND * np.minimum(alpha.max(), C), NEGLIGIBLE)
    return np.where(alpha <= rounding, 0.0, np.where(alpha >= C - rounding, C, alpha))


def _with_origin(beta: Array, intercept: bool, total: float = 0.0) -> Array:
    """Weights on the edges as weights on the active points, which add up to `total`."""
    return np.concatenate([[total - beta.sum()], beta]) if intercept else beta


def _solve(
    X: Array, y: Array, alpha: Array, active: list[int], Q: Array, R: Array, intercept: bool
) -> tuple[Array, Array]:
    """The w, and the active multipliers, that put every active point on the margin.

    Each pass measures the error in w = sum beta x (beta is alpha y) and in w.x + b = y, and
    corrects both. Going through Q finds w without the cancellation that is in its sum.
    """
    points, labels = X[active], y[active]
    origin = points[0] if intercept else np.zeros(X.shape[1])
    beta, w = alpha * y, np.zeros(X.shape[1])
    beta[active] = 0
    pull, scores, ones = beta @ X, np.zeros(len(active)), np.ones(len(active))
    for refinement in range(PASSES):
        imbalance = math.fsum(beta[beta != 0].tolist()) if intercept else 0.0
        error = pull - imbalance * origin - w
        miss = (labels[1:] - labels[0]) - (scores[1:] - scores[0]) if intercept else labels - scores
        along = np.linalg.solve(R.T[::-1, ::-1], miss[::-1])[::-1]  # Reversed, it needs no pivots.
        inside = error @ Q
        change = Q @ along
        if len(along) < len(w):
            change += error - Q @ inside
        w, before = w + change, beta[active]
        on_edges = np.linalg.solve(R, along - inside).astype(float)
        beta[active] += _with_origin(on_edges, intercept, -imbalance)
        total, length = np.abs(beta).sum(), norm(w)
        if total <= CANCELLATION * length or norm(change) <= CONVERGED * length:
            break
        pull = pull + (beta[active] - before) @ points if refinement else accurate_sum(beta, X)
        scores = accurate_sum(np.append(w, -origin @ w), np.vstack([points.T, ones]))
    if length <= min(DEPENDENT * total, NEGLIGIBLE):  # Only the data's rounding is left of w.
        w = np.zeros_like(w)
    return w, beta[active] * labels


def _null_direction(points: Array, labels: Array, Q: Array, R: Array, intercept: bool) -> Array:
    """The change in the active multipliers that raises the newest by 1 and leaves w alone."""
    k = len(points) - 1 - intercept
    Q, R, beta = Q[:, :k], R[:k, :k], np.append(np.zeros(len(points) - 1), 1.0)
    for _ in range(3):  # One pass to solve, and two to refine
        imbalance = math.fsum(beta) if intercept else 0.0
        error = accurate_sum(beta, points) - imbalance * points[0]
        beta[:-1] += _with_origin(-np.linalg.solve(R, error @ Q), intercept, -imbalance)
    return beta * labels * labels[-1]


def _step(alpha: Array, active: list[int], direction: Array, C: Array) -> None:
    """Move the active multipliers until one reaches 0 or C. That point stops being active."""
    bound = np.where(direction > 0, C[active], 0.0)
    time = np.where(direction == 0, np.inf, (bound - alpha[active]) / direction)
    first = int(time.argmin())
    alpha[active] = (alpha[active] + time[first] * direction).clip(0, C[active])
    alpha[active.pop(first)] = bound[first]
