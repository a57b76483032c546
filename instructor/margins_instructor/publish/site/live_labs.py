"""Run each live lab as a browser would, and name those that would not start as their stills.

The words under every lab are compared. Its picture is compared only if this computer drew the
still, because another version of matplotlib draws other pixels.
"""

import io
import json
import subprocess
import sys
import tempfile
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image, ImageChops

from margins_instructor.publish.cache import key
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.programs import lab_program
from margins_instructor.publish.recording import name_cell
from margins_instructor.publish.rendering.figures import about

RUNNER = Path(__file__).with_name("lab_runner.py")
ADVICE = (
    "In a browser a lab has only numpy, margin_lib, and the statements above it that it depends "
    "on. Seed its random numbers, and give it its data in the code."
)


@dataclass(frozen=True)
class StoredLab:
    """`png` is "" if the picture is not to be compared."""

    where: str
    code: list[str]  # its own cell, after the code cells above it
    text: str
    png: str

    @property
    def key(self) -> str:
        return key([self.code, self.text, self.png])


def differences(publication: Publication) -> list[str]:
    stills = [
        still
        for name, notebook in publication.notebooks.items()
        for still in _stills(name, notebook, name in publication.run_here)
    ]
    with publication.cache.table("labs") as faults:
        if new := [still for still in stills if still.key not in faults]:
            for still, live in zip(new, _start(new), strict=True):
                faults[still.key] = _fault(still, live)
    found = [f"{still.where} {faults[still.key]}" for still in stills if faults[still.key]]
    return [*found, ADVICE] if found else []


def _stills(name: str, notebook: NotebookNode, with_pictures: bool) -> Iterator[StoredLab]:
    code = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            code.append(cell.source)
        for output in cell.get("outputs", []):
            if "lab" in about(output):
                yield StoredLab(
                    where=f"{name}: the lab in {name_cell(cell)}",
                    code=list(code),
                    text=output.data["text/plain"],
                    png=output.data["image/png"] if with_pictures else "",
                )


def _start(stills: list[StoredLab]) -> list[dict[str, str]]:
    jobs = json.dumps([[lab_program(still.code), bool(still.png)] for still in stills])
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-P", str(RUNNER)]
        done = subprocess.run(command, input=jobs.encode(), capture_output=True, cwd=empty)
    if done.returncode:
        raise ValueError(f"The labs could not be tried.\n{done.stderr.decode(errors='replace')}")
    return json.loads(done.stdout)


def _fault(still: StoredLab, live: dict[str, str]) -> str:
    if "error" in live:
        return f"will stay a still on the site. It fails there with {live['error']}."
    for stored, now in zip_longest(still.text.split("\n"), live["text"].split("\n"), fillvalue=""):
        if stored != now:
            return f"will differ from its still. The still says {stored!r}, and the lab {now!r}."
    if still.png and _pictures_differ(still.png, live["png"]):
        return "will differ from its still. Their pictures are not the same."
    return ""


def _pictures_differ(*pngs: str) -> bool:
    first, second = (Image.open(io.BytesIO(b64decode(png))).convert("RGB") for png in pngs)
    return first.size != second.size or bool(ImageChops.difference(first, second).getbbox())
