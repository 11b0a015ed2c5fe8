"""The commands, and the course as it is delivered."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from bayesinv import cli
from bayesinv.cli import _course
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


def test_one_stray_chapter_does_not_make_a_folder_the_course(launched, tmp_path):
    shutil.copy(CHAPTERS[6], tmp_path)
    cli.main(["lab"])
    assert f"--ServerApp.root_dir={(tmp_path / 'bayesinv-course').resolve()}" in launched


def test_lab_in_a_checkout_opens_its_notebooks(launched, monkeypatch):
    monkeypatch.chdir(ROOT / "docs")
    cli.main(["lab"])
    assert f"--ServerApp.root_dir={ROOT / 'notebooks'}" in launched


@pytest.mark.parametrize("recorded", [True, False], ids=["recorded", "from an earlier release"])
def test_a_hand_out_stays_one_as_its_chapters_are_solved(launched, tmp_path, capsys, recorded):
    cli.main(["copy", "handout", "--without-solutions"])
    folder, kept = tmp_path / "handout", CHAPTERS[1:3]
    for chapter in set(CHAPTERS) - set(kept):
        (folder / chapter.name).unlink()
    if not recorded:
        (folder / _course.HAND_OUT_RECORD).unlink()
    solved = kept if recorded else kept[:1]
    for chapter in solved:
        shutil.copy(chapter, folder)
    before = set(folder.iterdir())
    cli.main(["lab", "handout"])
    assert set(folder.iterdir()) == before
    assert f"--LabApp.default_url=/lab/tree/{kept[0].name}" in launched
    cli.main(["copy", "handout"])
    leaks = [c for c in CHAPTERS if "<summary>Solution" in (folder / c.name).read_text()]
    assert leaks == solved and f"still hold solutions: {kept[0].name}" in capsys.readouterr().out
    assert (folder / _course.HAND_OUT_RECORD).exists()


def test_lab_in_an_emptied_hand_out_adds_nothing(launched, tmp_path):
    (tmp_path / _course.HAND_OUT_RECORD).touch()
    cli.main(["lab"])
    assert [path.name for path in tmp_path.iterdir()] == [_course.HAND_OUT_RECORD]
    assert "--LabApp.default_url=/lab" in launched


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_rebuilds_a_venv_that_was_moved(tmp_path):
    def plan(folder):
        return subprocess.check_output(["make", "-n", "lab"], cwd=folder, text=True)

    (here := tmp_path / "here").mkdir()
    (here / ".venv").mkdir()
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, here)
    (here / ".venv" / ".place").write_text(f"{here.resolve()}\n")
    (here / ".venv" / ".with-course").touch()
    assert "-m venv" not in plan(here)
    assert "-m venv" in plan(here.rename(tmp_path / "there"))


def test_the_two_conda_environments_are_in_step():
    root, binder = ((ROOT / f / "environment.yml").read_text() for f in (".", "binder"))
    assert not (ROOT / "binder" / "environment.yml").is_symlink()
    assert binder.split("\n", 1)[1] == root.replace("-e .\n", "-e ..\n") != root


def test_the_mathematics_loads_no_plotting_and_no_widgets():
    code = "import sys, bayesinv; print({'matplotlib', 'ipywidgets', 'openpyxl'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
