"""The students' copy: a repository of the released notebooks and their library, with no master."""

import tempfile
from importlib.metadata import distribution
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from nbformat import v4
from packaging.requirements import Requirement

from margin_lib.course import with_lf
from margin_lib.updates.merge import first_copy
from margins_instructor import colab
from margins_instructor.publish.contents import data, library
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.folder import Files, under, write_all
from margins_instructor.publish.templates import fill

DISTRIBUTION = "margins-course"
# Each file of the repository, and its template.
TEXTS = {
    "README.md": "course/README.md",
    "pyproject.toml": "course/pyproject.toml.jinja",
    ".gitattributes": "course/gitattributes",
    ".gitignore": "course/gitignore",
    "binder/environment.yml": "course/environment.yml",
    "binder/postBuild": "course/postBuild",
}
CONDA_NAMES = {"matplotlib": "matplotlib-base"}  # which leaves out Qt
NOT_ON_CONDA_FORGE = {"fsrs"}
JUPYTER_FOLDERS = ("share", "etc")  # where the library installs its settings for Jupyter


def files(publication: Publication, site_url: str | None) -> Files:
    """With the address of the site, each notebook can install the library from it on Colab."""
    notebooks = {}
    for name, notebook in publication.notebooks.items():
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        if site_url and code:
            needs_data = any(map(data.FOLDER.search, code))
            notebook = colab.with_cell(notebook, site_url, needs_data)
        # With its record, a notebook that is downloaded alone can be updated too.
        notebooks[name] = v4.writes(first_copy(name, notebook)).encode() + b"\n"
    project = distribution(DISTRIBUTION)
    values = {"project": project, "publication": publication, "site": site_url}
    values |= _for_conda(project.requires or [])
    texts = {name: fill(template, **values).encode() for name, template in TEXTS.items()}
    everything = under("notebooks", notebooks | publication.data | publication.problem_sets)
    everything |= library.files(publication)
    return everything | _installed_beside_the_library() | texts


def _for_conda(requirements: list[str]) -> dict[str, list[str]]:
    """The requirements to take from conda-forge, and those to take from PyPI.

    mamba cannot read pip's markers. Ours only hold back packages that lack a wheel for some
    platform, and conda-forge builds those for all.
    """
    conda = []
    pip = []
    for requirement in map(Requirement, requirements):
        if requirement.name in NOT_ON_CONDA_FORGE:
            pip.append(f"{requirement.name}{requirement.specifier}")
        elif not requirement.marker:
            name = CONDA_NAMES.get(requirement.name, requirement.name)
            conda.append(f"{name}{requirement.specifier}")
    return {"conda": conda, "pip": pip}


def _installed_beside_the_library() -> Files:
    """Its licence and Jupyter's settings. They are in the same place for a wheel and a checkout."""
    found = {}
    for file in distribution(DISTRIBUTION).files or []:
        inside = [part for part in file.parts if part != ".."]
        if inside[0] in JUPYTER_FOLDERS and "__pycache__" not in inside:
            found["/".join(["jupyter", *inside])] = with_lf(file.read_binary())
        elif file.name == "LICENSE":
            found["LICENSE"] = with_lf(file.read_binary())
    return found


def wheel(students_copy: Files) -> tuple[str, bytes]:
    """The name and content of the library's wheel for Colab, which needs no notebook in it."""
    wanted = {
        name: content for name, content in students_copy.items() if not name.endswith(".ipynb")
    }
    with tempfile.TemporaryDirectory() as scratch:
        write_all(Path(scratch), wanted)
        [built] = map(Path, WheelBuilder(scratch).build(versions=["standard"]))
        return built.name, built.read_bytes()
