"""Numbers as people type them, against the values that Python gives."""

from contextlib import suppress
from fractions import Fraction
from math import e, inf, log, pi, sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from margin_lib import typed

NUMBERS = {
    3 / 7: ["3/7", " 3 / 7 ", "3÷7", "３／７", r"\frac{3}{7}", "γ = 3/7", "(3/7)", "\u200b3/7"],
    -3 / 13: ["-3/13", "−3/13", "– 3/13", "3/-13", "-(3/13)"],
    0.75: ["0,75", "0,750", ".75", "75%", "75 %", "¾", "+0.75", "7.5E-1", "٠٫٧٥", "≈ 0.75"],
    1.5: ["1 1/2", "1½", "1 ½", "1,5", "2 - 1/2", "1.500"],
    -1.5: ["-1 1/2", "-1½"],
    sqrt(0.5): ["sqrt(2)/2", "√2/2", "1/sqrt 2", "1/sqrt2", "2^(-1/2)", "np.sqrt(0.5)", "√½"],
    2 * sqrt(3): ["2√3", "2 sqrt(3)", "2*SQRT(3)", r"2\sqrt{3}", "√2√6", "2 root 3"],
    1 / 32: ["2^-5", "2**-5", "2⁻⁵", "2^{-5}", "1/2^5"],
    0.003: ["3e-3", "3 x 10^-3", "3×10⁻³", "3·10^(−3)"],
    log(2): ["ln 2", "ln2", "ln(2)", "½ ln(4)", "(1/2) ln 4", "np.log(2)", "ln(4)/2"],
    3: ["log2(8)", "log_2 8", "log₂8", "log10(1000)", "3.", "3°", "3 degrees"],
    2 * pi: ["2pi", "2π", "2 * pi"],
    1 / e: ["1/e", "e^-1", "exp(-1)"],
    -4: ["-2^2", "-2²"],
    512: ["2^3^2"],
    inf: ["∞", "infinity"],
}
VECTORS = {
    (1, 2): ["(1, 2)", "[1;2]", "1,2", "1 2", "[1. 2.]", "⟨1, 2⟩", "w = (1,2)ᵀ", "1 and 2"],
    (1, -2): ["1 -2", "(1,−2)", "-(-1, 2)", "np.array([1, -2])", "(2/2), (-2)", "（1，-2）"],
    (0.5, 1.5): ["(0,5; 1,5)", "0,5 1,5", "(0,5, 1,5)", "(1/2, 1 1/2)", "½(1, 3)", "(½, 1½)"],
    (1 / sqrt(5), 2 / sqrt(5)): ["(1,2)/√5", "1/√5 (1, 2)", "(1/sqrt(5))*[1 2]", "1/√5, 2/√5"],
    (1, 200): ["(1,200)"],
    (1, 0.5): ["1 1/2"],
    (3, -1, 4): ["3, -1 and 4", "3,-1, 4", "3\n-1\n4"],
    (0.5,): ["0,5", "(1/2)"],
}
QUERIES = {
    "1,000": "1000, or 1.000",
    "1 000": "one number",
    "1, 2": "one number",
    "(1,2)": "one number",
    "1.2.3": "mean here",
    "1/2x": "unfinished",
    "1/2√3": "above or below",
    "1/2 ln 13": "above or below",
    "ln 3/2": "inside ln",
    "√2π": "inside sqrt",
    "2^1/2": "the power",
    "log 2": "Which logarithm",
    "": "missing",
    "(1/2": "bracket",
    "1/0": "zero",
    "sqrt(-1)": "not a real",
    "(-8)^0.5": "not a real",
    "9^9^9": "too large",
    "1e999": "too large",
    "nan": "“nan”",
    "(" * 100 + "1" + ")" * 100: "too many",
    "√" * 200 + "2": "too many",
    "1" * 100_000: "too long",
    "__import__('os')": "mean here",
}


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "value"), cases(NUMBERS))
def test_a_number(text, value):
    assert typed.number(text) == pytest.approx(value)


@pytest.mark.parametrize(("text", "value"), cases(VECTORS))
def test_a_vector(text, value):
    assert typed.vector(text, len(value)).tolist() == pytest.approx(value)


@pytest.mark.parametrize("text", QUERIES, ids=lambda text: text[:12])
def test_text_with_no_reading_or_with_two_is_queried(text):
    with pytest.raises(typed.UnclearEntry, match=QUERIES[text]):
        typed.number(text)


@pytest.mark.parametrize(
    ("text", "length", "query"),
    [
        ("(0,5, 1,5)", None, "semicolons"),
        ("(1, 2, 3)", 2, "needs 2 numbers"),
        ("3", 2, "needs 2 numbers"),
        ("(1, 2)/5 + 1", 2, "mean here"),
        ("(1, 2) + (3, 4)", 2, "Separate"),
        ("(1, )", 2, "needs 2 numbers"),
        ("(1, y)", 2, "“y”"),
    ],
)
def test_a_vector_is_queried(text, length, query):
    with pytest.raises(typed.UnclearEntry, match=query):
        typed.vector(text, length)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.fractions(-999, 999, max_denominator=999), min_size=2, max_size=4))
def test_what_python_prints_is_read_back(entries: list[Fraction]):
    floats = [float(entry) for entry in entries]
    assert typed.vector(", ".join(map(str, entries))).tolist() == floats
    assert typed.vector(str(floats)).tolist() == floats


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*"0129.,; ()[]+-*/^%√π½²e", "ln", "9e307"]), max_size=12))
def test_any_text_is_read_or_queried(pieces):
    for read in typed.number, typed.vector:
        with suppress(typed.UnclearEntry):
            assert "nan" not in str(read("".join(pieces)))
