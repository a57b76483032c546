"""Where an assignment's files are in a course folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from margins_instructor.grading import storage

NAME = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class Assignment:
    """Where one assignment's files are."""

    course: Path
    name: str

    def __post_init__(self) -> None:
        if not NAME.fullmatch(self.name) or self.name.endswith(".ipynb"):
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
    def cache(self) -> Path:
        """All that is in it can be made again."""
        return self.course / "autograded" / ".runs" / self.name

    def data(self) -> dict[str, bytes]:
        """The files in data/ beside the master. Nothing else there reaches a student."""
        folder = self.master.parent
        paths = {path.relative_to(folder): path for path in sorted(folder.glob("data/**/*"))}
        return {
            name.as_posix(): path.read_bytes()
            for name, path in paths.items()
            if path.is_file() and not any(map(storage.is_stray, name.parts))
        }


def released(course: Path) -> list[Assignment]:
    """The course's assignments. A copy of a folder, such as "ps1 (1)", is none."""
    names = sorted(seed.parent.name for seed in course.glob("private/*/seed"))
    own = [name for name in names if NAME.fullmatch(name) and not storage.is_stray(name)]
    return [Assignment(course, name) for name in own]
