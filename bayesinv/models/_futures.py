"""Sum, or integrate, over every future that either of two predictions allows.

Panels are laid around each peak, and in doubling steps along each tail. Both predictions are
summed beside the terms, and must come to 1: that shows that no peak was missed.
"""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bayesinv._numerics import progress
from bayesinv._numerics.checks import Floats
from bayesinv._numerics.quadrature import SHORT, log_sum, log_totals
from bayesinv.models._predictions import COUNT, DENSITY, Prediction, check_match

#: From ln p and ln q, of shapes (futures, 1) and (futures, parts), to the logs of the terms.
Terms = Callable[[Floats, Floats], Floats]

_UNDERFLOW = -745.0
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)


class Sums(NamedTuple):
    log_loss: float
    log_overlap: float
    #: The relative error in each probability.
    error: float


def sum_over_futures(
    terms: Terms, overlap: Terms | None, p: Prediction, q: Prediction, apart: bool
) -> Sums:
    """Σₓ terms(p(x), q(x)) and Σₓ overlap. With `apart`, the average of that over q's parts."""
    check_match(p, q)
    summand = _Summand(terms, overlap, p, q, apart)
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # SciPy complains of the far tails
        for thorough in (False, True):
            totals, noise = summand.totals(thorough)
            if (miss := abs(totals[:2]).max()) < 1e-9 + noise:
                break
    for name, log in zip(("hypothesis", "posterior"), totals, strict=False):
        if not abs(log) < 1e-6 + min(noise, 1e-5):
            raise ValueError(
                f"the {name}'s prediction must sum to 1, but sums to {np.exp(log):.9g}: check its "
                "formula, and that a discrete one is on whole numbers. If it has a very narrow "
                "peak, give its distribution a _cdf method; if its counts pass 10⁹, lower m"
            )
    log_loss, log_overlap, log_guess = totals[2:]
    if not overlap and log_guess > max(log_loss - 13, -700):
        if summand.underflows() and log_loss < 700:
            raise ValueError(
                "this distance needs a chance so small that the distribution's logpdf or logpmf "
                "rounds it to 0: give it one that does not, or use the Hellinger distance"
            )
        log_loss = np.inf
    return Sums(log_loss, log_overlap, 2e-13 + 4 * miss + noise + 1e-11 * (p.kind == DENSITY))


