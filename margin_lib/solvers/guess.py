"""Step 2. Guess which points matter. A wrong guess, or a missing library, only costs time."""

import math
from contextlib import suppress
from warnings import catch_warnings

import numpy as np

from margin_lib.inputs import Array
from margin_lib.solvers.arithmetic import ROUNDED
from margin_lib.solvers.certify import is_feasible, place_band
from margin_lib.solvers.condition import cholesky, equal_columns
from margin_lib.solvers.finish import is_hard, onto_bounds
from margin_lib.solvers.interior import interior_point
from margin_lib.solvers.newton import LIBRARY_ROWS, by_rows
from margin_lib.solvers.pairs import by_pairs

FEW_COLUMNS = 10  # In so few dimensions `finish` finds a hard margin quickly with no guess.
HARD_C = 1e8  # the C that stands for a hard margin
LARGEST_C = 1e13  # A guess cannot use a larger one.

LIBSVM_PENALTIES = 0.01, 1  # As C grows over this range, so does f,
LIBSVM_ERRORS = 1e-7, 1e-5  # and libsvm may stop sooner.
LIBSVM_STEPS_A_ROW = 50

POLISHING_ROUNDS = 8
STEEP = 1e11  # a weight that all but forces a row onto the margin

MOST_BATCHES = 50
BATCH = 3  # rows in a batch, for each column or for each unit of sqrt(n)
HEAVY = 100.0  # the weight of sum u y = 0, beside the length of a point
NOISY_DISTANCE = 1e-7  # Hulls that are any nearer give margins that are noise.

INDEPENDENT = 1e-13  # the least squared sine between a point and the span of the others

Start = tuple[Array, list[int]]  # feasible multipliers, and the rows that seem to be on the margin


def guess(X: Array, y: Array, C: Array, intercept: bool) -> Start:
    """Where `finish` should start."""
    n, d = X.shape
    if not is_hard(C):
        alpha = _interior(X, y, C, intercept, gram=False)
        return warm_start(X, y, alpha, C, intercept)
    try:
        rows = _nearest_face(X, y, intercept)
    except (ImportError, RuntimeError, np.linalg.LinAlgError):  # No scipy, or it gave up.
        alpha = np.zeros(n)
        if FEW_COLUMNS < d < 2 * n:
            alpha = _interior(X, y, C, intercept, gram=False)
        _, rows = warm_start(X, y, alpha, C, intercept)
    return np.zeros(n), rows


def guess_from_gram(K: Array, y: Array, C: Array, intercept: bool) -> tuple[Array, bool]:
    """Multipliers from inner products alone, and whether they seem right to the last digits."""
    alpha = np.zeros(len(y))
    free = np.ones(len(y), bool)  # In high dimensions most rows have 0 < alpha < C.
    if intercept:
        alpha = _smo(K, y, C)
        free = (alpha > 0) & (alpha < C)
    seems_exact = _polish(K, y, C, intercept, alpha, free)
    if not seems_exact:
        alpha = _interior(K, y, C, intercept, gram=True)
        free = (alpha > 0) & (alpha < C)
        seems_exact = _polish(K, y, C, intercept, alpha, free)
    return onto_bounds(alpha, C), seems_exact


def _smo(K: Array, y: Array, C: Array) -> Array:
    if len(y) >= LIBRARY_ROWS:
        with suppress(ImportError):
            return _libsvm(K, y, C)
    return by_pairs(K, y, C)


def _libsvm(K: Array, y: Array, C: Array) -> Array:
    from sklearn import config_context, svm

    error = np.interp(C.max(), LIBSVM_PENALTIES, LIBSVM_ERRORS)
    model = svm.SVC(kernel="precomputed", tol=error, max_iter=LIBSVM_STEPS_A_ROW * len(y))
    unchecked = config_context(assume_finite=True, skip_parameter_validation=True)
    with unchecked, catch_warnings(action="ignore"):
        model.fit(K, y > 0, sample_weight=np.minimum(C, LARGEST_C))
    alpha = np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha


def _interior(A: Array, y: Array, C: Array, intercept: bool, gram: bool) -> Array:
    """The interior-point method, with a C of a size that it can handle."""
    if is_hard(C):
        return interior_point(A, y, np.full(len(y), HARD_C), intercept, gram)
    # Below C sum |x|^2 = 1/4 the band holds the whole sample, and alpha is proportional to C.
    # Above LARGEST_C it is nearly so, provided that some alpha is at C.
    sum_of_squares = A.trace() if gram else np.vdot(A, A)
    smallest_C = 1 / 4 / max(sum_of_squares, 1)
    moderate_C = C * (np.clip(C.max(), smallest_C, LARGEST_C) / C.max())
    alpha = interior_point(A, y, moderate_C, intercept, gram)
    if (alpha == moderate_C).any():
        return C * (alpha / moderate_C)
    return np.minimum(alpha, C)


