"""The methods that Hutter compares PHI with: MAP, its invariant form, ML and MDL."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayesinv._numerics import checks
from bayesinv._numerics.checks import Floats
from bayesinv._numerics.counting import Futures
from bayesinv.dirichlet import Dirichlet
from bayesinv.hypotheses import Hypothesis, Point, _vector, atoms, pieces
from bayesinv.phi._setting import Problem
from bayesinv.phi.fisher import log_intrinsic_size
from bayesinv.phi.large_m import log_probability, require_density


def imap(counts: ArrayLike, *, prior: Dirichlet | None = None) -> Point:
    """The invariant MAP estimate: the θ that maximises ``p(θ|D) / √det I(θ)``.

    For the posterior Dirichlet(α) it is ``∝ α − ½``, and so under Jeffreys' prior it is the
    maximum likelihood estimate (Hutter, "PHI = IMAP"). An α of ½ puts it on the edge. There is
    none if an α is below ½, or if all are ½.

    >>> from bayesinv import phi
    >>> round(phi.imap([7, 3]).theta, 6), phi.imap([7, 3], prior=phi.jeffreys_prior()).theta
    (0.681818, 0.7)
    """
    problem = Problem(counts, "hellinger", prior, False)
    powers = problem.counts + (problem.prior.alpha - 0.5)
    if (powers < 0).any():
        raise ValueError(
            "there is no IMAP: where prior + counts is below ½, p(θ|D)/√det I grows without "
            "bound at the edge. Use a prior of ½ or more"
        )
    if not powers.any():
        raise ValueError("there is no IMAP: with Jeffreys' prior and no counts, every θ ties")
    theta = powers / powers.sum()
    return Point(theta[0] if problem.outcomes == 2 else theta)


def composite_ml(
    hypotheses: Iterable[Hypothesis], counts: ArrayLike, *, prior: Dirichlet | None = None
) -> tuple[Hypothesis, ...]:
    """Every hypothesis that ties for the largest likelihood ``p(D|Θ)`` (Hutter, "MAP ≠ ML").

    The likelihood of a set is the prior's average of ``p(D|θ)`` over it.

    >>> from bayesinv import phi
    >>> phi.composite_ml([phi.Point(0.5), phi.Everything()], [1, 1])
    (Point(theta=0.5),)
    """
    problem = Problem(counts, "hellinger", prior, False)
    candidates, seen = problem.sets(hypotheses), Futures(problem.counts[None])
    with np.errstate(all="ignore"):
        logs = [h._log_predictive(seen, problem.prior.alpha)[0] for h in candidates]
    return _largest(candidates, logs, problem)


def composite_map(
    hypotheses: Iterable[Hypothesis], counts: ArrayLike, *, prior: Dirichlet | None = None
) -> tuple[Hypothesis, ...]:
    """Every hypothesis that ties for the largest probability ``P[Θ|D]`` (Hutter, "MAP ≠ ML").

    Points have probability 0, and lose to any set with some width. If only points are on
    offer, they are compared by the posterior density of θ, summed over each `Points`.

    >>> from bayesinv import phi
    >>> phi.composite_map([phi.Point(0.5), phi.Everything()], [5000, 5000])
    (Everything(),)
    """
    problem = Problem(counts, "hellinger", prior, False)
    candidates, alpha = problem.sets(hypotheses), problem.alpha
    require_density(alpha, "prior + counts")
    with np.errstate(all="ignore"):
        if wide := tuple(h for h in candidates if not atoms(h)):
            return _largest(wide, [_log_odds(h, alpha) for h in wide], problem)
        densities = [special.xlogy(alpha - 1, list(atoms(h))).sum(axis=-1) for h in candidates]
        logs = [np.logaddexp.reduce(each) for each in densities]
    if np.isnan(logs).any():
        raise ValueError("the posterior density has no limit at one of these points on the edge")
    return _largest(candidates, logs, problem)


def description_length(point: Point, counts: ArrayLike, m: int | None = None) -> float:
    """The nats needed to name the point, to the precision of m observations, and then the data.

    ``−ln p(D|θ) + (k − 1)/2 · ln(m / 8π) + ln J``, for the sequence D of n observations of k
    outcomes (Hutter, "PHI ≈ MDL", with ln J for J). Unless given, m is 4n, and then its least
    value, at θ = counts / n, is the classical minimum description length.

    >>> from bayesinv import phi
    >>> round(phi.description_length(phi.Point(0.7), [70, 30]), 4)
    63.6148
    """
    problem = Problem(counts, "hellinger", None, False)
    if not isinstance(point, Point):
        raise ValueError(f"point must be a Point, such as Point(0.5), not {point!r:.60}")
    problem.sets([point])
    if m is None and not problem.counts.any():
        raise ValueError("counts are all zeros, so m cannot default to 4n: give m")
    horizon = 4 * float(problem.counts.sum()) if m is None else checks.whole_number(m, "m", 1)
    naming = (problem.outcomes - 1) / 2 * np.log(horizon / (8 * np.pi))
    fit = special.xlogy(problem.counts, _vector(point.theta)).sum()
    return float(naming + log_intrinsic_size(problem.outcomes) - fit)


def _log_odds(hypothesis: Hypothesis, alpha: Floats) -> float:
    """Odds tell apart two sets whose probabilities both round to 1."""
    inside = pieces(hypothesis)
    ends = [0.0, *np.ravel(inside), 1.0]
    outside = [(lo, hi) for lo, hi in zip(ends[::2], ends[1::2], strict=True) if lo < hi]
    return log_probability(alpha, inside) - log_probability(alpha, outside)


def _largest(
    candidates: tuple[Hypothesis, ...], logs: list[float], problem: Problem
) -> tuple[Hypothesis, ...]:
    top = max(logs)
    rounding = 2e-14 * (10 + np.sqrt(problem.alpha.sum()) + abs(top)) if np.isfinite(top) else 0
    return tuple(h for h, log in zip(candidates, logs, strict=True) if log >= top - rounding)
