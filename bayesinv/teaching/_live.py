"""The life of a widget: shown with a still to fall back on, and closed when its cell runs again."""

import gc
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from typing import Any, Protocol

import ipywidgets
from IPython.display import display

from bayesinv.teaching import _kernel

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
HOW_TO_WAKE = (
    '<p class="bayesinv-wake">The controls are off. To turn them on, choose '
    "<b>Run ▸ Run All Cells</b>.</p>"
)
_BEHIND = (
    '<p class="bayesinv-wait">The picture has not caught up with the controls. If no cell is '
    "running, choose <b>Run ▸ Run All Cells</b>; on a slide, reload the page.</p>"
)
_CSS, _SCRIPT = (
    files(__package__).joinpath(f"explorer.{kind}").read_text(encoding="utf-8")
    for kind in ("css", "js")
)


def box(children: list[Any], hides: str | None = None) -> Any:
    """A column of widgets that, while it is on the page, hides the elements of one class."""
    css = _CSS + (f".{hides} {{ display: none; }}" if hides else "")
    # A widget's HTML runs no <script>, but it does run the handler of a style that has loaded.
    head = ipywidgets.HTML(f'<style onload="{escape(_SCRIPT)}">{css}</style>{HOW_TO_WAKE}{_BEHIND}')
    return ipywidgets.VBox([head.add_class("bayesinv-head"), *children]).add_class("bayesinv-live")


def show(widget: Any, still: Mapping[str, str], metadata: Mapping[str, Any] = {}) -> None:
    """Display the widget where there is a kernel, and the still elsewhere."""
    view = {WIDGET_VIEW: widget.get_view_spec()}
    # The mark tells the server that it may save this output without its widget.
    display({**view, **still}, metadata={**metadata, "bayesinv": {"still": True}}, raw=True)


def close(widget: Any) -> None:
    """Close a widget and its parts. Until then, ipywidgets keeps every one of them."""
    for child in getattr(widget, "children", ()):
        close(child)
    for part in (widget, widget.layout, getattr(widget, "style", None)):
        if part is not None:
            part.close()


class _Owner(Protocol):
    def _close(self) -> None: ...


_OWNERS: dict[str, tuple[object, list[Any]]] = {}


def replace(name: str, owner: _Owner) -> list[Any]:
    """Close and return what an earlier run of this cell showed, and note what this one shows.

    Where the front end does not say which cell is running, the name stands for it.
    """
    cell, run = _kernel.running()
    last_run, owners = _OWNERS.get(cell or name, (None, []))
    if run is not None and run == last_run:
        owners.append(owner)
        return []
    _OWNERS[cell or name] = run, [owner]
    for old in owners:
        old._close()
    if owners:
        gc.collect()  # a figure's megabytes of pixels hang on cycles of small objects
    return owners
