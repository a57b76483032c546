"""Find the exercises of a lesson, with their boxes and hints. docs/answers.md gives the forms."""

import ast
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Cell = Mapping[str, Any]

HINT = '<details class="margin-hint">'
CHECKS_IMPORTED = re.compile(r"from margin_lib\.exercises import (\w+) as check\b")
CHECK_CALLED = re.compile(r"(?m)^check\.(\w+)\(")
NUMBERED = re.compile(r"\*\*Exercise (\d+)\b")
LABELLED = re.compile(r"(?P<name>\w+) = (?P<value>[^#]*\.\.\.[^#]*)#\s*(?P<label>\S.*)")
TICKS = re.compile(r"tick 1 to (\d+)")


@dataclass(frozen=True)
class AnswerField:
    """The boxes for one variable, which is assigned on the line `line`, counting from 0.

    `rows` holds "" for a box, and otherwise a given number. `depth` is 0 for a number, 1 for a list
    and 2 for a list of rows. A field that `grows` takes any number of entries, or of rows. If there
    are `ticks`, the answer is a choice among the numbers from 1 to that one.
    """

    name: str
    line: int
    label: str
    columns: list[str]
    rows: list[list[str]]
    depth: int
    grows: bool
    ticks: int


@dataclass(frozen=True)
class Exercise:
    """`name` is as in the record of progress, and `place` is that of the code cell.

    The cell is `starter` and then `call`. Without `fields`, the answer is code.
    """

    name: str
    number: int | None
    place: int
    starter: str
    call: str
    fields: list[AnswerField]
    hints: str


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def exercises(cells: Sequence[Cell]) -> list[Exercise]:
    """The code cells that have a `...` to replace, and end in a check."""
    found = []
    topic = ""
    for place, cell in enumerate(cells):
        if cell["cell_type"] != "code":
            continue
        code = source(cell)
        if imported := CHECKS_IMPORTED.search(code):
            topic = imported[1]
        if "..." not in code or not (calls := list(CHECK_CALLED.finditer(code))):
            continue
        starter = code[: calls[-1].start()].rstrip()
        call = code[calls[-1].start() :].strip()
        if "..." in call:  # then the student must be able to change the call too
            starter = code.strip()
        numbers = NUMBERED.findall(source(cells[place - 1])) if place else []
        after = "".join(map(source, cells[place + 1 : place + 2]))
        exercise = Exercise(
            name=f"{topic}.{calls[-1][1]}",
            number=int(numbers[-1]) if numbers else None,
            place=place,
            starter=starter,
            call=call,
            fields=fields(starter),
            hints=after if after.lstrip().startswith(HINT) else "",
        )
        found.append(exercise)
    return found


def hints_for(name: str, lessons: Iterable[Path]) -> str:
    """The hints of an exercise such as "margins.by_hand", in Markdown, or "" if there are none."""
    topic = name.partition(".")[0]
    for path in lessons:
        if path.stem.endswith(topic):
            for exercise in exercises(json.loads(path.read_bytes())["cells"]):
                if exercise.name == name:
                    return exercise.hints
    return ""


def fields(starter: str) -> list[AnswerField]:
    """One for each labelled line, or none if some `...` is not on such a line.

    >>> [field] = fields("w = [..., 2]  # The weights: w₁, w₂")
    >>> field.label, field.columns, field.rows
    ('The weights', ['w₁', 'w₂'], [['', '2']])
    """
    found = []
    for number, line in enumerate(starter.splitlines()):
        if "..." in line.partition("#")[0]:
            labelled = LABELLED.fullmatch(line)
            if not labelled or not (field := _field(labelled, number)):
                return []
            found.append(field)
    return found


def _field(labelled: re.Match[str], line: int) -> AnswerField | None:
    try:
        value = ast.literal_eval(labelled["value"])
    except (SyntaxError, ValueError):
        return None
    if not isinstance(value, list):
        depth = 0
        grows = False
        rows = [[value]]
    elif not isinstance(value[0], list):
        depth = 1
        grows = value == [...]
        rows = [value]
    else:
        grows = value[-1] is ...
        depth = 2
        rows = value[:-1] if grows else value
    if not all(isinstance(row, list) and all(map(_is_entry, row)) for row in rows):
        return None

    label, _, names = labelled["label"].strip().rpartition(": ")
    ticks = TICKS.fullmatch(names)
    columns = names.split(", ")
    if not label or not (ticks or (depth and len(columns) == len(rows[0]))):
        label = labelled["label"].strip()
        columns = []
    return AnswerField(
        name=labelled["name"],
        line=line,
        label=label,
        columns=[] if ticks else columns,
        rows=[["" if entry is ... else str(entry) for entry in row] for row in rows],
        depth=depth,
        grows=grows,
        ticks=int(ticks[1]) if ticks else 0,
    )


def _is_entry(value: object) -> bool:
    return value is ... or isinstance(value, int | float)
