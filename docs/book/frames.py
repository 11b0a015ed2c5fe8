"""Draw a picture for every setting of an explorer's controls.

Most pixels are the same in all of them. Those are saved once, as back.webp, and frame N is saved
as N.webp with a hole wherever it agrees. Settings are numbered with the last control fastest.
"""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.text import Text
from matplotlib.transforms import blended_transform_factory
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree

from bayesinv.teaching import Explorer
from bayesinv.teaching._canvas import Canvas
from tools.chapters import spread

NARROW = 5.6  # inches for a picture of one panel, so that a phone shows its labels 10 px high
EXACT = 128  # a frame's commonest colours are kept exactly, and 127 more stand for the rest

Pixels = NDArray[np.uint32]


def left_title(ax: Any) -> Text:
    """The artist of the axes' title, which matplotlib gives no public name."""
    titles = (x for x in ax.get_children() if isinstance(x, Text) and x not in ax.texts)
    return next(title for title in titles if title.get_horizontalalignment() == "left")


def for_a_phone(explorer: Explorer) -> Explorer:
    """The same explorer, narrower if it has only one panel. Several panels can be stacked."""
    old = explorer._canvas
    if len(old.widths) > 1:
        return explorer

    def draw(ax: Any, **values: Any) -> Any:
        numbers = old.draw(ax, **values)
        title, figure = left_title(ax), ax.figure
        across = blended_transform_factory(figure.transFigure, ax.transAxes)
        title.set(x=0.01, transform=across + ax.titleOffsetTrans)  # at the edge, it has more room
        while title.get_window_extent().x1 > 0.99 * figure.bbox.width:
            title.set_fontsize(0.97 * title.get_fontsize())
        return numbers

    canvas = Canvas(draw, old.backdrop, old.widths, old.height, NARROW)
    return Explorer(explorer.alt, canvas, explorer.controls)


def _pixels(image: Image.Image) -> Pixels:
    return np.asarray(image.convert("RGBA")).view(np.uint32)[..., 0]


def _channels(pixels: Pixels) -> NDArray[np.uint8]:
    return np.ascontiguousarray(pixels)[..., None].view(np.uint8)


def _image(pixels: Pixels) -> Image.Image:
    return Image.fromarray(_channels(pixels))


def _save(pixels: Pixels, path: Path) -> None:
    _image(pixels).save(path, lossless=True, method=1, quality=30)


def _layer(frame: Pixels, back: Pixels) -> Pixels:
    """What the frame adds, in few enough colours for WebP to use a palette."""
    changed = frame != back
    colours, which, counts = np.unique(frame[changed], return_inverse=True, return_counts=True)
    if len(colours) > 255:
        common, rare = np.split(colours[np.argsort(-counts, kind="stable")], [EXACT])
        rounded = _image(rare[None]).convert("RGB").quantize(255 - EXACT, Image.Quantize.FASTOCTREE)
        palette = np.union1d(common, _pixels(rounded))
        _, nearest = KDTree(_channels(palette)).query(_channels(colours))
        colours = palette[nearest]
    layer = np.zeros_like(frame)
    layer[changed] = colours[which]
    return layer


def _edges(explorer: Explorer, inked: NDArray[np.bool_]) -> list[int]:
    """The columns at which the picture can be cut into panels with no mark cut in two."""
    axes = explorer.figure.axes[: len(explorer._canvas.widths)]
    edges = [0]
    for left, right in itertools.pairwise(axes):
        labels = right.get_tightbbox().x0
        blank = [x for x in range(int(left.bbox.x1), int(right.bbox.x0)) if not inked[x]]
        edges += sorted(blank, key=lambda x: abs(x - labels + 6))[:1]
    return [*edges, len(inked)]


def draw(explorer: Explorer, stops: Mapping[str, Sequence[Any]], folder: Path) -> dict[str, Any]:
    """Save the frames, and the first one's panels. Return their measures and their captions."""
    folder.mkdir(parents=True)
    explorer = for_a_phone(explorer)
    settings = [dict(zip(stops, row, strict=True)) for row in itertools.product(*stops.values())]
    sample = [_pixels(explorer.frame(**values).image) for values in spread(settings, 9)]
    back = np.sort(sample, axis=0)[len(sample) // 2]
    inked, captions = np.zeros(back.shape[1], bool), []
    for number, values in enumerate(settings):
        frame = explorer.frame(**values)
        pixels = _pixels(frame.image)
        inked |= (pixels != pixels[0, 0]).any(axis=0)
        captions.append(frame.numbers)
        if stops:
            _save(_layer(pixels, back), folder / f"{number}.webp")
    if stops:
        _save(back, folder / "back.webp")
    first, edges = _pixels(explorer.frame().image), _edges(explorer, inked)
    for number, (left, right) in enumerate(itertools.pairwise(edges)):
        _save(first[:, left:right], folder / f"panel-{number}.webp")
    return {"edges": edges, "height": len(back), "captions": captions}
