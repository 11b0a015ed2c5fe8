"""Cut a chapter into slides, by the tags of its cells."""

import base64
import mimetypes
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat.v4 import new_code_cell, new_markdown_cell

from bayesinv.cli import _course, _handout

_HEADING = re.compile(r"^#{1,3} +(.*)$", re.MULTILINE)
_TITLE = re.compile(r"\s*# .*(\n+\*[^*\n]+\* *$)?", re.MULTILINE)
_SUMMARY = re.compile(r"^#{2,3} Summary *\n(.*?)(?=^#{1,3} |\Z)", re.MULTILINE | re.DOTALL)
_ALWAYS_SHOWN = re.compile(r"\b(explore|DataBox)\(")
_ADDRESS = re.compile(
    r"""(?<=src=")[^"\n]+ | (?<=src=')[^'\n]+                   # in HTML
    | (?:(?<=\]\()|(?<=\]:\ ))                                # in a link, or its definition:
      (?: <[^>\n]+>                                           # in angle brackets, or
        | (?:[^()\n]|\([^()\n]*\))+? (?=\ +["']|\ *\)|\ *$) ) # up to its title or its end
    """,
    re.MULTILINE | re.VERBOSE,
)
_SHOWN = {"slide", "key", "ask", "same-slide"}
_FROM_JUPYTER = {"slide": "slide", "subslide": "slide", "fragment": "same-slide", "skip": "skip"}


def _tags(cell: Any) -> set[str]:
    kind = cell.metadata.get("slideshow", {}).get("slide_type")
    return {*cell.metadata.get("tags", []), _FROM_JUPYTER.get(kind, "")}


def _self_contained(cell: Any, folder: Path) -> str:
    """A Markdown cell with its pictures inside it, and no links that would leave the slides."""

    def embed(found: re.Match[str]) -> str:
        name = unquote(found[0].strip("<> "))
        kind = mimetypes.guess_type(name)[0] or ""
        if pasted := cell.get("attachments", {}).get(name.removeprefix("attachment:")):
            kind, data = next(iter(pasted.items()))
        elif kind.startswith("image/") and os.path.isfile(folder / name):
            data = base64.b64encode((folder / name).read_bytes()).decode()
        else:  # Voila stalls on an attachment that is not there
            return found[0].replace("attachment:", "")
        return f"data:{kind};base64,{''.join(data.split())}"

    source = re.sub(r"\[([^]]*)\]\((?:[^)]*\.ipynb|#)[^)]*\)", r"\1", cell.source)
    return _ADDRESS.sub(embed, source)


class Deck:
    """The cells to run for one chapter, and which of them each slide shows."""

    def __init__(self, path: Path) -> None:
        self.path, self.title = path, ""
        self.cells: list[Any] = []
        #: The kind of each slide, and the places of its cells in `cells`.
        self.slides: list[tuple[str, list[int]]] = []
        #: The heading of the next slide, and that of the chapter's section.
        self._heading = self._section = ""
        notebook = _course.read(path)
        try:
            self._cut(notebook)
        except (AttributeError, TypeError) as error:
            raise ValueError(f"{path} has a damaged cell: {error}") from None

    def _cut(self, notebook: Any) -> None:
        own = _handout.published_ids(notebook)
        for cell in notebook.cells:
            tags = _tags(cell)
            if published := cell.get("id") in own:  # the chapter goes on after an added slide
                self._heading = self._section
            if {"exercise", "check", "solution"} & tags or not cell.source.strip():
                continue
            if cell.cell_type == "markdown":
                self._add_markdown(_self_contained(cell, self.path.parent), tags, published)
            elif cell.cell_type == "code":
                # As in JupyterLab, one cell's error does not end the chapter.
                code = new_code_cell(cell.source, metadata={"tags": ["raises-exception"]})
                always = _ALWAYS_SHOWN.search(cell.source) and "skip" not in tags
                self._add(code, tags | {"slide"} if always else tags)
        if not self.title:
            self.title = self.path.stem
            self.cells.append(new_markdown_cell(f"# {self.title}"))
            self.slides.insert(0, ("title", [len(self.cells) - 1]))

    def _add_markdown(self, source: str, tags: set[str], published: bool) -> None:
        if not self.title and (title := _TITLE.match(source)):
            self.title = title[0].strip().splitlines()[0].lstrip("# ")
            self._start("title", title[0])
            source = source[title.end() :]
        source = source.strip()
        if opening := _HEADING.match(source):
            self._heading = opening[1]
        if _SHOWN & tags:
            if words := source[opening.end() if opening else 0 :].strip():
                self._add(new_markdown_cell(words), tags)
            else:
                self._start("plain", f"## {self._heading}")
        elif (summary := _SUMMARY.search(source)) and "skip" not in tags:
            self._heading = self._section = "Summary"
            self._add(new_markdown_cell(summary[1]), {"slide"})
        for heading in _HEADING.findall(re.sub(r"(?s)```.*?```", "", source)):
            self._heading = heading
            if not _SHOWN & tags or (published and not source.startswith("###")):
                self._section = heading

    def _add(self, cell: Any, tags: set[str]) -> None:
        joins = "same-slide" in tags and bool(self.slides)
        starts = not joins and bool(_SHOWN & tags)
        if starts and "ask" in tags:
            self._start("ask", "")  # a section's heading may give the answer away
        elif starts:
            self._start("plain", self._heading and f"## {self._heading}")
        if starts or joins:
            self.slides[-1][1].append(len(self.cells))
        self.cells.append(cell)

    def _start(self, kind: str, heading: str) -> None:
        self.slides.append((kind, [len(self.cells)] if heading else []))
        if heading:
            self.cells.append(new_markdown_cell(heading))
