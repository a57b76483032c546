"""Whose each file is: a pure function of the files, the roster and the instructor's decisions."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

from margins_instructor.grading.intake import names, pairing
from margins_instructor.grading.intake.decisions import Action, Decision
from margins_instructor.grading.intake.hand_ins import HandIn, find_hand_ins
from margins_instructor.grading.intake.identity import (
    Directory,
    Identity,
    as_sender,
    describe,
)
from margins_instructor.grading.intake.senders import find_senders, named_inside
from margins_instructor.grading.intake.store import IGNORED, File, FileKind, FileUse
from margins_instructor.platforms import plain
from margins_instructor.platforms.base import Person, Platform, Report, Sender


@dataclass
class Submitter:
    """One row of the table: a person, or without one, work that is held until someone owns it."""

    label: str
    person: Person | None
    files: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    candidates: list[Person] = field(default_factory=list)  # whose held work may be
    awaited: bool = False  # some held work may be this person's
    to_check: bool = False
    unlisted: bool = False  # there is a roster, and this person is not on it
    contradicted: list[Report] = field(default_factory=list)  # by the dates of the files

    @property
    def reports(self) -> tuple[Report, ...]:
        return self.person.reports if self.person else ()

    @cached_property
    def hand_ins(self) -> list[HandIn]:
        fitting = tuple(report for report in self.reports if report not in self.contradicted)
        return find_hand_ins(self.files, fitting)


@dataclass
class Attribution:
    submitters: list[Submitter]
    unused: list[tuple[File, FileUse]]
    warnings: list[str]


def attribute(
    files: list[File], roster: list[Person], decisions: list[Decision], assignment: str
) -> Attribution:
    files = sorted(files, key=lambda file: (file.sender, file.export, file.path))
    moves = _moves(files, decisions)
    free = [file for file in files if file not in moves]
    listed = Directory(roster, assignment)
    senders = find_senders(free, listed)
    identities = _identify_all(senders, decisions, listed)
    known = {p for identity in identities.values() if not identity.doubt for p in identity.people}
    everyone = Directory([*roster, *sorted(known - set(roster), key=as_sender)], assignment)

    submitters = {person: Submitter(person.label, person) for person in everyone.people}
    if roster:
        for person in known - set(roster):
            submitters[person].notes.append("not matched to the roster")
            submitters[person].unlisted = True
    held: dict[tuple[Sender, str], Submitter] = {}
    result = Attribution([], [], [])
    for file in files:
        if file in moves:
            if moves[file].action is Action.REMOVE:
                result.unused.append((file, FileUse.REMOVED))
                continue
            sender = file.sender
            identity = _decided(moves[file], everyone)
        else:
            sender = senders[file]
            identity = identities.get(sender) or everyone.identify(sender)
            identity = _checked(file, sender, identity, files, listed if roster else everyone)
        if identity.doubt:
            label = _held_label(file, sender, files)
            submitter = held.setdefault((sender, label), Submitter(label, None))
            submitter.files.append(file)
            submitter.notes.append(identity.doubt)
            submitter.candidates = list(dict.fromkeys([*submitter.candidates, *identity.people]))
            for person in identity.people:
                submitters[person].awaited = True
                submitters[person].notes.append(f"the row {label!r} may be this student's")
        elif identity.people:
            for person in identity.people:
                submitters[person].files.append(file)
                if identity.note:
                    submitters[person].notes.append(identity.note)
                submitters[person].to_check |= identity.to_check
        else:
            use = file.skipped if file.skipped in IGNORED else FileUse.NOBODYS
            result.unused.append((file, use))

    _compare_dates(list(submitters.values()), files)
    _apply(decisions, everyone, submitters, result.warnings)
    for submitter in [*submitters.values(), *held.values()]:
        submitter.notes = sorted(set(submitter.notes))
        if any(decision.action is Action.REMOVE for decision in submitter.decisions):
            result.unused += [(file, FileUse.REMOVED) for file in submitter.files]
        else:
            result.submitters.append(submitter)
    _tell_namesakes_apart(result.submitters)
    if not roster:
        result.warnings += _look_alikes(result.submitters)
    result.submitters.sort(key=lambda submitter: (submitter.label.casefold(), submitter.label))
    return result


def _identify_all(
    senders: dict[File, Sender], decisions: list[Decision], listed: Directory
) -> dict[Sender, Identity]:
    """Who each student that a file or a decision names is, on the roster or off it."""
    evident = {sender for file, sender in senders.items() if _shows_a_student(file, sender)}
    added = {one for d in decisions if d.action is Action.ASSIGN for one in d.students}
    identities = _identify(evident, listed) | {one: listed.recall(one) for one in added - evident}
    unlisted = {sender for sender, identity in identities.items() if not identity.people}
    for sender, identity in _strangers(unlisted, listed.assignment).items():
        by_hand = sender.platform is Platform.PLAIN and sender not in added
        has_account = any(person.id for person in identity.people)
        near = listed.resembling(sender.name) if by_hand and not has_account else None
        identities[sender] = near or identity
    return identities


def _compare_dates(submitters: list[Submitter], files: list[File]) -> None:
    timings = [pairing.find_timings(one.files, one.reports) for one in submitters]
    contradictions = pairing.contradictions([timing for own in timings for timing in own], files)
    for submitter, own in zip(submitters, timings, strict=True):
        submitter.contradicted = [timing.report for timing in own if timing in contradictions]


def _apply(
    decisions: list[Decision],
    everyone: Directory,
    submitters: dict[Person, Submitter],
    warnings: list[str],
) -> None:
    for decision in decisions:
        identity = _decided(decision, everyone)
        if identity.doubt:
            warnings.append(f"Not applied, as {identity.doubt}: {decision.summary}.")
        else:
            for person in identity.people:
                submitters[person].decisions.append(decision)


def _moves(files: list[File], decisions: list[Decision]) -> dict[File, Decision]:
    """The last decision on each file that the instructor has assigned or removed."""
    moves = {}
    for decision in decisions:
        if decision.action in (Action.ASSIGN, Action.REMOVE):
            uploads = {_upload(file) for file in files if file.id in decision.files}
            for file in files:
                if _upload(file) in uploads or file.sender in decision.accounts:
                    moves[file] = decision
    return moves


def _upload(file: File) -> tuple:
    """The same for a file whose sender's name has been revealed or changed since."""
    number = file.upload or file.sender.id
    return (file.sender.platform, number, file.name, file.content) if number else (file.id,)


