"""Publishing again releases only what was asked for."""

import json
import shutil

import pytest
from margins_instructor.publish import library, runtime, site
from margins_instructor.publish.folder import OPTIONS, RECORD, read_all

from tests.coursework.classroom import margins

REPO, SITE = "https://github.com/ada/class", "https://ada.github.io/margins"
WEEK_1 = ["--lessons", "1-2", "--no-solutions", "--repo", REPO, "--branch", "term", "--url", SITE]


@pytest.fixture
def publish(tmp_path, monkeypatch, capsys):
    """Publishes WEEK_1. The site is only its notebooks and a link: test_command.py builds one."""

    def small_site(edition, course, runtime, repository, colab):
        link = repository.binder("01_margins.ipynb") if repository else ""
        notebooks = {name: course[name] for name in course if name.startswith("notebooks/")}
        return notebooks | {"link": link.encode()}

    def publish(*options, status=0):
        assert margins("publish", tmp_path, *options) == status
        return " ".join("".join(capsys.readouterr()).split())

    monkeypatch.setattr(runtime, "fetch", lambda: None)
    monkeypatch.setattr(library, "files", lambda edition: {})
    monkeypatch.setattr(site, "files", small_site)
    assert "As last time" not in publish(*WEEK_1)
    return publish


def released(root):
    """The numbers of the lessons, and of the solutions, which are the same in both folders."""
    web, copy = (
        [
            sorted(int(path.name[:2]) for path in (root / name / inside).glob("[0-9]*.ipynb"))
            for inside in ("notebooks", "notebooks/solutions")
        ]
        for name in ("site", "course")
    )
    assert web == copy
    return web[0][1:], web[1]


def edit_records(root, change, folders=("site", "course")):
    for name in folders:
        record = json.loads((root / name / RECORD).read_bytes())
        change(record)
        (root / name / RECORD).write_text(json.dumps(record))


@pytest.mark.parametrize("deleted", [None, "site", "course"])
def test_a_bare_rerun_writes_the_same_and_says_what_it_kept(publish, tmp_path, deleted):
    before = read_all(tmp_path)
    if deleted:
        shutil.rmtree(tmp_path / deleted)
    kept = f"--lessons 1-2 --solutions none --repo {REPO} --branch term --url {SITE}"
    assert f"As last time: {kept} Lessons: 1-2 Solutions: none The" in publish()
    assert read_all(tmp_path) == before
    assert released(tmp_path) == ([1, 2], [])


def test_each_option_changes_only_itself(publish, tmp_path):
    printed = publish("--lessons", "1-4")
    assert "Lessons: 1-4 (new: 3-4)" in printed and "To release more" in printed
    assert released(tmp_path) == ([1, 2, 3, 4], [])
    publish("--solutions", "1,3")
    assert released(tmp_path) == ([1, 2, 3, 4], [1, 3])
    assert "5 (new: 5; WITHDRAWN: 1-4) Solutions: none (WITHDRAWN: 1,3)" in publish("--lessons", 5)
    assert "To release more" not in publish("--lessons", "all", "--solutions", "all")
    assert released(tmp_path) == ([*range(1, 17)], [n for n in range(1, 17) if n != 12])
    assert "/ada/class/term?" in (tmp_path / "site/link").read_text()
    assert SITE.encode() in (tmp_path / "course/notebooks/16_neural_networks.ipynb").read_bytes()


def test_addresses_can_be_changed_and_dropped(publish, tmp_path):
    link = tmp_path / "site/link"
    publish("--repo", REPO)
    assert "/ada/class/term?" in link.read_text()
    publish("--repo", "https://github.com/ada/other")
    assert "/ada/other/HEAD?" in link.read_text()
    publish("--branch", "spring")
    assert "/ada/other/spring?" in link.read_text()
    publish("--repo", "none", "--url", "none")
    publish()
    assert not [name for name, content in read_all(tmp_path).items() if b"ada.git" in content]
    assert not link.read_text() and released(tmp_path) == ([1, 2], [])


def test_a_run_that_fails_is_not_remembered(publish, tmp_path):
    before = read_all(tmp_path)
    assert "token" in publish("--lessons", "all", "--repo", "https://a:b@github.com/a/b", status=1)
    assert read_all(tmp_path) == before


@pytest.mark.parametrize("lost", ["the options", "the records"])
def test_a_course_with_no_record_of_its_options_needs_them_once_more(publish, tmp_path, lost):
    publish("--solutions", "1")
    edit_records(tmp_path, lambda record: record.pop(OPTIONS))
    if lost == "the records":
        for record in tmp_path.glob(f"*/{RECORD}"):
            record.unlink()
    before = read_all(tmp_path)
    for options in [], ["--lessons", "1-3"], ["--no-solutions"]:
        assert "give --lessons 1-2 --solutions 1, with --repo" in publish(*options, status=1)
    assert read_all(tmp_path) == before
    publish("--lessons", "1-3", "--solutions", "1")
    publish()
    assert released(tmp_path) == ([1, 2, 3], [1])


def test_records_that_disagree_or_are_damaged_need_the_option_again(publish, tmp_path):
    edit_records(tmp_path, lambda record: record[OPTIONS].update(solutions="all"), ["course"])
    assert "--solutions: all and none" in publish(status=1)
    edit_records(tmp_path, lambda record: record[OPTIONS].update(solutions=None))
    assert f"{RECORD} is damaged" in publish(status=1)
    publish("--no-solutions")
    assert released(tmp_path) == ([1, 2], [])
