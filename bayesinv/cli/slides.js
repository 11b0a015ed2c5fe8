// Turns Voila's page into slides. `plan.slides` gives each one's kind and the places of its cells.
function present(plan) {
  const TEXT_FIELD = 'textarea, input:not([type=checkbox], [type=radio])';
  const PAUSE = 2000;
  const slides = [];
  const asked = () => (location.hash === '#last' ? Infinity : parseInt(location.hash.slice(1)) || 1);
  const make = (tag, settings) => Object.assign(document.createElement(tag), settings);
  const counter = make('span');
  let place = asked();
  let typed = ''; // the digits of a slide's number
  let shownAt = Infinity;
  let typingUntil = 0;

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
    // Voila hides the slides until it has drawn their widgets.
    new ResizeObserver(() => {
      if (shownAt < Infinity || !root.offsetWidth) return;
      shownAt = performance.now();
      root.classList.add('shown');
      show();
    }).observe(root);
    new MutationObserver(() => choose(chosen())).observe(root, { childList: true, subtree: true });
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
    count();
    fit(slide);
    slide.focus({ preventScroll: true });
    choose(mainControl());
  }

  function count() {
    const end = place === slides.length && !plan.next ? ', the end' : '';
    counter.textContent = typed ? `Enter goes to slide ${typed}` : `${place} / ${slides.length}${end}`;
  }

  function turn(step, wholeChapter, ready) {
    const beyond = ready && !slides[place - 1 + step];
    const page = step > 0 ? plan.next : plan.before;
    if ((beyond || wholeChapter) && page) {
      location.href = `${page}${location.search}#${step < 0 && !wholeChapter ? 'last' : 1}`;
    } else if (ready) {
      place += step;
      show();
    }
  }

  // An explorer's sliders, choices and buttons. Those of a data box are not among them.
  function controls() {
    return [...slides[place - 1].querySelectorAll('.bayesinv-controls > *')];
  }

  function mainControl() {
    return controls().find((control) => control.matches('.bayesinv-slider')) ?? controls()[0];
  }

  // The control that has the keys.
  function chosen() {
    return controls().find((control) => control.matches('.chosen')) ?? mainControl();
  }

  function choose(control) {
    for (const other of controls()) other.classList.toggle('chosen', other === control);
  }

  function arrow(key) {
    const slide = slides[place - 1];
    const step = key === 'ArrowRight' || key === 'ArrowDown' ? 1 : -1;
    const neighbour = (all, one) => all[all.indexOf(one) + step];
    const control = chosen();
    if (slide.matches('.contents')) {
      neighbour([...slide.querySelectorAll('li a')], document.activeElement)?.focus();
    } else if (!control) {
      slide.focus();
    } else if (key === 'ArrowUp' || key === 'ArrowDown') {
      const next = neighbour(controls(), control) ?? control;
      (next.querySelector('.noUi-handle, .mod-active') ?? next).focus();
    } else if (control.matches('.bayesinv-slider')) {
      const handle = control.querySelector('.noUi-handle');
      handle?.focus();
      handle?.dispatchEvent(new KeyboardEvent('keydown', { key }));
    } else if (control.matches('.bayesinv-choice')) {
      const option = neighbour([...control.querySelectorAll('button')], control.querySelector('.mod-active'));
      option?.focus();
      option?.click();
    } else if (step > 0) {
      control.click();
    }
  }

  // A text field has the digits from a click or a Tab until its text is finished: after a paste,
  // or a pause in the typing. A pause after "tails," is only a wait for the number.
  function isTyping(target) {
    if (!target.matches(TEXT_FIELD)) return false;
    const awaited = /(^|[,;:=\t] *)$/.test(target.value);
    return Date.now() < typingUntil || awaited || target.selectionStart < target.selectionEnd;
  }

  // A clicker's third button sends B or a full stop. On a new line, a B begins a label.
  function blanksTheScreen(key, field) {
    return /^[b.]$/i.test(key) && !isTyping(field) && /\S$/.test(field.value);
  }

  // Capturing, so that no slider or text box gets the clicker's keys first.
  addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (!event.isTrusted || event.ctrlKey || event.altKey || event.metaKey) return;
    const number = typed;
    // A click made while the chapter loads would skip its question, even if it arrives late.
    const ready = event.timeStamp > shownAt;
    typed = '';
    if (key === 'PageDown' || key === 'PageUp') {
      turn(key === 'PageDown' ? 1 : -1, event.shiftKey, ready);
    } else if (/^\d$/.test(key) && !isTyping(target)) {
      typed = number + key;
      if (target.matches(`${TEXT_FIELD}, select`)) slides[place - 1].focus();
    } else if (key === 'Enter' && number) {
      place = Number(number);
      show();
    } else if (target.matches(TEXT_FIELD) && (key === 'Escape' || blanksTheScreen(key, target))) {
      slides[place - 1].focus();
    } else if (key.startsWith('Arrow') && !target.matches(/Up|Down/.test(key) ? 'textarea' : TEXT_FIELD)) {
      if (ready) arrow(key);
    } else {
      return count();
    }
    count();
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
  addEventListener('input', ({ data, inputType }) => {
    const pasted = data?.length > 1 || inputType?.startsWith('insertFrom');
    typingUntil = pasted ? 0 : Date.now() + PAUSE;
  }, true);
  addEventListener('pointerdown', ({ target }) => {
    if (target.matches(TEXT_FIELD)) typingUntil = Infinity;
  }, true);
  addEventListener('focusin', ({ target }) => {
    typingUntil = Infinity;
    const control = target.closest('.bayesinv-controls > *');
    if (control) choose(control);
  });
  // A paste needs no click first, and replaces the data.
  addEventListener('paste', () => {
    const data = slides[place - 1]?.querySelector('textarea');
    if (!data || document.activeElement.matches(TEXT_FIELD)) return;
    data.focus();
    data.select();
  }, true);
  addEventListener('hashchange', () => { place = asked(); show(); });
  addEventListener('resize', () => slides.forEach(fit));
  addEventListener('DOMContentLoaded', gather);
}
