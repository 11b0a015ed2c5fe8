"""The table that follows a data box, and the button that saves it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from bayesinv.teaching import _live, _saving
from bayesinv.teaching._explorer import Explorer
from bayesinv.teaching._formatting import table

_VEIL = (
    '<div role="alert"><b>Nothing to show yet.</b> The data in the box could not be read. Mend '
    "them there, or answer its question.</div>"
)


class _Notice(ipywidgets.HTML):  # type: ignore[misc]
    """What stands in front of a veiled picture or table."""


def veil(widget: Any, refused: bool) -> None:
    """Hide a picture or table of earlier data behind a notice, or show it again."""
    notices = [part for part in widget.children if isinstance(part, _Notice)]
    if refused and not notices:
        notices = [_Notice().add_class("bayesinv-veil").add_class("bayesinv-alert")]
        widget.children = [*widget.children, *notices]
    for notice in notices:
        notice.value = _VEIL if refused else ""
    (widget.add_class if refused else widget.remove_class)("bayesinv-refused")


class Report:
    def __init__(
        self, rows: Callable[[], Sequence[Sequence[object]]], explorers: Mapping[str, Explorer]
    ) -> None:
        self._rows, self._explorers = rows, explorers
        self._refused = False
        still = self._table()
        _live.replace(f"report {still!r}", self)
        self._view = ipywidgets.HTML()
        self._outcome = ipywidgets.HTML().add_class("bayesinv-alert")
        self._button = ipywidgets.Button(
            description="Save the table and pictures", button_style="primary"
        )
        self._button.layout.width = "16em"
        self._button.on_click(self._save)
        self.redraw()
        self._widget = _live.box([self._view, self._button, self._outcome])
        html = still._repr_html_() + _live.HOW_TO_WAKE
        _live.show(self._widget, {"text/html": html, "text/plain": repr(still)})

    def _close(self) -> None:
        _live.close(self._widget)

    def refuse(self, refused: bool) -> None:
        """Say whether the box holds data that could not be read, so that the table is of others."""
        self._refused = refused
        veil(self._widget, refused)

    def _table(self) -> Any:
        header, *body = self._rows()
        return table(header, body)

    def redraw(self) -> None:
        self._view.value = (
            '<div class="jp-RenderedHTMLCommon" tabindex="0" '
            f'style="max-height:22em;overflow:auto">{self._table()._repr_html_()}</div>'
        )
        self._outcome.value = ""

    def _save(self, _: object) -> None:
        if self._refused:
            self._outcome.value = (
                '<div role="alert"><b>Nothing was saved.</b> The data in the box could not be '
                "read, so this table is of earlier data. Mend them, and save again.</div>"
            )
            return
        pictures = {name: e.frame(**e.values).image for name, e in self._explorers.items()}
        self._outcome.value = f'<div role="status">{_saving.save(self._rows(), pictures)}</div>'
