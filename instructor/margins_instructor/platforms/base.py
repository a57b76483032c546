"""What every platform's export comes down to: who sent each file, and when."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Platform(StrEnum):
    PLAIN = "plain"  # folders and files that someone named by hand
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"


@dataclass(frozen=True, order=True)
class Sender:
    """What an export says of who sent a file. It is evidence, and may name a group or nobody."""

    platform: Platform
    name: str
    id: str = ""
    team: str = ""  # the same for all who are listed on one submission

    @property
    def key(self) -> str:
        """An id for the gradebook and for file names. The formgrader does not escape it."""
        text = self.team or "_".join(filter(None, (self.name, self.id)))
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        safe = "_".join(re.findall(r"[a-z0-9-]+", plain.lower())).strip("-")[:60]
        if safe and safe == text:
            return safe
        return f"{safe or 'student'}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


@dataclass(frozen=True)
class Origin:
    """What an export says of one file. With no sender, the file is the platform's own."""

    senders: tuple[Sender, ...]
    name: str = ""  # what the student called it
    attempt: int = 0  # larger for a later attempt, where one export holds several
    upload: int = 0  # Canvas's number for the file, which is larger for a later one
    time: str = ""  # in ISO format, on the platform's own clock
    late: bool = False
    loose: bool = False  # the sender is only the file's own name


# Each path of an export, with a function that reads the file.
Listing = dict[str, Callable[[], bytes]]


@dataclass(frozen=True)
class Table:
    """A roster as its file has it. Every row is as long as the header."""

    header: list[str]
    rows: list[list[str]]
    separator: str = ","


@dataclass(frozen=True)
class Final:
    """A mark that is ready to go back. An excused student has no total."""

    total: float | None
    possible: float


class CannotImport(ValueError):
    """The roster has no place for the marks. The message says what to do."""


def bare_id(cell: str) -> str:
    """Brightspace writes #123, and pandas writes 123.0 in a column that has a gap."""
    return cell.strip().lstrip("#").removesuffix(".0")


def amount(cell: str) -> float | None:
    """A platform writes its decimal mark, and its thousands, as the user's language does.

    >>> amount("7,50"), amount("1,000.00"), amount("EX")
    (7.5, 1000.0, None)
    """
    match = re.fullmatch(r"(-?\d[\d.,]*?)(?:[.,](\d\d?))?", cell.strip())
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


def scaled(total: float, possible: float, maximum: str) -> str:
    """A total out of the platform's `maximum`, with the same decimal mark.

    >>> scaled(7, 10, "15,00"), scaled(7, 10, "")
    ('10,50', '7.00')
    """
    text = f"{total * (amount(maximum) or possible) / possible if possible else total:.2f}"
    return text.replace(".", ",") if re.search(r",\d\d?$", maximum.strip()) else text


def note_if_lowered(student: str, old: str, new: str, remarks: list[str]) -> None:
    before, after = amount(old), amount(new)
    if before is not None and after is not None and after < before:
        remarks.append(f"The import lowers the mark of {student} from {old} to {new}.")
