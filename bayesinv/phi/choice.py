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
from bayesinv.phi._f_divergence import FDivergence
from bayesinv.phi._first_win import first_win
from bayesinv.phi._multinomial import tabulated
from bayesinv.phi._multinomial.horizon import is_coin
from bayesinv.phi._score import least
from bayesinv.phi._setting import Problem, Setting, one_or_more
from bayesinv.phi.definition import loss, scores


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

    The other arguments are those of `loss`. Losses tie if they differ by no more than their
    rounding error. They are compared as logarithms, so two that both print as 0.0, as 2.0 or as
    inf can still be told apart.

    >>> from bayesinv import phi
    >>> print(phi.identify([phi.Point(0.5), phi.Everything()], [10, 10], 1))
    a tie between Point(theta=0.5) and Everything()
    """
    setting, candidates = Setting(counts, distance, prior, tilde), one_or_more(hypotheses)
    claims = [setting.claim(hypothesis) for hypothesis in candidates]
    found = list(scores(setting, claims, _shortcuts.check_one_m(setting, claims, m)))
    losses, best = tuple(each.value for each in found), tuple(candidates[i] for i in least(found))
    return Identification(losses, best, min(found).log_loss == np.inf)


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
    within = alpha.sum() + samples.sum(axis=1).max() + ms.max() <= tabulated.REACH
    if within and alpha.all() and all(map(is_coin, claims)):
        return tabulated.hellinger(claims, alpha, samples, ms)
    rows = progress.track(samples, "samples")
    return np.stack([[loss(h, row, ms, prior=prior) for h in claims] for row in rows], axis=-1)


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
    allows for a coin or die, and 10⁶ for other models. Usually the second wins from there on, but
    the lead can change hands again. The other arguments are those of `loss`.

    >>> from bayesinv import phi
    >>> phi.switch(phi.Point(0.5), phi.Everything(), [10, 10])
    249
    """
    setting = Setting(counts, distance, prior, tilde)
    pair = [setting.claim(first), setting.claim(second)]
    if up_to is None:
        counted = isinstance(setting.posterior, CountModel)
        up_to = max(1, _shortcuts.longest(setting, pair)) if counted else 10**6
    last = _shortcuts.check_one_m(setting, pair, up_to, "up_to")
    return first_win(lambda m: list(scores(setting, pair, m)), last, setting.distance.f_divergence)
