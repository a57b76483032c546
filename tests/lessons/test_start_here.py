"""The opening page."""

from margin_lib.exercises import start_here as check
from tests.exercises.verdicts import assert_teaches

# The checks


def test_warm_up():
    assert_teaches(
        check.warm_up, (5,), {"never negative": (-1,), "absolute": (7,), "square": (25,)}
    )
