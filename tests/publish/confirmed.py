"""`margins` in a process of its own, as if the library were confirmed. See conftest.py."""

import sys

PROGRAM = """
import sys
from margins_instructor.publish.contents import tested_library
from margin_lib import cli

tested_library.changed_files = set
sys.exit(cli.main())
"""
MARGINS = [sys.executable, "-c", PROGRAM]
