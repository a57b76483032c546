"""Step 2. Guess which points matter. A wrong guess, or a missing library, only costs time."""

import math
from contextlib import suppress
from warnings import catch_warnings

import numpy as np

from margin_lib.inputs import Array
from margin_lib.solvers.arithmetic import ROUNDED
from margin_lib.solvers.certify import is_feasible, place_band
from margin_lib.solvers.condition import cholesky, equal_columns
from margin_lib.solvers.finish import onto_bounds
from margin_lib.solvers.interior import interior_point
from margin_lib.solvers.newton import MANY, by_rows

FEW = 10  # In so few dimensions `finish` finds a hard margin quickly with no guess.
LIBSVM_ERROR = 1e-7, 1e-5  # where libsvm stops: sooner as C, and so f, grows from 0.01 to 1
HARD, HUGE = 1e8, 1e13  # the C that stands for a hard margin, and the largest that a guess can use
ATTEMPTS = 50  # limits the batches of a long table, and libsvm's iterations for each row
ROUNDS, STEEP = 8, 1e11  # `_polish`: the most rounds, and a weight that all but forces the goal
BATCH = 3  # rows in a batch of `_nearest_face`, for each column or for each unit of sqrt(n)
HEAVY = 100.0  # the weight of sum u y = 0 in `_nearest_face`, beside the length of a point
TOUCHING = 1e-7  # Hulls that are any nearer give margins that are noise.
INDEPENDENT = 1e-13  # the least squared sine between a point and the span of the others
Start = tuple[Array, list[int]]  # feasible multipliers, and the rows that seem to be on the margin


def guess(X: Array, y: Array, C: Array, intercept: bool) -> Start:
    """Where `finish` should start. C holds one bound a row, and is inf for the hard margin."""
    n, d = X.shape
    if C[0] < math.inf:
        return warm_start(X, y, _interior(X, y, C, intercept, gram=False), C, intercept)
    try:
        return np.zeros(n), _nearest_face(X, y, intercept)
    except (ImportError, RuntimeError, np.linalg.LinAlgError):  # No scipy, or it gave up.
        alpha = _interior(X, y, C, intercept, gram=False) if FEW < d < 2 * n else np.zeros(n)
        return np.zeros(n), warm_start(X, y, alpha, C, intercept)[1]


def guess_from_gram(K: Array, y: Array, C: Array, intercept: bool) -> tuple[Array, bool]:
    """Multipliers from inner products alone, and whether they seem right to the last digits."""
    alpha, free = np.zeros(len(y)), np.ones(len(y), bool)  # In high dimensions most rows are free.
    if intercept and len(y) >= MANY:
        with suppress(ImportError), catch_warnings(action="ignore"):
            from sklearn import config_context, svm

            tol = np.interp(C.max(), (0.01, 1), LIBSVM_ERROR)
            model = svm.SVC(kernel="precomputed", tol=tol, max_iter=ATTEMPTS * len(y))
            with config_context(assume_finite=True, skip_parameter_validation=True):
                model.fit(K, y > 0, sample_weight=np.minimum(C, HUGE))
            alpha[model.support_] = np.abs(model.dual_coef_[0])
            free = (alpha > 0) & (alpha < C)
    if not (exact := _polish(K, y, C, intercept, alpha, free)):
        alpha = _interior(K, y, C, intercept, gram=True)
        exact = _polish(K, y, C, intercept, alpha, (alpha > 0) & (alpha < C))
    return onto_bounds(alpha, C), exact


def _interior(A: Array, y: Array, C: Array, intercept: bool, gram: bool) -> Array:
    """The interior-point method, with a C of a size that it can handle."""
    if C[0] == math.inf:
        return interior_point(A, y, np.full(len(y), HARD), intercept, gram)
    # Below C sum |x|^2 = 1/4 the band holds the whole sample, and alpha is proportional to C.
    # Above HUGE it is nearly so, provided that some alpha is at C.
    least = 1 / 4 / max(A.trace() if gram else np.vdot(A, A), 1)
    tame = C * (np.clip(C.max(), least, HUGE) / C.max())
    alpha = interior_point(A, y, tame, intercept, gram)
    return C * (alpha / tame) if (alpha == tame).any() else np.minimum(alpha, C)


