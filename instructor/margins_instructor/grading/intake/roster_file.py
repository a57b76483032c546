"""Read a roster from its file."""

from dataclasses import dataclass, field
from pathlib import Path

from margin_lib.own_data.tables.columns import find_layout, tidy
from margin_lib.own_data.tables.sheet import Sheet, filled, first_rows
from margin_lib.own_data.tables.sources import open_sheet
from margins_instructor.grading.intake import names
from margins_instructor.platforms import gradebooks
from margins_instructor.platforms.base import Person, Platform, RosterTable
from margins_instructor.platforms.class_list import IDS, NAMES, NO_HEADER

NO_ROSTERS = (".zip", ".ipynb", ".pdf", ".ods", ".numbers")


@dataclass(frozen=True)
class Roster:
    people: list[Person] = field(default_factory=list)
    platform: Platform = Platform.PLAIN
    table: RosterTable | None = None
    former: frozenset[str] = frozenset()  # the ids of people whom only an earlier roster lists
    supersedes_new: bool = False  # it is the last one given, since the new one proved older

    @property
    def listed_ids(self) -> set[str]:
        return {person.id for person in self.people} - self.former


def read_roster(path: Path) -> Roster:
    table = read_table(path)
    try:
        platform, people = gradebooks.read_people(table)
    except ValueError as error:
        raise ValueError(f"{path} {error}") from error
    if not people:
        raise ValueError(f"{path} lists no student under its header.")
    return Roster(_once_each(people, path), platform, table)


def read_table(path: Path) -> RosterTable:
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
    return RosterTable([name.strip() for name in header], rows, sheet.separator or ",")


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
