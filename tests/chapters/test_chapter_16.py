"""Chapter 16 works shape by shape. These tests work with the covariance of the seven ranges."""

import numpy as np
import pytest
from scipy import optimize, stats

HEIGHTS = np.array([100, 200, 300, 450, 600, 800, 1000.0])
RANGES = np.array([253, 337, 395, 451, 495, 534, 573.0])
WIDTHS = np.array([500, 100, 100, 100, 100, 100.0])
SHRINKING = np.r_[500, 100 / 4 ** np.arange(5)]


@pytest.fixture
def names(run_chapter):
    return run_chapter("16-which-degree").names


def basis(x):
    """Each power less its least-squares fit by the lower ones, with mean square 1."""
    x = x / x.max()
    rest = [x**j - np.polyval(np.polyfit(x, x**j, j - 1), x) for j in range(1, 6)]
    return np.transpose([shape / np.sqrt(np.mean(shape**2)) for shape in [x**0, *rest]])


DESIGN = basis(HEIGHTS)


def belief(degree, widths=WIDTHS, noise=None, design=DESIGN):
    """The mean and covariance of the true ranges: before the data, or after if noise is given."""
    kept, widths = design[:, : degree + 1], widths[: degree + 1]
    if noise is None:
        return np.zeros(7), kept * widths**2 @ kept.T
    spread = np.linalg.inv(kept.T @ kept / noise**2 + np.diag(widths**-2.0))
    return kept @ spread @ kept.T @ RANGES / noise**2, kept @ spread @ kept.T


def log_det(matrix):
    return np.linalg.slogdet(matrix)[1]


def bhattacharyya(gap, a, b):
    middle = (a + b) / 2
    return (
        (log_det(a) + log_det(b)) / 4 - log_det(middle) / 2 - gap @ np.linalg.solve(middle, gap) / 8
    )


def minus_reverse_kl(gap, a, b):
    spread = np.trace(np.linalg.solve(a, b + np.outer(gap, gap)))
    return (len(gap) - spread + log_det(b) - log_det(a)) / 2


def merit(message, m, measure=bhattacharyya, widths=WIDTHS, noise=4, design=DESIGN):
    mean, spread = belief(5, widths, noise, design)
    luck = noise**2 / m * np.eye(7)
    return measure(message[0] - mean, message[1] + luck, spread + luck)


def pick(m, measure=bhattacharyya, widths=WIDTHS, noise=4, design=DESIGN):
    menu = [belief(degree, widths, design=design) for degree in range(6)]
    return np.argmax([merit(message, m, measure, widths, noise, design) for message in menu])


def loss(message, m=1):
    return 2 - 2 * np.exp(merit(message, m))


def curve(ranges):
    return ranges, np.zeros((7, 7))


def misses(degree):
    return RANGES - np.polyval(np.polyfit(HEIGHTS / 1000, RANGES, degree), HEIGHTS / 1000)


def overlap_by_quadrature(mean1, sd1, mean2, sd2):
    y = np.linspace(mean1 - 12 * sd1, mean1 + 12 * sd1, 20_001)
    return np.trapezoid(np.sqrt(stats.norm.pdf(y, mean1, sd1) * stats.norm.pdf(y, mean2, sd2)), y)


def posterior_by_quadrature(average, n, noise, s):
    theta = np.linspace(-8, 8, 8001)
    weights = stats.norm.pdf(theta, 0, s) * np.exp(-n * (average - theta) ** 2 / (2 * noise**2))
    mean = np.average(theta, weights=weights)
    return mean, np.average((theta - mean) ** 2, weights=weights)


def test_the_misses_of_least_squares(names):
    largest = [abs(misses(degree)).max() for degree in range(1, 6)]
    assert np.round(largest[:2]).tolist() == [50, 14] and largest[4] < largest[3] < largest[2] < 5
    for degree in range(1, 6):
        shown = names["least_squares"].frame(degree=degree).numbers["largest miss"]
        assert float(shown) == pytest.approx(largest[degree - 1], abs=0.05)
    assert round(np.sqrt(misses(3) @ misses(3) / 3)) == 4


def test_the_prior_acts_as_readings_of_zero(names):
    assert posterior_by_quadrature(0.3, 10, 1, 1) == pytest.approx((3 / 11, 1 / 11))
    assert posterior_by_quadrature(1.5, 4, 2, 1) == pytest.approx((0.75, 0.5))
    mean, variance = posterior_by_quadrature(-0.8, 3, 1.5, 2)
    assert names["bells"](-0.8, 3, 5, 1.5, 2)[2] == pytest.approx((mean, variance + 1.5**2 / 5))


