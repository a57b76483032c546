"""What can be shown of a file that was handed in beside a notebook."""

import base64
import contextlib
import hashlib
import json
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.written import Passage, Pictures
from margins_instructor.grading.intake.store import File, Store

CONVERTER = Path(__file__).with_name("pictures.py")
MAX_SECONDS = 120
MAX_TEXT = 50_000  # characters
SMALL = 300_000  # characters of base 64, up to which a picture in a notebook is left as it is
MARKDOWN = (".md", ".markdown", ".tex")


@dataclass(frozen=True)
class Scans:
    store: Store
    cache: Path
    side: int  # pixels along a picture's longer side

    def passage(self, file: File) -> Passage | None:
        """The file as pictures or as text, if it can be either. A web page is shown as text."""
        if not file.content:
            return None
        content = self.store.read(file)
        name = file.name.lower()
        if name.endswith(".svg"):  # as a picture, it can run no script and load nothing
            return Passage("", pictures=(("image/svg+xml", base64.b64encode(content).decode()),))
        if b"%PDF" not in content[:1024] and b"\0" not in content:
            with contextlib.suppress(UnicodeDecodeError):
                text = content.decode("utf-8-sig")[:MAX_TEXT]
                return Passage(text, is_code=not name.endswith(MARKDOWN))
        pictures, count = self._convert(content)
        if not pictures:
            return None
        note = f"*Only the first {len(pictures)} of its {count} pages are shown.*"
        return Passage(note if count > len(pictures) else "", pictures=pictures)

    def fitted(self, passage: Passage) -> Passage:
        """With any large photo that was pasted into it made smaller."""
        pictures: list[tuple[str, str]] = []
        for kind, data in passage.pictures:
            smaller: Pictures = ()
            if len(data) > SMALL:
                smaller, _ = self._convert(base64.b64decode(data))
            pictures += smaller or [(kind, data)]
        return replace(passage, pictures=tuple(pictures))

    def _convert(self, content: bytes) -> tuple[Pictures, int]:
        """The first pages, and how many there are in all."""
        path = self.cache / "scans" / f"{hashlib.sha256(content).hexdigest()}-{self.side}.json"
        try:
            pictures, count = json.loads(path.read_bytes())
        except (OSError, ValueError):
            pictures = []
            count = 0
            command = [sys.executable, "-P", str(CONVERTER), str(self.side)]
            with contextlib.suppress(subprocess.TimeoutExpired):
                done = subprocess.run(
                    command, input=content, capture_output=True, timeout=MAX_SECONDS
                )
                if done.returncode < 0:  # a signal, such as Ctrl+C's, says nothing of the file
                    return (), 0
                if done.returncode == 0:
                    pictures, count = json.loads(done.stdout)
            with contextlib.suppress(OSError):  # a full disk need not hide the scan
                storage.write_json(path, [pictures, count])
        return tuple(map(tuple, pictures)), count
