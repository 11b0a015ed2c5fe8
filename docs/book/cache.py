"""Keep each chapter's frames in build/frames, since drawing them is most of a build."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat

from docs.book import figure, frames, stops
from tools import chapters

CACHE = chapters.ROOT / "build" / "frames"


def _key(chapter: Path) -> str:
    """A digest of all that a chapter's frames depend on. Of its prose, only the numbers count."""
    cells = nbformat.read(chapter, as_version=4).cells
    code = [(i, cell.source) for i, cell in enumerate(cells) if cell.cell_type == "code"]
    named = [sorted(stops.named(cells, i)) for i, source in code if "@explore(" in source]
    files = sorted((chapters.ROOT / "bayesinv").rglob("*.py"))
    files += [Path(str(module.__file__)) for module in (frames, stops)]
    inputs = [code, named, [file.read_bytes() for file in files], version("matplotlib")]
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def _draw(chapter: Path) -> None:
    folder, key, pictures = CACHE / chapter.stem, _key(chapter), {}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    ran = chapters.run(chapter)
    for index, explorer in ran.explorers.items():
        chosen = stops.choose(explorer.controls, stops.named(ran.notebook.cells, index))
        drawn = frames.draw(explorer, chosen, folder / str(index))
        pictures[index] = stops.describe(explorer, chosen) | drawn
    (folder / "record.json").write_text(json.dumps({"key": key, "pictures": pictures}))
    print("Drew the frames of", chapter.stem, flush=True)


def _record(chapter: Path) -> dict[str, Any]:
    path = CACHE / chapter.stem / "record.json"
    return json.loads(path.read_text()) if path.exists() else {}


def figures(paths: Sequence[Path]) -> dict[Path, dict[int, str]]:
    """For each chapter, the HTML of its explorers, by the index of their cells."""
    stale = [chapter for chapter in paths if _record(chapter).get("key") != _key(chapter)]
    with ProcessPoolExecutor() as pool:
        list(pool.map(_draw, stale))
    return {
        chapter: {
            int(index): figure.html(picture, f"frames/{chapter.stem}/{index}")
            for index, picture in _record(chapter)["pictures"].items()
        }
        for chapter in paths
    }


def publish(paths: Sequence[Path], site: Path) -> None:
    for chapter in paths:
        target = site / "frames" / chapter.stem
        shutil.copytree(CACHE / chapter.stem, target, ignore=shutil.ignore_patterns("*.json"))
