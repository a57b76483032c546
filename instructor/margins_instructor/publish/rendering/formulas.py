"""Turn TeX into HTML with KaTeX as the site is built, so that a page needs no script for it."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

Render = Callable[[str, bool], str]  # from TeX, and whether it is displayed, to HTML

# One line of JSON in, and one out. A formula that KaTeX cannot read has the class katex-error.
SERVER = """
const katex = require(process.argv[1]);
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [tex, displayMode] = JSON.parse(line);
  const html = katex.renderToString(tex, { displayMode, throwOnError: false, strict: false });
  console.log(JSON.stringify(html));
});
"""


@contextmanager
def renderer(node: str, runtime: Path) -> Iterator[Render]:
    """`node` is the path of that program. A page with the HTML needs katex/katex.min.css."""
    command = [node, "-e", " ".join(SERVER.split()), str(runtime / "katex/katex.min.js")]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as server:

        @cache
        def render(tex: str, displayed: bool) -> str:
            assert server.stdin and server.stdout
            print(json.dumps([tex, displayed]), file=server.stdin, flush=True)
            if not (answer := server.stdout.readline()):
                raise ValueError(f"KaTeX did not run. Delete {runtime}, and publish again.")
            return json.loads(answer).replace("<span", '<span translate="no"', 1)

        yield render
