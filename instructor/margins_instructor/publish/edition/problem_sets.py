"""The problem sets that an edition hands out. A master never goes out, under any name."""

import io
import json
import re
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from nbformat import NotebookNode, v4

from margin_lib.course import PROBLEM_SETS
from margins_instructor.grading.assignment.blank import CODE_STUB, REGIONS, TEXT_STUB
from margins_instructor.grading.assignment.cells import is_solution
from margins_instructor.grading.assignment.paths import NAME
from margins_instructor.grading.storage import is_stray
from margins_instructor.publish import recording
from margins_instructor.publish.edition.plan import FILE, Week
from margins_instructor.publish.folder import Files, read_all, under

SECRET = re.compile(rf"BEGIN ({'|'.join(REGIONS)})|@hidden\(")
# A blank answer in code is its stub, and then nothing or a line such as `return ...`.
BLANK_CODE = re.compile(rf"{CODE_STUB}\s*(\Z|.*\.\.\.)")
HOW = (
    "Run `margins release ps1 --course MARKS`, copy the folder MARKS/release/ps1 into the "
    "edition, and name that copy"
)


def files(week: Week) -> Files:
    """The notebook first, and then its data, by their paths inside the notebooks folder."""
    path = week.problem_set
    if path is None:
        return {}
    where = f"{FILE}: `problem_set` in week {week.number}"
    if path.is_dir():
        path /= f"{path.name}.ipynb"
    if path.suffix != ".ipynb" or not path.is_file():
        raise ValueError(f"{where} leads to {path}, which is no released problem set. {HOW}.")
    if not NAME.fullmatch(path.stem):
        raise ValueError(f"{where} names {path.name}. Rename it with only a-z, 0-9, _ and -.")
    if not _is_as_released(recording.read(path)):
        raise ValueError(
            f"{where} names {path}, which is a master, or has answers or outputs in it, or was "
            f"never released. {HOW}."
        )
    found = {path.name: path.read_bytes()}
    if path.parent.name == path.stem:  # a release's own folder
        data = under("data", read_all(path.parent / "data"))
        found |= {name: data[name] for name in data if not any(map(is_stray, name.split("/")))}
    return under(f"{PROBLEM_SETS}/{path.stem}", found)


def refuse_masters(folder: Path, notebooks: dict[str, NotebookNode], others: Files) -> None:
    """Stop one that is about to go out as a lesson or as data."""
    names = [name for name, notebook in notebooks.items() if _has_solutions(notebook)]
    names += [name for name, content in others.items() if _holds_a_master(content)]
    if names:
        raise ValueError(
            f"{folder / names[0]} holds a problem set's solutions or hidden checks, so nothing "
            "was published. Take it out of what you publish."
        )


def _is_as_released(notebook: NotebookNode) -> bool:
    has_name = "name" in notebook.metadata.get("margins", {})
    has_outputs = any(cell.get("outputs") for cell in notebook.cells)
    return has_name and not has_outputs and not _has_solutions(notebook)


def _has_solutions(notebook: NotebookNode) -> bool:
    return any(
        SECRET.search(cell.source) or (is_solution(cell) and not _is_blank(cell))
        for cell in notebook.cells
    )


def _is_blank(cell: NotebookNode) -> bool:
    if cell.cell_type == "code":
        stubs = cell.source.count(CODE_STUB)
        return stubs > 0 and len(BLANK_CODE.findall(cell.source)) == stubs
    return TEXT_STUB in cell.source


def _holds_a_master(content: bytes) -> bool:
    if is_zipfile(io.BytesIO(content)):
        with ZipFile(io.BytesIO(content)) as archive:
            return any(_holds_a_master(archive.read(name)) for name in archive.namelist())
    try:
        return _has_solutions(v4.to_notebook(json.loads(content)))
    except (ValueError, AttributeError, TypeError):  # it is no notebook
        return bool(SECRET.search(content.decode(errors="replace")))
