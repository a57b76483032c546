"""Run notebooks as Colab would, in another environment. .ci/colab makes that, and calls this.

python -m scripts.like_colab PYTHON [PART_OF_A_NAME ...]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from margins_instructor import PROBLEM_SETS, colab
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from margin_lib import cli
from margin_lib.exercises.verdict import Status
from tests.browser.website import served

PRETEND = 'import sys, types; sys.modules["google.colab"] = types.ModuleType("google.colab")'


def installed(python: str) -> set[str]:
    command = [python, "-I", "-m", "pip", "list", "--format=freeze"]
    return set(subprocess.check_output(command, text=True).split())


def use_kernel(python: str, folder: Path) -> None:
    spec = {
        "argv": [python, "-Xfrozen_modules=off", "-m", "ipykernel", "-f", "{connection_file}"],
        "display_name": "Colab",
    }
    (folder / "kernels/colab").mkdir(parents=True)
    (folder / "kernels/colab/kernel.json").write_text(json.dumps(spec))
    os.environ["JUPYTER_PATH"] = str(folder)


def problem(notebook: nbformat.NotebookNode) -> str:
    """What went wrong when the notebook was run, if anything did."""
    notebook.cells.insert(0, nbformat.v4.new_code_cell(PRETEND))
    with tempfile.TemporaryDirectory() as empty:
        resources = {"metadata": {"path": empty}}
        try:
            NotebookClient(notebook, kernel_name="colab", resources=resources).execute()
        except CellExecutionError as error:
            return str(error)
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    texts = (each.get("text") or each.get("data", {}).get("text/plain", "") for each in outputs)
    return "\n".join(
        text for text in texts if text.startswith(Status.NOT_YET) or ": not yet." in text
    )


def main(python: str, *wanted: str) -> int:
    before = installed(python)
    failures = 0
    with tempfile.TemporaryDirectory() as scratch, served(Path(scratch, "site")) as host:
        use_kernel(python, Path(scratch))
        if cli.main(["publish", scratch, "--solutions", "all", "--url", host.address]):
            return 1
        for path in [
            *sorted(PROBLEM_SETS.glob("*.ipynb")),
            *sorted(Path(scratch, "course").rglob("*.ipynb")),
        ]:
            if wanted and not any(part in path.as_posix() for part in wanted):
                continue
            notebook = nbformat.read(path, as_version=4)
            if path.parent == PROBLEM_SETS:  # a master, so that right answers are run too
                notebook = colab.with_cell(notebook, host.address.rstrip("/"))
            found = problem(notebook)
            failures += bool(found)
            print(f"{path.parent.name}/{path.name}: {found or 'ran'}", flush=True)
    changed = {line.partition("==")[0] for line in installed(python) ^ before}
    print("Packages that the first cell changed:", *changed)
    return 1 if failures or changed - {"fsrs"} != {"margins-course"} else 0


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]))
