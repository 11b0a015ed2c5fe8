// Runs when a data box reaches the page, with `this` as its <style>.
// A click on a number in the preview adds it to the field for columns or skipped lines, or removes it.
const box = this.closest('.bayesinv-box');
if (!box || box.dataset.picks) return;
box.dataset.picks = true;
box.addEventListener('click', ({ target }) => {
  if (!target.dataset.field) return;
  const input = box.querySelector(`.bayesinv-field-${target.dataset.field} input`);
  const [, sheet = '', list] = input.value.match(/^(.*!)?(.*)$/);
  const picked = new Set(/^[\d, ]*$/.test(list) ? list.match(/\d+/g) : []);
  if (!picked.delete(target.textContent)) picked.add(target.textContent);
  input.value = sheet + [...picked].sort((a, b) => a - b).join(', ');
  input.dispatchEvent(new Event('input', { bubbles: true }));
});
