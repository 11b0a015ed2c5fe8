"""Which file `present` shows, and how it cuts a chapter into slides."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from bayesinv import cli
from bayesinv.cli._lecture import Lecture
from bayesinv.cli._slides import Deck
from tools.chapters import CHAPTERS, ROOT

FAIR = "06-fair-or-dont-know.ipynb"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def words(deck):
    return [[deck.cells[i].source.strip() for i in places] for _, places in deck.slides]


def test_in_a_pipe_it_lists_the_chapters_and_it_refuses_what_is_none(capsys, folder):
    assert cli.main(["present"]) == 0
    assert "6. Fair or don't know" in capsys.readouterr().out
    (folder / "notes.ipynb").write_text("not JSON")
    for name, cause in [("66", "no chapter '66'"), ("notes.ipynb", "not a notebook")]:
        assert cli.main(["present", name]) == 1
        assert cause in capsys.readouterr().err


@pytest.mark.parametrize("name", ["6", "06", "fair-or-dont-know", FAIR])
def test_one_chapter_by_any_name_is_where_the_course_opens(name):
    lecture = Lecture([name])
    assert lecture.first == FAIR and [deck.path for deck in lecture.decks] == CHAPTERS


def test_several_chapters_are_a_lecture_in_that_order():
    assert [deck.path.name[:2] for deck in Lecture(["13", "a", "0"]).decks] == ["13", "A-", "00"]


def test_a_duplicate_does_not_win_and_is_named(folder):
    copy = FAIR.replace(".", "-Copy1.")
    for name in (FAIR, copy):
        shutil.copy(ROOT / "notebooks" / FAIR, folder / name)
    assert Lecture(["6"]).account().splitlines() == [
        f"Showing {folder / FAIR}",
        f"Not {copy}: give its name to show it.",
    ]
    assert [deck.path.name for deck in Lecture([copy]).decks] == [copy]
    (folder / FAIR).rename(folder / "06-mine.ipynb")
    shutil.copy(CHAPTERS[0], folder)
    with pytest.raises(ValueError, match="could be .*Copy1.* or 06-mine"):
        Lecture(["6"])


def test_a_chapter_that_the_folder_lacks_comes_from_the_package(folder):
    shutil.copy(ROOT / "notebooks" / FAIR, folder)
    assert [deck.path for deck in Lecture(["6", "7"]).decks] == [folder / FAIR, CHAPTERS[7]]


def test_it_finds_the_copy_that_lab_made(folder):
    cli.main(["copy", "bayesinv-course"])
    assert Lecture(["6"]).account() == f"Showing {folder / 'bayesinv-course' / FAIR}"


def test_tags_and_jupyter_s_metadata_make_slides(folder):
    def tagged(*tags):
        return {"metadata": {"tags": list(tags)}}

    def typed(kind):
        return {"metadata": {"slideshow": {"slide_type": kind}}}

    cells = [
        new_markdown_cell("# 1. Title\n\n*Why?*\n\nProse."),
        new_markdown_cell("## It is two\n\nProse."),
        new_markdown_cell("One or two?", **tagged("ask")),
        new_markdown_cell("See [this](02-divergence.ipynb).", **tagged("slide")),
        new_code_cell("hidden = 1"),
        new_code_cell("table()", **tagged("same-slide")),
        new_code_cell("x = ...", **tagged("exercise")),
        new_markdown_cell("## Next\n\nWords.", **typed("slide")),
        new_markdown_cell("More.", **typed("fragment")),
        new_code_cell("@explore('shown')"),
        new_code_cell("@explore('not shown')", **typed("skip")),
        new_markdown_cell("Prose.\n\n## Summary\n\n- All.\n\n## Exercises\n\nProse."),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "mine.ipynb")
    deck = Deck(folder / "mine.ipynb")
    assert words(deck) == [
        ["# 1. Title\n\n*Why?*"],
        ["One or two?"],
        ["## It is two", "See this.", "table()"],
        ["## Next", "Words.", "More."],
        ["## Next", "@explore('shown')"],
        ["## Summary", "- All."],
    ]
    assert sum(cell.cell_type == "code" for cell in deck.cells) == 4


def test_each_explorer_has_its_task_on_its_slide(chapter_name):
    deck = Deck(ROOT / "notebooks" / f"{chapter_name}.ipynb")
    for slide in words(deck):
        if any("@explore(" in source for source in slide):
            assert len([source for source in slide if not source.startswith("## ")]) > 1, slide
