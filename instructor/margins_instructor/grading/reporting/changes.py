"""Compare each total with the last one that was returned, and name each change with its cause.

The record is private, so it does not matter what has been done to the table of marks since.
"""

from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.master import Master, possible
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.intake import names
from margins_instructor.grading.intake.roster_file import read_table
from margins_instructor.grading.marks.sheets import Mark
from margins_instructor.grading.marks.table import Row
from margins_instructor.platforms.returning import MARKS
from margins_instructor.platforms.spreadsheet import number

FILE = "returned.json"
MAX_PARTS = 3  # that are listed one by one, when other work is the cause


@dataclass(frozen=True)
class Standing:
    """A row's total, and all that it is made of."""

    label: str
    id: str = ""
    platform: str = ""
    final: bool = False  # it went into the file for import
    total: float | None = None  # a final row with none is excused
    possible: float | None = None
    file: str = ""  # the ref of the notebook that counted
    work: str = ""  # a digest of that notebook and of the modules beside it
    points: dict[str, float | None] = field(default_factory=dict)  # by part
    by_hand: list[str] = field(default_factory=list)  # the parts whose marks a person gave
    policy: list[str] = field(default_factory=list)  # lateness, extensions and adjustments
    grounds: dict[str, list[str]] = field(default_factory=dict)  # rubric items and extra credit
    groups: list[str] = field(default_factory=list)
    checks: str = ""  # a digest of the master's code and data
    maximum: float | None = None  # what the gradebook's marks were out of
    withdrawn: bool = False  # a later run has said that it is no longer final


def compare(
    assignment: Assignment, master: Master, rows: list[Row], maximum: float | None
) -> tuple[list[str], list[Standing]]:
    """What to tell the instructor, and the record to `keep` once it has been told."""
    checks = _checks(assignment, master)
    record = {row: replace(_standing(row, master), checks=checks, maximum=maximum) for row in rows}
    lines = []
    orphans = []
    before = _load(assignment)
    if before is None and (assignment.returns / MARKS).exists():
        lines.append(
            f"The totals that were last returned are in no record, and {assignment.table} is lost. "
            "So this run cannot name its changes. Compare its marks with your gradebook's."
        )
    for old, row in _paired(before or [], rows):
        if row is None:
            if old.final and not old.withdrawn:
                lines.append(
                    f"Removed: the row {old.label!r}, which had {_total(old)}, is no longer in the "
                    "table. If you imported that mark, take it back on the platform."
                )
            elif old.total is not None and not old.final:
                lines.append(f"Removed: the row {old.label!r}, which had {_total(old)}.")
            if old.final:
                orphans.append(replace(old, withdrawn=True))
            continue
        new = record[row]
        lines += _lines(old, new, row)
        if maximum is None:
            record[row] = replace(new, maximum=old.maximum)
        elif old.final and new.final and old.maximum not in (None, maximum):
            lines.append(
                "Changed: every mark for import. Cause: the gradebook's maximum is now "
                f"{maximum:g}, not {old.maximum:g}."
            )
        if old.final and not new.final:
            record[row] = replace(old, label=new.label, withdrawn=True)
    return list(dict.fromkeys(lines)), [*record.values(), *orphans]


def keep(assignment: Assignment, record: list[Standing]) -> None:
    storage.write_json(assignment.private / FILE, list(map(asdict, record)))


def _load(assignment: Assignment) -> list[Standing] | None:
    stored = storage.read_json(assignment.private / FILE)
    if stored is not None:
        return [Standing(**fields) for fields in stored]
    # With no record, the last table still has the totals and the notes.
    try:
        table = read_table(assignment.table)  # a spreadsheet may have saved it
    except (FileNotFoundError, ValueError):
        return None
    found = []
    for cells in table.rows:
        row = dict(zip(table.header, cells, strict=True))
        if (total := number(row.get("total") or "")) is not None:
            label = (row.get("student") or "").removeprefix("'")
            notes = list(filter(None, (row.get("note") or "").split("; ")))
            found.append(
                Standing(label, row.get("id") or "", final=True, total=total, policy=notes)
            )
    return found


def _checks(assignment: Assignment, master: Master) -> str:
    code = [cell.source for cell in master.notebook.cells if cell.cell_type == "code"]
    data = {name: sha256(file).hexdigest() for name, file in assignment.data().items()}
    return storage.digest(code, data)


def _grounds(mark: Mark) -> list[str]:
    items = [f"{item.text!r} ({0 - item.deduction:g})" for item in mark.items]
    return items + ([f"{mark.extra:g} of extra credit"] if mark.extra else [])


def _standing(row: Row, master: Master) -> Standing:
    person = row.submitter.person
    standing = Standing(
        row.label,
        row.id,
        person.platform if person else "",
        row.is_final,
        row.total,
        possible(master.parts),
        points={mark.part.id: mark.points for mark in row.marks},
        by_hand=[mark.part.id for mark in row.marks if mark.outcome is None],
        policy=row.policy_notes,
        groups=sorted(person.groups) if person else [],
        grounds={mark.part.id: grounds for mark in row.marks if (grounds := _grounds(mark))},
    )
    if not row.sheet:
        return standing
    copy = row.sheet.choice.copy
    work = storage.digest(copy.file.content, [file.content for file in copy.modules])
    return replace(standing, file=copy.file.id, work=work)


