"""A report as headings, sentences, tables and captions. All of it is plain text."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from margin_lib.inputs import Array, Indices
from margin_lib.own_data.report.results import Findings
from margin_lib.own_data.report.validation import FEWEST, search_rows
from margin_lib.risk import Estimate
from margin_lib.words import count, name_rows, shortened, some

MOST_DOTS = 2_000
ONE_IN_A_MILLION = 1e-6
BY_CHANCE = 0.05  # Separability that coin tosses achieve this often is weak evidence.
ElementKind = Enum("ElementKind", "TITLE HEADING TEXT CODE NAMES BULLETS GRID PICTURE")


class Element(NamedTuple):
    content: Any  # text, a list of items, a table's rows with the header first, or a caption
    lead: str = ""  # a verdict, which comes first and in bold, or the name of a picture
    kind: ElementKind = ElementKind.TEXT


def elements(report: Findings) -> Iterator[Element]:
    title = f"Margin report on {named(report.name)}" if report.name else "Margin report"
    yield Element(title, kind=ElementKind.TITLE)
    yield from _sample(report)
    for heading, section in {
        "How well does it predict?": _prediction(report),
        "Is it separable?": _separability(report),
        "Where do the rows lie?": _classifier(report),
        "How robust is it?": _robustness(report),
        "How far to trust this": [Element(list(_cautions(report)), kind=ElementKind.BULLETS)],
    }.items():
        if content := list(section):
            yield from (Element(heading, kind=ElementKind.HEADING), *content)
    yield Element(report.call, "To make this report again:", ElementKind.CODE)


def named(text: str) -> str:
    return f"“{shortened(text)}”"


def figures(value: float) -> str:
    """Three significant figures."""
    text = f"{float(f'{value:.3g}'):,.0f}" if 999 < abs(value) < 1e9 else f"{value:z.3g}"
    return text.replace("-", "−")


def bound(value: float, rounding: str = ROUND_FLOOR) -> str:
    """Three figures, rounded in the direction that keeps a guarantee true."""
    return figures(float(Context(3, rounding).create_decimal(f"{value:.9g}")))


def percent(share: float) -> str:
    """A share that is rounded neither to nothing nor to everything."""
    if share in (0, 1):
        return f"{share:.0%}"
    if share > 0.999:
        return "over 99.9%"
    return f"{share:.1%}" if share >= 0.01 else f"{100 * share:.2g}%"


def _estimate(rate: Estimate) -> str:
    limits = f"{percent(rate.low)} to {percent(rate.high)}"
    return f"{percent(rate.value)} (95% confidence interval {limits})"


def _rows(report: Findings, chosen: Indices, most: int = 15) -> str:
    return name_rows([shortened(str(row)) for row in report.rows[chosen]], most)


def _class(report: Findings, sign: int) -> str:
    return named(report.classes[sign > 0]) if report.label else f"class {report.classes[sign > 0]}"


def _sample(report: Findings) -> Iterator[Element]:
    plus, minus = (f"{_class(report, s)} ({count((report.y == s).sum(), 'row')})" for s in (1, -1))
    size = f"{count(len(report.y), 'row')} and {count(len(report.feature_names), 'feature')}"
    if report.label:
        classes = f"The label is {named(report.label)}: +1 is {plus} and −1 is {minus}"
    else:
        classes = f"They are in {plus} and {minus}"
    yield Element(f"{size}. {classes}. {report.numbering}")

    constant = set(report.constant)
    if used := [named(name) for j, name in enumerate(report.feature_names) if j not in constant]:
        yield Element(used, "Features used:", ElementKind.NAMES)
    if constant:
        names = [named(report.feature_names[j]) for j in report.constant]
        yield Element(names, "Constant, and so of no use to a classifier:", ElementKind.NAMES)

    notes = list(report.notes)
    groups = len(np.unique(report.together))
    repeats = f"Rows that repeat an earlier one: {report.repeats:,}."
    if report.grouped_by:
        notes.append(
            f"Rows with the same {named(report.grouped_by)} stay in the same fold. That makes "
            f"{count(groups, 'group')}."
        )
    if report.copies:
        notes.append(f"{repeats} The soft margin and its test leave them out as copies, as asked.")
    elif report.repeats and groups == len(report.y):
        notes.append(f"{repeats} They count as independent. If not, give repeats='copies'.")
    elif report.repeats and not report.grouped_by:
        notes.append(
            f"{repeats} All are used. In case they are copies, identical rows share a fold and the "
            "interval allows for it. If you know that they are independent, give repeats='cases'."
        )
    if notes:
        yield Element(notes, kind=ElementKind.BULLETS)


def _prediction(report: Findings) -> Iterator[Element]:
    if not (result := report.cross_validation):
        unit = "groups" if report.grouped_by else "rows"
        yield Element(
            f"Cross-validation needs {FEWEST} {unit} of each class that can go in different folds, "
            "and a soft margin that double precision can certify in each fold.",
            "This was not measured.",
        )
        return
    y = report.y[result.rows]
    wrong = result.wrong
    plus, minus = (
        f"{wrong[y == s].sum():,} of {(y == s).sum():,} in {_class(report, s)}" for s in (1, -1)
    )
    text = (
        f"On rows that it had not seen, the soft margin made {count(wrong.sum(), 'error')} in "
        f"{len(y):,}, or {_estimate(result.error)}: {plus} and {minus}. Always answering "
        f"{_class(report, 1 if y.sum() >= 0 else -1)} gets {percent(result.baseline)} wrong."
    )
    rate = result.balanced_error if report.weighted else result.error
    baseline = 0.5 if report.weighted else result.baseline
    if rate.high < baseline:
        comparison = "Better"
    elif rate.low > baseline:
        comparison = "Worse"
    else:
        comparison = "Not clearly better"
    verdict = f"{comparison} than always giving the same answer."
    if report.weighted:
        yield Element(
            f"The balanced error, which is the mean of the two classes’ error rates, is "
            f"{_estimate(rate)}. Any constant answer has 50%. The balanced accuracy is "
            f"{percent(1 - rate.value)}. The smaller class has only {percent(result.baseline)} of "
            "the rows, so the fit gives both classes the same total weight. It accepts more errors "
            "in all, in order to find more of that class.",
            verdict,
        )
    yield Element(text, "" if report.weighted else verdict)
    training = len(y) - np.bincount(result.folds).min()
    search = search_rows(report.fit_rows)
    text = (
        f"This is cross-validation in {len(result.C)} folds. Each fold learnt its scaling and its "
        f"penalty (C = {some([*map(figures, sorted({*result.C}))])}) without its test rows."
    )
    if training > search:
        text += f" To save time, it chose C on a random {search:,} rows."
    if training > report.fit_rows:
        text += f" It was fitted to at most {report.fit_rows:,}: to use more, raise fit_rows=."
    yield Element(text)


def _witness_point(report: Findings, witness: Array, sign: int) -> str:
    rows = np.flatnonzero((witness > 0) & (report.y == sign))
    text = f"{_rows(report, rows, 30)} ({_class(report, sign)})"
    return text if len(rows) == 1 else f"a weighted average of {text}"


def _separability(report: Findings) -> Iterator[Element]:
    if report.witness is not None:
        first, second = (_witness_point(report, report.witness, sign) for sign in (1, -1))
        yield Element(
            f"The proof: {first} is the same point, to rounding error, as {second}. No "
            "hyperplane has one point on both sides, so there is no hard margin in any units.",
            "No.",
        )
    elif not report.separable:
        text = "The classes come so close that neither a margin nor an overlap could be certified."
        yield Element(text, "Double precision cannot tell.")
    else:
        yield Element(
            "A hyperplane separates the classes. The maximum margin γ depends on the units, so "
            "compare it with R, the distance from the mean row to the farthest one.",
            "Yes.",
        )
        rows = [["units", "margin γ", "R", "R/γ"]]
        for units, found in ("raw", report.raw), ("standardised", report.standardised):
            if found:
                rows.append([units, *map(figures, (found.margin, found.R, found.ratio))])
            else:
                rows.append([units, "beyond double precision", "", ""])
        yield Element(rows, kind=ElementKind.GRID)


def _classifier(report: Findings) -> Iterator[Element]:
    if not (classifier := report.classifier):
        return
    n = len(report.y)
    margins = classifier.functional_margins
    support = classifier.support
    soft = "class-weighted soft margin" if report.weighted else "soft margin"
    kind = f"{soft} with C = {figures(classifier.C)}" if classifier.C else "hard margin"
    text = f"The classifier shown is the {kind}, on standardised columns."
    if len(classifier.fitted) == report.fit_rows < n and classifier.C:
        text += f" It was fitted on a random {report.fit_rows:,} rows."
    if not classifier.w.any():
        if classifier.b:
            answer = f"calls every row {_class(report, 1 if classifier.b > 0 else -1)}"
        else:
            answer = "gives every row the score 0"
        yield Element(f"{text} It {answer}, so it has no decision boundary.", "w = 0.")
        return
    text += f" It has {count(len(support), 'support vector')}: {_rows(report, support)}."
    if errors := (margins <= 0).sum():
        worst = _rows(report, margins.round(9).argsort(kind="stable")[: min(5, errors)])
        text += f" It gets {errors:,} of all {n:,} rows wrong. Farthest on the wrong side: {worst}."
    yield Element(text)
    caption = (
        f"Left: the decision boundary and its band, in one plane. Discs are {_class(report, 1)} "
        f"and squares are {_class(report, -1)}. Right: every row’s margin. A margin of 0 or less "
        "is an error. Distances are in standard deviations."
    )
    if n > MOST_DOTS:
        caption += f" At most {MOST_DOTS // 2:,} random rows of each class are drawn."
    yield Element(caption, "margins", ElementKind.PICTURE)


def _robustness(report: Findings) -> Iterator[Element]:
    if not (classifier := report.classifier) or not classifier.w.any():
        return
    right = classifier.functional_margins > 0
    length = classifier.radii(2)[right]
    each = classifier.radii(np.inf)[right]
    yield Element(
        "A perturbation smaller than a row’s certified radius cannot make it wrong. Radii are in "
        f"standard deviations. Among correct rows, the least ℓ₂ radius is {bound(length.min())} "
        f"and the median is {bound(np.median(length))}. In the ℓ∞ norm, where all features may "
        f"move that far at once, they are {bound(each.min())} and {bound(np.median(each))}."
    )
    yield Element("Rows still correct after the worst perturbation.", "radii", ElementKind.PICTURE)
    u = classifier.w / np.linalg.norm(classifier.w)
    rows = [["features of largest weight", "weight", "change that flips the median row"]]
    for j in (-np.abs(u).round(9)).argsort(kind="stable")[: min(5, np.count_nonzero(u.round(3)))]:
        weight = f"{u[j]:+.3f}"
        change = np.median(length) * classifier.scale[j] / abs(u[j])
        rows.append([shortened(report.feature_names[j]), weight.replace("-", "−"), figures(change)])
    yield Element(rows, kind=ElementKind.GRID)
    yield Element(
        f"The weights are those of w/‖w‖, and a positive one points to {_class(report, 1)}. Each "
        "change is to that feature alone, in its own units. A category can change only by 1."
    )


def _cautions(report: Findings) -> Iterator[str]:
    chance = report.chance
    tosses = report.chance.coin_tosses
    rows = count(chance.rows, "group" if report.grouped_by else "distinct row")
    if report.possible_groups is not None:
        rows = f"{count(chance.rows, 'set')} of rows that share a label"
    shape = f"With {rows} in {count(chance.rank, 'dimension')}"
    odds = f"at most {bound(tosses, ROUND_CEILING)}"
    if tosses < ONE_IN_A_MILLION:
        odds = "under one in a million"
    if not report.separable:
        yield "Only linear classifiers were tried. A kernel may do better (lesson 11)."
    elif chance.rank == chance.rows - 1:
        yield f"Separability is no evidence here. {shape}, any labels are separable (lesson 10)."
    else:
        weak = chance.separable_shuffles or tosses >= BY_CHANCE
        yield (
            f"Separability is {'weak evidence' if weak else 'unlikely to be luck'} here. {shape}, "
            f"the probability that coin-toss labels are separable is {odds} (lesson 10). Of "
            f"{chance.shuffles} shuffles of the labels, {chance.separable_shuffles} were separable."
        )
    yield "Margins and radii describe these rows only. A new row may be on the wrong side."
    yield "A large weight does not show a cause, and related features share their weight."
    if report.cross_validation:
        caution = (
            "The interval is approximate, and is for new rows from the same source. The error is "
            "too low if you chose the best of many reports, if a column comes from the label, or "
            "if related rows are in different folds."
        )
        if not report.grouped_by:
            caution += " To keep one patient’s rows together, name the patient’s column as groups=."
        yield caution
