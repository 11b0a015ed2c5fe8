import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from bayesinv import Dirichlet, phi


@pytest.fixture
def names(run_chapter):
    return run_chapter("12-one-idea").names


@pytest.mark.parametrize(
    "delta, distance, factor, want",
    [
        (0, "kl", 1, 0.0578180588),
        (0.5, "hellinger", 2, 0.0527126007),
        (1, "reverse_kl", 1, 0.0491191879),
    ],
)
def test_the_bridge_for_the_named_distances(delta, distance, factor, want):
    loss = phi.loss(phi.Point(0.6), [7, 3], 1, distance=distance, tilde=True)
    expected = Dirichlet([8, 4]).expected_divergence([0.6, 0.4], delta)
    assert [factor * loss, expected] == pytest.approx([want, want], abs=1e-10)


@pytest.mark.parametrize("delta", [0.05, 0.3, 0.8])
def test_the_bridge_for_any_delta(names, delta):
    loss = phi.loss(phi.Point(0.3), [0, 3], 1, distance=names["f_delta"](delta), tilde=True)
    assert loss == pytest.approx(Dirichlet([1, 4]).expected_divergence([0.3, 0.7], delta), rel=1e-7)


def test_the_bottom_edge_is_the_delta_estimates(names):
    want = Dirichlet([1, 4]).estimate(names["deltas"])[:, 0]
    assert names["plane"][0] == pytest.approx(want, abs=1e-8)


@pytest.mark.parametrize("counts, a", [((0, 3), 1), ((0, 3), 0.5), ((7, 3), 1), ((18, 27), 1)])
@pytest.mark.parametrize("m", [1, 7, 100, 2000])
def test_the_bisection_agrees_with_the_packages_search(names, counts, a, m):
    want = [
        phi.best_point(counts, m, distance=distance, prior=Dirichlet([a, a]), tilde=True).theta
        for distance in ("kl", "hellinger", "reverse_kl")
    ]
    got = names["best"](counts[0] + a, counts[1] + a, [0, 0.5, 1], m)
    assert got == pytest.approx(want, abs=2e-7)


@pytest.mark.parametrize("delta, m", [(0.1, 30), (0.25, 1000), (0.75, 5), (0.99, 300)])
def test_the_inside_of_the_plane_against_quadrature(names, delta, m):
    def missed(q):
        def caught(theta):
            agreement = theta**delta * q ** (1 - delta) + (1 - theta) ** delta * (1 - q) ** (
                1 - delta
            )
            return 4 * (1 - theta) ** 3 * agreement**m

        return 1 - integrate.quad(caught, 0, 1, points=[q], epsabs=1e-12, epsrel=1e-12)[0]

    got = names["best"](1, 4, delta, m).item()
    found = optimize.minimize_scalar(missed, bounds=(0.01, 0.99), options={"xatol": 1e-8})
    assert got == pytest.approx(found.x, abs=1e-6)
    loss = phi.loss(phi.Point(got), [0, 3], m, distance=names["f_delta"](delta), tilde=True)
    assert loss == pytest.approx(found.fun / (delta * (1 - delta)), rel=1e-7)


def test_the_best_point_is_the_delta_estimate_through_its_window(names):
    for m in (1, 22, 1000):
        for delta in (0.01, 0.5, 0.9, 1):
            bisected, integrated = names["window"].frame(m=m, delta=delta).numbers.values()
            assert bisected == integrated


@pytest.mark.parametrize("a, mean, peak", [(1, 8 / 12, 7.5 / 11), (0.5, 7.5 / 11, 7 / 10)])
def test_the_classical_rules_are_where_the_table_puts_them(names, a, mean, peak):
    got = names["best"](7 + a, 3 + a, [0.2, 0.5, 0.8, 1], 50_000)
    assert got == pytest.approx([peak, peak, peak, mean], abs=3e-5)


def test_the_turning_point_scales_with_the_window(names):
    deltas = np.array([0.1, 0.5, 0.9])
    start, imap = Dirichlet([61, 141]).estimate(deltas)[:, 0], 60.5 / 201
    turn = [names["best"](61, 141, d, round(200 / (d * (1 - d)))).item() for d in deltas]
    travelled = (start - turn) / (start - imap)
    assert ((travelled > 0.25) & (travelled < 0.75)).all()


def test_the_unavoidable_part_is_the_mutual_information(names):
    luck = integrate.quad(lambda x: 4 * (1 - x) ** 3 * stats.binom.entropy(5, x), 0, 1)[0]
    assert names["unavoidable"] == pytest.approx(stats.betabinom.entropy(5, 1, 4) - luck, abs=1e-7)


def test_under_log_loss_a_very_long_future_needs_a_wider_interval(names):
    m, belief = 10_000, stats.beta(19, 28)
    t = np.arange(m + 1)
    bayes = stats.betabinom.pmf(t, m, 19, 28)

    def loss(lo, hi):
        each = stats.binom.logpmf(t, m, lo + (hi - lo) * (np.arange(600)[:, None] + 0.5) / 600)
        return bayes @ (np.log(bayes) - special.logsumexp(each, axis=0) + np.log(600))

    narrow, wide = (
        loss(*(belief.mean() + reach * belief.std() * np.array([-1, 1]))) for reach in (3**0.5, 3)
    )
    vague = bayes @ np.log(bayes * (m + 1))
    got = [float(x) for x in names["log_losses"][-1][1:]]
    assert got == pytest.approx([narrow, wide, vague], abs=2e-3)
    assert narrow > vague > wide
