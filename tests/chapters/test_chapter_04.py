import math

import mpmath
import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from bayesinv import Dirichlet, bayes_risk, delta_divergence, risk

DELTAS = [0, 0.1, 0.5, 0.9, 1]


@pytest.fixture
def names(run_chapter):
    return run_chapter("04-generalisation").names


def divergence(p, q, delta):
    p, q = np.asarray(p), np.asarray(q)
    if delta in (0, 1):
        return special.rel_entr(p, q).sum() if delta else special.rel_entr(q, p).sum()
    return (1 - (p**delta * q ** (1 - delta)).sum()) / (delta * (1 - delta))


def plain_risk(answers, theta, delta):
    n = len(answers) - 1
    return sum(
        math.comb(n, h)
        * theta**h
        * (1 - theta) ** (n - h)
        * divergence([theta, 1 - theta], [q, 1 - q], delta)
        for h, q in enumerate(answers)
    )


def test_the_risk_curves_match_a_plain_sum(names):
    rules = {"always ½": [0.5] * 4, "Laplace": [0.2, 0.4, 0.6, 0.8]}
    rules["share of heads"] = [0, 1 / 3, 2 / 3, 1]
    assert names["risk_curves"].frame().numbers == {
        f"{name}, at θ = 0.7": f"{plain_risk(answers, 0.7, 0.5):.4g}"
        for name, answers in rules.items()
    }


@pytest.mark.parametrize("n", [1, 3, 30])
def test_maximum_likelihood_has_infinite_risk_unless_the_coin_is_one_sided(names, n):
    risks = risk(names["share"], names["coin"]([0, 0.01, 0.5, 1]), n, 1)
    assert risks.tolist() == [0, np.inf, np.inf, 0]


def test_a_slider_of_the_ledger_moves_every_row_and_one_column(names):
    change = names["contributions"]([0.3, 0.5, 0.5, 0.5]) - names["contributions"]([0.5] * 4)
    assert change.sum(axis=1).all()
    assert change.sum(axis=0).astype(bool).tolist() == [True, False, False, False]


def test_the_best_whole_rule_gives_each_posterior_mean(names):
    def total(answers):
        return np.mean([plain_risk(answers, theta, 1) for theta in names["notches"]])

    best = optimize.minimize(total, [0.5] * 4, bounds=[(0.01, 0.99)] * 4, tol=1e-13)
    assert names["posterior_means"] == pytest.approx(best.x, abs=1e-6)
    assert names["contributions"](names["posterior_means"]).sum() == pytest.approx(best.fun)


@pytest.mark.parametrize("delta", DELTAS)
def test_the_recipe_is_the_minimum_and_pythagoras_holds(names, delta):
    def error(q):
        return names["belief"] @ [divergence(p, q, delta) for p in names["dice"]]

    best, z = names["recipe"](delta)
    search = optimize.minimize(
        lambda x: error([*x, 1 - x.sum()]), [0.5, 0.3], method="Nelder-Mead", tol=1e-9
    )
    assert best[:2] == pytest.approx(search.x, abs=1e-6)
    for q in names["lattice"]:
        assert names["error_of"](q, delta) == pytest.approx(error(q))
        assert error(q) == pytest.approx(error(best) + z**delta * divergence(best, q, delta))


def test_pythagoras_holds_for_a_continuous_posterior():
    alpha, q = [4, 2, 0.5], [0.2, 0.5, 0.3]
    z = float(sum((mpmath.rf(x, 0.5) / mpmath.rf(sum(alpha), 0.5)) ** 2 for x in alpha))
    posterior = Dirichlet(alpha)
    charge = z**0.5 * delta_divergence(posterior.estimate(0.5), q, 0.5)
    assert posterior.expected_divergence(q, 0.5) == pytest.approx(4 * (1 - z**0.5) + charge)


def test_or_mixes_the_experts_and_and_is_a_bell_between_them(names):
    at_or, at_and = (names["or_against_and"].frame(delta=d).numbers for d in (1, 0))
    assert set(at_or.values()) == {f"{stats.norm.pdf(11, 6, 2):.3f}"} == {"0.009"}
    assert at_and["estimate's chance of 11"] == f"{stats.norm.pdf(11, 11, 2):.3f}" == "0.199"


def test_the_tournament_table_matches_integrals_over_the_lever(names):
    for name, tau in names["entrants"].items():
        answers = tau(names["samples"])[:, 0]
        for delta, score in zip((0, 0.5, 1), names["scores"][name], strict=True):
            if np.isfinite(score):
                want, _ = integrate.quad(lambda t, q=answers, d=delta: plain_risk(q, t, d), 0, 1)
                assert score == pytest.approx(want)
    assert np.argmin(list(names["scores"].values()), axis=0).tolist() == [0, 1, 2]


def test_the_winners_under_jeffreys_prior(names):
    prior = Dirichlet([0.5, 0.5])
    scores = [bayes_risk(names["delta_rule"](d, 0.5), prior, 3, d) for d in (0, 0.5, 1)]
    assert scores == pytest.approx([0.1191, 0.1056, 0.0973], abs=5e-5)


def test_the_wrong_prior_loses_near_fair(names):
    world, dial = Dirichlet([3, 3]), np.linspace(0, 1, 11)
    own = bayes_risk(names["rule"](names["my_rule"]), world, 3, dial)
    for delta in (0, 0.5, 1):
        assert (own < bayes_risk(names["delta_rule"](delta), world, 3, dial)).all()
    stubborn, laplace = (bayes_risk(names[x], world, 1, dial) for x in ("stubborn", "laplace"))
    assert (stubborn < laplace).all()


def test_a_students_rule_enters_the_tournament(names, monkeypatch):
    def scores():
        return names["tournament"].frame(delta=1.0, a=3).numbers

    monkeypatch.setitem(names, "my_rule", lambda heads, tails: (heads + 3) / (heads + tails + 6))
    assert scores()["your rule"] == scores()["floor"]
    monkeypatch.setitem(names, "my_rule", lambda heads, tails: 1 if heads > tails else 0)
    assert scores()["your rule"] == "inf"
    monkeypatch.setitem(names, "my_rule", lambda heads, tails: heads)
    with pytest.raises(ValueError, match="estimator's result"):
        scores()
