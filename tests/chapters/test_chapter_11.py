from collections import Counter
from fractions import Fraction
from itertools import pairwise, product

import mpmath
import numpy as np
import pytest
from scipy import optimize, special, stats

GEYSER, PATTERNLESS = (0, 104, 105, 89), (5, 5, 5, 5)


@pytest.fixture
def names(run_chapter):
    return run_chapter("11-beyond-the-coin").names


def step_by_step(future, past, pooled=False):
    """The exact chance of a future after a 0, by Laplace's rule, with no Beta function."""
    seen, chance = [list(past[:2]), list(past[2:])], Fraction(1)
    for before, after in pairwise((0, *future)):
        coin = seen[0 if pooled else before]
        chance *= Fraction(coin[after] + 1, sum(coin) + 2)
        coin[after] += 1
    return chance


def fitted(future, past):
    coins = past[:2], past[2:]
    return np.prod([(coins[i][j] + 1) / (sum(coins[i]) + 2) for i, j in pairwise((0, *future))])


@pytest.mark.parametrize("m", range(1, 13))
def test_the_classes_hold_every_sequence_once(names, m):
    tallies = (Counter(pairwise((0, *x))) for x in product((0, 1), repeat=m))
    want = Counter(tuple(tally[step] for step in product((0, 1), repeat=2)) for tally in tallies)
    counts, sizes = names["classes"](m)
    assert len(sizes) == 1 + m * (m + 1) // 2
    assert dict(zip(map(tuple, counts.T.tolist()), sizes, strict=True)) == pytest.approx(dict(want))


@pytest.mark.parametrize("past", [GEYSER, PATTERNLESS, (7, 1, 2, 0)])
@pytest.mark.parametrize("m", [1, 2, 3, 9])
def test_the_chain_losses_agree_with_a_sum_over_all_sequences(names, past, m):
    models = {
        "fair": lambda x: 0.5**m,
        "independent": lambda x: step_by_step(x, (0, 0, 0, 0), pooled=True),
        "Markov": lambda x: step_by_step(x, (0, 0, 0, 0)),
        "fitted chain": lambda x: fitted(x, past),
    }
    futures = list(product((0, 1), repeat=m))
    want = {
        name: sum((p(x) ** 0.5 - step_by_step(x, past) ** 0.5) ** 2 for x in futures)
        for name, p in models.items()
    }
    assert names["chain_losses"](past, names["classes"](m)) == pytest.approx(want, rel=1e-8)


def test_every_prediction_sums_to_one_at_the_longest_horizon(names):
    counts, sizes = names["classes"](300)
    for logs in names["log_chances"](counts, GEYSER).values():
        assert sizes @ np.exp(logs) == pytest.approx(1, rel=1e-9)


def test_the_reference_figures_for_the_patternless_record(names):
    losses = list(names["chain_losses"](PATTERNLESS, names["classes"](10)).values())
    assert losses[:3] == pytest.approx([0.02982522, 0.20939431, 0.16966887], abs=5e-9)


@pytest.mark.parametrize(
    ("record", "past", "switch"), [("Old Faithful", GEYSER, 3), ("five of each", PATTERNLESS, 114)]
)
def test_markov_wins_from_the_quoted_horizon(names, record, past, switch):
    for m in range(2, 130):
        losses = list(names["chain_losses"](past, names["classes"](m)).values())
        assert np.argmin(losses[:3]) == (2 if m >= switch else 0)
    frames = [names["three_models"].frame(m=m, record=record) for m in (1, switch - 1, switch)]
    assert [frame.numbers["verdict"] for frame in frames] == ["a tie", "fair", "Markov"]


def test_the_bayes_factor_of_the_geyser(names):
    odds = mpmath.beta(1, 105) * mpmath.beta(106, 90) / mpmath.beta(106, 194)
    assert names["log_odds"] == pytest.approx(float(mpmath.log10(odds)))


def test_the_outline_holds_95_per_cent(names):
    x, y = names["outlines"]["five of each"]
    half, belief = len(x) // 2, stats.beta(6, 6)
    across = belief.cdf(x[half:][::-1] + 1 / 800) - belief.cdf(x[:half] - 1 / 800)
    assert across @ belief.pdf(y[:half]) / 400 == pytest.approx(0.95, abs=1e-3)


def test_the_contest(names):
    t, h = np.arange(41), np.arange(21)[:, None]
    bayes = stats.betabinom.pmf(t, 40, h + 1, 21 - h)
    messages = np.array([stats.binom.pmf(t, 40, 0.5), np.full(41, 1 / 41)])
    for name, rule in names["rules"].items():
        extra = np.log(bayes / messages[rule])
        exact, simulated, all_fair = names["contest"][name]
        assert exact == pytest.approx((bayes * extra).sum() / 21)
        assert simulated == pytest.approx(exact, abs=0.015)
        want = stats.binom.pmf(h[:, 0], 20, 0.5) @ extra @ messages[0]
        assert all_fair == pytest.approx(want, abs=0.015)
    winners = [min(names["contest"], key=lambda n: names["contest"][n][i]) for i in range(3)]
    assert winners == ["PHI", "PHI", "p-value, 0.05"]


