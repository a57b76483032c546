"""Estimate how long each sitting of a lesson takes, by counting what is in it.

The rates below are assumptions. No student has been timed.
"""

import re

from nbformat import NotebookNode

from margin_lib.syllabus import STOP

WORDS_A_MINUTE = 80  # mathematical prose, with a formula in the text counted as one word
CODE_LINES_A_MINUTE = 10
MINUTES = {"displayed formula": 1, "proof": 5, "lab": 5, "exercise": 7, "question in words": 2}
NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five"}
LAB_CAPTION = "This is a still"
FOLD = re.compile(r"(?s)<details.*?</details>")  # hints, outcomes and points: read only if wanted
TAG = re.compile(r"(?s)</?div[^>]*>|<!--.*?-->")


def cell_minutes(cell: NotebookNode) -> float:
    text = cell.source
    if cell.cell_type == "code":
        lines = [line for line in text.splitlines() if line.strip() and "import " not in line]
        playing = MINUTES["lab"] if LAB_CAPTION in str(cell.outputs) else 0
        return len(lines) / CODE_LINES_A_MINUTE + playing
    text = FOLD.sub("", text)
    counts = {
        "displayed formula": text.count("$$") // 2,
        "proof": text.count(r"\blacksquare"),
        "exercise": text.count("**Exercise "),
        "question in words": text.count('class="margin-words"'),
    }
    words = re.sub(r"(?s)\$\$.*?\$\$|\$.*?\$", "x", TAG.sub("", text)).split()
    return len(words) / WORDS_A_MINUTE + sum(MINUTES[kind] * n for kind, n in counts.items())


def estimate(notebook: NotebookNode) -> tuple[tuple[int, ...], int]:
    """The minutes of each sitting, and of the optional sections together, to the nearest five."""
    sittings = [0.0]
    optional = 0.0
    in_optional = False
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            in_optional = cell.source.splitlines()[0].endswith("(optional)")
        if cell.source.startswith(STOP):
            sittings.append(0.0)
        elif in_optional:
            optional += cell_minutes(cell)
        else:
            sittings[-1] += cell_minutes(cell)
    return tuple(map(_nearest_five, sittings)), _nearest_five(optional)


def _nearest_five(minutes: float) -> int:
    return 5 * round(minutes / 5)


def time_in_words(notebook: NotebookNode) -> str:
    minutes, optional = estimate(notebook)
    *earlier, last = map(str, minutes)
    words = f"{last} minutes"
    if earlier:
        words = f"{NUMBERS[len(minutes)]} sittings, of {', '.join(earlier)} and {words}"
    if optional:
        words += f", and {optional} more if you read the optional part"
    return f"Estimated time: {words}."
