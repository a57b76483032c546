"""The test that every check must pass."""

import numpy as np

from margin_lib.exercises.verdict import UNUSABLE

NONSENSE = [None, [], "text", [[1, 2], [3]], float("nan"), lambda *_: 1 / 0, lambda *_: None]


def assert_refused(verdict):
    """The check itself saw what was wrong, and did not just fail on the answer."""
    assert verdict.status == "Not yet" and UNUSABLE not in verdict.message, verdict


def assert_hinted(verdict, words):
    assert_refused(verdict)
    assert words in verdict.message, (words, verdict)


def assert_teaches(check, right, wrong):
    """`right` is accepted, and each of `wrong` ({words of its hint: answer}) gets its own hint.

    An answer is the tuple of the check's arguments.
    """
    assert check(*right).status == "Correct", check(*right)
    for i, part in enumerate(right):
        assert check(*right[:i], ..., *right[i + 1 :]).status == "Not attempted"
        for nonsense in NONSENSE:
            if not (nonsense == [] and isinstance(part, list | np.ndarray) and len(part) == 0):
                assert_refused(check(*right[:i], nonsense, *right[i + 1 :]))

    assert len(wrong) >= 2
    verdicts = {words: check(*answer) for words, answer in wrong.items()}
    for words, verdict in verdicts.items():
        assert_hinted(verdict, words)
    assert len({verdict.message.split("\n")[0] for verdict in verdicts.values()}) == len(wrong)