def _polish(K: Array, y: Array, C: Array, intercept: bool, alpha: Array, free: np.ndarray) -> bool:
    """Move alpha to put the free rows on the margin, revise their list, and repeat. Did it work?"""
    with suppress(np.linalg.LinAlgError):
        for _ in range(POLISHING_ROUNDS):
            rows = free.nonzero()[0]
            if len(rows):
                step = by_rows(K, y, intercept, alpha, rows, np.full(len(rows), STEEP))
                for _ in range(2):  # The second step corrects the first.
                    change, _, b = step(np.ones(len(rows)))
                    alpha[rows] += change
            scores = K @ (alpha * y)
            if not len(rows):
                b = place_band(scores, y, alpha, C, intercept, noise=0).b

            beyond_a_bound = (alpha < 0) | (alpha > C)
            alpha.clip(0, C, out=alpha)
            excess = y * (scores + b) - 1
            noise = ROUNDED * (alpha.sum() + 1)
            should_rise = (excess < -noise) & (alpha < C)
            should_fall = (excess > noise) & (alpha > 0)
            if not (should_rise | should_fall | beyond_a_bound).any():
                return is_feasible(alpha, y, C, intercept)
            free = (free | should_rise | should_fall) & ~beyond_a_bound
    return False


def _nearest_face(X: Array, y: Array, intercept: bool) -> list[int]:
    """The rows that make up the point of the hull of the y x that is nearest to 0.

    Minimise |sum u y x|^2 + (sum u - 1)^2 over u >= 0, with a heavy penalty on sum u y if there
    is an intercept. A long table is solved on a batch of rows, which its worst rows then join.
    """
    from scipy.optimize import nnls

    n, d = X.shape
    batch = max(50 + BATCH * d, BATCH * math.isqrt(n))
    stride = 1 if n <= 4 * batch else n // batch
    rows = np.arange(0, n, stride)
    heavy = HEAVY * math.sqrt(d) if intercept else 0.0
    target = np.append(np.zeros(d + 1), 1)
    for _ in range(MOST_BATCHES):
        A = np.ones((d + 2, len(rows)))  # Each column is (y x, heavy y, 1).
        A[:d] = X[rows].T
        A[d] = heavy
        A[:-1] *= y[rows]
        u, distance = nnls(A, target, maxiter=10 * len(rows))
        support = rows[u > 0]
        if len(rows) == n or distance < NOISY_DISTANCE:
            break

        classifier = A @ u / distance**2
        margins = y * (X @ classifier[:d] + heavy * classifier[d])
        margins[rows] = np.maximum(margins[rows], 1)
        if margins.min() > 1 - 10 * NOISY_DISTANCE:
            break
        worst_rows = np.argpartition(margins, batch)[:batch]
        rows = np.union1d(support, worst_rows)
    return support.tolist()


def warm_start(X: Array, y: Array, alpha: Array, C: Array, intercept: bool) -> Start:
    """Make any alpha feasible, and choose independent rows among those with 0 < alpha < C."""
    alpha = onto_bounds(np.where(np.isfinite(alpha), alpha, 0.0), C)
    if intercept:
        _balance(alpha, y, C)
    free = np.flatnonzero((alpha > 0) & (alpha < C))
    if len(free) > 1:
        Z = equal_columns(np.column_stack([X[free], np.full(len(free), intercept)]))
        room = np.minimum(alpha, C - alpha)  # Prefer the multipliers that are far from both bounds.
        Z *= room[free, None] / alpha.max()
        squared_lengths = (Z * Z).sum(axis=1)
        _, chosen = cholesky(lambda i: Z @ Z[i], squared_lengths, min(Z.shape), INDEPENDENT)
        free = free[chosen]
    return alpha, free.tolist()


def _balance(alpha: Array, y: Array, C: Array) -> None:
    """Restore sum alpha y = 0. The multipliers with most room each move as far as is needed."""
    surplus = math.fsum((alpha * y)[alpha > 0].tolist())
    if not surplus:
        return
    order = np.argsort(-np.minimum(alpha, C - alpha))
    direction = -y * np.sign(surplus)
    farthest = (alpha + direction * abs(surplus)).clip(0, C)[order]
    most = np.abs(farthest - alpha[order])
    taken_by_earlier = most.cumsum() - most
    share = (abs(surplus) - taken_by_earlier).clip(0, most)
    alpha[order] = np.where(share == most, farthest, alpha[order] + direction[order] * share)
