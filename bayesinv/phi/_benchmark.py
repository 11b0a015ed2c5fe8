"""What a hypothesis is compared with, and the terms of that comparison.

For the plain Loss it is the posterior's prediction q̄. For Loss~ it is each θ's prediction q,
averaged over the posterior afterwards. That average is a plain term plus a non-negative price
for the spread of q, and the price has a closed form for all distances but the absolute one.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from scipy import integrate, special

from bayesinv._checks import Floats
from bayesinv._counting import log_drop, log_mixture_drop, total
from bayesinv._gamma import gamma_shift, log_gamma_curvature, log_ratio, log_rising_excess
from bayesinv.phi._beta import log_logit_density
from bayesinv.phi._distances import FDivergence, log_one_minus_exp, log_terms
from bayesinv.phi._futures import Futures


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
            terms = _log_excess(self.futures, self.alpha, lp, lq)
        elif name == "hellinger":  # (√p − E√q)² + Var √q
            plain = log_terms(name, lp, lq - self.gap)
            terms = np.logaddexp(plain, lq + log_one_minus_exp(self.gap))
        else:
            terms = np.logaddexp(log_terms(name, lp, lq, ratio), self._log_price(lp))
        if name == "squared":  # no f-divergence, so it must be summed over sequences
            terms = terms - self.futures.log_sequences
        return terms + self.futures.log_weights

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


def _log_excess(futures: Futures, alpha: Floats, lp: Floats, lq: Floats) -> Floats:
    """ln 2E(q − p)₊, whose sum over the futures is that of E|p − q|.

    q exceeds p between two values of θ, so the average is a difference of Beta masses.
    """
    t, peak, lp, lq = (
        np.broadcast_to(futures.counts, (*lp.shape, 2)),
        *np.broadcast_arrays(futures.log_peak, lp, lq),
    )
    terms = np.where(lp < lq - 40, np.exp(lq), 0.0)
    live = (lp >= lq - 40) & (lq > -60) & (lp < peak)
    t, drop, p, q = t[live], (peak - lp)[live], np.exp(lp[live]), np.exp(lq[live])
    outside = np.zeros_like(p)
    for side in (slice(None), slice(None, None, -1)):
        root = _lower_root(t[:, side], drop)
        outside += q * special.betainc(*(alpha + t)[:, side].T, root)
        outside -= p * special.betainc(*alpha[side], root)
    terms[live] = q - p - outside
    return np.asarray(np.log(2 * np.maximum(terms, 0.0)))


def _lower_root(t: Floats, drop: Floats) -> Floats:
    """The θ below t/m at which the binomial log probability has fallen by `drop`."""
    root = np.zeros(len(t))
    t, drop = t[some := t[:, 0] > 0], drop[some]
    heads, tails, m = *t.T, total(t)
    # The fall is convex in ln θ, so Newton's steps from the left cannot overshoot.
    log = np.log(heads / m) - np.sqrt(2 * drop / heads) - drop / heads
    log = np.where(tails == 0, -drop / heads, log)
    todo = np.flatnonzero((tails > 0) & (log > -700))
    for _ in range(60):
        theta, rest = np.exp(log[todo]), -np.expm1(log[todo])
        miss = log_drop(t[todo], np.stack([theta, rest], axis=-1)) - drop[todo]
        step = np.where(miss > 1e-10, miss / (heads[todo] - tails[todo] * theta / rest), 0.0)
        log[todo] += step
        if not len(todo := todo[step > 0]):
            break
    root[some] = np.exp(log)
    return root


@np.errstate(all="ignore")
def f_loss_tilde(f: FDivergence, futures: Futures, alpha: Floats, lp: Floats) -> float:
    """Loss~ of a coin for a user's f, by adaptive quadrature over the log-odds."""
    t = futures.counts
    for side in (0, 1):
        # Towards an edge the posterior thins out as θ^alpha; a term that grows faster diverges.
        if (possible := lp > -np.inf).any() and f._power() * t[possible, side].max() >= (
            alpha[side] * (1 - 1e-9)
        ):
            return np.inf

    def integrand(u: float) -> float:
        logs = special.log_expit(np.array([u, -u]))
        if abs(u) < 600:
            weight = log_logit_density(alpha, np.exp(logs))
            lq = futures.log_peak - log_drop(t, np.exp(logs))
        else:
            weight, lq = alpha @ logs - special.betaln(*alpha), futures.log_sequences + t @ logs
        return float(f._terms(lp + weight, lq + weight).sum())

    centre, scale = np.log(alpha[0] / alpha[1]), min(1.0, np.sqrt((1 / alpha).sum()))
    if np.isinf(integrand(centre)):
        return np.inf
    reach = np.arcsinh(1e4 / scale / min(1.0, *alpha))
    return float(
        integrate.quad(
            lambda v: integrand(centre + scale * np.sinh(v)) * scale * np.cosh(v),
            -reach,
            reach,
            points=np.linspace(-reach, reach, 15)[1:-1],
            epsabs=1e-13,
            epsrel=1e-9,
            limit=1000,
            full_output=True,  # which also keeps it from warning about a kink
        )[0]
    )
