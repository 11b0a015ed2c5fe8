"""What the kernel knows of the notebook's cells: which is running, and which have failed."""

import ast
import re
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

# By pattern, since the cell that failed may not parse.
_DEFINED = re.compile(r"^(?:def|class)\s+(\w+)|^ ?(\w[\w, ]*?)\s*=(?!=)", re.MULTILINE)


def running() -> tuple[str | None, str | None]:
    """The id of the running cell and of this run of it, as far as they are known."""
    shell = get_ipython()
    request = (
        getattr(shell, "parent_header", None)
        or getattr(getattr(shell, "kernel", None), "_parent_header", None)  # in JupyterLite
        or {}
    )
    return request.get("metadata", {}).get("cellId"), request.get("header", {}).get("msg_id")


def afterwards(action: Callable[[], None]) -> None:
    """Do something once the running cell has finished, and so has made its assignments."""
    shell: Any = get_ipython()

    def once(_: object) -> None:
        shell.events.unregister("post_run_cell", once)
        action()

    if shell:
        shell.events.register("post_run_cell", once)


class _History:
    """Follows the cells as they run, to know which names hold something out of date."""

    def __init__(self) -> None:
        self.source = ""
        self._defined: dict[str | None, set[str]] = {}
        self._failed: dict[str, str | None] = {}

    def begin(self, cell: Any) -> None:
        self.source = cell.raw_cell

    def end(self, result: Any) -> None:
        if result is None or result.info is None:
            return
        cell = getattr(result.info, "cell_id", None) or running()[0]
        found = _DEFINED.findall(result.info.raw_cell)
        names = {name for pair in found for name in re.findall(r"\w+", " ".join(pair))}
        if result.success:
            self._defined[cell] = names
            self._failed = {
                name: where
                for name, where in self._failed.items()
                if name not in names and (cell is None or where != cell)
            }
        else:  # the slip may be in the very line that names the answer
            names |= self._defined.get(cell, set()) if cell else set()
            self._failed |= dict.fromkeys(names, cell)

    def stale_answer(self) -> str | None:
        """A name in the running cell's ``check(answer, …)`` whose own cell last failed."""
        try:
            nodes = list(ast.walk(ast.parse(self.source))) if self._failed else []
        except SyntaxError:  # IPython's own syntax
            return None
        for call in nodes:
            if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("check"):
                for node in ast.walk([*call.args, *call.keywords, call][0]):
                    if isinstance(node, ast.Name) and node.id in self._failed:
                        return node.id
        return None


HISTORY = _History()
if _shell := get_ipython():
    _shell.events.register("pre_run_cell", HISTORY.begin)
    _shell.events.register("post_run_cell", HISTORY.end)
