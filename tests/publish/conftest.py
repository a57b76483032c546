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
    """After a change to the library only one test fails, and no other has to run the lessons."""
    monkeypatch.setattr(tested_library, "FILE", present_digests)
