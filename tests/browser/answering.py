"""Answer an exercise on the site, and work out without the site's code what CPython replies."""

import contextlib
import io
from importlib import import_module

import numpy as np

from margin_lib.exercises import markup
from tests.exercises import solved

WARM_UP = {"start_here.warm_up": "length = 5"}  # the opening page has no solutions
ARBITRARY = 0.375

# These work inside the page, since a few hundred boxes would take Playwright a minute.
TYPE = """(box, text) => {
    box.value = text;
    box.dispatchEvent(new InputEvent("input", { bubbles: true }));
}"""
FILL_THE_BOXES = f"""(form, fields) => fields.forEach((texts, place) => {{
    const group = form.querySelectorAll("fieldset")[place];
    const boxes = () => [...group.querySelectorAll("input")];
    if (boxes()[0].type === "checkbox") {{
        const wrong = boxes().filter((tick) => tick.checked !== texts.includes(tick.value));
        return wrong.forEach((tick) => tick.click());
    }}
    const [add, remove] = group.querySelectorAll("button");
    for (let presses = 0; boxes().length !== texts.length; presses++) {{
        if (presses > 99) throw new Error("The boxes cannot hold this answer.");
        (boxes().length < texts.length ? add : remove).click();
    }}
    boxes().forEach((box, k) => box.readOnly || ({TYPE})(box, texts[k]));
}})"""
CHECK = """(form) => new Promise((done) => {
    form.querySelector(".margin-main").click();
    new MutationObserver(() => done(form.querySelector("[role=status]").textContent))
        .observe(form, { attributeFilter: ["aria-busy"] });
})"""


def exercises(path):
    return markup.exercises(solved.cells(path))


def answers(exercise):
    """A wrong answer and the model one. Each is code, or for boxes {variable: its value}."""
    code = WARM_UP.get(exercise.name) or solved.solution_code(exercise.name)
    if not exercise.fields:
        return {"wrong": exercise.starter.replace("...", str(ARBITRARY)), "model": code}
    names = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(code, names)
    model = {field.name: np.asarray(names[field.name]).tolist() for field in exercise.fields}
    wrong = {field.name: spoil(field, model[field.name]) for field in exercise.fields}
    return {"wrong": wrong, "model": model}


def spoil(field, value):
    if field.ticks:
        return [claim for claim in range(1, field.ticks + 1) if claim not in value]
    given = np.array(field.rows) != ""
    if not given.any():
        return np.full(np.shape(value), ARBITRARY).tolist()
    return np.where(given.reshape(np.shape(value)), value, ARBITRARY).tolist()


def in_cpython(exercise, answer):
    names = {"check": import_module(f"margin_lib.exercises.{exercise.name.split('.')[0]}")}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(exercise.starter if exercise.fields else answer, names)
        return repr(eval(exercise.call, names | (answer if exercise.fields else {})))


def enter(form, exercise, answer):
    if exercise.fields:
        values = [np.ravel(answer[field.name]).tolist() for field in exercise.fields]
        form.evaluate(FILL_THE_BOXES, [list(map(repr, each)) for each in values])
    else:
        form.wait_for_selector("textarea", state="attached").evaluate(TYPE, answer)


def check(form):
    """Press Check, and return the reply."""
    return form.evaluate(CHECK)
