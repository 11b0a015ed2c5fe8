"""Search all points, or all intervals, for the least loss.

A loss can have several minima. So each search covers the whole range with a grid that is
densest where the posterior lies, and then polishes every promising dip.
"""

import itertools
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from bayesinv._numerics import counting, progress
from bayesinv._numerics.checks import Floats
from bayesinv.dirichlet import Dirichlet
from bayesinv.hypotheses import Hypothesis, Interval, Point
from bayesinv.phi import _shortcuts
from bayesinv.phi._f_divergence import FDivergence
from bayesinv.phi._multinomial.horizon import Horizon
from bayesinv.phi._score import Score, least
from bayesinv.phi._setting import Problem

_H = TypeVar("_H", bound=Hypothesis)
_HUGE = 1e100  # stands in for an infinite log loss, on which the optimisers would make NaN


class _Search:
    """A problem at one m, with a bar that counts the hypotheses that are tried."""

    def __init__(self, problem: Problem, m: int, example: Hypothesis) -> None:
        self.problem, self.m = problem, _shortcuts.check_one_m(problem, [problem.claim(example)], m)
        self.horizon = Horizon(problem.posterior, self.m, problem.distance, problem.tilde)
        # For one draw the posterior mean predicts perfectly. Reverse KL wants it at every m.
        self.best_at_mean = problem.distance.name == "reverse_kl" or (m == 1 and not problem.tilde)
        self.bar = progress.bar("hypotheses tried")

    def score(self, hypothesis: Hypothesis) -> Score:
        self.bar.update()
        return self.horizon.score(self.problem.claim(hypothesis))


def best_point(
    counts: ArrayLike,
    m: int,
    *,
    distance: str | FDivergence = "hellinger",
    prior: Dirichlet | None = None,
    tilde: bool = False,
) -> Point:
    """The `Point` with the least `loss`. Among equal minima it is the one with the lowest θ.

    For a die the grid is coarse, so there a very narrow minimum could be missed.

    >>> from bayesinv import phi
    >>> round(phi.best_point([7, 3], 50, distance="reverse_kl").theta, 6)
    0.666667
    """
    problem = Problem(counts, distance, prior, tilde)
    mean = Point(problem.alpha / problem.alpha.sum())
    search = _Search(problem, m, mean)
    with search.bar:
        return _first_of_best(search, _coin(search) if problem.outcomes == 2 else _die(search))


def best_interval(
    counts: ArrayLike,
    m: int,
    *,
    distance: str | FDivergence = "hellinger",
    prior: Dirichlet | None = None,
    tilde: bool = False,
) -> Interval:
    """The `Interval` with the least `loss`, for a coin. Among equal minima it is the narrowest.

    If no interval beats the best point, as at m = 1, then lo and hi are both that point.

    >>> from bayesinv import phi
    >>> best = phi.best_interval([23, 21], 22)
    >>> round(best.lo, 3), round(best.hi, 3)
    (0.396, 0.647)
    """
    problem = Problem(counts, distance, prior, tilde)
    search = _Search(problem, m, Interval(0, 1))
    search.score(Interval(0, 1))  # refuses a prior that cannot be restricted
    with search.bar:
        points = [float(np.asarray(point.theta)) for point in _coin(search)]
        candidates = [Interval(theta, theta) for theta in points]
        if search.m > 1:  # one toss feels only an interval's mean, so width gains nothing
            candidates += _intervals(search)
        # Rounded, so that mirror images, whose widths differ in the last digits, go by their lo.
        candidates.sort(key=lambda h: (h.hi > h.lo, round(h.hi - h.lo, 5), h.lo))
        return _first_of_best(search, candidates)


def _first_of_best(search: _Search, candidates: list[_H]) -> _H:
    scores = [search.score(candidate) for candidate in candidates]
    if min(scores).log_loss == np.inf:
        raise ValueError("every loss is infinite here, so none is best: lower m or change distance")
    return candidates[least(scores)[0]]


def _grid(alpha: Floats, even: int, bulk: int) -> Floats:
    """Values of θ over all of [0, 1], and more of them within the posterior."""
    everywhere = np.sin(np.linspace(0, np.pi / 2, even)) ** 2
    mean, sd = _mean_and_sd(alpha)
    if alpha.all() and alpha.sum() < 1e6:
        within = special.betaincinv(*alpha, special.ndtr(np.linspace(-4, 4, bulk)))
    else:
        within = np.clip(mean + sd * np.linspace(-4, 4, bulk), 0, 1)
    return np.unique(np.concatenate([everywhere, within]))


def _mean_and_sd(alpha: Floats) -> tuple[float, float]:
    mean = alpha / alpha.sum()
    return float(mean[0]), float(np.sqrt(mean.prod() / (alpha.sum() + 1)))


