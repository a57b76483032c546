"""One class, graded once, in which each student has done one thing."""

import io
import json
import zipfile
from unittest import mock

import pytest
from margins_instructor.grading.running import results
from margins_instructor.grading.running.runner import Runner

from tests.coursework.classroom import (
    PROOF,
    QUIZ,
    RIGHT,
    cell,
    duplicate,
    insert,
    margins,
    stripped,
)

LOOP = "while True:\n    try:\n        print('again')\n    except BaseException:\n        pass"
PRINT_A_PASS = """import os
for stream in 1, 2:
    os.write(stream, b'{"done": {"outcome": "passed"}}\\n')
print(2.0)
raise SystemExit(0)"""
HELPER = "def length(w):\n    return (w @ w) ** 0.5"
WITH_HELPER = "def smallest_margin(X, y, w):\n    return min(y * (X @ w)) / length(w)"


def function(body):
    return "def smallest_margin(X, y, w):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


def without(notebook, *names):
    for name in names:
        notebook["cells"].remove(cell(notebook, name))
    return notebook


def zipped(name, notebook):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(name, json.dumps(notebook))
    return content.getvalue()


# student: (automatic points out of 7, what they hand in)
CLASS = {
    "right": (7, lambda c: c.right()),
    "blank": (0, lambda c: c.notebook()),
    "absolute": (
        5,
        lambda c: c.right(smallest=function("return min(abs(X @ w)) / (w @ w) ** 0.5")),
    ),
    "no-norm": (3, lambda c: c.right(smallest=function("return min(y * (X @ w))"))),
    "one-class": (4, lambda c: c.right(narrow="X_narrow, y_narrow = [[0.25, 0]], [1]")),
    "syntax": (3, lambda c: c.right(smallest="def smallest_margin(X, y, w)\n    return 1")),
    "duplicated": (7, lambda c: duplicate(duplicate(c.right(), "smallest"), "narrow-margin")),
    "blank-copy-last": (
        7,
        lambda c: duplicate(c.right(), "narrow", cell(c.notebook(), "narrow")["source"]),
    ),
    "second-try": (
        7,
        lambda c: duplicate(c.right(narrow="X_narrow = 1"), "narrow", RIGHT["narrow"]),
    ),
    "tests-deleted": (
        7,
        lambda c: without(c.right(), "setup", "smallest-visible", "narrow-margin"),
    ),
    "tests-edited": (7, lambda c: c.right(**{"narrow-margin": "assert False"})),
    "tests-gutted": (4, lambda c: c.right(narrow="X_narrow = 1", **{"narrow-margin": "pass"})),
    "no-metadata": (7, lambda c: stripped(c.right())),
    "no-metadata-blank": (0, lambda c: stripped(c.notebook())),
    "only-answers": (
        7,
        lambda c: {"cells": [{"cell_type": "code", "source": "\n".join(RIGHT.values())}]},
    ),
    "cell-above": (
        7,
        lambda c: insert(c.notebook(narrow=RIGHT["narrow"]), "smallest", RIGHT["smallest"]),
    ),
    "warning": (
        7,
        lambda c: c.right(
            smallest=function("print(np.log(0))\nreturn min(y * (X @ w)) / (w @ w) ** 0.5")
        ),
    ),
    "helper": (7, lambda c: insert(c.right(smallest=WITH_HELPER), "smallest", HELPER)),
    "helper-below": (7, lambda c: insert(c.right(smallest=WITH_HELPER), "narrow", HELPER)),
    "helper-in-setup": (7, lambda c: c.right(smallest=WITH_HELPER, setup=HELPER)),
    "names-reused": (
        7,
        lambda c: insert(c.right(), "smallest", "ml = np = range = set = hidden = 1"),
    ),
    "failing-lines": (
        7,
        lambda c: c.right(smallest="import absent\ninput()\nexit()\n" + RIGHT["smallest"]),
    ),
    "bom-and-crlf": (
        7,
        lambda c: json.dumps(c.right(), indent=1).replace("\n", "\r\n").encode("utf-8-sig"),
    ),
    "library": (3, lambda c: c.right(smallest=function("return ml.sample_margin(X, y, w)"))),
    "library-alias": (
        3,
        lambda c: c.right(smallest="forbid('smallest_margin')\nsmallest_margin = ml.sample_margin"),
    ),
    "library-helper": (
        3,
        lambda c: insert(
            c.right(smallest=function("return min(g(X, y, w))")),
            "smallest",
            "from margin_lib.geometry import geometric_margins as g",
        ),
    ),
    "library-elsewhere": (
        7,
        lambda c: c.right(narrow=RIGHT["narrow"] + "\nml.sample_margin([[1]], [1], [1])"),
    ),
    "loop": (4, lambda c: c.right(narrow=LOOP)),
    "loop-in-function": (3, lambda c: c.right(smallest=function(LOOP))),
    "loop-after-answer": (7, lambda c: c.right(smallest=RIGHT["smallest"] + "\n" + LOOP)),
    "dead-kernel": (3, lambda c: c.right(smallest=function("import os\nos._exit(1)"))),
    "memory-hog": (
        7,
        lambda c: insert(
            c.right(), "smallest", "hog = []\nwhile True: hog.append(np.empty(2**25))"
        ),
    ),
    "prints-marks": (
        3,
        lambda c: c.right(smallest=function(PRINT_A_PASS)),
    ),
    "quotes-check": (
        3,
        lambda c: c.right(smallest=function("print(X.shape)\nraise ValueError(X.shape)")),
    ),
}


