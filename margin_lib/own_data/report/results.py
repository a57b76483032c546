"""The numbers in a margin report. An array of rows holds positions in X, counted from 0."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from margin_lib.inputs import Array, Indices
from margin_lib.own_data.tables.reading import Table
from margin_lib.result import Result
from margin_lib.risk import Estimate
from margin_lib.solvers.results import HardMargin


@dataclass(frozen=True, eq=False)
class Separation:
    """The widest margin in one choice of units."""

    fit: HardMargin
    R: float  # the largest distance from a row to the mean row

    @property
    def margin(self) -> float:
        return self.fit.margin

    @property
    def ratio(self) -> float:
        """R / gamma, which does not change when all the data are shifted or scaled alike."""
        return self.R / self.margin


@dataclass(frozen=True)
class Chance:
    """How readily labels with no meaning would separate the same distinct rows."""

    rows: int  # the number of distinct rows
    rank: int  # the number of dimensions that they span
    coin_tosses: float  # Cover's probability: exact in general position, otherwise an upper bound
    shuffles: int = 0  # shuffles of the real labels that the solver settled
    separable_shuffles: int = 0


@dataclass(frozen=True, eq=False)
class Classifier(Result):
    """f(x) = w . (x - mean) / scale + b, and where the rows lie. A constant column has w = 0."""

    w: Array
    b: float
    mean: Array
    scale: Array
    C: float | None  # None for the hard margin
    fitted: Indices  # the rows that it was fitted to
    support: Indices
    functional_margins: Array  # y f(x), for every row
    across: Array = field(default_factory=lambda: np.empty(0))  # a coordinate at right angles to w

    @property
    def margins(self) -> Array:
        """Each row's geometric margin, in standard deviations. There is none if w = 0."""
        return self.radii(2)

    def radii(self, p: float = 2) -> Array:
        """y f(x) / |w|_q: each row's certified radius in the l_p norm, if it is positive."""
        if not p >= 1:
            raise ValueError(f"p must be from 1 to inf, not {p!r}.")
        if not self.w.any():
            raise ValueError("w = 0, so there is no boundary to measure a distance from.")
        q = np.inf if p == 1 else 1 / (1 - 1 / p)
        largest = np.abs(self.w).max()
        return self.functional_margins / (largest * np.linalg.norm(self.w / largest, q))


@dataclass(frozen=True, eq=False)
class CrossValidation(Result):
    """The soft margin's errors on rows that had no part in its scaling, its C or its fit."""

    error: Estimate
    balanced_error: Estimate  # the mean of the two class_errors
    baseline: float  # the error of always answering the commoner class
    class_errors: tuple[float, float]  # among the rows labelled -1, then among those labelled +1
    rows: Indices  # the rows that were tested: all of them, less any copies
    folds: Indices  # the fold of each of those rows
    wrong: NDArray[np.bool_]  # whether each was an error
    C: tuple[float, ...]  # the choice in each fold


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Findings(Table):
    """A sample, and all that a MarginReport says of it."""

    call: str  # the Python that makes this report again
    constant: Indices  # the columns that do not vary
    repeats: int  # the rows that equal an earlier row, label included
    copies: bool  # whether those were left out of the soft margin, by repeats='copies'
    together: Indices  # rows with the same number were kept in the same fold
    weighted: bool  # whether the soft margin gave the two classes the same total weight

    separable: bool | None  # None if double precision cannot tell
    witness: Array | None  # as in NotSeparable
    raw: Separation | None
    standardised: Separation | None
    chance: Chance
    classifier: Classifier | None  # the standardised hard margin, or failing that the soft margin
    cross_validation: CrossValidation | None  # None if a class is too small or no fit is certified
    fit_rows: int  # the most rows that one soft margin was fitted to
    seed: int
