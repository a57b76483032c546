"""Which files of notebooks/data go out: the course's own, and those that the lecturer listed."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from margin_lib import course
from margin_lib.course import with_lf
from margin_lib.words import quote
from margins_instructor.publish.folder import Files, digest, name_on_any_disk

# By content, since a private table may have been saved over one of them.
COURSE_DATA = {
    "data/README.md": "0fbdd50b73b4170ea8a7615d2ce5491d12af5b7749c979bd9102398a99287aac",
    "data/penguins.csv": "f204db2c753b0937caac3cb35258562c14f073e4bbc76be24b4c51ce22767a93",
    "data/wine.csv": "6cda0c84fb8f33596d81328703b00a8f776cd49163b6b575525d56421f84fc51",
}
FOLDER = re.compile(r"""data/|["']data["'\\]""")  # as in "data/wine.csv" and Path("data")


def is_own(name: str, content: bytes) -> bool:
    """Whether a file is the lecturer's, and not the course's."""
    return digest(with_lf(content)) != COURSE_DATA.get(name)


def _is_named(name: str, text: str) -> bool:
    """Whether a file's name starts a string, or ends a path, in a notebook's text."""
    return bool(re.search(rf"""(data/|["']){re.escape(PurePosixPath(name).name)}(?![\w-])""", text))


def may_read_own(code: str, files: Files) -> bool:
    """Whether a notebook's code may read a file of the lecturer's, even one that it never names."""
    return bool(FOLDER.search(code)) and any(is_own(name, files[name]) for name in files)


@dataclass(frozen=True)
class Listed:
    """The lecturer's files that students may have, from --data or else from edition.toml."""

    names: Collection[str]
    is_option: bool

    @property
    def place(self) -> str:
        return "--data" if self.is_option else "`data` in edition.toml"

    def how_to_add(self, name: str) -> str:
        if self.is_option:
            return f'add --data "{",".join([*self.names, name])}"'
        return f'add "{name}" to {self.place}'


def choose(folder: Path, listed: Listed, text: str) -> tuple[Files, list[str]]:
    """The files that go with notebooks that have this text, and a line on each one left out."""
    names = [path.as_posix() for path in course.student_files(folder) if path.parts[0] == "data"]
    wanted = _find(folder, listed, names)
    chosen = {}
    left_out = []
    for name in names:
        content = (folder / name).read_bytes()
        if name in wanted:
            chosen[name] = content
        elif is_own(name, content):
            left_out.append(name)
        elif FOLDER.search(text):
            chosen[name] = with_lf(content)
    for name in left_out:
        if _is_named(name, text):
            raise ValueError(
                f"A lesson uses {folder / name}, which is not the course's file, so nothing was "
                f"published. If students may have it, {listed.how_to_add(Path(name).name)}. If "
                "not, take it out of the lesson, or restore the course's file."
            )
    advice = f"it is your own. To publish it, list it in {listed.place}"
    return chosen, [f"Left out notebooks/{name}: {advice}." for name in left_out]


def _find(folder: Path, listed: Listed, names: list[str]) -> set[str]:
    found = set()
    for each in listed.names:
        file = PureWindowsPath(each).name  # a path with either kind of slash, or a name alone
        matches = [n for n in names if name_on_any_disk(n) == name_on_any_disk(f"data/{file}")]
        if not matches:
            none = ", or give --data none" if listed.is_option else ""
            raise ValueError(
                f"{listed.place} lists {quote(each)}, but {folder / 'data'} has no such file. Put "
                f"it there, or take it off the list{none}."
            )
        found.update(matches)
    return found
