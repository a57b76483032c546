"""Random terms on a model of Moodle, with a lecturer who sometimes gives an old file."""

import math
import random
from dataclasses import dataclass, replace
from datetime import timedelta

import pytest

from tests.coursework import importers
from tests.coursework.classroom import RIGHT
from tests.coursework.moodle import NOTHING, dated, folder, january, row, sheet
from tests.coursework.test_moodle import returned

DUE = 4  # of January, at 12:19. Each day brings one event, at 9:19.
DAYS = range(1, 9)
SEEDS = 10


@dataclass(frozen=True)
class Submission:
    """What Moodle holds for one student. Each time is a day of January."""

    state: str = "No submission"
    points: int = 0
    uploaded: int = 0
    changed: int = 0
    due: int = DUE

    @property
    def days_late(self):
        return max(0, math.ceil(self.changed - self.due - 3 / 24))

    @property
    def total(self):
        if self.state != "Submitted for grading":
            return None
        return max(0, self.points - self.days_late)

    def row(self):
        if self.state == "No submission":
            return row(7, "Pia Arlo", NOTHING, "-")
        parts = [self.state]
        if self.days_late:
            late = timedelta(days=self.changed - self.due, hours=-3)
            parts.append(f"{late.days} days 21 hours late" if late.days else "21 hours late")
        if self.due != DUE:
            parts.append(f"Extension granted until: {january(self.due, 12)}")
        return row(7, "Pia Arlo", " - ".join([*parts, " - "]), january(self.changed))


def next_day(now, day, has_drafts, rng):
    is_draft = now.state.startswith("Draft")
    event = rng.choice(["upload", "upload", "submit", "submit", "reopen", "extend", "nothing"])
    if event == "submit" and is_draft:
        return replace(now, state="Submitted for grading", changed=day)
    if event == "upload":
        state = "Draft (not submitted)" if has_drafts else "Submitted for grading"
        return replace(now, state=state, points=rng.choice([4, 7]), uploaded=day, changed=day)
    if event == "reopen" and now.total is not None:
        return replace(now, state="Reopened", uploaded=0, changed=day)
    if event == "extend":
        return replace(now, due=now.due + 1)
    return now


def grade(office, download, worksheet):
    """Two others handed in on the first two days. The total is None unless it is imported."""
    days = {folder("Tom Bex", 8): 1, folder("Uma Cole", 9): 2}
    files = dict.fromkeys(days, office.right())
    others = [row(8, "Tom Bex", time=january(1)), row(9, "Uma Cole", time=january(2))]
    if download.uploaded:
        answer = f"{RIGHT['smallest']}\n# of day {download.uploaded}"
        narrow = {"narrow": RIGHT["narrow"]} if download.points == 7 else {}
        files[folder("Pia Arlo", 7)] = office.notebook(smallest=answer, **narrow)
    source = office.put("download.zip", dated(files, download.uploaded, days))
    office.receive(source, sheet(worksheet.row(), *others, maximum="10.00"))
    return importers.moodle_marks(returned(office, "marks.csv")).get("7")


def downloads(seed):
    """What Moodle holds on each day on which the lecturer downloads."""
    rng = random.Random(seed)
    has_drafts = rng.random() < 0.5
    now = Submission()
    found = []
    for day in DAYS:
        now = next_day(now, day, has_drafts, rng)
        if rng.random() < 0.5:
            found.append(now)
    return found


@pytest.mark.parametrize("seed", range(SEEDS))
def test_fresh_files_give_moodles_own_answer(office, seed):
    assert office.try_to_decide("penalty", "10", "--per-day") == 0
    known_uploads = set()
    for now in downloads(seed):
        total = grade(office, now, now)
        # Submitting after the class's last upload looks like a change that the download lacks.
        if now.total is not None and now.changed > max(now.uploaded, 2):
            assert (total is None) == (now.uploaded not in known_uploads)
            if total is None:
                office.decide("accept", "7")
                total = grade(office, now, now)
        assert total == now.total
        known_uploads.add(now.uploaded)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_an_old_file_holds_the_row_or_does_no_harm(office, seed):
    assert office.try_to_decide("penalty", "10", "--per-day") == 0
    rng = random.Random(-seed)
    given = []
    for now in downloads(seed):
        if given:
            old = rng.choice(given)
            download, worksheet = rng.choice([(old, now), (now, old)])
            right = {now.total}
            if worksheet is old:
                right.add(replace(now, due=old.due).total)  # only it shows an extension
            if worksheet is old and not now.uploaded:
                right.add(given[-1].total)  # as if only some students had been downloaded
            assert grade(office, download, worksheet) in {None, *right}
        assert grade(office, now, now) in {None, now.total}
        given.append(now)
