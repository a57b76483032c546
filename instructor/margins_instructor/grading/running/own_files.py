"""Let a notebook find the student's own files, however the upload moved or renamed them."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

COPY = re.compile(r"(?:-(\d+)| ?\((\d+)\))(?=\.\w+$)")  # helper-1.py from Canvas, or helper (1).py
IMPORT = re.compile(r"^[ \t]*(?:from|import) +(\w[\w.]*)(?: +import +\(?([\w, ]+))?", re.MULTILINE)


def links(files: Iterable[str], code: str) -> dict[str, str]:
    """Further names beside the notebook, each with the file or folder that it stands for.

    >>> links(["src/helper-1.py"], "")["helper.py"]
    'src/helper-1.py'
    >>> links(["helper.py"], "from mine.helper import f")
    {'mine': '.'}

    A file that has the name itself keeps it. Then the nearest wins, and then the latest copy.
    """
    paths = set(map(PurePosixPath, files))
    paths |= {folder for path in paths for folder in path.parents[:-1]}
    ordered = sorted(paths, key=lambda path: (len(path.parts), -_copy_number(path), path))
    found: dict[str, str] = {}
    for path in ordered:
        found.setdefault(path.name, str(path))
    for path in ordered:
        original = COPY.sub("", path.name)
        found.setdefault(str(path.parent / original), str(path))
        found.setdefault(original, str(path))
    for package, names in IMPORT.findall(code):  # an upload of single files loses their folders
        parts = package.split(".")
        if any(f"{name}.py" in found for name in re.findall(r"\w+", names)):
            folders = parts
        elif f"{parts[-1]}.py" in found:
            folders = parts[:-1]
        else:
            folders = []
        for folder in folders:
            if f"{folder}.py" not in found:
                found.setdefault(folder, ".")
    return {name: target for name, target in found.items() if PurePosixPath(name) not in paths}


def _copy_number(path: PurePosixPath) -> int:
    number = COPY.search(path.name)
    return int((number[1] or number[2])[:9]) if number else 0
