"""A quiz as Moodle XML: a category for each question, and in it a cloze question for each version.

No maintained library writes cloze questions, which alone keep the parts of a version together.
"""

import base64
import functools
from collections.abc import Callable
from html import escape
from itertools import islice
from string import ascii_lowercase
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from margin_lib.questions.bank import Template
from margin_lib.questions.question import Form, Part, Question
from margin_lib.questions.values import floats
from margins_instructor.platforms import online_quiz
from margins_instructor.platforms.online_quiz import OnlineQuiz
from margins_instructor.platforms.plain_formulas import as_plain_html
from margins_instructor.question_pictures import picture_svg, with_minus_signs

PICTURE = "picture.svg"
# Moodle makes a box as wide as its longest answer. This wrong one keeps the width from telling.
WIDENER = "%0%-999999999.9:0"
DIGITS_OF_A_WHOLE_NUMBER = 15  # all of them
DIGITS_OF_A_DECIMAL = 6  # far more than the tolerance needs
# Inside a field these signs are syntax. Moodle reads an HTML entity back as the sign.
AS_ENTITIES = str.maketrans({sign: f"&#{ord(sign)};" for sign in "\\{}~#=%"})


def _parser(formula: Callable[[str], str]) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin)
    parser.add_render_rule("math_inline", lambda _, tokens, n, *rest: formula(tokens[n].content))
    return parser


PARSER = _parser(lambda latex: rf"\({escape(latex, quote=False)}\)")
FOR_POP_UPS = _parser(as_plain_html)  # Moodle typesets nothing in the feedback beside a box


def minutes(template: Template) -> int:
    return template.minutes


def steps(quiz: OnlineQuiz, file: str) -> list[str]:
    return [
        f"In your course, open More > Question bank > Import. Choose Moodle XML format and {file}.",
        f"Add a Quiz. Under Timing, set when it closes, and a limit of {quiz.minutes} minutes. "
        "Under Grade, allow 1 attempt. Under Review options, untick everything in the two middle "
        "columns, so that the working shows only after the quiz closes.",
        "On the quiz's Questions tab, choose Add > a random question. Select a category, then "
        "Apply filters and Add random question. Do this once for each of the "
        f'{len(quiz.templates)} numbered categories under "{quiz.name}". Then preview the quiz.',
    ]


def write(quiz: OnlineQuiz) -> bytes:
    root = Element("quiz")
    for number, template in enumerate(quiz.templates, start=1):
        name = f"{number:02}. {online_quiz.title(template)}"
        # Moodle reads // as a slash in a name, and drops what looks like a tag.
        folder = escape(quiz.name, quote=False).replace("/", "//")
        category = SubElement(root, "question", type="category")
        _add_text(category, "category", f"$course$/top/{folder}/{name}")
        for version, question in enumerate(islice(quiz.draws(template), quiz.versions), start=1):
            root.append(_cloze(question, f"{name}, version {version}"))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _cloze(question: Question, name: str) -> Element:
    cloze = Element("question", type="cloze")
    _add_text(cloze, "name", name)
    body = _add_text(cloze, "questiontext", _question_html(question), format="html")
    if question.picture:
        file = SubElement(body, "file", name=PICTURE, path="/", encoding="base64")
        svg = picture_svg(question.picture, question.description)
        file.text = base64.b64encode(svg.encode()).decode()
    _add_text(cloze, "generalfeedback", _working_html(question), format="html")
    return cloze


def _question_html(question: Question) -> str:
    html = [_paragraphs(question.text, *online_quiz.legend(question))]
    if question.picture:
        source = f"@@PLUGINFILE@@/{PICTURE}"
        words = escape(with_minus_signs(question.description))
        html.append(f'<p><img class="img-fluid" src="{source}" alt="{words}"></p>')
    html.append(_paragraphs(*online_quiz.statements(question)))
    for letter, part in _lettered(question):
        advice = " Choose all that apply." if part.form is Form.SEVERAL else ""
        html.append(_paragraphs(f"{letter}{part.text}{advice}"))
        html.append(_choice(part) if part.options else _number_boxes(part))
    if not all(part.options for part in question.parts):
        html.append(_paragraphs(f"*{online_quiz.HOW_TO_TYPE}*"))
    return "".join(html)


def _working_html(question: Question) -> str:
    lines = [statement.working for statement in question.statements]
    for letter, part in _lettered(question):
        lines.append(letter + online_quiz.working(question, part))
        # Moodle has no feedback for a set of ticks as a whole.
        if part.form is Form.SEVERAL:
            lines += online_quiz.known_mistakes(question, part)
    return _paragraphs(*lines)


def _lettered(question: Question) -> list[tuple[str, Part]]:
    if len(question.parts) == 1:
        return [("", question.parts[0])]
    parts = zip(ascii_lowercase, question.parts, strict=False)
    return [(f"**({letter})** ", part) for letter, part in parts]


def _choice(part: Part) -> str:
    """With several to choose, one wrong tick loses the point, so ticking all earns nothing."""
    right = part.right if isinstance(part.right, frozenset) else {part.right}
    feedback = {mistake.value: mistake.explanation for mistake in part.mistakes}
    wrong = "%0%" if part.form is Form.ONE else "%-100%"
    answers = []
    for option in part.options:
        mark = "=" if option in right else wrong
        explanation = _inline(feedback.get(option, ""))
        answers.append(f"{mark}{_in_field(_inline(option))}#{_in_field(explanation)}")
    kind = "MULTICHOICE_V" if part.form is Form.ONE else "MULTIRESPONSE"
    field = f"{{1:{kind}:{'~'.join(answers)}}}"
    return f'<div class="mb-3">{field}</div>'


def _number_boxes(part: Part) -> str:
    html = []
    for index, label in enumerate(part.labels or ["Answer"]):
        right = floats(part.right)[index]
        answers = [f"={_range(right)}"]
        for mistake in part.mistakes:
            wrong = floats(mistake.value)[index]
            if abs(wrong - right) > online_quiz.tolerance(right):
                explanation = FOR_POP_UPS.renderInline(mistake.explanation)
                answers.append(f"%0%{_range(wrong)}#{_in_field(explanation)}")
        field = f"{{1:NUMERICAL:{'~'.join([*answers, WIDENER])}}}"
        html.append(f"<p>{_inline(label)}, as a decimal or a whole number: {field}</p>")
    return "".join(html)


def _range(value: float) -> str:
    digits = DIGITS_OF_A_WHOLE_NUMBER if value == round(value) else DIGITS_OF_A_DECIMAL
    return f"{value:.{digits}g}:{online_quiz.tolerance(value):.3g}"


def _in_field(html: str) -> str:
    return escape(html, quote=False).translate(AS_ENTITIES)


def _paragraphs(*texts: str) -> str:
    return "".join(f"<p>{_inline(text)}</p>" for text in texts)


@functools.lru_cache(maxsize=10_000)
def _inline(text: str) -> str:
    return PARSER.renderInline(text)
