"""What a hypothesis is compared with, and the terms of that comparison.

For the plain Loss it is the posterior's prediction q̄. For Loss~ it is each θ's prediction q,
averaged over a Dirichlet afterwards, and each distance asks here for the average that it needs.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from bayesinv._model import CountModel, Model, Restricted
from bayesinv._numerics.checks import Floats
from bayesinv._numerics.counting import Futures, log_drop, total
from bayesinv._numerics.gamma import gamma_shift, log_gamma_curvature, log_ratio, log_rising_excess
from bayesinv._numerics.quadrature import log_sum
from bayesinv.dirichlet import Dirichlet
from bayesinv.hypotheses import Point
from bayesinv.phi._counts.averages import log_absolute_terms
from bayesinv.phi.distances import Distance


class Benchmark:
    """The posterior's view of some futures. Whatever does not involve the hypothesis is kept."""

    def __init__(
        self, futures: Futures, posterior: CountModel, distance: Distance, tilde: bool
    ) -> None:
        self.futures, self.distance, self.tilde = futures, distance, tilde
        self.lq = posterior._log_chances(futures)
        self.alpha = posterior.alpha if isinstance(posterior, Dirichlet) else np.empty(0)
        self._gap: Floats | None = None  # one distance asks for only one

    @np.errstate(all="ignore")
    def log_terms(self, lp: Floats, ratio: Floats | None = None) -> Floats:
        """The log of each future's share of the loss, for predictions lp of shape (..., rows)."""
        d = self.distance
        terms = d.log_averages(lp, self, ratio) if self.tilde else d.log_terms(lp, self.lq, ratio)
        if d.by_sequence:
            terms = terms - self.futures.log_sequences
        return terms + self.futures.log_weights

    def log_overlap(self, lp: Floats) -> Floats:
        """ln(1 − loss/2), summed directly: for Hellinger, and for the plain absolute loss."""
        assert self.distance.log_overlap
        lq = self.lq - self.curvature(0, 0.5) if self.tilde else self.lq
        return log_sum(self.distance.log_overlap(lp, lq) + self.futures.log_weights)

    def log_excess(self, lp: Floats) -> Floats:
        return log_absolute_terms(self.futures, self.alpha, lp, self.lq)

    def curvature(self, back: float, step: float) -> Floats:
        """ln[E q^a · E q^c / (E q^b)²], for powers a, b, c that rise from −back by this step."""
        if self._gap is None:
            t, m = self.futures.counts, total(self.futures.counts)
            parts = total(log_gamma_curvature(self.alpha - back * t, step * t))
            whole = log_gamma_curvature(self.alpha.sum(keepdims=True) - back * m, step * m)
            self._gap = self._tidy(np.where(np.isinf(parts), np.inf, parts - whole))
        return self._gap

    def log_gap(self, seen: bool) -> Floats:
        """|E ln q − ln q̄|, under the posterior or under one that has also seen the future."""
        if self._gap is None:
            t = self.futures.counts
            alpha = self.alpha + t if seen else self.alpha
            size = total(alpha)[..., None]
            shift = gamma_shift(np.where(alpha > 0, alpha, size), 0.0) - gamma_shift(size, 0.0)
            gap = self.futures.log_peak - log_drop(t, alpha / size) + total(t * shift) - self.lq
            self._gap = self._tidy(gap if seen else -gap)
        return self._gap

    def _tidy(self, gap: Floats) -> Floats:
        return np.where(self.lq == -np.inf, 0.0, np.maximum(gap, 0.0))


@np.errstate(all="ignore")
def close_log_ratio(futures: Futures, claim: Model, belief: Model, m: int) -> Floats | None:
    """ln(p/q̄) to full relative accuracy, if both predictions are nearly one multinomial."""
    if not isinstance(belief, Dirichlet) or belief.alpha.min() < 1000 * m:
        return None
    if isinstance(claim, Restricted) and isinstance(claim.hypothesis, Point):
        theta = claim.hypothesis.theta
        given = theta if isinstance(theta, tuple) else (theta, 1 - Fraction(theta))
        mine, sharp = [Fraction(x) for x in given], True
    elif isinstance(claim, Dirichlet):
        mine, sharp = claim._exact(), False
    else:
        return None
    if not all(mine):
        return None
    posterior = belief._exact()

    def excess(alpha: Sequence[Fraction]) -> Floats:
        a, t = np.array(alpha, dtype=float), futures.counts
        return total(log_rising_excess(a, t)) - log_rising_excess(total(a), total(t))

    p, q = (np.array([x / sum(alpha) for x in alpha]) for alpha in (mine, posterior))
    step = log_ratio(p.astype(float), q.astype(float), (p - q).astype(float))
    ratio: Floats = futures.counts @ step - excess(posterior)
    return ratio if sharp else ratio + excess(mine)
