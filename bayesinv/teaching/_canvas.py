"""Draw one picture many times, repainting only what moves.

Most of a figure's cost lies in its axes, ticks and layout. They are painted once and kept as
pixels; each frame restores those pixels and paints the drawing function's artists over them.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from bayesinv.teaching._style import DPI, STYLE, WIDTH


class _Panel:
    """One axes, and how to bring it back to the state in which the backdrop left it."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.titles = [ax.set_title("", loc=side) for side in ("left", "center", "right")]

    def remember(self) -> None:
        ax = self.ax
        self.fixed = set(ax.get_children())
        self.headings = [(title.get_text(), title.get_color()) for title in self.titles]
        self.first_view, self.first_build = self.view(), self.build()
        self.autoscale = ax.get_autoscalex_on(), ax.get_autoscaley_on()
        self.data = ax.dataLim.frozen(), ax.ignore_existing_data_limits

    def view(self) -> tuple[Any, ...]:
        """What a frame may change, at the price of repainting the background."""
        return self.ax.get_xlim(), self.ax.get_ylim(), self.ax.get_xlabel(), self.ax.get_ylabel()

    def build(self) -> list[Any]:
        """What cannot be undone cheaply, so that changing it costs a whole new figure."""
        ax: Any = self.ax
        parts = [ax.axison, ax.get_aspect(), ax.get_facecolor(), self.fixed - {*ax.get_children()}]
        for axis in (ax.xaxis, ax.yaxis):
            parts += [axis.get_major_locator(), axis.get_major_formatter(), axis.get_tick_params()]
            parts += [axis.get_minor_locator(), axis.get_units()]
        return parts

    def added(self) -> list[Artist]:
        return [artist for artist in self.ax.get_children() if artist not in self.fixed]

    def new_titles(self) -> list[Artist]:
        pairs = zip(self.titles, self.headings, strict=True)
        return [title for title, was in pairs if (title.get_text(), title.get_color()) != was]

    def wipe(self) -> None:
        ax = self.ax
        for artist in self.added():
            artist.remove()
        ax.containers.clear()
        ax.set_prop_cycle(None)
        for title, (text, colour) in zip(self.titles, self.headings, strict=True):
            title.set(text=text, color=colour)
        xlim, ylim, xlabel, ylabel = self.first_view
        if self.view() != self.first_view:
            ax.set(xlim=xlim, ylim=ylim, xlabel=xlabel, ylabel=ylabel)
        ax.set_autoscalex_on(self.autoscale[0])
        ax.set_autoscaley_on(self.autoscale[1])
        ax.dataLim, ax.ignore_existing_data_limits = self.data[0].frozen(), self.data[1]


class Canvas:
    """A figure whose pixels depend only on the values passed to `paint`."""

    def __init__(
        self,
        draw: Callable[..., Any],
        backdrop: Callable[..., Any] | None,
        widths: Sequence[float],
        height: float,
    ) -> None:
        self.draw, self.backdrop, self.widths, self.height = draw, backdrop, widths, height
        self.forget()

    def forget(self) -> None:
        """Drop the kept figure, so that the next frame draws the backdrop anew."""
        self._panels: list[_Panel] = []
        self.reusable = True

    def paint(self, values: Mapping[str, Any]) -> tuple[Image.Image, Any]:
        """The picture for these values, and whatever the drawing function returned."""
        with matplotlib.rc_context(STYLE):
            if self._panels and self.reusable:
                for panel in self._panels:
                    panel.wipe()
            else:
                self._start()
            try:
                result = self.draw(*(panel.ax for panel in self._panels), **values)
            finally:
                grown = len(self.figure.axes) != self._axes_count
                if grown or any(panel.build() != panel.first_build for panel in self._panels):
                    self.reusable = False
            if grown:
                raise ValueError("draw a colour bar or twin axes in the explorer's backdrop")
            return self._compose(), result

    def _start(self) -> None:
        self.figure = Figure((WIDTH, self.height), dpi=DPI, layout="constrained")
        self._agg: Any = FigureCanvasAgg(self.figure)
        axes = self.figure.subplots(1, len(self.widths), width_ratios=self.widths, squeeze=False)[0]
        self._panels, panels = [], [_Panel(ax) for ax in axes]
        if self.backdrop:
            self.backdrop(*axes)
        for panel in panels:
            panel.remember()
        self._panels, self._axes_count = panels, len(self.figure.axes)
        self._key: object = None

    def _compose(self) -> Image.Image:
        added = [artist for panel in self._panels for artist in panel.added()]
        titles = [title for panel in self._panels for title in panel.new_titles()]
        moving = [artist for artist in added + titles if artist.get_visible()]
        key = [panel.view() for panel in self._panels], titles
        if key != self._key:
            if self._key is None:
                self._lay_out(added)
            for artist in moving:
                artist.set_visible(False)
            self._agg.draw()
            self._key, self._background = key, self._agg.copy_from_bbox(self.figure.bbox)
            for artist in moving:
                artist.set_visible(True)
        self._agg.restore_region(self._background)
        for artist in sorted(moving, key=Artist.get_zorder):
            self.figure.draw_artist(artist)
        size, pixels = self._agg.get_width_height(), self._agg.buffer_rgba()
        return Image.frombuffer("RGBA", size, pixels, "raw", "RGBA", 0, 1).convert("RGB")

    def _lay_out(self, added: list[Artist]) -> None:
        """Place the axes once and for all, so that they hold still under the reader's hand."""
        for artist in added:
            artist.set_in_layout(False)
        if engine := self.figure.get_layout_engine():
            engine.execute(self.figure)
        self.figure.set_layout_engine("none")
