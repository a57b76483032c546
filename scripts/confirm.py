"""After a change to margin_lib, confirm that the notebooks still give their stored outputs.

uv run python -m scripts.confirm

It runs each notebook that the change may affect, under nbval. If all pass, it notes the library's
digests, and `margins publish` then has no need to run them.
"""

import json
import subprocess
import sys
from pathlib import Path

from margins_instructor.publish import recording, stamps
from margins_instructor.publish.contents import tested_library

from margin_lib import course


def affected_notebooks() -> list[Path]:
    changed = tested_library.changed_files()
    folder = course.notebooks_folder()
    affected = []
    for path in [folder / name for name in course.student_files() if name.suffix == ".ipynb"]:
        code = "\n".join(cell.source for cell in stamps.code_cells(recording.read(path)))
        if code and tested_library.may_affect(changed, code):
            affected.append(path)
    return affected


def note_digests() -> None:
    text = json.dumps(tested_library.digests(), indent=1) + "\n"
    course.write_whole(tested_library.FILE, text.encode())


def main() -> None:
    notebooks = affected_notebooks()
    if notebooks and subprocess.run([sys.executable, "-m", "pytest", "-q", *notebooks]).returncode:
        sys.exit("Mend the library, or `margins record` each notebook that failed. Then try again.")
    note_digests()
    print(f"Confirmed. Commit {tested_library.FILE.name} with your change.")


if __name__ == "__main__":
    main()
