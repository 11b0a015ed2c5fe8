import itertools
import re
from collections import Counter

import mpmath
import numpy as np
import pytest
from scipy import stats

from bayesinv import Dirichlet, bayes_risk, data


@pytest.fixture
def names(run_chapter):
    return run_chapter("05-dirichlet-estimates").names


def weight(alpha, delta):
    return mpmath.rf(alpha, delta) ** (1 / delta) if delta else mpmath.exp(mpmath.digamma(alpha))


def estimate(alpha, delta):
    weights = [weight(float(x), delta) for x in alpha]
    return np.array([float(w / sum(weights)) for w in weights])


def test_the_urn_and_the_corollary_give_the_dirichlet_multinomial(names):
    want = stats.dirichlet_multinomial.pmf([2, 1, 0], [2, 2, 2], 3)
    assert [float(names["by_urn"]), names["by_formula"]] == pytest.approx([want, want])


@pytest.mark.parametrize("delta", [0, 0.05, 0.5, 1])
def test_the_weights_are_the_delta_averages_of_the_marginals(names, delta):
    alpha = names["die"].alpha
    marginals = [stats.beta(x, alpha.sum() - x) for x in alpha]
    if delta:
        want = np.array([m.expect(lambda p: p**delta) for m in marginals]) ** (1 / delta)
    else:
        want = np.exp([m.expect(np.log) for m in marginals])
    got = names["weight"](alpha, delta)
    assert got / got.sum() == pytest.approx(want / want.sum())
    shown = names["path_of_estimates"].frame(delta=delta).numbers
    assert list(shown.values()) == [f"{q:.3f}" for q in want / want.sum()]


def test_the_rule_of_thumb_holds_above_one_and_fails_below(names):
    alpha = np.linspace(1, 30, 59)
    for delta in (0, 0.25, 0.5, 0.75):
        excess = names["weight"](alpha, delta) - (alpha - (1 - delta) / 2)
        assert (excess > 0).all() and (excess < 1 / (16 * alpha)).all()
    frame = names["dial_against_prior"]._frame
    assert list(frame().numbers.values()) == [f"{estimate([1.5, 4.5], 0)[0]:.3f}", "0.200"]
    exact, thumb = map(float, frame(a=0.3).numbers.values())
    assert thumb < 0 < exact


@pytest.mark.parametrize(
    ("a", "delta", "quoted"),
    [(1, 1, "0.218"), (1, 0.5, "0.215"), (0.01, 1, "0.808"), (0.01, 0, "20.212")],
)
def test_the_errors_quoted_for_the_unread_lines(names, a, delta, quoted):
    def count(lines):
        found = Counter(re.findall("[a-z]", " ".join(lines).lower()))
        return np.array([found[chr(code)] for code in range(ord("a"), ord("z") + 1)])

    seen, unread = count(names["zen"][:1]), count(names["zen"][1:])
    assert (len(names["zen"]), seen.sum(), (seen == 0).sum()) == (19, 25, 12)
    want = stats.entropy(unread, estimate(a + seen, delta))
    assert names["letters"].frame(a=a, delta=delta).numbers["error"] == f"{want:.3f}" == quoted


def test_the_best_prior_for_the_first_line_is_a_little_below_one(names):
    errors = names["held_out_error"](1, names["priors"], 1)
    assert 0.5 < names["priors"][errors.argmin()] < 1


def test_the_price_of_a_theory_for_wolf_and_mendel():
    for experiment, theory, ratio in [
        (data.WOLF, [1] * 6, 55.1),
        (data.MENDEL, [9, 3, 3, 1], 1.12),
    ]:
        alpha, theory = 1 + np.array(experiment.counts), np.divide(theory, sum(theory))
        mean = alpha / alpha.sum()
        logs = [float(mpmath.digamma(x + 1) - mpmath.digamma(alpha.sum() + 1)) for x in alpha]
        want = [mean @ (logs - np.log(q)) for q in (mean, theory)]
        assert Dirichlet(alpha).expected_divergence([mean, theory], 1) == pytest.approx(want)
        assert float(f"{want[1] / want[0]:.3g}") == ratio


@pytest.mark.parametrize(("k", "a", "n"), [(2, 0.5, 100), (3, 2, 20), (6, 1, 7), (26, 1, 2)])
def test_the_learning_curves_match_the_sum_over_all_counts(names, k, a, n):
    want = bayes_risk(lambda c: (a + c) / (k * a + n), Dirichlet([a] * k), n, 1)
    where = names["faces"].index(k), names["strengths"].index(a), list(names["sizes"]).index(n)
    assert names["curves"][where] == pytest.approx(want)


@pytest.mark.parametrize("delta", [0, 0.5, 1])
def test_n_times_the_risk_approaches_one_for_three_faces(names, delta):
    gaps = [1 - names["scaled_risk"](n, delta) for n in (100, 200)]
    assert gaps[0] / gaps[1] == pytest.approx(2, abs=0.1)


def test_merging_faces_changes_every_estimate_but_the_mean(names):
    for delta in (0, 0.5, 1):
        whole, merged = estimate([2.5, 1.5, 0.5], delta)[0], estimate([2.5, 2], delta)[0]
        assert names["merged"].estimate(delta)[0] == pytest.approx(merged)
        assert np.isclose(whole, merged) == (delta == 1)


@pytest.mark.parametrize("delta", [0, 0.5, 1])
def test_the_estimate_determines_the_counts_given_their_total(delta):
    counts = [c for c in itertools.product(range(9), repeat=3) if sum(c) == 8]
    estimates = Dirichlet([0.5, 1, 2]).update(counts).estimate(delta)
    assert len(np.unique(estimates.round(6), axis=0)) == len(counts)


@pytest.mark.parametrize("a", [0.25, 0.5, 0.75, 1, 2])
def test_the_prior_is_flat_along_the_curve_only_at_a_half_and_one(a):
    theta = np.linspace(0.1, 0.9, 9)
    rise = stats.beta.cdf(theta + 1e-6, a, a) - stats.beta.cdf(theta, a, a)
    steps = [(x + step) ** a - x**a for x, step in [(theta, 1e-6), (1 - theta, -1e-6)]]
    density = rise / np.hypot(*steps)
    assert np.allclose(density, density[0], rtol=1e-4) == (a in (0.5, 1))
