"""The box in which a student types, pastes or uploads data, and what follows from them."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import display

from bayesinv.reading import Reading, read_counts
from bayesinv.reading._source import load
from bayesinv.teaching import _saving
from bayesinv.teaching._explorer import Explorer, live_box, show_widget
from bayesinv.teaching._text import as_html, table

MOST_OUTCOMES = 200
_NOTHING = Reading(("H", "T"), (0, 0), (), ("There are no data yet, so you see the prior.",))


class DataBox:
    """Show a box for data, which starts with the file at `path`, or else with `text`.

    Its fields are the arguments of `read_counts`. A refusal appears beside them as a plain
    message, and `.reading` keeps the last good result. To draw from it::

        box = DataBox(text="HTHH")

        @box.redraws
        @explore("The count of each outcome.")
        def bars(ax, extra=Slider("prior count", 0, 5, 1)):
            for i, count in enumerate(box.reading.counts):
                ax.bar(i, count + extra)
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, *, text: str = "") -> None:
        #: The last data that could be read. Before there are any, a coin that was never tossed.
        self.reading = _NOTHING
        self._file: tuple[str, Any] | None = None
        if path is not None:
            self._file = Path(path).name, load(path)
        self._explorers: dict[str, Explorer] = {}
        self._redraw_table: Callable[[], None] = lambda: None
        widget = self._assemble(text)
        self._read()
        show_widget(widget, "Run this cell to type, paste or upload your own data.")
        still = self._message.value + self._account.value
        display({"text/html": still, "text/plain": str(self.reading)}, raw=True)

    def __repr__(self) -> str:
        return f"<data box: {self.reading.n:,} observations>"

    def redraws(self, explorer: Explorer) -> Explorer:
        """Decorate an explorer, so that it is drawn anew, backdrop too, when the data change."""
        if not isinstance(explorer, Explorer) or not explorer.controls:
            raise ValueError("@box.redraws goes above an @explore(…) that has a control")
        # By name, so that running a cell again replaces its explorer.
        self._explorers[explorer._canvas.draw.__name__] = explorer
        return explorer

    def report(self, rows: Callable[[], Sequence[Sequence[object]]]) -> None:
        """Show a table that follows the data, and a button that saves it with the pictures.

        `rows` returns the header and then the rows. The button writes a CSV file, and a PNG of
        each explorer that the box redraws, to the working folder. It never overwrites a file.
        """
        view, links = ipywidgets.HTML(), ipywidgets.HTML()

        def current() -> Any:
            header, *body = rows()
            return table(header, body)

        def redraw() -> None:
            view.value = (
                '<div class="jp-RenderedHTMLCommon" tabindex="0" '
                f'style="max-height:22em;overflow:auto">{current()._repr_html_()}</div>'
            )
            links.value = ""

        def save(_: object) -> None:
            pictures = {name: e.frame(**e.values).image for name, e in self._explorers.items()}
            links.value = f'<div role="status">{_saving.save(rows(), pictures)}</div>'

        self._save_button = ipywidgets.Button(
            description="Save the table and pictures", button_style="primary"
        )
        self._save_button.layout.width = "16em"
        self._save_button.on_click(save)
        self._redraw_table, self._table, self._links = redraw, view, links
        redraw()
        show_widget(live_box([view, self._save_button, links]), "Run this cell to save.")
        display(current())

    def _assemble(self, text: str) -> Any:
        def field(kind: Any, name: str, **settings: Any) -> Any:
            layout, style = {"width": "auto"}, {"description_width": "5.5em"}
            widget = kind(description=name, layout=layout, style=style, **settings)
            widget.observe(self._typed if kind is ipywidgets.Textarea else self._read, "value")
            return widget

        hint = "Type HTHH, or paste cells from a spreadsheet"
        self._text = field(ipywidgets.Textarea, "data", value=text, placeholder=hint, rows=6)
        self._column = field(ipywidgets.Text, "column", placeholder="a heading or a number")
        self._outcomes = field(ipywidgets.Text, "outcomes", placeholder="such as H, T or 1-6")
        kinds = [("work it out", ""), ("observations", "observations"), ("counts", "counts")]
        self._kind = field(ipywidgets.Dropdown, "kind", options=kinds)
        # Jupyter drops a larger message before it reaches us, so only the label can warn of it.
        self._upload = ipywidgets.FileUpload(description="Upload a file under 10 MB")
        self._upload.layout.width = "auto"
        self._upload.observe(self._uploaded, "value")
        self._message = ipywidgets.HTML().add_class("bayesinv-alert")
        self._account = ipywidgets.HTML()
        self._text.layout.flex = "3 1 320px"
        fields = [self._upload, self._column, self._outcomes, self._kind]
        side = ipywidgets.VBox(fields, layout={"flex": "2 1 260px"})
        inputs = ipywidgets.HBox([self._text, side], layout={"flex_flow": "row wrap"})
        return live_box([inputs, self._message, self._account])

    def _typed(self, _: object) -> None:
        self._file, self._upload.value = None, ()
        self._read()

    def _uploaded(self, change: Any) -> None:
        if change.new:
            self._file = change.new[0]["name"], bytes(change.new[0]["content"])
            self._read()

    def _attempt(self) -> Reading:
        settings = {
            "column": self._column.value.strip().removeprefix("column=") or None,
            "outcomes": self._outcomes.value.strip().removeprefix("outcomes=") or None,
            "kind": self._kind.value or None,
        }
        if self._file:
            reading = read_counts(self._file[1], **settings)
        elif self._text.value.strip() or settings["outcomes"]:
            reading = read_counts(text=self._text.value, **settings)
        else:
            reading = _NOTHING
        if len(reading.labels) > MOST_OUTCOMES:
            raise ValueError(
                f"There are {len(reading.labels):,} different outcomes, and the pictures can show "
                f"{MOST_OUTCOMES}. Is this the right column?"
            )
        return reading

    def _read(self, _: object = None) -> None:
        origin = f"the file {self._file[0]}" if self._file else "the text"
        if len(self._file[1] if self._file else self._text.value) > 10**6:  # takes seconds
            self._message.value = f'<div role="status">Reading {as_html(origin)}…</div>'
        before = self.reading.labels, self.reading.counts
        try:
            self.reading = self._attempt()
        except ValueError as error:
            self._message.value = (
                '<div role="alert" style="line-height:1.4">'
                f"<b>Could not read {as_html(origin)}.</b> {as_html(str(error))} "
                "What follows is still the last good result.</div>"
            )
            return
        found, *notes = str(self.reading).split("\n")
        self._message.value = ""
        self._account.value = (
            f'<div role="status" style="line-height:1.4;max-width:900px">From {as_html(origin)}: '
            f"<b>{as_html(found)}</b><br>{as_html(' '.join(notes))}</div>"
        )
        if before != (self.reading.labels, self.reading.counts):
            for explorer in self._explorers.values():
                explorer._redraw()
            self._redraw_table()
