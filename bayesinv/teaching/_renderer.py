"""Matplotlib's Agg renderer, with a memory for text.

Drawing letters is the slowest part of a frame, and most of a frame's labels are where they were.
"""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from PIL import Image

_MOST_LINES = 200
_TYPOGRAPHY = ("get_fontfeatures", "get_language")  # Text has these from matplotlib 3.11 on


class _Renderer(RendererAgg):
    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)  # type: ignore[no-untyped-call]
        self._lines: dict[tuple[Any, ...], tuple[float, float, Any]] = {}

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        """Keep the pixels of a horizontal line of plain text, and paste them next time."""
        clipped = gc.get_clip_rectangle() or gc.get_clip_path()[0]
        if angle or ismath or clipped or not 0 < y < self.height:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)  # type: ignore[no-untyped-call]
            return
        typography = (getattr(mtext, name)() for name in _TYPOGRAPHY if hasattr(mtext, name))
        key = (s, x, y, prop.copy(), gc.get_rgb(), gc.get_antialiased(), *typography)
        if key not in self._lines:
            if len(self._lines) >= _MOST_LINES:
                self._lines.clear()
            reach = int(2 * self.points_to_pixels(prop.get_size_in_points()))  # type: ignore[no-untyped-call]
            strip, top = RendererAgg(self.width, 2 * reach, self.dpi), int(y) - reach
            strip.draw_text(gc, x, y - top, s, prop, angle, ismath, mtext)
            image = Image.fromarray(np.asarray(strip.buffer_rgba()))
            left, _, _, bottom = ink = image.getbbox() or (0, 0, 1, 1)
            # An image is placed by its lower left corner, and its rows run upwards.
            pixels = np.array(image.crop(ink))[::-1]
            self._lines[key] = left, self.height - top - bottom, pixels
        self.draw_image(self.new_gc(), *self._lines[key])


class AggCanvas(FigureCanvasAgg):
    """A canvas that draws with that renderer."""

    _size: object = None

    def get_renderer(self) -> Any:
        size = (*self.get_width_height(physical=True), self.figure.dpi)
        if size != self._size:
            self._size, self.renderer = size, _Renderer(*size)
        return self.renderer
