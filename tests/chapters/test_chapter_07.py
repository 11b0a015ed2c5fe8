"""Chapter 7's own functions and quoted figures, against the package, mpmath and brute force."""

import mpmath
import numpy as np
import pytest
from scipy import special, stats

from bayesinv import phi

FAIR, VAGUE = phi.Point(0.5), phi.Everything()


@pytest.fixture
def names(run_chapter):
    return run_chapter("07-distances-and-invariance").names


def leads(f, m):
    """The loss of "fair" minus that of "don't know" after 4 heads in 10, at high precision."""
    total = 0
    with mpmath.workdps(30):
        for t in range(m + 1):
            ways = mpmath.binomial(m, t)
            q = ways * mpmath.beta(5 + t, 7 + m - t) / mpmath.beta(5, 7)
            total += q * (f(ways / 2**m / q) - f(1 / q / (m + 1)))
    return total


@pytest.mark.parametrize(
    ("distance", "f", "switch"),
    [
        ("absolute", lambda r: abs(r - 1), 37),
        ("hellinger", lambda r: (r**0.5 - 1) ** 2, 36),
        ("kl", lambda r: r * mpmath.log(r), 1664),
        ("reverse_kl", lambda r: -mpmath.log(r), 13),
    ],
)
def test_the_opening_switches(names, distance, f, switch):
    assert names["switches"][distance] == switch
    assert leads(f, switch - 1) < 0 < leads(f, switch)


@pytest.mark.parametrize("distance", phi.DISTANCES)
def test_each_strip_changes_colour_at_most_once(names, distance):
    first = names["switches"][distance] or np.inf
    for m in [*range(2, 60), 300, 1000, 3000, 10_000]:
        best = phi.identify([FAIR, VAGUE], [4, 6], m, distance=distance).best
        assert best == ((VAGUE,) if m >= first else (FAIR,))


def test_penalties_of_ones_own(names):
    switch = phi.switch(FAIR, VAGUE, [4, 6], distance=names["triangular"])
    assert leads(names["triangular"].f, switch - 1) < 0 < leads(names["triangular"].f, switch)
    assert leads(lambda r: (r - 1) ** 2 / r, names["switches"]["reverse_kl"] - 1) > 0


@pytest.mark.parametrize("s", [0.5, 1, 3, 5])
def test_the_ruler_moves_the_mode_and_leaves_the_loss(names, s):
    _, loss = names["in_ruler"](s)
    for theta in (0.35, 0.67, 0.9):
        assert loss(theta**s) == pytest.approx(phi.loss(phi.Point(theta), [7, 3], 10), abs=1e-5)
    u = np.linspace(0, 1, 100_001)
    mode = u[np.diff(stats.beta.cdf(u ** (1 / s), 8, 4)).argmax()] ** (1 / s)
    shown = names["map_moves"].frame(s=s).numbers
    assert float(shown["MAP, as θ"]) == pytest.approx(mode, abs=6e-4)
    assert shown["PHI, as θ"] == f"{phi.best_point([7, 3], 10).theta:.3f}" == "0.670"


@pytest.mark.parametrize("distance", phi.DISTANCES)
@pytest.mark.parametrize("m", range(2, 9))
def test_counts_replace_sequences_except_when_squared(names, distance, m):
    heads, terms = names["sequence_terms"](distance, m)
    assert terms.sum() == pytest.approx(phi.loss(FAIR, [2, 2], m, distance=distance))
    assert terms.min() > 1e-8  # the foot of the picture's axis
    factor = np.bincount(heads) if distance == "squared" else 1
    from_counts = names["distance"](distance, *names["predictions"]([2, 2], m))
    assert from_counts == pytest.approx(factor * np.bincount(heads, terms))


def test_the_fractions_quoted_for_the_squared_distance(names):
    p, q = names["predictions"]([2, 2], 2)
    assert names["sequence_terms"]("squared", 2)[1].sum() == pytest.approx(1 / 196)
    assert ((p - q) ** 2).sum() == pytest.approx(3 / 392)


@pytest.mark.parametrize("distance", ["squared", "reverse_kl", "hellinger"])
@pytest.mark.parametrize("m", [1, 5, 10])
def test_both_losses_by_the_definition(names, distance, m):
    theta = np.array([0.4, 0.65, 0.9])
    for tilde, own in zip((False, True), names["both_losses"](distance, theta, m), strict=True):
        want = [phi.loss(phi.Point(x), [7, 3], m, distance=distance, tilde=tilde) for x in theta]
        assert own == pytest.approx(want)


def test_the_constants_of_theorem_5(names):
    assert names["c"] == pytest.approx({"squared": 0.027550229061, "reverse_kl": 0.172658537333})


def test_the_best_points(names):
    best = names["best"]
    assert best["reverse_kl"] == pytest.approx([8 / 12] * len(names["horizons"]))
    assert [points[0] for points in best.values()] == pytest.approx([8 / 12] * 6)
    for distance in ("absolute", "hellinger", "chi2", "kl"):
        assert best[distance][-1] == pytest.approx(15 / 22, abs=1e-3)
    assert round(best["squared"][-1], 2) == 0.98


def test_the_dips_of_the_absolute_loss(names):
    assert names["dips"].frame().numbers == {"local minima": "5", "best point": "0.6767"}
    for m in (30, 35, 45, 50):
        shown = float(names["dips"].frame(m=m).numbers["best point"])
        assert shown == pytest.approx(
            phi.best_point([7, 3], m, distance="absolute").theta, abs=1e-4
        )
    walk = [phi.loss(phi.Point(x), [7, 3], 40, distance="absolute") for x in (0.7, 0.6977, 0.69)]
    assert walk[0] > walk[1] < walk[2]


def test_the_two_mirrored_best_points(names):
    theta, t = np.linspace(0, 0.5, 5001)[:, None], np.arange(11)
    ways = special.comb(10, t)
    bayes = special.beta(2 + t, 12 - t) / special.beta(2, 2)
    lowest = theta[((theta**t * (1 - theta) ** (10 - t) - bayes) ** 2 @ ways).argmin(), 0]
    assert min(names["lopsided"], 1 - names["lopsided"]) == pytest.approx(lowest, abs=1e-4)


def test_chi_square_is_infinite_for_both_messages_but_not_for_every_point():
    losses = [
        phi.loss(message, [4, 6], 5, distance="chi2", tilde=True)
        for message in (FAIR, VAGUE, phi.Point(0))
    ]
    no_heads = special.beta(5, 2) / special.beta(5, 7) - 1  # ⟨1 / (1 − θ)⁵⟩ − 1
    assert losses == pytest.approx([np.inf, np.inf, no_heads])
