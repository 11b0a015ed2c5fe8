"""What a hypothesis predicts, and its predictive loss (Hutter, Definition 1)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesinv._numerics import checks, counting
from bayesinv._numerics.checks import Floats
from bayesinv.dirichlet import Dirichlet
from bayesinv.hypotheses import Hypothesis
from bayesinv.phi._setting import Horizon, Problem, check_hypothesis, prior_alpha
from bayesinv.phi.distances import FDivergence


def loss(
    hypothesis: Hypothesis,
    counts: ArrayLike,
    m: ArrayLike,
    *,
    distance: str | FDivergence = "hellinger",
    prior: Dirichlet | None = None,
    tilde: bool = False,
) -> Any:
    """How badly the hypothesis Θ predicts the next m observations x, given the counts D.

    ``Loss = Σₓ d(p(x|Θ), p(x|D))``, and with `tilde`
    ``Loss~ = ∫ Σₓ d(p(x|Θ), p(x|θ)) p(θ|D) dθ``.

    The distance d is one of `DISTANCES` or an `FDivergence`. The prior is uniform unless given.
    m is a whole number, for a float, or an array of them, for an array. It can reach 10⁶; 10⁸
    for the plain Loss of a coin's `Point` or `Everything`; 10⁵ for Loss~ of an `FDivergence`;
    and for a die, as far as gives 10⁷ count vectors. For a die there is no Loss~ with the
    absolute distance or an `FDivergence`.

    >>> from bayesinv import phi
    >>> round(phi.loss(phi.Point(0.5), [1, 1], 2, distance="absolute"), 9)
    0.2
    """
    problem, horizons = Problem(counts, distance, prior, tilde), checks.numbers(m, "m")
    check_hypothesis(hypothesis, problem.outcomes)
    checked = [problem.check_m(each, [hypothesis]) for each in horizons.flat]
    losses = [Horizon(problem, each).score(hypothesis).value for each in checked]
    return np.reshape(losses, horizons.shape) if horizons.ndim else losses[0]


def predictive(hypothesis: Hypothesis, m: int, *, prior: Dirichlet | None = None) -> Floats:
    """What the hypothesis predicts for a coin: the chance of t heads, for t = 0, …, m.

    For the full Bayesian prediction, pass `Everything` and the posterior as `prior`.

    >>> from bayesinv import phi
    >>> print(phi.predictive(phi.Interval(0.5, 1), 3))
    [0.03125 0.15625 0.34375 0.46875]
    """
    check_hypothesis(hypothesis, 2)
    alpha, m = prior_alpha(prior, 2), checks.whole_number(m, "m", least=1)
    if m > 10**7:
        raise ValueError(f"m is {m:,}, but a list of every count can reach only 10,000,000")
    with np.errstate(all="ignore"):
        logs = [hypothesis._log_predictive(futures, alpha) for futures in counting.every(m, 2)]
        return np.exp(np.minimum(np.concatenate(logs), 0.0))
