"""Find the copies of the assignment among a student's files."""

import functools
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from margins_instructor.grading import storage
from margins_instructor.grading.assignment import issued, written
from margins_instructor.grading.assignment.cells import fingerprint, is_solution
from margins_instructor.grading.assignment.master import Master, grade_id
from margins_instructor.grading.assignment.reading import read_notebook
from margins_instructor.grading.assignment.rebuild import Step, rebuild
from margins_instructor.grading.assignment.written import Passage
from margins_instructor.grading.intake.hand_ins import HandIn
from margins_instructor.grading.intake.store import File, FileKind, FileUse, Store
from margins_instructor.platforms import exports

MAX_EXTRAS = 20 * 2**20
MAX_COPIES = 5  # of those handed in together, only so many are run


@dataclass(frozen=True, eq=False)
class Notebook:
    """A copy of the assignment, rebuilt on the master."""

    steps: list[Step]
    notes: list[str]
    from_release: bool  # a scratch notebook has few of the released cells
    answered: frozenset[str]  # the answer cells that were changed
    written: dict[str, list[Passage]]  # by the part marked by hand
    claims: str = ""  # another assignment with the same cells, such as a resit, that it says it is

    @functools.cached_property
    def digests(self) -> dict[str, str]:
        return {part: written.digest(passages) for part, passages in self.written.items()}

    @functools.cached_property
    def code(self) -> str:
        """A digest of the student's code, on which a mark by hand for a check rests."""
        own = [step.cell for step in self.steps if step.by_student]
        return storage.digest([cell.source for cell in own if cell.cell_type == "code"])


@dataclass(frozen=True)
class NoCopy:
    use: FileUse
    claims: str = ""  # the other assignment that it says it is


@dataclass(frozen=True)
class Copy:
    """A notebook, and the files that stand beside it when it runs."""

    file: File
    notebook: Notebook
    extras: tuple[tuple[str, File], ...] = ()
    hand_in: HandIn | None = None

    @property
    def modules(self) -> list[File]:
        """The code and data among the extras."""
        return [file for _, file in self.extras if file.kind is FileKind.SUPPORT]

    @property
    def ref(self) -> str:
        """The notebook's own ref, unless modules go with it."""
        if not self.modules:
            return self.file.id
        return storage.digest(self.file.id, [file.id for file in self.modules])[: len(self.file.id)]

    @property
    def twins(self) -> list["Copy"]:
        """This copy under each name that an export gave its sender, as under blind marking."""
        sightings = self.hand_in.sightings if self.hand_in else ()
        twins = [self]
        for sender in {files[0].sender for files in sightings} - {self.file.sender}:
            extras = tuple((name, replace(file, sender=sender)) for name, file in self.extras)
            twins.append(replace(self, file=replace(self.file, sender=sender), extras=extras))
        return twins

    def is_among(self, refs: tuple[str, ...]) -> bool:
        return any(twin.ref in refs for twin in self.twins)

    def is_later_than(self, other: "Copy") -> bool:
        return bool(self.hand_in and other.hand_in and self.hand_in.is_later_than(other.hand_in))


class Reader:
    """Reads each stored notebook once."""

    def __init__(self, store: Store, master: Master, texts: dict[str, str]) -> None:
        self.store = store
        self.master = master
        self._rewordings = issued.rewordings(master, texts)
        self._released = [(cell.id, fingerprint(cell)) for cell in master.blank.cells]
        self._read: dict[str, Notebook | NoCopy] = {}

    def read(self, file: File) -> Notebook | NoCopy:
        if file.skipped or file.kind is not FileKind.NOTEBOOK:
            return NoCopy(file.skipped or FileUse.NOT_A_NOTEBOOK)
        if file.content not in self._read:
            self._read[file.content] = self._parse(self.store.read(file))
        return self._read[file.content]

    def _parse(self, content: bytes) -> Notebook | NoCopy:
        try:
            cells, claims = read_notebook(content)
        except ValueError:
            return NoCopy(FileUse.NOT_A_NOTEBOOK)
        cells = issued.updated(cells, self._rewordings)
        rebuilt = rebuild(self.master, cells, claims)
        other = claims if isinstance(claims, str) and claims != self.master.name else ""
        if not rebuilt.recognised:
            return NoCopy(FileUse.OTHER_NOTEBOOK, other)
        steps = rebuilt.steps
        present = {cell.id for cell in cells} | {fingerprint(cell) for cell in cells}
        kept = sum(id in present or text in present for id, text in self._released)
        return Notebook(
            steps,
            rebuilt.notes,
            from_release=2 * kept >= len(self._released),
            answered=frozenset(
                grade_id(s.cell) for s in steps if is_solution(s.cell) and s.by_student
            ),
            written={
                part: [written.passage(steps[n].cell) for n in places]
                for part, places in written.written_steps(steps).items()
            },
            claims=other,
        )