@pytest.mark.parametrize(
    ("m", "heads", "pick"),
    [(10, 10, "[0.4, 0.6]"), (100, 10, "[0.25, 0.75]"), (10, 12, "[0.5, 0.8]")],
)
def test_the_choice_among_nested_sets(names, m, heads, pick):
    t = np.arange(m + 1)
    bayes = stats.betabinom.pmf(t, m, heads + 1, 21 - heads)
    losses = {}
    for name, (lo, hi) in zip(names["menu"], names["ends"], strict=True):
        p = stats.binom.pmf(t, m, lo + (hi - lo) * (np.arange(2000)[:, None] + 0.5) / 2000)
        losses[name] = 2 - 2 * np.sqrt(p.mean(axis=0) * bayes).sum()
    numbers = names["nested_sets"].frame(m=m, heads=heads).numbers
    assert numbers["PHI picks"] == min(losses, key=losses.get) == pick
    assert numbers["its loss"] == f"{losses[pick]:.2g}" and numbers["MAP picks"] == "[0, 1]"


@pytest.mark.parametrize(("first", "winner"), [(11, 0), (101, 1)])
def test_the_drifting_coin(names, first, winner):
    rates = np.linspace(-0.1, 0.1, 41)

    def chance(tosses, start):
        heads = [1 / (1 + np.exp(-rates * (start + i))) for i in range(len(tosses))]
        return np.prod([p if x == "H" else 1 - p for x, p in zip(tosses, heads, strict=True)], 0)

    want = np.zeros(3)
    for future in product("HT", repeat=8):
        p = chance(future, first)
        bayes = np.average(p, weights=chance("TTTHHHTHTT", 1))
        want += (np.sqrt([p[20], p[:20].mean(), p[21:].mean()]) - np.sqrt(bayes)) ** 2
    assert names["drift_losses"](first) == pytest.approx(want)
    assert want.argmin() == winner


def test_the_reference_figures_for_the_gaussian_mean(names):
    assert names["normal_losses"](10, 0, 10) == pytest.approx([0.0507255097, 0.3147979158])
    frames = [names["gaussian_mean"].frame(m=m, average=0) for m in (98, 99, 100)]
    assert [f.numbers["verdict"] for f in frames] == ["no effect", "a tie", "the whole line"]


def test_the_gaussian_loss_agrees_with_an_integral_over_two_measurements(names):
    n, average, s = 4, 0.7, 2
    theta = np.linspace(-12, 12, 2001)
    weights = stats.norm.pdf(theta, 0, s) * stats.norm.pdf(average, theta, n**-0.5)
    y = np.linspace(-16, 16, 161)
    each = stats.norm.pdf(y[:, None], theta)
    bayes = (each * weights / weights.sum()) @ each.T
    line = (each * stats.norm.pdf(theta, 0, s) * (theta[1] - theta[0])) @ each.T
    none = np.outer(stats.norm.pdf(y), stats.norm.pdf(y))
    want = [2 - 2 * np.sqrt(p * bayes).sum() * (y[1] - y[0]) ** 2 for p in (none, line)]
    assert names["normal_losses"](n, average, 2, s) == pytest.approx(want)


@pytest.mark.parametrize("n", [100, 10_000])
def test_the_threshold_solves_the_stated_inequality(names, n):
    def lead(z2):
        return (1 / (n + 1) + 1 / n + z2 * n / (n + 1) ** 2) * n**2 / (n + 1) - np.log(n + 1)

    assert names["threshold"](n) == pytest.approx(optimize.brentq(lead, 0, 25))


def test_a_thin_strip_in_log_odds_gives_the_other_verdict(names):
    theta = (np.arange(2000) + 0.5) / 2000
    width = special.expit(special.logit(theta) + 1e-4) - special.expit(special.logit(theta) - 1e-4)
    counts, sizes = names["classes"](50)
    ones = (counts[1] + counts[3])[:, None]
    strip = theta**ones * (1 - theta) ** (50 - ones) @ width / width.sum()
    bayes = np.exp(names["log_chances"](counts, PATTERNLESS)["full Bayes"])
    uniform, log_odds = names["diagonal"].values()
    assert log_odds == pytest.approx(2 - 2 * sizes @ np.sqrt(strip * bayes), rel=1e-5)
    assert log_odds < names["rival"][1] < uniform
