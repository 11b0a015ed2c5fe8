"""Linear regression with Gaussian noise and Gaussian priors."""

import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from bayesinv._model import Model
from bayesinv._numerics import checks
from bayesinv._numerics.checks import Floats
from bayesinv.hypotheses import Everything, Hypothesis, Point

ACCURACY = 1e-6  # a result that rounding moves by more than this share is refused
ILL_CONDITIONED = (
    "this regression is too ill-conditioned for floating point: centre and scale x before taking "
    "its powers, and subtract a typical value from y"
)


@dataclass(frozen=True, eq=False)
class Gaussian:
    """The average of m repeats: Gaussian, with covariance ``root rootᵀ + noise² / m``."""

    mean: Floats
    root: Floats
    noise: float
    m: int


class Regression(Model):
    """``y = design · θ`` plus Gaussian noise, whose standard deviation `noise` is known.

    Each coefficient has an independent Gaussian prior, with this `mean` and `sd`; an sd of 0
    fixes it. The data are y, for one or more whole repeats of the design, one after another, and
    m counts repeats. The distance must be hellinger, kl or reverse_kl. A design so
    ill-conditioned that rounding would change a result's sixth digit is refused.

    >>> posterior = Regression([[1]], noise=1).update([0.5, 1.5, 1.0])
    >>> print(posterior.mean.round(6), posterior.sd.round(6))
    [0.75] [0.5]
    """

    def __init__(
        self, design: ArrayLike, noise: float, mean: ArrayLike = 0, sd: ArrayLike = 1
    ) -> None:
        self.design, spread = checks.numbers(design, "design"), checks.numbers(noise, "noise")
        if self.design.ndim != 2 or not self.design.size:
            raise ValueError("design needs a row for each y and a column for each coefficient")
        if spread.ndim or spread <= 0:
            raise ValueError(f"noise must be one standard deviation above 0, not {noise!r:.60}")
        self.noise, self.mean, sd = float(spread), self._each(mean, "mean"), self._each(sd, "sd")
        checks.require(sd >= 0, sd, "sd must not be negative")
        size = max(abs(x).max() for x in (self.design, self.mean, sd, spread))
        if max(size, 1 / self.noise) > 1e30:
            raise ValueError("design, mean, sd, noise and 1/noise must be below 1e30: rescale them")
        self._root = np.diag(sd)  # the covariance is kept as a root, which halves its range
        # Each result is also worked out for a design that differs in its last bits. How far the
        # two results differ shows what rounding has done to them.
        last_bits = np.random.default_rng(0).uniform(-1e-15, 1e-15, self.design.shape)
        self._perturbed = copy.copy(self)
        self._perturbed.design = self.design * (1 + last_bits)

    def __repr__(self) -> str:
        mean, sd = (", ".join(f"{x:.4g}" for x in each) for each in (self.mean, self.sd))
        return (
            f"Regression({len(self.design)} rows, noise={self.noise:g}, mean=[{mean}], sd=[{sd}])"
        )

    @property
    def covariance(self) -> Floats:
        """The covariance matrix of the coefficients."""
        return self._root @ self._root.T

    @property
    def sd(self) -> Floats:
        """The standard deviation of each coefficient."""
        return np.sqrt(np.diag(self.covariance))

    def update(self, counts: ArrayLike) -> "Regression":
        """The posterior after y, given as one list or with a row for each repeat."""
        y, rows = checks.numbers(counts, "y"), len(self.design)
        if y.size % rows or y.shape[1:] not in ((), (rows,)):
            raise ValueError(f"y must be whole repeats of the design's {rows} rows, not {y.shape}")
        if not y.size:
            return self
        after, other = self._posterior(y), self._perturbed._posterior(y)
        after._perturbed = other
        moved = abs(after.mean - other.mean) + abs(after.sd - other.sd)
        if (moved > ACCURACY * (abs(after.mean) + after.sd)).any():
            raise ValueError(ILL_CONDITIONED)
        return after

    def _posterior(self, y: Floats) -> "Regression":
        rows, columns = self.design.shape
        scale = np.sqrt(y.size / rows) / self.noise
        residual = y.reshape(-1, rows).mean(axis=0) - self.design @ self.mean
        q, r = np.linalg.qr(np.vstack([scale * self.design @ self._root, np.eye(columns)]))
        after = copy.copy(self)
        after._root = linalg.solve_triangular(r, self._root.T, trans="T").T
        after.mean = self.mean + after._root @ (q[:rows].T @ (scale * residual))
        return after

    def predict(self, m: int) -> Gaussian:
        """The average y of m repeats. The result's `mean` is the fitted curve."""
        m = checks.whole_number(m, "m", least=1)
        return Gaussian(self.design @ self.mean, self.design @ self._root, self.noise, m)

    def at(self, coefficients: ArrayLike) -> "Regression":
        """The hypothesis that θ is exactly this."""
        return Regression(self.design, self.noise, self._each(coefficients, "coefficients"), 0)

    def given(self, hypothesis: Hypothesis) -> "Regression":
        if isinstance(hypothesis, Everything):
            return self
        if isinstance(hypothesis, Point) and np.size(hypothesis.theta) == len(self.mean):
            return self.at(hypothesis.theta)
        raise ValueError(
            f"a Regression cannot predict from {hypothesis!r:.60}: use its at(coefficients), or "
            "another Regression in which an sd of 0 fixes a coefficient"
        )

    def _each(self, value: ArrayLike, name: str) -> Floats:
        array, columns = checks.numbers(value, name), self.design.shape[1]
        if array.shape not in ((), (columns,)):
            raise ValueError(f"{name} must be one number, or one for each of {columns} columns")
        return np.broadcast_to(array, columns)
