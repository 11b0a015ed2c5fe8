import mpmath
import numpy as np
import pytest
from scipy import stats

from bayesinv import phi
from bayesinv.phi import moments

CLEMENTE = [18, 27]


@pytest.fixture
def names(run_chapter):
    return run_chapter("10-moment-fitting").names


def test_the_loss_vanishes_once_the_fit_reaches_the_horizon(names):
    def loss(k, m, family="weighted points"):
        return names["fit_moments"].frame(k=k, m=m, family=family).numbers["Hellinger loss"]

    assert [loss(5, 5), loss(3, 3, "equal points"), loss(2, 2, "interval")] == ["0"] * 3
    assert loss(4, 5, "equal points") == loss(3, 5, "interval") == "no fit"
    want = phi.loss(moments.fit_weighted_points(CLEMENTE, 5), CLEMENTE, 10)
    assert loss(9, 10) == f"{want:.2e}"


@pytest.mark.parametrize(
    "kind, want",
    [("absolute", [1, 2, 2, 3]), ("Hellinger", [2, 4, 4, 6]), ("Hellinger, Loss~", [1, 1, 1, 1])],
)
def test_the_slopes_are_those_derived(names, kind, want):
    assert [-float(x) for x in names["slopes"].frame(kind=kind).numbers.values()] == want


@mpmath.workdps(50)
def test_the_smallest_plotted_loss_is_not_rounding_noise(names):
    fit, total = moments.fit_weighted_points([7000, 3000], 3), 0
    for t in range(11):
        p = mpmath.fdot(
            fit.weights, [x**t * (1 - x) ** (10 - t) for x in map(mpmath.mpf, fit.thetas)]
        )
        q = mpmath.beta(7001 + t, 3011 - t) / mpmath.beta(7001, 3001)
        total += mpmath.binomial(10, t) * (mpmath.sqrt(p) - mpmath.sqrt(q)) ** 2
    assert names["curves"]["Hellinger"][-1, -1, 0] == pytest.approx(float(total), rel=1e-3, abs=0)


def test_the_two_constants(names):
    n, m = 10_000, 10
    assert names["curves"]["Hellinger"][0, -1, 0] * 8 * n**2 == pytest.approx(m * (m - 1), rel=2e-3)
    assert names["curves"]["Hellinger, Loss~"][:, -1, 0] == pytest.approx(m / (4 * n), rel=2e-3)


def test_the_stray_point_fits_two_moments_and_meets_the_bound(names):
    fit = names["stray"]([700, 300])
    assert phi.predictive(fit, 2) == pytest.approx(stats.betabinom.pmf([0, 1, 2], 2, 701, 301))
    assert [names["slope"](names[name], 10, 10) for name in ("stray", "wide")] == [-1, 0]


def test_the_printed_interval_is_worse_by_seventy_thousand(names):
    printed, meant = map(float, names["printed_or_meant"].frame(n=1000).numbers.values())
    assert (printed, meant) == (1.11e-5, 1.58e-10)


@pytest.mark.parametrize("m", [1, 367, 45_000])
def test_the_interval_predictor_agrees_with_the_package(names, m):
    want = phi.predictive(phi.Interval(0.28, 0.53), m)
    assert names["interval_predictor"](m)(0.28, 0.53) == pytest.approx(want, abs=1e-12)


@pytest.mark.parametrize("m, tilde", [(2, False), (5, True), (367, False), (367, True)])
def test_the_chapters_search_agrees_with_the_packages(names, m, tilde):
    want = phi.best_interval(CLEMENTE, m, tilde=tilde)
    got = names["ends"][tilde][names["horizons"].index(m)]
    assert got == pytest.approx([want.lo, want.hi], abs=5e-6)


@pytest.mark.parametrize("tilde", [False, True])
def test_no_neighbour_beats_the_interval_for_the_longest_horizon(names, tilde):
    nudges = 2e-4 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])
    intervals = [phi.Interval(*ends) for ends in names["ends"][tilde][-1] + nudges]
    assert phi.identify(intervals, CLEMENTE, 45_000, tilde=tilde).best == (intervals[0],)


def test_the_widths_run_between_their_limits(names):
    for tilde, short, long in [(False, 3**0.5, 1.979878), (True, 1.5**0.5, 1.399985)]:
        reach = names["reaches"][tilde]
        assert reach[[0, -1]] == pytest.approx([short, long], rel=0.015)
        assert reach.max() / reach.min() < 1.2
