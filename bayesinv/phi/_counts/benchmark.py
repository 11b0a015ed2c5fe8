"""What a hypothesis is compared with, and the terms of that comparison.

For the plain Loss it is the posterior's prediction q̄. For Loss~ it is each θ's prediction q,
averaged over the posterior afterwards. That average is a plain term plus a non-negative price
for the spread of q, and the price has a closed form for all distances but the absolute one.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from bayesinv._numerics.checks import Floats
from bayesinv._numerics.counting import Futures, log_drop, log_mixture_drop, total
from bayesinv._numerics.gamma import gamma_shift, log_gamma_curvature, log_ratio, log_rising_excess
from bayesinv.phi._counts.averages import log_absolute_terms
from bayesinv.phi.distances import log_one_minus_exp, log_sum, log_terms


class Benchmark:
    """The posterior's view of some futures. Whatever does not involve the hypothesis is kept."""

    def __init__(self, futures: Futures, alpha: Floats, distance: str, tilde: bool) -> None:
        self.futures, self.alpha, self.distance, self.tilde = futures, alpha, distance, tilde
        self.lq = futures.log_peak - log_mixture_drop(futures.counts, alpha)

    @np.errstate(all="ignore")
    def log_terms(self, lp: Floats, ratio: Floats | None = None) -> Floats:
        """The log of each future's share of the loss, for predictions lp of shape (..., rows)."""
        name, lq = self.distance, self.lq
        if not self.tilde:
            terms = log_terms(name, lp, lq, ratio)
        elif name == "absolute":
            terms = log_absolute_terms(self.futures, self.alpha, lp, lq)
        elif name == "hellinger":  # (√p − E√q)² + Var √q
            plain = log_terms(name, lp, lq - self.gap)
            terms = np.logaddexp(plain, lq + log_one_minus_exp(self.gap))
        else:
            terms = np.logaddexp(log_terms(name, lp, lq, ratio), self._log_price(lp))
        if name == "squared":  # no f-divergence, so it must be summed over sequences
            terms = terms - self.futures.log_sequences
        return terms + self.futures.log_weights

    def log_overlap(self, lp: Floats) -> Floats:
        """ln(1 − loss/2), summed directly: for Hellinger, and for the plain absolute loss."""
        if self.distance == "absolute":
            return log_sum(np.minimum(lp, self.lq) + self.futures.log_weights)
        lq = self.lq - self.gap if self.tilde else self.lq
        return log_sum((lp + lq) / 2 + self.futures.log_weights)

    def _log_price(self, lp: Floats) -> Floats:
        lq, gap = self.lq, self.gap
        if self.distance == "reverse_kl":
            return lq + np.log(gap)
        if self.distance == "kl":
            return lp + np.log(gap)
        growth = gap + log_one_minus_exp(gap)
        if self.distance == "squared":  # Var q
            return 2 * lq + growth
        return np.where((lp > -np.inf) & (lq > -np.inf), 2 * lp - lq + growth, -np.inf)

    @cached_property
    def gap(self) -> Floats:
        """The gap in the Jensen inequality that the distance calls on."""
        t, alpha = self.futures.counts, self.alpha
        m, weight = total(t), alpha.sum(keepdims=True)
        if self.distance in ("kl", "reverse_kl"):
            # E ln q under the posterior, or under the posterior that has also seen t.
            sign = -1 if self.distance == "kl" else 1
            seen = alpha if sign < 0 else alpha + t
            size = total(seen)[..., None]
            shift = gamma_shift(np.where(seen > 0, seen, size), 0.0) - gamma_shift(size, 0.0)
            mean_log = self.futures.log_peak - log_drop(t, seen / size) + total(t * shift)
            gap = sign * (mean_log - self.lq)
        else:
            # ln(E q / (E√q)²), ln(E q² / (E q)²) or ln(E q · E 1/q).
            back, step = {"hellinger": (0, 0.5), "squared": (0, 1), "chi2": (1, 1)}[self.distance]
            parts = total(log_gamma_curvature(alpha - back * t, step * t))
            whole = log_gamma_curvature(weight - back * m, step * m)
            gap = np.where(np.isinf(parts), np.inf, parts - whole)
        certain = np.count_nonzero(alpha) == 1
        return np.where((self.lq == -np.inf) | certain, 0.0, np.maximum(gap, 0.0))


@np.errstate(all="ignore")
def close_log_ratio(
    futures: Futures, mine: Sequence[Fraction], sharp: bool, posterior: Sequence[Fraction]
) -> Floats:
    """ln(p/q̄) to full relative accuracy, where both predictions are nearly one multinomial.

    The hypothesis is the point `mine` if sharp, and otherwise the Dirichlet with that alpha.
    """

    def excess(alpha: Sequence[Fraction]) -> Floats:
        a, t = np.array(alpha, dtype=float), futures.counts
        return total(log_rising_excess(a, t)) - log_rising_excess(total(a), total(t))

    p, q = (np.array([x / sum(alpha) for x in alpha]) for alpha in (mine, posterior))
    step = log_ratio(p.astype(float), q.astype(float), (p - q).astype(float))
    ratio: Floats = futures.counts @ step - excess(posterior)
    return ratio if sharp else ratio + excess(mine)