def _coin(search: _Search) -> list[Point]:
    """The floors of the deepest dips, in rising order of θ."""
    problem, m = search.problem, search.m
    mean = _mean_and_sd(problem.alpha)[0]
    if search.best_at_mean:
        return [Point(mean)]
    jagged = not problem.distance.smooth
    thetas = _grid(problem.alpha, 24, 40) if jagged else _grid(problem.alpha, 16, 25)
    if not problem.distance.f_divergence:
        # All heads and all tails can dominate, in dips of width 1/m where θ^m matches them.
        logs = Dirichlet(problem.alpha).log_evidence(m * np.eye(2))[:, None] + np.arange(-8, 9) / 2
        heads, tails = np.minimum(logs, 0) / m
        thetas = np.unique(np.concatenate([thetas, np.exp(heads), -np.expm1(tails)]))
    logs = search.horizon.log_losses(thetas)
    # A jagged loss has a dip at many of its kinks, so close in on the lowest stretch first.
    for _ in range(7 if jagged and not problem.tilde else 0):
        low = np.argsort(logs, kind="stable")[:32]
        cells = np.unique(np.clip([low - 1, low], 0, len(thetas) - 2))
        new = (thetas[cells] + thetas[cells + 1]) / 2
        thetas = np.insert(thetas, cells + 1, new)
        logs = np.insert(logs, cells + 1, search.horizon.log_losses(new))
    padded = np.concatenate([[np.inf], logs, [np.inf]])
    dips = np.flatnonzero((logs <= padded[:-2]) & (logs <= padded[2:]))
    floors = []
    for i in dips[np.argsort(logs[dips], kind="stable")][: 6 if jagged else 3]:
        low_end, high_end = thetas[max(i - 1, 0)], thetas[min(i + 1, len(thetas) - 1)]
        floors.append(_polish(search, thetas[i], low_end, high_end))
    return [Point(theta) for theta in sorted(floors)]


def _objective(search: _Search, hypothesis: Hypothesis | None) -> float:
    return min(max(search.score(hypothesis).log, -_HUGE), _HUGE) if hypothesis else _HUGE


def _polish(search: _Search, theta: float, low: float, high: float) -> float:
    def objective(step: float) -> float:
        return _objective(search, Point(min(max(theta + step, 0), 1)))

    # Searching the step, not θ, lifts the optimiser's floor of 1e-8 × θ.
    bounds, options = (low - theta, high - theta), {"xatol": 1e-6 * (high - low)}
    found = optimize.minimize_scalar(objective, bounds=bounds, method="bounded", options=options)
    return float(np.clip(theta + found.x, 0, 1)) if found.fun < objective(0) else theta


def _descend(
    search: _Search, make: Callable[[Floats], _H | None], starts: Iterable[Floats], step: float
) -> list[_H]:
    """Run Nelder and Mead's method from the best few starts."""

    def objective(x: Floats) -> float:
        return _objective(search, make(x))

    found = []
    for start in sorted(starts, key=objective)[:3]:
        simplex = start + step * np.eye(len(start) + 1, len(start), k=-1)
        options = {"initial_simplex": simplex, "xatol": 1e-6 * step, "fatol": np.inf}
        end = optimize.minimize(objective, start, method="Nelder-Mead", options=options).x
        found += [make(start), make(end)]
    return [hypothesis for hypothesis in found if hypothesis]


def _intervals(search: _Search) -> list[Interval]:
    problem = search.problem
    mean, sd = _mean_and_sd(problem.alpha)
    strong = problem.prior.alpha.sum() > 1e5

    def make(ends: Floats) -> Interval | None:
        lo, hi = np.sort(np.clip(ends, 0, 1))
        if strong:  # far from such a prior's mean, an interval cannot be scored
            centre, spread = _mean_and_sd(problem.prior.alpha)
            if max(lo - centre, centre - hi) > 1000 * spread:
                return None
        return Interval(lo, hi)

    starts = [np.array(pair) for pair in itertools.combinations(_grid(problem.alpha, 7, 13), 2)]
    starts.append(mean + np.sqrt(3) * sd * np.array([-1, 1]))  # the moment fit
    if not problem.distance.f_divergence:
        best = [np.asarray(point.theta) for point in _coin(search)]
        starts += [theta + np.array([-1, 1]) / search.m for theta in best]
    return _descend(search, make, starts, sd / 4)


def _die(search: _Search) -> list[Point]:
    problem = search.problem
    posterior, k = Dirichlet(problem.alpha), problem.outcomes
    if search.best_at_mean:
        return [Point(posterior.estimate(1))]
    # Any x gives the distribution x²/Σx², so the search needs no constraint and reaches the edge.
    lattice = next(counting.count_vectors({3: 12, 4: 6, 5: 4}.get(k, 1), k))
    starts = np.sqrt([*posterior.estimate([0, 0.5, 1]), *(lattice / lattice[0].sum())])

    def make(x: Floats) -> Point:
        return Point(x**2 / (x @ x))

    def objective(x: Floats) -> float:
        return _objective(search, make(x))

    if not (problem.distance.smooth and problem.distance.f_divergence):
        found = _descend(search, make, starts, 0.05)
    else:  # following the slope takes far fewer steps than Nelder and Mead's method
        unit, found = 0.5 / np.sqrt(problem.alpha.sum() + 1), []  # the posterior's width in x
        for start in sorted(starts, key=objective)[:3]:
            scale = max(objective(start), -25)
            end = optimize.minimize(
                lambda z, x, scale: np.exp(min(objective(x + unit * z) - scale, 50)),
                0 * start,
                (start, scale),
                method="SLSQP",
                jac="3-point",
                bounds=np.c_[-2 - start, 2 - start] / unit,
                options={"ftol": 1e-14},
            )
            found += [make(start), make(start + unit * end.x)]
    return sorted(found, key=lambda point: np.round(point.theta, 5).tolist())
