"""An instructor's tools for the Margins course."""

import sys
from pathlib import Path

# pip installs this package with Jupyter, and it builds a parser for over a second whenever nbformat
# is imported. It checks only formats that no notebook has, and jsonschema runs without it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

PROBLEM_SETS = Path(__file__).resolve().with_name("problem_sets")
