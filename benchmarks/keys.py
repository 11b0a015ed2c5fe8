"""From a key press to the new picture, in JupyterLab and Chromium."""

import statistics
import tempfile
from pathlib import Path
from typing import Any

import nbformat

from benchmarks.maths import versus
from tools import browser
from tools.chapters import CHAPTERS, ROOT

BASELINE = """
from bayesinv.teaching import Explorer, Slider, Steps
from benchmarks import baseline
live = [x for x in globals().values() if isinstance(x, Explorer) and x.controls]
live = [x for x in live if isinstance(x.controls[x.main], Slider | Steps)]
_ = baseline.interact(live[0])
"""
STOPWATCH = """handle => {
  const cell = handle.closest('.jp-Cell');
  window.lap = new Promise(done => handle.addEventListener('keydown', press =>
    cell.addEventListener('load', () => done(performance.now() - press.timeStamp),
                          {capture: true, once: true}), {capture: true, once: true}));
}"""


def _press(page: Any, handle: Any, key: str) -> float:
    handle.focus()
    page.wait_for_timeout(500)  # the scroll to the slider is no part of the key press
    handle.evaluate(STOPWATCH)
    page.keyboard.press(key)
    return page.evaluate("window.lap")


def _measure(page: Any) -> list[float]:
    """Medians for the chapter's first slider and for its copy under `interact`, taken in turn."""
    handles = [
        page.locator(f"{box} .noUi-handle").first for box in (".bayesinv-live", ".widget-interact")
    ]
    page.locator(".widget-interact img").wait_for()
    now, last = (float(handles[0].get_attribute(f"aria-value{x}")) for x in ("now", "max"))
    keys = ["ArrowRight", "ArrowLeft"][:: 1 if now < last else -1] * 4
    laps = [[_press(page, handle, key) for handle in handles] for key in keys]
    return [statistics.median(column) for column in zip(*laps, strict=True)]


def report() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        home = Path(folder)
        for chapter in CHAPTERS:
            notebook = nbformat.read(chapter, as_version=4)
            notebook.cells.append(nbformat.v4.new_code_cell(BASELINE))
            nbformat.write(notebook, home / chapter.name)
        with browser.serve(["lab"], home, {"PYTHONPATH": str(ROOT)}) as address:
            for chapter in CHAPTERS:
                page, _ = browser.offline_page(chromium, 1400, 900)
                browser.open_in_lab(page, address, chapter.name)
                browser.run_all(page)
                rows.append(_measure(page))
                print(
                    f"{chapter.stem}: {rows[-1][0]:.0f} ms against {rows[-1][1]:.0f} ms", flush=True
                )
                browser.stop_kernels(page)
                page.close()
    ours, plain = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
    print(f"{len(rows)} chapters:", versus(ours, plain, target=3))
