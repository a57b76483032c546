"""Find answers that match the master's or a classmate's. A match changes no mark."""

import builtins
import keyword
import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from nbformat import NotebookNode
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from margins_instructor.grading.assignment.cells import is_solution
from margins_instructor.grading.assignment.master import Master, grade_id
from margins_instructor.grading.assignment.rebuild import StepKind
from margins_instructor.grading.assignment.rubric import split_rubric
from margins_instructor.grading.intake.copies import Notebook

# Right answers of a few lines are alike whoever writes them: see docs/performance.md.
MIN_CODE = 40  # tokens that the student wrote, brackets and commas aside
MIN_RENAMED = 60  # the same, if the variables have other names
MIN_WHOLE = 120  # the same, for all of a student's answers together
MIN_WORDS = 15  # outside formulas
CODE_SHARE = 0.9  # of the longer answer's tokens, matched in order
PROOF_SHARE = 0.85  # of the shorter proof's words, as long as they are half of the longer's
MAX_TOKENS = 3000  # the comparison takes time in the square of this
MAX_TEXT = 100_000

WHOLE = "all the code"
MASTER_ITSELF = "the whole notebook"
KEPT_NAMES = {*keyword.kwlist, *dir(builtins)}
NOT_CODE = re.compile(
    r'""".*?"""|\'\'\'.*?\'\'\'|#[^\n]*|^ *(?:from \S+ )?import [^\n]*', re.S | re.M
)
TOKEN = re.compile(r"\.?[^\W\d]\w*|[\d.]+|[^\s(),:]")
MARKERS = re.compile(r"^[ \t]*(#+ *BEGIN (SOLUTION|HIDDEN TESTS)|@hidden\b)", re.MULTILINE)


@dataclass(frozen=True)
class Match:
    """Answers to one question that are alike, by the key of each, with their texts."""

    cell: str
    texts: dict[str, str]
    model: str | None = None  # the master's answer, if it is among them
    is_code: bool = True


def code_tokens(source: str, given: set[str]) -> list[str]:
    """Without comments, imports, or the lines that students were given."""
    return TOKEN.findall(NOT_CODE.sub("", _own_lines(source, given)))


def _own_lines(text: str, given: set[str]) -> str:
    return "\n".join(line for line in text[:MAX_TEXT].split("\n") if line.strip() not in given)


def without_names(tokens: list[str]) -> list[str]:
    return ["name" if one.isidentifier() and one not in KEPT_NAMES else one for one in tokens]


def proof_words(text: str, given: set[str]) -> list[str]:
    """Empty for a proof that is nearly all formulas, which right answers must share."""
    text = _own_lines(text, given)
    prose = re.sub(r"\$\$.*?\$\$|\$.*?\$", " ", text, flags=re.DOTALL)
    enough = len(re.findall(r"[^\W\d_]{2,}", prose)) >= MIN_WORDS
    return re.findall(r"[^\W_]+", text.casefold()) if enough else []


def _shared(answers: list[list[str]]) -> np.ndarray:
    """For each pair, the most tokens that both have in the same order."""
    alphabet: dict[str, int] = {}
    coded = [[alphabet.setdefault(t, len(alphabet)) for t in one[:MAX_TOKENS]] for one in answers]
    return cdist(coded, coded, scorer=LCSseq.similarity, dtype=np.int32)


def alike(answers: list[list[str]], is_code: bool) -> np.ndarray:
    """For each pair of answers, whether they share more than right answers must."""
    shared = _shared(answers)
    lengths = shared.diagonal()
    longer = np.maximum.outer(lengths, lengths)
    shorter = np.minimum.outer(lengths, lengths)
    if not is_code:
        return (shorter > 0) & (shared >= PROOF_SHARE * shorter) & (2 * shared >= longer)
    renamed = _shared([without_names(tokens) for tokens in answers])
    least = CODE_SHARE * longer
    return (shared >= np.maximum(MIN_CODE, least)) | (renamed >= np.maximum(MIN_RENAMED, least))


