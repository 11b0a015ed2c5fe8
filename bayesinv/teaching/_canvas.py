"""Draw one picture many times, repainting only what moves.

Most of a figure's cost lies in its axes, ticks and layout. They are painted once and kept as
layers of pixels, and each frame's own artists are painted between those layers. A function that
changes anything else in the figure gets a whole new one for each frame.
"""

import contextlib
import itertools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from numpy.typing import NDArray

from bayesinv.teaching._panel import Panel
from bayesinv.teaching._renderer import AggCanvas
from bayesinv.teaching._snapshot import Snapshot
from bayesinv.teaching._style import DPI, STYLE, WIDTH


@contextlib.contextmanager
def _without_pyplot() -> Iterator[None]:
    """Refuse what would land on one of pyplot's figures, where nobody would see it."""

    def figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums() if pyplot else [])

    before = figures()
    decoy = sys.modules["matplotlib.pyplot"].figure() if before else None
    try:
        yield
    finally:
        opened = figures() - before
        for number in opened:
            sys.modules["matplotlib.pyplot"].close(number)
    if len(opened) > bool(decoy) or (decoy and len(decoy.get_children()) > 1):
        raise ValueError(
            "pyplot draws on a figure of its own, which an explorer does not show. Use the axes "
            "that the function receives: ax.plot(…), not plt.plot(…)"
        )


class _Layer:
    """The pixels that some fixed artists cover."""

    def __init__(self, artists: Sequence[Artist], renderer: Any) -> None:
        renderer.clear()
        for artist in artists:
            artist.draw(renderer)
        pixels = np.asarray(renderer.buffer_rgba()).reshape(-1, 4)
        opaque = pixels[:, 3].min() == 255
        self._region = renderer.copy_from_bbox(renderer.bbox) if opaque else None
        if not opaque:
            self._where = np.flatnonzero(pixels[:, 3])
            covered = pixels[self._where].astype(np.uint16)
            alpha = covered[:, 3:].repeat(4, axis=1)
            covered[:, 3] = 255
            self._own, self._through = covered * alpha + 127, 255 - alpha

    def draw(self, renderer: Any) -> None:
        if self._region is not None:
            renderer.restore_region(self._region)
            return
        pixels = np.asarray(renderer.buffer_rgba()).reshape(-1, 4)
        whole = pixels.view(np.uint32)[:, 0]  # a pixel as one number is gathered much faster
        under = whole[self._where].view(np.uint8).reshape(-1, 4)
        mixed = ((under * self._through + self._own) // 255).astype(np.uint8)
        whole[self._where] = mixed.view(np.uint32)[:, 0]


class Canvas:
    """A figure whose pixels depend only on the values passed to `paint`."""

    def __init__(
        self,
        draw: Callable[..., Any],
        backdrop: Callable[..., Any] | None,
        widths: Sequence[float],
        height: float,
        width: float = WIDTH,
    ) -> None:
        self.draw, self.backdrop, self.widths = draw, backdrop, widths
        self.height, self.width = height, width
        self.forget()

    def forget(self) -> None:
        """Drop the kept figure, so that the next frame draws the backdrop anew."""
        self._panels: list[Panel] = []
        self._layers: dict[tuple[Artist, ...], _Layer] = {}
        self._snapshot: Snapshot | None = None
        self._view: object = None
        self.figure: Any = None
        self.reusable = True

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The latest picture's red, green, blue and alpha, which the next one overwrites."""
        return np.asarray(self.figure.canvas.buffer_rgba())

    def paint(self, values: Mapping[str, Any]) -> Any:
        """Paint the picture for these values, and return what the drawing function returned."""
        with matplotlib.rc_context(STYLE), _without_pyplot():
            if self._panels and self.reusable:
                for panel in self._panels:
                    panel.wipe()
            else:
                self._start()
            watch = self._watch()
            try:
                result = self.draw(*(panel.ax for panel in self._panels), **values)
            finally:
                touched = watch.changed() or any(map(Panel.lost_an_artist, self._panels))
                self.reusable &= not touched
            self._hold_still()
            if touched or not self._compose():
                self.reusable = False
                self.figure.canvas.draw()
            if self.reusable and values:
                self._watch()  # now, so that the first move need not wait for it
        return result

    def _start(self) -> None:
        self.figure = Figure((self.width, self.height), dpi=DPI, layout="constrained")
        AggCanvas(self.figure)
        axes = self.figure.subplots(1, len(self.widths), width_ratios=self.widths, squeeze=False)[0]
        self._panels, panels = [], [Panel(ax) for ax in axes]
        if self.backdrop:
            self.backdrop(*axes)
        for panel in panels:
            panel.remember()
        self._panels, self._layers, self._snapshot, self._view = panels, {}, None, None

    def _watch(self) -> Snapshot:
        """A snapshot of all that `Panel.wipe` would not undo."""
        if self._snapshot is None:
            roots, skip = [self.figure], []
            unwatched: dict[Any, set[str]] = {}
            for panel in self._panels:
                roots += panel.fixed
                skip += [*panel.titles, panel.ax.viewLim]
                unwatched |= panel.unwatched()
            self._snapshot = Snapshot(roots, skip, unwatched)
        return self._snapshot

    def _hold_still(self) -> None:
        """Keep a frame's own marks out of the layout, or the axes would jump as they move."""
        for panel in self._panels:
            for artist in panel.added():
                artist.set_in_layout(artist is panel.ax.get_legend())

    def _compose(self) -> bool:
        """Paint the frame from the kept layers. Return False if it has outgrown their layout."""
        if self._view is None and (engine := self.figure.get_layout_engine()):
            engine.execute(self.figure)
        renderer = self.figure.canvas.get_renderer()
        shown = [p for p in self._panels if p.ax.get_visible() and p.ax in self.figure.axes]
        titles = [title for panel in shown for title in panel.new_titles()]
        if (view := [panel.view() for panel in shown]) != self._view:
            self._view, self._layers = view, {}
            for ax in (panel.ax for panel in shown):
                locator: Any = ax.get_axes_locator()
                ax.apply_aspect(locator(ax, renderer) if locator else None)
            axes = [axis for p in shown if p.ax.axison for axis in (p.ax.xaxis, p.ax.yaxis)]
            boxes = filter(None, (axis.get_tightbbox(renderer) for axis in axes))
            if any(min(box.x0, box.y0) < -1 for box in boxes):
                return False
        if any(title.get_window_extent(renderer).y1 > renderer.height + 1 for title in titles):
            return False
        moving = {*titles, *(artist for panel in shown for artist in panel.added())}
        steps: list[Any] = []
        for moves, group in itertools.groupby(self._in_order(shown, moving), moving.__contains__):
            run = tuple(group)
            if not moves and run not in self._layers:
                self._layers[run], self._snapshot = _Layer(run, renderer), None
            steps += run if moves else [self._layers[run]]
        for step in steps:
            step.draw(renderer)
        return True

    def _in_order(self, panels: list[Panel], moving: set[Artist]) -> list[Artist]:
        """Every artist of the figure, from the bottom up."""
        axes = [panel.ax for panel in panels]
        grounds = [self.figure.patch, *(ax.patch for ax in axes if ax.axison and ax.get_frame_on())]
        parts = [artist for panel in panels for artist in panel.parts()]
        parts.sort(key=lambda artist: (artist.get_zorder(), artist in moving))
        others = [x for x in self.figure.get_children() if x not in (*axes, self.figure.patch)]
        return grounds + parts + sorted(others, key=Artist.get_zorder)
