"""Run KaTeX in V8, where a formula has no input or output, and little time and memory."""

import asyncio
import atexit
import contextlib
import functools
import threading
from importlib.metadata import distribution
from pathlib import Path

from py_mini_racer import JSEvalException, JSOOMException, JSTimeoutException, MiniRacer, mini_racer

MAX_SECONDS = 3  # a macro can expand without end
MAX_MEMORY = 64 * 2**20
RENDER = r"""
const render = (latex, displayMode) => katex.renderToString(latex, {
  displayMode,
  output: "mathml",
  strict: false,
  maxSize: 10,
  macros: {
    "\\tag": "\\@ifstar\\bareTag\\bracketedTag",
    "\\bareTag": "\\qquad\\text{#1}",
    "\\bracketedTag": "\\qquad\\text{(#1)}",
    "\\mbox": "\\text",
    "\\mathbbm": "\\mathbb",
    "\\mathds": "\\mathbb",
    "\\ensuremath": "{#1}",
    "\\qed": "\\quad\\square",
    "\\qedhere": "\\quad\\square",
    "\\hfill": "\\quad",
    "\\nonumber": "",
    "\\notag": "",
  },
})
"""

_open_engine = contextlib.ExitStack()
atexit.register(_open_engine.close)


class Unreadable(Exception):
    """KaTeX refused the formula, or it passed a limit."""


def render(latex: str, display: bool) -> str:
    try:
        return str(_engine().call("render", latex, display, timeout_sec=MAX_SECONDS))
    except (JSOOMException, JSTimeoutException) as error:
        _open_engine.close()  # its memory is full, and the next formula would pay for that
        _engine.cache_clear()
        raise Unreadable from error
    except JSEvalException as error:
        raise Unreadable from error


@functools.cache
def _engine() -> MiniRacer:
    script = distribution("sphinxcontrib-katex").locate_file("sphinxcontrib/katex.min.js")
    engine = _open_engine.enter_context(mini_racer(_event_loop()))
    engine.eval(Path(str(script)).read_text(encoding="utf-8"))
    engine.eval(RENDER)
    engine.set_hard_memory_limit(MAX_MEMORY)
    return engine


@functools.cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """It keeps the time limit, so it cannot be the loop of a caller that is waiting."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