def _polish(K: Array, y: Array, C: Array, intercept: bool, alpha: Array, free: np.ndarray) -> bool:
    """Move alpha to put the free rows on the margin, revise their list, and repeat. Did it work?"""
    with suppress(np.linalg.LinAlgError):
        for _ in range(ROUNDS):
            if len(rows := free.nonzero()[0]):
                step = by_rows(K, y, intercept, alpha, rows, np.full(len(rows), STEEP))
                for _ in range(2):  # The second step corrects the first.
                    change, _, b = step(np.ones(len(rows)))
                    alpha[rows] += change
            scores, beyond = K @ (alpha * y), (alpha < 0) | (alpha > C)
            b = b if len(rows) else place_band(scores, y, alpha, C, intercept, 0).b
            excess, noise = y * (scores + b) - 1, ROUNDED * (alpha.clip(0, C, out=alpha).sum() + 1)
            wrong = (excess < -noise) & (alpha < C) | (excess > noise) & (alpha > 0)
            if not (wrong | beyond).any():
                return is_feasible(alpha, y, C, intercept)
            free = (free | wrong) & ~beyond
    return False


def _nearest_face(X: Array, y: Array, intercept: bool) -> list[int]:
    """The rows that make up the point of the hull of the y x that is nearest to 0.

    Minimise |sum u y x|^2 + (sum u - 1)^2 over u >= 0, with a heavy penalty on sum u y if there
    is an intercept. A long table is solved on a batch of rows, which its worst rows then join.
    """
    from scipy.optimize import nnls

    n, d = X.shape
    batch = max(50 + BATCH * d, BATCH * math.isqrt(n))
    rows = np.arange(0, n, 1 if n <= 4 * batch else n // batch)
    heavy = HEAVY * math.sqrt(d) * intercept
    for _ in range(ATTEMPTS):
        A = np.ones((d + 2, len(rows)))
        A[:d], A[d] = X[rows].T, heavy
        A[:-1] *= y[rows]
        u, distance = nnls(A, np.append(np.zeros(d + 1), 1), maxiter=10 * len(rows))
        support = rows[u > 0]
        if len(rows) == n or distance < TOUCHING:
            break
        v = A @ u / distance**2
        margins = y * (X @ v[:d] + heavy * v[d])
        margins[rows] = np.maximum(margins[rows], 1)
        if margins.min() > 1 - 10 * TOUCHING:
            break
        rows = np.union1d(support, np.argpartition(margins, batch)[:batch])
    return support.tolist()


def warm_start(X: Array, y: Array, alpha: Array, C: Array, intercept: bool) -> Start:
    """Restore sum alpha y = 0, and choose independent rows among those with 0 < alpha < C."""
    alpha = onto_bounds(np.where(np.isfinite(alpha), alpha, 0.0), C)
    room = np.minimum(alpha, C - alpha)  # Prefer the multipliers that are far from both bounds.
    if intercept and (surplus := math.fsum((alpha * y)[alpha > 0].tolist())):
        order, direction = np.argsort(-room), -y * np.sign(surplus)
        goal = (alpha + direction * abs(surplus)).clip(0, C)[order]
        most = np.abs(goal - alpha[order])
        share = (abs(surplus) - (most.cumsum() - most)).clip(0, most)
        alpha[order] = np.where(share == most, goal, alpha[order] + direction[order] * share)
    free = np.flatnonzero((alpha > 0) & (alpha < C))
    if len(free) > 1:
        Z = equal_columns(np.column_stack([X[free], np.full(len(free), intercept)]))
        Z *= np.minimum(alpha, C - alpha)[free, None] / alpha.max()
        free = free[cholesky(lambda i: Z @ Z[i], (Z * Z).sum(axis=1), min(Z.shape), INDEPENDENT)[1]]
    return alpha, free.tolist()
