"""A column that may identify cases, and what the rows say about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from margin_lib.inputs import Array, Indices
from margin_lib.own_data.tables.kinds import ColumnKind
from margin_lib.own_data.tables.labels import label_key
from margin_lib.own_data.tables.numbers import MISSING

FEWEST_TRIALS = 30  # comparisons of rows
MOST_TRIALS = 500
MOSTLY = 0.8  # By chance, one of two rows is nearer so often in under 1 in 1,000 sets of 30 trials.
MOST_FITTED = 500  # values of a candidate, in one least-squares fit


@dataclass(frozen=True)
class Candidate:
    """One column, or several together. `codes` number its values in order, with -1 for a gap."""

    name: str
    kind: ColumnKind | None  # None if the user dropped it, or if it is several columns
    codes: Indices
    numbered: bool  # whether its values have digits, as 17 and P017 do
    parts: tuple["Candidate", ...] = ()

    @classmethod
    def of_numbers(cls, name: str, kind: ColumnKind, values: Array) -> "Candidate":
        return cls(name, kind, pd.factorize(values, sort=True)[0], numbered=True)

    @classmethod
    def of_cells(cls, name: str, kind: ColumnKind | None, cells: Sequence[str]) -> "Candidate":
        filled = {cell for cell in set(cells) if cell.strip().casefold() not in MISSING}
        keys = {cell: str(label_key(cell)) for cell in filled}
        codes = pd.factorize(pd.Series([keys.get(cell) for cell in cells]), sort=True)[0]
        return cls(name, kind, codes, all(any(map(str.isdigit, cell)) for cell in filled))

    @classmethod
    def of_parts(cls, parts: tuple["Candidate", ...]) -> "Candidate":
        """Several columns as one. A gap in one of them is a value like any other."""
        combined = np.zeros_like(parts[0].codes)
        for part in parts:
            combined = combined * (len(part.sizes) + 1) + part.codes + 1
        return cls("", None, pd.factorize(combined)[0], numbered=False, parts=parts)

    @property
    def columns(self) -> tuple["Candidate", ...]:
        return self.parts or (self,)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def sizes(self) -> Indices:
        """The number of rows with each value."""
        return np.bincount(self.codes[self.codes >= 0])

    @cached_property
    def groups(self) -> Indices:
        """A number for each row, counted from 0. An empty cell is a group of its own."""
        gaps = self.codes < 0
        return np.where(gaps, len(self.sizes) + gaps.cumsum() - 1, self.codes)

    @property
    def is_feature(self) -> bool:
        return self.kind in (ColumnKind.NUMBERS, ColumnKind.CATEGORIES)

    @property
    def mostly_repeats(self) -> bool:
        return bool(2 * self.sizes[self.sizes > 1].sum() > len(self.codes))


def explained_share(candidate: Candidate, y: Array) -> float:
    """The share of the labels' variance that lies between groups, less what chance would give."""
    groups = candidate.groups
    sizes = np.bincount(groups)
    residuals = y - (np.bincount(groups, y) / sizes)[groups]
    within = residuals @ residuals / (len(y) - len(sizes))
    return max(0.0, float(1 - within / y.var(ddof=1)))


def rows_are_alike(candidate: Candidate, X: Array) -> bool:
    """Whether a row is nearer to one with its own value than to one with the next value.

    That may hold for a measurement too. But then the next value is also nearer than a later one.
    """
    rng = np.random.default_rng(0)
    codes = candidate.codes
    sizes = candidate.sizes
    order = codes.argsort(kind="stable")[np.count_nonzero(codes < 0) :]
    starts = sizes.cumsum() - sizes
    rows = rng.choice(order[sizes[codes[order]] > 1], MOST_TRIALS)
    scale = _spread(X)

    def distances(step: int) -> Array:
        values = (codes[rows] + step) % len(sizes)
        partners = order[starts[values] + rng.integers(sizes[values])]
        return np.nansum(((X[rows] - X[partners]) / scale) ** 2, axis=1)

    own = distances(0)
    following = distances(1)
    later = distances(2 if len(sizes) < 4 else 3)
    differs = own > 0  # A copy of a row says nothing, and stays in its fold anyway.
    if len(set(rows[differs])) < FEWEST_TRIALS:
        return False
    ordered = candidate.kind is ColumnKind.NUMBERS and np.mean(following < later) >= MOSTLY
    return bool(np.mean(own[differs] < following[differs]) >= MOSTLY and not ordered)


def systematic_share(candidate: Candidate, values: Array, causes: Array) -> float:
    """How much of the difference between the groups' mean `values` is linear in `causes`.

    This is the adjusted R². It is near 0 if each group has values of its own, as a patient has.
    """
    known = candidate.codes >= 0
    table = pd.DataFrame(np.column_stack([values / _spread(values), causes])[known])
    means = table.groupby(candidate.codes[known]).mean().head(MOST_FITTED)
    centred = (means - means.mean()).fillna(0).to_numpy()
    effects, design = np.hsplit(centred, [values.shape[1]])
    weights, _, rank, _ = np.linalg.lstsq(design, effects)
    freedom = len(means) - 1 - rank
    if not freedom or not effects.any():
        return 1.0
    unexplained = np.sum((effects - design @ weights) ** 2) / freedom
    return float(1 - unexplained / (np.sum(effects**2) / (len(means) - 1)))


def _spread(X: Array) -> Array:
    """Each column's standard deviation, or 1 if it has none."""
    scale = pd.DataFrame(X).std().to_numpy()
    return np.where(scale > 0, scale, 1)
