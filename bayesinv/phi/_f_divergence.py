"""The distance that belongs to any convex function f."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from bayesinv._numerics.checks import Floats
from bayesinv.phi.distances import Distance, log_one_minus_exp

_REACH, _STEP = 200.0, 20.0  # f is called for |ln t| up to the reach, where t³ is still a float


@dataclass(frozen=True)
class FDivergence(Distance):
    """The distance ``d(p, q) = q · f(p/q)`` for your own convex f with f(1) = 0.

    Where p is zero the term is ``q × at_zero``, and where q is zero it is ``p × at_infinity``:
    the limits of f(t) at 0 and of f(t)/t at ∞. If they are not given, they are worked out for
    an f that tends to a constant, a logarithm or a power, and any other f is refused there.

    >>> from bayesinv import phi
    >>> hellinger = phi.FDivergence(lambda t: (t**0.5 - 1) ** 2, at_zero=1, at_infinity=1)
    >>> round(phi.loss(phi.Point(0.5), [7, 3], 1, distance=hellinger), 6)
    0.028803
    """

    f: Callable[[Any], Any]
    _: KW_ONLY
    at_zero: float | None = None
    at_infinity: float | None = None

    smooth, linear, negligible = False, True, -np.inf

    def __post_init__(self) -> None:
        if not callable(self.f):
            raise ValueError(f"f must be a function of t = p/q, not {self.f!r:.60}")
        for name, limit in (("at_zero", self.at_zero), ("at_infinity", self.at_infinity)):
            if limit is not None and not (isinstance(limit, int | float) and limit > -np.inf):
                raise ValueError(f"{name} must be a number or inf, not {limit!r:.60}")
        t = np.ldexp(1.0, np.arange(-8, 9)).astype(float)
        values = self._call(t)
        if abs(values[8]) > 1e-12:
            raise ValueError(f"f(1) must be 0, but is {values[8]:.6g}: subtract it from f")
        slopes = np.diff(values) / np.diff(t)
        if (np.diff(slopes) < -1e-9 * (1 + abs(slopes[1:]))).any():
            raise ValueError("f must be convex, or a worse prediction could get a lower loss")

    @np.errstate(all="ignore")
    def _call(self, t: Floats) -> Floats:
        try:
            values = np.broadcast_to(np.asarray(self.f(t), dtype=float), t.shape)
        except (TypeError, ValueError):  # written for one number at a time
            values = np.vectorize(self.f, otypes=[float])(t)
        if np.isnan(values).any():
            raise ValueError(f"f must give a number, but f({t[np.isnan(values)][0]:.6g}) is nan")
        return values

    def _scaled(self, ratio: Floats) -> Floats:
        """d(p, q) / max(p, q), from ln(p/q)."""
        return self._call(np.exp(ratio)) * np.exp(-np.maximum(ratio, 0.0))

    def at_unranked_ceiling(self, loss: float) -> bool:
        # A loss is greatest where p and q share nothing: f(0) plus the limit of f(t)/t.
        far, nearer = (self._scaled(np.array([-x, x])).sum() for x in (_REACH, _REACH - _STEP))
        return bool(np.isclose(far, nearer, rtol=1e-8) and np.isclose(loss, far, rtol=1e-8, atol=0))

    def _growth(self) -> float:
        """The power of t at which f(t)/t grows, or 0 if it grows more slowly than any."""
        rises = np.diff(self._scaled(_REACH / 4 - _STEP / 4 * np.arange(2.0, -1, -1)))
        grows = rises[1] > 1.001 * rises[0] > 1e-9
        return float(np.log(rises[1] / rises[0]) / (_STEP / 4)) if grows else 0.0

    def _extrapolate(self, top: Floats, distance: Floats, side: int) -> Floats:
        """The terms where ln(p/q), which is side × distance, is beyond the reach."""
        limit = self.at_infinity if side > 0 else self.at_zero
        known = self._scaled(side * (_REACH - _STEP * np.arange(3.0, -1, -1)))
        last, rises = known[-1], np.diff(known)
        rate = np.log(rises[1:] / rises[:-1])  # the log of the ratio of each rise to the last
        steps = (distance - _REACH) / _STEP
        if not np.isfinite(last) or abs(rises[-1]) <= 1e-13 * max(1, abs(last)):  # a constant
            terms = np.where(np.isfinite(last), last * np.exp(top), np.inf)
        elif abs(rate[1] - rate[0]) < 1e-6 or rate.max() < -10:  # a logarithm or a power
            r = rate[1] if abs(rate[1]) > 1e-11 else 0.0
            series = log_one_minus_exp(abs(r) * steps) - np.log(abs(np.expm1(-r)))
            series = np.log(steps) if r == 0 else series + (r * steps if r > 0 else 0.0)
            terms = last * np.exp(top) + rises[-1] * np.exp(top + series)
        else:  # anything else will do only where the term is negligible
            terms = np.where(np.isfinite(distance) & (top + 3 * distance < -40), 0.0, np.nan)
        if limit is not None:
            terms = np.where(np.isinf(distance), limit * np.exp(top), terms)
            terms = np.where(np.isinf(distance) & np.isinf(limit), np.inf, terms)
            if np.isfinite(limit):
                terms = np.where(np.isnan(terms), limit * np.exp(top), terms)
        if np.isnan(terms).any():
            name = "at_infinity" if side > 0 else "at_zero"
            raise ValueError(
                f"f is needed at a ratio p/q too extreme for a float: give FDivergence a "
                f"finite limit {name}, or lower m"
            )
        return terms

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        ratio = np.where(top > -np.inf, ratio, 0.0)
        scaled = self._scaled(np.clip(ratio, -_REACH, _REACH))
        terms = np.sign(scaled) * np.exp(top + np.log(abs(scaled)))
        for side in (-1, 1):
            if (far := side * ratio > _REACH).any():
                terms[far] = self._extrapolate(top[far], side * ratio[far], side)
        # Taking away f's tangent at 1 leaves the sum alone, and no term negative.
        slope = np.diff(self._call(np.array([1 - 2.0**-17, 1 + 2.0**-17])))[0] * 2**16
        p, q = np.exp(top + np.fmin(ratio, 0)), np.exp(top - np.fmax(ratio, 0))
        return np.asarray(np.log(np.maximum(terms - slope * (p - q), 0.0)))
