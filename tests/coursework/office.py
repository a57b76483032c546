"""The instructor's side of the tests: exports, rosters, marks by hand, and a quick runner."""

import contextlib
import io
import json
import zipfile

from margins_instructor.grading.assignment.master import grade_id
from margins_instructor.grading.assignment.rubric import RubricItem
from margins_instructor.grading.marking import changes
from margins_instructor.grading.marks.ledger import Field, Score
from margins_instructor.grading.running.execution import Run
from margins_instructor.grading.running.outcomes import Outcome
from PIL import ExifTags, Image

from tests.coursework.classroom import RIGHT, Course, margins

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,quiz (501)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Arlo, Pia",11,S901,parlo,A,
"Bex, Tom",12,S902,tbex,A,
"Cole, Uma",13,S903,ucole,A,
"Student, Test",99,,abc123,A,
"""
SCAN = b"%PDF-1.4 a scan"


def sideways_photo():
    """As a phone stores an upright page: on its side, with a note to turn it."""
    orientation = Image.Exif()
    orientation[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (3000, 2000), "ivory").save(content := io.BytesIO(), "jpeg", exif=orientation)
    return content.getvalue()


def pdf(pages):
    page = Image.new("RGB", (210, 297), "ivory")
    page.save(content := io.BytesIO(), "pdf", save_all=True, append_images=[page] * (pages - 1))
    return content.getvalue()


def worksheet(*rows):
    """Moodle's, from each participant's number, name and perhaps group."""
    group = ["Group"] if len(rows[0]) > 2 else []
    lines = [
        ["Identifier", "Full name", "Email address", "Status", *group, "Grade", "Maximum grade"]
        + ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
        + ["Feedback comments"]
    ]
    for number, name, *group in rows:
        lines.append(
            [f"Participant {number}", name, f"p{number}@example.org", "Submitted for grading"]
            + [*group, "", "100.00", "Yes", "-", "-", ""]
        )
    return "".join(",".join(line) + "\n" for line in lines)


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 1, 15, 12, 0, 0)), as_bytes(file))
    return content.getvalue()


class Reading(contextlib.nullcontext):
    """Stands in for the runner: a check passes if the known right answer is in the notebook."""

    def __init__(self, *arguments):
        super().__init__(self)

    def execute(self, steps, files):
        own = [step.cell.source for step in steps if step.by_student]
        own = "".join(own + [content.decode(errors="replace") for content in files.values()])
        run = Run(finished=True)
        for index, step in enumerate(steps):
            if step.kind == "check":
                right = RIGHT[grade_id(step.cell).partition("-")[0]] in own
                run.outcomes[index] = Outcome.PASSED if right else Outcome.WRONG
        return run


class Office(Course):
    def half(self, **answers):
        """Worth 4 of the 7 automatic points."""
        return self.notebook(smallest=RIGHT["smallest"], **answers)

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    def receive(self, files, roster=None):
        """Grade an export, given as its files or as a path."""
        source = self.put("submissions.zip", zipped(files)) if isinstance(files, dict) else files
        options = ["--roster", self.put("roster.csv", roster)] if roster else []
        return self.grade("--no-sandbox", *options, source=source)

    def refresh(self, *options):
        assert margins("grade", "quiz", "--course", self.folder, "--no-sandbox", *options) == 0
        return self.marks()

    def try_to_decide(self, *words):
        return margins("decide", "quiz", *words, "--course", self.folder, "--no-sandbox")

    def decide(self, *words):
        assert self.try_to_decide(*words) == 0
        return self.marks()

    def enter(self, key, part, field, value):
        """What the marking page does. test_marking_page.py does it through the browser."""
        work = self.classwork()
        [(answer, sheet)] = [pair for pair in work.sheets.items() if pair[1].key == key]
        was = getattr(sheet.marking(work.parts[part], work.ledger), field)
        file, digest = sheet.choice.copy.file.id, sheet.digests[part]
        change = changes.Change(Field(field), file, was, value, answer, digest)
        changes.enter(work, work.parts[part], change)

    def mark(self, key, part, points, comment=None):
        """`points` is a typed mark, or a list of the ids of rubric items."""
        out_of = self.classwork().parts[part].points
        if isinstance(points, list):
            self.enter(key, part, "score", Score(out_of, tuple(points)))
        else:
            self.enter(key, part, "score", None if points is None else Score(out_of, typed=points))
        if comment:
            self.enter(key, part, "comment", comment)

    def change_item(self, part, id, deduction, text):
        """With no text, delete it."""
        work = self.classwork()
        was = work.rubric(work.parts[part]).get(id)
        now = RubricItem(id, deduction, text) if text else None
        changes.enter(work, work.parts[part], changes.Change(Field.ITEM, id, was, now))


def totals(marks):
    """Each row's total, or its status if it has none."""
    return {
        label: float(row["total"]) if row["total"] else row["status"]
        for label, row in marks.items()
    }
