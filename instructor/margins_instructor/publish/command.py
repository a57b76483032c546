"""The commands `margins publish`, `record`, `new` and `update`."""

import argparse
import atexit
import gc
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from margin_lib import course
from margin_lib.course import with_lf
from margins_instructor import links
from margins_instructor.arguments import path
from margins_instructor.publish import options
from margins_instructor.publish.folder import Options, Published
from margins_instructor.publish.options import DEFAULTS, NONE

if TYPE_CHECKING:
    from margins_instructor.publish.contents.publications import Publication

# Loading Sphinx makes many objects and little garbage, which Python would search again and again.
OBJECTS_BETWEEN_COLLECTIONS = 500_000
VERBATIM = {".gitattributes": b"# Git must change no line ending of the site.\n* -text\n"}


@dataclass(frozen=True)
class Choice:
    """What goes out. `remembered` are those of the `options` that come from the last run."""

    released: "Publication"
    options: Options
    remembered: Options
    remarks: list[str]


def run(args: argparse.Namespace) -> None:
    atexit.register(gc.freeze)  # or Python searches them all once more as it ends
    thresholds = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        _publish(args)
    finally:
        gc.set_threshold(*thresholds)


def _publish(args: argparse.Namespace) -> None:
    from margins_instructor.publish import cache
    from margins_instructor.publish.contents import library, readiness, students
    from margins_instructor.publish.site import live_labs, runtime, website

    web = Published(args.folder / "site")
    copy = Published(args.folder / "course")
    folders = web, copy
    given = {name: value for name in DEFAULTS if (value := getattr(args, name))}
    choose = _by_date if args.edition else _by_options
    choice = choose(args, folders, given)
    chosen = choice.options
    repository = _repository(chosen)
    url = None if chosen["url"] == NONE else chosen["url"]
    fetched = runtime.fetch()
    released = readiness.checked(replace(choice.released, cache=cache.for_output(args.folder)))
    for_students = students.files(released, url)
    pages = website.files(released, for_students, fetched, repository, colab=bool(url))
    warnings = live_labs.differences(released)
    lessons_before = options.held(folders)
    solved_before = options.held(folders, "notebooks/solutions")
    kept = web.update(pages | VERBATIM, chosen | options.FORMAT)
    kept |= copy.update(for_students, chosen | options.FORMAT)

    # An address that was never given is not worth a mention.
    shown = [f"--{n} {v}" for n, v in choice.remembered.items() if v != NONE or n == "solutions"]
    if shown:
        print("As last time:      ", *shown)
    print(
        "Lessons:           ", _change(lessons_before, {each.number for each in released.lessons})
    )
    print("Solutions:         ", _change(solved_before, {each.number for each in released.solved}))
    print(f"The web site:       {web.root}")
    print(f"The students' copy: {copy.root}")
    print(f'To see the site:    python -m http.server -b 127.0.0.1 -d "{web.root}"')
    for remark in choice.remarks:
        print(remark)
    for name in library.strays(released):
        print(f"Left out {name}: nothing that is released uses it.")
    if repository:
        for remark in repository.remarks():
            print(remark)
        if repository.on_github and not url:
            print("There are no Colab links. Colab installs the library from the site: add --url.")
    for file, reason in kept.items():
        print(f"Kept {file}: {reason.value}.")
    if kept:
        print("To replace or withdraw a file that was kept, move it away and publish again.")
    for warning in warnings:
        print(warning, file=sys.stderr)


def _by_options(
    args: argparse.Namespace, folders: tuple[Published, Published], given: Options
) -> Choice:
    """From the installed course."""
    from margins_instructor.publish.contents import publications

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
    released = publications.choose(lessons, solutions, options.file_names(chosen["data"]))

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
    return Choice(released, chosen, remembered, [*remarks, *_data_left_out(released, "--data")])


def _by_date(
    args: argparse.Namespace, folders: tuple[Published, Published], given: Options
) -> Choice:
    """From a lecturer's edition, whose plan takes the place of three options."""
    from margins_instructor.publish.contents import publications
    from margins_instructor.publish.edition import plan, upkeep

    planned = dict.fromkeys(("lessons", "solutions", "data"), NONE)
    if clash := planned.keys() & given.keys():
        raise ValueError(f"With --edition, {plan.FILE} says what goes out. Drop --{min(clash)}.")
    day = args.on or date.today()
    weeks = plan.read(args.edition)
    released = publications.on_day(weeks, day)
    remembered = options.remembered(folders, given | planned)
    chosen = DEFAULTS | remembered | given | planned | {options.FROM_AN_EDITION: "yes"}
    remarks = upkeep.remarks(weeks, day)
    left_out = _data_left_out(released, f"`data` in {plan.FILE}")
    return Choice(released, chosen, remembered, [*remarks, *left_out])


