"""Why there is no sandbox on this machine, and what to do about it."""

import re
import subprocess
import sys
from pathlib import Path

OLDEST = (0, 8)  # the first bubblewrap with --disable-userns
SETTINGS = Path("/proc/sys")
CONTAINER_SIGNS = (Path("/.dockerenv"), Path("/run/.containerenv"))
GUIDE = "docs/sandbox.md in the course's repository"

OPTIONS = " ".join(
    f"--security-opt {name}=unconfined" for name in ("seccomp", "apparmor", "systempaths")
)
CONTAINER = (
    "Install Docker Desktop, and in the course's repository run "
    "`docker build -t margins -f instructor/Containerfile .` once. Then, in the folder that holds "
    "your course folder and the submissions, run "
    f'`docker run --rm -it {OPTIONS} -v "${{PWD}}:/work" margins` followed by what you would type '
    "after `margins`."
)
MACOS = f"The sandbox needs Linux, so on macOS grade in a container. {CONTAINER}"
WINDOWS = f"This command needs Linux, so on Windows run it in a container. {CONTAINER}"
NEWER = (
    "Install a newer one with `conda create -p ~/bubblewrap -c conda-forge bubblewrap`, and run "
    "`export PATH=~/bubblewrap/bin:$PATH` before you grade."
)
APPARMOR = (
    "AppArmor keeps it from using namespaces, as it does on Ubuntu 24.04. Allow that with "
    r"`printf 'abi <abi/4.0>,\nprofile bwrap {program} flags=(unconfined) {{\n  userns,\n}}\n' | "
    "sudo tee /etc/apparmor.d/bwrap` and then `sudo apparmor_parser -r /etc/apparmor.d/bwrap`."
)


def diagnose(program: str | None, said: str = "") -> str:
    """`program` is bubblewrap, if it is installed, and `said` is how it failed."""
    return (
        f"There is no sandbox for student code. {_remedy(program, said)} See {GUIDE}. Only for "
        "notebooks that you wrote yourself, --no-sandbox runs them with all your own rights."
    )


def _remedy(program: str | None, said: str) -> str:
    if sys.platform == "darwin":
        return MACOS
    if sys.platform == "win32":
        return WINDOWS
    if program is None:
        return "Install bubblewrap: `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`."
    version = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    number = re.search(r"(\d+)\.(\d+)[.\d]*", version)
    if number and (int(number[1]), int(number[2])) < OLDEST:
        return f"bubblewrap {number[0]} is too old, as on Ubuntu 22.04: it takes 0.8. {NEWER}"
    failure = f"bubblewrap fails here ({said})."
    if any(sign.exists() for sign in CONTAINER_SIGNS):
        return (
            f"{failure} Start this container with `{OPTIONS}`, or under Podman with "
            "`--security-opt unmask=ALL --security-opt label=disable`."
        )
    if _setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
        return f"{failure} {APPARMOR.format(program=Path(program).resolve())}"
    for name, value in ("kernel/unprivileged_userns_clone", 1), ("user/max_user_namespaces", 10000):
        if _setting(name) == "0":
            command = f"sudo sysctl -w {name.replace('/', '.')}={value}"
            return f"{failure} User namespaces are switched off. Allow them with `{command}`."
    return f"{failure} It needs a Linux kernel that lets users make namespaces."


def _setting(name: str) -> str:
    path = SETTINGS / name
    return path.read_text().strip() if path.exists() else ""
