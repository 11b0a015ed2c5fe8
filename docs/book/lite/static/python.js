// The kernel's worker takes this module for Pyodide's own. It adds the course's packages, so that
// no notebook needs an install cell, and tells page.js how far the download is.
const here = (name) => new URL(name, import.meta.url).href;
const tell = (news) => postMessage({ course: news });
const plainFetch = globalThis.fetch;
// Browsers refuse code of the wrong type, and some hosts do not know these two.
const TYPES = { mjs: 'text/javascript', wasm: 'application/wasm' };

let bytes = 0, total;

async function download(address, { integrity, ...options } = {}) {
  const response = await plainFetch(address, options);
  if (!response.ok) throw new Error(`status ${response.status}`);
  const chunks = [], reader = response.body.getReader();
  for (let part; !(part = await reader.read()).done;) {
    chunks.push(part.value);
    bytes += part.value.length;
    if (total) tell({ bytes, total });
  }
  const blob = new Blob(chunks, { type: TYPES[`${address}`.split('.').pop()] });
  // Asked to check a hash, fetch gives nothing until it has it all. So it checks the copy.
  const copy = URL.createObjectURL(blob);
  return plainFetch(copy, { integrity }).finally(() => URL.revokeObjectURL(copy));
}

async function load(options) {
  const fresh = { cache: 'no-cache' };
  const plan = await (await fetch(here('python.json'), fresh)).json();
  const indexURL = here(plan.pyodide);
  total = plan.bytes;
  const module = async (name) =>
    import(URL.createObjectURL(await (await fetch(indexURL + name)).blob()));
  const [real, engine, lacking] = await Promise.all([
    module('pyodide.mjs'), module('pyodide.asm.mjs'), fetch(here('packages.zip'), fresh),
  ]);
  const pyodide = await real.loadPyodide({
    ...options, indexURL, packages: plan.packages, createPyodideModule: engine.default,
  });
  const extractDir = pyodide.runPython('__import__("site").getsitepackages()[0]');
  pyodide.unpackArchive(await lacking.arrayBuffer(), 'zip', { extractDir });
  return pyodide;
}

export async function loadPyodide(options) {
  try {
    // Pyodide itself only logs a download that fails, and then hangs or goes on without it.
    const pyodide = await new Promise((resolve, reject) => {
      globalThis.fetch = (address, settings) => download(address, settings).catch((error) => {
        reject(Object.assign(error, { address: `${address}` }));
        throw error;
      });
      load(options).then(resolve, reject);
    });
    tell({ loaded: true });
    return pyodide;
  } catch (error) {
    tell({ failed: error.message, address: error.address });
    throw error;
  } finally {
    globalThis.fetch = plainFetch;
  }
}
