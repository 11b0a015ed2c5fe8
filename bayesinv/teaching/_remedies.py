"""The buttons under the data box: the answers to its question, each with the counts it gives."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets

from bayesinv.reading._reader import MOST_OFFERS, Offer, brief
from bayesinv.reading._sheet import Arguments, some


def as_typed(name: str, value: Any) -> str:
    """An argument of `read_counts`, as one would enter it in the box's field."""
    if name == "header":
        return "yes" if value else "no"
    if isinstance(value, list) and name != "outcomes":
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


def _describe(name: str, value: Any) -> str:
    if value is None:
        return f"clear {name}"
    if name == "skip":
        return f"go on without line {some(value)}"
    if name == "header":
        return "it is a header" if value else "it holds data"
    text = as_typed(name, value)
    text = text if len(text) <= 30 else text[:29] + "…"
    return {"kind": "as", "rows": "count lines"}.get(name, name) + f" {text}"


class Remedies:
    """A row of buttons. Pressing one calls `choose` with the arguments that it changes."""

    def __init__(self, choose: Callable[[Arguments], None]) -> None:
        self._changes: dict[Any, Arguments] = {}
        # Always the same buttons, since ipywidgets keeps every widget that is ever made.
        buttons = [ipywidgets.Button(layout={"display": "none"}) for _ in range(MOST_OFFERS)]
        for button in buttons:
            button.on_click(lambda b: choose(self._changes[b]) if b in self._changes else None)
        self.widget = ipywidgets.HBox(buttons).add_class("bayesinv-remedies")

    def show(self, offers: Sequence[Offer], private: set[str]) -> None:
        """Show the offers, but no outcome that is among the private words."""
        self._changes = {}
        for button, (change, reading) in zip(self.widget.children, offers, strict=False):
            what = "; ".join(_describe(name, change[name]) for name in sorted(change))
            gives = " → a further question"
            if reading:
                is_open = private.isdisjoint(reading.labels)
                counts = brief(reading) if is_open else f"{len(reading.labels)} outcomes"
                gives = f" → {counts} (n = {reading.n:,})"
            button.description = button.tooltip = what[0].upper() + what[1:] + gives
            self._changes[button] = change
        for button in self.widget.children:
            button.layout.display = None if button in self._changes else "none"
