import numpy as np
import pytest
from scipy import special, stats

from bayesinv import phi


def test_the_bent_ruler_ends_at_the_known_means_and_modes(run_chapter):
    summaries = run_chapter("01-coin-machine").names["summaries"]
    assert summaries(0.0)[2:] == pytest.approx((1 / 5, 0), abs=2e-4)
    log_odds_mean = special.expit(-(1 + 1 / 2 + 1 / 3))  # Ψ(1) − Ψ(4)
    assert summaries(1.0)[2:] == pytest.approx((log_odds_mean, 1 / 5), abs=2e-4)


def test_the_widths_quoted_for_kerrich(run_chapter):
    kerrich = run_chapter("01-coin-machine").names["kerrich"]
    assert [kerrich.frame(n=n).numbers["its width"] for n in (100, 10_000)] == ["0.191", "0.020"]


def test_the_verdict_maps_agree_with_the_package(run_chapter):
    names = run_chapter("06-fair-or-dont-know").names
    for share, (sizes, losses) in names["maps"].items():
        assert losses.shape == (2, 60, 60) and names["map_m"][-1] == 10_000
        for column in (0, 7, 30, 59):
            heads = round(share * sizes[column])
            for own, hypothesis in zip(losses, (phi.Point(0.5), phi.Everything()), strict=True):
                want = phi.loss(hypothesis, [heads, sizes[column] - heads], names["map_m"])
                np.testing.assert_allclose(own[:, column], want, rtol=0, atol=1e-9)


def test_the_main_explorer_turns_at_249_and_ties_at_1(run_chapter):
    explorer = run_chapter("06-fair-or-dont-know").names["fair_or_dont_know"]
    verdicts = [explorer.frame(m=m).numbers["verdict"] for m in (1, 248, 249)]
    assert verdicts == ["a tie", "fair", "don't know"]


def test_the_classical_strips(run_chapter):
    names = run_chapter("06-fair-or-dont-know").names
    assert names["p_values"] == pytest.approx([stats.binomtest(h, 100).pvalue for h in range(101)])
    assert names["factors"][44] == pytest.approx(0.5**100 / special.beta(45, 57))
