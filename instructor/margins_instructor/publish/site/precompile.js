// Run by Node.js in a folder that holds Pyodide and packages.zip. A browser would spend most of its
// start compiling the same modules for every student, so this compiles them once, with that very
// Python. It writes them into compiled/, under the paths that their sources have in the two zips.

const fs = require("node:fs");
const { pathToFileURL } = require("node:url");

const COMPILE = `
import marshal, pathlib, site, sys
from importlib.util import MAGIC_NUMBER

import numpy, contourpy, dataclasses, fractions, html, json, random, traceback

HEADER = MAGIC_NUMBER + bytes(12)  # no flags, and no source to compare a date or a size with
PACKAGES = site.getsitepackages()[0]
STANDARD = next(path for path in sys.path if path.endswith(".zip"))

for module in list(sys.modules.values()):
    path = getattr(module, "__file__", None) or ""
    if not (path.endswith(".py") and hasattr(module.__loader__, "get_data")):
        continue
    # Python's own modules lose their docstrings, to be smaller. numpy.ma reads those of numpy.
    root, optimize = (PACKAGES, 0) if path.startswith(PACKAGES) else (STANDARD, 2)
    source = module.__loader__.get_data(path)
    code = compile(source, path, "exec", dont_inherit=True, optimize=optimize)
    target = pathlib.Path("/compiled", pathlib.Path(path).relative_to(root)).with_suffix(".pyc")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(HEADER + marshal.dumps(code))
`;

async function main() {
  const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
  const python = await loadPyodide({ indexURL: process.cwd(), env: { PYTHONHASHSEED: "0" } });
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  python.unpackArchive(new Uint8Array(fs.readFileSync("packages.zip")), "zip", { extractDir });
  fs.mkdirSync("compiled");
  python.mountNodeFS("/compiled", "compiled");
  python.runPython(COMPILE);
}

main();
