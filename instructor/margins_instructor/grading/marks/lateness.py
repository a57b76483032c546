"""What the platform says of the work that counts: how late it was, and whether it is final."""

import math
from collections import defaultdict
from datetime import datetime, timedelta

from margins_instructor.grading.intake.attribution import Submitter
from margins_instructor.grading.intake.hand_ins import HandIn, is_last
from margins_instructor.grading.intake.store import File
from margins_instructor.platforms.base import Days, Platform, Report

UNKNOWN: set[Days] = {0, None}


def order(late: Days) -> float:
    return math.inf if late is None else late


def lateness(submitter: Submitter, parts: list[list[HandIn]], due: datetime | None) -> set[Days]:
    """How late the work may have been. It is one value unless the evidence is unclear.

    `parts` has, for the notebook and for each file that goes with it, the hand-ins that held it.
    A part is as late as its first arrival, and the work is as late as its latest part.
    """
    found: set[Days] = {0}
    for arrivals in parts:
        known = [one for one in arrivals if _has_times(one)]
        each = [_of_hand_in(one, submitter, due) for one in known if not _only_a_draft(one, known)]
        found = {max(one, other, key=order) for one in found for other in _first(each)}
    return found


def _first(arrivals: list[set[Days]]) -> set[Days]:
    """The least late of several arrivals of the same work."""
    return min(arrivals, key=lambda possible: max(map(order, possible)), default={0})


def _has_times(hand_in: HandIn) -> bool:
    """Work that came by e-mail is late only if the instructor says so."""
    return hand_in.platform is not Platform.PLAIN or hand_in.files[0].late


def _is_draft(hand_in: HandIn) -> bool:
    return bool(hand_in.reports) and all(report.draft for report in hand_in.reports)


def _only_a_draft(hand_in: HandIn, arrivals: list[HandIn]) -> bool:
    """Work arrives when it is submitted, unless it never was."""
    return _is_draft(hand_in) and not all(map(_is_draft, arrivals))


def _of_hand_in(hand_in: HandIn, submitter: Submitter, due: datetime | None) -> set[Days]:
    if hand_in.platform.reports_in_roster:
        return _from_rosters(hand_in, submitter, due)
    if _became_late(hand_in):
        return UNKNOWN
    seen = [Report(files[0].time, None if files[0].late else 0) for files in hand_in.sightings]
    return {min((_days(report, due) for report in seen), key=order)}


def _became_late(hand_in: HandIn) -> bool:
    """Whether the newest download calls the very same upload late, and an older one did not.

    The deadline may have been moved, or the student may have attached the old file to a new
    attempt. The reverse is an extension. A file's date in such a download is the download's own.
    """

    def recency(files: tuple[File, ...]) -> tuple[float, bool]:
        return max(file.modified for file in files), not files[0].late

    def uploads(files: tuple[File, ...]) -> set[int]:
        return {file.upload for file in files}

    newest = max(hand_in.sightings, key=recency)
    on_time = [uploads(files) for files in hand_in.sightings if not files[0].late]
    return newest[0].late and uploads(newest) in on_time


def _reports_by_upload(hand_in: HandIn, submitter: Submitter) -> list[list[Report]]:
    """What the rosters say of a hand-in, in one list for each time that its files were uploaded."""
    others = [one for one in submitter.hand_ins if one is not hand_in]
    # A time that came with two different hand-ins is not certainly either's, unless one had been
    # submitted before it.
    taken = {time for one in others for time in one.times_until_submitted}
    own = [report for report in hand_in.reports if report.time not in taken and not report.absent]
    submitted = [report for report in own if not report.draft]
    present = _present(submitter)
    is_still_a_draft = present is not None and present.draft
    by_upload = defaultdict(list)
    for report in own if is_still_a_draft and not submitted else submitted:
        by_upload[hand_in.upload_date(report.export)].append(report)
    return list(by_upload.values())


def _from_rosters(hand_in: HandIn, submitter: Submitter, due: datetime | None) -> set[Days]:
    """A roster has only a student's last change, which belongs to the export given with it."""
    present = _present(submitter)
    if present is None:
        return {0}
    if uploads := _reports_by_upload(hand_in, submitter):
        return _first([{_days(report, due) for report in reports} for reports in uploads])
    if present.absent:
        return UNKNOWN
    alike = [one for one in submitter.hand_ins if one.platform is hand_in.platform]
    is_free = all(present.time not in one.times for one in alike)
    if is_free and all(one.reports for one in alike if one is not hand_in):
        return {_days(present, due)}
    if is_free or not is_last(hand_in, alike):
        return {0, _days(present, due)}
    return UNKNOWN


def _days(report: Report, due: datetime | None) -> Days:
    """The platform knows of extensions, so `due` never adds to what it has judged."""
    if not (due and report.time):
        return report.late
    # A time with no zone is read on this machine's clock, as the deadline is.
    delay = datetime.fromisoformat(report.time).astimezone() - due.astimezone()
    after_due = max(0, math.ceil(delay / timedelta(days=1)))
    if report.late is None:
        return None if after_due else 0
    return min(report.late, after_due) if report.judged else after_due


def _present(submitter: Submitter) -> Report | None:
    """The newest that the rosters say of the student's submission."""
    reports = submitter.reports
    if not reports:
        return None
    if not reports[-1].time:
        return reports[-1]
    return max(reversed(reports), key=lambda report: report.time)


def lacks_a_roster(submitter: Submitter) -> bool:
    """Whether a student's work came from a platform whose roster alone says if it was late."""
    own = submitter.person is not None and not submitter.person.reports
    return own and any(one.platform.reports_in_roster for one in submitter.hand_ins)


def is_reopened(submitter: Submitter) -> bool:
    """Whether the platform would take a mark for a new attempt, which has no work yet."""
    present = _present(submitter)
    return present is not None and present.reopened


def last_change(submitter: Submitter) -> str:
    """When the rosters say that the student last changed their submission, if they do."""
    present = _present(submitter)
    return present.time if present else ""


def objection(submitter: Submitter, parts: list[list[HandIn]]) -> str:
    """Why, by the platform's account, this is not work to give a mark for. Empty if it is."""
    present = _present(submitter)
    reported = [one for one in submitter.hand_ins if one.platform.reports_in_roster]
    if present is None or not any(one in reported for arrivals in parts for one in arrivals):
        return ""
    platform = reported[0].platform
    if present.draft:
        return f"{platform} has it as a draft that was not submitted"
    last = [one for one in reported if is_last(one, reported)]
    if present.reopened and all(_reports_by_upload(one, submitter) for one in last):
        return ""  # it was submitted, and has been given another attempt since
    if present.absent:
        return f"{platform}'s worksheet shows no submission, or a reopened one"
    if present.time and not all(_is_in_step(one, submitter, present.time) for one in last):
        return f"{platform}'s worksheet and its download show different versions of it"
    return ""


def _is_in_step(hand_in: HandIn, submitter: Submitter, time: str) -> bool:
    """Whether this can be the work as it was at the `time` of the student's last change."""
    exports = {files[0].export for files in hand_in.sightings}
    against = [report for report in submitter.contradicted if report.export in exports]
    if time not in hand_in.times and any(report.time == time for report in against):
        return False
    if not any(hand_in.times):
        return not any(time in other.times for other in submitter.hand_ins)
    # A second time for one upload means that one of the downloads, or of the rosters, was old.
    uploads = _reports_by_upload(hand_in, submitter)
    return any({report.time for report in reports if report.time} == {time} for reports in uploads)