class _Summand:
    """Five functions of x: p, q, the terms, the overlap, and the terms that rest on a guess."""

    def __init__(
        self, terms: Terms, overlap: Terms | None, p: Prediction, q: Prediction, apart: bool
    ) -> None:
        self.terms, self.overlap, self.p, self.q, self.apart = terms, overlap, p, q, apart
        self.whole = p.kind != DENSITY
        self.faintest: list[Any] = [0.0, 0.0]  # the least finite ln p, and ln q for each part
        self.vanishes: list[Any] = [False, False]
        self.weights = q.log_weights if apart else np.zeros(1)
        self.lo, self.hi = min(p.ends.min(), q.ends.min()), max(p.ends.max(), q.ends.max())

    def underflows(self) -> bool:
        """Whether a chance fell to the least that a float can hold, and then to 0."""
        pairs = zip(self.vanishes, self.faintest, strict=True)
        return any(np.any(gone & (abs(least + 700) < 60)) for gone, least in pairs)

    def _logs(self, x: Floats) -> tuple[Floats, Floats]:
        return self.p.log(x)[:, None], self.q.log_parts(x) if self.apart else self.q.log(x)[:, None]

    def _rows(self, lp: Floats, lq: Floats, x: Floats) -> Floats:
        guess, logs = np.zeros(lq.shape, dtype=bool), [lp, lq]
        for i, side in enumerate(() if self.overlap else (self.p, self.q)):
            if side.kind in (COUNT, DENSITY) and side.atoms is None:
                # Within its support, −inf is a true zero or an underflow. Later we learn which.
                lo, hi = side.ends if i and self.apart else (side.ends.min(), side.ends.max())
                lost = (logs[i] == -np.inf) & (lo <= x[:, None]) & (x[:, None] <= hi)
                least = np.where(logs[i] > -np.inf, logs[i], 0.0).min(axis=0)
                self.faintest[i] = np.minimum(self.faintest[i], least)
                self.vanishes[i] |= lost.any(axis=0)
                logs[i] = np.where(lost, np.minimum(logs[1 - i] - 1, _UNDERFLOW), logs[i])
                if lost.any():
                    guess |= lost & (self.terms(lp, lq) == np.inf)
        terms = self.terms(*logs)
        overlap = self.overlap(lp, lq) if self.overlap else np.full_like(lp, -np.inf)
        rows = lq, terms, overlap, np.where(guess, terms, -np.inf)
        weights = np.where(self.weights > -np.inf, self.weights, np.nan)
        return np.array([lp[:, 0], *(log_sum(np.fmax(row + weights, -np.inf)) for row in rows)])

    def __call__(self, x: Floats) -> Floats:
        size = len(x) * max(len(self.p.log_weights), len(self.q.log_weights))
        blocks = np.array_split(x, min(len(x), 1 + size // 2**16))
        return np.hstack(
            [self._rows(*self._logs(b), b) for b in progress.steps(blocks, "block", len(blocks))]
        )

    def totals(self, thorough: bool) -> tuple[Floats, float]:
        """The log of each function's total, and how much rounding to expect in SciPy's values."""
        p, q, whole = self.p, self.q, self.whole
        if p.atoms is not None and q.atoms is not None:
            return log_sum(self(np.union1d(p.atoms, q.atoms))), 0.0
        if whole and ({p.kind, q.kind} != {COUNT} or self.hi - self.lo < 2048):
            return log_sum(self(np.arange(self.lo, self.hi + 1))), 2e-15 * (self.hi - self.lo)
        marks = [_landmarks(side, thorough) for side in (p, q)]
        edges = np.unique(np.clip(np.r_[*marks, *p.ends, *q.ends], self.lo, self.hi))
        edges = (np.floor(edges) if whole else edges)[np.isfinite(edges)]
        span = max(np.ptp(edges), abs(edges).max() * 1e-12, whole * SHORT)
        noise = 2e-14 * float(abs(np.r_[*marks]).max()) * whole
        tails = []  # each runs from an origin, in a direction, from one distance to another
        for sign, end, origin in ((-1, self.lo, edges[0]), (1, self.hi, edges[-1])):
            if np.isinf(end):
                far = 2.0**12 * max(2.0**20, span) if whole else 1e100 * span
                tails.append((origin, sign, span / 8, far))
        starts = {(side.ends.min(), 1): own for side, own in zip((p, q), marks, strict=True)}
        starts |= {(side.ends.max(), -1): own for side, own in zip((p, q), marks, strict=True)}
        for (end, sign), own in starts.items():
            if not whole and np.isfinite(end):  # a density may be infinite there
                room = abs(own - end).max()
                near = max(
                    min(abs(end) / 2**30, room / 2**24), 1e-200 * room, 8 * abs(np.spacing(end))
                )
                tails.append((end, sign, room / 2, 2 ** np.floor(np.log2(near))))
        followed = [self._follow(*tail) for tail in tails]
        edges = np.concatenate([edges, *(mesh for mesh, _, _ in followed)])
        edges = np.unique(np.r_[edges, edges.max() + 1] if whole else edges)
        lo, hi = edges[:-1], edges[1:]
        for _, (start, stop), _ in followed:
            outside = (hi <= start) | (stop <= lo)
            lo, hi = lo[outside], hi[outside]
        floors = np.array([-np.inf, -np.inf, -45, -np.inf, -25])
        totals, errors = log_totals(self, lo, hi, whole, floors, 1e-11 + noise / 100)
        totals = log_sum(np.transpose([totals, *(rest for _, _, rest in followed)]))
        if (
            totals[2] < 700
            and errors[2] > max(totals[2] - 13, -30)
            and abs(totals[:2]).max() < 1e-6
        ):
            raise ValueError("the predictions are too jagged to sum: return an array of classes")
        return totals, noise

    def _follow(
        self, origin: float, sign: int, first: float, last: float
    ) -> tuple[Floats, Floats, Floats]:
        """Edges along a tail, as far as it matters; the stretch left over; and its totals."""
        count = int(abs(np.log2(last / first))) + 3
        distances = np.geomspace(first, last, count)
        distances = np.ceil(distances) if self.whole else distances
        probes = np.unique(np.r_[np.geomspace(1, count, 24).round().astype(int) - 1, count - 2])
        heights = self(origin + sign * distances[probes]) + np.log(distances[probes])
        matters = np.r_[0, np.flatnonzero((heights > -50).any(axis=0))].max()
        if matters < len(probes) - 1:
            mesh = origin + sign * distances[: probes[matters + 1] + 1]
            return mesh, np.array([np.inf, np.inf]), np.full(5, -np.inf)
        # Beyond the reach of a float, each prediction goes on as a power of the distance.
        x = origin + sign * distances[-2:]
        reached = abs(x - origin)
        step = np.log(reached[1] / reached[0])
        widths = 2.0 ** np.arange(-2, 18)[:, None]
        beyond = (widths * (_NODES + 3) / 2 - widths[0]).reshape(-1, 1)
        known = self._logs(x)
        lp, lq = (np.fmax(b + (b - a) * beyond, -np.inf) for a, b in known)
        lengths = np.log(abs(step) * reached[1] * widths * _WEIGHTS / 2).ravel()
        rows = self._rows(lp, lq, np.full(len(lp), x[1])) + lengths + step * beyond[:, 0]
        rest, no_power = log_sum(rows), any((abs(b - a) > 1000).any() for a, b in known)
        rising = heights[2, -1] > max(heights[2, -2] - 1e-5, -50)
        if not self.overlap and (rows[2, -1] > -30 or (rising and no_power)):
            rest[2] = np.inf  # the terms do not die away
        stretch = np.sort([x[1], origin if last < first else sign * np.inf])
        return origin + sign * distances, stretch, rest


def _landmarks(side: Prediction, thorough: bool) -> Floats:
    """Values of x on and around every peak, no closer together than they need be."""
    if side.atoms is not None:
        return np.append(side.atoms, side.atoms + 1)
    found = [_peaks(side, thorough)] if thorough else []
    if quantiles := side.quantiles((0.16, 0.5, 0.84)):
        low, middle, high = np.hstack(quantiles)
        width = np.maximum(high - low, SHORT / 4 * (side.kind == COUNT))
        x = middle + width * np.array([[-4.5], [-2.5], [-1], [0], [1], [2.5], [4.5]])
        kept = [-np.inf]
        for mark, gap in sorted(zip(x.ravel().tolist(), np.tile(width, 7).tolist(), strict=True)):
            if mark - kept[-1] > 0.9 * gap:
                kept.append(mark)
        found.append(np.array(kept))
    if thorough and len(side.log_weights) < 10:
        found += [each.ravel() for each in side.quantiles(tuple(np.arange(0.5, 100) / 100))]
    x = np.concatenate(found or [_peaks(side, False)])
    x = x[np.isfinite(x)]
    return np.clip(x if len(x) else _peaks(side, False), side.ends.min(), side.ends.max())


def _peaks(side: Prediction, thorough: bool) -> Floats:
    """Scan for the highest peaks, and close in on each until its top is flat."""
    lo, hi = side.ends.min(), side.ends.max()
    size = max(400, thorough * 200_000 // len(side.log_weights))
    steps = np.r_[0, np.geomspace(1e-6, 1e12, size), np.arange(size * thorough)]
    x = np.r_[steps, -steps, lo + steps, hi - steps, np.linspace(lo, hi, size)]
    snap = np.round if side.kind == COUNT else np.asarray
    x = np.unique(snap(x[np.isfinite(x) & (lo <= x) & (x <= hi)]))
    blocks = progress.steps(np.array_split(x, 1 + len(x) // 4096), "scan")
    logs = np.r_[-np.inf, *map(side.log, blocks), -np.inf]
    tops = np.flatnonzero((logs[1:-1] > logs[:-2]) & (logs[1:-1] >= logs[2:]))
    marks = [x[np.argmax(logs[1:-1])]]
    for top in tops[np.argsort(-logs[tops + 1])][: 200 if thorough else 8]:
        near, around = x, list[float]()
        for _ in range(16):
            ends = near[max(top - 1, 0)], near[min(top + 1, len(near) - 1)]
            near, around = np.unique(snap(np.linspace(*ends, 17))), [*around, *ends]
            top = np.argmax(heights := side.log(near))
            if len(near) < 17 or np.ptp(heights) < 2:
                break
        marks += [*around, near[top]] if heights[top] > -100 else []
    return np.array(marks)
