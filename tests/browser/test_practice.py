"""Practice as a student uses it, on the site and in JupyterLab."""

import re
from functools import cache, partial
from html import escape
from urllib.parse import unquote

from playwright.sync_api import expect

from margin_lib.practice import machine, subjects
from tests.browser import jupyterlab as jl
from tests.browser.website import PHONE, UNTIL_IDLE, lighten, visitor
from tests.practice.students import right, wrong

SECOND = subjects.lessons()[1]
REFUSE_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('full'); }"
# One round trip for each step, since there are hundreds. It returns what the page then shows.
STEP = f"""async (form, [given, label]) => {{
  form.querySelectorAll("fieldset").forEach((fieldset, part) => {{
    if (given) fieldset.querySelectorAll("input").forEach((input, box) => {{
      if (input.type === "text") input.value = given[part][box];
      else if (given[part].includes(input.value)) input.click();
    }});
  }});
  [...form.querySelectorAll("button")].find((button) => button.textContent.match(label)).click();
  await new Promise((done) => setTimeout(done));
  await ({UNTIL_IDLE})(form);
  const reply = form.querySelector("[role=status]");
  return {{
    ...form.dataset,
    status: reply.dataset.status,
    misconceptions: reply.querySelectorAll(".margin-misconception").length,
    link: reply.querySelector("a")?.href,
    isTypeset: !form.querySelector(".katex-error") && !form.textContent.includes("$"),
    fits: form.scrollWidth <= form.clientWidth,
  }};
}}"""


@cache
def text_of(path):
    return path.read_text(encoding="utf-8")


def question_in(form):
    expect(form).to_have_attribute("data-seed", re.compile(r"\d"))
    name, seed = form.get_attribute("data-template"), form.get_attribute("data-seed")
    return machine.version(name, int(seed)).question


def enter(form, given):
    for fieldset, texts in zip(form.locator("fieldset").all(), given, strict=True):
        for box, field in enumerate(fieldset.locator("input").all()):
            if field.get_attribute("type") == "text":
                field.fill(texts[box])
            else:
                field.set_checked(field.get_attribute("value") in texts)


def press(form, name):
    form.get_by_role("button", name=name, exact=True).click()


def settled(page, address):
    page.goto(address)
    form = page.locator(".margin-question")
    expect(form).to_have_attribute("aria-busy", "false", timeout=jl.PATIENCE * 1000)
    return form


def test_one_question_of_every_template_is_answered_wrongly_and_rightly(browser, host, site):
    numbers = ",".join(str(lesson.number) for lesson in subjects.lessons())
    answered = []
    with visitor(browser, host, **PHONE) as page:
        lighten(page)
        for address in f"practice.html#Lesson-{numbers}", "prerequisites.html":
            form = settled(page, host.address + address)
            expect(form.locator(".katex").first).to_be_visible()
            step = partial(form.element_handle().evaluate, STEP)
            shown = form.evaluate("form => ({ ...form.dataset })")
            while name := shown["template"]:
                question = machine.version(name, int(shown["seed"])).question
                missed = step([wrong(question), "Check"])
                assert missed["status"] == "not-yet", shown
                assert missed["misconceptions"] == sum(bool(p.mistakes) for p in question.parts)
                assert missed["isTypeset"] and missed["fits"], shown
                file, anchor = unquote(missed["link"]).rpartition("/")[2].split("#")
                assert f'id="{escape(anchor)}"' in text_of(site / file), name

                shown = step([None, "Another like this"])
                another = machine.version(name, int(shown["seed"])).question
                assert another.wording != question.wording
                assert step([right(another), "Check"])["status"] == "correct", shown
                answered.append(name)
                shown = step([None, "Next question|Finish"])
        expect(form).to_contain_text("You are ready")
    everything = (*subjects.lessons(), subjects.PREREQUISITES)
    assert sorted(answered) == sorted(t.name for each in everything for t in each.templates)


def test_a_question_comes_before_python_and_no_answer_is_lost(browser, host):
    with visitor(browser, host) as page:
        lighten(page)
        host.broken.append("files.json")
        page.goto(f"{host.address}{SECOND.file.replace('.ipynb', '.html')}")
        page.get_by_role("link", name="Practise this lesson").click()
        form = page.locator(".margin-question")
        question = question_in(form)
        assert question.name.startswith(f"{SECOND.topic}.")
        expect(form).to_be_in_viewport()
        enter(form, right(question))
        press(form, "Check")
        expect(form.get_by_role("status")).to_contain_text("Python could not be loaded")

        host.missing.clear()
        host.broken.clear()
        page.reload()
        press(form, "Check")
        expect(form.get_by_role("status")).to_contain_text("Python")
        expect(form.get_by_role("status")).to_contain_text("Correct", timeout=jl.PATIENCE * 1000)

        # Another tab has the record, and the next question of the review, with no Python at all.
        page.wait_for_function("Object.keys(localStorage).join().includes('practice-opening')")
        host.broken.append("files.json")
        other = page.context.new_page()
        other.goto(f"{host.address}practice.html")
        assert question_in(other.locator(".margin-question")).name == SECOND.templates[1].name


def test_practice_goes_on_where_storage_is_refused(browser, host):
    with visitor(browser, host) as page:
        page.add_init_script(REFUSE_STORAGE)
        form = settled(page, f"{host.address}practice.html")
        form.locator("[type=text]").first.fill("<img src=x> $1$")
        press(form, "Check")
        expect(form.get_by_role("status")).to_contain_text("Not marked yet")
        press(form, "Show the answer")
        expect(page.get_by_role("alert")).to_contain_text("not saving")
        expect(page.locator(".margin-practice-key")).to_contain_text("1 due")

        page.get_by_role("checkbox", name=SECOND.title).check()
        page.get_by_role("button", name="Practise the ticked lessons").click()
        expect(form).to_have_attribute("data-template", SECOND.templates[0].name)
        assert page.url.endswith(f"#Lesson-{SECOND.number}")


def test_a_lesson_leads_to_its_practice_in_jupyterlab_and_back(open_window):
    with open_window(SECOND.file, viewport={"width": 1280, "height": 720}) as page:
        page.get_by_role("link", name="Practise this lesson").click()
        heading = page.get_by_role("heading", name=re.compile(rf"^Lesson {SECOND.number}\b"))
        expect(heading).to_be_in_viewport()
        jl.wait_for_kernel(page)
        code = page.get_by_text(f"practice.lessons({SECOND.number})")
        code.evaluate("(code) => code.scrollIntoView({block: 'end'})")
        code.click()
        page.keyboard.press("Shift+Enter")
        form = page.locator(".margin-question")
        question = question_in(form)
        expect(form.locator("mjx-container").first).to_be_visible()
        expect(page.locator(".margin-practice-header")).to_be_in_viewport()
        enter(form, wrong(question))

        code.click()
        page.keyboard.press("Shift+Enter")  # running the cell again loses nothing
        jl.wait_for_kernel(page)
        assert question_in(form).wording == question.wording
        press(form, "Check")
        expect(form.get_by_role("status")).to_contain_text("Not right")
        form.get_by_role("link", name=question.section).click()
        expect(page.get_by_role("heading", name=question.section).first).to_be_in_viewport()
