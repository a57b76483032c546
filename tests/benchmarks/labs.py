"""Time from input to the painted answer, in real JupyterLab, with the contenders interleaved.

uv run python -m tests.benchmarks.labs playground    # against the baseline and the usual recipe
uv run python -m tests.benchmarks.labs lessons       # every draggable lab against the baseline
"""

import argparse
import random
import tempfile
from functools import partial
from itertools import accumulate
from pathlib import Path
from statistics import median

import numpy as np

from tests.browser import jupyterlab as jl
from tests.labs.driving import every_lab, handles

SAMPLE = """
import numpy as np
X = np.random.default_rng(0).normal(size=(40, 2))
y = np.sign(X.sum(axis=1))
X += 0.4 * y[:, None]
nearest = np.argsort(abs(X.sum(axis=1)))  # so that the point that moves is a support vector
X, y = X[nearest], y[nearest]
"""
BASELINE = '''
import anywidget, traitlets
class Echo(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
        el.innerHTML = '<div data-moves="xy" tabindex="0" data-lm-suppress-shortcuts>0</div>';
        el.firstChild.onmousedown = (event) => event.preventDefault();
        el.firstChild.onkeydown = el.firstChild.onpointermove = (event) => {
            if (!event.key && !event.buttons) return;
            model.set("question", model.get("question") + 1);
            model.save_changes();
        };
        model.on("change:answer", () => { el.firstChild.textContent = model.get("answer"); });
    } }"""
    question = traitlets.Int().tag(sync=True, echo_update=False)
    answer = traitlets.Int().tag(sync=True)
echo = Echo()
traitlets.dlink((echo, "question"), (echo, "answer"))
echo
'''
USUAL = """
import matplotlib.pyplot as plt
from ipywidgets import interact
from sklearn.svm import SVC

@interact(shift=(-0.2, 0.2, 0.02))
def usual(shift=0.0):
    moved = X.copy()
    moved[0, 0] += shift
    model = SVC(kernel="linear", C=1e10).fit(moved, y)
    a, b = np.meshgrid(np.linspace(-4, 4, 50), np.linspace(-4, 4, 50))
    scores = model.decision_function(np.c_[a.ravel(), b.ravel()]).reshape(a.shape)
    with plt.style.context("default"):
        plt.scatter(*moved.T, c=y)
        plt.contour(a, b, scores, levels=[-1, 0, 1], linestyles=["--", "-", "--"])
        plt.show()
"""
PLAYGROUND = "from margin_lib.labs import playground\nplayground(X, y, intercept=True)"

# The clock starts at the next event's own time stamp, and stops after the paint of its answer.
START_THE_CLOCK = """(cell, type) => {
    const plane = cell.querySelector('.margin-plane');
    const image = () => cell.querySelector('.widget-output img');
    const result = () => (image()?.src ?? cell.querySelector('[data-moves]')?.textContent);
    const before = result();
    const answered = () => plane ? plane.ariaBusy === 'false' : result() && result() !== before;
    window.elapsed = (async () => {
        const once = {once: true, capture: true};
        const event = await new Promise((go) => addEventListener(type, go, once));
        await new Promise((go, fail) => {
            const watcher = new MutationObserver(() => answered() && go(watcher.disconnect()));
            watcher.observe(cell, {subtree: true, childList: true, attributes: true});
            setTimeout(fail, 10000, 'The input got no answer.');
        });
        await image()?.decode();
        await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
        return performance.now() - event.timeStamp;
    })();
}"""
OUT_AND_BACK = [1, 1, 1, -1, -1, 1, 1, -1, -1, -1]  # Some handles have room for only three strides.


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", choices=["playground", "lessons"])
    parser.add_argument("--rounds", type=int, default=100, help="inputs of each kind (100)")
    args = parser.parse_args()
    contenders = {"empty widget": BASELINE}
    if args.page == "playground":
        contenders |= {"playground": PLAYGROUND, "interact + SVC + contour": USUAL}
    else:
        for make in every_lab():
            if handles(make()):
                module, name = make.__module__, make.__name__
                label = f"{module.rpartition('.')[2]}.{name}"
                contenders[label] = f"from {module} import {name}\n{name}()"

    with (
        tempfile.TemporaryDirectory() as folder,
        jl.chromium() as browser,
        jl.server(folder) as address,
    ):
        jl.write_notebook(Path(folder, "race.ipynb"), SAMPLE, *contenders.values())
        with jl.notebook(browser, address("race.ipynb")) as page:
            jl.run_all(page)
            outputs = page.locator(".jp-Cell-outputArea").all()[1:]
            cells = dict(zip(contenders, outputs, strict=True))
            report(race(cells, args.rounds))
            if "playground" in cells:
                bursts(page, cells["playground"].locator("[data-handle]").first)


