import csv
import re
from html import unescape

import pytest

from margin_lib.cli import main


def quiz(folder, *options):
    return main(["quiz", str(folder), *options])


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_versions_ask_the_same_questions_with_other_numbers(tmp_path):
    assert quiz(tmp_path, "--lessons", "1-4", "--versions", "3") == 0
    files = contents(tmp_path)
    assert sorted(files) == ["key.csv", "key.html", *(f"version-{v}.html" for v in (1, 2, 3))]
    header, *rows = csv.reader(files["key.csv"].splitlines())
    assert header == ["version", "question", "lesson", "answer"]
    expected = [[str(v), str(q + 1), str(q // 4 + 1)] for v in (1, 2, 3) for q in range(16)]
    assert [row[:3] for row in rows] == expected
    assert all(row[3][0] in "(SABCD" for row in rows)  # so a spreadsheet reads no formula or date
    in_key = re.findall("<b>Answer: (.*?)</b>", unescape(files["key.html"]))
    assert [text.replace("−", "-").replace("\xa0", " ") for text in in_key] == [r[3] for r in rows]
    papers = [files[f"version-{v}.html"].split("<section>")[1:] for v in (1, 2, 3)]
    assert all(len(set(questions)) == 3 for questions in zip(*papers, strict=True))


def test_the_secret_seed_is_in_the_key_alone_and_gives_the_same_papers_again(tmp_path):
    for name in ("first", "second"):
        quiz(tmp_path / name, "--lessons", "6,8", "--per-lesson", "2", "--versions", "2")
    first = contents(tmp_path / "first")
    assert first["version-1.html"] != contents(tmp_path / "second")["version-1.html"]
    *options, seed = re.search("margins quiz OUT (.*?)</code>", first["key.html"])[1].split()
    assert [name for name, text in first.items() if seed in text] == ["key.html"]
    quiz(tmp_path / "again", *options, seed)
    assert contents(tmp_path / "again") == first
    quiz(tmp_path / "more", *options, seed, "--versions", "3")
    assert contents(tmp_path / "more")["version-2.html"] == first["version-2.html"]


def test_a_paper_holds_no_working_and_loads_nothing(tmp_path):
    quiz(tmp_path, "--seed", "1")
    paper = contents(tmp_path)["version-1.html"]
    assert paper.count("<section>") == 60 and paper.count('class="picture"') == 15
    assert not re.search(r'Answer:|"working"|Wrong|None|___|<script|src=|href=', paper)


def test_an_earlier_key_is_never_replaced(tmp_path, capsys):
    quiz(tmp_path, "--lessons", "1", "--seed", "5")
    before = contents(tmp_path)
    assert quiz(tmp_path, "--lessons", "1", "--seed", "5") == 0
    assert quiz(tmp_path, "--lessons", "1", "--versions", "2") == 1
    assert "new folder" in capsys.readouterr().err and contents(tmp_path) == before


@pytest.mark.parametrize("lessons", ["0", "4-1", "17", "one", "1-", ""])
def test_lessons_that_do_not_exist_are_refused(tmp_path, capsys, lessons):
    with pytest.raises(SystemExit):
        quiz(tmp_path, "--lessons", lessons)
    assert "--lessons" in capsys.readouterr().err and not contents(tmp_path)


def test_the_how_to_has_no_questions(tmp_path, capsys):
    assert quiz(tmp_path, "--lessons", "12") == 1 and "how-to" in capsys.readouterr().err
    assert quiz(tmp_path, "--lessons", "11-13") == 0
    assert {row.split(",")[2] for row in contents(tmp_path)["key.csv"].splitlines()[1:]} == {
        "11",
        "13",
    }
