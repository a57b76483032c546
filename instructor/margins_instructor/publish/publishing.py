"""One run of `margins publish`: choose what goes out, build it, write it, and say what changed."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from margin_lib import course
from margin_lib.course import with_lf
from margins_instructor import links
from margins_instructor.publish import cache, options
from margins_instructor.publish.contents import library, publications, readiness, students
from margins_instructor.publish.contents.publications import Publication
from margins_instructor.publish.edition import plan, upkeep
from margins_instructor.publish.folder import Kept, Options, PublishedFolder, refuse_unportable
from margins_instructor.publish.options import DEFAULTS, NONE, SOLUTIONS_FOLDER
from margins_instructor.publish.site import live_labs, runtime, website

VERBATIM = {".gitattributes": b"# Git must change no line ending of the site.\n* -text\n"}

Folders = tuple[PublishedFolder, PublishedFolder]  # site/ and course/


@dataclass(frozen=True)
class Request:
    """What is asked for. `remembered` are those of the `options` that come from the last run."""

    publication: Publication
    options: Options
    remembered: Options
    remarks: list[str]


def publish(args: argparse.Namespace) -> None:
    site_folder = PublishedFolder(args.folder / "site")
    course_folder = PublishedFolder(args.folder / "course")
    folders = site_folder, course_folder
    given = {name: value for name in DEFAULTS if (value := getattr(args, name))}
    choose = _by_date if args.edition else _by_options
    request = choose(args, folders, given)
    repository = _repository(request.options)
    site_url = None if request.options["url"] == NONE else request.options["url"]

    fetched = runtime.fetch()
    publication = replace(request.publication, cache=cache.for_output(args.folder))
    publication = readiness.checked(publication)
    students_copy = students.files(publication, site_url)
    refuse_unportable(students_copy)  # the site's other files are named after these
    site = website.files(publication, students_copy, fetched, repository, colab=bool(site_url))
    warnings = live_labs.differences(publication)

    changes = _changes(publication, folders)
    recorded = request.options | options.FORMAT
    kept = site_folder.update(site | VERBATIM, recorded)
    kept |= course_folder.update(students_copy, recorded)

    lines = [
        *_as_last_time(request.remembered),
        *changes,
        f"The web site:       {site_folder.root}",
        f"The students' copy: {course_folder.root}",
        f'To see the site:    python -m http.server -b 127.0.0.1 -d "{site_folder.root}"',
        *request.remarks,
        *_left_out(publication),
        *_about_links(repository, site_url),
        *_about_kept(kept),
    ]
    print(*lines, sep="\n")
    for warning in warnings:
        print(warning, file=sys.stderr)


def _by_options(args: argparse.Namespace, folders: Folders, given: Options) -> Request:
    """From the installed course."""
    if args.on:
        raise ValueError("--on chooses among the weeks of an edition, so give --edition too.")
    if "lessons" not in given and any(options.FROM_AN_EDITION in each.options for each in folders):
        raise ValueError(
            f"{args.folder} was published from an edition, so give --edition DIR again. To "
            "replace it with the course as it comes, give --lessons."
        )
    _refuse_to_ignore_edits(Path.cwd())
    remembered = options.remembered(folders, given)
    chosen = DEFAULTS | remembered | given
    lessons = options.numbers(chosen["lessons"])
    solutions = options.numbers(chosen["solutions"])
    publication = publications.choose(lessons, solutions, options.file_names(chosen["data"]))

    remarks = []
    if chosen["lessons"] != options.ALL or chosen["solutions"] != options.ALL:
        remarks.append(
            "To release more:    run this again with a longer --lessons or --solutions, or `all`"
        )
    if "solutions" not in given and any(map(options.may_not_have_asked, folders)):
        remarks.append(
            "Solutions now go out only when you ask. This folder keeps those that it had. To "
            "release each lesson's solutions with it, give --solutions all once."
        )
    return Request(publication, chosen, remembered, remarks)


def _by_date(args: argparse.Namespace, folders: Folders, given: Options) -> Request:
    """From a lecturer's edition, whose plan takes the place of three options."""
    planned = dict.fromkeys(("lessons", "solutions", "data"), NONE)
    if clash := planned.keys() & given.keys():
        raise ValueError(f"With --edition, {plan.FILE} says what goes out. Drop --{min(clash)}.")
    day = args.on or date.today()
    term = plan.read(args.edition)
    publication = publications.on_day(term, day)
    remembered = options.remembered(folders, given | planned)
    chosen = DEFAULTS | remembered | given | planned | {options.FROM_AN_EDITION: "yes"}
    return Request(publication, chosen, remembered, list(upkeep.remarks(term, day)))


