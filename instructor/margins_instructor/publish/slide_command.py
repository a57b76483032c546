"""The command `margins decks`."""

import argparse

from margins_instructor.arguments import path


def run(args: argparse.Namespace) -> None:
    from margins_instructor.publish.slides.upgrade import move_all

    move_all(args.notebooks, args.decks)


def add_command(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "decks",
        help="move slides from the metadata of cells into Markdown files",
        description="Write the slides in each notebook's cells as a new deck, and take them out of "
        "the notebook. No deck is overwritten.",
    )
    parser.add_argument("notebooks", metavar="NOTEBOOKS", type=path, help="the lessons' folder")
    parser.add_argument("decks", metavar="DECKS", type=path, help="the decks' folder")
    parser.set_defaults(run=run)
