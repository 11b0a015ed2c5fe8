"""Page through slides by PageDown, and photograph each: ``python -m tools.slides DIR 6 7``."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from bayesinv.cli._lecture import find
from tools import browser
from tools.chapters import ROOT

SLIDE = ".slide:not([hidden])"
# Whatever has words or pixels, and would be cut by the screen or by a box around it.
_INSPECT = """async slide => {
  for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
  const room = slide.getBoundingClientRect(), cut = [];
  const parts = '*:not(mjx-math *, mjx-assistive-mml, mjx-assistive-mml *)';
  for (const part of slide.querySelectorAll(parts)) {
    const box = part.getBoundingClientRect();
    if (!box.width || !box.height) continue;
    const out = Math.max(-box.left, -box.top, box.right - room.right, box.bottom - room.bottom) > 1;
    const scrolls = getComputedStyle(part).overflow != 'visible' &&
      (part.scrollHeight > part.clientHeight + 2 || part.scrollWidth > part.clientWidth + 2);
    if (out || scrolls) cut.push(`${part.className}: ${part.innerText?.slice(0, 40)}`);
  }
  return {
    cut, scale: +slide.style.getPropertyValue('--fit'), kind: slide.classList[1],
    words: slide.lastElementChild.innerText,
    pictures: [...slide.querySelectorAll('img')].map(image => image.clientHeight / innerHeight),
  };
}"""


def wait_until_shown(page: Page) -> None:
    """Wait for the chapter to run, its formulas to be set and its widgets to arrive."""
    page.locator(f".shown {SLIDE}").wait_for()
    page.wait_for_function(
        """!document.querySelector('.slide script[type$="cell-output+json"]')
        && ![...document.querySelectorAll('.slide')].some(s => /Loading widget/.test(s.textContent))
        && ![...document.querySelectorAll('.bayesinv-slider')].some(
            slider => !slider.querySelector('.noUi-handle[aria-label]'))""",
        polling=200,
    )
    page.wait_for_load_state("networkidle")


def inspect(page: Page) -> dict[str, Any]:
    return dict(page.locator(SLIDE).evaluate(_INSPECT))


def chapter(page: Page) -> Iterator[int]:
    """Yield at each slide of the chapter on the screen, and stop on its last."""
    wait_until_shown(page)
    for number in range(1, page.locator(".slide").count() + 1):
        if number > 1:
            page.keyboard.press("PageDown")
        yield number


def main(folder: Path, names: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [str(find(name, ROOT / "notebooks")) for name in names]
    with (
        tempfile.TemporaryDirectory() as home,
        browser.chromium() as chromium,
        browser.serve(["present", *paths], Path(home)) as address,
    ):
        page, _ = browser.offline_page(chromium)
        page.goto(address)
        for name in names:
            for number in chapter(page):
                found = inspect(page)
                page.screenshot(path=folder / f"{name}-{number:02}.png")
                print(f"{name}, slide {number}: type at {found['scale']:.0%}", *found["cut"])
            if name != names[-1]:
                with page.expect_navigation():
                    page.keyboard.press("PageDown")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
