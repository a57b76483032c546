"""Compare a roster's times with the dates of the files in the export that was given with it.

If they contradict each other, one of the two was downloaded before the student's last change.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from margins_instructor.grading.intake.store import File
from margins_instructor.platforms.base import Report

MINUTE = 60
ZONE_STEP = 15 * MINUTE  # time zones differ by multiples of this
MAX_ZONE = 26 * 60 * MINUTE
ROUNDING = 2 * MINUTE  # a roster has no seconds, and a student saves just after uploading
SLOW_SAVE = 30 * MINUTE  # the longest that a student is taken to wait before saving


@dataclass(frozen=True)
class Pair:
    report: Report
    uploaded: float  # the date of the student's newest file in the report's export
    was_draft: bool  # so it may have been submitted any time after it was uploaded
    is_first: bool  # it is from the first roster that was given with that export

    @property
    def changed(self) -> float:
        """The report's time, on the roster's clock."""
        return datetime.fromisoformat(self.report.time).replace(tzinfo=UTC).timestamp()

    @property
    def gap(self) -> float:
        return self.changed - self.uploaded


def find_pairs(files: list[File], reports: tuple[Report, ...]) -> list[Pair]:
    """For one student, wherever there is both a time and a date."""
    dates = _newest_by_export(files)
    dated = [report for report in reports if report.time and dates[report.export]]
    drafts = {dates[report.export] for report in dated if report.draft}
    pairs = []
    for report in dated:
        uploaded = dates[report.export]
        first = next(one for one in reports if one.export == report.export)
        pairs.append(Pair(report, uploaded, uploaded in drafts, report == first))
    return pairs


def contradictions(pairs: list[Pair], files: list[File]) -> set[Pair]:
    """Given the whole class's pairs and files. None is found unless the two clocks can be set."""
    zone = _zone(pairs)
    error = ROUNDING
    if zone is None:  # as when students submit some time after they upload
        if not _has_real_dates(pairs):
            return set()
        zone = 0
        error = MAX_ZONE
    last_upload = _newest_by_export(files)
    last_change: dict[str, float] = defaultdict(float)
    for pair in pairs:
        export = pair.report.export
        if pair.is_first:
            last_change[export] = max(last_change[export], pair.changed)

    # What happened after a file was downloaded is later than everything in that file.
    found = set()
    for pair in pairs:
        export = pair.report.export
        is_roster_old = pair.uploaded > max(pair.changed, last_change[export]) - zone + error
        is_export_old = pair.changed - zone > last_upload[export] + SLOW_SAVE + error
        if is_roster_old or (is_export_old and not pair.was_draft):
            found.add(pair)
    return found


def _newest_by_export(files: list[File]) -> dict[str, float]:
    newest: dict[str, float] = defaultdict(float)
    for file in files:
        newest[file.export] = max(newest[file.export], file.uploaded)
    return newest


def _zone(pairs: list[Pair]) -> int | None:
    """How far the roster's clock is ahead of the export's, if two uploads agree on it."""
    agreeing = defaultdict(list)
    for pair in pairs:
        zone = round(pair.gap / ZONE_STEP) * ZONE_STEP
        if abs(pair.gap - zone) <= ROUNDING and abs(zone) <= MAX_ZONE:
            agreeing[zone].append(pair)
    votes = {zone: _uploads(its_pairs) for zone, its_pairs in agreeing.items()}
    agreed = [zone for zone in votes if votes[zone] > 1]
    return max(agreed, key=lambda zone: (votes[zone], -abs(zone)), default=None)


def _has_real_dates(pairs: list[Pair]) -> bool:
    """Whether an export has several dates, one of them within a day of its roster's time."""
    for export in {pair.report.export for pair in pairs if abs(pair.gap) <= MAX_ZONE}:
        if _uploads([pair for pair in pairs if pair.report.export == export]) > 1:
            return True
    return False


def _uploads(pairs: list[Pair]) -> int:
    """A group's members have one upload, and a zip made by hand has one date for all."""
    return len({pair.uploaded // ZONE_STEP for pair in pairs})
