"""Run chapters and store clean outputs: ``python -m tools.refresh [NOTEBOOK ...]``."""

import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from bayesinv.cli._handout import publish
from bayesinv.teaching._live import WIDGET_VIEW
from tools.chapters import CHAPTERS

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
# How a notebook was last run or viewed. Other metadata, such as slide types, are the author's.
TRANSIENT = ("widgets", "execution", "ExecuteTime", "collapsed", "scrolled", "trusted", "jupyter")


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
    ).execute()
    notebook.metadata.update(METADATA)
    for part in (notebook, *notebook.cells):
        for key in TRANSIENT:
            part.metadata.pop(key, None)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if {"check", "folded"} & set(tags):  # a check's code would give the answer away
            cell.metadata["jupyter"] = {"source_hidden": True}
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    publish(notebook, path.name)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for chapter in [Path(name) for name in sys.argv[1:]] or CHAPTERS:
        print(chapter.name, end=" ", flush=True)
        start = time.perf_counter()
        refresh(chapter)
        print(f"{time.perf_counter() - start:.0f} s")
