"""What a student is told: marks, hints, their own answers, the rubric and the marker's comments."""

import functools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PurePosixPath

from margins_instructor.grading import storage
from margins_instructor.grading.assignment.master import Master, possible, rounded
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.assignment.written import Passage
from margins_instructor.grading.intake.store import Store
from margins_instructor.grading.marks.sheets import Mark, MarkSheet
from margins_instructor.grading.marks.table import Row, RowStatus
from margins_instructor.grading.reporting import feedback_notebook, questions, rendering
from margins_instructor.grading.reporting.macros import Macros
from margins_instructor.grading.reporting.questions import AskedPart
from margins_instructor.grading.reporting.scans import Scans
from margins_instructor.grading.running.outcomes import Outcome
from margins_instructor.platforms.base import Platform, Sender

# A page says only these words, and the runner's advice, about a run. An error's own text could
# quote the check.
VERDICTS = {
    Outcome.PASSED: "Passed.",
    Outcome.WRONG: "Your answer did not pass this check.",
    Outcome.ERROR: "Your answer raised an error, or was not of the form that the task asks for.",
    Outcome.FORBIDDEN: "Your answer calls library code that this task asks you to write yourself.",
    Outcome.NOT_ATTEMPTED: "Not attempted.",
    Outcome.TIMED_OUT: "Your code ran past the time limit. Look for a loop that does not end.",
    Outcome.OUT_OF_MEMORY: "Your code ran past the memory limit.",
    Outcome.CRASHED: "Python stopped while it ran your code.",
    Outcome.NOT_RUN: "This check could not be run, so it will be marked by hand.",
}
RAISED = "Your answer raised an error."
RAISED_AGAIN = "The same error as above."
HINTED = (Outcome.WRONG, Outcome.ERROR, Outcome.NOT_ATTEMPTED, None)
SCAN_SIDE = 1400  # pixels: handwriting stays legible, and a class's pages can be uploaded
SCANS_AT_ONCE = 4


@dataclass(frozen=True)
class PartFeedback:
    name: str
    score: str
    full: bool
    by_hand: bool
    verdict: str
    advice: str
    hint: str
    question: list[Passage]  # what the parts above it have not shown
    answer: list[Passage]
    reasons: list[tuple[str, str]]  # the points, such as "−1", and what they were for
    guidance: str
    comment: str


@dataclass(frozen=True)
class ProblemFeedback:
    title: str
    score: str
    parts: list[PartFeedback]


@dataclass(frozen=True)
class Feedback:
    title: str
    headline: str
    policy: list[str]
    files: list[str]
    problems: list[ProblemFeedback] = field(default_factory=list)
    scans: list[tuple[str, Passage]] = field(default_factory=list)  # each with its file's name
    macros: Macros = field(default_factory=dict)  # the student's
    given_macros: Macros = field(default_factory=dict)  # the master's

    def page(self) -> bytes:
        return self._page

    @functools.cached_property
    def _page(self) -> bytes:
        return rendering.template("feedback.html").render(vars(self)).encode(errors="replace")

    def notebook(self) -> bytes:
        """All text and no code cell, so that Run All runs nothing."""
        notebook = feedback_notebook.TextNotebook()
        notebook.say(f"# {self.title}", f"**{self.headline}**", *self.policy)
        notebook.say(*(f"${definition}$" for definition in self.macros.values()))
        for problem in self.problems:
            notebook.say(f"## {problem.title}: {problem.score}")
            for part in problem.parts:
                notebook.show(part.question)
                notebook.say(f"**{part.name}: {part.score}.** {part.verdict}")
                if part.advice:
                    notebook.show([Passage(part.advice, is_code=True)])
                notebook.show(part.answer, "Your answer")
                notebook.say(*(f"- **{points}** {text}" for points, text in part.reasons))
                said = {"Hint": part.hint, "Rubric": part.guidance, "Comment": part.comment}
                notebook.say(*(f"**{name}.** {words}" for name, words in said.items() if words))
        for name, scan in self.scans:
            notebook.show([scan], f"Your file {name}")
        if self.files:
            notebook.say(f"About your files: {'; '.join(self.files)}.")
        return notebook.content()


def write_pages(
    assignment: Assignment,
    master: Master,
    store: Store,
    rows: list[Row],
    in_gradebook: dict[Row, str],
) -> dict[Row, Feedback]:
    """A page for each student who handed something in. Work that is nobody's yet has none.

    `in_gradebook` has the totals that the platform shows on another scale, as "16.4 out of 20".
    """
    names = _file_names(rows)
    root = assignment.course / "feedback" / assignment.name
    for path in set(root.glob("*.html")) - {root / name for name in names.values()}:
        path.unlink(missing_ok=True)  # it may show work that has proved to be someone else's

    asked = questions.questions(master)
    given_macros = questions.defined_in(master.notebook.cells)
    scans = Scans(store, assignment.cache, SCAN_SIDE)
    sheets = list({row.sheet for row in names if row.sheet and row.sheet.documents})
    with ThreadPoolExecutor(SCANS_AT_ONCE) as pool:
        converting = {sheet: pool.submit(_scans, sheet, scans) for sheet in sheets}
    scans_of = {sheet: future.result() for sheet, future in converting.items()}

    pages = {}
    for row, name in names.items():
        student = row.submitter.person.name if row.submitter.person else ""
        page = Feedback(
            f"{master.name}: feedback for {student or row.label}",
            _headline(master, row, in_gradebook.get(row, "")),
            [f"{note[0].upper()}{note[1:]}." for note in row.policy_notes],
            row.file_notes,
        )
        if row.sheet:
            page = replace(
                page,
                problems=_problems(row.sheet, row.marks, asked, scans),
                scans=scans_of.get(row.sheet, []),
                macros=questions.defined_by(row.sheet),
                given_macros=given_macros,
            )
        storage.write(root / name, page.page())
        pages[row] = page
    return pages


