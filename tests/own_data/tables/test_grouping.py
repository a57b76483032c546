"""An identifier that repeats makes groups, and a feature that repeats does not."""

from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import margin_lib as ml
from tests.own_data.samples import words

DATA = Path(__file__).parents[3] / "notebooks" / "data"
PATIENT, VISIT = np.divmod(np.arange(150), 5)
NAMES = np.array([first + last for first in "ABCDEF" for last in ("da", "na", "ri", "lo", "mu")])
IDS = {
    "numbers": PATIENT + 1,
    "scattered numbers": np.random.default_rng(1).choice(90_000, 30, replace=False)[PATIENT],
    "codes": [f"P{number:03}" for number in PATIENT],
    "names": NAMES[PATIENT],
}


def visits(patient=PATIENT, features=20, seed=0, noise=0.2):
    """Each patient has their own measurements, which say nothing of the label."""
    rng = np.random.default_rng(seed)
    own = rng.normal(size=(patient.max() + 1, features))
    X = own[patient] + noise * rng.normal(size=(len(patient), features))
    ill = patient > patient.max() / 2
    return pd.DataFrame(X).add_prefix("m").assign(ill=ill)


def read(frame, **options):
    return ml.read_table(frame, "ill", **options)


def same_groups(table, expected):
    return np.array_equal(pd.factorize(table.groups)[0], pd.factorize(np.asarray(expected))[0])


def test_noise_is_not_reported_as_a_good_classifier():
    frame = visits().assign(patient=IDS["codes"], ill=PATIENT % 2)
    report = ml.margin_report(frame, label="ill")
    asked = ml.margin_report(frame, label="ill", groups="patient")
    assert report.cross_validation.error == asked.cross_validation.error
    assert report.cross_validation.error.high > 0.5 and "unlikely to be luck" not in words(report)
    assert "30 groups" in words(report) and "groups=False" in words(report)


@pytest.mark.parametrize("name", ["patient", "PatientNo", "mouse", "who", "Akte", "患者"])
@pytest.mark.parametrize("kind", IDS)
def test_whatever_it_is_called_and_in_any_order(name, kind):
    frame = visits().assign(**{name: IDS[kind]})
    for order in frame, frame.sample(frac=0.8, random_state=0):
        table = read(order)
        assert table.grouped_by == name and same_groups(table, PATIENT[order.index])
        assert len(table.feature_names) == 20


@pytest.mark.parametrize("values", [NAMES, np.char.add("M", np.arange(30).astype(str))])
def test_so_few_cases_that_they_could_be_categories(values):
    animal = np.arange(150) // 15
    table = read(visits(animal).assign(tag=values[animal]))
    assert same_groups(table, animal) and len(table.feature_names) == 20


@pytest.mark.parametrize("cases", [4, 6, 9])
@pytest.mark.parametrize("values", [NAMES, np.arange(9), np.char.add("M", list("123456789"))])
def test_fewer_than_ten_cases_under_an_unfamiliar_name(values, cases):
    animal = np.arange(12 * cases) // 12
    table = read(visits(animal).assign(Tier=values[animal]))
    assert same_groups(table, animal) and len(table.feature_names) == 20


