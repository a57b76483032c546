"""The published site against its peers, in one run.

uv run python -m tests.benchmarks.website load    # bytes and time, against bare Pyodide with numpy
uv run python -m tests.benchmarks.website checks  # from Check to the reply, for every exercise
uv run python -m tests.benchmarks.website drag    # against JupyterLab and the usual recipe
uv run python -m tests.benchmarks.website labs    # processor time of each lab's frames, in CPython
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from html import escape
from pathlib import Path
from statistics import median

from margins_instructor.publish.site import runtime

from margin_lib import cli, course
from tests.benchmarks import labs as in_jupyter
from tests.browser import answering, website
from tests.browser import jupyterlab as jl
from tests.labs import driving

BARE = """<!DOCTYPE html><script type="module">
new Worker("worker.js", {type: "module"}).onmessage = () => (window.ready = performance.now());
</script>"""
BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide();
await python.loadPackage(new URL("WHEEL", import.meta.url).href);
python.runPython("import numpy");
postMessage("ready");"""
TIME_A_CHECK = f"""async (form) => {{
    const start = performance.now();
    await ({answering.CHECK})(form);
    return performance.now() - start;
}}"""
NOTE_WHEN_LIVE = """addEventListener("margin-host", ({ target }) => {
    if (target.dataset.host === "live") window.ready ??= performance.now();
});"""


@contextmanager
def published(lessons="1"):
    with tempfile.TemporaryDirectory() as folder:
        assert cli.main(["publish", folder, "--lessons", lessons, "--no-solutions"]) == 0
        with website.served(Path(folder, "site")) as host, jl.chromium() as browser:
            yield Path(folder, "site"), host, browser


def add_bare_pyodide(folder):
    """The same Pyodide, and numpy's own wheel, loaded as Pyodide's manual does it."""
    folder.mkdir()
    version, _ = runtime.NPM["pyodide"]
    subprocess.run(["npm", "pack", "--silent", f"pyodide@{version}"], cwd=folder, check=True)
    subprocess.run(["tar", "-xf", f"pyodide-{version}.tgz", "--strip=1"], cwd=folder, check=True)
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    subprocess.run([*pip, *runtime.PLATFORM, runtime.WHEELS[0]], cwd=folder, check=True)
    [wheel] = folder.glob("*.whl")
    (folder / "index.html").write_text(BARE)
    (folder / "worker.js").write_text(BARE_WORKER.replace("WHEEL", wheel.name))


def first_visits(browser, pages, rounds):
    """For each of {name: (host, path)}: the seconds until a lab is live, and the MB sent."""
    seconds, sizes = {name: [] for name in pages}, {}
    for turn in range(rounds):
        for name in random.Random(turn).sample(list(pages), len(pages)):
            host, path = pages[name]
            host.sent.clear()
            with website.visitor(browser, host) as page:
                page.add_init_script(NOTE_WHEN_LIVE)
                page.goto(host.address + path)
                ready = page.wait_for_function("window.ready", polling=200).json_value()
                if turn == 0:
                    if page.locator(".margin-exercise").count():
                        answer_one_of_each(page)
                    sizes[name] = sum(size for _, size in host.sent) / 1e6
            seconds[name].append(ready / 1000)
    return seconds, sizes


def answer_one_of_each(page):
    """So that the visit fetches all that answering can need."""
    page.locator(".margin-words textarea").first.fill("$w$")
    page.locator(".margin-preview .katex").wait_for()
    answering.check(page.locator(".margin-exercise").first)


def checks(rounds=1):
    """Each page is a new visit, so each time is that of the student's first answer there."""
    times = []
    with published("all") as (_, host, browser), website.visitor(browser, host) as page:
        for path in course.lessons() * rounds:
            website.open_live(page, f"{host.address}{path.stem}.html")
            for place, exercise in enumerate(answering.exercises(path)):
                form = page.locator(".margin-exercise").nth(place).element_handle()
                form.query_selector(".margin-main").focus()  # which imports the check
                answering.check(form)  # untouched, to wait for Python
                for kind, answer in answering.answers(exercise).items():
                    answering.enter(form, exercise, answer)
                    times.append((form.evaluate(TIME_A_CHECK), exercise.name, kind))
    print(f"{len(times)} checks, with a median of {median(each[0] for each in times):.0f} ms.")
    print("| The slowest | Answer | ms |\n| --- | --- | --: |")
    for taken, name, kind in sorted(times, reverse=True)[:8]:
        print(f"| `{name}` | {kind} | {taken:.0f} |")


