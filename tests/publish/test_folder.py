"""Publishing again loses nothing of the instructor's."""

import hashlib
import json
import shutil

import pytest
from margins_instructor.publish import folder
from margins_instructor.publish.folder import RECORD, Kept, PublishedFolder, read_all, write_all

WEEK_1 = {"README.md": b"week 1", "notebooks/01.ipynb": b"one"}
WEEK_2 = WEEK_1 | {"README.md": b"week 2", "notebooks/solutions/01.ipynb": b"answers"}
OWN = {".git/HEAD": b"ref", "CNAME": b"example.edu", "notebooks/mine.ipynb": b"mine"}


def held(root):
    return {name: content for name, content in read_all(root).items() if name != RECORD}


def test_more_and_then_fewer_files_beside_the_instructors_own(tmp_path):
    write_all(tmp_path, OWN)
    for files in WEEK_1, WEEK_2, WEEK_2, WEEK_1:
        assert PublishedFolder(tmp_path).update(files, {}) == {}
        assert held(tmp_path) == files | OWN
    assert not (tmp_path / "notebooks/solutions").exists()
    assert b"solutions" not in (tmp_path / RECORD).read_bytes()


def test_a_file_that_was_there_first_is_never_written_or_deleted(tmp_path):
    own = {"README.md": b"my class", "notebooks/01.ipynb": b"one"}
    write_all(tmp_path, own)
    assert PublishedFolder(tmp_path).update(WEEK_1, {}) == {tmp_path / "README.md": Kept.FOREIGN}
    PublishedFolder(tmp_path).update({}, {})
    assert held(tmp_path) == own


def test_an_edited_file_stays_and_is_reported_every_time(tmp_path):
    PublishedFolder(tmp_path).update(WEEK_2, {})
    edits = {"README.md": b"edited", "notebooks/solutions/01.ipynb": b"better answers"}
    write_all(tmp_path, edits)
    for _ in range(2):
        assert PublishedFolder(tmp_path).update(WEEK_1, {}) == {
            tmp_path / "README.md": Kept.EDITED,
            tmp_path / "notebooks/solutions/01.ipynb": Kept.WITHDRAWN,
        }
        assert held(tmp_path) == WEEK_1 | edits
    for name in edits:
        (tmp_path / name).unlink()
    assert PublishedFolder(tmp_path).update(WEEK_1, {}) == {}
    assert held(tmp_path) == WEEK_1


def test_a_clone_on_another_machine_can_be_published_into(tmp_path):
    PublishedFolder(tmp_path / "old").update(WEEK_2, {})
    clone = shutil.copytree(tmp_path / "old", tmp_path / "clone")
    assert PublishedFolder(clone).update(WEEK_1, {}) == {}
    assert held(clone) == WEEK_1


def test_nothing_is_written_through_a_link_or_over_a_folder(tmp_path):
    root, elsewhere = tmp_path / "course", tmp_path / "elsewhere"
    write_all(elsewhere, {"a.md": b"mine"})
    write_all(root, {"README.md/notes.txt": b"mine"})
    (root / "notebooks").symlink_to(elsewhere)
    (root / "a.md").symlink_to(elsewhere / "a.md")
    assert PublishedFolder(root).update(WEEK_2 | {"a.md": b"ours"}, {}) == {
        root / "README.md": Kept.FOREIGN,
        root / "a.md": Kept.FOREIGN,
        root / "notebooks": Kept.IN_THE_WAY,
    }
    assert held(elsewhere) == {"a.md": b"mine"}


@pytest.mark.parametrize("writes", range(4))
def test_an_interrupted_run_leaves_nothing_that_the_next_cannot_withdraw(
    tmp_path, monkeypatch, writes
):
    PublishedFolder(tmp_path).update(WEEK_1, {})
    allowed, write = iter(range(writes)), folder.write_whole

    def write_a_few(path, content):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "write_whole", write_a_few)
        PublishedFolder(tmp_path).update(WEEK_2, {})
    assert PublishedFolder(tmp_path).update(WEEK_1, {}) == {}
    assert held(tmp_path) == WEEK_1


@pytest.mark.parametrize("record", ["<<<<<<< HEAD", "[]", json.dumps({"../mine": ["0"]})])
def test_a_damaged_record_is_refused(tmp_path, record):
    (tmp_path / RECORD).write_text(record)
    with pytest.raises(ValueError, match=RECORD):
        PublishedFolder(tmp_path)


@pytest.mark.parametrize("written", [b"a\nb\n", b"a\r\nb\r\n", b"a\r\nb\n"])
@pytest.mark.parametrize("cloned", [b"a\nb\n", b"a\r\nb\r\n"])
def test_other_line_endings_are_no_edit(tmp_path, written, cloned):
    PublishedFolder(tmp_path).update({"old.html": written, "page.html": written}, {})
    write_all(tmp_path, {"old.html": cloned, "page.html": cloned})
    assert PublishedFolder(tmp_path).update({"page.html": b"new"}, {}) == {}
    assert held(tmp_path) == {"page.html": b"new"}


@pytest.mark.parametrize("endings", [(b"\n", b"\r\n"), (b"\r\n", b"\n")])
def test_nor_are_they_under_a_record_of_format_1(tmp_path, endings):
    record = json.dumps({"a.py": [hashlib.sha256(b"a" + endings[0]).hexdigest()]}, indent=1)
    write_all(tmp_path, {RECORD: record.replace("\n", "\r\n").encode(), "a.py": b"a" + endings[1]})
    assert PublishedFolder(tmp_path).update({}, {}) == {} == held(tmp_path)


def test_a_name_that_changes_only_in_case_on_a_disk_that_ignores_case(tmp_path):
    class Caseless(type(tmp_path)):
        def __truediv__(self, name):
            return super().__truediv__(str(name).lower())

    PublishedFolder(Caseless(tmp_path)).update({"data/birds.csv": b"old"}, {})
    assert PublishedFolder(Caseless(tmp_path)).update({"data/Birds.csv": b"new"}, {}) == {}
    assert held(tmp_path) == {"data/birds.csv": b"new"}
