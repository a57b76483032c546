"""Time the solvers against scikit-learn.

    python -m tests.benchmarks.solvers_speed [hard] [soft] [long] [growth] [kernel] [small] [varied]

One thread, an intercept, CPU time. Our time includes checking the input and certifying the answer.
SVC is stopped after a set number of steps, and a ratio that this cuts short is marked with < or >.
"""

import sys
import time
import tracemalloc
import warnings

import numpy as np
import scipy.linalg
from sklearn import datasets
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

import margin_lib as ml
from tests.solvers import tables

PENALTIES = 0.01, 1, 100
PATIENCE = 30_000
TARGETS = {
    "Soft, 100 to 2,000 rows: SVC": 3,
    "Soft, 5,000 rows: LinearSVC": 10,
    "Soft, 5,000 rows, C >= 1: SVC": 0.1,
    "Kernel, 200 to 1,000 rows: SVC + Cholesky": 2,
    "Kernel, 20 to 199 rows: SVC + Cholesky": 2,
}


def sample(n, d, hard, seed=0):
    """N(0, I) points moved by s y u along a random unit vector u, plus 0.3."""
    rng = np.random.default_rng(seed)
    X, u = rng.normal(size=(n, d)), rng.normal(size=d)
    u /= np.linalg.norm(u)
    y = np.sign(X @ u) if hard else np.resize([1.0, -1.0], n)
    return X + (0.1 if hard else 1.0) * y[:, None] * u + 0.3, y


def labelled(X, positive=0.5):
    """Labels from a random linear rule plus noise of half its size."""
    rng = np.random.default_rng(7)
    score = scale(scale(X) @ rng.normal(size=X.shape[1])) + rng.normal(size=len(X)) / 2
    return X, np.where(score > np.quantile(score, 1 - positive), 1, -1)


def table(kind, n):
    rng = np.random.default_rng(n)
    if kind == "yes/no":
        X = (rng.random((n, 40)) < 0.2) * 1.0
        return X, np.where(X[:, :5].sum(axis=1) + rng.normal(size=n) > 1, 1, -1)
    if kind == "one-hot":
        return labelled(np.hstack([np.eye(k)[rng.integers(k, size=n)] for k in (2, 4, 7, 16, 41)]))
    if kind == "wide one-hot":
        return labelled(tables.one_hot(rng, n, (3, 5, 10, 20, 40, 60)))
    if kind == "unscaled":
        return labelled(rng.lognormal(size=(n, 15)) * np.geomspace(0.01, 1000, 15))
    if kind == "3% positive":
        return labelled(rng.standard_t(4, size=(n, 25)), positive=0.03)
    return labelled(rng.normal(size=(n, 8 * n if kind == "wide" else 20)))


def real():
    wine, grape = datasets.load_wine(return_X_y=True)
    patients, progress = datasets.load_diabetes(return_X_y=True)
    cancer, benign = datasets.load_breast_cancer(return_X_y=True)
    pixels, digit = datasets.load_digits(return_X_y=True)
    yield "wine, raw", wine, grape == 1
    yield "diabetes", scale(patients), progress > 140
    yield "breast cancer", scale(cancer), benign
    yield "digits, 8 or not", pixels / 16, digit == 8


def timed(function, *arguments, **options):
    """The least time in ms of up to five runs, fewer if they are long, and the result."""
    times = []
    while len(times) < 5 and sum(times) < 60:
        start = time.process_time()
        result = function(*arguments, **options)
        times.append(1000 * (time.process_time() - start))
    return min(times), result


def svc(X, y, C, kernel="linear", patience=PATIENCE):
    """SVC's time, and whether it was stopped."""
    ms, model = timed(SVC(kernel=kernel, C=C, max_iter=patience).fit, X, y)
    return ms, bool(model.fit_status_)


def soft_ms(X, y, C):
    return timed(ml.soft_margin, X, y, C=C, intercept=True)[0]


def cholesky_ms(K):
    return timed(scipy.linalg.cholesky, K + 1e-8 * K.max() * np.eye(len(K)), check_finite=False)[0]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(first, *others):
    row(first, *others)
    row("---", *["--:"] * len(others))


def hard():
    heading("Hard margin", "Ours, ms", "SVC / ours")
    for n, d, runs in (40, 2, 15), (200, 2, 15), (1000, 20, 7), (100, 5000, 3), (100_000, 10, 1):
        times = []
        for seed in range(runs):
            X, y = sample(n, d, True, seed)
            ours, fit = timed(ml.hard_margin, X, y, intercept=True)
            theirs, model = timed(SVC(kernel="linear", C=1e10).fit, X, y)
            np.testing.assert_allclose(1 / np.linalg.norm(model.coef_), fit.margin, rtol=0.02)
            times.append((ours, theirs / ours))
        row(f"{n:,} x {d:,}", *(f"{value:.1f}" for value in np.median(times, axis=0)))


def soft():
    heading("Soft margin, ours / SVC", *(f"C = {C}" for C in PENALTIES))
    sizes = (
        ("normal", 50),
        ("one-hot", 2000),
        ("unscaled", 500),
        ("3% positive", 2000),
        ("wide", 150),
    )
    for name, X, y in [*real(), *((kind, *table(kind, n)) for kind, n in sizes)]:
        runs = [(soft_ms(X, y, C), *svc(X, y, C)) for C in PENALTIES]
        ratios = (f"{'< ' if cut else ''}{ours / theirs:.2f}" for ours, theirs, cut in runs)
        row(f"{name}, {len(X):,} x {X.shape[1]:,}", *ratios)


