"""The licence of everything that the site bundles, and the page that lists them."""

from importlib import metadata
from pathlib import Path

from margins_instructor.publish.folder import Files, read_all, under
from margins_instructor.publish.site.runtime import LICENCE, NPM
from margins_instructor.publish.templates import fill

# Of Pyodide, what is compiled into it, and what Furo bundles. Their own packages leave these out.
TEXTS = Path(__file__).with_name("licence_texts")
# The installed packages whose scripts, styles or page templates Sphinx copies into the site.
COPIED_FROM = ("sphinx", "furo", "myst-nb", "pygments", "accessible-pygments")


def files(students_copy: Files, runtime: Path) -> Files:
    """`runtime` is the folder that was fetched."""
    fetched = {
        f"{path.parent.name}.txt": path.read_bytes() for path in runtime.glob(f"*/{LICENCE}")
    }
    installed = {f"{package}.txt": _installed(package) for package in COPIED_FROM}
    texts = read_all(TEXTS) | fetched | installed | {"margins.txt": students_copy["LICENSE"]}
    credits = fill("credits.html", version=NPM["pyodide"][0], texts=sorted(texts))
    return under("_static/licences", texts) | {"licences.html": credits.encode()}


def _installed(package: str) -> bytes:
    for file in metadata.files(package) or []:
        if file.parts[0].endswith(".dist-info") and file.stem == "LICENSE":
            return bytes(file.read_binary())
    raise ValueError(f"{package} is installed without its licence. Install it again, with pip.")
