"""The commands, and the course as it is delivered."""

import json
import subprocess
import sys

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from bayesinv import cli
from bayesinv.cli import _projector
from tools import chapters
from tools.chapters import CHAPTERS, ROOT

START = "00-start-here.ipynb"


@pytest.fixture
def launched(monkeypatch, tmp_path):
    """The options with which JupyterLab would start, from an empty folder."""
    options = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LabApp, "launch_instance", options.extend)
    return options


def test_copy_fills_gaps_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "my course"
    assert cli.main(["copy", str(folder)]) == 0
    assert [(folder / c.name).read_bytes() for c in CHAPTERS] == [c.read_bytes() for c in CHAPTERS]
    (folder / START).write_text("my work")
    (folder / CHAPTERS[1].name).unlink()
    assert cli.main(["copy", str(folder), "--without-solutions"]) == 0
    assert (folder / START).read_text() == "my work" and (folder / CHAPTERS[1].name).exists()
    said = capsys.readouterr().out
    assert "Copied 1 chapter " in said and f"Kept your own {START}" in said


def test_a_hand_out_has_no_solutions_and_its_checks_work(tmp_path):
    cli.main(["copy", str(tmp_path), "--without-solutions"])
    for chapter in CHAPTERS:
        handed, whole = (nbformat.read(p, as_version=4) for p in (tmp_path / chapter.name, chapter))
        assert "<summary>Solution" not in nbformat.writes(handed)
        assert handed.cells == [c for c in whole.cells if "solution" not in str(c.metadata)]
    start = chapters.run(tmp_path / START)
    (check,) = [c for c in start.notebook.cells if "check" in c.metadata.get("tags", [])]
    assert (
        chapters.run_cell(check.source, start.names | {"share_of_heads": 0.5067}).state == "right"
    )


def test_a_file_in_the_way_is_named(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert cli.main(["copy", str(tmp_path / "taken")]) == 1
    assert "taken is a file" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "folder", "passed"),
    [
        ([], "bayesinv-course", []),
        (["--port", "9999"], "bayesinv-course", ["--port", "9999"]),
        (["mine", "--port=9999"], "mine", ["--port=9999"]),
        (["--no-browser", "mine"], "mine", ["--no-browser"]),
    ],
)
def test_lab_opens_a_copy_and_passes_options_on(launched, tmp_path, arguments, folder, passed):
    assert cli.main(["lab", *arguments]) == 0
    assert [path.name for path in tmp_path.iterdir()] == [folder]
    assert [option for option in launched if option != "--allow-root"] == [
        f"--ServerApp.root_dir={(tmp_path / folder).resolve()}",
        f"--LabApp.default_url=/lab/tree/{START}",
        *passed,
    ]


def test_lab_in_a_checkout_opens_its_notebooks(launched, monkeypatch):
    monkeypatch.chdir(ROOT / "docs")
    cli.main(["lab"])
    assert f"--ServerApp.root_dir={ROOT / 'notebooks'}" in launched


def test_present_lists_the_chapters_and_refuses_what_is_none(capsys, tmp_path):
    assert cli.main(["present"]) == 0
    assert "6. Fair or don't know" in capsys.readouterr().out
    (tmp_path / "notes.ipynb").write_text("not JSON")
    for name, cause in [
        ("66", "no chapter '66'"),
        (str(tmp_path / "notes.ipynb"), "not a notebook"),
    ]:
        assert cli.main(["present", name]) == 1
        assert cause in capsys.readouterr().err


@pytest.mark.parametrize("name", ["6", "06", "fair-or-dont-know", "06-fair-or-dont-know.ipynb"])
def test_a_chapter_goes_by_several_names(name):
    assert cli._find_chapter(name, CHAPTERS).stem == "06-fair-or-dont-know"


def test_the_projector_keeps_headings_formulas_and_explorers():
    cells = json.loads(_projector.view(ROOT / "notebooks" / "06-fair-or-dont-know.ipynb"))["cells"]
    words = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    assert "## The principle" in words and r"\mathrm{Loss}(\Theta)" in words
    assert "Kerrich's coin" not in words and "Exercises" not in words
    code = ["".join(c["source"]) for c in cells[1:] if c["cell_type"] == "code"]
    assert all(("@explore(" in cell) != cell.startswith("%%capture") for cell in code)
    assert not any("loss_after_hh" in cell for cell in code)


def test_the_two_conda_environments_are_in_step():
    root, binder = ((ROOT / f / "environment.yml").read_text() for f in (".", "binder"))
    assert not (ROOT / "binder" / "environment.yml").is_symlink()
    assert binder.split("\n", 1)[1] == root.replace("-e .\n", "-e ..\n") != root


def test_the_mathematics_loads_no_plotting_and_no_widgets():
    code = "import sys, bayesinv; print({'matplotlib', 'ipywidgets', 'openpyxl'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
