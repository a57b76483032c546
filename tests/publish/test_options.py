"""Publishing again releases only what was asked for."""

import json
import shutil
import subprocess

import pytest
from margins_instructor.publish.contents import library, readiness
from margins_instructor.publish.folder import OPTIONS, RECORD, read_all, write_all
from margins_instructor.publish.site import runtime, website
from nbformat import v4

from margin_lib import course
from margin_lib.syllabus import LESSONS
from tests.coursework.classroom import margins

EVERY_LESSON = sorted(lesson.number for lesson in LESSONS)
REPO, SITE = "https://github.com/ada/class", "https://ada.github.io/margins"
WEEK_1 = ["--lessons", "1-2", "--repo", REPO, "--branch", "term", "--url", SITE]


@pytest.fixture(scope="module")
def short_course(tmp_path_factory):
    """Each notebook with only its heading and one line of code."""
    folder = tmp_path_factory.mktemp("notebooks")
    for name in course.student_files():
        if name.suffix == ".ipynb":
            cells = [v4.new_markdown_cell(f"# {name.stem}"), v4.new_code_cell("pass")]
            write_all(folder, {str(name): v4.writes(v4.new_notebook(cells=cells)).encode()})
    return folder


@pytest.fixture
def publish(short_course, tmp_path, monkeypatch, capsys):
    """Publishes WEEK_1. The site is only its notebooks and a link: test_command.py builds one."""

    def small_site(publication, copy, runtime, repository, colab):
        link = repository.binder("01_margins.ipynb") if repository else ""
        notebooks = {name: copy[name] for name in copy if name.startswith("notebooks/")}
        return notebooks | {"link": link.encode()}

    def publish(*options, status=0):
        assert margins("publish", tmp_path, *options) == status
        return " ".join("".join(capsys.readouterr()).split())

    monkeypatch.setattr(course, "notebooks_folder", lambda: short_course)
    monkeypatch.setattr(runtime, "fetch", lambda: None)
    monkeypatch.setattr(library, "files", lambda publication: {})
    monkeypatch.setattr(library, "strays", lambda publication: [])
    monkeypatch.setattr(readiness, "checked", lambda publication: publication)
    monkeypatch.setattr(website, "files", small_site)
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
    assert released(tmp_path) == (EVERY_LESSON, [n for n in EVERY_LESSON if n != 12])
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


def as_format_1(record):
    del record[OPTIONS]["format"], record[OPTIONS]["data"]


def test_solutions_that_went_out_by_the_old_default_stay_and_no_more_follow(publish, tmp_path):
    publish("--solutions", "all")
    edit_records(tmp_path, as_format_1)
    printed = publish("--lessons", "1-4")
    assert f"--solutions 1-2 --repo {REPO}" in printed and "give --solutions all once" in printed
    assert "only when you ask" not in publish("--lessons", "1-5")
    assert released(tmp_path) == ([1, 2, 3, 4, 5], [1, 2])
    publish("--solutions", "all")
    publish("--lessons", "1-6")
    assert released(tmp_path) == ([1, 2, 3, 4, 5, 6],) * 2


def test_a_list_of_solutions_in_an_old_record_is_kept(publish, tmp_path):
    publish("--solutions", "1-3")
    edit_records(tmp_path, as_format_1)
    assert "only when you ask" not in publish("--lessons", "1-4")
    assert released(tmp_path) == ([1, 2, 3, 4], [1, 2, 3])


def test_a_clone_of_one_half_is_not_taken_for_a_new_folder(publish, tmp_path, capsys):
    before = read_all(tmp_path)
    assert margins("publish", tmp_path / "course") == 1
    assert "itself a published" in capsys.readouterr().err and read_all(tmp_path) == before


@pytest.mark.parametrize("repositories", [["."], ["site", "course"], ["course"]])
def test_a_clone_with_the_line_endings_of_windows(
    publish, tmp_path, tmp_path_factory, repositories
):
    def git(*words):
        settings = ["core.autocrlf=true", "user.name=Ada", "user.email=ada@example.edu"]
        options = [word for setting in settings for word in ("-c", setting)]
        subprocess.run(["git", *options, *words], check=True, capture_output=True)

    publish("--solutions", "1")
    clone = tmp_path_factory.mktemp("clone")
    for name in repositories:
        git("-C", tmp_path / name, "init")
        git("-C", tmp_path / name, "add", "--all")
        git("-C", tmp_path / name, "commit", "-m", "Week 1")
        git("clone", tmp_path / name, clone / name)
    assert b"\r" not in (clone / "course/binder/postBuild").read_bytes()
    assert margins("publish", clone, "--lessons", "2-3") == 0
    assert "Kept" not in publish("--lessons", "2-3")
    ours, theirs = (
        {name: content for name, content in read_all(root).items() if ".git/" not in name}
        for root in (tmp_path, clone)
    )
    assert ours == theirs
