"""A coin's Hellinger losses for many samples and horizons, from one table of Gamma functions."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

from bayesinv._model import Model
from bayesinv._numerics.checks import Floats
from bayesinv.phi._multinomial.die import urn

REACH = 25_000  # up to this prior + counts + m, a difference of two `gammaln` is good to 1e-10


def hellinger(claims: Sequence[Model], prior: Floats, samples: Floats, horizons: Floats) -> Floats:
    """The plain losses, of shape (claims, horizons, samples), for a prior with no zero."""
    heads, tails = samples.astype(int).T
    n, steps = heads + tails, np.arange(samples.sum(axis=1).max() + horizons.max() + 1)
    up, down, both, factorial = special.gammaln(np.c_[[*prior, prior.sum(), 1]] + steps) / 2

    def log_root(claim: Model, t: Floats, m: int, ways: Floats) -> Floats:
        weights, reinforcement = urn(claim) or (np.zeros(2), 0)
        if not weights.all() or weights.sum() > REACH:
            return np.asarray(claim.predict(m) / 2)
        if not reinforcement:
            return np.asarray(ways + (t * np.log(weights[0]) + (m - t) * np.log(weights[1])) / 2)
        rises = special.gammaln(weights[0] + t) + special.gammaln(weights[1] + m - t)
        rises -= special.gammaln(weights.sum() + m) + special.betaln(*weights)
        return np.asarray(ways + rises / 2)

    mirrored = (prior[0] + heads == prior[1] + tails).all()
    overlaps = np.empty((len(claims), len(horizons), len(samples)))
    for j, m in enumerate(horizons.astype(int)):
        ways = factorial[m] - factorial[: m + 1] - factorial[m::-1]
        roots = np.exp([log_root(claim, steps[: m + 1], m, ways) for claim in claims])
        ups, downs = sliding_window_view(up, m + 1), sliding_window_view(down, m + 1)[:, ::-1]
        if mirrored:  # every posterior is symmetric, so half of the counts will do
            roots = (roots + roots[:, ::-1] * (2 * steps[: m + 1] != m))[:, : m // 2 + 1]
        scale, width = both[n] - up[heads] - down[tails] - both[n + m], roots.shape[1]
        for start in range(0, len(samples), size := 1 + 2**16 // m):
            rows = slice(start, start + size)
            logs = ups[heads[rows], :width]
            for term in (downs[tails[rows], :width], ways[:width], scale[rows, None]):
                logs += term
            overlaps[:, j, rows] = roots @ np.exp(np.maximum(logs, -300, out=logs), out=logs).T
    return np.maximum(2 - 2 * overlaps, 0.0)
