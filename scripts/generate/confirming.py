"""After a change to margin_lib, confirm that the notebooks still give their stored outputs.

The library's digests are then noted, and `margins publish` has no need to run the notebooks.
"""

import json
import subprocess
import sys
from pathlib import Path

from margins_instructor.publish import recording, stamps
from margins_instructor.publish.contents import tested_library

from margin_lib import course
from scripts.generate.files import ROOT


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


def confirm_outputs() -> None:
    if not tested_library.changed_files():
        return
    if notebooks := affected_notebooks():
        print(f"The library has changed, so nbval runs {len(notebooks)} notebooks.", flush=True)
        if subprocess.run([sys.executable, "-m", "pytest", "-q", *notebooks]).returncode:
            sys.exit("Mend the library, or `margins record` each notebook that failed. Then retry.")
    note_digests()
    print(f"Rewrote {tested_library.FILE.relative_to(ROOT)}")


def refuse_unconfirmed() -> None:
    if changed := sorted(tested_library.changed_files()):
        sys.exit(f"{changed[0]} has changed. Run: uv run python -m scripts.generate")
