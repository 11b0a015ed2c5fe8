"""Find the course's notebooks, and copy them without ever overwriting a file."""

import json
from pathlib import Path

START = "00-start-here.ipynb"


def shipped() -> Path:
    """The chapters that came with this package: inside a wheel, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if (folder / START).is_file():
            return folder
    raise FileNotFoundError("this installation of bayesinv has no notebooks: install it again")


def nearby() -> Path | None:
    """The chapters of the copy, or of the checkout, that the user is standing in."""
    here = Path.cwd()
    if (here / START).is_file():
        return here
    for folder in (here, *here.parents):
        if (folder / "notebooks" / START).is_file() and (folder / "pyproject.toml").is_file():
            return folder / "notebooks"
    return None


def chapters(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.ipynb"))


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


def _without_solutions(content: bytes) -> bytes:
    notebook = json.loads(content)
    cells = notebook["cells"]
    notebook["cells"] = [c for c in cells if "solution" not in c["metadata"].get("tags", [])]
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def copy(folder: Path, *, solutions: bool = True) -> str:
    """Put each missing chapter into the folder, and say what was done."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is a file, and the course needs a folder")
    folder.mkdir(parents=True, exist_ok=True)
    copied, different = 0, []
    for chapter in chapters(shipped()):
        content, target = chapter.read_bytes(), folder / chapter.name
        content = content if solutions else _without_solutions(content)
        if create(target, content):
            copied += 1
        elif not target.is_file() or target.read_bytes() != content:
            different.append(chapter.name)
    report = f"Copied {copied} chapter{'' if copied == 1 else 's'} to {folder}."
    if different:
        report += f"\nKept your own {', '.join(different)}. For a fresh copy, rename yours first."
        report += "" if solutions else " The files kept may still hold solutions."
    return report
