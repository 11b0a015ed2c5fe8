"""The look of every picture."""

from typing import Any

from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

from bayesinv.teaching import colours

WIDTH = 9.0  # inches; a page shows 100 of its pixels to the inch
DPI = 140

STYLE: dict[Any, Any] = {
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "font.family": "DejaVu Sans",
    "font.size": 12,
    "axes.titlesize": 12.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 9,
    "axes.labelsize": 12,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "axes.edgecolor": "#555555",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(
        color=[colours.POSTERIOR, colours.POINT, colours.EVERYTHING, colours.SET, colours.DATA]
    ),
    "lines.linewidth": 2.4,
    "lines.markersize": 8,
    "legend.frameon": False,
    "legend.fontsize": 11,
    "image.cmap": "Blues",
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.h_pad": 0.06,
}

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def label(
    ax: Axes,
    x: float,
    y: float,
    text: str,
    colour: str = colours.TRUTH,
    *,
    offset: tuple[float, float] = (0, 5),
    **style: Any,
) -> Text:
    """Name a curve or a point where it is drawn: centred just above (x, y) unless told otherwise.

    The offset is in points. The text is shown as typed, never as a formula. Other keywords, such
    as ``ha``, ``va`` and ``transform``, go to `Axes.text`.
    """
    shift = ScaledTranslation(offset[0] / 72, offset[1] / 72, ax.figure.dpi_scale_trans)
    transform = style.pop("transform", ax.transData) + shift
    style = {"ha": "center", "va": "bottom", "parse_math": False, **style}
    return ax.text(x, y, text, color=colour, transform=transform, **style)


def log_axis(axis: Axis, low: float, high: float) -> None:
    """Make ``ax.xaxis`` or ``ax.yaxis`` logarithmic from low to high, with plain tick labels."""
    name = "x" if axis is axis.axes.xaxis else "y"
    axis.axes.set(**{f"{name}scale": "log", f"{name}lim": (low, high)})
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: _power_of_ten(value)))


def _power_of_ten(value: float) -> str:
    digits, exponent = f"{value:.6e}".split("e")
    if float(digits) != 1 or -2 <= int(exponent) <= 3:
        return f"{value:,g}"
    return "10" + str(int(exponent)).translate(_RAISED)
