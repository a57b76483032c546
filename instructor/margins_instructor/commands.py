"""The instructor's subcommands of `margins`. Each imports its own code only when it runs."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from margins_instructor.arguments import (
    between,
    count,
    deadline,
    path,
    percent,
    port,
    seconds,
    site_address,
)
from margins_instructor.grading.assignment.paths import Assignment
from margins_instructor.grading.running import remedies
from margins_instructor.quiz.not_coursework import refuse_a_quiz

if TYPE_CHECKING:
    from margins_instructor.grading.running.process import Limits


def _refuse_windows() -> None:
    if os.name != "posix":
        raise ValueError(remedies.WINDOWS)


def run_release(args: argparse.Namespace) -> None:
    _refuse_windows()
    from margins_instructor.grading.folder import formats
    from margins_instructor.grading.release import release
    from margins_instructor.grading.running.process import Limits

    assignment = Assignment(args.course, args.name)
    formats.check_name(assignment)
    release(assignment, Limits(args.timeout, args.memory), args.problems, args.origin, args.url)


def _limits(args: argparse.Namespace, *secrets: Path | None) -> "Limits":
    from margins_instructor.grading.running.process import Limits
    from margins_instructor.grading.running.sandbox import sandbox

    hidden = [args.course, *filter(None, secrets)]
    return Limits(args.timeout, args.memory, [] if args.no_sandbox else sandbox(hidden))


def run_grade(args: argparse.Namespace) -> None:
    refuse_a_quiz(args.name, args.course)
    _refuse_windows()
    from margins_instructor.grading.grade import Given, grade, open_records

    assignment = Assignment(args.course, args.name)
    limits = _limits(args, args.submissions, args.roster)
    with open_records(assignment) as records:
        grade(records, Given(args.submissions, args.roster, args.latest), limits, args.jobs)


def run_decide(args: argparse.Namespace) -> None:
    refuse_a_quiz(args.name, getattr(args, "course", None))
    if "course" not in args:
        raise ValueError("Say which course folder the decision is for, with --course DIR.")
    _refuse_windows()
    from margins_instructor.grading import decide
    from margins_instructor.grading.grade import Given, grade, open_records

    with open_records(Assignment(args.course, args.name)) as records:
        if args.action == "list":
            decide.list_decisions(records)
            return
        limits = _limits(args)
        if args.action == "undo":
            decide.undo(records, args.number)
        else:
            decide.record(records, args)
        if records.has_anything:
            grade(records, Given(), limits, args.jobs)


def run_mark(args: argparse.Namespace) -> None:
    _refuse_windows()
    from margins_instructor.grading.mark import mark

    mark(args.course, args.port, not args.no_browser)


def _add_decisions(decide: argparse.ArgumentParser) -> list[argparse.ArgumentParser]:
    actions = decide.add_subparsers(dest="action", metavar="DECISION", required=True)

    def action(name: str, summary: str, of_student: bool = False) -> argparse.ArgumentParser:
        parser = actions.add_parser(name, help=summary, description=summary)
        if of_student:
            parser.add_argument("student", metavar="STUDENT", help="a name or an id")
            parser.set_defaults(amount=None, reason="")
        return parser

    work = "a row of the table, or a file's path or ref from files/NAME.csv"
    assign = action("assign", "say whose a file or a row is; name several students for a group")
    assign.add_argument("work", metavar="WORK", help=work)
    assign.add_argument("students", metavar="STUDENT", nargs="+", help="a name or an id")
    action("remove", "leave out a row or a file").add_argument("work", metavar="WORK", help=work)
    copy = "a copy's ref as a run prints it, or its path from files/NAME.csv"
    action("count", "say which copy counts").add_argument("work", metavar="COPY", help=copy)
    action("accept", "mark a draft, or work that has changed since, as it is", of_student=True)

    penalty = action("penalty", "take a share of the possible points off late work")
    penalty.add_argument("amount", metavar="PERCENT", type=percent)
    penalty.add_argument("--per-day", action="store_true", help="for each day begun")
    penalty.add_argument("--due", type=deadline, help="the deadline, like '2027-01-15 17:00'")
    late = action("late", "record how late a student was; 0 is on time", of_student=True)
    late.add_argument("amount", metavar="DAYS", type=between(0, 365))
    extend = action("extend", "give a student more time", of_student=True)
    extend.add_argument(
        "--days", dest="amount", type=between(0, 365), help="default: as long as they took"
    )
    excuse = action("excuse", "excuse a student from the assignment", of_student=True)
    adjust = action("adjust", "add points to a student's total, or take some off", of_student=True)
    adjust.add_argument("amount", metavar="POINTS", type=between(-10_000, 10_000))
    for parser in (excuse, adjust):
        parser.add_argument("--reason", default="", help="shown in the row, and to the student")

    column = action("column", "choose the column of the gradebook that gets the marks")
    column.add_argument("title", metavar="TITLE", help="its title, or its id")
    action("list", "print the decisions, with their numbers")
    action("undo", "take a decision back").add_argument("number", metavar="NUMBER", type=count)
    return list(actions.choices.values())


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Add release, grade, decide and mark."""

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return subparsers.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )

    release = command("release", "make the students' copy of a problem set")
    grade = command("grade", "grade submissions, and write the marks and feedback pages")
    decide = command("decide", "record whose work it is, a late penalty or another decision")
    mark = command("mark", "open the page on which proofs are marked by hand")
    release.set_defaults(run=run_release)
    grade.set_defaults(run=run_grade)
    decide.set_defaults(run=run_decide)
    mark.set_defaults(run=run_mark)

    for parser in (release, grade, decide):
        parser.add_argument("name", metavar="NAME", help="ps1 to ps4, or a master of your own")
    decisions = _add_decisions(decide)
    course: dict = {"metavar": "DIR", "type": path, "help": "your private course folder"}
    for parser in (release, grade, mark):
        parser.add_argument("--course", required=True, **course)
    for parser in (decide, *decisions):  # it may stand before the decision or after it
        parser.add_argument("--course", default=argparse.SUPPRESS, **course)
    for parser in (release, grade, *decisions):
        parser.add_argument(
            "--timeout",
            metavar="SECONDS",
            type=seconds,
            default=30,
            help="processor time for one cell or check (default: %(default)s)",
        )
        parser.add_argument(
            "--memory",
            metavar="MB",
            type=count,
            default=2048,
            help="memory for one notebook (default: %(default)s)",
        )
    release.add_argument("--problems", metavar="LIST", help="issue only these, such as 1-4,7,8")
    release.add_argument(
        "--url", metavar="SITE_URL", type=site_address, help="your site, for Colab"
    )
    release.add_argument("--from", dest="origin", metavar="NAME", help="start from this master")
    submissions = grade.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=path,
        help="an export's zip, a folder or one file; leave it out to only update the marks",
    )
    submissions.required = False  # with nargs="?", Python 3.11 would not find it after an option
    grade.add_argument("--roster", metavar="CSV", type=path, help="who should have submitted")
    grade.add_argument(
        "--latest",
        action="store_true",
        help="these copies (or else this roster) count in place of all earlier ones",
    )
    for parser in (grade, *decisions):
        parser.add_argument("--jobs", type=count, help="submissions at once (default: one a core)")
        parser.add_argument(
            "--no-sandbox",
            action="store_true",
            help="run student code with your own rights: it can then read and change your files",
        )
    mark.add_argument("--no-browser", action="store_true", help="only print the address")
    mark.add_argument("--port", type=port, help="default: the first free one from 8890")
    mark.add_argument(
        "--allow-root", action="store_true", help="has no effect: root needs no option"
    )
