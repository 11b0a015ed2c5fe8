"""Turn a chapter into a Markdown page."""

import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import nbformat

NOTICE = (
    "> **You are reading the book.** Each picture keeps its main slider, which works here with no "
    "server. To move the other controls, run the code or have an exercise marked, open the "
    "notebooks with `bayesinv lab`."
)


def name(stem: str) -> str:
    return "index" if stem.startswith("00") else stem


def relink(text: str) -> str:
    """Point links to notebooks at their pages, and JupyterLab's anchors at MyST's."""

    def page(link: re.Match[str]) -> str:
        anchor = re.sub(r"[^\w#-]", "", link[2] or "").lower()
        return f"]({name(link[1]) + '.md' if link[1] else ''}{anchor})"

    return re.sub(r"\]\((?:(?:\.\./notebooks/)?([\w-]+)\.ipynb|(?=#))(#[^)]*)?\)", page, text)


def _raw(html: str) -> str:
    return f"````{{raw}} html\n{html}\n````"


def _numbered_formulas(text: str) -> str:
    r"""Pass them to MathJax as they are. Sphinx would put a \tag where none is allowed."""

    def formula(found: re.Match[str]) -> str:
        return _raw(f'<div class="math">\\[{escape(found[1])}\\]</div>')

    return re.sub(r"(?m)^\$\$([^$]*\\tag\{[^$]*)\$\$$", formula, text)


def _code(source: str, summary: str | None = None) -> str:
    block = f"````python\n{source}\n````"
    if summary is None:
        return block
    return f'<details class="code"><summary>{summary}</summary>\n\n{block}\n\n</details>'


def _output(output: Any) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return _raw(f'<div class="output">{data["text/html"]}</div>')
    text = (output.get("text") or data["text/plain"]).rstrip()
    return f"````{{code-block}} text\n:class: output\n\n{text}\n````"


def chapter(path: Path, figures: Mapping[int, str], link: str | None) -> str:
    """The page's text, given its figures' HTML by cell, and where the chapter can be run."""
    parts, held = [], []
    for index, cell in enumerate(nbformat.read(path, as_version=4).cells):
        tags = cell.metadata.get("tags", [])
        if "check" in tags:
            continue
        if "folded" in tags and not cell.get("outputs"):
            held.append(cell.source)  # to be folded together with its picture's code
            continue
        if index in figures:
            parts += [
                _raw(figures[index]),
                _code("\n\n\n".join([*held, cell.source]), "The picture's code"),
            ]
            parts += [NOTICE] if name(path.stem) == "index" and index == min(figures) else []
        else:
            parts += [_code(source, "Routine code") for source in held]
            if cell.cell_type == "markdown":
                key = "key" in tags and not cell.source.startswith("#")
                text = _numbered_formulas(cell.source)
                parts.append(f'<div class="key">\n\n{text}\n\n</div>' if key else text)
            else:
                parts.append(_code(cell.source, "Routine code" if "folded" in tags else None))
                parts += map(_output, cell.outputs)
        held = []
    if link:
        parts[0] += f'\n\n<a href="{link}">Run this chapter</a>'
    return "\n\n".join(parts) + "\n"
