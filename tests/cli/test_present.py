"""Which file `present` shows, and how it cuts a chapter into slides."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from bayesinv import cli
from bayesinv.cli._handout import publish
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


def test_the_list_survives_damaged_notebooks_and_the_pipe_of_windows(folder):
    for chapter in (CHAPTERS[3], CHAPTERS[6]):
        shutil.copy(chapter, folder)
    whole = '{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": %s}'
    cell = '[{"cell_type": "markdown", "metadata": %s, "source": %s}]'
    damaged = ["", "[]", '{"nbformat": 4}', '{"nbformat": 9}', whole % "null", whole % "[{}]"]
    damaged += [whole % (cell % parts) for parts in [("{}", "7"), ('{"tags": null}', '"Text"')]]
    for number, content in enumerate(damaged, 20):
        (folder / f"{number}-damaged.ipynb").write_text(content)
    command, pipe = [sys.executable, "-m", "bayesinv", "present"], {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, env=os.environ | pipe, capture_output=True, encoding="cp1252")
    assert done.returncode == 0, done.stderr
    assert "-coordinates" in done.stdout and "6. Fair or don't know" in done.stdout
    assert done.stderr.count("Left out: ") == len(damaged)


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


@pytest.mark.parametrize(
    "markup",
    [
        "![a](Screenshot%20(1).png)",
        "(see ![a](Screenshot (1).png), above)",
        '![a](<Screenshot (1).png> "A title (mine)")',
        "![Screenshot (2).png](attachment:Screenshot%20(2).png)",
        "![a][shot]\n\n[shot]: Screenshot%20(1).png 'A title'",
        '<img src="Screenshot (1).png" width="300">',
        "![a](Bayes'%20rule.png)",
        """<img src="Bayes' rule.png">""",
    ],
)
def test_a_picture_is_found_whatever_its_name(folder, markup):
    for name in ("Screenshot (1).png", "Bayes' rule.png"):
        (folder / name).write_bytes(b"pixels")
    pasted = {"Screenshot (2).png": {"image/png": "cGl4ZWxz"}}
    cell = new_markdown_cell(markup, attachments=pasted, metadata={"tags": ["slide"]})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), folder / "mine.ipynb")
    (shown,) = words(Deck(folder / "mine.ipynb"))[1]
    before, after = shown.split("data:image/png;base64,cGl4ZWxz")
    assert markup.startswith(before) and markup.endswith(after) and ".png" not in after


@pytest.mark.parametrize(("marks", "published"), [("##", False), ("###", True)])
def test_an_added_slide_s_heading_leaves_the_chapter_s_alone(folder, marks, published):
    notebook = nbformat.read(ROOT / "notebooks" / FAIR, as_version=4)
    place = next(i for i, c in enumerate(notebook.cells) if "key" in c.metadata.get("tags", []))
    aside = new_markdown_cell(f"{marks} An aside\n\nMy words.", metadata={"tags": ["slide"]})
    notebook.cells.insert(place, aside)
    if published:
        publish(notebook, FAIR)
    nbformat.write(notebook, folder / FAIR)
    slides = words(Deck(folder / FAIR))
    slides.remove(["## An aside", "My words."])
    assert slides == words(Deck(ROOT / "notebooks" / FAIR))


def test_each_explorer_has_its_task_on_its_slide(chapter_name):
    deck = Deck(ROOT / "notebooks" / f"{chapter_name}.ipynb")
    for slide in words(deck):
        if any("@explore(" in source for source in slide):
            assert len([source for source in slide if not source.startswith("## ")]) > 1, slide
