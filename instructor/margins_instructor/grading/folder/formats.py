"""Make a course folder, and check its format."""

import contextlib
import json
import stat
from pathlib import Path

from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.storage import write

FORMAT = 3
FORMATS = (1, 2, FORMAT)  # `upgrade` brings an assignment up to date when it is next opened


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
    keep_private(course)


def keep_private(course: Path) -> None:
    """A copy or an unzipped folder may have lost its permissions."""
    private = course / "private"
    private.mkdir(mode=0o700, exist_ok=True)
    if private.stat().st_mode & stat.S_IRWXO:
        with contextlib.suppress(OSError):  # some disks have no permissions
            private.chmod(0o700)


def check_name(assignment: Assignment) -> None:
    """On a Mac, PS1 would open the files of ps1, and take every notebook for another's."""
    for path in assignment.master.parent.parent.glob("*/"):
        other_case = path.name != assignment.name and path.name.lower() == assignment.name.lower()
        home = assignment.master.parent
        if other_case and (not home.exists() or path.samefile(home)):
            raise ValueError(f"This course spells it {path.name}, not {assignment.name}.")
