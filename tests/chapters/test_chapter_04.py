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


def test_the_worked_risk(names):
    assert f"{divergence([0.7, 0.3], [0.2, 0.8], 0.5):.3f}" == "0.544"
    want = plain_risk([0.2, 0.4, 0.6, 0.8], 0.7, 0.5)
    assert names["chances"] @ names["errors"] == pytest.approx(want)


@pytest.mark.parametrize(
    ("theta", "winner"), [(0.5, "always ½"), (0.7, "Laplace"), (0.98, "share of heads")]
)
def test_the_risk_curves_match_a_plain_sum_and_each_rule_wins_somewhere(names, theta, winner):
    rules = {"always ½": [0.5] * 4, "Laplace": [0.2, 0.4, 0.6, 0.8]}
    rules["share of heads"] = [0, 1 / 3, 2 / 3, 1]
    want = {name: plain_risk(answers, theta, 0.5) for name, answers in rules.items()}
    shown = names["risk_curves"].frame(theta=theta).numbers
    assert shown == {name: f"{abs(value):.4f}" for name, value in want.items()}
    assert min(want, key=want.get) == winner


@pytest.mark.parametrize("n", [1, 3, 30])
def test_maximum_likelihood_has_infinite_risk_unless_the_coin_is_one_sided(names, n):
    risks = risk(names["estimator"](names["share"]), names["coin"]([0, 0.01, 0.5, 1]), n, 1)
    assert risks.tolist() == [0, np.inf, np.inf, 0]


def test_the_ledger_has_risks_for_rows_and_expected_divergences_for_columns(names):
    risks = np.array([plain_risk([0.25, 0.5, 0.75], theta, 1) for theta in (0.1, 0.8)])
    assert names["book"].sum(axis=1) == pytest.approx(risks / 2)
    assert [f"{x:.4f}" for x in (risks[0], risks[0] / 2, risks.mean())] == [
        "0.1345",
        "0.0672",
        "0.1136",
    ]
    assert f"{divergence([0.1, 0.9], [0.25, 0.75], 1):.4f}" == "0.0725"
    errors = np.array([divergence([theta, 1 - theta], [0.5, 0.5], 1) for theta in (0.1, 0.8)])
    assert np.round([*errors, errors @ [0.36, 0.64]], 3).tolist() == [0.368, 0.193, 0.256]
    assert names["book"][:, 1].sum() == pytest.approx(0.25 * errors @ [0.36, 0.64])


def test_a_slider_of_the_ledger_moves_every_row_and_one_column(names):
    change = names["entries"]([0.13, 0.5, 0.75]) - names["book"]
    assert change.sum(axis=1).all()
    assert change.sum(axis=0).astype(bool).tolist() == [True, False, False]


def test_the_best_whole_rule_gives_each_posterior_mean_and_the_sliders_reach_it(names):
    def total(answers):
        return np.mean([plain_risk(answers, theta, 1) for theta in (0.1, 0.8)])

    best = optimize.minimize(total, [0.5] * 3, bounds=[(0.01, 0.99)] * 3, tol=1e-13)
    assert names["posterior_means"] == pytest.approx(best.x, abs=1e-6)
    assert names["entries"](names["posterior_means"]).sum() == pytest.approx(best.fun)
    settings = dict(zip(["q0", "q1", "q2"], best.x.round(2), strict=True))
    for name, value in settings.items():
        assert np.isclose(names["ledger"].controls[name].stops, value).any()
    reached = total(best.x.round(2))
    assert set(names["ledger"].frame(**settings).numbers.values()) == {f"{reached:.4f}"}
    assert f"{reached:.3f}" == f"{best.fun:.3f}" == "0.093"


def best_by_search(dice, belief, delta):
    def error(x):
        return np.dot(belief, [divergence(p, special.softmax([*x, 0]), delta) for p in dice])

    search = optimize.minimize(error, [0.1, 0.1], method="Nelder-Mead", tol=1e-10)
    return special.softmax([*search.x, 0]), search.fun


def test_the_two_dice(names):
    best, floor = best_by_search(names["dice"], [0.5, 0.5], 0.5)
    assert names["best"] == pytest.approx(best, abs=1e-6)
    assert names["squares"].sum() == pytest.approx(0.68)
    assert floor == pytest.approx(4 * (1 - 0.68**0.5)) and f"{floor:.3f}" == "0.702"
    assert names["extra"] / names["gap"] == pytest.approx(0.68**0.5)


def test_the_slopes_are_those_of_the_definition(names):
    def error(q):
        return np.mean([divergence(p, q, 0.5) for p in names["dice"]])

    for q in (np.ones(3) / 3, names["best"]):
        want = [(error(q + step) - error(q - step)) / 2e-6 for step in 1e-6 * np.eye(3)]
        assert names["slopes"](q) == pytest.approx(want)


