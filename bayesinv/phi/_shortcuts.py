"""Which losses have a quicker way than the definition, and how far each way reaches."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bayesinv._model import CountModel, Model
from bayesinv._numerics import checks, counting
from bayesinv._numerics.checks import Floats
from bayesinv.models import Regression
from bayesinv.phi import _gaussian
from bayesinv.phi._multinomial import horizon
from bayesinv.phi._score import Score
from bayesinv.phi._setting import Setting

LONGEST = 10**12


def at(setting: Setting, m: int) -> Callable[[Model], Score | None]:
    """A function that scores a claim at this m, or gives None if there is no shortcut."""
    posterior, distance = setting.posterior, setting.distance
    counts = (
        horizon.scorer(posterior, m, distance, setting.tilde)
        if isinstance(posterior, CountModel)
        else None
    )

    def shortcut(claim: Model) -> Score | None:
        if isinstance(claim, Regression) and isinstance(posterior, Regression):
            return _gaussian.score(claim, posterior, m, distance, setting.tilde)
        if isinstance(claim, Regression) or isinstance(posterior, Regression):
            raise ValueError("the futures do not match: a Regression can meet only a Regression")
        if counts and (isinstance(claim, CountModel) or horizon.is_coin(posterior)):
            return counts(claim)
        if not distance.f_divergence:
            raise ValueError(
                "the squared distance is a sum over sequences, and this model predicts only a "
                "statistic of them: choose another distance"
            )
        return None

    return shortcut


def longest(setting: Setting, claims: Sequence[Model]) -> int:
    """The largest m at which all of these can be scored."""
    if isinstance(posterior := setting.posterior, CountModel):
        return min(horizon.longest(c, posterior, setting.distance, setting.tilde) for c in claims)
    return LONGEST


def check_m(setting: Setting, claims: Sequence[Model], m: ArrayLike, name: str = "m") -> Floats:
    horizons, most = checks.whole_numbers(m, name, least=1), longest(setting, claims)
    if (largest := int(np.max(horizons, initial=0))) > most:
        posterior, reason, remedy = setting.posterior, None, ""
        if isinstance(posterior, CountModel) and not horizon.is_coin(posterior):
            reason = counting.too_many_vectors(largest, posterior._outcomes())
            remedy = ". A Point or Everything reaches furthest, with hellinger or reverse_kl"
        raise ValueError(
            f"{name} is too large: {reason or f'it is {largest:,}'}. "
            f"For this loss it can be at most {most:,}{remedy}"
        )
    return horizons


def check_one_m(setting: Setting, claims: Sequence[Model], m: int, name: str = "m") -> int:
    return int(check_m(setting, claims, checks.whole_number(m, name, least=1), name))
