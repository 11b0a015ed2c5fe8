"""Keep each chapter's frames in build/frames, since drawing them is most of a build."""

import hashlib
import json
import math
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat

from docs.book import figure, frames, stops
from tools import chapters


def _folder(chapter: Path, draft: bool) -> Path:
    return chapters.ROOT / "build" / ("draft-frames" if draft else "frames") / chapter.stem


def _key(chapter: Path) -> str:
    """A digest of all that a chapter's frames depend on. Of its prose, only the numbers count."""
    cells = nbformat.read(chapter, as_version=4).cells
    code = [(i, cell.source) for i, cell in enumerate(cells) if cell.cell_type == "code"]
    named = [sorted(stops.named(cells, i)) for i, source in code if "@explore(" in source]
    files = sorted((chapters.ROOT / "bayesinv").rglob("*.py"))
    files += [Path(str(module.__file__)) for module in (frames, stops)]
    inputs = [code, named, [file.read_bytes() for file in files], version("matplotlib")]
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def _draw(chapter: Path, draft: bool) -> None:
    folder, key, pictures = _folder(chapter, draft), _key(chapter), {}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    ran = chapters.run(chapter)
    for index, explorer in ran.explorers.items():
        published = stops.choose(explorer.controls, stops.named(ran.notebook.cells, index))
        chosen = stops.few(explorer.controls, published) if draft else published
        drawn = frames.draw(explorer, chosen, folder / str(index))
        pictures[index] = stops.describe(explorer, chosen) | drawn
        pictures[index]["published_frames"] = math.prod(map(len, published.values()))
    (folder / "record.json").write_text(json.dumps({"key": key, "pictures": pictures}))
    print("Drew the frames of", chapter.stem, flush=True)


def record(chapter: Path, draft: bool) -> dict[str, Any]:
    """What was last drawn for the chapter, if anything."""
    path = _folder(chapter, draft) / "record.json"
    return json.loads(path.read_text()) if path.exists() else {}


def figures(paths: Sequence[Path], draft: bool) -> dict[Path, dict[int, str]]:
    """For each chapter, the HTML of its explorers, by the index of their cells."""
    stale = [chapter for chapter in paths if record(chapter, draft).get("key") != _key(chapter)]
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(_draw, draft=draft), stale))
    return {
        chapter: {
            int(index): figure.html(picture, f"frames/{chapter.stem}/{index}")
            for index, picture in record(chapter, draft)["pictures"].items()
        }
        for chapter in paths
    }


def publish(paths: Sequence[Path], site: Path, draft: bool) -> None:
    for chapter in paths:
        target = site / "frames" / chapter.stem
        shutil.copytree(_folder(chapter, draft), target, ignore=shutil.ignore_patterns("*.json"))
