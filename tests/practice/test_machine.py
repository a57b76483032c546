"""Sittings of practice, as a student meets them."""

import json
from datetime import timedelta

import nbformat
import pytest

from margin_lib import record
from margin_lib.course import notebooks_folder
from margin_lib.practice import jupyter, machine, sitting, subjects
from tests.practice.students import MONDAY, Visit, right

FIRST, SECOND, THIRD = subjects.lessons()[:3]
NAME = FIRST.templates[0].name


def lesson(subject=FIRST, **options):
    return Visit("lessons", [subject.number], **options)


def level(entries, day=MONDAY):
    """Of the first template, on the map."""
    return Visit(entries=entries, day=day).frame["map"][0]["levels"][0]


def test_a_wrong_answer_gets_its_misconception_the_working_and_a_link():
    visit = lesson()
    part = visit.question.parts[0]
    assert "Answer" not in json.dumps(visit.frame)
    reply = visit.answer(rightly=False)["reply"]
    assert reply["status"] == "not-yet"
    places = [reply["html"].index(text) for text in (part.mistakes[0].explanation[:12], "Answer")]
    assert places[0] < places[1] < reply["html"].index(f'href="{FIRST.file}#')


def test_unreadable_text_is_not_recorded_and_gives_no_other_part_away():
    visit = lesson()
    given = right(visit.question)
    frame = visit.send("check", [*given[:-1], ["1/2x"]])
    assert frame["reply"]["parts"] == [""] * (len(given) - 1) + ["queried"]
    assert not visit.entries
    assert visit.send("check", given)["reply"]["status"] == "correct"


def test_asking_for_the_answer_is_a_miss_and_skipping_is_nothing():
    visit = lesson()
    visit.send("reveal")
    assert visit.send("check", right(visit.question))["reply"]["status"] == "not-yet"
    visit.send("next")
    skipped = visit.name
    visit.send("skip")
    assert [entry.rpartition(",")[2] for entry in visit.entries] == ["wrong"]
    assert skipped not in dict(visit.work())


def test_a_missed_question_comes_back_after_a_few_others_with_new_numbers():
    visit = lesson()
    missed = visit.question
    visit.answer(rightly=False)
    for _ in range(sitting.QUESTIONS_BETWEEN):
        visit.send("next")
        assert visit.name != NAME
        visit.answer(rightly=True)
    visit.send("next")
    assert visit.name == NAME
    assert visit.question.wording != missed.wording


def test_a_sitting_ends_even_if_every_answer_is_wrong():
    results = lesson().work(lambda name: False)
    assert len(results) == sitting.MISSES_A_DAY * len(FIRST.templates)


@pytest.mark.parametrize("rightly", [True, False])
def test_the_end_of_a_review_agrees_with_the_map(rightly):
    visit = Visit()
    visit.work(lambda name: rightly)
    is_any_due = "due" in visit.frame["map"][0]["levels"]
    assert is_any_due != rightly
    assert ("still due" in json.dumps(visit.frame)) == is_any_due


def test_chosen_lessons_are_mixed_and_can_be_gone_through_again():
    visit = Visit("lessons", [FIRST.number, THIRD.number])
    names = [name for name, _ in visit.work()]
    assert sorted(names) == sorted(t.name for t in FIRST.templates + THIRD.templates)
    assert [name.partition(".")[0] for name in names[:2]] == [FIRST.topic, THIRD.topic]
    assert visit.send("more")["left"] == len(names)


def test_the_review_draws_only_on_lessons_that_are_begun():
    visit = Visit(done=[f"{SECOND.topic}.a_goal", "start_here.a_goal"])
    assert {name.partition(".")[0] for name, _ in visit.work()} == {SECOND.topic}
    newcomer = Visit()
    assert newcomer.name == NAME
    assert "begun no lesson" in newcomer.frame["note"]


def test_a_lesson_with_no_questions_says_so():
    frame = Visit("lessons", [99]).frame
    assert (frame["question"], frame["note"]) == (None, "Lesson 99 has no questions here.")


def test_an_answer_counts_once_if_it_is_sent_twice_or_from_two_tabs():
    visit = lesson()
    other = lesson(entries=visit.entries)
    other.frame = unanswered = visit.frame
    marked = visit.answer(rightly=False)
    assert visit.send("open") == marked | {"entry": ""}
    other.answer(rightly=True)
    assert len(visit.entries) == 1
    other.frame = unanswered
    assert other.send("open")["place"]["question"] != unanswered["place"]["question"]