def bursts(page, handle):
    handle.scroll_into_view_if_needed()
    for delay in 0, 100:
        with jl.slow_network(page, delay):
            found = jl.burst(handle)
        print(
            f"Delay {delay} ms: after {found['moves']} moves, settled in {found['settle']:.0f} ms. "
            f"Messages sent meanwhile: {found['messages']}."
        )


def race(cells, rounds):
    """Each contender's median by mouse and by key, over bouts of ten inputs in a random order."""
    rng, times = random.Random(0), {name: {by_mouse: [], by_key: []} for name in cells}
    for _ in range(0, rounds, len(OUT_AND_BACK)):
        for name in rng.sample(list(cells), len(cells)):
            page, handle = cells[name].page, cells[name].locator("[data-moves]").first
            page.bring_to_front()
            if not handle.count():
                handle = cells[name].get_by_role("slider")
            handle.evaluate("node => node.scrollIntoView({block: 'center'})")
            for inputs, found in times[name].items():
                for event, act in inputs(page, handle):
                    cells[name].evaluate(START_THE_CLOCK, event)
                    page.wait_for_timeout(rng.uniform(40, 57))  # any phase of the screen's refresh
                    act()
                    found.append(page.evaluate("window.elapsed"))
    return {name: [median(each) for each in found.values()] for name, found in times.items()}


def arrows(handle):
    if handle.get_attribute("data-moves") == "y":
        return {1: "ArrowDown", -1: "ArrowUp"}
    return {1: "ArrowLeft", -1: "ArrowRight"}


def by_key(page, handle):
    handle.focus()
    page.wait_for_timeout(400)
    for key in map(arrows(handle).get, OUT_AND_BACK):
        yield "keydown", partial(page.keyboard.down, key)
        page.keyboard.up(key)


def by_mouse(page, handle):
    """Drag in strides as long as an arrow key's, so that every move changes the picture."""
    places = []
    for key in arrows(handle).values():
        handle.press(key)
        page.wait_for_timeout(400)
        places.append(np.array(jl.centre(handle)))
    out, home = places
    stride = out - home if (out != home).any() else np.array([5, 0])
    page.mouse.move(*home)
    page.mouse.down()
    page.wait_for_timeout(400)
    for steps in accumulate(OUT_AND_BACK):
        yield "pointermove", partial(page.mouse.move, *(home + steps * stride))
    page.mouse.up()


def report(times):
    print("| Contender | Drag, ms | Drag / baseline | Key, ms | Key / baseline |")
    print("| --- | --: | --: | --: | --: |")
    for name, medians in times.items():
        pairs = zip(medians, times["empty widget"], strict=True)
        print(
            "|", name, *(f"| {time:.0f} | {time / baseline:.2f}" for time, baseline in pairs), "|"
        )
    if "playground" in times:
        drag, key = np.divide(times["interact + SVC + contour"], times["playground"])
        print(f"The playground is {drag:.1f} (drag) and {key:.1f} (key) times as fast as interact.")


if __name__ == "__main__":
    main()
