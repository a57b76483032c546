"""One page on how the class did, what to teach again, and who needs the instructor's attention."""

import math
import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup
from rapidfuzz.distance import LCSseq

from margins_instructor.grading.assignment.master import GradedPart, Master, possible
from margins_instructor.grading.assignment.rubric import CORRECT, RubricItem
from margins_instructor.grading.marks import table
from margins_instructor.grading.marks.sheets import Mark
from margins_instructor.grading.marks.table import Row, RowStatus
from margins_instructor.grading.reporting import questions, rendering, reteach
from margins_instructor.grading.reporting.copying import Match
from margins_instructor.grading.running.outcomes import Outcome

MOSTLY_MARKED = 0.9
MAX_BARS = 12
MAX_FAILURES = 6
# A part is worth teaching again if this many of those who tried it lost marks, and this share.
MIN_STUDENTS = 3
MIN_SHARE = 0.25
MOSTLY_BLANK = 0.5  # fewer blanks than this show a lack of time more than a lack of teaching
MAX_COMPARED = 4  # pairs shown side by side for one match; all the names are listed
MAX_SHOWN = 6000  # characters of one answer
MIN_RUN = 4  # tokens in a row, below which a match is not highlighted
TOKEN = re.compile(r"\s*(?:\w+|\S)")  # with the space before it


@dataclass(frozen=True)
class Tally:
    """How the class did on some parts, among the submissions in which they all have marks."""

    parts: list[GradedPart]
    marked: int
    full: int
    mean: float
    failures: Counter[Outcome]

    @property
    def rate(self) -> float:
        return self.full / self.marked if self.marked else 0

    @property
    def lost(self) -> float:
        """The share of the points that was not earned."""
        return 1 - self.mean / self.possible if self.marked and self.possible else 0

    @property
    def is_common_failure(self) -> bool:
        """Of one part."""
        blank = self.failures[Outcome.NOT_ATTEMPTED]
        tried = self.marked - blank
        wrong = tried - self.full
        if wrong >= max(MIN_STUDENTS, MIN_SHARE * tried):
            return True
        return blank >= max(MIN_STUDENTS, MOSTLY_BLANK * self.marked)

    @property
    def possible(self) -> float:
        return possible(self.parts)


@dataclass(frozen=True)
class Mistakes:
    """What the markers found in one part."""

    marked: int  # answers that were marked by hand
    ranked: list[tuple[RubricItem, int]]  # each with the number of answers that have it
    unexplained: int  # answers that lost marks with no item


@dataclass(frozen=True)
class Distribution:
    of_totals: bool  # or else of the automatic points
    count: int
    possible: float
    mean: float
    median: float
    bars: list[tuple[str, int]]  # a range of points, and the students in it

    @property
    def tallest(self) -> int:
        return max(count for _, count in self.bars)


class CommonFailure(NamedTuple):
    title: str  # of the problem
    tally: Tally  # of its weakest part
    section: reteach.Section | None


class ShownMatch(NamedTuple):
    match: Match
    labels: list[str]
    pairs: list[list[tuple[str, Markup]]]  # for each side, whose answer it is, and the answer


def render(master: Master, rows: list[Row], matches: list[Match]) -> bytes:
    worked = [row for row in rows if row.sheet and row.status is not RowStatus.EXCUSED]
    submissions = list({row.sheet: row for row in worked}.values())  # a group counts once
    problems = table.problems(master)
    checks = {part.id: _tally([part], submissions) for part in master.parts}
    asked = questions.questions(master)
    labels = {row.sheet.key: row.sheet.label for row in rows if row.sheet}
    page = rendering.template("class_report.html").render(
        name=master.name,
        summary=table.tally(rows),
        submissions=len(submissions),
        distribution=_distribution(master, worked),
        problems={title: _tally(parts, submissions) for title, parts in problems.items()},
        checks=checks,
        failures=_failures(problems, checks),
        asked=asked,
        macros=questions.defined_in(master.notebook.cells),
        mistakes=_mistakes(master, submissions),
        attention=[row for row in rows if _needs_a_person(row)],
        waiting=[row.label for row in rows if row.status is RowStatus.NEEDS_MARKING],
        missing=[row.label for row in rows if row.status is RowStatus.MISSING],
        matches=[_shown(match, labels) for match in matches],
    )
    return page.encode(errors="replace")


def _tally(parts: list[GradedPart], rows: list[Row]) -> Tally:
    points = [found for row in rows if (found := row.points(parts)) is not None]
    marks = [mark for row in rows for mark in row.marks if mark.part in parts]
    return Tally(
        parts,
        marked=len(points),
        full=sum(found >= possible(parts) for found in points),
        mean=statistics.fmean(points) if points else 0,
        failures=Counter(mark.outcome for mark in marks if mark.outcome and _lost_points(mark)),
    )


