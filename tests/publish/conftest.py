import json

import pytest
from margins_instructor.publish.contents import tested_library


@pytest.fixture(scope="session")
def present_digests(tmp_path_factory):
    file = tmp_path_factory.mktemp("library") / "tested.json"
    file.write_text(json.dumps(tested_library.digests()))
    return file


@pytest.fixture(autouse=True)
def confirmed_library(present_digests, monkeypatch):
    """An edit to the library makes no test run the lessons: nbval does that, in the same suite."""
    monkeypatch.setattr(tested_library, "FILE", present_digests)
