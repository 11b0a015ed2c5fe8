"""Choose among given hypotheses (Hutter, Definition 2)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesinv._model import CountModel, Model
from bayesinv._numerics import checks, progress
from bayesinv._numerics.checks import Floats
from bayesinv.dirichlet import Dirichlet
from bayesinv.hypotheses import Hypothesis
from bayesinv.phi import _shortcuts
from bayesinv.phi._counts import table
from bayesinv.phi._counts.horizon import is_coin
from bayesinv.phi._setting import Problem, Setting, one_or_more
from bayesinv.phi.definition import loss, scores
from bayesinv.phi.distances import FDivergence


@dataclass(frozen=True)
class Identification:
    """The result of `identify`."""

    #: The loss of each hypothesis, in the order given.
    losses: tuple[float, ...]
    #: Every hypothesis that ties for the least loss, in the order given.
    best: tuple[Hypothesis | Model, ...]
    #: Whether every loss is infinite, so that all tie and none is any good.
    all_infinite: bool

    def __str__(self) -> str:
        if self.all_infinite:
            return "every loss is infinite, so this distance cannot choose"
        names = " and ".join(map(repr, self.best))
        return f"a tie between {names}" if len(self.best) > 1 else f"the best is {names}"


@progress.reported("lower m")
def identify(
    hypotheses: Iterable[Hypothesis | Model],
    counts: Any,
    m: int,
    *,
    distance: str | FDivergence = "hellinger",
    prior: Model | None = None,
    tilde: bool = False,
) -> Identification:
    """Find which of the hypotheses has the least `loss` for the next m observations.

    Losses tie if they differ by no more than their rounding error. They are compared as
    logarithms, so two that both print as 0.0, as 2.0 or as inf can still be told apart.

    >>> from bayesinv import phi
    >>> print(phi.identify([phi.Point(0.5), phi.Everything()], [10, 10], 1))
    a tie between Point(theta=0.5) and Everything()
    """
    setting, candidates = Setting(counts, distance, prior, tilde), one_or_more(hypotheses)
    claims = [setting.claim(hypothesis) for hypothesis in candidates]
    found = list(scores(setting, claims, _shortcuts.check_one_m(setting, claims, m)))
    least = min(found)
    best = tuple(h for h, score in zip(candidates, found, strict=True) if not least.beats(score))
    return Identification(tuple(score.value for score in found), best, least.log_loss == np.inf)


@progress.reported("use fewer samples or horizons")
def loss_table(
    hypotheses: Iterable[Hypothesis | Model],
    samples: ArrayLike,
    horizons: ArrayLike,
    *,
    prior: Dirichlet | None = None,
) -> Floats:
    """Hellinger losses for a map of the verdict, with shape (hypotheses, horizons, samples).

    Each row of `samples` is the counts of a coin or die. For a coin this is far quicker than a
    loop over `loss`, and agrees with it to about 10⁻¹⁰.

    >>> from bayesinv import phi
    >>> print(phi.loss_table([phi.Point(0.5)], [[5, 5], [7, 3]], [1, 10]).round(4))
    [[[0.     0.0288]
      [0.041  0.2451]]]
    """
    samples = checks.counts(samples, "samples")
    if samples.ndim != 2 or not len(samples) or np.ndim(horizons) != 1 or not np.size(horizons):
        raise ValueError("samples must be a list of one or more counts, and horizons a list of m")
    first, candidates = Problem(samples[0], "hellinger", prior, False), one_or_more(hypotheses)
    claims, alpha = [first.claim(hypothesis) for hypothesis in candidates], first.prior.alpha
    ms = _shortcuts.check_m(first, claims, horizons, "horizons")
    within = alpha.sum() + samples.sum(axis=1).max() + ms.max() <= table.REACH
    if within and alpha.all() and all(map(is_coin, claims)):
        return table.hellinger(claims, alpha, samples, ms)
    rows = progress.steps(samples, "sample", len(samples))
    return np.stack([[loss(h, row, ms, prior=prior) for h in claims] for row in rows], axis=-1)


@progress.reported("give a lower up_to")
def switch(
    first: Hypothesis | Model,
    second: Hypothesis | Model,
    counts: Any,
    *,
    distance: str | FDivergence = "hellinger",
    prior: Model | None = None,
    tilde: bool = False,
    up_to: int | None = None,
) -> int | None:
    """The first horizon m at which the second hypothesis beats the first. A tie is not a win.

    None means that it does not by m = `up_to`. Unless given, that is the largest m that `loss`
    allows for a coin or die, and 10⁶ for other models. The search doubles m until the second
    wins, and then bisects, so it can miss a lead that lasts for less than a doubling of m.
    Usually the second wins from there on, but the lead can change hands again.

    >>> from bayesinv import phi
    >>> phi.switch(phi.Point(0.5), phi.Everything(), [10, 10])
    249
    """
    setting = Setting(counts, distance, prior, tilde)
    pair = [setting.claim(first), setting.claim(second)]
    if up_to is None:
        counted = isinstance(setting.posterior, CountModel)
        up_to = max(1, _shortcuts.longest(setting, pair)) if counted else 10**6
    last, smooth = _shortcuts.check_one_m(setting, pair, up_to, "up_to"), setting.distance.smooth
    leads: list[tuple[int, float]] = []

    def wins(m: int) -> bool:
        with progress.stage(f"m = {m:,} of at most {last:,}"):
            one, other = scores(setting, pair, m)
        leads.append((m, one.log - other.log))
        return other.beats(one)

    low, high = 0, 1
    while not wins(high):
        if high == last:
            return None
        low, high = high, min(2 * high, last)
    # A long sum is costly, and smooth in m, so a few secant steps stand in for many halvings.
    secants = 8 if high > 1000 and smooth else 0
    while high - low > 1:
        middle = (low + high) // 2
        (m0, lead0), (m1, lead1) = leads[-2:]
        if secants and lead0 != lead1 and np.isfinite(lead0 - lead1):
            guess = round(m1 - lead1 * (m1 - m0) / (lead1 - lead0))
            middle, secants = min(max(guess, low + 1), high - 1), secants - 1
        low, high = (low, middle) if wins(middle) else (middle, high)
    if not smooth:
        # Such a loss is jagged in m, so the lead can change hands a few times in a row.
        m = high - 2
        while m >= max(1, high - 8):
            high, m = m if wins(m) else high, m - 1
    return high