def _file_names(rows: list[Row]) -> dict[Row, str]:
    keys = {row: _key(row) for row in rows if row.submitter.person and row.submitter.files}
    counts = Counter(keys.values())
    names = {}
    for row, key in keys.items():
        unique = key if counts[key] == 1 else _own_key(row)
        names[row] = f"{unique}.html"
    return names


def _own_key(row: Row) -> str:
    return Sender(Platform.PLAIN, row.label, row.id).key


def _key(row: Row) -> str:
    """The sender's key, unless the sender was a group or the instructor had to say who it was."""
    sender = row.sheet.choice.copy.file.sender if row.sheet else row.submitter.files[0].sender
    assigned = any(decision.files for decision in row.submitter.decisions)
    return _own_key(row) if assigned or not (sender.name or sender.id) else sender.key


def _headline(master: Master, row: Row, in_gradebook: str) -> str:
    if row.status is RowStatus.EXCUSED:
        return "You are excused from this assignment."
    if row.total is not None:
        final = "" if row.status is RowStatus.GRADED else " This mark is not final."
        total = f"{row.total:g} out of {possible(master.parts):g} points"
        if in_gradebook:
            return f"Your mark is {in_gradebook}. It comes from {total}.{final}"
        return f"{total}.{final}"
    if row.status is RowStatus.MISSING:
        return "No submission was received."
    if not row.sheet:
        return (
            f"None of your files could be read as a copy of {master.name}.ipynb, so there is no "
            "mark yet. Please contact your instructor."
        )
    if (points := row.points(master.automatic)) is None:
        return "Marking is not finished."
    return (
        f"{points:g} out of {possible(master.automatic):g} points on the automatic checks. "
        "Marking is not finished."
    )


def _scans(sheet: MarkSheet, scans: Scans) -> list[tuple[str, Passage]]:
    passages = [(PurePosixPath(file.name).name, scans.passage(file)) for file in sheet.documents]
    return [(name, passage) for name, passage in passages if passage]


def _problems(
    sheet: MarkSheet, marks: list[Mark], asked: dict[str, AskedPart], scans: Scans
) -> list[ProblemFeedback]:
    by_title: dict[str, list[Mark]] = {}
    for mark in marks:
        by_title.setdefault(asked[mark.part.id].problem, []).append(mark)
    problems = []
    for title, own in by_title.items():
        parts: list[PartFeedback] = []
        for mark in own:
            question = asked[mark.part.id]
            shown = [passage for part in parts for passage in part.question]
            new = [passage for passage in question.text if passage not in shown]
            parts.append(_part(sheet, mark, question.name, new, scans))
        problems.append(ProblemFeedback(title, _score(own), _errors_once(parts)))
    return problems


def _score(marks: list[Mark]) -> str:
    points = [mark.points for mark in marks if mark.points is not None]
    earned = f"{rounded(sum(points)):g}" if len(points) == len(marks) else "–"
    return f"{earned} / {possible([mark.part for mark in marks]):g}"


def _errors_once(parts: list[PartFeedback]) -> list[PartFeedback]:
    """One forgotten import fails every check of its problem."""
    shortened = parts[:1]
    for above, part in pairwise(parts):
        if part.advice and part.advice == above.advice:
            shortened.append(replace(part, verdict=RAISED_AGAIN, advice=""))
        else:
            shortened.append(part)
    return shortened


def _verdict(mark: Mark, advice: str) -> str:
    if mark.outcome is None and mark.points is None:
        return "Not marked yet."
    if mark.outcome is None:
        return "" if mark.part.by_hand else "Marked by hand."
    return RAISED if advice and mark.outcome is Outcome.ERROR else VERDICTS[mark.outcome]


def _signed(points: float) -> str:
    """
    >>> _signed(-1.5), _signed(0), _signed(2)
    ('−1.5', '0', '+2')
    """
    return f"{points:+g}".replace("-", "−") if points else "0"


def _reasons(mark: Mark) -> list[tuple[str, str]]:
    reasons = [(_signed(-item.deduction), item.text) for item in mark.items]
    if mark.adjustment:
        reasons.append((_signed(mark.adjustment), "The marker’s own adjustment."))
    if mark.extra:
        reasons.append((_signed(mark.extra), "Extra credit."))
    return reasons


def _part(
    sheet: MarkSheet, mark: Mark, name: str, question: list[Passage], scans: Scans
) -> PartFeedback:
    part = mark.part
    marked = mark.points is not None
    full = mark.points is not None and mark.points >= part.points
    advice = "" if full else sheet.choice.result.advice.get(part.id, "")
    hinted = marked and not full and not advice and mark.outcome in HINTED
    answer = sheet.choice.copy.notebook.written.get(part.id, [])
    return PartFeedback(
        name=name,
        score=_score([mark]),
        full=full,
        by_hand=part.by_hand,
        verdict=_verdict(mark, advice),
        advice=advice,
        hint=part.hint if hinted else "",
        question=question,
        answer=[scans.fitted(passage) for passage in answer],
        reasons=_reasons(mark),
        guidance=sheet.master.rubrics[part.id].guidance if marked else "",
        comment=mark.comment,
    )
