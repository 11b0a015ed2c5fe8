"""The buttons under the data box: ways to read the data, each with the counts that it gives."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets

from bayesinv.reading import Reading
from bayesinv.reading._attempt import MOST_REMEDIES, brief
from bayesinv.reading._sheet import Arguments


def as_typed(name: str, value: Any) -> str:
    """An argument of `read_counts`, as one would type it in the box's field."""
    if isinstance(value, list) and name == "column":
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


def _describe(name: str, value: Any) -> str:
    if name == "without":
        many = "that row" if len(value) == 1 else "those rows"
        return f"go on without {many}" if value else "put back what was left out"
    if value is None:
        return f"clear {name}"
    text = as_typed(name, value)
    text = text if len(text) <= 30 else text[:29] + "…"
    return f"as {text}" if name == "kind" else f"{name} {text}"


class Remedies:
    """A row of buttons. Pressing one calls `choose` with the arguments that it changes."""

    def __init__(self, choose: Callable[[Arguments], None]) -> None:
        self._changes: dict[Any, Arguments] = {}
        # Always the same buttons, since ipywidgets keeps every widget that is ever made.
        layout = {"width": "auto", "max_width": "99%", "flex": "none", "display": "none"}
        buttons = [ipywidgets.Button(layout=layout) for _ in range(MOST_REMEDIES + 1)]
        for button in buttons:
            button.on_click(lambda b: choose(self._changes[b]) if b in self._changes else None)
        self.widget = ipywidgets.HBox(buttons, layout={"flex_flow": "row wrap"})
        self.widget.add_class("bayesinv-remedies")

    def show(self, offers: Sequence[tuple[Arguments, Reading | None]]) -> None:
        self._changes = {}
        for button, (change, reading) in zip(self.widget.children, offers, strict=False):
            what = "; ".join(_describe(name, change[name]) for name in sorted(change))
            gives = f" → {brief(reading)} (n = {reading.n:,})" if reading else ""
            button.description = button.tooltip = what[0].upper() + what[1:] + gives
            self._changes[button] = change
        for button in self.widget.children:
            button.layout.display = None if button in self._changes else "none"
