"""Sums and integrals of positive functions, worked in logarithms so that nothing underflows."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy import linalg, special

from bayesinv._numerics.checks import Floats

GAUSS_NODES = 16
SHORT = 64  # a panel of this many whole numbers is summed term by term

# Lobatto's nodes on [0, 1]. They include both ends of a panel, so a kink cannot hide there.
_LOBATTO = np.r_[0, (special.roots_jacobi(7, 1, 1)[0] + 1) / 2, 1]
_DEGREE = len(_LOBATTO) - 1
_MOST_HALVINGS, _MOST_PANELS = 200, 40_000

#: From values of x to the logarithms of some functions there, of shape (functions, len(x)).
LogFunctions = Callable[[Floats], Floats]


@np.errstate(all="ignore")
def log_sum(terms: Floats) -> Floats:
    """ln Σ exp over the last axis; a few times quicker than SciPy's on short rows."""
    if terms.shape[-1] == 1:
        return terms[..., 0]
    top = terms.max(axis=-1, initial=-np.inf)
    shares = terms - top[..., None]
    np.fmax(shares, -100.0, out=shares)  # `exp` is slow where it underflows
    return np.asarray(top + np.log(np.exp(shares, out=shares).sum(axis=-1)))


@np.errstate(all="ignore")
def log_difference(a: Floats, b: Floats) -> Floats:
    """ln |exp a − exp b|."""
    return np.where(a == b, -np.inf, np.maximum(a, b) + np.log(-np.expm1(-abs(a - b))))


@lru_cache(maxsize=1024)
def gauss_rule(length: float) -> tuple[Floats, Floats]:
    """Nodes and weights that sum polynomials over 0, …, length − 1 (Golub and Welsch, 1969)."""
    if length == GAUSS_NODES:  # the nodes must be exactly whole, since 0 and m are among them
        return np.arange(length), np.ones(GAUSS_NODES)
    j = np.arange(1.0, GAUSS_NODES)
    coupling = j / 2 * np.sqrt((length**2 - j**2) / (4 * j**2 - 1))
    nodes, vectors = linalg.eigh_tridiagonal(np.zeros(GAUSS_NODES), coupling)
    return nodes + (length - 1) / 2, length * vectors[0] ** 2


def _weights(places: Floats, means: Floats) -> Floats:
    """The weights at these places in [0, 1] that give Legendre's polynomials these means."""
    polynomials = legvander(2 * places - 1, _DEGREE).swapaxes(-1, -2)
    return np.asarray(np.linalg.solve(polynomials, means))


@lru_cache(maxsize=1024)
def _whole_number_rule(length: float) -> tuple[Floats, Floats]:
    """Whole numbers and weights that sum a smooth function over 0, …, length − 1."""
    if length <= SHORT:
        return np.arange(length), np.ones(int(length))
    nodes, weights = gauss_rule(length)
    means = weights @ legvander(2 * nodes / length - 1, _DEGREE) / length
    whole = np.round((length - 1) * _LOBATTO)
    return whole, length * _weights(whole / length, means)


def _sums(logs: LogFunctions, lo: Floats, hi: Floats) -> Floats:
    """The log sum over each panel lo ≤ x < hi."""
    nodes, weights = zip(*map(_whole_number_rule, hi - lo), strict=True)
    sizes = [len(each) for each in nodes]
    terms = logs(np.repeat(lo, sizes) + np.concatenate(nodes)) + np.log(np.concatenate(weights))
    return np.logaddexp.reduceat(terms, np.cumsum(sizes) - sizes, axis=-1)


def _integrals(logs: LogFunctions, lo: Floats, hi: Floats) -> Floats:
    """The log integral over each panel."""
    lo, hi, width = lo[:, None], hi[:, None], (hi - lo)[:, None]
    # The end nodes lie just inside, since a density may jump or be infinite at an end.
    x = np.clip(lo + width * _LOBATTO, lo + 2 * abs(np.spacing(lo)), hi - 2 * abs(np.spacing(hi)))
    # The weights are those of the nodes as rounded, which matters in a very narrow panel.
    weights = width * _weights((x - lo) / width, np.eye(_DEGREE + 1)[0])
    return log_sum(logs(x.ravel()).reshape(-1, *x.shape) + np.log(weights))


def middles(lo: Floats, hi: Floats, whole: bool) -> Floats:
    return (lo + hi) // 2 if whole else (lo + hi) / 2


def resolution(x: Floats | float) -> Floats:
    """The width of the narrowest panel at x that holds enough floats for its nodes."""
    return np.asarray(128 * abs(np.spacing(x)))


@np.errstate(all="ignore")
def log_totals(
    logs: LogFunctions, lo: Floats, hi: Floats, *, whole: bool, rtol: float, atol: Floats | float
) -> tuple[Floats, Floats]:
    """The log of each function's total over the panels, and the log of any error beyond tolerance.

    The total is an integral, or if `whole` a sum over whole numbers. Each panel is halved until
    its halves agree with it, to within atol or rtol of the total.
    """
    rule = _sums if whole else _integrals
    parts = rule(logs, lo, hi)
    errors = np.full_like(parts, np.inf)
    for _ in range(_MOST_HALVINGS):
        if whole:
            errors[:, hi - lo <= SHORT] = -np.inf
        else:  # a panel that cannot be halved is at worst wholly wrong
            narrow = hi - lo < 2 * resolution(np.maximum(-lo, hi))
            errors[:, narrow] = np.minimum(errors, parts)[:, narrow]
        # Every panel is judged afresh, since an early total can be far too large.
        total = log_sum(parts)
        allowed = np.fmax(total + np.log(rtol + log_rounding(total)), np.log(atol))
        too_large = (errors > allowed[:, None]) | (errors == np.inf)
        unsettled = log_sum(np.where(too_large, errors, -np.inf))
        rough = too_large.any(axis=0) if whole else too_large.any(axis=0) & ~narrow
        if not 0 < rough.sum() < _MOST_PANELS:
            break
        middle = middles(lo[rough], hi[rough], whole)
        starts, stops = np.r_[lo[rough], middle], np.r_[middle, hi[rough]]
        halves = rule(logs, starts, stops)
        change = log_difference(parts[:, rough], np.logaddexp(*np.split(halves, 2, axis=-1)))
        change[np.isposinf(change)] = -np.inf  # an infinite total needs no refining
        lo, hi = np.r_[lo[~rough], starts], np.r_[hi[~rough], stops]
        parts, errors = np.c_[parts[:, ~rough], halves], np.c_[errors[:, ~rough], change, change]
    return total, unsettled


def log_rounding(log: Floats) -> Floats:
    """The relative error that a number has from the rounding of its logarithm."""
    return np.asarray(1e-14 * abs(log))
