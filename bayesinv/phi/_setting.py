"""One setting of Definition 1 (data, prior, distance, benchmark), and the losses within it."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesinv._numerics import checks, counting
from bayesinv._numerics.checks import Floats
from bayesinv._numerics.counting import Futures
from bayesinv.dirichlet import Dirichlet, _prior_alpha
from bayesinv.hypotheses import Everything, Hypothesis, Point
from bayesinv.phi._counts import runs as _runs
from bayesinv.phi._counts.averages import f_loss_tilde
from bayesinv.phi._counts.benchmark import Benchmark, close_log_ratio
from bayesinv.phi.distances import DISTANCES, FDivergence, log_sum

LONGEST = 10**6


class Score(NamedTuple):
    """A loss, ranked by a logarithm, which neither underflows nor overflows.

    That is the log of the loss itself, or, where the loss rounds to its ceiling of 2, of
    1/overlap, which rises with it. `log_error` is the log of the rounding error in that number.
    """

    log: float
    log_error: float
    value: float

    def beats(self, other: "Score") -> bool:
        """Whether it is lower by more than rounding can explain."""
        if other.log == np.inf:
            return self.log < np.inf
        return bool(np.logaddexp.reduce([self.log, self.log_error, other.log_error]) < other.log)


def prior_alpha(prior: Dirichlet | None, outcomes: int) -> Floats:
    alpha = np.ones(outcomes) if prior is None else _prior_alpha(prior)
    if alpha.shape != (outcomes,):
        raise ValueError(f"prior must have {outcomes} entries, but has shape {alpha.shape}")
    return alpha


def check_hypothesis(hypothesis: object, outcomes: int) -> Hypothesis:
    if not isinstance(hypothesis, Hypothesis):
        raise ValueError(
            f"a hypothesis is, say, Point(0.5) or Everything(), not {hypothesis!r:.60}"
        )
    if hypothesis._outcomes() not in (None, outcomes):
        raise ValueError(
            f"the hypothesis {hypothesis!r:.80} speaks of {hypothesis._outcomes()} outcomes, "
            f"but here there are {outcomes}"
        )
    return hypothesis


class Problem:
    """The checked arguments that every function of PHI shares."""

    def __init__(
        self, counts: ArrayLike, distance: str | FDivergence, prior: Dirichlet | None, tilde: bool
    ) -> None:
        self.counts = checks.counts(counts)
        if self.counts.ndim > 1 or len(self.counts) < 2:
            raise ValueError("counts must be one list with two or more entries: [heads, tails]")
        self.outcomes = len(self.counts)
        self.prior = prior_alpha(prior, self.outcomes)
        self.alpha = self.prior + self.counts
        if not self.alpha.any():
            raise ValueError("prior and counts are all zeros, so there is no posterior")
        named = isinstance(distance, str) and distance in DISTANCES
        if not (named or isinstance(distance, FDivergence)):
            names = ", ".join(DISTANCES)
            raise ValueError(f"distance must be an FDivergence or one of {names}: {distance!r:.60}")
        tilde = checks.flag(tilde, "tilde")
        if tilde and self.outcomes > 2 and (distance == "absolute" or not named):
            raise ValueError("with tilde=True this distance is for coins only: choose another")
        # A posterior that is certain of θ has nothing to average over.
        self.distance, self.tilde = distance, bool(tilde and np.count_nonzero(self.alpha) > 1)

    def candidates(self, hypotheses: Iterable[Hypothesis]) -> tuple[Hypothesis, ...]:
        """The hypotheses to choose among: one or more, each for this number of outcomes."""
        given = tuple(hypotheses) if isinstance(hypotheses, Iterable) else ()
        if not given:
            raise ValueError("hypotheses must be a list of one or more hypotheses")
        return tuple(check_hypothesis(hypothesis, self.outcomes) for hypothesis in given)

    def longest(self, hypotheses: Iterable[Hypothesis]) -> int:
        """The largest m at which all of these can be scored."""
        kinds = {type(check_hypothesis(hypothesis, self.outcomes)) for hypothesis in hypotheses}
        if self.outcomes > 2:
            low, high = 0, 5000
            while high - low > 1:
                m = (low + high) // 2
                low, high = (low, m) if counting.too_many_vectors(m, self.outcomes) else (m, high)
            return low
        if self.tilde and isinstance(self.distance, FDivergence):
            return 10**5
        return 10**8 if kinds <= {Point, Everything} and not self.tilde else LONGEST

    def check_m(self, m: ArrayLike, hypotheses: Iterable[Hypothesis], name: str = "m") -> int:
        m, longest = checks.whole_number(m, name, least=1), self.longest(hypotheses)
        if m > longest:
            reason = self.outcomes > 2 and counting.too_many_vectors(m, self.outcomes)
            raise ValueError(
                f"{name} is too large: {reason or f'it is {m:,}'}. "
                f"For this loss it can be at most {longest:,}"
            )
        return m


class Horizon:
    """A problem at one m. It keeps the benchmark, so that many hypotheses cost little more."""

    def __init__(self, problem: Problem, m: int) -> None:
        self.problem, self.m = problem, m

    def _benchmark(self, futures: Futures) -> Benchmark:
        problem = self.problem
        return Benchmark(futures, problem.alpha, str(problem.distance), problem.tilde)

    @cached_property
    def _runs(self) -> _runs.Runs | None:
        long_coin = self.problem.outcomes == 2 and self.m > _runs.SHORT
        return _runs.Runs(self.m) if long_coin else None

    @cached_property
    def _kept(self) -> Benchmark | None:
        """The benchmark of all the futures, if they fit in one block."""
        if self._runs:
            return self._benchmark(self._runs.futures)
        blocks = counting.every(self.m, self.problem.outcomes)
        first = next(blocks)
        return None if next(blocks, None) else self._benchmark(first)

    def _blocks(self, hypothesis: Hypothesis) -> Iterator[tuple[Benchmark, Floats, Floats | float]]:
        """Benchmarks with the hypothesis's log predictions, and ln 0 for rows summed elsewhere."""
        problem, kept, runs = self.problem, self._kept, self._runs
        rest: Iterable[Futures] = () if kept else counting.every(self.m, problem.outcomes)
        if kept:
            lp = hypothesis._log_predictive(kept.futures, problem.prior)
            skip: Floats | float = 0.0
            if runs:
                rough = self._rough(hypothesis, lp, kept.lq)
                skip = np.repeat(np.where(rough, -np.inf, 0.0), _runs.NODES)
                rest = runs.count_by_count(rough)
            yield kept, lp, skip
        for futures in rest:
            yield self._benchmark(futures), hypothesis._log_predictive(futures, problem.prior), 0.0

    def _rough(self, hypothesis: Hypothesis, lp: Floats, lq: Floats) -> NDArray[np.bool_]:
        """The runs in which the summand may have a kink."""
        problem = self.problem
        rough = np.zeros(len(lp), dtype=bool)
        custom, absolute = isinstance(problem.distance, FDivergence), problem.distance == "absolute"
        if custom or not hypothesis._in_one_piece() or (absolute and problem.tilde):
            bounded = problem.distance in ("absolute", "hellinger", "kl", "reverse_kl")
            rough = np.maximum(lp, lq) > (-60 if bounded else -np.inf)
        elif absolute:
            crossing = np.diff(lp > lq + 1e-12) | np.diff(lp < lq - 1e-12)
            rough[1:] |= crossing
            rough[:-1] |= crossing
        return np.asarray(rough.reshape(-1, _runs.NODES).any(axis=-1))

    @np.errstate(all="ignore")
    def score(self, hypothesis: Hypothesis) -> Score:
        distance = self.problem.distance
        if isinstance(distance, FDivergence):
            value = max(self._f_loss(distance, hypothesis), 0.0)
            return Score(float(np.log(value)), self._log_error(np.log(value), 0.0), value)
        log, scale = -np.inf, -np.inf
        for benchmark, lp, skip in self._blocks(hypothesis):
            terms = benchmark.log_terms(lp, self._close_ratio(hypothesis, benchmark.futures))
            log = float(np.logaddexp(log, log_sum(np.where(skip < 0, -np.inf, terms))))
            if distance == "squared":
                scale = max(scale, (2 * benchmark.lq - benchmark.futures.log_sequences).max())
        value = float(np.exp(log))
        if distance in ("absolute", "hellinger") and value > 2 - 1e-6:
            value = min(value, 2.0)
            if distance == "hellinger" or not self.problem.tilde:
                parts = [b.log_overlap(lp + skip) for b, lp, skip in self._blocks(hypothesis)]
                log = -float(log_sum(np.array(parts)))
        return Score(float(log), self._log_error(log, scale if distance == "squared" else 0), value)

    def _log_error(self, log: float, scale: float) -> float:
        """What a relative error ε in each probability can do to a loss of this size."""
        problem = self.problem
        log_eps = np.log(4e-15 * (10 + np.sqrt(self.m)) + 1e-15 * min(abs(log), 1e8))
        if problem.tilde and isinstance(problem.distance, FDivergence):
            return float(np.logaddexp(np.log(1e-13), log + np.log(1e-9)))
        # A distance that is quadratic near p = q feels ε only in proportion to √loss.
        linear = problem.tilde or problem.distance not in DISTANCES[1:]
        first = scale if linear else np.logaddexp((log + scale) / 2, log_eps + scale)
        return float(log_eps + np.logaddexp(log, first))

    def _close_ratio(self, hypothesis: Hypothesis, futures: Futures) -> Floats | None:
        """The squared loss is promised to seven digits however small, which needs this care."""
        problem = self.problem
        if problem.distance != "squared" or problem.alpha.min() < 1000 * self.m:
            return None
        prior = [Fraction(a) for a in problem.prior]
        posterior = [a + Fraction(c) for a, c in zip(prior, problem.counts, strict=True)]
        if isinstance(hypothesis, Everything) and problem.prior.all():
            return close_log_ratio(futures, prior, False, posterior)
        if isinstance(hypothesis, Point):
            theta = hypothesis.theta
            exact = theta if isinstance(theta, tuple) else (theta, 1 - Fraction(theta))
            if all(exact):
                return close_log_ratio(futures, [Fraction(x) for x in exact], True, posterior)
        return None

    def _f_loss(self, f: FDivergence, hypothesis: Hypothesis) -> float:
        problem = self.problem
        if problem.tilde:
            futures = counting.coin(np.arange(self.m + 1.0), self.m)
            lp = hypothesis._log_predictive(futures, problem.prior)
            return f_loss_tilde(f, futures, problem.alpha, lp)
        return sum(
            float(f._terms(lp + skip, benchmark.lq + skip) @ np.exp(benchmark.futures.log_weights))
            for benchmark, lp, skip in self._blocks(hypothesis)
        )

    @np.errstate(all="ignore")
    def log_losses(self, thetas: Floats) -> Floats:
        """The log loss of many points of a coin at once: a little less exact than `score`."""
        problem, kept = self.problem, self._kept
        kinked = problem.distance == "absolute" and self._runs
        if kinked or not kept or isinstance(problem.distance, FDivergence):
            return np.array([self.score(Point(theta)).log for theta in thetas])
        futures, logs = kept.futures, []
        for part in np.array_split(thetas, 1 + len(thetas) * len(kept.lq) // counting.BLOCK):
            log_p = np.maximum(np.stack([np.log(part), np.log1p(-part)], axis=-1), -1e200)
            lp = futures.log_sequences + log_p @ futures.counts.T
            logs.append(log_sum(kept.log_terms(np.where(lp < -1e100, -np.inf, lp))))
        return np.concatenate(logs)
