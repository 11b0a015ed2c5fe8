"""The sources' formulas as printed, at a precision where they cannot fail."""

import itertools

import mpmath
from mpmath import mp, mpf
from scipy import special

mp.dps = 120
HAIR = mpf(10) ** -45  # the ends of the δ family are approached, not given formulas of their own

# Hutter's distances, as his slides write them.
D = {
    "absolute": lambda p, q: abs(p - q),
    "hellinger": lambda p, q: (p**0.5 - q**0.5) ** 2,
    "squared": lambda p, q: (p - q) ** 2,
    "chi2": lambda p, q: (p - q) ** 2 / q,
    "kl": special.rel_entr,
    "reverse_kl": lambda p, q: special.rel_entr(q, p),
}


def exact(p):
    p = [mpf(float(x)) for x in p]
    return [x / sum(p) for x in p]


def inside(delta):
    return min(max(mpf(float(delta)), HAIR), 1 - HAIR)


def rounded(value):
    return float("inf") if value > 1e35 else float(value)


def divergence(p, q, delta):
    d = inside(delta)
    overlap = sum(x**d * y ** (1 - d) for x, y in zip(exact(p), exact(q), strict=True))
    return rounded((1 - overlap) / (d * (1 - d)))


def log_beta(alpha):
    return sum(map(mpmath.loggamma, alpha)) - mpmath.loggamma(sum(alpha))


def power_moments(alpha, d):
    alpha = [mpf(float(a)) for a in alpha]
    return [mpmath.rf(a, d) / mpmath.rf(sum(alpha), d) for a in alpha]


def estimate(alpha, delta):
    q = [x ** (1 / inside(delta)) for x in power_moments(alpha, inside(delta))]
    return [float(x / sum(q)) for x in q]


def expected_divergence(alpha, q, delta):
    d = inside(delta)
    pairs = zip(power_moments(alpha, d), exact(q), strict=True)
    return rounded((1 - sum(x * y ** (1 - d) for x, y in pairs)) / (d * (1 - d)))


def log_evidence(alpha, counts):
    alpha, counts = [mpf(float(a)) for a in alpha], [mpf(int(c)) for c in counts]
    ways = mpmath.loggamma(sum(counts) + 1) - sum(mpmath.loggamma(c + 1) for c in counts)
    posterior = [a + c for a, c in zip(alpha, counts, strict=True)]
    return float(ways + log_beta(posterior) - log_beta(alpha))


def average(ps, weights, delta):
    d, weights = inside(delta), exact(weights)
    columns = zip(*map(exact, ps), strict=True)
    q = [sum(w * x**d for w, x in zip(weights, c, strict=True)) ** (1 / d) for c in columns]
    return [float(x / sum(q)) for x in q]


def samples(n, outcomes):
    """The counts of every sequence of n draws, with repeats."""
    for sequence in itertools.product(range(outcomes), repeat=n):
        yield [sequence.count(i) for i in range(outcomes)]
