"""Step 3. A dual active-set method, which turns a guess into the answer.

The dual problem is to maximise sum alpha - |w|^2 / 2, where w = sum alpha y x, over
0 <= alpha <= C and, with an intercept, sum alpha y = 0. The method keeps a list of independent
*active* points. Only their multipliers move, towards the values that put them all on the margin.
A point whose multiplier hits 0 or C on the way leaves the list. On arrival the point that most
violates the KKT conditions joins it, and if there is none the problem is solved.

With an intercept the first active point serves as the origin, which removes b from the equations.
The *edges* are the other active points, as seen from the origin.
"""

import math

import numpy as np

from margin_lib.inputs import Array
from margin_lib.solvers.arithmetic import EPS, accurate_sum, norm

DEPENDENT = 1e-14  # A length this small, beside those it was computed from, is rounding error.
NEAR_TIE = 1e-10  # An excess this small may be rounding error.
PATIENCE = 20  # how many such near ties to pursue
RELAX = 4  # When the method is chasing rounding error, it allows this much more of it.
CANCELLATION = 1e3  # If sum alpha is larger than this times |w|, then w needs refining.
CONVERGED = 1e-13  # Refining stops when w moves by this share of its length.
REFINEMENTS = 4  # the most passes that refining takes
ON_BOUND = 1e-12  # A multiplier this near to 0 or C, beside the largest, is on that bound.
NEGLIGIBLE = 1e-9  # Rounding a multiplier or w to 0 must never move a margin by more.
STEPS_A_DIMENSION = 50  # far more than a solvable problem takes

Solution = tuple[Array | None, Array]  # w and alpha


def is_hard(C: Array) -> bool:
    """C holds one bound a row, and they are all infinite for the hard margin."""
    return C[0] == math.inf


def finish(
    X: Array, y: Array, C: Array, intercept: bool, alpha: Array, rows: list[int]
) -> Solution:
    """The best w and alpha found from a feasible alpha and its active rows, not yet certified.

    If the dual is unbounded, w is None and alpha is the direction in which it grows for ever.
    """
    alpha = alpha.copy()
    active = [0] if intercept and not rows else rows
    sizes = np.abs(X)
    w = np.zeros(X.shape[1])
    newest_sign = 1.0  # whether the newest active multiplier should rise or fall
    tolerance = 2 * EPS
    states_seen = set()
    near_ties = 0

    for _ in range(STEPS_A_DIMENSION * (100 + min(X.shape))):
        points = X[active]
        edges = points[1:] - points[0] if intercept else points
        Q, R = np.linalg.qr(edges.T)
        independent = _count_independent(edges, R)
        if independent < len(edges) - 1:  # Only a guess or rounding error can cause this.
            del active[independent + 1 if intercept else independent]
            continue

        # If the newest point depends on the others, alpha can move without changing w.
        if independent < len(edges):
            direction = newest_sign * _null_direction(points, y[active], Q, R, intercept)
            if is_hard(C) and direction.min() >= -DEPENDENT * direction.max():
                alpha[:] = 0  # No multiplier falls, so nothing ever stops the move.
                alpha[active] = np.maximum(direction, 0)
                return None, alpha
            _move_to_a_bound(alpha, active, direction, C)
            continue

        # Otherwise put every active point on the margin, unless a bound is in the way.
        w, target = _put_on_margin(X, y, alpha, active, Q, R, intercept)
        if len(edges) and (target.min() < 0 or (target > C[active]).any()):
            _move_to_a_bound(alpha, active, target - alpha[active], C)
            continue
        alpha[active] = target.clip(0, C[active])

        # The KKT conditions: the excess is >= 0 unless alpha = C, and <= 0 unless alpha = 0.
        excess, noise = _excess(X, sizes, y, w, active[0] if intercept else None)
        can_move = np.where(excess < 0, alpha < C, alpha > 0)
        can_move[active] = False
        violation = (np.abs(excess) - tolerance * noise) * can_move
        worst = int(violation.argmax())
        if not violation[worst] > 0:
            break

        # To come back to the same state, or to go on swapping points that all but tie, is to be
        # chasing rounding error. Ask for less or, if the sample is large, stop.
        state = (frozenset(active), hash((alpha > 0).tobytes() + (alpha < C).tobytes()))
        is_near_tie = abs(excess[worst]) < NEAR_TIE * min(noise.max(), 1)
        if is_near_tie and len(y) > PATIENCE:
            break
        if state in states_seen:
            tolerance *= RELAX
        elif is_near_tie:
            near_ties += 1
            if near_ties > PATIENCE:
                tolerance *= RELAX
        states_seen.add(state)

        active.append(worst)
        newest_sign = -np.sign(excess[worst])
    return w, onto_bounds(alpha, C)


