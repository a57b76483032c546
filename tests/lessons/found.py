"""What the lessons' own files give to the tests that run on every lesson."""

import importlib
from pathlib import Path

from tests.lessons.claims import Claim
from tests.questions import routes

MODULES = {
    path.stem.removeprefix("test_"): importlib.import_module(f"tests.lessons.{path.stem}")
    for path in sorted(Path(__file__).parent.glob("test_*.py"))
}
TABLE_ROUTES = {
    f"{topic}.{lab}": route
    for topic, module in MODULES.items()
    for lab, route in getattr(module, "TABLE_ROUTES", {}).items()
}
SECOND_ROUTES = routes.REGISTERED  # it was filled as the modules were imported
CLAIMS = {
    topic: [member for member in vars(module).values() if isinstance(member, Claim)]
    for topic, module in MODULES.items()
}