def _lost_points(mark: Mark) -> bool:
    return mark.points is not None and mark.points < mark.part.points


def _distribution(master: Master, rows: list[Row]) -> Distribution | None:
    """Of the totals once most are in. The first to come are of students who wrote no proof."""
    rows = [row for row in rows if row.submitter.person]
    values = [row.total for row in rows if row.total is not None]
    parts = master.parts
    of_totals = len(values) >= MOSTLY_MARKED * len(rows) or not master.automatic
    if not of_totals:
        parts = master.automatic
        values = [points for row in rows if (points := row.points(parts)) is not None]
    if not values:
        return None
    return Distribution(
        of_totals,
        count=len(values),
        possible=possible(parts),
        mean=statistics.fmean(values),
        median=statistics.median(values),
        bars=_bars(values, top=max(possible(parts), *values)),
    )


def _bars(values: list[float], top: float) -> list[tuple[str, int]]:
    width = max(1, math.ceil(top / MAX_BARS))
    if width > 2:
        width = 5 * math.ceil(width / 5)
    counts = Counter(int(value // width) for value in values)
    bars = []
    for n in range(int(top // width) + 1):
        low = n * width
        high = min(low + width - 1, math.floor(top))
        bars.append((f"{low}" if low == high else f"{low}–{high}", counts[n]))
    return bars


def _failures(
    problems: dict[str, list[GradedPart]], checks: dict[str, Tally]
) -> list[CommonFailure]:
    """Each problem's weakest part, so that no problem can fill the list."""
    worst = []
    for title, parts in problems.items():
        if failed := [checks[part.id] for part in parts if checks[part.id].is_common_failure]:
            weakest = max(failed, key=lambda tally: tally.lost)
            worst.append(CommonFailure(title, weakest, reteach.section(parts)))
    return sorted(worst, key=lambda failure: -failure.tally.lost)[:MAX_FAILURES]


def _mistakes(master: Master, rows: list[Row]) -> dict[str, Mistakes]:
    """By the id of each part in which a marker took points off. The commonest item comes first."""
    by_hand = defaultdict(list)
    for row in rows:
        for mark in row.marks:
            if mark.points is not None and mark.outcome is None:
                by_hand[mark.part].append(mark)
    found = {}
    for part in master.parts:
        marks = by_hand[part]
        counts = Counter(item for mark in marks for item in mark.items if item.id != CORRECT.id)
        ranked = sorted(counts.items(), key=lambda pair: (-pair[1], -pair[0].deduction))
        unexplained = sum(_lost_points(mark) and not mark.items for mark in marks)
        if ranked or (unexplained and part.by_hand):
            found[part.id] = Mistakes(len(marks), ranked, unexplained)
    return found


def _needs_a_person(row: Row) -> bool:
    """Beyond the ordinary marking of proofs."""
    unusual = row.status in (RowStatus.HELD, RowStatus.UNREADABLE, RowStatus.TIMED_OUT)
    unsettled = any(m.points is None and (m.note or m.outcome) for m in row.marks)
    doubtful = row.submitter.awaited or row.submitter.to_check or row.submitter.unlisted
    wrong_file = row.has_doubtful_file or (row.sheet is not None and row.sheet.untouched)
    return unusual or unsettled or doubtful or wrong_file


def _shown(match: Match, labels: dict[str, str]) -> ShownMatch:
    """The master's answer, or else the first student's, stands beside each of the others."""
    answers = [(labels[key], text) for key, text in match.texts.items()]
    if match.model is not None:
        answers.insert(0, ("The master", match.model))
    (first_label, first_text), *others = answers
    pairs = []
    for label, text in others[:MAX_COMPARED]:
        left, right = _highlighted(first_text, text)
        pairs.append([(first_label, left), (label, right)])
    return ShownMatch(match, [labels[key] for key in match.texts], pairs)


def _highlighted(one: str, other: str) -> tuple[Markup, Markup]:
    """Both texts, with the stretches that they share marked."""
    left = TOKEN.findall(one[:MAX_SHOWN])
    right = TOKEN.findall(other[:MAX_SHOWN])
    left_html = Markup()
    right_html = Markup()
    for step in LCSseq.opcodes(list(map(str.strip, left)), list(map(str.strip, right))):
        is_shared = step.tag == "equal" and step.src_end - step.src_start >= MIN_RUN
        stretch = Markup("<mark>{}</mark>") if is_shared else Markup("{}")
        left_html += stretch.format("".join(left[step.src_start : step.src_end]))
        right_html += stretch.format("".join(right[step.dest_start : step.dest_end]))
    return left_html, right_html
