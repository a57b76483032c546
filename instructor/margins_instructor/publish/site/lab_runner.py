"""A program that starts labs with only the packages that a browser has.

It reads a JSON list of [program, whether to draw it], and prints a list of how each lab starts.
"""

import json
import sys
from contextlib import redirect_stdout
from importlib.abc import MetaPathFinder
from typing import Any

IN_A_BROWSER = {*sys.stdlib_module_names, "numpy", "contourpy", "margin_lib"}


class OnlyABrowsersPackages(MetaPathFinder):
    def find_spec(self, name: str, *_: Any) -> None:
        if name.partition(".")[0] not in IN_A_BROWSER and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(f"a browser has no {name}", name=name)


def start(jobs: list[tuple[str, bool]]) -> list[dict[str, str]]:
    limit = OnlyABrowsersPackages()
    sys.meta_path.insert(0, limit)
    from margin_lib.scene import web

    results = []
    for number, (program, _) in enumerate(jobs):
        try:
            web.make(number, program)
            results.append({"text": repr(web._labs[number].scene)})
        except Exception as error:
            results.append({"error": f"{type(error).__name__}: {error}"})
    sys.meta_path.remove(limit)

    for number, (_, is_drawn) in enumerate(jobs):
        if is_drawn and number in web._labs:
            from margin_lib.scene import still

            results[number]["png"], _ = still.png(still.figure(web._labs[number].scene.panels))
    return results


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        started = start(json.load(sys.stdin))
    print(json.dumps(started))
