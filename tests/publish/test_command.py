"""`margins publish` for a part of the course. tests/browser/test_site.py builds the whole."""

import io
import json
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from margins_instructor.publish import cache
from margins_instructor.publish.folder import NOT_ON_WINDOWS, PublishedFolder, read_all, write_all
from margins_instructor.publish.site import runtime

from tests.coursework.classroom import margins, require
from tests.publish.pages import broken_links

SITE = "https://ada.github.io/margins"


def unpacked(files):
    """With the files inside the course's own archives too."""
    found = dict(files)
    for name, content in files.items():
        if name.endswith((".zip", ".whl")) and "/runtime-" not in name:
            with ZipFile(io.BytesIO(content)) as archive:
                found |= {f"{name}/{each}": archive.read(each) for each in archive.namelist()}
    return found


def test_one_week_of_the_course_over_an_earlier_edition(tmp_path, capsys):
    require(shutil.which("npm"), "npm")
    PublishedFolder(tmp_path / "site").update({"05_perceptron.html": b"earlier"}, {})
    PublishedFolder(tmp_path / "course").update(
        {"notebooks/solutions/01_margins.ipynb": b"earlier"}, {}
    )
    own = {"site/CNAME": b"example.edu", "course/.git/HEAD": b"ref", "course/README.md": b"mine"}
    write_all(tmp_path, own)

    options = ["--repo", "https://github.com/ada/class", "--url", f"{SITE}/"]
    assert margins("publish", tmp_path, "--lessons", "1", *options) == 0
    printed = capsys.readouterr()
    assert not printed.err
    assert re.findall(r"Kept (\S+):", printed.out) == [str(tmp_path / "course/README.md")]
    files, site = unpacked(read_all(tmp_path)), read_all(tmp_path / "site")
    assert files.items() >= own.items()
    assert broken_links(site) == []
    assert len({name.casefold() for name in files}) == len(files)
    assert not [part for name in files for part in name.split("/") if NOT_ON_WINDOWS.search(part)]

    assert not [name for name in files if re.search("solutions|perceptron|ps1|instructor", name)]
    for secret in b"02_max_margin", b"Solutions to lesson", b"BEGIN HIDDEN", b"Novikoff":
        assert not [n for n, content in files.items() if secret in content and n[-3:] != ".py"]
    assert b"separ" in site["search.json"] and b"benign" not in site["search.json"]

    page = site["01_margins.html"].decode()
    assert 'id="Linear-classifiers"' in page
    assert "mybinder.org/v2/gh/ada/class/HEAD?urlpath=lab/tree/notebooks/01_margins.ipynb" in page
    assert "colab.research.google.com/github/ada/class/blob/main/notebooks/01_margins.ipynb" in page
    notebook = files["course/notebooks/01_margins.ipynb"]
    assert site["notebooks/01_margins.ipynb"] == notebook
    assert f"{SITE}/colab/index.html" in "".join(json.loads(notebook)["cells"][0]["source"])
    assert any(name.endswith("overrides.d/margins.json") for name in files if name[:6] == "course")

    [wheel] = (tmp_path / "site/colab").glob("*.whl")
    code = "import margin_lib.exercises.margins, margin_lib.labs.margins as m; print(m.__file__)"
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, sys.argv[1]); {code}", wheel]
    assert subprocess.check_output(command, text=True).startswith(str(wheel))


def test_without_npm_it_says_how_to_get_it_and_writes_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert margins("publish", tmp_path / "out", "--lessons", "1") == 1
    assert "needs npm" in (error := capsys.readouterr().err) and "nodejs.org" in error
    assert not list(tmp_path.iterdir())


def test_a_failed_fetch_leaves_nothing_in_the_cache(tmp_path, monkeypatch):
    write_all(tmp_path, {"npm": b"#!/bin/sh\necho no network >&2; exit 1"})
    (tmp_path / "npm").chmod(0o755)
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ValueError, match="npm could not fetch pyodide.*no network"):
        runtime.fetch()
    assert not list((tmp_path / "cache").iterdir())


@pytest.mark.parametrize("address", ["http://example.edu", "https://a:b@example.edu", "my site"])
def test_an_address_that_is_unsafe_to_install_from_is_refused(tmp_path, address, capsys):
    with pytest.raises(SystemExit):
        margins("publish", tmp_path, "--url", address)
    assert "https://HOST" in capsys.readouterr().err


def test_help_loads_no_book_tool():
    code = "import sys, margin_lib.cli as cli; cli.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "margins_instructor.publish.command" in loaded
    assert not {"sphinx", "nbformat", "hatchling", "IPython"} & set(loaded)
