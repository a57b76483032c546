"""Mark a class on the page of `margins mark`, in Chromium, by keyboard."""

import contextlib
import csv
import itertools
import json
import re
import subprocess
import urllib.error
import urllib.request
from dataclasses import asdict
from unittest import mock

import pytest
from margins_instructor.grading.marks.ledger import FILE, Marking, Score
from playwright.sync_api import expect

from tests.browser import axe, jupyterlab
from tests.coursework.classroom import MARGINS, PROOF, cell, insert, require
from tests.coursework.office import pdf, sideways_photo, totals

NAMES = ["Arlo", "Bex", "Cole", "Dunn", "Eze", "Fox"]
ROSTER = "Student,ID,SIS User ID,SIS Login ID,Section,quiz (501)\nPoints Possible,,,,,20.00\n"
ROSTER += "".join(f'"{name}, Al",{n + 11},S{n},u{n},A,\n' for n, name in enumerate(NAMES))
RUBRIC = """It cancels.

Rubric:
- [-1] The norm $\\|cw\\|$ is not worked out.
- [-0.5] It never uses $c > 0$.
"""
MARKUP = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> [a](javascript:1)"
PATIENCE = 30_000  # milliseconds


class Server:
    def __init__(self, office):
        self.office = office
        self.port = 0

    def start(self):
        command = [*MARGINS, "mark", "--course", self.office.folder, "--no-browser"]
        command += ["--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        line = next(line for line in self.process.stdout if "http" in line)
        self.url = line.split()[-1]
        self.origin, self.port, self.token = re.match(r"(.*:(\d+))/\?token=(.*)", self.url).groups()

    def stop(self):
        self.process.kill()
        self.process.communicate()


@contextlib.contextmanager
def serving(office, extra_files=None, count=6):
    master = json.loads(office.master.read_bytes())
    cell(master, "scale")["source"] = RUBRIC
    office.master.write_text(json.dumps(master))
    files = {
        f"{name.lower()}al_{n + 11}_{n + 1}_quiz.ipynb": office.right(scale=f"{PROOF} No. {n + 11}")
        for n, name in enumerate(NAMES[:count])
    }
    office.receive(files | (extra_files or {}), ROSTER)
    server = Server(office)
    server.start()
    try:
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="module")
def browser():
    require(jupyterlab.CHROMIUM, "Chromium")
    expect.set_options(timeout=PATIENCE)
    with jupyterlab.chromium(jupyterlab.SHORT_LIVED) as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    """Each page is another marker's, with no network but the server."""
    pages = []
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(server):
        page = browser.new_page(viewport={"width": 1366, "height": 700})
        page.route(lambda url: not url.startswith(server.origin), refuse)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(server.url)
        expect(page.locator("#who")).to_contain_text(" of ")
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


def student(page):
    """The id that the open answer gives away."""
    return re.search(r"No\. (\d+)", page.locator("#answer").inner_text())[1]


def go_on(page, key="n"):
    before = page.locator("#who").inner_text()
    page.keyboard.press(key)
    expect(page.locator("#who")).not_to_have_text(before)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def imported(office):
    office.refresh()
    with (office.folder / "return/quiz/marks.csv").open(encoding="utf-8-sig") as file:
        return {row["ID"]: float(row["quiz (501)"]) for row in csv.DictReader(file) if row["ID"]}


