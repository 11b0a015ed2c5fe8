"""A progress bar for the loops that can take seconds. A quick call prints nothing."""

import threading
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from tqdm import tqdm

_T = TypeVar("_T")

PATIENCE = 5.0  # seconds before a bar appears


class _Bar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # tqdm's monitor is a thread, which Python in a browser cannot start


_Bar.set_lock(threading.RLock())  # its own lock would start a second process on macOS


def bar(things: str, items: Iterable[Any] | None = None) -> Any:
    """A count of these things, on stderr. Nested bars share one line, as a notebook needs."""
    style = {"mininterval": 1, "leave": False, "position": 0, "unit": ""}
    return _Bar(items, f"bayesinv, {things}", delay=PATIENCE, **style)


def track(items: Collection[_T], things: str) -> Iterable[_T]:
    """The items, with a bar if there are several."""
    return bar(things, items) if len(items) > 1 else items
