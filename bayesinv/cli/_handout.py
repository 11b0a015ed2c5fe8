"""Tell a chapter from the work that someone has saved in it.

In a checkout, the chapters that are opened are also the ones that are handed out. So each keeps,
in its metadata, the ids of its own cells and the blank form of each exercise.
"""

import copy
from typing import Any

from nbformat.v4 import new_code_cell


def _tags(cell: Any) -> list[str]:
    return list(cell.metadata.get("tags", []))


def publish(notebook: Any, name: str) -> None:
    """Record the notebook's present cells as the chapter."""
    blanks = {cell.id: cell.source for cell in notebook.cells if "exercise" in _tags(cell)}
    for source in blanks.values():
        if "..." not in source:
            raise ValueError(f"{name} has an exercise with no ... left in it:\n{source}")
    cells = " ".join(cell.id for cell in notebook.cells)
    notebook.metadata["bayesinv"] = {"name": name, "cells": cells, "exercises": blanks}


def is_published(notebook: Any, name: str) -> bool:
    """False for a scratch notebook, and for a duplicate of a chapter."""
    return bool(notebook.metadata.get("bayesinv", {}).get("name") == name)


def unworked(notebook: Any) -> list[Any]:
    """The chapter's own cells, with every exercise blank and unmarked."""
    record, present = notebook.metadata["bayesinv"], {cell.id: cell for cell in notebook.cells}
    cells = []
    for name in record["cells"].split():
        cell, blank = copy.deepcopy(present.get(name)), record["exercises"].get(name)
        if blank is not None and (cell is None or cell.get("outputs") or cell.source != blank):
            cell = new_code_cell(blank, id=name, metadata={"tags": ["exercise"]})
        if cell is None:
            continue
        if "check" in _tags(cell) and "Not tried yet" not in str(cell.outputs):
            cell.outputs, cell.execution_count = [], None
        cells.append(cell)
    return cells
