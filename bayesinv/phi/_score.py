"""A loss in a form that can be ranked, however close it is to 0, to 2 or to overflow."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

SATURATED = 2 - 1e-6  # above this, a loss whose ceiling is 2 is ranked by its overlap
UNKNOWN_OVERLAP = (
    "the predictions' overlap is too small to be known, so the loss cannot be told from its "
    "ceiling: lower m, or use the Hellinger distance and a logpdf or logpmf that does not underflow"
)


class Score(NamedTuple):
    """A loss, with the overlap 1 − loss/2 if the distance has a ceiling of 2."""

    #: What is ranked: the log loss or, near the ceiling, the log of 1/overlap.
    log: float
    #: The log of the rounding error in exp(log).
    log_error: float
    value: float
    log_loss: float
    #: This is nan if it is too small to be known.
    log_overlap: float
    #: Whether the loss is too near its ceiling to be ranked by its own digits.
    saturated: bool

    def beats(self, other: "Score") -> bool:
        """Whether it is lower by more than rounding can explain."""
        unknown = math.isnan(self.log_overlap) or math.isnan(other.log_overlap)
        if unknown and self.saturated and other.saturated:
            raise ValueError(UNKNOWN_OVERLAP)
        if other.log == np.inf:
            return self.log < np.inf
        return bool(np.logaddexp.reduce([self.log, self.log_error, other.log_error]) < other.log)


def least(scores: Sequence[Score]) -> list[int]:
    """The places of the scores that tie for the least loss."""
    best = min(scores)
    return [i for i, each in enumerate(scores) if each is best or not best.beats(each)]


@np.errstate(all="ignore")
def from_overlap(log_overlap: float, error: float, linear: bool) -> Score:
    """The score of the Hellinger loss 2 − 2 × overlap."""
    log_overlap = min(log_overlap, 0.0)
    return score(np.log(2 * abs(np.expm1(log_overlap))), log_overlap, error, linear)


@np.errstate(all="ignore")
def from_loss(loss: float, error: float, linear: bool) -> Score:
    """The score of a loss that has no ceiling, and that rounding may have left below 0."""
    return score(np.log(max(loss, 0.0)), None, error, linear)


@np.errstate(all="ignore")
def score(
    log_loss: float, log_overlap: float | None, error: float, linear: bool, scale: float = 0.0
) -> Score:
    """Rank a loss whose probabilities, of size exp(scale), each have this relative error.

    A distance that is not `linear` near p = q feels that error only in proportion to √loss.
    """
    log, value = float(log_loss), float(np.exp(log_loss))
    saturated = log_overlap is not None and value > SATURATED
    if log_overlap is None or not saturated:
        # A small overlap is known better by its own sum, and a large one from the loss.
        if log_overlap is None or not log_overlap < np.log(0.5):
            log_overlap = np.log1p(-min(value, 2) / 2)
    elif np.isnan(log_overlap):  # it gets the best rank that it could have
        log, value = -np.log1p(-SATURATED / 2), min(value, 2.0)
    else:
        log, value = -float(log_overlap), float(-2 * np.expm1(log_overlap))
    log_eps = np.log(error + 1e-15 * min(abs(log), 1e8))
    sensitivity = scale if linear else np.logaddexp((log + scale) / 2, log_eps + scale)
    log_error = float(log_eps + np.logaddexp(log, sensitivity))
    return Score(log, log_error, value, float(log_loss), float(log_overlap), saturated)