def _decided(decision: Decision, everyone: Directory) -> Identity:
    identities = [everyone.recall(student) for student in decision.students]
    for student, identity in zip(decision.students, identities, strict=True):
        if identity.doubt or len(identity.people) != 1:
            return Identity(doubt=f"{student.name or student.id!r} is no longer one known student")
    people = tuple(dict.fromkeys(identity.people[0] for identity in identities))
    return Identity(people, note="assigned by the instructor")


def _shows_a_student(file: File, sender: Sender) -> bool:
    """A loose notes.txt shows no student called notes, though it can join one who is known."""
    if sender.platform is not Platform.PLAIN:
        return True
    return bool(sender.name) and (file.kind is FileKind.NOTEBOOK or not file.loose)


def _identify(senders: set[Sender], listed: Directory) -> dict[Sender, Identity]:
    accounts = [sender for sender in senders if sender.id]
    named = Counter(sender.platform for sender in accounts if listed.named(sender.name))
    agreeing = Counter(sender.platform for sender in accounts if listed.agrees(sender))
    identities = {
        sender: listed.identify(sender, 2 * agreeing[sender.platform] > named[sender.platform])
        for sender in senders
    }
    # Two accounts on one platform are two people, so a name alone cannot give both to one.
    claims = defaultdict(set)
    for sender in accounts:
        if not identities[sender].doubt and not identities[sender].note:
            claims[identities[sender].people, sender.platform].add(sender.id)
    for sender in accounts:
        identity = identities[sender]
        contested = len(claims[identity.people, sender.platform]) > 1
        if identity.people and identity.by_name_alone and contested:
            doubt = f"several {sender.platform} accounts have the name {sender.name!r}"
            identities[sender] = replace(identity, doubt=doubt)
    return identities


