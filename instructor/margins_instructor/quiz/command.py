"""The `margins quiz` command."""

import argparse
import hashlib
import math
import secrets
import shlex
from collections.abc import Mapping
from datetime import date
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from margin_lib import words
from margin_lib.syllabus import LESSONS, CoursePart
from margins_instructor.arguments import count, lesson_numbers, path
from margins_instructor.platforms import quizzes
from margins_instructor.publish.folder import shared_folder_around

if TYPE_CHECKING:
    from margins_instructor.quiz.selection import Chosen

SEED_BITS = 64  # too many for a student who has the source to try them all
GUESSABLE_BITS = 32
CODE_LENGTH = 4  # of the code that matches a paper to its key
MOST_VERSIONS = 1000
VERSIONS_ONLINE = 20
PER_LESSON = 4
ROUND_MINUTES = 5
TITLE = "Margins"


def run(args: argparse.Namespace) -> None:
    if shared := shared_folder_around(args.folder):
        raise ValueError(
            f"A quiz holds its answers, and {shared} is an edition or a published folder, which "
            "others may read. Nothing was written. Choose a private folder outside it."
        )
    if args.edition:
        _follow_the_edition(args)
    args.title = TITLE if args.title is None else args.title
    if args.platform and (args.date or args.in_words):
        raise ValueError("--date and --in-words are for paper. Leave them out with --for.")
    args.versions = args.versions or (VERSIONS_ONLINE if args.platform else 1)
    if args.versions > MOST_VERSIONS:
        raise ValueError(f"A quiz can have at most {MOST_VERSIONS} versions.")
    if args.seed is None:
        args.seed = secrets.randbits(SEED_BITS)
    if not args.per_lesson and not args.minutes:
        args.per_lesson = PER_LESSON

    chosen, minutes = _choose(args)
    if args.platform:
        _for_a_platform(args, chosen, minutes)
    else:
        _on_paper(args, chosen, minutes)
    asked = {lesson.number for lesson, _ in chosen}
    if left_out := [str(number) for number in args.lessons or [] if number not in asked]:
        print(f"The quiz has no question on these lessons: {', '.join(left_out)}.")
    if args.seed.bit_length() < GUESSABLE_BITS:
        print("A student can guess so short a seed. For a real quiz, leave out --seed.")


def _follow_the_edition(args: argparse.Namespace) -> None:
    """Its name, and the lessons that it has finished setting, unless an option says otherwise."""
    from margins_instructor.publish.edition import plan

    term = plan.read(args.edition)
    if args.title is None:
        args.title = ", ".join(filter(None, [term.title, term.lecturer]))
    if not args.lessons:
        finished = {lesson.file for lesson in term.finished(date.today())}
        args.lessons = [lesson.number for lesson in LESSONS if lesson.file in finished]
    if not args.lessons:
        raise ValueError("The edition has not yet set a whole lesson of ours. Give --lessons.")


def _choose(args: argparse.Namespace) -> tuple[list["Chosen"], int]:
    """The questions, and the minutes to allow for them."""
    from margins_instructor.quiz import selection

    lessons = [lesson for lesson in LESSONS if not args.lessons or lesson.number in args.lessons]
    with_proofs = not args.platform and not args.no_proofs
    chosen = selection.candidates(lessons, args.seed, args.per_lesson, with_proofs)
    if not chosen:
        first = lessons[0]
        reason = "is a how-to, and has" if first.part is CoursePart.HOW_TO else "has"
        raise ValueError(f"Lesson {first.number} {reason} no questions. Choose other lessons.")
    length = quizzes.writer(args.platform).minutes if args.platform else attrgetter("minutes")
    if args.minutes:
        chosen = selection.filling(args.minutes, chosen, length)
    needed = sum(length(source) for _, source in chosen)
    minutes = args.minutes or ROUND_MINUTES * math.ceil(needed / ROUND_MINUTES)
    return selection.in_printed_order(chosen, lessons), minutes


