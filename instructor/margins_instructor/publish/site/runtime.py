"""Fetch what the site needs from npm and PyPI, by pinned name, and keep it in a cache."""

import gzip
import shutil
import subprocess
import sys
import tarfile
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path
from zipfile import ZipFile

from margins_instructor.publish import cache
from margins_instructor.publish.folder import Files, digest, under, write_all
from margins_instructor.publish.site import bytecode

# What static/editor.js imports, and the parts that those import.
EDITOR_MODULES = [
    "dist/index.js",
    "dist/extensions/commands/index.js",
    "dist/*languages/python.js",
    *(f"dist/{part}-*.js" for part in ("core", "commands", "utils", "language", "patterns")),
    "dist/shared-*.js",
    "dist/jsx-shared-*.js",
]
# For each package, its version and the files that the site uses.
NPM = {
    "pyodide": ("314.0.8", ["pyodide*.mjs", "pyodide-lock.json", "*.wasm", "python_stdlib.zip"]),
    "katex": (
        "0.19.6",
        ["LICENSE", "dist/katex.min.*", "dist/contrib/auto-render.min.js", "dist/fonts/*"],
    ),
    "prism-code-editor": ("5.4.0", ["LICENSE", "dist/layout.css", *EDITOR_MODULES]),
    "minisearch": ("7.2.0", ["LICENSE.txt", "dist/es/index.js"]),
    "stemmer": ("2.0.1", ["license", "index.js"]),
    "reveal.js": ("6.0.2", ["LICENSE", "dist/reveal.js", "dist/re*.css", "dist/plugin/notes.js"]),
}
# The wheels must be built for this very Pyodide: change all of these together.
WHEELS = ["numpy==2.6.0", "contourpy==1.4.0", "fsrs==6.3.4", "typing-extensions==4.16.0"]
PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
NEVER_IMPORTED = [
    *("*/tests/*", "*_tests.*", "*/include/*", "*.pyi", "*.pxd", "*.a", "*/RECORD"),
    *("numpy/f2py/*", "contourpy/util/*"),
]
LICENCE = "LICENSE"  # in each package's folder, whatever the package calls it
LAYOUT = 3  # raise this when the cached files are made in another way

NO_NODE = (
    "The web site needs {program}, which is not on the PATH. It comes with Node.js: install that "
    "from https://nodejs.org, or with `apt install npm`, `brew install node`, "
    "`winget install OpenJS.NodeJS` or `conda install -c conda-forge nodejs`."
)


def find(program: str) -> str:
    """The path of npm or node."""
    if path := shutil.which(program):
        return path
    raise ValueError(NO_NODE.format(program=program))


def fetch() -> Path:
    """A folder with one folder for each of NPM. Only the first call needs a network."""
    recipe = repr((NPM, WHEELS, PLATFORM, NEVER_IMPORTED, LAYOUT))
    folder = cache.home() / f"runtime-{digest(recipe.encode())[:12]}"
    if not folder.is_dir():
        npm = find("npm")
        print(f"Fetching Python for the browser, once, into {folder}.", flush=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fetching-", dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            write_all(draft, _download(npm, Path(scratch)))
            if not folder.is_dir():  # or another run was quicker
                draft.rename(folder)
    return folder


def _download(npm: str, scratch: Path) -> Files:
    files: Files = {}
    for name, (version, wanted) in NPM.items():
        _run("npm", [npm, "pack", "--loglevel=error", f"{name}@{version}"], scratch)
        files |= under(name, _unpack(scratch / f"{name}-{version}.tgz", wanted))
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    _run("pip", [*pip, *PLATFORM, *WHEELS], scratch)
    pyodide = {Path(name).name: files[name] for name in files if name.startswith("pyodide/")}
    bundles = bytecode.bundles(find("node"), pyodide, _packages(scratch), scratch / "compiling")
    files |= under("pyodide", bundles)
    del files["pyodide/python_stdlib.zip"]
    # Many hosts do not compress WebAssembly. A name in .gz would make others unpack it on the way.
    files["pyodide/wasm.bin"] = gzip.compress(files.pop("pyodide/pyodide.asm.wasm"), mtime=0)
    for module in "pyodide", "pyodide.asm":  # nginx has no type for .mjs, so browsers refuse it
        files[f"pyodide/{module}.js"] = files.pop(f"pyodide/{module}.mjs")
    return files


def _run(name: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ValueError(
            f"{name} could not fetch {command[-1]}, so nothing was published. Check the network, "
            f"and try again. It said: {done.stderr.strip()}"
        )


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _unpack(package: Path, wanted: list[str]) -> Files:
    files = {}
    with tarfile.open(package) as archive:
        for member in archive:
            name = member.name.removeprefix("package/")
            if _matches(name, wanted) and (content := archive.extractfile(member)):
                is_licence = name.upper().startswith(LICENCE)
                files[LICENCE if is_licence else name.removeprefix("dist/")] = content.read()
    return files


def _packages(folder: Path) -> Files:
    files = {}
    for wheel in folder.glob("*.whl"):
        with ZipFile(wheel) as archive:
            for name in archive.namelist():
                if not name.endswith("/") and not _matches(name, NEVER_IMPORTED):
                    files[name] = archive.read(name)
    return files
