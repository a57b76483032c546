"""A student's files as they were handed in, and which hand-in the platform shows to be later."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from margins_instructor.grading.intake.store import IGNORED, File
from margins_instructor.platforms.base import Platform, Report


@dataclass(frozen=True, eq=False)
class HandIn:
    """Files that came together. The same files in another export are the same hand-in."""

    sightings: tuple[tuple[File, ...], ...]  # as each export has them
    reports: tuple[Report, ...] = ()  # from the rosters that were given with those exports

    @cached_property
    def files(self) -> tuple[File, ...]:
        """As they were last seen, and under a name if any export gave one."""

        def rank(files: tuple[File, ...]) -> tuple:
            sender = files[0].sender
            return _number(files), not sender.is_anonymous, sender, files[0].export

        return max(self.sightings, key=rank)

    @property
    def platform(self) -> Platform:
        return self.files[0].sender.platform

    @cached_property
    def times(self) -> list[str]:
        return sorted({report.time for report in self.reports})

    @cached_property
    def times_until_submitted(self) -> list[str]:
        """A later time may be another hand-in's, if this one's export was given again."""
        submitted = [report.time for report in self.reports if not (report.draft or report.absent)]
        return [time for time in self.times if not submitted or time <= min(submitted)]

    def upload_date(self, export: str) -> float:
        """When that export says that the files were uploaded. 0 if it does not say."""
        files = [file for sighting in self.sightings for file in sighting if file.export == export]
        return max(file.uploaded for file in files)

    def is_later_than(self, other: "HandIn") -> bool:
        """Only a platform's own numbers and times show this, and only if none says otherwise."""
        if self.platform is not other.platform:
            return False
        pairs: list[tuple] = [
            (self._last_number, other._last_number),
            (self._reported, other._reported),
        ]
        # Deleting a file leaves the dates of the others as they were.
        may_be_a_deletion = self._contents < other._contents or other._contents < self._contents
        is_reported = self._reported and other._reported and self._reported != other._reported
        if not (may_be_a_deletion and is_reported):
            pairs.append((self._uploaded, other._uploaded))
        votes = {own > theirs for own, theirs in pairs if own and theirs and own != theirs}
        return votes == {True}

    @cached_property
    def _last_number(self) -> int:
        return max(map(_number, self.sightings))

    @cached_property
    def _reported(self) -> tuple[str, ...]:
        known = [time for time in self.times if time]
        # An old export may have been given again with a newer roster, so the first time counts too.
        return (known[-1], known[0]) if known else ()

    @cached_property
    def _uploaded(self) -> float:
        return max(file.uploaded for files in self.sightings for file in files)

    @cached_property
    def _contents(self) -> frozenset[tuple[str, str]]:
        return _contents(self.files)


def _contents(files: Iterable[File]) -> frozenset[tuple[str, str]]:
    return frozenset((file.name, file.content) for file in files if file.skipped not in IGNORED)


def _number(files: tuple[File, ...]) -> int:
    return max(file.attempt or file.upload for file in files)


def find_hand_ins(files: list[File], reports: tuple[Report, ...] = ()) -> list[HandIn]:
    together = defaultdict(list)
    for file in files:
        together[file.hand_in].append(file)
    alike = defaultdict(list)
    for group in together.values():
        alike[group[0].sender.platform, _contents(group)].append(tuple(group))
    found = []
    for (platform, _), sightings in alike.items():
        exports = {group[0].export for group in sightings if platform.reports_in_roster}
        own = tuple(report for report in reports if report.export in exports)
        found.append(HandIn(tuple(sightings), own))
    return found


def is_last(hand_in: HandIn, hand_ins: list[HandIn]) -> bool:
    """Whether none is known to be later."""
    return not any(other.is_later_than(hand_in) for other in hand_ins)
