"""Whose each file is: a pure function of the files, the roster and the instructor's decisions."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

from margins_instructor.grading.intake import names, pairing
from margins_instructor.grading.intake.decisions import Action, Decision
from margins_instructor.grading.intake.hand_ins import HandIn, find_hand_ins
from margins_instructor.grading.intake.identity import (
    Directory,
    Verdict,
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
    verdicts = _verdicts(senders, decisions, listed)
    known = {p for verdict in verdicts.values() if not verdict.doubt for p in verdict.people}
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
            verdict = _decided(moves[file], everyone)
        else:
            sender = senders[file]
            verdict = verdicts.get(sender) or everyone.identify(sender)
            verdict = _checked(file, sender, verdict, files, listed if roster else everyone)
        if verdict.doubt:
            label = _held_label(file, sender, files)
            submitter = held.setdefault((sender, label), Submitter(label, None))
            submitter.files.append(file)
            submitter.notes.append(verdict.doubt)
            submitter.candidates = list(dict.fromkeys([*submitter.candidates, *verdict.people]))
            for person in verdict.people:
                submitters[person].awaited = True
                submitters[person].notes.append(f"the row {label!r} may be this student's")
        elif verdict.people:
            for person in verdict.people:
                submitters[person].files.append(file)
                if verdict.note:
                    submitters[person].notes.append(verdict.note)
                submitters[person].to_check |= verdict.to_check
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


def _verdicts(
    senders: dict[File, Sender], decisions: list[Decision], listed: Directory
) -> dict[Sender, Verdict]:
    """Who each student that a file or a decision names is, on the roster or off it."""
    evident = {sender for file, sender in senders.items() if _shows_a_student(file, sender)}
    added = {one for d in decisions if d.action is Action.ASSIGN for one in d.students}
    verdicts = _identify(evident, listed) | {one: listed.recall(one) for one in added - evident}
    unlisted = {sender for sender, verdict in verdicts.items() if not verdict.people}
    for sender, verdict in _strangers(unlisted, listed.assignment).items():
        by_hand = sender.platform is Platform.PLAIN and sender not in added
        has_account = any(person.id for person in verdict.people)
        near = listed.resembling(sender.name) if by_hand and not has_account else None
        verdicts[sender] = near or verdict
    return verdicts


def _compare_dates(submitters: list[Submitter], files: list[File]) -> None:
    pairs = [pairing.find_pairs(one.files, one.reports) for one in submitters]
    contradictions = pairing.contradictions([pair for own in pairs for pair in own], files)
    for submitter, own in zip(submitters, pairs, strict=True):
        submitter.contradicted = [pair.report for pair in own if pair in contradictions]


def _apply(
    decisions: list[Decision],
    everyone: Directory,
    submitters: dict[Person, Submitter],
    warnings: list[str],
) -> None:
    for decision in decisions:
        verdict = _decided(decision, everyone)
        if verdict.doubt:
            warnings.append(f"Not applied, as {verdict.doubt}: {decision.summary}.")
        else:
            for person in verdict.people:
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


def _decided(decision: Decision, everyone: Directory) -> Verdict:
    verdicts = [everyone.recall(student) for student in decision.students]
    for student, verdict in zip(decision.students, verdicts, strict=True):
        if verdict.doubt or len(verdict.people) != 1:
            return Verdict(doubt=f"{student.name or student.id!r} is no longer one known student")
    people = tuple(dict.fromkeys(verdict.people[0] for verdict in verdicts))
    return Verdict(people, note="assigned by the instructor")


def _shows_a_student(file: File, sender: Sender) -> bool:
    """A loose notes.txt shows no student called notes, though it can join one who is known."""
    if sender.platform is not Platform.PLAIN:
        return True
    return bool(sender.name) and (file.kind is FileKind.NOTEBOOK or not file.loose)


def _identify(senders: set[Sender], listed: Directory) -> dict[Sender, Verdict]:
    accounts = [sender for sender in senders if sender.id]
    named = Counter(sender.platform for sender in accounts if listed.named(sender.name))
    agreeing = Counter(sender.platform for sender in accounts if listed.agrees(sender))
    verdicts = {
        sender: listed.identify(sender, 2 * agreeing[sender.platform] > named[sender.platform])
        for sender in senders
    }
    # Two accounts on one platform are two people, so a name alone cannot give both to one.
    claims = defaultdict(set)
    for sender in accounts:
        if not verdicts[sender].doubt and not verdicts[sender].note:
            claims[verdicts[sender].people, sender.platform].add(sender.id)
    for sender in accounts:
        verdict = verdicts[sender]
        contested = len(claims[verdict.people, sender.platform]) > 1
        if verdict.people and verdict.by_name_alone and contested:
            doubt = f"several {sender.platform} accounts have the name {sender.name!r}"
            verdicts[sender] = replace(verdict, doubt=doubt)
    return verdicts


def _strangers(senders: set[Sender], assignment: str) -> dict[Sender, Verdict]:
    """One person for each account that is on no roster, and for each other name."""
    accounts: dict[tuple, Person] = {}
    verdicts = {}
    for sender in sorted((s for s in senders if s.id), key=lambda s: (s.is_anonymous, s)):
        account: tuple = (sender.platform, sender.id)
        # A group and a student can have the same number.
        named = sender.platform.numbers_groups and not sender.is_anonymous
        if named and account in accounts and not names.same(sender.name, accounts[account].name):
            account += (sender.name,)
        ids = frozenset([sender.id.casefold()])
        person = Person(sender.name or sender.id, sender.name, sender.id, sender.platform, ids)
        verdicts[sender] = Verdict((accounts.setdefault(account, person),))

    with_accounts = Directory(accounts.values(), assignment)
    others: dict[tuple[str, ...], Person] = {}
    for sender in sorted((s for s in senders if not s.id), key=lambda s: (len(s.name), s)):
        verdicts[sender] = with_accounts.identify(sender)
        if not verdicts[sender].people:
            words = names.words(plain.without_title(sender.name, assignment))
            person = others.setdefault(words or (sender.name,), Person(sender.name, sender.name))
            verdicts[sender] = Verdict((person,))
    return verdicts


def _checked(
    file: File, sender: Sender, verdict: Verdict, files: list[File], everyone: Directory
) -> Verdict:
    """Hold a notebook that nothing names or that two names claim, and a misnamed scan."""
    if sender.platform is not Platform.PLAIN or file.skipped in IGNORED:
        return verdict
    if not sender.name:
        beside = (other for other in files if other.hand_in == file.hand_in)
        if file.container or any(other.kind is FileKind.NOTEBOOK for other in beside):
            unnamed = Verdict(doubt="its name does not say whose it is")
            return everyone.resembling(file.container) or unnamed
    elif not verdict.people:
        return everyone.resembling(sender.name) or verdict
    inner = named_inside(file, everyone) if file.kind is FileKind.NOTEBOOK else None
    for name in (file.container, inner.name if inner else ""):
        others = everyone.named(name)
        if others and verdict.people and not set(others) & set(verdict.people):
            doubt = f"its path has the names {sender.name!r} and {name!r}"
            return Verdict((*verdict.people, *others), doubt)
    return verdict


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
