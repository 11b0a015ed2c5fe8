"""Choose the chapters of a lecture, and write the notebooks that Voila shows as its slides."""

import json
import re
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bayesinv.cli import _course
from bayesinv.cli._slides import Deck

CONTENTS = "contents.ipynb"
_KEYS = (
    "**PageDown**, **PageUp**: turn the slide; with **Shift**, the chapter. A number and "
    "**Enter**: go to that slide. **↑ ↓**: choose a control. **← →**: move it."
)


def _number(path: Path) -> str:
    return path.stem.lower().partition("-")[0].zfill(2)


def _course_in(folder: Path) -> list[Path]:
    """The numbered notebooks. Where several share a number, the one with the chapter's name."""
    own = _course.own_chapters(folder)
    taken = set(map(_number, own))
    numbered = (path for path in _course.chapters(folder) if re.match(r"(\d+|[A-Z])-", path.name))
    return [path for path in numbered if path in own or _number(path) not in taken]


def find(name: str, folder: Path) -> Path:
    """The notebook that a path, a file's name, a chapter's number or its words stand for."""
    if name.endswith(".ipynb") and (path := Path(name).expanduser()).is_file():
        return path.resolve()
    wanted = name.removesuffix(".ipynb").lower()
    found = [path for path in _course.chapters(folder) if path.stem.lower() == wanted] or [
        path
        for path in _course_in(folder)
        if wanted == path.stem.lower().partition("-")[2] or wanted.zfill(2) == _number(path)
    ]
    if len(found) > 1:
        raise ValueError(f"{name!r} could be {' or '.join(p.name for p in found)}: name the file")
    if not found and folder != _course.shipped():
        return find(name, _course.shipped())
    if not found:
        raise ValueError(f"there is no chapter {name!r}; `bayesinv present` lists them")
    return found[0]


def _page(title: str, cells: list[Any], plan: dict[str, Any], folder: Path) -> bytes:
    """A notebook of the cells, after the two that make slides of them in the browser."""
    css, script = (
        files(__package__).joinpath(f"slides.{kind}").read_text(encoding="utf-8")
        for kind in ("css", "js")
    )
    data = json.dumps(plan).replace("<", "\\u003c")
    head = f"<style>{css}</style>\n\n<script>{script}\npresent({data});</script>"
    cells = [
        new_markdown_cell(head),
        new_code_cell(f"__import__('os').chdir({str(folder)!r})"),
        *cells,
    ]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel, "title": title})
    return str(nbformat.writes(notebook)).encode()


class Lecture:
    """Several chapters are a lecture of just those. One, or none, opens the whole course."""

    def __init__(self, names: list[str]) -> None:
        copy = _course.COPY.resolve()
        self._own = _course.nearby() or (copy if _course.own_chapters(copy) else None)
        folder = self._own or _course.shipped()
        self._named = list(dict.fromkeys(find(name, folder) for name in names))
        course = _course_in(folder)
        whole = len(names) < 2 and set(self._named) <= set(course)
        self.decks: list[Deck] = []
        for path in course if whole else self._named:
            try:
                self.decks.append(Deck(path))
            except ValueError as error:
                if path in self._named:
                    raise
                print(f"Left out: {error}", file=sys.stderr)
        stems = [deck.path.stem for deck in self.decks]
        self._addresses = [
            re.sub(r"[^\w-]", "-", stem, flags=re.ASCII)
            + (f"-{i}.ipynb" if stem in ["contents", *stems[:i]] else ".ipynb")
            for i, stem in enumerate(stems)
        ]
        pairs = zip(self.decks, self._addresses, strict=True)
        #: The page to open.
        self.first = next(
            (page for deck, page in pairs if [deck.path] == self._named[:1]), CONTENTS
        )

    def account(self) -> str:
        """Which files are shown, and which of the same number are not."""
        shown = [deck.path for deck in self.decks]
        lines = [f"Showing {path}" for path in self._named]
        lines = lines or [f"Showing the chapters in {self._own or _course.shipped()}"]
        for path in self._named or shown:
            twins = (p for p in _course.chapters(path.parent) if _number(p) == _number(path))
            lines += [f"Not {p.name}: give its name to show it." for p in twins if p not in shown]
        return "\n".join(lines)

    def pages(self) -> dict[str, bytes]:
        """The content of each notebook, by its name."""
        order = [CONTENTS, *self._addresses, None]
        links = (
            f"- [{deck.title}]({page})" for deck, page in zip(self.decks, order[1:], strict=False)
        )
        cells = list(map(new_markdown_cell, ["## Contents", "\n".join(links), _KEYS]))
        plan: dict[str, Any] = {"slides": [("contents", [0, 1, 2])], "next": order[1]}
        pages = {CONTENTS: _page("Contents", cells, plan, Path.cwd())}
        for deck, before, page, after in zip(self.decks, order, order[1:], order[2:], strict=False):
            plan = {"slides": deck.slides, "before": before, "next": after, "file": deck.path.name}
            # A chapter runs in its own folder, as in JupyterLab, unless that is the package's.
            packaged = deck.path.parent == _course.shipped() != self._own
            folder = Path.cwd() if packaged else deck.path.parent
            pages[str(page)] = _page(deck.title, deck.cells, plan, folder)
        return pages
