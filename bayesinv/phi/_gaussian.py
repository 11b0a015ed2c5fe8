"""Definition 1 for two regressions, in closed form."""

import numpy as np
from scipy import linalg

from bayesinv._numerics.checks import Floats
from bayesinv.models._regression import ACCURACY, ILL_CONDITIONED, Gaussian, Regression
from bayesinv.phi._score import Score, from_loss, from_overlap
from bayesinv.phi.distances import Distance


@np.errstate(all="ignore")
def score(claim: Regression, posterior: Regression, m: int, d: Distance, tilde: bool) -> Score:
    """The loss. It is refused if the last bits of the design make a difference to it."""
    if d.name not in ("hellinger", "kl", "reverse_kl"):
        raise ValueError("for a Regression the distance must be hellinger, kl or reverse_kl")
    pairs = [(claim, posterior), (claim._perturbed, posterior._perturbed)]
    pair, perturbed = (_Gaussians(p.predict(m), q.predict(m), tilde) for p, q in pairs)
    found, other = pair.divergence(d.name), perturbed.divergence(d.name)
    if abs(found - other) > ACCURACY * (found + 1e-5):
        raise ValueError(ILL_CONDITIONED)
    # `Score` scales a relative error by the loss, or by its root if it is small.
    error = pair.error + abs(found - other) / max(found, np.sqrt(found), 1e-8)
    if d.name == "hellinger":
        return from_overlap(-found, error * max(found, 1), linear=False)
    return from_loss(found, error, linear=False)


def _triangle(matrix: Floats) -> Floats:
    """The triangular R of matrix = QR, which has the same columns in as few axes as can be."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


class _Gaussians:
    """Two predictions, in axes along which q is N(0, 1) and p is N(z, s²), independently.

    For Loss~, q is one θ's prediction, so z is uncertain: `z_root` is a root of its covariance.
    """

    def __init__(self, p: Gaussian, q: Gaussian, tilde: bool) -> None:
        if len(p.mean) != len(q.mean):
            raise ValueError(
                f"the futures do not match: one design has {len(p.mean)} rows, and the other "
                f"{len(q.mean)}. The hypothesis and the prior must predict the same y"
            )
        scale, ratio = np.sqrt(float(q.m)) / q.noise, p.noise / q.noise
        together = _triangle(scale * np.c_[p.root, q.root, p.mean - q.mean])
        p_root, q_root, shift = np.split(together, [p.root.shape[1], -1], axis=1)
        one = np.eye(len(together))
        own = _triangle(np.c_[p_root, ratio * one].T)
        unit = one if tilde else _triangle(np.c_[q_root, one].T)
        axes, s, _ = np.linalg.svd(linalg.solve_triangular(unit, own.T, trans="T"))
        self.z = axes.T @ linalg.solve_triangular(unit, shift[:, 0], trans="T")
        self.s, self.z_root = s, axes.T @ q_root * tilde
        # In every other direction of the m × rows numbers, both predict noise alone.
        self.log_s = np.log(np.r_[s, ratio])
        self.times = np.r_[np.ones(len(s)), float(q.m) * len(q.mean) - len(s)]
        self.error = 1e-14 * (10 + np.sqrt(abs(together).max()))

    def divergence(self, name: str) -> float:
        """KL in either direction or, for Hellinger, Bhattacharyya's distance −ln overlap."""
        if name == "kl":
            return self._kl(self.log_s, np.ones_like(self.s))
        return self._kl(-self.log_s, self.s) if name == "reverse_kl" else self._bhattacharyya()

    def _bhattacharyya(self) -> float:
        width = np.sqrt(2 + 2 * self.s**2)
        axes, spread, _ = np.linalg.svd(self.z_root / width[:, None])
        spread = np.r_[spread, np.zeros(len(width) - len(spread))]
        apart = (axes.T @ (self.z / width)) ** 2 / (1 + spread**2) + np.log1p(spread**2)
        return float((self.times @ np.log1p(2 * np.sinh(self.log_s / 2) ** 2) + apart.sum()) / 2)

    def _kl(self, log_s: Floats, unit: Floats) -> float:
        apart = (np.c_[self.z, self.z_root] / unit[:, None]) ** 2
        return float((self.times @ (np.expm1(2 * log_s) - 2 * log_s) + apart.sum()) / 2)
