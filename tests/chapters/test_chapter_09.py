import numpy as np
import pytest
from scipy import integrate, stats

from bayesinv import Dirichlet, phi


@pytest.fixture
def names(run_chapter):
    return run_chapter("09-hellinger-sets").names


def test_the_plateau_is_one_over_its_length(names):
    edges, heights = names["predictions"][10_000][0]
    middle = np.searchsorted(edges, names["ruler"](0.65))
    assert heights[middle] == pytest.approx(1 / (np.arccos(-0.6) - np.pi / 2), rel=1e-3)


def test_the_score_is_the_geometric_mean_of_ml_and_map(names):
    def summed(lo, hi, heads=7, tails=3):
        def joint(x):
            return x**heads * (1 - x) ** tails * stats.beta.pdf(x, 0.5, 0.5)

        return integrate.quad(joint, lo, hi)[0]

    ends = np.sin((names["ruler"](0.7) + np.array([-0.3, 0.3])) / 2) ** 2
    ml, map_ = summed(*ends) / summed(*ends, 0, 0), summed(*ends) / summed(0, 1)
    assert names["score"](*ends) == pytest.approx(np.sqrt(ml * map_ / summed(0, 1)))
    assert names["both_criteria"](0.6, 10) == pytest.approx((ml / (0.7**7 * 0.3**3), map_))


def test_the_best_width_is_twice_the_radius(names):
    ml, map_ = names["criteria"][640]
    best = names["widths"][np.argmax(ml * map_)] * np.sqrt(640)
    assert best == pytest.approx(2 * 1.399985, rel=0.01)


def test_the_score_peaks_where_the_half_rule_says(names):
    for heads, scores in names["scores"].items():
        best = phi.best_level_set([heads, 10 - heads], prior=Dirichlet([0.5, 0.5]), tilde=True)
        level = names["likelihood"](best.hi, heads)
        assert names["levels"][scores.argmax()] == pytest.approx(level, abs=0.011)
        assert names["dots"][heads] == pytest.approx(scores[2::8], rel=0.04)
    assert names["slide_the_level"].frame(level=0.38).numbers["half the average"] == "0.38"


def test_the_local_search_finds_the_global_best(names):
    best = phi.best_interval([7, 3], 100, prior=Dirichlet([0.5, 0.5]), tilde=True)
    assert names["best_ends"][100] == pytest.approx((best.lo, best.hi), abs=5e-5)


def test_the_likelihood_is_the_wrong_thing_to_level_under_another_prior(names):
    wrong, right = names["rivals"].values()
    assert wrong == pytest.approx((0.426, 0.899), abs=1e-3)
    losses = [
        phi.loss(phi.Interval(*ends), [7, 3], 10**4, prior=Dirichlet([2, 8]), tilde=True)
        for ends in (wrong, right)
    ]
    assert losses[1] < losses[0]


def test_brute_force_on_a_die_finds_the_radius_of_theorem_9(names):
    assert names["brute"][400][1] / np.sqrt(2) == pytest.approx(1.120906, abs=0.01)


def test_the_drawn_ellipse_has_the_radius_on_fishers_ruler(names):
    ball, rim = phi.best_ellipsoid([60, 30, 10], tilde=True), names["outline"](100)
    step = (rim - ball.centre)[:, :2]
    squares = np.einsum("ij,jk,ik->i", step, phi.fisher_information(ball.centre), step)
    assert squares == pytest.approx(ball.radius**2)
    assert rim.sum(axis=1) == pytest.approx(1)


def test_the_probabilities_quoted_by_dimension(names):
    held = dict(zip(names["faces"], names["held"], strict=True))
    rng = np.random.default_rng(0)
    for k, quoted in [(2, 0.84), (6, 0.467), (11, 0.25)]:
        ball = phi.best_ellipsoid([10_000] * k, tilde=True)
        draws = rng.dirichlet([10_000] * k, 200_000)
        inside = (((draws - ball.centre) ** 2 / ball.centre).sum(axis=1) <= ball.radius**2).mean()
        assert [held[k], inside] == pytest.approx([quoted] * 2, abs=5e-3)