def test_the_overlap_of_two_bells(names):
    want = overlap_by_quadrature(0.4, 0.7, -1, 2)
    assert np.exp(names["log_overlap"]((0.4, 0.49), (-1, 4))) == pytest.approx(want)
    assert overlap_by_quadrature(0, 1, 0, 50) == pytest.approx(0.20, abs=5e-4)
    assert names["bell_losses"](0, 10, 10) == pytest.approx([0.0507255097, 0.3147979158])


def test_the_average_serves_as_well_as_two_whole_readings(names):
    n, average, s = 4, 0.7, 2
    theta = np.linspace(-12, 12, 2001)
    weights = stats.norm.pdf(theta, 0, s) * stats.norm.pdf(average, theta, n**-0.5)
    y = np.linspace(-16, 16, 161)
    each = stats.norm.pdf(y[:, None], theta)
    bayes = (each * weights / weights.sum()) @ each.T
    vague = (each * stats.norm.pdf(theta, 0, s) * (theta[1] - theta[0])) @ each.T
    zero = np.outer(stats.norm.pdf(y), stats.norm.pdf(y))
    want = [2 - 2 * np.sqrt(p * bayes).sum() * (y[1] - y[0]) ** 2 for p in (zero, vague)]
    assert names["bell_losses"](average, n, 2, s) == pytest.approx(want)


def lead_of_zero(m, average, s):
    mean, variance = posterior_by_quadrature(average, 10, 1, s)
    bayes = mean, np.sqrt(variance + 1 / m)
    zero, vague = (overlap_by_quadrature(*bayes, 0, np.sqrt(v + 1 / m)) for v in (0, s**2))
    return zero - vague


@pytest.mark.parametrize(("s", "tie"), [(1, 99), (2, 399.75), (10, 9999.99)])
def test_the_horizon_of_the_tie(s, tie):
    assert optimize.brentq(lead_of_zero, 2, 2e4, args=(0, s)) == pytest.approx(tie, rel=1e-7)


def test_the_band_closes_and_a_wide_prior_opens_it(names):
    assert all(lead_of_zero(100, average, 1) < 0 for average in np.linspace(0, 1.5, 16))
    assert lead_of_zero(10, 0.3, 1) > 0 and lead_of_zero(100, 0.3, 10) > 0
    frame = names["gaussian_mean"].frame
    verdicts = [frame(m=m, average=0).numbers["verdict"] for m in (63, 99, 100)]
    assert verdicts == ["zero", "a tie", "don't know"]
    assert frame(m=100, s=10).numbers["verdict"] == "zero"


def test_the_shapes_and_their_coefficients(names):
    assert names["design"] == pytest.approx(DESIGN, abs=1e-8)
    coefficients = np.linalg.lstsq(DESIGN, RANGES)[0]
    assert names["measured"] == pytest.approx(coefficients)
    assert coefficients.round(2).tolist() == [434, 100.96, -26.53, 9.97, -2.25, 1.18]
    for degree in range(6):
        fit = names["design"][:, : degree + 1] @ names["measured"][: degree + 1]
        assert fit == pytest.approx(RANGES - misses(degree))
    assert 16 * np.linalg.inv(DESIGN.T @ DESIGN) == pytest.approx(1.512**2 * np.eye(6), abs=1e-3)


def test_the_bend_of_four_points():
    design = np.transpose([[1, 1, 1, 1], [0, 1, 2, 3], [1, -1, -1, 1]])
    assert np.linalg.lstsq(design, [2, 6, 8, 9])[0][2] == pytest.approx(-0.75)
    assert 4 * np.sqrt(np.linalg.inv(design.T @ design)[2, 2]) == pytest.approx(2)


@pytest.mark.parametrize("m", [1, 10, 477, 10_000])
def test_the_overlaps_multiply(names, m):
    want = [merit(belief(degree), m) for degree in range(6)]
    assert names["degree_overlaps"](m) == pytest.approx(want, rel=1e-6)


def test_the_coefficients_serve_as_well_as_fourteen_whole_readings(names):
    mean, spread = belief(5, noise=4)
    a, b = (np.tile(c, (2, 2)) + 16 * np.eye(14) for c in (belief(3)[1], spread))
    assert names["degree_overlaps"](2)[3] == pytest.approx(bhattacharyya(np.tile(mean, 2), a, b))