def load(rounds=5):
    pages = {"bare Pyodide with numpy": "bare/", "front page": "", "lesson 1": "01_margins.html"}
    with published() as (site, host, browser):
        add_bare_pyodide(site / "bare")
        seconds, sizes = first_visits(browser, {n: (host, p) for n, p in pages.items()}, rounds)
    bare = median(seconds["bare Pyodide with numpy"])
    print("| First visit | MB | Seconds | Time / bare |\n| --- | --: | --: | --: |")
    for name, each in seconds.items():
        print(f"| {name} | {sizes[name]:.1f} | {median(each):.1f} | {median(each) / bare:.2f} |")


def drag(rounds=100):
    """The front page, with the 40 points of the notebook's contenders in its playground."""
    notebook = {"JupyterLab": in_jupyter.PLAYGROUND, "interact + SVC + contour": in_jupyter.USUAL}
    program = escape(in_jupyter.SAMPLE + in_jupyter.PLAYGROUND)
    with (
        published() as (site, host, browser),
        tempfile.TemporaryDirectory() as folder,
        jl.server(folder) as address,
    ):
        before, _, after = (site / "index.html").read_text("utf-8").partition('data-program="')
        after = after.partition('"')[2]
        (site / "index.html").write_text(f'{before}data-program="{program}"{after}', "utf-8")
        jl.write_notebook(Path(folder, "race.ipynb"), in_jupyter.SAMPLE, *notebook.values())
        with (
            jl.notebook(browser, address("race.ipynb")) as jupyter,
            website.visitor(browser, host, viewport=jupyter.viewport_size) as page,
        ):
            jl.run_all(jupyter)
            cells = [*website.open_live(page, host.address)]
            cells += jupyter.locator(".jp-Cell-outputArea").all()[1:]
            times = in_jupyter.race(dict(zip(["site", *notebook], cells, strict=True)), rounds)
    print("| Contender | Drag, ms | Drag / site | Key, ms | Key / site |")
    print("| --- | --: | --: | --: | --: |")
    for name, medians in times.items():
        pairs = zip(medians, times["site"], strict=True)
        print("|", name, *(f"| {each:.0f} | {each / own:.2f}" for each, own in pairs), "|")


def milliseconds(action, *arguments):
    start = time.process_time()
    result = action(*arguments)
    return 1000 * (time.process_time() - start), result


def frames(lab, rounds):
    """The cost of each frame, as handles go to random places and controls to random values."""
    rng = random.Random(0)
    for _ in range(rounds):
        for handle, axes in driving.handles(lab)[:1]:
            to = rng.uniform(*axes.xlim), rng.uniform(*axes.ylim)
            yield milliseconds(driving.move, lab, handle, axes, to)[0]
        for control in driving.controls(lab).values():
            if hasattr(control, "values"):
                event = control.event | {"index": rng.randrange(len(control.values))}
            elif control.type == "play":
                event = control.event
            else:
                continue
            yield milliseconds(lab.answer, [event | {"serial": lab.frame["answered"] + 1}])[0]


def labs(rounds=20):
    rows = []
    for make in driving.every_lab():
        start, lab = milliseconds(make)
        costs = list(frames(lab, rounds))
        rows.append((median(costs), max(costs), start, lab.name))
    print("| Lab | Median frame, ms | Slowest frame, ms | Start, ms |\n| --- | --: | --: | --: |")
    for usual, worst, start, name in sorted(rows, reverse=True):
        print(f"| `{name}` | {usual:.1f} | {worst:.0f} | {start:.0f} |")


if __name__ == "__main__":
    modes = {mode.__name__: mode for mode in (load, checks, drag, labs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("--rounds", type=int)
    options = {name: value for name, value in vars(parser.parse_args()).items() if value}
    modes[options.pop("mode")](**options)
