"""Count vectors: how many there are, all of them in turn, and their log probabilities.

The probabilities are in saddle-point form, and are smooth between whole numbers.
"""

import bisect
import math
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from bayesinv._numerics import progress
from bayesinv._numerics.checks import Floats
from bayesinv._numerics.gamma import deviance, log_ratio, stirling_error

MOST_VECTORS = 10**7
MOST_ENTRIES = 10**9
BLOCK = 2**17  # entries held at a time, so that memory does not grow with the sum


def total(array: Floats) -> Floats:
    """The sum over the outcomes, quick also when there are only two."""
    return np.asarray(array[..., 0] + array[..., 1] if array.shape[-1] == 2 else array.sum(axis=-1))


def _draws(counts: Floats) -> Floats:
    """The total of each count vector, as one number if all agree, so that it is worked on once."""
    draws = total(counts)
    return np.asarray(draws.flat[0]) if draws.size and (draws == draws.flat[0]).all() else draws


def too_many_vectors(draws: int, outcomes: int) -> str | None:
    """Why the count vectors cannot be summed over, or None if they can."""
    fewer = min(draws, outcomes - 1)
    terms = np.arange(1, fewer + 1)
    digits = float(np.log10((float(draws + outcomes - 1 - fewer) + terms) / terms).sum())
    what = f"{draws:,} draws from {outcomes:,} outcomes give"
    if digits > 18:
        return f"{what} about 10^{digits:.0f} count vectors, and the limit is {MOST_VECTORS:,}"
    vectors = math.comb(draws + outcomes - 1, fewer)
    if vectors > MOST_VECTORS:
        return f"{what} {vectors:,} count vectors, and the limit is {MOST_VECTORS:,}"
    if vectors * outcomes > MOST_ENTRIES:
        return f"{what} {vectors * outcomes:,} counts in all, and the limit is {MOST_ENTRIES:,}"
    return None


@cache
def most_draws(outcomes: int) -> int:
    """The most draws from three or more outcomes whose count vectors can be summed over."""
    return bisect.bisect(range(1, 5000), False, key=lambda m: bool(too_many_vectors(m, outcomes)))


def count_vectors(draws: int, outcomes: int, block: int = BLOCK) -> Iterator[NDArray[np.int64]]:
    """Every way to share the draws among the outcomes, in blocks of shape (rows, outcomes)."""
    # fewer[j][d] counts the ways to share fewer than d draws among j + 2 outcomes.
    fewer = [np.arange(draws + 1)] if outcomes > 2 else []
    for _ in range(outcomes - 3):
        fewer.append(np.cumsum(fewer[-1]))
    fewer = [np.cumsum(table) for table in fewer]
    size, rows = math.comb(draws + outcomes - 1, outcomes - 1), max(1, block // outcomes)
    for start in progress.track(range(0, size, rows), "blocks of count vectors"):
        rank = np.arange(start, min(start + rows, size))
        left = [np.full_like(rank, draws)]  # the draws not yet given to an outcome
        for table in reversed(fewer):
            left.append(np.searchsorted(table, rank, side="right") - 1)
            rank = rank - table[left[-1]]
        if outcomes > 1:
            left.append(rank)
        steps = np.stack([*left, np.zeros_like(rank)], axis=-1)
        yield steps[:, :-1] - steps[:, 1:]


@np.errstate(all="ignore")
def log_peak(counts: Floats) -> Floats:
    """The multinomial log probability of the counts at their own proportions."""

    def remainder(x: Floats) -> Floats:
        return np.where(x > 0, np.log(2 * np.pi * x) / 2 + stirling_error(x), 0.0)

    return remainder(_draws(counts)) - total(remainder(counts))


def log_drop(counts: Floats, p: Floats) -> Floats:
    """How far the multinomial log probability at p lies below `log_peak`."""
    return total(deviance(counts, _draws(counts)[..., None] * p))


def log_multinomial(counts: Floats, p: Floats) -> Floats:
    """ln[C(counts) Π p^counts]."""
    return log_peak(counts) - log_drop(counts, p)


@np.errstate(all="ignore")
def log_mixture_drop(counts: Floats, alpha: Floats) -> Floats:
    """How far the Dirichlet-multinomial log probability lies below `log_peak`."""

    def remainder(a: Floats, c: Floats) -> Floats:
        return log_ratio(a + c, a, c) / 2 - stirling_error(a + c) + stirling_error(a)

    draws, weight = _draws(counts)[..., None], total(alpha)[..., None]
    both = alpha + counts
    data_share, prior_share = draws / (draws + weight), weight / (draws + weight)
    # The surplus over the pooled mean, formed without subtracting two huge numbers.
    surplus = counts * prior_share - alpha * data_share
    terms = (
        deviance(counts, both * data_share, surplus)
        + deviance(alpha, np.maximum(both * prior_share, 5e-324), -surplus)
        + remainder(alpha, counts)
    )
    terms = np.where(alpha > 0, terms, np.where(counts > 0, np.inf, 0.0))
    return total(terms) - remainder(weight, draws)[..., 0]


def log_dirichlet_multinomial(counts: Floats, alpha: Floats) -> Floats:
    """ln[C(counts) B(alpha + counts) / B(alpha)]."""
    return np.minimum(log_peak(counts) - log_mixture_drop(counts, alpha), 0.0)


class Futures:
    """Count vectors of shape (rows, k), and how many counts each row stands for."""

    def __init__(self, counts: Floats, weights: Floats | None = None) -> None:
        self.counts = np.asfortranarray(counts)  # NumPy is slow along a short, contiguous axis
        self.log_weights = np.zeros(len(counts)) if weights is None else np.log(weights)

    @cached_property
    def log_peak(self) -> Floats:
        return log_peak(self.counts)

    @cached_property
    def log_sequences(self) -> Floats:
        """The log of the number of sequences that have these counts."""
        counts, draws = self.counts, total(self.counts)[:, None]
        with np.errstate(all="ignore"):
            surprise = np.where(counts > 0, counts * np.log1p((draws - counts) / counts), 0.0)
        return self.log_peak + total(surprise)


def coin(heads: Floats, m: int, weights: Floats | None = None) -> Futures:
    return Futures(np.stack([heads, m - heads], axis=-1), weights)


def every(m: int, outcomes: int) -> Iterator[Futures]:
    for block in count_vectors(m, outcomes):
        yield Futures(block[:, ::-1].astype(float))
