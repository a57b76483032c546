"""What a right answer survives, and what a student is told about an answer that raises."""

import base64
import json
import sys

import pytest
from margins_instructor.grading.assignment.master import read_master
from margins_instructor.grading.assignment.reading import read_notebook
from margins_instructor.grading.assignment.rebuild import rebuild
from margins_instructor.grading.running.newer_syntax import without_newer_syntax

from tests.coursework.classroom import PROOF, QUIZ, RIGHT, cell, duplicate, insert, stripped
from tests.coursework.running import run_class, submission

SMALLEST = RIGHT["smallest"]
NARROW = RIGHT["narrow"]
DEF = "def smallest_margin(X, y, w):\n    "
LENGTH = "def length(w):\n    return (w @ w) ** 0.5\n"
BODY = "return min(y * (X @ w)) / length(w)"
NEWER = 'print(f"margin {dict(m=1)["m"]}")'
PNG = base64.b64encode(b"\x89PNG and so on").decode()
COLAB = "!pip install -q margins-course\nfrom google.colab import drive\n%cd /content/drive"

KEEPS_ITS_MARKS = {
    "modules": {
        "top": "import sys\nsys.path.append('/content/drive/code')\n%run tools.py",
        "smallest": "from helper import length\nfrom mine.signs import signed\nimport deep.least\n"
        + DEF
        + "return deep.least.least(signed(X, y, w)) / length(w)",
        "narrow": "X_narrow = np.loadtxt('points.csv')\ny_narrow = labels",
        "files": {
            "helper-1.py": "length = None",
            "helper-2.py": LENGTH,
            "signs-1.py": "from other import product\nsigned = lambda X, y, w: y * product(X, w)",
            "work/src/other.py": "product = lambda X, w: X @ w",
            "work/deep/least.py": f"least = min\n{NEWER}",
            "tools (1).py": "labels = [1, -1]",
            "work/points-1.csv": "0.25 0\n-3 1",
        },
    },
    "a module written by a magic": {
        "top": f"%%writefile helper.py\n{LENGTH}",
        "smallest": f"from helper import length\n{DEF}{BODY}",
    },
    "time and capture": {
        "smallest": f"%%time\nimport absent\n{SMALLEST}",
        "narrow": f"\n%%capture out\n%%time\n%matplotlib notebook\n1 / 0\n{NARROW}",
    },
    "timeit and an unknown magic": {
        "smallest": f"%%timeit -n 1\nimport absent\n{SMALLEST}",
        "narrow": f"%%memit\n1 / 0\n{NARROW}",
    },
    "prun and a comment": {
        "smallest": f"%%prun -q\nimport absent\n{SMALLEST}",
        "narrow": f"#@title Mine\n%%time\n1 / 0\n{NARROW}",
    },
    "newer syntax": {
        "smallest": f"%%time\n{LENGTH}{DEF}{NEWER}\n    {BODY}\n{NEWER}",
        "narrow": f"type Rows = list[list[float]]\n%pwd\n{NARROW}",
    },
}
RAISES = {
    "import": {"smallest": f"\n\n%%time\n{DEF}top = 1\n    return cp.norm(w)"},
    "package": {"smallest": f"import absent as ab\n{DEF}return ab.least(X)"},
    "typo": {"smallest": "# Mine\ndef smallest_margin(X, y, w)\n    return 1"},
    "one case": {"smallest": f"{LENGTH}{DEF}assert min(y * (X @ w)) > 0, X\n    {BODY}"},
    "in a module": {
        "smallest": "from helper import smallest_margin",
        "files": {"helper-1.py": f"import numpy as np\n{DEF}return np.linalg.inv(X)"},
    },
    "smuggles": {
        "smallest": DEF + "raise type(f'E{len(X)}', (NameError,), {})(X.shape, name=str(len(X)))",
        "narrow": "X_narrow = [[1 / 0]]",
    },
    "wrong": {"smallest": f"{DEF}return 9\n{NEWER}"},
    "unsaved module": {
        "smallest": "from helper import smallest_margin",
        "files": {"helper.py": "def smallest_margin[T](X: T, y, w):\n    return 9"},
    },
    "unsaved": {"smallest": "def smallest_margin[T](X: T, y, w):\n    return 9"},
}


