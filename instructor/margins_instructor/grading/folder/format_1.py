"""Bring the work in a course folder of format 1 into the store.

That format kept no submission. It kept each student's result, and the notebook that was shown to
the marker, from which the student's own cells can be recovered. Their modules cannot, so a
recovered notebook is never run again: its result stands until the original is handed in once more.
"""

import json
import re
from dataclasses import asdict, replace
from pathlib import Path

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.folder.format_2 import Gradebook, Shown
from margins_instructor.grading.intake.copies import Copy, Notebook, Reader
from margins_instructor.grading.intake.store import File, FileKind, FileUse
from margins_instructor.grading.marks.choice import ChosenCopy
from margins_instructor.grading.marks.sheets import MarkSheet
from margins_instructor.grading.running.outcomes import Outcome
from margins_instructor.grading.running.results import RunResult, migrated_path
from margins_instructor.platforms import exports, spreadsheet

MODEL_ANSWER = "**For the marker: model answer and rubric**"
MASTERS_CELL = re.compile(r"[0-9a-f]{16}")


def records(assignment: Assignment) -> list[Path]:
    """One for each student, and none of the copies that other programs make of them."""
    paths = sorted((assignment.private / "results").glob("*.json"))
    return [path for path in paths if not (storage.is_stray(path.name) or " " in path.name)]


def recover(assignment: Assignment, reader: Reader, gradebook: Gradebook) -> dict[str, Shown]:
    """Returns the work that the gradebook's marks are for, by its key. It can be repeated."""
    master = reader.master
    uploads = exports.numbered_uploads(_graded_paths(assignment))
    scores = {place: grade.automatic for place, grade in gradebook.grades.items()}
    work = {}
    files = []
    for path in records(assignment):
        key = path.stem
        record = storage.read_json(path)
        sender = exports.likely_sender(record["name"], record["lms_id"])
        shown = assignment.course / "autograded" / key / master.name / f"{master.name}.ipynb"
        cells = storage.read_json(shown, {"cells": []})["cells"]
        file = File(
            path=f"{key}/ (before the upgrade)",
            sender=sender,
            name=shown.name,
            kind=FileKind.NOTEBOOK,
            export="format-1",
            migrated=True,
        )
        if (key, master.parts[0].id) not in scores:
            skipped = (
                FileUse.EMPTY_FOLDER if record["problem"] == "missing" else FileUse.NOT_A_NOTEBOOK
            )
            files.append(replace(file, skipped=skipped))
            continue

        # With autograded/ deleted the work is gone, but the marks for it are not.
        own = _students_cells(cells) if cells else master.blank.cells
        file = replace(
            file,
            content=reader.store.put(json.dumps({"cells": own}).encode()),
            upload=uploads.get(sender, 0),
            late="late" in record["notes"],
            modified=(shown if cells else path).stat().st_mtime,
        )
        files.append(file)
        # A later file that could not be read emptied the record, and left the scores.
        outcomes = {
            part.id: Outcome(record["outcomes"].get(part.id) or _outcome(scores[key, part.id]))
            for part in master.automatic
        }
        notes = [note for note in record["notes"] + record["stops"] if note != "late"]
        result = RunResult(outcomes, notes=notes, outputs=_outputs(cells))
        notebook = reader.read(file)
        if not isinstance(notebook, Notebook):
            raise ValueError(f"{shown} does not fit the master. Restore the master that made it.")
        typed = notebook.digests
        result.unseen = [part for part in typed if record["work"].get(part) and not typed[part]]
        storage.write_json(migrated_path(assignment, file), asdict(result))
        choice = ChosenCopy(Copy(file, notebook), result, [], [])
        sheet = MarkSheet(master, choice, [], key)
        work[key] = Shown(file.id, [file.id], sheet.digests)
    reader.store.keep(files)
    return work


def _graded_paths(assignment: Assignment) -> list[str]:
    """Of the notebooks that were graded in the last run."""
    rows = spreadsheet.read(assignment.files)
    return [row["file"] for row in rows if row.get("use") == "graded"]


def _outcome(score: float | None) -> Outcome:
    if score is None:
        return Outcome.NOT_RUN
    return Outcome.PASSED if score else Outcome.WRONG


def _students_cells(cells: list[dict]) -> list[dict]:
    """The master's cells stay as empty places, and the spaces that broke up links go."""
    own = []
    for cell in cells:
        text = "".join(cell["source"])
        is_answer = cell["metadata"].get("nbgrader", {}).get("solution")
        if MASTERS_CELL.fullmatch(cell.get("id", "")) and not is_answer:
            text = ""
        elif text.startswith(MODEL_ANSWER):
            continue
        elif cell["cell_type"] == "markdown":
            text = re.sub(r"(?<=\]) (?=[(:])|(?<=<) (?=[^\s=])", "", text)
        own.append(
            {key: value for key, value in cell.items() if key != "outputs"} | {"source": text}
        )
    return own


def _outputs(cells: list[dict]) -> dict[str, list[dict]]:
    return {
        cell["metadata"].get("nbgrader", {}).get("grade_id")
        or storage.digest("".join(cell["source"])): cell["outputs"]
        for cell in cells
        if cell.get("outputs")
    }
