"""Hypotheses that share their first moments with the posterior (Hutter, Theorem 10).

When data are plentiful and the future is short, such a fit has a tiny loss whatever the distance,
so none of these functions takes a distance or a horizon. The prior is uniform unless given.
"""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, optimize, special

from bayesinv._numerics import checks
from bayesinv._numerics.checks import Floats
from bayesinv.dirichlet import Dirichlet
from bayesinv.hypotheses import Interval, Point, Points
from bayesinv.phi._setting import Problem

__all__ = ["fit_equal_points", "fit_interval", "fit_point", "fit_weighted_points"]

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)
_EDGE = 30.0  # an end this far from the mean, in log-odds, counts as the edge of [0, 1]


def fit_point(counts: ArrayLike, *, prior: Dirichlet | None = None) -> Point:
    """The point that fits one moment: the posterior mean, of a coin or a die.

    >>> from bayesinv.phi import moments
    >>> moments.fit_point([2, 0])
    Point(theta=0.75)
    """
    alpha = Problem(counts, "hellinger", prior, False).alpha
    mean = alpha / alpha.sum()
    return Point(mean[0] if len(mean) == 2 else mean)


def fit_interval(counts: ArrayLike, *, prior: Dirichlet | None = None) -> Interval:
    """The interval that fits two moments of a coin: the posterior's mean and variance.

    Under the uniform prior it is ``mean ± √(3 × variance)``. An `Interval` spreads θ as the prior
    does, so under any other prior the ends are solved for, and `loss` needs that same prior.
    Raises ValueError if the interval would have to leave [0, 1].

    >>> from bayesinv.phi import moments
    >>> fit = moments.fit_interval([18, 27])
    >>> round(fit.lo, 4), round(fit.hi, 4)
    (0.2816, 0.5269)
    """
    a, b, prior_ab = _coin(counts, prior)
    if not prior_ab.all():
        raise ValueError("an interval restricts the prior, so every entry of prior must be above 0")
    if [a, b] == prior_ab.tolist():
        return Interval(0, 1)
    mean, variance = a / (a + b), _central_moments(a, b, 2)[2]
    if (prior_ab != 1).any():
        return _restricted_fit(prior_ab, mean, variance)
    lo, hi = mean - math.sqrt(3 * variance), mean + math.sqrt(3 * variance)
    if 3 * variance > min(mean, 1 - mean) ** 2:
        raise _outside(f"the interval [{lo:.3g}, {hi:.3g}]")
    return Interval(max(lo, 0), min(hi, 1))


def fit_equal_points(counts: ArrayLike, size: int, *, prior: Dirichlet | None = None) -> Points:
    """So many points of equal weight, at most 20, that fit `size` moments of a coin.

    They are the roots of one polynomial. Raises ValueError if the roots are complex, as they
    usually are from four points on, or if they leave [0, 1].

    >>> from bayesinv.phi import moments
    >>> [round(theta, 4) for theta in moments.fit_equal_points([18, 27], 2).thetas]
    [0.3334, 0.4751]
    """
    (a, b, _), size = _coin(counts, prior), _size(size, most=20)
    mean, central = a / (a + b), _central_moments(a, b, size)
    if size == 1 or not a * b:
        return Points([float(mean)] * size)
    # Roughly the standard deviation: in this unit, real roots are near 1 whatever the counts.
    unit = Fraction(math.isqrt(math.prod(central[2].as_integer_ratio())), central[2].denominator)
    sums = [size * moment / unit**j for j, moment in enumerate(central)]
    terms = [Fraction(1)]
    for k in range(1, size + 1):  # Newton's identities, from power sums to coefficients
        terms.append(-sum(terms[k - j] * sums[j] for j in range(1, k + 1)) / Fraction(k))
    too_large = max(map(abs, terms)) > (1 + 2 * size) ** size  # for real roots, or for a float
    if too_large or abs((roots := np.roots(np.array(terms, dtype=float))).imag).max() > 1e-7:
        raise ValueError(
            f"no {size} points of equal weight fit {size} moments here, because the equations "
            "have complex roots: use fewer points, or fit_weighted_points"
        )
    steps = float(unit) * np.sort(roots.real)
    if max(-steps[0] / mean, steps[-1] / (1 - mean)) > 1 + 1e-12:
        raise _outside(f"points from {mean + steps[0]:.3g} to {mean + steps[-1]:.3g}")
    return Points(np.clip(float(mean) + steps, 0, 1))


