"""Models that a user writes: sums and integrals against closed forms, and clear refusals."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy import special, stats

from bayesinv import Dirichlet, models, phi

pytestmark = pytest.mark.filterwarnings("error")

INF, LN = np.inf, np.log
DEATHS = [0] * 109 + [1] * 65 + [2] * 22 + [3] * 3 + [4]


@dataclass(frozen=True)
class Fixed(models.Model):
    prediction: object

    def update(self, counts):
        return self

    def predict(self, m):
        return self.prediction


@dataclass(frozen=True)
class Rate(models.Model):
    shape: float
    rate: float

    def update(self, counts):
        return Rate(self.shape + sum(counts), self.rate + len(counts))

    def predict(self, m):
        return stats.nbinom(self.shape, self.rate / (self.rate + m))


class TwoPeaks(stats.rv_continuous):
    def _pdf(self, x, gap):
        return (stats.norm.pdf(x, 0, 0.01) + stats.norm.pdf(x, gap, 0.01)) / 2


class TwoPeaksWithCdf(TwoPeaks):
    def _cdf(self, x, gap):
        return (stats.norm.cdf(x, 0, 0.01) + stats.norm.cdf(x, gap, 0.01)) / 2


class Leaky(stats.rv_continuous):
    def _pdf(self, x):
        return 0.9 * stats.norm.pdf(x)


def apart(p, q, distance="hellinger"):
    return phi.loss(Fixed(p), [], 1, prior=Fixed(q), distance=distance)


def gamma_kl(a, b):
    return (a - b) * special.psi(a) - special.gammaln(a) + special.gammaln(b)


def t_to_normal(df):
    return LN(2 * np.pi) / 2 + df / (df - 2) / 2 - stats.t(df).entropy()


def normal_to_hyperbolic_secant():
    return stats.norm.expect(lambda x: LN(np.pi / 2) + np.logaddexp(x, -x)) - stats.norm.entropy()


def listed(values):
    return stats.rv_discrete(values=(values, np.full(len(values), 1 / len(values))))


def zipf_hellinger(a, b):
    return 2 - 2 * special.zeta((a + b) / 2) / np.sqrt(special.zeta(a) * special.zeta(b))


@pytest.mark.parametrize(
    ("p", "q", "distance", "want"),
    [
        (stats.norm(), stats.norm(1.3), "absolute", 4 * stats.norm.cdf(0.65) - 2),
        (stats.norm(0, 1e-6), stats.norm(5, 100), "kl", LN(1e8) + 25 / 2e4 - 0.5),
        (stats.norm(), stats.norm(1e6), "kl", 5e11),
        (stats.norm(), stats.norm(20), "chi2", np.expm1(400)),
        (stats.norm(0, 1.5), stats.norm(), "chi2", INF),
        (stats.cauchy(), stats.cauchy(1e6, 3), "kl", LN((16 + 1e12) / 12)),
        (stats.cauchy(0, 1e-12), stats.cauchy(1e6), "kl", LN((1 + 1e12) / 4e-12)),
        (stats.cauchy(), stats.norm(), "kl", INF),
        (stats.t(2.1), stats.norm(), "kl", t_to_normal(2.1)),
        (stats.t(30), stats.norm(), "chi2", INF),
        (stats.t(2.001), stats.norm(), "kl", t_to_normal(2.001)),
        (stats.t(5), stats.norm(), "kl", t_to_normal(5)),
        (stats.pareto(0.5), stats.pareto(1), "kl", 1 - LN(2)),
        (stats.gamma(0.1), stats.gamma(3), "kl", gamma_kl(0.1, 3)),
        (stats.poisson(1e6), stats.poisson(1.001e6), "kl", 1000 - 1e6 * np.log1p(0.001)),
        (stats.poisson(np.float32(1e4)), stats.poisson(mu=2e4), "kl", 1e4 * (1 - LN(2))),
        (stats.laplace(), stats.laplace(0, 2), "chi2", 1 / 3),
        (stats.norm(), stats.hypsecant(), "kl", normal_to_hyperbolic_secant()),
        (stats.beta(0.5, 0.5), stats.uniform(), "reverse_kl", LN(np.pi) - 1),
        (stats.uniform(), stats.uniform(0, 3), "kl", LN(3)),
        (stats.uniform(), stats.uniform(0, 3), "reverse_kl", INF),
        (stats.uniform(), stats.uniform(5, 3), "hellinger", 2),
        (stats.expon(1), stats.expon(), "hellinger", 2 - 2 * np.exp(-0.5)),
        (stats.laplace(), stats.laplace(2000), "kl", 1999),
        (TwoPeaks()(50), stats.norm(0, 0.01), "reverse_kl", LN(2)),
        (stats.poisson(1), stats.poisson(1e7), "kl", 1e7 - 1 - LN(1e7)),
        (stats.poisson(30), stats.poisson(3), "chi2", np.expm1(243)),
        (stats.poisson(0), stats.poisson(3), "reverse_kl", INF),
        (stats.zipf(1.5), stats.zipf(2), "hellinger", zipf_hellinger(1.5, 2)),
        (stats.zipf(1.5), stats.geom(0.5), "kl", INF),
        (listed([0.5, 1.5]), listed([0.5, 1.5, 2.5, 3.5]), "kl", LN(2)),
        (stats.randint(0, 10**7), stats.randint(0, 3 * 10**7), "absolute", 4 / 3),
        (
            stats.rv_discrete(values=([0, 10**9], [0.5, 0.5])),
            stats.poisson(1),
            "absolute",
            2 - 2 / np.e,
        ),
        ([0, -INF], LN([0.5, 0.5]), "kl", LN(2)),
        (LN(np.float32([0.1, 0.2, 0.7])), LN([0.7, 0.2, 0.1]), "absolute", 1.2),
    ],
)
def test_hard_pairs_against_closed_forms(p, q, distance, want):
    assert apart(p, q, distance) == pytest.approx(want, rel=1e-7)


@pytest.mark.parametrize(
    ("p", "q", "distance", "cause"),
    [
        (stats.gamma(0.001), stats.gamma(3), "kl", "does not converge"),
        (stats.zipf(1.05), stats.zipf(1.2), "hellinger", "does not converge"),
        (stats.zipf(2), stats.poisson(3), "kl", "does not converge"),
        (stats.norm(), stats.dgamma(2), "chi2", "does not converge"),
        (stats.t(5), stats.gumbel_r(), "kl", "rounds it to 0"),
        (stats.laplace(), stats.gumbel_r(), "kl", "rounds it to 0"),
        (stats.poisson(1e6), stats.dlaplace(0.5), "kl", "rounds it to 0"),
        (TwoPeaksWithCdf()(1e6 + 0.37), stats.norm(0, 0.01), "hellinger", "very narrow peak"),
        (listed(np.linspace(0, 1, 11)), listed(np.arange(11) / 10), "hellinger", "the same list"),
        (np.ma.masked_invalid([0, -INF]), LN([0.5, 0.5]), "kl", "masked"),
    ],
)
def test_a_sum_that_cannot_be_trusted_is_refused(p, q, distance, cause):
    with pytest.raises(ValueError, match=cause):
        apart(p, q, distance)


def test_an_overlap_that_underflows_gives_a_loss_of_2_and_no_ranking():
    near, far, prior = (Fixed(stats.hypsecant(x)) for x in (3000, 4000, 0))
    assert phi.loss(near, [], 1, prior=prior) == pytest.approx(2)
    assert phi.identify([far, prior], [], 1, prior=prior).best == (prior,)
    for call in (
        lambda: phi.log_overlap(near, [], 1, prior=prior),
        lambda: phi.identify([far, near], [], 1, prior=prior),
        lambda: phi.switch(far, near, [], prior=prior),
    ):
        with pytest.raises(ValueError, match="too small to be known"):
            call()


GAMMA, POISSON = map(stats.make_distribution, (stats.gamma, stats.poisson))
PAIR = stats.Mixture([stats.Normal(mu=-400, sigma=0.01), stats.Normal()], weights=[0.75, 0.25])


@pytest.mark.parametrize(
    ("p", "q", "distance", "want"),
    [
        (stats.Normal(), stats.Normal(mu=1, sigma=1), "hellinger", 2 - 2 * np.exp(-1 / 8)),
        (2 * stats.Normal() + 1, stats.norm(), "kl", 2 - LN(2)),
        (stats.exp(stats.Normal()), stats.lognorm(1, scale=np.e), "kl", 0.5),
        (stats.truncate(stats.Normal(), 0), stats.norm(), "kl", LN(2)),
        (stats.Uniform(a=0, b=1), stats.Uniform(a=0, b=3), "reverse_kl", INF),
        (stats.Binomial(n=5000, p=0.5), stats.binom(5000, 0.2), "kl", 2500 * LN(25 / 16)),
        (PAIR, stats.Normal(), "hellinger", 1),
        (GAMMA(a=0.5), GAMMA(a=3), "kl", gamma_kl(0.5, 3)),
        (POISSON(mu=1), POISSON(mu=1e4), "kl", 1e4 - 1 - LN(1e4)),
    ],
)
def test_scipys_newer_distributions(p, q, distance, want):
    assert apart(p, q, distance) == pytest.approx(want, rel=1e-9)


@pytest.mark.parametrize("m", [1, 10, 1000, 20_000])
def test_a_rate_against_the_sum_by_hand(m):
    t = np.arange(60 * (m + 1))
    p, q = stats.nbinom.pmf(t, 1, 1 / (1 + m)), stats.nbinom.pmf(t, 123, 201 / (201 + m))
    got = phi.loss(phi.Everything(), DEATHS, m, prior=Rate(1, 1))
    assert got == pytest.approx(((p**0.5 - q**0.5) ** 2).sum(), rel=1e-9)


def test_switch_is_the_first_m_that_a_scan_finds():
    pair, prior = (Rate(1000, 1000), phi.Everything()), Rate(1, 1)
    one, other = (phi.loss(h, DEATHS, np.arange(1, 20), prior=prior) for h in pair)
    assert phi.switch(*pair, DEATHS, prior=prior) == 1 + np.flatnonzero(other < one)[0]


def test_far_apart_predictions_are_ranked_though_both_losses_are_2():
    near, far, prior = (Fixed(stats.norm(x)) for x in (100, 101, 0))
    result = phi.identify([far, near], [], 1, prior=prior)
    assert result.losses == (2, 2) and result.best == (near,)
    assert phi.log_overlap(near, [], 1, prior=prior) == pytest.approx(-(100**2) / 8)


def test_the_two_optional_methods_give_points_and_loss_tilde():
    class TwoRates(Fixed):
        def given(self, hypothesis):
            return Fixed(stats.poisson(hypothesis.theta))

        def worlds(self):
            return [(0.25, Fixed(stats.poisson(1))), (0.75, Fixed(stats.poisson(4)))]

    got = phi.loss(phi.Point(0.25), [], 1, prior=TwoRates(None), tilde=True)
    assert got == pytest.approx(2 - 0.5 * np.exp(-0.125) - 1.5 * np.exp(-1.125))


@pytest.mark.parametrize("tilde", [False, True])
@pytest.mark.parametrize("distance", ["hellinger", "kl", "squared"])
def test_a_users_coin_meets_a_dirichlet(distance, tilde):
    setting = {"distance": distance, "tilde": tilde}
    want = pytest.approx(phi.loss(phi.Point(0.6), [7, 3], 600, **setting))
    assert phi.loss(Fixed(stats.binom(600, 0.6)), [7, 3], 600, **setting) == want


class Forgetful(Fixed):
    def update(self, counts):
        pass


class Changing(models.Model):
    seen = 0

    def update(self, counts):
        self.seen += len(counts)
        return self

    def predict(self, m):
        return stats.poisson(self.seen)


HALVES, RATE, VAGUE = LN([0.5, 0.5]), Rate(1, 1), phi.Everything()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: apart([0.5, 0.5], HALVES), "must sum to 1, but sum to 3.297"),
        (lambda: apart([0, np.nan], HALVES), "no nan"),
        (lambda: apart(Leaky()(), stats.norm()), "must sum to 1, but sums to 0.9"),
        (lambda: apart(HALVES, LN([0.2, 0.3, 0.5])), "2 classes, and the other 3"),
        (lambda: apart(np.full((2, 3), -LN(6)), np.full((3, 2), -LN(6))), "2 × 3 classes"),
        (lambda: apart(stats.poisson(1), stats.norm()), "futures do not match"),
        (lambda: apart(stats.norm([0, 1]), stats.norm()), "shape"),
        (lambda: apart(stats.norm(0, -1), stats.norm()), "does not allow"),
        (lambda: apart(0.5, stats.norm()), "must return a scipy.stats"),
        (lambda: apart(stats.norm(), stats.norm(), "squared"), "sum over sequences"),
        (lambda: apart(stats.norm(50), TwoPeaks()(1), "kl"), "rounds it to 0"),
        (lambda: phi.loss(Dirichlet([1, 1]), [1], 5, prior=RATE), "futures do not match"),
        (lambda: phi.loss(RATE, [3, 1], 5), "futures do not match"),
        (lambda: phi.loss(phi.Point(0.5), [1], 5, prior=RATE), r"given\(hypothesis\)"),
        (lambda: phi.loss(VAGUE, [1], 5, prior=RATE, tilde=True), r"worlds\(\)"),
        (lambda: phi.loss(VAGUE, [1], 5, prior=Forgetful(HALVES)), "must return a new model"),
        (lambda: phi.loss(VAGUE, [1], 5, prior=Changing()), "changed the prior"),
        (lambda: phi.loss(VAGUE, [1], 5, prior=Rate), "an instance"),
        (lambda: phi.best_point([1, 2], 5, prior=RATE), "must be a Dirichlet"),
        (lambda: phi.Point(1.5), r"grid.at\(theta\)"),
    ],
)
def test_a_broken_model_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
