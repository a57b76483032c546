"""A student answers lesson 1 on the site, and goes on with it in JupyterLab."""

import json
import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from margin_lib.labs import start_here
from margin_lib.syllabus import LESSONS
from tests.browser import jupyterlab as jl
from tests.browser import website
from tests.browser.answering import check
from tests.browser.website import PHONE, visitor
from tests.servers import POLL

LESSON = "01_margins.html"
WORDS = r"It is <b>not</b> $\|w\|$, a b d d" + "\nA second line."
CODE = "def training_error(X, y, w):\n    return np.mean(functional_margins(X, y, w) <= 0)"
PREFIX = f"margins:{website.PREFIX}:"
REFUSE = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }"


@pytest.fixture
def page(browser, host):
    """On a phone, and without Python."""
    host.broken.append("files.json")
    with visitor(browser, host, **PHONE) as page:
        website.lighten(page)
        page.goto(host.address + LESSON)
        yield page


def press(place, name):
    place.get_by_role("button", name=name).click()


def first(page, kind):
    return page.locator(f".margin-{kind}").first


def answer_everything(page):
    first(page, "predict").get_by_label("Line A").check()
    press(first(page, "predict"), "Check")
    first(page, "words").get_by_role("textbox").fill(WORDS)
    press(first(page, "words"), "Check")
    first(page, "words").get_by_role("checkbox").first.check()
    page.get_by_label("The functional margin", exact=True).fill("-3,0")
    page.get_by_label("The geometric margin", exact=True).fill("-3/sqrt(169)")
    page.get_by_label("Your code for Exercise 2").fill(CODE)
    press(first(page, "exercise"), "Hint")


def expect_the_forms_filled(page, formula):
    expect(first(page, "predict").get_by_label("Line A")).to_be_checked()
    expect(first(page, "predict").get_by_label("Line B")).to_be_disabled()
    expect(first(page, "outcome")).to_contain_text("You predicted: Line A")
    expect(first(page, "words").get_by_role("textbox")).to_have_value(WORDS)
    expect(first(page, "words").get_by_role("checkbox").first).to_be_checked()
    expect(first(page, "preview")).to_contain_text("<b>not</b>")
    expect(first(page, "preview").locator(formula)).to_have_count(1)
    expect(page.locator(".margin-hint:visible")).to_have_count(1)


def download(page):
    with page.expect_download() as file:
        page.locator(".margin-bar").get_by_role("link", name="Download").click()
    name = file.value.suggested_filename
    assert re.fullmatch(r"web-01_margins(-\d+){6}\.ipynb", name)  # or it could replace other work
    return file.value.path().rename(file.value.path().with_name(name))


def test_answers_survive_a_second_tab_a_reload_and_damage(page):
    other = page.context.new_page()
    other.goto(page.url)
    answer_everything(page)
    other.get_by_label("v₁").fill("7")
    damage = {"most-confident": "{", "exercise:thin_cone": '{"typed": 3}', "empty-cone": "4"}
    for key, text in damage.items():
        page.evaluate("([k, v]) => localStorage[k] = v", [f"{PREFIX}answer:01_margins:{key}", text])
    page.reload()
    for tab in page, other:
        expect_the_forms_filled(tab, ".katex")
        expect(tab.get_by_label("Your code for Exercise 2")).to_have_value(CODE)
        expect(tab.get_by_label("The functional margin", exact=True)).to_have_value("-3,0")
        expect(tab.get_by_label("v₁")).to_have_value("7")


def test_a_prediction_keeps_its_meaning_when_the_choices_are_published_in_another_order(page):
    first(page, "predict").get_by_label("Line A").check()
    html = page.request.get(page.url).text()
    swapped = html.replace("Line A", "@@").replace("Line C", "Line A").replace("@@", "Line C")
    page.route(page.url, lambda route: route.fulfill(body=swapped, content_type="text/html"))
    page.reload()
    expect(first(page, "predict").get_by_role("radio").last).to_be_checked()
    expect(first(page, "outcome")).to_contain_text("You predicted: Line A")


def test_an_outcome_waits_for_its_prediction_and_then_fixes_it(page):
    outcome = first(page, "outcome")
    outcome.locator("summary").click()
    expect(outcome.get_by_text("largest geometric margin")).to_be_hidden()
    press(outcome, "Go to the question")
    expect(first(page, "predict")).to_be_in_viewport()
    first(page, "predict").get_by_label("Line C").check()
    outcome.locator("summary").click()
    expect(outcome.locator(".margin-own")).to_contain_text("But B leaves more still")
    expect(first(page, "predict").get_by_label("Line B")).to_be_disabled()


def test_hints_come_one_at_a_time_and_then_one_solution(page):
    exercise = first(page, "exercise")
    for shown in range(exercise.locator(".margin-hint").count()):
        expect(exercise.locator(".margin-hint:visible")).to_have_count(shown)
        expect(exercise.get_by_role("button", name="solution")).to_have_count(0)
        press(exercise, "Hint")
    press(exercise, "Show the solution")
    expect(first(page, "solution")).to_contain_text("geometric = -3 / 13")
    assert "np.mean" not in first(page, "solution").text_content()


def test_if_storage_is_refused_the_page_says_so_and_download_has_the_answers(page):
    page.add_init_script(REFUSE)
    page.reload()
    first(page, "words").get_by_role("textbox").fill(WORDS)
    expect(page.get_by_role("alert")).to_contain_text("not saving your work")
    assert nbformat.read(download(page), 4).metadata.margins_answers["scaling-w"].text == WORDS


