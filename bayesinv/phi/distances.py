"""The distances d(p, q) of Hutter's slides.

p is the hypothesis's probability and q the posterior's. A distance gives the logarithm of a
non-negative term, from the logarithms of p and q, so that a sum can neither cancel nor underflow.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from bayesinv._numerics.checks import Floats


def log_one_minus_exp(x: Floats) -> Floats:
    """ln(1 − exp(−x)), for x ≥ 0."""
    return np.log(-np.expm1(-x))


class Distance(ABC):
    name = "your own"
    smooth = True  # it has no kink
    linear = False  # near p = q it may grow as fast as |p − q|
    f_divergence = True  # futures that share a sufficient statistic can be merged
    negligible = -60.0  # a future counts for nothing if ln p and ln q are both below this
    #: For a loss with a ceiling of 2: from ln p and ln q to the log terms of 1 − loss/2.
    log_overlap: Callable[[Floats, Floats], Floats] | None = None

    @np.errstate(all="ignore")
    def log_terms(self, lp: Floats, lq: Floats, ratio: Floats | None = None) -> Floats:
        """ln d(p, q). Pass ln(p/q) if you know it better than the subtraction would."""
        top = np.maximum(lp, lq)
        terms = self._log_terms(top, lp - lq if ratio is None else ratio, lq)
        return np.where(top > -np.inf, terms, -np.inf)

    def at_unranked_ceiling(self, loss: float) -> bool:
        """Whether the loss rounds to a ceiling, with no overlap by which to rank it."""
        return False

    @abstractmethod
    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        """The same, from ln max(p, q), ln(p/q) and ln q."""


class _Absolute(Distance):
    """|p − q|"""

    name, smooth, linear = "absolute", False, True
    log_overlap = np.minimum

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return top + log_one_minus_exp(abs(ratio))


class _Hellinger(Distance):
    """(√p − √q)²"""

    name = "hellinger"
    log_overlap = staticmethod(lambda lp, lq: (lp + lq) / 2)

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return top + 2 * log_one_minus_exp(abs(ratio) / 2)


class _Squared(Distance):
    """(p − q)²"""

    name, f_divergence, negligible = "squared", False, -np.inf

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return 2 * (top + log_one_minus_exp(abs(ratio)))


class _Chi2(Distance):
    """(p − q)² / q"""

    name, negligible = "chi2", -np.inf

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return 2 * (top + log_one_minus_exp(abs(ratio))) - lq


class _KL(Distance):
    """p ln(p/q), to which q − p is added: that leaves the sum alone, and no term negative."""

    name = "kl"

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        gap = abs(ratio)
        above = gap + np.expm1(-gap)
        below = -np.expm1(-gap) - np.where(gap < np.inf, gap * np.exp(-gap), 0.0)
        return np.asarray(top + np.log(np.maximum(np.where(ratio > 0, above, below), 0.0)))


class _ReverseKL(_KL):
    """q ln(q/p)"""

    name = "reverse_kl"

    def _log_terms(self, top: Floats, ratio: Floats, lq: Floats) -> Floats:
        return super()._log_terms(top, -ratio, lq)


_NAMED = {d.name: d for d in (_Absolute(), _Hellinger(), _Squared(), _Chi2(), _KL(), _ReverseKL())}

#: The names of the distances in Hutter's slides.
DISTANCES = tuple(_NAMED)


def named(distance: object) -> Distance:
    found = _NAMED.get(distance) if isinstance(distance, str) else distance
    if not isinstance(found, Distance):
        names = ", ".join(DISTANCES)
        raise ValueError(f"distance must be an FDivergence or one of {names}: {distance!r:.60}")
    return found
