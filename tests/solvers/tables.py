"""Long tables and Gram matrices of the kinds that people fit, one for each seed."""

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import scale

KINDS = "normal", "one-hot", "one-hot, rare levels", "unscaled", "yes/no", "mixed", "ratings"


def one_hot(rng, n, levels, rare=False):
    def column(k):
        return rng.zipf(1.4, n).clip(1, k) - 1 if rare else rng.integers(k, size=n)

    return np.hstack([np.eye(k)[column(k)] for k in levels])


def features(rng, kind, n):
    if kind == "normal":
        return rng.normal(size=(n, rng.integers(2, 50)))
    if kind.startswith("one-hot"):
        return one_hot(rng, n, rng.integers(2, 25, size=rng.integers(2, 9)), "rare" in kind)
    if kind == "unscaled":
        return rng.lognormal(size=(n, 12)) * np.geomspace(0.01, 10 ** rng.uniform(1, 4), 12)
    if kind == "yes/no":
        return (rng.random((n, rng.integers(8, 60))) < rng.uniform(0.05, 0.5)) * 1.0
    if kind == "mixed":
        categories = one_hot(rng, n, rng.integers(2, 15, size=5))
        return np.column_stack([categories, rng.integers(18, 80, n), rng.normal(size=(n, 3))])
    return rng.integers(1, 6, size=(n, rng.integers(3, 25))) * 1.0


def table(seed, n):
    """A noisy linear rule marks between 3% and 50% of the rows."""
    rng = np.random.default_rng([4, seed])
    X = features(rng, KINDS[seed % len(KINDS)], n)
    score = scale(scale(X) @ rng.normal(size=X.shape[1]))
    score += rng.normal(size=n) * rng.choice([0.3, 0.6, 1.5])
    return X, np.where(score > np.quantile(score, rng.choice([0.5, 0.5, 0.7, 0.9, 0.97])), 1.0, -1)


def gram(seed, n):
    """The same table under SVC's default Gaussian kernel, a narrow one, or a cubic one."""
    X, y = table(seed, n)
    gamma = 1 / X.shape[1] / X.var()
    if seed % 4 == 3:
        X = scale(X)
        return (1 + X @ X.T / X.shape[1]) ** 3, y
    return rbf_kernel(X, gamma=8 * gamma if seed % 4 == 2 else gamma), y