def test_a_class_is_marked_by_keyboard_through_a_changed_item_and_a_lost_server(office, open_page):
    with serving(office) as server:
        page = open_page(server)
        keys = page.keyboard
        proofs = {}
        expect(page.locator("#question")).to_contain_text("same geometric margins")
        expect(page.locator("#question")).to_contain_text("It cancels.")
        assert page.locator("#answer math").count() == 2
        assert not re.search("|".join(NAMES), page.content(), re.IGNORECASE)

        # Two keys an answer. The second answer has a new mistake, and the third has it too.
        first = student(page)
        keys.press("2")
        go_on(page)
        second = student(page)
        keys.type("a1,5")
        keys.press("Tab")
        keys.type("It divides by $c$ twice.\n")
        expect(page.get_by_label("Mark", exact=True)).to_have_value("1.5")
        go_on(page)
        third = student(page)
        keys.type("43")
        expect(page.get_by_label("Mark", exact=True)).to_have_value("1")
        saved(page)

        # Halfway, the new item proves too harsh.
        page.get_by_label("Edit item 4").press("Enter")
        expect(page.get_by_text("This changes 2 marked answers.")).to_be_visible()
        keys.type("0.25\n")
        points = page.locator(".apply strong")
        expect(points.last).to_have_text("−0.25")
        # In one step, since the list is drawn again when the server answers.
        heights = page.evaluate(
            "[...document.querySelectorAll('.apply strong')].map((each) => each.offsetHeight)"
        )
        assert heights[-1] == heights[0] > 0
        proofs |= {first: 2, second: 2.75, third: 2.25}
        page.get_by_label("List the 2 answers with item 4").press("Enter")
        page.locator("#list-names").press("Space")
        listed = page.locator("#list-dialog li")
        expect(listed.filter(has_text=NAMES[int(second) - 11])).to_contain_text("2.75 / 3")
        expect(listed).to_have_count(2)
        keys.press("Escape")
        go_on(page)

        # A mark that is no mark is refused, and the page does not move on.
        for wrong in ("3/5", "3.5", "-1", "1e0", "two"):
            keys.type(f"m{wrong}\n")
            expect(page.locator("#mark-error")).to_contain_text(f"“{wrong}” is not saved")
            page.locator("#next").press("Enter")
            expect(page.locator("#saved")).to_have_text("Not saved")
            keys.press("Escape")
            expect(page.get_by_label("Mark", exact=True)).to_have_value("")
        keys.type("m2,5")
        keys.press("Tab")
        keys.type("Tab leads to the comment.")
        proofs[student(page)] = 2.5
        page.reload()
        expect(page.locator("#comment")).to_have_value("Tab leads to the comment.")
        go_on(page)
        saved(page)

        assert_the_page_adds_up_as_the_gradebook_does(page, office)
        server.stop()
        proofs[student(page)] = 3
        keys.type("1cWritten with no server.")
        keys.press("Escape")
        expect(page.locator("#trouble")).to_contain_text("Not saved")
        expect(page.locator("#saved")).to_have_text("Not saved")
        with page.expect_event("requestfailed", lambda request: "?page=" in request.url):
            keys.type("n")  # which must fail before the server is back
        assert "no server" not in (office.folder / "private/quiz" / FILE).read_text()
        server.start()
        saved(page)
        assert "Written with no server." in (office.folder / "private/quiz" / FILE).read_text()
        assert list(totals(office.refresh()).values()).count("needs marking") == 1

        # The last mark waits in the browser, even through a reload.
        go_on(page)
        proofs[student(page)] = 2.5 + 1
        server.stop()
        keys.press("3")
        page.get_by_text("Give extra credit").press("Enter")
        keys.type("1\n")
        expect(page.locator("#trouble")).to_contain_text("Not saved: 2 changes")
        page.goto("about:blank")
        server.start()
        page.goto(server.url)
        expect(page.locator("#progress")).to_contain_text("6 of 6 marked")
        saved(page)
    assert imported(office) == {id: 2 * (7 + proof) for id, proof in proofs.items()}
    assert sum("1 of extra credit" in row["note"] for row in office.marks().values()) == 1


def test_two_markers_get_different_answers_and_undo_nothing(office, open_page):
    with serving(office, count=3) as server:
        one = open_page(server)
        other = open_page(server)
        contested = student(one)
        own = student(other)
        assert contested != own
        other.keyboard.press("1")
        go_on(other, "ArrowLeft")
        expect(other.locator("#notice")).to_have_text("Another marker has this answer open.")

        # The second marker's connection is slow to bring news.
        other.route("**/parts/scale?*", lambda route: route.abort())
        one.keyboard.press("2")
        saved(one)
        other.keyboard.type("3cMind the sign.")
        expect(other.locator("#trouble")).to_contain_text("Theirs is 2 of 3")
        expect(one.locator("#comment")).to_have_value("Mind the sign.")
        assert imported(office) == {contested: 18, own: 20}
        other.get_by_text("Use mine").click()
        saved(other)
        expect(one.get_by_label("Mark", exact=True)).to_have_value("2.5")

        # A new upload does not inherit a mark that is given for the one on the screen.
        name = f"{NAMES[int(contested) - 11].lower()}al_{contested}_90_quiz.ipynb"
        office.receive({name: office.right(scale=f"Better. No. {contested}")})
        expect(one.locator("#notice")).to_contain_text("has replaced this work")
        one.keyboard.press("1")
        saved(one)
        assert imported(office) == {own: 20}
        one.reload()
        expect(one.locator("#held")).to_contain_text("This changed after it was marked 3")
        one.keyboard.press("k")
        saved(one)
    assert imported(office) == {contested: 20, own: 20}


POINTS_OF = """async ([scores, rubric]) => {
  const { pointsOf } = await import("/static/scores.js");
  return scores.map((score) => pointsOf(score, rubric));
}"""


