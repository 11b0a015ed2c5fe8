"""Ratios of Gamma functions, arranged so that large terms cancel on paper and not in floats.

A difference of two `gammaln` values loses a digit for every factor of ten in its arguments.
Each function here is such a difference, with the leading terms of Stirling's series taken out.
"""

from collections.abc import Sequence
from math import comb

import numpy as np
from numpy.polynomial import polynomial
from scipy import special

from bayesinv._numerics.checks import Floats

_LARGE = 16  # from here on, the series below are good to the last digit
_BERNOULLI = special.bernoulli(14)
_STIRLING = [_BERNOULLI[n] / (n * (n - 1)) for n in range(2, 14, 2)]
_ODD = [1 / n for n in range(3, 19, 2)]


def _shift_series() -> Floats:
    """Entry (n, j) multiplies δ^j / x^n in the series of `gamma_shift`: see DLMF 5.11.8."""
    table = np.zeros((13, 12))
    for n in range(1, 13):
        bernoulli = [0.0] + [comb(n + 1, j) * _BERNOULLI[n + 1 - j] for j in range(1, n + 2)]
        quotient = polynomial.polydiv(bernoulli, [0, 1, -1])[0]
        table[n, : len(quotient)] = (-1) ** (n + 1) * quotient / (n * (n + 1))
    return table


_SHIFT = _shift_series()


def _horner(x: Floats, coefficients: Sequence[float]) -> Floats:
    """A polynomial, in place: on a long sum, allocating arrays costs more than the arithmetic."""
    result = np.full_like(x, coefficients[-1], dtype=float)
    for coefficient in coefficients[-2::-1]:
        result *= x
        result += coefficient
    return result


def log_ratio(x: Floats, y: Floats, difference: Floats | None = None) -> Floats:
    """ln(x / y). Pass x − y if you know it better than the subtraction would."""
    with np.errstate(all="ignore"):
        step = (x - y if difference is None else difference) / y
        return np.where(abs(step) < 0.5, np.log1p(step), np.log(x) - np.log(y))


@np.errstate(all="ignore")
def stirling_error(x: Floats) -> Floats:
    """ln Γ(x) − (x − ½) ln x + x − ½ ln 2π, for x > 0."""
    x = np.asarray(x)
    result = np.asarray(_horner(1 / (x * x), _STIRLING) / x)
    small = x[x < _LARGE]
    stirling = (small + 0.5) * np.log(small) - small + np.log(2 * np.pi) / 2
    result[x < _LARGE] = special.gammaln(small + 1) - stirling
    return result


@np.errstate(all="ignore")
def deviance(x: Floats, mean: Floats, difference: Floats | None = None) -> Floats:
    """x ln(x / mean) + mean − x, which is never negative (Loader, 2000)."""
    difference = x - mean if difference is None else difference
    v = difference / (x + mean)
    # Near x = mean the plain form subtracts two equal numbers; this is its series in v.
    near = v * (difference + 2 * x * (square := v * v) * _horner(square, _ODD))
    log = np.log(x / mean)
    if not np.isfinite(log).all():
        log = np.where(np.isfinite(log), log, np.log(x) - np.log(mean))
    return np.where(abs(v) < 0.1, near, np.where(x > 0, x * log - difference, mean))


def _log_slope(x: Floats, step: Floats | float) -> Floats:
    """[ln(x + step) − ln x] / step, which is 1/x at step 0."""
    u = step / x
    return np.where(abs(u) < 1e-8, (1 - u / 2) / x, log_ratio(x + step, x, np.asarray(step)) / step)


@np.errstate(all="ignore")
def gamma_shift(x: Floats, delta: Floats | float) -> Floats:
    """H(x, δ) = [ln Γ(x + δ) − ln Γ(x) − δ ln x] / (δ(1 − δ)), for x > 0 and 0 ≤ δ ≤ 1.

    H(x, 0) is Ψ(x) − ln x. For large x it is close to −1/(2x), whatever δ.
    """
    coefficients = polynomial.polyval(delta, _SHIFT.T)
    x, delta = np.broadcast_arrays(x, delta)
    small = x < _LARGE
    result = np.asarray(polynomial.polyval(1 / (x + _LARGE * small), coefficients, tensor=False))
    flat, places = result.reshape(-1), np.flatnonzero(small)
    for start in range(0, len(places), 4096):  # in blocks, since each entry needs 16 rungs
        # Γ(x + 1) = x Γ(x) brings the series down from x + 16, a rung at a time.
        block = places[start : start + 4096]
        rungs, d = x.flat[block][:, None] + np.arange(_LARGE), delta.flat[block][:, None]
        whole = _log_slope(rungs, 1.0)
        from_zero = (_log_slope(rungs, d) - whole) / (1 - d)
        from_one = (whole - _log_slope(rungs + 1, d - 1)) / d
        flat[block] -= np.where(d <= 0.5, from_zero, from_one).sum(axis=-1)
    return np.maximum(flat.reshape(x.shape), -np.finfo(float).max)


@np.errstate(all="ignore")
def log_rising_excess(a: Floats, t: Floats) -> Floats:
    """ln Γ(a + t) − ln Γ(a) − t ln a: how far the rising factorial outgrows the power."""
    remainder = stirling_error(a + t) - stirling_error(a)
    excess = deviance(a + t, a, t) - log_ratio(a + t, a, t) / 2 + remainder
    return np.where((t == 0) | (t == 1), 0.0, excess)


@np.errstate(all="ignore")
def log_gamma_curvature(low: Floats, step: Floats) -> Floats:
    """ln Γ(low) − 2 ln Γ(low + step) + ln Γ(low + 2 step); infinite where low ≤ 0."""
    middle, high = low + step, low + 2 * step
    u = step / middle
    down, up = log_ratio(low, middle, -step), np.log1p(u)
    both = np.where(u < 0.5, np.log1p(-u * u), down + up)
    remainder = stirling_error(low) - 2 * stirling_error(middle) + stirling_error(high)
    curvature = (middle - 0.5) * both + step * (up - down) + remainder
    return np.where(step == 0, 0.0, np.where(low > 0, curvature, np.inf))
