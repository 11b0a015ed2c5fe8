"""From a key press to the new picture, in JupyterLab and Chromium."""

import statistics
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import expect

from benchmarks.maths import versus
from tools import browser
from tools.chapters import ROOT, WITH_EXPLORERS

BASELINE = """
from bayesinv.teaching import Explorer, Slider, Steps
from benchmarks import baseline
for _explorer in [x for x in globals().values() if isinstance(x, Explorer)]:
    for _name, _control in _explorer.controls.items():
        if isinstance(_control, Slider | Steps):
            baseline.interact(_explorer, _name)
"""
STOPWATCH = """handle => {
  const cell = handle.closest('.jp-Cell');
  window.lap = new Promise(done => handle.addEventListener('keydown', press =>
    cell.addEventListener('load', () => done(performance.now() - press.timeStamp),
                          {capture: true, once: true}), {capture: true, once: true}));
}"""


def _time(page: Any, handle: Any) -> float:
    """The median of three presses towards the farther end, which turn back only on reaching it."""

    def room() -> dict[str, float]:
        low, now, high = (
            float(handle.get_attribute(f"aria-value{x}")) for x in ("min", "now", "max")
        )
        return {"ArrowLeft": now - low, "ArrowRight": high - now}

    handle.focus()
    page.wait_for_timeout(300)  # the scroll to the slider is no part of the key press
    key, laps = None, []
    for _ in range(3):
        ways = room()
        key = key if ways.get(key) else max(ways, key=ways.get)
        page.wait_for_timeout(100)
        handle.evaluate(STOPWATCH)
        page.keyboard.press(key)
        laps.append(page.evaluate("window.lap"))
    return statistics.median(laps)


def _measure(page: Any) -> list[list[float]]:
    """The times of each slider and of its copy under `interact`, taken in turn."""
    ours, plain = (
        page.locator(f".{box} .noUi-handle") for box in ("bayesinv-live", "widget-interact")
    )
    expect(page.locator(".widget-interact img")).to_have_count(ours.count(), timeout=60_000)
    pairs = zip(ours.all(), plain.all(), strict=True)
    return [[_time(page, handle) for handle in pair] for pair in pairs]


def _means(rows: list[list[float]]) -> list[float]:
    return [statistics.geometric_mean(column) for column in zip(*rows, strict=True)]


def report() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        home = Path(folder)
        for chapter in WITH_EXPLORERS:
            notebook = nbformat.read(chapter, as_version=4)
            notebook.cells.append(nbformat.v4.new_code_cell(BASELINE))
            nbformat.write(notebook, home / chapter.name)
        with browser.serve(["lab"], home, {"PYTHONPATH": str(ROOT)}) as address:
            for chapter in WITH_EXPLORERS:
                page, _ = browser.offline_page(chromium, 1400, 900)
                browser.open_in_lab(page, address, chapter.name)
                browser.run_all(page)
                rows += (found := _measure(page))
                ours, plain = _means(found)
                print(f"{chapter.stem}: {ours:.0f} ms against {plain:.0f} ms", flush=True)
                browser.stop_kernels(page)
                page.close()
    print(f"{len(rows)} sliders:", versus(*_means(rows), target=6))
