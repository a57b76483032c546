// Python, off the page's thread. python.js starts it, and calls its functions.
//
//   in:   { id, name, values }      out:  { id, result } or { id, error }
//   and while it starts: { progress }, from 0 to 1, or { error }

const PYTHON = new URL("../python/", import.meta.url);
const HOST = `
import json
from importlib import import_module

def call(name, values):
    module, _, function = name.rpartition(".")
    return json.dumps(getattr(import_module(module), function)(*json.loads(values)))

call
`;

const fail = (error) => postMessage({ error: String(error) });

const get = (name, cache) => fetch(new URL(name, PYTHON), { cache });

// A file's name changes with its content, so a copy in the browser's cache is always good.
async function download({ name, size }, onBytes, cache = "force-cache") {
  const counter = new TransformStream({
    transform(chunk, stream) {
      onBytes(chunk.length);
      stream.enqueue(chunk);
    },
  });
  const bytes = await new Response((await get(name, cache)).body.pipeThrough(counter)).arrayBuffer();
  if (bytes.byteLength === size) return bytes;
  // Unless it is something else, such as an error page or a network's log-in page.
  if (cache !== "reload") return download({ name, size }, onBytes, "reload");
  throw new Error(`${name} is missing or damaged`);
}

// Returns a function to call with the size of each piece that arrives.
function progressUpTo(total) {
  let received = 0;
  let reported = 0;
  return (count) => {
    received += count;
    const percent = Math.min(100, Math.floor((100 * received) / total));
    if (percent <= reported) return;
    reported = percent;
    postMessage({ progress: percent / 100 });
  };
}

async function unzipped(downloading, headers) {
  const stream = new Blob([await downloading]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("gzip")), { headers });
}

// Pyodide has no option for taking its WebAssembly from us: it fetches that by name, uncompressed.
// And if that or the standard library fails, it waits for ever. So until it has loaded, `fetch`
// gives it our two downloads, and a failure of WebAssembly is reported.
async function loadPython(indexURL, wasm, stdlib) {
  const ours = {
    [`${indexURL}pyodide.asm.wasm`]: () => unzipped(wasm, { "Content-Type": "application/wasm" }),
    [`${indexURL}python_stdlib.zip`]: () => unzipped(stdlib),
  };
  const never = () => new Promise(() => {}); // start() reports a download that failed
  const realFetch = self.fetch.bind(self);
  const realInstantiate = WebAssembly.instantiateStreaming;
  self.fetch = (address, options) => (address in ours ? ours[address]().catch(never) : realFetch(address, options));
  WebAssembly.instantiateStreaming = (...given) => realInstantiate(...given).catch(fail);
  try {
    const [{ loadPyodide }, core] = await Promise.all([import(`${indexURL}pyodide.js`), import(`${indexURL}pyodide.asm.js`)]);
    return await loadPyodide({ indexURL, createPyodideModule: core.default });
  } finally {
    self.fetch = realFetch;
    WebAssembly.instantiateStreaming = realInstantiate;
  }
}

async function start() {
  const { folder, files } = await (await get("files.json", "no-cache")).json();
  const wanted = ["wasm", "stdlib", "packages", "library"].map((role) => files[role]);
  const onBytes = progressUpTo(wanted.reduce((sum, file) => sum + file.size, 0));
  const [wasm, stdlib, packages, library] = wanted.map((file) => download(file, onBytes));

  const loading = loadPython(new URL(folder, PYTHON).href, wasm, stdlib);
  const archives = [unzipped(packages).then((response) => response.arrayBuffer()), library];
  const [python, zips] = await Promise.all([loading, Promise.all(archives), wasm, stdlib]);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const zip of zips) python.unpackArchive(zip, "zip", { extractDir });
  // Few visits need the real data sets, so they are fetched only when Python reads them.
  const datasets = new URL(files.datasets.name, PYTHON).href;
  python.FS.createLazyFile(`${extractDir}/margin_lib`, "datasets.npz", datasets, true, false);
  return python.runPython(HOST);
}

const started = start().catch(fail);

onmessage = async ({ data: { id, name, values } }) => {
  const call = await started;
  if (!call) return;
  try {
    postMessage({ id, result: call(name, JSON.stringify(values)) });
  } catch (error) {
    postMessage({ id, error: String(error) });
  }
};
