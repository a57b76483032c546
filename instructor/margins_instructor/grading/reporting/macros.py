r"""The commands that a notebook defines with \newcommand and the like.

In Jupyter a definition holds in every later formula, and may replace any command. KaTeX is stricter
and reads one formula at a time, so each formula is given the definitions that it needs, as \def.
"""

import re

Macros = dict[str, str]  # from a command's name to its \def
MAX_BODY = 500  # characters
MAX_MACROS = 200
DEFINITION = re.compile(
    r"\\(?P<how>(?:re|provide)?(?:new)?command|DeclareMathOperator|g?def)(?P<star>\*?)\s*"
    r"\{?\s*(?P<name>\\[A-Za-z]+)\s*\}?\s*"
    r"(?:\[(?P<count>\d)\](?:\[(?P<default>[^\]\n]{0,50})\])?|(?P<parameters>(?:#\d)+))?\s*\{"
)
COMMAND = re.compile(r"\\[A-Za-z]+")


def extract(text: str) -> tuple[str, Macros]:
    r"""The text without its definitions, and those.

    >>> extract(r"\newcommand{\norm}[1]{\|{#1}\|} \norm{w}")
    (' \\norm{w}', {'\\norm': '\\def\\norm#1{\\|{#1}\\|}'})
    """
    kept = []
    macros = {}
    place = 0
    for _ in range(MAX_MACROS):
        found = DEFINITION.search(text, place)
        if not found or (end := _closing_brace(text, found.end())) is None:
            break
        kept.append(text[place : found.start()])
        macros[found["name"]] = _as_def(found, text[found.end() : end])
        place = end + 1
    return "".join(kept) + text[place:], macros


def needed(latex: str, macros: Macros) -> str:
    """The definitions of the commands in a formula, and of the commands in those."""
    used: Macros = {}
    waiting = COMMAND.findall(latex)
    while waiting:
        name = waiting.pop()
        if name in macros and name not in used:
            used[name] = macros[name]
            waiting += COMMAND.findall(macros[name])
    return "".join(used.values())


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for token in re.finditer(r"\\.|[{}]", text[start : start + MAX_BODY]):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
        if depth == 0:
            return start + token.start()
    return None


def _as_def(found: re.Match, body: str) -> str:
    name = found["name"]
    if found["how"] == "DeclareMathOperator":
        return rf"\def{name}{{\operatorname{found['star']}{{{body}}}}}"
    numbered = "".join(f"#{n}" for n in range(1, int(found["count"] or 0) + 1))
    if found["default"] is None:
        return rf"\def{name}{found['parameters'] or numbered}{{{body}}}"
    # The first argument is optional: look for its [, and supply the default if there is none.
    full = rf"\def{name}Full[#1]{numbered.removeprefix('#1')}{{{body}}}"
    return rf"{full}\def{name}{{\@ifnextchar[{{{name}Full}}{{{name}Full[{found['default']}]}}}}"
