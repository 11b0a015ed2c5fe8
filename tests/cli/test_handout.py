"""A hand-out from a checkout has the teacher's edits, and none of the work saved there."""

import copy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from bayesinv import cli
from bayesinv.cli import _course
from tools.chapters import CHAPTERS
from tools.refresh import refresh

NAME = CHAPTERS[1].name


@pytest.fixture(params=["fingerprints", "ids alone"])
def notebook(request):
    """Chapter 1, with its record as it is written now, and as it was first released."""
    notebook = nbformat.read(CHAPTERS[1], as_version=4)
    if request.param == "ids alone":
        del notebook.metadata.bayesinv["fingerprints"]
    return notebook


@pytest.fixture
def hand_out(monkeypatch, tmp_path):
    """Save a chapter in a checkout, copy the course, and give the sources of the cells copied."""
    (checkout := tmp_path / "notebooks").mkdir()
    monkeypatch.setattr(_course, "shipped", lambda: checkout)

    def hand_out(notebook, options=("--without-solutions",)):
        nbformat.write(notebook, checkout / NAME)
        assert cli.main(["copy", str(tmp_path / "out"), *options]) == 0
        (handed,) = (tmp_path / "out").glob("*.ipynb")
        assert "SECRET" not in handed.read_text()
        nbformat.validate(handed := nbformat.read(handed, as_version=4))
        return [cell.source for cell in handed.cells]

    return hand_out


def places(notebook, tag):
    return [i for i, cell in enumerate(notebook.cells) if tag in cell.metadata.get("tags", [])]


def unsolved(notebook):
    return [c.source for c in notebook.cells if "solution" not in c.metadata.get("tags", [])]


def split(notebook, place, new_ids):
    """Cut a cell in the middle of a line. JupyterLab gives both halves its metadata."""
    halves = [copy.deepcopy(notebook.cells[place]) for _ in range(2)]
    middle = len(halves[0].source) // 2
    halves[0].source, halves[1].source = halves[0].source[:middle], halves[1].source[middle:]
    for half in new_ids:
        halves[half].id += f"-{half}"
    notebook.cells[place : place + 1] = halves


@pytest.mark.parametrize("options", [[], ["--without-solutions"]])
def test_saved_work_is_left_out(notebook, hand_out, tmp_path, capsys, options):
    published = unsolved(notebook) if options else [cell.source for cell in notebook.cells]
    first, second, third, *_ = places(notebook, "exercise")
    notebook.cells[first].source = "answer = 'SECRET'"
    notebook.cells[first + 1].outputs[0].data = {"text/plain": "Not yet: your answer is SECRET."}
    notebook.cells[second] = new_code_cell("in_a_new_cell = 'SECRET'")
    notebook.cells[third].source = "one = 'SECRET'; other = 'SECRET'"
    split(notebook, third, [1])
    notebook.cells.insert(first, new_code_cell("scratch = 'SECRET'"))
    nbformat.write(notebook, tmp_path / "notebooks" / "01-coin-machine-Copy1.ipynb")
    (tmp_path / "notebooks" / "Untitled.ipynb").write_text("[]")
    assert hand_out(notebook, options) == published
    assert "SECRET" in (tmp_path / "notebooks" / NAME).read_text()
    said = capsys.readouterr().out
    assert "Left out the answers" in said and "Left out 01-coin-machine-Copy1" in said
    assert "Untitled.ipynb is not a notebook" in said


@pytest.mark.parametrize("new_ids", [[0], [1], [0, 1]])
def test_both_halves_of_a_split_text_are_kept(notebook, hand_out, new_ids):
    split(notebook, places(notebook, "solution")[0], new_ids)
    split(notebook, 0, new_ids)
    notebook.cells[1].source = "The teacher has since rewritten the second half."
    assert hand_out(notebook) == unsolved(notebook)


def test_new_ids_lose_nothing(notebook, hand_out):
    notebook.cells[0].source += "\n\nA word from the teacher."
    expected = unsolved(notebook)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"new-{number}"
    for place in places(notebook, "exercise")[1::2]:
        notebook.cells[place].source = "answer = 'SECRET'"
    assert hand_out(notebook) == expected


def test_split_code_and_a_moved_exercise_are_kept_and_an_added_note_is_not(hand_out):
    notebook = nbformat.read(CHAPTERS[1], as_version=4)
    split(notebook, places(notebook, "folded")[0], [1])
    cells, first = notebook.cells, places(notebook, "exercise")[0]
    cells[:] = cells[: first - 1] + cells[first + 3 :] + cells[first - 1 : first + 3]
    expected = unsolved(notebook)
    for cell in cells[-4:]:  # as after cutting and pasting
        cell.id += "-pasted"
    cells[-3].source = "answer = 'SECRET'"
    cells.insert(1, new_markdown_cell("A SECRET for the examination."))
    assert hand_out(notebook) == expected


def test_refreshing_keeps_slide_types_and_drops_the_state_of_the_view(tmp_path):
    own = {"slideshow": {"slide_type": "subslide"}, "tags": ["mine"]}
    cells = [new_code_cell("1 + 1", metadata=own | {"scrolled": True})]
    metadata = {"authors": [{"name": "The teacher"}], "widgets": {}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), tmp_path / NAME)
    refresh(tmp_path / NAME)
    refreshed = nbformat.read(tmp_path / NAME, as_version=4)
    assert refreshed.cells[0].metadata == own
    assert "authors" in refreshed.metadata and "widgets" not in refreshed.metadata