def _paired(record: list[Standing], rows: list[Row]) -> list[tuple[Standing, Row | None]]:
    """A row takes another label when a roster arrives, or when held work finds its owner."""

    def same_numbering(old: Standing, row: Row) -> bool:
        person = row.submitter.person
        return bool(old.id and row.id and person and old.platform in ("", person.platform))

    def same_label(old: Standing, row: Row) -> bool:
        return old.label == row.label and (old.id == row.id or not same_numbering(old, row))

    def same_id(old: Standing, row: Row) -> bool:
        return old.id == row.id and same_numbering(old, row)

    def same_name(old: Standing, row: Row) -> bool:
        return names.same(old.label, row.label) and not same_numbering(old, row)

    def same_work(old: Standing, row: Row) -> bool:
        return any(file.id == old.file for file in row.submitter.files)

    def renumbered(old: Standing, row: Row) -> bool:
        return old.label == row.label and same_work(old, row)

    free = list(rows)
    found: dict[int, Row] = {}
    for fits in (same_label, same_id, same_name, renumbered, same_work):
        for place, old in enumerate(record):
            if place in found:
                continue
            fitting = [row for row in free if fits(old, row)]
            if len(fitting) == 1:
                found[place] = fitting[0]
                free.remove(fitting[0])
    return [(old, found.get(place)) for place, old in enumerate(record)]


def _lines(old: Standing, new: Standing, row: Row) -> list[str]:
    def line(verb: str, what: str) -> list[str]:
        return [f"{verb}: {row.label}, {what}. Cause: {'; '.join(_causes(old, new, row))}."]

    if not old.final:
        lost = [
            part for part, was in old.points.items() if (new.points.get(part) or 0) < (was or 0)
        ]
        change = sum(filter(None, new.points.values())) - sum(filter(None, old.points.values()))
        return line(_direction(change), "before any total was returned") if lost else []
    if not new.final:
        if old.withdrawn:
            return []
        return line("Withdrawn", f"who had {_total(old)}, now has no final mark")
    if old.total is None or new.total is None:
        same = old.total == new.total
        return [] if same else line("Changed", f"from {_total(old)} to {_total(new)}")
    was_out_of = old.possible or new.possible or 1
    share = new.total / (new.possible or 1) - old.total / was_out_of
    if old.total == new.total and not share:
        return []
    verb = _direction(share)
    if was_out_of == new.possible:
        return line(verb, f"total from {old.total:g} to {new.total:g}")
    return line(verb, f"total from {_total(old)} to {_total(new)}")


def _direction(change: float) -> str:
    if change == 0:
        return "Changed"
    return "Lowered" if change < 0 else "Raised"


def _total(standing: Standing) -> str:
    if standing.total is None:
        return "no total, being excused"
    out_of = "" if standing.possible is None else f" out of {standing.possible:g}"
    return f"{standing.total:g}{out_of}"


def _causes(old: Standing, new: Standing, row: Row) -> list[str]:
    if old.possible is None:  # only the total and the note were known
        notes = list(filter(None, row.note.split("; ")))
        return _differences(old.policy, notes) or ["the marks of its parts are not what they were"]
    causes = []
    if old.possible != new.possible:
        causes.append(f"the master now has {new.possible:g} points, not {old.possible:g}")
    if old.work != new.work and old.groups and old.groups != new.groups:
        was_in = " and ".join(old.groups)
        now_in = " and ".join(new.groups) or "no group"
        causes.append(f"the roster moved this student from {was_in} to {now_in}")
    if old.work != new.work:
        name = row.sheet.choice.copy.file.short_name if row.sheet else ""
        causes.append(
            f"other work now counts ({name})" if name else "the notebook no longer counts"
        )
    causes += _changed_parts(old, new)
    causes += _differences(old.policy, new.policy)
    if not new.final:
        causes += [mark.note for mark in row.marks if mark.note and mark.points is None]
        causes += row.holds + (row.submitter.notes if row.submitter.awaited else [])
    return list(dict.fromkeys(causes)) or [row.note or f"the row is {row.status}"]


def _changed_parts(old: Standing, new: Standing) -> list[str]:
    if not (old.points and new.points):
        return []
    parts = [one for one in old.points | new.points if old.points.get(one) != new.points.get(one)]
    causes = []
    for place, part in enumerate(parts):
        grounds = _differences(old.grounds.get(part, []), new.grounds.get(part, []))
        by_hand = part in old.by_hand + new.by_hand or bool(grounds)
        if not by_hand and old.checks not in ("", new.checks):
            causes.append("the master's code or data changed")
        if not by_hand and old.work != new.work and place >= MAX_PARTS:
            causes.append("other automatic marks changed with it")
            continue
        was = _points(old.points.get(part))
        now = _points(new.points.get(part))
        causes.append(f"{part} from {was} to {now} ({'by hand' if by_hand else 'automatic'})")
        causes += [f"{part} {difference}" for difference in grounds]
    return causes


def _differences(old: list[str], new: list[str]) -> list[str]:
    added = [f"now {note}" for note in new if note not in old]
    # "late by 1 day" only adds to "late"
    gone = [note for note in old if not any(f"{one} ".startswith(f"{note} ") for one in new)]
    return added + [f"no longer {note}" for note in gone]


def _points(points: float | None) -> str:
    return "no mark" if points is None else f"{points:g}"
