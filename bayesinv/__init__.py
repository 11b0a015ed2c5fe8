"""The mathematics behind the course: invariant δ-estimates and predictive hypotheses.

The last axis of an array holds the outcomes, and leading axes broadcast. For a coin, outcome 0
is heads, θ is its probability, and counts are ``(heads, tails)``.
"""

from bayesinv import data, models, phi
from bayesinv.dirichlet import Dirichlet
from bayesinv.divergence import delta_average, delta_coordinates, delta_divergence
from bayesinv.reading import read_counts
from bayesinv.risks import bayes_risk, risk

__all__ = [
    "Dirichlet",
    "bayes_risk",
    "data",
    "delta_average",
    "delta_coordinates",
    "delta_divergence",
    "models",
    "phi",
    "read_counts",
    "risk",
]
