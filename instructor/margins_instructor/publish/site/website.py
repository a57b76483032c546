"""Every file of the web site: the book, the slides, the host of their labs, and the downloads."""

import gzip
import io
import json
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from margin_lib import datasets
from margin_lib.scene.view_files import lab_script, lab_styles
from margins_instructor import colab as colab_cell
from margins_instructor.archives import zipped
from margins_instructor.links import Repository
from margins_instructor.publish.cache import Cache
from margins_instructor.publish.contents import students
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.folder import Files, digest, read_all, under
from margins_instructor.publish.rendering import formulas
from margins_instructor.publish.rendering.figures import Figures
from margins_instructor.publish.site import licences, notes, practice, search, sphinx_build
from margins_instructor.publish.site.book import COURSE_ZIP, Book
from margins_instructor.publish.site.runtime import LICENCE, NPM, find
from margins_instructor.publish.slides import decks
from margins_instructor.publish.templates import fill

STATIC = Path(__file__).parents[1] / "static"
NEEDS_PANDAS = "margin_lib/own_data/"  # so a browser could not import it
EXTENSION = "jupyter/share/jupyter/labextensions/margins-course/static"


def files(
    publication: Publication,
    students_copy: Files,
    runtime: Path,
    repository: Repository | None,
    colab: bool,
) -> Files:
    """`runtime` is the folder that was fetched."""
    figures = Figures(cache=publication.cache)
    view = {"view.js": lab_script().encode(), "view.css": lab_styles().encode()}
    view |= {name: students_copy[f"{EXTENSION}/{name}"] for name in ("answers.js", "answers.css")}
    static = under("margins", read_all(STATIC) | view)
    for package in NPM.keys() - {"pyodide"}:
        static |= under(package, read_all(runtime / package))
        del static[f"{package}/{LICENCE}"]  # they are all in one folder
    # For static/typeset.js, and compressed since many hosts compress nothing.
    katex = [static.pop(f"katex/{name}.min.js") for name in ("katex", "contrib/auto-render")]
    static["katex/scripts.bin"] = gzip.compress(b"\n;".join(katex), mtime=0)
    with formulas.renderer(find("node"), runtime) as render:
        slides = decks.files(publication, figures, render)
        pages = Book(publication, figures, repository, colab).pages()
        site = sphinx_build.build(publication, pages, static, render) | slides
    site |= (
        figures.files
        | under("_static", _python(students_copy, runtime, publication.cache))
        | downloads(students_copy)
    )
    site |= practice.files(publication.lessons, students_copy)
    site |= licences.files(students_copy, runtime)
    site |= search.files(publication, site) | notes.files(publication, site)
    # Otherwise GitHub Pages leaves out the folders whose names start with _.
    return site | {".nojekyll": b""}


def _python(students_copy: Files, runtime: Path, cache: Cache) -> Files:
    """What static/worker.js loads. Its big files change their names when they change."""
    folder = f"{runtime.name}/"
    modules = {
        name: content
        for name, content in students_copy.items()
        if fnmatchcase(name, "margin_lib/*.py") and not name.startswith(NEEDS_PANDAS)
    }
    library = zipped(modules)
    real_data = cache.file("datasets.npz", _datasets)
    found = under(runtime.name, read_all(runtime / "pyodide"))
    names = {
        "wasm": f"{folder}wasm.bin",
        "stdlib": f"{folder}stdlib.bin",
        "packages": f"{folder}packages.bin",
        "library": f"library-{digest(library)[:12]}.zip",
        "datasets": f"datasets-{digest(real_data)[:12]}.npz",
    }
    found |= {names["library"]: library, names["datasets"]: real_data}
    sizes = {role: {"name": name, "size": len(found[name])} for role, name in names.items()}
    found["files.json"] = json.dumps({"folder": folder, "files": sizes}).encode()
    return under("python", found)


def _datasets() -> bytes:
    arrays = {}
    for name in datasets.REAL:
        arrays[name], arrays[f"{name}_classes"] = datasets.real(name)
    stored = io.BytesIO()
    np.savez_compressed(stored, allow_pickle=False, **arrays)
    return stored.getvalue()


def downloads(students_copy: Files) -> Files:
    name, wheel = students.wheel(students_copy)
    found = {
        name: content for name, content in students_copy.items() if name.startswith("notebooks/")
    }
    return found | {
        COURSE_ZIP: zipped(under(Path(COURSE_ZIP).stem, students_copy)),
        f"colab/{name}": wheel,
        colab_cell.INDEX: fill("wheel.html", name=name, digest=digest(wheel)).encode(),
    }
