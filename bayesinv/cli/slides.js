// Turns Voila's page into slides. `plan.slides` gives each one's kind and the places of its cells.
function present(plan) {
  const slides = [];
  const asked = () => (location.hash === '#last' ? Infinity : parseInt(location.hash.slice(1)) || 1);
  const make = (tag, settings) => Object.assign(document.createElement(tag), settings);
  const counter = make('span');
  let place = asked();
  let typed = '';

  // The token has done its work, and the address is on show to a room.
  const address = new URL(location);
  address.searchParams.delete('token');
  history.replaceState(null, '', address);

  // Voila stops a chapter's kernel on leaving it, but only if this cookie is there to be echoed.
  if (!/\b_xsrf=/.test(document.cookie)) {
    const secret = [...crypto.getRandomValues(new Uint32Array(4))].join('');
    document.cookie = `_xsrf=${secret}; path=/; samesite=strict`;
  }

  function gather() {
    // The first two cells are the set-up.
    const cells = [...document.querySelectorAll('#rendered_cells [cell-index]')].slice(2);
    const root = document.getElementById('rendered_cells');
    const groups = plan.slides.map(([kind, places]) => [kind, places.map((i) => cells[i])]);
    const shown = new Set(groups.flatMap(([, group]) => group));
    const failed = (cell) => /"output_type": "error"|vnd.jupyter.stderr/.test(cell.innerHTML);
    groups.splice(1, 0, ...cells.filter((c) => !shown.has(c) && failed(c)).map((c) => ['plain', [c]]));
    for (const [kind, group] of groups) {
      const parts = group.filter((cell) => cell && !cell.querySelector('.jp-mod-noOutputs'));
      // A heading is dropped with the code under it, if that turned out to show nothing.
      const headed = kind !== 'title' && group.length > 1 && parts[0]?.querySelector('h2');
      if (parts.length <= (headed ? 1 : 0)) continue;
      const slide = make('section', { className: `slide ${kind}`, hidden: true, tabIndex: -1 });
      const body = make('div', { className: 'slide-body' });
      body.append(...parts.slice(headed ? 1 : 0));
      slide.append(...(headed ? [parts[0]] : []), body);
      new ResizeObserver(() => requestAnimationFrame(() => fit(slide))).observe(body);
      slide.addEventListener('load', () => slide.matches('.picture') || fit(slide), true);
      slides.push(root.appendChild(slide));
    }
    const footer = make('footer', { id: 'place' });
    const contents = make('a', { href: 'contents.ipynb', textContent: 'Contents', tabIndex: -1 });
    footer.append(make('span', { textContent: plan.file }), counter, contents);
    if (plan.file) root.append(footer);
    show();
  }

  // A picture takes the room that the words leave. The type shrinks only if that is too little.
  function fit(slide) {
    if (slide.hidden || !slide.clientHeight) return;
    const body = slide.lastElementChild;
    const pictures = slide.querySelectorAll('img').length;
    slide.classList.toggle('picture', pictures > 0);
    slide.style.setProperty('--room', '0px');
    let room = 0;
    for (let scale = 1; scale > 0.3; scale -= 0.05) {
      slide.style.setProperty('--fit', scale.toFixed(2));
      const used = [...slide.children].reduce((sum, part) => sum + part.offsetHeight, 0);
      room = 0.97 * slide.clientHeight - used;
      const wide = [...slide.querySelectorAll('mjx-math, table, pre')].some(
        (part) => Math.max(part.scrollWidth, part.offsetWidth) > body.clientWidth + 1);
      if (!wide && room >= (pictures ? 0.5 * slide.clientHeight : 0)) break;
    }
    slide.style.setProperty('--room', `${Math.floor(room / (pictures || 1))}px`);
  }

  function show() {
    place = Math.max(1, Math.min(place, slides.length || Infinity));
    if (isFinite(place)) history.replaceState(null, '', `#${place}`);
    const slide = slides[place - 1];
    if (!slide) return; // the chapter is still running
    slides.forEach((other) => { other.hidden = other !== slide; });
    const end = place === slides.length && !plan.next ? ', the end' : '';
    counter.textContent = `${place} / ${slides.length}${end}`;
    fit(slide);
    const data = slide.querySelector('textarea');
    (data ?? slide).focus({ preventScroll: true });
    data?.select();
  }

  function turn(step, wholeChapter) {
    const beyond = slides.length && !slides[place - 1 + step];
    const page = step > 0 ? plan.next : plan.before;
    if ((beyond || wholeChapter) && page) {
      location.href = `${page}${location.search}#${step < 0 && !wholeChapter ? 'last' : 1}`;
    } else {
      place += step;
      show();
    }
  }

  function arrow(key) {
    const slide = slides[place - 1];
    const step = key === 'ArrowRight' || key === 'ArrowUp' ? 1 : -1;
    const handle = slide?.querySelector('.noUi-handle');
    const options = [...(slide?.querySelector('.bayesinv-choice')?.querySelectorAll('button') ?? [])];
    if (handle) {
      handle.focus();
      handle.dispatchEvent(new KeyboardEvent('keydown', { key }));
    } else if (options.length) {
      options[options.findIndex((option) => option.matches('.mod-active')) + step]?.click();
    } else if (slide?.matches('.contents')) {
      const links = [...slide.querySelectorAll('li a')];
      links[links.indexOf(document.activeElement) + (/Down|Right/.test(key) ? 1 : -1)]?.focus();
    }
  }

  // Capturing, so that no slider or text box gets the clicker's keys first.
  addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (!event.isTrusted || event.ctrlKey || event.altKey || event.metaKey) return;
    const writing = target.matches('input, textarea, select');
    const number = typed;
    typed = !writing && /^\d$/.test(key) ? typed + key : '';
    if (key === 'PageDown' || key === 'PageUp') {
      turn(key === 'PageDown' ? 1 : -1, event.shiftKey);
    } else if (key === 'Enter' && number) {
      place = Number(number);
      show();
    } else if (key.startsWith('Arrow') && !writing && !target.matches('.noUi-handle')) {
      arrow(key);
    } else {
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
  addEventListener('hashchange', () => { place = asked(); show(); });
  addEventListener('resize', () => slides.forEach(fit));
  addEventListener('DOMContentLoaded', gather);
}
