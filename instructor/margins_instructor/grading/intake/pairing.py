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
class Timing:
    """A student's last change, as a roster and as the export that came with it date it."""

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


def find_timings(files: list[File], reports: tuple[Report, ...]) -> list[Timing]:
    """For one student, wherever there is both a time and a date."""
    dates = _newest_by_export(files)
    dated = [report for report in reports if report.time and dates[report.export]]
    drafts = {dates[report.export] for report in dated if report.draft}
    timings = []
    for report in dated:
        uploaded = dates[report.export]
        first = next(one for one in reports if one.export == report.export)
        timings.append(Timing(report, uploaded, uploaded in drafts, report == first))
    return timings


def contradictions(timings: list[Timing], files: list[File]) -> set[Timing]:
    """Given the whole class's timings and files. None is found unless the two clocks can be set."""
    zone = _zone(timings)
    error = ROUNDING
    if zone is None:  # as when students submit some time after they upload
        if not _has_real_dates(timings):
            return set()
        zone = 0
        error = MAX_ZONE
    last_upload = _newest_by_export(files)
    last_change: dict[str, float] = defaultdict(float)
    for timing in timings:
        export = timing.report.export
        if timing.is_first:
            last_change[export] = max(last_change[export], timing.changed)

    # What happened after a file was downloaded is later than everything in that file.
    found = set()
    for timing in timings:
        export = timing.report.export
        is_roster_old = timing.uploaded > max(timing.changed, last_change[export]) - zone + error
        is_export_old = timing.changed - zone > last_upload[export] + SLOW_SAVE + error
        if is_roster_old or (is_export_old and not timing.was_draft):
            found.add(timing)
    return found


def _newest_by_export(files: list[File]) -> dict[str, float]:
    newest: dict[str, float] = defaultdict(float)
    for file in files:
        newest[file.export] = max(newest[file.export], file.uploaded)
    return newest


def _zone(timings: list[Timing]) -> int | None:
    """How far the roster's clock is ahead of the export's, if two uploads agree on it."""
    agreeing = defaultdict(list)
    for timing in timings:
        zone = round(timing.gap / ZONE_STEP) * ZONE_STEP
        if abs(timing.gap - zone) <= ROUNDING and abs(zone) <= MAX_ZONE:
            agreeing[zone].append(timing)
    votes = {zone: _uploads(its_timings) for zone, its_timings in agreeing.items()}
    agreed = [zone for zone in votes if votes[zone] > 1]
    return max(agreed, key=lambda zone: (votes[zone], -abs(zone)), default=None)


def _has_real_dates(timings: list[Timing]) -> bool:
    """Whether an export has several dates, one of them within a day of its roster's time."""
    for export in {timing.report.export for timing in timings if abs(timing.gap) <= MAX_ZONE}:
        if _uploads([timing for timing in timings if timing.report.export == export]) > 1:
            return True
    return False


def _uploads(timings: list[Timing]) -> int:
    """A group's members have one upload, and a zip made by hand has one date for all."""
    return len({timing.uploaded // ZONE_STEP for timing in timings})
