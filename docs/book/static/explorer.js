// Each stop of a slider has a picture rendered at build time, fetched when the reader nears it.
document.addEventListener("input", ({ target: slider }) => {
  if (!slider.matches(".explorer input")) return;
  const figure = slider.closest(".explorer");
  const readings = JSON.parse(slider.dataset.readings);
  const stop = slider.valueAsNumber;
  const address = (n) => `${slider.dataset.folder}/${n}.webp`;
  const [shown, ...numbers] = readings[stop];

  figure.querySelector("img").src = address(stop);
  figure.querySelector("label b").textContent = shown;
  slider.setAttribute("aria-valuetext", shown);
  figure.querySelectorAll(".bayesinv-numbers > div > :last-child").forEach((cell, i) => {
    cell.textContent = numbers[i];
  });
  for (const next of [stop - 1, stop + 1]) {
    if (readings[next]) new Image().src = address(next);
  }
});
