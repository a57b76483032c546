"""Keep the last roster, together with what earlier ones said."""

from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.intake import names
from margins_instructor.grading.intake.roster_file import Roster, read_roster
from margins_instructor.platforms import gradebooks
from margins_instructor.platforms.base import Person, Platform, Report

KEPT = ("roster.csv", "roster.xlsx")
EARLIER = "earlier-students.json"
REPORTS = "reports.json"
GIVEN = "given.json"


@dataclass(frozen=True)
class History:
    """What has been given for an assignment whose platform has a roster for each one."""

    export: str = ""  # the file name of the platform's last export
    roster: str = ""  # and of the last roster
    digests: list[str] = field(default_factory=list)  # of every roster, in order
    confirmed: str = ""  # the name of a roster about which the instructor overruled a doubt


def history(assignment: Assignment) -> History:
    return History(**storage.read_json(assignment.private / GIVEN, {}))


def note(assignment: Assignment, **changes: Any) -> None:
    """Change these fields of the history."""
    storage.write_json(assignment.private / GIVEN, asdict(replace(history(assignment), **changes)))


def keep(assignment: Assignment, path: Path, roster: Roster) -> None:
    people = [
        [p.label, p.name, p.id, p.platform, sorted(p.ids), sorted(p.groups)] for p in roster.people
    ]
    storage.write_json(assignment.private / EARLIER, people)
    reports = {p.id: list(map(asdict, p.reports)) for p in roster.people if p.reports}
    stored = storage.read_json(assignment.private / REPORTS, {})
    storage.write_json(assignment.private / REPORTS, stored | reports)
    if roster.supersedes_new:
        return
    note(assignment, roster=path.name, digests=[*history(assignment).digests, _digest(path)])
    kept = "roster.xlsx" if path.suffix.lower() == ".xlsx" else "roster.csv"
    storage.write(assignment.private / kept, path.read_bytes())
    for other in set(KEPT) - {kept}:
        (assignment.private / other).unlink(missing_ok=True)


def last_given(assignment: Assignment) -> Path | None:
    return next((path for name in KEPT if (path := assignment.private / name).exists()), None)


def load(
    assignment: Assignment, new: Path | None = None, export: str = "", is_latest: bool = False
) -> Roster:
    """The `new` roster, which may have come with an `export`, or else the last one given.

    A new roster that proves older than the last says only what that export held, unless the
    instructor says that it `is_latest`.
    """
    last = last_given(assignment)
    path = new or last
    if not path:
        return Roster()
    roster = _with_earlier(assignment, read_roster(path))
    if not (new and roster.table and roster.platform.reports_in_roster):
        return roster
    fresh = gradebooks.read_reports(roster.platform, roster.table)
    if last and not is_latest:
        standing = load(assignment)
        is_repeated = _was_replaced(assignment, new) and roster.listed_ids & standing.listed_ids
        if is_repeated or _is_behind(fresh, roster):
            roster = replace(standing, supersedes_new=True)
    add = _with_old_report if roster.supersedes_new else _with_report
    people = []
    for person in roster.people:
        if person.id in fresh:
            reports = add(person.reports, replace(fresh[person.id], export=export))
            person = replace(person, reports=reports)
        people.append(person)
    return replace(roster, people=people)


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _was_replaced(assignment: Assignment, path: Path) -> bool:
    """Whether this very file was given before, and another since."""
    digests = history(assignment).digests
    digest = _digest(path)
    return digest in digests and digest != digests[-1]


def _is_behind(fresh: dict[str, Report], roster: Roster) -> bool:
    """Whether some student's last change is before one that we know of, and nobody's is after."""
    is_before = set()
    for person in roster.people:
        known = max((report.time for report in person.reports), default="")
        time = fresh.get(person.id, Report()).time
        if time and known and time != known:
            is_before.add(time < known)
    return is_before == {True}


def earlier_people(assignment: Assignment) -> list[Person]:
    """As they were after the last roster was given."""
    stored = storage.read_json(assignment.private / EARLIER, [])
    return [
        Person(label, name, id, Platform(platform), frozenset(ids), frozenset(groups))
        for label, name, id, platform, ids, groups in stored
    ]


def is_renumbered(before: list[Person], now: list[Person]) -> bool:
    """Whether the same people have other numbers. A roster of another tutor group has neither."""
    if {person.id for person in before} & {person.id for person in now}:
        return False
    known = {person.name for person in before if person.name}
    return 2 * sum(person.name in known for person in now) > min(len(before), len(now))


def _is_same_change(one: Report, other: Report) -> bool:
    return (one.time, one.absent) == (other.time, other.absent)


def _with_report(reports: tuple[Report, ...], new: Report) -> tuple[Report, ...]:
    """An extension takes back a "late", so the newest word on one change stands."""
    updated = [
        replace(new, export=old.export) if _is_same_change(old, new) else old for old in reports
    ]
    return (*dict.fromkeys(report for report in updated if report != new), new)


def _with_old_report(reports: tuple[Report, ...], old: Report) -> tuple[Report, ...]:
    newer_words = [report for report in reports if _is_same_change(report, old)]
    if newer_words:
        old = replace(newer_words[-1], export=old.export)
    return reports if old in reports else (old, *reports)


def _with_earlier(assignment: Assignment, roster: Roster) -> Roster:
    """A fresh export lacks the groups added by hand, the old reports, and those who have left."""
    earlier = earlier_people(assignment)
    before = {one.id: one for one in earlier if one.id and one.platform is roster.platform}
    stored = storage.read_json(assignment.private / REPORTS, {})

    def with_reports(person: Person) -> Person:
        has_moved = before.get(person.id, person).groups != person.groups
        if has_moved or not roster.platform.reports_in_roster:
            return person
        reports = tuple(Report(**fields) for fields in stored.get(person.id, []))
        return replace(person, reports=reports)

    people = roster.people
    if roster.table and gradebooks.lacks_groups(roster.platform, roster.table):
        people = [replace(one, groups=before.get(one.id, one).groups) for one in people]
    people = [with_reports(person) for person in people]
    former = _former([with_reports(person) for person in before.values()], people)
    return replace(roster, people=people + former, former=frozenset(one.id for one in former))


def _former(before: list[Person], now: list[Person]) -> list[Person]:
    """Those who stay though the roster has lost them, as one for a single tutor group does.

    They have work that was reported, or a namesake who would otherwise get their work.
    """
    if is_renumbered(before, now):
        return []
    ids = {person.id for person in now}
    stayed = [person for person in before if person.id in ids]
    former = []
    for person in before:
        if person.id in ids:
            continue
        has_work = any(not report.absent for report in person.reports)
        if has_work or any(names.same(person.name, other.name) for other in stayed):
            former.append(person)
    return former