def long():
    ratios = [f"Ours / LinearSVC, C = {C}" for C in PENALTIES]
    heading("Soft, 4,000 rows", *ratios, *(f"SVC / ours, C = {C}" for C in PENALTIES[1:]))
    for kind in ("normal", "yes/no", "one-hot", "wide one-hot", "unscaled", "3% positive"):
        X, y = table(kind, 4000)
        ours = {C: soft_ms(X, y, C) for C in PENALTIES}
        ratios = [f"{ours[C] / timed(LinearSVC(C=C).fit, X, y)[0]:.1f}" for C in PENALTIES]
        for C in PENALTIES[1:]:
            theirs, cut = svc(X, y, C, patience=3 * PATIENCE)
            ratios.append(f"{'> ' if cut else ''}{theirs / ours[C]:.0f}")
        row(f"{kind}, {X.shape[1]} columns", *ratios)


def growth():
    heading("Soft, time for 40,000 rows / for 4,000", *(f"C = {C}" for C in PENALTIES))
    for kind in ("normal", "yes/no", "one-hot", "3% positive"):
        fewer, large = table(kind, 4000), table(kind, 40_000)
        row(kind, *(f"{soft_ms(*large, C) / soft_ms(*fewer, C):.1f}" for C in PENALTIES))


def kernel():
    heading(
        "Gaussian kernel, ours / (SVC + Cholesky)", *(f"C = {C}" for C in PENALTIES), "Memory / K"
    )
    sizes = ("normal", 200), ("one-hot", 1000), ("3% positive", 2000), ("normal", 5000)
    cases = [*real(), *((kind, *table(kind, n)) for kind, n in sizes)]
    for name, X, y in [*cases, ("narrow", *table("normal", 1000))]:
        K, ratios = rbf_kernel(X, gamma=(10 if name == "narrow" else 1) / X.shape[1] / X.var()), []
        factoring = cholesky_ms(K)
        tracemalloc.start()
        ml.kernel_margin(K, y, C=1, intercept=True)
        peak = tracemalloc.get_traced_memory()[1] / K.nbytes
        tracemalloc.stop()
        for C in PENALTIES:
            ours, _ = timed(ml.kernel_margin, K, y, C=C, intercept=True)
            theirs, cut = svc(K, y, C, "precomputed")
            ratios.append(f"{'< ' if cut else ''}{ours / (theirs + factoring):.1f}")
        row(f"{name}, n = {len(K):,}", *ratios, f"{peak:.1f}")


def small(seeds=range(9000, 9150)):
    """Kernels of the lessons' sizes. Half have under 50 rows, where SVC is not our guess."""
    ratios = []
    for seed in seeds:
        K, y = tables.gram(seed, 10 + seed * 37 % (40 if seed % 2 else 190))
        for C in PENALTIES:
            ours, _ = timed(ml.kernel_margin, K, y, C=C, intercept=True)
            ratios.append(ours / (svc(K, y, C, "precomputed")[0] + cholesky_ms(K)))
    heading("Ours / (SVC + Cholesky)", "Median", "9 in 10 are under", "Worst", "Within 2")
    met = f"{sum(ratio <= 2 for ratio in ratios)} of {len(ratios)}"
    row("Kernel, 10 to 199 rows", *(f"{q:.2g}" for q in np.quantile(ratios, [0.5, 0.9, 1])), met)


def varied(seeds=range(1000, 1084)):
    """The spread of each ratio over random tables that had no part in tuning."""
    ratios = {name: [] for name in TARGETS}
    shorter, linear, large, *kernels = ratios.values()
    for seed in seeds:
        short, long = tables.table(seed, 100 * (1 + seed % 20)), tables.table(seed, 5000)
        grams = tables.gram(seed, 200 * (1 + seed % 5)), tables.gram(seed, 20 + seed * 37 % 180)
        for C in PENALTIES:
            shorter.append(soft_ms(*short, C) / svc(*short, C)[0])
            ours = soft_ms(*long, C)
            linear.append(ours / timed(LinearSVC(C=C).fit, *long)[0])
            if C >= 1:
                large.append(ours / svc(*long, C, patience=3 * PATIENCE)[0])
            for found, (K, y) in zip(kernels, grams, strict=True):
                ours, _ = timed(ml.kernel_margin, K, y, C=C, intercept=True)
                found.append(ours / (svc(K, y, C, "precomputed")[0] + cholesky_ms(K)))
    heading("Ours / the peer", "Median", "9 in 10 are under", "Worst", "Aim", "Fits that meet it")
    for name, values in ratios.items():
        met = f"{sum(value <= TARGETS[name] for value in values)} of {len(values)}"
        row(name, *(f"{q:.2g}" for q in np.quantile(values, [0.5, 0.9, 1])), TARGETS[name], met)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # The peers warn when they are stopped.
    ml.hard_margin(*sample(40, 2, True), intercept=True)  # Load scipy before the clock starts.
    parts = {part.__name__: part for part in (hard, soft, long, growth, kernel, small, varied)}
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts[name]()
            print()
