"""Decide from all of an export's files which platform wrote it."""

from dataclasses import replace

from margins_instructor.platforms import blackboard, brightspace, canvas, gradescope, moodle, plain
from margins_instructor.platforms.base import Listing, Origin, Platform, Sender

# Canvas comes last: other platforms' names can fit its pattern, and not the other way round.
READERS = (gradescope, moodle, blackboard, brightspace, canvas)
MAX_WRAPPERS = 3


def read_export(listing: Listing, assignment: str, title: str) -> tuple[dict[str, Origin], str]:
    """The origin of every path, and the name of the folder that they are all in.

    An empty folder's path ends in /. `title` is the name of the export itself.
    """
    wrappers = _wrappers(list(listing))
    for wrapper in wrappers:
        inside = {path.removeprefix(wrapper): read for path, read in listing.items()}
        origins: dict[str, Origin] = {}
        for reader in READERS:  # someone may have put two platforms' files in one folder
            rest = {path: read for path, read in inside.items() if path not in origins}
            origins |= reader.read_export(rest, assignment)
        if wrapper:  # someone zipped it again, so its dates may be those of a copy
            origins = {path: replace(one, dated_by_upload=False) for path, one in origins.items()}
        if origins:
            origins = {wrapper + p: origins.get(p) or plain.origin(p, assignment) for p in inside}
            return origins, title

    wrapper = ""
    if len(wrappers) > 1 and _holds_a_class(list(listing), wrappers[1], assignment, title):
        wrapper = wrappers[1]
        title = title if plain.is_title(wrapper[:-1], assignment) else wrapper[:-1]
    return {path: plain.origin(path.removeprefix(wrapper), assignment) for path in listing}, title


def is_renamed(platform: Platform, name: str, first: str) -> bool:
    """Whether the platform gave this `name` to a second upload of the file called `first`."""
    return platform is Platform.CANVAS and canvas.is_renamed(name, first)


def numbered_uploads(paths: list[str]) -> dict[Sender, int]:
    """The platform's number for each upload, where a path has one."""
    origins = [canvas.origin(part) for path in paths for part in path.split("/")]
    return {origin.senders[0]: origin.upload for origin in origins if origin}


def likely_sender(name: str, id: str) -> Sender:
    """From a record that names no platform. Only Canvas runs a name together in lower case."""
    if not id:
        return Sender(Platform.PLAIN, name)
    on_canvas = name == name.lower() and " " not in name
    return Sender(Platform.CANVAS if on_canvas else Platform.MOODLE, name, id)


def _wrappers(paths: list[str]) -> list[str]:
    """The folders that hold everything, as when a folder has been zipped: '', 'a/', 'a/b/'."""
    wrappers = [""]
    while len(wrappers) <= MAX_WRAPPERS:
        splits = [path.removeprefix(wrappers[-1]).partition("/") for path in paths]
        if len({top for top, _, _ in splits}) != 1 or not all(rest for _, _, rest in splits):
            break
        wrappers.append(f"{wrappers[-1]}{splits[0][0]}/")
    return wrappers


def _holds_a_class(paths: list[str], wrapper: str, assignment: str, title: str) -> bool:
    """The only folder may be one student's, or may hold a folder or a notebook for each."""
    notebooks = [path.removeprefix(wrapper) for path in paths if path.endswith(".ipynb")]
    names = [plain.origin(path, assignment).senders[0].name for path in notebooks]
    if wrapper == f"{title}/" or plain.is_title(wrapper[:-1], assignment):
        return any(names)
    return all(names) and len(set(names)) > 1
