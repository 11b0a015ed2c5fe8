"""Whatever `predict` returns, checked and put in one form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import special

from bayesinv._model import CountModel, Model
from bayesinv._numerics import checks, progress
from bayesinv._numerics.checks import Floats
from bayesinv._numerics.quadrature import log_sum

COUNT, DENSITY, CLASSES, HEADS = "a discrete number", "a continuous number", "classes", "heads"


@dataclass(frozen=True, eq=False)
class Prediction:
    """Weighted distributions of one number x. The classes of an array are numbered from 0."""

    kind: str
    log_weights: Floats
    #: The least and the greatest x of each part, with shape (2, parts).
    ends: Floats
    #: From x to each part's log chance or log density, with shape (len(x), parts).
    log_parts: Callable[[Floats], Floats]
    #: From chances to each part's quantiles, or to nothing where SciPy has no formula for them.
    quantiles: Callable[[tuple[float, ...]], Sequence[Floats]] = lambda chances: ()
    #: The values of x, if they are listed.
    atoms: Floats | None = None
    #: The shape of an array of classes that has several axes.
    table: tuple[int, ...] = ()
    #: A quicker form of many `log_parts`: the largest, and each part's ratio to it.
    scaled: Callable[[Floats], tuple[Floats, Floats]] | None = None

    def log(self, x: Floats) -> Floats:
        """The log chance, or log density, of each x."""
        x = np.atleast_1d(np.asarray(x, dtype=float))
        if not self.scaled:
            return log_sum(self.log_parts(x) + self.log_weights)
        top, shares = self.scaled(x)
        sums = shares @ np.exp(self.log_weights)
        logs: Floats = top + np.log(np.maximum(sums, 1e-100))
        faint = sums < 1e-100
        logs[faint] = log_sum(self.log_parts(x)[faint] + self.log_weights)
        return logs

    def __str__(self) -> str:
        most = self.ends.max()
        size = " × ".join(map(str, self.table)) or f"{most + 1:,.0f}"
        words = {CLASSES: f"{size} classes", HEADS: f"0 to {most:,.0f} heads"}
        return words.get(self.kind, f"{self.kind} from {self.ends.min():g} to {most:g}")


def predict(model: Model, m: int) -> Prediction:
    result, name = model.predict(m), f"{type(model).__name__}.predict({m})"
    if isinstance(result, Prediction):
        return result
    if not isinstance(result, np.ndarray | list | tuple):
        return from_scipy(result, name)
    logs = _log_chances(result, name)
    kind = HEADS if isinstance(model, CountModel) and model._outcomes() == 2 else CLASSES
    ends = np.array([[0.0], [len(logs) - 1]])
    table = np.shape(result) if np.ndim(result) > 1 else ()
    return Prediction(kind, np.zeros(1), ends, lambda x: logs[x.astype(int), None], table=table)


def predict_worlds(model: Model, m: int) -> Prediction:
    """A prediction with one part for each value of θ."""
    if model._predicts_by_world:
        return predict(model, m)
    name = f"{type(model).__name__}.worlds()"
    pairs = model.worlds()
    try:
        weights, worlds = zip(*pairs, strict=True)
    except TypeError:
        weights = worlds = ()
    if not worlds or not all(isinstance(world, Model) for world in worlds):
        raise ValueError(f"{name} must give one or more pairs of a weight and a model")
    chances = checks.distribution(weights, f"the weights of {name}")
    parts = [predict(worlds[i], m) for i in progress.steps(np.flatnonzero(chances), "world")]
    for part in parts:
        check_match(parts[0], part)
    atoms = [part.atoms for part in parts if part.atoms is not None]
    return Prediction(
        parts[0].kind,
        np.log(chances[chances > 0]),
        np.transpose([(part.ends.min(), part.ends.max()) for part in parts]),
        lambda x: np.transpose([part.log(x) for part in progress.steps(parts, "world")]),
        lambda chances: [each for part in parts for each in part.quantiles(chances)],
        np.concatenate(atoms) if len(atoms) == len(parts) else None,
    )


def check_match(p: Prediction, q: Prediction) -> None:
    kinds = {p.kind, q.kind}
    if kinds <= {CLASSES, HEADS}:
        match = p.table == q.table if p.table and q.table else p.ends.max() == q.ends.max()
    elif kinds == {HEADS, COUNT}:
        heads, count = (p, q) if p.kind == HEADS else (q, p)
        match = count.ends.min() >= 0 and count.ends.max() <= heads.ends.max()
    else:
        match = p.kind == q.kind
    if not match:
        raise ValueError(
            f"the futures do not match: one model predicts {p}, and the other {q}. The "
            "hypothesis and the prior must predict the same statistic, in the same form"
        )


def _log_chances(result: Any, name: str) -> Floats:
    logs = np.asarray(result)
    if logs.dtype.kind not in "iuf" or not logs.size or not (logs < np.inf).all():
        raise ValueError(f"{name} must hold log chances: real numbers or -inf, and no nan")
    slack = max(1e-7, 4 * checks.rounding(logs) * np.log(2 * logs.size))
    logs = logs.astype(float).ravel()
    if abs(log_total := log_sum(logs)) > slack:
        raise ValueError(
            f"the chances in {name} must sum to 1, but sum to {np.exp(log_total):.9g}. Return "
            "the logarithm of each class's chance, counting every sequence in the class"
        )
    return np.asarray(logs - log_total)


def from_scipy(frozen: Any, name: str, size: int = 1) -> Prediction:
    """A frozen distribution whose parameters hold so many parts, of equal weight."""
    from scipy import stats  # slow to import, and a coin or die never needs it

    families = stats.rv_discrete, stats.rv_continuous
    if isinstance(frozen, families) and not frozen.numargs:
        frozen = frozen()
    if not isinstance(family := getattr(frozen, "dist", None), families):
        raise ValueError(
            f"{name} must return a frozen scipy.stats distribution of one number, such as "
            f"stats.poisson(3), or from predict an array of log chances, not {frozen!r:.60}"
        )
    shapes, loc, scale = family._parse_args(*frozen.args, **frozen.kwds)
    shape = np.broadcast(*shapes, loc, scale).shape
    if shape != (size,) and (shape or size > 1):
        raise ValueError(f"{name} must hold {size} distribution(s), but has the shape {shape}")
    ends = np.array([np.broadcast_to(end, size) for end in frozen.support()], dtype=float)
    if np.isnan(ends).any():
        raise ValueError(f"{name} has parameters that {family.name} does not allow")
    whole = isinstance(family, stats.rv_discrete)
    plain = type(family) in (type(stats.binom), type(stats.poisson), type(stats.nbinom))
    if plain:  # a parameter that all parts share need not be worked on for each
        shapes = [x.flat[0] if (x == x.flat[0]).all() else x for x in map(np.asarray, shapes)]

    @lru_cache(maxsize=1)  # a grid's prior and posterior ask for the same values in turn
    @np.errstate(all="ignore")
    def log_parts(key: bytes) -> Floats:
        x = np.frombuffer(key)[:, None]
        if plain and not np.any(loc):  # `logpmf` would take every Gamma function once a part
            inside = (ends[0] <= x) & (x <= ends[1]) & (x == np.floor(x))
            logs = np.where(inside, family._logpmf(x, *shapes), -np.inf)
        elif type(family) is type(stats.norm):
            logs = ((x - loc) / scale) ** 2 / -2 - np.log(np.sqrt(2 * np.pi) * np.asarray(scale))
        elif type(family) is type(stats.laplace):  # its own `logpdf` underflows
            logs = -abs(x - loc) / scale - np.log(2 * np.asarray(scale))
        else:
            logs = frozen.logpmf(x) if whole else frozen.logpdf(x)
        return np.where(logs < np.inf, logs, -np.inf)  # the sum to 1 is checked later

    @lru_cache(maxsize=1)
    @np.errstate(all="ignore")
    def scaled(key: bytes) -> tuple[Floats, Floats]:
        top = log_parts(key).max(axis=1)
        return top, np.exp(np.fmax(log_parts(key) - top[:, None], -300.0))

    @lru_cache(maxsize=1)
    def quantiles(chances: tuple[float, ...]) -> list[Floats]:
        levels = np.array(chances)[:, None]
        if plain:  # near enough, and far quicker
            return [frozen.mean() + frozen.std() * special.ndtri(levels)]
        if type(family)._ppf not in (stats.rv_discrete._ppf, stats.rv_continuous._ppf):
            return [frozen.ppf(levels)]
        if whole or type(family)._cdf is stats.rv_continuous._cdf:
            return []  # SciPy would add up the chances, which is slow and misses narrow peaks
        if len(chances) < 10:
            return []  # a search is slow, so it waits for the thorough pass
        place = np.zeros((len(levels), size))
        for step in progress.steps(32 * 0.5 ** np.arange(60), "bisection", 60):
            place += np.where(frozen.cdf(np.sinh(place)) < levels, step, -step)
        return [np.sinh(place)]

    return Prediction(
        COUNT if whole else DENSITY,
        np.full(size, -np.log(size)),
        ends,
        lambda x: log_parts(np.asarray(x, dtype=float).tobytes()),
        quantiles,
        np.add.outer(family.xk, loc).ravel() if hasattr(family, "xk") else None,
        scaled=(lambda x: scaled(x.tobytes())) if size > 1 else None,
    )