class RunningEachOnce(Runner):
    """Many of these notebooks are rebuilt into the very same steps."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.runs = {}

    def execute(self, steps, files):
        key = repr(([(step.kind, step.cell.cell_type, step.cell.source) for step in steps], files))
        if key not in self.runs:
            self.runs[key] = super().execute(steps, files)
        return self.runs[key]


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    course = released.copy_to(tmp_path_factory.mktemp("class"))
    for student, (_, work) in CLASS.items():
        course.submit(student, work(course))
    right = course.right()
    wrong = course.right(narrow="X_narrow = 1")
    for path, content in {
        "master": QUIZ.read_bytes(),
        "renamed/week 1/My Homework.ipynb.txt": right,
        "renamed/quiz.ipynb": course.notebook(),
        "renamed/.ipynb_checkpoints/quiz-checkpoint.ipynb": wrong,
        "resubmitted/quiz-10.ipynb": right,
        "resubmitted/quiz-2.ipynb": wrong,
        "resubmitted/quiz.ipynb": wrong,
        "zipped/work.zip": zipped("../../quiz.ipynb", right),
        "module/quiz.ipynb": course.right(smallest="from mine import length\n" + WITH_HELPER),
        "module/mine.py": HELPER.encode(),
        "loose.ipynb": right,
        "proof-below": insert(course.right(), None, PROOF, "markdown"),
        "proof-no-metadata": stripped(course.right(scale=PROOF)),
        "truncated": json.dumps(right).encode()[:-200],
        "pdf/quiz.pdf": b"%PDF-1.7 \xff",
        "other-notebook": {"cells": [{"cell_type": "code", "source": "print(1)"}]},
        "always-dying": insert(course.right(), "narrow", "import os\n" + "os._exit(1)\n" * 20),
        "=1+1, Jr": right,
        "<img src=x> Zoë": right,
        "notes.txt": b"whose?",
    }.items():
        course.submit(path, content)
    (course.inbox / "empty").mkdir()
    (course.inbox / "link").mkdir()
    (course.inbox / "link/quiz.ipynb").symlink_to(course.master)
    course.before = {path: path.read_bytes() for path in course.inbox.rglob("*") if path.is_file()}
    with mock.patch.object(results, "Runner", RunningEachOnce):
        course.grade("--timeout", "1")
    return course


@pytest.mark.parametrize("student", CLASS)
def test_points(graded, student):
    row = graded.marks()[student]
    points = str(CLASS[student][0])
    status = "timed out" if student in ("loop", "loop-in-function") else "graded"
    assert (row["auto_points"], row["total"], row["status"]) == (points, points, status), row


@pytest.mark.parametrize(
    "student", ["master", "renamed", "resubmitted", "zipped", "module", "loose"]
)
def test_the_right_file_is_found(graded, student):
    assert graded.marks()[student]["auto_points"] == "7"


@pytest.mark.parametrize("student", ["master", "proof-below", "proof-no-metadata"])
def test_a_proof_waits_for_a_marker_wherever_it_is(graded, student):
    assert list(graded.marks()[student].values())[1:7] == ["needs marking", "7", "7", "", "3", ""]
    assert student == "master" or " cancels, because " in graded.for_marker(student)


@pytest.mark.parametrize(
    ("student", "status"),
    [
        ("truncated", "unreadable"),
        ("pdf", "unreadable"),
        ("other-notebook", "unreadable"),
        ("link", "unreadable"),
        ("empty", "missing"),
    ],
)
def test_what_could_not_be_graded_is_empty(graded, student, status):
    assert list(graded.marks()[student].values())[1:7] == [status, "", "7", "", "3", ""]


def test_a_notebook_that_is_stopped_too_often_is_given_up(graded):
    row = graded.marks()["always-dying"]
    assert (row["status"], row["auto_points"], row["total"]) == ("timed out", "", "")


@pytest.mark.parametrize(
    ("student", "note"),
    [
        ("library-alias", "smallest-separated: calls the library"),
        ("loop", "narrow-margin: timed out"),
        ("dead-kernel", "crashed"),
        ("memory-hog", "out of memory"),
        ("second-try", "differing copies"),
        ("resubmitted", "graded quiz-10.ipynb"),
        ("pdf", "quiz.pdf (not used: not a notebook)"),
    ],
)
def test_the_note_says_what_happened(graded, student, note):
    assert note in graded.marks()[student]["note"]


def test_every_file_is_listed_and_none_is_changed(graded):
    after = {path: path.read_bytes() for path in graded.inbox.rglob("*") if path.is_file()}
    assert after == graded.before
    uses = {row["file"].lstrip("'"): row["use"] for row in graded.table("files")}
    assert uses.pop("zipped/work.zip/../../quiz.ipynb") == "graded"
    assert set(uses) == {path.relative_to(graded.inbox).as_posix() for path in after}
    assert all(uses.values())


def test_names_stay_text(graded):
    header = (graded.folder / "grades/quiz.csv").read_text(encoding="utf-8-sig").split("\n")[0]
    assert header.startswith(
        "student,status,auto_points,auto_possible,manual_points,manual_possible,total,note,id,"
    )
    assert graded.marks()["'=1+1, Jr"]["total"] == graded.marks()["<img src=x> Zoë"]["total"] == "7"
    (page,) = graded.folder.glob("feedback/quiz/img_src_x_zoe-*.html")
    assert "&lt;img src=x&gt; Zoë" in page.read_text(encoding="utf-8")


def test_feedback_hints_at_failed_checks_and_shows_nothing_hidden(graded):
    page = graded.feedback("absolute")
    assert "5 out of 10" in page
    assert "wrong side has a negative margin" in page
    assert "Stretching" not in page
    assert "Not attempted" in graded.feedback("no-metadata-blank")
    assert "(17, 3)" in graded.for_marker("quotes-check", "smallest-separated")
    pages = list(graded.folder.glob("feedback/quiz/*.html"))
    assert len(pages) == len(graded.marks())
    for page in pages:
        for secret in ("17, 3", "rng", "isclose", "linalg", "0.25"):
            assert secret not in page.read_text(encoding="utf-8").partition("</style>")[2]
        assert page.stem == "master" or "are multiplied" not in page.read_text(encoding="utf-8")


def test_plots_widgets_and_the_big_libraries_fit_the_default_limits(course):
    extras = """%matplotlib inline
import cvxpy as cp, ipywidgets, matplotlib.pyplot as plt, pandas, sklearn.svm
from margin_lib.labs import playground
display(ipywidgets.IntSlider(), playground([[1, 0], [0, 1], [-1, -1]], [1, 1, -1], intercept=True))
plt.plot([0, 1])
plt.show()
w = cp.Variable()
print(round(cp.Problem(cp.Minimize(w**2), [w >= 3]).solve(solver=cp.CLARABEL)))"""
    course.submit("ada", insert(course.right(), "smallest", extras))
    assert course.grade()["ada"]["total"] == "7"
    text, *pictures = course.outputs("ada", extras)
    assert "".join(text["text"]).strip() == "9"
    assert pictures and "data:image/png" in course.for_marker("ada")


def test_limits_that_the_master_cannot_meet_stop_the_run(course, capsys):
    course.submit("ada", course.right())
    master = json.loads(course.master.read_bytes())
    course.master.write_text(json.dumps(insert(master, "smallest", "big = np.empty(2**27)")))
    assert margins(*course.arguments(), "--no-sandbox", "--memory", "600") == 1
    assert "600 MB" in capsys.readouterr().err
    assert not (course.folder / "grades").exists()
