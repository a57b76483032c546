"""The form of lesson 12, worked through its widgets."""

from html import unescape

import pytest

import margin_lib as ml
from margin_lib.course import notebooks_folder
from margin_lib.own_data import form as form_module
from margin_lib.own_data.form import ReportForm, parse_option
from tests.own_data.samples import words

BIRDS = "wing,ring,kind\n" + "".join(
    f"{i}.5,r{i},{['wren', 'robin', '<b>tit'][i // 4]}\n" for i in range(12)
)


@pytest.fixture
def form(tmp_path):
    """Every test starts from the same report, so its pictures are not drawn. Later ones are."""
    path = tmp_path / "first.csv"
    path.write_text("x,sign\n1,no\n4,yes\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("margin_lib.own_data.report.pictures.draw", lambda report, name: None)
        patch.setattr("margin_lib.scene.still.png", lambda figure: ("", 0))
        return ReportForm(path, label="sign")


def upload(form, text, name="birds.csv", size=None):
    content = text.encode()
    file = {"name": name, "size": size or len(content)}
    form.upload._handle_custom_msg({"asked": 1, "file": file}, [content])


def message(form):
    assert form.report is None and "margin-report" not in form.output.value
    return unescape(form.output.value)


def test_messages_lead_to_a_report(form):
    assert form.report.raw.margin == pytest.approx(1.5)
    upload(form, BIRDS)
    assert "Choose the label column" in message(form) and not form.path.value
    assert form.label.options == ("wing", "ring", "kind")
    form.label.value = "kind"
    assert "3 classes" in message(form) and "<b>" not in form.output.value
    assert form.drawer.selected_index == 0
    form.options["classes"].value = "classes=('wren', ['robin', '<b>tit'])"
    assert form.report.feature_names == ("wing",)
    assert form.report.raw.margin == pytest.approx(0.5) and "birds.csv" in form.output.value

    upload(form, BIRDS.replace("3.5", "2.5"))  # corrected, so the settings stay
    assert form.report.raw.margin == pytest.approx(1)
    form.options["skip_rows"].value = "two"
    assert "whole numbers" in message(form)
    form.options["skip_rows"].value = "4, 5"
    assert form.report.raw.margin == pytest.approx(1.5)

    form.path.value = str(notebooks_folder() / "data" / "wine.csv")
    assert "wine.csv has 14 columns" in message(form)
    assert not any(control.value for control in form.options.values())


def test_the_call_under_an_upload_works_as_printed_and_after_another_upload(form):
    upload(form, "x,z,sign\n1,5,no\n2,9,no\n8,7,yes\n", name="it's.csv")
    form.label.value = "sign"
    form.options["drop"].value = "z"
    assert "Features used: “x”." in words(form.report) and "as asked: 'z'" in words(form.report)
    call = form.report.call
    upload(form, BIRDS)
    assert eval(call, {"ml": ml, "form": form}).raw.margin == pytest.approx(3)


def test_a_repeating_identifier_makes_groups_until_they_are_turned_off(form):
    rows = [f"P{i // 2},{i % 5}.5,{'ab'[i // 2 % 2]}\n" for i in range(12)]
    upload(form, "patient,x,kind\n" + "".join(rows))
    form.label.value = "kind"
    assert form.report.grouped_by == "patient" and "groups=False" in form.output.value
    form.options["groups"].value = "groups=False"
    assert form.report.groups is None and "groups=False" in form.report.call


def test_saving_never_overwrites_and_needs_a_report(form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "first-report-1.html").write_text("mine")
    form.save.click()
    assert (tmp_path / "first-report-1.html").read_text() == "mine"
    assert form.report.html() in (tmp_path / "first-report-2.html").read_text()
    assert "Saved first-report-2.html" in form.saved.value
    form.label.value = None
    assert form.save.disabled and not form.saved.value


def test_a_save_that_fails_says_so(form, tmp_path, monkeypatch):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    form.save.click()
    assert "not saved" in form.saved.value and form.report


def test_layout_options_change_the_list_of_columns(form):
    upload(form, "1:a\n3:b\n")
    assert "separator=" in message(form)
    form.options["separator"].value = ":"
    form.options["header"].value = "false"
    form.label.value = "column B"
    assert form.report.raw.margin == pytest.approx(1)


@pytest.mark.parametrize(
    ("path", "words"),
    [("<i>.csv", "no file <i>.csv"), ("", "Upload a table"), (".", "not of a kind")],
)
def test_a_bad_path(form, path, words):
    form.path.value = path
    assert words in message(form) and not form.label.options


def test_an_upload_that_was_held_back_and_an_empty_one(form):
    upload(form, "", size=11_000_000)
    assert "at most 10 MB" in message(form)
    upload(form, "", name="empty.csv")
    assert "empty.csv is empty" in message(form)


@pytest.mark.parametrize(
    ("error", "words"), [(MemoryError, "failed (MemoryError"), (KeyboardInterrupt, "Stopped")]
)
def test_a_failure_replaces_the_report(form, monkeypatch, error, words):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(form_module, "margin_report", fail)
    form.options["seed"].value = "1"
    assert words in message(form)


@pytest.mark.parametrize(
    ("option", "text", "value"),
    [
        ("drop", "'mass, g'", "mass, g"),
        ("drop", "(a), [b]", ["(a)", "[b]"]),
        ("drop", "(1)", ["(1)"]),
        ("sheet", "2024", "2024"),
        ("keep", "ring, 1.10", ["ring", "1.10"]),
        ("positive", "1.10", "1.10"),
        ("separator", " ", " "),
        ("skip_rows", "skip_rows=[7]", [7]),
        ("header", "header=False", False),
        ("missing_marks", "n.d., -999", ["n.d.", "-999"]),
    ],
)
def test_what_is_typed(option, text, value):
    assert parse_option(option, text) == value