def find_copies(hand_ins: list[HandIn], reader: Reader) -> list[Copy]:
    """Each copy with what came with it, and with any module that was sent by itself."""
    alone = [one for one in hand_ins if all(f.kind is not FileKind.NOTEBOOK for f in one.files)]
    copies = []
    for hand_in in hand_ins:
        beside = _files_beside(hand_in, alone, hand_ins)
        reads = [(file, reader.read(file)) for file in hand_in.files]
        found = [(file, read) for file, read in reads if isinstance(read, Notebook)]
        found.sort(key=lambda pair: (len(pair[1].answered), pair[0].upload, pair[0].name))
        for file, notebook in found[-MAX_COPIES:]:
            extras = () if file.migrated else _extras(file, beside)
            copies.append(Copy(file, notebook, extras, hand_in))
    return copies


def _files_beside(hand_in: HandIn, alone: list[HandIn], hand_ins: list[HandIn]) -> list[File]:
    """Its own files, and the modules that came `alone`. Of two with one name, the last is used."""

    def recency(source: HandIn) -> tuple[int, bool]:
        return sum(source.is_later_than(other) for other in hand_ins), source in alone

    sources = sorted([hand_in, *alone], key=recency)
    files = []
    for source in sources:
        for file in source.files:
            goes_with_it = source is hand_in or file.kind is FileKind.SUPPORT
            if goes_with_it and not _was_sent_again(file, source, sources):
                files.append(file)
    return files


def _was_sent_again(file: File, hand_in: HandIn, hand_ins: list[HandIn]) -> bool:
    """Whether a later hand-in has a module that the platform renamed after this one."""
    later = [new for one in hand_ins if one.is_later_than(hand_in) for new in one.files]
    uploads = [new for new in later if new.upload and new.content]
    is_renamed = any(
        exports.is_renamed(new.sender.platform, new.name, file.name) for new in uploads
    )
    return file.kind is FileKind.SUPPORT and is_renamed


def _extras(notebook: File, files: list[File]) -> tuple[tuple[str, File], ...]:
    """By their names as seen from the notebook's folder. Code and data go before documents."""
    home = PurePosixPath(notebook.name).parent
    usable = [file for file in files if file.content and file.kind is not FileKind.NOTEBOOK]
    usable.sort(key=lambda file: (file.kind is not FileKind.SUPPORT, _is_below(file, home)))
    extras = {}
    room = MAX_EXTRAS
    for file in usable:
        name = PurePosixPath(file.name)
        if name.parts and ".." not in name.parts and file.size <= room:
            extras[(name.relative_to(home) if _is_below(file, home) else name).as_posix()] = file
            room -= file.size
    return tuple(sorted(extras.items(), key=lambda pair: pair[0]))


def _is_below(file: File, home: PurePosixPath) -> bool:
    return home in PurePosixPath(file.name).parents


def find_documents(hand_ins: list[HandIn], counted: Copy, reader: Reader) -> list[File]:
    """The scans and the like that go with the copy that counts, from any hand-in."""
    ours = [one for one in hand_ins if not _is_for_another_assignment(one, reader)]
    documents: dict[str, File] = {}
    for hand_in in ours:
        later = [one for one in ours if one.is_later_than(hand_in)]
        # Where the platform keeps only a student's present files, the student took these back.
        if hand_in.platform.reports_in_roster and counted.hand_in in later:
            continue
        replaced = {file.name for one in later for file in one.files if file.content}
        for file in hand_in.files:
            is_there = file.skipped in (None, FileUse.TOO_LARGE, FileUse.DAMAGED)
            if file.kind is FileKind.DOCUMENT and is_there and file.name not in replaced:
                documents.setdefault(file.content or file.id, file)
    return sorted(documents.values(), key=lambda file: (file.name, file.id))


def _is_for_another_assignment(hand_in: HandIn, reader: Reader) -> bool:
    reads = [reader.read(file) for file in hand_in.files]
    has_ours = any(isinstance(read, Notebook) for read in reads)
    return not has_ours and any(read.claims for read in reads)
