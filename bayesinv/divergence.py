"""The δ-divergence, and the coordinates and average that belong to it (Zhu & Rohwer, §2.4, §3)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayesinv._numerics import checks
from bayesinv._numerics.checks import Floats
from bayesinv._numerics.gamma import log_ratio


def delta_divergence(p: ArrayLike, q: ArrayLike, delta: ArrayLike) -> Floats:
    """How wrong q is when the truth is p, in nats (Zhu & Rohwer, Definition 3.1).

    ``D(p, q) = (1 − Σ p^δ q^(1−δ)) / (δ(1 − δ))``, with its limits at the two ends:
    ``KL(p‖q)`` at δ = 1 and ``KL(q‖p)`` at δ = 0.

    p and q have shape (..., k), and delta, between 0 and 1, has shape (...).

    >>> print(delta_divergence([0.5, 0.5, 0], [0.3, 0.3, 0.4], [0, 0.5, 1]).round(4))
    [   inf 0.9016 0.5108]
    """
    p, q = checks.distribution(p, "p"), checks.distribution(q, "q")
    delta = checks.unit_interval(delta, "delta")
    checks.same_outcomes(p=p, q=q)
    checks.batch_shape(p=p.shape[:-1], q=q.shape[:-1], delta=delta.shape)
    return _divergence(p, q, delta[..., None])


@np.errstate(all="ignore")
def _divergence(p: Floats, q: Floats, delta: Floats) -> Floats:
    """The sum of [δp + (1−δ)q − p^δ q^(1−δ)] / (δ(1−δ)): no term is negative, so none cancels."""
    # By duality δ can be kept at or below ½, where dividing by 1 − δ is harmless.
    swap = delta > 0.5
    p, q, delta = np.where(swap, q, p), np.where(swap, p, q), np.where(swap, 1 - delta, delta)
    log = log_ratio(p, q)
    terms = (p - q - q * (log * special.exprel(delta * log))) / (1 - delta)
    # Near p = q that line subtracts equal numbers; this is its power series in ln(p/q).
    series, power, weight = np.zeros_like(log), log, np.zeros_like(delta)
    for order in range(2, 10):
        power, weight = power * log / order, 1 + delta * weight
        series += weight * power
    terms = np.where(abs(log) < 0.05, q * series, terms)
    terms = np.where(q == 0, p / (1 - delta), np.where(p == 0, q / abs(delta), terms))
    result: Floats = terms.sum(axis=-1)
    return result


def delta_coordinates(p: ArrayLike, delta: ArrayLike) -> Floats:
    """``p^δ / δ``, and ln p at δ = 0 (Zhu & Rohwer, equation 2.10).

    ln p is the limit of ``(p^δ − 1) / δ``, so subtract 1/δ to pass smoothly to δ = 0.
    p has shape (..., k), and delta has shape (...).

    >>> print(delta_coordinates([0.36, 0.64], 0.5))
    [1.2 1.6]
    """
    p, delta = checks.distribution(p, "p"), checks.unit_interval(delta, "delta")
    checks.batch_shape(p=p.shape[:-1], delta=delta.shape)
    delta = delta[..., None]
    with np.errstate(all="ignore"):
        return np.where(delta == 0, np.log(p), p**delta / delta)


def delta_average(ps: ArrayLike, delta: ArrayLike, weights: ArrayLike | None = None) -> Floats:
    """The q with the least weighted divergence from the candidates (Zhu & Rohwer, Theorem 3.3).

    ``q ∝ (Σ w p^δ)^(1/δ)``: average in δ-coordinates, map back, normalise. At δ = 0 this is
    the weighted geometric mean.

    ps has shape (..., candidates, k), and delta has shape (...). The weights have shape
    (..., candidates) and sum to 1; they are equal if not given.

    >>> print(delta_average([[0.5, 0.5], [0.1, 0.9]], [0, 1]).round(4))
    [[0.25 0.75]
     [0.3  0.7 ]]
    """
    ps, delta = checks.distribution(ps, "ps"), checks.unit_interval(delta, "delta")
    if ps.ndim < 2 or ps.shape[-2] == 0:
        raise ValueError("ps must hold one or more distributions, with shape (..., candidates, k)")
    size = ps.shape[-2]
    w = np.full(size, 1 / size) if weights is None else checks.distribution(weights, "weights")
    if w.shape[-1] != size:
        raise ValueError(f"ps has {size} candidates, but there are {w.shape[-1]} weights")
    checks.batch_shape(ps=ps.shape[:-2], delta=delta.shape, weights=w.shape[:-1])
    logs = _log_power_mean(ps, w[..., None], delta[..., None])
    top = logs.max(axis=-1, keepdims=True)
    if np.isneginf(top).any():
        raise ValueError(
            "there is no average at delta = 0, because each outcome is impossible under some "
            "candidate in ps; use a delta above 0"
        )
    q: Floats = np.exp(logs - top)
    q /= q.sum(axis=-1, keepdims=True)
    return q


@np.errstate(all="ignore")
def _log_power_mean(ps: Floats, weights: Floats, delta: Floats) -> Floats:
    """ln(Σ w p^δ) / δ over axis −2, up to a constant shared by the outcomes."""
    alive = weights * (ps > 0)
    mass = alive.sum(axis=-2)
    share, logs = alive / mass[..., None, :], np.where(alive > 0, np.log(ps), 0.0)
    scaled = delta[..., None] * logs
    # For small δ every p^δ rounds to 1, so average (p^δ − 1) / δ in its place.
    slope = (share * logs * special.exprel(scaled)).sum(axis=-2)
    step = delta * slope
    near = slope * np.where(abs(step) < 1e-8, 1 - step / 2, np.log1p(step) / step)
    far = special.logsumexp(scaled + np.log(share), axis=-2) / delta
    # Candidates that rule an outcome out cost it a factor mass^(1/δ).
    dead = (weights * (ps == 0)).sum(axis=-2)
    least = np.where(delta > 0, dead.min(axis=-1, keepdims=True), 0.0)
    lost = log_ratio(mass, mass.max(axis=-1, keepdims=True), least - dead)
    penalty = np.where(dead == least, 0.0, np.where(delta > 0, lost / delta, -np.inf))
    return np.where(mass > 0, np.where(step > -0.5, near, far) + penalty, -np.inf)
