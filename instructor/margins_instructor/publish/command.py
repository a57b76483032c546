"""The commands `publish`, `record`, `new` and `update`. Each loads its code as it runs."""

import argparse
import atexit
import gc
from datetime import date

from margins_instructor.arguments import path
from margins_instructor.publish import options
from margins_instructor.publish.options import NONE

# Loading Sphinx makes many objects and little garbage, which Python would search again and again.
OBJECTS_BETWEEN_COLLECTIONS = 500_000


def publish(args: argparse.Namespace) -> None:
    atexit.register(gc.freeze)  # or Python searches them all once more as it ends
    thresholds = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from margins_instructor.publish import publishing

        publishing.publish(args)
    finally:
        gc.set_threshold(*thresholds)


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
    parser.set_defaults(run=publish)
