// Runs the chapter as it opens, says how far that is, and keeps the reader's edits.
(() => {
  const WIDGET = 'application/vnd.jupyter.widget-view+json';
  const PATIENCE = 30000; // ms without a byte, before the line is said to be silent
  const STEPS = { core: 'Python itself', numpy: 'NumPy', 'scipy.stats': 'SciPy', kernel: 'Jupyter and Matplotlib' };
  const path = new URLSearchParams(location.search).get('path') ?? '';

  // The bar. The body's data-course is "busy", "ready" or "failed".
  const bar = document.createElement('div');
  bar.id = 'course-bar';
  bar.innerHTML = '<p role="status"></p><button hidden></button><a>Book</a><progress></progress>';
  const [words, button, book, meter] = bar.children;
  const bookPage = (name) => `../../${name.startsWith('00') ? 'index' : name.replace('.ipynb', '')}.html`;
  book.href = bookPage(/^(\d\d|[A-Z])-[a-z-]+\.ipynb$/.test(path) ? path : 'index');
  document.body.prepend(bar);
  new ResizeObserver(() => {
    document.body.style.setProperty('--course-bar', `${bar.offsetHeight}px`);
    dispatchEvent(new Event('resize'));
  }).observe(bar);

  const state = document.body.dataset;
  let silence;
  function say(now, text, { share = 0, offer, action } = {}) {
    if (state.course === 'failed') return; // the first cause is the true one
    clearTimeout(silence);
    state.course = now;
    words.role = now === 'failed' ? 'alert' : 'status';
    // A screen reader would never catch up with every megabyte and cell.
    words.ariaLive = now === 'busy' && text.slice(0, 9) === words.textContent.slice(0, 9) ? 'off' : null;
    words.textContent = text;
    meter.value = share;
    Object.assign(button, { hidden: !offer, textContent: offer, onclick: action });
  }
  const again = { offer: 'Try again', action: () => location.reload() };
  const fail = (text) => say('failed', text, again);
  function downloading(text, share) {
    say('busy', `${text}.`, { share });
    silence = setTimeout(say, PATIENCE, 'busy', `${text}. The line is slow or down.`, { share, ...again });
  }

  if (location.protocol === 'file:') {
    return say('failed', 'A browser cannot run Python from a page that is opened as a file. Put ' +
      'the site on a web host, or run “python3 -m http.server” in its folder and open ' +
      'http://localhost:8000. The book itself works as it is.');
  }
  downloading('Opening the chapter, and then loading Python', 0);

  // What python.js reports from the kernel's worker. A restart makes a new worker.
  let workers = 0, started = 0, restarted;
  function hear({ bytes, total, starting, failed, address }) {
    const reading = 'You can still read the chapter.';
    if (starting === 'kernel') started = workers;
    if (address) {
      const { host, pathname } = new URL(address);
      fail(`Python could not be downloaded from ${host} (${pathname.split('/').pop()}: ${failed}). ` +
        `Check your connection. ${reading}`);
    } else if (failed) {
      fail(`Python could not start in this browser (${failed.trim().split('\n').pop()}). ${reading}`);
    } else if (bytes < 0.98 * total) {
      const [done, all] = [bytes, total].map((size) => Math.round(size / 1e6));
      downloading(`Loading Python: ${done} of ${all} MB`, bytes / total);
    } else if (starting === 'kernel' && workers > 1) {
      restarted();
    } else {
      const names = Object.keys(STEPS), done = names.indexOf(starting ?? 'core');
      say('busy', `Starting Python, step ${done + 1} of ${names.length}: ${STEPS[names[done]]}.`,
        { share: (done + 0.5) / names.length });
    }
  }
  // Where a host isolates its pages, the kernel takes another kind of worker, whose calls can fail.
  Object.defineProperty(window, 'crossOriginIsolated', { value: false });
  window.Worker = class extends Worker {
    constructor(address, options) {
      super(address, options);
      if (!`${address}`.includes('/pyodide-kernel-extension/')) return;
      if (workers++) state.course = 'busy';
      this.addEventListener('message', ({ data }) => data?.course && hear(data.course));
      // An error without a message is a script that did not arrive.
      this.addEventListener('error', ({ message }) => message || hear({ failed: 'no answer', address: `${address}` }));
    }
  };

  const until = (find) => new Promise((resolve) => {
    const timer = setInterval(() => find() && (clearInterval(timer), resolve(find())), 50);
  });

  // A widget does not outlive the page, and would reopen as "model not found". As in
  // bayesinv/cli/_server.py, only the outputs that the package has marked lose theirs.
  function saveStills(contents) {
    const save = contents.save.bind(contents);
    contents.save = (name, file) => {
      for (const cell of (file?.type === 'notebook' && file.content?.cells) || []) {
        for (const output of cell.outputs ?? []) if (output.metadata?.bayesinv) delete output.data[WIDGET];
      }
      return save(name, file);
    };
  }

  const written = (cells) => JSON.stringify(cells.map((cell) => [cell.cell_type, [cell.source].flat().join('')]));
  const onScreen = ({ model }) => written([...model.cells].map((cell) => cell.sharedModel));

  // Returns a function that saves at once whatever is still to be saved.
  function keepEdits(panel, afterwards) {
    let saved = onScreen(panel), timer, saving = Promise.resolve();
    async function save() {
      const now = onScreen(panel);
      if (now === saved) return;
      await panel.context.save();
      saved = now;
      afterwards();
    }
    const flush = () => (saving = saving.then(save).catch(console.error)); // Jupyter shows the cause
    panel.model.contentChanged.connect(() => {
      timer ??= setTimeout(() => { timer = undefined; flush(); }, 200);
    });
    addEventListener('beforeunload', (event) => onScreen(panel) !== saved && event.preventDefault());
    return flush;
  }

  // Jupyter would open each in a new tab, with a Python of its own, which a phone cannot afford.
  function followLinksHere(flush) {
    addEventListener('click', async (event) => {
      const link = event.target.closest?.('.jp-RenderedMarkdown a[href]');
      if (link?.origin !== location.origin || !link.pathname.endsWith('.ipynb')) return;
      event.stopImmediatePropagation();
      event.preventDefault();
      const address = `index.html?path=${link.pathname.split('/').pop()}${link.hash}`;
      if (event.ctrlKey || event.metaKey) return void open(address);
      await flush();
      location.assign(address);
    }, true);
  }

  // On a slow device a long call shows a progress bar, which leaves a blank red line behind.
  function dropProgress(outputs) {
    for (const [index, { name, text }] of [...outputs.toJSON().entries()].reverse()) {
      if (name === 'stderr' && /^(\s|bayesinv, .*)*$/.test([text].flat().join(''))) outputs.remove(index);
    }
  }

  // Unlike Run All, this leaves the reader's place alone, goes on past a cell that fails, and lets
  // the first sliders answer before the last cell is done. A restart ends it.
  async function runCells({ content, sessionContext }) {
    const cells = content.widgets.filter((cell) => cell.model.type === 'code');
    const worker = await until(() => started); // until then, every cell keeps its still
    for (const [done, cell] of cells.entries()) {
      if (workers !== worker || state.course === 'failed') return false;
      // The first cell waits for the last step of the start.
      if (done || worker > 1) say('busy', `Running the chapter: cell ${done + 1} of ${cells.length}.`, { share: done / cells.length });
      // This is refused if the reader runs or deletes the same cell meanwhile.
      await cell.constructor.execute(cell, sessionContext).catch(console.warn);
      if (!cell.isDisposed) dropProgress(cell.model.outputs);
    }
    return workers === worker;
  }

  async function main() {
    const app = await until(() => window.jupyterapp);
    const { contents } = app.serviceManager;
    saveStills(contents);
    await app.started;
    if (!path || !await contents.get(path).catch(() => null)) {
      return say('failed', `There is no notebook “${path}” here. The book lists the chapters.`);
    }
    const panel = await until(() => app.shell.currentWidget?.sessionContext && app.shell.currentWidget);
    await panel.context.ready;
    const published = await fetch(`../files/${path}`, { cache: 'no-cache' })
      .then(async (reply) => written((await reply.json()).cells)).catch(() => null);

    async function discard() {
      if (!confirm('Discard your edits to this chapter, and open it as it is published?')) return;
      await flush();
      await contents.delete(path);
      location.reload();
    }
    function ready() {
      const broken = panel.content.widgets.find(({ model }) => model.type === 'code' &&
        model.outputs.toJSON().some((output) => output.output_type === 'error'));
      if (broken) {
        const action = () => broken.node.scrollIntoView({ block: 'center' });
        return say('ready', 'Ready, but a cell ended in an error.', { offer: 'Show it', action });
      }
      const edited = published && onScreen(panel) !== published;
      say('ready', 'Ready. Your edits are kept in this browser.', edited ? { offer: 'Discard them', action: discard } : {});
    }
    const refresh = () => words.textContent.startsWith('Ready') && ready();
    const run = async () => await runCells(panel) && ready();
    restarted = () => say('ready', 'Python has restarted.', { offer: 'Run the chapter', action: run });

    const flush = keepEdits(panel, refresh);
    followLinksHere(flush);
    panel.sessionContext.statusChanged.connect((_, status) => status === 'idle' && refresh());
    panel.sessionContext.iopubMessage.connect((_, { header }) =>
      header.msg_type === 'execute_input' && state.course === 'ready' && ready());
    if (location.hash) panel.revealed.then(() => panel.setFragment(location.hash));
    await panel.sessionContext.ready;
    await run();
  }
  main().catch((error) => fail(`The chapter could not be run (${error.message ?? error}).`));
})();
