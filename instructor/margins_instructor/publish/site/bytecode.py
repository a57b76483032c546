"""Python's own modules and numpy, in the form that a browser starts quickest from."""

import gzip
import io
import subprocess
from fnmatch import fnmatchcase
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile

from margins_instructor.archives import zipped
from margins_instructor.publish.folder import Files, read_all, write_all

SCRIPT = Path(__file__).with_name("precompile.js")
# A page has no processes, sockets, terminal or files in old encodings. Zips need cp437.
USELESS = [
    *("multiprocessing/*", "dbm/*", "wsgiref/*", "xml/*", "xmlrpc/*", "http/[cs]*"),
    *("ftplib.py", "imaplib.py", "mailbox.py", "poplib.py", "smtplib.py", "socketserver.py"),
    *("bdb.py", "doctest.py", "pdb.py", "pickletools.py", "tarfile.py"),
    *("encodings/cp[!4]*", "encodings/iso8859_*", "encodings/koi8*", "encodings/mac_*"),
]


def bundles(node: str, pyodide: Files, packages: Files, scratch: Path) -> Files:
    """Two zips, each compressed whole, in which the modules that every start imports are compiled.

    `pyodide` holds the files of its npm package.
    """
    write_all(scratch, pyodide | {"packages.zip": zipped(packages, ZIP_STORED)})
    done = subprocess.run([node, SCRIPT], cwd=scratch, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(
            "Node.js could not run Pyodide, so nothing was published. Install Node.js 18 or "
            f"later. It said: {done.stderr.strip()[-500:]}"
        )
    compiled = read_all(scratch / "compiled")
    with ZipFile(io.BytesIO(pyodide["python_stdlib.zip"])) as archive:
        standard = {name: archive.read(name) for name in archive.namelist() if _is_useful(name)}
    return {"stdlib.bin": _bundle(standard, compiled), "packages.bin": _bundle(packages, compiled)}


def _is_useful(name: str) -> bool:
    return not any(fnmatchcase(name, pattern) for pattern in USELESS)


def _bundle(sources: Files, compiled: Files) -> bytes:
    files = {}
    for name, source in sources.items():
        if f"{name}c" in compiled:
            files[f"{name}c"] = compiled[f"{name}c"]
        else:
            files[name] = source
    return gzip.compress(zipped(files, ZIP_STORED), mtime=0)
