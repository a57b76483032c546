"""Read a roster, and keep it together with what earlier ones said."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from margin_lib.own_data.tables.columns import find_layout, tidy
from margin_lib.own_data.tables.sheet import Sheet, filled, first_rows
from margin_lib.own_data.tables.sources import open_sheet
from margins_instructor.grading import storage
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.intake import names
from margins_instructor.platforms import gradebooks
from margins_instructor.platforms.base import Person, Platform, Report, Table
from margins_instructor.platforms.class_list import IDS, NAMES, NO_HEADER

NO_ROSTERS = (".zip", ".ipynb", ".pdf", ".ods", ".numbers")
KEPT = ("roster.csv", "roster.xlsx")
EARLIER = "earlier-students.json"
REPORTS = "reports.json"


@dataclass(frozen=True)
class Roster:
    people: list[Person] = field(default_factory=list)
    platform: Platform = Platform.PLAIN
    table: Table | None = None


def keep(assignment: Assignment, path: Path, roster: Roster) -> None:
    people = [
        [p.label, p.name, p.id, p.platform, sorted(p.ids), sorted(p.groups)] for p in roster.people
    ]
    storage.write_json(assignment.private / EARLIER, people)
    reports = {p.id: list(map(asdict, p.reports)) for p in roster.people if p.reports}
    stored = storage.read_json(assignment.private / REPORTS, {})
    storage.write_json(assignment.private / REPORTS, stored | reports)
    kept = "roster.xlsx" if path.suffix.lower() == ".xlsx" else "roster.csv"
    storage.write(assignment.private / kept, path.read_bytes())
    for other in set(KEPT) - {kept}:
        (assignment.private / other).unlink(missing_ok=True)


def last_given(assignment: Assignment) -> Path | None:
    return next((path for name in KEPT if (path := assignment.private / name).exists()), None)


def load(assignment: Assignment, new: Path | None = None, export: str = "") -> Roster:
    """The `new` roster, which may have come with an `export`, or else the last one given."""
    path = new or last_given(assignment)
    if not path:
        return Roster()
    earlier = earlier_people(assignment)
    roster = _with_earlier(read_roster(path), earlier)
    if not (roster.table and roster.platform.reports_in_roster):
        return roster
    old = storage.read_json(assignment.private / REPORTS, {})
    fresh = gradebooks.read_reports(roster.platform, roster.table) if new else {}
    groups = {person.id: person.groups for person in earlier}
    people = []
    for person in roster.people:
        reports = [Report(**fields) for fields in old.get(person.id, [])]
        if groups.get(person.id, person.groups) != person.groups:
            reports = []  # they were about another group's work
        if person.id in fresh:
            reports = _with_report(reports, replace(fresh[person.id], export=export))
        people.append(replace(person, reports=tuple(reports)))
    return replace(roster, people=people)


def earlier_people(assignment: Assignment) -> list[Person]:
    """As they were after the last roster was given."""
    stored = storage.read_json(assignment.private / EARLIER, [])
    return [
        Person(label, name, id, Platform(platform), frozenset(ids), frozenset(groups))
        for label, name, id, platform, ids, groups in stored
    ]


def _with_report(reports: list[Report], new: Report) -> list[Report]:
    """An extension takes back a "late", so the newest word on one change stands."""
    same_change = (new.time, new.absent)
    updated = [
        replace(new, export=old.export) if (old.time, old.absent) == same_change else old
        for old in reports
    ]
    return [*dict.fromkeys(report for report in updated if report != new), new]


def _with_earlier(roster: Roster, earlier: list[Person]) -> Roster:
    """A fresh export lacks the groups that were added by hand, and the students who have left.

    One who has left stays while a namesake does, who would otherwise get their work.
    """
    before = {p.id: p for p in earlier if p.id and p.platform is roster.platform}
    people = roster.people
    if roster.table and gradebooks.lacks_groups(roster.platform, roster.table):
        people = [replace(p, groups=before.get(p.id, p).groups) for p in people]
    stayed = [before.pop(person.id) for person in people if person.id in before]
    namesakes = [p for p in before.values() if any(names.same(p.name, s.name) for s in stayed)]
    return replace(roster, people=people + namesakes)


def read_roster(path: Path) -> Roster:
    table = read_table(path)
    try:
        platform, people = gradebooks.read_people(table)
    except ValueError as error:
        raise ValueError(f"{path} {error}") from error
    if not people:
        raise ValueError(f"{path} lists no student under its header.")
    return Roster(_once_each(people, path), platform, table)


def read_table(path: Path) -> Table:
    if not path.stat().st_size:
        raise ValueError(f"{path} {NO_HEADER}")
    if path.suffix.lower() in NO_ROSTERS:
        raise ValueError(f"{path} is no table. Give --roster the class list, as CSV or .xlsx.")
    name = path.name if path.suffix.lower() == ".xlsx" else f"{path.stem}.csv"
    sheet = open_sheet(path, name, None, None, among=",;\t")
    layout = find_layout(sheet, _header_of_one_column(sheet))
    header = next(cells for number, cells in sheet.rows() if number == layout.header)
    rows = []
    for number, cells in layout.rows():
        if filled(cells[len(header) :]):
            raise ValueError(f"Row {number} of {path} is too long. Quote a name that has a comma.")
        if filled(cells):
            rows.append((cells + [""] * len(header))[: len(header)])
    return Table([name.strip() for name in header], rows, sheet.separator or ",")


def _header_of_one_column(sheet: Sheet) -> int | None:
    """A list of names has a single column, for which the table reader finds no header."""
    sample = first_rows(sheet.rows())
    widths = [len(filled(cells)) for _, cells in sample]
    for place, (number, cells) in enumerate(sample):
        alone = widths[place] == 1 and max(widths[place:]) <= 2
        if alone and tidy(filled(cells)[0]).casefold() in (*NAMES, *IDS):
            return number
    return sample[0][0] if sample and max(widths) == 1 else None


def _once_each(people: list[Person], path: Path) -> list[Person]:
    """Someone in two sections has two rows. Two people with one id would get each other's marks."""
    found: dict[str, Person] = {}
    for person in people:
        first = found.setdefault(person.id.casefold() or f"/{person.label}", person)
        if first.name != person.name and not names.same(first.name, person.name):
            raise ValueError(
                f"{path} gives the id {person.id!r} to both {first.name!r} and {person.name!r}."
            )
    return list(found.values())
