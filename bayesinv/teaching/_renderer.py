"""Matplotlib's Agg renderer, with a memory for text.

Shaping letters is the dearest part of a frame, and most of a frame's labels are where they were.
"""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg

_MOST_LINES = 200
_TYPOGRAPHY = ("get_fontfeatures", "get_language")  # Text has these from matplotlib 3.11 on


class _Renderer(RendererAgg):
    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)
        self._lines: dict[tuple[Any, ...], tuple[int, int, Any]] = {}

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
        """Keep the pixels of a level, unclipped line of plain text, and paste them next time."""
        if angle or ismath or gc.get_clip_rectangle() or gc.get_clip_path()[0]:
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        typography = (getattr(mtext, name)() for name in _TYPOGRAPHY if hasattr(mtext, name))
        key = (s, x, y, prop.copy(), gc.get_rgb(), gc.get_antialiased(), *typography)
        if key not in self._lines:
            if len(self._lines) >= _MOST_LINES:
                self._lines.clear()
            reach = int(2 * self.points_to_pixels(prop.get_size_in_points()))
            top = int(y) - reach
            strip = RendererAgg(self.width, 2 * reach, self.dpi)
            strip.draw_text(gc, x, y - top, s, prop, angle, ismath, mtext)
            pixels = np.asarray(strip.buffer_rgba())
            inked = pixels[..., 3].any(axis=0)
            left, right = int(inked.argmax()), len(inked) - int(inked[::-1].argmax())
            bottom = int(self.height) - top - len(pixels)
            self._lines[key] = left, bottom, pixels[::-1, left:right].copy()
        self.draw_image(self.new_gc(), *self._lines[key])


class AggCanvas(FigureCanvasAgg):
    _size: object = None

    def get_renderer(self) -> RendererAgg:
        size = (*self.get_width_height(physical=True), self.figure.dpi)
        if size != self._size:
            self._size, self.renderer = size, _Renderer(*size)
        return self.renderer