def _refuse_to_ignore_edits(here: Path) -> None:
    """The installed command publishes its own notebooks, and not those of the folder it is in."""
    for folder in here, *here.parents:
        if (folder / plan.FILE).is_file():
            raise ValueError(
                f'You are in an edition, which would be ignored. Add --edition "{folder}", or '
                "publish the course as it comes from another folder."
            )
    installed = course.notebooks_folder()
    clone = here / "notebooks"
    is_in_a_clone = (here / "instructor").is_dir()
    is_from_a_wheel = (installed.parent / "cli.py").is_file()
    if not (is_in_a_clone and is_from_a_wheel):
        return
    for name in course.student_files(clone):
        ours = (installed / name).read_bytes() if (installed / name).is_file() else b""
        if name.suffix == ".ipynb" and with_lf(ours) != with_lf((clone / name).read_bytes()):
            raise ValueError(
                f"{clone / name} differs from the installed course, so it would be ignored. To "
                "publish this clone, run `uv run margins publish`, or install it again."
            )


def _repository(chosen: Options) -> links.Repository | None:
    branch = None if chosen["branch"] == NONE else chosen["branch"]
    if chosen["repo"] != NONE:
        return links.repository(chosen["repo"], branch)
    if branch:
        raise ValueError("--branch names a branch of --repo, so give that too.")
    return None


def _as_last_time(remembered: Options) -> Iterator[str]:
    """An address that was never given is not worth a mention."""
    shown = [
        f"--{name} {value}"
        for name, value in remembered.items()
        if value != NONE or name == "solutions"
    ]
    if shown:
        yield f"As last time:       {' '.join(shown)}"


def _changes(publication: Publication, folders: Folders) -> list[str]:
    """What will be new or withdrawn, once the folders are written."""
    lessons = {lesson.number for lesson in publication.lessons}
    solved = {lesson.number for lesson in publication.solved}
    return [
        f"Lessons:            {_change(options.held(folders), lessons)}",
        f"Solutions:          {_change(options.held(folders, SOLUTIONS_FOLDER), solved)}",
    ]


def _change(before: set[int], now: set[int]) -> str:
    """
    >>> _change({1, 2, 3, 4}, {4, 5})
    '4-5 (new: 5; WITHDRAWN: 1-3)'
    """
    changes = {"new": now - before, "WITHDRAWN": before - now}
    notes = "; ".join(f"{word}: {options.ranges(each)}" for word, each in changes.items() if each)
    return f"{options.ranges(now)} ({notes})" if notes else options.ranges(now)


def _left_out(publication: Publication) -> Iterator[str]:
    yield from publication.left_out
    for name in library.strays(publication):
        yield f"Left out {name}: nothing that is released uses it."


def _about_links(repository: links.Repository | None, site_url: str | None) -> Iterator[str]:
    if repository is None:
        return
    yield from repository.remarks()
    if repository.on_github and not site_url:
        yield "There are no Colab links. Colab installs the library from the site: add --url."


def _about_kept(kept: dict[Path, Kept]) -> Iterator[str]:
    for file, reason in kept.items():
        yield f"Kept {file}: {reason.value}."
    if kept:
        yield "To replace or withdraw a file that was kept, move it away and publish again."