def test_the_figures_for_one_repeat(names):
    logs = np.array([merit(belief(degree), 1) for degree in range(6)])
    assert (logs.argmax(), logs.max().round(1), np.exp(logs.max()).round(4)) == (3, -7.9, 0.0004)
    assert round(np.exp(logs[3] - logs[5])) == 17
    assert [row[2] for row in zip(*names["columns"], strict=True)][2:] == pytest.approx(
        [overlap_by_quadrature(c, 4 * np.sqrt(2 / 7), 0, 100) for c in (-26.53, 9.97, -2.25, 1.18)],
        abs=1e-4,
    )
    zero = [overlap_by_quadrature(c, 4 * np.sqrt(2 / 7), 0, 4 / np.sqrt(7)) for c in (-2.25, 1.18)]
    assert np.round(zero, 2).tolist() == [0.81, 0.92]


def test_the_degree_by_horizon(names):
    assert [pick(m) for m in (1, 476, 477, 2369, 2370, 10_000)] == [3, 3, 4, 4, 5, 5]
    shown = [names["best_degree"].frame(m=m).numbers["verdict"] for m in (1, 477, 2370, 10_000)]
    assert shown == ["3", "4", "5", "5"]
    assert [pick(m, minus_reverse_kl) for m in range(1, 7)] == [3, 3, 4, 4, 4, 5]


def classical(noise, widths=WIDTHS):
    squares = np.array([misses(degree) @ misses(degree) for degree in range(6)]) / noise**2
    evidence = [
        stats.multivariate_normal.logpdf(RANGES, cov=belief(j, widths)[1] + noise**2 * np.eye(7))
        for j in range(6)
    ]
    return {
        "AIC": np.argmin(squares + 2 * np.arange(6)),
        "BIC": np.argmin(squares + np.log(7) * np.arange(6)),
        "Bayes factor": np.argmax(evidence),
    }


def test_the_usual_rules(names):
    assert names["usual_rules"]() == classical(4) == {"AIC": 4, "BIC": 4, "Bayes factor": 3}
    gain = (misses(3) @ misses(3) - misses(4) @ misses(4)) / 16
    assert (gain.round(1), np.sqrt(gain).round(2)) == (2.2, 1.49)
    assert [classical(noise)["AIC"] for noise in (4.2, 4.25)] == [4, 3]


@pytest.mark.parametrize(
    ("s", "noise", "shrink"),
    [(100, 4, 1), (3, 4, 1), (1000, 4, 1), (100, 1, 1), (100, 16, 1), (100, 4, 4), (1000, 8, 4)],
)
def test_the_five_strips(names, s, noise, shrink):
    widths, strips = np.r_[500, s / shrink ** np.arange(5)], names["verdicts"](s, noise, shrink)
    for rule, degree in classical(noise, widths).items():
        assert set(strips[rule]) == {degree}
    for rule, measure in [("PHI, Hellinger", bhattacharyya), ("PHI, reverse KL", minus_reverse_kl)]:
        assert list(strips[rule]) == [pick(m, measure, widths, noise) for m in names["repeats"]]


def test_what_the_prior_and_the_noise_do():
    narrow, wide = (np.r_[500, [s] * 5] for s in (10.0, 1000.0))
    assert [pick(m, widths=narrow) for m in (5, 6)] == [3, 4]
    assert [pick(m, widths=wide) for m in (20_000, 90_000)] == [3, 4]
    for measure in (bhattacharyya, minus_reverse_kl):
        assert pick(1, measure, SHRINKING) == 5
        assert pick(1, measure, noise=1) > 3 > pick(1, measure, noise=16)
    assert min(classical(1).values()) > 3 and sorted(classical(16).values()) == [2, 3, 3]


@pytest.mark.parametrize("degree", range(1, 6))
def test_the_three_messages(names, degree):
    fitted = belief(degree, noise=4)
    shown = names["message_losses"][degree].values()
    for losses, message in zip(shown, [belief(degree), curve(fitted[0]), fitted], strict=True):
        assert losses == pytest.approx([loss(message, m) for m in names["horizons"]], abs=1e-7)


def test_the_quoted_losses():
    fits = [loss(curve(belief(degree, noise=4)[0])) for degree in range(6)]
    assert np.round(fits, 2)[[1, 2, 3, 5]].tolist() == [2, 1.96, 0.68, 0.32]
    assert np.argmin(fits) == 5 and loss(curve(belief(3, noise=4)[0]), 30) > 1.95
    assert (loss(belief(3)).round(3), loss(belief(3, noise=4)).round(2)) == (1.999, 0.51)
    assert loss(curve(DESIGN[:, :4] @ [430, 100, -30, 10])).round(2) == 1.54