@pytest.mark.parametrize("change", [{"template": f"{FIRST.topic}.gone"}, {"fingerprint": "old"}])
def test_a_question_that_has_gone_or_changed_is_not_marked(change):
    visit = lesson()
    given = right(visit.question)
    visit.frame["place"]["question"] |= change
    frame = visit.send("check", given)
    assert (frame["note"], frame["reply"], visit.entries) == (machine.CHANGED, None, [])
    assert frame["question"]


@pytest.mark.parametrize("damage", [{"question": {"template": 5}}, {"question": 1}, {"asked": 0}])
def test_a_damaged_place_starts_a_new_question(damage):
    visit = lesson()
    visit.frame["place"] |= damage
    assert visit.send("open")["question"]


def test_a_damaged_entry_loses_only_itself():
    good = [f"{NAME},1,{MONDAY},5,right"]
    damaged = ["", ".DS_Store", good[0][:-3], f"{NAME},2,2027-02-30,5,wrong", f"{NAME},x,,,"]
    gone = [f"{FIRST.topic}.gone,1,{MONDAY},5,wrong", f"nothing.gone,1,{MONDAY},5,wrong"]
    assert Visit(entries=good + damaged + gone).frame["map"] == Visit(entries=good).frame["map"]
    assert level(good) == "secure"


def test_a_wrong_clock_puts_nothing_off_and_reorders_nothing():
    ahead = [f"{NAME},1,9999-12-31,5,right"]
    assert level(ahead) == "due"
    assert level([*ahead, f"{NAME},2,{MONDAY},6,right"]) == "secure"
    behind = [f"{NAME},1,{MONDAY},5,right", f"{NAME},2,1970-01-01,6,wrong"]
    assert level(behind) == "due"


def test_many_right_answers_on_one_day_count_as_one():
    crammed = [f"{NAME},{k},{MONDAY},{k},right" for k in range(1, 20)]
    assert level(crammed, MONDAY + timedelta(days=3)) == "due"


def test_the_next_review_is_planned_for_the_first_day_that_has_one():
    visit = Visit()
    visit.work()
    planned = machine.opening(str(MONDAY), visit.entries, [])["place"]
    tomorrow = Visit(entries=visit.entries, day=MONDAY + timedelta(days=1))
    assert (planned["day"], planned["question"]["template"]) == (str(tomorrow.day), tomorrow.name)


def test_the_check_asks_each_question_once_and_lists_the_refreshers_that_are_needed():
    visit = Visit("prerequisites")
    templates = subjects.PREREQUISITES.templates
    assert len(visit.work(lambda name: name != templates[1].name)) == len(templates)
    assert visit.frame["ending"]["html"].count("href") == 1
    assert "prerequisites.ipynb#Projections" in visit.frame["ending"]["html"]
    assert Visit(entries=visit.entries).name == NAME
    visit.send("more")
    assert len(visit.work()) == len(templates)
    assert "You are ready" in visit.frame["ending"]["html"]


@pytest.mark.parametrize("is_writable", [True, False])
def test_a_kernel_keeps_the_record_on_disk_or_says_that_it_cannot(
    is_writable, tmp_path, monkeypatch
):
    monkeypatch.setattr(record, "folder", tmp_path / "record")
    monkeypatch.setattr(jupyter, "_unsaved", set())
    if not is_writable:
        record.folder.write_text("a file is in the way")
    place = lesson().frame["place"]
    frame = jupyter.respond({"kind": "reveal", "place": place, "day": str(MONDAY)})
    assert jupyter.entries() == [frame["entry"]]
    assert (record.folder / "practice" / frame["entry"]).exists() == is_writable
    assert (jupyter.NOT_SAVED in frame["note"]) != is_writable


def test_the_notebook_has_a_section_for_each_lesson_with_questions():
    cells = {c.id: c.source for c in nbformat.read(notebooks_folder() / "practice.ipynb", 4).cells}
    for number in (subject.number for subject in subjects.lessons()):
        assert cells[f"lesson-{number}"].startswith(f"## Lesson {number}\n")
        assert cells[f"lesson-{number}-code"].endswith(f"practice.lessons({number})")
