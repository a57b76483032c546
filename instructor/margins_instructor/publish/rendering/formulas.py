"""Turn TeX into HTML with KaTeX as the site is built, so that a page needs no script for it."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from margins_instructor.publish.site.runtime import find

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
def renderer(runtime: Path) -> Iterator[Render]:
    """The page that shows the HTML needs katex/katex.min.css."""
    command = [find("node"), "-e", " ".join(SERVER.split()), str(runtime / "katex/katex.min.js")]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as node:

        @cache
        def render(tex: str, displayed: bool) -> str:
            assert node.stdin and node.stdout
            print(json.dumps([tex, displayed]), file=node.stdin, flush=True)
            if not (answer := node.stdout.readline()):
                raise ValueError(f"KaTeX did not run. Delete {runtime}, and publish again.")
            return json.loads(answer).replace("<span", '<span translate="no"', 1)

        yield render