def test_a_root_of_the_height_needs_only_a_parabola(names):
    roots = np.sqrt(HEIGHTS)
    assert pick(1, minus_reverse_kl, design=basis(roots)) == 2
    assert [names["which_degree"](x, RANGES, 4, WIDTHS, 1)[0] for x in (HEIGHTS, roots)] == [3, 2]


def test_the_closing_lines_find_a_readers_parabola(names):
    x = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]
    y = np.polyval([2, -3, 1], x) + np.random.default_rng(0).normal(0, 0.5, 10)
    for distance in ("reverse_kl", "hellinger"):
        degree, fit = names["which_degree"](x, list(y), 0.5, [20] * 5, 1, distance)
        assert degree == 2
        assert fit.predict(1).mean == pytest.approx(np.polyval(np.polyfit(x, y, 2), x), abs=0.002)


@pytest.mark.parametrize("n", [100, 1000, 100_000])
def test_the_threshold_solves_the_stated_inequality(names, n):
    def lead(score2):
        mean_square = 1 / (n + 1) + 1 / n + score2 * n / (n + 1) ** 2
        return mean_square * n**2 / (n + 1) - np.log(n + 1)

    assert names["threshold"](n) == pytest.approx(optimize.brentq(lead, 0, 25))
    assert names["threshold"](n) == pytest.approx(np.log(n) - 2, abs=0.12)


def test_shapes_of_few_points_and_of_awkward_ones(names):
    shapes = names["shapes"]
    assert shapes([1, 2], 1) == pytest.approx(np.transpose([[1, 1], [-1, 1]]))
    assert shapes([1, 2, 3], 1)[:, 1] == pytest.approx(np.array([-1, 0, 1]) / np.sqrt(2 / 3))
    assert shapes(HEIGHTS + 1e6, 5) == pytest.approx(DESIGN, abs=1e-8)
    years = shapes(range(1990, 2020), 10)
    assert years.T @ years / 30 == pytest.approx(np.eye(11), abs=1e-9)
    with pytest.raises(ValueError, match="fewer shapes"):
        shapes([0, 0, 1, 1], 2)


def test_the_sums_of_squares_and_the_noise_that_they_suggest(names):
    line, parabola, cubic = (misses(degree) @ misses(degree) for degree in (1, 2, 3))
    assert np.round([line, parabola, cubic]).tolist() == [5671, 744, 48]
    assert line - parabola == pytest.approx(7 * 26.53**2, abs=1)
    (shown,) = names["running_sums"].frame().numbers.values()
    assert float(shown) == pytest.approx(abs(misses(3)).max(), abs=0.05)


def test_dont_know_is_47_times_too_wide():
    spread = DESIGN.T @ (belief(5, noise=4)[1] + 16 * np.eye(7)) @ DESIGN / 49
    widths = np.sqrt(np.diag(spread))[1:]
    assert set(widths.round(2)) == {2.14} and set((100 / widths).round()) == {47}


def test_error_bars_wear_out_unless_every_shape_has_one():
    assert loss(belief(3, noise=4), 10).round(2) == 1.39
    assert loss(belief(4, noise=4), 1000) > 1.5
    assert loss(belief(5, noise=4), 1000) == pytest.approx(0, abs=1e-9)


def test_the_fitted_values_give_the_curve_between_the_points(names):
    curve = np.polynomial.Polynomial.fit(HEIGHTS, names["fitted"], names["winner"])
    assert curve(700) == pytest.approx(np.polyval(np.polyfit(HEIGHTS, RANGES, 3), 700), abs=0.05)


def test_a_prior_as_wide_as_the_noise_makes_phi_no_stricter_than_bic():
    widths = np.r_[WIDTHS[:4], 4, 4]
    assert pick(1, minus_reverse_kl, widths) >= classical(4)["BIC"] > pick(1, minus_reverse_kl)


def test_the_six_factors_of_the_cubics_overlap():
    coefficients, error, factors = np.linalg.lstsq(DESIGN, RANGES)[0], 4 / np.sqrt(7), []
    for coefficient, width in zip(coefficients, [500, 100, 100, 100, 0, 0], strict=True):
        bayes = coefficient, np.sqrt(2) * error
        factors.append(overlap_by_quadrature(*bayes, 0, np.hypot(width, error)))
    assert np.round(factors, 2).tolist() == [0.08, 0.16, 0.20, 0.21, 0.81, 0.92]
    assert np.prod(factors).round(4) == np.prod(np.round(factors, 2)).round(4) == 0.0004