def fit_weighted_points(counts: ArrayLike, size: int, *, prior: Dirichlet | None = None) -> Points:
    """So many points with free weights, at most 100, that fit ``2 × size − 1`` moments of a coin.

    This is the posterior's Gauss quadrature rule, by Golub and Welsch's method. It always exists.

    >>> from bayesinv.phi import moments
    >>> fit = moments.fit_weighted_points([18, 27], 2)
    >>> [round(x, 4) for x in fit.thetas], [round(x, 4) for x in fit.weights]
    ([0.3372, 0.4791], [0.5275, 0.4725])
    """
    (a, b, _), size = _coin(counts, prior), _size(size, most=100)
    mean, total = a / (a + b), a + b
    if size == 1 or not a * b:
        return Points([float(mean)] * size)
    # The three-term recurrence of the polynomials that are orthogonal under Beta(a, b).
    centres, links, odd = [0.0], [], mean
    for j in range(1, size):
        even = j * (b + j - 1) / ((total + 2 * j - 2) * (total + 2 * j - 1))
        links.append(math.sqrt(odd * even))
        odd = (a + j) * (total + j - 1) / ((total + 2 * j - 1) * (total + 2 * j))
        centres.append(float(even + odd - mean))  # from the mean, or large counts blur the weights
    steps, vectors = linalg.eigh_tridiagonal(centres, links)
    return Points(np.clip(float(mean) + steps, 0, 1), vectors[0] ** 2)


def _coin(counts: ArrayLike, prior: Dirichlet | None) -> tuple[Fraction, Fraction, Floats]:
    """The posterior's two parameters, as fractions so that no moment cancels, and the prior's."""
    problem = Problem(counts, "hellinger", prior, False)
    if problem.outcomes != 2:
        raise ValueError(f"this fit is for coins, but counts has {problem.outcomes} entries")
    a, b = (
        Fraction(x) + Fraction(c) for x, c in zip(problem.prior.alpha, problem.counts, strict=True)
    )
    return a, b, problem.prior.alpha


def _size(size: int, most: int) -> int:
    size = checks.whole_number(size, "size", least=1)
    if size > most:
        raise ValueError(f"size can be at most {most} for this fit, but got {size:,}")
    return size


def _outside(what: str) -> ValueError:
    return ValueError(f"the fit needs {what}, and so leaves [0, 1]: use fit_weighted_points")


def _central_moments(a: Fraction, b: Fraction, order: int) -> list[Fraction]:
    """E[(θ − mean)^k] under Beta(a, b), for k = 0, …, order."""
    mean, central = a / (a + b), [Fraction(1), Fraction(0)]
    for k in range(1, order):
        lower = mean * (1 - mean) * central[k - 1] + (1 - 2 * mean) * central[k]
        central.append(k * lower / (a + b + k))
    return central


def _restricted_fit(prior: Floats, mean: Fraction, variance: Fraction) -> Interval:
    """The interval on which a Beta prior has this mean and variance.

    The intervals with the right mean are nested, and their variance grows with their width. So
    one root-finder balances the two sides, and another widens them. An end lies at
    ``unit × sinh(reach)`` from the mean in log-odds, which resolves a posterior of any width.
    """
    shares = [float(1 - mean), float(mean)]  # side 0 runs down from the mean, and side 1 up
    sd = math.sqrt(variance / (mean * (1 - mean)) ** 2)
    unit = min(sd, 1.0)
    limit = math.asinh(_EDGE / unit)

    def integrals(side: int, reach: float) -> Floats:
        """The prior's integrals of 1, |z| and z² on one side, with z in standard deviations."""
        s = reach * (np.arange(64)[:, None] + (_NODES + 1) / 2) / 64
        w, share = unit * np.sinh(s), shares[side]
        log_density = prior[1 - side] * w - prior.sum() * np.log1p(share * np.expm1(w))
        mass = np.exp(np.minimum(log_density, 300)) * np.cosh(s) * _WEIGHTS * reach
        z = np.expm1(w) / (1 + share * np.expm1(w)) / sd
        return np.array([mass.sum(), (mass * z).sum(), (mass * z**2).sum()])

    pulls = [integrals(side, limit)[1] for side in (0, 1)]
    weak = int(np.argmin(pulls))

    def balance(reach: float) -> float:
        pull = min(integrals(weak, reach)[1], pulls[1 - weak])

        def tilt(other: float) -> float:
            return float(1 - 2 * pull / (pull + integrals(1 - weak, other)[1]))

        return float(optimize.brentq(tilt, 0, limit, xtol=1e-14, maxiter=500)) if pull else 0.0

    def excess(reach: float) -> float:
        mass, _, spread = integrals(weak, reach) + integrals(1 - weak, balance(reach))
        return float(spread / mass - 1) if mass else -1.0

    widest = excess(limit)
    if widest < -1e-6:
        raise _outside("a wider interval than this prior has room for")
    reach = optimize.brentq(excess, 0, limit, xtol=1e-14, maxiter=500) if widest > 0 else limit
    down, up = (balance(reach), reach) if weak else (reach, balance(reach))
    centre = math.log(shares[1]) - math.log(shares[0])
    return Interval(*special.expit(centre + unit * np.sinh([-down, up])))
