"""Find the columns, such as a patient's, whose repeated values mark rows as one case."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np
import pandas as pd
from scipy import sparse

from margin_lib.inputs import Array, Indices
from margin_lib.own_data.tables import kinds
from margin_lib.own_data.tables.candidates import (
    Candidate,
    explained_share,
    rows_are_alike,
    systematic_share,
)
from margin_lib.own_data.tables.kinds import ColumnKind

# How many rows a value may have, or needs.
LARGEST_SHARE = 0.2  # A larger group would not fit in one of five folds.
FEWEST_REPEATS = 3  # Two rows of a typical value share their label by chance half of the time.

# How many values a column of cases needs.
FEWEST_NAMED = 3  # Even under the name of a case, two values are more likely a yes and a no.
FEWEST_VALUES = 4  # Three cases under another name look just like three species.
MANY_VALUES = 10  # With fewer, a column is more likely a category, and needs more evidence.

# What share of the labels' variance lies between a column's values. Chance gives 0.
ONE_LABEL = 0.95  # The rows of one value all but always agree, which allows for a few slips.
RELATED_LABELS = 0.5  # Its value says more about a row's label than everything else does.
SHARE_DIGITS = 1  # Shares that agree to this many decimals tie, so that noise does not rank them.

# What tells a cause from a case.
MOST_THRESHOLDS = 2  # A measurement gives a label above a value, or between two. A code needs more.
SYSTEMATIC = 0.4  # Cases give about 0, and a label with a linear boundary about 0.6.

# Limits on the work, so that a wide table is still read in seconds.
COMBINED_COLUMNS = (2, 3)  # such as a site, a ward and a number. Sets of four are too many to try.
MOST_COMBINATIONS = 200  # of each of those sizes, since their number grows as a power of the width
MOST_COMPARED = 200  # features, since every candidate compares rows in all of them
MOST_EFFECTS = 50  # values of a column that each get an effect, and so a column, in a fit


@dataclass(frozen=True)
class Grouping:
    """What the search found. `groups` has a number for each row."""

    names: list[str]
    groups: Indices
    identifiers: list[str]  # those of the names that must not be features
    doubtful: bool = False  # The columns fix the label, but may as well be categories as cases.


@dataclass(frozen=True)
class GroupSearch:
    """The rules, for one sample. `sources` names the column that each feature came from."""

    X: Array
    y: Array
    sources: list[str]

    def among(self, columns: list[Candidate]) -> Grouping | None:
        """The identifiers to group by, if there are any."""
        repeating = [column for column in columns if column.sizes.max(initial=0) > 1]
        found = [column for column in repeating if self._identifies(column)]
        if any(self._has_one_label(column) for column in found):
            return self._joined(found)

        fixing = [column for column in repeating if self._fixes_the_label(column)]
        for size in COMBINED_COLUMNS:
            related = list(self._combinations(repeating, size))
            if alike := [each for each in related if self._is_a_set_of_cases(each)]:
                return self._joined([*found, max(alike, key=self._rank)])
            fixing += [each for each in related if self._fixes_the_label(each)]

        for candidate in fixing:
            if candidate.parts and self._has_arbitrary_labels(candidate):
                # Two features may also give the label together, so these stay features.
                return self._joined([*found, candidate], features=candidate.names)
        if found:
            return self._joined(found)
        if fixing and self._could_be_cases(fixing[0]):
            return Grouping(fixing[0].names, fixing[0].groups, identifiers=[], doubtful=True)
        return None

    def _joined(self, found: list[Candidate], features: Collection[str] = ()) -> Grouping:
        """The likeliest identifier, and each other one that does not make the groups too large.

        A visit's number would, because every patient has it.
        """
        first, *others = sorted(found, key=self._rank, reverse=True)
        names = first.names
        groups = first.groups
        for candidate in others:
            joined = join(groups, candidate.groups)
            if self._each_fits_a_fold(np.bincount(joined)) and not candidate.is_feature:
                names += [name for name in candidate.names if name not in names]
                groups = joined
        identifiers = [
            name for name in names if name not in features and not kinds.names_a_feature(name)
        ]
        return Grouping(names, groups, identifiers)

    def _rank(self, candidate: Candidate) -> tuple[bool, float, int, bool, int]:
        """Higher for a likelier identifier. Each entry only settles a tie in those before it."""
        return (
            any(map(kinds.names_a_case, candidate.names)),
            round(explained_share(candidate, self.y), SHARE_DIGITS),
            -sum(map(kinds.names_a_feature, candidate.names)),
            not candidate.is_feature,
            len(candidate.sizes),
        )

    def _identifies(self, column: Candidate) -> bool:
        """Whether this column alone identifies cases."""
        values = len(column.sizes)
        if column.kind is ColumnKind.IDENTIFIERS:
            return True
        was_dropped = column.kind is None
        if was_dropped and kinds.names_an_identifier(column.name) and values >= FEWEST_NAMED:
            return True
        if kinds.names_a_feature(column.name):
            return False
        is_repeated_text = column.kind is ColumnKind.TEXT and column.mostly_repeats
        if is_repeated_text and self._each_fits_a_fold(column.sizes):
            return True

        # Nothing but the rows themselves can tell.
        named = kinds.names_a_case(column.name)
        if values < (FEWEST_NAMED if named else FEWEST_VALUES) or not self._others(column):
            return False
        if self._has_one_label(column) and (named or self._is_a_code(column)):
            return True
        if not named and (column.is_feature or values < MANY_VALUES):
            if explained_share(column, self.y) < RELATED_LABELS:
                return False
            if values < MANY_VALUES:
                return self._is_a_set_of_cases(column)
        return rows_are_alike(column, self.X[:, self._others(column)])

    def _combinations(self, columns: list[Candidate], size: int) -> Iterator[Candidate]:
        """The sets of so many columns whose values repeat together, and go with the label."""
        usable = [column for column in columns if len(column.sizes) > 1 and column.mostly_repeats]
        usable.sort(key=lambda column: kinds.names_a_feature(column.name))
        for parts in islice(combinations(usable, size), MOST_COMBINATIONS):
            candidate = Candidate.of_parts(parts)
            if len(candidate.sizes) < FEWEST_VALUES or not candidate.mostly_repeats:
                continue
            if explained_share(candidate, self.y) >= RELATED_LABELS and self._others(candidate):
                yield candidate

    def _is_a_set_of_cases(self, candidate: Candidate) -> bool:
        """Whether each value has measurements of its own, which no simple cause accounts for.

        The causes are the label, the size of a number, and each of several columns by itself.
        """
        X = self.X[:, self._others(candidate)]
        if not rows_are_alike(candidate, X):
            return False
        causes = _effects(candidate)
        if len(candidate.sizes) < MANY_VALUES:
            causes = np.column_stack([causes, self.y])
        return systematic_share(candidate, X, causes) < SYSTEMATIC

    def _has_arbitrary_labels(self, candidate: Candidate) -> bool:
        """Whether there are many values, and the parts' own effects do not give their labels."""
        if len(candidate.sizes) < MANY_VALUES:
            return False
        return systematic_share(candidate, self.y[:, None], _effects(candidate)) < SYSTEMATIC

    def _each_fits_a_fold(self, sizes: Indices) -> bool:
        return bool(sizes.max() <= LARGEST_SHARE * len(self.y))

    def _has_one_label(self, candidate: Candidate) -> bool:
        return explained_share(candidate, self.y) >= ONE_LABEL

    def _fixes_the_label(self, candidate: Candidate) -> bool:
        """Whether each value has several rows, which are not copies, and they share their label."""
        if np.median(candidate.sizes) < FEWEST_REPEATS or not self._has_one_label(candidate):
            return False
        repeated = np.bincount(candidate.groups)[candidate.groups] > 1
        if len(np.unique(self.y[repeated])) < 2:  # A rare class may have its values to itself.
            return False
        distinct_rows = pd.DataFrame(self.X[:, self._others(candidate)]).drop_duplicates()
        return len(distinct_rows) > len(candidate.sizes)

    def _could_be_cases(self, candidate: Candidate) -> bool:
        """Not if it is named as a feature, has exceptions, or is a measurement with many values."""
        if all(map(kinds.names_a_feature, candidate.names)):
            return False
        if not all(column.is_feature for column in candidate.columns):
            return False  # A dropped column is often the one that the label was made from.
        if explained_share(candidate, self.y) < 1:
            return False
        is_text = all(column.kind is ColumnKind.CATEGORIES for column in candidate.columns)
        return is_text or len(candidate.sizes) < MANY_VALUES

    def _is_a_code(self, column: Candidate) -> bool:
        """Whether its values are like M7, or are numbers whose size says nothing of the label."""
        if not (column.is_feature and column.numbered) or np.median(column.sizes) < FEWEST_REPEATS:
            return False
        known = column.codes >= 0
        is_positive = np.bincount(column.codes[known], self.y[known]) > 0
        changes = np.count_nonzero(np.diff(is_positive))
        return column.kind is ColumnKind.CATEGORIES or bool(changes > MOST_THRESHOLDS)

    def _others(self, candidate: Candidate) -> list[int]:
        """The features that come from other columns."""
        names = candidate.names
        others = (j for j, source in enumerate(self.sources) if source not in names)
        return list(islice(others, MOST_COMPARED))


def _effects(candidate: Candidate) -> Array:
    """Columns that span what each part can do by itself. A lone number can only give a trend."""
    effects: list[np.ndarray] = [np.zeros((len(candidate.codes), 0))]
    for column in candidate.columns:
        values = len(column.sizes)
        if candidate.parts and values <= MOST_EFFECTS:
            effects.append(column.codes[:, None] == np.arange(values))
        elif column.kind is ColumnKind.NUMBERS:
            effects.append(column.codes[:, None])
    return np.hstack(effects)


def join(first: Indices, second: Indices) -> Indices:
    """The smallest groups that divide no group of either kind."""
    start = first.max() + 1
    size = start + second.max() + 1
    links = sparse.coo_array((np.ones(len(first)), (first, start + second)), shape=(size, size))
    return sparse.csgraph.connected_components(links, directed=False)[1][first]
