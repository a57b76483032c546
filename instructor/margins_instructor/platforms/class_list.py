"""A table of students that may come from anywhere, read by the names of its columns."""

from margin_lib.own_data.tables.columns import tidy
from margins_instructor.platforms.base import Person, Platform, RosterTable, bare_id

LABELS = ("student", "id", "name", "full name")
NAMES = ("student", "name", "full name", "student name")
FIRST_NAMES = ("first name", "firstname", "given name", "forename")
LAST_NAMES = ("last name", "lastname", "surname", "family name")
IDS = (
    *("id", "identifier", "student id", "student number", "sid", "canvas user id", "sis user id"),
    *("id number", "orgdefinedid", "org defined id", "username", "sis login id", "login id"),
    *("email", "email address", "e-mail"),
)
GROUPS = ("group", "group name", "team")
NO_HEADER = "must be a table whose header has a column student, id or name."


def people(table: RosterTable) -> list[Person]:
    return [found for row in records(table) if (found := person(row)).label]


def records(table: RosterTable) -> list[dict[str, str]]:
    header = list(map(_column_name, table.header))
    if not {*NAMES, *LAST_NAMES, *IDS} & set(header):
        raise ValueError(NO_HEADER)
    return [dict(zip(header, map(tidy, row), strict=True)) for row in table.rows]


def first(row: dict[str, str], columns: tuple[str, ...]) -> str:
    return next(filter(None, map(row.get, columns)), "")


def person(row: dict[str, str]) -> Person:
    joined = f"{first(row, FIRST_NAMES)} {first(row, LAST_NAMES)}".strip()
    ids = [bare_id(row[column]) for column in IDS if row.get(column)]
    name = joined or first(row, NAMES[1:]) or first(row, NAMES)
    id = ids[0] if ids else ""
    if row.get("student"):  # it may hold user names
        ids.append(row["student"])
    groups = frozenset(filter(None, map(row.get, GROUPS)))
    label = first(row, LABELS) or name or id
    return Person(label, name, id, Platform.PLAIN, frozenset(map(str.casefold, ids)), groups)


def group_columns(table: RosterTable) -> list[int]:
    return [n for n, name in enumerate(table.header) if _column_name(name) in GROUPS]


def _column_name(cell: str) -> str:
    return tidy(cell).casefold().replace("_", " ")
