"""Cut a chapter down to what belongs on a projector."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

_HEADING = re.compile(r"^#{1,3} .*$", re.MULTILINE)


def read(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook: {error}") from None


def title(path: Path) -> str:
    headings = (_HEADING.search(c.source) for c in read(path).cells if c.cell_type == "markdown")
    return next((found[0].lstrip("# ") for found in headings if found), path.stem)


def _words(source: str, tags: list[str]) -> list[str]:
    """What is kept of a Markdown cell."""
    if "key" in tags:
        return [source]
    kept = []
    for section in re.split(r"^(?=#{1,3} )", re.sub(r"(?s)```.*?```", "", source), flags=re.M):
        heading = _HEADING.match(section)
        if not heading or heading[0].endswith("Exercises"):
            continue
        question = re.match(r"# .*\n+(\*[^*\n]+\*)\n", section)
        whole = heading[0].endswith("Summary")
        kept.append(section if whole else question[0] if question else heading[0])
    return kept


def view(path: Path) -> str:
    """A notebook of the chapter's headings, key formulas, explorers and summary."""
    css = files(__package__).joinpath("projector.css").read_text(encoding="utf-8")
    style = f"import IPython.display\nIPython.display.HTML({f'<style>{css}</style>'!r})"
    chapter, cells = read(path), [new_code_cell(style)]
    for cell in chapter.cells:
        tags = cell.metadata.get("tags", [])
        if {"exercise", "check", "solution"} & set(tags):
            continue
        if cell.cell_type == "markdown":
            # A link to another chapter would lead nowhere from here.
            source = re.sub(r"\[([^]]*)\]\([^)]*\.ipynb[^)]*\)", r"\1", cell.source)
            cells += [new_markdown_cell(words) for words in _words(source, tags)]
        elif cell.cell_type == "code" and cell.source.strip():
            shown = "key" in tags or "@explore(" in cell.source
            cells.append(new_code_cell(cell.source if shown else f"%%capture\n{cell.source}"))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "title": title(path)}
    return str(nbformat.writes(new_notebook(cells=cells, metadata=metadata)))
