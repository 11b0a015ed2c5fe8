"""Find the first horizon at which one loss is below another, without trying every horizon."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from bayesinv._numerics import progress
from bayesinv.phi._score import Score

_FIRST_FEW = 16  # these horizons are all tried
_SHORTEST_SMOOTH = 64  # a shorter stretch is never passed over on the strength of a sample
_MOST_TRIES = 5000


def first_win(losses: Callable[[int], Sequence[Score]], last: int, rising: bool) -> int | None:
    """The least m, up to the last, at which the second of the two losses beats the first.

    `rising` says that neither loss ever falls as m grows. That is so for any f-divergence, by the
    data-processing inequality, since a short future is a part of a longer one.
    """

    @cache
    def at(m: int) -> Sequence[Score]:
        if at.cache_info().currsize > _MOST_TRIES:
            raise ValueError(
                f"the two losses stay too close to tell where the lead first changes, near "
                f"m = {m:,}: give a lower up_to"
            )
        bar.update()
        return losses(m)

    def wins(m: int) -> bool:
        first, second = at(m)
        return second.beats(first)

    def lead(m: int) -> float:
        """By how much the first is ahead, in logarithms. A tie is 0."""
        first, second = at(m)
        return min(second.log - first.log, 1e100) if first.beats(second) else 0.0

    def clearly_behind(low: int, high: int) -> bool:
        """Whether the first keeps a lead far larger than any bend in it, at five horizons."""
        sample = [low + (high - low) * quarter // 4 for quarter in (0, 4, 2, 1, 3)]
        if high - low < _SHORTEST_SMOOTH or any(map(wins, sample)):
            return False
        leads = [lead(m) for m in sorted(sample)]
        return bool(min(leads) >= 8 * abs(np.diff(leads, 2)).max())

    def search(low: int, high: int) -> int | None:
        """The first win after low, which is none, and up to high."""
        if high == low + 1:
            return high if wins(high) else None
        # If the second's least loss here does not beat the first's greatest, it never wins here.
        if (rising and not at(low)[1].beats(at(high)[0])) or clearly_behind(low, high):
            return None
        middle = (low + high) // 2
        return search(low, middle) or search(middle, high)

    stops = [*range(min(last, _FIRST_FEW) + 1)]
    while stops[-1] < last:
        stops.append(min(2 * stops[-1], last))
    with progress.bar("horizons tried") as bar:
        return next(filter(None, (search(low, high) for low, high in pairwise(stops))), None)
