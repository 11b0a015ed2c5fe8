"""The box in which a student types, pastes or uploads data, and what follows from them."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets

from bayesinv.reading import Reading
from bayesinv.reading._attempt import read, remedies
from bayesinv.reading._cells import Row
from bayesinv.reading._reader import open_sheets
from bayesinv.reading._sheet import Arguments, Ask, Refusal, Sheet
from bayesinv.reading._source import load
from bayesinv.teaching import _kernel, _live, _saving
from bayesinv.teaching._explorer import Explorer
from bayesinv.teaching._formatting import as_html
from bayesinv.teaching._remedies import Remedies, as_typed
from bayesinv.teaching._report import Report

MOST_OUTCOMES = 200
_NOTHING = Reading(("H", "T"), (0, 0), (), ("There are no data yet, so you see the prior.",))
_TOO_LARGE = (  # explorer.js shows it
    '<div role="alert" class="bayesinv-too-large" hidden><b>That file is over 10 MB, and was not '
    "read.</b> Put it in this chapter’s folder, and change the cell to "
    '<code>box = DataBox("my-file.csv")</code>, which takes up to 50 MB.</div>'
)
_DOUBT = (
    '<div role="status" style="line-height:1.4;padding:0 0.6em;border-left:4px solid #b07a00">'
    "<b>Check.</b> {}</div>"
)
_NOT_KEPT = "These data are not saved with the notebook, and go when its kernel stops."


class DataBox:
    """Show a box for data, which starts with the file at `path`, or else with `text`.

    Its fields are the arguments of `read_counts`. A refusal appears under them with a button for
    each remedy, and `.reading` keeps the last good result. What was typed or uploaded outlasts
    a second run of the cell, but not the kernel. To draw from it::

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
        self._start, self._refused = (self._file, text), False
        self._without: frozenset[Row] = frozenset()  # the rows to go on without
        self._choosing = False
        self._explorers: dict[str, Explorer] = {}
        self._report: Report | None = None
        earlier = [x for x in _live.replace(f"box {path} {text}", self) if isinstance(x, DataBox)]
        self._widget = self._assemble(text)
        self._read()
        if earlier and _kernel.running()[1]:
            self._take_over(earlier[0])
        still = self._message.value + self._account.value + _live.HOW_TO_WAKE
        _live.show(self._widget, {"text/html": still, "text/plain": str(self.reading)})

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
        self._report = Report(rows, self._explorers)
        self._report.refused = self._refused

    def _close(self) -> None:
        _live.close(self._widget)

    def _take_over(self, old: "DataBox") -> None:
        """Carry on from the box that the last run of this cell showed."""
        if old._start == self._start:
            for name, field in self._fields.items():
                field.value = old._fields[name].value
            self._file, self._without, self.reading = old._file, old._without, old.reading
            self._account.value = old._account.value
            self._read()
        self._explorers, self._report = old._explorers, old._report
        if self._report:
            self._report.refused = self._refused
        _kernel.afterwards(self._redraw)  # the pictures look the box up by its name

    def _assemble(self, text: str) -> Any:
        def field(kind: Any, name: str, **settings: Any) -> Any:
            layout, style = {"width": "auto"}, {"description_width": "5.5em"}
            widget = kind(description=name, layout=layout, style=style, **settings)
            widget.observe(self._typed if kind is ipywidgets.Textarea else self._read, "value")
            self._fields[name] = widget
            return widget

        self._fields: dict[str, Any] = {}
        hint = "Type HTHH, or paste cells from a spreadsheet"
        self._text = field(ipywidgets.Textarea, "data", value=text, placeholder=hint, rows=6)
        self._column = field(ipywidgets.Text, "column", placeholder="a heading or a number")
        self._outcomes = field(ipywidgets.Text, "outcomes", placeholder="such as H, T or 1-6")
        kinds = [("work it out", ""), ("observations", "observations"), ("counts", "counts")]
        self._kind = field(ipywidgets.Dropdown, "kind", options=kinds)
        self._upload = ipywidgets.FileUpload(description="Upload a file under 10 MB")
        self._upload.layout.width = "auto"
        self._upload.observe(self._uploaded, "value")
        self._message = ipywidgets.HTML().add_class("bayesinv-alert")
        self._account = ipywidgets.HTML()
        self._text.layout.flex = "3 1 320px"
        fields = [self._upload, self._column, self._outcomes, self._kind]
        side = ipywidgets.VBox(fields, layout={"flex": "2 1 260px"})
        inputs = ipywidgets.HBox([self._text, side], layout={"flex_flow": "row wrap"})
        self._keep = ipywidgets.Button(description="Save the data", layout={"width": "auto"})
        self._keep.layout.flex = "none"
        self._keep.on_click(self._save_data)
        self._kept = ipywidgets.HTML(_NOT_KEPT)
        too_large = ipywidgets.HTML(_TOO_LARGE).add_class("bayesinv-alert")
        keeping = ipywidgets.HBox([self._keep, self._kept])
        self._remedies = Remedies(self._choose)
        said = [too_large, self._message, self._remedies.widget, self._account]
        return _live.box([inputs, *said, keeping])

    def _typed(self, _: object) -> None:
        self._file = None
        self._upload.set_trait("value", type(self._upload.value)())
        self._read()

    def _uploaded(self, change: Any) -> None:
        if not change.new:
            return
        if isinstance(change.new, dict):  # ipywidgets 7
            ((name, file),) = change.new.items()
        else:
            name, file = change.new[0]["name"], change.new[0]
        self._file, self._without = (name, bytes(file["content"])), frozenset()
        self._read()

    def _save_data(self, _: object) -> None:
        """Save what was typed or uploaded as it is, even if it could not be read."""
        name, content = self._file or (".txt", self._text.value.encode())
        end = "." + name.rpartition(".")[2] if "." in name else ".txt"
        stem, outcome = _saving.write({f"-input{end}": ("application/octet-stream", content)})
        again = as_html(f'To go on from there, upload it or use DataBox("{stem}-input{end}").')
        self._kept.value = f'<div role="status" style="line-height:1.4">{outcome}. {again}</div>'

    def _choose(self, change: Arguments) -> None:
        """Fill in the fields as a remedy says, and read the data once they all are."""
        self._without, self._choosing = change.get("without", self._without), True
        for name in change.keys() & self._fields.keys():
            self._fields[name].value = as_typed(name, change[name])
        self._choosing = False
        self._read()

    def _attempt(self) -> tuple[Reading | None, Refusal, list[Sheet], Ask]:
        """The reading, if there is one; the refusal, or else the doubts; and what was read."""
        column = self._column.value.strip().removeprefix("column=") or None
        outcomes = self._outcomes.value.strip().removeprefix("outcomes=") or None
        ask, sheets = Ask(column, outcomes, self._kind.value or None, self._without), list[Sheet]()
        if not (self._file or self._text.value.strip() or outcomes):
            return _NOTHING, Refusal(""), sheets, ask
        source, text = (self._file[1], None) if self._file else (None, self._text.value)
        try:
            sheets = open_sheets(source, text)
            self._without &= {row for sheet in sheets for row in sheet.rows if row in ask.without}
            reading, doubts = read(sheets, ask)
        except Refusal as refusal:
            return None, refusal, sheets, ask
        if len(reading.labels) > MOST_OUTCOMES:
            cause = f"There are {len(reading.labels):,} different outcomes, and the pictures can "
            return None, Refusal(f"{cause}show {MOST_OUTCOMES}. Is this the right column?"), [], ask
        return reading, doubts, sheets, ask

    def _read(self, _: object = None) -> None:
        if self._choosing:
            return
        origin = as_html(f"the file {self._file[0]}" if self._file else "the text")
        if len(self._file[1] if self._file else self._text.value) > 10**6:  # takes seconds
            self._message.value = f'<div role="status">Reading {origin}…</div>'
        before = self.reading.labels, self.reading.counts
        self._kept.value = _NOT_KEPT
        reading, question, sheets, ask = self._attempt()
        offers = remedies(question, sheets, ask, skipping=True)
        offers = [offer for offer in offers if len(offer[1].labels) <= MOST_OUTCOMES]
        self._remedies.show([*offers, *[({"without": frozenset()}, None)] * bool(self._without)])
        self._refused = reading is None
        if reading is None:
            self._message.value = (
                f'<div role="alert"><b>Could not read {origin}.</b> {as_html(str(question))} '
                f"{'Until you choose, what' if offers else 'What'} follows is still the last good "
                "result.</div>"
            )
        else:
            self.reading, doubts = reading, str(question)
            found, *notes = str(reading).split("\n")
            self._message.value = _DOUBT.format(as_html(doubts)) if doubts else ""
            self._account.value = (
                '<div role="status" style="line-height:1.4;max-width:900px">'
                f"From {origin}: <b>{as_html(found)}</b><br>"
                f"{as_html(' '.join(notes).removeprefix(doubts).strip())}</div>"
            )
        if self._report:
            self._report.refused = self._refused
        if before != (self.reading.labels, self.reading.counts):
            self._redraw()

    def _redraw(self) -> None:
        for explorer in self._explorers.values():
            explorer._redraw()
        if self._report:
            self._report.redraw()
