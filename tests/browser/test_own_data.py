"""Lesson 12 with a table of one's own: upload it, choose the label, read the report."""

from playwright.sync_api import expect

from tests.browser.jupyterlab import NOTEBOOK, evaluate, run_all
from tests.own_data.samples import passengers

LESSON = "12_your_own_data.ipynb"
# The classes are 3.5 apart, so the margin is 1.75.
BIRDS = "<b>wing</b> $x^$;ring;$kind$\n" + "".join(
    f"{wing};r{i};{'翼 wren' if i < 4 else '<i>robin'}\n"
    for i, wing in enumerate(["1,0", "2,0", "2,5", "3,0", "6,5", "7,0", "8,0", "9,5"])
)


def upload(page, path, content):
    path.write_bytes(content)
    with page.expect_file_chooser() as chooser:
        page.locator(".widget-upload").click()
    chooser.value.set_files(path)


def enter(box, text):
    box.fill(text)
    box.press("Enter")


def test_from_an_upload_to_its_report(open_notebook, tmp_path):
    with open_notebook(LESSON) as page:
        reports = page.locator(".margin-report:visible")
        expect(reports.first).to_contain_text("wine.csv")
        run_all(page)
        form = page.locator(".margin-form")
        expect(form).to_contain_text("Margin report on “wine.csv”")
        expect(reports).to_have_count(1)

        # Sent whole, this would cut the connection and leave the button dead.
        large = BIRDS.encode() + b"\n" * 11_000_000
        upload(page, tmp_path / "large.csv", large)
        expect(form.get_by_role("alert")).to_contain_text("at most 10 MB")
        expect(reports).to_have_count(0)

        upload(page, tmp_path / "birds.csv", b"")
        expect(form.get_by_role("alert")).to_contain_text("birds.csv is empty")
        upload(page, tmp_path / "birds.csv", BIRDS.encode())
        expect(form.get_by_role("status")).to_contain_text("birds.csv has 3 columns")
        form.get_by_label("Label column").select_option(index=2)
        expect(reports).to_contain_text("Left out, as free text or codes: 'ring'")
        expect(reports).to_contain_text("The label is “$kind$”: +1 is “翼 wren” (4 rows)")
        expect(reports).to_contain_text("−1 is “<i>robin”")
        expect(reports.get_by_role("row", name="raw")).to_contain_text("1.75")
        expect(reports).to_contain_text("rows 5, 6.")
        expect(reports.get_by_role("cell", name="<b>wing</b> $x^$")).to_be_visible()
        expect(form.locator("mjx-container")).to_have_count(0)
        expect(reports.locator("img:visible")).to_have_count(2)
        assert evaluate(page, "round(form.report.raw.margin, 6)") == "1.75"

        # Shown as a cell's output, the names meet MathJax.
        page.evaluate(f"{NOTEBOOK}.model.sharedModel.getCell(2).setSource('form.report')")
        page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = 2")
        page.evaluate("window.jupyterapp.commands.execute('notebook:run-cell')")
        expect(form).to_have_count(0)
        expect(reports.first).to_contain_text("The label is “$kind$”")
        expect(reports.get_by_role("cell", name="<b>wing</b> $x^$")).to_be_visible()
        expect(page.locator(".jp-OutputArea mjx-container")).to_have_count(0)


def test_a_table_with_an_id_a_category_and_gaps_ends_in_a_saved_report(
    open_notebook, browser, course, tmp_path
):
    with open_notebook(LESSON) as page:
        run_all(page)
        form, reports = page.locator(".margin-form"), page.locator(".margin-report:visible")
        save = form.get_by_role("button", name="Save report")
        upload(page, tmp_path / "ship.csv", passengers().to_csv(index=False).encode())
        expect(form.get_by_role("status")).to_contain_text("ship.csv has 10 columns")
        form.get_by_label("Label column").select_option("Survived")
        expect(form.get_by_role("alert")).to_contain_text("'Age' (24 rows)")
        expect(form.get_by_role("alert")).to_be_in_viewport(ratio=0.9)
        expect(save).to_be_disabled()
        form.get_by_label("missing=").select_option("drop")
        expect(reports).to_contain_text("Left out, as identifiers: 'PassengerId'")
        for number in 1, 2:
            save.click()
            expect(form.get_by_role("status")).to_contain_text(f"ship-report-{number}.html")
        run_all(page)
        expect(form).not_to_contain_text("ship-report-2.html")  # so this is the new form
        expect(reports).to_contain_text("216 rows and 8 features")
        assert evaluate(page, "len(eval(form.report.call).y)") == "216"
        assert "PassengerId" not in page.evaluate(
            f"JSON.stringify({NOTEBOOK}.model.toJSON().cells)"
        )

    with browser.new_page() as page:
        page.goto((course / "ship-report-1.html").as_uri())
        expect(page.locator("body")).to_contain_text("216 rows and 8 features")
        expect(page.get_by_role("cell", name="Sex = male")).to_be_visible()
        expect(page.locator("code")).to_have_text(
            "ml.margin_report(form.uploads['ship.csv'], name='ship.csv', label='Survived', "
            "missing='drop', seed=0)"
        )
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True, True]


def test_a_path_and_then_a_kernel_that_has_gone(open_notebook, course):
    (course / "mine.csv").write_text("x,sign\n1,no\n4,yes\n")
    with open_notebook(LESSON) as page:
        run_all(page)
        form, reports = page.locator(".margin-form"), page.locator(".margin-report:visible")
        enter(form.get_by_label("or path"), "mine.csv")
        expect(form.get_by_role("status")).to_contain_text("mine.csv has 2 columns")
        form.get_by_label("Label column").select_option(index=1)
        expect(reports).to_contain_text("Margin report on “mine.csv”")

        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        form.get_by_label("Label column").select_option(index=0)
        expect(reports).to_have_count(0)
