"""The lessons' simulated claims, tried again on seeds that played no part in choosing them.

Each is a function of a seed under `@claim`. They are slow, so only scripts/claims.py runs them.
"""

from collections.abc import Callable
from dataclasses import dataclass

Trial = Callable[[int], bool]


@dataclass(frozen=True)
class Claim:
    text: str  # as the lesson says it
    holds: Trial
    seeds: int
    share: float  # of the seeds on which it must hold, for the lesson's words to be true


def claim(text: str, seeds: int = 100, share: float = 0.95) -> Callable[[Trial], Claim]:
    """Only a slow trial gets fewer `seeds`, and only a word like "usually" a lower `share`."""
    return lambda holds: Claim(text, holds, seeds, share)
