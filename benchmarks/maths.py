"""The package against the obvious SciPy code. Each pair must also agree."""

import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import integrate, optimize, stats

from bayesinv import phi
from tools import chapters


def versus(ours: float, plain: float, target: int) -> str:
    return f"{ours:.1f} ms against {plain:.0f} ms, {plain / ours:.1f}× (target {target}×)"


def _compare(
    name: str, target: int, ours: Callable[[], Any], plain: Callable[[], Any], atol: float
) -> None:
    np.testing.assert_allclose(ours(), plain(), rtol=0, atol=atol)
    # Taken in turns, so that a busy moment slows both alike.
    turns = [
        [np.median(timeit.repeat(f, number=1, repeat=n)) for f, n in [(ours, 5), (plain, 1)]]
        for _ in range(7)
    ]
    fast, slow = np.median(turns, axis=0)
    print(f"{name}:", versus(1e3 * fast, 1e3 * slow, target), flush=True)


def _overlaps(heads: int, tails: int, m: int) -> tuple[float, float]:
    t = np.arange(m + 1)
    bayes = stats.betabinom.pmf(t, m, heads + 1, tails + 1)
    return np.sqrt(bayes * stats.binom.pmf(t, m, 0.5)).sum(), np.sqrt(bayes / (m + 1)).sum()


def _plain_loss(m: int) -> float:
    t = np.arange(m + 1)
    return 2 - 2 * np.sqrt(stats.betabinom.pmf(t, m, 8, 4) * stats.binom.pmf(t, m, 0.5)).sum()


def _plain_best_point(m: int) -> float:
    t, posterior = np.arange(m + 1), stats.beta(8, 4)

    def loss(theta: float) -> float:
        root = np.sqrt(stats.binom.pmf(t, m, theta))

        def distance(truth: float) -> float:
            return ((root - np.sqrt(stats.binom.pmf(t, m, truth))) ** 2).sum() * posterior.pdf(
                truth
            )

        return integrate.quad(distance, 0, 1)[0]

    return optimize.minimize_scalar(loss, bounds=(0, 1), method="bounded").x


def report() -> None:
    names = chapters.run(chapters.ROOT / "notebooks" / "06-fair-or-dont-know.ipynb").names
    halves, horizons = names["units"], names["map_m"]
    _compare(
        "verdict map, 60 × 60",
        30,
        lambda: names["hellinger_losses"](halves, halves, horizons),
        lambda: 2 - 2 * np.transpose([[_overlaps(h, h, m) for m in horizons] for h in halves]),
        atol=1e-9,
    )
    _compare(
        "Hellinger loss of a point, m = 10⁶",
        20,
        lambda: phi.loss(phi.Point(0.5), [7, 3], 10**6),
        lambda: _plain_loss(10**6),
        atol=1e-8,
    )
    _compare(
        "best_point, m = 1,000, Hellinger Loss~",
        50,
        lambda: phi.best_point([7, 3], 1000, tilde=True).theta,
        lambda: _plain_best_point(1000),
        atol=1e-4,
    )
