"""The triangle of distributions, checked by reading back what was drawn."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy import stats

from bayesinv import delta_divergence
from bayesinv.teaching import simplex

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def ax():
    return Figure((4, 4), dpi=100).subplots()


def distributions(points):
    """The inverse of `simplex.xy`."""
    third = points[:, 1] * 2 / np.sqrt(3)
    second = points[:, 0] - third / 2
    return np.column_stack([1 - second - third, second, third])


def darkness(ax, p):
    """How far the pixel at p falls short of white."""
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    x, y = ax.transData.transform(simplex.xy(p)).astype(int)
    return 255 - int(np.asarray(canvas.buffer_rgba())[-1 - y, x, 0])


def test_corners_and_batches():
    x, y = simplex.xy(np.eye(3))
    assert x == pytest.approx([0, 1, 0.5])
    assert y == pytest.approx([0, 0, 0.75**0.5])
    assert simplex.xy(np.full((4, 5, 3), 1 / 3))[0].shape == (4, 5)


def test_each_name_stands_at_its_corner(ax):
    simplex.frame(ax, ["a", "b", "c"])
    assert [text.get_text() for text in ax.texts] == ["a", "b", "c"]
    assert distributions(np.array([t.get_position() for t in ax.texts])) == pytest.approx(np.eye(3))


@pytest.mark.parametrize("p", [[0.2, 0.3, 0.5], [[1, 0, 0], [0.1, 0.6, 0.3]]])
def test_plot_draws_a_point_or_a_path(ax, p):
    simplex.plot(ax, p, "o", color="red")
    assert distributions(ax.lines[0].get_xydata()) == pytest.approx(np.atleast_2d(p))


@pytest.mark.parametrize("delta", [0, 0.5, 1])
def test_a_contour_runs_at_its_level(ax, delta):
    p = [0.6, 0.3, 0.1]
    (path,) = simplex.contour(ax, lambda q: delta_divergence(p, q, delta), [0.05]).get_paths()
    assert delta_divergence(p, distributions(path.vertices), delta) == pytest.approx(0.05, rel=0.02)


def test_a_filled_contour_covers_only_its_band(ax):
    (band,) = simplex.contour(ax, lambda p: p[..., 0], [0.5, 1], filled=True).get_paths()
    assert band.contains_point(simplex.xy([0.6, 0.2, 0.2]))
    assert not band.contains_point(simplex.xy([0.4, 0.3, 0.3]))


@pytest.mark.parametrize("alpha", [(3, 4, 6), (300, 20, 100), (2e5, 1e5, 1e5)])
def test_the_darkest_shade_ends_at_half_the_peak(ax, alpha):
    simplex.density(ax, alpha)
    border = distributions(ax.collections[0].get_paths()[0].vertices)
    mode = (np.array(alpha) - 1) / (sum(alpha) - 3)
    law = stats.dirichlet(alpha)
    assert len(border) > 20
    assert law.pdf(border.T) / law.pdf(mode) == pytest.approx(0.5, rel=0.03)


@pytest.mark.parametrize("alpha", [(0.5, 0.5, 0.5), (0.1, 0.1, 0.1), (0.5, 4.5, 3.5)])
def test_an_infinite_density_darkens_towards_its_edge(ax, alpha):
    simplex.density(ax, alpha)
    shades = [darkness(ax, [e, (1 - e) * 0.55, (1 - e) * 0.45]) for e in (0.3, 0.08, 0.008)]
    assert shades == sorted(shades)
    assert shades[-1] > shades[0]


@pytest.mark.parametrize("alpha", [(0.5, 0.5, 3000), (0.5, 300, 200), (1, 1, 200), (1, 1, 1)])
def test_the_shading_covers_nearly_all_of_the_probability(ax, alpha):
    simplex.density(ax, alpha)
    points = np.column_stack(simplex.xy(np.random.default_rng(0).dirichlet(alpha, 2000)))
    outline = np.concatenate([path.vertices for path in ax.collections[0].get_paths()])
    inside = (points >= outline.min(axis=0)) & (points <= outline.max(axis=0))
    assert inside.all(axis=1).mean() > 0.75
    assert np.ptp(outline, axis=0).max() < 2 * np.ptp(points, axis=0).max()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda ax: simplex.xy([0.5, 0.5]), "three outcomes"),
        (lambda ax: simplex.plot(ax, [1, 2, 3]), "sum to 1"),
        (lambda ax: simplex.frame(ax, ["a", "b"]), "three corners"),
        (lambda ax: simplex.contour(ax, lambda p: p**2, [0.5]), "one number for each"),
        (lambda ax: simplex.density(ax, [1, 0, 1]), "three positive"),
        (lambda ax: simplex.density(ax, [1, 1]), "three positive"),
    ],
)
def test_bad_input_is_named(ax, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(ax)
