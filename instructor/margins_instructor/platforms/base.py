"""What every platform's export comes down to: who sent each file, and when."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

# Under blind marking, Moodle calls everyone this.
PARTICIPANT = re.compile(r"parti[cz]ipant|partecipante|teilnehmer|deelnemer|deltag|uczestnik", re.I)

Days = float | None  # late, each day begun counting whole. None is late by an unknown time.


class Platform(StrEnum):
    PLAIN = "plain"  # folders and files that someone named by hand
    CANVAS = "Canvas"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    GRADESCOPE = "Gradescope"

    @property
    def joins_words(self) -> bool:
        """Whether its exports write Ada King as kingada."""
        return self is Platform.CANVAS

    @property
    def lends_member_id(self) -> bool:
        """Whether a group's work comes under the id of one of its members."""
        return self is Platform.CANVAS

    @property
    def numbers_groups(self) -> bool:
        """Whether a group has an id of its own, which may equal a student's."""
        return self is Platform.MOODLE

    @property
    def reports_in_roster(self) -> bool:
        """Whether it keeps only a student's present files, and tells of them in its roster."""
        return self is Platform.MOODLE


@dataclass(frozen=True, order=True)
class Sender:
    """What an export says of who sent a file. It is evidence, and may name a group or nobody."""

    platform: Platform
    name: str
    id: str = ""
    team: str = ""  # the same for all who are listed on one submission

    @property
    def is_anonymous(self) -> bool:
        """Whether the platform has hidden the name. Canvas then hides the id too."""
        if self.platform is Platform.MOODLE:
            return bool(PARTICIPANT.match(self.name))
        return self.platform is Platform.CANVAS and not self.id

    @property
    def key(self) -> str:
        """An id that is safe in a file's name on any disk."""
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
    dated_by_upload: bool = False  # in the platform's zip, the file's date is that of its upload


# Each path of an export, with a function that reads the file.
Listing = dict[str, Callable[[], bytes]]


@dataclass(frozen=True)
class RosterTable:
    """A roster as its file has it. Every row is as long as the header."""

    header: list[str]
    rows: list[list[str]]
    separator: str = ","


@dataclass(frozen=True)
class Report:
    """What a roster says of one student's submission."""

    time: str = ""  # of its last change, in ISO format, on the platform's own clock
    late: Days = 0
    judged: bool = False  # the platform has a deadline for this student, so on time means on time
    draft: bool = False
    absent: bool = False  # the platform holds no submission
    reopened: bool = False  # it is absent because the student has been given another attempt
    export: str = ""  # the export that was graded together with that roster


@dataclass(frozen=True)
class Person:
    """Someone who can be given a mark. `id` is their id on `platform`, and `ids` has them all."""

    label: str
    name: str
    id: str = ""
    platform: Platform = Platform.PLAIN
    ids: frozenset[str] = frozenset()
    groups: frozenset[str] = frozenset()
    reports: tuple[Report, ...] = ()  # from every roster, in the order in which they were given


def bare_id(cell: str) -> str:
    """Brightspace writes #123, and pandas writes 123.0 in a column that has a gap."""
    return cell.strip().lstrip("#").removesuffix(".0")
