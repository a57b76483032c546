"""From a sample to its margin report."""

import os
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from margin_lib.inputs import Array, Indices, as_labels, as_sample, as_whole_number
from margin_lib.own_data.report import folds
from margin_lib.own_data.report.page import MarginReport
from margin_lib.own_data.report.results import Classifier, Separation
from margin_lib.own_data.report.separation import across, chance, distinct, scaling, separate
from margin_lib.own_data.report.validation import Procedure
from margin_lib.own_data.tables.reading import Table, read_table

RARE = 0.2  # A class with a smaller share of the rows is weighted.
UNEQUAL = 0.4  # So is one with a smaller share than this, if a plain fit misses most of it.
FIT_CELLS = 300_000  # about as many as the solver fits in a second
FEWEST_FIT_ROWS = 1_000
MOST_FIT_ROWS = 20_000
BAR_CELLS = 5_000  # A smaller table needs no progress bar.
STEPS_BEFORE_TESTING = 4  # separability, groups, chance and the classifier; then one for each fold

Progress = Callable[[Collection[int]], Iterable[int]]


def margin_report(
    data: Any,
    y: ArrayLike | None = None,
    *,
    label: str | int | None = None,
    seed: int = 0,
    repeats: Literal["auto", "copies", "cases"] = "auto",
    fit_rows: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> MarginReport:
    """How well does a soft margin predict unseen rows? Is the sample separable, and how widely?

    Give X and y, or a Table, or a DataFrame or file with `label`. The other `options` are those of
    read_table, such as groups='patient'. Every classifier here has an intercept.

    seed      fixes the folds, the shuffles and any subsample
    repeats   identical rows share a fold; 'copies' uses each once, and 'cases' lets them part
    fit_rows  the most rows that one soft margin is fitted to; every row is still tested
    progress  wraps the steps of the work, as tqdm does; a notebook gets a bar by default

    >>> report = margin_report([[1, 0], [0, 1], [-1, -1]], [1, 1, -1])
    >>> report.separable, round(report.raw.margin, 4), report.chance.coin_tosses
    (True, 1.0607, 1.0)
    """
    if repeats not in ("auto", "copies", "cases"):
        raise ValueError(f"repeats must be 'auto', 'copies' or 'cases', not {repeats!r}.")
    seed = as_whole_number(seed, "seed", 0)
    fit_rows = None if fit_rows is None else as_whole_number(fit_rows, "fit_rows", 10)
    table = _as_table(data, y, label, options)
    X = table.X
    y = table.y
    call = _written_call(table, seed, repeats, fit_rows)
    fit_rows = fit_rows or _default_fit_rows(X.shape[1])
    # Each part has its own stream, so that none depends on how much another one draws.
    shuffling, testing, fitting = np.random.default_rng(seed).spawn(3)

    progress = progress or _default_progress(X)
    steps = iter(progress(range(STEPS_BEFORE_TESTING + folds.FOLDS)))
    try:
        next(steps)
        mean, scale = scaling(X)
        Z = (X - mean) / scale
        raw, witness = separate(X, y)
        standardised = None
        if witness is None:  # Standardising rounds, so the verdict on X itself comes first.
            standardised, witness = separate(Z, y)
        settled = raw or standardised or witness is not None
        separable = bool(raw or standardised) if settled else None

        next(steps)
        points, same = distinct(X)
        unique, _ = distinct(np.column_stack([X, y]))
        rows = unique if repeats == "copies" else np.arange(len(y))
        groups, cases = _groups_and_cases(table, same, repeats)

        next(steps)
        tosses = _one_of_each_group(table, points)
        by_chance = chance(Z[tosses], y[tosses], bool(separable), shuffling)

        next(steps)
        is_rare = len(_smaller_class(y, rows)) < RARE * len(rows)
        method = Procedure(X, y, groups, cases, fit_rows, is_rare)
        classifier: Classifier | None
        if standardised:
            classifier = _hard_classifier(standardised, Z, y, mean, scale)
        else:
            method, classifier = _soft_classifier(method, rows, fitting)
        if classifier:
            scaled = (X - classifier.mean) / classifier.scale
            classifier = replace(classifier, across=across(scaled, classifier.w))
        held_out = method.test(rows, testing, steps)
    finally:
        for _ in steps:  # lets a progress bar finish and clear itself
            pass

    return MarginReport(
        **vars(table),
        call=call,
        constant=np.flatnonzero(np.isinf(scale)),
        repeats=len(y) - len(unique),
        copies=len(rows) < len(y),
        together=groups,
        weighted=method.weighted,
        separable=separable,
        witness=None if separable else witness,
        raw=raw,
        standardised=standardised,
        chance=by_chance,
        classifier=classifier,
        cross_validation=held_out,
        fit_rows=fit_rows,
        seed=seed,
    )


def _written_call(table: Table, seed: int, repeats: str, fit_rows: int | None) -> str:
    """The call that makes the same report again."""
    arguments = [table.arguments, f"seed={seed}"]
    if repeats != "auto":
        arguments.append(f"repeats={repeats!r}")
    if fit_rows:
        arguments.append(f"fit_rows={fit_rows}")
    return f"ml.margin_report({', '.join(arguments)})"


def _default_progress(X: Array) -> Progress:
    """A bar for a large table in a notebook, and otherwise nothing to see."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if X.size < BAR_CELLS or not hasattr(shell, "kernel"):
        return iter
    from margin_lib.scene.progress import progress

    return progress


def _groups_and_cases(table: Table, same: Indices, repeats: str) -> tuple[Indices, Indices]:
    """For each row, its group, which shares a fold, and its case, which counts once as evidence.

    `same` is equal for the rows that have the same features.
    """
    repeats_may_part = repeats == "cases" or folds.must_repeat(table.X)
    groups = np.arange(len(table.y)) if repeats_may_part else same
    if table.groups is None:
        return groups, folds.cases(groups, table.y)
    groups = folds.join(groups, table.groups)
    return groups, groups


def _one_of_each_group(table: Table, rows: Indices) -> Indices:
    """Rows that share a label by design are one coin toss, so keep only the first of them."""
    for groups in table.groups, table.possible_groups:
        if groups is not None:
            _, first = np.unique(groups[rows], return_index=True)
            rows = rows[first]
    return rows


def _smaller_class(y: Array, rows: Indices) -> Indices:
    label = 1 if y[rows].sum() < 0 else -1
    return rows[y[rows] == label]


def _hard_classifier(
    standardised: Separation, Z: Array, y: Array, mean: Array, scale: Array
) -> Classifier:
    fit = standardised.fit
    margins = y * (Z @ fit.w + fit.b)
    return Classifier(fit.w, fit.b, mean, scale, None, np.arange(len(y)), fit.support, margins)


def _soft_classifier(
    method: Procedure, rows: Indices, rng: np.random.Generator
) -> tuple[Procedure, Classifier | None]:
    """The method and its fit. The classes get weights if a plain fit neglects the smaller one."""
    classifier = method.fit(rows, rng)
    if classifier and not method.weighted:
        smaller = _smaller_class(method.y, rows)
        missed = np.mean(classifier.functional_margins[smaller] <= 0)
        if len(smaller) < UNEQUAL * len(rows) and missed > 0.5:
            method = replace(method, weighted=True)
            classifier = method.fit(rows, rng)
    return method, classifier


def _default_fit_rows(d: int) -> int:
    """A whole number of thousands."""
    rows = FIT_CELLS // d // 1_000 * 1_000
    return min(max(rows, FEWEST_FIT_ROWS), MOST_FIT_ROWS)


def _as_table(data: Any, y: Any, label: str | int | None, options: dict[str, Any]) -> Table:
    if type(data) is Table and y is None and label is None and not options:
        return data
    if label is not None and y is None and not isinstance(data, Table):
        return read_table(data, label, **options)
    if label is not None or np.ndim(y) == 0 or isinstance(data, Table | str | os.PathLike):
        raise ValueError(
            "Give margin_report(X, y), or margin_report(source, label='kind') for a file or a "
            "DataFrame, or margin_report(table) for a Table, whose options go to read_table."
        )
    if not isinstance(data, pd.DataFrame):  # An array has no names, so every column is meant.
        X = as_sample(data, np.ones(np.shape(y)))[0]
        names = tuple(f"column {j}" for j in range(X.shape[1]))
        with suppress(ValueError):  # Labels of any other kind are read like those of a file.
            if not options and np.ptp(signs := as_labels(y)):
                rows = np.arange(len(X))
                numbering = "Rows and columns count from 0."
                return Table(X.view(), signs, names, ("−1", "+1"), "", rows, (), numbering)
        data = pd.DataFrame(X, columns=names)
        options = options | {"keep": names}
    if np.shape(y) != (len(data),):
        raise ValueError(f"X has {len(data)} rows, but y has shape {np.shape(y)}.")
    added = {"y": np.asarray(y)}
    if np.ndim(options.get("groups", "")):
        added["groups"] = np.asarray(options["groups"])
        options = options | {"groups": "groups"}
    frame = data.rename(columns={name: f"{name} in X" for name in added}).assign(**added)
    table = read_table(frame, "y", **options)
    written = table.arguments.replace("frame, label='y'", "X, y", 1)
    return replace(table, arguments=written.replace("groups='groups'", "groups=groups"))
