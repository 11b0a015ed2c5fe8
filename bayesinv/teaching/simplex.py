"""The triangle of all distributions over three outcomes.

Each corner is certain of one outcome: the first at bottom left, the second at bottom right, the
third at the top. Call `frame` in an explorer's backdrop, then draw with the other functions.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.contour import QuadContourSet
from numpy.typing import ArrayLike
from scipy import special

from bayesinv._numerics import checks
from bayesinv._numerics.checks import Floats
from bayesinv.teaching import colours
from bayesinv.teaching._style import label

_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def xy(p: ArrayLike) -> tuple[Floats, Floats]:
    """Where distributions of shape (..., 3) lie on the page."""
    p = checks.distribution(p, "p")
    if p.shape[-1] != 3:
        raise ValueError(f"the triangle shows three outcomes, but p has {p.shape[-1]}")
    return p @ _CORNERS[:, 0], p @ _CORNERS[:, 1]


def frame(ax: Axes, names: Sequence[str] = ("1", "2", "3")) -> None:
    """Draw the empty triangle, with each corner named and a guide line at every fifth."""
    if len(names) != 3:
        raise ValueError(f"the triangle has three corners, but names has {len(names)} entries")
    ax.set(xlim=(-0.1, 1.1), ylim=(-0.11, 0.97), aspect="equal")
    ax.set_axis_off()
    guides = [
        np.roll([[share, 1 - share, 0], [share, 0, 1 - share]], corner, axis=1) @ _CORNERS
        for share in (0.2, 0.4, 0.6, 0.8)
        for corner in range(3)
    ]
    ax.add_collection(LineCollection(guides, colors="#E4E4E4", linewidths=0.8, zorder=0))
    ax.plot(*_CORNERS[[0, 1, 2, 0]].T, color="#555555", linewidth=1.2)
    for (x, y), name in zip(_CORNERS, names, strict=True):
        label(ax, x, y, name, offset=(0, 4 if y else -6), va="bottom" if y else "top")


def plot(ax: Axes, p: ArrayLike, *args: Any, **style: Any) -> None:
    """`Axes.plot` for distributions of shape (3,) or (points, 3)."""
    ax.plot(*xy(p), *args, **style)


def _mesh(across: Sequence[float] = (0, 1), up: Sequence[float] = (0, 1)) -> Floats:
    """A square grid folded onto the triangle, a hair inside its edge, where much is infinite.

    It covers the given ranges of p₂ / (p₁ + p₂) and of p₃, most finely at their ends.
    """
    steps = np.clip(np.sin(np.linspace(0, np.pi / 2, 81)) ** 2, 1e-6, 1 - 1e-6)
    x, y = np.meshgrid(*(low + (high - low) * steps for low, high in (across, up)))
    return np.stack([(1 - y) * (1 - x), (1 - y) * x, y], axis=-1)


def _bulk(a: float, b: float) -> tuple[float, float]:
    """A range outside which the density of Beta(a, b) is too low to be shaded."""
    mean = (a + 1) / (a + b + 2)
    reach = 6 * np.sqrt(mean * (1 - mean) / (a + b + 3))
    return max(mean - reach, 0), min(mean + reach, 1)


def _peak(alpha: Floats) -> Floats:
    """The mode of a Dirichlet density, moved just inside any edge on which it is infinite."""
    inset = np.where(alpha < 1, min(0.01, 0.1 / alpha.sum()), 0)
    pull = np.maximum(alpha - 1, 0) if alpha.max() > 1 else np.eye(3)[alpha.argmax()]
    peak: Floats = inset + (1 - inset.sum()) * pull / pull.sum()
    return peak


def contour(
    ax: Axes,
    function: Callable[[Floats], ArrayLike],
    levels: ArrayLike,
    *,
    filled: bool = False,
    **style: Any,
) -> QuadContourSet:
    """Draw the level curves of a function that maps distributions (..., 3) to numbers (...)."""
    mesh = _mesh()
    x, y = xy(mesh)
    heights = np.asarray(function(mesh), dtype=float)
    if heights.shape != x.shape:
        raise ValueError(
            "function must give one number for each distribution (sum over axis=-1), "
            f"but it maps the shape {mesh.shape} to {heights.shape}"
        )
    draw = ax.contourf if filled else ax.contour
    return draw(x, y, heights, levels=levels, **style)


def density(ax: Axes, alpha: ArrayLike, colour: str = colours.POSTERIOR) -> None:
    """Shade a Dirichlet density: darker where it is higher, and white where it is negligible.

    Each of six shades spans a factor of two, down from the peak. An alpha below 1 makes the
    density infinite on an edge; then the peak is taken 1% inside that edge, or closer if the
    distribution is narrow.
    """
    alpha = checks.per_outcome(alpha, "alpha")
    if alpha.shape != (3,) or not alpha.all():
        raise ValueError("the density on the triangle needs three positive numbers as alpha")
    # A narrow posterior would slip between the points of a grid over the whole triangle.
    mesh = _mesh(_bulk(alpha[1], alpha[0]), _bulk(alpha[2], alpha[0] + alpha[1]))
    drop = special.xlogy(alpha - 1, _peak(alpha)).sum() - np.log(mesh) @ (alpha - 1)
    halvings = np.clip(drop / np.log(2), 0, 50)
    shades = [(colour, opacity) for opacity in (0.62, 0.46, 0.33, 0.22, 0.13, 0.06)]
    levels = [-1, 1, 2, 3, 4, 5, 6]
    ax.contourf(*xy(mesh), halvings, levels=levels, colors=shades, antialiased=False, zorder=0.5)
