"""Each chapter in a real kernel: Run All, memory, and every explorer's frames."""

import json
import math
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from bayesinv.teaching import Explorer
from benchmarks.maths import versus
from tools.chapters import ROOT, WITH_EXPLORERS, corners, spread


def _megabytes(field: str) -> float:
    """VmRSS, the memory held now, or VmHWM, its peak. Only Linux reports them."""
    status = Path("/proc/self/status")
    found = status.exists() and re.search(rf"{field}:\s*(\d+)", status.read_text())
    return int(found[1]) * 1024 / 1e6 if found else math.nan


def _timed(move: Callable[[], object]) -> float:
    """Milliseconds from setting a control until its picture has been sent."""
    start = time.perf_counter()
    move()
    return 1e3 * (time.perf_counter() - start)


def _our_moves(explorer: Explorer, values: Iterable[Any]) -> list[float]:
    return [_timed(partial(explorer.move, **{explorer.main: value})) for value in values]


def _moves(widget: Any, values: Iterable[Any]) -> list[float]:
    return [_timed(partial(setattr, widget, "value", x)) for x in values if x != widget.value]


def _slowest_corner(explorer: Explorer) -> float:
    """Each corner counts by its quickest time in three tours of them all."""
    tours = [[_timed(partial(explorer.move, **x)) for x in corners(explorer)] for _ in range(3)]
    return max(map(min, zip(*tours, strict=True)))


def measure(names: dict[str, Any], result: str) -> None:
    """Runs inside the chapter's kernel, after its last cell."""
    found: dict[str, Any] = {"peak": _megabytes("VmHWM"), "explorers": {}}
    live = {name: x for name, x in names.items() if isinstance(x, Explorer) and x.controls}
    if explorer := live.get("fair_or_dont_know"):
        stops = cycle(spread(explorer.controls["m"].stops, 20))
        _our_moves(explorer, islice(stops, 100))
        before = _megabytes("VmRSS")
        _our_moves(explorer, islice(stops, 1000))
        found["growth"] = _megabytes("VmRSS") - before

    from benchmarks import baseline  # only now, so that pyplot does not count as the chapter's

    for name, explorer in live.items():
        values = spread(explorer.controls[explorer.main].stops, 5)
        ours = statistics.median(_our_moves(explorer, values))
        plain = statistics.median(_moves(baseline.interact(explorer), values))
        found["explorers"][name] = [ours, plain, _slowest_corner(explorer)]
    found["empty"] = min(_moves(baseline.empty(), range(1, 4)))
    Path(result).write_text(json.dumps(found))


def _seconds(cell: Any) -> float:
    stamps = cell.metadata["execution"]
    start, end = (datetime.fromisoformat(stamps[f"iopub.status.{x}"]) for x in ("busy", "idle"))
    return (end - start).total_seconds()


def _run(chapter: Path) -> dict[str, Any]:
    cells = [c for c in nbformat.read(chapter, as_version=4).cells if c.cell_type == "code"]
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        code = f"from benchmarks.frames import measure; measure(dict(globals()), {str(result)!r})"
        notebook = nbformat.v4.new_notebook(cells=[*cells, nbformat.v4.new_code_cell(code)])
        resources = {"metadata": {"path": str(ROOT)}}
        client = NotebookClient(notebook, resources=resources, store_widget_state=False)
        client.widget_registry = {}  # or it would play the browser's part for `interact`
        client.execute()
        return json.loads(result.read_text()) | {"cells": list(map(_seconds, notebook.cells[:-1]))}


def report() -> None:
    rows, empties = {}, []
    for chapter in WITH_EXPLORERS:
        found = _run(chapter)
        print(
            f"{chapter.stem}: Run All {sum(found['cells']):.1f} s, slowest cell "
            f"{max(found['cells'][1:]):.1f} s after {found['cells'][0]:.1f} s for the first, "
            f"peak {found['peak']:.0f} MB",
            flush=True,
        )
        if "growth" in found:
            print(f"    1,000 slider moves change memory by {found['growth']:+.1f} MB")
        for name, (ours, plain, worst) in found["explorers"].items():
            print(f"    {name}: {ours:.0f} ms against {plain:.0f} ms; worst corner {worst:.0f} ms")
            rows[f"{chapter.stem} {name}"] = ours, plain, worst
        empties.append(found["empty"])
    ours, plain = (statistics.geometric_mean(row[i] for row in rows.values()) for i in (0, 1))
    print(f"{len(rows)} explorers:", versus(ours, plain, target=6))
    slowest = max(rows, key=lambda name: rows[name][2])
    print(
        f"slowest corner: {rows[slowest][2]:.0f} ms ({slowest}), against "
        f"{statistics.median(empties):.0f} ms for two empty panels (target: no slower)"
    )
