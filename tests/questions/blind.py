"""Ways to answer without the mathematics, for a student who has read the source.

Each strategy sees only what is printed. It learns from the papers of all the other seeds, with
their keys, and is then marked on the paper that was left out.
"""

import operator
import re
from collections import Counter
from functools import cache

from margin_lib.questions.draft import CLAIMS
from margin_lib.questions.question import Form
from margin_lib.questions.values import typed

NUMBER = r"[-+]?[0-9]+(?:[/.][0-9]+)?"
RELATIONS = {
    "equal": lambda a: a,
    "negative": operator.neg,
    "double": lambda a: 2 * a,
    "half": lambda a: a / 2,
    "square": lambda a: a * a,
    "reciprocal": lambda a: 1 / a if a else 0,
    "one more": lambda a: a + 1,
    "one less": lambda a: a - 1,
    "complement": lambda a: 1 - a,
}


# Digits that belong to a symbol: a subscript, a power, or the half in ½‖w‖².
SYMBOLS = r"[_^](?:\d|\{[^{}]*\})|\\tfrac12"


@cache
def numbers(text):
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", re.sub(SYMBOLS, "", text))
    return tuple(map(_value, re.findall(NUMBER, text)))


def _value(number):
    numerator, _, denominator = number.partition("/")
    return float(numerator) / float(denominator or 1)


def relations(value, others):
    """The simple relations in which the value stands to any of the others."""
    return frozenset().union(*(_relations_to(value, other) for other in others))


@cache
def _relations_to(value, other):
    return {name for name, relation in RELATIONS.items() if abs(value - relation(other)) < 1e-9}


def looks(question, position):
    """What each strategy notices about one option."""
    item = question.statements[position]
    values = [numbers(str(each.stated))[0] for each in question.statements]
    value = values[position]
    printed = str(item.stated)
    own = numbers(item.with_a_blank)
    given = own + numbers(question.text)
    return {
        "position": None,
        "rank": sorted(values).index(value),
        "rank by size": sorted(map(abs, values)).index(abs(value)),
        "sign": "-" in printed,
        "length": len(printed),
        "denominator": tuple(re.findall("/[0-9]+", printed)),
        "parity": value % 2 == 0,
        "value": printed,
        "wording": re.sub(NUMBER, "#", item.with_a_blank),
        "whole sentence": item.text,
        "length of the sentence": len(item.with_a_blank),
        "size of the numbers given": int(sum(map(abs, own))).bit_length(),
        "relation to other options": relations(value, values[:position] + values[position + 1 :]),
        "equal to a given number": value in given,
        "relation to a given number": relations(value, given),
        **{f"sign beside given number {k + 1}": value * (*own, 0, 0, 0)[k] > 0 for k in range(3)},
    }


def option_scores(questions):
    """For each strategy, the share of questions on which it picks the key's step or statement."""
    noticed = [[looks(question, i) for i in range(CLAIMS)] for question in questions]
    answers = [each.parts[0].options.index(each.parts[0].right) for each in questions]
    return {
        strategy: _score(
            [[(i, look[strategy]) for i, look in enumerate(row)] for row in noticed], answers
        )
        for strategy in noticed[0][0]
    }


def _score(papers, answers):
    """Pick the option whose look was most often the answer elsewhere. A tie is a fair guess."""
    seen = Counter(look for paper in papers for look in paper)
    was_answer = Counter(paper[answer] for paper, answer in zip(papers, answers, strict=True))
    marks = 0
    for paper, answer in zip(papers, answers, strict=True):
        # Leave this paper out, and start every look from one answer in four.
        rates = [
            (was_answer[look] - (i == answer) + 1) / (seen[look] - 1 + 4)
            for i, look in enumerate(paper)
        ]
        if rates[answer] == max(rates):
            marks += 1 / rates.count(max(rates))
    return marks / len(papers)


def written_scores(questions):
    """For each part, how often it is right to give its commonest answer or to rework one number."""
    marks = Counter()
    for question in questions:
        for part, item in zip("abc", question.parts, strict=False):
            marks[f"({part}) is always {typed(item.right)}"] += 1
            if item.options:
                ticked = {item.right} if item.form is Form.ONE else item.right
                places = [i for i, option in enumerate(item.options) if option in ticked]
                marks[f"({part}) is always in the places {places}"] += 1
                by_length = sorted(item.options, key=len)
                ranks = [i for i, option in enumerate(by_length) if option in ticked]
                marks[f"({part}) always has the ranks by length {ranks}"] += 1
            if item.form is Form.NUMBER:
                for i, given in enumerate(numbers(question.text + item.text), start=1):
                    for name in relations(float(item.right), [given]):
                        marks[f"({part}) from given number {i}: {name}"] += 1
    return {strategy: count / len(questions) for strategy, count in marks.items()}
