"""The options of `margins publish`. A folder keeps them from one run to the next."""

import argparse
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from margin_lib.course import LESSON
from margins_instructor.arguments import lesson_numbers, site_address
from margins_instructor.publish.folder import RECORD, Options, PublishedFolder

ALL = "all"
NONE = "none"
SOLUTIONS_FOLDER = "notebooks/solutions"
OPENING_PAGE = 0  # it is numbered like a lesson
DEFAULTS = {
    "lessons": ALL,
    "solutions": NONE,
    "data": NONE,
    "repo": NONE,
    "branch": NONE,
    "url": NONE,
}
# Recorded with the options. Format 1 lacks it, and has `--solutions all` even if nobody gave that.
FORMAT = {"format": "2"}
FROM_AN_EDITION = "edition"  # a recorded option. It keeps no path, since the record is public


def lessons(text: str) -> str:
    return text if text == ALL else ranges(lesson_numbers(text))


def solutions(text: str) -> str:
    return text if text == NONE else lessons(text)


def url(text: str) -> str:
    return text if text == NONE else site_address(text)


def ranges(numbers: Iterable[int]) -> str:
    """
    >>> ranges([6, 1, 2, 3]), ranges([])
    ('1-3,6', 'none')
    """
    pieces = []
    for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        pieces.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ",".join(pieces) or NONE


def numbers(text: str) -> list[int] | None:
    """The lessons that an option names. None stands for all."""
    if text == ALL:
        return None
    try:
        return [] if text == NONE else lesson_numbers(text)
    except argparse.ArgumentTypeError as error:
        raise ValueError(f"{RECORD} is damaged ({error}). Give the options again.") from error


def file_names(text: str) -> list[str]:
    """
    >>> file_names("birds.csv, my table.xlsx"), file_names("none")
    (['birds.csv', 'my table.xlsx'], [])
    """
    return [] if text == NONE else [name.strip() for name in text.split(",") if name.strip()]


def may_not_have_asked(folder: PublishedFolder) -> bool:
    """Whether its record says `--solutions all`, perhaps only because that was the default."""
    return folder.options.get("solutions") == ALL and "format" not in folder.options


def _recorded(folder: PublishedFolder) -> Options:
    if not may_not_have_asked(folder):
        return folder.options
    paths = map(PurePosixPath, folder.written)
    solved = {int(path.name[:2]) for path in paths if path.match(f"{SOLUTIONS_FOLDER}/{LESSON}")}
    return folder.options | {"solutions": ranges(solved)}


def held(folders: Sequence[PublishedFolder], inside: str = "notebooks") -> set[int]:
    """The lessons whose notebooks are in these folders now."""
    paths = (path for folder in folders for path in (folder.root / inside).glob(LESSON))
    return {int(path.name[:2]) for path in paths} - {OPENING_PAGE}


def remembered(folders: Sequence[PublishedFolder], given: Options) -> Options:
    """The last run's options, but for those `given`. If in doubt, it releases nothing new."""
    records = [_recorded(folder) for folder in folders if folder.options]
    if not records and held(folders) and not given.keys() >= {"lessons", "solutions"}:
        now = f"--lessons {ranges(held(folders))}"
        now += f" --solutions {ranges(held(folders, SOLUTIONS_FOLDER))}"
        raise ValueError(
            f"{folders[0].root.parent} holds a course, but no record of its options, so nothing "
            f"was changed. Give them once more. To keep what it holds, give {now}, "
            "with --repo and --url if you used them."
        )
    wanted = [name for name in DEFAULTS if name not in given]
    if "repo" in given and any(record.get("repo") != given["repo"] for record in records):
        wanted = [name for name in wanted if name != "branch"]  # it was the other repository's
    kept = {}
    for name in wanted:
        values = sorted({record.get(name, DEFAULTS[name]) for record in records})
        if len(values) > 1:
            raise ValueError(
                f"site/ and course/ were last published with different values of --{name}: "
                f"{' and '.join(values)}. Give the one that you want."
            )
        if values:
            kept[name] = values[0]
    return kept
