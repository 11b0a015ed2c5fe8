"""Sum or integrate several positive functions at once, from their logarithms."""

from collections.abc import Callable

import numpy as np
from scipy import special

from bayesinv._numerics import progress
from bayesinv._numerics.checks import Floats

# Lobatto's rule has a node at each end of a panel, so a kink cannot hide there.
NODES = np.concatenate([[-1], special.roots_jacobi(7, 1, 1)[0], [1]])
WEIGHTS = 2 / (9 * 8 * special.eval_legendre(8, NODES) ** 2)
SHORT = 64  # a run of this many whole numbers is summed term by term

_Logs = Callable[[Floats], Floats]


@np.errstate(all="ignore")
def log_sum(terms: Floats) -> Floats:
    """ln Σ exp over the last axis; a few times quicker than SciPy's on short rows."""
    if terms.shape[-1] == 1:
        return terms[..., 0]
    top = terms.max(axis=-1, initial=-np.inf)
    shares = np.fmax(terms - top[..., None], -700.0)  # `exp` is slow where it underflows
    return np.asarray(top + np.log(np.exp(shares, out=shares).sum(axis=-1)))


def _integrals(logs: _Logs, lo: Floats, hi: Floats) -> Floats:
    width = (hi - lo)[:, None]
    # Just inside, since a density may jump, or be infinite, at an end.
    ends = np.array([lo, hi])
    hair = np.maximum(
        1e-14 * np.minimum(hi - lo, np.where(ends, abs(ends), np.inf)), abs(np.spacing(ends))
    )
    x = np.clip(
        lo[:, None] + width * (NODES + 1) / 2, (lo + hair[0])[:, None], (hi - hair[1])[:, None]
    )
    return log_sum(logs(x.ravel()).reshape(-1, *x.shape) + np.log(width * WEIGHTS / 2))


def _sums(logs: _Logs, lo: Floats, hi: Floats) -> Floats:
    """Sums over lo ≤ x < hi. A long run takes the whole numbers nearest to Lobatto's nodes."""
    long = hi - lo > SHORT
    sizes = np.where(long, len(NODES), hi - lo).astype(int)
    starts = np.cumsum(sizes) - sizes
    steps = np.arange(sizes.sum(), dtype=float) - np.repeat(starts, sizes)
    weights, length = np.ones_like(steps), (hi - lo)[long, None]
    nodes = np.round((length - 1) * (NODES + 1) / 2)
    # The weights must sum Gram's polynomials exactly, and all but the first of those sum to 0.
    gram, link = [0 * nodes, 1 + 0 * nodes], 0 * length
    for j in range(1, len(NODES)):
        before, link = link, j / 2 * np.sqrt((length**2 - j**2) / (4 * j**2 - 1))
        gram.append(((nodes - (length - 1) / 2) * gram[-1] - before * gram[-2]) / link)
    rows = np.repeat(long, sizes)
    steps[rows] = nodes.ravel()
    weights[rows] = (length * np.linalg.inv(np.stack(gram[1:], axis=1))[..., 0]).ravel()
    terms = logs(np.repeat(lo, sizes) + steps) + np.log(weights)
    return np.logaddexp.reduceat(terms, starts, axis=-1)


@np.errstate(all="ignore")
def log_totals(
    logs: _Logs, lo: Floats, hi: Floats, whole: bool, floors: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    """The log of each function's total over the panels, and the log of the error left in it.

    `logs(x)` has a row for each function, and `whole` asks for a sum over whole numbers. A panel
    is halved until its halves agree with it, to the tolerance of the total or to exp(floors).
    """
    rule = _sums if whole else _integrals
    parts = rule(logs, lo, hi)
    miss = np.full_like(parts, np.inf)
    for _ in progress.steps(range(200), "refinement"):
        # Every panel is judged afresh, since an early total can be far too large.
        total, middle = log_sum(parts), np.floor((lo + hi) / 2) if whole else (lo + hi) / 2
        allowed = np.maximum(total + np.log(tolerance + 1e-14 * abs(total)), floors)
        miss[:, (middle <= lo) | (hi <= middle) | (hi - lo <= SHORT * whole)] = -np.inf
        rough = ((miss > allowed[:, None]) | (miss == np.inf)).any(axis=0)
        if not 0 < rough.sum() < 40_000:
            break
        starts, stops = np.r_[lo[rough], middle[rough]], np.r_[middle[rough], hi[rough]]
        coarse, halves = parts[:, rough], rule(logs, starts, stops)
        fine = np.logaddexp(*np.split(halves, 2, axis=-1))
        gap = np.maximum(coarse, fine) + np.log(-np.expm1(-abs(coarse - fine)))
        gap = np.where(gap < np.inf, gap, -np.inf)
        lo, hi = np.r_[lo[~rough], starts], np.r_[hi[~rough], stops]
        parts, miss = np.c_[parts[:, ~rough], halves], np.c_[miss[:, ~rough], gap, gap]
    return log_sum(parts), log_sum(miss[:, rough])
