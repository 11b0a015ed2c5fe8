"""A Beta distribution's log mass on an interval, however small, and the ends of a level set."""

import numpy as np
from scipy import special

from bayesinv._numerics.checks import Floats
from bayesinv._numerics.counting import log_drop, log_multinomial, total
from bayesinv._numerics.gamma import deviance

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(5)


def log_logit_density(alpha: Floats, p: Floats) -> Floats:
    """ln[Π p^alpha / B(alpha)]: the density of the log-odds, for any number of outcomes."""
    return np.asarray(log_multinomial(alpha, p) + total(np.log(alpha)) - np.log(total(alpha)))


def _log_far_tail(alpha: Floats, x: Floats, rest: Floats) -> Floats:
    """The lower tail where `betainc` underflows, by the continued fraction DLMF 8.17.22."""
    a, b = alpha.T
    fraction = np.ones_like(a)
    for j in range(12, -1, -1):  # this far out, a dozen levels reach the last digit
        even = (j + 1) * (b - j - 1) * x / (a + 2 * j + 1) / (a + 2 * j + 2)
        odd = -(a + j) / (a + 2 * j) * (a + b + j) / (a + 2 * j + 1) * x
        fraction = 1 + odd / (1 + even / fraction)
    density = log_logit_density(alpha, np.stack([x, rest], axis=-1))
    return np.asarray(density - np.log(a) - np.log(fraction))


def _normal_score(alpha: Floats, counts: Floats, x: Floats) -> Floats:
    """The z with Φ(z) = P(θ ≤ x), by Barndorff-Nielsen's r*: for where `betainc` breaks down."""
    a, b = (alpha + counts).T
    n = a + b
    # The counts are kept apart, since adding them to a huge alpha would round them away.
    excess = (x * alpha[1] - (1 - x) * alpha[0]) + (x * counts[:, 1] - (1 - x) * counts[:, 0])
    drop = deviance(a, n * x, -excess) + deviance(b, n * (1 - x), excess)
    root, spread = np.sign(excess) * np.sqrt(2 * drop), np.sqrt(a / n * b)
    skew = np.where(
        abs(root) < 1e-2, (b - a) / n / spread / 3, np.log(excess / spread / root) / root
    )
    return np.asarray(np.where(np.isinf(root), root, root + skew))


@np.errstate(all="ignore")
def log_tails(alpha: Floats, counts: Floats, edge: Floats | float) -> tuple[Floats, Floats]:
    """ln P(θ ≤ edge) and ln P(θ ≥ edge), under Beta(alpha + counts) for each row of counts."""
    both, x = alpha + counts, np.broadcast_to(edge, len(counts))
    if alpha.min() > 1e8:
        z = _normal_score(alpha, counts, x)
        return special.log_ndtr(z), special.log_ndtr(-z)
    a, b = both.T
    lower = special.betainc(a, b, x)
    upper = 1 - lower
    # `betaincc` is many times slower than the mirrored call, which is exact unless x is tiny.
    far = (lower > 0.99) & (x > 0.01)
    upper[far] = special.betainc(b[far], a[far], 1 - x[far])
    far = (lower > 0.99) & (x <= 0.01)
    upper[far] = special.betaincc(a[far], b[far], x[far])
    logs = np.log(lower), np.log(upper)
    if (tiny := (lower < 1e-200) & (x > 0)).any():
        logs[0][tiny] = _log_far_tail(both[tiny], x[tiny], 1 - x[tiny])
    if (tiny := (upper < 1e-200) & (x < 1)).any():
        logs[1][tiny] = _log_far_tail(both[tiny, ::-1], 1 - x[tiny], x[tiny])
    return logs


@np.errstate(all="ignore")
def log_mass(alpha: Floats, counts: Floats, lo: float, hi: float) -> Floats:
    """ln P(lo ≤ θ ≤ hi), taken from the nearer tail so that 1 is never subtracted from 1."""
    below_lo, above_lo = log_tails(alpha, counts, lo)
    below_hi, above_hi = log_tails(alpha, counts, hi)
    low = below_hi < above_lo
    large = np.where(low, below_hi, above_lo)
    gap = np.minimum(np.where(low, below_lo, above_hi) - large, 0.0)
    mass: Floats = large + np.log(-np.expm1(gap))
    if hi - lo < 0.02 * min(lo, 1 - hi) and (thin := gap > -0.05).any():
        # The two tails are nearly equal, and the density nearly flat: integrate it.
        step = (hi - lo) * (_NODES + 1) / 2
        p = np.stack([lo + step, (1 - lo) - step], axis=-1)
        density = log_logit_density(alpha + counts[thin, None], p) - np.log(p).sum(axis=-1)
        mass[thin] = special.logsumexp(density + np.log(_WEIGHTS / 2), axis=-1) + np.log(hi - lo)
    return mass


@np.errstate(all="ignore")
def lower_root(t: Floats, drop: Floats) -> Floats:
    """For each row t of heads and tails, the lower θ where ln p(t|θ) is `drop` below its peak."""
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