def find_matches(master: Master, notebooks: dict[str, Notebook]) -> list[Match]:
    given = _given_lines(master)
    models = [cell for cell in master.notebook.cells if is_solution(cell)]
    answers = {key: _answers(notebook) for key, notebook in notebooks.items()}

    whole = {
        key: "\n\n".join(texts.values())
        for key, texts in answers.items()
        if _is_the_master(notebooks[key], texts, models)
    }
    model_texts = "\n\n".join(cell.source for cell in models)
    matches = [Match(MASTER_ITSELF, whole, model_texts)] if whole else []
    answers = {key: texts for key, texts in answers.items() if key not in whole}
    for cell in models:
        name = grade_id(cell)
        is_code = cell.cell_type == "code"
        texts = {key: own[name] for key, own in answers.items() if name in own}
        model = cell.source if is_code else split_rubric(cell.source)[0]
        matches += _groups(name, texts, model, is_code, given)

    # Answers that are each too short to tell can still match all together.
    for match in _groups_in_all_code(answers, models, given):
        if not any(match.texts.keys() <= other.texts.keys() for other in matches):
            matches.append(match)
    return matches


def _given_lines(master: Master) -> set[str]:
    """A docstring's own lines are not among them, so that it is still seen to be one."""
    lines = {line.strip() for cell in master.blank.cells for line in cell.source.split("\n")}
    return {line for line in lines if '"""' not in line and "'''" not in line}


def _groups_in_all_code(
    answers: dict[str, dict[str, str]], models: list[NotebookNode], given: set[str]
) -> list[Match]:
    code_cells = [cell for cell in models if cell.cell_type == "code"]
    texts = {}
    for key, own in answers.items():
        text = "\n\n".join(own.get(grade_id(cell), "") for cell in code_cells)
        if len(code_tokens(text, given)) >= MIN_WHOLE:
            texts[key] = text
    model = "\n\n".join(cell.source for cell in code_cells)
    return _groups(WHOLE, texts, model, is_code=True, given=given)


def _answers(notebook: Notebook) -> dict[str, str]:
    texts = {grade_id(s.cell): s.cell.source for s in notebook.steps if s.kind == StepKind.ANSWER}
    for part, passages in notebook.written.items():
        if passages:
            texts[part] = "\n\n".join(passage.text for passage in passages)
    return texts


def _is_the_master(notebook: Notebook, texts: dict[str, str], models: list[NotebookNode]) -> bool:
    """It has the master's hidden checks and its markers, or every one of its answers."""
    own = "\n".join(step.cell.source for step in notebook.steps if step.by_student)
    if len({match[2] for match in MARKERS.finditer(own)}) > 1:
        return True

    def bare(text: str) -> str:
        return "".join(re.sub(r"#[^\n]*", "", split_rubric(text)[0]).split())

    return len(models) > 1 and all(
        bare(texts.get(grade_id(cell), "")) == bare(cell.source) for cell in models
    )


def _groups(
    cell: str, texts: dict[str, str], model: str, is_code: bool, given: set[str]
) -> list[Match]:
    """Those who match the master, then each group of others who are linked by matches."""
    split = code_tokens if is_code else proof_words
    keys = sorted(texts)
    model_first = [model, *(texts[key] for key in keys)]
    pairs = alike([split(text, given) for text in model_first], is_code)
    like_model = pairs[0, 1:]
    copied = {key: texts[key] for key, found in zip(keys, like_model, strict=True) if found}
    matches = [Match(cell, copied, model, is_code)] if copied else []
    among_others = pairs[1:, 1:] & ~np.logical_and.outer(like_model, like_model)
    groups: dict[int, dict[str, str]] = defaultdict(dict)
    for key, label in zip(keys, _components(among_others), strict=True):
        groups[label][key] = texts[key]
    return matches + [Match(cell, one, None, is_code) for one in groups.values() if len(one) > 1]


def _components(linked: np.ndarray) -> np.ndarray:
    """For each answer, the first of those that a chain of matches joins it to.

    scipy has this, but takes a tenth of a whole command's time to import.

    >>> _components(np.array([[0, 0, 0, 1], [0, 0, 0, 1], [0, 0, 0, 0], [1, 1, 0, 0]]))
    array([0, 0, 2, 0])
    """
    labels = np.arange(len(linked))
    while True:
        lowest = np.where(linked, labels, len(linked)).min(axis=1, initial=len(linked))
        if (labels <= lowest).all():
            return labels
        labels = np.minimum(labels, lowest)


def notes(matches: list[Match], labels: dict[str, str]) -> dict[str, list[str]]:
    """For each key, whom its answers match and where."""
    cells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for match in matches:
        for key in match.texts:
            if match.model is not None:
                whom = "the master"
            elif len(match.texts) == 2:
                [whom] = [labels[other] for other in match.texts if other != key]
            else:
                whom = f"{len(match.texts) - 1} classmates"
            cells[key][whom].append(match.cell)
    return {
        key: [f"possible copy: matches {whom} in {', '.join(where)}" for whom, where in own.items()]
        for key, own in cells.items()
    }