@pytest.mark.parametrize("delta", DELTAS)
def test_the_recipe_is_the_minimum_and_pythagoras_holds(names, delta):
    def error(q):
        return names["weights"] @ [divergence(p, q, delta) for p in names["candidates"]]

    best, z = names["recipe"](delta)
    found, floor = best_by_search(names["candidates"], names["weights"], delta)
    assert best == pytest.approx(found, abs=1e-6)
    if delta == 0:
        assert floor == pytest.approx(-np.log(z))
    for q in names["lattice"]:
        assert names["error_of"](q, delta) == pytest.approx(error(q))
        assert error(q) == pytest.approx(error(best) + z**delta * divergence(best, q, delta))


def test_the_answers_to_the_exercises():
    assert plain_risk([0, 1], 0.64, 0.5) == pytest.approx(1.088)
    score = np.dot([0.8, 0.2], [plain_risk([0.25, 0.5, 0.75], theta, 1) for theta in (0.5, 0.9)])
    assert f"{score:.4f}" == "0.0844"
    one_toss = optimize.minimize(
        lambda q: 0.75 * plain_risk(q, 0.1, 1) + 0.25 * plain_risk(q, 0.8, 1),
        [0.5, 0.5],
        bounds=[(0.01, 0.99)] * 2,
        tol=1e-13,
    )
    assert f"{one_toss.x[1]:.3f}" == "0.609"
    favourite, _ = best_by_search([[0.36, 0.64, 0], [0.36, 0, 0.64]], [0.75, 0.25], 0.5)
    assert f"{favourite[2]:.3f}" == "0.053"
    assert stats.beta.mean(3, 6) == pytest.approx(0.333, abs=5e-4)
    veto, _ = best_by_search([[0.8, 0.1, 0.1], [0.2, 0.4, 0.4]], [0.5, 0.5], 0)
    assert veto == pytest.approx([0.5, 0.25, 0.25], abs=1e-6)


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
        answers = tau(np.array([[0, 3], [1, 2], [2, 1], [3, 0]]))[:, 0]
        for delta, score in zip((0, 0.5, 1), names["scores"][name], strict=True):
            if np.isfinite(score):
                want, _ = integrate.quad(lambda t, q=answers, d=delta: plain_risk(q, t, d), 0, 1)
                assert score == pytest.approx(want)
    assert np.argmin(list(names["scores"].values()), axis=0).tolist() == [0, 1, 2]
    laplace, share, stubborn = list(names["scores"].values())[2:]
    assert (laplace < np.minimum(share, stubborn)).all()
    assert (share > stubborn).tolist() == [False, True, True]
    assert np.mean(names["by_columns"]) == pytest.approx(laplace[1])


def test_the_winners_under_jeffreys_prior(names):
    prior = Dirichlet([0.5, 0.5])
    scores = [bayes_risk(names["delta_rule"](d, 0.5), prior, 3, d) for d in (0, 0.5, 1)]
    assert scores == pytest.approx([0.1191, 0.1056, 0.0973], abs=5e-5)


def test_the_wrong_prior_loses_near_fair(names):
    world, dial = Dirichlet([3, 3]), np.linspace(0, 1, 11)
    own = bayes_risk(names["estimator"](names["my_rule"]), world, 3, dial)
    for delta in (0, 0.5, 1):
        assert (own < bayes_risk(names["delta_rule"](delta), world, 3, dial)).all()
    rules = (names["estimator"](names[x]) for x in ("stubborn", "laplace"))
    stubborn, laplace = (bayes_risk(rule, world, 1, dial) for rule in rules)
    assert (stubborn < laplace).all()


def test_a_students_rule_enters_the_tournament(names, monkeypatch):
    def scores():
        return names["tournament"].frame(delta=1.0, a=3).numbers

    monkeypatch.setitem(names, "my_rule", lambda heads, tails: (heads + 3) / (heads + tails + 6))
    assert scores()["your rule"] == scores()["least possible"]
    monkeypatch.setitem(names, "my_rule", lambda heads, tails: 1 if heads > tails else 0)
    assert scores()["your rule"] == "inf"
    monkeypatch.setitem(names, "my_rule", lambda heads, tails: heads)
    with pytest.raises(ValueError, match="estimator's result"):
        scores()


def test_rescaling_makes_much_of_what_both_experts_allow():
    a, b = (stats.norm.pdf(np.arange(1, 22), centre, 2) for centre in (6, 16))
    a, b = a / a.sum(), b / b.sum()
    means = np.sqrt(a * b)
    assert b[5] < 1e-6
    assert (round(means[5], 4), round(means[10], 3), round(means.sum(), 3)) == (4e-4, 0.009, 0.044)
