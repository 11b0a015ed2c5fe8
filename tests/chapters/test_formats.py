"""A student's copy of a chapter, in each format version, still runs and still makes slides.

formats/ holds chapter 1 as each version stored it, with no outputs but its captions.
"""

import shutil
from pathlib import Path

import pytest

from bayesinv.cli._slides import Deck
from tools import chapters


@pytest.mark.parametrize("version", [1, 2])
def test_it_runs_with_the_same_captions_and_presents(version, tmp_path):
    path = tmp_path / "01-coin-machine.ipynb"
    shutil.copy(Path(__file__).parent / "formats" / f"version-{version}.json", path)
    chapter, deck = chapters.run(path), Deck(path)
    for index, explorer in chapter.explorers.items():
        cell, numbers = chapter.notebook.cells[index], explorer.first.numbers
        assert cell.outputs[-1].data["text/plain"] == "; ".join(map(": ".join, numbers.items()))
    shown = [deck.cells[place].source for _, places in deck.slides for place in places]
    assert sum("@explore(" in source for source in shown) == len(chapter.explorers) > 0
    keys = [cell for cell in chapter.notebook.cells if "key" in cell.metadata.get("tags", [])]
    assert len(deck.slides) > len(keys) + len(chapter.explorers)
