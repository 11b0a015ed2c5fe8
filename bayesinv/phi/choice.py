"""Choose among given hypotheses (Hutter, Definition 2)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bayesinv.dirichlet import Dirichlet
from bayesinv.hypotheses import Hypothesis
from bayesinv.phi._setting import Horizon, Problem
from bayesinv.phi.distances import FDivergence


@dataclass(frozen=True)
class Identification:
    """The result of `identify`."""

    #: The loss of each hypothesis, in the order given.
    losses: tuple[float, ...]
    #: Every hypothesis that ties for the least loss, in the order given.
    best: tuple[Hypothesis, ...]
    #: Whether every loss is infinite, so that all tie and none is any good.
    all_infinite: bool

    def __str__(self) -> str:
        if self.all_infinite:
            return "every loss is infinite, so this distance cannot choose"
        names = " and ".join(map(repr, self.best))
        return f"a tie between {names}" if len(self.best) > 1 else f"the best is {names}"


def identify(
    hypotheses: Iterable[Hypothesis],
    counts: ArrayLike,
    m: int,
    *,
    distance: str | FDivergence = "hellinger",
    prior: Dirichlet | None = None,
    tilde: bool = False,
) -> Identification:
    """Find which of the hypotheses has the least `loss` for the next m observations.

    Losses tie if they differ by no more than their rounding error. They are compared as
    logarithms, so two that both print as 0.0, or both overflow to inf, can still be told apart.

    >>> from bayesinv import phi
    >>> print(phi.identify([phi.Point(0.5), phi.Everything()], [10, 10], 1))
    a tie between Point(theta=0.5) and Everything()
    """
    problem = Problem(counts, distance, prior, tilde)
    candidates = problem.candidates(hypotheses)
    horizon = Horizon(problem, problem.check_m(m, candidates))
    scores = [horizon.score(hypothesis) for hypothesis in candidates]
    least = min(scores)
    best = tuple(h for h, score in zip(candidates, scores, strict=True) if not least.beats(score))
    infinite = least.log == least.value == np.inf
    return Identification(tuple(score.value for score in scores), best, infinite)


def switch(
    first: Hypothesis,
    second: Hypothesis,
    counts: ArrayLike,
    *,
    distance: str | FDivergence = "hellinger",
    prior: Dirichlet | None = None,
    tilde: bool = False,
    up_to: int | None = None,
) -> int | None:
    """The first horizon m at which the second hypothesis beats the first. A tie is not a win.

    None means that it does not by m = `up_to`, which unless given is the largest m that `loss`
    allows. The search doubles m until the second wins, and then bisects, so it can miss a lead
    that lasts for less than a doubling of m. Usually the second wins from there on; with the
    absolute and squared distances the lead can change hands again.

    >>> from bayesinv import phi
    >>> phi.switch(phi.Point(0.5), phi.Everything(), [10, 10])
    249
    """
    problem, pair = Problem(counts, distance, prior, tilde), (first, second)
    last = max(1, problem.longest(pair)) if up_to is None else up_to
    last = problem.check_m(last, pair, "up_to")

    leads: list[tuple[int, float]] = []

    def wins(m: int) -> bool:
        horizon = Horizon(problem, m)
        one, other = horizon.score(first), horizon.score(second)
        leads.append((m, one.log - other.log))
        return other.beats(one)

    low, high = 0, 1
    while not wins(high):
        if high == last:
            return None
        low, high = high, min(2 * high, last)
    # A long sum is costly, and smooth in m, so a few secant steps stand in for many halvings.
    secants = 8 if high > 1000 and distance != "absolute" else 0
    while high - low > 1:
        middle = (low + high) // 2
        (m0, lead0), (m1, lead1) = leads[-2:]
        if secants and lead0 != lead1 and np.isfinite(lead0 - lead1):
            guess = round(m1 - lead1 * (m1 - m0) / (lead1 - lead0))
            middle, secants = min(max(guess, low + 1), high - 1), secants - 1
        low, high = (low, middle) if wins(middle) else (middle, high)
    if distance == "absolute":
        # This loss is jagged in m, so the lead can change hands a few times in a row.
        m = high - 2
        while m >= max(1, high - 8):
            high, m = m if wins(m) else high, m - 1
    return high
