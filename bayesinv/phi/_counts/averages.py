"""Loss~ of a coin where the average over θ has no closed form: absolute, and a user's f."""

from collections.abc import Callable

import numpy as np
from scipy import special

from bayesinv._numerics import progress
from bayesinv._numerics.beta import log_logit_density, log_tails
from bayesinv._numerics.checks import Floats
from bayesinv._numerics.counting import BLOCK, Futures, log_drop, total
from bayesinv._numerics.quadrature import NODES, WEIGHTS
from bayesinv.phi.distances import FDivergence


def log_absolute_terms(futures: Futures, alpha: Floats, lp: Floats, lq: Floats) -> Floats:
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
        outside += q * np.exp(log_tails(alpha[side], t[:, side], root)[0])
        outside -= p * np.exp(log_tails(alpha[side], 0 * t, root)[0])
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
    tolerance = 1e-14 * (1 + drop + np.sqrt(m * drop))
    for _ in range(60):
        theta, rest = np.exp(log[todo]), -np.expm1(log[todo])
        miss = log_drop(t[todo], np.stack([theta, rest], axis=-1)) - drop[todo]
        step = np.where(
            miss > tolerance[todo], miss / (heads[todo] - tails[todo] * theta / rest), 0.0
        )
        log[todo] += step
        if not len(todo := todo[step > 0]):
            break
    root[some] = np.exp(log)
    return root


def _integrate(function: Callable[[Floats], Floats], edges: Floats) -> float:
    """Integrate between the edges, halving each panel until its halves agree with it."""

    def rule(starts: Floats, widths: Floats) -> Floats:
        x = starts[:, None] + widths[:, None] * (NODES + 1) / 2
        return np.asarray(function(x.ravel()).reshape(x.shape) @ WEIGHTS * widths / 2)

    starts, widths = edges[:-1], np.diff(edges)
    whole, settled = rule(starts, widths), 0.0
    while 0 < len(starts) < 2000 and np.isfinite(whole).all():
        starts, widths = np.concatenate([starts, starts + widths / 2]), np.tile(widths / 2, 2)
        halves = rule(starts, widths)
        error = abs(halves.reshape(2, -1).sum(axis=0) - whole)
        rough = np.tile(error > 1e-14 + 1e-11 * abs(settled + halves.sum()), 2)
        settled += halves[~rough].sum()
        starts, widths, whole = starts[rough], widths[rough], halves[rough]
    return float(settled + whole.sum())


@np.errstate(all="ignore")
def f_loss_tilde(f: FDivergence, futures: Futures, alpha: Floats, lp: Floats) -> float:
    """The loss for a user's f, by quadrature over the log-odds."""
    t = futures.counts
    # Towards an edge the posterior thins out as θ^alpha; a term that grows faster diverges.
    if (f._power() * t[lp > -np.inf].max(axis=0) >= alpha * (1 - 1e-9)).any():
        return np.inf
    centre, scale = np.log(alpha[0] / alpha[1]), min(1.0, np.sqrt((1 / alpha).sum()))

    def integrand(v: Floats) -> Floats:
        u = centre + scale * np.sinh(v[:, None])
        logs = special.log_expit(np.stack([u, -u], axis=-1))
        theta, edge = np.exp(logs), abs(u) > 600  # at the edge, θ itself underflows
        lq = futures.log_peak - log_drop(t, theta)
        lq = np.where(edge, futures.log_sequences + total(t * logs), lq)
        weight = log_logit_density(alpha, theta)
        weight = np.where(edge, logs @ alpha - special.betaln(*alpha), weight)
        return np.asarray(f._terms(lp + weight, lq + weight).sum(axis=-1) * scale * np.cosh(v))

    def in_blocks(v: Floats) -> Floats:
        blocks = np.array_split(v, min(len(v), 1 + len(v) * len(t) // BLOCK))
        return np.concatenate(
            [integrand(block) for block in progress.steps(blocks, "block", len(blocks))]
        )

    reach = np.arcsinh(1e4 / scale / min(1.0, *alpha))
    return _integrate(in_blocks, np.linspace(-reach, reach, 41))
