"""The `margins` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path
from urllib.parse import quote

from margin_lib import course

INSTRUCTORS_COMMANDS = (
    "release",
    "grade",
    "decide",
    "mark",
    "links",
    "quiz",
    "publish",
    "record",
    "new",
    "update",
)


def copy(args: argparse.Namespace) -> None:
    """Write the lessons into a folder, or bring them up to date, and say what changed."""
    from margin_lib.updates import folder, report

    print(*report.lines(folder.copy_course(args.folder)), sep="\n")


def lab(args: argparse.Namespace) -> None:
    """Copy the lessons, then run JupyterLab in their folder until it is shut down."""
    from jupyterlab.labapp import LabApp

    copy(args)
    options = [
        f"--ServerApp.root_dir={args.folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{quote(course.lessons()[0].name)}",
    ]
    sys.stdout.flush()
    LabApp.launch_instance(argv=[*options, *args.jupyter_options])


def _attach_values(words: Sequence[str]) -> list[str]:
    """Write Jupyter's `--ip ADDRESS` as `--ip=ADDRESS`, so that ADDRESS is not taken for DIR."""
    from jupyter_server.serverapp import flags as server_flags
    from jupyterlab.labapp import flags as lab_flags

    flags = {f"--{name}" for name in [*server_flags, *lab_flags]}
    attached: list[str] = []
    for word in words:
        last = attached[-1] if attached else ""
        needs_value = last.startswith("--") and "=" not in last and last not in flags
        if needs_value and not word.startswith("--"):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def needs_second_package(args: argparse.Namespace) -> None:
    raise ValueError(
        f"`margins {args.command}` is for instructors, and comes with the package "
        "margins-instructor. In a clone of the course, run: pip install . ./instructor"
    )


def _folder(text: str) -> Path:
    return Path(text).expanduser()  # Windows shells leave ~ as it is


def build_parser() -> argparse.ArgumentParser:
    """Every subcommand sets `run`, which takes the arguments and returns an exit status or None."""
    parser = argparse.ArgumentParser(
        prog="margins", description="Take or teach the Margins course."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = subparsers.add_parser(
        "lab",
        help="copy the lessons and open them in JupyterLab",
        description="Copy the lessons to DIR, or update them there, and open JupyterLab.",
        epilog="Other options go to JupyterLab, such as --no-browser, --port and --allow-root.",
    )
    command.add_argument(
        "folder",
        metavar="DIR",
        type=_folder,
        nargs="?",
        default="margins-lessons",
        help="where your copy lives (default: %(default)s)",
    )
    command.set_defaults(run=lab)

    command = subparsers.add_parser(
        "copy",
        help="write the lessons and their solutions into a folder",
        description="Write the lessons into DIR, or update them there. Your own work is kept.",
    )
    command.add_argument("folder", metavar="DIR", type=_folder, help="created if it is missing")
    command.set_defaults(run=copy)

    for plugin in entry_points(group="margins.commands"):
        plugin.load()(subparsers)
    for name in INSTRUCTORS_COMMANDS:
        if name not in subparsers.choices:
            # No argument starts with a space, so this takes --course and --help as plain words.
            command = subparsers.add_parser(
                name, help="needs the instructor's package", add_help=False, prefix_chars=" "
            )
            command.add_argument("arguments", nargs=argparse.REMAINDER)
            command.set_defaults(run=needs_second_package, command=name)
    return parser


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = build_parser()
    if not words or words[0] != "lab" or words[1:] in (["-h"], ["--help"]):
        return parser.parse_args(words)
    args, rest = parser.parse_known_args(_attach_values(words))
    if stray := [word for word in rest if not word.startswith("-")]:
        parser.error(f"give one folder, not also {stray[0]}. Put a name with spaces in quotes.")
    args.jupyter_options = rest
    return args


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    args = parse(sys.argv[1:] if argv is None else argv)
    try:
        return args.run(args) or 0
    except (ValueError, OSError) as error:
        print("margins: error:", error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
