"""Ask the kernel which cell is running, and act when that cell has finished."""

from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython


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
