// Runs under a cell that has failed, with `this` as a <style> in its output.
// Run All makes the last cell the active one, and by then has cleared every output below.
const failed = this.closest('.jp-Cell');
const cells = [...(this.closest('.jp-Notebook')?.querySelectorAll('.jp-Cell') ?? [])];
if (!cells.at(-1)?.matches('.jp-mod-active') || cells.slice(-2).includes(failed)) return;

const message = document.createElement('div');
message.className = 'bayesinv-stopped';
message.setAttribute('role', 'alert');
message.style.cssText = 'border-left: 4px solid #b07a00; padding: 0.3em 0.8em';
message.textContent = 'Run All stopped at this cell, so the pictures below it are missing. ' +
  'When the error is mended, choose Run ▸ Run All Cells again.';
this.after(message);

// Pictures above may still be arriving, so hold the cell in view until the reader takes over.
const show = () => message.scrollIntoView({ block: 'center' });
const growth = new ResizeObserver(show);
growth.observe(failed.parentElement);
for (const kind of ['wheel', 'pointerdown', 'keydown']) {
  addEventListener(kind, () => growth.disconnect(), { capture: true, once: true, passive: true });
}
