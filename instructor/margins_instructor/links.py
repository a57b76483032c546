"""`margins links`: addresses that open each lesson on Binder, Colab or a JupyterHub."""

import argparse
import re
import sys
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlencode, urlsplit

from margin_lib import course
from margins_instructor.arguments import lesson_numbers

# In .../tree/A/B the branch may be A or A/B. These are never the start of a longer branch's name.
WHOLE_BRANCH = re.compile(r"main|master|HEAD|[0-9a-f]{40}")
INSIDE_THE_COURSE = re.compile(r"(/notebooks(/.*)?|/README\.md)$")


@dataclass(frozen=True)
class Repository:
    """A students' copy on the web. `folder` is the one that holds notebooks/, if not the top."""

    host: str
    path: str
    branch: str | None = None
    folder: str = ""
    ambiguous: bool = False

    @property
    def on_github(self) -> bool:
        return self.host == "github.com"

    def binder(self, notebook: str) -> str:
        """Without a branch, the link follows the repository's default one.

        >>> repository("https://github.com/ada/margins").binder("01_margins.ipynb")
        'https://mybinder.org/v2/gh/ada/margins/HEAD?urlpath=lab/tree/notebooks/01_margins.ipynb'
        """
        known = {"github.com": f"gh/{self.path}", "gitlab.com": f"gl/{quote(self.path, safe='')}"}
        source = known.get(self.host, f"git/{quote(self._address, safe='')}")
        branch = quote(self.branch or "HEAD", safe="")
        file = quote(self._file(notebook))
        return f"https://mybinder.org/v2/{source}/{branch}?urlpath=lab/tree/{file}"

    def colab(self, notebook: str) -> str:
        if not self.on_github:
            raise ValueError(f"Colab opens notebooks from github.com, and not from {self.host}.")
        branch = quote(self.branch or "main", safe="")
        file = quote(self._file(notebook))
        return f"https://colab.research.google.com/github/{self.path}/blob/{branch}/{file}"

    def hub(self, notebook: str, hub: str) -> str:
        """The nbgitpuller link, which pulls the repository into the student's folder on the hub."""
        parts = urlsplit(hub if "://" in hub else f"https://{hub}")
        if parts.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:-]+", parts.netloc):
            raise ValueError(f"{hub} is not a hub's address, such as https://hub.example.edu.")
        base = re.sub(r"/(hub|user)(/.*)?$", "", parts.path.rstrip("/"))
        query = {
            "repo": self._address,
            "branch": self.branch,
            "urlpath": f"lab/tree/{self.path.rpartition('/')[2]}/{self._file(notebook)}",
        }
        given = urlencode({key: value for key, value in query.items() if value})
        return f"{parts.scheme}://{parts.netloc}{base}/hub/user-redirect/git-pull?{given}"

    def remarks(self) -> list[str]:
        """What the instructor should know before handing out links."""
        if self.ambiguous:
            first, _, rest = str(self.branch).partition("/")
            return [
                f"{self.branch} was taken for a branch. If {rest} is a folder on the branch "
                f"{first}, add --branch {first}."
            ]
        if self.folder:
            return [
                f"The course is in the folder {self.folder}, but Binder reads its set-up only from "
                "the top of a repository. For Binder, push the course as a repository of its own."
            ]
        return []

    @property
    def _address(self) -> str:
        return f"https://{self.host}/{self.path}"

    def _file(self, notebook: str) -> str:
        return f"{self.folder}/notebooks/{notebook}".removeprefix("/")


def repository(address: str, branch: str | None = None) -> Repository:
    """Read an address as it is cloned, or as a browser shows it for a folder or a file.

    >>> found = repository("https://github.com/ada/teaching/tree/main/margins/notebooks")
    >>> found.path, found.branch, found.folder
    ('ada/teaching', 'main', 'margins')
    """
    url = re.sub(r"^git@([^:/]+):", r"https://\1/", address.strip())
    parts = urlsplit(url if "://" in url else f"https://{url}")
    if "@" in parts.netloc:
        raise ValueError("Give the repository's public address, with no user name or token in it.")
    host = re.sub(r"^www\.(?=git(hub|lab)\.com$)", "", parts.netloc.lower())
    path, *inside = re.split(r"(?:/-)?/(?:tree|blob)/", parts.path.strip("/"), maxsplit=1)
    shape = r"[\w.-]+/[\w.-]+" if host == "github.com" else r"[\w.~-]+(/[\w.-]+)*"
    if parts.scheme not in ("http", "https") or "." not in host or not re.fullmatch(shape, path):
        raise ValueError(f"{address} is not a repository, such as https://github.com/OWNER/REPO.")
    path = path.removesuffix(".git")
    place = INSIDE_THE_COURSE.sub("", unquote("".join(inside)))  # a branch, and then a folder
    if branch and f"{place}/".startswith(f"{branch}/"):
        return Repository(host, path, branch, folder=place.removeprefix(branch).strip("/"))
    first, _, folder = place.partition("/")
    if not folder or WHOLE_BRANCH.fullmatch(first):
        return Repository(host, path, branch or first or None, folder)
    return Repository(host, path, branch or place, ambiguous=not branch)


def run(args: argparse.Namespace) -> None:
    found = repository(args.repository, args.branch)
    lines = []
    for lesson in course.lessons():
        number = int(lesson.name[:2])
        is_opening_page = number == 0
        if is_opening_page or not args.lessons or number in args.lessons:
            lines += [lesson.stem, f"  Binder  {found.binder(lesson.name)}"]
            if args.colab:
                lines.append(f"  Colab   {found.colab(lesson.name)}")
            if args.hub:
                lines.append(f"  Hub     {found.hub(lesson.name, args.hub)}")
    print(*lines, sep="\n")
    for remark in found.remarks():
        print(remark, file=sys.stderr)


def add_command(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "links",
        help="print the Binder, Colab and JupyterHub links of each lesson",
        description="Print the links that open each lesson of a students' copy.",
    )
    parser.add_argument(
        "repository", metavar="REPO_URL", help="where you pushed the course/ of `margins publish`"
    )
    parser.add_argument("--hub", metavar="URL", help="a JupyterHub that has nbgitpuller")
    parser.add_argument("--colab", action="store_true", help="for a copy published with --url")
    parser.add_argument("--lessons", type=lesson_numbers, help="such as 1-4 or 6,8 (default: all)")
    parser.add_argument("--branch", help="default: the default branch, and for Colab main")
    parser.set_defaults(run=run)
