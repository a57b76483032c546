"""Correct what an export says of a file's sender, by what only the other files can show."""

from collections import defaultdict

from margins_instructor.grading.intake import names
from margins_instructor.grading.intake.identity import MIN_ID_IN_NAME, Directory
from margins_instructor.grading.intake.store import File
from margins_instructor.platforms import plain
from margins_instructor.platforms.base import Platform, Sender


def find_senders(files: list[File], listed: Directory) -> dict[File, Sender]:
    senders = _unmasked(files)
    senders |= _renamed_groups(files, listed)
    senders |= _students_within_folders(files, listed)
    senders |= _owners_of_containers(senders, listed)
    return senders


def _unmasked(files: list[File]) -> dict[File, Sender]:
    """An upload keeps its number when anonymity is lifted."""
    named = {
        (file.upload, file.content): file.sender for file in files if file.upload and file.sender.id
    }
    unmasked = {
        file.sender: named[file.upload, file.content]
        for file in files
        if file.sender.is_anonymous and (file.upload, file.content) in named
    }
    return {file: unmasked.get(file.sender, file.sender) for file in files}


def _renamed_groups(files: list[File], listed: Directory) -> dict[File, Sender]:
    """A group keeps its number when it is renamed."""
    senders = {file.sender for file in files}
    numbered = {sender for sender in senders if sender.platform.numbers_groups and sender.id}
    groups = {sender.id: sender for sender in sorted(numbered) if listed.has_group(sender.name)}
    renamed = {}
    for file in files:
        sender = file.sender
        is_listed = listed.named(sender.name) or listed.has_group(sender.name)
        if sender in numbered and sender.id in groups and not is_listed:
            renamed[file] = groups[sender.id]
    return renamed


def _students_within_folders(files: list[File], listed: Directory) -> dict[File, Sender]:
    """A folder that is no student's, such as a section's, may hold several students' own."""
    inside: dict[Sender, dict[File, Sender]] = defaultdict(dict)
    for file in files:
        if file.sender.platform is Platform.PLAIN and (inner := named_inside(file, listed)):
            inside[file.sender][file] = inner
    students: dict[File, Sender] = {}
    for outer, found in inside.items():
        is_student = listed.named(outer.name) or listed.with_id(outer.name)
        if not is_student and (not outer.name or len(set(found.values())) > 1):
            students |= found
    return students


def _owners_of_containers(senders: dict[File, Sender], listed: Directory) -> dict[File, Sender]:
    """A folder or zip that bears a known student's name is theirs, with all that is in it."""
    owners = {}
    for container in {file.container for file in senders} - {""}:
        name = plain.without_title(container, listed.assignment)
        if name.isdigit() and len(name) < MIN_ID_IN_NAME:
            continue
        elsewhere = {file.sender.name for file in senders if file.container != container}
        on_roster = listed.named(container) or listed.with_id(name)
        if not (on_roster or _is_among(name, elsewhere)):
            continue
        for file, own in senders.items():
            if file.container != container:
                continue
            if not (listed.identify(own).people or _is_among(own.name, elsewhere)):
                owners[file] = Sender(Platform.PLAIN, container)
    return owners


def _is_among(name: str, others: set[str]) -> bool:
    return any(names.same(name, other) for other in others)


def named_inside(file: File, people: Directory) -> Sender | None:
    """The first student's name in the file's path, below the folder that names its sender."""
    *folders, name = file.name.split("/")
    found = [part for part in [*folders, plain.stem(name)] if people.named(part)]
    return Sender(Platform.PLAIN, found[0]) if found and not file.loose else None