def test_the_download_goes_on_in_jupyterlab(page, course, open_notebook):
    answer_everything(page)
    file = download(page)
    path = shutil.copy(file, course / file.name)
    nbformat.validate(nbformat.read(path, 4))
    with open_notebook(path.name) as lab:
        expect_the_forms_filled(lab, "mjx-container")
        jl.run_all(lab)
        expect(lab.locator(".jp-OutputArea-output", has_text="Correct.")).to_have_count(2)

        cells = lab.locator(".jp-Cell").count()
        words = lab.locator(".margin-words textarea").nth(1)
        words.dblclick()
        lab.keyboard.type(WORDS)  # a, b and dd are commands to the notebook
        lab.locator(".margin-predict").nth(1).get_by_text("Classifier B").click()
        lab.keyboard.press("ArrowDown")
        press(first(lab, "hints"), "Hint")
        press(first(lab, "hints"), "Hint")
        press(first(lab, "hints"), "Show the solution")
        expect(first(lab, "solution")).to_contain_text("geometric = -3 / 13")
        expect(first(lab, "solution").locator("mjx-container").first).to_be_visible()
        assert "np.mean" not in first(lab, "solution").text_content()
        expect(lab.locator(".jp-Cell")).to_have_count(cells)
        # With no autosave and no Ctrl+S.
        lab.wait_for_function(f"!{jl.NOTEBOOK}.model.dirty", polling=POLL)

    path = shutil.copy(path, course / "unsolved.ipynb")
    with open_notebook(path.name) as lab:  # and so with a new kernel
        expect(lab.locator(".margin-words textarea").nth(1)).to_have_value(WORDS)
        expect(lab.locator(".margin-outcome").nth(1)).to_contain_text("You predicted: Classifier C")
        expect(first(lab, "hints")).to_contain_text("No solution has been released")


def test_a_copy_without_hints_gets_those_of_the_course(course, open_notebook):
    setup = "from margin_lib.exercises import margins as check"
    jl.write_notebook(course / "older.ipynb", setup, "check.by_hand(1, 2)")
    with open_notebook("older.ipynb") as lab:
        jl.run_all(lab)
        press(lab, "Hint")
        expect(lab.get_by_text("Each point has its own functional margin")).to_be_visible()


def test_code_that_python_cannot_interrupt_is_stopped_and_the_labs_live_on(browser, host):
    with visitor(browser, host, **PHONE) as page:
        website.lighten(page)
        page.clock.install()
        lab, *_ = website.open_live(page, host.address + LESSON)
        form = page.locator(".margin-exercise").nth(1)
        editor = form.get_by_role("textbox")
        editor.fill("")
        editor.press_sequentially("for k in 'a':\nprint(k)\n1 / 0")
        assert check(form).endswith("Line 3: 1 / 0")
        editor.press("Escape")
        editor.press("Tab")
        expect(form.get_by_role("button", name="Check")).to_be_focused()

        editor.fill("import itertools\nsum(itertools.count())")
        editor.press("Shift+Enter")
        before = lab.get_by_role("status").text_content()
        lab.locator("g[data-handle]").first.press("ArrowUp")
        expect(lab.get_by_role("status")).not_to_have_text(before)
        page.clock.fast_forward(10_000)
        expect(form.get_by_role("status")).to_contain_text("Stopped.")
        editor.fill(CODE)
        assert check(form).startswith("Correct.")

        last = page.locator(".margin-exercise").last
        press(last, "Use code")
        last.get_by_role("textbox").fill("print(images.shape, training_error(X, y, [1, 0]) * 3)")
        check(last)
        expect(last.locator(".margin-printed")).to_have_text("(360, 64) 1.0")
        page.goto(host.address)
        expect(first(page, "done")).to_contain_text("Exercises passed: 1 of")


def go_on(page, host, **records):
    """Where the front page leads, after these records are added."""
    page.goto(host.address)
    for key, text in records.items():
        page.evaluate("([k, v]) => localStorage[k] = v", [PREFIX + key, text])
    page.reload()
    offer = first(page, "resume")
    return offer.get_attribute("href").removeprefix(host.address) if offer.is_visible() else None


def done(tasks):
    return {f"{task.kind.value}:{task.name}": "2027-02-01T10:00:00.000Z" for task in tasks}


def test_go_on_leads_to_the_first_thing_that_is_not_done(page, host):
    def visit(name, seconds):
        page.goto(host.address + name)
        page.locator("article h2").nth(1).evaluate("(h) => h.scrollIntoView({behavior: 'instant'})")
        page.clock.fast_forward(1000 * seconds)

    page.clock.install()
    visit("03_perturbations.html", 1)
    assert go_on(page, host) is None
    older = {"lesson": "01_margins", "section": "linear-classifiers", "title": "Linear classifiers"}
    assert go_on(page, host, place=json.dumps(older)) == f"{LESSON}#linear-classifiers"
    visit(LESSON, 60)
    page.goto(host.address + LESSON)
    page.go_back()
    visit("03_perturbations.html", 1)
    assert go_on(page, host) == f"{LESSON}#from-a-score-to-a-distance"

    goal, one, two, *rest = start_here.tasks(LESSONS[0])
    assert go_on(page, host, **done([one])) == f"{LESSON}#goal-{goal.name}"
    assert go_on(page, host, **done([goal])) == f"{LESSON}#exercise-{two.name}"
    assert go_on(page, host, **done([two])) == f"{LESSON}#the-widest-margin"
    assert go_on(page, host, **done(rest)) == LESSONS[1].file.replace(".ipynb", ".html")


def test_every_place_to_go_on_at_is_on_its_page(page, host, site):
    page.goto(host.address)
    for card in page.locator("[data-lesson]").all():
        lesson = json.loads(card.get_attribute("data-lesson"))
        html = (site / f"{lesson['page']}.html").read_text(encoding="utf-8")
        for place in lesson["sections"] + lesson["tasks"]:
            assert f'id="{place["anchor"]}"' in html