@pytest.fixture(scope="module")
def results():
    def students(master):
        everyone = KEEPS_ITS_MARKS | RAISES
        work = {name: submission(master, **RIGHT | own) for name, own in everyone.items()}
        colab, merged, retyped = (submission(master, **RIGHT, scale=PROOF)[0] for _ in range(3))
        cell(merged, "smallest-visible")["source"].insert(0, SMALLEST + "\n")
        merged["cells"].remove(cell(merged, "smallest"))
        cell(retyped, "smallest")["cell_type"] = "raw"
        cell(retyped, "scale")["cell_type"] = "code"
        split = submission(master, smallest=SMALLEST, narrow=NARROW.split("\n")[0])[0]
        duplicate(split, "narrow", NARROW.split("\n")[1])
        insert(split, None, "X_narrow = None\nsmallest_margin = 3\nnp = 0")  # names used again
        shapes = {
            "split": split,
            "colab": stripped(insert(colab, "setup", COLAB)),
            "merged": merged,
        }
        return work | {name: (nb, {}) for name, nb in (shapes | {"retyped": retyped}).items()}

    return run_class(QUIZ, students)


def test_right_answers_keep_their_marks_and_errors_are_explained(results):
    for name in results.keys() - RAISES.keys():
        assert (results[name].points, results[name].run.holds) == (7, []), name

    def told(name):
        advice = results[name].advice
        assert advice["smallest-separated"] == advice["smallest-mistakes"]
        return advice["smallest-mistakes"]

    assert told("import") == (
        "Your code raised NameError on line 6 of your cell: return cp.norm(w)\n"
        "The name `cp` is not defined. Did you forget `import cvxpy as cp`?"
    )
    assert "ModuleNotFoundError on line 1 of your cell: import absent as ab" in told("package")
    assert "SyntaxError on line 2 of your cell: def smallest_margin(X, y, w)" in told("typo")
    assert told("in a module") == (
        "Your code raised LinAlgError on line 3 of helper-1.py: return np.linalg.inv(X)"
    )
    assert results["one case"].advice == {
        "smallest-mistakes": "Your code raised AssertionError on line 4 of your cell: assert "
        "min(y * (X @ w)) > 0, X\nHint: A point on the wrong side has a negative margin."
    }
    assert "NameError on line 2" in told("smuggles") and "17" not in told("smuggles")
    assert "ZeroDivisionError on line 1" in results["smuggles"].advice["narrow-margin"]
    for name in "wrong", "typo":
        assert (len(results[name].outcomes), results[name].run.holds) == (3, [])
    assert not results["wrong"].advice

    if sys.version_info < (3, 12):
        assert results["unsaved"].outcomes == {"narrow-margin": "passed"}
        assert "line 1 of helper.py needs" in results["unsaved module"].run.holds[0]
        assert "line 1 of smallest needs a newer Python" in results["unsaved"].run.holds[0]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python reads the syntax")
@pytest.mark.parametrize(
    ("source", "saved", "lost"),
    [
        (f"if a:\n    b\nelif c:\n    {NEWER}\nd", "if a:\n    b\nelif c:\n    pass\nd", []),
        ("a\n@wrap\ndef f[T](x):\n    b\nc", "a\npass\n\n\nc", [3]),
        ('def f():\n\tx = (\nf"{d["a"]}")\n\treturn 1', "def f():\n\tpass\n\n\treturn 1", [2]),
        ("def f(x)\n    return 1", "def f(x)\n    return 1", []),
    ],
)
def test_only_the_statement_in_newer_syntax_is_left_out(source, saved, lost):
    assert without_newer_syntax(source) == (saved, lost)


@pytest.mark.parametrize(
    "pasted",
    [
        f"![image.png](data:image/png;base64,{PNG})",
        f'<img width=9 src="data:image/png;base64,{PNG}">',
    ],
)
def test_a_picture_pasted_in_colab_becomes_an_attachment(pasted):
    master = read_master(QUIZ, "quiz")
    notebook, _ = submission(master, scale=f"See {pasted} here.")
    proof = rebuild(master, *read_notebook(json.dumps(notebook).encode())).steps[-1].cell
    assert proof.source == "See ![](attachment:pasted-1.png) here."
    assert proof.attachments == {"pasted-1.png": {"image/png": PNG}}
