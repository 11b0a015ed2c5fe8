"""Hutter's Predictive Hypothesis Identification: report the hypothesis that predicts best.

A hypothesis is a set of values of θ. Its loss is the distance between what it predicts for the
next m observations and what the whole posterior predicts.
"""

from bayesinv.phi._choice import Identification, identify, switch
from bayesinv.phi._distances import DISTANCES, FDivergence
from bayesinv.phi._hypotheses import Everything, Hypothesis, Interval, Intervals, Point, Points
from bayesinv.phi._losses import loss, predictive
from bayesinv.phi._search import best_interval, best_point

__all__ = [
    "DISTANCES",
    "Everything",
    "FDivergence",
    "Hypothesis",
    "Identification",
    "Interval",
    "Intervals",
    "Point",
    "Points",
    "best_interval",
    "best_point",
    "identify",
    "loss",
    "predictive",
    "switch",
]
