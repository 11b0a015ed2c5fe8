"""Any prior on a finite list of values of θ."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesinv._model import Model
from bayesinv._numerics import checks, progress
from bayesinv._numerics.checks import Floats
from bayesinv._numerics.quadrature import log_sum
from bayesinv.hypotheses import Everything, Hypothesis, atoms, pieces
from bayesinv.models._predictions import Prediction, from_scipy


class Grid(Model):
    """The prior that sits exactly on `thetas`, with these weights, which are equal if not given.

    ``family(theta, m)`` is the frozen `scipy.stats` distribution of the sum of m observations,
    for an array of θ. That sum must be sufficient for θ. The data are the observations.

    A grid stands for a density only until m can tell its neighbours apart: until the standard
    error of θ from m observations has fallen to about their spacing.

    >>> from scipy import stats
    >>> rates = Grid([0.5, 1, 2], lambda theta, m: stats.poisson(m * theta))
    >>> print(rates.update([0, 1, 0]).weights.round(3))
    [0.671 0.299 0.03 ]
    """

    _predicts_by_world = True

    def __init__(
        self,
        thetas: ArrayLike,
        family: Callable[[Floats, int], Any],
        weights: ArrayLike | None = None,
    ) -> None:
        self.thetas, self.family = checks.numbers(thetas, "thetas"), family
        if self.thetas.ndim != 1 or not len(self.thetas):
            raise ValueError("thetas must be a list of one or more numbers")
        if not callable(family):
            raise ValueError("family must be a function of (theta, m) that returns a distribution")
        self.thetas.flags.writeable = False
        self._log_weights = checks.log_weights(weights, len(self.thetas), "thetas")
        self._latest: dict[int, Prediction] = {}  # shared with the posteriors

    def __repr__(self) -> str:
        lo, hi, size = self.thetas.min(), self.thetas.max(), len(self.thetas)
        return f"Grid({size} points from {lo:g} to {hi:g})" if size > 1 else f"Grid(at {lo:g})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_latest": {}}

    @property
    def weights(self) -> Floats:
        """The probability of each of `thetas`."""
        return np.exp(self._log_weights)

    @progress.reported("use fewer thetas")
    def update(self, counts: ArrayLike) -> "Grid":
        """The posterior after this list of observations."""
        seen = checks.numbers(counts, "the observations")
        if seen.ndim != 1:
            raise ValueError("a Grid's data must be one list, with a number for each observation")
        values, times = np.unique(seen, return_counts=True)
        one, logs, rows = self.predict(1), self._log_weights, 1 + 2**18 // len(self.thetas)
        for i in progress.steps(range(0, len(values), rows), "block", -(-len(values) // rows)):
            logs = logs + (times[i : i + rows, None] * one.log_parts(values[i : i + rows])).sum(
                axis=0
            )
        if logs.max() == -np.inf:
            raise ValueError(
                "these observations are impossible under every θ of the grid: give one number "
                "for each observation, not counts of outcomes, and check the family"
            )
        after = copy.copy(self)
        logs = logs - logs.max()
        after._log_weights, after._latest = logs - log_sum(logs), self._latest
        return after

    def predict(self, m: int) -> Prediction:
        """The sum of m observations. The result's ``log(x)`` is its log chance or log density."""
        m = checks.whole_number(m, "m", least=1)
        if (parts := self._latest.get(m)) is None:
            parts = from_scipy(
                self.family(self.thetas, m), f"family(thetas, {m})", len(self.thetas)
            )
            self._latest.clear()
            self._latest[m] = parts
        return replace(parts, log_weights=self._log_weights)

    def at(self, theta: float) -> "Grid":
        """The hypothesis that θ is exactly this, which need not be one of `thetas`."""
        return Grid([theta], self.family)

    def within(self, lo: float, hi: float) -> "Grid":
        """The hypothesis that lo ≤ θ ≤ hi, spread as this grid spreads it."""
        return self._inside([(lo, hi)])

    def given(self, hypothesis: Hypothesis) -> "Grid":
        if isinstance(hypothesis, Everything):
            return self
        hypothesis._check_outcomes(2)
        if points := atoms(hypothesis):
            return Grid([theta for theta, _ in points], self.family, list(points.values()))
        return self._inside(pieces(hypothesis))

    def worlds(self) -> list[tuple[float, "Grid"]]:
        return [(w, self.at(theta)) for w, theta in zip(self.weights, self.thetas, strict=True)]

    def _inside(self, ends: Any) -> "Grid":
        lo, hi = np.array(ends, dtype=float).T[..., None]
        kept = ((lo <= self.thetas) & (self.thetas <= hi)).any(axis=0) & (
            self._log_weights > -np.inf
        )
        if not kept.any():
            raise ValueError(f"the grid has no weight within {ends}: widen it, or use at(theta)")
        grid = Grid(self.thetas[kept], self.family)
        grid._log_weights = self._log_weights[kept] - log_sum(self._log_weights[kept])
        return grid
