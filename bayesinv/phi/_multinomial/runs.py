"""A coin's counts, cut into runs that a Gauss rule can sum.

A coin has m + 1 counts, which is too many for a slider when m is large. But every prediction
is a mixture of binomials, and so is smooth on the scale σ = √(t(m − t)/m). A run of up to 4σ
counts is therefore summed from 16 nodes, by the Gauss rule for sums, with a relative error near
1e-13. That takes about 17√m terms in all. A summand with a kink is summed count by count.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bayesinv._numerics import counting, progress
from bayesinv._numerics.counting import Futures, coin
from bayesinv._numerics.quadrature import GAUSS_NODES, gauss_rule

SHORT = 512  # up to this m, every count is summed


class Runs:
    """The counts 0, …, m of a coin, cut into runs of GAUSS_NODES rows each."""

    def __init__(self, m: int) -> None:
        lengths: list[int] = []  # of the runs from 0 upwards, which those from m down mirror
        start, length = 0, GAUSS_NODES
        while (room := m + 1 - 2 * start - GAUSS_NODES) >= 2 * length:
            # Runs twice as long can begin where 4σ reaches their length.
            reach = 1 - length**2 / m
            until = m * (1 - np.sqrt(reach)) / 2 if reach > 0 else m
            repeats = min(room // (2 * length), int((max(until, 128) - start) // length) + 1)
            lengths += [length] * repeats
            start, length = start + repeats * length, 2 * length
        middle = m + 1 - 2 * start
        pieces = -(-middle // max(lengths[-1], 2 * GAUSS_NODES))
        centre = [(middle + i) // pieces for i in range(pieces)]
        self.m, self.lengths = m, np.array(lengths + centre + lengths[::-1])
        self.starts = np.cumsum(self.lengths) - self.lengths
        distinct, which = np.unique(self.lengths, return_inverse=True)
        nodes, weights = np.array([gauss_rule(float(size)) for size in distinct]).transpose(1, 0, 2)
        heads = self.starts[:, None] + nodes[which]
        self.futures = coin(heads.ravel(), m, weights[which].ravel())

    def count_by_count(self, chosen: NDArray[np.bool_]) -> Iterator[Futures]:
        """Every count in the chosen runs, in blocks."""
        starts, lengths = self.starts[chosen], self.lengths[chosen]
        if not len(starts):
            return
        cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // (counting.BLOCK // 2))) + 1
        blocks = list(zip(np.split(starts, cuts), np.split(lengths, cuts), strict=True))
        for first, size in progress.track(blocks, "blocks of counts"):
            offset = np.repeat(first - (np.cumsum(size) - size), size)
            yield coin(offset + np.arange(len(offset), dtype=float), self.m)
