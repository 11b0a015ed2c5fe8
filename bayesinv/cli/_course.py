"""Find the course's notebooks, and copy them without ever overwriting a file."""

from pathlib import Path
from typing import Any

import nbformat

from bayesinv.cli import _handout

START = "00-start-here.ipynb"
COPY = Path("bayesinv-course")
HAND_OUT_RECORD = ".bayesinv-hand-out"


def shipped() -> Path:
    """The chapters that came with this package: inside a wheel, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if (folder / START).is_file():
            return folder
    raise FileNotFoundError("this installation of bayesinv has no notebooks: install it again")


def own_chapters(folder: Path) -> list[Path]:
    """The files in a folder that have the name of a chapter."""
    return [folder / c.name for c in chapters(shipped()) if (folder / c.name).is_file()]


def nearby() -> Path | None:
    """The chapters of the copy, or of the checkout, that the user is standing in."""
    here = Path.cwd()
    if own_chapters(here) or is_hand_out(here):
        return here
    for folder in (here, *here.parents):
        if (folder / "notebooks" / START).is_file() and (folder / "pyproject.toml").is_file():
            return folder / "notebooks"
    return None


def chapters(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.ipynb"))


def read(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except Exception as error:  # nbformat fails in a different way for each kind of damage
        raise ValueError(f"{path} is not a notebook: {error}") from None


def is_hand_out(folder: Path) -> bool:
    """Whether a folder is recorded as a hand-out, or holds a chapter that was made for one.

    Earlier releases wrote no record, and a download of the chapters leaves it behind.
    """
    contents = (path.read_bytes() for path in own_chapters(folder))
    return (folder / HAND_OUT_RECORD).exists() or any(
        b'"exercise"' in content and b'"solution"' not in content for content in contents
    )


def create(path: Path, content: bytes) -> bool:
    """Write a new file. Return False, and change nothing, if the name is taken."""
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # half a chapter would be kept for ever as the student's own
        raise
    return True


def _handed_out(chapter: Path, solutions: bool) -> tuple[bytes | None, list[str]]:
    """A chapter's file as students get it, and notes on what that leaves out."""
    try:
        notebook = read(chapter)
    except ValueError as error:
        return None, [f"Left out: {error}"]
    if not _handout.is_published(notebook, chapter.name):
        return None, [f"Left out {chapter.name}, which `make notebooks` has not made a chapter."]
    cells, notes = _handout.unworked(notebook), []
    if [cell.source for cell in cells] != [cell.source for cell in notebook.cells]:
        notes.append(
            f"Left out the answers and added cells saved in {chapter.name}. "
            "To hand out new cells, run `make notebooks` first."
        )
    cells = [cell for cell in cells if solutions or "solution" not in cell.metadata.get("tags", [])]
    if cells == notebook.cells:
        return chapter.read_bytes(), notes
    notebook.cells = cells
    return f"{nbformat.writes(notebook)}\n".encode(), notes


def copy(folder: Path, *, solutions: bool = True) -> str:
    """Put each missing chapter into the folder, and say what was done."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file, and the course needs a folder")
    folder.mkdir(parents=True, exist_ok=True)
    copied, different, notes = 0, [], []
    if solutions and is_hand_out(folder):
        solutions, notes = False, ["It is a hand-out, so it got no solutions."]
    if not solutions:
        create(folder / HAND_OUT_RECORD, b"This is a hand-out: bayesinv adds no solutions here.\n")
    for chapter in chapters(shipped()):
        (content, more), target = _handed_out(chapter, solutions), folder / chapter.name
        if content is not None and create(target, content):
            copied += 1
        elif content is not None and not (target.is_file() and target.read_bytes() == content):
            different.append(chapter.name)
            continue
        notes += more
    if different:
        notes.append(f"Kept your own {', '.join(different)}. For a fresh copy, rename yours first.")
    solved = [path.name for path in own_chapters(folder) if b'"solution"' in path.read_bytes()]
    if solved and not solutions:
        notes.append(f"The files kept still hold solutions: {', '.join(solved)}.")
    return "\n".join([f"Copied {copied} chapter{'' if copied == 1 else 's'} to {folder}.", *notes])
