// Runs when a live box reaches the page, with `this` as the box's <style>.
const box = this.closest('.bayesinv-live');
if (!box || box.dataset.ready) return;
box.dataset.ready = true;

// Neighbouring stops are too close for a finger, so a touch screen gets buttons for one step.
function addSteps(slider, label) {
  for (const [way, sign, key] of [['lower', '−', 'ArrowLeft'], ['raise', '+', 'ArrowRight']]) {
    const onclick = () => slider.querySelector('.noUi-handle')?.dispatchEvent(new KeyboardEvent('keydown', { key }));
    const settings = { className: 'bayesinv-step', textContent: sign, ariaLabel: `${way} ${label}`, onclick };
    slider.append(Object.assign(document.createElement('button'), settings));
  }
}

// ipywidgets gives a slider's handle no name, and reports its place on the track as its value.
const name = () => {
  for (const slider of box.querySelectorAll('.bayesinv-slider')) {
    const [label, handle, field] = ['label', '.noUi-handle, .ui-slider-handle', 'input'].map(
      (part) => slider.querySelector(part));
    if (!label || !handle || !field) continue;
    handle.setAttribute('aria-label', label.textContent);
    handle.setAttribute('aria-valuetext', field.value);
    field.setAttribute('aria-label', 'type a value');
    if (!slider.querySelector('.bayesinv-step')) addSteps(slider, label.textContent);
  }
};
new MutationObserver(name).observe(box, { childList: true, subtree: true, attributeFilter: ['placeholder'] });
name();
box.addEventListener('dblclick', ({ target }) => target.matches('.bayesinv-readout input') && target.select());

// A kernel that is shut down, or busy, gives no sign. So watch for a move that gets no new frame.
let waiting, touched;
const expectFrame = () => {
  if (touched) waiting ??= setTimeout(() => box.classList.add('bayesinv-behind'), 2500);
};
for (const kind of ['pointerdown', 'keydown']) box.addEventListener(kind, () => { touched = true; }, true);
box.addEventListener('click', ({ target }) => {
  if (target.matches('.bayesinv-choice button:not(.mod-active), .bayesinv-controls .mod-primary')) expectFrame();
}, true);
new MutationObserver((changes) => {
  for (const { type, target, oldValue } of changes) {
    if (type === 'attributes' && oldValue !== target.ariaValueNow) expectFrame();
    if (type === 'childList' && target.closest('.bayesinv-view, .bayesinv-alert')) {
      waiting = clearTimeout(waiting);
      box.classList.remove('bayesinv-behind');
    }
  }
}).observe(box, { childList: true, subtree: true, attributeFilter: ['aria-valuenow'], attributeOldValue: true });

// ipywidgets keeps every key of a text field from JupyterLab, which must see Ctrl+S to save.
box.addEventListener('keydown', (event) => {
  if ((event.ctrlKey || event.metaKey) && event.keyCode === 83) event.stopPropagation = () => {};
}, true);

// Run All leaves JupyterLab at the foot of the chapter. The first box takes the reader back up,
// unless stopped.js has taken them to an error.
const page = box.closest('.jp-WindowedPanel-outer');
const cells = [...(page?.querySelectorAll('.jp-Cell') ?? [])];
const foot = cells.at(-1);
if (foot?.matches('.jp-MarkdownCell.jp-mod-active') && !cells.at(-2)?.contains(box) &&
    page.querySelector('.bayesinv-live') === box) {
  setTimeout(() => {
    const atFoot = foot.getBoundingClientRect().top < innerHeight;
    if (atFoot && !page.querySelector('.bayesinv-stopped')) page.scrollTo(0, 0);
  }, 600);
}

// A message over 10 MiB breaks Jupyter's socket, and the button with it, so the file must be
// stopped here. The button's <input> is not in the page, and can be caught only as it is clicked.
box.addEventListener('click', ({ target }) => {
  if (!target.closest('.widget-upload')) return;
  const warning = box.querySelector('.bayesinv-too-large');
  const guard = (event) => {
    const large = event.target.files[0]?.size > 1e7;
    warning.hidden = !large;
    if (large) event.stopImmediatePropagation();
  };
  HTMLInputElement.prototype.click = function () {
    this.addEventListener('change', guard, { capture: true, once: true });
    HTMLElement.prototype.click.call(this);
  };
  setTimeout(() => delete HTMLInputElement.prototype.click);
}, true);
box.addEventListener('input', () => box.querySelector('.bayesinv-too-large')?.toggleAttribute('hidden', true));
