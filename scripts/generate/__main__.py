"""Record the notebooks whose code has changed, and rewrite all that is made from the lessons."""

import argparse
import sys
from pathlib import Path

from margins_instructor.publish import recording, stamps

from margin_lib import course
from scripts.generate.confirming import confirm_outputs, refuse_unconfirmed
from scripts.generate.files import ROOT, outdated


def needs_recording(path: Path) -> bool:
    notebook = recording.read(path)
    return bool(stamps.changed_code(notebook)) or not stamps.has_recorded_outputs(notebook)


def record_changed(exercises: bool) -> None:
    folder = course.notebooks_folder()
    notebooks = [folder / name for name in course.student_files() if name.suffix == ".ipynb"]
    changed = list(filter(needs_recording, notebooks))
    if changed and (status := recording.record_all(changed, exercises)):
        sys.exit(status)


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.generate", description=__doc__)
    parser.add_argument("--exercises", action="store_true", help="you rewrote an exercise's cell")
    parser.add_argument(
        "--check-library", action="store_true", help="only fail if the library is not confirmed"
    )
    args = parser.parse_args()
    if args.check_library:
        refuse_unconfirmed()
        return

    record_changed(args.exercises)  # first, since a lesson's time counts the labs in its outputs
    try:
        texts = outdated()
    except (ValueError, FileNotFoundError) as error:
        sys.exit(str(error))
    for path, text in texts.items():
        course.write_whole(path, text.encode())
        print(f"Rewrote {path.relative_to(ROOT)}")
    record_changed(args.exercises)  # a new lesson has just added a code cell to practice.ipynb
    confirm_outputs()


if __name__ == "__main__":
    main()
