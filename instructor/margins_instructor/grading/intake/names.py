"""Compare people's names as platforms and people write them."""

import functools
import re
import unicodedata

from rapidfuzz.distance import OSA

MISSPELT = 0.8  # the share of two spellings that must agree: one letter in five may be wrong
SHORTEST_NAME = 3  # letters, for a word that is to count by itself


@functools.cache
def words(name: str) -> tuple[str, ...]:
    """Without case or accents, and with the surname last where a comma shows which it is.

    >>> words("Núñez O'Neil, Ana")
    ('ana', 'nunez', 'oneil')
    """
    surname, _, given = unicodedata.normalize("NFKD", name).casefold().partition(",")
    kept = (c for c in f"{given} {surname}" if not unicodedata.combining(c) and c not in "'’")
    return tuple(re.findall(r"[^\W_]+", "".join(kept)))


@functools.cache
def spellings(name: str) -> frozenset[str]:
    """The letters of a name, wherever its surname starts. Canvas writes Ada King as kingada.

    >>> sorted(spellings("Ada King"))
    ['adaking', 'kingada']
    """
    parts = words(name)
    return frozenset("".join(parts[n:] + parts[:n]) for n in range(len(parts)))


def same(one: str, other: str) -> bool:
    return not spellings(one).isdisjoint(spellings(other))


def nearness(written: str, name: str) -> int:
    """From 0, for nothing like a person's `name`, to 3. Numbered names, like s1, are never near.

    >>> [nearness(one, "King, Ada") for one in ("Ada Kign", "A. King", "Bea King", "Ada Byron")]
    [3, 2, 1, 0]
    """
    given, own = [word for word in words(written) if word.isalpha()], words(name)
    if not (given and own and all(map(str.isalpha, own))):
        return 0
    if any(
        OSA.normalized_similarity("".join(given), one) >= MISSPELT for one in spellings(name)
    ) or (len(own) > 1 and set(own) <= set(given)):
        return 3
    if set(given) <= set(own) and max(map(len, given)) >= SHORTEST_NAME:
        return 2
    if len(own) > 1 and own[-1] in given:
        return 2 if any(word[0] == own[0][0] for word in given if word != own[-1]) else 1
    return 0


def shared_words(written: str, name: str, run_together: bool) -> int:
    """How many words of a person's `name` occur in `written`, leaving out initials."""
    found = "".join(words(written)) if run_together else words(written)
    return sum(word in found for word in set(words(name)) if len(word) > 1)
