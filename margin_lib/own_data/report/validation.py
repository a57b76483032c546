"""Nested cross-validation of the soft margin. Every fit learns its scaling and C for itself."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import log10

import numpy as np
from numpy.random import Generator

from margin_lib.inputs import Array, Indices
from margin_lib.own_data.report import folds
from margin_lib.own_data.report.results import Classifier, CrossValidation
from margin_lib.own_data.report.separation import scaling
from margin_lib.solvers.linear import soft_margin
from margin_lib.solvers.results import SoftMargin, Uncertified

INNER_FOLDS = 3
FEWEST = 3  # groups of a class: one to test, one to choose C by and one to fit
ON_BOUNDARY = 1e-10  # Whole-number data often lie on it, where rounding must pick no side.


def margins(Z: Array, y: Array, fit: SoftMargin) -> Array:
    values = y * (Z @ fit.w + fit.b)
    return np.where(np.abs(values) < ON_BOUNDARY, 0.0, values)


def penalties(d: int) -> list[float]:
    """The values of C to try. A standardised row has squared length near d, so they go as 1 / d."""
    return [float(f"1e{k - round(log10(max(d, 1)))}") for k in range(-2, 4)]


def search_rows(fit_rows: int) -> int:
    """Choosing C takes 18 fits, so it gets fewer rows than the one fit that follows."""
    return min(fit_rows, max(600, fit_rows // 5))


@dataclass(frozen=True)
class Procedure:
    """The way of fitting whose error the report estimates."""

    X: Array
    y: Array
    groups: Indices  # rows with the same number stay in the same fold
    cases: Indices  # and here they count as one case in the interval
    fit_rows: int
    weighted: bool  # whether the two classes have the same total weight

    def weights(self, y: Array) -> Array:
        sizes = np.where(y > 0, (y > 0).sum(), (y < 0).sum())
        return len(y) / (2 * sizes) if self.weighted else np.ones(len(y))

    def subsample(self, rows: Indices, most: int, rng: Generator) -> Indices:
        """At most so many rows, with each class in proportion to its weight and neither lost."""
        if len(rows) <= most:
            return rows
        rare, common = sorted((rows[self.y[rows] < 0], rows[self.y[rows] > 0]), key=len)
        share = most // 2 if self.weighted else max(FEWEST, most * len(rare) // len(rows))
        rare = rng.permutation(rare)[:share]
        return np.sort(np.append(rare, rng.choice(common, most - len(rare), replace=False)))

    def path(self, Z: Array, y: Array, grid: list[float]) -> Iterator[SoftMargin | None]:
        """The soft margin at each rising C, or None where it cannot be certified."""
        fit = None
        for C in grid:
            if fit is None or fit.slack.any():  # A larger C leaves the hard margin alone.
                fit = None
                with suppress(Uncertified):
                    fit = soft_margin(Z, y, C=C * self.weights(y), intercept=True)
            yield fit

    def rank(self, rows: Indices, fold_of: Indices) -> list[float]:
        """The values of C, best first: by held-out errors, then hinge loss, then the smaller."""
        X = self.X[rows]
        y = self.y[rows]
        grid = penalties(int(np.isfinite(scaling(X)[1]).sum()))
        weights = self.weights(y)
        losses = np.zeros((len(grid), 2))
        tests = [held for k in np.unique(fold_of) if len(set(y[~(held := fold_of == k)])) == 2]
        for held in tests:
            mean, scale = scaling(X[~held])
            Z = (X - mean) / scale
            for loss, fit in zip(losses, self.path(Z[~held], y[~held], grid), strict=True):
                m = margins(Z[held], y[held], fit) if fit else np.full(held.sum(), -np.inf)
                loss += weights[held] @ (m <= 0), weights[held] @ np.maximum(1 - m, 0) / len(y)
        ranked = [C for *_, C in sorted(zip(*losses.round(6).T, grid, strict=True))]
        return ranked if tests else grid[::-1]  # With one row of a class, none can be held out.

    def fit(self, rows: Indices, rng: Generator) -> Classifier | None:
        """Choose C, standardise and fit, looking at `rows` alone. None if no C can be certified."""
        rows = self.subsample(rows, self.fit_rows, rng)
        search = self.subsample(rows, search_rows(self.fit_rows), rng)
        mean, scale = scaling(self.X[rows])
        Z = (self.X - mean) / scale
        fold_of = folds.assign(self.y[search], self.groups[search], INNER_FOLDS, rng)
        for C in self.rank(search, fold_of):
            if fit := next(self.path(Z[rows], self.y[rows], [C])):
                support = rows[fit.support]
                values = margins(Z, self.y, fit)
                return Classifier(fit.w, fit.b, mean, scale, C, rows, support, values)
        return None

    def test(self, rows: Indices, rng: Generator, steps: Iterator[int]) -> CrossValidation | None:
        """Test each of the rows on a fit to the other folds."""
        y = self.y[rows]
        groups = self.groups[rows]
        cases = self.cases[rows]
        if folds.fewest_groups(y, groups) < FEWEST:
            return None
        fold_of = folds.assign(y, groups, folds.FOLDS, rng)
        wrong = np.zeros(len(rows), dtype=bool)
        chosen = []
        for fold, stream in enumerate(rng.spawn(fold_of.max() + 1)):
            next(steps)
            held = fold_of == fold
            if len(set(y[~held])) < 2 or not (fit := self.fit(rows[~held], stream)):
                return None
            wrong[held] = fit.functional_margins[rows[held]] <= 0
            chosen.append(fit.C or np.inf)
        minus, plus = (folds.error_rate(wrong[y == sign], cases[y == sign]) for sign in (-1, 1))
        errors = folds.error_rate(wrong, cases), folds.mean_of(minus, plus)
        baseline = float(min((y > 0).mean(), (y < 0).mean()))
        by_class = (minus.value, plus.value)
        return CrossValidation(*errors, baseline, by_class, rows, fold_of, wrong, tuple(chosen))
