"""Tell a chapter from the work that someone has saved in it.

In a checkout, the chapters that are opened are also the ones that are handed out. So each keeps,
in its metadata, the id and a fingerprint of each of its cells, and the blank form of each exercise.
"""

import copy
import zlib
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from nbformat.v4 import new_code_cell


def _kind(cell: Any) -> str:
    tags = cell.metadata.get("tags", [])
    return str(next((t for t in ("exercise", "check", "solution") if t in tags), cell.cell_type))


def _fingerprint(cell: Any) -> str:
    return f"{_kind(cell)}:{zlib.crc32(cell.source.encode()):08x}"


def publish(notebook: Any, name: str) -> None:
    """Record the notebook's present cells as the chapter."""
    blanks = {cell.id: cell.source for cell in notebook.cells if _kind(cell) == "exercise"}
    for source in blanks.values():
        if "..." not in source:
            raise ValueError(f"{name} has an exercise with no ... left in it:\n{source}")
    notebook.metadata["bayesinv"] = {
        "name": name,
        "cells": " ".join(cell.id for cell in notebook.cells),
        "fingerprints": " ".join(map(_fingerprint, notebook.cells)),
        "exercises": blanks,
    }


def is_published(notebook: Any, name: str) -> bool:
    """False for a scratch notebook, and for a duplicate of a chapter."""
    return bool(notebook.metadata.get("bayesinv", {}).get("name") == name)


def published_ids(notebook: Any) -> list[str]:
    """The ids of the chapter's own cells, in order. Other notebooks have none."""
    return list(notebook.metadata.get("bayesinv", {}).get("cells", "").split())


def _published_fingerprints(notebook: Any) -> list[str]:
    record = notebook.metadata["bayesinv"]
    if "fingerprints" in record:
        return list(record["fingerprints"].split())
    # An older record has ids alone, so any text may have been edited, and a lost cell be any kind.
    known = {cell.get("id"): _fingerprint(cell) for cell in notebook.cells}
    known |= {cell.get("id"): "markdown" for cell in notebook.cells if _kind(cell) == "markdown"}
    known |= dict.fromkeys(record["exercises"], "exercise")
    return [known.get(name, "markdown code check solution") for name in published_ids(notebook)]


def _own_cells(notebook: Any) -> Iterator[tuple[str, Any]]:
    """Each cell that is the chapter's, with the id of the published cell that it comes from.

    A cell with a new id and a new text is the chapter's if it stands in the place of one of its
    kind that has changed, as both halves of a split cell do. Otherwise it was added.
    """
    ids, before = published_ids(notebook), _published_fingerprints(notebook)
    after = [_fingerprint(cell) for cell in notebook.cells]
    for _, start, stop, first, last in SequenceMatcher(None, before, after, False).get_opcodes():
        unclaimed = dict(zip(ids[start:stop], before[start:stop], strict=True))
        for cell, fingerprint in zip(notebook.cells[first:last], after[first:last], strict=True):
            origins = [name for name, old in unclaimed.items() if _kind(cell) in old]
            if cell.get("id") in ids:
                origins = [cell.id]
            elif not origins and fingerprint in before:  # it was moved
                origins = [ids[before.index(fingerprint)]]
            if origins:
                yield origins[0], cell
                if _kind(cell) in ("exercise", "check") and len(origins) > 1:
                    del unclaimed[origins[0]]


def unworked(notebook: Any) -> list[Any]:
    """The chapter's own cells, with every exercise blank and unmarked."""
    ids, blanks = published_ids(notebook), dict(notebook.metadata["bayesinv"]["exercises"])
    preceding = dict(zip(ids[1:], ids, strict=False))
    cells = []
    for name, cell in _own_cells(copy.deepcopy(notebook)):
        if name in blanks:
            blank = blanks.pop(name)
            if _kind(cell) != "exercise" or cell.get("outputs") or cell.source != blank:
                cell = new_code_cell(blank, id=name, metadata={"tags": ["exercise"]})
        elif name in notebook.metadata["bayesinv"]["exercises"]:
            continue  # the rest of an answer that was split
        elif _kind(cell) == "check":
            if (deleted := preceding.get(name)) in blanks:
                blank = blanks.pop(deleted)
                cells.append(new_code_cell(blank, id=deleted, metadata={"tags": ["exercise"]}))
            if "Not tried yet" not in str(cell.outputs):
                cell.outputs, cell.execution_count = [], None
        cells.append(cell)
    return cells
