"""Definition 1 for two regressions, in closed form."""

import numpy as np
from scipy import linalg

from bayesinv._numerics.checks import Floats
from bayesinv.models._regression import Gaussian


def _triangle(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


class Gaussians:
    """Two predictions, in axes along which q is N(0, 1) and p is N(z, s²), independently.

    For Loss~, q is one θ's prediction, so z is uncertain: `blur` is a root of its covariance.
    """

    def __init__(self, p: Gaussian, q: Gaussian, tilde: bool) -> None:
        if len(p.mean) != len(q.mean):
            raise ValueError(
                f"the futures do not match: one design has {len(p.mean)} rows, and the other "
                f"{len(q.mean)}. The hypothesis and the prior must predict the same y"
            )
        scale, ratio = np.sqrt(float(q.m)) / q.noise, p.noise / q.noise
        together = _triangle(scale * np.c_[p.root, q.root, p.mean - q.mean])
        mine, theirs, shift = np.split(together, [p.root.shape[1], -1], axis=1)
        one = np.eye(len(together))
        own = _triangle(np.c_[mine, ratio * one].T)
        unit = one if tilde else _triangle(np.c_[theirs, one].T)
        axes, s, _ = np.linalg.svd(linalg.solve_triangular(unit, own.T, trans="T"))
        self.z = axes.T @ linalg.solve_triangular(unit, shift[:, 0], trans="T")
        self.s, self.blur = s, axes.T @ theirs * tilde
        # In every other direction of the m × rows numbers, both predict noise alone.
        self.log_s = np.log(np.r_[s, ratio])
        self.times = np.r_[np.ones(len(s)), float(q.m) * len(q.mean) - len(s)]
        self.error = 1e-14 * (10 + np.sqrt(abs(together).max()))

    def hellinger(self) -> float:
        """The log overlap."""
        width = np.sqrt(2 + 2 * self.s**2)
        axes, spread, _ = np.linalg.svd(self.blur / width[:, None])
        spread = np.r_[spread, np.zeros(len(width) - len(spread))]
        apart = (axes.T @ (self.z / width)) ** 2 / (1 + spread**2) + np.log1p(spread**2)
        return float(-(self.times @ np.log1p(2 * np.sinh(self.log_s / 2) ** 2) + apart.sum()) / 2)

    def kl(self) -> float:
        return self._kl(self.log_s, np.ones_like(self.s))

    def reverse_kl(self) -> float:
        return self._kl(-self.log_s, self.s)

    def _kl(self, log_s: Floats, unit: Floats) -> float:
        apart = (np.c_[self.z, self.blur] / unit[:, None]) ** 2
        return float((self.times @ (np.expm1(2 * log_s) - 2 * log_s) + apart.sum()) / 2)
