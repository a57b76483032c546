"""Search, as students type."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser import website
from tests.browser.website import PHONE, visitor

RESULTS = ".margin-search li"
FIRST = {
    "SVM": "support vector machine",
    "SVMs": "support vector machine",
    "support vectors": "support vector",
    "Holder": "Hölder’s inequality",
    "hoelder's inequality": "Hölder’s inequality",
    "L2": "ℓp norm",
    "L1 margin": "ℓ₁ margin",
    "regularization": "regularisation",
    "generalization bounds": "generalisation bound",
    "over-parameterized": "overparameterised",
    "what is a kernel?": "kernel",
    "Gram matrices": "Gram matrix",
    "max margin": "maximum margin",
    "iid": "i.i.d.",
    "rademach": "Rademacher complexity",
    "percepton": "perceptron",
}


@pytest.fixture(scope="module")
def search(browser, site):
    with website.served(site) as host, visitor(browser, host, **PHONE) as page:
        host.broken.append("files.json")  # no lab is needed
        website.lighten(page)

        def search(words):
            if "search.html" not in page.url:
                page.goto(f"{host.address}search.html")
            page.get_by_label("Words to search for").fill(words)
            with page.expect_navigation():
                page.keyboard.press("Enter")
            expect(page.get_by_role("status")).to_contain_text(re.compile("result|Nothing"))
            return page.locator(RESULTS)

        yield search


@pytest.mark.parametrize("typed", FIRST)
def test_the_definition_comes_first(search, typed):
    first = search(typed).first
    assert first.locator("a").text_content() == FIRST[typed]
    assert first.locator("small").text_content().startswith("Definition")


@pytest.mark.parametrize("typed", ["L2", "l-infinity"])
def test_a_formula_is_found_by_its_name(search, typed):
    results = search(typed)
    assert results.locator("a[href^='03_']").count()
    assert "ℓ" in "".join(results.locator("mark").all_text_contents())
    assert "\\" not in "".join(results.all_text_contents())


def test_a_formula_keeps_its_meaning_in_a_result(search):
    assert "(1/2)∥w∥<sup>2</sup>" in search("SVM").first.inner_html()
    assert "∥w∥<sub>q</sub>∥δ∥<sub>p</sub>" in search("Hölder").first.inner_html()


def test_the_phrase_comes_before_a_short_form_that_contains_it(search):
    entries = [
        {"address": "a.html", "heading": "Short", "place": "", "text": "Hard-SVM"},
        {"address": "b.html", "heading": "Whole", "place": "", "text": "Two long support vectors"},
    ]
    page = search("SVM").page
    page.route("**/search.json", lambda route: route.fulfill(json=entries), times=1)
    assert search("support vector").locator("a").all_text_contents() == ["Whole", "Short"]


def test_a_result_opens_at_its_section(search):
    link = search("complementary slackness").first.locator("a")
    link.tap()
    expect(link.page.get_by_role("heading", name="the KKT conditions")).to_be_in_viewport()


def test_markup_is_not_found_and_stays_text(search):
    assert search("<img src=x onerror=zzzzqq()> constructor").count() == 0


def test_every_entry_leads_to_a_section_and_none_is_a_spoiler(site):
    text = (site / "search.json").read_text(encoding="utf-8")
    pages = {path.name: path.read_text(encoding="utf-8") for path in site.glob("*.html")}
    for entry in json.loads(text):
        page, anchor = entry["address"].split("#")
        assert f'id="{anchor}"' in pages[page], entry["address"]
    for spoiler in "Hint 1", "Check your prediction", "The points that your answer must make":
        assert spoiler in pages["01_margins.html"]
        assert spoiler not in text
