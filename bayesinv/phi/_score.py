"""A loss in a form that can be ranked, however close it is to 0, to 2 or to overflow."""

from typing import NamedTuple

import numpy as np

SATURATED = 2 - 1e-6  # above this, a loss whose ceiling is 2 is ranked by its overlap


class Score(NamedTuple):
    """A loss, ranked by `log`: that of the loss itself, or near the ceiling that of 1/overlap.

    `log_error` is the log of the rounding error in the number that is ranked.
    """

    log: float
    log_error: float
    value: float
    log_loss: float
    log_overlap: float

    def beats(self, other: "Score") -> bool:
        """Whether it is lower by more than rounding can explain."""
        if other.log == np.inf:
            return self.log < np.inf
        return bool(np.logaddexp.reduce([self.log, self.log_error, other.log_error]) < other.log)


@np.errstate(all="ignore")
def score(
    log_loss: float, log_overlap: float | None, error: float, linear: bool, scale: float = 0.0
) -> Score:
    """Rank a loss whose probabilities, of size exp(scale), each have this relative error.

    A distance that is not `linear` near p = q feels that error only in proportion to √loss.
    """
    log, value = float(log_loss), float(np.exp(log_loss))
    if log_overlap is not None and value > SATURATED:
        log, value = -float(log_overlap), float(-2 * np.expm1(log_overlap))
    elif log_overlap is None or value < 1:
        log_overlap = np.log1p(-min(value, 2) / 2)
    log_eps = np.log(error + 1e-15 * min(abs(log), 1e8))
    first = scale if linear else np.logaddexp((log + scale) / 2, log_eps + scale)
    log_error = float(log_eps + np.logaddexp(log, first))
    return Score(log, log_error, value, float(log_loss), float(log_overlap))
