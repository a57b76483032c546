"""Kinds of value that the commands take."""

import argparse
import math
import re
from collections.abc import Callable
from datetime import datetime, time
from pathlib import Path
from urllib.parse import quote, urlsplit

from margin_lib.syllabus import LESSONS


def path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def count(text: str) -> int:
    if not 0 < int(text) < 2**30:
        raise argparse.ArgumentTypeError("must be a positive whole number")
    return int(text)


def seconds(text: str) -> float:
    if not (math.isfinite(float(text)) and 0 < float(text) <= 86_400):
        raise argparse.ArgumentTypeError("must be more than 0 and at most 86400")
    return float(text)


def between(low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low:g} to {high:g}")
        return float(text)

    return number


def port(text: str) -> int:
    between(0, 65_535)(text)
    return int(text)


def percent(text: str) -> float:
    return between(0, 100)(text.removesuffix("%"))


def deadline(text: str) -> datetime:
    """A day with no time means the end of that day.

    >>> print(deadline("2027-01-15 17:00"), deadline("2027-01-15"), sep=", ")
    2027-01-15 17:00:00, 2027-01-15 23:59:59
    """
    try:
        found = datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("write it like '2027-01-15 17:00'") from None
    return found if ":" in text else datetime.combine(found, time(23, 59, 59))


def ranges(text: str, what: str) -> list[int]:
    """The numbers in a list of `what`, such as lessons.

    >>> ranges("7, 1-4,8", "problems")
    [1, 2, 3, 4, 7, 8]
    """
    numbers: set[int] = set()
    for item in text.split(","):
        span = re.fullmatch(r"\s*(\d{1,3})\s*(?:[-–]\s*(\d{1,3})\s*)?", item)
        chosen = range(int(span[1]), int(span[2] or span[1]) + 1) if span else ()
        if not chosen:
            raise ValueError(f"{text.strip()!r} is no list of {what}. Write it like 1-4,7,8.")
        numbers.update(chosen)
    return sorted(numbers)


def lesson_numbers(text: str) -> list[int]:
    try:
        chosen = ranges(text, "lessons")
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    known = [lesson.number for lesson in LESSONS]
    if absent := [number for number in chosen if number not in known]:
        raise argparse.ArgumentTypeError(
            f"{absent[0]} is not a lesson: they go from {min(known)} to {max(known)}"
        )
    return chosen


def site_address(text: str) -> str:
    """Students' notebooks install code from this address, so it must be a secure one.

    >>> site_address("ada.github.io/my course/index.html")
    'https://ada.github.io/my%20course'
    """
    parts = urlsplit(text.strip() if "://" in text else f"https://{text.strip()}")
    local = parts.hostname in ("localhost", "127.0.0.1")
    secure = parts.scheme == "https" or (parts.scheme == "http" and local)
    if not secure or not re.fullmatch(r"[\w.-]+(:\d+)?", parts.netloc):
        raise argparse.ArgumentTypeError("give the site's address, as https://HOST/FOLDER")
    folder = quote(parts.path.removesuffix("/index.html").rstrip("/"), safe="/%")
    return f"{parts.scheme}://{parts.netloc}{folder}"
