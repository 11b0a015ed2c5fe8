// Runs the chapter as it opens, says how far that is, and keeps the reader's edits.
(() => {
  const WIDGET = 'application/vnd.jupyter.widget-view+json';
  const PATIENCE = 20000; // ms without a byte, before the line is said to be silent
  const path = new URLSearchParams(location.search).get('path') ?? '';
  const stem = path.match(/^((?:\d\d|[A-Z])-[a-z-]+)\.ipynb$/)?.[1];

  const bar = document.createElement('div');
  bar.id = 'course-bar';
  bar.innerHTML = `<p role="status"></p><button hidden></button><a>Book</a><progress></progress>`;
  const [words, button, book, meter] = bar.children;
  book.href = `../../${stem && !stem.startsWith('00') ? stem : 'index'}.html`;
  document.body.prepend(bar);

  function say(state, text, { share, offer, action } = {}) {
    if (document.body.dataset.course === 'failed') return; // the first cause is the true one
    document.body.dataset.course = state;
    words.role = state === 'failed' ? 'alert' : 'status';
    if (words.textContent !== text) words.textContent = text;
    if (share === undefined) meter.removeAttribute('value');
    else meter.value = share;
    Object.assign(button, { hidden: !offer, textContent: offer, onclick: action });
  }
  const again = { offer: 'Try again', action: () => location.reload() };
  const fail = (text) => say('failed', text, again);

  if (location.protocol === 'file:') {
    say('failed', 'A browser cannot run Python from a page opened as a file. Put this site on a ' +
      'web host, or run “python3 -m http.server” in its folder and open http://localhost:8000. ' +
      'The book itself works as it is.');
    return;
  }
  say('busy', 'Opening the chapter. Python loads next.');

  let silence, running = true, settle;
  function hear({ bytes, total, loaded, failed, address }) {
    clearTimeout(silence);
    if (address) {
      const { host, pathname } = new URL(address);
      fail(`Python could not be downloaded from ${host} (${pathname.split('/').pop()}: ` +
        `${failed}). Check your connection. You can still read the chapter.`);
    } else if (failed) {
      fail(`Python could not start in this browser (${failed}). You can still read the chapter.`);
    } else if (loaded && !running) {
      settle(); // after a restart
    } else if (loaded || bytes >= total) {
      say('busy', 'Python is downloaded, and is starting. This is the slowest step.');
    } else {
      const [done, all] = [bytes, total].map((size) => Math.round(size / 1e6));
      const share = bytes / total;
      say('busy', `Loading Python: ${done} of ${all} MB. You can read meanwhile.`, { share });
      silence = setTimeout(say, PATIENCE, 'busy',
        `Loading Python: ${done} of ${all} MB, but nothing has arrived for a while.`,
        { share, ...again });
    }
  }
  window.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      this.addEventListener('message', ({ data }) => data?.course && hear(data.course));
      this.addEventListener('error', ({ message }) => running && hear({ failed: message ?? 'no worker' }));
    }
  };

  const until = (find) => new Promise((resolve) => {
    const timer = setInterval(() => find() && (clearInterval(timer), resolve(find())), 50);
  });

  // A widget does not outlive the page, and would reopen as "model not found".
  function saveStills(contents) {
    const save = contents.save.bind(contents);
    contents.save = (name, file) => {
      for (const cell of (file?.type === 'notebook' && file.content?.cells) || []) {
        for (const output of cell.outputs ?? []) delete output.data?.[WIDGET];
      }
      return save(name, file);
    };
  }

  // Returns a function that saves now whatever is still to be saved.
  function keepEdits({ context, model }) {
    const text = () => JSON.stringify([...model.cells].map((cell) => cell.sharedModel.source));
    let saved = text(), timer, saving = Promise.resolve();
    const save = async () => {
      const now = text();
      if (now !== saved) await context.save();
      saved = now;
      if (text() === saved) model.dirty = false; // new outputs are no reason to hold a reader back
    };
    const flush = () => (saving = saving.then(save, save));
    model.contentChanged.connect(() => {
      timer ??= setTimeout(() => { timer = undefined; flush(); }, 300);
    });
    return flush;
  }

  // Jupyter would open each in a new tab, with a Python of its own, which a phone cannot afford.
  function followLinksHere(flush) {
    addEventListener('click', async (event) => {
      const link = event.target.closest?.('.jp-RenderedMarkdown a[href]');
      if (!link || link.origin !== location.origin || !link.pathname.endsWith('.ipynb')) return;
      event.stopImmediatePropagation();
      event.preventDefault();
      const address = `index.html?path=${link.pathname.split('/').pop()}${link.hash}`;
      if (event.ctrlKey || event.metaKey) return void open(address);
      await flush();
      location.assign(address);
    }, true);
  }

  // Unlike Run All, this leaves the reader's place alone, goes on past a cell that fails, and lets
  // the first sliders answer before the last cell is done.
  async function runCells({ content, sessionContext }) {
    const cells = content.widgets.filter((cell) => cell.model.type === 'code'), broken = [];
    for (const [done, cell] of cells.entries()) {
      if (cell.isDisposed) continue;
      if (done) say('busy', `Running the chapter: cell ${done + 1} of ${cells.length}.`, { share: done / cells.length });
      const reply = await cell.constructor.execute(cell, sessionContext);
      if (reply?.content.status === 'error') broken.push(cell);
    }
    return broken;
  }

  async function main() {
    const app = await until(() => window.jupyterapp);
    saveStills(app.serviceManager.contents);
    const panel = await until(() => app.shell.currentWidget?.sessionContext && app.shell.currentWidget);
    await panel.context.ready;
    const flush = keepEdits(panel);
    followLinksHere(flush);
    settle = () => say('ready', 'Ready. Your edits are kept in this browser.');
    await panel.sessionContext.ready;
    const broken = await runCells(panel);
    running = false;
    await flush();
    settle();
  }
  main().catch((error) => fail(`The chapter could not be run (${error.message ?? error}).`));
})();
