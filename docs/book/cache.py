"""Keep each chapter's frames in build/frames, since drawing them is most of a build."""

import json
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from docs.book import frames
from tools import chapters

CACHE = chapters.ROOT / "build" / "frames"


def _figures(chapter: Path) -> dict[int, str]:
    folder = CACHE / chapter.stem
    record = folder / "figures.json"
    if not record.exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        html = {
            index: frames.figure(explorer, CACHE.parent, f"frames/{chapter.stem}/{index}")
            for index, explorer in chapters.run(chapter).explorers.items()
        }
        record.write_text(json.dumps(html))
        print("drew", chapter.stem, flush=True)
    return {int(index): html for index, html in json.loads(record.read_text()).items()}


def figures(paths: Sequence[Path]) -> dict[Path, dict[int, str]]:
    """For each chapter, the HTML of its explorers, by the index of their cells."""
    with ProcessPoolExecutor(2) as pool:
        return dict(zip(paths, pool.map(_figures, paths), strict=True))


def publish(paths: Sequence[Path], site: Path) -> None:
    for chapter in paths:
        shutil.copytree(CACHE / chapter.stem, site / "frames" / chapter.stem)