def _data_left_out(released: "Publication", place: str) -> Iterator[str]:
    for name in released.left_out:
        yield f"Left out notebooks/{name}: it is your own. To publish it, list it in {place}."


def _refuse_to_ignore_edits(here: Path) -> None:
    """The installed command publishes its own notebooks, and not those of the folder it is in."""
    from margins_instructor.publish.edition import plan

    for folder in here, *here.parents:
        if (folder / plan.FILE).is_file():
            raise ValueError(
                f'You are in an edition, which would be ignored. Add --edition "{folder}", or '
                "publish the course as it comes from another folder."
            )
    installed = course.notebooks_folder()
    clone = here / "notebooks"
    if not (here / "instructor").is_dir() or not (installed.parent / "cli.py").is_file():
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


def _change(before: set[int], now: set[int]) -> str:
    """
    >>> _change({1, 2, 3, 4}, {4, 5})
    '4-5 (new: 5; WITHDRAWN: 1-3)'
    """
    changes = {"new": now - before, "WITHDRAWN": before - now}
    notes = "; ".join(f"{word}: {options.ranges(each)}" for word, each in changes.items() if each)
    return f"{options.ranges(now)} ({notes})" if notes else options.ranges(now)


def record(args: argparse.Namespace) -> int:
    from margins_instructor.publish.recording import record_all

    return record_all(args.notebooks, args.exercises)


def new(args: argparse.Namespace) -> None:
    from margins_instructor.publish.edition import plan, upkeep

    upkeep.new(args.folder)
    print(f"Your title and weeks: {args.folder / plan.FILE}")
    print(f'To edit the lessons:  jupyter lab "{args.folder}"')
    print(f'To publish:           margins publish public --edition "{args.folder}"')


def update(args: argparse.Namespace) -> None:
    from margin_lib.updates import report
    from margins_instructor.publish.edition import upkeep

    print(*report.lines(upkeep.update(args.folder)), sep="\n")


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("write a date like 2027-02-15") from None


def add_command(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "new",
        help="start your own edition of the course",
        description="Write an edition.toml for your weeks, and notebooks and decks to edit.",
    )
    parser.add_argument("folder", metavar="DIR", type=path, help="created if it is missing")
    parser.set_defaults(run=new)
    parser = subparsers.add_parser(
        "update",
        help="bring the course's corrections into your edition",
        description="Merge the installed course into an edition. Your own changes are kept.",
    )
    parser.add_argument("folder", metavar="DIR", type=path, help="made by `margins new`")
    parser.set_defaults(run=update)
    _add_record(subparsers)
    _add_publish(subparsers)


def _add_record(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "record",
        help="run lessons that you have changed, so that they can be published",
        description="Run notebooks from top to bottom and store their outputs. One that would not "
        "change, or that fails, is left as it is.",
    )
    parser.add_argument(
        "notebooks", metavar="NOTEBOOK", nargs="*", type=path, help="by default, the whole course"
    )
    parser.add_argument(
        "--exercises", action="store_true", help="you rewrote an exercise, and did not answer it"
    )
    parser.set_defaults(run=record)


def _add_publish(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "publish",
        help="write the course's web site, and a copy for students",
        description="Write the web site to OUT/site, and a repository for students to OUT/course. "
        "No file of your own is changed or deleted.",
        epilog="An option that you leave out keeps the value that it last had for OUT. To drop "
        "--data, --repo, --branch or --url, give it the value none.",
    )
    parser.add_argument("folder", metavar="OUT", type=path, help="created if it is missing")
    parser.add_argument(
        "--edition", metavar="DIR", type=path, help="publish its weeks that have started"
    )
    parser.add_argument("--on", metavar="DATE", type=day, help="as on this day (default: today)")
    parser.add_argument(
        "--lessons", type=options.lessons, help="such as 1-4, 6,8 or all (at first: all)"
    )
    solutions = parser.add_mutually_exclusive_group()
    solutions.add_argument(
        "--solutions",
        type=options.solutions,
        help="which of those have their solutions, such as 1-2, all or none (at first: none)",
    )
    solutions.add_argument(
        "--no-solutions", dest="solutions", action="store_const", const=NONE, help="none of them"
    )
    parser.add_argument(
        "--data", metavar="FILES", help="your own files in notebooks/data, such as a.csv,b.xlsx"
    )
    parser.add_argument("--repo", metavar="URL", help="where you push course/, for Binder links")
    parser.add_argument("--branch", help="at first: the default branch, and for Colab main")
    parser.add_argument(
        "--url", metavar="SITE_URL", type=options.url, help="where you serve site/, for Colab"
    )
    parser.set_defaults(run=run)