def assert_the_page_adds_up_as_the_gradebook_does(page, office):
    """The page has its own copy of the arithmetic, to show a mark while the server is lost."""
    work = office.classwork()
    part = work.parts["scale"]
    rubric = work.rubric(part)
    sheet = next(iter(work.sheets.values()))
    chosen = [ids for n in range(len(rubric) + 1) for ids in itertools.combinations(rubric, n)]
    scores = [
        Score(part.points, ids, typed, deducted)
        for ids, typed, deducted in itertools.product(chosen, [None, 0, 1.1, 3], [0, 0.7, 3])
    ]
    shown = page.evaluate(
        POINTS_OF, [list(map(asdict, scores)), list(map(asdict, rubric.values()))]
    )
    for score, points in zip(scores, shown, strict=True):
        with mock.patch.object(sheet, "marking", return_value=Marking(score)):
            counted = sheet.mark(part, work.ledger).points
        is_in_range = points is not None and 0 <= points <= part.points
        assert counted == (points if is_in_range else None), score


def fetch(url, headers, body=None):
    try:
        return urllib.request.urlopen(urllib.request.Request(url, body, headers))
    except urllib.error.HTTPError as error:
        return error


def test_scans_show_in_place_and_nothing_of_a_students_runs(office, open_page):
    svg = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9' onload='top.ran = 1'/>"
    files = {
        "arloal_11_1_quiz.ipynb": insert(office.right(scale=MARKUP), "narrow", f"# {MARKUP}"),
        "arloal_11_2_a arlo.jpg": sideways_photo(),
        "arloal_11_3_b.pdf": pdf(pages=2),
        "arloal_11_4_c.svg": svg,
        "arloal_11_5_d.html": MARKUP,
        "arloal_11_6_e.docx": b"PK\0\0",
    }
    with serving(office, files, count=0) as server:
        page = open_page(server)
        pictures = page.locator("#answer img")
        expect(pictures).to_have_count(4)
        box = pictures.first.bounding_box()
        assert box["width"] < box["height"] and box["y"] + box["height"] <= 700
        page.keyboard.press("z")
        assert page.locator("#zoom-pane img").bounding_box()["width"] > 2 * box["width"]
        page.keyboard.press("Escape")
        page.keyboard.press("r")
        expect(pictures.first).to_have_js_property("naturalWidth", 2400)
        expect(page.locator("#answer")).to_contain_text("A .docx file was handed in")
        assert page.locator("#answer").inner_text().count("<script>") == 2
        assert "arlo" not in page.locator("main").inner_text().lower()

        page.get_by_label("Question", exact=True).select_option("narrow-margin")
        expect(page.locator("#answer")).to_contain_text("X_narrow = [[0.25, 0]")
        expect(page.locator("#answer")).to_contain_text("The check: passed")
        page.keyboard.type("m1,5\n")
        saved(page)
        assert page.evaluate("window.ran") is None
        assert office.refresh()["Arlo, Al"]["auto_points"] == "5.5"

        token = {"Authorization": f"Bearer {server.token}"}
        names = f"{server.origin}/api/quiz/names"
        assert fetch(names, token).status == 200
        assert fetch(names, token | {"Host": "localhost:9999"}).status == 200  # through ssh
        assert fetch(f"{server.origin}/", {}).status == 403
        for headers in ({}, token | {"Host": "example.org"}, token | {"Origin": "null"}):
            assert fetch(names, headers).status == 403
            assert fetch(f"{server.origin}/api/quiz/parts/scale", headers, b"{}").status == 403
        assert fetch(f"{server.origin}/api/quiz/parts/scale", token, b"[").status == 400
        assert "default-src 'none'" in fetch(server.url, {}).headers["Content-Security-Policy"]
        for file in office.sheet("arloal_11").documents:
            reply = fetch(f"{server.origin}/api/quiz/documents/{file.id}/original", token)
            assert reply.headers["Content-Type"] == "application/octet-stream"
            assert reply.headers["Content-Disposition"].startswith("attachment")

    office.refresh()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for path in ("feedback/quiz/arloal_11.html", "reports/quiz.html"):
        page.goto("about:blank")
        page.set_content((office.folder / path).read_text(encoding="utf-8"))
        assert page.evaluate("[document.documentElement.scrollWidth, window.ran]") == [360, None]


def test_axe_finds_nothing_on_the_marking_page_the_feedback_or_the_report(office, open_page):
    def check(name):
        for theme, width in itertools.product(("light", "dark"), (1366, 360)):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size({"width": width, "height": 700})
            found.extend(f"{name} {theme} {width} {line}" for line in axe.violations(page))

    found = []
    with serving(office, {"arloal_11_2_scan.jpg": sideways_photo()}, count=1) as server:
        page = open_page(server)
        page.keyboard.press("2")
        saved(page)
        check("marking")
    office.refresh()
    for path in ("feedback/quiz/arloal_11.html", "reports/quiz.html"):
        page.goto("about:blank")
        page.set_content((office.folder / path).read_text(encoding="utf-8"))
        check(path)
    assert not found, "\n".join(found)
