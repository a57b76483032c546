"""The layout of a course folder, which is nbgrader's with a few additions."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from margin_lib.course import write_whole

FORMAT = 2
FORMATS = (1, FORMAT)  # `migration` upgrades an assignment when it is next graded

NBGRADER_CONFIG = '''\
"""Settings for nbgrader's formgrader, which this course uses only for marking by hand."""


def refuse(notebook, resources):
    raise RuntimeError("Use `margins release` and `margins grade` in this course.")


c = get_config()  # noqa: F821
# nbgrader's own steps run student code outside the sandbox and show students the hidden checks.
c.GenerateAssignment.preprocessors = [refuse]
c.Autograde.sanitize_preprocessors = [refuse]
c.GenerateFeedback.preprocessors = [refuse]
c.CourseDirectory.release_directory = "nbgrader-release"  # Generate empties it before it refuses
'''


@dataclass(frozen=True)
class Assignment:
    """Where one assignment's files are."""

    course: Path
    name: str

    def __post_init__(self) -> None:
        if re.search(r"\?|%[0-9a-fA-F]{2}", str(self.course)):  # it becomes part of a URL
            raise ValueError(f"nbgrader cannot use {self.course}: its path has a ? or % in it.")
        if not re.fullmatch(r"\w[\w.-]*", self.name) or self.name.endswith(".ipynb"):
            raise ValueError(
                f"{self.name!r} cannot name an assignment. Use letters, digits, - and _, like ps1."
            )

    @property
    def master(self) -> Path:
        return self.course / "source" / self.name / f"{self.name}.ipynb"

    @property
    def release(self) -> Path:
        return self.course / "release" / self.name / f"{self.name}.ipynb"

    @property
    def private(self) -> Path:
        return self.course / "private" / self.name

    @property
    def seed(self) -> Path:
        return self.private / "seed"

    @property
    def table(self) -> Path:
        return self.course / "grades" / f"{self.name}.csv"

    @property
    def files(self) -> Path:
        return self.course / "files" / f"{self.name}.csv"

    @property
    def returns(self) -> Path:
        return self.course / "return" / self.name

    @property
    def filled_export(self) -> Path:
        """Kept out of `returns`, since importing it would undo the marks given since the export."""
        return self.course / "reports" / f"{self.name}-gradebook.csv"

    @property
    def db_url(self) -> str:
        return f"sqlite:///{self.course / 'gradebook.db'}"

    def autograded(self, key: str) -> Path:
        return self.course / "autograded" / key / self.name / f"{self.name}.ipynb"

    def submitted(self, key: str) -> Path:
        return self.course / "submitted" / key / self.name

    def data(self) -> dict[str, bytes]:
        """The files in data/ beside the master. Nothing else there reaches a student."""
        folder = self.master.parent
        paths = {path.relative_to(folder): path for path in sorted(folder.glob("data/**/*"))}
        return {
            name.as_posix(): path.read_bytes()
            for name, path in paths.items()
            if path.is_file() and not any(part.startswith(".") for part in name.parts)
        }


def check_format(course: Path) -> None:
    """Refuse a folder that is no course, or that another version of Margins laid out."""
    marker = course / "margins-course.json"
    if not marker.is_file():
        raise ValueError(f"{course} is not a course folder. `margins release` makes one.")
    try:
        found = json.loads(marker.read_bytes())["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f'{marker} is damaged. It should hold {{"format": {FORMAT}}}.') from error
    if found not in FORMATS:
        raise ValueError(
            f"{course} has format {found}, and this version of Margins reads format {FORMAT}. "
            "Upgrade Margins."
        )


def stamp_format(course: Path) -> None:
    write(course / "margins-course.json", json.dumps({"format": FORMAT}).encode() + b"\n")


def create(course: Path) -> None:
    """Make `course` a course folder, unless it is one."""
    if not (course / "margins-course.json").exists():
        stamp_format(course)
    check_format(course)
    (course / "private").mkdir(mode=0o700, exist_ok=True)
    if not (course / "nbgrader_config.py").exists():
        write(course / "nbgrader_config.py", NBGRADER_CONFIG.encode())


def write(path: Path, content: bytes) -> None:
    """Write all or nothing, and leave a file that would not change as it is."""
    if not (path.is_file() and path.read_bytes() == content):
        write_whole(path, content)


def write_json(path: Path, value: object) -> None:
    write(path, json.dumps(value, indent=1).encode() + b"\n")


def read_json(path: Path, default: Any = None) -> Any:
    """What the file holds, or `default` if there is no such file."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return default
    except ValueError as error:
        raise ValueError(f"{path} is damaged ({error}). Restore it from a backup.") from error


def digest(*things: object) -> str:
    """A name for plain data that is the same on every machine."""
    return hashlib.sha256(json.dumps(things, sort_keys=True).encode()).hexdigest()[:32]
