"""The problem sets, released by the real command and graded in the sandbox."""

import ast
import re
from itertools import product, zip_longest

import nbclient
import nbformat
import pytest

from tests import kernels
from tests.coursework.classroom import margins, stripped
from tests.coursework.running import run_in_turn, sandboxed_runner, submission
from tests.coursework.seeds import ProblemSet

SEED = "0123456789abcdef" * 2  # a wrong answer can be lucky on some seed; a right one needs no luck
AUTOMATIC = {"ps1": 36, "ps2": 35, "ps3": 33, "ps4": 32}


class Release:
    def __init__(self, name, root):
        self.name = name
        self.course = root / "course"
        self.problems = ProblemSet(name)
        self.master = nbformat.read(self.problems.path, 4)
        seed = self.course / "private" / name / "seed"
        seed.parent.mkdir(parents=True)
        seed.write_text(SEED)
        assert margins("release", name, "--course", self.course) == 0
        self.path = self.course / "release" / name / f"{name}.ipynb"


def students(answers):
    """The first student gives the first answer to each problem, and so on."""
    return [
        {name: answer for name, answer in zip(answers, row, strict=True) if answer}
        for row in zip_longest(*answers.values())
    ]


@pytest.fixture(scope="module", params=AUTOMATIC)
def release(request, tmp_path_factory):
    return Release(request.param, tmp_path_factory.mktemp(request.param))


def test_each_answer_earns_what_it_is_worth(release):
    problems = release.problems
    answers = problems.answers
    right = students(answers.RIGHT)
    wrong = students(answers.WRONG)
    work = {f"right{n}": given for n, given in enumerate(right)}
    for number, given in enumerate(wrong):
        work[f"wrong{number}"] = {answer: source for answer, (source, _) in given.items()}
    work["library"] = answers.LIBRARY

    with sandboxed_runner(problems.path, seed=SEED) as runner:
        master = runner.master
        without_metadata = stripped(submission(master, **problems.model)[0])
        notebooks = {name: submission(master, **given)[0] for name, given in work.items()}
        results = run_in_turn(runner, {"model": without_metadata} | notebooks)

    def outcomes(student, answer):
        return {name: results[student].outcomes[name] for name in problems.checks[answer]}

    assert results["model"].points == sum(problems.points.values()) == AUTOMATIC[release.name]
    for number, given in enumerate(right):
        for answer in given:
            assert set(outcomes(f"right{number}", answer).values()) == {"passed"}, given[answer]
    for number, given in enumerate(wrong):
        for answer, (source, points) in given.items():
            found = outcomes(f"wrong{number}", answer)
            assert sum(problems.points[c] for c in found if found[c] == "passed") == points, source
        assert results[f"wrong{number}"].points == sum(points for _, points in given.values())

    source = "\n".join(part.source for part in release.master.cells)
    assert len(answers.LIBRARY) == len(re.findall(r"^forbid\(", source, re.MULTILINE))
    assert results["library"].points == 0
    for answer in answers.LIBRARY:
        assert set(outcomes("library", answer).values()) == {"forbidden"}, answer


@pytest.mark.parametrize("name", AUTOMATIC)
def test_an_array_of_the_wrong_shape_earns_nothing_by_broadcasting(name):
    problems = ProblemSet(name)
    arrays = ["np.empty((0, 1))", "np.empty((0, 1, 1))", "np.linspace(0, 300, 200_001)[:, None]"]
    values = [*arrays, *(f"0.0, {array}" for array in arrays), *(f"{a}, 0.0" for a in arrays)]
    earned = []
    for cell, model in problems.model.items():
        for function, value in product(re.findall(r"(?m)^def (\w+)", model), values):
            source = f"def {function}(*_, **__):\n    return {value}"
            (failed,) = problems.failures(cell, source, [1])
            earned += [(check, value) for check in problems.checks[cell] if check not in failed]
    assert not earned


def test_each_heading_states_the_points_below_it(release):
    stated = []
    found = []
    for part in release.master.cells:
        if heading := re.match(r"## \d+\. .* \((\d+) points\)", part.source):
            stated = [*stated, int(heading[1])]
            found = [*found, 0]
        if points := part.metadata.get("nbgrader", {}).get("points"):
            found[-1] += points
    assert stated == found and sum(found) == 50


def test_the_release_holds_no_solution_check_hint_or_seed(release):
    text = release.path.read_text(encoding="utf-8")
    for secret in SEED, "@hidden", "SOLUTION", "HIDDEN", "Rubric", "blacksquare", "image/png":
        assert secret not in text
    assert not re.search(r"\]\((?!https://)", text), "The copy is read outside the course folder."
    released = nbformat.reads(text, 4)
    for ours, theirs in zip(release.master.cells, released.cells, strict=True):
        role = ours.metadata.get("nbgrader", {})
        if not role:
            assert theirs.source == ours.source
        elif ours.cell_type == "markdown":
            assert theirs.source == "YOUR ANSWER HERE"
        elif role.grade:
            assert re.fullmatch(r"# A hidden check here is worth \d points?\.", theirs.source)
        else:
            assert set(re.findall("#.*", theirs.source)) == {"# YOUR CODE HERE"}
            for node in ast.parse(theirs.source).body:
                (statement,) = getattr(node, "body", [node])
                assert statement.value.value is ...


def test_run_all_on_the_release_says_only_not_attempted(release):
    notebook = nbformat.read(release.path, 4)
    notebook.cells.insert(
        0, nbformat.v4.new_code_cell("import sys; sys.modules['nbgrader'] = None")
    )
    with kernels.forking():
        nbclient.execute(notebook, startup_timeout=300)
    said = "".join(output.text for part in notebook.cells for output in part.get("outputs", []))
    assert len(said.splitlines()) >= len(release.problems.model)
    assert all(line.endswith(": not attempted") for line in said.splitlines())