def _on_paper(args: argparse.Namespace, chosen: list["Chosen"], minutes: int) -> None:
    from margins_instructor.quiz import paper, scheme
    from margins_instructor.quiz.versions import versions

    papers = versions(chosen, args.versions, args.seed)
    heading = paper.Heading(args.title, args.date, minutes, _code(args.seed, chosen))
    texts = paper.files(papers, heading, _command(args), args.in_words)
    _write(args.folder, {name: text.encode() for name, text in texts.items()})
    total = sum(scheme.points(question) for _, question in papers[0])
    print(f"Wrote the papers and their key to {args.folder}. Questions on each: {len(chosen)}.")
    print(f"Each has {words.count(total, 'point')}, and allows {minutes} minutes.")
    print("Print the papers from a browser. Mark with key-pages.html, and the scheme in key.html.")


def _for_a_platform(args: argparse.Namespace, chosen: list["Chosen"], minutes: int) -> None:
    from margin_lib.questions.bank import Template
    from margins_instructor.platforms.online_quiz import OnlineQuiz
    from margins_instructor.quiz.versions import different_draws

    writer = quizzes.writer(args.platform)
    quiz = OnlineQuiz(
        name=" ".join(f"{args.title} {args.folder.name} ({_code(args.seed, chosen)})".split()),
        minutes=minutes,
        versions=args.versions,
        templates=[source for _, source in chosen if isinstance(source, Template)],
        draws=partial(different_draws, seed=args.seed),
    )
    file = args.folder / quizzes.FILES[args.platform]
    _write(args.folder, {file.name: writer.write(quiz)})
    print(f"Wrote {file}. It holds the answers, so keep it from the students.")
    for number, step in enumerate(writer.steps(quiz, file.name), start=1):
        print(f"{number}. {step}")


def _code(seed: int, chosen: list["Chosen"]) -> str:
    lessons = [lesson.number for lesson, _ in chosen]
    return hashlib.sha256(f"{seed} {lessons}".encode()).hexdigest()[:CODE_LENGTH].upper()


def _command(args: argparse.Namespace) -> str:
    """The command that writes the same papers again."""
    options = {
        "--lessons": ",".join(map(str, args.lessons or [])),
        "--versions": args.versions,
        "--per-lesson": args.per_lesson,
        "--minutes": args.minutes,
        "--title": args.title if args.title != TITLE else "",
        "--date": args.date,
    }
    command = ["margins", "quiz", "OUT"]
    for option, value in options.items():
        if value:
            command += [option, str(value)]
    if args.no_proofs:
        command.append("--no-proofs")
    return shlex.join([*command, "--seed", str(args.seed)])


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace nothing: an older key may be the only one for papers that were already printed."""
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise ValueError(
                f"{folder} already holds a different {name}, so nothing was written. "
                "Choose a new folder for each quiz."
            )
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def add_command(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "quiz",
        help="write a quiz to print, or for a platform to mark",
        description="Write a quiz in several versions: papers with keys, or a file to import.",
    )
    parser.add_argument("folder", metavar="OUT", type=path, help="a new folder, kept private")
    parser.add_argument("--lessons", type=lesson_numbers, help="such as 1-4 or 6,8 (default: all)")
    parser.add_argument(
        "--for",
        dest="platform",
        type=str.lower,
        choices=quizzes.FILES,
        help="write a file for this platform to import and mark (default: papers to print)",
    )
    parser.add_argument(
        "--versions", type=count, help=f"default: 1 on paper, {VERSIONS_ONLINE} for a platform"
    )
    parser.add_argument("--minutes", type=count, help="choose questions that fill this time")
    parser.add_argument(
        "--per-lesson",
        type=count,
        help=f"the most questions on a lesson (default: {PER_LESSON}, or what --minutes allows)",
    )
    parser.add_argument("--title", help=f"your course's name (default: {TITLE})")
    parser.add_argument(
        "--edition", metavar="DIR", type=path, help="take its name, and its lessons so far"
    )
    parser.add_argument("--seed", type=int, help="default: a secret one, recorded in the key")
    paper = parser.add_argument_group("on paper")
    paper.add_argument("--date", default="", help="printed as you give it (default: a blank)")
    paper.add_argument("--no-proofs", action="store_true", help="ask for no explanation or proof")
    paper.add_argument(
        "--in-words",
        action="store_true",
        help="also write each paper with words in place of its pictures",
    )
    parser.set_defaults(run=run)
