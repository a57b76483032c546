"""The bubblewrap command that shows student code the Python installation and nothing else."""

import shutil
import site
import subprocess
import sys
from pathlib import Path

import margin_lib
from margin_lib.course import notebooks_folder
from margins_instructor import PROBLEM_SETS
from margins_instructor.grading.running.remedies import diagnose

LIBRARY = Path(margin_lib.__file__).resolve().parent
TOOLS = PROBLEM_SETS.parent
# Not all of /usr: a checkout or another environment may be in /usr/src, /usr/local or /usr/share.
SYSTEM = [
    *(f"{root}/{part}" for root in ("", "/usr") for part in ("bin", "sbin", "lib", "lib64")),
    *("/usr/libexec", "/usr/local/lib", "/usr/share/fonts", "/usr/share/zoneinfo"),
    *("/etc/alternatives", "/etc/ld.so.cache"),
]
# Where an installation keeps masters or solutions. Version 0.1 had both in the first of these.
# An interrupted upgrade leaves a package behind with ~ for its first letter.
INSTALLED_SECRETS = ("?argin_lib/notebooks", "?argins_instructor/problem_sets")
WORK = "/tmp/margins-work"
SCRATCH_BYTES = 256 * 2**20


def site_folders() -> list[str]:
    """Where this Python finds installed packages."""
    known = [*site.getsitepackages(), site.getusersitepackages()]
    return [path for path in sys.path if path in known or path.endswith("-packages")]


def sandbox(secrets: list[Path]) -> list[str]:
    """The start of a command line that runs the rest in a sandbox with no sight of `secrets`."""
    program = shutil.which("bwrap")
    if program is None:
        raise ValueError(diagnose(None))
    command = [program, "--unshare-all", "--unshare-user", "--disable-userns"]
    command += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", *_mounts(secrets)]
    trial = subprocess.run([*command, sys.executable, "-c", ""], capture_output=True, text=True)
    if trial.returncode:
        raise ValueError(diagnose(program, trial.stderr.strip()))
    return command


def _prefixes() -> set[Path]:
    """Where this Python is installed, and each Python that it is a link to."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    link = Path(sys.executable)
    while link.is_symlink():
        link = link.parent / link.readlink()
        prefixes.add(link.parent.parent)
    return prefixes


def _shown() -> set[Path]:
    shown = {LIBRARY, TOOLS, *map(Path, SYSTEM + site_folders())}
    # Not a whole prefix: that can be the home folder, or hold conda's cache of packages.
    for prefix in _prefixes():
        shown |= {prefix / part for part in ("bin", "lib", "lib64", "pyvenv.cfg")}
    return {path for path in shown if path.exists()}


def _standing_secrets() -> list[Path]:
    """The home folder, and every copy of the course's masters and solutions."""
    secrets = [Path.home(), notebooks_folder(), PROBLEM_SETS]
    if notebooks_folder().parent != LIBRARY:
        secrets.append(LIBRARY.parent)  # a checkout, whose history holds the masters too
    installations = set(map(Path, site_folders()))
    for prefix in _prefixes() | {Path("/usr"), Path("/usr/local")}:
        installations.update(prefix.glob("lib*/python*/*-packages"))
    for pattern in INSTALLED_SECRETS:
        secrets += [path for folder in installations for path in folder.glob(pattern)]
    return secrets


def _covered(shown: set[Path], secrets: list[Path]) -> set[Path]:
    """Each place at which a secret would show, inside a folder that is shown."""
    real_secrets = [secret.resolve() for secret in secrets if secret.exists()]
    covered = set()
    for path in shown:
        real = path.resolve()
        covered |= {path / one.relative_to(real) for one in real_secrets if real in one.parents}
    return covered


def _mounts(secrets: list[Path]) -> list[str]:
    shown = _shown()
    covered = _covered(shown, secrets + _standing_secrets())
    mounts = ["--proc", "/proc", "--dev", "/dev"]
    for scratch in ("/tmp", "/dev/shm"):
        mounts += ["--size", str(SCRATCH_BYTES), "--tmpfs", scratch]
    # Parents first, so that Python shows through a covered folder that it is installed in.
    for path in sorted(shown | covered):
        if path in shown:
            mounts += ["--ro-bind", str(path), str(path)]
        elif path.is_dir():
            mounts += ["--tmpfs", str(path)]
        else:
            mounts += ["--ro-bind", "/dev/null", str(path)]
    empty_folders = [path for path in covered - shown if path.is_dir()]
    for path in [*empty_folders, Path("/dev"), Path("/")]:
        mounts += ["--remount-ro", str(path)]
    return [*mounts, "--dir", WORK, "--chdir", WORK]