def _strangers(senders: set[Sender], assignment: str) -> dict[Sender, Identity]:
    """One person for each account that is on no roster, and for each other name."""
    accounts: dict[tuple, Person] = {}
    identities = {}
    for sender in sorted((s for s in senders if s.id), key=lambda s: (s.is_anonymous, s)):
        account: tuple = (sender.platform, sender.id)
        # A group and a student can have the same number.
        named = sender.platform.numbers_groups and not sender.is_anonymous
        if named and account in accounts and not names.same(sender.name, accounts[account].name):
            account += (sender.name,)
        ids = frozenset([sender.id.casefold()])
        person = Person(sender.name or sender.id, sender.name, sender.id, sender.platform, ids)
        identities[sender] = Identity((accounts.setdefault(account, person),))

    with_accounts = Directory(accounts.values(), assignment)
    others: dict[tuple[str, ...], Person] = {}
    for sender in sorted((s for s in senders if not s.id), key=lambda s: (len(s.name), s)):
        identities[sender] = with_accounts.identify(sender)
        if not identities[sender].people:
            words = names.words(plain.without_title(sender.name, assignment))
            person = others.setdefault(words or (sender.name,), Person(sender.name, sender.name))
            identities[sender] = Identity((person,))
    return identities


def _checked(
    file: File, sender: Sender, identity: Identity, files: list[File], everyone: Directory
) -> Identity:
    """Hold a notebook that nothing names or that two names claim, and a misnamed scan."""
    if sender.platform is not Platform.PLAIN or file.skipped in IGNORED:
        return identity
    if not sender.name:
        beside = (other for other in files if other.hand_in == file.hand_in)
        if file.container or any(other.kind is FileKind.NOTEBOOK for other in beside):
            unnamed = Identity(doubt="its name does not say whose it is")
            return everyone.resembling(file.container) or unnamed
    elif not identity.people:
        return everyone.resembling(sender.name) or identity
    inner = named_inside(file, everyone) if file.kind is FileKind.NOTEBOOK else None
    for name in (file.container, inner.name if inner else ""):
        others = everyone.named(name)
        if others and identity.people and not set(others) & set(identity.people):
            doubt = f"its path has the names {sender.name!r} and {name!r}"
            return Identity((*identity.people, *others), doubt)
    return identity


def _held_label(file: File, sender: Sender, files: list[File]) -> str:
    """Never a student's own label, so that nobody takes the row for theirs."""
    if sender.platform is Platform.PLAIN and sender.name:
        # Two e-mails under one name may be from two namesakes.
        sent = [other for other in files if other.sender == file.sender]
        if any(other.export != file.export and other.id != file.id for other in sent):
            return f"held: {sender.name} ({file.export[:6]})"
    if sender.name or sender.id:
        return f"held: {describe(Person(sender.id, sender.name, sender.id))}"
    return f"held: {file.container or 'unnamed'} ({file.export[:6]})"


def _look_alikes(submitters: list[Submitter]) -> list[str]:
    """Names that differ only by accents or spaces are kept apart, but may be one student's."""
    alike = defaultdict(list)
    for submitter in submitters:
        if submitter.person and submitter.person.name:
            alike[names.spellings(names.without_marks(submitter.person.name))].append(submitter)
    return [
        f"{' and '.join(repr(one.label) for one in rows)} have a row each. If they are one "
        "student, join the rows with the decision `assign`."
        for rows in alike.values()
        if len(rows) > 1 and not all(one.person and one.person.id for one in rows)
    ]


def _tell_namesakes_apart(submitters: list[Submitter]) -> None:
    counts = Counter(submitter.label for submitter in submitters)
    for submitter in submitters:
        if counts[submitter.label] > 1 and submitter.person and submitter.person.id:
            submitter.label += f" ({submitter.person.id})"
    seen: Counter[str] = Counter()
    for submitter in submitters:
        seen[submitter.label] += 1
        if seen[submitter.label] > 1:
            submitter.label += f" #{seen[submitter.label]}"
