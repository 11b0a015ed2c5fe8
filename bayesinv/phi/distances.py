"""The distances d(p, q), each an object that knows its own terms.

p is the hypothesis's probability and q the benchmark's. A distance gives the logarithm of a
non-negative term, from the logarithms of p and q, so that a sum can neither cancel nor underflow.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesinv._numerics.checks import Floats
from bayesinv.phi._score import Score, score

if TYPE_CHECKING:
    from bayesinv.phi._counts.benchmark import Benchmark


def log_one_minus_exp(x: Floats) -> Floats:
    """ln(1 − exp(−x)), for x ≥ 0."""
    return np.log(-np.expm1(-x))


class Distance(ABC):
    name = "your own"
    smooth = True  # it has no kink
    linear = False  # near p = q it may grow as fast as |p − q|
    by_sequence = False  # it is no f-divergence, so futures cannot be merged into classes
    best_at_mean = False  # the best point is the posterior mean, at every m
    negligible = -60.0  # a future counts for nothing if ln p and ln q are both below this
    #: For a loss with a ceiling of 2: from ln p and ln q to the log terms of 1 − loss/2.
    log_overlap: Callable[[Floats, Floats], Floats] | None = None

    @np.errstate(all="ignore")
    def log_terms(self, lp: Floats, lq: Floats, ratio: Floats | None = None) -> Floats:
        """ln d(p, q). Pass ln(p/q) if you know it better than the subtraction would."""
        top = np.maximum(lp, lq)
        terms = self._log_terms(top, lp - lq if ratio is None else ratio, lq)
        return np.where(top > -np.inf, terms, -np.inf)

    @abstractmethod
    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        """The same, from ln max(p, q), ln(p/q) and ln q."""

    def log_averages(self, lp: Floats, q: "Benchmark", ratio: Floats | None) -> Floats:
        """Loss~ under a Dirichlet: the plain term, plus a price for the spread of q."""
        return np.logaddexp(self.log_terms(lp, q.lq, ratio), self._log_price(lp, q))

    def _log_price(self, lp: Floats, q: "Benchmark") -> Floats:
        raise NotImplementedError

    @np.errstate(all="ignore")
    def from_formula(self, formulas: object, error: float, linear: bool) -> Score:
        """The score, from an object that has a method named after this distance."""
        return score(np.log(max(getattr(formulas, self.name)(), 0.0)), None, error, linear)


class _Absolute(Distance):
    """|p − q|"""

    name, smooth, linear = "absolute", False, True
    log_overlap = np.minimum

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return top + log_one_minus_exp(abs(ratio))

    def log_averages(self, lp: Floats, q: "Benchmark", ratio: Floats | None) -> Floats:
        return q.log_excess(lp)


class _Hellinger(Distance):
    """(√p − √q)²"""

    name = "hellinger"
    log_overlap = staticmethod(lambda lp, lq: (lp + lq) / 2)

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return top + 2 * log_one_minus_exp(abs(ratio) / 2)

    def log_averages(self, lp: Floats, q: "Benchmark", ratio: Floats | None) -> Floats:
        gap = q.curvature(0, 0.5)  # (√p − E√q)² + Var √q
        return np.logaddexp(self.log_terms(lp, q.lq - gap), q.lq + log_one_minus_exp(gap))

    @np.errstate(all="ignore")
    def from_formula(self, formulas: Any, error: float, linear: bool) -> Score:
        overlap = min(formulas.hellinger(), 0.0)
        return score(np.log(2) + np.log(abs(np.expm1(overlap))), overlap, error, linear)


class _Squared(Distance):
    """(p − q)²"""

    name, by_sequence, negligible = "squared", True, -np.inf

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return 2 * (top + log_one_minus_exp(abs(ratio)))

    def _log_price(self, lp: Floats, q: "Benchmark") -> Floats:
        gap = q.curvature(0, 1)  # Var q
        return 2 * q.lq + gap + log_one_minus_exp(gap)


class _Chi2(Distance):
    """(p − q)² / q"""

    name, negligible = "chi2", -np.inf

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return 2 * (top + log_one_minus_exp(abs(ratio))) - lq

    def _log_price(self, lp: Floats, q: "Benchmark") -> Floats:
        gap = q.curvature(1, 1)  # p² (E 1/q − 1/E q)
        price = 2 * lp - q.lq + gap + log_one_minus_exp(gap)
        return np.where((lp > -np.inf) & (q.lq > -np.inf), price, -np.inf)


class _KL(Distance):
    """p ln(p/q), to which q − p is added: that leaves the sum alone, and no term negative."""

    name = "kl"

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        gap = abs(ratio)
        above = gap + np.expm1(-gap)
        below = -np.expm1(-gap) - np.where(gap < np.inf, gap * np.exp(-gap), 0.0)
        return np.asarray(top + np.log(np.maximum(np.where(ratio > 0, above, below), 0.0)))

    def _log_price(self, lp: Floats, q: "Benchmark") -> Floats:
        return lp + np.log(q.log_gap(seen=False))


class _ReverseKL(_KL):
    """q ln(q/p)"""

    name, best_at_mean = "reverse_kl", True

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return super()._log_terms(top, -ratio, lq)

    def _log_price(self, lp: Floats, q: "Benchmark") -> Floats:
        return q.lq + np.log(q.log_gap(seen=True))


_NAMED = {d.name: d for d in (_Absolute(), _Hellinger(), _Squared(), _Chi2(), _KL(), _ReverseKL())}

#: The names of the distances in Hutter's slides.
DISTANCES = tuple(_NAMED)


def named(distance: object) -> Distance:
    found = _NAMED.get(distance) if isinstance(distance, str) else distance
    if not isinstance(found, Distance):
        names = ", ".join(DISTANCES)
        raise ValueError(f"distance must be an FDivergence or one of {names}: {distance!r:.60}")
    return found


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

    def _power(self) -> float:
        """The power of t at which f(t)/t grows, or 0 if it grows more slowly than any."""
        rises = np.diff(self._scaled(_REACH / 4 - _STEP / 4 * np.arange(2.0, -1, -1)))
        grows = rises[1] > 1.001 * rises[0] > 1e-9
        return float(np.log(rises[1] / rises[0]) / (_STEP / 4)) if grows else 0.0

    def _beyond(self, top: Floats, distance: Floats, side: int) -> Floats:
        """The terms where p/q is out of a float's range, continued from a + b·r^distance."""
        limit = self.at_infinity if side > 0 else self.at_zero
        known = self._scaled(side * (_REACH - _STEP * np.arange(3.0, -1, -1)))
        last, rises = known[-1], np.diff(known)
        rate = np.log(rises[1:] / rises[:-1])
        steps = (distance - _REACH) / _STEP
        if not np.isfinite(last) or abs(rises[-1]) <= 1e-13 * max(1, abs(last)):
            terms = np.where(np.isfinite(last), last * np.exp(top), np.inf)
        elif abs(rate[1] - rate[0]) < 1e-6 or rate.max() < -10:
            r = rate[1] if abs(rate[1]) > 1e-11 else 0.0
            series = log_one_minus_exp(abs(r) * steps) - np.log(abs(np.expm1(-r)))
            series = np.log(steps) if r == 0 else series + (r * steps if r > 0 else 0.0)
            terms = last * np.exp(top) + rises[-1] * np.exp(top + series)
        else:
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

    @np.errstate(all="ignore")
    def _terms(self, lp: Floats, lq: Floats) -> Floats:
        """d(p, q) itself, since for a general f it can be negative."""
        top = np.maximum(lp, lq)
        ratio = np.where(top > -np.inf, lp - lq, 0.0)
        scaled = self._scaled(np.clip(ratio, -_REACH, _REACH))
        terms = np.sign(scaled) * np.exp(top + np.log(abs(scaled)))
        for side in (-1, 1):
            if (far := side * ratio > _REACH).any():
                terms[far] = self._beyond(top[far], side * ratio[far], side)
        return np.asarray(terms)

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        # Taking away f's tangent at 1 leaves the sum alone, and no term negative.
        slope = np.diff(self._call(np.array([1 - 2.0**-17, 1 + 2.0**-17])))[0] * 2**16
        lp, lq = top + np.fmin(ratio, 0), top - np.fmax(ratio, 0)
        terms = self._terms(lp, lq) - slope * (np.exp(lp) - np.exp(lq))
        return np.asarray(np.log(np.maximum(terms, 0.0)))
