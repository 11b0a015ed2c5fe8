"""The arguments that PHI's functions share, checked."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayesinv._model import CountModel, Model
from bayesinv._numerics import checks
from bayesinv.dirichlet import Dirichlet, _prior_alpha
from bayesinv.hypotheses import Everything, Hypothesis
from bayesinv.phi.distances import Distance, named


class Setting:
    """Data, a prior, a distance and a benchmark: all of Definition 1 but Θ and m."""

    def __init__(
        self, counts: Any, distance: str | Distance, prior: Model | None, tilde: bool
    ) -> None:
        self.distance, self.tilde = named(distance), checks.flag(tilde, "tilde")
        if prior is None or isinstance(prior, Dirichlet):
            counts = self.counts = checks.counts(counts)
            if counts.ndim > 1 or len(counts) < 2:
                raise ValueError("counts must be one list with two or more entries: [heads, tails]")
            prior = dirichlet_prior(prior, len(counts))
            if not (alpha := prior.alpha + counts).any():
                raise ValueError("prior and counts are all zeros, so there is no posterior")
            # A posterior that is certain of θ has nothing to average over.
            self.tilde &= bool(np.count_nonzero(alpha) > 1)
        elif not isinstance(prior, Model):
            raise ValueError(
                "prior must be a Dirichlet, such as Dirichlet([1, 1]), or an instance of another "
                f"subclass of models.Model, not {prior!r:.60}"
            )
        before = _state(prior)
        self.prior, self.posterior = prior, prior.update(counts)
        if self.posterior is prior and _state(prior) != before:
            raise ValueError(
                f"{type(prior).__name__}.update changed the prior itself: return a new model"
            )
        if not isinstance(self.posterior, Model):
            raise ValueError(
                f"{type(prior).__name__}.update must return a new model, not {self.posterior!r:.60}"
            )

    def claim(self, hypothesis: Hypothesis | Model) -> Model:
        """The model with which the hypothesis predicts."""
        if isinstance(hypothesis, Everything):
            return self.prior
        claim = hypothesis if isinstance(hypothesis, Model) else self.prior.given(a_set(hypothesis))
        if not isinstance(claim, Model):
            raise ValueError(
                f"{type(self.prior).__name__}.given must return a model, not {claim!r:.60}"
            )
        if isinstance(claim, CountModel) and isinstance(self.posterior, CountModel):
            checks.speaks_of(hypothesis, claim._outcomes(), self.posterior._outcomes())
        return claim


class Problem(Setting):
    """The setting of a function that works only with a Dirichlet prior."""

    prior: Dirichlet
    posterior: Dirichlet

    def __init__(
        self, counts: ArrayLike, distance: str | Distance, prior: Dirichlet | None, tilde: bool
    ) -> None:
        if prior is not None:
            _prior_alpha(prior)
        super().__init__(counts, distance, prior, tilde)
        self.alpha, self.outcomes = self.posterior.alpha, len(self.counts)

    def sets(self, hypotheses: Iterable[Hypothesis]) -> tuple[Hypothesis, ...]:
        for hypothesis in (given := one_or_more(hypotheses)):
            a_set(hypothesis)._check_outcomes(self.outcomes)
        return given


def _state(model: Model) -> list[Any]:
    return [x.tobytes() if isinstance(x, np.ndarray) else x for x in vars(model).values()]


def dirichlet_prior(prior: Dirichlet | None, outcomes: int) -> Dirichlet:
    prior = Dirichlet(np.ones(outcomes)) if prior is None else prior
    if _prior_alpha(prior).shape != (outcomes,):
        raise ValueError(f"prior must have {outcomes} entries, but has shape {prior.alpha.shape}")
    return prior


def a_set(hypothesis: object) -> Hypothesis:
    if not isinstance(hypothesis, Hypothesis):
        message = f"a hypothesis is, say, Point(0.5) or Everything(), not {hypothesis!r:.60}"
        if isinstance(hypothesis, Model):
            message += ". Only loss, identify and switch take a model"
        raise ValueError(message)
    return hypothesis


def one_or_more(hypotheses: Iterable[Any]) -> tuple[Any, ...]:
    if not (given := tuple(hypotheses) if isinstance(hypotheses, Iterable) else ()):
        raise ValueError("hypotheses must be a list of one or more hypotheses")
    return given