SEVERAL_COLUMNS = [
    {"site": PATIENT // 10, "number": PATIENT % 10},
    {"first": NAMES[PATIENT // 5], "surname": NAMES[10 + PATIENT % 5]},
    {"site": NAMES[PATIENT // 15], "ward": PATIENT // 5 % 3, "bed": PATIENT % 5},
]


@pytest.mark.parametrize("columns", SEVERAL_COLUMNS)
@pytest.mark.parametrize("noise", [0.2, 100])  # At 100, only the label marks a patient.
def test_a_case_that_only_several_columns_identify(columns, noise):
    ill = np.random.default_rng(0).permutation(30)[PATIENT] < 15
    frame = visits(noise=noise).assign(visit=VISIT, **columns, ill=ill)
    table = read(frame.sample(frac=1, random_state=0))
    assert same_groups(table, PATIENT[table.rows]) and table.grouped_by == ", ".join(columns)


def test_a_visits_identifier_does_not_hide_a_case_of_two_columns():
    table = read(visits().assign(visit_id=VISIT, **SEVERAL_COLUMNS[0]))
    assert same_groups(table, PATIENT) and len(table.feature_names) == 20


@pytest.mark.parametrize(("cases", "noise"), [(3, 0.2), (6, 100)])
def test_cases_that_look_like_categories_are_no_evidence_of_separability(cases, noise):
    animal = np.arange(60) % cases
    report = ml.margin_report(visits(animal, 5, noise=noise).assign(tag=NAMES[animal]), label="ill")
    assert report.chance.rows == cases and "give groups='tag'" in words(report)
    assert report.separable and "unlikely to be luck" not in words(report)


def test_the_dropped_source_of_the_label_casts_no_doubt():
    target = np.arange(60) % 3
    table = read(visits(target).assign(target=target), drop="target")
    assert table.groups is None and table.possible_groups is None


@pytest.mark.parametrize("levels", [3, 4, 6, 9])
def test_features_that_give_the_label_alone_or_together_make_no_groups(levels):
    rng = np.random.default_rng(levels)
    a, b = rng.integers(levels, size=(2, 300))
    frame = pd.DataFrame(rng.normal(size=(300, 4))).add_prefix("m")
    effects = rng.normal(size=(levels, 4))
    factorial = 0.2 * frame + effects[a] + effects[::-1][b]
    tables = [
        frame.add(3 * (a > 1), axis=0).assign(Insel=NAMES[a], ill=a > 1),
        (0.2 * frame + effects[a]).assign(species=NAMES[a], ill=a > 1),
        frame.assign(a=a, b=b, ill=a + b >= levels),
        frame.assign(a=NAMES[a], b=NAMES[b], ill=(a >= levels / 2) & (b >= levels / 3)),
        factorial.assign(a=NAMES[a], b=NAMES[b], ill=factorial.m0 > factorial.m0.median()),
    ]
    assert [read(table).grouped_by for table in tables] == [""] * len(tables)


@pytest.mark.parametrize("file", ["penguins.csv", "wine.csv"])
def test_the_example_tables_have_no_groups_whatever_the_label_and_the_names(file):
    frame = pd.read_csv(DATA / file).dropna()
    for name, column in frame.items():
        ill = column == column.iloc[-1] if column.nunique() < 4 else column > column.median()
        rest = frame.drop(columns=name)
        table = read(rest.set_axis(NAMES[: rest.shape[1]], axis=1).assign(ill=ill))
        assert table.groups is None and table.possible_groups is None


@pytest.mark.parametrize("name", ["patient", "who"])
def test_dropping_it_or_making_it_the_index_does_not_part_its_rows(name):
    frame = visits().assign(**{name: IDS["codes"]})
    assert same_groups(read(frame, drop=name), PATIENT)
    assert same_groups(read(frame.set_index(name), skip_rows="P000"), PATIENT[5:])


def test_several_identifiers():
    frame = visits().assign(
        row_id=range(150), visit_id=VISIT, site_id=PATIENT % 3, who=IDS["codes"]
    )
    assert read(frame).grouped_by == "who"
    assert same_groups(read(frame.assign(family_id=PATIENT // 2)), PATIENT // 2)
    assert same_groups(read(frame.assign(doctor_id=np.arange(150) % 49)), PATIENT)


def test_a_measurement_that_is_the_same_at_every_visit_stays_a_feature():
    pulse = np.random.default_rng(0).integers(50, 100, 30)[PATIENT]
    table = read(visits().assign(pulse=pulse, who=IDS["codes"]))
    assert table.grouped_by == "who" and "pulse" in table.feature_names


def test_rows_with_no_identifier_are_not_one_patient():
    table = read(visits().assign(patient=np.where(VISIT == 0, np.nan, PATIENT)))
    assert len(set(table.groups)) == 60


def test_too_few_groups_give_no_estimate():
    patient = np.arange(80) // 20
    report = ml.margin_report(visits(patient).assign(patient=patient), label="ill")
    assert report.cross_validation is None and "needs 3 groups of each class" in words(report)


def test_it_can_be_overruled():
    frame = visits().assign(Akte=PATIENT, ward=PATIENT // 5)
    assert read(frame, groups=False).groups is read(frame, keep="Akte").groups is None
    assert same_groups(read(frame, groups="ward"), PATIENT // 5)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("levels", [3, 12, 20])
def test_a_category_or_a_count_that_decides_the_label_is_a_feature(levels, seed):
    rng = np.random.default_rng(seed)
    value = np.sort(rng.integers(levels, size=200))
    frame = pd.DataFrame({"a": rng.normal(size=200), "ill": value >= levels / 2})
    tables = [
        frame.assign(soil=NAMES[value]),
        frame.assign(subject=NAMES[value], ill=rng.random(200) < 0.5),
        frame.assign(rooms=value),
        frame.assign(rooms=value, a=value + 0.05 * frame.a),
        frame.assign(ward=[f"W{each}" for each in value], ill=frame.ill ^ (rng.random(200) < 0.15)),
        pd.concat([frame.assign(beats=rng.integers(500, size=200))] * 3),
    ]
    assert [read(table).grouped_by for table in tables] == [""] * len(tables)


def test_every_column_is_named_as_used_or_left_out():
    notes = {f"note {j}": [f"text {j} {i}" for i in range(20)] for j in range(25)}
    frame = visits(np.arange(20), features=60).assign(**notes, flat=1, ring=2.5, ward=VISIT[:20])
    report = ml.margin_report(frame, label="ill", drop="ring", groups="ward")
    for text in words(report), unescape(report.html()):
        assert all(f"“{name}”" in text or f"'{name}'" in text for name in frame.columns)
