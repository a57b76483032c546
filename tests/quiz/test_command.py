import csv
import re
import shlex
from html import unescape

import pytest
from margins_instructor.quiz import selection

from margin_lib.cli import main
from margin_lib.questions.bank import templates
from margin_lib.syllabus import LESSONS


def quiz(folder, *options):
    return main(["quiz", str(folder), *options])


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def key_rows(folder):
    header, *rows = csv.reader(contents(folder)["key.csv"].splitlines())
    assert header == ["version", "question", "lesson", "answer"]
    return rows


def test_versions_ask_the_same_questions_with_other_numbers(tmp_path):
    assert quiz(tmp_path, "--lessons", "1-4", "--versions", "3", "--no-proofs") == 0
    files = contents(tmp_path)
    versions = [f"version-{v}.html" for v in (1, 2, 3)]
    assert sorted(files) == ["key-pages.html", "key.csv", "key.html", *versions]
    rows = key_rows(tmp_path)
    expected = [[str(v), str(q + 1), str(q // 4 + 1)] for v in (1, 2, 3) for q in range(16)]
    assert [row[:3] for row in rows] == expected
    assert all(re.match(r"\(a\)|[A-Za-z]", row[3]) for row in rows)  # no formula, and no date
    papers = [files[name].split("<section>")[1:] for name in versions]
    assert all(len(set(questions)) == 3 for questions in zip(*papers, strict=True))


@pytest.mark.parametrize("length", [("--per-lesson", "2"), ("--minutes", "20", "--no-proofs")])
def test_the_secret_seed_is_in_the_key_alone_and_gives_the_same_papers_again(tmp_path, length):
    heading = ["--title", "Ada's <b>course</b>", "--date", "1 May"]
    for name in ("first", "second"):
        quiz(tmp_path / name, "--lessons", "6,8", "--versions", "2", *length, *heading)
    first = contents(tmp_path / "first")
    assert first["version-1.html"] != contents(tmp_path / "second")["version-1.html"]
    assert not any("<b>course" in text for text in first.values())
    command = re.search("margins quiz OUT (.*?)</code>", first["key.html"])[1]
    *options, seed = shlex.split(unescape(command))
    assert [name for name, text in first.items() if seed in text] == ["key.html"]
    quiz(tmp_path / "again", *options, seed)
    assert contents(tmp_path / "again") == first
    quiz(tmp_path / "more", *options, seed, "--versions", "3")
    assert contents(tmp_path / "more")["version-2.html"] == first["version-2.html"]
    assert quiz(tmp_path / "first", *options, seed, "--in-words") == 0
    assert "version-2-in-words.html" in contents(tmp_path / "first")


@pytest.mark.parametrize("minutes", [10, 25, 50])
def test_minutes_chooses_questions_that_fill_the_time(minutes):
    for seed in range(20):
        preferred = selection.candidates(LESSONS[:3], seed, None, with_proofs=True)
        chosen = selection.filling(minutes, preferred, lambda source: source.minutes)
        assert minutes - 4 <= sum(source.minutes for _, source in chosen) <= minutes
        assert minutes < 25 or {lesson for lesson, _ in chosen} == set(LESSONS[:3])


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--minutes", "1"], "Raise --minutes"),
        (["--minutes", "300"], "Add lessons"),
        (["--versions", "1001"], "at most 1000"),
        (["--for", "moodle", "--in-words"], "for paper"),
    ],
)
def test_a_quiz_that_cannot_be_made_is_refused(tmp_path, capsys, options, advice):
    assert quiz(tmp_path, "--lessons", "1", *options) == 1
    assert advice in capsys.readouterr().err and not contents(tmp_path)


def test_a_lesson_needs_no_proof_and_no_questions(tmp_path, monkeypatch, capsys):
    first = LESSONS[0].topic
    monkeypatch.setattr(selection, "proof_of", lambda topic: None)
    monkeypatch.setattr(selection, "templates", lambda t: templates(t) if t == first else [])
    assert quiz(tmp_path, "--lessons", "1-2", "--per-lesson", "99") == 0
    assert len(key_rows(tmp_path)) == len(templates(first))
    assert "no question on these lessons: 2" in capsys.readouterr().out


def test_optional_sections_are_not_examined():
    chosen = selection.candidates(LESSONS, 1, None, with_proofs=False)
    assert not any(source.is_optional for _, source in chosen)


@pytest.mark.parametrize("command", [["grade", "{}"], ["decide", "{}", "excuse", "Ada"]])
def test_grade_and_decide_say_how_a_quiz_is_marked(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    quiz("week-1", "--lessons", "1")
    quiz("tests/week-2", "--lessons", "1", "--for", "moodle", "--versions", "1")
    advice = {"week-1": "by hand", "tests/week-2": "by itself", "quiz-3": "by hand"}
    for name, expected in advice.items():
        assert main([*(word.format(name) for word in command), "--course", "course"]) == 1
        message = capsys.readouterr().err
        assert expected in message and "release" not in message.lower()


def test_an_earlier_key_is_never_replaced(tmp_path, capsys):
    quiz(tmp_path, "--lessons", "1", "--seed", "5")
    before = contents(tmp_path)
    assert quiz(tmp_path, "--lessons", "1", "--seed", "5") == 0
    assert quiz(tmp_path, "--lessons", "1", "--versions", "2") == 1
    assert "new folder" in capsys.readouterr().err and contents(tmp_path) == before


@pytest.mark.parametrize("lessons", ["0", "4-1", "99", "one", "1-", ""])
def test_lessons_that_do_not_exist_are_refused(tmp_path, capsys, lessons):
    with pytest.raises(SystemExit):
        quiz(tmp_path, "--lessons", lessons)
    assert "--lessons" in capsys.readouterr().err and not contents(tmp_path)


def test_the_how_to_has_no_questions(tmp_path, capsys):
    assert quiz(tmp_path, "--lessons", "12") == 1 and "how-to" in capsys.readouterr().err
    assert quiz(tmp_path, "--lessons", "11-13") == 0
    assert {row[2] for row in key_rows(tmp_path)} == {"11", "13"}


@pytest.mark.parametrize(
    ("sign", "out"),
    [
        ("edition.toml", "quizzes/week-1"),
        ("site/.margins-published.json", "site/q"),
        ("course/.margins-published.json", "q"),
        (".margins-published.json", "."),
    ],
)
def test_no_answers_are_written_where_others_may_read_them(tmp_path, capsys, sign, out):
    (tmp_path / sign).parent.mkdir(exist_ok=True)
    (tmp_path / sign).touch()
    before = sorted(tmp_path.rglob("*"))
    assert quiz(tmp_path / out, "--lessons", "1") == 1
    assert "outside it" in capsys.readouterr().err and sorted(tmp_path.rglob("*")) == before
