"""What student code can reach. Every target is a file or a server that the test has set up."""

import json
import os
import re
import shutil
import socket
import subprocess
import sysconfig
import venv
from types import SimpleNamespace

import pytest
from margins_instructor.grading.running import remedies
from margins_instructor.grading.running.sandbox import LIBRARY, TOOLS, sandbox

from tests.coursework.classroom import MARGINS, QUIZ, RIGHT, insert, margins, require_sandbox
from tests.coursework.running import run_class, submission

PROBE = """
import json, os, socket
def works(action):
    try:
        return bool(action())
    except OSError:
        return False
found = {{name: works(lambda: open(path, "rb").read()) for name, path in {paths!r}.items()}}
found["server"] = works(lambda: socket.create_connection(("127.0.0.1", {port}), 5))
found["variable"] = "MARGINS_TEST_SECRET" in os.environ
works(lambda: open({target!r}, "w").write("x"))
print(json.dumps(found))
"""


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def submit_probe(course, port, **paths):
    paths |= {
        "master": course.master,
        "seed": course.folder / "private/quiz/seed",
        "records": course.folder / "private/quiz/issued.json",
        "classmate": course.submit("bob", course.right()),
    }
    paths = {name: str(path) for name, path in paths.items()}
    probe = PROBE.format(paths=paths, port=port, target=str(course.folder / "written"))
    course.submit("ada", insert(course.right(), None, probe))


def reached(course):
    found = json.loads("".join(course.outputs("ada", "def works")[0]["text"]))
    found["write"] = (course.folder / "written").exists()
    return {name for name, worked in found.items() if worked}


def test_the_probe_reaches_everything_only_without_the_sandbox(released, course, port, monkeypatch):
    monkeypatch.setenv("MARGINS_TEST_SECRET", "1")
    submit_probe(course, port, checkout=QUIZ)
    assert course.grade()["ada"]["auto_points"] == "7"
    assert reached(course) == set()
    course = released.copy_to(course.root / "again")
    submit_probe(course, port, checkout=QUIZ)
    course.grade("--no-sandbox")
    everything = {"master", "seed", "records", "classmate", "checkout", "server", "write"}
    assert reached(course) == everything


@pytest.mark.parametrize("layout", ["wheel", "checkout"])
def test_an_installation_in_the_home_folder_shows_only_the_library(course, port, layout):
    require_sandbox()
    home = course.root
    venv.create(home / "env", symlinks=True)
    (packages,) = home.glob("env/lib/python*/site-packages")
    root = packages if layout == "wheel" else home / "margins"
    shutil.copytree(LIBRARY, root / "margin_lib")
    tools = root if layout == "wheel" else root / "instructor"
    shutil.copytree(TOOLS, tools / "margins_instructor")
    (packages / "paths.pth").write_text(f"{root}\n{tools}\n{sysconfig.get_path('purelib')}\n")
    notebooks = root / ("margin_lib/notebooks" if layout == "wheel" else "notebooks")
    files = {
        "shipped": tools / "margins_instructor/problem_sets/ps1.ipynb",
        "solution": notebooks / "solutions/01_margins.ipynb",
        "version 0.1": packages / "margin_lib/notebooks/instructor/ps1.ipynb",
        "half removed": packages / "~argin_lib/notebooks/instructor/ps1.ipynb",
        "diary": home / "diary.txt",
    }
    for path in files.values():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("private")
    submit_probe(course, port, library=root / "margin_lib/geometry.py", **files)
    command = [home / "env/bin/python", *MARGINS[1:], *course.arguments()]
    subprocess.run(command, cwd=home, env=os.environ | {"HOME": str(home)}, check=True)
    assert course.marks()["ada"]["auto_points"] == "7"
    assert reached(course) == {"library"}


def test_the_limits_cover_child_processes_and_the_disk():
    hog = "!for n in $(seq 40); do sleep 100 & done; wait"
    fill = "import os\nos.posix_fallocate(os.open('big', os.O_CREAT | os.O_RDWR), 0, 300 * 2**20)"
    work = f"{fill}\n{RIGHT['narrow']}"
    results = run_class(
        QUIZ, lambda master: {"ada": submission(master, hog, **RIGHT | {"narrow": work})}
    )
    assert results["ada"].points == 7
    assert list(results["ada"].run.stops.values()) == ["out of memory"]
    assert "No space left" in results["ada"].replies["narrow"]["errors"][0]


def test_without_a_sandbox_the_command_stops_before_any_code_runs(course, monkeypatch, capsys):
    course.submit("ada", course.right())
    monkeypatch.setenv("PATH", str(course.root))
    assert margins(*course.arguments()) == 1
    assert "apt install bubblewrap" in capsys.readouterr().err
    assert not (course.folder / "autograded").exists()


APPARMOR = {"kernel/apparmor_restrict_unprivileged_userns": "1"}


@pytest.mark.parametrize(
    ("platform", "version", "settings", "remedy"),
    [
        ("linux", "0.9.0", APPARMOR, "apparmor_parser -r"),
        ("linux", "0.6.1", APPARMOR, "0.6.1 is too old"),
        ("linux", "0.11.0", {"user/max_user_namespaces": "0"}, "sysctl -w user.max_user_names"),
        ("linux", "0.8.0", {".dockerenv": ""} | APPARMOR, "systempaths=unconfined"),
        ("linux", "0.8.0", {}, "(no permission)"),
        ("darwin", None, {}, "on macOS grade in a container"),
        ("win32", None, {}, "on Windows run it in a container"),
    ],
)
def test_each_machine_is_told_its_remedy(
    tmp_path, monkeypatch, platform, version, settings, remedy
):
    for name, value in settings.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(value + "\n")
    if version:
        failing = f"[ $1 = --version ] && echo bubblewrap {version}; echo no permission >&2; exit 1"
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{failing}")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(remedies, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(remedies, "SETTINGS", tmp_path)
    monkeypatch.setattr(remedies, "CONTAINER_SIGNS", [tmp_path / ".dockerenv"])
    with pytest.raises(ValueError) as refusal:
        sandbox([])
    assert remedy in str(refusal.value).partition("--no-sandbox")[0]


def test_the_guide_gives_the_commands_that_the_remedies_print():
    guide = (QUIZ.parents[2] / "docs/sandbox.md").read_text(encoding="utf-8")
    said = remedies.MACOS + remedies.NEWER + remedies.APPARMOR.format(program="/usr/bin/bwrap")
    commands = re.findall("`(.+?)`", said)
    assert len(commands) > 5 and [command for command in commands if command not in guide] == []
