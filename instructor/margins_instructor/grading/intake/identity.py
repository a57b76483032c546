"""Whom a sender's name and id point to. Evidence that conflicts points to nobody."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from margins_instructor.grading.intake import names
from margins_instructor.grading.intake.names import Near
from margins_instructor.platforms import plain
from margins_instructor.platforms.base import Person, Platform, Sender

MAX_LISTED = 4  # people in one message
MIN_ID_IN_NAME = 5  # characters; a shorter number in a file's name may be a year or a version


@dataclass(frozen=True)
class Identity:
    """With a `doubt`, `people` are only those whose work it might be."""

    people: tuple[Person, ...] = ()
    doubt: str = ""
    note: str = ""
    by_name_alone: bool = False
    to_check: bool = False  # right as far as it goes, but perhaps not the whole story


def describe(person: Person) -> str:
    shown = person.name or person.label
    return f"{shown} ({person.id})" if person.id not in ("", shown) else shown


def as_sender(person: Person) -> Sender:
    return Sender(person.platform, person.name, person.id)


class Directory:
    """People, looked up by the evidence in an export."""

    def __init__(self, people: Iterable[Person], assignment: str) -> None:
        self.people = list(people)
        self.assignment = assignment
        self._by_id = defaultdict(list)
        self._by_spelling = defaultdict(list)
        self._by_group = defaultdict(list)
        for person in self.people:
            for id in person.ids:
                self._by_id[id].append(person)
            for spelling in names.spellings(person.name):
                self._by_spelling[spelling].append(person)
            for group in person.groups:
                self._by_group["".join(names.words(group))].append(person)

    def named(self, name: str) -> list[Person]:
        for text in (name, plain.without_title(name, self.assignment)):
            spellings = sorted(names.spellings(text))
            if found := [p for one in spellings for p in self._by_spelling.get(one, [])]:
                return list(dict.fromkeys(found))
        return []

    def resembling(self, name: str) -> Identity | None:
        """A name typed by hand may be misspelt, shortened or a nickname. That is only a doubt."""
        name = plain.without_title(name, self.assignment)
        nearness = {person: names.nearness(name, person.name) for person in self.people}
        most = max(nearness.values(), default=Near.NOT)
        near = [person for person in self.people if nearness[person] == most]
        is_common_surname = most is Near.SURNAME and len(near) > 1
        if most is Near.NOT or is_common_surname:
            return None
        return Identity(
            tuple(near), f"the name is not on the roster, but is near {_list(near, 'or')}"
        )

    def has_group(self, name: str) -> bool:
        return "".join(names.words(name)) in self._by_group

    def with_id(self, id: str) -> list[Person]:
        return self._by_id.get(id.casefold(), [])

    def agrees(self, sender: Sender) -> bool:
        """Whether the sender's id and name point to the same person."""
        return any(person.id == sender.id for person in self.named(sender.name))

    def recall(self, student: Sender) -> Identity:
        """The student of a decision. Their id says nothing in another platform's roster."""
        if not student.name:  # as under blind marking
            account = (student.platform, student.id)
            if found := [one for one in self.people if (one.platform, one.id) == account]:
                return Identity(tuple(found))
        named = self.named(student.name)
        if len(named) == 1 and named[0].platform is not student.platform:
            return Identity(tuple(named))
        return self.identify(student)

    def identify(self, sender: Sender, shares_ids: bool = False) -> Identity:
        """`shares_ids` says that the people's ids are known to come from the sender's platform."""

        def same_ids(person: Person) -> bool:
            return bool(sender.id and person.id) and (
                shares_ids or person.platform is sender.platform
            )

        by_name = [] if sender.is_anonymous else self.named(sender.name)
        if sender.platform is Platform.PLAIN:
            by_name += self._also_named(sender.name, by_name)
        by_id = self._pointed_at(sender)
        by_id = [p for p in by_id if not same_ids(p) or p.id.casefold() == sender.id.casefold()]
        if group := self._group(sender, by_id, by_name):
            return group
        if len(both := [person for person in by_id if person in by_name]) == 1:
            return Identity(tuple(both))
        if by_id and by_name and not both:
            doubt = f"the id points to {_list(by_id)} and the name to {_list(by_name)}"
            return Identity((*by_id, *by_name), doubt)
        if len(found := both or by_id or by_name) > 1:
            return Identity(tuple(found), f"it could be from {_list(found, 'or')}")
        if by_id:
            return self._by_id_alone(sender, by_id[0], same_ids(by_id[0]))
        if by_name and same_ids(by_name[0]):
            doubt = f"the name points to {_list(by_name)}, but the id is {sender.id}"
            return Identity(tuple(by_name), doubt)
        return Identity(tuple(by_name), by_name_alone=True)

    def _also_named(self, name: str, found: list[Person]) -> list[Person]:
        """Lina spells Li Na only with the words run together, and is also Lina Chen's name."""
        words = set(names.words(plain.without_title(name, self.assignment)))
        if not (words and found) or any(set(names.words(p.name)) == words for p in found):
            return []
        return [p for p in self.people if p not in found and words <= set(names.words(p.name))]

    def _pointed_at(self, sender: Sender) -> list[Person]:
        """A name given by hand may be an id, or hold one."""
        if sender.id or sender.platform is not Platform.PLAIN:
            return self.with_id(sender.id)
        whole = [sender.name, plain.without_title(sender.name, self.assignment)]
        parts = [word for word in names.words(sender.name) if len(word) >= MIN_ID_IN_NAME]
        ids = whole + [word for word in parts if any(map(str.isdigit, word))]
        ids += re.findall(r"\((\w\w+)\)$", sender.name)  # as the table tells namesakes apart
        return list(dict.fromkeys(person for id in ids for person in self.with_id(id)))

    def _group(self, sender: Sender, by_id: list[Person], by_name: list[Person]) -> Identity | None:
        """A group's work has the id of one member, or an id of the group's own."""
        members = self._by_group.get("".join(names.words(sender.name)), [])
        is_members_id = sender.platform.lends_member_id
        if not members and sender.platform.numbers_groups:
            # Older versions wrote GROUP-NAME once for each member.
            for person in by_id:
                for group in person.groups:
                    if names.words(sender.name) == names.words(group) + names.words(person.name):
                        members = self._by_group["".join(names.words(group))]
                        is_members_id = True
        if not members or members == by_name:
            return None
        key = "".join(names.words(sender.name))
        alike = {g for p in members for g in p.groups if "".join(names.words(g)) == key}
        if len({group.lower() for group in alike}) > 1:  # such as Team 1.1 and Team 11
            if sender.name in alike:
                members = [person for person in members if sender.name in person.groups]
            elif is_members_id and len(by_id) == 1 and by_id[0] in members:
                members = [person for person in members if person.groups & by_id[0].groups & alike]
            else:
                return Identity(
                    tuple(members), f"it could be from the group {' or '.join(sorted(alike))}"
                )
        if others := by_name or ([] if sender.id else by_id):
            return Identity((*members, *others), "it names both a group and a student")
        if is_members_id and by_id and not set(by_id) & set(members):
            return Identity((*members, *by_id), f"{_list(by_id)} is not in the group {sender.name}")
        return Identity(tuple(members), note="group work" if len(members) > 1 else "")

    def _by_id_alone(self, sender: Sender, person: Person, same_ids: bool) -> Identity:
        """The id fits one person, and the name fits nobody exactly. Small ids often coincide."""
        joined = sender.platform.joins_words
        own = names.shared_words(sender.name, person.name, joined)
        # Where words run together, a single short one occurs by chance.
        least = max(own, 1) if joined else own
        rivals = [p for p in self.people if names.shared_words(sender.name, p.name, joined) > least]
        blind = sender.is_anonymous or names.same(sender.name + sender.id, person.label)
        if rivals and not blind:
            doubt = f"the id points to {describe(person)}, but the name is nearer {_list(rivals)}"
            return Identity((person, *rivals), doubt)

        if same_ids and sender.platform.numbers_groups:
            certain = blind or own > 0  # with any other name, the id may be a group's
        elif sender.is_anonymous:
            certain = not person.name  # a roster of ids alone
        else:
            unnamed = not (sender.name and person.name) or names.same(person.name, sender.id)
            no_number = not sender.id.isdigit()  # user names do not coincide
            long_id = len(sender.id) >= MIN_ID_IN_NAME and not sender.platform.numbers_groups
            certain = same_ids or unnamed or no_number or own >= (1 if long_id else 2)
        if not certain:
            doubt = f"the id points to {describe(person)}, but the name is {sender.name!r}"
            return Identity((person,), doubt)
        if sender.platform.lends_member_id and person.name and own < 2:
            note = f"handed in as {sender.name!r}: if that is a group, only this member is known"
            return Identity((person,), note=note, to_check=True)
        return Identity((person,))


def _list(people: list[Person], word: str = "and") -> str:
    return f" {word} ".join(sorted(map(describe, people))[:MAX_LISTED])
