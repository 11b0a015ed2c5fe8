"""The table that follows a data box, and the button that saves it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from bayesinv.teaching import _live, _saving
from bayesinv.teaching._explorer import Explorer
from bayesinv.teaching._formatting import table


class Report:
    def __init__(
        self, rows: Callable[[], Sequence[Sequence[object]]], explorers: Mapping[str, Explorer]
    ) -> None:
        self._rows, self._explorers = rows, explorers
        #: Whether the box holds data that could not be read, so that the table is of older ones.
        self.refused = False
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
        if self.refused:
            self._outcome.value = (
                '<div role="alert"><b>Nothing was saved.</b> The data in the box could not be '
                "read, so this table is of earlier data. Mend them, and save again.</div>"
            )
            return
        pictures = {name: e.frame(**e.values).image for name, e in self._explorers.items()}
        self._outcome.value = f'<div role="status">{_saving.save(self._rows(), pictures)}</div>'