def onto_bounds(alpha: Array, C: Array) -> Array:
    """A multiplier that misses 0 or C by rounding error is on that bound."""
    rounding = np.minimum(ON_BOUND * np.minimum(alpha.max(), C), NEGLIGIBLE)
    return np.where(alpha <= rounding, 0.0, np.where(alpha >= C - rounding, C, alpha))


def _count_independent(edges: Array, R: Array) -> int:
    """How many of the first edges are linearly independent. R is from their QR factors."""
    most = min(edges.shape)
    is_dependent = np.abs(R.diagonal()) <= DEPENDENT * np.abs(edges[:most]).max(axis=1)
    return int(is_dependent.argmax()) if is_dependent.any() else most


def _excess(X: Array, sizes: Array, y: Array, w: Array, first: int | None) -> tuple[Array, Array]:
    """Each y (w.x + b) - 1, and the size of its terms. b puts the `first` row on the margin."""
    origin = 0 * w if first is None else X[first]
    label = 0.0 if first is None else y[first]
    # Forming b = label - w.origin first would round away the digits of a tiny w.
    excess = y * ((X @ w - origin @ w) + (label - y))
    return excess, sizes @ np.abs(w) + np.abs(origin) @ np.abs(w)


def _with_origin(beta: Array, intercept: bool, total: float) -> Array:
    """Weights on the edges as weights on the active points, which add up to `total`."""
    return np.concatenate([[total - beta.sum()], beta]) if intercept else beta


def _put_on_margin(
    X: Array, y: Array, alpha: Array, active: list[int], Q: Array, R: Array, intercept: bool
) -> tuple[Array, Array]:
    """The w, and the active multipliers, that put every active point on the margin.

    Each pass measures the error in w = sum beta x (beta is alpha y) and in w.x + b = y, and
    corrects both. Going through Q finds w without the cancellation that is in its sum.
    """
    points = X[active]
    labels = y[active]
    origin = points[0] if intercept else np.zeros(X.shape[1])
    beta = alpha * y
    beta[active] = 0
    weighted_sum = beta @ X
    w = np.zeros(X.shape[1])
    scores = np.zeros(len(active))

    for refinement in range(REFINEMENTS):
        imbalance = math.fsum(beta[beta != 0].tolist()) if intercept else 0.0
        w_error = weighted_sum - imbalance * origin - w
        if intercept:
            score_error = (labels[1:] - labels[0]) - (scores[1:] - scores[0])
        else:
            score_error = labels - scores

        # Along the edges the scores decide w. Across them, the sum does.
        along = np.linalg.solve(R.T[::-1, ::-1], score_error[::-1])[::-1]  # reversed: no pivots
        w_error_along = w_error @ Q
        change = Q @ along
        if len(along) < len(w):
            change += w_error - Q @ w_error_along
        w = w + change

        beta_before = beta[active]
        on_edges = np.linalg.solve(R, along - w_error_along).astype(float)
        beta[active] += _with_origin(on_edges, intercept, -imbalance)

        total = np.abs(beta).sum()
        length = norm(w)
        if total <= CANCELLATION * length or norm(change) <= CONVERGED * length:
            break
        if refinement == 0:
            weighted_sum = accurate_sum(beta, X)
        else:
            weighted_sum = weighted_sum + (beta[active] - beta_before) @ points
        with_ones = np.vstack([points.T, np.ones(len(active))])
        scores = accurate_sum(np.append(w, -origin @ w), with_ones)

    if length <= min(DEPENDENT * total, NEGLIGIBLE):  # Only the data's rounding is left of w.
        w = np.zeros_like(w)
    return w, beta[active] * labels


def _null_direction(points: Array, labels: Array, Q: Array, R: Array, intercept: bool) -> Array:
    """The change in the active multipliers that raises the newest by 1 and leaves w alone."""
    older_edges = len(points) - (2 if intercept else 1)
    Q = Q[:, :older_edges]
    R = R[:older_edges, :older_edges]
    beta = np.append(np.zeros(len(points) - 1), 1.0)
    for _ in range(3):  # One pass to solve, and two to refine
        imbalance = math.fsum(beta) if intercept else 0.0
        error = accurate_sum(beta, points) - imbalance * points[0]
        beta[:-1] += _with_origin(-np.linalg.solve(R, error @ Q), intercept, -imbalance)
    return beta * labels * labels[-1]


def _move_to_a_bound(alpha: Array, active: list[int], direction: Array, C: Array) -> None:
    """Move the active multipliers until one reaches 0 or C. That point stops being active."""
    bound = np.where(direction > 0, C[active], 0.0)
    time = np.where(direction == 0, np.inf, (bound - alpha[active]) / direction)
    first = int(time.argmin())
    alpha[active] = (alpha[active] + time[first] * direction).clip(0, C[active])
    leaving = active.pop(first)
    alpha[leaving] = bound[first]
