"""A student's copy of any released notebook still runs, and still makes slides."""

import shutil
import subprocess

import pytest

from bayesinv.cli._slides import Deck
from tools import chapters

RELEASE = "e18f382"


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=chapters.ROOT, capture_output=True).stdout


NOTEBOOKS = shutil.which("git") and git("ls-tree", "--name-only", RELEASE, "notebooks/").split()


@pytest.mark.skipif(not NOTEBOOKS, reason="needs a clone with its history")
@pytest.mark.parametrize("name", [name.decode() for name in NOTEBOOKS or [b""]])
def test_it_runs_with_the_same_captions_and_presents(name, tmp_path):
    (path := tmp_path / "copy.ipynb").write_bytes(git("show", f"{RELEASE}:{name}"))
    chapter, deck = chapters.run(path), Deck(path)
    for index, explorer in chapter.explorers.items():
        cell, numbers = chapter.notebook.cells[index], explorer.first.numbers
        assert cell.outputs[-1].data["text/plain"] == "; ".join(map(": ".join, numbers.items()))
    shown = [deck.cells[place].source for _, places in deck.slides for place in places]
    assert sum("@explore(" in source for source in shown) == len(chapter.explorers) > 0
    keys = [cell for cell in chapter.notebook.cells if "key" in cell.metadata.get("tags", [])]
    assert len(deck.slides) > len(keys) + len(chapter.explorers)
